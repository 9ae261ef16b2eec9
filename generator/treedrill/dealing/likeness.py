"""How far a set of choices is from being five of a kind.

Mistakes are made from the key, so they tend to point at it: one is its double, one its complement,
one lies close beside it, and the rest are less tidy. Nothing here is told which choice is the key.
It prefers a set in which no choice stands out.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from treedrill.authoring import Stream
from treedrill.trees.exact import Exact

# No one notices a larger factor between two choices, or a larger denominator.
_NOTICED = 30
# The widest of the drawn gaps is at most this many times the narrowest.
_WIDEST_GAP = 5
# What each way of standing out costs. A pair of kin among strangers costs 1.
_KIN = 1 / 3
_SUM = 1
_SPACING = 3
_DECIMALS = 0.4
_FINENESS = 0.5
_DIGITS = 0.15


class Look(NamedTuple):
    """A number's size, the decimals that it needs, the logarithm of its denominator, its digits."""

    near: float
    decimals: int
    fineness: float
    digits: frozenset[str]


def look(value: Exact, near: float, places: int) -> Look:
    denominator = value.q if value.is_Rational else 3 * _NOTICED
    decimals = next((count for count in range(places) if 10**count % denominator == 0), places)
    digits = frozenset(f"{abs(near):.{decimals}f}") - {"."}
    return Look(near, decimals, math.log(min(denominator, _NOTICED)), digits)


def draw_gaps(rng: Stream, count: int) -> list[float]:
    """Shares of the range for the gaps between the choices.

    Even gaps would not do: what is left of the unevenness would still be the mistakes' doing.
    """
    gaps = [1 + (_WIDEST_GAP - 1) * rng.random() * rng.random() for _ in range(count)]
    return [gap / math.fsum(gaps) for gap in gaps]


def factor(one: float, other: float, blur: float) -> int:
    """How many times the larger holds the smaller, if that is a plain whole number; else 0."""
    small, large = (one, other) if abs(one) < abs(other) else (other, one)
    times = round(large / small) if small else 0
    plain = (times == -1 or 2 <= times <= _NOTICED) and abs(large - times * small) <= blur * abs(
        times
    )
    return times if plain else 0


@lru_cache(maxsize=256)
def _are_kin(low: float, high: float, blur: float) -> bool:
    """Whether one is plainly made from the other: its complement, negative or whole multiple."""
    return min(abs(low + high - 1), abs(low + high - 100)) <= blur or bool(factor(low, high, blur))


def unlike_numbers(
    looks: Sequence[Look], gaps: Sequence[float], blur: float, enough: float = math.inf
) -> float:
    """0 for numbers at these `gaps` that are equally tidy, and have equally much in common.

    It stops counting once it has reached `enough`.
    """
    values, decimals, fineness, digits = zip(*sorted(looks), strict=True)
    span, cost = values[-1] - values[0], 0.0
    for place, gap in enumerate(gaps):
        cost += _SPACING * abs((values[place + 1] - values[place]) / span - gap)
    cost += _DECIMALS * _spread(decimals) + _FINENESS * _spread(fineness)
    if cost >= enough:
        return cost
    kin, shared = [0] * len(values), [0] * len(values)
    for one, other in combinations(range(len(values)), 2):
        common = len(digits[one] & digits[other])
        shared[one] += common
        shared[other] += common
        if _are_kin(values[one], values[other], blur):
            kin[one] += 1
            kin[other] += 1
    shared.sort()
    cost += _KIN * (max(kin) * len(kin) - sum(kin))
    cost += _DIGITS * (shared[-1] - shared[len(shared) // 2])
    summed = cost < enough and any(abs(a + b - c) <= blur for a, b, c in combinations(values, 3))
    return cost + _SUM if summed else cost


def _spread(values: Sequence[float]) -> float:
    """The range, and again the lead of the lowest: one tidy number stands out more than two."""
    rising = sorted(values)
    return rising[-1] + rising[1] - 2 * rising[0]
