"""Whether a version, or a case of a problem, was harder than chance would explain."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

LEVEL = 0.05


@dataclass(frozen=True)
class Group:
    """Those who had one version, or one case of the problem in `slot`, against everyone else.

    `p` is Bonferroni-adjusted, and None if the group is too small to test.
    """

    name: str
    slot: str | None
    students: int
    mean: float
    others: float | None
    p: float | None

    @property
    def stands_out(self) -> bool:
        return self.p is not None and self.p < LEVEL


def compare_groups(
    scores: Mapping[str | None, Mapping[str, list[float]]], smallest: int
) -> list[Group]:
    """Each group of each slot against the others of that slot."""
    groups = []
    for slot, by_group in scores.items():
        everyone = [score for own in by_group.values() for score in own]
        total = math.fsum(everyone)
        for name, own in by_group.items():
            rest = len(everyone) - len(own)
            others = (total - math.fsum(own)) / rest if rest else None
            p = _chance(own, everyone) if min(len(own), rest) >= smallest else None
            groups.append(Group(name, slot, len(own), statistics.fmean(own), others, p))
    tests = sum(group.p is not None for group in groups)
    return [g if g.p is None else replace(g, p=min(1.0, g.p * tests)) for g in groups]


def _chance(own: list[float], everyone: list[float]) -> float:
    """The two-sided p-value of the group's total, had papers been dealt at random.

    The total of n scores drawn from N has variance n σ² (N − n)/(N − 1), and is near normal.
    """
    n, size, mean = len(own), len(everyone), statistics.fmean(everyone)
    step = min((b - a for a, b in pairwise(sorted(set(everyone)))), default=0.0)
    if not step:
        return 1.0
    variance = statistics.fmean((score - mean) ** 2 for score in everyone)
    # Scores move in steps, so half a step comes off the gap.
    gap = max(0.0, abs(math.fsum(own) - n * mean) - step / 2)
    return math.erfc(gap / math.sqrt(2 * n * variance * (size - n) / (size - 1)))
