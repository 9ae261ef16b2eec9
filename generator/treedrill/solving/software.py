"""The scikit-learn and rpart settings that fit the same tree, and where they could differ."""

import json
import re
from dataclasses import dataclass
from struct import pack

from treedrill.solving.solution import Solution
from treedrill.trees.exact import approximate, compare
from treedrill.trees.splits import Split

_RPART_DEPTH = 30
_R_NAME = re.compile(r"[A-Za-z][A-Za-z0-9._]*")
_R_WORDS = re.compile(
    "if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN|NA(_.*_)?"
)


@dataclass(frozen=True)
class Fit:
    """A call's arguments. `obstacle` names why there are none; `risks`, why it could differ."""

    arguments: dict[str, int | str]
    obstacle: str
    risks: tuple[str, ...]


def scikit_learn(solution: Solution) -> Fit:
    settings = solution.settings
    splits = [node.split for node in solution.tree.branches().values() if node.split]
    # One-hot columns offer the splits of one level from the rest, and no others.
    groupings = [split.groups for split in splits if split.groups]
    one_hot = not _is_multiway(solution) and all(min(map(len, pair)) == 1 for pair in groupings)
    arguments = {
        "criterion": "squared_error" if settings.criterion == "sse" else settings.criterion,
        "max_depth": settings.depth,
        "max_leaf_nodes": settings.leaves,
        "min_samples_split": settings.min_split,
        "min_samples_leaf": settings.min_leaf,
    }
    obstacles = _named(
        error=settings.criterion == "error", ratio=settings.by_gain_ratio, levels=not one_hot
    )
    return Fit(
        {name: value for name, value in arguments.items() if value is not None},
        obstacles[0] if obstacles else "",
        _named(
            coding=_most_levels(solution) > 0,
            tie=_has_tie(solution),
            leaf_tie=settings.leaves == solution.tree.size > 2,
            precision=any(not split.groups and _too_fine(split) for split in splits),
        ),
    )


def rpart(solution: Solution) -> Fit:
    settings, tree = solution.settings, solution.tree
    obstacles = _named(
        error=settings.criterion == "error",
        ratio=settings.by_gain_ratio,
        multiway=_is_multiway(solution),
        leaves=settings.leaves is not None,
        depth=tree.depth > _RPART_DEPTH,
    )
    gainless = any(
        node.split and compare(node.split.score, node.impurity) == 0
        for node in tree.branches().values()
    )
    return Fit(
        {
            "maxdepth": min(settings.depth or _RPART_DEPTH, _RPART_DEPTH),
            "minsplit": settings.min_split,
            "minbucket": settings.min_leaf,
            # At 0, rpart still undoes a split whose children predict the same class.
            "cp": -1,
            "xval": 0,
        },
        obstacles[0] if obstacles else "",
        _named(
            tie=_has_tie(solution),
            gainless=gainless,
            groupings=settings.min_leaf > 1 and _most_levels(solution) > 2,
        ),
    )


def r_formula(solution: Solution) -> tuple[list[str], bool]:
    """The response and the predictors, and whether they must be given to R as strings.

    R's readers rename a column such as "Annual Income", and rpart fails on one that they did not.
    """
    names = [solution.data.response, *solution.data.table.predictors]
    if all(_R_NAME.fullmatch(name) and not _R_WORDS.fullmatch(name) for name in names):
        return names, False
    return [json.dumps(name, ensure_ascii=False) for name in names], True


def _named(**conditions: bool) -> tuple[str, ...]:
    return tuple(name for name, holds in conditions.items() if holds)


def _most_levels(solution: Solution) -> int:
    table = solution.data.table
    categories = (x for name, x in table.predictors.items() if table.is_categorical(name))
    return max((len(set(column)) for column in categories), default=0)


def _is_multiway(solution: Solution) -> bool:
    return solution.settings.categorical == "multiway" and _most_levels(solution) > 2


def _has_tie(solution: Solution) -> bool:
    return any(solution.scans[path].ties > 1 for path in solution.tree.branches())


def _too_fine(split: Split) -> bool:
    """scikit-learn holds predictors in 32 bits, and takes values within 1e-7 for equal."""
    low, high = approximate(split.below), approximate(split.above)
    return max(-low, high) > 3e38 or high - low <= 1e-7 or pack("f", low) == pack("f", high)
