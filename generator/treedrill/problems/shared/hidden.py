"""Data that the student never sees, and the trees that greedy growth fits to it.

A tree, printout or error table that is said to be fitted comes from here. A problem may need
dozens of trees, so this does not use the exact engine. A set of rows is one integer, in which
each row owns a run of bits, and counting bits gives a node's size and its sum of responses.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, compress, pairwise
from math import fsum, inf, log
from operator import or_
from typing import Any

from sympy import Rational

from treedrill.authoring import Stream, pick_scenario
from treedrill.authoring.scenarios import Scenario, Variable
from treedrill.trees.exact import ratio

# A numeric response runs from 0 to this, in units that the caller chooses.
TOP = 24
_PREDICTORS = 3
_VALUES = 12
_TIE = 1e-9
_BYTE = 8

Rows = int


class Points:
    """`x` has a column for each predictor. A `y` of ones and zeros is `labelled`.

    A row that lies on a threshold goes left, unless `strict` is set, as it is for R.
    """

    strict = False

    def __init__(self, x: Sequence[Sequence[Any]], y: Sequence[Any]) -> None:
        self.x, self.y = x, y
        values = set(y)
        self.counted = all(isinstance(value, int) and 0 <= value <= TOP for value in values)
        self.labelled = self.counted and max(values) <= 1
        self.width = width = max(1, *values) if self.counted else _BYTE
        self._bits = [((1 << width) - 1) << at for at in range(0, len(y) * width, width)]
        self.everything = self.block(0, len(y))
        # Each row has as many of its bits set as its response, if that can be counted so.
        runs = [("1" * value).zfill(width) for value in range(width + 1)]
        self.responses = int("".join([runs[v] for v in reversed(y)]), 2) if self.counted else 0
        # For each predictor, each of its values with the rows at or below it.
        self.up_to: list[list[tuple[float, Rows]]] = []
        for column in x:
            at = dict.fromkeys(sorted(set(column)), 0)
            for place, bits in zip(column, self._bits, strict=True):
                at[place] |= bits
            self.up_to.append(list(zip(at, accumulate(at.values(), or_), strict=True)))

    def rows(self, numbers: Iterable[int]) -> Rows:
        return sum(self._bits[number] for number in numbers)

    def block(self, start: int, stop: int) -> Rows:
        return (1 << stop * self.width) - (1 << start * self.width)

    def folds(self, count: int) -> list[Rows]:
        """Blocks of rows, as equal as can be. Hidden rows are in random order."""
        ends = (len(self.y) * fold // count for fold in range(count + 1))
        return [self.block(*pair) for pair in pairwise(ends)]

    def members(self, rows: Rows) -> list[int]:
        return [number for number, bits in enumerate(self._bits) if rows & bits]

    def resampled(self, numbers: Sequence[int]) -> "Points":
        """These rows, which may repeat."""
        return Points([[c[k] for k in numbers] for c in self.x], [self.y[k] for k in numbers])

    def total(self, rows: Rows) -> Any:
        if self.counted:
            return (rows & self.responses).bit_count()
        return fsum(compress(self.y, rows.to_bytes(len(self.y), "little")))

    def tally(self, rows: Rows) -> tuple[int, Any]:
        """How many rows there are, and the sum of their responses."""
        return rows.bit_count() // self.width, self.total(rows)

    def node(self, rows: Rows) -> "Fit":
        return Fit(rows, self.everything, *self.tally(rows), 0)

    def squares(self, rows: Rows) -> float:
        marks = f"{rows:b}"[:: -self.width]
        return fsum([y * y for y, mark in zip(self.y, marks, strict=False) if mark == "1"])


class Hidden(Points):
    """Points with a story. `x[j][i]` is row i's place in the range of `variables[j]`."""

    def __init__(
        self, scenario: Scenario, variables: list[Variable], x: list[list[int]], y: list[int]
    ) -> None:
        super().__init__(x, y)
        self.scenario, self.variables = scenario, variables

    def follows_trend(self, fit: "Fit") -> bool:
        """Whether the node's split moves the response the way that the story has it."""
        low, high = fit.children
        return (high.mean > low.mean) == (self.variables[fit.predictor].trend > 0)

    def cut(self, fit: "Fit") -> tuple[Variable, Rational]:
        """The predictor of the node's split, and its threshold in that predictor's unit."""
        variable = self.variables[fit.predictor]
        return variable, variable.low + variable.step * ratio(round(2 * fit.threshold), 2)


