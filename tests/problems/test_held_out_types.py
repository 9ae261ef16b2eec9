"""Given the hidden data, scikit-learn grows the trees that are validated and pruned."""

from types import SimpleNamespace

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from tests.problems.test_hidden_data import drawn, fits, flat, in_order  # noqa: F401
from treedrill.bank.conventions import Conventions
from treedrill.problems import cv_printout
from treedrill.problems.shared.studies import draw_study


def test_a_tree_with_validation_counts(drawn):  # noqa: F811
    def agrees(study, model, x, y, seen):
        reaches = model.decision_path(x).toarray()[:, list(in_order(model.tree_))]
        training, validation = (
            [(y[part] @ rows, (1 - y[part]) @ rows) for rows in reaches[part].T]
            for part in (seen, ~seen)
        )
        nodes = flat(study.root)
        return training == [node.training for node in nodes] and all(
            node.children or node.validation == counts
            for node, counts in zip(nodes, validation, strict=True)
        )

    settings = {"criterion": "entropy", "max_leaf_nodes": 5, "max_depth": 4, "min_samples_leaf": 5}
    for (study, _), _, x, y in drawn(lambda rng: draw_study(rng, 80, 60, 5, Conventions(), 1)):
        # Any of these runs of rows may have been the training set.
        runs = [np.isin(range(140), range(start, start + 80)) for start in (0, 25, 50)]
        assert any(
            agrees(study, model, x, y, seen)
            for seen in runs
            for model in fits(DecisionTreeClassifier, x[seen], y[seen], **settings)
        )


def least_errors(tree, node=0):
    """By number of leaves, the fewest training errors of any pruning."""
    found = {1: round(tree.value[node].min() * tree.n_node_samples[node])}
    if tree.children_left[node] > 0:
        sides = tree.children_left[node], tree.children_right[node]
        left, right = (least_errors(tree, child) for child in sides)
        for a in left:
            for b in right:
                found[a + b] = min(found.get(a + b, np.inf), left[a] + right[b])
    return found


def test_the_sizes_and_penalties_of_a_cv_tree_printout(drawn):  # noqa: F811
    def agrees(given, errors):
        best = [min(errors, key=lambda size: (errors[size] + k * size, size)) for k in given.k]
        before = [min(errors, key=lambda size: errors[size] + (k - 1e-6) * size) for k in given.k]
        return best == list(given.sizes[1:]) and before == list(given.sizes[:-1])

    asking = SimpleNamespace(style="free", ask=lambda usual: "size")
    for given, _, x, y in drawn(lambda rng: cv_printout.draw(rng, asking), count=6):
        shares = np.array([y.mean(), 1 - y.mean()])
        least = -0.01 * shares @ np.log2(shares)
        settings = {"criterion": "entropy", "min_samples_leaf": 5, "min_impurity_decrease": least}
        models = fits(DecisionTreeClassifier, x, y, **settings)
        assert any(agrees(given, least_errors(model.tree_)) for model in models)


def test_the_held_out_errors_of_a_cv_tree_printout(drawn):  # noqa: F811
    def wrong(tree, k, x, y, node=0):
        """The cost of the smallest best subtree, and its errors on these rows."""
        own = round(tree.value[node].min() * tree.n_node_samples[node]) + k
        alone = own, sum(y != tree.value[node].argmax())
        if tree.children_left[node] < 0:
            return alone
        left = x[:, tree.feature[node]] < tree.threshold[node]
        sides = (left, tree.children_left[node]), (~left, tree.children_right[node])
        split = np.sum([wrong(tree, k, x[rows], y[rows], child) for rows, child in sides], axis=0)
        return split if split[0] < own - 1e-9 else alone

    asking = SimpleNamespace(style="free", ask=lambda usual: "size")
    for given, data, _, y in drawn(lambda rng: cv_printout.draw(rng, asking), count=3):
        x, folds, totals = (
            np.array(data.x).T,
            np.arange(len(y)) * 5 // len(y),
            {(0,) * len(given.dev)},
        )
        for held in (folds == fold for fold in range(5)):
            shares = np.array([y[~held].mean(), 1 - y[~held].mean()])
            settings = {
                "min_samples_leaf": 5,
                "min_impurity_decrease": -0.01 * shares @ np.log2(shares),
            }
            models = fits(
                DecisionTreeClassifier, x[~held], y[~held], criterion="entropy", **settings
            )
            ways = {
                tuple(wrong(m.tree_, float(k), x[held], y[held])[1] for k in (-1, *given.k))
                for m in models
            }
            totals = {tuple(np.add(total, way)) for total in totals for way in ways}
        assert given.dev in totals
