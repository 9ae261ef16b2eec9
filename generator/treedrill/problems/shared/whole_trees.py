"""The error of a whole tree, from its leaves, and its rise when two of them are merged."""

from collections.abc import Sequence
from typing import Any

from treedrill.authoring import Mistakes, Number, Rounding, carried, require
from treedrill.problems.shared.impurities import CARRIED, CountedSplit
from treedrill.problems.shared.scans import Group, leaves_part
from treedrill.problems.shared.working import sse_steps, weighted_steps
from treedrill.trees.exact import Exact, approximate, mean, ratio, rounded, total
from treedrill.trees.tree import Tree


def tree_sse(groups: Sequence[Group], tree: Tree, misread: Tree, per: int) -> Number:
    """The leaves' total SSE over `per`. In `misread`, values on a threshold go the wrong way."""
    answer = total(group.sse for group in groups)
    totals: Mistakes = {
        "threshold-side": [total(node.impurity or 0 for node in misread.leaves().values())],
        "first-split-only": [total(child.impurity for child in tree.children)],
        "overall-mean": tree.impurity,
        "reduction-for-remainder": tree.impurity - answer,
        "absolute-deviations": [total(abs(y - g.mean) for g in groups for y in g.values)],
        "leaf-left-out": [answer - group.sse for group in groups],
        "rounded-means": [total(g.around(rounded(g.mean, 0)) for g in groups)],
        "size-weighted": [total(g.n * g.sse for g in groups)],
    }
    return leaves_part("squared-error", groups, totals, per, room=6)


def pruned_sse(
    groups: Sequence[Group], first: int, misread: Sequence[Tree], per: int, values: dict[str, Any]
) -> Number:
    """The rise when the leaf at `first` is merged with the next. It sets `merged` in `values`.

    The two leaves are `misread` if values on a threshold go the wrong way.
    """
    left, right = groups[first : first + 2]
    values["merged"] = merged = Group(left.values + right.values)
    kept, before = left.sse + right.sse, total(group.sse for group in groups)
    rise = merged.sse - kept
    require(rise > 0, "a split that lowers the error")
    totals: Mistakes = {
        "threshold-side": _between(*misread),
        "merged-for-rise": merged.sse,
        "leaves-for-rise": kept,
        "total-for-rise": before + rise,
        "means-averaged": [merged.around(mean([left.mean, right.mean])) - kept],
        "gap-squared": (left.mean - right.mean) ** 2,
        "sizes-left-out": (left.mean - merged.mean) ** 2 + (right.mean - merged.mean) ** 2,
        "one-leaf-moved": [g.n * (g.mean - merged.mean) ** 2 for g in (left, right)],
        "one-leaf-subtracted": [merged.sse - g.sse for g in (left, right)],
    }
    return Number(
        "pruned",
        rise / per,
        carried(totals, lambda sse: sse / per),
        weight=2,
        working=lambda r: (
            (sse_steps(r, merged.values) - sse_steps(r, left.values, right.values)) / per
        ),
    )


def _between(left: Tree, right: Tree) -> Exact:
    """The SSE that parting these two removes."""
    if not left.n * right.n:
        return ratio(0, 1)
    return ratio(left.n * right.n, left.n + right.n) * (left.prediction - right.prediction) ** 2


def merging(tree: CountedSplit, first: int) -> tuple[CountedSplit, Exact, Exact]:
    """The leaf at `first` and the next, the rise on merging them, and that from rounded steps."""
    pair = tree.measure.split(tree.counts[first : first + 2])
    unit = ratio(tree.scale, tree.parent.n)
    require(approximate(pair.decrease) > 0.02 * pair.scale, "a split that lowers the impurity")
    steps = pair.parent.n * pair.parent.carried - total(c.n * c.carried for c in pair.children)
    rise = pair.decrease * unit * ratio(pair.parent.n, pair.scale)
    return pair, rise, rounded(steps * unit, CARRIED + 1)


def pruned_impurity(
    tree: CountedSplit, first: int, misread: Sequence[Tree], values: dict[str, Any]
) -> Number:
    """The rise in the leaves' weighted impurity. It sets `pair` and `is_exact` in `values`."""
    m, (pair, rise, _) = tree.measure, merging(tree, first)
    merged, (left, right), unit = pair.parent, pair.children, ratio(tree.scale, tree.parent.n)
    values |= {
        "pair": pair,
        "is_exact": all(n.carried == n.impurity for n in (merged, left, right)),
    }
    others = m.split([node.counts for node in misread if node.n] or pair.counts)
    mistakes = {
        "threshold-side": others.decrease * unit * ratio(others.parent.n, others.scale),
        "shares-of-pair": pair.decrease / pair.scale,
        "one-leaf-moved": [unit * n.n * (merged.impurity - n.impurity) for n in (left, right)],
        "merged-for-rise": unit * merged.n * merged.impurity,
        "total-for-rise": tree.score + rise,
        "unweighted-mean": unit
        * merged.n
        * (merged.impurity - (left.impurity + right.impurity) / 2),
        "one-leaf-subtracted": [rise + unit * node.n * node.impurity for node in (left, right)],
        "weights-swapped": unit
        * (merged.n * merged.impurity - right.n * left.impurity - left.n * right.impurity),
        "every-split-removed": tree.decrease,
    }

    def working(r: Rounding) -> float:
        rows = tree.parent.n // tree.scale
        after, before = (
            weighted_steps(r, m.criterion, nodes, m.log, rows)
            for nodes in ([merged.counts], pair.counts)
        )
        return after - before

    return Number("pruned", rise, mistakes, m.places, low=unit / 100, weight=2, working=working)
