"""A split with a child for each level of a predictor: its information gain and its gain ratio."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from treedrill.authoring import Column, Mistakes, Number, Sample
from treedrill.problems.shared.impurities import (
    PLACES,
    CountedSplit,
    Measure,
    Node,
    require_steps,
    tally,
)
from treedrill.problems.shared.impurity_mistakes import (
    as_mistakes,
    decrease_steps,
    node_steps,
    worked,
    wrong_weights,
)
from treedrill.trees.categories import gain_ratio
from treedrill.trees.exact import Exact, approximate


@dataclass(frozen=True)
class Attribute:
    """The children of `split` are in the order of `levels`."""

    name: str
    levels: list[str]
    split: CountedSplit

    @property
    def gain(self) -> Exact:
        return self.split.decrease

    @cached_property
    def sizes(self) -> Node:
        """The children's sizes as class counts, whose entropy is the split information."""
        return self.split.measure.node([child.n for child in self.split.children])

    @cached_property
    def ratio(self) -> Exact:
        return gain_ratio(self.split.counts)

    def estimate(self, by_ratio: bool) -> float:
        gain = approximate(self.split.parent.impurity) - approximate(self.split.score)
        return gain / approximate(self.sizes.impurity) if by_ratio else gain

    def require_steps(self, by_ratio: bool) -> None:
        require_steps(self.split.carried_decrease, self.gain)
        if by_ratio:
            require_steps(self.split.carried_decrease / self.sizes.carried, self.ratio)


def attributes(sample: Sample, log: str) -> list[Attribute]:
    """Information gain weights the children by their shares, whatever a paper's convention."""

    def attribute(column: Column) -> Attribute:
        members: dict[str, list[int]] = {level: [] for level in column.classes}
        for row, level in enumerate(column.labels):
            members[level].append(row)
        counts = tally(sample.response.labels, members.values(), sample.response.classes)
        return Attribute(column.name, list(members), Measure("entropy", log).split(counts))

    return [attribute(column) for column in sample.predictors]


def ratio_part(name: str, attribute: Attribute, first: Mistakes | None = None) -> Number:
    """The part that asks for a gain ratio."""
    split, levels = attribute.split, len(attribute.levels)
    gain, spread = attribute.estimate(False), approximate(attribute.sizes.impurity)
    parent = approximate(split.parent.impurity)
    # The size of this paper's unit of entropy, in the other base's.
    unit = approximate(Measure("entropy", "e").node([1, 1]).impurity)
    unit = unit if split.measure.log == "2" else 1 / unit
    mistakes: dict[str, float | Fraction] = {
        "gain-for-ratio": gain,
        "divided-by-parent": gain / parent,
        "remainder-over-information": worked(split.score) / spread,
        "divided-by-levels": gain / levels,
        "bases-mixed": gain / spread / unit,
        "information-for-ratio": spread,
        "multiplied-by-information": gain * spread,
        "unweighted-mean": (parent - wrong_weights(split)["unweighted-mean"]) / spread,
        "parent-over-information": parent / spread,
    }
    every = {**(first or {}), **as_mistakes(mistakes)}
    return Number(
        name,
        attribute.ratio,
        every,
        PLACES,
        low=split.parent.carried / 200,
        room=2,
        working=lambda r: decrease_steps(r, split) / node_steps(r, attribute.sizes),
    )
