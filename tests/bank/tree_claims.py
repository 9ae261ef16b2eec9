"""Statements on whole trees, pruning and linear models, settled with scikit-learn."""

from functools import cache
from itertools import pairwise, product

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.bank.claims import claim, repeats, rising, squared_error, table

X, Y = table(1)
ONE = X[:, :1]
BOARD = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def tree(x=X, y=Y, **settings):
    return DecisionTreeRegressor(random_state=0, **settings).fit(x, y)


def line(x=X, y=Y):
    return LinearRegression().fit(x, y)


def same_fit(fit, x, z):
    return np.allclose(fit(x).predict(x), fit(z).predict(z))


def small(x, y=Y):
    return tree(x, y, max_depth=3, min_samples_leaf=4)


@cache
def pruned():
    """The subtree inside each interval of α, from the largest to the root alone."""
    alphas = [*tree().cost_complexity_pruning_path(X, Y).ccp_alphas, 1e6]
    return [tree(ccp_alpha=(low + high) / 2) for low, high in pairwise(alphas)]


def cuts(model):
    inner = model.tree_.feature >= 0
    return set(zip(model.tree_.feature[inner], model.tree_.threshold[inner], strict=True))


@claim
def leaf_predicts_mean():
    leaves = small(X).apply(X)
    return np.allclose(small(X).predict(X), [Y[leaves == leaf].mean() for leaf in leaves])


@claim
def leaves_and_splits():
    return all(m.get_n_leaves() == (m.tree_.feature >= 0).sum() + 1 for m in pruned())


@claim
def predictor_used_once():
    return tree(ONE).get_depth() == 1


@claim
def zero_gain_is_final():
    labels = [0, 1, 1, 0]
    errors = [squared_error(tree(BOARD, labels, max_depth=d), BOARD, labels) for d in (1, 2)]
    return not (errors[0] == 4 * np.var(labels) and errors[1] < errors[0])


@claim
def full_tree_zero_error():
    x, y = [[1], [1], [2]], [0, 1, 1]
    return DecisionTreeClassifier().fit(x, y).score(x, y) == 1


@claim
def must_standardize():
    return not same_fit(small, X, X * [1, 1000, 0.001])


@claim
def log_tames_outlier():
    skewed = X**3
    logged = np.log(skewed)
    return squared_error(small(logged), logged, Y) < squared_error(small(skewed), skewed, Y) - 1e-6


@claim
def invariance_root_only():
    return not same_fit(small, X, np.sqrt(X))


@claim
def alpha_up_tree_down():
    return rising([-model.get_n_leaves() for model in pruned()])


@claim
def large_alpha_root():
    return tree(ccp_alpha=np.var(Y)).get_n_leaves() == 1


@claim
def pruning_lowers_training_error():
    return not rising([squared_error(model, X, Y) for model in pruned()])


@claim
def alpha_zero_full_tree():
    return all(squared_error(model, X, Y) >= squared_error(tree(), X, Y) for model in pruned())


@claim
def subtrees_nested():
    return all(cuts(smaller) <= cuts(larger) for larger, smaller in pairwise(pruned()))


@claim
def pruning_moves_thresholds():
    return any(cuts(model) - cuts(tree()) for model in pruned())


@claim
def sizes_can_be_skipped():
    x, y = [[1], [2], [3]], [0, 6, 0]
    sizes = {tree(x, y, ccp_alpha=alpha / 4).get_n_leaves() for alpha in range(40)}
    return sizes == {1, 3}


@claim
def each_alpha_own_tree():
    return not repeats([tree(ccp_alpha=alpha).get_n_leaves() for alpha in range(1, 30, 3)])


@claim
def alpha_free_of_units():
    return cuts(tree(ccp_alpha=3)) == cuts(tree(X, Y / 1000, ccp_alpha=3))


@claim
def pruning_always_helps():
    x, y = table(2)
    return rising([-squared_error(model, x, y) for model in pruned()])


