"""How many decimals keep a solution's values apart. `wording.numbers` prints them."""

from collections.abc import Iterable

from treedrill.trees.exact import Exact, rounded
from treedrill.trees.splits import Split
from treedrill.wording.numbers import MOST_PLACES, is_exact, places_for


def of_column(values: Iterable[Exact]) -> int:
    """Enough for four digits of the smallest value, and to tell all of them apart."""
    distinct = set(values)
    return _apart(distinct, max((places_for(v) for v in distinct if v != 0), default=0))


def of_gap(split: Split, value: Exact) -> int:
    """For a threshold or an end of its gap: all if they end, and never so few as to leave it."""
    if is_exact(value, MOST_PLACES):
        return MOST_PLACES
    return _apart({split.below, split.threshold, split.above}, places_for(split.threshold))


def _apart(values: set[Exact], places: int) -> int:
    while places < MOST_PLACES and len({rounded(v, places) for v in values}) < len(values):
        places += 1
    return places
