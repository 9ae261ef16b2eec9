"""One round of AdaBoost.M1 on a table with one predictor and two classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sympy import sqrt

from treedrill.authoring import Number, Rounding, Sample, require
from treedrill.expressions.arithmetic import logarithm
from treedrill.trees.ensembles import adaboost_round
from treedrill.trees.exact import Exact, exact, lowest, mean, ordered, ratio, total


@dataclass(frozen=True)
class Stump:
    """It predicts one class on each side of the threshold, and misses the rows in `wrong`."""

    threshold: Exact
    left: str
    right: str
    wrong: tuple[int, ...]
    error: Exact


def stumps(sample: Sample, weights: Sequence[Exact]) -> list[Stump]:
    """At each threshold, the better of the two ways to give the sides different classes."""
    found, (first, second) = [], sample.response.classes
    for threshold in map(mean, pairwise(ordered(set(sample.x)))):
        ways = []
        below = [bool(x < threshold) for x in sample.x]
        for left, right in ((first, second), (second, first)):
            rows = enumerate(zip(below, sample.y, strict=True))
            wrong = tuple(row for row, (low, y) in rows if y != (left if low else right))
            ways.append(Stump(threshold, left, right, wrong, total(weights[r] for r in wrong)))
        found.append(min(ways, key=lambda stump: stump.error))
    return found


def reweighting(
    sample: Sample, weights: Sequence[Exact], row: int
) -> tuple[list[Number], dict[str, object]]:
    """The parts and the template's values, for the stump with the lowest weighted error."""
    require(len(sample.response.classes) == 2, "two classes")
    require(len(weights) == sample.rows and total(weights) == 1, "weights that add up to 1")
    candidates = stumps(sample, weights)
    best, *tied = (candidates[place] for place in lowest(stump.error for stump in candidates))
    require(not tied and 0 < 2 * best.error < 1, "one best stump, which is not perfect")
    result, error, old = adaboost_round(weights, best.wrong), best.error, weights[row]
    odds, missed = (1 - error) / error, row in best.wrong
    unweighted = ratio(len(best.wrong), sample.rows)

    def rescaled(factor: Exact) -> Exact:
        return old * (factor if missed else 1) / (error * factor + 1 - error)

    alphas = {
        "alpha-halved": result.alpha / 2,
        "logarithm-dropped": odds,
        "weights-ignored": logarithm((1 - unweighted) / unweighted),
        "common-logarithm": logarithm(odds, exact(10)),
        "odds-reversed": -result.alpha,
    }
    new = {
        "not-rescaled": old * odds if missed else old,
        "right-rows-raised": rescaled(1 / odds),
        "times-alpha": rescaled(result.alpha),
        "weights-ignored": rescaled((1 - unweighted) / unweighted),
        "alpha-halved": rescaled(sqrt(odds)),
        "both-sides-moved": rescaled(odds**2),
        "other-group": old / (2 * (1 - error if missed else error)),
        "half-shared-equally": ratio(1, 2)
        / (len(best.wrong) if missed else sample.rows - len(best.wrong)),
    }

    def new_weight(r: Rounding) -> float:
        factor = r(math.exp(r(math.log(r(odds)))))
        each = [r(float(w) * (factor if k in best.wrong else 1)) for k, w in enumerate(weights)]
        return each[row] / sum(each)

    parts = [
        Number("error", error, {"weights-ignored": unweighted, "accuracy": 1 - error}, high=1),
        Number(
            "alpha", result.alpha, alphas, places=3, room=2, working=lambda r: math.log(r(odds))
        ),
        Number(
            "weight",
            result.weights[row],
            new,
            places=3,
            high=1,
            weight=2,
            room=5,
            working=new_weight,
        ),
    ]
    raised = [weight * (odds if k in best.wrong else 1) for k, weight in enumerate(weights)]
    values = {"candidates": candidates, "stump": best, "round": result, "odds": odds}
    return parts, values | {"raised": raised}
