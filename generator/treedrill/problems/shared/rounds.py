"""Rounds of AdaBoost.M1 in decimals: as a student works them, and with a mistake in each."""

import math
from collections.abc import Callable, Collection, Sequence

from treedrill.authoring import Rounding

Weights = Sequence[float]
# For each round, the rows that its stump misses.
Missed = Sequence[Collection[int]]
# The decimals that a student keeps of a weight.
_KEPT = 3
# What multiplies the missed rows' weights, from the odds by weight and the odds by count.
_FACTORS: dict[str, Callable[[float, float], float]] = {
    "weights-ignored": lambda _, counted: counted,
    "alpha-halved": lambda right, _: math.sqrt(right),
    "both-sides-moved": lambda right, _: right**2,
    "right-rows-raised": lambda right, _: 1 / right,
}


def odds(error: float) -> float:
    return (1 - error) / error


def say(error: float) -> float:
    return math.log(odds(error))


def error_of(weights: Weights, wrong: Collection[int]) -> float:
    return math.fsum([weights[row] for row in wrong])


def raised(weights: Weights, wrong: Collection[int], factor: float) -> list[float]:
    return [weight * factor if row in wrong else weight for row, weight in enumerate(weights)]


def rescaled(weights: Weights) -> list[float]:
    whole = math.fsum(weights)
    return [weight / whole for weight in weights]


def history(start: Weights, missed: Missed, mistake: str = "") -> list[Weights]:
    """The weights before each round, and after the last."""
    found = [start]
    for wrong in missed:
        right = odds(error_of(found[-1], wrong))
        factor = _FACTORS[mistake](right, odds(len(wrong) / len(start))) if mistake else right
        found.append(rescaled(raised(found[-1], wrong, factor)))
    return found


def wrong_says(error: float) -> dict[str, float]:
    return {
        "alpha-halved": say(error) / 2,
        "common-logarithm": math.log10(odds(error)),
        "logarithm-dropped": odds(error),
        "numerator-dropped": -math.log(error),
    }


def wrong_weights(start: Weights, missed: Missed, row: int) -> dict[str, float]:
    """Of one row after the last round."""
    before, wrong = history(start, missed)[-2], missed[-1]
    error, group = error_of(before, wrong), len(wrong) if row in wrong else len(start) - len(wrong)
    return {
        "not-rescaled": raised(before, wrong, odds(error))[row],
        "times-alpha": rescaled(raised(before, wrong, say(error)))[row],
        **{mistake: history(start, missed, mistake)[-1][row] for mistake in _FACTORS},
        "other-group": before[row] / (2 * (1 - error if row in wrong else error)),
        "half-shared-equally": 1 / (2 * group),
        "one-round-short": before[row],
    }


def rounded_steps(
    r: Rounding, rows: int, missed: Missed, row: int = 0
) -> tuple[list[float], float]:
    """Each round's error, and the row's last weight. Rows of equal weight are worked once."""
    errors, groups = [], [(set(range(rows)), r(1 / rows, _KEPT))]
    for wrong in map(set, missed):
        errors.append(error := r(math.fsum([w * len(g & wrong) for g, w in groups]), _KEPT))
        groups = [
            (some, r(weight / (2 * share), _KEPT))
            for group, weight in groups
            for some, share in ((group & wrong, error), (group - wrong, 1 - error))
            if some
        ]
    return errors, next(weight for group, weight in groups if row in group)
