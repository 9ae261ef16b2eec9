"""Growth, importance and pruning against scikit-learn, on tables without ties."""

import random

import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treedrill.trees.ensembles import adaboost_round, boosting_round, importance
from treedrill.trees.exact import approximate, mean, ratio
from treedrill.trees.growing import grow
from treedrill.trees.pruning import weakest_link_sequence
from treedrill.trees.table import Table
from treedrill.trees.validation import fold_errors, folds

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
def test_growth_importance_and_pruning_path(criterion, limits):
    cost, scale = ("sse", N) if criterion == "sse" else ("impurity", 1)
    for rows, table, tree in untied(criterion, **limits):
        theirs = model(criterion, **limits).fit(rows, table.response)
        assert_same(tree, theirs.tree_)

        ours = [approximate(importance([tree], cost).get(name, 0)) / scale for name in "abc"]
        assert ours == pytest.approx(theirs.tree_.compute_feature_importances(normalize=False))

        path = theirs.cost_complexity_pruning_path(rows, table.response)
        steps = weakest_link_sequence(tree, cost)
        assert [approximate(step.alpha) / scale for step in steps] == pytest.approx(path.ccp_alphas)
        assert [approximate(step.risk) / scale for step in steps] == pytest.approx(path.impurities)


def test_cross_validation():
    rows, table = draw(1, "sse")
    ours = fold_errors(table, folds(range(N), 4), lambda part: grow(part, depth=2))
    theirs = cross_val_score(
        model("sse", depth=2), rows, table.response, cv=KFold(4), scoring="neg_mean_squared_error"
    )
    assert list(map(approximate, ours)) == pytest.approx(-theirs)


def test_boosting():
    rows, table = draw(2, "sse")
    fitted = [mean(table.response)] * N
    for _ in range(3):
        fitted = boosting_round(table, fitted, ratio(1, 4)).fitted
    theirs = GradientBoostingRegressor(n_estimators=3, learning_rate=0.25, max_depth=1)
    theirs.fit(rows, table.response)
    assert list(map(approximate, fitted)) == pytest.approx(theirs.predict(rows))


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