def draw_hidden(
    rng: Stream, rows: int, events: int | None = None, *, effects: int = 5, noise: float = 1.0
) -> Hidden:
    """Rows in random order, whose response follows the story's trends. `events` makes classes.

    The response rises in `effects` steps, most of which need two predictors to pass a value.
    """
    scenario, variables = pick_scenario(rng, _PREDICTORS, rows=rows)
    random, x, heights = rng.random, [], []
    for variable in variables:
        count = min(_VALUES, size := variable.size)
        places = sorted(rng.sample(range(size), count), reverse=variable.trend < 0)
        ranks = [int(random() * count) for _ in range(rows)]
        x.append([places[rank] for rank in ranks])
        heights.append(ranks)
    signal = [noise * 2 * (random() + random()) for _ in range(rows)]
    for _ in range(effects):
        first, second = rng.sample(heights, 2)
        a, b, step = rng.integer(3, 8), rng.choice([0, 3, 4, 5, 6, 7]), 0.8 + random()
        signal = [
            value + step if u >= a and v >= b else value
            for value, u, v in zip(signal, first, second, strict=True)
        ]
    if events is not None:
        edge = sorted(signal)[-events]
        return Hidden(scenario, variables, x, [int(value >= edge) for value in signal])
    low, high = min(signal), max(signal)
    y = [round(TOP * (value - low) / (high - low)) for value in signal]
    return Hidden(scenario, variables, x, y)


def response_unit(scenario: Scenario) -> float:
    """The unit that spreads a hidden response over the scenario's range."""
    return float(scenario.response.high - scenario.response.low) / TOP


