"""Questions that work backwards, predict a change or decide, on cases small enough to do by eye."""

import pytest
from sympy import Rational

from tests.problems.test_given_trees import column, fork
from treedrill.authoring import Redraw
from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper


def key(type_id, **givens):
    kind = problem_type(type_id)
    part = kind.solve(typed(givens, kind.given, "givens")).single
    return part.answer if hasattr(part, "answer") else next(o.id for o in part.options if o.right)


def counts(caught, missed, false_alarms, cleared):
    return {"caught": caught, "missed": missed, "false_alarms": false_alarms, "cleared": cleared}


def test_no_choice_in_free_response_shows_the_thresholds_that_it_asks_for():
    drawn = (
        draw_paper(plan.deal())
        for plan in plans("threshold-label", 400, "parts")
        if plan.style == "free"
    )
    parts = [part for paper in drawn for part in paper.stored.problems[0].parts]
    assert "width" in {part.name for part in parts}
    assert not any(getattr(part, "choices", ()) for part in parts)


def test_the_most_mixed_node_evens_out_its_small_classes():
    task = {"classes": ["a", "b", "c"]}
    found = key(
        "node-impurity", case="gini", counts=[10, 1, 3], task=task, joining=6, ask="ceiling"
    )
    assert found == 1 - Rational(100 + 25 + 25, 400)


def test_an_error_rate_cannot_settle_the_counts_below_the_largest():
    with pytest.raises(Redraw, match="settles"):
        key(
            "node-impurity",
            case="error",
            counts=[10, 2, 4],
            task={"classes": list("abc")},
            ask="missing",
        )


def test_the_lessons_split_backwards_and_with_a_row_moved():
    split = {"left": [4, 1], "right": [2, 3]}
    assert key("weighted-impurity", **split, ask="other-child") == Rational("0.48")
    # The children become (4, 0) and (2, 4).
    assert key("weighted-impurity", **split, ask="moved", moved=1) == Rational(6, 10) * Rational(
        4, 9
    )


def test_unequal_costs_make_a_child_predict_its_smaller_class():
    # P flags both children, for 1 + 7. Q flags only its left child, for 4 + 3 × 1.
    a, b = [[4, 1], [3, 7]], [[6, 4], [1, 4]]
    assert key("compare-splits", a=a, b=b, cost=3, ask="cost") == 7


def test_precision_new_prevalence_and_the_cost_at_which_two_trees_tie():
    new, old = [counts(40, 60, 10, 890)], [counts(50, 50, 40, 860)]
    assert key("imbalance", slices=new, ask="precision") == 80
    assert key("imbalance", slices=[counts(40, 60, 90, 810)], ask="shifted", target=20) == 80
    assert key("imbalance", slices=new, old=old, ask="break-even") == 3


@pytest.mark.parametrize(("ask", "answer"), [("earliest", 17), ("cap", 2), ("shift", 11)])
def test_limits_on_a_timeline(ask, answer):
    times = [(10, 14, 3), (14, 18, 5), (9, 15, 6), (19, 23, 0)]
    features = [{"name": "total", "start": a, "end": b, "lag": lag} for a, b, lag in times]
    assert key("leakage", features=features, now=20, window=10, ask=ask, redefined=2) == answer


def test_an_unknown_value_reaches_only_the_leaves_that_the_others_allow():
    tree = fork("a", "<=", 5, fork("b", "<=", 1, "1", "4"), fork("b", "<=", 2, "7", "20"))
    row = {
        "tree": tree,
        "predictors": [column("a", [5]), column("b", [2])],
        "response": {"name": "y"},
    }
    assert key("read-tree", **row, question="spread", changes=[column("a", [9])]) == 7 - 4
    assert key("read-tree", **row, question="change", changes=[column("b", [1])]) == 1 - 4


def test_pruning_the_lessons_stump_and_finding_a_lost_response():
    sample = {"predictors": [column("x", [1, 4, 9, 16])], "response": column("y", [0, 4, 8, 8])}
    stump = {"sample": sample, "tree": fork("x", "<=", "6.5")}
    assert key("leaf-means", **stump, measure="squared-error", ask="pruned") == 44 - 8
    assert key("leaf-means", **stump, ask="missing", hidden=2) == 4


@pytest.mark.parametrize(("question", "bound", "answer"), [("area", 15, 60), ("reach", 6, 2)])
def test_regions_by_area_and_under_a_diagonal(question, bound, answer):
    tree = fork("x1", "<=", 4, "10", fork("x2", "<=", 3, "20", "30"))
    assert key("tree-regions", ask="plot", tree=tree, question=question, bound=bound) == answer
