"""The choice stage, on parts that are made up to tempt it."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from treedrill.authoring import Choice, Number, Option, Stream
from treedrill.dealing.choices import Aim, offer_numbers, offer_options
from treedrill.dealing.likeness import look, unlike_numbers
from treedrill.dealing.wrong import named_mistakes

NEAR = {f"near-{value}": value for value in (31, 35, 39, 43, 51, 55, 59, 63)}


def numbers(part, seed, rising=False):
    return offer_numbers(Stream(seed), Aim(Stream("aim", seed)), part, 0, True, rising).choices


@pytest.mark.parametrize(("likeliest", "open_ranks"), [(470, {0, 1, 2, 3}), (5, {1, 2, 3, 4})])
def test_the_likeliest_mistake_is_always_offered_and_the_letter_is_uniform(likeliest, open_ranks):
    part = Number("importance", 47, {"not-averaged": likeliest, **NEAR})
    letters, ranks = Counter(), Counter()
    for seed in range(400):
        offered = [choice.number for choice in numbers(part, seed)]
        assert likeliest in offered
        letters[offered.index(47)] += 1
        ranks[sorted(offered).index(47)] += 1
    assert all(55 <= letters[letter] <= 105 for letter in range(5))
    assert set(ranks) == open_ranks
    assert 55 <= ranks.pop(2) <= 105
    assert all(80 <= count <= 134 for count in ranks.values())


def test_in_rising_order_the_likeliest_mistake_is_left_out_only_when_the_key_is_last():
    part = Number("importance", 47, {"not-averaged": 470, **NEAR})
    ranks = Counter()
    for seed in range(200):
        choices = numbers(part, seed, rising=True)
        assert [choice.number for choice in choices] == sorted(choice.number for choice in choices)
        ranks[[choice.right for choice in choices].index(True)] += 1
        assert choices[-1].right or any(choice.mistake == "not-averaged" for choice in choices)
    assert all(25 <= ranks[rank] <= 55 for rank in range(5))


def test_multiples_of_the_key_give_way_to_other_mistakes():
    kin = {"doubled": 94, "tripled": 141, "halved": Rational(47, 2)}
    part = Number("score", 47, {"first": 41, **kin, **NEAR})
    offered = Counter(choice.mistake for seed in range(100) for choice in numbers(part, seed))
    # Taken at random, these three of the twelve mistakes would be offered about 100 times.
    assert sum(offered[name] for name in kin) <= 25


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 99), min_size=4, max_size=12), st.integers(0, 999))
def test_at_most_two_numbers_share_a_mistake(values, seed):
    choices = numbers(Number("score", 50, {"one": values}), seed)
    assert sum(choice.mistake == "one" for choice in choices) <= 2
    assert len({choice.number for choice in choices}) == 5


def test_options_hold_the_likeliest_mistake_and_at_most_two_of_one():
    mistakes = ["likeliest", *["common"] * 6, "rare", "rarer"]
    wrong = [Option(str(n), mistake=mistake) for n, mistake in enumerate(mistakes)]
    part = Choice("which", [Option("key", right=True), *wrong])
    for seed in range(100):
        offer = offer_options(Stream(seed), Aim(Stream(seed)), part, lambda o: o.id, five=True)
        offered = Counter(choice.mistake for choice in offer.choices)
        assert offered["likeliest"] == offered[None] == 1
        assert offered["common"] <= 2


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(1, 400), min_size=5, max_size=5), st.permutations(range(5)))
def test_likeness_cannot_tell_one_choice_from_another(tops, order):
    looks = [look(Rational(top, 12), top / 12, 2) for top in tops]
    gaps = [0.1, 0.4, 0.2, 0.3]
    shuffled = [looks[i] for i in order]
    assert unlike_numbers(looks, gaps, 0.01) == unlike_numbers(shuffled, gaps, 0.01)


def test_the_keys_multiple_is_often_matched_by_that_of_a_wrong_choice():
    part = Number("importance", 47, {"not-averaged": 141, "one-tree": 29, "wrong-node": 38})
    offers = [{choice.number for choice in numbers(part, seed)} for seed in range(100)]
    assert sum(bool(offer & {87, 114}) for offer in offers if 141 in offer) >= 30


def test_a_mistake_may_be_a_float():
    part = Number("entropy", Rational(1, 2), {"wrong-base": 0.3465735903}, places=3)
    offered = {choice.mistake: choice.text for choice in numbers(part, 1)}
    assert offered["wrong-base"] == "0.347"


def test_a_mistake_that_rounds_to_a_whole_answer_is_not_named():
    part = Number("area", 38, {"halves": Rational(75, 2), "thirds": Rational(100, 3)}, places=0)
    assert [wrong.mistake for wrong in named_mistakes(part, 0)] == ["thirds"]
