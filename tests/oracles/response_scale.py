from fractions import Fraction

from tests.oracles.basics import lowest, sse_scores, x_and_y
from tests.oracles.scales import new_values


def answers(givens):
    x, y = x_and_y(givens["sample"])
    w = new_values(givens, y)
    if any(abs(value - round(value, 8)) > 1e-12 for value in w):
        w = [round(value, 1) for value in w]
    old, new = sse_scores(givens, x, y), sse_scores(givens, x, [Fraction(str(v)) for v in w])
    return {
        "old-score": min(old.values()),
        "new-threshold": lowest(new),
        "new-score": min(new.values()),
    }
