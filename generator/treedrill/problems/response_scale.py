"""Change the response: ay + b multiplies each score by a², and a curve can move the best split."""

from typing import Literal

from msgspec.structs import replace
from sympy import Rational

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
    draw_sample,
    require,
)
from treedrill.expressions.transforms import Transform
from treedrill.problems.shared import scales
from treedrill.problems.shared.scans import Group, score_mistakes, score_splits
from treedrill.trees.exact import Exact, highest, rounded
from treedrill.trees.splits import scan

# Responses on which each curve gives whole numbers.
_TIDY = {"sqrt(y)": (1, 4, 9, 16, 25), "log2(y)": (1, 2, 4, 8, 16), "y^2": tuple(range(1, 10))}


class Level(BaseLevel, frozen=True):
    rows: int
    factors: tuple[str, ...]
    curves: tuple[Literal["sqrt(y)", "log2(y)", "y^2"], ...]


class Given(Givens, frozen=True):
    """`transform` is in y. Where it gives roots or logarithms, they are rounded to one place."""

    sample: Sample
    transform: str


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    rows = settings.level.rows
    sample = draw_sample(rng, settings, rows)
    if settings.case == "affine":
        factor, shift = rng.choice(settings.level.factors), rng.integer(1, 12)
        # A falling scale starts high, as a rating out of some total does.
        falling = f"{10 * (shift + 5)} - {factor[1:]}*y"
        transform = falling if factor.startswith("-") else f"{factor}*y + {shift}"
    elif settings.data:
        transform = f"sqrt(y{scales.plus(max(0, -min(sample.response.values).floor()))})"
    else:
        transform = settings.steady("curve").choice(settings.level.curves)
        values = tuple(Rational(rng.choice(_TIDY[transform])) for _ in range(rows))
        response = replace(sample.response, values=values)
        sample = replace(sample, response=response)
    _, w = _responses(transform, sample)
    old, new = (scales.clear_best(scan(sample.x, values)) for values in (sample.y, w))
    if settings.case == "nonlinear":
        # Real rows cannot be made to order, so there the split falls where it will.
        moves = settings.steady("moves").chance(0.6)
        require(settings.data or moves == (old.below != new.below), "a best split that moves")
    return Given(sample, transform)


def _responses(transform: str, sample: Sample) -> tuple[Transform, list[Exact]]:
    g, w = scales.transformed(transform, sample.response.values, "y")
    return g, w if all(value.is_Rational for value in w) else [rounded(value, 1) for value in w]


def solve(given: Given) -> Solution:
    x, y = given.sample.x, given.sample.response.values
    g, w = _responses(given.transform, given.sample)
    require(len(set(y)) > 1 and len(set(w)) > 1, "a response that varies")
    before, after = (score_splits(x, values, given.conventions) for values in (y, w))
    winners = [[c for c in candidates if c.best] for candidates in (before, after)]
    require(all(len(found) == 1 for found in winners), "a single best split on each scale")
    (old,), (best,) = winners
    low, high = y.index(min(y)), y.index(max(y))
    a = (w[high] - w[low]) / (y[high] - y[low])
    b = w[low] - a * y[low]
    affine = all(new == a * value + b for value, new in zip(y, w, strict=True))
    middle = (y[low] + y[high]) / 2
    require(not affine or g(middle) == a * middle + b, "responses on which the curve shows")
    kept, s = after[before.index(old)], old.score

    if affine:
        slips: Mistakes = {
            "factor-not-squared": abs(a) * s,
            "nothing-changes": s,
            "shift-counted": [a**2 * s + b, a**2 * s + b**2],
            "score-transformed": g(s),
            "factor-inverted": s / a**2,
        }
    else:
        slips = {
            "old-split-kept": kept.score,
            "nothing-changes": s,
            "score-transformed": scales.believable(lambda: g(s), best.score),
        }
    worst = after[highest(c.score for c in after)[0]]
    score = Number(
        "new-score",
        best.score,
        {**slips, **scales.commonest_mistakes(best)},
        weight=2,
        working=(lambda r: float(a**2) * r(old.working(r))) if affine else best.working,
    )
    thresholds = {"old-split-kept": old.threshold, "largest-score": worst.threshold}
    parts: list[Number | Explain] = [
        Number("old-score", s, score_mistakes(old), room=6 if affine else 3, working=old.working),
        Number("new-threshold", best.threshold, thresholds, low=None, room=2 if affine else 6),
        score,
        Explain("why", weight=2),
    ]
    values = {"transform": g, "w": w, "a": a, "b": b, "affine": affine, "parent": Group(tuple(w))}
    return Solution(
        parts,
        score,
        values
        | {"before": before, "after": after, "old": old, "best": best}
        | {"rounded": any(g(value) != new for value, new in zip(y, w, strict=True))},
        conventions=["midpoints", "score"],
        work={"rows": len(y), "candidates": len(after)},
        sweep=Sweep(given.sample, responses=w),
    )
