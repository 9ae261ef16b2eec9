"""A split with a child for each level of a predictor: its information gain and its gain ratio."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from treedrill.authoring import Column, Later, Mistakes, Number, Rounding, Sample
from treedrill.problems.shared.impurities import (
    CARRIED,
    PLACES,
    CountedNode,
    CountedSplit,
    Measure,
    require_steps,
    tally,
)
from treedrill.problems.shared.impurity_mistakes import (
    IN_THE_SUBTRACTION,
    as_mistakes,
    decrease_part,
    decrease_steps,
    largest,
    node_part,
    node_steps,
    wrong_impurities,
    wrong_weights,
)
from treedrill.trees.categories import gain_ratio
from treedrill.trees.exact import Exact, rounded

# The wrong entropies whose feedback reads as well for children's sizes as for classes.
_WRONG_LOGS = ("wrong-base", "base-ten", "logs-unweighted", "logs-averaged")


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
    def sizes(self) -> CountedNode:
        """The children's sizes as class counts, whose entropy is the split information."""
        return self.split.measure.node([child.n for child in self.split.children])

    @cached_property
    def ratio(self) -> Exact:
        return gain_ratio(self.split.counts)

    @property
    def carried_ratio(self) -> Exact:
        """The gain ratio as the printed steps have it."""
        return rounded(self.split.carried_decrease / self.sizes.carried, CARRIED)

    @property
    def by_share(self) -> list[str]:
        """The levels, in rising order of the first class's share."""
        shares = [Fraction(child.counts[0], child.n) for child in self.split.children]
        return [level for _, level in sorted(zip(shares, self.levels, strict=True))]

    def estimate(self, by_ratio: bool) -> float:
        return self.split.decrease_estimate / (self.sizes.estimate if by_ratio else 1)

    def require_steps(self, by_ratio: bool) -> None:
        require_steps(self.split.carried_decrease, self.estimate(False))
        if by_ratio:
            require_steps(self.split.carried_decrease / self.sizes.carried, self.estimate(True))


def attributes(sample: Sample, log: str) -> list[Attribute]:
    """Information gain weights the children by their shares, whatever a paper's convention."""

    def attribute(column: Column) -> Attribute:
        members: dict[str, list[int]] = {level: [] for level in column.classes}
        for row, level in enumerate(column.labels):
            members[level].append(row)
        counts = tally(sample.response.labels, members.values(), sample.response.classes)
        return Attribute(column.name, list(members), Measure("entropy", log).split(counts))

    return [attribute(column) for column in sample.predictors]


def gain_part(name: str, attribute: Attribute, *weaker: Attribute) -> Number:
    """The part that asks for an information gain."""
    part, split = decrease_part(name, attribute.split), attribute.split
    usual = part.mistakes
    others = {
        "another-predictor": [each.estimate(False) for each in weaker],
        "divided-by-information": attribute.estimate(True),
        "information-for-gain": attribute.sizes.estimate,
    }
    if len(split.children) == split.parent.n:
        # An ID is an extreme case, so a student can rule out only what is far too large.
        part = replace(part, low=0, high=largest(split.parent) * 5 / 2)
        formulas = wrong_impurities(split.parent)
        wrong = *_WRONG_LOGS, "smallest-left-out", "complements-as-weights"
        usual = {"nothing-gained": 0, **{name: formulas[name] for name in wrong}}
    return replace(part, mistakes=Later(lambda: {**usual, **others}))


