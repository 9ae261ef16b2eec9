import math
from fractions import Fraction
from itertools import pairwise

from tests.oracles.basics import cells, convention, sse

TRANSFORMS = {
    "": lambda x: x,
    "x^2": lambda x: x * x,
    "sqrt(x)": math.sqrt,
    "log(x)": math.log,
    "2x + 5": lambda x: 2 * x + 5,
}


def sides(rows, axis, at):
    return [r for r in rows if r[axis] < at], [r for r in rows if r[axis] > at]


def error(groups):
    return sum(sse([row[2] for row in rows]) for rows in groups)


def best(rows):
    splits = [
        (axis, (low + high) / 2)
        for axis in (0, 1)
        for low, high in pairwise(sorted({row[axis] for row in rows}))
    ]
    return min(splits, key=lambda split: error(sides(rows, *split)))


def leaves(rows, root):
    return [leaf for child in sides(rows, *root) for leaf in sides(child, *best(child))]


def answers(givens):
    first, second = map(cells, givens["sample"]["predictors"])
    first = map(TRANSFORMS[givens.get("transform", "")], first)
    rows = list(zip(first, second, cells(givens["sample"]["response"]), strict=True))
    per = len(rows) if convention(givens, "score") == "mse" else 1
    root = best(rows)
    found = {
        "root-score": error(sides(rows, *root)) / per,
        "error": error(leaves(rows, root)) / per,
    }
    if "transform" in givens:
        splits = [root, *map(best, sides(rows, *root))]
        (found["threshold"],) = (at for axis, at in splits if axis == 0)
    elif "forced" in givens:
        forced = givens["forced"][0] - 1, Fraction(givens["forced"][1])
        found["gain"] = found["error"] - error(leaves(rows, forced)) / per
    else:
        for _ in range(2):
            axis, at = best(rows)
            rows = sides(rows, axis, at)[Fraction(givens["new"][axis]) > at]
        found["prediction"] = sum(row[2] for row in rows) / len(rows)
    return found
