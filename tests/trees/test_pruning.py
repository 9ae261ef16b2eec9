from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tests.trees.test_splits import columns, quick
from treedrill.trees.exact import compare, lowest
from treedrill.trees.growing import grow
from treedrill.trees.pruning import risk, subtrees, weakest_link_sequence
from treedrill.trees.table import Table
from treedrill.trees.tree import branch, leaf

COSTS = [("sse", "sse"), ("gini", "error"), ("gini", "impurity"), ("entropy", "impurity")]


def pair(impurity):
    return branch(None, leaf(impurity=1), leaf(impurity=1), impurity=impurity)


@quick
@given(columns(st.integers(0, 9), st.integers(0, 2)), st.sampled_from(COSTS))
def test_the_sequence_holds_the_smallest_best_subtree_at_every_alpha(data, measures):
    criterion, cost = measures
    tree = grow(Table({"x": data[0]}, data[1]), criterion, depth=3)
    steps, every = weakest_link_sequence(tree, cost), subtrees(tree)
    assert (steps[0].alpha, steps[-1].tree.size) == (0, 1)
    assert all(compare(a.alpha, b.alpha) < 0 for a, b in pairwise(steps))
    between = [((a.alpha + b.alpha) / 2, a.tree) for a, b in pairwise(steps)]
    for alpha, expected in [(step.alpha, step.tree) for step in steps] + between:
        tied = [every[k] for k in lowest(risk(t, cost) + alpha * t.size for t in every)]
        assert min(tied, key=lambda t: t.size) == expected


def test_a_full_tree_of_depth_three_has_26_subtrees():
    half = branch(None, pair(5), pair(6))
    assert len(set(subtrees(branch(None, half, half)))) == 26


def test_tied_links_are_cut_together():
    steps = weakest_link_sequence(branch(None, pair(5), pair(5), impurity=30))
    assert [(s.alpha, s.cut, s.risk) for s in steps] == [
        (0, (), 4),
        (3, ((0,), (1,)), 10),
        (20, ((),), 30),
    ]


def test_a_link_below_a_tied_one_is_not_cut_twice():
    steps = weakest_link_sequence(branch(None, pair(5), leaf(impurity=0), impurity=8))
    assert [(s.alpha, s.cut) for s in steps] == [(0, ()), (3, ((),))]
