"""A tree's leaves, ranked by their share of positives: the AUC, lift, and what a leaf costs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from treedrill.authoring import Mistakes, Number, require
from treedrill.trees.exact import Exact, compare, mean, ratio, total

# A leaf's positives and negatives.
Leaf = tuple[int, int]
HALF = ratio(1, 2)


def share(leaf: Leaf) -> Exact:
    return ratio(leaf[0], sum(leaf))


def running_totals(leaves: Sequence[Leaf]) -> list[Leaf]:
    """The positives and negatives in none of the leaves, the first, the first two and so on."""
    return list(accumulate(leaves, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))


def flagged(leaves: Sequence[Leaf], cutoff: Exact) -> Leaf:
    return running_totals([leaf for leaf in leaves if compare(share(leaf), cutoff) > 0])[-1]


def strips(order: Sequence[Leaf], tie: int = 1) -> list[Exact]:
    """The areas under the ROC curve, a leaf at a time, with the leaves in this order.

    `tie` is 0, 1 or 2 for the height of a strip's left edge, middle or right edge.
    """
    running = running_totals(order)
    whole = 2 * running[-1][0] * running[-1][1]
    return [ratio((2 * a + tie * (b - a)) * (y - x), whole) for (a, x), (b, y) in pairwise(running)]


def auc_part(leaves: Sequence[Leaf], ranked: Sequence[Leaf]) -> Number:
    (pos, neg), (hits, alarms) = running_totals(leaves)[-1], flagged(leaves, HALF)
    areas = strips(ranked)
    mistakes = {
        "leaves-unsorted": total(strips(leaves)),
        "ties-won": total(strips(ranked, 2)),
        "ties-lost": total(strips(ranked, 0)),
        "one-point": total(strips([(hits, alarms), (pos - hits, neg - alarms)])),
        "by-positives": total(strips(sorted(leaves, key=lambda leaf: -leaf[0]))),
        "accuracy": ratio(hits + neg - alarms, pos + neg),
        "gini-coefficient": 2 * total(areas) - 1,
        "strip-left-out": [total(areas) - area for area in areas],
    }
    return Number(
        "auc", total(areas), mistakes, 3, high=1, room=6, working=lambda r: sum(map(r, areas))
    )


def outranks_part(leaves: Sequence[Leaf], ranked: Sequence[Leaf]) -> Number:
    """The chance that a positive has a strictly higher probability than a negative."""
    (pos, neg), (hits, alarms) = running_totals(leaves)[-1], flagged(leaves, HALF)
    areas = strips(ranked, 0)
    won, level = total(areas), total(strips(ranked, 2))
    mistakes = {
        "ties-halved": (won + level) / 2,
        "ties-counted": level,
        "ties-dropped": won / (won + 1 - level),
        "both-classified": ratio(hits * (neg - alarms), pos * neg),
        "losses-subtracted": won + level - 1,
        "leaves-unsorted": total(strips(leaves, 0)),
        "pairs-left-out": [won - area for area in areas],
    }
    return Number(
        "outranks", won, mistakes, 3, high=1, room=4, working=lambda r: sum(map(r, areas))
    )


def lift_part(name: str, ranked: Sequence[Leaf], count: int, own: Mistakes) -> Number:
    """The lift of the first `count` leaves together."""
    require(0 < count < len(ranked), "a cutoff that leaves a leaf out")
    running = running_totals(ranked)
    (hits, alarms), (pos, neg) = running[count], running[-1]
    precision, base = share(running[count]), share(running[-1])
    mistakes = {
        **own,
        "leaves-averaged": mean(map(share, ranked[:count])) / base,
        "precision": precision,
        "one-leaf": share(ranked[count - 1]) / base,
        "leaf-short": share(running[count - 1]) / base if count > 1 else None,
        "leaf-over": share(running[count + 1]) / base,
        "top-leaf": share(ranked[0]) / base,
        "rates-divided": ratio(hits * neg, alarms * pos) if alarms else None,
    }
    return Number(name, precision / base, mistakes, working=lambda r: r(precision) / r(base))


def break_even_part(leaf: Leaf, ranked: Sequence[Leaf], alarm: int) -> Number:
    require(min(leaf) > 0, "a mixed leaf")
    running = running_totals(ranked)
    (hits, alarms), (pos, neg) = running[ranked.index(leaf) + 1], running[-1]
    mistakes = {
        "false-alarm-on-all": alarm / share(leaf),
        "counts-reversed": alarm * ratio(*leaf),
        "higher-leaves-pooled": alarm * ratio(alarms, hits),
        "whole-sample": alarm * ratio(neg, pos),
        "rates-for-counts": alarm * ratio(leaf[1] * pos, leaf[0] * neg),
        "other-leaf": [alarm * ratio(b, a) for a, b in ranked if a and b],
        "one-miss": alarm * leaf[1],
    }
    return Number(
        "break-even",
        alarm * ratio(leaf[1], leaf[0]),
        mistakes,
        working=lambda r: alarm * r(leaf[1] / leaf[0], 4),
    )
