"""How many decimals a solution prints, for data on any scale."""

import math
from collections.abc import Iterable, Sequence

from treedrill.trees.exact import Exact, approximate, rounded
from treedrill.trees.splits import Split
from treedrill.wording import numbers
from treedrill.wording.numbers import Tex

_MOST_PLACES = 60


def places_for(value: Exact) -> int:
    """Four decimals; fewer for a large value, and enough for four digits of a small one."""
    size = abs(approximate(value))
    return max(3 - math.floor(math.log10(size)), 4 if size < 100 else 2) if size else 4


def short(value: Exact) -> Tex:
    """A decimal, rounded if it is long."""
    places = places_for(value)
    return (numbers.decimal if numbers.is_exact(value, places) else numbers.fixed)(value, places)


def difference(value: Exact, whole: Exact) -> Tex:
    """A part of a whole, to the whole's decimals unless it would vanish there."""
    near = rounded(value, places := places_for(whole))
    return short(value) if near == 0 or near == value else numbers.fixed(value, places)


def _is_tidy(value: Exact) -> bool:
    return bool(value.is_Rational and value.q <= 100 and abs(value.p) < 10_000)


def equals(value: Exact) -> Tex:
    """The end of a chain: `= 2.5`, `= 32/3 ≈ 10.6667` or `≈ 3182.27`."""
    return (numbers.equals if _is_tidy(value) else numbers.about)(value, places_for(value))


def term(value: Exact) -> Tex:
    """A value within a formula: a tidy fraction as it is, and any other as a decimal."""
    return numbers.tex(value) if _is_tidy(value) else short(value)


def sign_for(values: Iterable[Exact]) -> Tex:
    """`=` if `term` prints all the values exactly, else `≈`."""
    exactly = all(_is_tidy(v) or numbers.is_exact(v, places_for(v)) for v in values)
    return Tex("=" if exactly else r"\approx")


def in_full(value: Exact) -> Tex:
    """All the decimals of a value that has an end to them."""
    if numbers.is_exact(value, _MOST_PLACES):
        return numbers.decimal(value, _MOST_PLACES)
    return numbers.tex(value) if value.is_Rational else short(value)


def threshold(split: Split) -> Tex:
    """In full if it ends; else rounded, but never so far as to leave its gap."""
    return in_gap(split, split.threshold)


def in_gap(split: Split, value: Exact) -> Tex:
    """A split's threshold or an end of its gap, to decimals that tell the three apart."""
    if numbers.is_exact(value, _MOST_PLACES):
        return in_full(value)
    places = places_for(split.threshold)
    points = split.below, split.threshold, split.above
    while len({rounded(point, places) for point in points}) < len(points):
        places += 1
    return numbers.fixed(value, places)


def column(values: Sequence[Exact]) -> list[Tex]:
    """Values to the same decimals, enough to tell them apart; with their fractions, if tidy."""
    distinct = set(values)
    places = max(map(places_for, [value for value in distinct if value != 0] or [0]))
    while places < _MOST_PLACES and len({rounded(v, places) for v in distinct}) < len(distinct):
        places += 1
    printed = numbers.result if all(map(_is_tidy, distinct)) else numbers.fixed
    return [printed(value, places) for value in values]
