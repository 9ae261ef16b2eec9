"""Reads the curves' shapes, and fits both kinds of model to the plotted points."""

from itertools import combinations
from statistics import linear_regression

from tests.oracles.basics import sse


def tree_wins(plot):
    if "labels" in plot:
        # A linear classifier can match the boundary only if it is one straight piece.
        return len(plot["truth"]) > 2
    x, y = zip(*sorted(plot["points"]), strict=True)
    slope, intercept = linear_regression(x, y)
    line = sum((b - intercept - slope * a) ** 2 for a, b in zip(x, y, strict=True))
    cuts = combinations(range(1, len(y)), 2)
    return min(sse(y[:i]) + sse(y[i:j]) + sse(y[j:]) for i, j in cuts) < line


def answers(givens):
    if "plots" in givens:
        wins = [str(k) for k, plot in enumerate(givens["plots"], 1) if tree_wins(plot)]
        return {"tree-wins": "".join(wins) or "none"}
    curves = {str(k): curve for k, curve in enumerate(givens["curves"], 1)}
    (boosting,) = (k for k, c in curves.items() if c[-1] > 1.2 * min(c))
    # An average has made nearly all of its fall within the first quarter of the plot.
    settled = [k for k, c in curves.items() if 0 <= c[5] - c[-1] < 0.06 * (c[0] - c[-1])]
    low, high = sorted(set(settled) - {boosting}, key=lambda k: curves[k][-1])
    bagging, forest = (low, high) if givens.get("sparse") else (high, low)
    return {"boosting": boosting, "forest": forest, "match": bagging + forest + boosting}
