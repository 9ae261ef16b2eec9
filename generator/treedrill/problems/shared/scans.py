"""A squared-error search with its working, and the questions that several types ask of one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from treedrill.authoring import Later, Mistakes, Number, Rounding, carried, require
from treedrill.authoring.parts import Follows
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.screening import picked_by
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.criteria import sse
from treedrill.trees.exact import Exact, approximate, compare, lowest, mean, ordered, rounded, total
from treedrill.trees.splits import Split, scan

_SCORED_RIGHTLY = ("runner-up", "farthest-means", "even-halves", "largest-score")
# On fewer rows most mistakes are plain fractions of a score, so five choices would point to it.
SCORED_ROWS = 5
# A split that scores this many times the best is not taken for it. A slip in scoring is likelier.
TEMPTING = 2


@dataclass(frozen=True)
class Group:
    """The responses in a node."""

    values: tuple[Exact, ...]

    @property
    def n(self) -> int:
        return len(self.values)

    @cached_property
    def sum(self) -> Exact:
        return total(self.values)

    @cached_property
    def mean(self) -> Exact:
        return mean(self.values)

    @cached_property
    def sse(self) -> Exact:
        return sse(self.values)

    @cached_property
    def squares(self) -> Exact:
        """Σ y²."""
        return self.around(0)

    def around(self, center: Exact) -> Exact:
        """Σ (y − center)²."""
        return self.sse + self.n * (self.mean - center) ** 2


@dataclass(frozen=True)
class Scored:
    """A candidate split. Its `score` is the children's `total` SSE over `divisor`: 1, or n."""

    split: Split
    left: Group
    right: Group
    divisor: int

    @property
    def threshold(self) -> Exact:
        return self.split.threshold

    @property
    def best(self) -> bool:
        return self.split.best

    @property
    def total(self) -> Exact:
        return self.split.score

    @cached_property
    def score(self) -> Exact:
        return self.total / self.divisor if self.divisor > 1 else self.total

    @cached_property
    def parent(self) -> Group:
        return Group(self.left.values + self.right.values)

    @cached_property
    def reduction(self) -> Exact:
        """The SSE that the split removes."""
        return self.parent.sse - self.total

    def working(self, r: Rounding) -> float:
        return sse_steps(r, self.left.values, self.right.values) / self.divisor

    def reduction_working(self, r: Rounding) -> float:
        return sse_steps(r, self.parent.values) - self.working(r) * self.divisor

    def leaf(self, value: Exact) -> Group:
        """The child that takes a new row with this value of the predictor."""
        side = compare(value, self.threshold)
        require(side, "a new point that is on neither threshold")
        return self.left if side < 0 else self.right

    def sibling(self, child: Group) -> Group:
        return self.right if child is self.left else self.left


def divisor(rows: int, conventions: Conventions) -> int:
    return rows if conventions.score == "mse" else 1


def with_children(
    splits: Sequence[Split], y: Sequence[Exact], conventions: Conventions
) -> list[Scored]:
    found = []
    for split in splits:
        left, right = (Group(tuple(y[row] for row in rows)) for rows in split.children)
        found.append(Scored(split, left, right, divisor(sum(split.sizes), conventions)))
    return found


def score_splits(
    x: Sequence[Exact], y: Sequence[Exact], conventions: Conventions, min_leaf: int = 1
) -> list[Scored]:
    return with_children(scan(x, y, min_leaf=min_leaf), y, conventions)


def only_best(candidates: Sequence[Scored]) -> Scored:
    winners = [candidate for candidate in candidates if candidate.best]
    require(len(winners) == 1, "a single best split")
    return winners[0]


def runner_up(candidates: Sequence[Scored]) -> Scored | None:
    """The best of the candidates that lose."""
    losers = [candidate for candidate in candidates if not candidate.best]
    return losers[lowest(c.total for c in losers)[0]] if losers else None


def best_cut(y: Sequence[Exact], min_leaf: int = 1) -> Exact:
    """The lowest SSE if the responses, in this order, could be cut between any two rows."""
    return next(split.score for split in scan(range(len(y)), y, min_leaf=min_leaf) if split.best)


