"""A partition has two labels, g(midpoint) and the midpoint of g. A new point tells them apart."""

from bisect import bisect_left
from itertools import islice, product
from math import lcm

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
    require,
)
from treedrill.problems.shared import scales
from treedrill.problems.shared.scales import Gap
from treedrill.problems.shared.scans import Group, score_splits
from treedrill.trees.exact import Exact, approximate, compare, ratio
from treedrill.trees.splits import scan


class Level(BaseLevel, frozen=True):
    rows: int
    whole: bool
    told: bool


class Given(Givens, frozen=True):
    """`point` is the new observation's x. If `told`, the stem gives the best threshold on x.

    `ask` names the five-choice part: "predictions" or "report".
    """

    sample: Sample
    transform: str
    point: Rational
    told: bool = False
    ask: str = "predictions"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    family = settings.steady("family").choice(scales.CURVED)
    sample, transform, _ = scales.draw_rescaled(
        rng, settings, family, level.rows, whole=level.whole
    )
    best = scales.clear_best(scan(sample.x, sample.y))
    gap = Gap(best.below, best.above, scales.increasing(transform, sample.x))
    require(gap.labels_differ, "two labels that marking can tell apart")

    # A measurement can be read one place more finely than the table's; a count or a score cannot.
    measured = sample.predictors[0].unit not in ("", "points") and family != "exponential"
    grid = lcm(*(value.q for value in sample.x)) * (10 if measured else 1)
    inside = range(int(gap.below * grid) + 1, int(gap.above * grid))
    first, last = sorted(
        (
            bisect_left(inside, gap.old * grid),
            bisect_left(inside, 0, key=lambda k: compare(gap.g(ratio(k, grid)), gap.new)),
        )
    )
    pool = [*inside[max(0, first - 4) : first], *inside[last : last + 4]]
    points = inside[first:last] if settings.case == "switches-side" else pool
    require(points, "room in the best gap for a new point of this case")
    point = ratio(rng.choice(points), grid)
    margin = abs(approximate(gap.g(point)) - approximate(gap.new))
    require(margin > 3 * 10.0 ** -scales.places(gap.g), "a new point clear of the threshold")
    ask = settings.steady("ask").choice(["predictions", "report"])
    return Given(sample, transform, point, level.told, ask)


def solve(given: Given) -> Solution:
    x, y, point = given.sample.x, given.sample.y, given.point
    g = scales.increasing(given.transform, [*x, point])
    candidates = score_splits(x, y, given.conventions)
    winners = [candidate for candidate in candidates if candidate.best]
    require(len(winners) == 1, "a single best split")
    best, parent = winners[0], Group(tuple(y))
    gap, places = Gap(best.split.below, best.split.above, g), scales.places(g)
    sides = compare(point, gap.old), compare(g(point), gap.new)
    require(all(sides), "a new point that is on neither threshold")
    old, new = (best.left if side < 0 else best.right for side in sides)
    other_old, other_new = (best.right if side < 0 else best.left for side in sides)
    require(abs(best.left.mean - best.right.mean) > 0.03, "leaves that predict different values")

    nearest = y[x.index(gap.below if sides[1] < 0 else gap.above)]
    slips = {
        "label-for-split" if old is not new else "wrong-leaf": other_new.mean,
        "prediction-transformed": scales.believable(lambda: g(new.mean), new.mean),
        "nearest-row": nearest,
        "node-mean": parent.mean,
    }
    parts: list[Number | Explain] = [
        Number(
            "new-threshold",
            gap.new,
            {"midpoint-mapped": gap.mapped, "old-threshold-kept": gap.old},
            places,
            room=2 if given.told else 6,
            working=gap.new_working,
        ),
        Number("mapped", gap.mapped, {"midpoint-for-mapped": gap.new}, places, room=1),
        Number("new-prediction", new.mean, slips, weight=2, room=2),
        Explain("why", weight=2),
    ]
    # Few enough pairs that the one with the other leaf is nearly always offered.
    seconds = {"": new.mean}
    least, *_, most = sorted(map(approximate, parent.values))
    for name, value in slips.items():
        # A prediction outside the range of the responses is ruled out at sight.
        if value is None or not least <= approximate(value) <= most:
            continue
        if (name, given.ask) == ("nearest-row", "predictions"):
            continue
        if all(abs(approximate(value - v)) > 0.03 for v in seconds.values()):
            seconds[name] = value
    if given.ask == "report":
        firsts = {slip: getattr(gap, label) for slip, label in scales.LABELS.items()}
    else:
        firsts = {"": old.mean, "wrong-leaf-on-x": other_old.mean}
    seconds = dict(islice(seconds.items(), 6 // len(firsts)))
    values = {"transform": g, "places": places, "gap": gap, "old": old, "new": new}
    return Solution(
        parts,
        _pairs(given.ask, firsts, seconds),
        values | {"candidates": candidates, "best": best},
        conventions=["midpoints"] if given.told else ["midpoints", "score"],
        work={"rows": len(y), "scores": 0 if given.told else len(candidates)},
        sweep=Sweep(given.sample, g, point=point),
    )


def _pairs(name: str, firsts: dict[str, Exact], seconds: dict[str, Exact]) -> Choice:
    """Every pairing of two answers, each named by its mistake, or by "" if it is right."""
    options = []
    for (first, a), (second, b) in product(firsts.items(), seconds.items()):
        faults = [fault for fault in (first, second) if fault]
        name_of_pair, mistake = "+".join(faults) or "right", next(iter(faults), None)
        options.append(Option(name_of_pair, (a, b, faults), not faults, mistake))
    if name == "predictions" and (mean := seconds.get("node-mean")) is not None:
        # Were a leaf's mean in every pair, the pair with both would have most in common.
        options.append(Option("node-mean-twice", (mean, mean, ["node-mean"]), False, "node-mean"))
    return Choice(name, options)
