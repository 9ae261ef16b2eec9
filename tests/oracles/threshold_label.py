from fractions import Fraction
from statistics import mean

from tests.oracles.basics import lowest, partitions, sse_scores, x_and_y
from tests.oracles.scales import lists, new_values


def stump(givens, x, y, point):
    (threshold,) = lowest(sse_scores(givens, x, y))
    return threshold, mean(partitions(x, y)[threshold][point > threshold])


def answers(givens):
    x, y = x_and_y(givens["sample"])
    point = Fraction(givens["point"])
    *z, new_point = new_values(givens, [*x, point])
    old_threshold, old = stump(givens, x, y, point)
    threshold, new = stump(givens, z, y, new_point)
    assert (old != new) == (givens["case"] == "switches-side")
    return {
        "new-threshold": threshold,
        "mapped": new_values(givens, [old_threshold])[0],
        "new-prediction": new,
        "predictions": lists([1, old, 2, new]),
        "report": lists([threshold, new]),
    }
