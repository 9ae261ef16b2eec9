"""Class counts with their working: a node's impurity, and a split's weighted impurity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import e, fsum, gcd, log
from typing import Literal

from treedrill.authoring import Data, Stream, pick_scenario, require
from treedrill.authoring.scenarios import Scenario
from treedrill.bank.conventions import Conventions
from treedrill.trees import criteria
from treedrill.trees.criteria import Counts, Criterion, impurity, weighted, weighted_fraction
from treedrill.trees.exact import Exact, approximate, ratio, rounded

Impurity = Literal["gini", "entropy"]
PLACES = 3
# The decimals to which the printed steps carry an entropy.
CARRIED = 4
_FLOAT_ERROR = 1e-12


class Task(Data, frozen=True):
    """What a tree predicts, for a problem that gives class counts in place of rows."""

    classes: tuple[str, ...] = ("positive", "negative")
    response: str = "class"
    nouns: str = "observations"
    story: str = ""

    @staticmethod
    def of(scenario: Scenario, classes: int = 2) -> "Task":
        need = f"a scenario with {classes} classes"
        response = require(scenario.outcome if classes == 2 else scenario.grade, need)
        require(len(response.levels) >= classes, need)
        return Task(response.levels[:classes], response.name, scenario.nouns, scenario.story)

    def require_counts(self, nodes: Sequence[Counts]) -> None:
        require(all(len(each) == len(self.classes) for each in nodes), "a count for each class")
        require(all(min(each) >= 0 < sum(each) for each in nodes), "rows in both children")


def draw_task(rng: Stream, classes: int) -> tuple[Task, str]:
    """A scenario's response with that many classes, and the name of one of its predictors."""
    scenario, (predictor,) = pick_scenario(rng)
    return Task.of(scenario, classes), predictor.name


def draw_criterion(rng: Stream) -> Impurity:
    """Gini impurity twice as often as entropy, which takes longer by hand."""
    return "entropy" if rng.chance(1 / 3) else "gini"


@dataclass(frozen=True)
class Measure:
    """A criterion under a paper's conventions. With `decimals`, steps round fractions too."""

    criterion: Criterion
    log: str = "2"
    by_counts: bool = False
    decimals: bool = False

    @property
    def places(self) -> int:
        """The decimals asked for in a split's score."""
        return PLACES - self.by_counts

    @property
    def conventions(self) -> list[str]:
        return [self.criterion, "weights"]

    def needs_rounding(self, score: Exact) -> bool:
        return bool(10**self.places % score.q)

    def node(self, counts: Counts) -> "CountedNode":
        return CountedNode(tuple(counts), self)

    def split(self, children: Iterable[Counts]) -> "CountedSplit":
        return CountedSplit(tuple(map(self.node, children)), self)


def measure(criterion: Criterion, conventions: Conventions, decimals: bool = False) -> Measure:
    return Measure(criterion, conventions.log, conventions.weights == "counts", decimals)


@dataclass(frozen=True)
class CountedNode:
    counts: tuple[int, ...]
    measure: Measure

    @property
    def n(self) -> int:
        return sum(self.counts)

    @property
    def pure(self) -> bool:
        return max(self.counts) == self.n

    @property
    def errors(self) -> int:
        return self.n - max(self.counts)

    @cached_property
    def impurity(self) -> Exact:
        return impurity(self.measure.criterion, self.counts, self.measure.log)

    @cached_property
    def estimate(self) -> float:
        """The impurity as a float. An exact entropy is slow to build, and seldom needed."""
        n, m = self.n, self.measure
        if m.criterion != "entropy":
            top, bottom = weighted_fraction(m.criterion, [self.counts])
            return top / bottom
        return fsum(c * log(n / c, 2 if m.log == "2" else e) for c in self.counts if c) / n

    @cached_property
    def carried(self) -> Exact:
        """The impurity as the printed steps have it."""
        if self.measure.criterion == "entropy" or self.measure.decimals:
            return rounded(near(self.estimate), CARRIED)
        return self.impurity

    @cached_property
    def is_exact(self) -> bool:
        return abs(approximate(self.carried) - self.estimate) < _FLOAT_ERROR

    @property
    def needs_rounding(self) -> bool:
        """Whether the printed steps end in more decimals than an answer has."""
        return bool(10**PLACES % self.carried.q)


