"""Grow a regression tree of depth 2 on two predictors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import fsum, inf
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    carried,
    draw_sample,
    require,
)
from treedrill.bank.conventions import Conventions
from treedrill.expressions.transforms import Transform
from treedrill.problems.shared import hidden
from treedrill.problems.shared.grids import draw_grid
from treedrill.problems.shared.scales import Gap, increasing, places
from treedrill.problems.shared.scans import (
    Group,
    Scored,
    leaves_part,
    only_best,
    runner_up,
    score_part,
    with_children,
)
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.exact import Exact, approximate, mean, ranks, total
from treedrill.trees.growing import grow, scan_table
from treedrill.trees.table import Table

_TRANSFORMS = {"square": "x^2", "sqrt": "sqrt(x)", "log": "log(x)"}
# A best split leads by this much SSE, so that working to two decimals finds it, by MSE too.
_LEAD = 0.2
# Real responses may be in tenths, which leaves less room.
_REAL_LEAD = 0.06
Ask = Literal["root-score", "error", "prediction", "threshold", "gain", "three-leaves", "stopping"]


class Level(BaseLevel, frozen=True):
    """`values` is the number of distinct values of each predictor."""

    rows: int
    values: tuple[int, int]


class Given(Givens, frozen=True):
    """At most one of: a `new` row to predict; a `transform` of the first predictor; or `forced`,
    the root of a second tree, as a predictor (1 or 2) and one of its candidate thresholds."""

    sample: Sample
    ask: Ask = "error"
    new: tuple[Rational, ...] = ()
    transform: str = ""
    forced: tuple[int, Rational] | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case = settings.case
    suits = settings.steady("transform").choice(list(_TRANSFORMS)) if case == "rescaled" else ""
    if settings.data:
        # Repeated values make fewer thresholds and fewer ties, but a file may have none.
        rows, tied = rng.choice([(6, 0), (7, 3)])
        sample = draw_sample(rng, settings, rows, tied=tied, predictors=2)
    else:
        sample = draw_grid(
            rng, settings.level.rows, settings.level.values, suits, gradual=case == "greedy"
        )
    forced = _screened(sample, case)
    table = _table(sample)
    roots = with_children(scan_table(table), sample.y, settings.conventions)
    tree = _Tree.under(only_best(roots), table, settings.conventions)
    lead = _REAL_LEAD if settings.data else _LEAD
    for candidates in (roots, *tree.searches):
        lowest, *rest = sorted(c.split.estimate for c in candidates)
        require(not rest or rest[0] - lowest > lead, "clear best splits")
    if case == "rescaled":
        transform = _TRANSFORMS[suits] if min(sample.x) > 0 else "2x + 5"
        ask: Ask = settings.ask(usual=["threshold"])
        ask = "threshold" if ask in ("error", "prediction") else ask
        gap = _rescaled_gap(tree, increasing(transform, sample.x))
        require(settings.data or gap.labels_differ, "two labels that marking can tell apart")
        return Given(sample, ask, transform=transform)
    # Real rows that beat the greedy root are rare, and in tenths they remove too little to stop on.
    ask = settings.ask(["threshold", "stopping"] if forced and settings.data else ["threshold"])
    if forced:
        deeper = settings.style == "free" and settings.difficulty == "hard"
        return Given(sample, ask if deeper else "gain", forced=forced)
    if ask != "prediction" and settings.style == "choice":
        return Given(sample, ask)
    # The new row takes each value from the table or from beside it, but is none of its rows.
    new = tuple(rng.choice(c.values) + rng.integer(-1, 1) for c in sample.predictors)
    spans = zip(new, sample.predictors, strict=True)
    require(all(min(c.values) <= value <= max(c.values) for value, c in spans), "a plausible row")
    require(new not in zip(*table.predictors.values(), strict=True), "a row that is new")
    cuts = {(int(c.split.predictor[1]), c.threshold) for c in (tree.root, *tree.children)}
    require(not cuts & set(enumerate(new, 1)), "a row off the thresholds")
    return Given(sample, ask, new)


def _screened(sample: Sample, case: str) -> tuple[int, Rational] | None:
    """Rejects a table quickly, in floats. For the case `greedy`, it finds a better root."""
    columns = [predictor.values for predictor in sample.predictors]
    data = hidden.Points([*map(ranks, columns)], [*map(approximate, sample.y)])

    def error(rows: int, depth: int) -> float:
        fit = hidden.grow(data, rows, depth=depth, min_leaf=1)
        splits = fit.splits()
        fair = len(splits) == 2**depth - 1 and not any(node.tied for node in splits)
        once = case != "rescaled" or [node.predictor for node in splits].count(0) == 1
        return hidden.sse(data, fit) - fsum(node.gain for node in splits) if fair and once else inf

    greedy = error(data.everything, 2)
    require(_LEAD < greedy < inf, "three single best splits that suit its case, and leave an error")
    if case != "greedy":
        return None
    better = (
        (k + 1, mean(sorted(set(column))[place : place + 2]))
        for k, column in enumerate(columns)
        for place, (_, left) in enumerate(data.up_to[k][:-1])
        if _LEAD < error(left, 1) + error(data.everything ^ left, 1) < greedy - _LEAD
    )
    return require(next(better, None), "a root that does better than the greedy one")


def _table(sample: Sample) -> Table:
    first, second = sample.predictors
    return Table({"x1": first.values, "x2": second.values}, sample.y)


@dataclass(frozen=True)
class _Tree:
    """A root, each of its children's candidates, and the best of those."""

    root: Scored
    searches: list[list[Scored]]
    children: list[Scored]

    @classmethod
    def under(cls, root: Scored, table: Table, conventions: Conventions) -> "_Tree":
        found = (scan_table(table, rows=rows) for rows in root.split.children)
        searches = [with_children(splits, table.response, conventions) for splits in found]
        require(
            all(searches) and root.left.sse and root.right.sse, "two children that can be split"
        )
        return cls(root, searches, [only_best(candidates) for candidates in searches])

    @property
    def error(self) -> Exact:
        return total(child.total for child in self.children)

    @property
    def score(self) -> Exact:
        return self.error / self.root.divisor

    @property
    def seconds(self) -> list[tuple[Scored, Scored]]:
        """Each child's best split with its runner-up, if it has one."""
        pairs = zip(self.children, map(runner_up, self.searches), strict=True)
        return [(best, other) for best, other in pairs if other]

    @property
    def leaves(self) -> list[Group]:
        return [leaf for child in self.children for leaf in (child.left, child.right)]

    def working(self, r: Rounding) -> float:
        return sse_steps(r, *(leaf.values for leaf in self.leaves)) / self.root.divisor


