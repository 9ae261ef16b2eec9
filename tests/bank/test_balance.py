"""Nothing but knowledge may tell a true statement from a false one, or the answer from the rest."""

import re
from itertools import combinations, product
from statistics import mean

import pytest

from treedrill.authoring.written import MIXED, Concept, Statement, stock
from treedrill.bank.catalogue import DIFFICULTIES, describe
from treedrill.bank.search import bank_files
from treedrill.dealing.guessing import chances, seen
from treedrill.files.toml import read_toml

TOPICS = describe("concept").cases
CELLS = list(product(TOPICS, DIFFICULTIES))
STATEMENTS, CONCEPTS = stock(Statement, MIXED), stock(Concept, MIXED)
TELLS = [
    *("always", "never", "only", "can", "may", "not|no|cannot", "all|every|any", "if", "same"),
    *("tends?|usually|typically|often|expected", "because|since", "must|should", r"\d+"),
]


def cell(kind, topic, difficulty):
    return [item for item in stock(kind, topic) if item.difficulty == difficulty]


def guesses(concepts):
    """Each blind strategy's score, over every set of four wrong choices."""
    scores = [
        chances([seen(concept.answer), *(seen(wrong.text) for wrong in four)], 0)
        for concept in concepts
        for four in combinations(concept.wrong, 4)
    ]
    return {strategy: mean(score[strategy] for score in scores) for strategy in scores[0]}


def test_the_banks_are_large_and_repeat_no_id_or_text():
    assert len(STATEMENTS) >= 225 and len(CONCEPTS) >= 81
    for folder, table, words in [
        ("statements", "statement", "text"),
        ("concepts", "concept", "question"),
    ]:
        items = [(path, item) for path in bank_files(folder) for item in read_toml(path)[table]]
        assert all(item["topic"] == path.stem for path, item in items)
        assert len({item["id"] for _, item in items}) == len(items)
        assert len({item[words] for _, item in items}) == len(items)


@pytest.mark.parametrize(("topic", "difficulty"), CELLS)
def test_half_are_true_and_every_pattern_can_be_made(topic, difficulty):
    statements = cell(Statement, topic, difficulty)
    assert 0.4 <= mean(statement.true for statement in statements) <= 0.6
    assert all(statement.ideas for statement in statements)
    true_counts = {
        sum(statement.true for statement in three)
        for three in combinations(statements, 3)
        if all(set(a.ideas).isdisjoint(b.ideas) for a, b in combinations(three, 2))
    }
    assert true_counts == {0, 1, 2, 3}


@pytest.mark.parametrize("tell", TELLS)
def test_no_word_gives_truth_away(tell):
    truths = [s.true for s in STATEMENTS if re.search(rf"\b({tell})\b", s.text.lower())]
    true, false = truths.count(True), truths.count(False)
    assert abs(true - false) <= max(2, 0.2 * len(truths))


def test_length_does_not_give_truth_away():
    by_length = sorted(STATEMENTS, key=lambda statement: len(statement.text))
    quarter = len(by_length) // 4
    for start in range(0, 4 * quarter, quarter):
        assert 0.38 <= mean(s.true for s in by_length[start : start + quarter]) <= 0.62


@pytest.mark.parametrize(("topic", "difficulty"), CELLS)
def test_no_blind_strategy_finds_a_concept_answer(topic, difficulty):
    concepts = cell(Concept, topic, difficulty)
    assert len(concepts) >= 3
    assert max(guesses(concepts).values()) <= 0.3


def test_no_blind_strategy_rules_a_concept_answer_out():
    assert all(0.15 <= score <= 0.25 for score in guesses(CONCEPTS).values())


def test_no_rank_by_length_finds_a_concept_answer():
    ranks = [sum(len(w.text) < len(c.answer) for w in c.wrong) for c in CONCEPTS]
    assert max(ranks.count(rank) for rank in range(5)) <= 0.26 * len(ranks)
