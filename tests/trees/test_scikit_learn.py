"""Growth, importance and pruning against scikit-learn, on tables without ties."""

import random

import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treedrill.trees.ensembles import adaboost_round
from treedrill.trees.exact import approximate
from treedrill.trees.growing import grow
from treedrill.trees.pruning import weakest_link_sequence
from treedrill.trees.table import Table

N = 150


def draw(seed, criterion):
    rng = random.Random(seed)
    rows = [[int(rng.random() * 1000) for _ in "abc"] for _ in range(N)]
    y = [a + b * c // 500 + int(rng.random() * 900) for a, b, c in rows]
    if criterion != "sse":
        y = ["pqr"[min(value // 900, 2)] for value in y]
    return rows, Table(dict(zip("abc", zip(*rows, strict=True), strict=True)), y)


def untied(criterion, **limits):
    """Three tables whose trees have one winner at every node."""
    found = []
    for seed in range(60):
        rows, table = draw(seed, criterion)
        tree = grow(table, criterion, **limits)
        if all(sum(s.best for s in node.candidates) == 1 for node in tree.branches().values()):
            found.append((rows, table, tree))
        if len(found) == 3:
            return found
    raise AssertionError("too few tables without ties")


def model(criterion, depth=None, leaves=None, min_leaf=1, min_split=2):
    kind = DecisionTreeRegressor if criterion == "sse" else DecisionTreeClassifier
    return kind(
        criterion="squared_error" if criterion == "sse" else criterion,
        max_depth=depth,
        max_leaf_nodes=leaves,
        min_samples_leaf=min_leaf,
        min_samples_split=min_split,
        random_state=0,
    )


def assert_same(node, fitted, index=0):
    assert node.n == fitted.n_node_samples[index]
    impurity = approximate(node.impurity) / (1 if node.counts else node.n)
    assert impurity == pytest.approx(fitted.impurity[index])
    assert node.is_leaf == (fitted.children_left[index] == -1)
    if node.children:
        assert node.split.predictor == "abc"[fitted.feature[index]]
        assert approximate(node.split.threshold) == fitted.threshold[index]
        assert_same(node.children[0], fitted, fitted.children_left[index])
        assert_same(node.children[1], fitted, fitted.children_right[index])


@pytest.mark.parametrize("criterion", ["sse", "gini", "entropy"])
@pytest.mark.parametrize(
    "limits", [{"depth": 3, "min_leaf": 6}, {"leaves": 7}, {"depth": 4, "min_split": 30}]
)
def test_growth_and_pruning_path(criterion, limits):
    cost, scale = ("sse", N) if criterion == "sse" else ("impurity", 1)
    for rows, table, tree in untied(criterion, **limits):
        theirs = model(criterion, **limits).fit(rows, table.response)
        assert_same(tree, theirs.tree_)

        path = theirs.cost_complexity_pruning_path(rows, table.response)
        steps = weakest_link_sequence(tree, cost)
        assert [approximate(step.alpha) / scale for step in steps] == pytest.approx(path.ccp_alphas)
        assert [approximate(step.risk) / scale for step in steps] == pytest.approx(path.impurities)


def test_adaboost():
    rows, table = draw(3, "sse")
    y = [value > 1400 for value in table.response]
    theirs = AdaBoostClassifier(n_estimators=3, random_state=0).fit(rows, y)
    weights = [1] * N
    for k, stump in enumerate(theirs.estimators_):
        step = adaboost_round(weights, {i for i, p in enumerate(stump.predict(rows)) if p != y[i]})
        assert approximate(step.error) == pytest.approx(theirs.estimator_errors_[k])
        assert approximate(step.alpha) == pytest.approx(theirs.estimator_weights_[k])
        weights = step.weights
    assert sum(weights) == 1
