"""Works out each computed statement from the numbers in its printed words, by brute force."""

import re
from fractions import Fraction as F
from itertools import combinations, product

import numpy as np


def mean(values):
    return F(sum(values)) / len(values)


def sse(values):
    return sum((value - mean(values)) ** 2 for value in values)


def share(outcomes):
    return mean([int(outcome) for outcome in outcomes])


def copies(count, value):
    return [value] * int(count)


def gini(a, b):
    return share(x != y for x, y in product(copies(a, 0) + copies(b, 1), repeat=2))


def sse_removed(a, low, b, high):
    return sse(copies(a, low) + copies(b, high))


def rescaled_response(old, shift, factor):
    return old * sse([shift - factor * y for y in (0, 1, 5)]) / sse([0, 1, 5])


def break_even_alpha(leaves, before, after):
    return next(alpha for alpha in range(999) if before + alpha * leaves == after + alpha)


def cheapest_subtree(*numbers):
    *errors, alpha = numbers
    costs = {size: error + alpha * size for size, error in enumerate(errors, 1)}
    (best,) = [size for size, cost in costs.items() if cost == min(costs.values())]
    return best


def beyond_the_data(x1, x2, x3, y1, y2, y3, new):
    return min([(x1, y1), (x2, y2), (x3, y3)], key=lambda point: abs(point[0] - new))[1]


def indicator_coefficient(*means):
    return np.linalg.solve([[1, 0, 0], [1, 1, 0], [1, 0, 1]], [float(m) for m in means])[2]


def flagged_positives(positives, negatives, sensitivity, specificity):
    found, alarms = positives * sensitivity, negatives * (100 - specificity)
    return 100 * found / (found + alarms)


def closed_windows(each, months, window):
    return sum(each for start in range(int(months)) if start + window <= months)


def twin_in_training(rows, held):
    places = product([held, -(1 - held)], repeat=int(rows) - 1)
    return sum(abs(np.prod(others)) for others in places if min(others) < 0)


def chance_in_sample(draws, n):
    return sum((1 - 1 / n) ** earlier / n for earlier in range(int(draws)))


def variance_of_average(trees, variance, rho):
    pairs = product(range(int(trees)), repeat=2)
    return mean([variance if i == j else rho * variance for i, j in pairs])


def two_exact_rounds(prediction, rate, y):
    for _ in range(2):
        prediction += rate * (y - prediction)
    return prediction


def adaboost_weight(n, missed):
    vote = np.log(float((n - missed) / missed)) / 2
    weights = np.exp(copies(missed, vote) + copies(n - missed, -vote))
    return weights[-1] / weights.sum()


VALUES = {
    "gini": gini,
    "node-sse": lambda *y: sse(y),
    "weighted-gini": lambda a, left, b, right: mean(copies(a, left) + copies(b, right)),
    "sse-removed": sse_removed,
    "affine-threshold": lambda t, a, b: mean([a * x + b for x in (t - 1, t + 1)]),
    "cuts-after-squaring": lambda *x: (
        len({tuple(v * v <= t for v in x) for t in range(-1, 50)}) - 2
    ),
    "midpoint-of-squares": lambda a, b: mean([a**2, b**2]),
    "rescaled-response": rescaled_response,
    "cost-complexity": lambda splits, error, alpha: error + alpha + alpha * splits,
    "merged-leaf": lambda a, low, b, high: mean(copies(a, low) + copies(b, high)),
    "break-even-alpha": break_even_alpha,
    "cheapest-subtree": cheapest_subtree,
    "beyond-the-data": beyond_the_data,
    "leaves-for-grid": lambda a, b: len(list(product(range(int(a)), range(int(b))))),
    "indicator-coefficient": indicator_coefficient,
    "stump-on-a-line": lambda *y: min(sse(y[:k]) + sse(y[k:]) for k in (1, 2, 3)),
    "sensitivity": lambda found, _, missed: mean(copies(found, 100) + copies(missed, 0)),
    "fold-training-size": lambda folds, n: sum(row % folds != 0 for row in range(int(n))),
    "flagged-positives": flagged_positives,
    "overall-error": lambda first, a, second, b: mean(copies(a, first) + copies(b, second)),
    "usable-events": lambda *n: sum(n[-1] - day >= n[-2] for day in n[:-2]),
    "leaking-days": lambda a, b, now: sum(day > now for day in range(int(a), int(b) + 1)),
    "closed-windows": closed_windows,
    "twin-in-training": twin_in_training,
    "bagged-prediction": lambda *y: mean(y),
    "out-of-bag-count": lambda _, n, *draws: sum(row + 1 not in draws for row in range(int(n))),
    "chance-in-sample": chance_in_sample,
    "out-of-bag-prediction": lambda *n: mean([n[k] for k in range(5) if k + 1 not in n[5:]]),
    "chance-not-offered": lambda m, p: np.prod([1 - 1 / (p - k) for k in range(int(m))]),
    "relative-importance": lambda a, b, c, scale: scale * b / max(a, b, c),
    "either-offered": lambda m, p: share(s[0] < 2 for s in combinations(range(int(p)), int(m))),
    "variance-of-average": variance_of_average,
    "boosted-sum": lambda start, rate, *trees: start + sum(rate * tree for tree in trees),
    "next-residual": lambda rate, residual, fitted: (100 + residual) - (100 + rate * fitted),
    "two-exact-rounds": two_exact_rounds,
    "adaboost-weight": adaboost_weight,
}
# The half unit that each phrase allows.
ROUNDINGS = {"three decimal": 0.0005, "two decimal": 0.005, "one decimal": 0.05, "nearest": 0.5}


def is_true(statement_id, text):
    name = statement_id.removeprefix("computed-").partition(":")[0]
    found = re.findall(r"−?\d+(?:,\d{3})*(?:\.\d+)?", text)
    *numbers, claimed = (F(each.replace("−", "-").replace(",", "")) for each in found)
    half = next((half for words, half in ROUNDINGS.items() if words in text), 0)
    excess = float(claimed - VALUES[name](*numbers))
    # A value midway between two is rounded up.
    return -half + 1e-9 < excess < half + 1e-9 if half else abs(excess) < 1e-9
