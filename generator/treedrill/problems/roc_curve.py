"""A tree's leaves as a ranking: ROC points, the AUC, lift, and the cutoff under unequal costs."""

from itertools import pairwise

from sympy import Rational

from treedrill.authoring import BaseLevel, Givens, Number, Settings, Solution, Stream, require
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.hidden import draw_hidden, grow
from treedrill.problems.shared.impurities import Task
from treedrill.problems.shared.posing import Builders, is_friendly, posed
from treedrill.problems.shared.ranking import (
    HALF,
    Leaf,
    auc_part,
    break_even_part,
    flagged,
    lift_part,
    running_totals,
    share,
)
from treedrill.trees.exact import ratio, rounded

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
    data = draw_hidden(rng, positives + negatives, positives, noise=3)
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
            inexact = rounded(part.answer, 3) != part.answer
            require(inexact and part.answer.q > 200, "an area to round, as most are")
        if isinstance(part, Number) and part.name == "false-rate":
            require(part.answer > 0, "some false alarms")
    return given


def solve(given: Given) -> Solution:
    leaves, alarm, miss = given.leaves, given.alarm, given.miss
    require(all(min(leaf) >= 0 < sum(leaf) for leaf in leaves), "rows in every leaf")
    require(1 < len(set(map(share, leaves))) == len(leaves) <= 26, "leaves with different shares")
    require(given.leaf in range(len(leaves)) and min(alarm, miss) > 0, "a leaf, and positive costs")
    ranked = sorted(leaves, key=share, reverse=True)
    best = ratio(alarm, alarm + miss)
    cutoff = best if given.case == "costs" else given.cutoff
    require(cutoff not in map(share, leaves), "no leaf on the cutoff")
    require(share(ranked[-1]) < cutoff < share(ranked[0]), "leaves on both sides of the cutoff")
    running = running_totals(ranked)
    (pos, neg), (hits, alarms) = running[-1], flagged(leaves, cutoff)
    count, at_half = running.index((hits, alarms)), flagged(leaves, HALF)
    require(0 < given.target <= 1, "a target that is a share")
    reached = next(k for k, (got, _) in enumerate(running) if got >= given.target * pos)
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
        "one-leaf": ratio(ranked[count - 1][1], neg),
        "miss-rate": 1 - recall,
        "share-flagged": ratio(hits + alarms, pos + neg),
        "specificity": 1 - fallout,
    }

    def cost(counts: Leaf) -> int:
        return alarm * counts[1] + miss * (pos - counts[0])

    costs = {
        "default-cutoff": cost(at_half),
        "cutoff-reversed": cost(flagged(leaves, 1 - best)),
        "leaf-short": cost(running[count - 1]),
        "leaf-over": cost(running[count + 1]),
        "costs-swapped": miss * alarms + alarm * (pos - hits),
        "misses-only": miss * (pos - hits),
        "alarms-only": alarm * alarms,
        "hits-charged": cost((hits, alarms)) + alarm * hits,
        "all-flagged": alarm * neg,
    }
    after_cutoff = {c: cost(flagged(leaves, c)) for c in (HALF, 1 - best, ratio(alarm, miss))}
    cutoffs = {
        "cutoff-reversed": 1 - best,
        "default-cutoff": HALF,
        "cost-ratio": ratio(alarm, miss),
    }
    builders: Builders = {
        "true-rate": lambda: Number("true-rate", recall, recalls, 3, high=1),
        "false-rate": lambda: Number("false-rate", fallout, fallouts, 3, high=1),
        "auc": lambda: auc_part(leaves, ranked),
        "lift": lambda: lift_part("lift", ranked, count, {"over-cutoff": precision / cutoff}),
        "needed": lambda: lift_part(
            "needed", ranked, reached, {"target-as-precision": given.target / base}
        ),
        "best-cutoff": lambda: Number("best-cutoff", best, cutoffs, 3, high=1, room=2),
        "cost": lambda: Number(
            "cost",
            cost((hits, alarms)),
            costs,
            0,
            among=range(10, cost((0, 0)), 10),
            follows={"best-cutoff": after_cutoff},
        ),
        "break-even": lambda: break_even_part(leaves[given.leaf], ranked, alarm),
    }
    require(given.ask in _ASKS[given.case], "a question that suits its case")
    parts, single = posed(builders, _USUAL[given.case], given.ask)
    values = {"ranked": ranked, "running": running, "pos": pos, "neg": neg, "cutoff": cutoff}
    values |= {"hits": hits, "alarms": alarms, "share": share, "count": count, "reached": reached}
    values |= {
        "true_rates": [ratio(got, pos) for got, _ in running],
        "false_rates": [ratio(got, neg) for _, got in running],
    }
    values |= {"heights": [ratio(a + b, 2) for (a, _), (b, _) in pairwise(running)]}
    values |= {"answers": {part.name: part.answer for part in parts if isinstance(part, Number)}}
    return Solution(parts, single, values, work={"leaves": len(leaves)})
