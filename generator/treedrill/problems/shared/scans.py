"""A squared-error scan with its working, and the ways in which students get a score wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treedrill.authoring import Mistakes, Rounding
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.criteria import sse
from treedrill.trees.exact import Exact, mean, rounded, total
from treedrill.trees.splits import Split, scan


@dataclass(frozen=True)
class Group:
    """The responses in a node."""

    values: tuple[Exact, ...]

    @property
    def n(self) -> int:
        return len(self.values)

    @cached_property
    def sum(self) -> Exact:
        return total(self.values)

    @cached_property
    def mean(self) -> Exact:
        return mean(self.values)

    @cached_property
    def sse(self) -> Exact:
        return sse(self.values)

    @cached_property
    def squares(self) -> Exact:
        """Σ y²."""
        return self.around(0)

    def around(self, centre: Exact) -> Exact:
        """Σ (y − centre)²."""
        return self.sse + self.n * (self.mean - centre) ** 2


@dataclass(frozen=True)
class Scored:
    """A candidate split. Its `score` is the children's `total` SSE over `divisor`: 1, or n."""

    split: Split
    left: Group
    right: Group
    divisor: int

    @property
    def threshold(self) -> Exact:
        return self.split.threshold

    @property
    def best(self) -> bool:
        return self.split.best

    @property
    def total(self) -> Exact:
        return self.split.score

    @cached_property
    def score(self) -> Exact:
        return self.total / self.divisor if self.divisor > 1 else self.total

    def working(self, r: Rounding) -> float:
        return sse_steps(r, self.left.values, self.right.values) / self.divisor


def divisor(rows: int, conventions: Conventions) -> int:
    return rows if conventions.score == "mse" else 1


def score_splits(
    x: Sequence[Exact], y: Sequence[Exact], conventions: Conventions, min_leaf: int = 1
) -> list[Scored]:
    found = []
    for split in scan(x, y, min_leaf=min_leaf):
        left, right = (Group(tuple(y[row] for row in rows)) for rows in split.children)
        found.append(Scored(split, left, right, divisor(len(y), conventions)))
    return found


def score_mistakes(candidate: Scored) -> Mistakes:
    """Wrong ways to score one split. `problems/shared/mistakes.html` words them."""
    left, right, sums = candidate.left, candidate.right, candidate.total
    parent = Group(left.values + right.values)
    children = (left, right)
    rough = total(child.around(rounded(child.mean, 0)) for child in children)
    totals = {
        "parent-mean": [parent.sse],
        "reduction-for-remainder": [parent.sse - sums],
        "one-child": [child.sse for child in children if child.sse],
        "absolute-deviations": [total(abs(y - c.mean) for c in children for y in c.values)],
        # As a near twin of the key, this one would point to it.
        "rounded-means": [rough] if 20 * rough > 21 * sums else [],
        "sse-times-size": [total(child.n * child.sse for child in children)],
        "parent-added": [parent.sse + sums],
    }
    return {
        "mean-for-sum": total(child.sse / child.n for child in children),
        **{name: [v / candidate.divisor for v in values] for name, values in totals.items()},
        "sum-for-mean": sums if candidate.divisor > 1 else None,
        "divided-by-rows": sums / parent.n,
    }
