"""The integer and float shortcuts, held to the textbook formulas as sympy works them out."""

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from treedrill.trees import criteria
from treedrill.trees.exact import Scaled, mean
from treedrill.trees.splits import scan

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
# A large offset under small differences is where floats would fail.
offsets = st.sampled_from([0, 10**12, -(10**30)])
numbers = st.builds(sympy.Rational, st.integers(-40, 40), st.sampled_from([1, 2, 3, 7, 10]))
places = st.integers(0, 5)


def plain_sse(ys):
    centre = sympy.Add(*ys) / len(ys)
    return sympy.Add(*((y - centre) ** 2 for y in ys))


def plain_gini(labels):
    return 1 - sympy.Add(*(sympy.Rational(labels.count(c), len(labels)) ** 2 for c in set(labels)))


def assert_scan_matches(rows, criterion, plain_score):
    thresholds = sorted({x for x, _ in rows})[:-1]
    sides = [([y for x, y in rows if x <= t], [y for x, y in rows if x > t]) for t in thresholds]
    expected = [sympy.Add(*map(plain_score, pair)) for pair in sides]
    found = scan(*zip(*rows, strict=True), criterion)
    assert [split.score for split in found] == expected
    assert [sympy.Rational(split.score_text) for split in found] == expected
    assert [split.best for split in found] == [score == min(expected) for score in expected]


@quick
@given(st.lists(st.tuples(places, numbers), min_size=1, max_size=9), offsets)
def test_squared_error(rows, offset):
    rows = [(x, y + offset) for x, y in rows]
    ys = [y for _, y in rows]
    scaled = Scaled([int(y * 210) for y in ys], 210)
    assert criteria.sse(ys) == criteria.sse(scaled) == plain_sse(ys)
    assert mean(ys) == mean(scaled) == sympy.Add(*ys) / len(ys)
    assert_scan_matches(rows, "sse", plain_sse)


@quick
@given(st.lists(st.tuples(places, st.sampled_from("abc")), min_size=1, max_size=12))
def test_gini(rows):
    labels = [label for _, label in rows]
    assert criteria.gini([labels.count(c) for c in "abc"]) == plain_gini(labels)
    assert_scan_matches(rows, "gini", lambda side: plain_gini(side) * len(side) / len(rows))


@quick
@given(st.lists(st.integers(1, 40), min_size=1, max_size=4), st.sampled_from("2e"))
def test_an_entropy_has_the_form_that_sympy_would_give_it(counts, log):
    value = criteria.entropy(counts, log)
    assert value == value.doit()


@quick
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 30)), min_size=1, max_size=3),
    st.sampled_from("2e"),
)
def test_a_decrease_in_entropy_is_what_sympy_subtracts(children, log):
    parent = [sum(column) for column in zip(*children, strict=True)]
    expected = criteria.entropy(parent, log) - criteria.weighted("entropy", children, log)
    assert criteria.decrease("entropy", children, log) == expected
