"""What the problems on ensembles print as fitted is what scikit-learn fits to the hidden data."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.oracles import adaboost_rounds
from tests.oracles.ensemble_curves import FITS
from tests.problems import error_curves
from treedrill.authoring.givens import plain
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems.shared import hidden
from treedrill.problems.shared.given_trees import as_tree
from treedrill.problems.shared.probed import TRAINING_ROWS
from treedrill.quizzes.quiz import Entry, Quiz, read_conventions


@pytest.fixture
def drawn(monkeypatch):
    """Yields givens, each with the sets of rows that were made for it, the latest last."""
    made, start = [], hidden.Points.__init__

    def remember(self, *arguments):
        start(self, *arguments)
        made[:] = [self] if isinstance(self, hidden.Hidden) else [*made, self]

    monkeypatch.setattr(hidden.Points, "__init__", remember)

    def draws(type_id, case="", difficulty="medium", conventions="ml", count=3):
        entry, conventions = Entry(type=type_id, case=case), read_conventions(conventions)
        quiz = Quiz(difficulty=difficulty, style="free", conventions=conventions, problem=(entry,))
        for version in range(1, count + 1):
            yield draw_paper(Deal(quiz, "fitted", version)).scripts[0].givens, made

    return draws


def table(data, points=None):
    """The predictors in their units, and the response in the units of its own scale."""
    points = points or data
    columns = zip(data.variables, points.x, strict=True)
    x, y = np.array([[float(v.value(p)) for p in c] for v, c in columns]).T, np.array(points.y)
    low, high = float(data.scenario.response.low), float(data.scenario.response.high)
    return x, y if data.labelled else low + y * (high - low) / hidden.TOP


def fits(model, x, y, seeds=12, **settings):
    """scikit-learn breaks a tie between splits at random, so any of several fits may be ours."""
    return (model(random_state=seed, **settings).fit(x, y) for seed in range(seeds))


def in_order(tree, node=0):
    yield node
    if tree.children_left[node] > 0:
        yield from in_order(tree, tree.children_left[node])
        yield from in_order(tree, tree.children_right[node])


def is_printed(tree, fork, data, rounding=np.inf):
    """Whether scikit-learn's tree has the printed splits, and the leaves but for their rounding."""
    nodes = [node for _, node in as_tree(fork).walk()]
    return len(nodes) == tree.node_count and all(
        tree.feature[k] < 0 and abs(tree.value[k, 0, 0] - float(node.prediction)) <= rounding + 1e-9
        if node.is_leaf
        else node.rules[0].predictor == data.variables[tree.feature[k]].name
        and float(node.rules[0].value) == pytest.approx(tree.threshold[k])
        for node, k in zip(nodes, in_order(tree), strict=True)
    )


@pytest.mark.parametrize(("difficulty", "leaves"), [("easy", 4), ("medium", 9)])
def test_the_leaves_that_vote(drawn, difficulty, leaves):
    def reached(fit, x):
        sizes = fit.tree_.n_node_samples[fit.apply(x)]
        return zip(fit.tree_.value[fit.apply(x), 0, -1], sizes, strict=True)

    for given, (data, *samples) in drawn("bagging-vote", "disagree", difficulty, count=2):
        x, settings = table(data)[0], {"max_leaf_nodes": leaves, "min_samples_leaf": 4}
        grown = [
            fit
            for s in samples
            for fit in fits(DecisionTreeClassifier, *table(data, s), 6, **settings)
        ]
        printed = list(zip(given.probabilities, given.sizes or [0] * 6, strict=True))
        assert any(
            all(
                any(abs(float(p) - q) < 0.00501 and size in (0, n) for q, n in row)
                for p, size in printed
            )
            for row in zip(*(reached(fit, x) for fit in grown), strict=True)
        )


@pytest.mark.parametrize(("case", "leaves"), [("regression", 3), ("classification", 2)])
def test_the_table_of_bagged_predictions(drawn, case, leaves):
    for given, made in drawn("out-of-bag", case):
        x, y = np.array(made[-1 - given.trees].x).T, np.array(given.y, float)
        step = 1 if given.classes else min(np.diff(np.unique(y)))
        for rows, printed in zip(
            map(list, given.samples), np.array(given.predictions, float).T, strict=True
        ):
            grown = fits(DecisionTreeRegressor, x[rows], y[rows], max_leaf_nodes=leaves)
            assert any(np.allclose(fit.predict(x), printed, atol=step / 2) for fit in grown)


