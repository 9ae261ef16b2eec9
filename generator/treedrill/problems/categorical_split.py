"""Splits on categories: the best predictor by gain or gain ratio, the best grouping of levels."""

from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Column,
    Explain,
    Givens,
    Option,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_categories,
    named,
    require,
)
from treedrill.problems.shared.gains import attributes, ratio_part
from treedrill.problems.shared.impurities import (
    measure,
    pooled,
    require_steps,
    tally,
    tidy_gini,
    well_mixed,
)
from treedrill.problems.shared.impurity_mistakes import decrease_part, node_part, score_part
from treedrill.problems.shared.scales import clear_best
from treedrill.trees.categories import scan_categories
from treedrill.trees.exact import highest, lowest

# The five-choice parts of each case: on one predictor, and on them all.
_ASKS = {
    "attribute": ("gain", "best-gain"),
    "gain-ratio": ("ratio", "best-ratio"),
    "id-column": ("ratio", "best-gain"),
    "subset": ("best-score",),
}


class Level(BaseLevel, frozen=True):
    """`predictors` holds each one's number of levels, and `grouped` that of one to be grouped.

    With `compare`, the five-choice problem takes in every predictor, and otherwise one.
    """

    rows: tuple[int, ...]
    predictors: tuple[int, ...]
    grouped: int
    compare: bool


class Given(Givens, frozen=True):
    """Parts on one predictor take the one at `chosen`. In the case id-column, it is the ID."""

    sample: Sample
    chosen: int = 0
    ask: str = ""


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case, steady = settings.level, settings.case, settings.steady("plan")
    if case == "subset":
        return _draw_subset(rng, settings, steady)
    levels = level.predictors[: len(level.predictors) - (case == "id-column")]
    sample = draw_categories(rng, settings, rng.choice(level.rows), steady.shuffled(levels))
    require(well_mixed(sample.response.labels), "several rows outside the largest class")
    by_ratio, columns = case != "attribute", sample.predictors
    if case == "id-column":
        ids = Column("ID", labels=tuple(map(str, range(1, sample.rows + 1))))
        require(all(column.name != ids.name for column in columns), "no predictor named ID")
        given = Given(replace(sample, predictors=(ids, *rng.shuffled(columns))))
        winner = ids if steady.chance(1 / (len(columns) + 1)) else columns[0]
    else:
        require(len(columns) > 1, "two or more categorical predictors")
        sample = replace(sample, predictors=tuple(steady.shuffled(columns)))
        given, winner = Given(sample, steady.integer(0, len(columns) - 1)), columns[0]
    found = attributes(given.sample, settings.conventions.log)
    values = {attribute.name: attribute.estimate(by_ratio) for attribute in found}
    rising = sorted(values.values())
    require(rising[0] > 0.01, "some gain from every predictor")
    require(all(b - a > 0.01 for a, b in pairwise(rising)), "a clear winner")
    require(settings.data or values[winner.name] == rising[-1], "its winner in a random place")
    if case == "gain-ratio" and len(winner.classes) == 2 and steady.chance(0.6):
        most = max(found, key=lambda attribute: attribute.estimate(False))
        require(settings.data or most.name != winner.name, "a ratio that overturns the gain")
    for attribute in found:
        require(attribute.split.score != 0 or attribute.name == "ID", "a split that is not perfect")
        attribute.require_steps(by_ratio)
    require_steps(found[0].split.parent.carried, found[0].split.parent.impurity)
    ask = steady.choice(_ASKS[case]) if case == "id-column" else _ASKS[case][level.compare]
    return replace(given, ask=ask if settings.style == "choice" else "")


def _draw_subset(rng: Stream, settings: Settings[Level], steady: Stream) -> Given:
    level = settings.level
    sample = draw_categories(rng, settings, rng.choice(level.rows), [level.grouped])
    x, y = sample.predictors[0].labels, sample.response.labels
    require(len(set(x)) > 2, "a predictor with three or more levels")
    require(well_mixed(y), "several rows outside the largest class")
    best = clear_best(scan_categories(x, y))
    counts = tally(y, best.children, sample.response.classes)
    require(settings.data or (tidy_gini(counts) and tidy_gini([pooled(counts)])), "tidier numbers")
    ask = "grouping" if len(set(x)) > 3 and steady.chance(0.4) else "best-score"
    return Given(sample, ask=ask)


