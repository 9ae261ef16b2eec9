"""The tree that a data set and the settings give, with its pruning."""

from dataclasses import dataclass
from typing import Literal

from treedrill.errors import InputError
from treedrill.solving import limits
from treedrill.solving.dataset import Dataset
from treedrill.trees.categories import MAX_SUBSET_LEVELS, Categorical, TooManyLevelsError
from treedrill.trees.criteria import Criterion
from treedrill.trees.growing import grow
from treedrill.trees.pruning import Step, weakest_link_sequence
from treedrill.trees.tree import Node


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
    pruning: tuple[Step, ...]


def solve(data: Dataset, settings: Settings) -> Solution:
    _refuse_too_much(data, settings)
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
    return Solution(data, settings, tree, tuple(steps))


def _refuse_too_much(data: Dataset, settings: Settings) -> None:
    """Refuses, before any scan, a tree that could pass the limits."""
    table = data.table
    depth = settings.depth or limits.DEPTH
    leaves = max(1, min(settings.leaves or 2**depth, 2**depth, len(table) // settings.min_leaf))
    if leaves > limits.LEAVES:
        raise InputError(
            f"{data.source}: at depth {depth}, {len(table):,} rows could make {leaves:,} leaves, "
            f"and the limit is {limits.LEAVES:,}. Add --leaves, or lower --depth."
        )
    # Few trees are much deeper than a balanced one, so their depth is reckoned at twice that.
    levels = min(depth, leaves - 1, 2 * leaves.bit_length())
    candidates = 0
    for name, column in table.predictors.items():
        distinct = len(set(column))
        if not table.is_categorical(name):
            candidates += min(len(table) * levels, (distinct - 1) * (leaves - 1))
        elif settings.categorical == "binary":
            candidates += 2 ** (min(distinct, MAX_SUBSET_LEVELS) - 1) * min(leaves - 1, 100)
    # Each candidate keeps a count of every class.
    allowed = limits.CANDIDATES * 10 // max(10, len(table.classes) if data.has_classes else 0)
    if candidates > allowed:
        raise InputError(
            f"{data.source}: this tree could take {candidates:,} candidate splits, and the limit "
            f"is {allowed:,}. Name fewer --predictors, or lower --depth or --leaves."
        )
