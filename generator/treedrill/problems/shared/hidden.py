"""Data that the student never sees, and the trees that greedy growth fits to it.

A tree, printout or error table that is said to be fitted comes from here. A problem may need
dozens of trees, so this does not use the exact engine. A set of rows is one integer, in which
each row owns a run of bits, and counting bits gives a node's size and its sum of responses.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import fsum, inf, log
from operator import or_

from treedrill.authoring import Stream, pick_scenario
from treedrill.authoring.scenarios import Scenario, Variable

# A numeric response runs from 0 to this, in units that the caller chooses.
TOP = 24
_PREDICTORS = 3
_VALUES = 12
_TIE = 1e-9

Rows = int


class Hidden:
    """`x[j][i]` is row i's place in the range of `variables[j]`. If `labelled`, y is 1 or 0."""

    def __init__(
        self,
        scenario: Scenario,
        variables: list[Variable],
        x: list[list[int]],
        y: list[int],
        labelled: bool,
    ) -> None:
        self.scenario, self.variables, self.x, self.y = scenario, variables, x, y
        self.labelled = labelled
        self.width = width = 1 if labelled else TOP
        self._bits = [((1 << width) - 1) << (row * width) for row in range(len(y))]
        self.everything = (1 << (len(y) * width)) - 1
        # Each row has as many of its bits set as its response.
        self.responses = sum(((1 << value) - 1) << (row * width) for row, value in enumerate(y))
        # For each predictor, each of its places with the rows at or below it.
        self.up_to: list[list[tuple[int, Rows]]] = []
        for column in x:
            at = dict.fromkeys(sorted(set(column)), 0)
            for place, bits in zip(column, self._bits, strict=True):
                at[place] |= bits
            self.up_to.append(list(zip(at, accumulate(at.values(), or_), strict=True)))

    def rows(self, numbers: Iterable[int]) -> Rows:
        return sum(self._bits[number] for number in numbers)

    def tally(self, rows: Rows) -> tuple[int, int]:
        """How many rows there are, and the sum of their responses."""
        return rows.bit_count() // self.width, (rows & self.responses).bit_count()

    def squares(self, rows: Rows) -> int:
        return sum(y * y for y, bits in zip(self.y, self._bits, strict=True) if rows & bits)


def draw_hidden(
    rng: Stream, rows: int, events: int | None = None, *, effects: int = 5, noise: float = 1.0
) -> Hidden:
    """Rows in random order, whose response follows the story's trends. `events` makes classes.

    The response rises in `effects` steps, most of which need two predictors to pass a value.
    """
    scenario, variables = pick_scenario(rng, _PREDICTORS, rows=rows)
    random, x, heights = rng.random, [], []
    for variable in variables:
        count = min(_VALUES, variable.size)
        places = sorted(rng.sample(range(variable.size), count), reverse=variable.trend < 0)
        ranks = [int(random() * count) for _ in range(rows)]
        x.append([places[rank] for rank in ranks])
        heights.append(ranks)
    signal = [noise * 2 * (random() + random()) for _ in range(rows)]
    for _ in range(effects):
        first, second = rng.sample(heights, 2)
        a, b, size = rng.integer(3, 8), rng.choice([0, 3, 4, 5, 6, 7]), 0.8 + random()
        signal = [
            value + size if u >= a and v >= b else value
            for value, u, v in zip(signal, first, second, strict=True)
        ]
    if events is not None:
        edge = sorted(signal)[-events]
        return Hidden(scenario, variables, x, [int(value >= edge) for value in signal], True)
    low, high = min(signal), max(signal)
    y = [round(TOP * (value - low) / (high - low)) for value in signal]
    return Hidden(scenario, variables, x, y, False)


def response_unit(scenario: Scenario) -> float:
    """The unit that spreads a hidden response over the scenario's range."""
    return float(scenario.response.high - scenario.response.low) / TOP


@dataclass(slots=True, eq=False)
class Fit:
    """A node with `n` rows, whose responses add up to `total`.

    Its best split, made or not, sends left the rows `below`: those whose `predictor` is at a
    place up to `threshold`. `tied` says that another split gains as much. If it was made, `step`
    is 1 for the tree's first split, and so on.
    """

    rows: Rows
    n: int
    total: int
    depth: int
    gain: float = 0
    predictor: int = 0
    threshold: float = 0
    below: Rows = 0
    tied: bool = False
    step: int = 0
    children: tuple["Fit", ...] = ()

    @property
    def errors(self) -> int:
        return min(self.total, self.n - self.total)

    def walk(self) -> Iterator["Fit"]:
        yield self
        for child in self.children:
            yield from child.walk()