@claim
def min_leaf_limits_size():
    x = np.arange(100)[:, None]
    fits = [tree(x, y, min_samples_leaf=20) for y in (x[:, 0] // 20, x[:, 0] // 5, x[:, 0] ** 2)]
    return max(model.get_n_leaves() for model in fits) == 5


@claim
def small_leaves_less_flexible():
    return tree(min_samples_leaf=2).get_n_leaves() < tree(min_samples_leaf=10).get_n_leaves()


@claim
def training_error_falls_with_depth():
    return rising([-squared_error(tree(ONE, max_depth=depth), ONE, Y) for depth in range(1, 9)])


@claim
def each_row_held_out_once():
    return sorted(row for _, held in KFold(7).split(X) for row in held) == list(range(len(X)))


@claim
def five_fold_trains_on_fifth():
    return all(5 * len(kept) == len(X) for kept, _ in KFold(5).split(X))


@claim
def loocv_is_n_fold():
    folds = [[list(held) for _, held in each.split(X)] for each in (LeaveOneOut(), KFold(len(X)))]
    return folds[0] == folds[1]


@claim
def loocv_random():
    def estimate(seed):
        folds, scoring = KFold(12, shuffle=True, random_state=seed), "neg_mean_squared_error"
        return cross_val_score(LinearRegression(), X[:12], Y[:12], cv=folds, scoring=scoring).mean()

    return not np.isclose(estimate(1), estimate(2))


@claim
def majority_baseline():
    return accuracy_score([0] * 95 + [1] * 5, [0] * 100) == 0.95


@claim
def accuracy_up_recall_down():
    labels, old, new = [1, 1] + [0] * 8, [1] * 5 + [0] * 5, [1] + [0] * 9
    more_accurate = accuracy_score(labels, new) > accuracy_score(labels, old)
    return more_accurate and recall_score(labels, new) < recall_score(labels, old)


@claim
def recall_definition():
    return recall_score([1, 1, 1, 0], [1, 0, 0, 1]) == 1 / 2


@claim
def lower_cutoff_recall():
    return rising([recall_score(Y > 20, X[:, 2] > cutoff) for cutoff in range(40, 0, -5)])


@claim
def precision_free_of_prevalence():
    def precision(copies):
        return precision_score([1, 1] + [0, 0] * copies, [1, 1] + [1, 0] * copies)

    return precision(1) == precision(10)


@claim
def cost_threshold():
    return all((4 * percent > 100 - percent) == (percent > 20) for percent in range(101))


@claim
def tree_piecewise_constant():
    grid = list(product(range(0, 45, 4), repeat=3))
    return len(set(tree(max_leaf_nodes=5).predict(grid))) <= 5


@claim
def tree_flat_outside():
    return len(set(tree(ONE).predict([[41], [90], [1e6]]))) == 1


@claim
def tree_finds_interactions():
    return np.allclose(tree(BOARD, [0, 0, 0, 1]).predict(BOARD), [0, 0, 0, 1])


@claim
def linear_finds_interactions():
    return not np.isclose(line(BOARD, [0, 0, 0, 1]).predict(BOARD) @ [1, -1, -1, 1], 0)


@claim
def linear_never_curves():
    terms, y = np.hstack([ONE, ONE**2]), (ONE[:, 0] - 20) ** 2
    return not np.allclose(line(terms, y).predict(terms), y)


@claim
def log_changes_line_not_tree():
    return same_fit(small, X, np.log(X)) and not same_fit(line, X, np.log(X))


@claim
def extreme_x_leverage():
    far = np.where(ONE.max() == ONE, 1000, ONE)
    return same_fit(small, ONE, far) and not same_fit(line, ONE, far)


@claim
def tree_is_indicator_regression():
    leaves = small(X).apply(X)
    indicators = leaves[:, None] == np.unique(leaves)
    return np.allclose(line(indicators).predict(indicators), small(X).predict(X))


@claim
def binary_predictor_same_fit():
    x = 1.0 * (ONE > 12)
    return np.allclose(line(x).predict(x), tree(x, max_depth=1).predict(x))


@claim
def tree_not_monotone():
    x = [[1], [2], [3]]
    low, middle, high = tree(x, [0, 6, 1]).predict(x)
    return low < middle > high


@claim
def tree_immune_to_y_outliers():
    return np.allclose(small(X).predict(X), small(X, [1e4, *Y[1:]]).predict(X), atol=100)


@claim
def collinearity_breaks_tree():
    return not same_fit(small, ONE, np.hstack([ONE, 2 * ONE]))


@claim
def stump_beats_line():
    y = 3 * ONE[:, 0]
    return squared_error(tree(ONE, y, max_depth=1), ONE, y) <= squared_error(line(ONE, y), ONE, y)


@claim
def mixed_transforms_safe():
    return same_fit(small, X, np.column_stack([X[:, 0] ** 2, np.log(X[:, 1]), np.sqrt(X[:, 2])]))


@claim
def ten_fold_size():
    return all(len(held) == 10 for _, held in KFold(10).split(range(200)))


@claim
def recall_value():
    return recall_score([1] * 20 + [0] * 40, [0] * 10 + [1] * 50) == 0.2


@claim
def tree_interpolates():
    return tree([[1], [3]], [10, 20]).predict([[2]])[0] == 15
