"""Scores of partitions from running sums, so that a scan costs no more than its sort."""

import math
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from operator import sub
from typing import Any, Protocol

import sympy

from treedrill.trees import criteria
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, approximate, lowest, over_common_denominator, ratio

# All that a criterion needs to know of some rows: (n, Σy, Σy²), or the count of each class.
# The tally of a union is the sum of the tallies.
Tally = tuple[Any, ...]


class Scorer(Protocol):
    """A criterion, bound to the responses of one table."""

    def running(self, rows: Iterable[int]) -> list[Tally]:
        """The tallies of the first row, the first two rows, and so on."""

    def score(self, children: Sequence[Tally]) -> Exact:
        """The exact score of a partition; of a single child, its impurity."""

    def text(self, children: Sequence[Tally]) -> str:
        """The exact score as text that sympy reads."""

    def estimate(self, children: Sequence[Tally]) -> float:
        """The score as a float, without building it."""

    def slack(self, estimate: float) -> float:
        """How far above the lowest estimate a winner's own estimate may lie."""


class SquaredError:
    """Total SSE of the children."""

    def __init__(self, y: Sequence[Exact | int]) -> None:
        scaled = over_common_denominator(y)
        self._rational = scaled is not None
        self._y: Sequence[Any] = scaled[0] if scaled else y
        self._unit = scaled[1] if scaled else 1

    def running(self, rows: Iterable[int]) -> list[Tally]:
        tallies: list[Tally] = []
        total = squares = 0
        for n, row in enumerate(rows, 1):
            y = self._y[row]
            total, squares = total + y, squares + y * y
            tallies.append((n, total, squares))
        return tallies

    def _fraction(self, children: Sequence[Tally]) -> tuple[Any, int]:
        top, bottom = 0, 1
        for n, total, squares in children:
            top, bottom = top * n + bottom * (n * squares - total * total), bottom * n
        return top, bottom * self._unit**2

    def score(self, children: Sequence[Tally]) -> Exact:
        top, bottom = self._fraction(children)
        return ratio(top, bottom) if self._rational else sympy.expand(top / sympy.Integer(bottom))

    def text(self, children: Sequence[Tally]) -> str:
        return str(Fraction(*self._fraction(children)) if self._rational else self.score(children))

    def estimate(self, children: Sequence[Tally]) -> float:
        if not self._rational:
            return approximate(self.score(children))
        top, bottom = self._fraction(children)
        return float(top / bottom)

    def slack(self, estimate: float) -> float:
        # Division of integers is correctly rounded, so it never reverses an order.
        return 0 if self._rational else 1e-9 * estimate


class ClassImpurity:
    """The children's Gini impurity, entropy or error rate, weighted by their share of rows."""

    def __init__(self, y: Sequence[Hashable], criterion: Criterion, log: str) -> None:
        codes = {label: code for code, label in enumerate(dict.fromkeys(y))}
        self._y = [codes[label] for label in y]
        self._classes = len(codes)
        self._criterion = criterion
        self._log = log

    def running(self, rows: Iterable[int]) -> list[Tally]:
        tallies: list[Tally] = []
        counts = [0] * self._classes
        for row in rows:
            counts[self._y[row]] += 1
            tallies.append(tuple(counts))
        return tallies

    def score(self, children: Sequence[Tally]) -> Exact:
        return criteria.weighted(self._criterion, children, self._log)

    def text(self, children: Sequence[Tally]) -> str:
        if self._criterion == "entropy":
            return criteria.weighted_entropy_text(children, self._log)
        return str(Fraction(*criteria.weighted_fraction(self._criterion, children)))

    def estimate(self, children: Sequence[Tally]) -> float:
        if self._criterion != "entropy":
            top, bottom = criteria.weighted_fraction(self._criterion, children)
            return top / bottom
        information, n = 0.0, 0
        for counts in children:
            size = sum(counts)
            n += size
            information += sum([c * math.log(size / c) for c in counts if c])
        return information / n / (math.log(2) if self._log == "2" else 1)

    def slack(self, estimate: float) -> float:
        return 1e-13 if self._criterion == "entropy" else 0


def scorer_for(y: Sequence[Any], criterion: Criterion, log: str) -> Scorer:
    """The scorer of numbers under "sse", and of class labels under any other criterion."""
    return SquaredError(y) if criterion == "sse" else ClassImpurity(y, criterion, log)


def remainder(whole: Tally, part: Tally) -> Tally:
    """The tally of the rows that are not in the part."""
    return tuple(map(sub, whole, part))


def winners(
    scorer: Scorer, partitions: Sequence[Sequence[Tally]], estimates: list[float]
) -> set[int]:
    """The positions of the lowest score: floats screen, and exact values settle the close ones."""
    least = min(estimates, default=0.0)
    bound = least + scorer.slack(least)
    close = [i for i, estimate in enumerate(estimates) if estimate <= bound]
    if len(close) == 1:
        return set(close)
    return {close[k] for k in lowest(scorer.score(partitions[i]) for i in close)}
