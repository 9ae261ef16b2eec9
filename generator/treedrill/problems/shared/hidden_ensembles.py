"""Small trees as ensembles grow them: on repeated rows, on residuals, or from random subsets.

`hidden.grow` holds a node's rows as a set and their responses as bits, so it can do none of these.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import fsum

from sympy import Rational

from treedrill.authoring.scenarios import Variable
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.tree import Node, branch, leaf

# A column for each predictor.
Columns = Sequence[Sequence[float]]
_TIE = 1e-9


@dataclass
class Grown:
    """A node. Its best split, made or not, sends left the rows with `predictor` < `threshold`."""

    rows: list[int]
    mean: float
    gain: float = 0
    predictor: int = 0
    threshold: float = 0
    children: tuple["Grown", ...] = ()

    def predict(self, x: Columns, row: int) -> float:
        if not self.children:
            return self.mean
        return self.children[x[self.predictor][row] > self.threshold].predict(x, row)

    def walk(self) -> list["Grown"]:
        return [self, *(node for child in self.children for node in child.walk())]


def grow(
    x: Columns,
    y: Sequence[float],
    rows: Iterable[int],
    splits: int,
    min_leaf: int = 1,
    offer: Callable[[], Iterable[int]] | None = None,
) -> Grown:
    """Up to so many least-squares splits, best first. On 0 and 1, those are Gini's too.

    `offer` gives the predictors that a node may use.
    """

    def node(held: list[int]) -> Grown:
        n, whole = len(held), fsum(y[row] for row in held)
        found = Grown(held, whole / n)
        for predictor in offer() if offer else range(len(x)):
            column, left = x[predictor], 0.0
            rising = sorted(held, key=column.__getitem__)
            for size in range(1, n - min_leaf + 1):
                low, high = rising[size - 1], rising[size]
                left += y[low]
                if size >= min_leaf and column[low] < column[high]:
                    gain = (left * n - whole * size) ** 2 / (size * (n - size) * n)
                    if gain > found.gain + _TIE:
                        middle = (column[low] + column[high]) / 2
                        found.gain, found.predictor, found.threshold = gain, predictor, middle
        return found

    root = node(list(rows))
    for _ in range(splits):
        best = max((each for each in root.walk() if not each.children), key=lambda each: each.gain)
        if best.gain:
            column = x[best.predictor]
            best.children = tuple(
                node([row for row in best.rows if (column[row] > best.threshold) == right])
                for right in (False, True)
            )
    return root


def boost(
    x: Columns, y: Sequence[float], start: float, rate: float, splits: int, min_leaf: int = 1
) -> Iterator[tuple[Grown, list[float]]]:
    """Round after round, the new tree and each row's prediction with it."""
    fitted = [start] * len(y)
    while True:
        residuals = [value - fit for value, fit in zip(y, fitted, strict=True)]
        tree = grow(x, residuals, range(len(y)), splits, min_leaf)
        fitted = [fit + rate * tree.predict(x, row) for row, fit in enumerate(fitted)]
        yield tree, fitted


def as_node(
    tree: Grown,
    variables: Sequence[Variable],
    relation: Relation,
    value: Callable[[Grown], Rational],
) -> Node:
    """A tree that was grown on places in the `variables`, with the `value` of each leaf."""
    if not tree.children:
        return leaf(value(tree))
    variable = variables[tree.predictor]
    threshold = variable.low + variable.step * Rational(round(2 * tree.threshold), 2)
    left, right = (as_node(child, variables, relation, value) for child in tree.children)
    return branch(Rule(variable.name, relation, threshold), left, right)
