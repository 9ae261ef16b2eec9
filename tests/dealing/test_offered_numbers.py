"""What a part says must, and must not, be among its five numbers."""

from treedrill.authoring import Number, Stream
from treedrill.dealing.choices import Aim, offer_numbers
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.quizzes.quiz import quiz_from


def offers(part):
    for seed in range(40):
        rng = Stream(str(seed))
        yield offer_numbers(rng, Aim(rng.fork("aim")), part, 0, strict=True).choices


def test_a_value_that_is_ruled_out_is_neither_a_mistake_nor_a_slip():
    part = Number("count", 7, {"stated": 8}, 0, among=range(1, 14), ruled_out=[6, 8])
    assert not {choice.number for choices in offers(part) for choice in choices} & {6, 8}


def test_the_likeliest_two_are_offered_whenever_two_choices_lie_on_their_side():
    mistakes = {"first": 3, "second": 11, "a": 46, "b": 47, "c": 48, "d": 49}
    part = Number("count", 50, mistakes, 0, likeliest=2)
    rising = [sorted(choice.number for choice in each) for each in offers(part)]
    roomy = [each for each in rising if each.index(50) >= 2]
    assert roomy
    assert all(each[:2] == [3, 11] for each in roomy)


def forests(**settings):
    problem = [{"type": "importance", "case": "forest"}]
    quiz = quiz_from({"difficulty": "easy", "problem": problem, **settings})
    parts = [draw_paper(Deal(quiz, str(seed), 1)).stored.problems[0].parts[0] for seed in range(60)]
    return [part for part in parts if part.name == "importance"]


def test_a_forests_importance_always_offers_the_total_that_is_not_averaged():
    parts = forests()
    assert all(
        "trees-not-averaged" in {choice.mistake for choice in part.choices} for part in parts
    )
    assert {part.answer for part in parts} == set("ABCDE")


def test_a_quiz_can_have_its_numbers_in_rising_order():
    parts = forests(sort_numbers=True)
    values = [[choice.number.value for choice in part.choices] for part in parts]
    assert all(each == sorted(each) for each in values)
    assert {part.answer for part in parts} == set("ABCDE")
