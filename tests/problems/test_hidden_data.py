"""Given the hidden data, scikit-learn and rpart find the trees and errors that problems print."""

import shutil
import subprocess
from contextlib import suppress
from functools import partial
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treedrill.authoring import Redraw, Stream, retried
from treedrill.bank.conventions import Conventions
from treedrill.problems import model_selection
from treedrill.problems.shared import hidden, rpart, validation_curves
from treedrill.problems.shared.cp_tables import draw_cp_table
from treedrill.problems.shared.fitted import DEEPEST, draw_model
from treedrill.problems.shared.listings import draw_listing, r_name
from treedrill.problems.shared.mislabelled import draw_noisy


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


RPART = """
rows <- read.csv(file("stdin"))
for (d in split(rows, rows$table)) {
  folds <- rep(1:10, each = nrow(d) / 10)
  fit <- rpart::rpart(factor(y) ~ a + b + c, d, cp = d$cp[1], xval = folds)
  cat(fit$cptable[, "nsplit"], round(fit$cptable[, 3:4] * sum(d$y)), "\\n")
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with rpart")
def test_rpart_prints_the_cp_table(drawn):
    lines, printed = ["table,cp,y,a,b,c"], []
    for (table, _), data, _, _ in drawn(lambda rng: draw_cp_table(rng, 6, []), 10):
        printed.append([*table.splits, *table.errors, *table.cv_errors])
        for row in zip(data.y, *data.x, strict=True):
            lines.append(",".join(map(str, (len(printed), float(table.floor), *row))))
    run = subprocess.run(
        ["Rscript", "-e", RPART], input="\n".join(lines), capture_output=True, text=True, check=True
    )
    found = [list(map(int, line.split())) for line in run.stdout.splitlines()]
    assert [each[:12] for each in found] == [each[:12] for each in printed]
    # In about one table of 100, an entry of xerror is one error off.
    assert sum(a == b for a, b in zip(found, printed, strict=True)) >= 9


def test_a_cp_table_that_rpart_printed():
    """From `rpart(factor(y) ~ a + b + c, cp = 0.01, xval = rep(1:10, each = 30))`."""
    x = [[(i * i * k + i // 7) % 13 * 2 for i in range(300)] for k in (1, 3, 8)]
    x[2] = [i * 37 % 23 for i in range(300)]
    y = [int(sum(row) + i * 29 % 31 > 54) for i, row in enumerate(zip(*x, strict=True))]
    data = hidden.Points(x, y)
    data.strict = True
    table = rpart.table(data, data.node(data.everything), 0.01 * sum(y))
    assert [row[1:] for row in table] == [(0, 117), (1, 89), (2, 75), (4, 64), (6, 55), (8, 49)]
    assert rpart.cross_validated(data, [row[0] for row in table]) == (117, 92, 83, 77, 67, 58)


def errors_by_leaves(x, y, seen, held, size):
    settings = {"max_leaf_nodes": size, "min_samples_leaf": validation_curves.MIN_LEAF}
    found = fits(DecisionTreeRegressor, x[seen], y[seen], **settings)
    return (np.mean((fit.predict(x[held]) - y[held]) ** 2) for fit in found)


@pytest.mark.parametrize("case", ["folds", "curve"])
def test_errors_by_size(drawn, case):
    def agrees(printed, errors):
        """The response's unit is free. Two nodes may tie to be split next, so one may differ."""
        printed, errors = np.array(printed, dtype=float), np.array(errors)
        close = np.isclose(printed, errors * np.median(printed / errors), atol=0.11)
        return sum(~close) <= (case == "folds")

    for curves, data, _, y in drawn(lambda rng: validation_curves.draw_curves(rng, case, 6, 5), 2):
        # In whole places, a held-out row on a threshold is not at the mercy of rounding.
        x = np.array(data.x).T
        # Small nodes tie in so many ways that the held-out errors are compared at the first size.
        folds, size = np.arange(len(y)) * 5 // len(y), curves.sizes[0]
        ways = product(*({*errors_by_leaves(x, y, folds != k, folds == k, size)} for k in range(5)))
        if case == "folds":
            assert any(agrees(curves.folds[0], way) for way in ways)
            continue
        fitted = [next(errors_by_leaves(x, y, folds < 5, folds < 5, s)) for s in curves.sizes]
        printed = curves.errors[0], curves.spreads[0], *curves.training
        assert any(agrees(printed, [np.mean(w), np.std(w, ddof=1) / 5**0.5, *fitted]) for w in ways)


@pytest.mark.parametrize("case", ["depth", "min-leaf"])
def test_training_validation_and_test_errors(drawn, case):
    level = model_selection.Level(6, 8, ((400, 200, 200),))
    asking = SimpleNamespace(level=level, case=case, ask=lambda usual: "report")
    for given, _, x, y in drawn(lambda rng: model_selection.draw(rng, asking), 2):
        t = given.trials
        rows = zip(t.values, t.training, np.add(t.validation, t.test), strict=True)
        # Ties between splits abound in nodes of a few rows.
        for value, *errors in list(rows)[:3] if case == "depth" else list(rows)[-3:]:
            setting = {"max_depth" if case == "depth" else "min_samples_leaf": value}
            found = fits(DecisionTreeClassifier, x[:400], y[:400], **setting)
            wrong = (fit.predict(x) != y for fit in found)
            assert any([each[:400].sum(), each[400:].sum()] == errors for each in wrong)


def test_the_small_tree_on_a_mislabeled_row_is_the_best_stump():
    rng = Stream("mislabeled")
    for rows in (8, 9, 10) * 5:
        noisy = retried(partial(draw_noisy, rng, rows))
        x = np.array(noisy.training.x, dtype=float)[:, None]
        stump = DecisionTreeClassifier(max_depth=1).fit(x, noisy.training.y).tree_
        assert stump.threshold[0] == pytest.approx(float(noisy.threshold))


def test_repeated_rows_and_residuals():
    rng = np.random.default_rng(0)
    x, y, sample = rng.normal(size=(40, 3)), rng.normal(size=40), rng.integers(40, size=40)
    data = hidden.Points(x.T.tolist(), y.tolist()).resampled(sample)
    fit = hidden.grow(data, leaves=5, min_leaf=4)
    model = DecisionTreeRegressor(max_leaf_nodes=5, min_samples_leaf=4).fit(x[sample], y[sample])
    assert [fit.leaf(data.x, row).mean for row in range(40)] == pytest.approx(
        model.predict(x[sample])
    )
