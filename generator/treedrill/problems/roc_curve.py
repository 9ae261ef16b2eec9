"""A tree's leaves as a ranking: ROC points, the AUC, lift, and the cutoff under unequal costs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from sympy import Rational

from treedrill.authoring import BaseLevel, Givens, Number, Settings, Solution, Stream, require
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.hidden import draw_hidden, grow
from treedrill.problems.shared.impurities import Task
from treedrill.problems.shared.posing import Builders, is_friendly, posed
from treedrill.trees.exact import Exact, ratio, total

# A leaf's positives and negatives.
Leaf = tuple[int, int]
# Class totals that make every rate a short decimal.
_TOTALS = ((25, 50), (40, 50), (40, 100), (50, 100), (50, 125), (40, 125))
_ASKS = {
    "curve": ("false-rate", "auc"),
    "lift": ("lift", "needed"),
    "costs": ("cost", "break-even"),
}
_USUAL = {
    "curve": ("true-rate", "false-rate", "auc"),
    "lift": ("true-rate", "lift"),
    "costs": ("best-cutoff", "cost"),
}
_HALF = ratio(1, 2)


class Level(BaseLevel, frozen=True):
    leaves: int
    asks: tuple[str, ...]


class Given(Givens, frozen=True):
    """`alarm` and `miss` are the costs of the two errors. `leaf` counts from 0."""

    leaves: tuple[Leaf, ...]
    cutoff: Rational
    alarm: int
    miss: int
    leaf: int
    target: Rational = Rational(4, 5)
    task: Task = Task()
    action: str = "the analyst will review it"
    ask: str = "auc"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    ask = draw_ask(settings, [a for a in settings.level.asks if a not in _ASKS[settings.case]])
    positives, negatives = rng.choice(_TOTALS)
    data = draw_hidden(rng, positives + negatives, positives, noise=1.6)
    fit = grow(data, leaves=settings.level.leaves, min_leaf=8)
    leaves = tuple((f.total, f.n - f.total) for f in fit.walk() if not f.children)
    require(len(leaves) == settings.level.leaves, "a tree with enough leaves")
    require(sum(0 in leaf for leaf in leaves) <= 1, "mixed leaves")
    scenario, alarm = data.scenario, 10 * rng.integer(1, 5)
    cutoff, miss = (
        ratio(rng.choice([2, 3, 4, 6, 7]), 10),
        alarm * rng.integer(2, 6) + 10 * rng.integer(0, 2),
    )
    task = Task(scenario.outcome.levels[:2], scenario.outcome.name, scenario.nouns, scenario.story)
    action = f"{scenario.actor} will {scenario.action(labelled=True)}"
    leaf = rng.choice([k for k, counts in enumerate(leaves) if 0 not in counts])
    require(ask != "break-even" or leaves[leaf][0] < leaves[leaf][1], "a leaf that is in doubt")
    target = ratio(rng.integer(10, 18), 20)
    given = Given(leaves, cutoff, alarm, miss, leaf, target, task, action, ask, case=settings.case)
    solution = solve(given)
    for part in solution.parts if settings.style == "free" else [solution.single]:
        if isinstance(part, Number) and part.name in ("lift", "needed"):
            require(is_friendly(part.answer), "a friendly fraction")
        if isinstance(part, Number) and part.name == "auc":
            require(part.answer.q > 200, "an area that has to be rounded, as most do")
        if isinstance(part, Number) and part.name == "false-rate":
            require(part.answer > 0, "some false alarms")
    return given


def _share(leaf: Leaf) -> Exact:
    return ratio(leaf[0], sum(leaf))


def _running(leaves: Sequence[Leaf]) -> list[Leaf]:
    """The positives and negatives in none of the leaves, the first, the first two and so on."""
    return list(accumulate(leaves, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))


def _flagged(leaves: Sequence[Leaf], cutoff: Exact) -> Leaf:
    return _running([leaf for leaf in leaves if _share(leaf) > cutoff])[-1]


def solve(given: Given) -> Solution:
    leaves, alarm, miss = given.leaves, given.alarm, given.miss
    require(all(min(leaf) >= 0 < sum(leaf) for leaf in leaves), "rows in every leaf")
    require(1 < len(set(map(_share, leaves))) == len(leaves) <= 26, "leaves with different shares")
    require(given.leaf in range(len(leaves)) and min(alarm, miss) > 0, "a leaf, and positive costs")
    ranked = sorted(leaves, key=_share, reverse=True)
    best = ratio(alarm, alarm + miss)
    cutoff = best if given.case == "costs" else given.cutoff
    require(cutoff not in map(_share, leaves), "no leaf on the cutoff")
    require(_share(ranked[-1]) < cutoff < _share(ranked[0]), "leaves on both sides of the cutoff")
    running = _running(ranked)
    (pos, neg), (hits, alarms) = running[-1], _flagged(leaves, cutoff)
    last, at_half = ranked[running.index((hits, alarms)) - 1], _flagged(leaves, _HALF)
    recall, fallout, precision = ratio(hits, pos), ratio(alarms, neg), ratio(hits, hits + alarms)
    base = ratio(pos, pos + neg)
    recalls = {
        "precision": precision,
        "all-rows": ratio(hits, pos + neg),
        "default-cutoff": ratio(at_half[0], pos),
        "miss-rate": 1 - recall,
    }
    fallouts = {
        "among-flagged": 1 - precision,
        "all-rows": ratio(alarms, pos + neg),
        "default-cutoff": ratio(at_half[1], neg),
        "over-positives": ratio(alarms, pos),
        "one-leaf": ratio(last[1], neg),
        "miss-rate": 1 - recall,
        "share-flagged": ratio(hits + alarms, pos + neg),
        "specificity": 1 - fallout,
    }
    lifts = {
        "precision": precision,
        "top-leaf": _share(ranked[0]) / base,
        "one-leaf": _share(last) / base,
        "default-cutoff": _share(at_half) / base if any(at_half) else None,
        "rates-divided": recall / fallout if alarms else None,
        "over-cutoff": precision / cutoff,
        "extra-only": precision / base - 1,
    }

    def cost(flagged: Leaf) -> int:
        return alarm * flagged[1] + miss * (pos - flagged[0])

    costs = {
        "default-cutoff": cost(at_half),
        "cutoff-reversed": cost(_flagged(leaves, 1 - best)),
        "costs-swapped": miss * alarms + alarm * (pos - hits),
        "misses-only": miss * (pos - hits),
        "alarms-only": alarm * alarms,
        "hits-charged": cost((hits, alarms)) + alarm * hits,
        "all-flagged": alarm * neg,
    }
    after_cutoff = {c: cost(_flagged(leaves, c)) for c in (_HALF, 1 - best, ratio(alarm, miss))}
    cutoffs = {
        "cutoff-reversed": 1 - best,
        "default-cutoff": _HALF,
        "cost-ratio": ratio(alarm, miss),
    }
    builders: Builders = {
        "true-rate": lambda: Number("true-rate", recall, recalls, 3, high=1),
        "false-rate": lambda: Number("false-rate", fallout, fallouts, 3, high=1),
        "auc": lambda: _auc(leaves, ranked),
        "lift": lambda: Number(
            "lift", precision / base, lifts, working=lambda r: r(precision) / r(base)
        ),
        "needed": lambda: _needed(leaves, ranked, given.target),
        "best-cutoff": lambda: Number("best-cutoff", best, cutoffs, 3, high=1, room=2),
        "cost": lambda: Number(
            "cost",
            cost((hits, alarms)),
            costs,
            0,
            among=range(10, cost((0, 0)), 10),
            follows={"best-cutoff": after_cutoff},
        ),
        "break-even": lambda: _break_even(leaves[given.leaf], ranked, alarm),
    }
    require(given.ask in _ASKS[given.case], "a question that suits its case")
    parts, single = posed(builders, _USUAL[given.case], given.ask)
    values = {"ranked": ranked, "running": running, "pos": pos, "neg": neg, "cutoff": cutoff}
    values |= {"hits": hits, "alarms": alarms, "share": _share}
    values |= {
        "true_rates": [ratio(got, pos) for got, _ in running],
        "false_rates": [ratio(got, neg) for _, got in running],
    }
    values |= {"heights": [ratio(a + b, 2) for (a, _), (b, _) in pairwise(running)]}
    values |= {"answers": {part.name: part.answer for part in parts if isinstance(part, Number)}}
    values |= {
        "reached": next(k for k, (got, _) in enumerate(running) if got >= given.target * pos)
    }
    return Solution(parts, single, values, work={"leaves": len(leaves)})


def _auc(leaves: Sequence[Leaf], ranked: Sequence[Leaf]) -> Number:
    pos, neg = _running(leaves)[-1]

    def strips(order: Sequence[Leaf], tie: Exact = _HALF) -> list[Exact]:
        steps = pairwise(_running(order))
        return [(a + tie * (b - a)) * ratio(y - x, pos * neg) for (a, x), (b, y) in steps]

    area, (hits, alarms) = total(strips(ranked)), _flagged(leaves, _HALF)
    mistakes = {
        "ties-won": total(strips(ranked, Rational(1))),
        "ties-lost": total(strips(ranked, Rational(0))),
        "leaves-unsorted": total(strips(leaves)),
        "one-point": total(strips([(hits, alarms), (pos - hits, neg - alarms)])),
        "accuracy": ratio(hits + neg - alarms, pos + neg),
        "gini-coefficient": 2 * area - 1,
    }
    return Number(
        "auc", area, mistakes, 3, high=1, room=6, working=lambda r: sum(map(r, strips(ranked)))
    )


def _needed(leaves: Sequence[Leaf], ranked: Sequence[Leaf], target: Exact) -> Number:
    """The lift of the fewest leaves, from the top, that hold the target share of the positives."""
    running = _running(ranked)
    (pos, _), base = running[-1], _share(running[-1])
    count = next(k for k, (hits, _) in enumerate(running) if hits >= target * pos)
    require(0 < count < len(ranked), "a target that leaves a leaf out")
    precision = _share(running[count])
    unsorted = next(found for found in _running(leaves) if found[0] >= target * pos)
    mistakes = {
        "leaf-short": _share(running[count - 1]) / base if count > 1 else None,
        "leaf-over": _share(running[count + 1]) / base,
        "leaves-unsorted": _share(unsorted) / base,
        "one-leaf": _share(ranked[count - 1]) / base,
        "precision": precision,
        "target-as-precision": target / base,
        "top-leaf": _share(ranked[0]) / base,
    }
    return Number("needed", precision / base, mistakes, working=lambda r: r(precision) / r(base))


def _break_even(leaf: Leaf, ranked: Sequence[Leaf], alarm: int) -> Number:
    require(min(leaf) > 0, "a mixed leaf")
    running = _running(ranked)
    (hits, alarms), (pos, neg) = running[ranked.index(leaf) + 1], running[-1]
    mistakes = {
        "false-alarm-on-all": alarm / _share(leaf),
        "counts-reversed": alarm * ratio(*leaf),
        "higher-leaves-pooled": alarm * ratio(alarms, hits),
        "whole-sample": alarm * ratio(neg, pos),
        "rates-for-counts": alarm * ratio(leaf[1] * pos, leaf[0] * neg),
        "one-miss": alarm * leaf[1],
    }
    return Number(
        "break-even",
        alarm * ratio(leaf[1], leaf[0]),
        mistakes,
        working=lambda r: alarm * r(leaf[1] / leaf[0], 4),
    )
