"""Statements on ensembles and leakage, settled by counting or with scikit-learn."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from tests.bank.claims import claim, mean, rising, squared_error, table

X, Y = table(3)
NEW_X, NEW_Y = table(4)
FAR = np.array(list(product((-500, 20, 500), repeat=3)))
# The first predictor is far the strongest of twenty.
WIDE = table(5, predictors=20)[0]


@cache
def bag():
    return BaggingRegressor(n_estimators=25, oob_score=True, random_state=0).fit(X, Y)


def forest(x=X, y=Y, offered=1, seed=0):
    return RandomForestRegressor(25, max_features=offered, random_state=seed).fit(x, y)


def boosted(x=X, y=Y, trees=20, shrinkage=0.5, depth=1):
    settings = {"n_estimators": trees, "learning_rate": shrinkage, "max_depth": depth}
    return GradientBoostingRegressor(**settings, random_state=0).fit(x, y)


def variance_of_average(trees, correlation):
    return (np.full((trees, trees), correlation) + (1 - correlation) * np.eye(trees)).mean()


def left_out(rows):
    return 1 - len(set(np.random.default_rng(0).integers(0, rows, rows))) / rows


def offered(predictors, size, wanted):
    return mean([bool(wanted & set(each)) for each in combinations(range(predictors), size)])


def first_adaboost_round():
    """The weight on the first stump's errors, before and after the reweighting."""
    seen = []

    class Stump(DecisionTreeClassifier):
        def fit(self, x, y, sample_weight):
            seen.append(sample_weight / sample_weight.sum())
            return super().fit(x, y, sample_weight)

    labels = np.quantile(Y, 0.3) < Y
    model = AdaBoostClassifier(Stump(max_depth=1), n_estimators=2, random_state=0).fit(X, labels)
    missed = model.estimators_[0].predict(X) != labels
    return [weights[missed].sum() for weights in seen]


@claim
def bootstrap_repeats():
    return any(len(set(rows)) < len(rows) for rows in bag().estimators_samples_)


@claim
def bootstrap_two_thirds_size():
    return len(bag().estimators_samples_[0]) < 0.8 * len(X)


@claim
def bagging_averages():
    each = [tree.predict(NEW_X) for tree in bag().estimators_]
    return np.allclose(bag().predict(NEW_X), np.mean(each, axis=0))


@claim
def bagged_same_root():
    return len({(t.tree_.feature[0], t.tree_.threshold[0]) for t in bag().estimators_}) == 1


@claim
def oob_uses_absent_trees():
    pairs = zip(bag().estimators_, bag().estimators_samples_, strict=True)
    absent = [tree.predict(X[:1]) for tree, rows in pairs if 0 not in rows]
    return np.isclose(bag().oob_prediction_[0], np.mean(absent))


@claim
def oob_third():
    return abs(left_out(50_000) - 0.37) < 0.01


@claim
def oob_uses_two_thirds():
    return abs(300 * left_out(50_000) - 190) < 20


@claim
def small_bootstrap_chance():
    return mean([0 not in sample for sample in product(range(3), repeat=3)]) == Fraction(8, 27)


@claim
def vote_and_average_differ():
    triples = product(range(5, 100, 10), repeat=3)
    return any((sorted(each)[1] > 50) != (mean(each) > 50) for each in triples)


@claim
def variance_floor():
    return all(variance_of_average(b, r) >= r for b, r in product((1, 5, 400), (0.1, 0.7)))


@claim
def variance_over_b():
    return np.isclose(variance_of_average(10, 0.3), 1 / 10)


@claim
def forest_variance_value():
    return np.isclose(variance_of_average(10, 0.5), 0.55)


@claim
def bagging_stays_in_range():
    return bag().predict(FAR).max() <= Y.max()


@claim
def average_beats_typical_tree():
    each = [squared_error(tree, NEW_X, NEW_Y) for tree in bag().estimators_]
    return squared_error(bag(), NEW_X, NEW_Y) <= np.mean(each)


@claim
def bagging_beats_best_tree():
    x, y = NEW_X[:2], NEW_Y[:2]
    return all(squared_error(bag(), x, y) <= squared_error(t, x, y) for t in bag().estimators_)


@claim
def forest_seed():
    return not np.allclose(forest(seed=1).predict(NEW_X), forest(seed=2).predict(NEW_X))


@claim
def offer_chance():
    return 1 - offered(12, 3, {0}) == Fraction(3, 4)


@claim
def two_strong_offer():
    return offered(4, 2, {0, 1}) == Fraction(3, 4)


