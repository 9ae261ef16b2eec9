"""Scores of partitions from running sums, so that a scan costs no more than its sort."""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import add, sub
from typing import Any, Protocol

import sympy

from treedrill.trees import criteria
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, approximate, over_common_denominator, ratio

# All that a criterion needs to know of some rows: (n, Σy, Σy²), or the count of each class.
# The tally of a union is the sum of the tallies.
Tally = tuple[Any, ...]
# For each entry of a tally, its value over the first 0, 1, 2, ... of some rows.
Running = list[Sequence[Any]]

# Well above the error of a sweep's floats: for classes as it stands, and for SSE as a share of
# the node's. An irrational response has fewer sure digits.
_SLACK, _IRRATIONAL_SLACK = 2e-12, 1e-9


class Scorer(Protocol):
    """A criterion, bound to the responses of one table."""

    def running(self, rows: Sequence[int]) -> Running:
        """The running tallies of the rows, in their order."""

    def sweep(self, running: Running, cuts: Sequence[int]) -> list[float]:
        """For each k of `cuts`, roughly the score of parting the first k rows from the rest."""

    def score(self, children: Sequence[Tally]) -> Exact:
        """The exact score of a partition; of a single child, its impurity."""

    def text(self, children: Sequence[Tally]) -> str:
        """The exact score as text that sympy reads."""

    def written(self, running: Running, cuts: Sequence[int]) -> list[tuple[str, float]]:
        """For each k of `cuts`, the `text` and the `estimate` of parting the first k rows."""

    def estimate(self, children: Sequence[Tally]) -> float:
        """The score as a float, without building it."""

    def slack(self, whole: Tally) -> float:
        """How far above a node's lowest float a winner's may lie; 0 if the floats decide."""


class SquaredError:
    """Total SSE of the children."""

    def __init__(self, y: Sequence[Exact | int]) -> None:
        scaled = over_common_denominator(y)
        self._rational = scaled is not None
        self._y: Sequence[Any] = scaled[0] if scaled else y
        self._unit = scaled[1] if scaled else 1

    def running(self, rows: Sequence[int]) -> Running:
        y = [self._y[row] for row in rows]
        return [range(len(y) + 1), _sums(y), _sums([value * value for value in y])]

    def sweep(self, running: Running, cuts: Sequence[int]) -> list[float]:
        if not self._rational:
            return [self.estimate(sides(running, k)) for k in cuts]
        n, total, _ = whole = tally_at(running, -1)
        before, sums, unit = self.estimate([whole]), running[1], n * self._unit
        # A split saves n d² / (k (n − k)), where d sums the first k rows' deviations from the mean.
        return [before - n * ((sums[k] * n - total * k) / unit) ** 2 / (k * (n - k)) for k in cuts]

    def _fraction(self, children: Sequence[Tally]) -> tuple[Any, int]:
        top, bottom = 0, 1
        for n, total, squares in children:
            top, bottom = top * n + bottom * (n * squares - total * total), bottom * n
        return top, bottom * self._unit**2

    def score(self, children: Sequence[Tally]) -> Exact:
        top, bottom = self._fraction(children)
        return ratio(top, bottom) if self._rational else sympy.expand(top / sympy.Integer(bottom))

    def text(self, children: Sequence[Tally]) -> str:
        return (
            fraction_text(*self._fraction(children))
            if self._rational
            else str(self.score(children))
        )

    def written(self, running: Running, cuts: Sequence[int]) -> list[tuple[str, float]]:
        if not self._rational:
            return _written(self, running, cuts)
        (n, total, squares), sums, unit = tally_at(running, -1), running[1], self._unit**2
        found = []
        for k in cuts:
            left, rest = sums[k], n - k
            top = (squares * k - left * left) * rest - (total - left) ** 2 * k
            found.append((fraction_text(top, bottom := k * rest * unit), top / bottom))
        return found

    def estimate(self, children: Sequence[Tally]) -> float:
        if not self._rational:
            return approximate(self.score(children))
        top, bottom = self._fraction(children)
        return float(top / bottom)

    def slack(self, whole: Tally) -> float:
        return (_SLACK if self._rational else _IRRATIONAL_SLACK) * self.estimate([whole]) + 1e-300


