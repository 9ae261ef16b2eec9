"""Score each threshold of a small regression table by squared error, and find the best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    draw_sample,
    require,
)
from treedrill.problems.shared import scans
from treedrill.problems.shared.scans import Group, Scored
from treedrill.problems.shared.screening import best_at, draw_place
from treedrill.problems.shared.ties import tied_best
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.criteria import sse
from treedrill.trees.splits import scan

Ask = Literal[
    "score",
    "best-threshold",
    "best-score",
    "reduction",
    "added-row",
    "no-gain",
    "wrong-line",
    "node",
]


class Level(BaseLevel, frozen=True):
    rows: int
    tied: int
    in_order: bool


class Given(Givens, frozen=True):
    """`threshold` is the one whose score is asked for. `ask` names the five-choice part.

    `row` is the x and y of a row that joins ("added-row"), or whose y is in doubt ("no-gain").
    """

    sample: Sample
    threshold: Rational
    min_leaf: int = 1
    ask: Ask = "best-score"
    row: tuple[Rational, Rational] | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    min_leaf = 2 if case == "min-leaf" else 1
    tied = level.tied if case == "tied-x" else 0
    rows = max(level.rows + (case in ("min-leaf", "tied-x")), 2 * min_leaf + 2)
    gaps = rows - tied - 2 * min_leaf + 1
    unsuited = {
        "min-leaf": ["score", "no-gain", "wrong-line", "best-threshold"],
        "tied-best": ["score", "no-gain", "wrong-line", "best-threshold", "added-row"],
    }
    ask = settings.ask(unsuited.get(case, ["best-threshold"] if gaps < 5 else []))
    if (ask, rows, settings.style) == ("score", 4, "choice"):
        # In halves, or beside a single row, most mistakes are plain fractions of the score.
        rows, gaps = rows + 1, gaps + 1
    place = draw_place(rng, settings, gaps)
    cut = rng.choice([1, rows - 1]) if min_leaf > 1 else place + 1
    screen = None if case == "tied-best" else best_at(place, settings, min_leaf)
    sample = draw_sample(rng, settings, rows, tied=tied, cut=cut, screen=screen)
    if case == "tied-best":
        sample = tied_best(rng, settings, sample)
    x, y = sample.x, sample.response.values
    others = [split for split in scan(x, y, min_leaf=min_leaf) if not split.best]
    if ask in ("score", "no-gain", "wrong-line") or settings.style == "free":
        others = [s for s in others if 1 < min(s.sizes) < max(s.sizes)] or others
    row = None
    if ask in ("added-row", "no-gain"):
        k = rng.integer(0, rows - 1)
        row = x[k], y[k] if ask == "no-gain" else rng.choice(y)
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    return Given(sample, rng.choice(others).threshold, min_leaf, ask, row)


def solve(given: Given) -> Solution:
    in_order, listed = given.sample.in_order(), given.sample.y
    x, y, least = in_order.x, in_order.y, given.min_leaf
    every = scans.score_splits(x, y, given.conventions)
    candidates = scans.score_splits(x, y, given.conventions, least) if least > 1 else every
    matching = [c for c in candidates if c.threshold == given.threshold]
    require(matching, "a threshold that is one of the candidates")
    chosen, (best, *tied) = matching[0], [c for c in candidates if c.best]
    require(not tied or given.ask not in ("best-threshold", "added-row"), "a single best split")
    unlimited, per, size = next(c for c in every if c.best), best.divisor, chosen.left.n

    def score_mistakes() -> Mistakes:
        return {
            "rows-unsorted": (sse(listed[:size]) + sse(listed[size:])) / per,
            **scans.score_mistakes(chosen),
            "row-on-wrong-side": [c.score for c in every if abs(c.left.n - size) == 1],
        }

    def best_score_mistakes() -> Mistakes:
        return {
            "min-leaf-ignored": unlimited.score,
            "cut-inside-tie": scans.best_cut(y, least) / per,
            "rows-unsorted": scans.best_cut(listed, least) / per,
        }

    follows = Later(lambda: {"best-threshold": {c.threshold: c.score for c in every}})
    parts = [
        scans.node_part("node", best.parent, per),
        scans.score_part("score", chosen, score_mistakes),
        scans.threshold_part(
            "best-threshold", candidates, {"min-leaf-ignored": unlimited.threshold}
        ),
        replace(
            scans.best_score_part("best-score", candidates, best_score_mistakes), follows=follows
        ),
    ]
    values = {"candidates": candidates, "best": best, "tied": tied, "chosen": chosen}
    if given.ask == "reduction":
        parts.append(scans.reduction_part(candidates, {"min-leaf-ignored": unlimited.reduction}))
    elif given.ask in ("added-row", "no-gain"):
        at, response = require(given.row, "a row to add or to change")
        if given.ask == "added-row":
            leaf = best.leaf(at)
            parts.append(_added_row(best, leaf, response))
        else:
            at_x = [row for row in zip(x, y, strict=True) if row[0] == at]
            require(at_x == [given.row], "a row of the table that its x alone names")
            leaf = chosen.leaf(at)
            parts.append(_no_gain(chosen, leaf, response, y))
        values |= {"leaf": leaf, "rest": leaf.sum - response, "further": parts[-1].answer}
    return Solution.posed(
        given,
        parts,
        values | {"unlimited": unlimited, "in_order": in_order, "node": parts[0].answer},
        work={"rows": len(y), "candidates": len(candidates)},
        sweep=Sweep(given.sample, min_leaf=least),
        lines=lambda: scans.split_lines(chosen),
    )


def _added_row(split: Scored, leaf: Group, y: Rational) -> Number:
    """How far the children's SSE rises when the response `y` joins a leaf."""

    def rise(group: Group) -> Rational:
        return sse((*group.values, y)) - group.sse

    require(abs(y - leaf.mean) > 1, "a new row that is far from its leaf's mean")
    mistakes = {
        "mean-not-updated": (y - leaf.mean) ** 2,
        "new-row-only": (y - (leaf.sum + y) / (leaf.n + 1)) ** 2,
        "total-for-rise": split.total + rise(leaf),
        "wrong-leaf": rise(split.sibling(leaf)) or None,
        "leaf-for-rise": leaf.sse + rise(leaf),
        "node-for-leaf": rise(split.parent),
    }

    def working(r: Rounding) -> float:
        return sse_steps(r, (*leaf.values, y)) - sse_steps(r, leaf.values)

    return Number("added-row", rise(leaf), mistakes, working=working, conventions=["score"])


def _no_gain(split: Scored, leaf: Group, doubted: Rational, y: Sequence[Rational]) -> Number:
    """The response, in place of `doubted`, at which the two children have the same mean."""
    other, rest = split.sibling(leaf), leaf.sum - doubted
    answer = leaf.n * other.mean - rest
    require(leaf.n > 1 and answer != doubted, "a child with other rows, and a mean of its own")
    require(min(y) - abs(min(y)) <= answer <= max(y) + abs(max(y)) / 2, "a plausible response")
    mistakes = {
        "other-mean": other.mean,
        "own-mean": rest / (leaf.n - 1),
        "sums-matched": other.sum - rest,
        "old-node-mean": leaf.n * split.parent.mean - rest,
        "sum-for-response": leaf.n * other.mean,
        "change-for-response": abs(answer - doubted),
    }
    return Number(
        "no-gain",
        answer,
        mistakes,
        low=min(0, answer),
        ruled_out=[doubted],
        working=lambda r: leaf.n * r(other.mean) - float(rest),
    )
