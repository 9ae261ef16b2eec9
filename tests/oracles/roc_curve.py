"""Works on single cases, with the AUC as the share of pairs that are ranked rightly."""

from fractions import Fraction
from itertools import combinations
from statistics import mean

HALF = Fraction(1, 2)


def scores(givens):
    """The probability of each positive, and of each negative."""
    leaves = givens["leaves"]
    return (
        [Fraction(leaf[0], sum(leaf)) for leaf in leaves for _ in range(leaf[k])] for k in (0, 1)
    )


def above(givens, cutoff):
    return [sum(p > cutoff for p in each) for each in scores(givens)]


def pairs_won(positives, negatives, tie=0.5):
    return mean(
        1.0 if p > q else tie if p == q else 0.0
        for p in map(float, positives)
        for q in map(float, negatives)
    )


def lift(givens, hits, alarms):
    pos, neg = above(givens, -1)
    return Fraction(hits, hits + alarms) / Fraction(pos, pos + neg) if hits + alarms else 0


def cost(givens, hits, alarms):
    return givens["alarm"] * alarms + givens["miss"] * (above(givens, -1)[0] - hits)


def by_cutoff(givens):
    """What each cutoff flags, from nothing up."""
    shares = sorted({p for each in scores(givens) for p in each}, reverse=True)
    return [above(givens, cutoff) for cutoff in [*shares, -1]]


def on_target(givens, groups):
    wanted = Fraction(givens.get("target", "4/5")) * above(givens, -1)[0]
    return next(k for k, (hits, _) in enumerate(groups) if hits >= wanted)


def answers(givens):
    (pos, neg), (hits, alarms) = above(givens, -1), above(givens, Fraction(givens["cutoff"]))
    leaves, groups = givens["leaves"], by_cutoff(givens)
    subsets = (way for size in range(len(leaves) + 1) for way in combinations(leaves, size))
    own = leaves[givens["leaf"]]
    return {
        "true-rate": hits / pos,
        "false-rate": alarms / neg,
        "auc": pairs_won(*scores(givens)),
        "outranks": pairs_won(*scores(givens), 0),
        "lift": lift(givens, hits, alarms),
        "needed": lift(givens, *groups[on_target(givens, groups)]),
        "best-cutoff": 1 / (1 + givens["miss"] / givens["alarm"]),
        "cost": min(cost(givens, sum(a for a, _ in w), sum(b for _, b in w)) for w in subsets),
        "break-even": givens["alarm"] * own[1] / own[0],
    }


def lift_mistakes(givens, ranked, count):
    groups = by_cutoff(givens)
    (hits, alarms), (pos, neg) = groups[count], groups[-1]
    return {
        "one-leaf": lift(givens, *ranked[count - 1]),
        "leaves-averaged": mean(lift(givens, *leaf) for leaf in ranked[:count]),
        "precision": hits / (hits + alarms),
        "leaf-short": lift(givens, *groups[count - 1]),
        "leaf-over": [lift(givens, *group) for group in groups[count + 1 : count + 2]],
        "top-leaf": lift(givens, *ranked[0]),
        "rates-divided": alarms and (hits / pos) / (alarms / neg),
    }


