"""What a solution shows of each split: the candidates worth listing, and the winner's sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from treedrill.solving.solution import Solution
from treedrill.trees.categories import MAX_SUBSET_LEVELS, gain_ratio
from treedrill.trees.exact import Exact, approximate, ordered
from treedrill.trees.splits import Split
from treedrill.trees.tree import Node, Path

MOST_SPLITS = 15


@dataclass(frozen=True, eq=False)
class Working:
    """One node's split. Of its `count` candidates, some are `listed`.

    `sums` holds (Σy, Σy²) for the node and then each child, in a regression tree.
    `curve` holds the thresholds and scores of the winning predictor, if its scan is not listed.
    `original_gap` holds the values on either side of the threshold before any transform.
    """

    path: Path
    node: Node
    count: int
    listed: Sequence[Split]
    ties: int
    decrease: Exact
    gain_ratio: Exact | None
    sums: Sequence[tuple[Exact, Exact]]
    curve: tuple[list[float], list[float]] | None
    original_gap: Sequence[Exact]
    x: Sequence[Exact]
    y: Sequence[Exact]


def workings(solution: Solution) -> list[Working]:
    """The first splits: in the order made if best first, else level by level."""
    best_first = solution.settings.leaves is not None
    order = sorted(
        solution.tree.branches().items(),
        key=lambda item: item[1].step if best_first else len(item[0]),
    )
    return [_working(solution, path, node) for path, node in order[:MOST_SPLITS]]


def _working(solution: Solution, path: Path, node: Node) -> Working:
    table, settings, split = solution.data.table, solution.settings, node.split
    assert split
    scan, curve = solution.scans[path], None
    if len(scan.scores) > 2:
        thresholds = [(a + b) / 2 for a, b in pairwise(map(approximate, scan.edges))]
        curve = thresholds, list(scan.scores)
    x = [table.predictors[split.predictor][row] for row in node.rows]
    original = solution.data.originals.get(split.predictor)
    before, ends = (
        [original[row] for row in node.rows] if original else [],
        (split.below, split.above),
    )
    with_ratio = settings.criterion == "entropy" and settings.categorical == "multiway"
    return Working(
        path=path,
        node=node,
        count=scan.count,
        listed=scan.listed,
        ties=scan.ties,
        decrease=node.impurity - split.score,
        gain_ratio=gain_ratio([child.counts for child in node.children]) if with_ratio else None,
        sums=[] if node.counts else [_sums(each) for each in (node, *node.children)],
        curve=curve,
        original_gap=ordered(before[x.index(end)] for end in ends) if before else [],
        x=x,
        y=table.responses(node.rows),
    )


def _sums(node: Node) -> tuple[Exact, Exact]:
    added = node.prediction * node.n
    return added, node.impurity + added**2 / node.n


def cut_in_order(solution: Solution) -> list[str]:
    """The predictors with so many levels that only their cuts in order of mean are candidates."""
    table = solution.data.table
    return [
        name
        for name, column in table.predictors.items()
        if solution.settings.categorical == "binary"
        and table.is_categorical(name)
        and len(set(column)) > MAX_SUBSET_LEVELS
    ]
