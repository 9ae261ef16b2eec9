"""A classification tree of depth 2 on categorical predictors, with a branch for each level."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treedrill.authoring import Data
from treedrill.problems.shared.impurities import CountedSplit, Measure, pooled
from treedrill.trees.rules import Rule
from treedrill.trees.tree import Tree

# Gains that are closer than this cannot be told apart by a student who rounds.
_CLEAR = 0.015


class Line(Data, frozen=True):
    """One level of each predictor, and how many rows of each class have those levels."""

    levels: tuple[str, ...]
    counts: tuple[int, int]


@dataclass(frozen=True)
class Group:
    """The lines in a node, and the places of the predictors on which it may still be split."""

    lines: Sequence[Line]
    spare: tuple[int, ...]
    measure: Measure

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return pooled([line.counts for line in self.lines])

    @cached_property
    def _children(self) -> dict[int, dict[str, "Group"]]:
        return {}

    def children(self, predictor: int) -> dict[str, "Group"]:
        if predictor not in self._children:
            found: dict[str, list[Line]] = {}
            for line in self.lines:
                found.setdefault(line.levels[predictor], []).append(line)
            spare = tuple(other for other in self.spare if other != predictor)
            groups = {level: Group(found[level], spare, self.measure) for level in sorted(found)}
            self._children[predictor] = groups
        return self._children[predictor]

    def split(self, predictor: int) -> CountedSplit:
        return self.measure.split(child.counts for child in self.children(predictor).values())

    @cached_property
    def _impurity(self) -> float:
        shares = [count / sum(self.counts) for count in self.counts if count]
        if self.measure.criterion == "gini":
            return 1 - math.fsum(p * p for p in shares)
        return -math.fsum(p * math.log(p) for p in shares)

    @cached_property
    def _gains(self) -> dict[int, float]:
        def left(predictor: int) -> float:
            return math.fsum(sum(c.counts) * c._impurity for c in self.children(predictor).values())

        return {k: self._impurity - left(k) / sum(self.counts) for k in self.spare}

    @cached_property
    def best(self) -> int | None:
        """The predictor with the largest gain, or None in a pure node."""
        return max(self.spare, key=self._gains.__getitem__) if min(self.counts) else None

    @property
    def has_winner(self) -> bool:
        """Whether the node is pure, or one predictor gains clearly more than any other."""
        if self.best is None:
            return True
        *_, second, first = sorted(self._gains.values())
        return first - second > _CLEAR

    def is_clear(self, root: int) -> bool:
        """Whether the tree under this root has no tied split, tied leaf or empty branch."""
        for child in self.children(root).values():
            if not child.has_winner:
                return False
            if child.best is not None:
                leaves = child.children(child.best)
                tied = any(len(set(leaf.counts)) == 1 for leaf in leaves.values())
                if tied or len(leaves) < len(self.children(child.best)):
                    return False
        return True

    def tree(self, root: int | None, names: Sequence[str], classes: Sequence[str]) -> Tree:
        """The tree with this root, whose children take their best splits."""

        def grown(group: Group, predictor: int | None, deeper: bool) -> Tree:
            below = {} if predictor is None else group.children(predictor)
            return Tree(
                tuple(Rule(names[predictor or 0], "in", (level,)) for level in below),
                tuple(grown(c, c.best if deeper else None, False) for c in below.values()),
                classes[group.counts.index(max(group.counts))],
                counts=group.counts,
            )

        return grown(self, root, True)


def errors(tree: Tree) -> int:
    """The training rows that the tree misclassifies."""
    return sum(node.errors for node in tree.leaves().values())