@pytest.mark.parametrize("case", ["regression", "classification", "forest"])
def test_the_trees_whose_importances_are_asked(drawn, case):
    model = DecisionTreeClassifier if case == "classification" else DecisionTreeRegressor
    for given, (data, *samples) in drawn("importance", case):
        grown = zip(
            given.trees, given.contents, samples if case == "forest" else [data], strict=True
        )
        for fork, contents, sample in grown:
            settings = {"max_leaf_nodes": len(contents) // 2 + 1, "min_samples_leaf": 8}
            settings["max_features"] = 2 if case == "forest" else None
            trees = (fit.tree_ for fit in fits(model, *table(data, sample), 100, **settings))
            tree = next(tree for tree in trees if is_printed(tree, fork, data))
            held = tree.value[:, 0, ::-1] if data.labelled else tree.impurity[:, None]
            held = (held * tree.n_node_samples[:, None])[list(in_order(tree))]
            assert np.allclose(contents, held, atol=0.5001)


@pytest.mark.parametrize("type_id", ["partial-dependence", "permutation-importance"])
def test_a_probed_tree_and_its_partial_dependence(drawn, type_id):
    for given, (data,) in drawn(type_id):
        (x, y), probed, rounding = table(data), given.model, float(data.scenario.response.step) / 2
        settings = {"max_leaf_nodes": probed.tree.size, "max_depth": 3, "min_samples_leaf": 5}
        grown = fits(DecisionTreeRegressor, x[:TRAINING_ROWS], y[:TRAINING_ROWS], **settings)
        fit = next(fit for fit in grown if is_printed(fit.tree_, probed.fork, data, rounding))
        names = [variable.name for variable in data.variables]
        rows = np.array([[row.get(n, 0) for n in names] for row in probed.rows(probed.x)], float)
        found = partial_dependence(fit, rows, [names.index(probed.predictor)], method="brute")
        ours = [
            np.mean(np.array(probed.predictions([v] * 5), float)) for v in sorted(set(probed.x))
        ]
        assert np.allclose(ours, found["average"][0], atol=rounding + 1e-9)


@pytest.mark.parametrize("case", ["stumps", "deeper-trees"])
@pytest.mark.parametrize("start", ["zero", "mean"])
def test_the_trees_of_a_boosted_model(drawn, case, start):
    for given, (data, *_) in drawn(
        "boosted-prediction", case, conventions=f"boosting_start={start}"
    ):
        x, y = (each[:50] for each in table(data))
        assert float(given.mean) == pytest.approx(y.mean(), abs=0.0501)
        settings = {"n_estimators": len(given.trees), "learning_rate": float(given.shrinkage)}
        settings |= {"max_leaf_nodes": as_tree(given.trees[0]).size, "min_samples_leaf": 5}
        y = y - float(given.mean) if start == "mean" else y
        assert any(
            all(
                is_printed(tree.tree_, fork, data, 0.005)
                for (tree,), fork in zip(fit, given.trees, strict=True)
            )
            for fit in fits(GradientBoostingRegressor, x, y, init="zero", **settings)
        )


def test_the_fit_before_a_later_round(drawn):
    for given, _ in drawn("boosting-round", "later-round"):
        x, y = np.array([given.sample.x], float).T, np.array(given.sample.y, float)
        settings = {"learning_rate": float(given.shrinkage), "max_depth": 1, "init": "zero"}
        stages = GradientBoostingRegressor(n_estimators=12, **settings).fit(x, y).staged_predict(x)
        assert any(np.allclose(each, np.array(given.fitted, float), atol=0.5001) for each in stages)


def test_the_weights_before_a_round_of_adaboost(drawn):
    """Some stump of least error at each round leads to them. scikit-learn's would use Gini."""
    for given, _ in drawn("boosting-round", "adaboost"):
        y = np.array(given.sample.y) == given.sample.y[0]
        stumps = [
            (np.arange(len(y)) < k) ^ y ^ flip for k in range(1, len(y)) for flip in (False, True)
        ]
        seen = latest = [np.full(len(y), 1 / len(y))]
        for _ in range(8):
            best = [
                (w, m) for w in latest for m in stumps if w @ m < min(w @ s for s in stumps) + 1e-9
            ]
            latest = [np.where(m, w / (2 * w @ m), w / (2 - 2 * w @ m)) for w, m in best]
            seen = seen + latest
        assert any(np.allclose(w, np.array(given.weights, float), atol=0.00501) for w in seen)


def test_each_stump_of_adaboost_has_the_least_weighted_error(drawn):
    for given, _ in drawn("adaboost-rounds"):
        points, signs = map(np.array, adaboost_rounds.table(plain(given)))
        errors, history = adaboost_rounds.boost(adaboost_rounds.margins(plain(given)))
        cuts = [(column > value) != (signs > 0) for column in points.T for value in column]
        for error, weights in zip(errors, history, strict=False):
            assert error == pytest.approx(min(min(e, 1 - e) for e in np.dot(cuts, weights)))


def test_the_leaves_of_a_roc_curve(drawn):
    def counts(tree):
        held = tree.value[:, 0, ::-1] * tree.n_node_samples[:, None]
        return tuple(tuple(held[k].round()) for k in in_order(tree) if tree.feature[k] < 0)

    for given, (data,) in drawn("roc-curve", "curve"):
        grown = fits(DecisionTreeClassifier, *table(data), max_leaf_nodes=5, min_samples_leaf=8)
        assert sorted(given.leaves) in (sorted(counts(fit.tree_)) for fit in grown)


@pytest.mark.slow
@pytest.mark.parametrize("stored", FITS["fit"][::4], ids=lambda fit: str(fit["seed"]))
def test_the_error_curves_can_be_fitted_again(stored):
    predictors, curves = error_curves.fit(stored["seed"], stored["sparse"])
    assert predictors == stored["predictors"]
    for role, curve in curves.items():
        assert curve == pytest.approx(stored[role], rel=0.02, abs=2)
