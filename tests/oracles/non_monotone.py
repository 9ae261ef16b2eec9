from fractions import Fraction
from statistics import mean

from tests.oracles import searches
from tests.oracles.basics import lowest, partitions, sse_scores, x_and_y
from tests.oracles.scales import left_rows, lists, mapped, new_values


def divisions(values):
    rows = frozenset(range(len(values)))
    return {frozenset({left, rows - left}) for left in left_rows(values).values()}


def answers(givens):
    x, y = x_and_y(givens["sample"])
    z = new_values(givens, x)
    steps = {
        (b > d) - (b < d)
        for a, b in zip(x, z, strict=True)
        for c, d in zip(x, z, strict=True)
        if a > c
    }
    order = "keeps" if steps == {1} else "reverses" if steps == {-1} else "breaks"
    old, new = sse_scores(givens, x, y), sse_scores(givens, z, y)
    (before,), (after,) = lowest(old), lowest(new)
    assert {
        "better": new[after] < old[before],
        "worse": new[after] > old[before],
        "same-best": new[after] == old[before] and order == "breaks",
        "merged-values": 0 in steps,
        "decreasing": order == "reverses",
        "monotone-on-data": order == "keeps",
    }[givens["case"]]
    one, other = (z, x) if givens.get("count") == "gained" else (x, z)
    return {
        "order": order,
        "count": len(divisions(one) - divisions(other)),
        "new-score": new[after],
        "left-child": lists(sorted(x[row] for row in left_rows(z)[after])),
        "both": len(divisions(x) | divisions(z)),
        "center": lambda choice: lists(safe_centers(x))(choice),
        "prediction": mean(leaves(givens, z, y, mapped(givens, point(givens)))[0]),
    }


def point(givens):
    return Fraction(givens.get("point", givens["sample"]["predictors"][0]["values"][0]))


def leaves(givens, values, y, at):
    """The responses in the leaf of the best split that takes `at`, and those in the other."""
    (threshold,) = lowest(sse_scores(givens, values, y))
    groups = partitions(values, y)[threshold]
    return groups[at > threshold], groups[at <= threshold]


def safe_centers(x):
    """The first and last center that loses a partition. Two rows swap at their midpoint."""
    crossings = {(a + b) / 2 for a in x for b in x}
    unsafe = [c for c in crossings if divisions([(v - c) ** 2 for v in x]) != divisions(x)]
    return [min(unsafe), max(unsafe)]


def mistakes(givens):
    x, y = x_and_y(givens["sample"])
    z = new_values(givens, x)
    one, other = map(divisions, (z, x) if givens.get("count") == "gained" else (x, z))
    cut_anywhere = searches.cut_anywhere(searches.in_order(z, y)[1])
    return {
        "count": {
            "theorem-misapplied": 0,
            "change-assumed": len(one),
            "kept-counted": len(one & other),
        },
        "new-score": searches.best_score_mistakes(givens, partitions(z, y))
        | {
            "theorem-misapplied": min(sse_scores(givens, x, y).values()),
            "merged-rows-cut": cut_anywhere / searches.divisor(givens, len(y)),
        },
        "both": {
            "shared-counted-twice": len(one) + len(other),
            "theorem-misapplied": len(divisions(x)),
            "sides-counted": len({*left_rows(x).values(), *left_rows(z).values()}),
            "new-only": len(divisions(z) - divisions(x)),
            "shared-left-out": len(one ^ other),
            "kept-counted": len(one & other),
        },
        "prediction": {
            "theorem-misapplied": mean(leaves(givens, x, y, point(givens))[0]),
            **searches.prediction_mistakes(z, y, mapped(givens, point(givens))),
        },
    }
