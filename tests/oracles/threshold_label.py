from fractions import Fraction
from statistics import mean

from tests.oracles.basics import lowest, partitions, sse_scores, x_and_y
from tests.oracles.scales import ends, lists, mapped, new_values, unmapped
from tests.oracles.searches import prediction_mistakes


def stump(givens, x, y, point):
    """The best threshold, the responses in the point's leaf, and those in the other."""
    (threshold,) = lowest(sse_scores(givens, x, y))
    groups = partitions(x, y)[threshold]
    return threshold, groups[point > threshold], groups[point < threshold]


def stumps(givens):
    x, y = x_and_y(givens["sample"])
    point = Fraction(givens["point"])
    *z, new_point = new_values(givens, [*x, point])
    return stump(givens, x, y, point), stump(givens, z, y, new_point)


def answers(givens):
    x, _ = x_and_y(givens["sample"])
    (old_threshold, old, _), (threshold, new, _) = stumps(givens)
    assert (old != new) == (givens["case"] == "switches-side")
    low, high = ends(x, old_threshold)
    cut = unmapped(givens, threshold, low, high)
    return {
        "new-threshold": threshold,
        "mapped": mapped(givens, old_threshold),
        "new-prediction": mean(new),
        "predictions": lists([1, mean(old), 2, mean(new)]),
        "report": lists([threshold, mean(new)]),
        "disagree": lists(sorted([old_threshold, cut])),
        "width": abs(round(cut, 2 if high - low >= 1 else 4) - old_threshold),
    }


def mistakes(givens):
    x, y = x_and_y(givens["sample"])
    z, point = new_values(givens, x), mapped(givens, Fraction(givens["point"]))
    (old_threshold, old, _), (threshold, new, _) = stumps(givens)
    low, high = ends(x, old_threshold)
    return {
        "width": {
            "whole-gap": high - low,
            "z-for-x": abs(threshold - mapped(givens, old_threshold)),
        },
        "new-threshold": {
            "midpoint-mapped": mapped(givens, old_threshold),
            "old-threshold-kept": old_threshold,
        },
        "mapped": {
            "midpoint-for-mapped": threshold,
            "old-threshold-kept": old_threshold,
            "gap-end-for-mapped": ends(z, threshold),
            "wrong-gap": new_values(givens, partitions(x, y)),
        },
        "new-prediction": {
            "label-for-split": mean(old),
            **prediction_mistakes(z, y, point),
            "prediction-transformed": mapped(givens, mean(new)),
            "nearest-row": min(zip(z, y, strict=True), key=lambda row: abs(row[0] - point))[1],
        },
    }
