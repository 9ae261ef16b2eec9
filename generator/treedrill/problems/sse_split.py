"""Score each threshold of a small regression table by squared error, and find the best."""

from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Mistakes,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    carried,
    draw_sample,
    require,
)
from treedrill.problems.shared import scans
from treedrill.problems.shared.scans import Group, Scored
from treedrill.problems.shared.screening import best_at, draw_place
from treedrill.problems.shared.ties import draw_tied_at_step, tied_best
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
USUAL = ["node", "score", "best-threshold", "best-score"]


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
    free = settings.style == "free"
    rows = rows if free else max(rows, scans.SCORED_ROWS)
    gaps = rows - tied - 2 * min_leaf + 1
    unsuited = {
        "min-leaf": ["score", "no-gain", "wrong-line", "best-threshold"],
        "tied-best": ["score", "no-gain", "wrong-line", "best-threshold", "added-row"],
    }
    ask = settings.ask(unsuited.get(case, ["best-threshold"] if gaps < 5 else []), USUAL)
    place = draw_place(rng, settings, gaps, ask if ask == "best-threshold" else "")
    if case == "tied-best":
        sample = tied_best(rng, settings, draw_sample(rng, settings, rows))
    # Were the tie always at the step, it would show where the best split lies.
    elif tied and ask in ("best-score", "reduction") and not settings.data and rng.chance(0.5):
        sample = draw_tied_at_step(rng, settings, rows, tied)
    else:
        cut = rng.choice([1, rows - 1]) if min_leaf > 1 else place + 1
        # Else what a split removes would always be the larger part of the node's SSE.
        weak = ask == "reduction" and min_leaf == 1 and rng.chance(0.5)
        at = place if free or ask == "best-threshold" else None
        screen = best_at(at, settings, min_leaf, weak)
        sample = draw_sample(rng, settings, rows, tied=tied, cut=cut, screen=screen)
    x, y = sample.x, sample.response.values
    others = [split for split in scan(x, y, min_leaf=min_leaf) if not split.best]
    if ask in ("score", "no-gain", "wrong-line") or free:
        node = sse(y)
        others = [s for s in others if 1 < min(s.sizes) < max(s.sizes) and s.score < node] or others
    row = None
    if ask in ("added-row", "no-gain"):
        k = rng.choice([k for k in range(rows) if x.count(x[k]) == 1])
        far = [value for value in y if abs(value - y[k]) > 2]
        row = x[k], y[k] if ask == "no-gain" else rng.choice(far or y)
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    return Given(sample, rng.choice(others).threshold, min_leaf, ask, row)


def solve(given: Given) -> Solution:
    in_order, listed = given.sample.in_order(), given.sample.y
    x, y, least = in_order.x, in_order.y, given.min_leaf
    every = scans.score_splits(x, y, given.conventions)
    candidates = scans.score_splits(x, y, given.conventions, least) if least > 1 else every
    chosen = next((c for c in candidates if c.threshold == given.threshold), None)
    chosen = require(chosen, "a threshold that is one of the candidates")
    best, *tied = (c for c in candidates if c.best)
    require(not tied or given.ask not in ("best-threshold", "added-row"), "a single best split")
    unlimited, per, size = next(c for c in every if c.best), best.divisor, chosen.left.n

    def score_mistakes() -> Mistakes:
        return {
            "rows-unsorted": (sse(listed[:size]) + sse(listed[size:])) / per,
            **scans.score_mistakes(chosen),
            "row-on-wrong-side": [c.score for c in every if abs(c.left.n - size) == 1],
        }

    def forbidden() -> Mistakes:
        return {"min-leaf-ignored": unlimited.total, "cut-inside-tie": scans.best_cut(y, least)}

    def best_score_mistakes() -> Mistakes:
        totals = {**forbidden(), "rows-unsorted": scans.best_cut(listed, least)}
        return carried(totals, lambda total: total / per)

    parts = {
        "node": lambda: scans.node_part("node", best.parent, per),
        "score": lambda: scans.score_part("score", chosen, score_mistakes),
        "best-threshold": lambda: scans.threshold_part(
            "best-threshold", candidates, {"min-leaf-ignored": unlimited.threshold}
        ),
        "best-score": lambda: scans.best_score_part(
            "best-score", candidates, best_score_mistakes, "best-threshold", every
        ),
        "reduction": lambda: scans.reduction_part(
            candidates, carried(forbidden(), lambda total: best.parent.sse - total)
        ),
        "added-row": lambda: _added_row(best, given),
        "no-gain": lambda: _no_gain(chosen, given),
    }
    values = {"candidates": candidates, "best": best, "tied": tied, "chosen": chosen}
    return Solution.posed(
        given,
        parts,
        values | {"unlimited": unlimited, "in_order": in_order},
        work={"rows": len(y), "candidates": len(candidates)},
        sweep=Sweep(given.sample, min_leaf=least),
        usual=USUAL,
        lines=lambda: scans.split_lines(chosen),
    )


def _added_row(split: Scored, given: Given) -> Number:
    """How far the children's SSE rises when a row joins a leaf."""
    at, y = require(given.row, "a row to add or to change")
    leaf = split.leaf(at)

    def rise(group: Group) -> Rational:
        return sse((*group.values, y)) - group.sse

    require(abs(y - leaf.mean) > 1, "a new row that is far from its leaf's mean")
    mistakes = {
        "mean-not-updated": (y - leaf.mean) ** 2,
        "new-row-only": (y - (leaf.sum + y) / (leaf.n + 1)) ** 2,
        "total-for-rise": [split.total + rise(leaf), split.total + (y - leaf.mean) ** 2],
        "wrong-leaf": rise(split.sibling(leaf)) or None,
        "leaf-for-rise": leaf.sse + rise(leaf),
        "node-for-leaf": rise(split.parent),
    }

    def working(r: Rounding) -> float:
        return sse_steps(r, (*leaf.values, y)) - sse_steps(r, leaf.values)

    return Number("added-row", rise(leaf), mistakes, working=working, conventions=["score"])


def _no_gain(split: Scored, given: Given) -> Number:
    """The response, in place of the doubted one, at which the two children have the same mean."""
    at, doubted = require(given.row, "a row to add or to change")
    x, y, leaf = given.sample.x, given.sample.response.values, split.leaf(at)
    require(x.count(at) == 1 and y[x.index(at)] == doubted, "a row that its x alone names")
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
