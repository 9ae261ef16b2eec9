"""Scans and growth against brute force, on small tables that are full of ties."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import sqrt

from tests.trees import oracle
from treedrill.expressions.parser import parse_number
from treedrill.expressions.transforms import order_effect, parse_transform
from treedrill.trees.categories import TooManyLevelsError, scan_categories
from treedrill.trees.exact import approximate, compare
from treedrill.trees.growing import grow
from treedrill.trees.splits import scan
from treedrill.trees.table import Table

quick = settings(derandomize=True, deadline=None, max_examples=120, database=None)
criteria = st.sampled_from(["sse", "gini", "entropy", "error"])


def columns(*cells):
    rows = st.lists(st.tuples(*cells), min_size=2, max_size=11)
    return rows.map(lambda found: list(zip(*found, strict=True)))


def tenths(values):
    return [R(v, 10) for v in values], [Fraction(v, 10) for v in values]


@quick
@given(columns(st.integers(-3, 5), st.integers(0, 2)), criteria, st.integers(1, 3))
def test_scan_agrees_with_brute_force(data, criterion, min_leaf):
    (x, plain_x), (y, plain_y) = map(tenths, data)
    expected = list(oracle.partitions(plain_x, range(len(x)), min_leaf))
    badness = [oracle.badness(sides, plain_y, criterion) for _, sides in expected]
    splits = scan(x, y, criterion, min_leaf=min_leaf)
    assert [(oracle.fraction(s.threshold), s.children) for s in splits] == expected
    assert [s.best for s in splits] == [value == min(badness) for value in badness]
    for split, value in zip(splits, badness, strict=True):
        assert compare(parse_number(split.score_text), split.score) == 0
        assert split.sizes == tuple(map(len, split.children))
        assert split.estimate == pytest.approx(approximate(split.score), abs=1e-14)
        if criterion == "entropy":
            assert approximate(split.score) == pytest.approx(math.log2(value) / len(x))
        else:
            assert oracle.fraction(split.score) == value / (1 if criterion == "sse" else len(x))


@quick
@given(columns(st.sampled_from("abcde"), st.integers(0, 2)), criteria, st.integers(1, 2))
def test_subsets_agree_with_brute_force(data, criterion, min_leaf):
    x, y = data
    found = oracle.partitions(x, range(len(x)), min_leaf)
    badness = {sides: oracle.badness(sides, y, criterion) for _, sides in found}
    splits = scan_categories(x, y, criterion, min_leaf=min_leaf)
    assert len(splits) == len(badness)
    assert {s.children: s.best for s in splits} == {
        sides: value == min(badness.values()) for sides, value in badness.items()
    }


@pytest.mark.parametrize("criterion", ["sse", "gini", "entropy", "error"])
def test_many_levels_still_give_the_best_of_all_groupings(criterion, monkeypatch):
    x = [f"level {k * k % 41 % 9}" for k in range(60)]
    y = [k**3 % 7 % (7 if criterion == "sse" else 2) for k in range(60)]
    every = scan_categories(x, y, criterion)
    monkeypatch.setattr("treedrill.trees.categories.MAX_SUBSET_LEVELS", 3)
    few = scan_categories(x, y, criterion)
    assert len(few) == len(set(x)) - 1 < len(every)
    assert {s.score for s in few if s.best} == {s.score for s in every if s.best}


def test_many_levels_with_three_classes_are_refused():
    with pytest.raises(TooManyLevelsError, match="13 levels"):
        scan_categories("abcdefghijklm", "xyzxyzxyzxyzx")


def outline(node):
    if node.is_leaf:
        return node.rows
    threshold = oracle.fraction(node.split.threshold)
    return [node.split.predictor, threshold, *map(outline, node.children)]


@quick
@given(columns(*[st.integers(0, 3)] * 3), criteria, *[st.integers(1, 4)] * 3)
def test_growth_agrees_with_brute_force(data, criterion, depth, min_leaf, min_split):
    predictors, y = {"b": data[0], "a": data[1]}, data[2]
    tree = grow(
        Table(predictors, y), criterion, depth=depth, min_leaf=min_leaf, min_split=min_split
    )
    rows = range(len(y))
    assert outline(tree) == oracle.grown(predictors, y, criterion, rows, depth, min_leaf, min_split)


RISING = ["2x+5", "sqrt(x)", "x^2", "x^3", "cbrt(x)", "3^x", "exp(x/2)", "ln(x)", "log2(x)", "-1/x"]
FALLING = ["-x", "1/x", "10-sqrt(x)", "0.5^x", "-log10(x)", "x^-0.3"]


@quick
@given(columns(st.integers(1, 40), st.integers(0, 3)), criteria, st.sampled_from(RISING + FALLING))
def test_a_monotone_transform_keeps_partitions_and_scores(data, criterion, text):
    x, y = tenths(data[0])[0], data[1]
    z = [parse_transform(text)(value) for value in x]
    step = -1 if text in FALLING and len(set(x)) > 1 else 1
    assert order_effect(x, z) == ("keeps" if step == 1 else "reverses")
    before = [(s.children, s.score, s.best) for s in scan(x, y, criterion)]
    after = scan(z, y, criterion)
    assert [(s.children[::step], s.score, s.best) for s in after[::step]] == before
    assert all(compare(s.below, s.threshold) == compare(s.threshold, s.above) == -1 for s in after)


@quick
@given(columns(*[st.integers(1, 9)] * 3), criteria, st.sampled_from(RISING))
def test_a_rising_transform_keeps_the_whole_tree(data, criterion, text):
    table = Table({"a": data[0], "b": data[1]}, data[2])
    trees = grow(table, criterion), grow(table.transformed("a", parse_transform(text)), criterion)
    before, after = ([(path, node.rows) for path, node in tree.walk()] for tree in trees)
    assert before == after


def test_merging_values_breaks_the_order():
    assert order_effect([-2, 2, 3], [4, 4, 9]) == "breaks"
    assert order_effect([1, 2], [0, 0]) == "breaks"


def test_an_entropy_tie_between_unlike_counts():
    """(0, 1) | (3, 3) and (1, 3) | (2, 1) both score 6/7."""
    assert [s.sizes for s in scan(range(7), "abaabba", "entropy") if s.best] == [
        (1, 6),
        (4, 3),
        (6, 1),
    ]


def test_scores_that_floats_cannot_tell_apart():
    splits = scan([1, 2, 3], [0, 10**20, 2 * 10**20 + 1])
    assert splits[0].estimate == splits[1].estimate
    assert [split.best for split in splits] == [False, True]


def test_an_irrational_response():
    splits = scan([1, 2, 3], [sqrt(2), 2 * sqrt(2), 3 * sqrt(2)])
    assert [(split.score, split.best) for split in splits] == [(1, True), (1, True)]


def test_a_split_that_gains_nothing_can_lead_to_one_that_does():
    tree = grow(Table({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, "nyyn"), "gini")
    assert [node.prediction for node in tree.leaves().values()] == list("nyyn")


def test_best_first_breaks_a_tie_between_leaves_by_predictor_then_threshold():
    y = [0, 2, 100, 102]
    side = [0, 0, 1, 1]
    by_predictor = Table({"side": side, "a": [1, 1, 1, 2], "b": [1, 2, 1, 1]}, y)
    by_threshold = Table({"side": side, "a": [2, 4, 1, 3]}, y)
    for table in (by_predictor, by_threshold):
        assert list(grow(table, leaves=3).branches()) == [(), (1,)]


def test_a_multiway_split_never_passes_the_leaf_limit():
    table = Table({"a": "pqr"}, "xyz")
    assert [grow(table, "gini", leaves=k, categorical="multiway").size for k in (2, 3)] == [1, 3]
