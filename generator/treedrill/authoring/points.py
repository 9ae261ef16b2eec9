"""Shares a problem's points among its parts."""

from collections.abc import Sequence
from math import isclose


def share_points(total: float, weights: Sequence[float]) -> list[int | float]:
    """Points by weight that add up to `total`: whole ones if they go round, else halves or less."""
    if isclose(total, sum(weights)):
        return [int(each) if each == int(each) else each for each in weights]
    steps = (1, 2, 4, 10, 100, 1000)
    per_point = next(
        (n for n in steps if isclose(total * n, round(total * n)) and total * n >= len(weights)),
        steps[-1],
    )
    units = [1] * len(weights)
    # Of equal claims the latest wins, as parts grow harder.
    for _ in range(round(total * per_point) - len(weights)):
        units[max(reversed(range(len(units))), key=lambda i: weights[i] / (units[i] + 0.5))] += 1
    return [n / per_point if n % per_point else n // per_point for n in units]