def mistakes(givens):
    right, leaves, alarm, miss = answers(givens), givens["leaves"], givens["alarm"], givens["miss"]
    best = Fraction(alarm, alarm + miss)
    cutoff = best if givens["case"] == "costs" else Fraction(givens["cutoff"])
    (pos, neg), (hits, alarms), usual = (
        above(givens, -1),
        above(givens, cutoff),
        above(givens, HALF),
    )
    ranked = sorted(leaves, key=lambda leaf: -leaf[0] / sum(leaf))
    lowest = [leaf for leaf in ranked if Fraction(leaf[0], sum(leaf)) > cutoff][-1]
    n, precision, groups = pos + neg, hits / (hits + alarms), by_cutoff(givens)
    taken = ranked.index(lowest) + 1
    count, own = on_target(givens, groups), leaves[givens["leaf"]]
    pooled = groups[ranked.index(own) + 1]
    misread = {"one-leaf": lowest, "leaf-short": groups[taken - 1], "leaf-over": groups[taken + 1]}
    by_count = sorted(leaves, key=lambda leaf: -leaf[0])
    by_size = ([-k for k, leaf in enumerate(by_count) for _ in range(leaf[c])] for c in (0, 1))
    own_costs = [alarm * b if k < taken else miss * a for k, (a, b) in enumerate(ranked)]
    by_place = [[-k for k, leaf in enumerate(leaves) for _ in range(leaf[c])] for c in (0, 1)]
    positives, negatives = scores(givens)
    lost = pairs_won(negatives, positives, 0)

    def without_a_leaf(tie):
        """The negatives of each leaf in turn are outranked by nothing."""
        each = ([2 if q == out else q for q in negatives] for out in set(negatives))
        return [pairs_won(positives, kept, tie) for kept in each]

    return {
        "true-rate": {
            **{name: each[0] / pos for name, each in misread.items()},
            "precision": precision,
            "all-rows": hits / n,
            "default-cutoff": usual[0] / pos,
            "miss-rate": (pos - hits) / pos,
        },
        "false-rate": {
            "among-flagged": alarms / (hits + alarms),
            "all-rows": alarms / n,
            "default-cutoff": usual[1] / neg,
            "over-positives": alarms / pos,
            **{name: each[1] / neg for name, each in misread.items()},
            "miss-rate": (pos - hits) / pos,
            "share-flagged": (hits + alarms) / n,
            "specificity": (neg - alarms) / neg,
        },
        "auc": {
            "ties-won": pairs_won(*scores(givens), 1),
            "ties-lost": pairs_won(*scores(givens), 0),
            "leaves-unsorted": pairs_won(*by_place),
            "one-point": pairs_won(*([p > HALF for p in each] for each in scores(givens))),
            "by-positives": pairs_won(*by_size),
            "accuracy": 1 - (pos - usual[0] + usual[1]) / n,
            "gini-coefficient": 2 * (right["auc"] - 0.5),
            "strip-left-out": without_a_leaf(0.5),
        },
        "outranks": {
            "ties-halved": right["auc"],
            "ties-counted": 1 - lost,
            "ties-dropped": right["outranks"] / (right["outranks"] + lost),
            "both-classified": mean(p > HALF >= q for p in positives for q in negatives),
            "losses-subtracted": right["outranks"] - lost,
            "leaves-unsorted": pairs_won(*by_place, 0),
            "pairs-left-out": without_a_leaf(0),
        },
        "lift": lift_mistakes(givens, ranked, taken),
        "needed": lift_mistakes(givens, ranked, count)
        | {"target-as-precision": Fraction(givens.get("target", "4/5")) * n / pos},
        "best-cutoff": {
            "cutoff-reversed": miss / (alarm + miss),
            "default-cutoff": 0.5,
            "cost-ratio": alarm / miss,
        },
        "cost": {
            "default-cutoff": cost(givens, *usual),
            "cutoff-reversed": cost(givens, *above(givens, Fraction(miss, alarm + miss))),
            "leaf-short": cost(givens, *groups[taken - 1]),
            "leaf-over": cost(givens, *groups[taken + 1]),
            "costs-swapped": cost({**givens, "alarm": miss, "miss": alarm}, hits, alarms),
            "leaf-left-out": [sum(own_costs) - each for each in own_costs],
            "one-price": cost({**givens, "miss": alarm}, hits, alarms),
            "misses-only": cost(givens, hits, 0),
            "alarms-only": cost(givens, pos, alarms),
            "hits-charged": cost(givens, hits, alarms + hits),
            "all-flagged": cost(givens, pos, neg),
        },
        "break-even": {
            "false-alarm-on-all": alarm * sum(own) / own[0],
            "counts-reversed": alarm * own[0] / own[1],
            "higher-leaves-pooled": alarm * pooled[1] / pooled[0],
            "whole-sample": alarm * neg / pos,
            "rates-for-counts": alarm * (own[1] / neg) / (own[0] / pos),
            "other-leaf": [alarm * b / a for a, b in leaves if a],
            "one-miss": alarm * own[1],
        },
    }
