"""What a tree says: of new rows, of its own rows, and as rules."""

from collections import Counter
from dataclasses import dataclass

from treedrill.datasets.new_rows import NewRow
from treedrill.trees.tree import Path, Tree


@dataclass(frozen=True)
class Prediction:
    """The row stops at `path`: a leaf, or a node none of whose branches takes its value."""

    row: NewRow
    path: Path
    node: Tree


def predict(tree: Tree, row: NewRow) -> Prediction:
    path: Path = ()
    node = tree
    while node.rules and (value := row.values[name := node.rules[0].predictor]) is not None:
        taken = [k for k, rule in enumerate(node.rules) if rule.holds({name: value})]
        if not taken:
            break
        path, node = (*path, taken[0]), node.children[taken[0]]
    return Prediction(row, path, node)


def confusion(tree: Tree, classes: tuple[str, ...]) -> dict[str, dict[str, int]]:
    """How many training rows of each class (the outer key) are predicted as each class."""
    found: Counter[tuple[str, str]] = Counter()
    for leaf in tree.leaves().values():
        for actual, count in zip(classes, leaf.counts, strict=True):
            found[actual, leaf.prediction] += count
    return {actual: {said: found[actual, said] for said in classes} for actual in classes}


def telling_steps(tree: Tree, path: Path) -> list[Path]:
    """The branches on the way to a node, less those whose rule a later one implies."""
    needed = tree.region(path)
    rules = tree.conditions(path)
    return [path[: depth + 1] for depth, rule in enumerate(rules) if rule in needed]
