import math
from fractions import Fraction

from tests.oracles.basics import convention, fractions, partitions, sse, x_and_y


def adaboost(givens, x, y):
    weights = fractions(givens["weights"])
    misses = [
        [(value < threshold) != (label == left) for value, label in zip(x, y, strict=True)]
        for threshold in partitions(x, y)
        for left in set(y)
    ]
    error, wrong = min((sum(w * m for w, m in zip(weights, ms, strict=True)), ms) for ms in misses)
    alpha = math.log((1 - error) / error)
    raised = [w * math.exp(alpha * miss) for w, miss in zip(weights, wrong, strict=True)]
    return {"error": error, "alpha": alpha, "weight": raised[givens["row"]] / sum(raised)}


def answers(givens):
    x, y = x_and_y(givens["sample"])
    if "weights" in givens:
        return adaboost(givens, x, y)
    start = sum(y) / len(y) if convention(givens, "boosting_start") == "mean" else 0
    fitted = fractions(givens.get("fitted", [start] * len(y)))
    splits = partitions(x, [a - b for a, b in zip(y, fitted, strict=True)])
    threshold = min(splits, key=lambda t: sum(map(sse, splits[t])))
    for row, value in enumerate(x):
        leaf = splits[threshold][value > threshold]
        fitted[row] += Fraction(givens.get("shrinkage", 1)) * sum(leaf) / len(leaf)
    other = givens.get("other", 0)
    return {
        "threshold": threshold,
        "prediction": fitted[givens["row"]],
        "residual": y[other] - fitted[other],
    }
