"""The tree that a data set and the settings give, with its pruning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from treedrill.datasets import limits
from treedrill.datasets.dataset import Dataset, Shape
from treedrill.errors import InputError
from treedrill.solving.scans import Scan, digest
from treedrill.trees.categories import MAX_SUBSET_LEVELS, Categorical, TooManyLevelsError
from treedrill.trees.criteria import Criterion
from treedrill.trees.growing import grow
from treedrill.trees.pruning import Step, weakest_link_sequence
from treedrill.trees.splits import Split
from treedrill.trees.tree import Node, Path


@dataclass(frozen=True)
class Settings:
    """`depth` and `leaves` may be None, for no limit. `prune_cost` applies to classes only."""

    criterion: Criterion = "sse"
    log: str = "2"
    depth: int | None = 1
    leaves: int | None = None
    min_leaf: int = 1
    min_split: int = 2
    categorical: Categorical = "binary"
    prune: bool = False
    prune_cost: Literal["error", "impurity"] = "error"


@dataclass(frozen=True)
class Solution:
    data: Dataset
    settings: Settings
    tree: Node
    scans: Mapping[Path, Scan]
    pruning: tuple[Step, ...]


def solve(
    data: Dataset, settings: Settings, pack: Callable[[Sequence[Split]], list[bytes]] | None = None
) -> Solution:
    """With `pack`, each scan keeps all its candidates in that form."""
    scans: dict[Path, Scan] = {}

    def keep(path: Path, found: Any) -> None:
        candidates = list(found)
        scans[path] = digest(candidates, pack(candidates) if pack else ())

    try:
        tree = grow(
            data.table,
            settings.criterion,
            depth=settings.depth or limits.DEPTH + 1,
            leaves=settings.leaves,
            min_leaf=settings.min_leaf,
            min_split=settings.min_split,
            log=settings.log,
            categorical=settings.categorical,
            hand_over=keep,
        )
    except TooManyLevelsError as error:
        raise InputError(
            f"{data.source}: {error}. Use --categorical multiway, or leave it out of --predictors."
        ) from error
    if tree.depth > limits.DEPTH or tree.size > limits.LEAVES:
        raise InputError(
            f"{data.source}: the tree passes the limit of depth {limits.DEPTH} or "
            f"{limits.LEAVES:,} leaves. Stop it sooner with --depth, --leaves or --min-leaf."
        )
    cost = "sse" if settings.criterion == "sse" else settings.prune_cost
    steps = weakest_link_sequence(tree, cost) if settings.prune else []
    return Solution(data, settings, tree, scans, tuple(steps))


def refuse_too_much(settings: Settings, most: int, shape: Shape) -> None:
    """Refuses a tree that could pass the limits, or take more than `most` candidate splits."""
    depth = settings.depth or limits.DEPTH
    leaves = max(1, min(settings.leaves or 2**depth, 2**depth, shape.rows // settings.min_leaf))
    if leaves > limits.LEAVES:
        raise InputError(
            f"{shape.source}: at depth {depth}, {shape.rows:,} rows could make {leaves:,} leaves, "
            f"and the limit is {limits.LEAVES:,}. Add --leaves, or lower --depth."
        )
    # Few trees are much deeper than a balanced one, so their depth is reckoned at twice that.
    levels = min(depth, leaves - 1, 2 * leaves.bit_length())
    at_root = [count - 1 for count in shape.values]
    candidates = sum(min(shape.rows * levels, gaps * (leaves - 1)) for gaps in at_root)
    if settings.categorical == "binary":
        groupings = [2 ** (min(count, MAX_SUBSET_LEVELS) - 1) for count in shape.levels]
        candidates += sum(groupings) * min(leaves - 1, 100)
        at_root += groupings
    # Each candidate keeps a count of every class.
    weight = max(5, shape.classes)
    for what, count, limit in (
        ("this tree could take", candidates, most * 5 // weight),
        ("its root alone has", sum(at_root), limits.VALUES * 5 // weight),
    ):
        if count > limit:
            raise InputError(
                f"{shape.source}: {what} {count:,} candidate splits, and the limit is {limit:,}. "
                "Name fewer --predictors, or lower --depth or --leaves."
            )
