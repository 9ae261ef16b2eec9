"""What each feedback sentence on a squared-error search describes, done by brute force."""

import math
from fractions import Fraction
from statistics import mean, median

from tests.oracles.basics import convention, lowest, partitions, sse


def divisor(givens, rows):
    return rows if convention(givens, "score") == "mse" else 1


def in_order(x, y):
    rows = sorted(zip(x, y, strict=True), key=lambda row: row[0])
    return [a for a, _ in rows], [b for _, b in rows]


def error(groups):
    return sum(map(sse, groups))


def winners(splits):
    """The thresholds that tie for best, lowest first."""
    return sorted(lowest({t: error(groups) for t, groups in splits.items()}))


def cut_anywhere(y, min_leaf=1):
    return min(map(error, partitions(range(len(y)), y, min_leaf).values()))


def rivals(splits):
    """The threshold that each wrong rule on the children picks; the lowest, where it ties."""
    least = min(map(error, splits.values()))
    rules = {
        "runner-up": lambda *groups: (error(groups) == least, error(groups)),
        "farthest-means": lambda left, right: -abs(mean(left) - mean(right)),
        "even-halves": lambda left, right: abs(len(left) - len(right)),
        "largest-score": lambda *groups: -error(groups),
    }
    return {name: min(splits, key=lambda t: rule(*splits[t])) for name, rule in rules.items()}


def prediction_mistakes(values, y, at):
    """For a new row with the value `at`, under the best split."""
    splits = partitions(values, y)
    (best,), thresholds = winners(splits), list(splits)
    place = thresholds.index(best)
    return {
        "wrong-leaf": mean(splits[best][at <= best]),
        "node-mean": mean(y),
        "wrong-split": [mean(leaf) for t in thresholds if t != best for leaf in splits[t]],
        "leaf-median": median(splits[best][at > best]),
        "row-on-wrong-side": [
            mean(splits[t][at > best]) for t in thresholds[max(place - 1, 0) : place + 2]
        ],
    }


def node_mistakes(y, per=1):
    return {
        "sum-for-mean": sse(y),
        "divided-by-rows": sse(y) / len(y),
        "sample-variance": sse(y) / max(len(y) - 1, 1),
        "absolute-deviations": sum(abs(value - mean(y)) for value in y) / per,
        "mean-not-subtracted": sum(value**2 for value in y) / per,
    }


def score_mistakes(givens, groups):
    everyone = [value for group in groups for value in group]
    per = divisor(givens, len(everyone))

    def around(center):
        return sum((value - center(group)) ** 2 for group in groups for value in group) / per

    def whole(value):
        return int(math.copysign(math.floor(abs(value) + Fraction(1, 2)), value))

    return {
        "sum-for-mean": error(groups),
        "mean-for-sum": sum(sse(group) / len(group) for group in groups),
        "reduction-for-remainder": (sse(everyone) - error(groups)) / per,
        "parent-mean": around(lambda _: mean(everyone)),
        "one-child": [sse(group) / per for group in groups],
        "one-child-averaged": [sse(group) / len(group) for group in groups],
        "node-averaged": sse(everyone) / len(everyone),
        "rounded-means": around(lambda group: whole(mean(group))),
        "absolute-deviations": sum(abs(v - mean(group)) for group in groups for v in group) / per,
        "row-left-out": [
            (error(groups) - sse(group) + sse(group[:k] + group[k + 1 :] or [0])) / per
            for group in groups
            for k in range(len(group))
        ],
        "divided-by-rows": error(groups) / len(everyone),
        "children-weighted": sum(len(g) * sse(g) for g in groups) / len(everyone) / per,
    }


def best_score_mistakes(givens, splits):
    best = splits[winners(splits)[0]]
    per = divisor(givens, sum(map(len, best)))
    second = score_mistakes(givens, splits[rivals(splits)["runner-up"]])
    return {
        **score_mistakes(givens, best),
        **{f"runner-up-{name}": value for name, value in second.items()},
        **{rule: error(splits[t]) / per for rule, t in rivals(splits).items()},
    }


def removed(groups):
    return sse([value for group in groups for value in group]) - error(groups)


def removal_mistakes(groups):
    node = error(groups) + removed(groups)
    rows = sum(map(len, groups))
    return {
        "remainder-for-reduction": error(groups),
        "children-weighted": node - sum(Fraction(len(g), rows) * sse(g) for g in groups),
        "one-child-subtracted": [node - sse(group) for group in groups],
        "node-for-reduction": node,
    }


def reduction_mistakes(splits):
    best = splits[winners(splits)[0]]
    second = removal_mistakes(splits[rivals(splits)["runner-up"]])
    return {
        **removal_mistakes(best),
        **{f"runner-up-{name}": value for name, value in second.items()},
        **{rule: removed(splits[t]) for rule, t in rivals(splits).items()},
    }


def wrong_winners(x, y, min_leaf=1):
    """The threshold that each wrong rule picks; the lowest, where it ties."""
    x, y = in_order(x, y)
    splits = partitions(x, y, min_leaf)
    rules = {
        "largest-jump": lambda left, right: -abs(left[-1] - right[0]),
        "mean-for-sum": lambda left, right: sse(left) / len(left) + sse(right) / len(right),
        "widest-gap": lambda left, _: x[len(left) - 1] - x[len(left)],
    }
    picks = {name: min(splits, key=lambda t: rule(*splits[t])) for name, rule in rules.items()}
    return picks | rivals(splits)