def grow(
    data: Hidden,
    rows: Rows | None = None,
    *,
    leaves: float = inf,
    depth: float = inf,
    min_leaf: int = 5,
    min_split: int = 2,
    deviance: bool = False,
) -> Fit:
    """The greedy tree, best split first, by SSE, Gini impurity or else the classes' `deviance`."""
    waiting: list[Fit] = []

    def node(rows: Rows, level: int) -> Fit:
        fit = Fit(rows, *data.tally(rows), level)
        mixed = 0 < fit.total < fit.n * data.width
        if mixed and level < depth and fit.n >= max(min_split, 2 * min_leaf):
            _find_split(data, fit, min_leaf, deviance)
        if fit.gain:
            waiting.append(fit)
        return fit

    root, size = node(data.everything if rows is None else rows, 0), 1
    while waiting and size < leaves:
        fit = waiting[-1] if leaves == inf else max(waiting, key=lambda each: each.gain)
        waiting.remove(fit)
        fit.step, size, left = size, size + 1, fit.rows & fit.below
        fit.children = node(left, fit.depth + 1), node(fit.rows ^ left, fit.depth + 1)
    return root


def _find_split(data: Hidden, fit: Fit, min_leaf: int, deviance: bool) -> None:
    rows, n, total, width = fit.rows, fit.n, fit.total, data.width
    responses, best, found = rows & data.responses, _TIE, None
    for predictor, up_to in enumerate(data.up_to):
        left = left_total = last = 0
        for place, below in up_to:
            count = (rows & below).bit_count() // width
            if count == left:
                continue
            if left >= min_leaf:
                if deviance:
                    right = class_deviance(n - left, total - left_total)
                    gain = class_deviance(n, total) - class_deviance(left, left_total) - right
                else:
                    # With two classes, the fall in rows × Gini is twice this fall in SSE.
                    gain = (left_total * n - total * left) ** 2 / (left * (n - left) * n)
                if gain > best + _TIE:
                    best, found, fit.tied = gain, (predictor, (last + place) / 2), False
                elif gain > best - _TIE:
                    fit.tied = True
            if count > n - min_leaf:
                break
            left, left_total, last = count, (responses & below).bit_count(), place
    if found:
        fit.gain, (fit.predictor, fit.threshold) = best, found
        fit.below = next(b for at, b in reversed(data.up_to[found[0]]) if at <= fit.threshold)


def class_deviance(n: int, events: int) -> float:
    return -2 * fsum(count * log(count / n) for count in (events, n - events) if count)


def sse(data: Hidden, fit: Fit) -> float:
    return data.squares(fit.rows) - fit.total**2 / fit.n


def losses(data: Hidden, fit: Fit, rows: Rows) -> dict[Fit, float]:
    """What each node, as a leaf, loses on those of the `rows` that reach it.

    That is their errors or, for numbers, their squared error less `data.squares` of them.
    """
    n, total = data.tally(rows)
    mean = fit.total / fit.n
    errors = n - total if mean > 0.5 else total
    found = {fit: errors if data.labelled else mean * (n * mean - 2 * total)}
    for child, part in zip(fit.children, (rows & fit.below, rows & ~fit.below), strict=False):
        found |= losses(data, child, part)
    return found


def misclassified(data: Hidden, fit: Fit, rows: Rows, depth: int) -> int:
    """The errors on the rows of a classification tree that stops at the depth."""
    if fit.children and fit.depth < depth:
        sides = zip(fit.children, (rows & fit.below, rows & ~fit.below), strict=True)
        return sum(misclassified(data, child, part, depth) for child, part in sides if part)
    n, events = data.tally(rows)
    return n - events if 2 * fit.total > fit.n else events


def pruned(fit: Fit, alpha: float) -> list[Fit]:
    """The leaves of the smallest subtree with the least errors + `alpha` × leaves."""
    if not fit.children or fit.errors <= alpha:
        return [fit]
    leaves = [leaf for child in fit.children for leaf in pruned(child, alpha)]
    saved = fit.errors - sum(leaf.errors for leaf in leaves)
    return leaves if saved > alpha * (len(leaves) - 1) + _TIE else [fit]


def fold_errors(data: Hidden, folds: int, most: int, min_leaf: int) -> list[list[float]]:
    """For each size from 1 to `most` leaves, the MSE on each fold: every `folds`-th row."""
    columns = []
    for fold in range(folds):
        held = data.rows(range(fold, len(data.y), folds))
        fit = grow(data, data.everything ^ held, leaves=most, min_leaf=min_leaf)
        columns.append(errors_by_size(data, fit, held))
    return [list(row) for row in zip(*columns, strict=False)]


def errors_by_size(data: Hidden, fit: Fit, rows: Rows) -> list[float]:
    """A regression tree's MSE on the rows: at its root, and then after each split in turn."""
    lost, count = losses(data, fit, rows), data.tally(rows)[0]
    splits = sorted((node for node in fit.walk() if node.children), key=lambda node: node.step)
    changes = [lost[a] + lost[b] - lost[node] for node in splits for a, b in [node.children]]
    return [error / count for error in accumulate(changes, initial=data.squares(rows) + lost[fit])]
