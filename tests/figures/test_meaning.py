"""Figures show what their data say."""

from itertools import combinations

import pytest
import sympy

from tests.figures.geometry import labels, of, svg
from treedrill import figures
from treedrill.figures import Node, Series
from treedrill.figures.shapes import HEAVY, PLAIN, Line, Mark, Panel
from treedrill.trees.rules import Rule
from treedrill.trees.tree import branch, leaf

AXES = {"x_label": "x", "y_label": "y", "alt": ""}
SCALES = {"x_label": "x", "z_label": "z", "alt": ""}
# Figure 8.1 of An Introduction to Statistical Learning.
HITTERS = branch(
    Rule("years", "<", sympy.Rational(9, 2)),
    leaf(sympy.Rational("5.11")),
    branch(Rule("hits", "<", sympy.Rational("117.5")), leaf(6), leaf(sympy.Rational("6.74"))),
)


def crossings(figure):
    joins = [line.points for line in of(figure, Line) if line.pen == PLAIN]
    return sum((a[0][0] - b[0][0]) * (a[1][0] - b[1][0]) < 0 for a, b in combinations(joins, 2))


def test_two_scales_shows_the_midpoints_of_each_scale():
    figure = figures.two_scales([1, 1, 3, 7], [3, 3, 27, 2187], best_x=2, best_z=15, **SCALES)
    found = labels(figure)
    assert [text for text, label in found.items() if label.bold] == ["2", "15"]
    assert found["5"].y < 0 < found["1107"].y
    assert len({(mark.x, mark.y) for mark in of(figure, Mark)}) == 8
    assert "z (not to scale)" in found
    assert crossings(figure) == 0


def test_lines_cross_once_for_each_pair_whose_order_changes():
    assert crossings(figures.two_scales([-2, 0, 5, 11], [4, 0, 25, 121], **SCALES)) == 1
    assert crossings(figures.two_scales([1, 2, 3, 4], [-1, -2, -3, -4], **SCALES)) == 6


def test_a_new_point_is_seen_to_switch_sides():
    new = sympy.Rational("6.4")
    figure = figures.two_scales(
        [1, 4, 9, 16],
        [1, 2, 3, 4],
        best_x=6.5,
        best_z=2.5,
        new_point=(new, sympy.sqrt(new)),
        **SCALES,
    )
    upper, lower = (mark.x for mark in of(figure, Mark) if mark.marker == "diamond")
    cut = max(
        (line for line in of(figure, Line) if line.pen and line.pen.width > 1),
        key=lambda line: line.box.height,
    )
    assert upper + 5 < cut.points[0][0] and cut.points[1][0] + 5 < lower


def test_scatter_puts_points_and_means_at_their_ticks():
    figure = figures.scatter(
        [1, 5, 9, 15], [0, 4, 8, 8], splits=[7], means=[2, 8], mean_labels=[], **AXES
    )
    ticks = {label.text: label.y for label in labels(figure).values() if label.anchor == "end"}
    left, right = (line for line in of(figure, Line) if line.pen == HEAVY)
    assert of(figure, Mark)[0].y == pytest.approx(ticks["0"])
    assert left.points[1][0] == right.points[0][0] == pytest.approx(labels(figure)["7"].x)
    assert left.points[0][1] == pytest.approx((of(figure, Mark)[0].y + of(figure, Mark)[1].y) / 2)


def test_a_large_scatter_is_thinned_but_keeps_its_outlier_and_both_classes():
    y = [row % 100 for row in range(100_000)]
    y[77_777] = 1000
    figure = figures.scatter(range(100_000), y, classes=["a", "b"] * 50_000, **AXES)
    marks = of(figure, Mark)
    assert len(marks) < 1600
    assert 650 < sum(mark.marker == "ring" for mark in marks) < 850
    assert min(mark.y for mark in marks) < 25


def test_a_long_curve_keeps_its_lowest_point():
    y = [5.0] * 20_000
    y[12_345] = 1
    figure = figures.curves([Series("", range(20_000), y)], **AXES)
    curve = max(of(figure, Line), key=lambda line: len(line.points))
    assert len(curve.points) < 800 and curve.box.height > 100


def test_children_picture_every_observation():
    figure = figures.children([[6, 1], [3, 10]], classes=["Yes", "No"], alt="")
    pictured = [
        [
            sum(panel.box.holds(m.box) and m.marker == kind for m in of(figure, Mark))
            for kind in ("dot", "ring")
        ]
        for panel in of(figure, Panel)
    ]
    assert pictured == [[9, 11], [6, 1], [3, 10]]
    assert {"Yes: 9", "No: 11"} <= set(labels(figure))


def test_the_path_is_heavy_and_the_cut_branch_is_dashed():
    root = Node("r", [Node("a"), Node("b", [Node("c"), Node("d")])])

    def boxed(figure, wanted):
        panels = [panel for panel in of(figure, Panel) if wanted(panel.pen)]
        return {
            t for t, label in labels(figure).items() if any(p.box.holds(label.box) for p in panels)
        }

    assert boxed(figures.tree(root, alt="", path=(1, 0)), lambda pen: pen == HEAVY) == set("rbc")
    assert boxed(figures.tree(root, alt="", cuts=[(1,)]), lambda pen: pen.dash) == set("cd")


def test_a_tree_becomes_nodes_and_rectangles():
    root = figures.nodes(HITTERS, names={"years": "Years"})
    assert [child.branch for child in root.children] == ["Years < 4.5", "Years ≥ 4.5"]
    asked = figures.nodes(HITTERS, answers=("yes", "no")).children[1]
    assert (asked.branch, asked.text.strip()) == ("no", "hits < 117.5")
    split = sympy.Rational("4.5"), sympy.Rational("117.5")
    assert figures.rectangles(HITTERS, "years", "hits") == [
        (None, split[0], None, None, "5.11"),
        (split[0], None, None, split[1], "6"),
        (split[0], None, split[1], None, "6.74"),
    ]


def test_a_threshold_that_ends_is_never_rounded():
    assert figures.rule_text(Rule("x", "<=", sympy.Rational("1.2345675"))) == "x ≤ 1.2345675"


def test_region_labels_lie_in_their_regions():
    regions = figures.rectangles(HITTERS, "years", "hits")
    figure = figures.partition(regions, x_range=(1, 24), y_range=(1, 238), highlight=[2], **AXES)
    found = labels(figure)
    assert found["5.11"].x < found["4.5"].x < found["6"].x
    assert found["6.74"].y < found["117.5"].y < found["6"].y
    assert of(figure, Panel)[0].box.holds(found["6.74"].box)


def test_bars_are_in_proportion_and_share_a_zero():
    up, down = of(figures.bars("AB", [6, -2], value_label="", alt=""), Panel)
    assert up.box.width == pytest.approx(3 * down.box.width)
    assert up.box.left == down.box.right


def test_a_late_record_lies_past_the_prediction_time():
    words = {f"{key}_label": key for key in ("time", "prediction", "window", "event", "recorded")}
    figure = figures.timeline([("late", -1, 2)], prediction=0, window=(0, 6), alt="", **words)
    event, recorded = of(figure, Mark)[:2]
    (now,) = (line.points[0][0] for line in of(figure, Line) if line.pen == HEAVY)
    assert recorded.x - now == pytest.approx(2 * (now - event.x))


def test_shapes_of_one_style_share_a_path():
    figure = figures.scatter(range(50), range(50), **AXES)
    assert len(svg(figure).findall("{*}path")) == 2