def solve(given: Given) -> Solution:
    table, conventions = _table(given.sample), given.conventions
    roots = with_children(scan_table(table), table.response, conventions)
    tree = _Tree.under(best := only_best(roots), table, conventions)
    values = {"tree": tree, "roots": roots, "per": best.divisor}
    parts: dict[str, Part | Callable[[], Part]] = {
        "root-score": lambda: replace(score_part("root-score", best), room=6),
        "error": lambda: _error(tree),
        "three-leaves": lambda: _three_leaves(tree),
        "stopping": lambda: _stopping(tree),
    }
    usual = ["root-score", "error", "threshold", "prediction"]
    if given.transform:
        values["gap"] = gap = _rescaled_gap(tree, increasing(given.transform, given.sample.x))
        values["places"] = places(gap.g)
        parts["threshold"] = _threshold(gap, given.sample.x)
    elif given.forced:
        forced = [c for c in roots if (int(c.split.predictor[1]), c.threshold) == given.forced]
        require(forced, "a second root that is one of the candidates")
        values["second"] = second = _Tree.under(forced[0], table, conventions)
        parts |= {"gain": _gain(tree, second), "why": Explain("why", room=3)}
        usual = ["error", "gain"]
    elif given.new:
        row = dict(zip(table.predictors, given.new, strict=True))
        values["fitted"] = fitted = grow(table, depth=2, on_threshold=conventions.on_threshold)
        values["path"] = side, turn = fitted.route(row)
        values["leaf"] = leaf = tree.leaves[2 * side + turn]
        parts["prediction"] = _prediction(tree, side, leaf, row)
    work = {"rows": len(table), "candidates": len(roots)}
    return Solution.posed(given, parts, values, ["score"], work, usual=usual)


def _error(tree: _Tree) -> Number:
    error = tree.error
    poorer = [error - best.total + other.total for best, other in tree.seconds]
    totals: Mistakes = {
        "poorer-child-split": sorted(poorer),
        "stopped-at-depth-one": tree.root.total,
        "one-side-split": [error + child.reduction for child in tree.children],
        "one-side-counted": [child.total for child in tree.children if child.total],
        "error-removed": tree.root.parent.sse - error,
    }
    return leaves_part("error", tree.leaves, totals, tree.root.divisor, room=8)


