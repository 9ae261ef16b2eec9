"""Ways to pick a choice without solving the problem. The choice stage knows none of them."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_WORDS = re.compile(r"\d+(?:\.\d+)?|\w+|[<>≤≥]")
_NUMBER = re.compile(r"−?\d+(?:,\d{3})*(?:\.(\d+))?%?")
# The largest denominator, and the largest factor, that a student might notice.
_NOTICED = 30


class Seen(NamedTuple):
    """A choice as it is printed. A number may be as far as `blur` from what it stands for."""

    text: str
    words: frozenset[str]
    value: float | None = None
    blur: float = 0
    denominator: float = 1


@lru_cache(maxsize=20_000)
def seen(text: str) -> Seen:
    words = frozenset(_WORDS.findall(text.lower()))
    if not (number := _NUMBER.fullmatch(text)):
        return Seen(text, words)
    value = float(text.replace("−", "-").replace(",", "").rstrip("%"))
    places = len(number[1] or "")
    blur = 1e-9 + (0.5 * 10.0**-places if places > 1 else 0)
    fits = (q for q in range(1, _NOTICED + 1) if abs(round(value * q) / q - value) <= blur)
    return Seen(text, words, value, blur, next(fits, math.inf))


def relation(value: float, other: float, blur: float) -> str:
    """What `value` plainly is of `other`, if anything."""
    if not value or not other:
        return ""
    if min(abs(value + other - 1), abs(value + other - 100)) <= 2 * blur:
        return "complement"
    small, large = sorted((value, other), key=abs)
    times = round(large / small)
    if 2 <= times <= _NOTICED and abs(large - times * small) <= (times + 1) * blur:
        return "multiple" if value == large else "divisor"
    return ""


def strategy_costs(choices: Sequence[Seen]) -> dict[str, Sequence[float]]:
    """Each strategy's measure of the choices. It picks the lowest."""
    values = [choice.value for choice in choices if choice.value is not None]
    numeric = len(values) == len(choices)
    pieces = [frozenset(filter(str.isdigit, c.text)) if numeric else c.words for c in choices]
    lengths = [len(choice.text) for choice in choices]
    costs: dict[str, Sequence[float]] = {
        "longest": [-length for length in lengths],
        "shortest": lengths,
        "most in common": [len(one) - sum(len(one & other) for other in pieces) for one in pieces],
    }
    if any(none := [-choice.text.lower().startswith("none of") for choice in choices]):
        costs["none of these"] = none
    if numeric:
        mean, blur = sum(values) / len(values), choices[0].blur
        costs["nearest the mean"] = [round(abs(value - mean), 9) for value in values]
        costs["simplest fraction"] = [choice.denominator for choice in choices]
        costs["fewest decimals"] = [len(c.text.partition(".")[2].rstrip("0%")) for c in choices]
        costs["most relatives"] = [
            -sum(bool(relation(one, other, blur)) for other in values if other != one)
            for one in values
        ]
    return costs


def chances(costs: dict[str, Sequence[float]], key: int) -> dict[str, float]:
    """Each strategy's chance of picking the key. Where choices tie, it picks among them evenly."""
    return {
        strategy: 1 / cost.count(cost[key]) if cost[key] == min(cost) else 0.0
        for strategy, cost in costs.items()
    }
