"""What a solution shows of each split: the candidates worth listing, and the winner's sums."""

from collections.abc import Sequence
from dataclasses import dataclass

from treedrill.solving.solution import Solution
from treedrill.trees.categories import MAX_SUBSET_LEVELS, gain_ratio, split_information
from treedrill.trees.exact import (
    Exact,
    approximate,
    compare,
    highest,
    mean,
    ordered,
    picked,
    sort_keys,
)
from treedrill.trees.splits import Split
from treedrill.trees.tree import Path, Tree
from treedrill.wording.numbers import is_exact, is_short, places_for

MOST_SPLITS = 15


@dataclass(frozen=True, eq=False)
class Scored:
    """A split with its score and gain, on the scale of the conventions.

    `spread` is its split information; like `ratio`, it is None unless gain ratios are shown.
    """

    split: Split
    score: Exact
    gain: Exact
    spread: Exact | None
    ratio: Exact | None


@dataclass(frozen=True, eq=False)
class Working:
    """One node's split, `taken`. Of its `count` candidates, some are `listed`.

    `before` is the node's own score, unsplit.
    `runner_up` is the split that C4.5's rule of an average gain would take instead, if any.
    `sums` holds (Σy, Σy²) for the node and then each child, in a regression tree.
    `curve` holds the thresholds and scores of the winning predictor, if its scan is not listed.
    `original_gap` holds the values on either side of the threshold before any transform.
    """

    path: Path
    node: Tree
    count: int
    listed: Sequence[Scored]
    taken: Scored
    ties: int
    before: Exact
    runner_up: Split | None
    sums: Sequence[tuple[Exact, Exact]]
    curve: tuple[list[float], list[float]] | None
    original_gap: Sequence[Exact]
    x: Sequence[Exact]
    y: Sequence[Exact]

    @property
    def adds_exactly(self) -> bool:
        """Whether each child's impurity is printed in full in the sum that gives the score."""
        impurities = (child.impurity for child in self.node.children)
        return all(is_short(value) or is_exact(value, places_for(value)) for value in impurities)


def workings(solution: Solution) -> list[Working]:
    """The first splits: in the order made if best first, else level by level."""
    best_first = solution.settings.leaves is not None
    order = sorted(
        solution.tree.branches().items(),
        key=lambda item: item[1].step if best_first else len(item[0]),
    )
    return [_working(solution, path, node) for path, node in order[:MOST_SPLITS]]


def _working(solution: Solution, path: Path, node: Tree) -> Working:
    table, settings, split = solution.data.table, solution.settings, node.split
    assert split
    scan, scale = solution.scans[path], settings.score_scale(node.n)
    with_ratio = settings.by_gain_ratio or (
        settings.criterion == "entropy" and settings.categorical == "multiway"
    )

    def scored(each: Split) -> Scored:
        score, gain = each.score * scale, (node.impurity - each.score) * scale
        if not with_ratio:
            return Scored(each, score, gain, None, None)
        spread = split_information(each.tallies, settings.log)
        return Scored(each, score, gain, spread, gain_ratio(each.tallies))

    listed = list(map(scored, scan.listed))
    curve = [x for x, _ in scan.curve], [y * approximate(scale) for _, y in scan.curve]
    x = picked(table.predictors[split.predictor], node.rows)
    original = solution.data.originals.get(split.predictor)
    keys = sort_keys(table.predictors[split.predictor]) if original else []
    ends = (
        pick(child.rows, key=keys.__getitem__)
        for pick, child in zip((max, min), node.children, strict=True)
    )
    return Working(
        path=path,
        node=node,
        count=scan.count,
        listed=listed,
        taken=scored(split),
        ties=scan.ties,
        before=node.impurity * scale,
        runner_up=_runner_up(listed, scored(split)) if settings.by_gain_ratio else None,
        sums=[] if node.counts else [_sums(each) for each in (node, *node.children)],
        curve=curve if len(scan.curve) > 2 else None,
        original_gap=ordered(original[row] for row in ends) if original else [],
        x=x,
        y=picked(table.response, node.rows),
    )


def _runner_up(leaders: Sequence[Scored], taken: Scored) -> Split | None:
    average = mean(each.gain for each in leaders)
    if compare(taken.gain, average) >= 0:
        return None
    eligible = [each for each in leaders if compare(each.gain, average) >= 0]
    return eligible[highest(each.ratio for each in eligible)[0]].split


def _sums(node: Tree) -> tuple[Exact, Exact]:
    added = node.prediction * node.n
    return added, node.impurity + added**2 / (node.n or 1)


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
