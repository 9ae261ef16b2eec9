"""One tree structure, for trees that are grown and trees that are given.

    tree = branch(Rule("age", "<", 30), leaf(5, name="A"), leaf(8, name="B"))
    tree.predict({"age": 30})   # 8
    tree.route({"age": 30})     # (1,)

A node is named by its path: the child taken at each step from the root, which is ().
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from treedrill.trees import criteria
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, mean, picked
from treedrill.trees.rules import Rule, simplified
from treedrill.trees.splits import Split
from treedrill.trees.table import Row, Table

Path = tuple[int, ...]


@dataclass(frozen=True)
class Tree:
    """A node with all that lies below it. `rules[k]` leads to `children[k]`; a leaf has neither.

    A given tree sets only the fields that it needs. `impurity` is the SSE in a regression tree.
    Only `grow` sets `candidates`, `split` and `step` (1 for the first split made, and so on).
    """

    rules: tuple[Rule, ...] = ()
    children: tuple["Tree", ...] = ()
    prediction: Any = None
    name: str = ""
    n: int = 0
    counts: tuple[int, ...] = ()
    impurity: Exact = None
    rows: tuple[int, ...] = field(default=(), repr=False)
    candidates: tuple[Split, ...] = field(default=(), repr=False, compare=False)
    split: Split | None = field(default=None, repr=False, compare=False)
    step: int = field(default=0, compare=False)

    @property
    def is_leaf(self) -> bool:
        return not self.children

    @property
    def size(self) -> int:
        """The number of leaves."""
        return sum(child.size for child in self.children) or 1

    @property
    def depth(self) -> int:
        """The most splits on the way to a leaf."""
        return max((child.depth + 1 for child in self.children), default=0)

    @property
    def errors(self) -> int:
        """The rows outside the node's largest class."""
        return sum(self.counts) - max(self.counts)

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Tree"]]:
        """Every node with its path: a parent, then its children from left to right."""
        yield path, self
        for k, child in enumerate(self.children):
            yield from child.walk((*path, k))

    def leaves(self) -> dict[Path, "Tree"]:
        """The leaves by path, from left to right."""
        return {path: node for path, node in self.walk() if node.is_leaf}

    def branches(self) -> dict[Path, "Tree"]:
        """The nodes that split, by path, in the order of `walk`."""
        return {path: node for path, node in self.walk() if node.children}

    def at(self, path: Path) -> "Tree":
        return self.children[path[0]].at(path[1:]) if path else self

    def with_node(self, path: Path, node: "Tree") -> "Tree":
        """The tree with another node in the place of the one at the path."""
        if not path:
            return node
        children = list(self.children)
        children[path[0]] = children[path[0]].with_node(path[1:], node)
        return replace(self, children=tuple(children))

    def child_for(self, row: Row) -> int:
        """The child whose rule holds. Of two, the second takes all that the first does not."""
        for k, rule in enumerate(self.rules):
            if rule.holds(row) or k == 1 == len(self.rules) - 1:
                return k
        raise ValueError(f"no branch takes {dict(row)}")

    def route(self, row: Row) -> Path:
        """The path of the leaf that the row reaches."""
        if self.is_leaf:
            return ()
        k = self.child_for(row)
        return (k, *self.children[k].route(row))

    def predict(self, row: Row) -> Any:
        return self.at(self.route(row)).prediction

    def conditions(self, path: Path) -> tuple[Rule, ...]:
        """The rule of each branch on the path, from the root down."""
        return tuple(self.at(path[:depth]).rules[k] for depth, k in enumerate(path))

    def region(self, path: Path) -> tuple[Rule, ...]:
        """The conditions without those that others imply. `rules.interval` gives the bounds."""
        return simplified(self.conditions(path))


def leaf(prediction: Any = None, **fields: Any) -> Tree:
    """A given leaf. Other fields of `Tree` may be named: `leaf(name="A", impurity=82)`."""
    return Tree(prediction=prediction, **fields)


def branch(rule: Rule | None, yes: Tree, no: Tree, **fields: Any) -> Tree:
    """A given split, with `yes` on the left. A tree that is only pruned needs no rules."""
    return Tree((rule, rule.opposite()) if rule else (), (yes, no), **fields)


def summarise(table: Table, rows: Sequence[int], criterion: Criterion, log: str = "2") -> Tree:
    """The leaf that holds those rows. It predicts their mean, or the first of the top classes."""
    node = Tree(n=len(rows), rows=tuple(rows))
    if not rows:
        return node
    if criterion == "sse":
        y = picked(table.response, rows)
        return replace(node, prediction=mean(y), impurity=criteria.sse(y))
    counts = table.counts(rows)
    return replace(
        node,
        prediction=table.classes[counts.index(max(counts))],
        counts=counts,
        impurity=criteria.impurity(criterion, counts, log),
    )


def fill(tree: Tree, table: Table, criterion: Criterion = "sse", log: str = "2") -> Tree:
    """A given tree with each node's rows, counts, prediction and impurity taken from a table.

    A node that no row reaches has n = 0, and None for its prediction and impurity.
    """

    def filled(node: Tree, rows: Sequence[int]) -> Tree:
        shares: list[list[int]] = [[] for _ in node.children]
        for row in rows if shares else ():
            shares[node.child_for(table.row(row))].append(row)
        children = tuple(map(filled, node.children, shares))
        summary = summarise(table, rows, criterion, log)
        return replace(summary, rules=node.rules, children=children, name=node.name)

    return filled(tree, range(len(table)))
