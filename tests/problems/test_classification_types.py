"""The types on growth, rules, size, error, ROC and AdaBoost, on known cases and scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from tests.problems.test_hidden_data import drawn, fits  # noqa: F401
from tests.problems.test_impurity_types import answers
from treedrill.bank.conventions import Conventions
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper
from treedrill.errors import InputError
from treedrill.problems.shared.held_out import draw_held_out, error_on_rows


def free_problems(type_id, draws=30):
    """The givens and the solution of some free-response draws."""
    for plan in plans(type_id, draws, "outside"):
        if plan.style == "free":
            (script,) = draw_paper(plan.deal()).scripts
            yield script.givens, script.solution


def numbers(solution):
    return {part.name: float(part.answer) for part in solution.parts if hasattr(part, "answer")}


def test_id3_on_quinlans_weather_data():
    """Outlook is the root, and humidity gains 0.971 on the sunny days."""
    days = (
        "sunny high calm N, sunny high windy N, overcast high calm P, rain high calm P, "
        "rain normal calm P, rain normal windy N, overcast normal windy P, sunny high calm N, "
        "sunny normal calm P, rain normal calm P, sunny normal windy P, overcast high windy P, "
        "overcast normal calm P, rain high windy N"
    )
    rows = [day.split() for day in days.split(", ")]
    found = answers(
        "grow-classes",
        "id3",
        names=["outlook", "humidity", "wind"],
        lines=[{"levels": row[:3], "counts": [1, 0] if row[3] == "P" else [0, 1]} for row in rows],
        new=[["sunny", "high", "windy"], ["rain", "high", "calm"], ["overcast", "high", "calm"]],
        line=0,
        forced=1,
        criterion="entropy",
    )
    assert found == {
        "root": "Outlook",
        "next-gain": pytest.approx(0.971, abs=5e-4),
        "new-rows": "Negative, positive, positive",
    }


def test_scikit_learn_grows_the_same_two_way_trees():
    compared = 0
    for given, solution in free_problems("grow-classes", 63):
        levels = [sorted({line.levels[k] for line in given.lines}) for k in range(3)]
        if max(map(len, levels)) > 2:
            continue
        rows = [(ln.levels, k) for ln in given.lines for k in (0, 1) for _ in range(ln.counts[k])]
        cells = [cell for cell, _ in rows] + list(given.new)
        x = [[levels[k].index(cell[k]) for k in range(3)] for cell in cells]
        theirs = DecisionTreeClassifier(criterion=given.criterion, max_depth=2, random_state=0)
        theirs.fit(x[: len(rows)], [given.task.classes[k] for _, k in rows])
        ours = [
            solution.values["tree"].predict(dict(zip(given.names, c, strict=True))) for c in cells
        ]
        assert (solution.values["root"], ours) == (theirs.tree_.feature[0], list(theirs.predict(x)))
        compared += 1
    assert compared > 10


def test_the_auc_is_scikit_learns():
    curves = [(g, s) for g, s in free_problems("roc-curve", 63) if g.case == "curve"]
    assert curves
    for given, solution in curves:
        rows = [(1 - k, c[0] / sum(c)) for c in given.leaves for k in (0, 1) for _ in range(c[k])]
        assert numbers(solution)["auc"] == pytest.approx(roc_auc_score(*zip(*rows, strict=True)))


def test_scikit_learn_grows_the_tested_tree_and_finds_its_error(drawn):  # noqa: F811
    for held, _, x, y in drawn(lambda rng: draw_held_out(rng, 4, 9, Conventions()), 6):
        error = float(error_on_rows("error", held)[0].answer)
        trees = fits(DecisionTreeClassifier, x[:-9], y[:-9], max_leaf_nodes=4, min_samples_leaf=8)
        assert any(
            sorted(map(sum, held.counts)) == sorted(t.tree_.n_node_samples[t.tree_.feature < 0])
            and 1 - t.score(x[-9:], y[-9:]) == pytest.approx(error)
            for t in trees
        )


def test_adaboost_agrees_with_scikit_learn_and_each_stump_is_the_best():
    for given, solution in free_problems("adaboost-rounds"):
        waiting = list(given.stumps)

        class Printed(ClassifierMixin, BaseEstimator):
            def fit(self, x, y, sample_weight, waiting=waiting):
                self.stump_, self.classes_ = waiting.pop(0), np.array([-1, 1])
                errors = [
                    sample_weight @ (np.where(column > (a + b) / 2, sign, -sign) != y)
                    for column in x.T
                    for a, b in pairwise(np.unique(column))
                    for sign in (1, -1)
                ]
                assert sample_weight @ (self.predict(x) != y) == pytest.approx(min(errors))
                return self

            def predict(self, x):
                above = x[:, self.stump_.predictor] > float(self.stump_.threshold)
                return np.where(above, self.stump_.above, -self.stump_.above)

        x = np.array([column.values for column in given.sample.predictors], dtype=float).T
        y = np.array([1 if label == given.positive else -1 for label in given.sample.y])
        theirs = AdaBoostClassifier(Printed(), n_estimators=len(waiting)).fit(x, y)
        ours = numbers(solution)
        assert ours["error"] == pytest.approx(theirs.estimator_errors_[-1])
        assert ours["say"] == pytest.approx(theirs.estimator_weights_[-1])
        assert np.sign(ours["vote"]) == theirs.predict(np.array([given.new], dtype=float))[0]


@pytest.mark.parametrize(
    ("type_id", "case", "givens", "need"),
    [
        (
            "roc-curve",
            "curve",
            {"leaves": [[1, 2], [2, 4]], "cutoff": 0.5, "alarm": 1, "miss": 2, "leaf": 0},
            "different shares",
        ),
        (
            "roc-curve",
            "curve",
            {"leaves": [[1, 1], [1, 4]], "cutoff": 0.5, "alarm": 1, "miss": 2, "leaf": 0},
            "no leaf on the cutoff",
        ),
        ("tree-size", "limits", {"ask": "most-leaves", "limits": [10, 8, 3, 16]}, "allow a split"),
        (
            "tree-size",
            "factor",
            {"ask": "most-leaves", "levels": [4, 3, 9]},
            "one of the questions",
        ),
        ("tree-rules", "formula", {"ask": "range"}, "a formula or a tree"),
        ("error-rate", "gain", {"ask": "gain", "children": [[0, 0], [2, 3]]}, "rows in both"),
    ],
)
def test_pinned_givens_that_make_no_problem_are_refused(type_id, case, givens, need):
    with pytest.raises(InputError, match=need):
        answers(type_id, case, **givens)
