"""Score each threshold of a small labelled table by weighted impurity, and find the best."""

from itertools import pairwise
from typing import Literal

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Number,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    Sweep,
    draw_sample,
    named,
    require,
)
from treedrill.expressions.transforms import order_effect
from treedrill.problems.shared.impurities import (
    Impurity,
    draw_criterion,
    measure,
    tally,
    well_mixed,
)
from treedrill.problems.shared.impurity_mistakes import score_part, worked, wrong_weights
from treedrill.problems.shared.scales import clear_best, draw_rescaled, plus, transformed
from treedrill.trees.exact import Exact, approximate, ranks, rounded
from treedrill.trees.splits import scan


class Level(BaseLevel, frozen=True):
    """An entropy takes longer by hand, so its table has `entropy_rows`."""

    rows: int
    entropy_rows: int
    tied: int
    in_order: bool


class Given(Givens, frozen=True):
    """The tree splits on `transform` of x, if any. `threshold` is one whose score is asked for."""

    sample: Sample
    criterion: Impurity = "gini"
    transform: str = ""
    threshold: Rational | None = None
    ask: Literal["score", "best-threshold", "best-score"] = "best-score"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case, steady = settings.level, settings.case, settings.steady("plan")
    criterion = draw_criterion(steady)
    tied = level.tied if case == "tied-x" else 0
    rows = (level.rows if criterion == "gini" else level.entropy_rows) + (tied > 0)
    gaps = rows - tied - 1
    # The five-choice stage places the key itself; otherwise the best cut is as often anywhere.
    place = (rng if settings.style == "choice" else steady).integer(0, gaps - 1)
    if case == "non-monotone":
        sample, transform = _folded(rng, settings, rows, place + 1)
    elif case == "transformed":
        family = rng.choice(["sqrt", "square", "log", "exponential"])
        sample, transform, _ = draw_rescaled(
            rng, settings, family, rows, cut=place + 1, labelled=True
        )
    else:
        sample = draw_sample(rng, settings, rows, tied=tied, cut=place + 1, labelled=True)
        transform = ""
    z, y = _scale(sample, transform), sample.response.labels
    require(well_mixed(y), "several rows outside the largest class")
    splits = scan(z, y, criterion)
    require(len(splits) >= gaps - 1, "few values that the transform merges")
    best = clear_best(splits, 1 + (case == "tied-best"))
    place = min(place, len(splits) - 1)
    require(case == "tied-best" or splits[place].best, "its best split in a random place")
    require(not tied or len(set(zip(z, y, strict=True))) > rows - tied, "a tie across classes")
    if case == "non-monotone":
        before = min(split.estimate for split in scan(sample.x, y, criterion))
        require(abs(before - best.estimate) > 0.01, "a transform that changes the best score")
    shown = best if transform else rng.choice([split for split in splits if not split.best])
    for split in (best, shown):
        counts = tally(y, split.children, sample.response.classes)
        measure(criterion, settings.conventions).split(counts).require_steps()
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    given = Given(sample, criterion, transform, None if transform else shown.threshold)
    asks = ["best-score"] + ["score"] * (case == "plain")
    asks += ["best-threshold"] * (gaps >= 5 and case != "tied-best")
    return replace(given, ask=steady.choice(asks))


def _folded(rng: Stream, settings: Settings[Level], rows: int, cut: int) -> tuple[Sample, str]:
    """A table and a transform that folds its predictor, so that it does not keep the order."""
    # One sign for each size but one, or the fold would merge most of the values.
    signs = [rng.choice([-1, 1]) for _ in range(10)]
    signs[rng.integer(1, 9)] = 0
    sample = draw_sample(
        rng,
        settings,
        rows,
        labelled=True,
        suits="abs",
        allow=lambda value: value.p * signs[abs(value.p) % 10] >= 0,
        cut=cut,
    )
    x = sample.x
    shift = plus(-rounded(x[rows // 2], 0)) if settings.data else ""
    transform = rng.choice([f"abs(x{shift})", f"(x{shift})^2"])
    z = _scale(sample, transform)
    require(order_effect(x, z) == "breaks", "a transform that breaks the order")
    if settings.data:
        return sample, transform
    # The classes were drawn to step along x, and are moved to step along z.
    order = ranks([rank * rows + row for row, rank in enumerate(ranks(z))])
    return replace(sample, response=sample.response.take(order)), transform


def _scale(sample: Sample, transform: str) -> list[Exact]:
    return transformed(transform, sample.x)[1] if transform else list(sample.x)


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
    require(not tied or given.ask != "best-threshold", "a single best split")
    best, worst = scored[first.threshold], max(splits, key=lambda split: split.estimate)
    order = sorted(range(sample.rows), key=ranks(z).__getitem__)

    def lowest_score(values: list[Exact], labels: list[str]) -> Exact | None:
        found = next((s for s in scan(values, labels, m.criterion) if s.best), None)
        return found and m.split(tally(labels, found.children, classes)).score

    def winner_by(mistake: str) -> Exact:
        return min(scored, key=lambda t: round(float(wrong_weights(scored[t])[mistake]), 9))

    unscaled = next(s for s in scan(x, y, m.criterion) if s.best) if given.transform else first
    positions = list(range(sample.rows))
    parts: list[Part] = [
        Number(
            "best-threshold",
            first.threshold,
            {
                "old-threshold-kept": unscaled.threshold,
                "unweighted-mean": winner_by("unweighted-mean"),
                "largest-impurity": worst.threshold,
                "weights-swapped": winner_by("weights-swapped"),
                "observed-value": [first.below, first.above],
                "even-halves": min(splits, key=lambda s: max(s.sizes)).threshold,
                "purest-child": min(
                    scored, key=lambda t: min(worked(c.impurity) for c in scored[t].children)
                ),
            },
            places,
            ties=[split.threshold for split in tied],
            among=[*thresholds, *dict.fromkeys(z)],
            low=None,
            weight=2,
            room=5,
            working=lambda r: (r(first.below) + r(first.above)) / 2,
        ),
        score_part(
            "best-score",
            best,
            {
                "transform-ignored": lowest_score(list(x), list(y)) if given.transform else None,
                "cut-inside-tie": lowest_score(positions, [y[row] for row in order])
                if len(splits) < sample.rows - 1
                else None,
                "rows-unsorted": lowest_score(positions, list(y)) if order != positions else None,
                "largest-impurity": scored[worst.threshold].score,
            },
            room=1,
        ),
    ]
    require(given.threshold in scored or given.threshold is None, "a threshold that is a candidate")
    require(given.threshold is not None or given.ask != "score", "a threshold to score")
    if given.threshold is not None:
        parts.insert(0, score_part("score", scored[given.threshold], room=2))
    if given.transform:
        parts.append(Explain("order", room=3))
    values = {"m": m, "f": f, "z": z, "order": order, "scored": scored, "places": places}
    values |= {"winners": [split.threshold for split in (first, *tied)], "best": best}
    return Solution(
        parts,
        named(parts, given.ask),
        values | {"effect": order_effect(x, z), "classes": classes},
        conventions=["midpoints", "threshold", *m.conventions],
        work={"rows": sample.rows, "candidates": len(splits)},
        sweep=Sweep(sample, f if given.transform else None, m.criterion),
    )
