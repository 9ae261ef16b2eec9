"""A tree's leaves as a ranking: ROC points, the AUC, lift, and the cutoff under unequal costs."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Mistakes,
    Number,
    Settings,
    Solution,
    Stream,
    require,
    retried,
)
from treedrill.problems.shared.hidden import draw_hidden, grow, leaves_of
from treedrill.problems.shared.impurities import Task
from treedrill.problems.shared.ranking import (
    HALF,
    Leaf,
    auc_part,
    break_even_part,
    flagged,
    lift_part,
    outranks_part,
    running_totals,
    share,
    strips,
)
from treedrill.trees.exact import ratio, total

# With prime totals every rate is as untidy as the wrong ones, and takes the same work.
_POSITIVES = (37, 41, 43, 47, 53, 59, 61)
_NEGATIVES = (53, 59, 61, 67, 71, 73, 79, 89, 97)
# The letters of the choices come last.
_LETTERS = "PQRSTUVWXYZFGHIJKLMNOABCDE"
_FURTHER = {"curve": "outranks", "lift": "needed", "costs": "break-even"}
_USUAL = {
    "curve": ("true-rate", "false-rate", "auc"),
    "lift": ("true-rate", "lift"),
    "costs": ("best-cutoff", "cost"),
}


class Level(BaseLevel, frozen=True):
    leaves: int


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
    ask = settings.ask(usual=_USUAL[settings.case])
    positives, negatives = rng.choice(_POSITIVES), rng.choice(_NEGATIVES)
    require(positives < negatives, "a positive class that is the rarer")
    data = draw_hidden(rng, positives + negatives, positives, noise=3)
    fit = grow(data, leaves=settings.level.leaves, min_leaf=8)
    leaves = tuple(leaf.counts for leaf in leaves_of(fit))
    require(len(leaves) == settings.level.leaves, "a tree with enough leaves")
    require(sum(0 in leaf for leaf in leaves) <= 1, "mixed leaves")
    scenario = data.scenario
    task = replace(Task.of(scenario), story=scenario.opening(labelled=True))
    action = f"{scenario.actor} will {scenario.action(labelled=True)}"
    running = running_totals(ranked := sorted(leaves, key=share, reverse=True))

    def misleading() -> tuple[Leaf, ...]:
        """An order whose area a student who does not sort could believe."""
        order = tuple(rng.shuffled(ranked))
        require(2 < 100 * (total(strips(ranked)) - total(strips(order))) < 18, "unsorted leaves")
        return order

    leaves = retried(misleading) if ask == "auc" else leaves
    able = [k for k, (a, b) in enumerate(leaves) if a and b > (a if ask == "break-even" else 0)]
    require(able, "a leaf that is in doubt")

    def with_a_cutoff() -> Given:
        alarm, cutoff = 10 * rng.integer(1, 5), ratio(rng.choice([2, 3, 4, 6, 7]), 10)
        miss, target = alarm * rng.integer(2, 6) + 10 * rng.integer(0, 2), rng.integer(10, 18)
        flags = flagged(leaves, ratio(alarm, alarm + miss) if settings.case == "costs" else cutoff)
        require(flags[1] and flags[0] < positives, "both false alarms and misses")
        added = running.index(flags) - running.index(flagged(leaves, HALF))
        require(ask != "cost" or added == 1, "costs that change the decision on one leaf")
        require(ask != "lift" or flags != running[1], "several leaves to pool")
        enough = next(each for each in running if 20 * each[0] >= target * positives)
        require(ask != "needed" or enough not in (flags, running[-1]), "two lifts that differ")
        terms = cutoff, alarm, miss, rng.choice(able), ratio(target, 20)
        return Given(leaves, *terms, task, action, ask)

    return retried(with_a_cutoff, 6)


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
    precision, base = ratio(hits, hits + alarms), ratio(pos, pos + neg)

    def rate(name: str, own: Mistakes, side: int) -> Number:
        """The share that is flagged of the positives, on `side` 0, or of the negatives."""
        counts = {
            "default-cutoff": at_half,
            "one-leaf": ranked[count - 1],
            "leaf-short": running[count - 1],
            "leaf-over": running[count + 1],
        }
        whole, flags = running[-1][side], running[count][side]
        wrong = {name: ratio(each[side], whole) for name, each in counts.items()}
        wrong |= {"all-rows": ratio(flags, pos + neg), "miss-rate": ratio(pos - hits, pos)}
        return Number(name, ratio(flags, whole), {**own, **wrong}, 3, high=1)

    fallouts = {
        "among-flagged": 1 - precision,
        "specificity": ratio(neg - alarms, neg),
        "over-positives": ratio(alarms, pos),
        "share-flagged": ratio(hits + alarms, pos + neg),
    }

    def cost(counts: Leaf) -> int:
        return alarm * counts[1] + miss * (pos - counts[0])

    least, rival = cost((hits, alarms)), {"cutoff-reversed": 1 - best, "default-cutoff": HALF}
    rival["cost-ratio"] = ratio(alarm, miss)

    def cost_part() -> Number:
        mistakes = {
            "default-cutoff": cost(at_half),
            "cutoff-reversed": cost(flagged(leaves, 1 - best)),
            "leaf-short": cost(running[count - 1]),
            "leaf-over": cost(running[count + 1]),
            "leaf-left-out": [least - min(alarm * b, miss * a) for a, b in ranked],
            "costs-swapped": miss * alarms + alarm * (pos - hits),
            "one-price": alarm * (alarms + pos - hits),
            "misses-only": miss * (pos - hits),
            "alarms-only": alarm * alarms,
            "hits-charged": least + alarm * hits,
            "all-flagged": alarm * neg,
        }
        after = {"best-cutoff": {c: cost(flagged(leaves, c)) for c in rival.values()}}
        return Number("cost", least, mistakes, 0, among=range(10, cost((0, 0)), 10), follows=after)

    parts: dict[str, Callable[[], Number]] = {
        "true-rate": lambda: rate("true-rate", {"precision": precision}, 0),
        "false-rate": lambda: rate("false-rate", fallouts, 1),
        "auc": lambda: auc_part(leaves, ranked),
        "outranks": lambda: outranks_part(leaves, ranked),
        "lift": lambda: lift_part("lift", ranked, count, {}),
        "needed": lambda: lift_part(
            "needed", ranked, reached, {"target-as-precision": given.target / base}
        ),
        "best-cutoff": lambda: Number("best-cutoff", best, rival, 3, high=1, room=2),
        "cost": cost_part,
        "break-even": lambda: break_even_part(leaves[given.leaf], ranked, alarm),
    }
    usual = _USUAL[given.case]
    require(given.ask in (*usual, _FURTHER[given.case]), "a question that suits its case")
    values = {"ranked": ranked, "running": running, "pos": pos, "neg": neg, "cutoff": cutoff}
    values |= {"hits": hits, "alarms": alarms, "share": share, "count": count, "reached": reached}
    values["rates"] = [ratio(b, neg) for _, b in running], [ratio(a, pos) for a, _ in running]
    values["heights"] = heights = [ratio(a + b, 2) for (a, _), (b, _) in pairwise(running)]
    values["pairs"] = total(b * height for (_, b), height in zip(ranked, heights, strict=True))
    values["won"] = total(b * a for (_, b), (a, _) in zip(ranked, running, strict=False))
    values |= {"letters": _LETTERS, "tags": ["", *(_LETTERS[leaves.index(k)] for k in ranked)]}
    values["prices"] = {(a, b): (alarm * b, miss * a) for a, b in leaves}
    values["sizes"] = {counts: sum(counts) for counts in running}
    values |= {"rows": pos + neg, "misses": pos - hits, "both": alarm + miss}
    values |= {"wanted": given.target * pos}
    return Solution.posed(given, parts, values, work={"leaves": len(leaves)}, usual=usual)
