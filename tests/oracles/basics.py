"""Brute force on fractions, for the oracles. Nothing under `tests/oracles/` imports the product."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

DEFAULTS = {
    "on_threshold": "left",
    "score": "sse",
    "log": "2",
    "weights": "share",
    "penalty": "total",
    "pruning_cost": "error",
    "boosting_start": "zero",
}


def convention(givens, name):
    return givens.get("conventions", {}).get(name, DEFAULTS[name])


def fractions(values):
    return [Fraction(value) for value in values]


def cells(column):
    return fractions(column["values"]) if "values" in column else column["labels"]


def x_and_y(sample):
    return cells(sample["predictors"][0]), cells(sample["response"])


def sse(values):
    mean = sum(values) / Fraction(len(values))
    return sum((value - mean) ** 2 for value in values)


def impurity(criterion, counts, log="2"):
    shares = [Fraction(count, sum(counts)) for count in counts if count]
    if criterion == "entropy":
        return -sum(p * math.log(p, 2 if log == "2" else math.e) for p in shares)
    return 1 - (max(shares) if criterion == "error" else sum(p * p for p in shares))


def class_counts(labels):
    return list(Counter(labels).values())


def partitions(x, y, min_leaf=1):
    """Each midpoint threshold, with the responses to its left and right."""
    found = {}
    for low, high in pairwise(sorted(set(x))):
        left = [b for a, b in zip(x, y, strict=True) if a <= low]
        right = [b for a, b in zip(x, y, strict=True) if a >= high]
        if min(len(left), len(right)) >= min_leaf:
            found[(low + high) / 2] = (left, right)
    return found


def sse_scores(givens, x, y, min_leaf=1):
    """Each threshold's score under the givens' convention."""
    per = len(y) if convention(givens, "score") == "mse" else 1
    return {t: (sse(a) + sse(b)) / per for t, (a, b) in partitions(x, y, min_leaf).items()}


def lowest(scores):
    """The keys that tie for the lowest value."""
    return {key for key, score in scores.items() if score - min(scores.values()) < 1e-12}
