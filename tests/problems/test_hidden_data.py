"""Given the hidden data, scikit-learn grows the trees and finds the errors that problems print."""

from contextlib import suppress

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treedrill.authoring import Redraw, Stream
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared import hidden, validation_curves
from treedrill.problems.shared.cp_tables import draw_cp_table
from treedrill.problems.shared.fitted import DEEPEST, draw_model
from treedrill.problems.shared.listings import draw_listing, r_name


@pytest.fixture
def drawn(monkeypatch):
    """Yields some fit draws, each with its hidden data and that data's x and y."""
    made, start = [], hidden.Hidden.__init__

    def remember(self, *arguments):
        start(self, *arguments)
        made.append(self)

    monkeypatch.setattr(hidden.Hidden, "__init__", remember)

    def draws(draw, count=12):
        rng = Stream("hidden")
        while count:
            with suppress(Redraw):
                printed = draw(rng)
                data = made[-1]
                x = [
                    [float(v.value(p)) for p in c]
                    for v, c in zip(data.variables, data.x, strict=True)
                ]
                count -= 1
                yield printed, data, np.array(x).T, np.array(data.y)

    return draws


def fits(kind, x, y, **settings):
    """scikit-learn breaks a tie between splits at random, so any of several fits may be ours."""
    return (kind(random_state=seed, **settings).fit(x, y) for seed in range(12))


def in_order(tree, node=0):
    yield node
    if tree.children_left[node] > 0:
        yield from in_order(tree, tree.children_left[node])
        yield from in_order(tree, tree.children_right[node])


def flat(node):
    return [node, *(below for child in node.children for below in flat(child))]


def test_a_regression_tree_to_prune(drawn):
    def agrees(model, tree):
        sse = (tree.impurity * tree.n_node_samples)[list(in_order(tree))]
        printed = [float(node.sse) for node in flat(model.root)]
        return np.allclose(printed, sse * printed[0] / sse[0], atol=0.5001)

    for model, _, x, y in drawn(lambda rng: draw_model(rng, 7, False, Conventions())):
        settings = {"max_leaf_nodes": 7, "max_depth": DEEPEST, "min_samples_leaf": 5}
        assert any(
            agrees(model, fit.tree_) for fit in fits(DecisionTreeRegressor, x, y, **settings)
        )


def test_a_classification_tree_to_prune_is_the_top_of_the_greedy_one(drawn):
    def agrees(node, tree, at=0):
        counts = tuple(round(share * tree.n_node_samples[at]) for share in tree.value[at, 0, ::-1])
        below = zip(node.children, (tree.children_left[at], tree.children_right[at]), strict=False)
        return node.counts == counts and all(agrees(child, tree, k) for child, k in below)

    for model, _, x, y in drawn(lambda rng: draw_model(rng, 6, True, Conventions())):
        found = fits(DecisionTreeClassifier, x, y, min_samples_leaf=5)
        assert any(agrees(model.root, fit.tree_) for fit in found)


@pytest.mark.parametrize("labelled", [False, True])
def test_a_listing(drawn, labelled):
    for (lines, scenario), data, x, y in drawn(lambda rng: draw_listing(rng, 6, labelled)):
        if labelled:
            model = DecisionTreeClassifier(criterion="entropy")
        else:
            model, y = (
                DecisionTreeRegressor(),
                float(scenario.response.low) + y * hidden.response_unit(scenario),
            )
        tree = model.set_params(max_leaf_nodes=6, min_samples_leaf=5).fit(x, y).tree_
        nodes = list(in_order(tree))
        deviances = tree.impurity * tree.n_node_samples * (2 * np.log(2) if labelled else 1)
        assert [line.rows for line in lines] == list(tree.n_node_samples[nodes])
        assert [float(line.deviance) for line in lines] == pytest.approx(deviances[nodes], 1e-3)
        if not labelled:
            assert [float(line.mean) for line in lines] == pytest.approx(
                tree.value[nodes, 0, 0], 1e-3
            )
        splits = [k for k in nodes if tree.children_left[k] > 0]
        assert [line.split for line in lines if "<" in line.split] == [
            f"{r_name(data.variables[tree.feature[k]].name)} < {tree.threshold[k]:g}"
            for k in splits
        ]


def test_each_row_of_a_cp_table_is_the_best_subtree_in_its_range(drawn):
    def best(tree, alpha, at=0):
        """The cost, leaves and errors of the best subtree."""
        errors = round(tree.value[at, 0].min() * tree.n_node_samples[at])
        if tree.children_left[at] < 0:
            return errors + alpha, 1, errors
        sides = (best(tree, alpha, k) for k in (tree.children_left[at], tree.children_right[at]))
        return min((errors + alpha, 1, errors), tuple(map(sum, zip(*sides, strict=True))))

    for (table, _), _, x, y in drawn(lambda rng: draw_cp_table(rng, 6, False), 6):
        rows = [(k + 1, e) for k, e in zip(table.splits, table.errors, strict=True)]
        cps = -np.diff(table.errors) / np.diff(table.splits)
        alphas = [*(cps + 1e-6), float(table.floor) * table.errors[0]]
        found = fits(DecisionTreeClassifier, x, y, min_samples_split=20, min_samples_leaf=7)
        assert any([best(fit.tree_, a)[1:] for a in alphas] == rows for fit in found)


def test_a_table_of_folds(drawn):
    for curves, _, x, y in drawn(lambda rng: validation_curves.draw_curves(rng, "folds", 6, 3), 4):
        held, printed, scale = (
            np.arange(len(y)) < len(y) // 3,
            [float(row[0]) for row in curves.folds],
            None,
        )
        for size, error in zip(curves.sizes, printed, strict=True):
            settings = {"max_leaf_nodes": size, "min_samples_leaf": validation_curves.MIN_LEAF}
            found = fits(DecisionTreeRegressor, x[~held], y[~held], **settings)
            errors = [np.mean((fit.predict(x[held]) - y[held]) ** 2) for fit in found]
            # The response's unit is free, and the first entry shows it.
            scale = scale or error / errors[0]
            assert any(scale * each == pytest.approx(error, abs=0.11) for each in errors)


@pytest.mark.parametrize(("depth", "min_leaf"), [(2, 1), (4, 1), (99, 20), (99, 40)])
def test_errors_on_held_out_rows(drawn, depth, min_leaf):
    for data, _, x, y in drawn(lambda rng: hidden.draw_hidden(rng, 700, 300), 4):
        fit = hidden.grow(data, data.rows(range(500)), min_leaf=min_leaf)
        errors = hidden.misclassified(data, hidden.leaves_of(fit, depth), data.block(500, 700))
        found = fits(
            DecisionTreeClassifier, x[:500], y[:500], max_depth=depth, min_samples_leaf=min_leaf
        )
        assert any(sum(each.predict(x[500:]) != y[500:]) == errors for each in found)
