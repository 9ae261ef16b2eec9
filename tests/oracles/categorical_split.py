from itertools import product

from tests.oracles.basics import class_counts, lowest
from tests.oracles.impurities import node, score_of_labels


def answers(givens):
    sample = givens["sample"]
    y, chosen = sample["response"]["labels"], sample["predictors"][givens.get("chosen", 0)]
    if givens["case"] == "subset":
        return subset(givens, chosen["labels"], y)

    def entropy(labels):
        return node(givens, "entropy", class_counts(labels))

    # The gain is the mutual information of the predictor and the class.
    gains, ratios = {}, {}
    for column in sample["predictors"]:
        x, name = column["labels"], column["name"]
        gains[name] = entropy(x) + entropy(y) - entropy(zip(x, y, strict=True))
        ratios[name] = gains[name] / entropy(x)
    ranked = gains if givens["case"] == "attribute" else ratios
    return {
        "node": entropy(y),
        "gain": gains[chosen["name"]],
        "ratio": ratios[chosen["name"]],
        "attribute": max(ranked, key=ranked.get),
        "best-gain": max(gains.values()),
        "best-ratio": max(ratios.values()),
    }


def subset(givens, x, y):
    levels, scores = sorted(set(x)), {}
    for sides in product((0, 1), repeat=len(levels)):
        side = dict(zip(levels, sides, strict=True))
        groups = [[b for a, b in zip(x, y, strict=True) if side[a] == k] for k in (0, 1)]
        if all(groups):
            sets = (", ".join(level for level in levels if side[level] == k) for k in (0, 1))
            scores["{%s} against {%s}" % tuple(sets)] = score_of_labels(givens, "gini", groups)  # noqa: UP031
    return {
        "node": node(givens, "gini", class_counts(y)),
        "grouping": lambda choice: choice["text"] in lowest(scores),
        "best-score": min(scores.values()),
    }
