"""Ensembles on hidden data: bootstrap samples, boosting, and their trees as givens hold them."""

from collections.abc import Callable, Iterator, Sequence

from sympy import Rational

from treedrill.authoring import Stream
from treedrill.problems.shared.given_trees import Fork
from treedrill.problems.shared.hidden import Fit, Hidden, Points, grow
from treedrill.trees.rules import Relation

Columns = Sequence[Sequence[float]]
# Shrinkages at which forgetting to shrink gives neither a wild value nor a multiple of the key.
TENTHS = (4, 6, 7, 8)


def bootstrap(rng: Stream, data: Points) -> Points:
    random, rows = rng.random, len(data.y)
    return data.resampled([int(random() * rows) for _ in data.y])


def boost(
    x: Columns, y: Sequence[float], start: float, rate: float, leaves: int, min_leaf: int = 1
) -> Iterator[tuple[Fit, list[float]]]:
    """Round after round, the new tree and each row's prediction with it."""
    fitted = [float(start)] * len(y)
    while True:
        residuals = [value - fit for value, fit in zip(y, fitted, strict=True)]
        tree = grow(Points(x, residuals), leaves=leaves, min_leaf=min_leaf)
        fitted = [fit + rate * tree.leaf(x, row).mean for row, fit in enumerate(fitted)]
        yield tree, fitted


def printed(
    data: Hidden, fit: Fit, relation: Relation, value: Callable[[Fit], Rational] | None = None
) -> Fork:
    """The tree in its story's units, with the `value` of each leaf."""
    if not fit.children:
        return Fork(value=value(fit)) if value else Fork()
    variable, threshold = data.cut(fit)
    yes, no = (printed(data, child, relation, value) for child in fit.children)
    return Fork(variable.name, relation, threshold, yes=yes, no=no)
