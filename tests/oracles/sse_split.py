from fractions import Fraction

from tests.oracles.basics import convention, lowest, sse, sse_scores, x_and_y


def answers(givens):
    x, y = x_and_y(givens["sample"])
    scores = sse_scores(givens, x, y, givens.get("min_leaf", 1))
    return {
        "node": sse(y) / (len(y) if convention(givens, "score") == "mse" else 1),
        "score": scores[Fraction(givens["threshold"])],
        "best-threshold": lowest(scores),
        "best-score": min(scores.values()),
    }
