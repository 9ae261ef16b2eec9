"""The exam part's statements on fitted trees, ensembles and lines, settled with scikit-learn."""

from itertools import pairwise, product

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, BaggingRegressor, GradientBoostingRegressor
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score

from tests.bank.claims import claim, rising, squared_error, table
from tests.bank.tree_claims import BOARD, ONE, X, Y, cuts, line, pruned, small, tree

NEW_X, NEW_Y = table(2)
CLASSES = np.median(Y) < Y
# Four corners, which differ in the first and the last predictor.
CORNERS = np.array([[a, 20, c] for a, c in product((1, 40), repeat=2)])


def boosted(x=X, y=Y, trees=20, shrinkage=0.3, **settings):
    settings = {"max_depth": 1, "random_state": 0, **settings}
    model = GradientBoostingRegressor(n_estimators=trees, learning_rate=shrinkage, **settings)
    return model.fit(x, y)


def bagged(trees=10, y=Y, **settings):
    return BaggingRegressor(tree(**settings), trees, random_state=0).fit(X, y)


def interacts(model):
    a, b, c, d = model.predict(CORNERS)
    return not np.isclose(a - b, c - d)


def lowest_cost(alpha):
    return min(squared_error(each, X, Y) + alpha * each.get_n_leaves() for each in pruned())


def node_errors(model):
    return model.tree_.impurity * model.tree_.n_node_samples


def savings(model):
    """Each split's fall in the SSE, and whether both of its children are leaves."""
    left, right, errors = model.tree_.children_left, model.tree_.children_right, node_errors(model)
    return [
        (errors[n] - errors[left[n]] - errors[right[n]], left[left[n]] < 0 > left[right[n]])
        for n in np.flatnonzero(left >= 0)
    ]


@claim
def children_partition_rows():
    nodes = small(X).tree_
    return nodes.n_node_samples[nodes.children_left < 0].sum() == len(Y)


@claim
def depth_two_four_leaves():
    return tree(max_depth=2).get_n_leaves() <= 4


@claim
def siblings_share_predictor():
    fits = [tree(*table(seed), max_depth=2).tree_ for seed in range(10)]
    return all(t.feature[t.children_left[0]] == t.feature[t.children_right[0]] for t in fits)


@claim
def deeper_gain_larger():
    (root, _), *below = savings(tree(BOARD, [0, 10, 11, 0]))
    return any(saved > root for saved, _ in below)


@claim
def percent_or_fraction():
    return np.allclose(small(X).predict(X), small(X / 100).predict(X / 100))


@claim
def predictor_units_move_leaves():
    return np.allclose(12 * small(X).predict(X), small(12 * X).predict(12 * X))


@claim
def old_threshold_new_units():
    return np.allclose(small(X).predict(X), small(X).predict(X / 2.2))


@claim
def shift_response_fixed_leaves():
    return np.allclose(small(X).predict(X), small(X, Y - 50).predict(X))


@claim
def pruned_keeps_root():
    roots = {(t.tree_.feature[0], t.tree_.threshold[0]) for t in pruned() if t.get_n_leaves() > 1}
    return len(roots) == 1


@claim
def root_only_mean():
    return np.allclose(pruned()[-1].predict(NEW_X), Y.mean())


@claim
def pruning_adds_predictor():
    return any(not cuts(each) <= cuts(tree()) for each in pruned())


@claim
def alpha_up_error_up():
    return rising([squared_error(each, X, Y) for each in pruned()])


@claim
def cost_of_best_can_fall():
    return not rising([lowest_cost(alpha) for alpha in (0, 1, 10, 100, 1000, 10000)])


@claim
def pruned_is_balanced():
    return all(each.get_n_leaves() == 2 ** each.get_depth() for each in pruned())


@claim
def split_minimum_is_leaf_minimum():
    return tree(min_samples_split=20).tree_.n_node_samples.min() >= 20


@claim
def weak_split_survives():
    return any(saved < 4 for saved, _ in savings(tree(BOARD, [0, 10, 11, 0], ccp_alpha=4 / 4)))


@claim
def bottom_split_pays():
    fits = {alpha: savings(tree(ccp_alpha=alpha / len(Y))) for alpha in (5, 20, 50, 200)}
    return all(saved >= alpha for alpha in fits for saved, bottom in fits[alpha] if bottom)


@claim
def alpha_above_root_sse():
    return tree(ccp_alpha=1.001 * node_errors(tree())[0] / len(Y)).get_n_leaves() == 1


@claim
def folds_same_size():
    return len({tree(X[r], Y[r], ccp_alpha=1).get_n_leaves() for r, _ in KFold(5).split(X)}) == 1


@claim
def folds_overlap_in_training():
    return set(np.bincount(np.concatenate([rows for rows, _ in KFold(5).split(X)]))) == {4}


@claim
def k_fold_is_repeatable():
    folds = [KFold(5, shuffle=True, random_state=seed) for seed in (1, 2)]
    return np.isclose(*(cross_val_score(small(X), X, Y, cv=each).mean() for each in folds))


@claim
def loocv_majority_fails():
    return not cross_val_score(DummyClassifier(), X[:20], [0, 1] * 10, cv=LeaveOneOut()).any()


@claim
def bagging_more_values():
    model = bagged(3)
    return bool(set(model.predict(NEW_X)) - {v for t in model for v in t.predict(NEW_X)})


