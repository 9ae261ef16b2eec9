"""A partition has two labels, g(midpoint) and the midpoint of g. A new point tells them apart."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, product
from math import lcm
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Option,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    require,
)
from treedrill.authoring.samples import variable_of
from treedrill.authoring.solution import Builders
from treedrill.problems.shared import scales, scans
from treedrill.problems.shared.scales import Gap
from treedrill.problems.shared.screening import clear_winner
from treedrill.trees.exact import Exact, approximate, compare, ordered, ratio

# Predictions closer than this could print alike.
_APART = 0.03
Ask = Literal["predictions", "report", "mapped", "new-prediction", "disagree", "width"]
USUAL = ["new-threshold", "mapped", "new-prediction"]


class Level(BaseLevel, frozen=True):
    rows: int
    whole: bool
    told: bool


class Given(Givens, frozen=True):
    """`point` is the new observation's x. If `told`, the stem gives the best threshold on x.

    `ask` names the five-choice part.
    """

    sample: Sample
    transform: str
    point: Rational
    told: bool = False
    ask: Ask = "predictions"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, switches = settings.level, settings.case == "switches-side"
    family = settings.steady("family").choice(scales.CURVED)
    sample, transform, _ = scales.draw_rescaled(
        rng, settings, family, level.rows, whole=level.whole, screen=clear_winner
    )
    gap = scales.best_gap(sample, transform)

    # A measurement can be read one place more finely than the table's; a count or a score cannot.
    variable = variable_of(sample)
    measured = not variable.is_whole if variable else bool(sample.predictors[0].unit)
    grid = lcm(*(v.q for v in sample.x)) * (10 if measured and family != "exponential" else 1)
    between, beside = _near_cuts(gap, grid)
    require(gap.labels_differ, "two labels that marking can tell apart")
    ask: Ask = settings.ask(usual=[*USUAL, "report"])
    require(ask != "disagree" or between or settings.data, "room for the trees to disagree")
    points = between if switches else beside
    if not (level.told or switches):
        # A point that always lay in the best gap would spare the student the search.
        ends = [(a, b) for a, b in pairwise(sample.in_order().x) if a != gap.below]
        roomy = [(a, b) for a, b in ends if (b - a) * grid > 2]
        gap = Gap(*rng.choice(require(roomy, "room for a new point in another gap")), gap.g)
        between, beside = _near_cuts(gap, grid)
        points = between or beside
    require(points, "room in the best gap for a new point of this case")
    point = ratio(rng.choice(points), grid)
    margin = abs(approximate(gap.g(point)) - approximate(gap.new))
    require(margin > 3 * 10.0 ** -scales.places(gap.g), "a new point clear of the threshold")
    # Beside the other parts, a choice of intervals would show the best gap and the point's side.
    ask = "width" if (ask, settings.style) == ("disagree", "free") else ask
    return Given(sample, transform, point, level.told, ask)


def _near_cuts(gap: Gap, grid: int) -> tuple[list[int], list[int]]:
    """The points between a gap's two cuts, and those just outside them, in steps of 1 / `grid`."""
    inside, middle = range(int(gap.below * grid) + 1, int(gap.above * grid)), gap.old * grid
    require(len(inside) > 1, "room in the best gap for a new point of this case")
    on_z = bisect_left(inside, 0, key=lambda k: compare(gap.g(ratio(k, grid)), gap.new))
    first, last = sorted((bisect_left(inside, middle), on_z))
    beside = [*inside[max(0, first - 4) : first], *inside[last : last + 4]]
    return [k for k in inside[first:last] if k != middle], [k for k in beside if k != middle]


