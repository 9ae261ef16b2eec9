"""The subtrees and cross-validated errors that R's rpart finds for two classes.

rpart does not prune by weakest links. It estimates the penalty at which each split goes while it
grows the tree, from that node's children alone, and stops growing where its estimate is too low.
"""

from itertools import pairwise
from math import inf
from typing import NamedTuple

from treedrill.problems.shared.hidden import Fit, Points, divide, find_split, misclassified

# The defaults of rpart.
MIN_SPLIT, MIN_BUCKET, FOLDS = 20, 7, 10


class _Branch(NamedTuple):
    errors: int
    splits: int
    price: float


def prices(data: Points, root: Fit, floor: float) -> dict[Fit, float]:
    """Grows the root as far as the penalty `floor` allows. Each split lasts up to its price."""
    found: dict[Fit, float] = {}

    def branch(node: Fit, bound: float) -> _Branch:
        own = node.errors
        alone = _Branch(own, 0, floor)
        if min(own, bound) <= floor or node.n < MIN_SPLIT:
            return alone
        if not node.children:
            find_split(data, node, MIN_BUCKET)
        if not node.gain:
            return alone
        low, high = sorted(node.children or divide(data, node), key=lambda child: child.mean)
        sides = {low: (first := branch(low, min(own, bound) - floor))}
        hope = max((own - first.errors) / (first.splits + 1), own - low.errors)
        sides[high] = branch(high, min(hope, bound) - floor)

        def joined() -> _Branch:
            a, b = sides.values()
            errors, splits = a.errors + b.errors, a.splits + b.splits + 1
            return _Branch(errors, splits, (own - errors) / splits)

        for child in sorted((high, low), key=lambda each: sides[each].price):
            if joined().price <= sides[child].price:
                break
            sides[child] = _Branch(child.errors, 0, sides[child].price)
        found[node] = (whole := joined()).price
        return whole if whole.price > floor else _Branch(own, 0, whole.price)

    branch(root, inf)
    return found


def leaves_at(node: Fit, priced: dict[Fit, float], penalty: float) -> list[Fit]:
    if priced.get(node, 0) <= penalty:
        return [node]
    return [leaf for child in node.children for leaf in leaves_at(child, priced, penalty)]


def table(data: Points, root: Fit, floor: float) -> list[tuple[float, int, int]]:
    """Each row's penalty, splits and errors, from the root alone."""
    priced, rows, leaves = prices(data, root, floor), [], [root]
    while True:
        price = max(floor, *(priced.get(leaf, 0) for leaf in leaves))
        rows.append((price, len(leaves) - 1, sum(leaf.errors for leaf in leaves)))
        if price == floor:
            return rows
        leaves = leaves_at(root, priced, price - 1e-9)


def cross_validated(data: Points, penalties: list[float]) -> tuple[int, ...]:
    """The held-out errors of each row, pruned at the geometric mean of its range of penalties."""
    middles = [(a * b) ** 0.5 for a, b in pairwise(penalties)]
    errors, share = [0] * len(penalties), 1 - 1 / FOLDS
    for held in data.folds(FOLDS):
        root = data.node(data.everything ^ held)
        priced = prices(data, root, share * penalties[-1])
        for row, penalty in enumerate([10 * penalties[0], *middles]):
            errors[row] += misclassified(data, leaves_at(root, priced, share * penalty), held)
    return tuple(errors)
