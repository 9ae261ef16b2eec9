"""Ways to pick a choice without solving the problem."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Seen(NamedTuple):
    """A choice as a guesser sees it. An irrational number's `denominator` is infinite."""

    text: str
    pieces: frozenset[str]
    value: float | None
    denominator: float


def seen(text: str, value: float | None = None, denominator: float = 1) -> Seen:
    pattern = r"\d+(?:\.\d+)?|\w+|[<>≤≥]" if value is None else r"\d"
    return Seen(text, frozenset(re.findall(pattern, text.lower())), value, denominator)


def chances(choices: Sequence[Seen], key: int) -> dict[str, float]:
    """Each strategy's chance of picking the key. Where choices tie, it picks among them evenly."""
    lengths = [len(choice.text) for choice in choices]
    common = [
        sum(len(one.pieces & other.pieces) for other in choices if other is not one)
        for one in choices
    ]
    costs: dict[str, Sequence[float]] = {
        "longest": [-length for length in lengths],
        "shortest": lengths,
        "most in common": [-shared for shared in common],
    }
    values = [choice.value for choice in choices if choice.value is not None]
    if len(values) == len(choices):
        mean = sum(values) / len(values)
        costs["nearest the mean"] = [round(abs(value - mean), 9) for value in values]
        costs["simplest fraction"] = [choice.denominator for choice in choices]
        costs["fewest decimals"] = [len(c.text.partition(".")[2].rstrip("0%")) for c in choices]
    return {
        strategy: 1 / cost.count(cost[key]) if cost[key] == min(cost) else 0.0
        for strategy, cost in costs.items()
    }
