import math
from collections import Counter
from fractions import Fraction
from statistics import mean, median

from tests.oracles.basics import cells, convention, sse
from tests.oracles.given_trees import edges_misread, reached, rows_of
from tests.oracles.impurities import node, node_mistakes, score, split_mistakes


def grouped(givens, tree, depth=None):
    """The responses by the way to their leaf, or to that depth, from left to right."""
    sample, found = givens["sample"], {}
    for row, y in zip(rows_of(sample["predictors"]), cells(sample["response"]), strict=True):
        found.setdefault(reached(tree, row)[1][:depth], []).append(y)
    return dict(sorted(found.items(), reverse=True))


def counts(givens, groups):
    classes = sorted(set(givens["sample"]["response"]["labels"]))
    return [[group.count(label) for label in classes] for group in groups]


def error(givens, groups):
    """The tree's SSE, MSE or weighted impurity with these leaves."""
    if givens["measure"] != "squared-error":
        return score(givens, givens["measure"], counts(givens, groups))
    return sum(map(sse, groups)) / per(givens)


def per(givens):
    return len(cells(givens["sample"]["response"])) if convention(givens, "score") == "mse" else 1


def answers(givens):
    tree, measure, k = (
        givens["tree"],
        givens.get("measure", "prediction"),
        givens.get("leaf", 1) - 1,
    )
    groups, y = grouped(givens, tree), cells(givens["sample"]["response"])
    leaves = list(groups.values())
    if measure == "prediction":
        found = {"leaf-mean": mean(leaves[k]), "missing": y[givens.get("hidden", 0) - 1]}
        for row in rows_of(givens.get("new", ())):
            found["prediction"] = mean(groups[reached(tree, row)[1]])
        return found
    merged = [*leaves[:k], [v for leaf in leaves[k : k + 2] for v in leaf], *leaves[k + 2 :]]
    whole = error(givens, leaves)
    found = {"pruned": error(givens, merged) - whole}
    if measure == "squared-error":
        return found | {"leaf-mean": mean(leaves[k]), "squared-error": whole}
    each = [node(givens, measure, c) for c in counts(givens, leaves)]
    return found | {
        "leaf-impurity": each[k],
        "impurity": sum(each) if givens.get("summed") else whole,
        "errors": sum(sum(c) - max(c) for c in counts(givens, leaves)),
    }


def misgrouped(givens, way, misread_way):
    """The lists of responses that each mistake may put in the leaf."""
    tree, sample = givens["tree"], givens["sample"]
    groups, last = grouped(givens, tree), tree
    for turn in way[:-1]:
        last = last["yes" if turn == "y" else "no"]
    own, parent = groups[way], grouped(givens, tree, len(way) - 1)[way[:-1]]
    return {
        "threshold-side": [grouped(givens, edges_misread(tree)).get(misread_way, own)],
        "last-rule-only": [grouped(givens, last | {"yes": {}, "no": {}})[way[-1]]],
        "stopped-early": [parent],
        "all-rows": [cells(sample["response"])],
        "other-leaf": list(groups.values()),
        "row-missed": [own[:i] + own[i + 1 :] or own for i in range(len(own))],
        "row-added": [[*own, value] for value in Counter(parent) - Counter(own)],
    }


def each_of(wrong, statistic):
    return {name: list(map(statistic, groups)) for name, groups in wrong.items()}


def mean_mistakes(givens, way, misread_way):
    own = grouped(givens, givens["tree"])[way]
    return each_of(misgrouped(givens, way, misread_way), mean) | {"median": median(own)}


def missing_mistakes(givens):
    tree, sample, k = givens["tree"], givens["sample"], givens["hidden"] - 1
    way = reached(tree, rows_of(sample["predictors"])[k])[1]
    lost, own = cells(sample["response"])[k], grouped(givens, tree)[way]
    predicted, others = mean(own), (sum(own) - lost) / (len(own) - 1)
    misread = edges_misread(tree)

    def solved(group):
        return len(group) * predicted - (sum(group) - lost)

    landed = reached(misread, rows_of(sample["predictors"])[k])[1]
    return each_of(misgrouped(givens, way, landed), solved) | {
        "mean-of-two": solved([others, lost]),
        "prediction-for-response": predicted,
        "others-mean": others,
        "own-row-uncounted": (len(own) - 1) * (predicted - others),
    }


def around(values, center):
    return sum((value - center) ** 2 for value in values)


