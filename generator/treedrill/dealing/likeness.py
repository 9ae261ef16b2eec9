"""How far a set of choices is from being five of a kind.

Mistakes are made from the key, so they tend to point at it: one is its double, one its complement,
and the rest are less tidy. Nothing here is told which choice is the key. It prefers a set in which
no choice stands out, so it cannot play to any one way of guessing.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from treedrill.trees.exact import Exact

# No one notices a larger factor between two choices, or a larger denominator.
_NOTICED = 30


class Look(NamedTuple):
    """A number's size, the decimals that it needs, and the logarithm of its denominator."""

    near: float
    decimals: int
    fineness: float


def look(value: Exact, near: float, places: int) -> Look:
    if not value.is_Rational:
        return Look(near, places, math.log(_NOTICED))
    decimals = next((count for count in range(places) if 10**count % value.q == 0), places)
    return Look(near, decimals, math.log(min(value.q, _NOTICED)))


@lru_cache(maxsize=256)
def are_kin(low: float, high: float, blur: float) -> bool:
    """Whether one is plainly made from the other, as its complement or a whole multiple."""
    if abs(low + high - 1) <= blur or abs(low + high - 100) <= blur:
        return True
    small, large = (low, high) if abs(low) < abs(high) else (high, low)
    times = round(large / small) if small else 0
    return 2 <= times <= _NOTICED and abs(large - times * small) <= blur * times


def unlike_numbers(looks: Sequence[Look], blur: float) -> float:
    """0 for evenly spaced numbers that are equally tidy, and have equally many kin."""
    values, decimals, fineness = zip(*sorted(looks), strict=True)
    kin = [0] * len(values)
    for one, other in combinations(range(len(values)), 2):
        if are_kin(values[one], values[other], blur):
            kin[one] += 1
            kin[other] += 1
    span = values[-1] - values[0]
    uneven = math.fsum(
        abs((high - low) / span - 1 / (len(values) - 1)) for low, high in pairwise(values)
    )
    return float(
        (max(kin) * len(kin) - sum(kin)) / 3
        + any(abs(a + b - c) <= blur for a, b, c in combinations(values, 3))
        + 2 * uneven
        + 0.4 * _spread(decimals)
        + 0.5 * _spread(fineness)
    )


def _spread(values: Sequence[float]) -> float:
    """The range, and again the lead of the lowest: one tidy number stands out more than two."""
    lowest, second, *_, highest = sorted(values)
    return (highest - lowest) + (second - lowest)