def wrong_winners(candidates: Sequence[Scored]) -> dict[str, Scored]:
    """The candidate that each wrong rule picks from sorted rows, where that is not a best one."""

    def costs(c: Scored) -> dict[str, float]:
        left, right, near = c.left, c.right, approximate
        return {
            "largest-jump": -abs(near(left.values[-1]) - near(right.values[0])),
            "runner-up": math.inf if c.best else c.split.estimate,
            "farthest-means": -abs(near(left.mean) - near(right.mean)),
            "mean-for-sum": near(left.sse) / left.n + near(right.sse) / right.n,
            "even-halves": abs(left.n - right.n),
            "largest-score": -c.split.estimate,
            "widest-gap": near(c.split.below) - near(c.split.above),
        }

    picks = picked_by({k: costs(c) for k, c in enumerate(candidates)})
    return {rule: candidates[k] for rule, k in picks.items() if not candidates[k].best}


def _rivals(candidates: Sequence[Scored]) -> dict[str, Scored]:
    """The wrong winners that a student then scores rightly."""
    picks = wrong_winners(candidates)
    return {rule: picks[rule] for rule in _SCORED_RIGHTLY if rule in picks}


def _on_runner_up(candidates: Sequence[Scored], slips: Callable[[Scored], Mistakes]) -> Mistakes:
    """What a student gets who takes the second best split, and then makes one of these slips."""
    second = runner_up(candidates)
    return {f"runner-up-{name}": value for name, value in slips(second).items()} if second else {}


def _scoring_slips(candidate: Scored) -> Mistakes:
    children, per = (candidate.left, candidate.right), candidate.divisor
    by_size = total(child.n * child.sse for child in children)
    return {
        "sum-for-mean": candidate.total if per > 1 else None,
        "mean-for-sum": total(child.sse / child.n for child in children),
        "children-weighted": by_size / (per * candidate.parent.n),
        "reduction-for-remainder": candidate.reduction / per,
        "one-child": [child.sse / per for child in children if child.sse],
    }


def score_mistakes(candidate: Scored) -> Mistakes:
    """Wrong ways to score one split. `problems/shared/mistakes.html` words them."""
    children = left, right = candidate.left, candidate.right
    per = candidate.divisor
    rough = total(child.around(rounded(child.mean, 0)) for child in children)
    return {
        **_scoring_slips(candidate),
        "parent-mean": candidate.parent.sse / per,
        "one-child-averaged": [child.sse / child.n for child in children if child.sse],
        "node-averaged": candidate.parent.sse / candidate.parent.n,
        # As a near twin of the key, this one would point to it.
        "rounded-means": rough / per if 20 * rough > 21 * candidate.total else None,
        "absolute-deviations": total(abs(y - c.mean) for c in children for y in c.values) / per,
        "row-left-out": [
            (sse(left.values[:-1]) + right.sse) / per if left.n > 2 else None,
            (left.sse + sse(right.values[1:])) / per if right.n > 2 else None,
        ],
        "divided-by-rows": candidate.total / candidate.parent.n,
    }


def node_part(name: str, node: Group, per: int = 1) -> Number:
    """The part that asks for a node's SSE, over `per`."""

    def mistakes() -> Mistakes:
        return {
            "sum-for-mean": node.sse if per > 1 else None,
            "divided-by-rows": node.sse / node.n,
            "sample-variance": node.sse / (node.n - 1) if node.n > 1 else None,
            "absolute-deviations": total(abs(y - node.mean) for y in node.values) / per,
            "mean-not-subtracted": node.squares / per,
        }

    return Number(
        name, node.sse / per, Later(mistakes), working=lambda r: sse_steps(r, node.values) / per
    )


def leaves_part(
    name: str, leaves: Sequence[Group], totals: Mistakes, per: int, room: int
) -> Number:
    """The part that asks for a tree's SSE, over `per`. `totals` are wrong values of that SSE."""
    error, rows = total(leaf.sse for leaf in leaves), sum(leaf.n for leaf in leaves)
    mistakes = {
        **carried(totals, lambda wrong: wrong / per),
        "leaf-averages": total(leaf.sse / leaf.n for leaf in leaves),
        "sum-for-mean" if per > 1 else "divided-by-rows": error if per > 1 else error / rows,
    }
    return Number(
        name,
        error / per,
        mistakes,
        weight=2,
        room=room,
        working=lambda r: sse_steps(r, *(leaf.values for leaf in leaves)) / per,
    )


def score_part(name: str, split: Scored, first: Callable[[], Mistakes] = dict) -> Number:
    """The part that asks for one split's score."""
    mistakes = Later(lambda: {**first(), **score_mistakes(split)})
    return Number(name, split.score, mistakes, working=split.working, conventions=["score"])


