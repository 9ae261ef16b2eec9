"""Change the response: ay + b multiplies each score by a², and a curve can move the best split."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from typing import Literal

from msgspec import structs
from sympy import Rational, sqrt

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Mistakes,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    carried,
    draw_sample,
    require,
    retried,
)
from treedrill.authoring.samples import direction, scenario_of, variable_of
from treedrill.authoring.solution import Builders
from treedrill.expressions.transforms import Transform
from treedrill.problems.shared import scales, scans
from treedrill.problems.shared.screening import best_at, clear_winner
from treedrill.trees.exact import Exact, exact, rounded

# Responses on which each curve gives whole numbers, with those numbers, and how each is undone.
_TIDY = {
    "sqrt(y)": {k**2: k for k in range(1, 9)},
    "log2(y)": {2**k: k for k in range(7)},
    "y^2": {k: k**2 for k in range(1, 8)},
}
_INVERSES: dict[str, Callable[[Exact], Exact]] = {
    "sqrt(y)": lambda w: w**2,
    "log2(y)": lambda w: 2**w,
    "y^2": sqrt,
}
Ask = Literal["new-score", "reduction", "prediction", "unknown-factor", "back-transformed"]
USUAL = ["old-score", "new-threshold", "new-score"]


class Level(BaseLevel, frozen=True):
    rows: int
    factors: tuple[str, ...]
    curves: tuple[Literal["sqrt(y)", "log2(y)", "y^2"], ...]


class Given(Givens, frozen=True):
    """`transform` is in y. Where it gives roots or logarithms, they are rounded to one place.

    `ask` names the five-choice part. `point` is the x at which a prediction is asked for.
    """

    sample: Sample
    transform: str
    ask: Ask = "new-score"
    point: Rational | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, affine, data = settings.level, settings.case == "affine", settings.data
    unsuited = ["unknown-factor"] if not affine else []
    ask = settings.ask(unsuited + (["back-transformed"] if affine or data else []), USUAL)
    rows = max(level.rows, scans.SCORED_ROWS if ask in USUAL and settings.style == "choice" else 0)
    sample = draw_sample(rng, settings, rows, screen=best_at(None, settings) if affine else None)
    lowest = min(sample.response.values)
    if affine:
        factor = rng.choice(level.factors)
        # A falling scale starts high, as a rating out of some total does.
        transform = f"{10 * rng.integer(6, 17)} - {factor[1:]}*y"
        if not factor.startswith("-"):
            shifts = [b for b in range(-9, 13) if b > 0 or 0 < -b < Rational(factor) * lowest]
            transform = f"{factor}*y{scales.plus(rng.choice(shifts))}"
    elif data:
        # Real rows cannot be made to order, so the split falls where it will.
        transform = f"sqrt(y{scales.plus(max(0, -lowest.floor()))})"
        clear_winner(sample.x, sample.y)
    else:
        transform = settings.steady("curve").choice(level.curves)
        sample = _curved(rng, sample, _TIDY[transform], settings.steady("moves").chance(0.6))
    size, y = clear_winner(sample.x, _responses(transform, sample)[1]) + 1, sample.y
    if ask in ("new-score", "reduction"):
        return Given(sample, transform, ask)
    leaves = [y[:size] if row < size else y[size:] for row in range(rows)]
    fit = [affine or data or max(leaf) >= 3 * min(leaf) for leaf in leaves]
    points = require([*compress(sample.x, fit)], "a leaf in which the curve tells two means apart")
    return Given(sample, transform, ask, rng.choice(points))


def _curved(rng: Stream, sample: Sample, tidy: dict[int, int], moves: bool) -> Sample:
    """New responses from `tidy`, within the variable's range, and with the story's trend."""
    scenario, variable, x = scenario_of(sample), variable_of(sample), range(sample.rows)
    assert scenario and variable
    allowed = [y for y in tidy if scenario.response.low <= y <= scenario.response.high]
    require(len(allowed) >= 4, "a response that the curve suits")

    def attempt() -> list[int]:
        y = [rng.choice(allowed) for _ in x]
        moved = clear_winner(x, y) != clear_winner(x, [tidy[value] for value in y])
        require(moved == moves, "a best split that moves")
        return y[::-1] if variable.trend * direction(x, y) < 0 else y

    values = tuple(map(exact, retried(attempt, 60)))
    return structs.replace(sample, response=structs.replace(sample.response, values=values))


def _responses(transform: str, sample: Sample) -> tuple[Transform, list[Exact]]:
    g, w = scales.transformed(transform, sample.response.values, "y")
    return g, w if all(value.is_Rational for value in w) else [rounded(value, 1) for value in w]


def solve(given: Given) -> Solution:
    in_order = given.sample.in_order()
    x, y, (g, w) = in_order.x, in_order.response.values, _responses(given.transform, in_order)
    require(len(set(y)) > 1 and len(set(w)) > 1, "a response that varies")
    before, after = (scans.score_splits(x, values, given.conventions) for values in (y, w))
    old, best = scans.only_best(before), scans.only_best(after)
    low, high = y.index(min(y)), y.index(max(y))
    a = (w[high] - w[low]) / (y[high] - y[low])
    b = w[low] - a * y[low]
    affine = all(new == a * value + b for value, new in zip(y, w, strict=True))
    middle = (y[low] + y[high]) / 2
    require(not affine or g(middle) == a * middle + b, "responses on which the curve shows")
    kept, hidden = after[before.index(old)], given.ask == "unknown-factor"

    def rescaled(error: Exact, at_old_split: Exact) -> Mistakes:
        """Wrong ways from a squared error in y to the same in w."""
        return {
            "factor-not-squared": abs(a) * error if affine else None,
            "old-split-kept": at_old_split,
            "nothing-changes": error,
            "factor-doubled": 2 * abs(a) * error if affine else None,
            "shift-counted": a**2 * error + b**2 if affine else None,
            "score-transformed": scales.believable(lambda: g(error), at_old_split),
        }

    def new_score() -> Number:
        first = rescaled(old.score, kept.score)
        part = scans.best_score_part("new-score", after, lambda: first, "new-threshold")
        if affine:
            follows = {"old-score": lambda old_score: a**2 * old_score}
            part = replace(part, working=lambda r: float(a**2) * r(old.working(r)), follows=follows)
        return replace(part, weight=2, room=3)

    def prediction() -> Number:
        require((point := given.point) is not None, "a point at which to predict")
        leaf, mean_of_y = best.leaf(point), before[after.index(best)].leaf(point).mean
        require(leaf.sse, "a leaf whose responses differ")
        require(affine or given.ask != "unknown-factor", "an affine transform")
        slips = {"old-split-kept": kept.leaf(point).mean}
        slips |= scans.prediction_mistakes(after, best, leaf)
        if given.ask == "back-transformed":
            return _undone(given.transform, leaf.mean, mean_of_y, slips)
        mistakes = {
            "ratio-for-factor": a * abs(a) * mean_of_y + b if hidden else None,
            "shift-missed": leaf.mean - b if affine else None,
            "mean-transformed": g(mean_of_y),
            "mean-of-y": mean_of_y,
            **slips,
        }
        working = (lambda r: float(a) * r(mean_of_y) + float(b)) if affine else None
        return Number(given.ask, leaf.mean, mistakes, low=min(0, *w), weight=2, working=working)

    parts: Builders = {
        "old-score": lambda: scans.score_part("old-score", old),
        "new-threshold": lambda: scans.threshold_part(
            "new-threshold", after, {"old-split-kept": old.threshold}, 2 if affine else 6
        ),
        "new-score": new_score,
        "reduction": lambda: scans.reduction_part(after, rescaled(old.reduction, kept.reduction)),
        **dict.fromkeys(["prediction", "unknown-factor", "back-transformed"], prediction),
        "why": Explain("why", weight=2),
    }
    values = {"transform": g, "w": w, "a": a, "b": b, "gain": a**2, "affine": affine}
    values |= {"before": before, "after": after, "old": old, "best": best, "hidden": hidden}
    values["rounded"] = any(g(value) != new for value, new in zip(y, w, strict=True))
    return Solution.posed(
        given,
        parts,
        values,
        conventions=["score"],
        work={"rows": len(y), "candidates": len(after)},
        sweep=Sweep(in_order, responses=w),
        # Where the factor is unknown, the parts on w would give it away.
        usual=["old-score"] if hidden else USUAL,
    )


def _undone(curve: str, predicted: Exact, mean_of_y: Exact, slips: Mistakes) -> Number:
    """A prediction of w, and each wrong one in `slips`, taken back to the scale of y."""
    require(curve in _INVERSES, "a curve that can be undone")
    undo = _INVERSES[curve]
    mistakes = {"mean-of-y": mean_of_y, "not-undone": predicted} | carried(slips, undo)
    return Number(
        "back-transformed", undo(predicted), mistakes, working=lambda r: float(undo(r(predicted)))
    )
