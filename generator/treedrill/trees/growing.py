"""Recursive splitting on several predictors, to a depth or best first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from treedrill.trees.categories import Categorical, groupings, highest_gain_ratio
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, compare, exact, highest, lowest, sort_keys
from treedrill.trees.rules import Rule
from treedrill.trees.scoring import scorer_for
from treedrill.trees.splits import Scan, Split, Sweep, gaps
from treedrill.trees.table import Table
from treedrill.trees.tree import Path, Tree, summarise

OnThreshold = Literal["left", "right"]


class _Scanner:
    """Scans any node of one table, with the ranking of its columns done once."""

    def __init__(
        self, table: Table, criterion: Criterion, log: str, min_leaf: int, categorical: Categorical
    ) -> None:
        self._columns = table.predictors
        self._keys = {
            name: sort_keys(column)
            for name, column in table.predictors.items()
            if not table.is_categorical(name)
        }
        self._levels = {
            name: list(map(str, set(x)))
            for name, x in table.predictors.items()
            if name not in self._keys
        }
        self._scorer = scorer_for(table.response, criterion, log)
        self._min_leaf = min_leaf
        self._categorical = categorical

    def __call__(self, rows: Sequence[int], by_gain_ratio: bool = False) -> Scan:
        sweeps = (self._sweep(name, rows) for name in self._columns)
        return Scan(sweeps, self._scorer, highest_gain_ratio if by_gain_ratio else None)

    def _sweep(self, name: str, rows: Sequence[int]) -> Sweep:
        x = self._columns[name]
        if name in self._keys:
            return gaps(name, x, self._keys[name], rows, self._scorer, self._min_leaf)
        known = self._levels[name]
        return groupings(name, x, rows, self._scorer, self._min_leaf, self._categorical, known)


def scan_table(
    table: Table,
    criterion: Criterion = "sse",
    *,
    rows: Sequence[int] | None = None,
    log: str = "2",
    min_leaf: int = 1,
    categorical: Categorical = "binary",
) -> list[Split]:
    """The splits of some rows (by default, all), by predictor and then by rising threshold.

    `best` marks the winners over all the predictors.
    """
    scanner = _Scanner(table, criterion, log, min_leaf, categorical)
    return list(scanner(range(len(table)) if rows is None else rows))


def rules_of(split: Split, on_threshold: OnThreshold = "left") -> tuple[Rule, ...]:
    """The rule that leads to each child of a split."""
    if split.groups:
        return tuple(Rule(split.predictor, "in", group) for group in split.groups)
    lower = Rule(split.predictor, "<=" if on_threshold == "left" else "<", split.threshold)
    return lower, lower.opposite()


def grow(
    table: Table,
    criterion: Criterion = "sse",
    *,
    depth: int | None = None,
    leaves: int | None = None,
    min_leaf: int = 1,
    min_split: int = 2,
    log: str = "2",
    categorical: Categorical = "binary",
    on_threshold: OnThreshold = "left",
    by_gain_ratio: bool = False,
    hand_over: Callable[[Path, Scan], None] | None = None,
) -> Tree:
    """The greedy tree. A tie goes to the first predictor, then to the lowest threshold.

    A node is split unless it is pure, has fewer than `min_split` rows, lies at `depth` or has no
    admissible split. A split that gains nothing is still made, since the next one may gain.
    With `leaves`, the leaf whose split lowers the whole tree's impurity most is split first;
    a multiway split that would make too many leaves is passed over.
    `by_gain_ratio` takes each predictor's best split, and of those the highest gain ratio.
    A branch that no row takes predicts as its parent does.
    With `hand_over`, each node's candidates go there and are not kept, which saves memory.
    """
    scanner = _Scanner(table, criterion, log, min_leaf, categorical)
    tree = summarise(table, range(len(table)), criterion, log)
    # Each leaf that can be split, as it would be once split.
    waiting: dict[Path, Tree] = {}
    gains: dict[Path, Exact] = {}

    def child(parent: Tree, rows: Sequence[int]) -> Tree:
        if rows:
            return summarise(table, rows, criterion, log)
        counts = (0,) * len(parent.counts)
        return Tree(prediction=parent.prediction, counts=counts, impurity=exact(0))

    def consider(path: Path, node: Tree) -> None:
        if len(path) == depth or node.n < min_split or compare(node.impurity, 0) == 0:
            return
        candidates = scanner(node.rows, by_gain_ratio)
        if candidates.winners:
            split = candidates.split(candidates.winners[0])
            if hand_over:
                hand_over(path, candidates)
            waiting[path] = replace(
                node,
                rules=rules_of(split, on_threshold),
                children=tuple(child(node, rows) for rows in split.children),
                candidates=() if hand_over else tuple(candidates),
                split=split,
            )
            if leaves is not None:
                gains[path] = (node.impurity - split.score) * (1 if criterion == "sse" else node.n)

    consider((), tree)
    size, step = 1, 0
    while waiting:
        path = min(waiting) if leaves is None else _most_gainful(waiting, gains, table)
        node = waiting.pop(path)
        if leaves is not None and size + len(node.children) - 1 > leaves:
            continue
        size, step = size + len(node.children) - 1, step + 1
        tree = tree.with_node(path, replace(node, step=step))
        if size == leaves:
            break
        for k, below in enumerate(node.children):
            consider((*path, k), below)
    return tree


def _most_gainful(waiting: dict[Path, Tree], gains: dict[Path, Exact], table: Table) -> Path:
    """Ties go to the first predictor, then the lowest threshold, then the leftmost leaf."""
    paths = sorted(waiting)
    tied = {paths[k]: waiting[paths[k]].rules[0] for k in highest(gains[path] for path in paths)}
    first = min((rule.predictor for rule in tied.values()), key=list(table.predictors).index)
    paths = [path for path, rule in tied.items() if rule.predictor == first]
    if table.is_categorical(first):
        return paths[0]
    return paths[lowest(tied[path].value for path in paths)[0]]
