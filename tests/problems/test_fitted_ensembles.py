"""What the problems on ensembles print as fitted is what scikit-learn fits to the hidden data."""

from itertools import islice

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.oracles.ensemble_curves import FITS
from tests.problems import error_curves
from treedrill.authoring import Stream
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems import importance
from treedrill.problems.shared.hidden_ensembles import boost, grow
from treedrill.quizzes.quiz import Entry, Quiz


def smooth(seed, rows=40):
    """Predictors and a response without ties."""
    rng = Stream("fitted", seed)
    x = [[rng.random() for _ in range(rows)] for _ in range(3)]
    return rng, x, [2 * a - b + c * c + rng.random() for a, b, c in zip(*x, strict=True)]


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_on_a_bootstrap_sample(seed):
    rng, x, y = smooth(seed)
    sample, table = [rng.integer(0, len(y) - 1) for _ in y], np.array(x).T
    theirs = DecisionTreeRegressor(max_leaf_nodes=4, min_samples_leaf=6)
    theirs.fit(table[sample], np.array(y)[sample])
    ours = grow(x, y, sample, 3, 6)
    assert [ours.predict(x, row) for row in sample] == pytest.approx(theirs.predict(table[sample]))


def test_a_node_splits_only_on_what_it_is_offered():
    _, x, y = smooth(0)
    tree = grow(x, y, range(len(y)), 3, offer=lambda: [2])
    assert [node.predictor for node in tree.walk() if node.children] == [2, 2, 2]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("splits", [1, 3])
def test_boosting(seed, splits):
    _, x, y = smooth(seed)
    settings = {"max_leaf_nodes": splits + 1, "min_samples_leaf": 5, "init": "zero"}
    theirs = GradientBoostingRegressor(n_estimators=5, learning_rate=0.4, **settings)
    stages = theirs.fit(np.array(x).T, y).staged_predict(np.array(x).T)
    for (_, ours), stage in zip(islice(boost(x, y, 0, 0.4, splits, 5), 5), stages, strict=True):
        assert ours == pytest.approx(stage)


@pytest.mark.parametrize("case", ["regression", "classification"])
def test_the_printed_tree_of_importance_has_the_best_split_at_every_node(case, monkeypatch):
    """Only the gains are compared, since scikit-learn breaks a tie at random."""
    fitted = []

    def spy(x, y, *others):
        fitted.append((x, y, tree := grow(x, y, *others)))
        return tree

    monkeypatch.setattr(importance, "grow", spy)
    model = DecisionTreeRegressor if case == "regression" else DecisionTreeClassifier
    quiz = Quiz(difficulty="easy", style="free", problem=(Entry(type="importance", case=case),))
    for version in range(1, 9):
        given = draw_paper(Deal(quiz, "fitted", version)).scripts[0].givens
        x, y, tree = fitted[-1]
        assert len(given.contents[0]) == len(tree.walk())
        for node, held in zip(tree.walk(), given.contents[0], strict=True):
            rows, responses = np.array(x).T[node.rows], np.array(y)[node.rows]
            assert case == "regression" or held == (responses.sum(), (1 - responses).sum())
            if node.children:
                theirs = model(max_depth=1, min_samples_leaf=8).fit(rows, responses).tree_
                before, *after = theirs.impurity * theirs.n_node_samples
                assert before - sum(after) == pytest.approx(node.gain * len(held))


@pytest.mark.slow
@pytest.mark.parametrize("stored", FITS["fit"][::4], ids=lambda fit: str(fit["seed"]))
def test_the_error_curves_can_be_fitted_again(stored):
    predictors, curves = error_curves.fit(stored["seed"], stored["sparse"])
    assert predictors == stored["predictors"]
    for role, curve in curves.items():
        assert curve == pytest.approx(stored[role], rel=0.02, abs=2)
