from collections import Counter
from fractions import Fraction

from tests.oracles.basics import convention, impurity


def answers(givens):
    def cost(held):
        if len(held) == 1:
            return Fraction(held[0])
        rows = sum(givens["contents"][0][0]) if convention(givens, "weights") == "share" else 1
        return impurity("gini", held) * sum(held) / rows

    def visit(node, contents):
        own = cost(next(contents))
        if "yes" in node:
            rest = visit(node["yes"], contents) + visit(node["no"], contents)
            scores[node["predictor"]] += (own - rest) / len(givens["trees"])
        return own

    scores = Counter()
    for tree, contents in zip(givens["trees"], givens["contents"], strict=True):
        visit(tree, iter(contents))
    score = scores[givens["target"]]
    return {
        "importance": score,
        "share": 100 * score / sum(scores.values()),
        "top": max(scores, key=scores.get),
    }
