"""Every position of a threshold on one or two scales, for the page to show one at a time."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from treedrill.authoring import Sweep
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.impurities import measure, tally
from treedrill.problems.shared.scans import divisor
from treedrill.trees.exact import Exact, approximate, compare, mean, ordered
from treedrill.trees.splits import Split, scan

Partition = frozenset[tuple[int, ...]]
# As a share of the plot's width: a little more than a dot.
_LEAST_GAP = 0.045
# In the units of the template's picture. Each pair is a foot and a height.
_LEFT, _WIDTH = 52, 250
_CLASS_ROWS, _RESPONSE_AXIS, _BARS = (104, 60), (118, 92), (215, 54)


class Stop(Struct, frozen=True):
    """A threshold. `partition` numbers its partition, which has the same number on both scales.

    `at`, `bar` and `levels` (the children's means) are shares of the plot, from 0 to 1.
    """

    partition: int
    threshold: Exact
    sizes: tuple[int, ...]
    score: Exact
    best: bool
    at: float
    bar: float
    levels: tuple[float, ...]
    swapped: bool
    point_left: bool | None


class Dot(Struct, frozen=True):
    """A row. It is drawn filled under the partitions in `filled`, on both scales alike."""

    at: float
    level: float
    twin: int
    filled: tuple[int, ...]


class Plot(Struct, frozen=True):
    """`ends` are the least and greatest predictor; `ticks` label the response's axis.

    It is `spread` if rows that would have piled up were moved apart, and so is not to scale.
    """

    dots: tuple[Dot, ...]
    stops: tuple[Stop, ...]
    ends: tuple[Exact, Exact]
    ticks: tuple[tuple[Any, float], ...]
    point: tuple[Exact, float] | None
    spread: bool


class _Axis:
    """Places values from 0 to 1: to scale, unless some would then be too close to tell apart."""

    def __init__(self, values: Sequence[Exact]) -> None:
        self._values = sorted(set(map(approximate, values)))
        low, high, gaps = self._values[0], self._values[-1], len(self._values) - 1
        self._shares = [(value - low) / (high - low) for value in self._values]
        least = min(_LEAST_GAP, 1 / gaps)
        self.spread = any(b - a < least / 2 for a, b in pairwise(self._shares))
        if self.spread:
            rest = 1 - least * gaps
            self._shares = [least * k + rest * share for k, share in enumerate(self._shares)]

    def share(self, value: Exact) -> float:
        at = approximate(value)
        k = bisect(self._values, at, 1, len(self._values) - 1)
        (low, high), (start, end) = self._values[k - 1 : k + 1], self._shares[k - 1 : k + 1]
        return start + (end - start) * (at - low) / (high - low)


def plots(sweep: Sweep, conventions: Conventions) -> list[Plot]:
    """The table as it was given and, if the sweep changes a variable, as it is afterwards."""
    x, y, g = sweep.sample.x, sweep.sample.y, sweep.transform
    tables: list[tuple[Sequence[Exact], Sequence[Any], Exact | None]] = [(x, y, sweep.point)]
    if g:
        tables.append(([g(v) for v in x], y, None if sweep.point is None else g(sweep.point)))
    elif sweep.responses:
        tables.append((x, sweep.responses, sweep.point))
    scans = [
        scan(xs, ys, sweep.criterion, log=conventions.log, min_leaf=sweep.min_leaf)
        for xs, ys, _ in tables
    ]
    # A partition's filled side is the left one on the first scale that has it.
    sides: dict[Partition, tuple[int, ...]] = {}
    for splits in scans:
        for split in splits:
            sides.setdefault(frozenset(split.children), split.children[0])
    tallest = [max(split.estimate for split in splits) for splits in scans]
    if not sweep.responses:
        tallest = [max(tallest)] * len(scans)
    return [
        _plot(sweep, conventions, *table, splits, sides, top or 1)
        for table, splits, top in zip(tables, scans, tallest, strict=True)
    ]


def _plot(
    sweep: Sweep,
    conventions: Conventions,
    x: Sequence[Exact],
    y: Sequence[Any],
    point: Exact | None,
    splits: Sequence[Split],
    sides: dict[Partition, tuple[int, ...]],
    tallest: float,
) -> Plot:
    first, *_, last = ordered(x)
    across = _Axis(x)
    classes = sweep.sample.response.classes
    heights = [classes.index(label) for label in y] if classes else y
    low, *_, high = ordered(heights)
    seen: Counter[tuple[Exact, Any]] = Counter()
    dots = []
    for row, pair in enumerate(zip(x, heights, strict=True)):
        filled = tuple(k for k, side in enumerate(sides.values()) if row in side)
        dots.append(Dot(across.share(pair[0]), _share(pair[1], low, high), seen[pair], filled))
        seen[pair] += 1

    def stop(split: Split) -> Stop:
        partition = frozenset(split.children)
        if classes:
            children = tally(y, split.children, classes)
            score, means = measure(sweep.criterion, conventions).split(children).score, []
        else:
            score = split.score / divisor(len(y), conventions)
            means = [mean([y[row] for row in rows]) for rows in split.children]
        edge = int(conventions.on_threshold == "left")
        return Stop(
            partition=list(sides).index(partition),
            threshold=split.threshold,
            sizes=split.sizes,
            score=score,
            best=split.best,
            at=across.share(split.threshold),
            bar=split.estimate / tallest,
            levels=tuple(_share(value, low, high) for value in means),
            swapped=sides[partition] != split.children[0],
            point_left=None if point is None else compare(point, split.threshold) < edge,
        )

    ticks = enumerate(classes) if classes else [(low, low), (high, high)]
    return Plot(
        dots=tuple(dots),
        stops=tuple(map(stop, splits)),
        ends=(first, last),
        ticks=tuple((label, _share(height, low, high)) for height, label in ticks),
        point=None if point is None else (point, across.share(point)),
        spread=across.spread,
    )


def across(share: float) -> float:
    """Where a share of the plot's width falls in its picture."""
    return round(_LEFT + _WIDTH * share, 1)


def up(share: float, labeled: bool) -> float:
    foot, height = _CLASS_ROWS if labeled else _RESPONSE_AXIS
    return round(foot - height * share, 1)


def bar_top(share: float) -> float:
    return round(_BARS[0] - _BARS[1] * share, 1)


def _share(value: Exact, low: Exact, high: Exact) -> float:
    span = approximate(high) - approximate(low)
    return (approximate(value) - approximate(low)) / span if span else 0.5
