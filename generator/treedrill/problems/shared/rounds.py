"""Several rounds of AdaBoost.M1, done rightly or with a mistake in every update."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from treedrill.authoring import Rounding

Weight = Fraction | float
Missed = Sequence[Collection[int]]
# The decimals that a student keeps of a weight.
_KEPT = 3


@dataclass(frozen=True)
class Round:
    """A stump's weighted error, and the weights after it: first `raised`, and then rescaled."""

    error: Weight
    raised: list[Weight]
    weights: list[Weight]

    @property
    def odds(self) -> Weight:
        return (1 - self.error) / self.error


def rounds(
    rows: int, missed: Missed, factor: Callable[[int, Weight], Weight] = lambda k, odds: odds
) -> list[Round]:
    """From equal weights. `factor` takes a round's place and odds, and multiplies its misses."""
    found: list[Round] = []
    weights: list[Weight] = [Fraction(1, rows)] * rows
    for place, wrong in enumerate(missed):
        error = sum(weights[row] for row in wrong)
        by = factor(place, (1 - error) / error)
        raised = [weight * by if row in wrong else weight for row, weight in enumerate(weights)]
        scale = sum(raised)
        weights = [weight / scale for weight in raised]
        found.append(Round(error, raised, weights))
    return found


def rounded_steps(r: Rounding, rows: int, missed: Missed) -> tuple[list[float], list[float]]:
    """Each round's error, and the last weights, for a student who works in decimals."""
    errors, weights = [], [r(1 / rows, _KEPT)] * rows
    for wrong in missed:
        errors.append(error := r(math.fsum(weights[row] for row in wrong), _KEPT))
        weights = [
            r(weight / (2 * (error if row in wrong else 1 - error)), _KEPT)
            for row, weight in enumerate(weights)
        ]
    return errors, weights


def say(error: Weight) -> float:
    return math.log((1 - error) / error)


def last_round_mistakes(
    rows: int, missed: Missed, row: int
) -> tuple[dict[str, Weight], dict[str, Weight], dict[str, Weight]]:
    """Those of the last stump's error, of its say, and of one row's weight after it."""
    *earlier, before, last = rounds(rows, missed)
    shares = [Fraction(len(wrong), rows) for wrong in missed]
    variants = {
        "error-unweighted": rounds(rows, missed, lambda k, _: (1 - shares[k]) / shares[k]),
        "half-update": rounds(rows, missed, lambda _, odds: math.sqrt(odds)),
        "double-update": rounds(rows, missed, lambda _, odds: odds**2),
        "right-rows-raised": rounds(rows, missed, lambda _, odds: 1 / odds),
    }
    errors: dict[str, Weight] = {
        "rows-counted": shares[-1],
        "not-rescaled": sum(before.raised[k] for k in missed[-1]),
        **{name: variant[-1].error for name, variant in variants.items()},
        "wrong-over-right": 1 / last.odds,
        "accuracy": 1 - last.error,
    }
    if earlier:
        errors["stale-weights"] = sum(earlier[-1].weights[k] for k in missed[-1])
    says: dict[str, Weight] = {
        "rows-counted": say(shares[-1]),
        "earlier-say": say(before.error),
        "right-share-dropped": -math.log(last.error),
        "base-two": math.log2(last.odds),
        "base-ten": math.log10(last.odds),
        "logarithm-dropped": last.odds,
        "say-halved": say(last.error) / 2,
    }
    group = len(missed[-1]) if row in missed[-1] else rows - len(missed[-1])
    weights: dict[str, Weight] = {
        "not-rescaled": last.raised[row],
        "one-round-short": before.weights[row],
        "history-forgotten": Fraction(1, 2 * group),
        **{name: variant[-1].weights[row] for name, variant in variants.items()},
    }
    return errors, says, weights
