import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational as R

from tests.trees.test_splits import quick
from treedrill.trees.growing import grow
from treedrill.trees.rules import Interval, Rule, interval, simplified
from treedrill.trees.table import Table
from treedrill.trees.tree import branch, fill, leaf

rules = st.one_of(
    st.builds(Rule, st.just("x"), st.sampled_from(["<", "<=", ">", ">="]), st.integers(0, 3)),
    st.builds(
        Rule, st.just("c"), st.sampled_from(["in", "not in"]), st.sets(st.sampled_from("ab"))
    ),
)
GRID = [{"x": R(k, 2), "c": level} for k in range(-1, 8) for level in "abc"]


@quick
@given(st.lists(rules, max_size=6))
def test_a_simplified_region_holds_the_same_points(given_rules):
    short = simplified(given_rules)
    assert len(short) <= 3
    for row in GRID:
        assert all(r.holds(row) for r in short) == all(r.holds(row) for r in given_rules)
        assert all(r.holds(row) != r.opposite().holds(row) for r in given_rules)
    on_x = [rule for rule in given_rules if rule.predictor == "x"]
    inside = any(all(rule.holds(row) for rule in on_x) for row in GRID)
    assert interval(given_rules, "x").is_empty != inside


def test_paths_and_regions():
    inner = branch(Rule("x", ">=", 2), leaf("A"), leaf("B"))
    tree = branch(Rule("x", "<", 5), inner, leaf("C"))
    assert [tree.route({"x": x}) for x in (1, 2, 5)] == [(0, 1), (0, 0), (1,)]
    assert (tree.size, tree.depth) == (3, 2)
    assert tree.region((0, 1)) == (Rule("x", "<", 2),)
    assert interval(tree.conditions((0, 0)), "x") == Interval(2, 5, True, False)


@pytest.mark.parametrize(("side", "prediction"), [("left", 0), ("right", 9)])
def test_a_value_on_the_threshold(side, prediction):
    tree = grow(Table({"x": [1, 3]}, [0, 9]), on_threshold=side)
    assert tree.predict({"x": 2}) == prediction


def test_a_leaf_that_no_row_reaches_predicts_nothing():
    tree = fill(branch(Rule("x", "<", 0), leaf(), leaf()), Table({"x": [1, 3]}, [0, 9]))
    assert [(node.n, node.prediction) for node in tree.children] == [(0, None), (2, R(9, 2))]


def test_an_unseen_level_has_no_multiway_branch():
    tree = grow(Table({"c": "abc"}, "xyz"), "gini", categorical="multiway")
    with pytest.raises(ValueError, match="no branch"):
        tree.predict({"c": "d"})
