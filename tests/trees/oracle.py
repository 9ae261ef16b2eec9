"""Trees by brute force, straight from the definitions, in Python's own fractions."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import prod


def fraction(value):
    return Fraction(value.numerator, value.denominator)


def node_total(y, criterion):
    """SSE, or rows × impurity; for entropy, e to that power, which is rational."""
    n, counts = len(y), Counter(y).values()
    if criterion == "sse":
        return sum((v - Fraction(sum(y), n)) ** 2 for v in y)
    if criterion == "gini":
        return n * (1 - sum(Fraction(c, n) ** 2 for c in counts))
    if criterion == "error":
        return Fraction(n - max(counts))
    return prod(Fraction(n, c) ** c for c in counts)


def badness(sides, y, criterion):
    """A rational that orders the partitions of one node as their scores do."""
    totals = [node_total([y[i] for i in side], criterion) for side in sides]
    return prod(totals) if criterion == "entropy" else sum(totals)


def partitions(x, rows, min_leaf=1):
    """(threshold, sides) for a column of numbers; (None, sides) for one of text."""
    values = sorted({x[i] for i in rows})
    if isinstance(values[0], str):
        picks = product([True], *[[True, False]] * (len(values) - 1))
        lefts = [(None, {v for v, p in zip(values, pick, strict=True) if p}) for pick in picks]
    else:
        middles = [Fraction(a + b, 2) for a, b in pairwise(values)]
        lefts = [(t, {v for v in values if v <= t}) for t in middles]
    for threshold, left in lefts:
        sides = tuple(i for i in rows if x[i] in left), tuple(i for i in rows if x[i] not in left)
        if min(map(len, sides)) >= min_leaf:
            yield threshold, sides


def grown(columns, y, criterion, rows, depth, min_leaf, min_split):
    """A leaf's rows, or [predictor, threshold, left, right]."""
    found = [(name, *p) for name, x in columns.items() for p in partitions(x, rows, min_leaf)]
    if not found or depth == 0 or len(rows) < min_split or len({y[i] for i in rows}) == 1:
        return tuple(rows)
    name, threshold, sides = min(found, key=lambda split: badness(split[2], y, criterion))
    below = [grown(columns, y, criterion, side, depth - 1, min_leaf, min_split) for side in sides]
    return [name, threshold, *below]
