"""Score each threshold of a small regression table by squared error, and find the best."""

from collections.abc import Sequence

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Later,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    draw_sample,
    named,
    require,
)
from treedrill.problems.shared.scans import Group, divisor, score_mistakes, score_splits
from treedrill.problems.shared.ties import with_tied_best
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.criteria import sse
from treedrill.trees.exact import highest, lowest, total
from treedrill.trees.splits import scan


class Level(BaseLevel, frozen=True):
    rows: int
    tied: int
    in_order: bool


class Given(Givens, frozen=True):
    """`threshold` is the one whose score is asked for. `ask` names the five-choice part."""

    sample: Sample
    threshold: Rational
    min_leaf: int = 1
    ask: str = "best-score"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    min_leaf = 2 if case == "min-leaf" else 1
    tied = level.tied if case == "tied-x" else 0
    rows = max(level.rows + (case in ("min-leaf", "tied-x")), 2 * min_leaf + 2)
    gaps = rows - tied - 2 * min_leaf + 1
    # The five-choice stage places the key itself; otherwise the best cut is as often anywhere.
    place = settings.steady("place").integer(0, gaps - 1)
    asks = ["best-score", "score"] + ["best-threshold"] * (gaps >= 5 and case != "tied-best")
    ask = "best-score" if case in ("min-leaf", "tied-best") else settings.steady("ask").choice(asks)
    if settings.style == "choice":
        place = rng.integer(0, gaps - 1)
    cut = rng.choice([1, rows - 1]) if min_leaf > 1 else place + 1
    sample = draw_sample(rng, settings, rows, tied=tied, cut=cut)
    if case == "tied-best" and not settings.data:
        sample = with_tied_best(rng, sample)

    splits = scan(sample.x, sample.y, min_leaf=min_leaf)
    winners = [split for split in splits if split.best]
    require(len(winners) == 1 + (case == "tied-best"), "a tie for best only in the case of a tie")
    require(len(winners) > 1 or splits[place].best, "its best split in a random place")
    require(winners[0].score > 0, "a best split that is not perfect")
    others = [split for split in splits if not split.best]
    require(others, "a threshold that is not the best")
    require(min(s.estimate for s in others) > 1.02 * winners[0].estimate, "a clear winner")
    if min_leaf > 1:
        free = min(split.estimate for split in scan(sample.x, sample.y))
        require(free < 0.98 * winners[0].estimate, "a minimum leaf size that matters")
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    return Given(sample, rng.choice(others).threshold, min_leaf, ask)


def solve(given: Given) -> Solution:
    in_order, listed = given.sample.in_order(), given.sample.y
    x, y, rows = in_order.x, in_order.y, in_order.rows
    per = divisor(rows, given.conventions)
    parent = Group(tuple(y))
    every = score_splits(x, y, given.conventions)
    candidates = (
        score_splits(x, y, given.conventions, given.min_leaf) if given.min_leaf > 1 else every
    )
    winners = [candidate for candidate in candidates if candidate.best]
    chosen = next((c for c in candidates if c.threshold == given.threshold), None)
    require(chosen, "a threshold that is one of the candidates")
    require(len(winners) == 1 or given.ask != "best-threshold", "a single best split")
    assert chosen
    best, scores = winners[0], [candidate.score for candidate in candidates]
    worst = candidates[highest(scores)[0]]
    unlimited = next(candidate for candidate in every if candidate.best)
    size = chosen.left.n
    neighbours = [c for c in every if abs(c.left.n - size) == 1]

    def winner_by(values: list[Rational]) -> Rational:
        return candidates[lowest(values)[0]].threshold

    def lowest_anywhere(responses: Sequence[Rational]) -> Rational:
        """The best score if the responses, in this order, could be cut between any two rows."""
        splits = scan(range(rows), responses, min_leaf=given.min_leaf)
        return next(split.score for split in splits if split.best) / per

    parts = [
        Number(
            "node",
            parent.sse / per,
            Later(
                lambda: {
                    "sum-for-mean": parent.sse if per > 1 else None,
                    "divided-by-rows": parent.sse / rows,
                    "sample-variance": parent.sse / (rows - 1),
                    "mean-not-subtracted": parent.squares / per,
                    "absolute-deviations": total(abs(value - parent.mean) for value in y) / per,
                }
            ),
            working=lambda r: sse_steps(r, y) / per,
        ),
        Number(
            "score",
            chosen.score,
            Later(
                lambda: {
                    "rows-unsorted": (sse(listed[:size]) + sse(listed[size:])) / per,
                    **score_mistakes(chosen),
                    "row-on-wrong-side": [candidate.score for candidate in neighbours],
                }
            ),
            working=chosen.working,
        ),
        Number(
            "best-threshold",
            best.threshold,
            Later(
                lambda: {
                    "min-leaf-ignored": unlimited.threshold,
                    "largest-score": worst.threshold,
                    "mean-for-sum": winner_by(
                        [c.left.sse / c.left.n + c.right.sse / c.right.n for c in candidates]
                    ),
                    "one-child": [
                        winner_by([c.left.sse for c in candidates]),
                        winner_by([c.right.sse for c in candidates]),
                    ],
                    "widest-gap": winner_by([c.split.below - c.split.above for c in candidates]),
                    "even-halves": winner_by([abs(c.left.n - c.right.n) for c in candidates]),
                }
            ),
            ties=[winner.threshold for winner in winners[1:]],
            among=[candidate.threshold for candidate in candidates],
            low=None,
            weight=2,
            room=6,
        ),
        Number(
            "best-score",
            best.score,
            Later(
                lambda: {
                    "min-leaf-ignored": unlimited.score,
                    "cut-inside-tie": lowest_anywhere(y),
                    "rows-unsorted": lowest_anywhere(listed),
                    **score_mistakes(best),
                    "largest-score": worst.score,
                }
            ),
            room=1,
            working=best.working,
            follows={"best-threshold": {c.threshold: c.score for c in every}},
        ),
    ]
    values = {"parent": parent, "candidates": candidates, "winners": winners, "best": best}
    return Solution(
        parts,
        named(parts, given.ask),
        values | {"chosen": chosen, "unlimited": unlimited, "per": per, "in_order": in_order},
        conventions=["midpoints", "threshold", "score"],
        work={"rows": rows, "candidates": len(candidates)},
        sweep=Sweep(given.sample, min_leaf=given.min_leaf),
    )