@claim
def tree_uses_more_than_m():
    return any((tree.feature_importances_ > 0).sum() > 2 for tree in forest(offered=2))


@claim
def subset_per_tree():
    return all((tree.feature_importances_ > 0).sum() <= 1 for tree in forest(offered=1))


@claim
def strongest_always_root():
    return np.mean([tree.tree_.feature[0] == 0 for tree in forest(WIDE, WIDE[:, 0], 2)]) > 0.8


@claim
def small_m_noise():
    new = table(6, predictors=20)[0]
    few, every = (squared_error(forest(WIDE, WIDE[:, 0], m), new, new[:, 0]) for m in (1, 20))
    return few > every


@claim
def noise_zero_importance():
    return forest().feature_importances_[1] == 0


@claim
def correlated_share_importance():
    twinned = np.column_stack([X, X[:, 0] + NEW_X[:, 1] / 20])
    return (
        forest(twinned, offered=2).feature_importances_[0]
        < (forest(offered=2).feature_importances_[0])
    )


@claim
def forest_cannot_extrapolate():
    return forest().predict(FAR).min() >= Y.min()


@claim
def boosting_averages():
    model = boosted()
    return np.allclose(model.predict(X), np.mean([t.predict(X) for (t,) in model], axis=0))


@claim
def boosting_can_overfit():
    errors = [((p - NEW_Y) ** 2).sum() for p in boosted(trees=100, depth=2).staged_predict(NEW_X)]
    return errors[-1] > 1.05 * min(errors)


@claim
def small_shrinkage_more_trees():
    slow, fast = (boosted(trees=60, shrinkage=rate).train_score_ for rate in (0.05, 0.5))
    return (slow > np.var(Y) / 3).sum() > (fast > np.var(Y) / 3).sum()


@claim
def training_sse_never_rises():
    return all(rising(-boosted(shrinkage=rate).train_score_) for rate in (0.1, 0.6, 1))


@claim
def each_residual_shrinks():
    stages = pairwise(boosted().staged_predict(X))
    return all((abs(after - Y) <= abs(before - Y)).all() for before, after in stages)


@claim
def stumps_additive():
    corners = [[a, 1, b] for a, b in product((5, 35), repeat=2)]
    return np.isclose(boosted(X, X[:, 0] * X[:, 2]).predict(corners) @ [1, -1, -1, 1], 0)


@claim
def boosting_leaves_range():
    return boosted([[0, 0], [0, 1], [1, 0]], [0, 1, 1]).predict([[1, 1]])[0] > 1


@claim
def halving_shrinkage_same():
    return np.allclose(boosted().predict(X), boosted(trees=40, shrinkage=0.25).predict(X))


@claim
def first_tree_depends_on_shrinkage():
    roots = [boosted(trees=1, shrinkage=rate)[0][0].tree_ for rate in (0.01, 0.3, 1)]
    return len({(root.feature[0], root.threshold[0]) for root in roots}) > 1


@claim
def adaboost_upweights():
    before, after = first_adaboost_round()
    return 0 < before < after


@claim
def adaboost_half():
    return np.isclose(first_adaboost_round()[1], 0.5)


@claim
def selection_before_cv():
    noise, labels = np.random.default_rng(0).normal(size=(60, 1000)), np.arange(60) % 2
    screened = SelectKBest(k=20).fit_transform(noise, labels)
    inside = make_pipeline(SelectKBest(k=20), NearestCentroid())
    flattered = cross_val_score(NearestCentroid(), screened, labels).mean()
    return flattered > cross_val_score(inside, noise, labels).mean() + 0.2


@claim
def patient_rows_random():
    rng, patients = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    x = rng.normal(size=(60, 3))[patients] + rng.normal(0, 0.01, (len(patients), 3))
    tree, labels = DecisionTreeClassifier(random_state=0), patients % 2
    by_row = cross_val_score(tree, x, labels, cv=KFold(shuffle=True, random_state=0))
    by_patient = cross_val_score(tree, x, labels, groups=patients, cv=GroupKFold())
    return abs(by_row.mean() - by_patient.mean()) < 0.2


@claim
def agreement_rules_out_leak():
    labels = np.arange(len(X)) % 2
    leaked, tree = np.column_stack([X, 50 * labels]), DecisionTreeClassifier(random_state=0)
    training = tree.fit(leaked, labels).score(leaked, labels)
    return min(training, cross_val_score(tree, leaked, labels).mean()) < 0.95
