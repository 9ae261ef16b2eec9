from fractions import Fraction

from tests.oracles.basics import convention, impurity
from tests.oracles.impurities import node_mistakes


def measure(name, percent, log="2"):
    return impurity(name, [percent, 100 - percent], log)


def gini(percent):
    return measure("gini", percent)


def left_weight(parent, left, right):
    """By search: the mixture of the children that has the parent's share."""
    mixtures = (Fraction(k, right - left) for k in range(right - left))
    return next(w for w in mixtures if w * left + (1 - w) * right == parent)


def after(name, split, weight):
    return weight * measure(name, split[0]) + (1 - weight) * measure(name, split[1])


def answers(givens):
    parent, splits = givens["parent"], givens["splits"]
    weight = left_weight(parent, *splits[0])
    height = after("gini", splits[0], weight)
    names = ["entropy", "gini", "error"]
    downward = sorted(names, key=lambda name: -measure(name, 30, convention(givens, "log")))
    flat = [
        f"{split[0]}-{split[1]}"
        for split in splits
        for w in [left_weight(parent, *split)]
        if after("error", split, w) == measure("error", parent)
        and after("gini", split, w) < gini(parent)
    ]
    side = range(51, 100) if givens["share"] > 50 else range(1, 50)
    return {
        "identify": "".join(givens["letters"][downward.index(name)] for name in names),
        "convert": gini(givens["error"]),
        "share": next(k / 100 for k in side if gini(k) == gini(givens["share"])),
        "flat": lambda choice: choice["option"] in flat,
        "parent": gini(parent),
        "weight": weight,
        "height": height,
        "decrease": gini(parent) - height,
        "chord": gini(parent) - height,
    }


def gini_mistakes(givens, percent):
    return node_mistakes(givens, "gini", [percent, 100 - percent])


def mistakes(givens):
    right, split = answers(givens), givens["splits"][0]
    parent, height = right["parent"], right["height"]
    weights = {
        "unweighted": 0.5,
        "weights-swapped": 1 - right["weight"],
        "share-as-weight": givens["parent"] / 100,
    }
    heights = {name: after("gini", split, weight) for name, weight in weights.items()}
    stated = gini(givens["share"])
    smaller = {
        "read-as-error": stated,
        "straight-line": stated / 2,
        "no-root": 0.5 - (0.5 - stated) / 2,
        "two-dropped": 0.5 - (0.5 - stated) ** 0.5,
    }
    last = {"relative": (parent - height) / parent, "from-peak": 0.5 - height}
    shares = {name: 1 - p if givens["share"] > 50 else p for name, p in smaller.items()}
    return {
        "convert": gini_mistakes(givens, givens["error"])
        | {
            "error-shared": gini(Fraction(givens["error"], 2)),
            "measured-from-half": gini(50 + givens["error"]),
        },
        "share": shares
        | {"other-root": 1 - right["share"], "distance-for-share": ((0.5 - stated) / 2) ** 0.5},
        "parent": gini_mistakes(givens, givens["parent"]),
        "weight": weights,
        "height": heights,
        "decrease": last,
        "chord": {
            **{name: parent - value for name, value in heights.items()},
            "chord-reported": height,
            **last,
            "one-child": [parent - gini(child) for child in split],
        },
    }
