import math
from itertools import product

from tests.oracles.basics import class_counts, convention, lowest
from tests.oracles.impurities import node, node_mistakes, score, split_mistakes


def columns(givens):
    sample = givens["sample"]
    xs = [column["labels"] for column in sample["predictors"]]
    return xs, xs[givens.get("chosen", 0)], sample["response"]["labels"]


def children(x, y):
    rows = list(zip(x, y, strict=True))
    return [[rows.count((a, b)) for b in sorted(set(y))] for a in sorted(set(x))]


def entropy(givens, labels):
    return node(givens, "entropy", class_counts(labels))


def gain(givens, x, y):
    """The mutual information of the predictor and the class."""
    return entropy(givens, x) + entropy(givens, y) - entropy(givens, zip(x, y, strict=True))


def ratio(givens, x, y):
    return gain(givens, x, y) / entropy(givens, x)


def groupings(x, y):
    levels, found = sorted(set(x)), {}
    for sides in product((0, 1), repeat=len(levels)):
        side = dict(zip(levels, sides, strict=True))
        if 0 < sum(sides) < len(sides):
            sets = tuple(tuple(level for level in levels if side[level] == k) for k in (0, 1))
            found[sets] = children([side[level] for level in x], y)
    return found


def answers(givens):
    xs, x, y = columns(givens)
    if givens["case"] == "subset":
        scores = {
            " against ".join("{" + ", ".join(side) + "}" for side in sets): score(givens, "gini", c)
            for sets, c in groupings(x, y).items()
        }
        return {
            "node": node(givens, "gini", class_counts(y)),
            "grouping": lambda choice: choice["text"] in lowest(scores),
            "best-score": min(scores.values()),
            "one-level": score(givens, "gini", children([a == givens.get("level") for a in x], y)),
        }
    ranked = [(gain if givens["case"] == "attribute" else ratio)(givens, each, y) for each in xs]
    found = {
        "node": entropy(givens, y),
        "information": entropy(givens, x),
        "ratio": ratio(givens, x, y),
        "needed": ratio(givens, x, y) * entropy(givens, xs[1]),
        "attribute": givens["sample"]["predictors"][ranked.index(max(ranked))]["name"],
        "best-gain": max(gain(givens, each, y) for each in xs),
        "best-ratio": max(ratio(givens, each, y) for each in xs),
    }
    for suffix, each in (("", x), ("-a", xs[0]), ("-b", xs[1])):
        found[f"gain{suffix}"] = gain(givens, each, y)
        found[f"weighted{suffix}"] = entropy(givens, y) - gain(givens, each, y)
    return found


def subset_mistakes(givens, x, y):
    every = groupings(x, y)
    scores = {sets: score(givens, "gini", counts) for sets, counts in every.items()}
    each_level = {"child-for-each-level": score(givens, "gini", children(x, y))}
    found = {
        "node": node_mistakes(givens, "gini", class_counts(y)),
        "best-score": {
            **split_mistakes(givens, "gini", every[min(scores, key=scores.get)])[0],
            **each_level,
            "one-level-only": min(v for sets, v in scores.items() if len(sets[0]) == 1),
            "largest-impurity": max(scores.values()),
            "not-the-best": list(scores.values()),
        },
    }
    if level := givens.get("level"):
        alone = children([a == level for a in x], y)
        found["one-level"] = split_mistakes(givens, "gini", alone)[0] | each_level
    return found


def gain_mistakes(givens, x, y):
    found = split_mistakes(givens, "entropy", children(x, y))[1]
    if len(set(x)) == len(x):
        found |= node_mistakes(givens, "entropy", class_counts(y)) | {"nothing-gained": 0}
    found["divided-by-information"] = ratio(givens, x, y)
    return found | {"information-for-gain": entropy(givens, x)}


def ratio_mistakes(givens, x, y):
    top, spread, parent = gain(givens, x, y), entropy(givens, x), entropy(givens, y)
    other_base = node_mistakes(givens, "entropy", class_counts(x))["wrong-base"]
    plain = [node(givens, "entropy", counts) for counts in children(x, y)]
    return {
        "gain-for-ratio": top,
        "divided-by-parent": top / parent,
        "remainder-over-information": (parent - top) / spread,
        "divided-by-levels": top / len(set(x)),
        "bases-mixed": top / other_base,
        "gain-in-other-base": split_mistakes(givens, "entropy", children(x, y))[1]["wrong-base"]
        / spread,
        "parent-taken-as-even": (entropy(givens, set(y)) - (parent - top)) / spread,
        "information-for-ratio": spread,
        "multiplied-by-information": top * spread,
        "unweighted-mean": (parent - sum(plain) / len(plain)) / spread,
        "parent-over-information": parent / spread,
    }


def mistakes(givens):
    xs, x, y = columns(givens)
    if givens["case"] == "subset":
        return subset_mistakes(givens, x, y)
    # A gain weights by shares, whatever the paper's convention.
    givens = givens | {"conventions": {"log": convention(givens, "log")}}
    base = 2 if convention(givens, "log") == "2" else math.e
    gains, ratios = ([of(givens, each, y) for each in xs] for of in (gain, ratio))
    target, rival = ratio(givens, x, y), xs[1]
    found = {
        "node": node_mistakes(givens, "entropy", class_counts(y)),
        "ratio": ratio_mistakes(givens, x, y),
        "best-ratio": ratio_mistakes(givens, xs[ratios.index(max(ratios))], y)
        | {"another-predictor": ratios},
        "best-gain": gain_mistakes(givens, xs[gains.index(max(gains))], y)
        | {"another-predictor": gains},
        "information": {
            **node_mistakes(givens, "entropy", class_counts(x)),
            "classes-for-sizes": entropy(givens, y),
            "children-for-sizes": score(givens, "entropy", children(x, y)),
            "equal-children": math.log(len(set(x)), base),
            "cells-for-sizes": entropy(givens, zip(x, y, strict=True)),
            "gain-for-information": gain(givens, x, y),
        },
        "needed": {
            "ratio-for-gain": target,
            "gains-matched": gain(givens, x, y),
            "ratio-divided": target / entropy(givens, rival),
            "equal-children": target * math.log(len(set(rival)), base),
            "classes-for-sizes": target * entropy(givens, y),
            "divided-by-levels": gain(givens, x, y) / len(set(x)) * len(set(rival)),
            "present-gain": gains[1],
        },
    }
    for suffix, each in (("", x), ("-a", xs[0]), ("-b", xs[1])):
        found[f"weighted{suffix}"] = split_mistakes(givens, "entropy", children(each, y))[0]
        found[f"gain{suffix}"] = gain_mistakes(givens, each, y)
    return found
