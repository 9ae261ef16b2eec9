"""Find the best split of a predictor and of an increasing transform of it: only the label moves."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    named,
    require,
)
from treedrill.problems.shared import scales
from treedrill.problems.shared.scales import Gap
from treedrill.problems.shared.scans import Group, Scored, score_mistakes, score_splits
from treedrill.problems.shared.ties import with_tied_best
from treedrill.trees.exact import Exact, approximate, highest, lowest, ordered
from treedrill.trees.splits import scan

Ask = Literal["new-threshold", "best-score", "score"]
_ASKS: tuple[Ask, ...] = ("new-threshold", "new-threshold", "best-score", "score")


class Level(BaseLevel, frozen=True):
    rows: int
    tied: int
    whole: bool
    in_order: bool


class Given(Givens, frozen=True):
    """`ask` names the five-choice part. If it is "score", `gap` counts that split from 0."""

    sample: Sample
    transform: str
    meaning: str = ""
    ask: Ask = "new-threshold"
    gap: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, tied_best = settings.level, settings.case == "tied-best"
    family = settings.case.removesuffix("-tied")
    tied = level.tied if family != settings.case else 0
    if tied_best:
        family = settings.steady("family").choice(scales.CURVED)
    rows = level.rows + bool(tied)
    # The five-choice stage places the key itself; otherwise the best cut is as often anywhere.
    chooser = rng if settings.style == "choice" else settings.steady("place")
    place = chooser.integer(0, rows - tied - 2)
    sample, transform, meaning = scales.draw_rescaled(
        rng, settings, family, rows, whole=level.whole, tied=tied, cut=place + 1
    )
    if tied_best and not settings.data:
        sample = with_tied_best(rng, sample)

    splits = scan(sample.x, sample.y)
    best = scales.clear_best(splits, 1 + tied_best)
    require(tied_best or splits[place].best, "its best split in a random place")
    gap = Gap(best.below, best.above, scales.increasing(transform, sample.x))
    require(family == "affine" or gap.labels_differ, "two labels that marking can tell apart")
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    ask = "new-threshold" if tied_best else settings.steady("ask").choice(_ASKS)
    scored = rng.integer(0, len(splits) - 1) if ask == "score" else 0
    return Given(sample, transform, meaning, ask, scored)


def solve(given: Given) -> Solution:
    in_order = given.sample.in_order()
    x, y = in_order.x, in_order.y
    g = scales.increasing(given.transform, x)
    candidates = score_splits(x, y, given.conventions)
    require(0 <= given.gap < len(candidates), "a gap that is one of the candidates")
    gaps = [Gap(c.split.below, c.split.above, g) for c in candidates]
    winners = [gap for gap, c in zip(gaps, candidates, strict=True) if c.best]
    best, won = candidates[gaps.index(winners[0])], winners[0]
    chosen, scores = candidates[given.gap], [candidate.score for candidate in candidates]
    misled = {name: gaps[k] for name, k in _wrong_winners(candidates, gaps).items()}
    inside_ties = scan(range(len(y)), y)

    def score(name: str, candidate: Scored, others: Mistakes) -> Number:
        def mistakes() -> Mistakes:
            mapped = scales.believable(lambda: g(candidate.score), candidate.score)
            return {"score-transformed": mapped, **others, **score_mistakes(candidate)}

        return Number(name, candidate.score, Later(mistakes), room=1, working=candidate.working)

    parts: list[Number | Explain] = [
        Number(
            "old-threshold",
            won.old,
            {name: gap.old for name, gap in misled.items()},
            ties=[gap.old for gap in winners[1:]],
            among=[gap.old for gap in gaps],
            low=None,
            weight=2,
            room=6,
        ),
        Number(
            "new-threshold",
            won.new,
            Later(
                lambda: {
                    "midpoint-mapped": [gap.mapped for gap in winners],
                    "old-threshold-kept": [gap.old for gap in winners],
                    **{name: gap.new for name, gap in misled.items()},
                    "not-the-best": [gap.new for gap in gaps],
                    "observed-value": g(won.below),
                    "half-the-gap": won.new - g(won.below),
                    "not-halved": 2 * won.new,
                    "wrong-split-mapped": [
                        gap.mapped for gap in misled.values() if gap.labels_differ
                    ],
                }
            ),
            places=scales.places(g),
            ties=[gap.new for gap in winners[1:]],
            low=0 if approximate(gaps[0].new) > 0 else None,
            room=2,
            working=won.new_working,
        ),
        score(
            "best-score",
            best,
            {
                "cut-inside-tie": ordered(split.score for split in inside_ties)[0] / best.divisor,
                "largest-score": scores[highest(scores)[0]],
            },
        ),
        Explain("why", weight=2),
    ]
    if given.ask == "new-threshold" and len(winners) > 1:
        single: Number | Choice = _winners(gaps, winners)
    elif given.ask == "score":
        cut = approximate(gaps[given.gap].new)
        on_x = [c.score for c in candidates if c.split.below <= cut < c.split.above]
        beside = [s for k, s in enumerate(scores) if abs(k - given.gap) == 1]
        single = score("score", chosen, {"threshold-on-x": on_x, "row-on-wrong-side": beside})
    else:
        single = named(parts, given.ask)
    values = {"transform": g, "places": scales.places(g), "parent": Group(tuple(y))}
    return Solution(
        parts,
        single,
        values | {"candidates": candidates, "gaps": gaps, "winners": winners, "best": best},
        conventions=["midpoints", "score"],
        work={"rows": len(y), "candidates": len(candidates)},
        sweep=Sweep(given.sample, g),
    )


def _wrong_winners(candidates: Sequence[Scored], gaps: Sequence[Gap]) -> dict[str, int]:
    """The candidate that each wrong rule picks, where that is not a best one."""
    costs: dict[str, list[Exact]] = {
        "largest-score": [-c.score for c in candidates],
        "mean-for-sum": [c.left.sse / c.left.n + c.right.sse / c.right.n for c in candidates],
        "widest-gap": [gap.below - gap.above for gap in gaps],
        "even-halves": [abs(c.left.n - c.right.n) for c in candidates],
    }
    picks = {name: lowest(values)[0] for name, values in costs.items()}
    return {name: k for name, k in picks.items() if not candidates[k].best}


def _winners(gaps: Sequence[Gap], winners: Sequence[Gap]) -> Choice:
    """Every threshold that ties for best, among single thresholds and other pairs."""
    sets = {tuple(winners): ""}
    for gap in winners:
        sets.setdefault((gap,), "tie-broken")
    for pair in combinations(gaps, 2):
        sets.setdefault(pair, "not-the-best")
    return scales.listing("winners", [(fault, chosen) for chosen, fault in sets.items()])