@claim
def each_added_tree_helps():
    predictions = np.cumsum([each.predict(NEW_X) for each in bagged(20)], axis=0)
    errors = [((total / count - NEW_Y) ** 2).sum() for count, total in enumerate(predictions, 1)]
    return rising(errors[::-1])


@claim
def bagged_stumps_additive():
    return not interacts(bagged(y=X[:, 0] * X[:, 2], max_depth=1))


@claim
def full_trees_zero_oob():
    model = BaggingRegressor(tree(), 30, oob_score=True, random_state=0).fit(X, Y)
    return np.allclose(model.oob_prediction_, Y)


@claim
def permutation_can_be_negative():
    found = permutation_importance(tree(), NEW_X, NEW_Y, n_repeats=10, random_state=0)
    return (found.importances < 0).any()


@claim
def flat_dependence_can_matter():
    model = tree(BOARD * 1.0, [0, 10, 10, 0])
    (curve,) = partial_dependence(model, BOARD * 1.0, [0], method="brute")["average"]
    return np.ptp(curve) == 0 and np.ptp(model.predict([[0, 0], [1, 0]])) == 10


@claim
def dependence_sets_means():
    found = partial_dependence(tree(), X, [2], method="brute")
    held = [[*X.mean(axis=0)[:2], value] for value in found["grid_values"][0]]
    return np.allclose(found["average"][0], tree().predict(held))


@claim
def boosted_leaf_negative():
    return any((each.tree_.value < 0).any() for (each,) in boosted(y=Y + 100, init="zero"))


@claim
def truncate_is_earlier_model():
    return np.allclose(list(boosted().staged_predict(X))[4], boosted(trees=5).predict(X))


@claim
def one_tree_no_shrinkage():
    model = boosted(trees=1, shrinkage=1, init="zero")
    return np.allclose(model.predict(X), tree(max_depth=1).predict(X))


@claim
def boosting_reuses_predictor():
    return any(cuts(a) == cuts(b) for (a,), (b,) in pairwise(boosted()))


@claim
def stumps_one_predictor_model():
    return len({each.tree_.feature[0] for (each,) in boosted()}) == 1


@claim
def mean_start_residuals_zero():
    return all(np.isclose((Y - fitted).sum(), 0) for fitted in boosted().staged_predict(X))


@claim
def zero_start_shortfall():
    model = boosted(trees=2, shrinkage=0.1, init="zero")
    return np.isclose(model.predict(X).mean(), 0.19 * Y.mean())


@claim
def full_step_same_split_useless():
    model = boosted(trees=1, shrinkage=1)
    sides, residuals = model.apply(X)[:, 0], Y - model.predict(X)
    return np.allclose([residuals[sides == side].mean() for side in set(sides)], 0)


@claim
def boosting_invariant_to_log():
    return np.allclose(boosted().predict(X), boosted(np.log(X)).predict(np.log(X)))


@claim
def drop_first_tree_harmless():
    rest = sum(0.3 * each.predict(X) for (each,) in boosted(init="zero").estimators_[1:])
    return np.allclose(rest, boosted(trees=19, init="zero").predict(X))


@claim
def adaboost_error_monotone():
    model = AdaBoostClassifier(n_estimators=8, random_state=0).fit(X[:, 1:], CLASSES)
    return rising(model.estimator_errors_[::-1])


@claim
def more_stumps_catch_interaction():
    return interacts(boosted(y=X[:, 0] * X[:, 2], trees=60))


@claim
def residuals_sum_zero_both():
    return np.allclose([(Y - model.predict(X)).sum() for model in (small(X), line())], 0)


@claim
def u_shape_tree_wins():
    y = (ONE[:, 0] - ONE.mean()) ** 2
    flat, steps = line(ONE, y), tree(ONE, y, max_leaf_nodes=3)
    better = squared_error(steps, ONE, y) < squared_error(flat, ONE, y) / 2
    return np.isclose(flat.coef_[0], 0) and better


@claim
def line_beats_staircase():
    x, y = ONE[:20], 3 * ONE[:20, 0]
    return squared_error(tree(x, y, max_leaf_nodes=19), x, y) > 0


@claim
def tree_follows_trend():
    return np.ptp(tree(ONE, 3 * ONE[:, 0]).predict([[41], [60]])) > 0


@claim
def tree_r_squared_correlation():
    return np.isclose(small(X).score(X, Y), np.corrcoef(Y, small(X).predict(X))[0, 1] ** 2)


@claim
def monotone_data_monotone_tree():
    return rising(small(ONE, ONE[:, 0] ** 3).predict(np.arange(-5, 50, 0.5)[:, None]))


@claim
def tree_invents_interaction():
    return interacts(tree(y=X[:, 0] + X[:, 2], max_leaf_nodes=3))


@claim
def two_predictors_imply_interaction():
    a, b, c, d = tree(BOARD, BOARD @ [2, 1]).predict(BOARD)
    return a - b != c - d


@claim
def line_sse_bounds_tree():
    y = X.sum(axis=1) + np.sin(Y)
    fitted = squared_error(line(y=y), X, y)
    assert fitted < squared_error(tree(y=y, max_leaf_nodes=4), X, y)
    return fitted < squared_error(tree(y=y, max_leaf_nodes=40), X, y)


@claim
def rotation_hurts_line():
    x, turned = X[:, :2], X[:, :2] @ [[1, 1], [1, -1]]
    return not np.allclose(line(x).predict(x), line(turned).predict(turned))
