"""The choice of a tree's size from its errors on rows that it has not seen."""

from collections.abc import Sequence

import sympy

from treedrill.trees.criteria import sse
from treedrill.trees.exact import Exact, compare, lowest, ratio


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
