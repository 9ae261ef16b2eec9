"""A transform that is not increasing everywhere: sort again, and see which partitions are left."""

from collections.abc import Sequence

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Number,
    Option,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    draw_sample,
    require,
)
from treedrill.expressions.transforms import order_effect
from treedrill.problems.shared import scales
from treedrill.problems.shared.scans import Group, Scored, score_splits
from treedrill.trees.exact import highest, mean, ordered, ranks
from treedrill.trees.splits import Split, scan

Partition = frozenset[frozenset[int]]
_DIVISORS = frozenset(k for k in range(1, 61) if 60 % k == 0)


class Level(BaseLevel, frozen=True):
    rows: int


class Given(Givens, frozen=True):
    """`ask` names the five-choice part. `count` is "lost" or "gained"."""

    sample: Sample
    transform: str
    ask: str = "new-score"
    count: str = "lost"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case = settings.case
    rows = settings.level.rows + (case == "merged-values")
    sample, transform = (_real if settings.data else _made_up)(rng, settings, rows)
    _, z = scales.transformed(transform, sample.x)
    effect = {"decreasing": "reverses", "monotone-on-data": "keeps"}.get(case, "breaks")
    require(
        order_effect(sample.x, z) == effect, "a transform that treats the order as its case says"
    )
    require(rows - len(set(z)) == (case == "merged-values"), "merged values only in that case")
    old, new = (scales.clear_best(scan(values, sample.y)) for values in (sample.x, z))
    # Few rows give the same few small scores again and again, so those are thinned out.
    require(
        settings.data or new.estimate > 6 * rng.random(), "a best score that is not a common one"
    )
    true_of_draw = {
        "better": new.estimate < 0.98 * old.estimate,
        "worse": new.estimate > 1.02 * old.estimate,
        "same-best": _partition(old) == _partition(new),
    }
    require(true_of_draw.get(case, True), "a best split that changes as its case says")
    ask = settings.steady("ask").choice(["new-score", "new-score", "left-child"])
    return Given(sample, transform, ask, settings.steady("count").choice(["lost", "gained"]))


def _made_up(rng: Stream, settings: Settings[Level], rows: int) -> tuple[Sample, str]:
    case = settings.case
    if case == "decreasing" and settings.steady("reciprocal").chance(0.5):
        sample = draw_sample(
            rng, settings, rows, suits="reciprocal", allow=lambda value: value.p in _DIVISORS
        )
        return sample, "60/x"
    monotone = case in ("decreasing", "monotone-on-data")
    sizes = sorted(rng.sample(range(monotone, 9), rows - (case == "merged-values")))
    if monotone:
        # Only the value nearest zero is on the other side, so the signs alone do not tell.
        sign = -1 if case == "decreasing" else 1
        values = {-sign * sizes[0], *(sign * size for size in sizes[1:])}
    else:
        values = {rng.choice([-size, size]) for size in sizes}
        if case == "merged-values":
            values.add(-rng.choice(sorted(values - {0})))
    sample = draw_sample(rng, settings, rows, suits="abs", allow=lambda value: value.p in values)
    # One response anywhere between the others spreads out the scores, which few rows make alike.
    y = list(sample.response.values)
    y[rng.integer(0, rows - 1)] = Rational(rng.integer(min(y).floor(), max(y).floor()))
    sample = replace(sample, response=replace(sample.response, values=tuple(y)))
    if case == "better" or (case == "merged-values" and rng.chance(0.5)):
        # The response is made to step with the distance from zero, not with x.
        response = sample.response.take(ranks([abs(3 * value + 1) for value in sample.x]))
        sample = replace(sample, response=response)
    return sample, rng.choice(["x^2", "x^2", "abs(x)"])


def _real(rng: Stream, settings: Settings[Level], rows: int) -> tuple[Sample, str]:
    """Real values may all have one sign, so the fold is put where the case needs it."""
    sample = draw_sample(rng, settings, rows)
    x = sample.x
    folds = {"decreasing": x[-1], "monotone-on-data": x[0], "merged-values": mean(rng.sample(x, 2))}
    return sample, f"abs(x{scales.plus(-folds.get(settings.case, rng.choice(x[1:-1])))})"


def _partition(split: Split) -> Partition:
    return frozenset(map(frozenset, split.children))


def solve(given: Given) -> Solution:
    _, z = scales.transformed(given.transform, given.sample.x)
    by_z = given.sample.take(sorted(range(len(z)), key=ranks(z).__getitem__))
    x, y = by_z.x, by_z.y
    g, z = scales.transformed(given.transform, x)
    require(len(set(x)) == len(x), "distinct values of x, by which to name the rows")
    before, after = (score_splits(values, y, given.conventions) for values in (x, z))
    winners = [[c for c in candidates if c.best] for candidates in (before, after)]
    require(all(len(found) == 1 for found in winners), "a single best split on each scale")
    (old,), (best,) = winners
    effect, merged = order_effect(x, z), len(set(z)) < len(z)
    shared = {_partition(c.split) for c in before} & {_partition(c.split) for c in after}
    lost, gained = ([c for c in cs if _partition(c.split) not in shared] for cs in (before, after))
    counted, among = (lost, before) if given.count == "lost" else (gained, after)
    survives = _partition(old.split) == _partition(best.split)
    scores = [candidate.score for candidate in after]
    cut_anywhere = ordered(split.score for split in scan(range(len(y)), y))[0]

    order = [
        Option(name, name, name == effect, None if name == effect else "order-misread")
        for name in ("keeps", "reverses", "breaks")
    ]
    counts = {
        "theorem-misapplied": 0,
        "change-assumed": len(among),
        "kept-counted": len(shared),
    }
    score = Number(
        "new-score",
        best.score,
        {
            "theorem-misapplied": old.score,
            "change-assumed": scales.runner_up(scores) if survives else None,
            "merged-rows-cut": cut_anywhere / best.divisor,
            **scales.commonest_mistakes(best),
            "largest-score": scores[highest(scores)[0]],
        },
        weight=2,
        room=6,
        working=best.working,
    )
    parts: list[Choice | Number | Explain] = [
        Choice("order", order, fixed=True),
        Number("count", len(counted), counts, places=0),
        score,
        Explain("why", weight=2),
    ]
    values = {"transform": g, "effect": effect, "merged": merged, "survives": survives}
    return Solution(
        parts,
        score if given.ask == "new-score" else _left_child(x, before, after, old, best),
        values
        | {"before": before, "after": after, "old": old, "best": best, "parent": Group(tuple(y))}
        | {"lost": lost, "gained": gained, "by_z": by_z},
        conventions=["midpoints", "score"],
        work={"rows": len(y), "candidates": len(after)},
        sweep=Sweep(given.sample, g),
    )


def _left_child(
    x: Sequence[Rational], before: list[Scored], after: list[Scored], old: Scored, best: Scored
) -> Choice:
    """The rows below the best threshold on z, among the groups that wrong methods give."""
    groups = {best.split.children[0]: ""}
    groups.setdefault(best.split.children[1], "sides-swapped")
    groups.setdefault(old.split.children[0], "theorem-misapplied")
    for candidates, mistake in ((after, "not-the-best"), (before, "not-sorted-again")):
        for candidate in candidates:
            groups.setdefault(candidate.split.children[0], mistake)
    for candidate in after:
        groups.setdefault(candidate.split.children[1], "not-the-best")
    options = [
        Option("-".join(map(str, rows)), sorted(x[row] for row in rows), not fault, fault or None)
        for rows, fault in groups.items()
    ]
    return Choice("left-child", options)
