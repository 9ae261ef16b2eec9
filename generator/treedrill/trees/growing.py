"""Recursive splitting on several predictors, to a depth or best first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from treedrill.trees.categories import Categorical, groupings
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, compare, highest, lowest, ranks
from treedrill.trees.rules import Rule
from treedrill.trees.scoring import scorer_for
from treedrill.trees.splits import Candidate, Split, gaps, scored
from treedrill.trees.table import Table
from treedrill.trees.tree import Node, Path, summarise

OnThreshold = Literal["left", "right"]


class _Scanner:
    """Scans any node of one table, with the ranking of its columns done once."""

    def __init__(
        self, table: Table, criterion: Criterion, log: str, min_leaf: int, categorical: Categorical
    ) -> None:
        self._columns = table.predictors
        self._places = {
            name: ranks(column)
            for name, column in table.predictors.items()
            if not table.is_categorical(name)
        }
        self._scorer = scorer_for(table.response, criterion, log)
        self._min_leaf = min_leaf
        self._categorical = categorical

    def __call__(self, rows: Sequence[int]) -> list[Split]:
        found: list[Candidate] = []
        for name, x in self._columns.items():
            if name in self._places:
                found += gaps(name, x, self._places[name], rows, self._scorer, self._min_leaf)
            else:
                found += groupings(name, x, rows, self._scorer, self._min_leaf, self._categorical)
        return scored(found, self._scorer)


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
    return scanner(range(len(table)) if rows is None else rows)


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
    hand_over: Callable[[Path, Sequence[Split]], None] | None = None,
) -> Node:
    """The greedy tree. A tie goes to the first predictor, then to the lowest threshold.

    A node is split unless it is pure, has fewer than `min_split` rows, lies at `depth` or has no
    admissible split. A split that gains nothing is still made, since the next one may gain.
    With `leaves`, the leaf whose split lowers the whole tree's impurity most is split first;
    a multiway split that would make too many leaves is passed over.
    With `hand_over`, each node's candidates go there and are not kept, which saves memory.
    """
    scanner = _Scanner(table, criterion, log, min_leaf, categorical)
    tree = summarise(table, range(len(table)), criterion, log)
    # Each leaf that can be split, as it would be once split.
    waiting: dict[Path, Node] = {}
    gains: dict[Path, Exact] = {}

    def consider(path: Path, node: Node) -> None:
        if len(path) == depth or node.n < min_split or compare(node.impurity, 0) == 0:
            return
        candidates = tuple(scanner(node.rows))
        if split := next((candidate for candidate in candidates if candidate.best), None):
            if hand_over:
                hand_over(path, candidates)
            waiting[path] = replace(
                node,
                rules=rules_of(split, on_threshold),
                children=tuple(summarise(table, rows, criterion, log) for rows in split.children),
                candidates=() if hand_over else candidates,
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
        for k, child in enumerate(node.children):
            consider((*path, k), child)
    return tree


def _most_gainful(waiting: dict[Path, Node], gains: dict[Path, Exact], table: Table) -> Path:
    """Ties go to the first predictor, then the lowest threshold, then the leftmost leaf."""
    paths = sorted(waiting)
    tied = {paths[k]: waiting[paths[k]].rules[0] for k in highest(gains[path] for path in paths)}
    first = min((rule.predictor for rule in tied.values()), key=list(table.predictors).index)
    paths = [path for path, rule in tied.items() if rule.predictor == first]
    if table.is_categorical(first):
        return paths[0]
    return paths[lowest(tied[path].value for path in paths)[0]]