def _rescaled_gap(tree: _Tree, g: Transform) -> Gap:
    uses = [c.split for c in (tree.root, *tree.children) if c.split.predictor == "x1"]
    require(len(uses) == 1, "exactly one split on the rescaled predictor")
    return Gap(uses[0].below, uses[0].above, g)


def _threshold(gap: Gap, x: Sequence[Exact]) -> Number:
    others = [Gap(*ends, gap.g) for ends in pairwise(sorted(set(x)))]
    mistakes = {
        "midpoint-mapped": gap.mapped,
        "other-gap": [other.new for other in others],
        "other-gap-mapped": [other.mapped for other in others if other.old != gap.old],
        "old-threshold-kept": gap.old,
        "observed-value": gap.ends[0],
    }
    return Number(
        "threshold",
        gap.new,
        mistakes,
        places(gap.g),
        room=2,
        working=gap.new_working,
        conventions=["midpoints"],
        likeliest=3,
    )


def _prediction(tree: _Tree, side: int, leaf: Group, row: Mapping[str, Exact]) -> Number:
    mistakes = {
        "poorer-child-split": [
            (c.right if row[c.split.predictor] > c.threshold else c.left).mean
            for c in sorted(tree.searches[side], key=lambda c: c.total)
        ],
        "wrong-leaf": [other.mean for other in tree.leaves],
        "stopped-at-depth-one": tree.children[side].parent.mean,
        "node-mean": tree.root.parent.mean,
        "one-row": leaf.values,
    }
    low, *_, high = sorted(tree.root.parent.values)
    return Number(
        "prediction", leaf.mean, mistakes, low=low, high=high, room=1, conventions=["midpoints"]
    )


def _gain(greedy: _Tree, second: _Tree) -> Number:
    gain, per = greedy.error - second.error, greedy.root.divisor
    require(gain > 0, "a second tree that is better")
    shifts = [other.total - best.total for best, other in greedy.seconds]
    shifts += [best.total - other.total for best, other in second.seconds]
    totals: Mistakes = {
        # The closest runner-up is the likeliest to be taken.
        "poorer-child-split": [abs(gain + shift) for shift in sorted(shifts, key=abs)],
        "roots-compared": second.root.total - greedy.root.total,
        "one-tree": [greedy.error, second.error],
        "greedy-stump": greedy.root.total - second.error,
        "forced-stump": abs(second.root.total - greedy.error),
        "one-side-split": [abs(gain - child.reduction) for child in second.children],
        "one-side-counted": [greedy.error - child.total for child in second.children],
    }
    return Number(
        "gain",
        gain / per,
        carried(totals, lambda sse: sse / per),
        room=6,
        working=lambda r: r(greedy.working(r)) - r(second.working(r)),
        follows={"error": lambda error: error - second.score},
    )


def _three_leaves(tree: _Tree) -> Number:
    """The lowest error if only one child is split."""
    whole, split = sorted(tree.children, key=lambda child: child.reduction)
    require(split.reduction - whole.reduction > _LEAD, "one child that gains more from a split")
    error, per = tree.root.total - split.reduction, tree.root.divisor
    totals: Mistakes = {
        "wrong-child": tree.root.total - whole.reduction,
        "poorer-child-split": [tree.root.total - other.reduction for _, other in tree.seconds],
        "both-split": tree.error,
        "split-child-missed": whole.parent.sse,
        "unsplit-child-missed": split.total,
        "no-child-split": tree.root.total,
        "error-removed": [tree.root.parent.sse - error, split.reduction],
    }
    leaves = (whole.parent.values, split.left.values, split.right.values)
    return Number(
        "three-leaves",
        error / per,
        carried(totals, lambda sse: sse / per),
        working=lambda r: sse_steps(r, *leaves) / per,
    )


def _stopping(tree: _Tree) -> Number:
    """The least SSE that any of the three splits removes."""
    weakest, *others = sorted((tree.root, *tree.children), key=lambda c: c.reduction)
    require(weakest.reduction >= 1, "splits that each remove some error")
    mistakes = {
        "stronger-split": [c.reduction for c in others],
        "remainder-for-reduction": [c.total for c in tree.children if c.total],
        "poorer-child-split": [other.reduction for _, other in tree.seconds if other.reduction],
        "node-for-reduction": weakest.parent.sse,
        "gap-squared": (weakest.left.mean - weakest.right.mean) ** 2,
        "children-added": total(child.reduction for child in tree.children),
        "divided-by-rows": weakest.reduction / weakest.parent.n,
    }
    return Number("stopping", weakest.reduction, mistakes, working=weakest.reduction_working)