def ratio_part(
    name: str, attribute: Attribute, first: Mistakes | None = None, follows: bool = False
) -> Number:
    """The part that asks for a gain ratio. It `follows` if a part named "gain" comes before."""
    split, levels = attribute.split, len(attribute.levels)
    gain, spread = attribute.estimate(False), attribute.sizes.estimate
    parent = split.parent.estimate
    # The size of this paper's unit of entropy, in the other base's.
    unit = Measure("entropy", "e").node([1, 1]).estimate
    unit = unit if split.measure.log == "2" else 1 / unit
    mistakes: dict[str, float | Fraction] = {
        "gain-for-ratio": gain,
        "divided-by-parent": gain / parent,
        "remainder-over-information": split.estimate / spread,
        "divided-by-levels": gain / levels,
        "bases-mixed": gain / spread / unit,
        "gain-in-other-base": gain * unit / spread,
        "parent-taken-as-even": (float(largest(split.parent)) - split.estimate) / spread,
        "information-for-ratio": spread,
        "multiplied-by-information": gain * spread,
        "unweighted-mean": (parent - wrong_weights(split)["unweighted-mean"]) / spread,
        "parent-over-information": parent / spread,
    }
    return Number(
        name,
        attribute.ratio,
        {**(first or {}), **as_mistakes(mistakes)},
        PLACES,
        low=split.parent.carried / 200,
        room=2,
        working=lambda r: decrease_steps(r, split) / node_steps(r, attribute.sizes),
        follows={"gain": lambda gain: gain / attribute.sizes.impurity} if follows else {},
    )


def information_part(attribute: Attribute) -> Number:
    """The part that asks for the split information."""
    sizes, split = attribute.sizes, attribute.split
    formulas = wrong_impurities(sizes)
    cells = split.measure.node([count for counts in split.counts for count in counts])
    mistakes = {
        "classes-for-sizes": split.parent.estimate,
        "children-for-sizes": split.estimate,
        "equal-children": formulas["equal-shares"],
        "cells-for-sizes": cells.estimate,
        "gain-for-information": split.decrease_estimate,
        **{name: formulas[name] for name in (*_WRONG_LOGS, "gini-for-entropy")},
    }
    return replace(node_part("information", sizes), mistakes=as_mistakes(mistakes))


def needed_part(identifier: Attribute, rival: Attribute) -> Number:
    """The gain at which the rival's gain ratio would equal the identifier's."""
    gain, own = identifier.estimate(False), identifier.sizes.estimate
    spread, actual = rival.sizes.estimate, rival.estimate(False)
    levels = rival.split.measure.node([1] * len(rival.levels)).estimate
    mistakes = {
        "ratio-for-gain": gain / own,
        "gains-matched": gain,
        "ratio-divided": gain / own / spread,
        "equal-children": gain / own * levels,
        "classes-for-sizes": gain / own * gain,
        "divided-by-levels": gain / len(identifier.levels) * len(rival.levels),
        "present-gain": actual,
    }

    def working(r: Rounding) -> float:
        target = decrease_steps(r, identifier.split) / node_steps(r, identifier.sizes)
        return r(target) * node_steps(r, rival.sizes)

    answer = identifier.ratio * rival.sizes.impurity
    return Number("needed", answer, as_mistakes(mistakes), PLACES, working=working)


def gain_lines(first: Attribute, second: Attribute) -> list[Number]:
    """Two predictors' gains, line by line. Each line has only the mistakes made in it."""
    node = node_part("node", first.split.parent)
    return [node, *_gain_lines(first, "-a"), *_gain_lines(second, "-b")]


def ratio_lines(attribute: Attribute) -> list[Number]:
    """One predictor's gain ratio, line by line."""
    ratio = ratio_part("ratio", attribute)
    earlier = "unweighted-mean", "bases-mixed", "gain-in-other-base", "parent-taken-as-even"
    own = {k: v for k, v in ratio.mistakes.items() if k not in earlier}
    return [
        node_part("node", attribute.split.parent),
        *_gain_lines(attribute, ""),
        information_part(attribute),
        replace(ratio, mistakes=own, follows={("gain", "information"): lambda a, b: a / b}),
    ]


def _gain_lines(attribute: Attribute, suffix: str) -> list[Number]:
    split, weighted = attribute.split, f"weighted{suffix}"
    gain = decrease_part(f"gain{suffix}", split)
    own = {name: gain.mistakes.get(name) for name in IN_THE_SUBTRACTION}
    return [
        Number(weighted, split.score, as_mistakes(wrong_weights(split)), PLACES),
        replace(gain, mistakes=own, follows={("node", weighted): lambda a, b: a - b}),
    ]