def threshold_part(
    name: str, candidates: Sequence[Scored], first: Mistakes, room: int = 6
) -> Number:
    """The part that asks for the best threshold."""
    best, *tied = (c.threshold for c in candidates if c.best)
    return Number(
        name,
        best,
        Later(lambda: {**first, **{k: c.threshold for k, c in wrong_winners(candidates).items()}}),
        ties=tied,
        among=[c.threshold for c in candidates],
        low=None,
        weight=2,
        room=room,
        conventions=["midpoints", "score"],
    )


def best_score_part(
    name: str,
    candidates: Sequence[Scored],
    first: Callable[[], Mistakes],
    after: str = "",
    every: Sequence[Scored] = (),
) -> Number:
    """The part that asks for the lowest score.

    `after` names an earlier part on its threshold. `every` adds the splits that are not allowed.
    """
    best = next(c for c in candidates if c.best)

    def mistakes() -> Mistakes:
        rivals = {rule: rival.score for rule, rival in _rivals(candidates).items()}
        close = {rule: score for rule, score in rivals.items() if score < TEMPTING * best.score}
        twice = _on_runner_up(candidates, _scoring_slips)
        return {**first(), **close, **score_mistakes(best), **rivals, **twice}

    def follows() -> Follows:
        return {after: {c.threshold: c.score for c in every or candidates}} if after else {}

    return Number(
        name,
        best.score,
        Later(mistakes),
        room=1,
        working=best.working,
        follows=Later(follows),
        conventions=["score"],
    )


def _removal_mistakes(split: Scored) -> Mistakes:
    node, children = split.parent, (split.left, split.right)
    return {
        "remainder-for-reduction": split.total,
        "children-weighted": node.sse - total(c.n * c.sse for c in children) / node.n,
        "one-child-subtracted": [node.sse - c.sse for c in children if c.sse],
    }


def reduction_part(candidates: Sequence[Scored], first: Mistakes) -> Number:
    """The part that asks how far the best split lowers the node's SSE."""
    best = next(c for c in candidates if c.best)

    def mistakes() -> Mistakes:
        rivals = {rule: rival.reduction for rule, rival in _rivals(candidates).items()}
        own = {**_removal_mistakes(best), "node-for-reduction": best.parent.sse}
        return {**first, **own, **rivals, **_on_runner_up(candidates, _removal_mistakes)}

    return Number(
        "reduction",
        best.reduction,
        Later(mistakes),
        room=2,
        working=best.reduction_working,
        conventions=["score"],
    )


def split_lines(split: Scored) -> list[Number]:
    """One split's score and the SSE that it removes, each line with the mistakes made in it."""
    node, per = split.parent, split.divisor
    lines = [node_part("parent-sse", node)]
    for name, child in (("left-sse", split.left), ("right-sse", split.right)):
        line = node_part(name, child)
        lines.append(
            replace(line, mistakes={"parent-mean": child.around(node.mean), **line.mistakes})
        )
    mistakes = score_mistakes(split)
    own = {name: mistakes[name] for name in ("sum-for-mean", "mean-for-sum", "children-weighted")}
    scored = {("left-sse", "right-sse"): lambda left, right: (left + right) / per}
    removed = {("parent-sse", "left-sse", "right-sse"): lambda top, left, right: top - left - right}
    lines.append(Number("score", split.score, own, follows=scored, conventions=["score"]))
    return [*lines, Number("removed", split.reduction, _removal_mistakes(split), follows=removed)]


def prediction_mistakes(candidates: Sequence[Scored], split: Scored, leaf: Group) -> Mistakes:
    """Wrong predictions for one leaf of `split`, which is among the `candidates`."""
    rising, at = ordered(leaf.values), candidates.index(split)
    beside = [c for k, c in enumerate(candidates) if abs(k - at) == 1]
    return {
        "wrong-leaf": split.sibling(leaf).mean,
        "node-mean": split.parent.mean,
        "row-on-wrong-side": [(c.left if leaf is split.left else c.right).mean for c in beside],
        "leaf-median": mean((rising[leaf.n // 2], rising[(leaf.n - 1) // 2])),
        "wrong-split": [
            child.mean for c in candidates if not c.best for child in (c.left, c.right)
        ],
    }
