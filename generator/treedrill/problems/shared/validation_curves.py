"""Cross-validation errors of regression trees on hidden data, at sizes that are fair to compare."""

from contextlib import suppress
from math import fsum, sqrt
from typing import Any

from sympy import Rational

from treedrill.authoring import Givens, Redraw, Stream, require
from treedrill.problems.shared.hidden import (
    draw_hidden,
    errors_by_size,
    fold_errors,
    grow,
    response_unit,
)
from treedrill.trees.exact import ratio

ROWS, MOST_LEAVES, MIN_LEAF = 120, 16, 2
# Growing is the slow step, so one set of trees is tried with several units and sizes.
_TRIES = 25
# The share of a plot's height by which two points must differ to be told apart.
_VISIBLE = 0.03
# The lowest point is compared with others far along the plot, so it needs more: about 3 mm.
_LOWEST_BY = 0.05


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


def draw_curves(rng: Stream, case: str, count: int, folds: int) -> Curves:
    data = draw_hidden(rng, ROWS, effects=7, noise=1.3)
    held_out = fold_errors(data, folds, MOST_LEAVES, MIN_LEAF)
    require(len(held_out) == MOST_LEAVES, "trees of every size")
    best = 1 + min(range(MOST_LEAVES), key=lambda k: fsum(held_out[k]))
    smaller, larger = range(2, best), range(best + 1, MOST_LEAVES + 1)
    require(len(smaller) > 1 and larger, "a best size between the extremes")
    whole = grow(data, leaves=MOST_LEAVES, min_leaf=MIN_LEAF)
    training = errors_by_size(data, whole, data.everything)
    for _ in range(_TRIES):
        # The response's unit is free. From here on, errors are in tenths.
        scale = 10 * response_unit(data.scenario) ** 2 * (0.7 + 0.3 * rng.random())
        before = rng.integer(max(2, count - 1 - len(larger)), min(len(smaller), count - 2))
        sizes = sorted(
            [*rng.sample(smaller, before), best, *rng.sample(larger, count - 1 - before)]
        )
        rows = [[scale * error for error in held_out[size - 1]] for size in sizes]
        with suppress(Redraw):
            shown = _shown(case, rows, [round(scale * training[size - 1]) for size in sizes])
            return Curves(
                tuple(sizes),
                response=data.scenario.response.name,
                story=data.scenario.story,
                **shown,
            )
    raise Redraw("errors that fall and rise clearly")


def _shown(case: str, rows: list[list[float]], training: list[int]) -> dict[str, Any]:
    """The givens of the case, from each size's errors in the folds and in training."""
    k, folds = len(rows[0]), [[round(error) for error in row] for row in rows]
    exact = [sum(row) / k for row in folds] if case == "folds" else [fsum(row) / k for row in rows]
    means = [round(mean) for mean in exact]
    least = min(means)
    best = means.index(least)
    require(means.count(least) == 1 and 0 < best < len(means) - 1, "one lowest error, inside")
    if case == "folds":
        require(min(folds[best]) > min(map(min, folds)), "a lowest entry that misleads")
        return {"folds": tuple(map(_tenths, folds))}
    spreads = [
        sqrt(fsum((e - mean) ** 2 for e in row) / (k * k - k))
        for row, mean in zip(rows, exact, strict=True)
    ]
    limit, clear = least + spreads[best], 1.5
    if case == "curve":
        height = max(m + s for m, s in zip(means, spreads, strict=True)) - training[-1]
        clear = _VISIBLE * height
        require(sorted(means)[1] - least > _LOWEST_BY * height, "a lowest point that shows")
    # Sizes after the best one decide nothing, wherever they lie.
    require(all(abs(mean - limit) > clear for mean in means[: best + 1]), "a clear limit")
    require(min(means[:best]) < limit < means[0], "a rule that matters")
    if case == "standard-error":
        require(sum(folds[best]) == k * least, "folds whose mean is as printed")
        return {"errors": _tenths(means), "best_folds": _tenths(folds[best])}
    shown = {"errors": _tenths(means), "spreads": _tenths([round(s) for s in spreads])}
    return shown | {"training": _tenths(training)} if case == "curve" else shown


def _tenths(values: list[int]) -> tuple[Rational, ...]:
    return tuple(ratio(value, 10) for value in values)
