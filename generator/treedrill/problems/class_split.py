"""Score each threshold of a small labeled table by weighted impurity, and find the best."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import inf
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    draw_sample,
    require,
)
from treedrill.expressions.transforms import order_effect
from treedrill.problems.shared import impurities
from treedrill.problems.shared.folds import draw_folded_classes
from treedrill.problems.shared.impurities import (
    CountedSplit,
    Impurity,
    Measure,
    measure,
    needs_rounding_alike,
    tally,
    tidy_gini,
)
from treedrill.problems.shared.impurity_mistakes import (
    as_mistakes,
    decrease_part,
    score_part,
    split_lines,
    unweighted,
)
from treedrill.problems.shared.scales import draw_rescaled, transformed
from treedrill.problems.shared.screening import clear_best, draw_place, picked_by, rough_scores
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, approximate, ranks
from treedrill.trees.splits import Split, scan

Ask = Literal[
    "score", "best-threshold", "best-score", "best-decrease", "limited", "added-row", "wrong-line"
]

# Of a node's impurity.
_MOST_LEFT = 0.7


class Level(BaseLevel, frozen=True):
    """An entropy takes longer by hand, so its table has `entropy_rows`."""

    rows: int
    entropy_rows: int
    tied: int
    in_order: bool


class Given(Givens, frozen=True):
    """The tree splits on `transform` of x, if any. `threshold` is one whose score is asked for.

    Under "added-row", a row joins with the x of the row at place `joins[0]`, and class `joins[1]`.
    """

    sample: Sample
    criterion: Impurity = "gini"
    transform: str = ""
    threshold: Rational | None = None
    ask: Ask = "best-score"
    joins: tuple[int, str] | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    criterion = impurities.draw_criterion(settings.steady("ask").fork("criterion"))
    tied = level.tied if case == "tied-x" else 0
    rows = (level.rows if criterion == "gini" else level.entropy_rows) + (tied > 0)
    # Few tables of one size have a tie for best.
    rows += rng.integer(-(rows > 8), 1) if case == "tied-best" else 0
    gaps = rows - tied - 1
    unsuited = [] if case == "plain" else ["score", "wrong-line"]
    unsuited += ["limited", "added-row", "best-threshold"] if case == "tied-best" else []
    ask = settings.ask(unsuited + (["best-threshold"] if gaps < 5 else []), ["best-threshold"])
    # After a transform, the old threshold is a choice too, so the key's rank is not its place.
    ranked = ask == "best-threshold" and case in ("plain", "tied-x")
    place = draw_place(rng, settings, gaps, ask if ranked else "")
    if ask in ("limited", "best-decrease", "added-row"):
        # Some places give these no tidy answer. A minimum leaf size needs one near an end.
        place = rng.choice([0, 1, gaps - 2, gaps - 1] if ask == "limited" else range(gaps))

    def screen(z: Sequence[Any], y: Sequence[Any]) -> None:
        require(impurities.well_mixed(y), "several rows outside the largest class")
        require(not tied or len(set(zip(z, y, strict=True))) > rows - tied, "a tie across classes")
        scores = rough_scores(z, y, criterion)
        require(len(scores) >= gaps - 1, "few values that the transform merges")
        best = clear_best(scores, 1 + (case == "tied-best"))
        if tied and (ask, settings.style) == ("best-score", "choice") and not settings.data:
            inside = min(rough_scores(range(rows), y, criterion))
            require(0 < inside < scores[best] - 0.01, "a tempting cut inside the tie")
        if ask == "best-decrease" and not settings.data:
            whole = Measure(criterion).node([y.count(label) for label in set(y)]).estimate
            require(scores[best] < _MOST_LEFT * whole, "a split that is worth making")
        planned = case == "tied-best" or best == min(place, len(scores) - 1)
        require(planned, "its best split in a random place")

    if case == "non-monotone":
        sample, transform = draw_folded_classes(rng, settings, rows, place + 1, screen)
    elif case == "transformed":
        family = rng.choice(["sqrt", "square", "log", "exponential"])
        sample, transform, _ = draw_rescaled(
            rng, settings, family, rows, cut=place + 1, labelled=True, screen=screen
        )
    else:
        sample = draw_sample(
            rng, settings, rows, tied=tied, cut=place + 1, labelled=True, screen=screen
        )
        transform = ""
    y, classes = sample.response.labels, sample.response.classes
    z = transformed(transform, sample.x)[1] if transform else sample.x
    if case == "non-monotone":
        screen(z, y)
        old, new = (min(rough_scores(values, y, criterion)) for values in (sample.x, z))
        require(min(old, abs(old - new)) > 0.01, "a transform that changes the best score")
    splits, m = scan(z, y, criterion), measure(criterion, settings.conventions)
    best = next(split for split in splits if split.best)
    won, anyhow = m.split(tally(y, best.children, classes)), criterion != "gini" or settings.data
    require(anyhow or settings.style == "choice" or tidy_gini(won.counts), "tidier numbers")
    won.require_steps(decrease=ask == "best-decrease")
    order = list(range(rows)) if level.in_order else rng.shuffled(range(rows))
    threshold = joins = None
    if not transform and (settings.style == "free" or ask in ("score", "wrong-line")):
        others = {s.threshold: m.split(s.tallies) for s in splits if not s.best}
        threshold = rng.choice([t for t in others if _instructive(others[t])] or list(others))
        others[threshold].require_steps(decrease=ask == "wrong-line")
    if ask == "best-decrease":
        require(anyhow or needs_rounding_alike(won.decrease, 180), "tidier numbers")
    elif ask == "limited":
        limited = m.split(_limited(z, y, criterion, best)[0].tallies)
        require(anyhow or needs_rounding_alike(limited.score, 180), "tidier numbers")
    elif ask == "added-row":
        ways = {way: _joined(won, *way) for way in product((0, 1), range(len(classes)))}
        fit = [way for way in ways if anyhow or needs_rounding_alike(ways[way].score, 180)]
        side, label = rng.choice(require(fit, "tidier numbers"))
        joins = order.index(rng.choice(best.children[side])), classes[label]
    return Given(sample.take(order), criterion, transform, threshold, ask, joins)


def _limited(
    z: Sequence[Exact], y: Sequence[str], criterion: Criterion, best: Split
) -> tuple[Split, list[Split]]:
    """The best of the splits with larger children than `best` has, and all of those."""
    allowed = scan(z, y, criterion, min_leaf=min(best.sizes) + 1)
    require(len(allowed) > 2, "three candidates that the minimum leaf size allows")
    return allowed[clear_best([split.estimate for split in allowed])], allowed


def _instructive(split: CountedSplit) -> bool:
    """Whether it is tidy, and has unlike children of several rows, so that the weights matter."""
    left, right = split.children
    unlike = 1 < left.n != right.n > 1 and abs(left.estimate - right.estimate) > 0.1
    return unlike and (split.measure.criterion != "gini" or tidy_gini(split.counts))


def solve(given: Given) -> Solution:
    sample, m = given.sample, measure(given.criterion, given.conventions)
    x, y, classes = sample.x, sample.response.labels, sample.response.classes
    require(x and len(classes) > 1, "a numeric predictor, and rows of two or more classes")
    f, z = transformed(given.transform or "x", x)
    splits = scan(z, y, m.criterion)
    require(len(splits) > 1, "two or more candidate thresholds")
    scored = {split.threshold: m.split(tally(y, split.children, classes)) for split in splits}
    thresholds = list(scored)
    places = 2 if all(value.is_Rational for value in z) else 3
    apart = (approximate(b) - approximate(a) > 3 * 0.1**places for a, b in pairwise(thresholds))
    require(all(apart), "thresholds that marking can tell apart")
    first, *tied = (split for split in splits if split.best)
    require(not tied or given.ask not in ("best-threshold", "added-row"), "a single best split")
    best, winners = scored[first.threshold], [split.threshold for split in (first, *tied)]
    order = sorted(range(sample.rows), key=ranks(z).__getitem__)
    positions, effect = list(range(sample.rows)), order_effect(x, z)
    misled = Later(lambda: picked_by({t: _costs(scored[t], t in winners) for t in scored}))

    def lowest_score(values: Sequence[Exact], labels: Sequence[str]) -> Exact | None:
        found = next((s for s in scan(values, labels, m.criterion) if s.best), None)
        return found and m.split(found.tallies).score

    def threshold_mistakes() -> Mistakes:
        on_x = next(s for s in scan(x, y, m.criterion) if s.best) if given.transform else first
        return {"old-threshold-kept": on_x.threshold, **misled}

    def searches() -> Mistakes:
        in_order, untied = [y[row] for row in order], len(splits) == sample.rows - 1
        return {
            "transform-ignored": lowest_score(x, y) if effect == "breaks" else None,
            "cut-inside-tie": None if untied else lowest_score(positions, in_order),
            "rows-unsorted": lowest_score(positions, y) if order != positions else None,
            **{rule: scored[misled[rule]].score for rule in ("runner-up", "largest-impurity")},
            **as_mistakes({"unweighted-search": min(map(unweighted, scored.values()))}),
            "not-the-best": [split.score for split in scored.values()],
        }

    follows = Later(lambda: {"best-threshold": {t: split.score for t, split in scored.items()}})
    parts: list[Part] = [
        Number(
            "best-threshold",
            first.threshold,
            Later(threshold_mistakes),
            places,
            ties=winners[1:],
            among=thresholds,
            ruled_out=z,
            low=None,
            weight=2,
            room=5,
            conventions=["midpoints"],
            working=lambda r: (r(first.below) + r(first.above)) / 2,
        ),
        replace(score_part("best-score", best, Later(searches), room=1), follows=follows),
    ]
    if given.threshold is not None or given.ask in ("score", "wrong-line"):
        require(given.threshold in scored, "a threshold that is a candidate")
        parts.insert(0, score_part("score", scored[given.threshold], room=2))
    values = {"m": m, "f": f, "z": z, "order": order, "scored": scored, "places": places}
    # The score is concave along a run of one class, so only the run's ends can be best.
    runs = [{y[row] for row in order if z[row] in (s.below, s.above)} for s in splits]
    tried = {t: scored[t] for t, run in zip(scored, runs, strict=True) if len(run) > 1}
    values |= {"tried": tried, "skipped": len(scored) - len(tried)}
    values |= {"winners": winners, "best": best}
    if given.ask == "best-decrease":
        # Every other question on this table asks for a score.
        slips = {"remainder-for-decrease": best.score}
        slips["runner-up"] = scored[misled["runner-up"]].decrease
        parts.append(decrease_part("best-decrease", best, slips))
    elif given.ask == "limited":
        winner, allowed = _limited(z, y, m.criterion, first)
        t, least = winner.threshold, min(first.sizes) + 1
        scored[t].require_steps()
        rivals = {split.threshold: scored[split.threshold] for split in allowed}
        slips = {"min-leaf-ignored": best.score, "not-the-best": [s.score for s in rivals.values()]}
        parts.append(score_part("limited", scored[t], slips, room=2))
        values |= {"least": least, "limited": t, "allowed": rivals}
    elif given.ask == "added-row":
        row, label = given.joins or (None, "")
        require(row in positions and label in classes, "a row to add")
        side = int(row in first.children[1])
        joined, misplaced = (_joined(best, to, classes.index(label)) for to in (side, 1 - side))
        require(joined.score != best.score, "a row that changes the score")
        joined.require_steps()
        slips = {"row-ignored": best.score, "wrong-leaf": misplaced.score}
        parts.append(score_part("added-row", joined, slips))
        values |= {"joined": joined, "side": side}
    if given.transform:
        parts.append(Explain("order", room=3))
    return Solution.posed(
        given,
        parts,
        values | {"effect": effect, "classes": classes},
        conventions=m.conventions,
        work={"rows": sample.rows, "candidates": len(splits)},
        sweep=Sweep(sample, f if given.transform else None, m.criterion),
        lines=lambda: split_lines(scored[given.threshold]),
    )


def _costs(split: CountedSplit, best: bool) -> dict[str, float]:
    """What each wrong rule would have as low as it can be."""
    left, right = split.children
    return {
        "unweighted-mean": left.estimate + right.estimate,
        "purest-child": min(left.estimate, right.estimate),
        "runner-up": inf if best else split.estimate,
        "largest-impurity": -split.estimate,
        "weights-swapped": right.n * left.estimate + left.n * right.estimate,
        "even-halves": max(left.n, right.n),
    }


def _joined(split: CountedSplit, side: int, label: int) -> CountedSplit:
    """The split with one more row, of the class at place `label`, in one child."""
    counts = enumerate(split.counts)
    return split.measure.split(impurities.added(c, label, int(k == side)) for k, c in counts)