@dataclass(slots=True, eq=False)
class Fit:
    """A node with `n` rows, whose responses add up to `total`.

    Its `region` has the held-out rows that reach it as well.

    Its split sends left the rows `below`: those whose `predictor` is up to `threshold`. `tied`
    says that another split gains as much. `step` is 1 for the tree's first split, and so on.
    """

    rows: Rows
    region: Rows
    n: int
    total: Any
    depth: int
    gain: float = 0
    predictor: int = 0
    threshold: float = 0
    below: Rows = 0
    tied: bool = False
    step: int = 0
    children: tuple["Fit", ...] = ()

    @property
    def counts(self) -> tuple[int, int]:
        """The events, and the other rows."""
        return self.total, self.n - self.total

    @property
    def errors(self) -> int:
        return int(min(self.total, self.n - self.total))

    @property
    def mean(self) -> float:
        return float(self.total / self.n)

    def leaf(self, x: Sequence[Sequence[float]], row: int) -> "Fit":
        if not self.children:
            return self
        return self.children[x[self.predictor][row] > self.threshold].leaf(x, row)

    @property
    def is_last_split(self) -> bool:
        return bool(self.children) and not any(child.children for child in self.children)

    def walk(self) -> Iterator["Fit"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def splits(self) -> list["Fit"]:
        return [node for node in self.walk() if node.children]


def grow(
    data: Points,
    rows: Rows | None = None,
    *,
    leaves: float = inf,
    depth: float = inf,
    min_leaf: int = 5,
    min_split: int = 2,
    min_gain: float = 0,
    deviance: bool = False,
    offer: Callable[[], Iterable[int]] | None = None,
) -> Fit:
    """The greedy tree, best split first, by SSE, Gini impurity or else the classes' `deviance`.

    `offer` gives the predictors that a node may use.
    """
    root, size = data.node(data.everything if rows is None else rows), 1
    fresh: Sequence[Fit] = [root]
    waiting: list[Fit] = []
    while size < leaves:
        for fit in fresh:
            if fit.depth < depth and fit.n >= min_split:
                find_split(data, fit, min_leaf, deviance, offer() if offer else None)
                if fit.gain > min_gain:
                    waiting.append(fit)
        if not waiting:
            break
        fit = waiting[-1] if leaves == inf else max(waiting, key=lambda each: each.gain)
        waiting.remove(fit)
        fit.step, size, fresh = size, size + 1, divide(data, fit)
    return root


def divide(data: Points, fit: Fit) -> tuple[Fit, ...]:
    """Makes the split that `find_split` found."""
    left = fit.rows & fit.below
    n, total = data.tally(left)
    fit.children = (
        Fit(left, fit.region & fit.below, n, total, fit.depth + 1),
        Fit(fit.rows ^ left, fit.region & ~fit.below, fit.n - n, fit.total - total, fit.depth + 1),
    )
    return fit.children


def find_split(
    data: Points,
    fit: Fit,
    min_leaf: int,
    deviance: bool = False,
    predictors: Iterable[int] | None = None,
) -> None:
    """Notes the node's best split in it. A tie goes to the first predictor and threshold."""
    rows, n, total, width, counted = fit.rows, fit.n, fit.total, data.width, data.counted
    if n < 2 * min_leaf or (counted and total in (0, n * width)):
        return
    responses, best, most = rows & data.responses, _TIE, n - min_leaf
    f = _k_log_k(len(data.y)) if deviance else []
    whole = f[n] - f[total] - f[n - total] if deviance else 0
    for predictor in range(len(data.x)) if predictors is None else predictors:
        left, part, last = 0, 0, 0.0
        for place, below in data.up_to[predictor]:
            count = (rows & below).bit_count() // width
            if count == left:
                continue
            if left >= min_leaf:
                if deviance:
                    right, rest = n - left, total - part
                    gain = whole - (f[left] - f[part] - f[left - part])
                    gain -= f[right] - f[rest] - f[right - rest]
                else:
                    # With two classes, the fall in rows × Gini is twice this fall in SSE.
                    gain = (part * n - total * left) ** 2 / (left * (n - left) * n)
                if gain > best + _TIE:
                    best, fit.tied = gain, False
                    fit.gain, fit.predictor, fit.threshold = gain, predictor, (last + place) / 2
                elif gain > best - _TIE:
                    fit.tied = True
            if count > most:
                break
            left, last = count, place
            part = (responses & below).bit_count() if counted else data.total(rows & below)
    if fit.gain:
        edge = fit.threshold - _TIE if data.strict else fit.threshold
        fit.below = next(b for at, b in reversed(data.up_to[fit.predictor]) if at <= edge)


@cache
def _k_log_k(most: int) -> list[float]:
    """2k ln k, of which a deviance is made."""
    return [0, *(2 * k * log(k) for k in range(1, most + 1))]


def class_deviance(n: int, events: int) -> float:
    return -2 * fsum(count * log(count / n) for count in (events, n - events) if count)


def sse(data: Points, fit: Fit) -> float:
    return data.squares(fit.rows) - fit.n * fit.mean**2


def leaves_of(fit: Fit, depth: float = inf) -> list[Fit]:
    """The leaves, from left to right, of the tree that stops at the depth."""
    if not fit.children or fit.depth == depth:
        return [fit]
    return [leaf for child in fit.children for leaf in leaves_of(child, depth)]


def wrong_rows(data: Points, leaves: Iterable[Fit]) -> Rows:
    """The rows that these leaves misclassify. A leaf whose classes tie predicts 0."""
    wrong = 0
    for leaf in leaves:
        wrong |= leaf.region & (~data.responses if 2 * leaf.total > leaf.n else data.responses)
    return wrong


def misclassified(data: Points, leaves: Iterable[Fit], rows: Rows) -> int:
    return (wrong_rows(data, leaves) & rows).bit_count()


def errors_by_size(data: Points, fit: Fit, rows: Rows) -> list[float]:
    """A regression tree's MSE on the rows: at its root, and then after each split in turn."""

    def lost(node: Fit) -> float:
        """The squared error in the node, less the squares of the responses themselves."""
        n, total = data.tally(rows & node.region)
        return float(node.mean * (n * node.mean - 2 * total))

    splits = sorted(fit.splits(), key=lambda node: node.step)
    changes = [lost(a) + lost(b) - lost(node) for node in splits for a, b in [node.children]]
    count = data.tally(rows)[0]
    return [error / count for error in accumulate(changes, initial=data.squares(rows) + lost(fit))]