def solve(given: Given) -> Solution:
    in_order, point = given.sample.in_order(), given.point
    x, y = in_order.x, in_order.y
    g = scales.increasing(given.transform, [*x, point])
    candidates = scans.score_splits(x, y, given.conventions)
    best, places = scans.only_best(candidates), scales.places(g)
    gaps = {c: Gap(c.split.below, c.split.above, g) for c in candidates}
    gap, others = gaps[best], [gaps[c] for c in candidates if not c.best]
    side = compare(g(point), gap.new)
    require(side, "a new point that is on neither threshold")
    old, new = best.leaf(point), best.left if side < 0 else best.right
    require(abs(best.left.mean - best.right.mean) > _APART, "leaves that predict different values")

    home = next((other for other in others if other.below <= point <= other.above), gap)
    slips = {
        "label-for-split" if old is not new else "wrong-leaf": best.sibling(new).mean,
        "prediction-transformed": scales.believable(lambda: g(new.mean), new.mean),
        "nearest-row": y[x.index(home.below if compare(g(point), home.new) < 0 else home.above)],
        "node-mean": best.parent.mean,
    }

    def follows() -> dict[str, dict[Exact, Exact]]:
        cuts, z = [(best, gap.mapped), *((c, gaps[c].new) for c in gaps)], g(point)
        means = {t: (c.left if compare(z, t) < 0 else c.right).mean for c, t in cuts}
        return {"new-threshold": means}

    labels = {"midpoint-mapped": gap.mapped, "old-threshold-kept": gap.old}

    def mapped() -> Number:
        mistakes = {
            "midpoint-for-mapped": gap.new,
            "old-threshold-kept": gap.old,
            "wrong-gap": [other.mapped for other in others],
            "gap-end-for-mapped": gap.ends[0],
        }
        return Number("mapped", gap.mapped, mistakes, places, low=g(x[0]), high=g(x[-1]), room=1)

    parts: Builders = {
        "new-threshold": Number(
            "new-threshold",
            gap.new,
            labels,
            places,
            weight=1 if given.told else 2,
            room=2 if given.told else 6,
            working=gap.new_working,
            conventions=["midpoints"],
        ),
        "mapped": mapped,
        "new-prediction": lambda: Number(
            "new-prediction",
            new.mean,
            {**slips, **scans.prediction_mistakes(candidates, best, new)},
            low=min(y),
            high=max(y),
            weight=2,
            room=2,
            follows=Later(follows),
        ),
        "disagree": lambda: _disagree(gap, others),
        "width": lambda: _width(gap, others),
        "why": Explain("why", weight=2),
    }
    firsts = {"": old.mean, "wrong-leaf-on-x": best.sibling(old).mean}
    leaves = slips | {"nearest-row": None}
    alone = {
        "report": lambda: _pairs("report", {"": gap.new, **labels}, new.mean, slips, y),
        "predictions": lambda: _pairs("predictions", firsts, new.mean, leaves, y),
    }
    values = {"transform": g, "places": places, "gap": gap, "old": old, "new": new}
    midpoints = [] if given.ask == "mapped" else ["midpoints"]
    return Solution.posed(
        given,
        parts,
        values | {"candidates": candidates, "best": best, "in_order": in_order},
        conventions=midpoints if given.told else ["midpoints", "score"],
        work={"rows": len(y), "scores": 0 if given.told else len(candidates)},
        sweep=Sweep(given.sample, g, point=point),
        usual=USUAL,
        alone=alone,
    )


def _disagree(gap: Gap, others: Sequence[Gap]) -> Choice:
    """The values of x that the two trees send to different leaves."""
    cuts = ordered((gap.old, gap.unmapped))
    require(gap.cuts_differ, "cuts that print differently")
    wrong = [("whole-gap", (gap.below, gap.above)), ("z-for-x", ordered((gap.mapped, gap.new)))]
    for other in (other for other in others if other.old != other.unmapped):
        wrong.append(("not-the-best", ordered((other.old, other.unmapped))))
    wrong += [("trees-agree", (gap.below, cuts[0])), ("trees-agree", (cuts[1], gap.above))]
    wrong += [("wrong-whole-gap", (other.below, other.above)) for other in others]
    wrong += [("wrong-gap-part", (other.below, other.unmapped)) for other in others]
    # The interval on z is mostly ruled out at sight. Without a name it is offered last.
    found = Choice.against("disagree", cuts, wrong).options
    options = [replace(o, mistake=None) if o.mistake == "z-for-x" else o for o in found]
    return Choice("disagree", options)


def _width(gap: Gap, others: Sequence[Gap]) -> Number:
    """The length of the interval of x on which the two trees disagree."""
    require(gap.cuts_differ, "cuts that print differently")

    def working(r: Rounding) -> float:
        cut = gap.undone(r(gap.new, scales.places(gap.g)))
        return abs(round(cut, gap.decimals) - float(gap.old))

    return Number(
        "width",
        abs(gap.unmapped - gap.old),
        {"whole-gap": gap.above - gap.below, "z-for-x": abs(gap.new - gap.mapped)},
        gap.decimals,
        working=working,
        tolerance=10.0**-gap.decimals,
        follows={"new-threshold": {g.new: abs(g.unmapped - g.old) for g in others}},
    )


def _pairs(
    name: str, firsts: dict[str, Exact], prediction: Exact, slips: Mistakes, y: Sequence[Exact]
) -> Choice:
    """Every pairing of two answers, each named by its mistake, or by "" if it is right."""
    seconds = {"": prediction}
    for slip, value in slips.items():
        # A prediction outside the range of the responses is ruled out at sight.
        plausible = value is not None and min(y) <= approximate(value) <= max(y)
        if plausible and all(abs(approximate(value - v)) > _APART for v in seconds.values()):
            seconds[slip] = value
    # Few enough pairs that the one with the other leaf is nearly always offered.
    mean, seconds = seconds.get("node-mean"), dict(islice(seconds.items(), 6 // len(firsts)))
    if name == "predictions" and mean is not None:
        # Were a leaf's mean in every pair, the pair with both would have most in common.
        firsts, seconds = firsts | {"node-mean-on-x": mean}, seconds | {"node-mean": mean}
    options = []
    for (first, a), (second, b) in product(firsts.items(), seconds.items()):
        faults = [fault for fault in (first, second) if fault]
        # The other leaf twice would leave the two leaves' pair with most in common with the rest.
        mistake = None if first == "wrong-leaf-on-x" and a == b else first or second or None
        key = ("+".join(faults) or "right").replace("node-mean-on-x+node-mean", "node-mean-twice")
        options.append(Option(key, (a, b, faults), not faults, mistake))
    return Choice(name, options)
