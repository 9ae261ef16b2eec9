"""Cross-validation errors of regression trees on hidden data, at sizes that are fair to compare."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from math import fsum, inf, sqrt
from statistics import fmean
from typing import Any

from sympy import Rational

from treedrill.authoring import Givens, Stream, require
from treedrill.problems.shared.hidden import draw_hidden, errors_by_size, grow, response_unit
from treedrill.trees.exact import ratio

# Few rows make standard errors that are large enough to show in a plot.
ROWS, MIN_LEAF = 75, 1
# The sizes with the lowest errors, each of which may be the best of those that are shown.
_CONTENDERS = 12
# Sizes before the answer: enough for it to be the largest of five choices.
_EARLY = 4
# How many units of the response are tried, and how far printed errors must differ.
_UNITS, _TENTHS_APART = 20, 2.2
# The share of a plot's height by which two points must differ to be told apart.
_VISIBLE = 0.03
# The lowest point is compared with others far along the plot, so it needs more: about 3 mm.
_LOWEST_BY = 0.05
# How far each end of a table's error rates must lie above the lowest.
_CLIMB = 0.025


class Curves(Givens, frozen=True):
    """Errors are MSEs, by rising size. What is given is one of:

    `folds` alone: each size's error in each fold.
    `errors` and `best_folds`: each size's mean, and the folds of the size with the lowest.
    `errors` and `spreads`: each size's mean and standard error; plotted if `training` is given.
    """

    sizes: tuple[int, ...]
    folds: tuple[tuple[Rational, ...], ...] = ()
    errors: tuple[Rational, ...] = ()
    best_folds: tuple[Rational, ...] = ()
    spreads: tuple[Rational, ...] = ()
    training: tuple[Rational, ...] = ()
    response: str = "the response"
    story: str = ""


def draw_curves(rng: Stream, case: str, count: int, folds: int, rule: bool = True) -> Curves:
    """Growing is the slow step, so the sizes and the unit are picked to suit the trees.

    With `rule`, the one-standard-error rule chooses neither the best size nor the smallest.
    """
    # A plot needs wider error bars than a table does, and more sizes to choose from.
    noise, most = (2, 24) if case == "curve" else (1.3, 16)
    data = draw_hidden(rng, ROWS, effects=20, noise=noise)

    def errors(training: int, rows: int) -> list[float]:
        fit = grow(data, training, leaves=most, min_leaf=MIN_LEAF)
        return errors_by_size(data, fit, rows)

    columns = [errors(data.everything ^ held, held) for held in data.folds(folds)]
    fitted = errors(data.everything, data.everything) if case == "curve" else columns[0]
    require({*map(len, [*columns, fitted])} == {most}, "trees of every size")
    rows = dict(list(enumerate(zip(*columns, strict=True), 1))[1:])
    points = {size: (fmean(row), _spread(row)) for size, row in rows.items()}
    # The response's unit is free. It makes the errors tenths.
    unit = 10 * response_unit(data.scenario) ** 2

    def pools(best: int, first: int) -> list[list[int]]:
        """Of the sizes from `first` that are plainly worse than `best`, groups to show one of."""
        (least, spread), top = points[best], inf
        lead = clear = _TENTHS_APART / unit
        if case == "curve":
            top = fsum(points[first])
            lead, clear = _LOWEST_BY * (top - fitted[-1]), _VISIBLE * (top - fitted[-1])
        worse = {s: e for s, (e, own) in points.items() if least + lead < e <= top - own + 1e-9}
        smaller, larger = [s for s in worse if s < best], [s for s in worse if s > best]
        if case == "folds":
            return [smaller, [s for s in worse if min(rows[s]) < min(rows[best]) - lead], larger]
        if not rule:
            return [smaller, larger]
        inside = [s for s in smaller if worse[s] < least + spread - clear]
        outside = [s for s in smaller if worse[s] > least + spread + clear and [s] < inside[-1:]]
        return [outside, [s for s in inside if [s] > outside[-1:]], larger]

    ways = [
        (best, groups)
        for best in sorted(rows, key=points.__getitem__)[:_CONTENDERS]
        for first in (range(2, best) if case == "curve" else [2])
        if all(groups := pools(best, first)) and len(set().union(*groups)) >= count - 1
    ]
    require(ways, "errors that fall and rise clearly")
    best, (early, *others) = max(ways, key=lambda way: min(len(way[1][0]), _EARLY))
    scales = (unit * (0.7 + 0.3 * rng.random()) for _ in range(_UNITS))
    plain = case == "standard-error"
    scale = next((s for s in scales if not plain or _has_plain_mean(rows[best], s)), 0)
    require(scale, "folds whose mean is as printed")
    # The early sizes set the answer's place in the table, which must be free to be late.
    early.reverse()
    some = early[: rng.choice([1, 2, 3, _EARLY, _EARLY])]
    nearest = [sorted(group, key=lambda size: abs(size - best)) for group in others]
    wanted = [best, *(rng.choice(group[:3]) for group in nearest), *some, *chain(*nearest), *early]
    sizes = sorted(list(dict.fromkeys(wanted))[:count])
    table = [[scale * error for error in rows[size]] for size in sizes]
    # A plot is drawn from finer figures than a table prints.
    fine = 10 if case == "curve" else 1
    shown: dict[str, Any] = {"errors": _tenths(map(fmean, table), fine)}
    if case == "folds":
        shown = {"folds": tuple(map(_tenths, table))}
    elif case == "standard-error":
        shown["best_folds"] = _tenths(table[sizes.index(best)])
    else:
        shown["spreads"] = _tenths(map(_spread, table), fine)
    if case == "curve":
        shown["training"] = _tenths((scale * fitted[size - 1] for size in sizes), fine)
    s = data.scenario
    return Curves(tuple(sizes), response=s.response.name, story=s.story, **shown)


def first_dip(sizes: Sequence[int], errors: Sequence[Rational]) -> list[int]:
    """Where one would stop who goes down the table until the error rises, if it ever does."""
    return [size for size, (a, b) in zip(sizes, pairwise(errors), strict=False) if a < b][:1]


def falls_and_rises(errors: Sequence[int], rows: int) -> bool:
    """Whether the errors climb clearly from their lowest to each end, with only small dips."""
    best = errors.index(min(errors))
    return all(
        arm[-1] - arm[0] >= max(_CLIMB * rows, 2 * sum(a - b for a, b in pairwise(arm) if a > b))
        for arm in (errors[best::-1], errors[best:])
    )


def _has_plain_mean(row: Sequence[float], scale: float) -> bool:
    """Whether the rounded errors average to their rounded mean, exactly."""
    return sum(round(scale * error) for error in row) == len(row) * round(scale * fmean(row))


def _spread(row: Sequence[float]) -> float:
    mean = fmean(row)
    return sqrt(fsum((error - mean) ** 2 for error in row) / (len(row) ** 2 - len(row)))


def _tenths(values: Iterable[float], fine: int = 1) -> tuple[Rational, ...]:
    return tuple(ratio(round(fine * value), 10 * fine) for value in values)