def sse_mistakes(givens, leaves, pair):
    tree, y, n = givens["tree"], cells(givens["sample"]["response"]), per(givens)
    total, both = sum(map(sse, leaves)), [v for leaf in pair for v in leaf]
    kept, means = sum(map(sse, pair)), [mean(leaf) for leaf in pair]
    return {
        "squared-error": {
            "threshold-side": error(givens, grouped(givens, edges_misread(tree)).values()),
            "first-split-only": error(givens, grouped(givens, tree, 1).values()),
            "overall-mean": sse(y) / n,
            "reduction-for-remainder": (sse(y) - total) / n,
            "absolute-deviations": sum(abs(v - mean(leaf)) for leaf in leaves for v in leaf) / n,
            "leaf-left-out": [(total - sse(leaf)) / n for leaf in leaves],
            "rounded-means": sum(around(g, math.floor(mean(g) + Fraction(1, 2))) for g in leaves)
            / n,
            "size-weighted": sum(len(leaf) * sse(leaf) for leaf in leaves) / n,
            "leaf-averages": sum(sse(leaf) / len(leaf) for leaf in leaves),
            "sum-for-mean": total,
            "divided-by-rows": total / len(y),
        },
        "pruned": {
            "merged-for-rise": sse(both) / n,
            "leaves-for-rise": kept / n,
            "total-for-rise": (total - kept + sse(both)) / n,
            "means-averaged": (around(both, mean(means)) - kept) / n,
            "gap-squared": (means[0] - means[-1]) ** 2 / n,
            "sizes-left-out": around(means, mean(both)) / n,
            "one-leaf-moved": [(around(leaf, mean(both)) - sse(leaf)) / n for leaf in pair],
            "one-leaf-subtracted": [(sse(both) - sse(leaf)) / n for leaf in pair],
        },
    }


def impurity_mistakes(givens, leaves, way, k):
    measure, right = givens["measure"], answers(givens)
    y, each = cells(givens["sample"]["response"]), counts(givens, leaves)
    misread = grouped(givens, edges_misread(givens["tree"]))
    unit = 1 if convention(givens, "weights") == "counts" else Fraction(1, len(y))
    pair = each[k : k + 2]
    sizes, mixes = [sum(c) for c in pair], [node(givens, measure, c) for c in pair]
    merged = node(givens, measure, [sum(c) for c in zip(*pair, strict=True)])

    def rise(weights):
        return unit * (
            sum(sizes) * merged - sum(w * v for w, v in zip(weights, mixes, strict=False))
        )

    return {
        "leaf-impurity": node_mistakes(givens, measure, each[k])
        | each_of(
            misgrouped(givens, way, way), lambda g: node(givens, measure, counts(givens, [g])[0])
        ),
        "impurity": split_mistakes(givens, measure, each)[0]
        | {"threshold-side": error(givens, misread.values())}
        | {"first-split-only": error(givens, grouped(givens, givens["tree"], 1).values())},
        "errors": {
            "right-for-wrong": sum(map(max, each)),
            "root-errors": len(y) - max(map(y.count, y)),
        },
        "pruned": {
            "one-leaf-moved": [unit * n * (merged - v) for n, v in zip(sizes, mixes, strict=True)],
            "shares-of-pair": rise(sizes) / unit / sum(sizes),
            "merged-for-rise": rise([0, 0]),
            "total-for-rise": right["impurity"] + right["pruned"],
            "unweighted-mean": rise([sum(sizes) / 2] * 2),
            "one-leaf-subtracted": [rise([sizes[0], 0]), rise([0, sizes[-1]])],
            "weights-swapped": rise(sizes[::-1]),
            "every-split-removed": error(givens, [y]) - right["impurity"],
        },
    }


def mistakes(givens):
    tree, measure, k = (
        givens["tree"],
        givens.get("measure", "prediction"),
        givens.get("leaf", 1) - 1,
    )
    groups = grouped(givens, tree)
    leaves, way = list(groups.values()), list(groups)[k]
    if measure in ("gini", "entropy"):
        return with_misread_rise(givens, way, impurity_mistakes(givens, leaves, way, k))
    found = {"leaf-mean": mean_mistakes(givens, way, way)}
    for row in rows_of(givens.get("new", ())):
        ways = (reached(each, row)[1] for each in (tree, edges_misread(tree)))
        found["prediction"] = mean_mistakes(givens, *ways)
    if "hidden" in givens:
        found["missing"] = missing_mistakes(givens)
    if measure == "prediction":
        return found
    return with_misread_rise(givens, way, found | sse_mistakes(givens, leaves, leaves[k : k + 2]))


def with_misread_rise(givens, way, found):
    before, after = grouped(givens, edges_misread(givens["tree"])), {}
    for own, group in before.items():
        after.setdefault(way[:-1] if own[:-1] == way[:-1] else own, []).extend(group)
    rise = error(givens, after.values()) - error(givens, before.values())
    return found | {"pruned": found["pruned"] | {"threshold-side": rise}}