def solve(given: Given) -> Solution:
    sample = given.sample
    columns = [*sample.predictors, sample.response]
    require(all(len(c.classes) > 1 for c in columns), "columns of two or more labels each")
    require(0 <= given.chosen < len(sample.predictors), "one of its predictors to be chosen")
    parts, values, conventions = _subset(given) if given.case == "subset" else _multiway(given)
    ask = given.ask or _ASKS[given.case][0]
    # The largest gain or ratio would give the best predictor away, so it is only asked alone.
    free = [part for part in parts if part.name not in ("best-gain", "best-ratio")]
    return Solution(free, named(parts, ask), values, conventions, work={"rows": sample.rows})


def _subset(given: Given) -> tuple[list[Part], dict[str, Any], list[str]]:
    x, y = given.sample.predictors[given.chosen].labels, given.sample.response.labels
    require(3 <= len(set(x)) <= 5, "a predictor with three to five levels")
    m, classes = measure("gini", given.conventions), given.sample.response.classes
    splits = scan_categories(x, y)
    require(sum(split.best for split in splits) == 1, "a single best grouping")
    scored = {split.groups: m.split(tally(y, split.children, classes)) for split in splits}
    (winner,) = (split.groups for split in splits if split.best)
    best, scores = scored[winner], [split.score for split in scored.values()]
    by_level = attributes(given.sample, m.log)[given.chosen]
    singles = [s.score for groups, s in scored.items() if groups and 1 in map(len, groups)]
    mistakes = {
        "one-level-only": singles[lowest(singles)[0]],
        "child-for-each-level": m.split(by_level.split.counts).score,
        "largest-impurity": scores[highest(scores)[0]],
    }
    options = [
        Option(str(k), groups, groups == winner, None if groups == winner else "higher-score")
        for k, groups in enumerate(scored)
    ]
    parts: list[Part] = [
        node_part("node", best.parent),
        Choice("grouping", options, weight=2, room=4),
        score_part("best-score", best, mistakes, room=1),
    ]
    values = {"m": m, "scored": scored, "winner": winner, "best": best, "by_level": by_level}
    return parts, values, m.conventions


def _multiway(given: Given) -> tuple[list[Part], dict[str, Any], list[str]]:
    found = attributes(given.sample, given.conventions.log)
    by_ratio, chosen = given.case != "attribute", found[given.chosen]
    by_gain = sorted(found, key=lambda attribute: -attribute.estimate(False))
    ranked = sorted(found, key=lambda attribute: -attribute.estimate(by_ratio))
    require(len(found) > 1, "two or more predictors")
    lead = ranked[0].estimate(by_ratio) - ranked[1].estimate(by_ratio)
    require(lead > 1e-9, "a single best predictor")
    options = [Option(attribute.name, attribute, attribute is ranked[0]) for attribute in found]
    parts: list[Part] = [] if by_ratio else [node_part("node", chosen.split.parent)]
    parts.append(decrease_part("gain", chosen.split))
    if by_ratio:
        parts.append(ratio_part("ratio", chosen))
    # A choice of two is a coin toss, so it earns no more than the other parts.
    weight = 2 if len(options) > 2 else 1
    parts.append(Choice("attribute", options, fixed=True, weight=weight, room=2))
    if given.case == "id-column":
        parts.append(Explain("identifier", room=3))
    if given.ask == "best-ratio":
        others = {"another-predictor": [attribute.ratio for attribute in ranked[1:]]}
        parts.append(ratio_part("best-ratio", ranked[0], others))
    elif given.ask == "best-gain":
        others = {"another-predictor": [attribute.gain for attribute in by_gain[1:]]}
        parts.append(decrease_part("best-gain", by_gain[0].split, others))
    values = {"found": found, "chosen": chosen, "winner": ranked[0], "most_gain": by_gain[0]}
    ratios = by_ratio and given.ask != "best-gain"
    conventions = ["entropy", "gain", *["gain_ratio"] * ratios]
    return parts, values | {"m": chosen.split.measure, "by_ratio": by_ratio}, conventions
