"""Looks up which model was fitted for each curve, and fits models to the plotted points."""

import tomllib
from functools import cache
from itertools import combinations
from pathlib import Path
from statistics import linear_regression

from tests.oracles.basics import sse

FITS = tomllib.loads((Path(__file__).parents[2] / "problem_bank/error-curves.toml").read_text())
ROLES = ("bagging", "forest", "boosting")


def tree_wins(plot):
    if "labels" in plot:
        # A linear classifier can match the boundary only if it is one straight piece.
        return len(plot["truth"]) > 2
    x, y = zip(*sorted(plot["points"]), strict=True)
    slope, intercept = linear_regression(x, y)
    line = sum((b - intercept - slope * a) ** 2 for a, b in zip(x, y, strict=True))
    cuts = combinations(range(1, len(y)), 2)
    return min(sse(y[:i]) + sse(y[i:j]) + sse(y[j:]) for i, j in cuts) < line


@cache
def fewest_leaves(points):
    """Of a tree that separates the classes of (x, y, label) points."""
    if len({label for *_, label in points}) == 1:
        return 1
    return min(
        fewest_leaves(frozenset(low)) + fewest_leaves(points - low)
        for axis in (0, 1)
        for cut in range(10, 60, 10)
        if (low := {point for point in points if point[axis] < cut}) and low != points
    )


def small_tree_fits(plot):
    if "labels" in plot:
        points = zip(plot["points"], plot["labels"], strict=True)
        return tree_wins(plot) and fewest_leaves(frozenset((*p, c) for p, c in points)) <= 3
    # The noise is at most 2 either way, so one level spans at most 4.
    y = [y for _, y in sorted(plot["points"])]
    return any(all(max(s) - min(s) <= 4 for s in (y[:i], y[i:])) for i in range(1, len(y)))


def is_multiple(printed, fitted):
    scale = sum(printed) / sum(fitted)
    return all(abs(a - scale * b) < 1.5 for a, b in zip(printed, fitted, strict=True))


def answers(givens):
    if "plots" in givens:
        name = givens.get("ask", "tree-wins")
        test = small_tree_fits if name == "small-tree" else tree_wins
        return {
            name: "".join(str(k) for k, p in enumerate(givens["plots"], 1) if test(p)) or "none"
        }
    curves = {str(k): curve for k, curve in enumerate(givens["curves"], 1)}
    found = {
        role: k
        for fit in FITS["fit"]
        if (fit["predictors"], fit["sparse"]) == (givens["predictors"], "sparse" in givens)
        for role in ROLES
        for k, curve in curves.items()
        if is_multiple(curve, fit[role])
    }
    return found | {
        "match": "".join(found[role] for role in ROLES),
        "order": "-".join(sorted(ROLES, key=lambda role: curves[found[role]][-1])),
        "all-offered": found["bagging"],
    }
