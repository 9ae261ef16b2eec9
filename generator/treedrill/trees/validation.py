"""Error on rows that a tree has not seen, and the choice of a size from it."""

from collections.abc import Callable, Sequence

import sympy

from treedrill.trees.criteria import sse
from treedrill.trees.exact import Exact, compare, lowest, mean, ratio
from treedrill.trees.table import Cell, Table
from treedrill.trees.tree import Node


def prediction_error(actual: Sequence[Cell], predicted: Sequence[Cell]) -> Exact:
    """The mean squared error of numbers, or the share of labels that are wrong."""
    pairs = zip(actual, predicted, strict=True)
    if isinstance(actual[0], str):
        return mean(int(a != b) for a, b in pairs)
    return mean((a - b) ** 2 for a, b in pairs)  # type: ignore[operator]


def tree_error(tree: Node, table: Table) -> Exact:
    """The `prediction_error` of a tree on a table."""
    return prediction_error(table.response, [tree.predict(table.row(i)) for i in range(len(table))])


def folds(order: Sequence[int], k: int) -> list[tuple[int, ...]]:
    """Rows, in the order given, cut into k runs; the first runs take any rows left over."""
    if not 2 <= k <= len(order):
        raise ValueError(f"{len(order)} rows cannot make {k} folds")
    size, extra = divmod(len(order), k)
    ends = [fold * size + min(fold, extra) for fold in range(k + 1)]
    return [tuple(order[ends[fold] : ends[fold + 1]]) for fold in range(k)]


def fold_errors(
    table: Table, held_out: Sequence[Sequence[int]], fit: Callable[[Table], Node]
) -> list[Exact]:
    """Each fold's error under the tree that is fitted to all the other rows."""
    rows = set(range(len(table)))
    return [
        tree_error(fit(table.take(sorted(rows - set(fold)))), table.take(fold)) for fold in held_out
    ]


def standard_error(errors: Sequence[Exact | int]) -> Exact:
    """s / √k for the mean of k fold errors, where s² divides by k − 1."""
    k = len(errors)
    return sympy.sqrt(sse(errors) * ratio(1, k * (k - 1)))


def one_standard_error(
    errors: Sequence[Exact | int], standard_errors: Sequence[Exact | int]
) -> int:
    """The position of the simplest model whose error is at most the least error plus its SE.

    Models are listed from the simplest up. If the least error is tied, the simpler one's SE counts.
    """
    least = lowest(errors)[0]
    bound = errors[least] + standard_errors[least]
    return next(k for k, error in enumerate(errors) if compare(error, bound) <= 0)