@dataclass(frozen=True)
class CountedSplit:
    """`score` is Σ weight × impurity over the children; `decrease` is the parent's less that."""

    children: tuple[CountedNode, ...]
    measure: Measure

    @cached_property
    def counts(self) -> list[tuple[int, ...]]:
        return [child.counts for child in self.children]

    @cached_property
    def parent(self) -> CountedNode:
        return self.measure.node(pooled(self.counts))

    @property
    def scale(self) -> int:
        """The sum of the children's weights."""
        return self.parent.n if self.measure.by_counts else 1

    @property
    def errors(self) -> int:
        return sum(child.errors for child in self.children)

    @property
    def weights(self) -> list[Exact]:
        return [ratio(child.n * self.scale, self.parent.n) for child in self.children]

    @cached_property
    def score(self) -> Exact:
        share = weighted(self.measure.criterion, self.counts, self.measure.log)
        return share * self.scale if self.measure.by_counts else share

    @cached_property
    def decrease(self) -> Exact:
        share = criteria.decrease(self.measure.criterion, self.counts, self.measure.log)
        return share * self.scale if self.measure.by_counts else share

    @cached_property
    def estimate(self) -> float:
        """The score as a float."""
        return fsum(c.n * c.estimate for c in self.children) * self.scale / self.parent.n

    @property
    def decrease_estimate(self) -> float:
        return self.parent.estimate * self.scale - self.estimate

    @property
    def is_exact(self) -> bool:
        """Whether the printed steps to the score round nothing."""
        return all(child.is_exact for child in self.children)

    @cached_property
    def carried(self) -> Exact:
        """The score as the printed steps reach it."""
        if self.is_exact:
            return self.score
        summed = fsum(child.n * approximate(child.carried) for child in self.children)
        return rounded(near(summed * self.scale / self.parent.n), CARRIED)

    @cached_property
    def carried_decrease(self) -> Exact:
        """A rounded parent less an exact fraction is rounded again, to stay a decimal."""
        fall = self.parent.carried * self.scale - self.carried
        return fall if self.parent.is_exact else rounded(fall, CARRIED)

    def require_steps(self, *, decrease: bool = False) -> None:
        require_steps(self.carried, self.estimate, self.measure.places)
        if decrease:
            require_steps(self.carried_decrease, self.decrease_estimate, self.measure.places)


def near(value: float) -> Exact:
    """To ten decimals, so that a value on a half is on it again, and rounds as it should."""
    return ratio(round(value * 10**10), 10**10)


def require_steps(carried: Exact, answer: Exact | float, places: int = PLACES) -> None:
    answer = near(answer) if isinstance(answer, float) else answer
    require(rounded(carried, places) == rounded(answer, places), "steps that round to the answer")


def pooled(children: Sequence[Counts]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*children, strict=True)))


def added(counts: Counts, label: int, rows: int) -> tuple[int, ...]:
    """The counts with more rows of one class, or with fewer."""
    return tuple(count + rows if k == label else count for k, count in enumerate(counts))


def tally(
    labels: Sequence[str], groups: Iterable[Iterable[int]], classes: Sequence[str]
) -> list[tuple[int, ...]]:
    """The class counts of each group of rows."""
    found = [[labels[row] for row in rows] for rows in groups]
    return [tuple(map(members.count, classes)) for members in found]


def well_mixed(labels: Sequence[str]) -> bool:
    """Whether a quarter of the rows, and at least two, are outside the largest class."""
    return len(labels) - max(map(labels.count, labels)) >= max(2, len(labels) / 4)


def is_ordinary(top: int, bottom: int, most: int = 200) -> bool:
    """Whether a fraction can be worked by hand, yet is no simpler than those that mistakes give."""
    bottom //= gcd(top, bottom)
    return most // 10 <= bottom <= most and 10**PLACES % bottom > 0


def needs_rounding_alike(value: Exact, most: int) -> bool:
    """Whether it has to be rounded, and has a denominator from a thirtieth of `most` to `most`."""
    return bool(most <= 30 * value.q <= 30 * most and 10**PLACES % value.q)


def tidy_gini(children: Sequence[Counts]) -> bool:
    """Whether the weighted Gini impurity is a short decimal, or has a denominator of at most 30."""
    top, bottom = weighted_fraction("gini", children)
    bottom //= gcd(top, bottom)
    return bottom <= 30 or 10**PLACES % bottom == 0


def is_friendly(value: Exact) -> bool:
    """Whether it is a fraction of middling size, so that all versions have to round alike."""
    return not value.is_Rational or needs_rounding_alike(value, 360)
