"""One round of AdaBoost.M1 on a table with one predictor and two classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Rational, exp, log

from treedrill.authoring import Number, Rounding, Sample, Stream, clear_of_rounding, require
from treedrill.problems.shared.rounds import error_of, history, say, wrong_says, wrong_weights
from treedrill.trees.ensembles import adaboost_round
from treedrill.trees.exact import Exact, approximate, lowest, mean, ordered, ratio, rounded, total

_MOST_ROUNDS = 8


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


def draw_weights(rng: Stream, sample: Sample, missed: bool) -> tuple[tuple[Rational, ...], int]:
    """AdaBoost's own weights, in hundredths, after some rounds on rows that are sorted by x.

    With them comes a row that the next stump has `missed`, or has not.
    """
    first, rows = sample.response.classes[0], range(sample.rows)
    cuts = [[(k < cut) != (sample.y[k] == first) for k in rows] for cut in rows[1:]]
    misses = [[k for k in rows if cut[k] == side] for cut in cuts for side in (True, False)]
    current: Sequence[float] = [1 / sample.rows] * sample.rows
    found = []
    for _ in range(_MOST_ROUNDS):
        error, wrong = min((error_of(current, each), each) for each in misses)
        require(0 < error < 0.5, "rows that no stump separates")
        current = history(current, [wrong])[-1]
        units = [round(100 * weight) for weight in current]
        if sum(units) == 100 and min(units) > 1:
            (least, wrong), (second, _), *_ = sorted((sum(units[k] for k in m), m) for m in misses)
            if len(wrong) > 1 and least < min(second, 41):
                whole = 2 * (least if missed else 100 - least)
                new = {k: ratio(units[k], whole) for k in rows if (k in wrong) == missed}
                found += [(units, k) for k, weight in new.items() if _needs_rounding(weight)]
    require(found, "a useful stump with several errors")
    units, row = rng.choice(found)
    return tuple(ratio(unit, 100) for unit in units), row


def _needs_rounding(weight: Exact) -> bool:
    return weight.q >= 7 and rounded(weight, 3) != weight and clear_of_rounding(weight, 3)


def _threshold(sample: Sample, best: Stump) -> Number:
    equal = stumps(sample, [ratio(1, sample.rows)] * sample.rows)
    wrong = {"fewest-misses": [equal[k].threshold for k in lowest(each.error for each in equal)]}
    part = Number("threshold", best.threshold, wrong, low=None, weight=2, room=6)
    return replace(part, conventions=["midpoints"])


def reweighting(
    sample: Sample, weights: Sequence[Exact], row: int, stump_given: bool
) -> tuple[list[Number], list[Number], dict[str, object]]:
    """The parts, a colleague's lines and the template's values, for the best stump."""
    require(len(sample.response.classes) == 2, "two classes")
    require(len(weights) == sample.rows and total(weights) == 1, "weights that add up to 1")
    candidates = stumps(sample, weights)
    best, *tied = (candidates[place] for place in lowest(stump.error for stump in candidates))
    require(not tied and 0 < 2 * best.error < 1, "one best stump, which is not perfect")
    result, error, old = adaboost_round(weights, best.wrong), best.error, weights[row]
    odds, missed = (1 - error) / error, row in best.wrong
    near, floats = approximate(error), list(map(approximate, weights))
    alphas = wrong_says(near)
    miscounts = {"weights-ignored": len(best.wrong) / sample.rows}
    miscounts["miss-overlooked"] = error_of(floats, best.wrong[:-1]) or near
    says = {name: say(each) for name, each in miscounts.items()} | alphas
    new = wrong_weights(floats, [best.wrong], row)

    def new_weight(r: Rounding) -> float:
        factor = r(math.exp(r(math.log(r(odds)))))
        each = [r(w * factor if k in best.wrong else w) for k, w in enumerate(floats)]
        return each[row] / sum(each)

    def total_after(e: Exact, alpha: Exact) -> Exact:
        return e * exp(alpha) + 1 - e

    def raised(alpha: Exact) -> Exact:
        return old * exp(alpha) if missed else old

    errors = Number("error", error, miscounts | {"accuracy": 1 - error}, high=1)
    after = {"error": lambda found: log((1 - found) / found)}
    alpha = Number("alpha", result.alpha, says, 3, room=2, working=lambda r: math.log(r(odds)))
    weight = Number("weight", result.weights[row], new, 3, high=1, weight=2, room=5)
    rescaling = {("error", "alpha"): lambda e, alpha: raised(alpha) / total_after(e, alpha)}
    parts = [
        errors,
        replace(alpha, follows=after),
        replace(weight, working=new_weight, follows=rescaling),
    ]
    if not stump_given:
        thresholds = {stump.threshold: stump.error for stump in candidates}
        parts[:1] = [_threshold(sample, best), replace(errors, follows={"threshold": thresholds})]
    whole = 2 * (1 - error)
    sums = {
        "right-rows-raised": near + (1 - near) * float(odds),
        "times-alpha": near * say(near) + 1 - near,
    }
    dividing = {("alpha", "total"): lambda alpha, found: raised(alpha) / found}
    last = {name: new[name] for name in ("not-rescaled", "half-shared-equally")}
    lines = [
        errors,
        Number("alpha", result.alpha, alphas, 3, low=None, follows=after),
        Number("total", whole, sums, follows={("error", "alpha"): total_after}),
        Number("weight", weight.answer, last, 3, follows=dividing),
    ]
    values = {"candidates": candidates, "stump": best, "round": result, "whole": whole}
    values |= {"right": 1 - error, "hundredths": all(rounded(w, 2) == w for w in weights)}
    return parts, lines, values
