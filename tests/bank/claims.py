"""What the claim tests share: brute-force scores, small exhaustive tables, and a register.

A claim is a function named for a statement's id. It returns whether the statement is true, and
never sees the label. "Always" is searched for a counterexample, and "can" for an example.
"""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import log

import numpy as np

CLAIMS = {}
# Every response of four rows with these values, for searches that should leave no case out.
RESPONSES = list(product((1, 2, 10, 20), repeat=4))
SQUARES = (1, 4, 9, 16)
SIGNED = (-2, -1, 3, 5)


def claim(function):
    CLAIMS[function.__name__.replace("_", "-")] = function
    return function


def mean(values):
    return Fraction(sum(values), len(values))


def sse(values):
    return sum(value * value for value in values) - Fraction(sum(values)) ** 2 / len(values)


def gini(counts):
    return 1 - sum(Fraction(count, sum(counts)) ** 2 for count in counts)


def entropy(counts, base=2):
    return -sum(c / sum(counts) * log(c / sum(counts), base) for c in counts if c)


def error(counts):
    return 1 - Fraction(max(counts), sum(counts))


def weighted(impurity, children):
    return sum(sum(child) * impurity(child) for child in children) / sum(map(sum, children))


def class_splits(parent):
    lefts = product(*(range(count + 1) for count in parent))
    pairs = [(left, tuple(a - b for a, b in zip(parent, left, strict=True))) for left in lefts]
    return [pair for pair in pairs if all(map(sum, pair))]


NODES = {parent: class_splits(parent) for parent in [(2, 6), (5, 5), (8, 2), (2, 2, 3)]}


def midpoints(x):
    return [(a + b) / 2 for a, b in pairwise(sorted(set(x)))]


def partitions(x):
    """Each threshold's two groups of row numbers, whichever side they are on."""
    rows = frozenset(range(len(x)))
    lefts = [frozenset(row for row in rows if x[row] <= cut) for cut in midpoints(x)]
    return [frozenset({left, rows - left}) for left in lefts]


def scores(x, y):
    return {p: sum(sse([y[row] for row in side]) for side in p) for p in partitions(x)}


def best(x, y):
    found = scores(x, y)
    return {partition for partition, score in found.items() if score == min(found.values())}


def least(x, y):
    return min(scores(x, y).values())


def mapped(function, values):
    return [function(value) for value in values]


def rising(values):
    return all(a <= b + 1e-9 for a, b in pairwise(values))


def repeats(values):
    return max(Counter(values).values()) > 1


def table(seed, rows=40, predictors=3):
    """Positive whole predictors without ties, and a noisy response."""
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.permutation(rows) + 1.0 for _ in range(predictors)])
    return x, 20 * (x[:, 0] > rows / 2) + x[:, -1] / 2 + rng.normal(0, 5, rows)


def squared_error(model, x, y):
    return float(((model.predict(x) - y) ** 2).sum())
