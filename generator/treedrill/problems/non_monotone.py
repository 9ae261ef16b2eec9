"""A transform that is not increasing everywhere: sort again, and see which partitions are left."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import isclose
from typing import Literal, get_args

from msgspec.structs import replace as amended
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    require,
)
from treedrill.authoring.solution import Builders
from treedrill.expressions.transforms import OrderEffect, order_effect
from treedrill.problems.shared import scales, scans
from treedrill.problems.shared.folds import draw_folded
from treedrill.problems.shared.scans import Scored
from treedrill.problems.shared.screening import CLEAR, clear_best, rough_scores
from treedrill.trees.exact import mean, ordered, ranks
from treedrill.trees.splits import Split

_EFFECTS = {"decreasing": "reverses", "monotone-on-data": "keeps"}
# Predictions closer than this could print alike.
_APART = 0.03
Ask = Literal["new-score", "left-child", "prediction", "both", "center"]
USUAL = ["order", "count", "new-score"]


class Level(BaseLevel, frozen=True):
    rows: int


class Given(Givens, frozen=True):
    """`ask` names the five-choice part. `count` is "lost" or "gained". `point` is a new x.

    With `sides_only`, the wrong left children are sides of thresholds on z, but for the one on x.
    """

    sample: Sample
    transform: str
    ask: Ask = "new-score"
    count: str = "lost"
    point: Rational | None = None
    sides_only: bool = False


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, ask, point = settings.case, settings.ask(usual=[*USUAL, "both"]), None
    rows = max(settings.level.rows, scans.SCORED_ROWS if settings.style == "choice" else 0)
    rows, effect = rows + (case == "merged-values"), _EFFECTS.get(case, "breaks")
    sample, transform = draw_folded(rng, settings, rows)
    if (ask, settings.style, effect) == ("both", "choice", "breaks") and not settings.data:
        # Each shared partition leaves room for one choice between the key and the greatest count.
        sample = _sharing(sample, max(1, 4 - settings.rank("both")))
    x, (_, z) = sample.x, scales.transformed(transform, sample.x)
    require(order_effect(x, z) == effect, "a transform that treats the order as its case says")
    require(rows - len(set(z)) == (case == "merged-values"), "merged values only in that case")
    before, after = (rough_scores(values, sample.y) for values in (x, z))
    old, new = before[clear_best(before)], after[clear_best(after)]
    # Few rows give the same few small scores again and again, so those are thinned out.
    require(settings.data or new > 6 * rng.random(), "a best score that is not common")
    fits = {"better": CLEAR * new < old, "worse": new > CLEAR * old, "same-best": isclose(new, old)}
    require(fits.get(case, True), "a best split that changes as its case says")
    if ask == "left-child" and not settings.data:
        # Else its size would tell the key. Cutting off the largest z is never better than on x,
        # and cutting off the smallest is the same only if the order is kept or reversed.
        last = len(after) - 1
        ends = {"better": [0], "same-best": [last]}.get(case, [0, last])
        place = settings.steady("place").choice([*ends, *range(1, last), *range(1, last)])
        require(after.index(new) == place, "its best split in a random place")
    elif ask == "prediction":
        step = min(b - a for a, b in pairwise(x)) if settings.data else 1
        rooms = [(a, b) for a, b in pairwise(x) if b - a >= 2 * step]
        a, b = rng.choice(require(rooms, "room for a new point"))
        point = a + step * rng.integer(1, int((b - a) / step) - 1)
        # In the other cases, that the transform changes nothing is the lesson.
        if case in ("better", "worse", "merged-values"):
            (z_new,) = scales.transformed(transform, [point])[1]
            on_x, on_z = (
                scans.only_best(scans.score_splits(values, sample.y, settings.conventions)).leaf(at)
                for values, at in ((x, point), (z, z_new))
            )
            require(abs(on_x.mean - on_z.mean) > _APART, "a prediction that the transform changes")
    count = settings.steady("ask").fork("count").choice(["lost", "gained"])
    count = "gained" if ask == "both" else count
    return Given(sample, transform, ask, count, point, ask == "left-child")


def _sharing(sample: Sample, count: int) -> Sample:
    """Gives one sign to the `count` values farthest from 0, for as many shared partitions."""
    x = list(sample.x)
    outer = sorted(range(len(x)), key=lambda row: -abs(x[row]))
    sign = 1 if x[outer[0]] > 0 else -1
    for row in outer[:count]:
        x[row] = sign * abs(x[row])
    require(len(set(x)) == len(x), "distinct values of x")
    require(sign * x[outer[count]] < 0, "shared partitions that suit the key's rank")
    return amended(sample, predictors=(amended(sample.predictors[0], values=tuple(x)),)).in_order()


def _partition(split: Split) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, split.children))


def solve(given: Given) -> Solution:
    _, z = scales.transformed(given.transform, given.sample.x)
    by_z = given.sample.take(sorted(range(len(z)), key=ranks(z).__getitem__))
    x, y = by_z.x, by_z.y
    g, z = scales.transformed(given.transform, x)
    require(len(set(x)) == len(x), "distinct values of x, by which to name the rows")
    before, after = (scans.score_splits(values, y, given.conventions) for values in (x, z))
    old, best, effect = scans.only_best(before), scans.only_best(after), order_effect(x, z)
    shared = {_partition(c.split) for c in before} & {_partition(c.split) for c in after}
    lost, gained = ([c for c in cs if _partition(c.split) not in shared] for cs in (before, after))
    counted, among = (lost, before) if given.count == "lost" else (gained, after)

    order = [
        (way, way, None if way == effect else "order-misread") for way in get_args(OrderEffect)
    ]
    counts = {"theorem-misapplied": 0, "change-assumed": len(among), "kept-counted": len(shared)}

    def new_score() -> Number:
        merged = scans.best_cut(y) / best.divisor
        first = {"theorem-misapplied": old.score, "merged-rows-cut": merged}
        return replace(scans.best_score_part("new-score", after, lambda: first), weight=2, room=6)

    def prediction() -> Number:
        require(given.point is not None, "a new point")
        leaf = best.leaf(scales.transformed(given.transform, [given.point])[1][0])
        ignored = old.leaf(given.point).mean
        slips = {"theorem-misapplied": ignored, **scans.prediction_mistakes(after, best, leaf)}
        part = Number("prediction", leaf.mean, slips, low=min(y), high=max(y), room=2)
        return replace(part, conventions=["midpoints", "score"])

    parts: Builders = {
        "order": Choice.judged("order", order, fixed=True),
        "count": Number("count", len(counted), counts, places=0),
        "new-score": new_score,
        "prediction": prediction,
        "center": lambda: _center(ordered(x)),
        "why": Explain("why", weight=2),
    }
    values: dict[str, object] = {"transform": g, "effect": effect, "by_z": by_z, "old": old}
    values |= {"before": before, "after": after, "best": best, "merged": len(set(z)) < len(z)}
    values |= {"counted": counted, "gained": gained, "kept": [c for c in among if c not in counted]}
    values["left_rows"] = {c: ordered(x[k] for k in c.split.children[0]) for c in before + after}
    alone: dict[str, Callable[[], Number | Choice]] = {
        "left-child": lambda: _left_child(x, before, after, old, best, given.sides_only),
        "both": lambda: _both(before, after, len(shared)),
    }
    work, sweep = {"rows": len(y), "candidates": len(after)}, Sweep(given.sample, g)
    return Solution.posed(given, parts, values, work=work, sweep=sweep, usual=USUAL, alone=alone)


def _both(before: Sequence[Scored], after: Sequence[Scored], shared: int) -> Number:
    """How many different partitions x and z offer between them."""
    summed = len(before) + len(after)
    swapped = {c.split.children for c in before} | {c.split.children for c in after}
    mistakes = {
        "shared-counted-twice": summed,
        "theorem-misapplied": len(before),
        "sides-counted": len(swapped),
        "shared-left-out": summed - 2 * shared,
        "kept-counted": shared,
        "new-only": len(after) - shared,
    }
    if shared == 1:
        # The first mistake is always offered, so with the sum first the key is never the largest.
        mistakes = {"theorem-misapplied": len(before)} | mistakes
    return Number("both", summed - shared, mistakes, 0, among=range(1, summed + 1), low=1)


def _center(x: Sequence[Rational]) -> Choice:
    """The centers c for which (x − c)² keeps or reverses the order of the sorted values x."""
    require(len(x) >= 4, "four or more rows")
    middles = [mean(pair) for pair in pairwise(x)]
    lows = {"curve-for-values": x[0], "": middles[0], "second-gap": middles[1]}
    highs = {"curve-for-values": x[-1], "": middles[-1], "second-gap": middles[-2]}
    wrong: list[tuple[str, object]] = [
        (first or second, (low, high))
        for (first, low), (second, high) in product(lows.items(), highs.items())
        if (first or second) and low < high
    ]
    wrong += [("reversal-missed", (middles[0], None))]
    return Choice.against("center", (middles[0], middles[-1]), wrong)


def _left_child(
    x: Sequence[Rational],
    before: list[Scored],
    after: list[Scored],
    old: Scored,
    best: Scored,
    sides_only: bool,
) -> Choice:
    """The rows below the best threshold on z, among the groups that wrong methods give."""
    groups = {best.split.children[0]: ""}
    groups.setdefault(old.split.children[0], "theorem-misapplied")
    groups.setdefault(best.split.children[1], "sides-swapped")
    for candidate in after:
        groups.setdefault(candidate.split.children[0], "not-the-best")
    for candidate in [] if sides_only else before:
        groups.setdefault(candidate.split.children[0], "not-sorted-again")
    for candidate in after:
        groups.setdefault(candidate.split.children[1], "wrong-split-swapped")
    options = [
        ("-".join(map(str, rows)), sorted(x[k] for k in rows), why) for rows, why in groups.items()
    ]
    return Choice.judged("left-child", options, conventions=["score"])
