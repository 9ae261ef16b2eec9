"""Find the best split of a predictor and of an increasing transform of it: only the label moves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Mistakes,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    clear_of_rounding,
    require,
)
from treedrill.authoring.solution import Builders
from treedrill.problems.shared import scales, scans
from treedrill.problems.shared.scales import Gap
from treedrill.problems.shared.screening import best_at, draw_place
from treedrill.problems.shared.ties import tied_best
from treedrill.trees.exact import Exact, approximate

Ask = Literal[
    "new-threshold", "best-score", "score", "old-from-new", "rewritten", "range", "wrong-line"
]
USUAL = ["old-threshold", "new-threshold", "best-score"]


class Level(BaseLevel, frozen=True):
    rows: int
    tied: int
    whole: bool
    in_order: bool


class Given(Givens, frozen=True):
    """`ask` names the five-choice part. If that is about one split, `gap` counts it from 0."""

    sample: Sample
    transform: str
    meaning: str = ""
    ask: Ask = "new-threshold"
    gap: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ties, free = settings.level, settings.case == "tied-best", settings.style == "free"
    family = settings.case.removesuffix("-tied")
    tied = level.tied if family != settings.case else 0
    if ties:
        family = settings.steady("family").choice(scales.CURVED)
    # Beside the parts on thresholds, the choices of a range would show their answers.
    unsuited = ["range"] if free else []
    ask: Ask = "new-threshold" if ties and not free else settings.ask(unsuited, USUAL)
    scored = ask in ("score", "best-score") and not free
    rows = max(level.rows + bool(tied), scans.SCORED_ROWS if scored else 0)
    gaps = rows - tied - 1
    place = draw_place(rng, settings, gaps)
    screen = None if ties else best_at(place if free else None, settings)
    sample, transform, meaning = scales.draw_rescaled(
        rng, settings, family, rows, whole=level.whole, tied=tied, cut=place + 1, screen=screen
    )
    sample = tied_best(rng, settings, sample) if ties else sample
    if not scored and family != "affine":
        gap, on_x = scales.best_gap(sample, transform), ask in ("old-from-new", "rewritten")
        require(gap.labels_differ, "two labels that marking can tell apart")
        require(not on_x or gap.cuts_differ, "two cuts that marking can tell apart")
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    return Given(sample, transform, meaning, ask, rng.integer(0, gaps - 1) if ask == "score" else 0)


def solve(given: Given) -> Solution:
    in_order = given.sample.in_order()
    x, y = in_order.x, in_order.y
    g = scales.increasing(given.transform, x)
    candidates = scans.score_splits(x, y, given.conventions)
    require(0 <= given.gap < len(candidates), "a gap that is one of the candidates")
    gaps = {c: Gap(c.split.below, c.split.above, g) for c in candidates}
    best, chosen = next(c for c in candidates if c.best), candidates[given.gap]
    won, *tied = (gap for c, gap in gaps.items() if c.best)
    require(not tied or given.ask in (*USUAL, "score", "rewritten"), "a single best split")
    losers = [gap for c, gap in gaps.items() if not c.best]
    # A gap's two labels lie close together and so point to it, unless a second gap has both too.
    rival = gaps[scans.runner_up(candidates) or best]

    def new_threshold() -> Number:
        twins = {"runner-up": rival.new, "wrong-split-mapped": rival.mapped}
        mistakes = {
            "midpoint-mapped": [gap.mapped for gap in (won, *tied)],
            **(twins if won.labels_differ else {}),
            "old-threshold-kept": [gap.old for gap in (won, *tied)],
            **{rule: gaps[pick].new for rule, pick in scans.wrong_winners(candidates).items()},
            "not-the-best": [gap.new for gap in losers],
            "observed-value": won.ends[0],
        }
        return Number(
            "new-threshold",
            won.new,
            mistakes,
            places=scales.places(g),
            ties=[gap.new for gap in tied],
            low=0 if approximate(g(x[0])) >= 0 else None,
            room=2,
            conventions=["midpoints"],
            working=won.new_working,
            follows={"old-threshold": {gap.old: gap.new for gap in losers}},
            likeliest=3 if won.labels_differ else 1,
        )

    def best_score_mistakes() -> Mistakes:
        return {
            "score-transformed": scales.believable(lambda: g(best.score), best.score),
            "cut-inside-tie": scans.best_cut(y) / best.divisor,
        }

    def score_mistakes() -> Mistakes:
        cut = approximate(gaps[chosen].new)
        return {
            "threshold-on-x": [c.score for c in candidates if c.split.below <= cut < c.split.above],
            "score-transformed": scales.believable(lambda: g(chosen.score), chosen.score),
            "row-on-wrong-side": [c.score for k, c in enumerate(gaps) if abs(k - given.gap) == 1],
        }

    old = scans.threshold_part("old-threshold", candidates, {})
    score = scans.best_score_part("best-score", candidates, best_score_mistakes, "old-threshold")
    parts: Builders = {
        "old-threshold": old,
        "new-threshold": new_threshold,
        "best-score": score,
        "rewritten": lambda: _rewritten(won, [rival, *losers], x),
        "range": lambda: _range(won, list(gaps.values())),
        "why": Explain("why", weight=2),
    }
    alone: dict[str, Callable[[], Number | Choice]] = {
        "score": lambda: scans.score_part("score", chosen, score_mistakes),
        "old-from-new": lambda: _old_from_new(won, [rival, *losers], x),
    }
    if tied:
        alone["new-threshold"] = lambda: _winners(list(gaps.values()), [won, *tied])

    def colleague() -> list[Number]:
        on_x = replace(scans.score_part("old-score", best), follows=score.follows)
        only = {"score-transformed": score.mistakes["score-transformed"]}
        labels = {"midpoint-mapped": won.mapped, "old-threshold-kept": won.old}
        on_z = replace(score, mistakes=only, follows={"old-score": lambda same: same})
        return [old, on_x, replace(new_threshold(), mistakes=labels), on_z]

    values = {"transform": g, "places": scales.places(g), "in_order": in_order, "gaps": gaps}
    return Solution.posed(
        given,
        parts,
        values | {"candidates": candidates, "best": best, "chosen": chosen, "tied": tied},
        conventions=[] if given.ask == "old-from-new" else ["score"],
        work={"rows": len(y), "candidates": len(candidates)},
        sweep=Sweep(given.sample, g),
        usual=USUAL,
        alone=alone,
        lines=colleague,
    )


def _old_from_new(won: Gap, others: Sequence[Gap], x: Sequence[Exact]) -> Number:
    mistakes = {
        "threshold-inverted": won.unmapped,
        "wrong-gap-inverted": others[0].unmapped,
        "wrong-gap": [gap.old for gap in others],
        "new-threshold-kept": won.new,
        "observed-value": won.below,
    }
    return Number(
        "old-from-new", won.old, mistakes, low=x[0], high=x[-1], conventions=["midpoints"]
    )


def _rewritten(won: Gap, others: Sequence[Gap], x: Sequence[Exact]) -> Number:
    """The x at which the best split on z cuts."""
    mistakes = {
        "midpoint-assumed": won.old,
        "runner-up": others[0].unmapped,
        "wrong-split-midpoint": others[0].old,
        "not-the-best": [gap.unmapped for gap in others[1:]],
        "new-threshold-kept": won.new,
    }
    cut = Rational(won.undone(won.new))
    require(clear_of_rounding(cut, won.decimals), "a cut that rounds plainly")
    undone = {won.mapped: won.old} | {gap.new: gap.unmapped for gap in others}

    def working(r: Rounding) -> float:
        z = won.new_working(lambda value, _=0: r(value, scales.places(won.g)))
        return round(won.undone(r(z, scales.places(won.g))), won.decimals)

    return Number(
        "rewritten",
        won.unmapped,
        mistakes,
        won.decimals,
        low=x[0],
        high=x[-1],
        working=working,
        tolerance=10.0**-won.decimals,
        follows={"new-threshold": undone},
        conventions=["midpoints"],
        likeliest=3,
    )


def _range(won: Gap, gaps: Sequence[Gap]) -> Choice:
    """The thresholds on z that make the best partition."""
    wrong = [("old-threshold-kept", (won.below, won.above))]
    wrong += [("not-the-best", gap.ends) for gap in gaps if gap != won]
    wrong += [("midpoints-for-ends", (a.new, b.new)) for a, b in pairwise(gaps)]
    return Choice.against("range", won.ends, wrong)


def _winners(gaps: Sequence[Gap], winners: Sequence[Gap]) -> Choice:
    """Every threshold that ties for best, among single thresholds and other pairs."""
    sets = {tuple(winners): ""}
    for chosen in [*combinations(winners, 1), *combinations(gaps, 2), *combinations(gaps, 1)]:
        right = sum(gap in winners for gap in chosen)
        fault = "tie-broken" if right == len(chosen) else "loser-added" if right else "not-the-best"
        sets.setdefault(chosen, fault)
    # Three sets under three labels are alike enough. The rest are there for older records.
    mixed = [k for k, s in enumerate(sets) if sets[s] == "loser-added" and winners[0] in s]
    crossed = [0, 1, *mixed[:1]]
    listed = scales.listing("winners", [(sets[s], s) for s in sets], crossed=crossed)
    ids = {f"{label}-{k}" for label in scales.LABELS.values() for k in crossed}
    options = [o if o.id in ids else replace(o, mistake=None) for o in listed.options]
    return replace(listed, options=options)
