"""Nothing but knowledge may tell a true statement from a false one, or the answer from the rest."""

import re
from collections import Counter
from itertools import combinations, pairwise, product
from math import log, sqrt
from statistics import mean

import pytest
from msgspec.structs import replace

from treedrill.authoring.written import MIXED, Concept, Statement, stock
from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import DIFFICULTIES, describe
from treedrill.checking.guessing import chances, seen, strategy_costs
from treedrill.checking.spelling import british_words
from treedrill.files.toml import read_toml

CELLS = list(product(describe("concept").cases, DIFFICULTIES))
each_part = pytest.mark.parametrize("practice", [True, False], ids=["practice", "exam"])
# Five statements that are all true, or all false, are this many standard errors from even.
TELLING = sqrt(5)
ON_ANY_TEXT = ("longest", "shortest", "most in common")


def cell(kind, practice, topic, difficulty):
    return [item for item in stock(kind, topic, practice) if item.difficulty == difficulty]


def guesses(concepts):
    """Each blind strategy's score. A question counts once, over all its sets of four wrong ones."""
    scores = [
        [
            chances(strategy_costs([seen(concept.answer), *(seen(each.text) for each in four)]), 0)
            for four in combinations(concept.wrong, 4)
        ]
        for concept in concepts
    ]
    return {name: mean(mean(one[name] for one in own) for own in scores) for name in ON_ANY_TEXT}


def phrases(text):
    """Its words and pairs of words. Every number counts as the same word."""
    words = re.findall(r"[a-z]+|#", re.sub(r"\d[\d.,]*", "#", text.lower()))
    return {*words, *map(" ".join, pairwise(words))}


def counts(statements, truth):
    return Counter(phrase for s in statements if s.true == truth for phrase in phrases(s.text))


def telling_phrases(statements):
    true, false = counts(statements, True), counts(statements, False)
    return {
        phrase: (true[phrase], false[phrase])
        for phrase in true | false
        if abs(true[phrase] - false[phrase]) > TELLING * sqrt(true[phrase] + false[phrase]) + 1e-9
    }


def learned_score(studied, sat):
    """The share of `sat` that naive Bayes gets right, from the phrases of the other `studied`."""
    true, false = counts(studied, True), counts(studied, False)
    known = set(studied)

    def says_true(statement):
        own = statement in known
        return (
            sum(
                log(true[phrase] + 1 - (own and statement.true))
                - log(false[phrase] + 1 - (own and not statement.true))
                for phrase in sorted(phrases(statement.text))
            )
            > 0
        )

    return mean(says_true(statement) == statement.true for statement in sat)


@each_part
def test_each_part_is_large(practice):
    assert len(stock(Statement, MIXED, practice)) >= 282
    assert len(stock(Concept, MIXED, practice)) >= 117


@pytest.mark.parametrize(("kind", "table"), [(Statement, "statement"), (Concept, "concept")])
def test_a_file_holds_its_own_topic_and_no_id_or_text_is_repeated(kind, table):
    paths = list(PROBLEM_BANK.glob(f"**/{table}s/*.toml"))
    items = [(path, item) for path in paths for item in read_toml(path)[table]]
    assert all(item["topic"] == path.stem for path, item in items)
    assert len({item["id"] for _, item in items}) == len(items)
    both = stock(kind, MIXED, True) + stock(kind, MIXED, False)
    assert len({item.words for item in both}) == len(items)


@pytest.mark.parametrize("kind", [Statement, Concept])
def test_no_exam_item_is_close_to_a_practice_item_in_its_words(kind):
    public = [(item.id, phrases(item.words)) for item in stock(kind, MIXED, True)]
    for item in stock(kind, MIXED):
        own = phrases(item.words)
        assert not [name for name, other in public if len(own & other) > len(own | other) / 2]


def test_the_bank_is_in_american_english():
    for kind, practice in product([Statement, Concept], [True, False]):
        for item in stock(kind, MIXED, practice):
            texts = [item.words, item.reason, getattr(item, "answer", "")]
            texts += [f"{wrong.text} {wrong.reason}" for wrong in getattr(item, "wrong", ())]
            assert not list(british_words(" ".join(texts))), item.id


@each_part
def test_half_are_true_and_every_pattern_can_be_made(practice):
    for place in CELLS:
        statements = cell(Statement, practice, *place)
        assert 0.4 <= mean(statement.true for statement in statements) <= 0.6, place
        assert all(statement.ideas for statement in statements)
        true_counts = {
            sum(statement.true for statement in three)
            for three in combinations(statements, 3)
            if all(set(a.ideas).isdisjoint(b.ideas) for a, b in combinations(three, 2))
        }
        assert true_counts == {0, 1, 2, 3}, place


@each_part
def test_no_word_or_pair_of_words_gives_truth_away(practice):
    assert not telling_phrases(stock(Statement, MIXED, practice))


@each_part
@pytest.mark.parametrize("family", [r"tends?|usually|typically|often", r"always|never|must|every"])
def test_no_family_of_words_gives_truth_away(practice, family):
    found = [
        s.true for s in stock(Statement, MIXED, practice) if re.search(rf"\b({family})\b", s.text)
    ]
    assert 0.3 <= mean(found) <= 0.7


@pytest.mark.parametrize(("studied", "sat"), [(True, True), (False, False), (True, False)])
def test_a_guesser_that_learns_the_words_does_little_better_than_a_coin(studied, sat):
    # A coin scores within 0.06 of one half, 19 times in 20.
    assert learned_score(stock(Statement, MIXED, studied), stock(Statement, MIXED, sat)) <= 0.56


def test_both_checks_find_a_planted_tell():
    statements = [
        replace(s, text=f"Clearly {s.text}") if not s.true and place % 2 else s
        for place, s in enumerate(stock(Statement, MIXED))
    ]
    assert "clearly" in telling_phrases(statements)
    assert learned_score(statements, statements) > 0.56


@each_part
def test_length_does_not_give_truth_away(practice):
    by_length = sorted(stock(Statement, MIXED, practice), key=lambda each: len(each.text))
    quarter = len(by_length) // 4
    for start in range(0, 4 * quarter, quarter):
        assert 0.38 <= mean(s.true for s in by_length[start : start + quarter]) <= 0.62


@each_part
def test_no_blind_strategy_finds_a_concept_answer(practice):
    for place in CELLS:
        concepts = cell(Concept, practice, *place)
        assert len(concepts) >= 3
        assert max(guesses(concepts).values()) <= 0.3, place


@each_part
def test_no_blind_strategy_rules_a_concept_answer_out(practice):
    scores = guesses(stock(Concept, MIXED, practice))
    assert all(0.15 <= score <= 0.25 for score in scores.values()), scores


@each_part
def test_no_rank_by_length_finds_a_concept_answer(practice):
    concepts = stock(Concept, MIXED, practice)
    ranks = [sum(len(w.text) < len(c.answer) for w in c.wrong) for c in concepts]
    assert max(ranks.count(rank) for rank in range(5)) <= 0.26 * len(ranks)
