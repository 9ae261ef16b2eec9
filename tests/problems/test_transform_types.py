"""The types on rescaling, on published givens and on awkward data.

The published cases are the examples and exercises of "Why Predictor Rescaling Leaves Split Order
Unchanged" (Clinical Biostats, Exam SRM tutorial 562).
"""

import re
from dataclasses import replace
from random import Random

import pytest
from sympy import Rational, sqrt

from tests.checking.steps import read_arithmetic
from tests.problems.oracle import disagreements
from tests.problems.test_every_type import printed
from treedrill.authoring import Column, Redraw
from treedrill.authoring.columns import OwnData
from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.checking.proofreading import proofread
from treedrill.checking.trial import plans
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.tolerance import tolerance
from treedrill.document import to_text
from treedrill.quizzes.quiz import Entry, Quiz

TYPES = ["rescaled-split", "candidate-splits", "threshold-label", "non-monotone", "response-scale"]


def givens(x, y, transform, **others):
    predictor, response = {"name": "exposure", "values": x}, {"name": "cost", "values": y}
    sample = {"predictors": [predictor], "response": response}
    return {"sample": sample, "transform": transform, **others}


def solved(type_id, x, y, transform, case="", **others):
    """The answers and working of pinned givens, which must also print and agree with the oracle."""
    pinned, kind = givens(x, y, transform, **others), problem_type(type_id)
    solution = kind.solve(typed(pinned, kind.given, "test"))
    quiz = Quiz(style="free", problem=(Entry(type=type_id, case=case, givens=pinned),))
    (problem,) = draw_paper(Deal(quiz, "pinned", 1)).worded().problems
    assert_sound(problem)
    return {part.name: part for part in solution.parts}, solution.values


def assert_sound(problem):
    assert not list(proofread(problem))
    assert not disagreements(problem.stored)
    assert not read_arithmetic(printed(problem))[1]
    # Jinja drops the line break between two block tags, which can join two sentences.
    for html in (problem.stem, *(step.html for step in problem.steps)):
        assert not re.search(r"[.?][A-Z][a-z]+ ", to_text(html))


def numbers(text):
    return [Rational(word) for word in text.split()]


@pytest.mark.parametrize(
    ("x", "y", "transform", "old", "new", "scores", "best"),
    [
        ([10, 20, 30, 40], [2, 2, 8, 8], "2*x + 5", "15 25 35", "35 55 75", "24 0 24", 1),
        ([1, 4, 9, 16], [0, 4, 8, 8], "sqrt(x)", "2.5 6.5 12.5", "1.5 2.5 3.5", "32/3 8 32", 1),
        ([2, 2, 5, 8, 8], [1, 3, 4, 10, 12], "x^2", "3.5 6.5", "14.5 44.5", "110/3 20/3", 1),
    ],
)
def test_the_worked_examples(x, y, transform, old, new, scores, best):
    parts, values = solved("rescaled-split", x, y, transform)
    assert [gap.old for gap in values["gaps"].values()] == numbers(old)
    assert [gap.new for gap in values["gaps"].values()] == numbers(new)
    assert [candidate.score for candidate in values["candidates"]] == numbers(scores)
    assert parts["old-threshold"].answer == numbers(old)[best]
    assert parts["new-threshold"].answer == numbers(new)[best]
    assert parts["best-score"].answer == numbers(scores)[best]


def test_exercise_1_a_shift_moves_every_threshold():
    parts, values = solved("candidate-splits", [3, 6, 10, 15], [1, 2, 3, 4], "x + 4")
    assert [gap.old for gap in values["gaps"]] == numbers("4.5 8 12.5")
    assert [gap.new for gap in values["gaps"]] == numbers("8.5 12 16.5")
    assert parts["count"].answer == 3


def test_exercise_2_squaring_both_signs_changes_the_order():
    parts, values = solved("non-monotone", [-2, 0, 5, 11], [9, 1, 2, 4], "x^2", "worse")
    assert [values["transform"](x) for x in (-2, 0, 5, 11)] == [4, 0, 25, 121]
    assert [option.id for option in parts["order"].options if option.right] == ["breaks"]
    assert parts["count"].answer == 1


def test_exercise_3_roots_stay_exact():
    parts, values = solved("rescaled-split", [1, 2, 5, 10], [2, 2, 6, 10], "sqrt(x)")
    assert (values["best"].left.sse, values["best"].right.sse) == (0, 8)
    assert parts["best-score"].answer == 8
    assert parts["new-threshold"].answer == (sqrt(2) + sqrt(5)) / 2


def test_exercise_4_ties_survive_a_power_of_three():
    parts, values = solved("candidate-splits", [1, 1, 3, 7], [1, 2, 3, 4], "3^x")
    assert parts["count"].answer == 2
    assert [gap.new for gap in values["gaps"]] == [15, 1107]


def test_exercise_5_a_tie_for_best_survives():
    parts, _ = solved("rescaled-split", [2, 4, 6], [0, 1, 0], "x^3")
    assert parts["best-score"].answer == Rational(1, 2)
    assert [parts["new-threshold"].answer, *parts["new-threshold"].ties] == [36, 140]


@pytest.mark.parametrize(("point", "old", "new"), [("6.4", 2, 8), ("6.2", 2, 2), ("6.6", 8, 8)])
def test_a_new_point_between_the_two_labels_switches_side(point, old, new):
    case = "same-side" if old == new else "switches-side"
    parts, values = solved(
        "threshold-label", [1, 4, 9, 16], [0, 4, 8, 8], "sqrt(x)", case, point=point
    )
    assert parts["new-threshold"].answer == Rational("2.5")
    assert float(parts["mapped"].answer) == pytest.approx(2.5495, abs=5e-5)
    assert (values["old"].mean, parts["new-prediction"].answer) == (old, new)


