"""Change the response: ay + b multiplies each score by a², and a curve can move the best split."""

import dataclasses
from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import replace
from sympy import Rational, sqrt

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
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
    level, affine = settings.level, settings.case == "affine"
    screen = best_at(None, settings) if affine else None
    sample = draw_sample(rng, settings, level.rows, screen=screen)
    if affine:
        factor, shift = rng.choice(level.factors), rng.integer(1, 12)
        # A falling scale starts high, as a rating out of some total does.
        falling = f"{10 * (shift + 5)} - {factor[1:]}*y"
        transform = falling if factor.startswith("-") else f"{factor}*y + {shift}"
    elif settings.data:
        # Real rows cannot be made to order, so the split falls where it will.
        transform = f"sqrt(y{scales.plus(max(0, -min(sample.response.values).floor()))})"
        for values in (sample.y, _responses(transform, sample)[1]):
            clear_winner(sample.x, values)
    else:
        transform = settings.steady("curve").choice(level.curves)
        sample = _curved(rng, sample, _TIDY[transform], settings.steady("moves").chance(0.6))
    unsuited = ["unknown-factor"] if not affine else []
    ask = settings.ask(unsuited + (["back-transformed"] if affine or settings.data else []))
    point = None if ask in ("new-score", "reduction") else rng.choice(sample.x)
    if point is not None and not affine and not settings.data:
        y = solve(Given(sample, transform, ask, point)).values["in_y"].values
        require(max(y) >= 3 * min(y), "a leaf in which the curve tells the two means apart")
    return Given(sample, transform, ask, point)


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
    return replace(sample, response=replace(sample.response, values=values))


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
    kept = after[before.index(old)]

    def rescaled(error: Exact, at_old_split: Exact) -> Mistakes:
        """Wrong ways from a squared error in y to the same in w."""
        return {
            "factor-not-squared": abs(a) * error if affine else None,
            "old-split-kept": at_old_split,
            "nothing-changes": error,
            "factor-doubled": 2 * abs(a) * error if affine else None,
            "factor-divided": [error / abs(a), error / a**2] if affine else None,
            "shift-counted": a**2 * error + b**2 if affine else None,
            "score-transformed": scales.believable(lambda: g(error), at_old_split),
        }

    score = scans.best_score_part(
        "new-score", after, lambda: rescaled(old.score, kept.score), "new-threshold"
    )
    if affine:
        follows = {"old-score": lambda old_score: a**2 * old_score}
        score = dataclasses.replace(
            score, working=lambda r: float(a**2) * r(old.working(r)), follows=follows
        )
    parts: list[Part] = [
        scans.score_part("old-score", old),
        scans.threshold_part(
            "new-threshold", after, {"old-split-kept": old.threshold}, 2 if affine else 6
        ),
        dataclasses.replace(score, weight=2, room=3),
        Explain("why", weight=2),
    ]
    values = {"transform": g, "w": w, "a": a, "b": b, "gain": a**2, "affine": affine}
    values |= {"after": after, "old": old, "best": best, "in_order": in_order}
    values["rounded"] = any(g(value) != new for value, new in zip(y, w, strict=True))
    if given.ask == "reduction":
        parts.insert(-1, scans.reduction_part(after, rescaled(old.reduction, kept.reduction)))
    elif given.ask != "new-score":
        require(given.point is not None, "a point at which to predict")
        leaf, in_y = best.leaf(given.point), before[after.index(best)].leaf(given.point)
        require(leaf.sse, "a leaf whose responses differ")
        slips: dict[str, Any] = {"old-split-kept": kept.leaf(given.point).mean}
        slips |= scans.prediction_mistakes(after, best, leaf)
        if given.ask == "back-transformed":
            part = _undone(given.transform, leaf.mean, in_y.mean, slips)
        else:
            require(affine or given.ask == "prediction", "an affine transform")
            ratio = a * abs(a) * in_y.mean + b if given.ask == "unknown-factor" else None
            first = {"ratio-for-factor": ratio, "shift-missed": leaf.mean - b if affine else None}
            first |= {"mean-transformed": g(in_y.mean), "mean-of-y": in_y.mean}
            working = (lambda r: float(a) * r(in_y.mean) + float(b)) if affine else None
            part = Number(
                given.ask, leaf.mean, first | slips, low=min(0, *w), weight=2, working=working
            )
        # Where the factor is unknown, the parts on w would give it away.
        parts[1 if given.ask == "unknown-factor" else 3 : 3] = [part]
        values |= {"leaf": leaf, "in_y": in_y, "further": part.answer}
    return Solution.posed(
        given,
        parts,
        values,
        conventions=["score"],
        work={"rows": len(y), "candidates": len(after)},
        sweep=Sweep(in_order, responses=w),
    )


def _undone(curve: str, predicted: Exact, mean_of_y: Exact, slips: Mistakes) -> Number:
    """A prediction of w, and each wrong one in `slips`, taken back to the scale of y."""
    require(curve in _INVERSES, "a curve that can be undone")
    undo = _INVERSES[curve]
    mistakes = {"mean-of-y": mean_of_y, "not-undone": predicted} | carried(slips, undo)
    return Number(
        "back-transformed", undo(predicted), mistakes, working=lambda r: float(undo(r(predicted)))
    )