class ClassImpurity:
    """The children's Gini impurity, entropy or error rate, weighted by their share of rows."""

    def __init__(self, y: Sequence[Hashable], criterion: Criterion, log: str) -> None:
        codes = {label: code for code, label in enumerate(dict.fromkeys(y))}
        self._y = [codes[label] for label in y]
        self._classes = len(codes)
        self._criterion = criterion
        self._log = log

    def running(self, rows: Sequence[int]) -> Running:
        y = [self._y[row] for row in rows]
        return [_sums([1 if label == code else 0 for label in y]) for code in range(self._classes)]

    def sweep(self, running: Running, cuts: Sequence[int]) -> list[float]:
        n = sum(tally_at(running, -1))
        left = [[counts[k] for k in cuts] for counts in running if counts[-1]]
        totals = (counts[-1] for counts in running if counts[-1])
        right = [[total - c for c in counts] for total, counts in zip(totals, left, strict=True)]
        costs = map(add, self._costs(cuts, left), self._costs([n - k for k in cuts], right))
        return [cost / n for cost in costs]

    def _costs(self, sizes: Sequence[int], classes: list[list[int]]) -> Sequence[float]:
        """Rows × impurity for many nodes at once, from each class's count in each."""
        if self._criterion == "error":
            return list(map(sub, sizes, map(max, zip(*classes, strict=True))))
        term = self._terms.__getitem__
        sums: Iterable[float] = map(term, classes[0])
        for counts in classes[1:]:
            sums = map(add, sums, map(term, counts))
        if self._criterion == "gini":
            return [size - squares / size for size, squares in zip(sizes, sums, strict=True)]
        return list(map(sub, map(term, sizes), sums))

    @cached_property
    def _terms(self) -> Sequence[float]:
        """c² or c log c, for every count that can occur."""
        counts = range(len(self._y) + 1)
        if self._criterion == "gini":
            return [c * c for c in counts]
        log = math.log2 if self._log == "2" else math.log
        return [c * log(c or 1) for c in counts]

    def score(self, children: Sequence[Tally]) -> Exact:
        return criteria.weighted(self._criterion, children, self._log)

    def text(self, children: Sequence[Tally]) -> str:
        if self._criterion == "entropy":
            return criteria.weighted_entropy_text(children, self._log)
        return fraction_text(*criteria.weighted_fraction(self._criterion, children))

    def written(self, running: Running, cuts: Sequence[int]) -> list[tuple[str, float]]:
        if self._criterion == "entropy":
            return _written(self, running, cuts)
        scores = (criteria.weighted_fraction(self._criterion, sides(running, k)) for k in cuts)
        return [(fraction_text(top, bottom), top / bottom) for top, bottom in scores]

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

    def slack(self, whole: Tally) -> float:
        # An error rate is a whole number over the node's rows, so its floats keep order and ties.
        return 0 if self._criterion == "error" else _SLACK


def scorer_for(y: Sequence[Any], criterion: Criterion, log: str) -> Scorer:
    """The scorer of numbers under "sse", and of class labels under any other criterion."""
    return SquaredError(y) if criterion == "sse" else ClassImpurity(y, criterion, log)


def tally_at(running: Running, k: int) -> Tally:
    """The tally of the first k rows; at -1, of them all."""
    return tuple([entry[k] for entry in running])


def sides(running: Running, k: int) -> tuple[Tally, Tally]:
    """The tallies of the first k rows and of the rest."""
    return tally_at(running, k), tuple([entry[-1] - entry[k] for entry in running])


def fraction_text(top: int, bottom: int) -> str:
    """In lowest terms, of a positive `bottom`: `str(Fraction(top, bottom))`, but far quicker."""
    common = math.gcd(top, bottom)
    return str(top // common) if common == bottom else f"{top // common}/{bottom // common}"


def _written(scorer: Scorer, running: Running, cuts: Sequence[int]) -> list[tuple[str, float]]:
    return [(scorer.text(each := sides(running, k)), scorer.estimate(each)) for k in cuts]


def _sums(values: Sequence[Any]) -> list[Any]:
    return list(accumulate(values, initial=0))