def right_option(part):
    return next(option.value for option in part.options if option.right)


def test_the_two_trees_disagree_between_their_cuts():
    parts, _ = solved(
        "threshold-label",
        [1, 4, 9, 16],
        [0, 4, 8, 8],
        "sqrt(x)",
        "switches-side",
        point="6.4",
        ask="disagree",
    )
    assert right_option(parts["disagree"]) == numbers("6.25 6.5")


def test_the_two_trees_disagree_over_the_distance_between_their_cuts():
    x, y = [1, 4, 9, 16], [0, 4, 8, 8]
    parts, _ = solved("threshold-label", x, y, "sqrt(x)", "switches-side", point="6.4", ask="width")
    # One cuts at (4 + 9)/2 = 6.5, and the other at ((2 + 3)/2)² = 6.25.
    assert parts["width"].answer == Rational("0.25")


def test_of_two_tied_splits_the_lower_is_rewritten():
    parts, _ = solved("rescaled-split", [2, 4, 6, 8], [0, 1, 1, 0], "x^2", ask="rewritten")
    # The cuts on z are at 10 and 50, and √10 = 3.162.
    assert parts["rewritten"].answer == Rational("3.16")


def test_any_threshold_in_the_best_gap_makes_the_same_partition():
    parts, _ = solved("rescaled-split", [1, 4, 9, 16], [0, 4, 8, 8], "sqrt(x)", ask="range")
    assert right_option(parts["range"]) == (2, 3)


def test_the_split_on_the_root_cuts_x_at_the_square_of_its_threshold():
    parts, _ = solved("rescaled-split", [1, 4, 9, 16], [0, 4, 8, 8], "sqrt(x)", ask="rewritten")
    assert parts["rewritten"].answer == Rational("6.25")


def test_a_rewritten_rule_allows_for_a_threshold_that_was_rounded_on_the_way():
    parts, _ = solved("rescaled-split", [9, 40, 65, 70], [0, 1, 8, 9], "ln(x)", ask="rewritten")
    # √(40 × 65) = 50.99, but (3.689 + 4.174)/2 rounds to 3.932, and exp(3.932) = 51.01.
    # With only ln 65 rounded the mean is 3.931, and exp(3.931) = 50.96.
    assert parts["rewritten"].answer == Rational("50.99")
    assert tolerance(parts["rewritten"], None) == 0.03


def test_exercise_2_keeps_its_partitions_only_with_the_center_near_an_end():
    parts, _ = solved("non-monotone", [-2, 0, 5, 11], [9, 1, 2, 4], "x^2", "worse", ask="center")
    assert right_option(parts["center"]) == (-1, 8)


def test_undoing_a_logarithm_gives_the_geometric_mean():
    parts, _ = solved(
        "response-scale",
        [1, 2, 3, 4],
        [1, 1, 8, 32],
        "log2(y)",
        "nonlinear",
        ask="back-transformed",
        point=4,
    )
    assert parts["back-transformed"].answer == 16


def test_a_decreasing_transform_keeps_every_partition_with_the_sides_swapped():
    parts, values = solved("non-monotone", [1, 4, 9, 16], [0, 4, 8, 8], "20 - x", "decreasing")
    assert (parts["count"].answer, parts["new-score"].answer) == (0, 8)
    assert values["best"].left.values == (8, 8)


def test_an_affine_response_multiplies_the_score_by_the_factor_squared():
    parts, _ = solved("response-scale", [1, 4, 9, 16], [0, 4, 8, 8], "3*y + 7")
    assert (parts["old-score"].answer, parts["new-score"].answer) == (8, 72)


@pytest.mark.parametrize(
    ("type_id", "transform", "others", "need"),
    [
        ("rescaled-split", "x^2", {}, "keeps the order"),
        ("candidate-splits", "ln(x)", {}, "can be worked out"),
        ("threshold-label", "x^3", {"point": "2.5"}, "on neither threshold"),
        ("response-scale", "0*y + 1", {}, "a response that varies"),
        ("response-scale", "2*y + 1", {"ask": "prediction"}, "a point at which to predict"),
        ("non-monotone", "x^2", {"ask": "prediction"}, "a new point"),
        ("candidate-splits", "", {"ask": "both"}, "two predictors"),
        (
            "candidate-splits",
            "",
            {"ask": "added-row", "new_threshold": 8},
            "a threshold that is new",
        ),
    ],
)
def test_givens_that_make_no_fair_problem_are_refused(type_id, transform, others, need):
    kind = problem_type(type_id)
    pinned = givens([-2, 0, 5, 11], [1, 2, 8, 9], transform, **others)
    with pytest.raises(Redraw, match=need):
        kind.solve(typed(pinned, kind.given, "test"))


@pytest.mark.parametrize("type_id", [*TYPES, "sse-split"])
@pytest.mark.parametrize(("low", "step"), [(1990, "1"), (-30, "1/100"), (3, "250")])
def test_real_values_of_any_size_or_sign_make_sound_problems(type_id, low, step):
    rng = Random(1)
    x = tuple((low + int(40 * rng.random())) * Rational(step) for _ in range(200))
    y = tuple(Rational(int(14 * rng.random()) - 4, 2) for _ in x)
    data = OwnData("rows.csv", (Column("dose", x),), Column("gain", y))
    for plan in list(plans(type_id, 0, "own"))[::5]:
        (problem,) = draw_paper(replace(plan.deal(), data=data)).worded().problems
        assert_sound(problem)
