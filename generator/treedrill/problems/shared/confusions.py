"""A confusion matrix for a rare class, its rates, and the ways in which they are confused."""

import math
from collections.abc import Sequence

from sympy import Rational

from treedrill.authoring import Data, Number
from treedrill.trees.exact import ratio


class Counts(Data, frozen=True):
    """A confusion matrix, whose positive class is the rare one. Its rates are percentages."""

    caught: int
    missed: int
    false_alarms: int
    cleared: int
    name: str = ""

    @property
    def rare(self) -> int:
        return self.caught + self.missed

    @property
    def common(self) -> int:
        return self.false_alarms + self.cleared

    @property
    def rows(self) -> int:
        return self.rare + self.common

    @property
    def errors(self) -> int:
        return self.missed + self.false_alarms

    def at_recall(self, percent: int) -> int:
        """The fewest rare rows to catch for that recall."""
        return math.ceil(percent * self.rare / 100)

    def share(self, count: int) -> Rational:
        return ratio(100 * count, self.rows)

    @property
    def accuracy(self) -> Rational:
        return self.share(self.caught + self.cleared)

    @property
    def recall(self) -> Rational:
        return ratio(100 * self.caught, self.rare)

    @property
    def precision(self) -> Rational:
        return ratio(100 * self.caught, self.caught + self.false_alarms)

    @property
    def specificity(self) -> Rational:
        return ratio(100 * self.cleared, self.common)

    @property
    def baseline(self) -> Rational:
        """The accuracy of flagging nothing."""
        return self.share(self.common)

    @property
    def frequency(self) -> Rational:
        return self.share(self.rare)


def pooled(slices: Sequence[Counts]) -> Counts:
    cells = [(s.caught, s.missed, s.false_alarms, s.cleared) for s in slices]
    caught, missed, alarms, cleared = map(sum, zip(*cells, strict=True))
    return Counts(caught, missed, alarms, cleared)


def rate_part(name: str, answer: Rational, mistakes: dict[str, Rational], room: int = 2) -> Number:
    return Number(name, answer, mistakes, places=1, high=100, percent=True, room=room)


def recall_mistakes(counts: Counts) -> dict[str, Rational]:
    return {
        "precision": counts.precision,
        "miss-rate": 100 - counts.recall,
        "accuracy-for-recall": counts.accuracy,
        "common-recall": counts.specificity,
        "over-all-rows": counts.share(counts.caught),
        "alarms-in-divisor": ratio(100 * counts.caught, counts.rare + counts.false_alarms),
    }
