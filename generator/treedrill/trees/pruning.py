"""Cost-complexity pruning: the subtree T that minimises R(T) + α |T|, for every α."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from msgspec import Struct

from treedrill.trees.exact import Exact, compare, exact, lowest, ratio, total
from treedrill.trees.tree import Path, Tree

# What a node adds to R(T) as a leaf, where N is the number of rows at the root:
#   "sse"       its `impurity`, as it stands: the SSE, or any cost that a given tree states
#   "error"     its misclassified rows / N
#   "errors"    its misclassified rows
#   "impurity"  its impurity × its rows / N
Cost = Literal["sse", "error", "errors", "impurity"]


class Link(Struct, frozen=True):
    """A node that splits. `strength` = (risk as a leaf − risk of its branch) / (leaves − 1)."""

    path: Path
    leaf_risk: Exact
    branch_risk: Exact
    leaves: int
    strength: Exact

    @property
    def removed(self) -> int:
        """How many leaves the tree loses if this node is made one."""
        return self.leaves - 1


@dataclass(frozen=True)
class Step:
    """`tree` is the smallest best subtree from `alpha` until the next step's.

    `links` are those of the tree before this step. `cut` holds the paths of the weakest:
    several if they tie, leaving out any that lie below another.
    """

    alpha: Exact
    tree: Tree
    risk: Exact
    links: tuple[Link, ...]
    cut: tuple[Path, ...]


def leaf_risk(tree: Tree, node: Tree, cost: Cost = "sse") -> Exact:
    """R(t): what one node of the tree costs as a leaf."""
    if cost == "sse":
        return exact(node.impurity)
    if cost == "errors":
        return exact(node.errors)
    rows = tree.n or sum(tree.counts)
    if cost == "error":
        return ratio(node.errors, rows)
    return ratio(node.n or sum(node.counts), rows) * node.impurity


def risk(tree: Tree, cost: Cost = "sse") -> Exact:
    """R(T): the sum of the leaves' costs."""
    return total(leaf_risk(tree, node, cost) for node in tree.leaves().values())


def prune(tree: Tree, paths: Iterable[Path]) -> Tree:
    """The tree with the nodes at those paths made into leaves."""
    for path in sorted(paths, reverse=True):
        tree = tree.with_node(path, _as_leaf(tree.at(path)))
    return tree


def _as_leaf(node: Tree) -> Tree:
    return replace(node, rules=(), children=(), candidates=(), split=None, step=0)


def subtrees(tree: Tree) -> list[Tree]:
    """Every pruning of a small tree, from the whole tree down to the root alone."""
    if tree.is_leaf:
        return [tree]
    kept = [replace(tree, children=choice) for choice in product(*map(subtrees, tree.children))]
    return [*sorted(kept, key=lambda subtree: -subtree.size), _as_leaf(tree)]


def links(tree: Tree, cost: Cost = "sse") -> tuple[Link, ...]:
    """The link of every node that splits, parents first."""
    found = []

    def below(path: Path, node: Tree) -> tuple[Exact, int]:
        alone = leaf_risk(tree, node, cost)
        if node.is_leaf:
            return alone, 1
        parts = [below((*path, k), child) for k, child in enumerate(node.children)]
        branch, leaves = total(part for part, _ in parts), sum(size for _, size in parts)
        found.append(_link(path, alone, branch, leaves))
        return branch, leaves

    below((), tree)
    return tuple(sorted(found, key=lambda link: link.path))


def _link(path: Path, alone: Exact, branch: Exact, leaves: int) -> Link:
    return Link(path, alone, branch, leaves, (alone - branch) / (leaves - 1))


def weakest_link_sequence(tree: Tree, cost: Cost = "sse") -> list[Step]:
    """The nested best subtrees, by strictly rising α from 0, ending with the root alone.

    The first is the whole tree, less any branches that lower the risk by nothing.
    """
    steps = [Step(exact(0), tree, risk(tree, cost), (), ())]
    remaining = {link.path: link for link in links(tree, cost)}
    while remaining:
        current = tuple(remaining.values())
        weakest = [current[k] for k in lowest(link.strength for link in current)]
        paths = {link.path for link in weakest}
        cut = sorted(p for p in paths if not any(p[:k] in paths for k in range(len(p))))
        alpha, after = weakest[0].strength, steps[-1].risk
        for path in cut:
            gone = remaining[path]
            rise = gone.leaf_risk - gone.branch_risk
            after += rise
            for below, node in tree.at(path).walk(path):
                if node.children:
                    del remaining[below]
            # Only the links above a cut change, which keeps a large tree's sequence quick.
            for above in (remaining[path[:k]] for k in range(len(path))):
                leaves = above.leaves - gone.leaves + 1
                remaining[above.path] = _link(
                    above.path, above.leaf_risk, above.branch_risk + rise, leaves
                )
        tree = prune(tree, cut)
        if compare(alpha, 0) <= 0:
            steps, alpha = [], exact(0)
        steps.append(Step(alpha, tree, after, current, tuple(cut)))
    return steps
