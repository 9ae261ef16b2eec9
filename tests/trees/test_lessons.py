"""Every number in the two lessons.

"Why Predictor Rescaling Leaves Split Order Unchanged" (Clinical Biostats, Exam SRM tutorial 562)
and "Decision trees and the meaning of an objective".
"""

import pytest
from sympy import Rational as R
from sympy import sqrt

from treedrill.expressions.transforms import order_effect, parse_transform
from treedrill.trees.criteria import decrease, gini, sse, weighted
from treedrill.trees.exact import compare, mean, rounded
from treedrill.trees.growing import grow
from treedrill.trees.splits import scan
from treedrill.trees.table import Table


def numbers(text):
    return [R(word) for word in text.split()]


@pytest.mark.parametrize(
    ("x", "y", "g", "z", "before", "after", "scores"),
    [
        ("10 20 30 40", "2 2 8 8", "2x+5", "25 45 65 85", "15 25 35", "35 55 75", "24 0 24"),
        ("1 4 9 16", "0 4 8 8", "sqrt(x)", "1 2 3 4", "2.5 6.5 12.5", "1.5 2.5 3.5", "32/3 8 32"),
        ("2 2 5 8 8", "1 3 4 10 12", "x^2", "4 4 25 64 64", "3.5 6.5", "14.5 44.5", "110/3 20/3"),
        ("3 6 10 15", "0 0 0 0", "x+4", "7 10 14 19", "4.5 8 12.5", "8.5 12 16.5", "0 0 0"),
        ("1 1 3 7", "0 0 0 0", "3^x", "3 3 27 2187", "2 5", "15 1107", "0 0"),
        ("2 4 6", "0 1 0", "x^3", "8 64 216", "3 5", "36 140", "1/2 1/2"),
    ],
)
def test_both_scales(x, y, g, z, before, after, scores):
    x, y, z, scores = map(numbers, (x, y, z, scores))
    assert [parse_transform(g)(value) for value in x] == z
    assert order_effect(x, z) == "keeps"
    for column, thresholds in ((x, before), (z, after)):
        splits = scan(column, y)
        assert [split.threshold for split in splits] == numbers(thresholds)
        assert [split.score for split in splits] == scores
        assert [split.best for split in splits] == [score == min(scores) for score in scores]
    assert [s.children for s in scan(x, y)] == [s.children for s in scan(z, y)]


@pytest.mark.parametrize(
    ("values", "average", "error"),
    [
        ("2 2 8 8", "5", "36"),
        ("2 8 8", "6", "24"),
        ("2 2 8", "4", "24"),
        ("0 4 8 8", "5", "44"),
        ("4 8 8", "20/3", "32/3"),
        ("0 4", "2", "8"),
        ("8 8", "8", "0"),
        ("0 4 8", "4", "32"),
        ("1 3", "2", "2"),
        ("4 10 12", "26/3", "104/3"),
        ("1 3 4", "8/3", "14/3"),
        ("10 12", "11", "2"),
        ("6 10", "8", "8"),
    ],
)
def test_nodes(values, average, error):
    assert (mean(numbers(values)), sse(numbers(values))) == (R(average), R(error))


def test_only_an_affine_map_carries_midpoints_to_midpoints():
    assert [parse_transform("2x+5")(t) for t in (15, 25, 35)] == [35, 55, 75]
    image = parse_transform("sqrt(x)")(R("6.5"))
    assert rounded(image, 4) == R("2.5495")
    assert [compare(image, other) for other in (2, R("2.5"), 3)] == [1, 1, -1]


def test_a_new_point_can_change_sides():
    table = Table({"x": [1, 4, 9, 16]}, [0, 4, 8, 8])
    root = parse_transform("sqrt(x)")
    assert grow(table, depth=1).predict({"x": R("6.4")}) == 2
    assert grow(table.transformed("x", root), depth=1).predict({"x": root(R("6.4"))}) == 8


def test_squaring_mixed_signs_breaks_the_order():
    x = [-2, 0, 5, 11]
    z = [parse_transform("x^2")(value) for value in x]
    assert z == [4, 0, 25, 121]
    assert order_effect(x, z) == "breaks"


def test_irrational_thresholds():
    z = [parse_transform("sqrt(x)")(value) for value in (1, 2, 5, 10)]
    [best] = [split for split in scan(z, [2, 2, 6, 10]) if split.best]
    assert (best.children, best.score) == (((0, 1), (2, 3)), 8)
    assert best.threshold == (sqrt(2) + sqrt(5)) / 2


def test_gini_by_hand():
    assert [gini(c) for c in ((6, 4), (4, 1), (2, 3))] == numbers("0.48 0.32 0.48")
    assert weighted("gini", [(4, 1), (2, 3)]) == R("0.4")
    assert decrease("gini", [(4, 1), (2, 3)]) == R("0.08")
    assert [gini(c) for c in ((4, 4), (2, 0), (2, 4))] == numbers("0.5 0 4/9")
    assert weighted("gini", [(2, 0), (2, 4)]) == R(1, 3)
    assert decrease("gini", [(2, 0), (2, 4)]) == R(1, 6)
