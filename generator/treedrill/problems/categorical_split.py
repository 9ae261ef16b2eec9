"""Splits on categories: the best predictor by gain or gain ratio, the best grouping of levels."""

from dataclasses import replace as amended
from functools import partial
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Column,
    Explain,
    Givens,
    Later,
    Option,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_categories,
    require,
)
from treedrill.problems.shared.gains import (
    attributes,
    gain_lines,
    gain_part,
    information_part,
    needed_part,
    ratio_lines,
    ratio_part,
)
from treedrill.problems.shared.impurities import (
    is_friendly,
    is_ordinary,
    measure,
    pooled,
    require_steps,
    tally,
    tidy_gini,
    well_mixed,
)
from treedrill.problems.shared.impurity_mistakes import node_part, score_mistakes, score_part
from treedrill.problems.shared.screening import clear_best
from treedrill.trees.categories import scan_categories
from treedrill.trees.criteria import weighted_fraction


class Level(BaseLevel, frozen=True):
    """`predictors` holds each one's number of levels, and `grouped` that of one to be grouped."""

    rows: tuple[int, ...]
    predictors: tuple[int, ...]
    grouped: int


class Given(Givens, frozen=True):
    """Parts on one predictor take the one at `chosen`. In the case id-column, it is the ID.
    `level` is a level of that predictor, which a proposed split sets against the rest.
    With `merging`, a written part asks what merging two levels does."""

    sample: Sample
    chosen: int = 0
    ask: str = ""
    level: str = ""
    merging: bool = False


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case, steady = settings.level, settings.case, settings.steady("plan")
    ask = settings.ask()
    merging = (settings.style, settings.difficulty) == ("free", "hard") and case != "id-column"
    if case == "subset":
        return replace(_draw_subset(rng, settings, ask), merging=merging)
    if settings.style == "free" and settings.difficulty != "easy" and ask != "needed":
        ask = ""
    levels = level.predictors[:1] if case == "id-column" else steady.shuffled(level.predictors)
    sample = draw_categories(rng, settings, rng.choice(level.rows), levels)
    require(well_mixed(sample.response.labels), "several rows outside the largest class")
    by_ratio, columns = case != "attribute", sample.predictors
    if case == "id-column":
        y = sample.response.labels
        require(settings.data or 2 * y.count(y[0]) != len(y), "classes of different sizes")
        ids = Column("ID", labels=tuple(map(str, range(1, sample.rows + 1))))
        require(all(column.name != ids.name for column in columns), "no predictor named ID")
        given = Given(replace(sample, predictors=(ids, *rng.shuffled(columns))))
        winner = ids if steady.chance(1 / (len(columns) + 1)) else columns[0]
    else:
        require(len(columns) > 1, "two or more categorical predictors")
        sample = replace(sample, predictors=tuple(steady.shuffled(columns)))
        # Questions on one predictor take the one whose number of levels is listed first.
        unlike = [abs(len(c.classes) - level.predictors[0]) for c in sample.predictors]
        given, winner = Given(sample, unlike.index(min(unlike))), columns[0]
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
        require(attribute.split.estimate or attribute.name == "ID", "a split that is not perfect")
        attribute.require_steps(by_ratio)
        if ask == "wrong-line":
            attribute.split.require_steps()
            require_steps(attribute.sizes.carried, attribute.sizes.estimate)
    require_steps(found[0].split.parent.carried, found[0].split.parent.estimate)
    if ask == "information":
        sizes, classes = found[given.chosen].sizes.counts, found[0].split.parent.counts
        require(sorted(sizes) != sorted(classes), "children and classes of different sizes")
    elif ask == "needed":
        first, rival = found[0], found[1].sizes
        require_steps(first.carried_ratio * rival.carried, first.estimate(True) * rival.estimate)
    return replace(given, ask=ask, merging=merging)


def _draw_subset(rng: Stream, settings: Settings[Level], ask: str) -> Given:
    level = settings.level
    sample = draw_categories(rng, settings, rng.choice(level.rows), [level.grouped])
    x, y = sample.predictors[0].labels, sample.response.labels
    require(len(set(x)) > 2, "a predictor with three or more levels")
    require(well_mixed(y), "several rows outside the largest class")
    splits = scan_categories(x, y)
    best = splits[clear_best([split.estimate for split in splits])]
    counts = tally(y, best.children, sample.response.classes)
    m, given = measure("gini", settings.conventions), Given(sample, ask=ask)

    def suits(counts: list[tuple[int, ...]]) -> bool:
        split = m.split(counts)
        useful = split.decrease_estimate > 0.03 * split.scale
        return bool(settings.data) or (useful and is_friendly(split.score))

    tidy = settings.style == "choice" or settings.data or tidy_gini([pooled(counts)])
    require(tidy, "tidier numbers")
    if ask == "one-level":
        alone = {each: _against_rest(sample, 0, each) for each in sample.predictors[0].classes}
        fit = [k for k, c in alone.items() if suits(c) and (settings.data or all(map(all, c)))]
        return replace(given, level=rng.choice(require(fit, "two mixed children")))
    require(suits(counts), "a useful split with a tidy score")
    # The wrong scores are seldom plain fractions, so the key must not be one.
    plain = not is_ordinary(*weighted_fraction("gini", counts), most=400)
    require(settings.data or settings.style == "free" or not plain, "a score that is not plain")
    if len(set(x)) == 3:
        return replace(given, ask="best-score")
    paired = ask != "best-score" or settings.data or 1 not in map(len, best.groups or ())
    require(paired, "a best grouping with several levels on each side")
    return given


def _against_rest(sample: Sample, chosen: int, level: str) -> list[tuple[int, ...]]:
    x = sample.predictors[chosen].labels
    sides = [[row for row, cell in enumerate(x) if (cell == level) == own] for own in (True, False)]
    return tally(sample.response.labels, sides, sample.response.classes)


def solve(given: Given) -> Solution:
    sample = given.sample
    columns = [*sample.predictors, sample.response]
    require(all(len(c.classes) > 1 for c in columns), "columns of two or more labels each")
    require(0 <= given.chosen < len(sample.predictors), "one of its predictors to be chosen")
    return _subset(given) if given.case == "subset" else _multiway(given)


def _subset(given: Given) -> Solution:
    sample = given.sample
    x, y = sample.predictors[given.chosen].labels, sample.response.labels
    require(3 <= len(set(x)) <= 5, "a predictor with three to five levels")
    m, classes = measure("gini", given.conventions), sample.response.classes
    by_level = attributes(sample, m.log)[given.chosen]
    multiway = m.split(by_level.split.counts)
    each_level = {"child-for-each-level": multiway.score}
    values: dict[str, Any] = {"m": m, "by_level": by_level}
    parts: list[Part] = [node_part("node", multiway.parent)]
    if given.ask == "one-level":
        require(given.level in x, "one of the predictor's levels")
        values["best"] = split = m.split(_against_rest(sample, given.chosen, given.level))
        alone = score_part("one-level", split, score_mistakes(split) | each_level)
        return Solution([*parts, alone], alone, values, m.conventions, {"rows": sample.rows})
    splits = scan_categories(x, y)
    require(sum(split.best for split in splits) == 1, "a single best grouping")
    scored = {split.groups or (): m.split(tally(y, split.children, classes)) for split in splits}
    (winner,) = (groups for groups, split in zip(scored, splits, strict=True) if split.best)
    scores = {str(k): split.score for k, split in enumerate(scored.values())}
    singles = [s.score for groups, s in scored.items() if 1 in map(len, groups)]
    mistakes = {
        "one-level-only": min(singles),
        **each_level,
        "largest-impurity": max(scores.values()),
        "not-the-best": list(scores.values()),
    }
    # With two classes, the best grouping is a cut in the levels' order by one class's share.
    order = by_level.by_share
    cuts = [set(order[:k]) for k in range(1, len(order))]
    tried = [g for cut in cuts for g in scored if cut in map(set, g)]
    tried = tried if len(classes) == 2 else list(scored)
    faults = {g: "not-the-best" if g in tried else "order-broken" for g in scored if g != winner}
    options = [(k, groups, faults.get(groups)) for k, groups in enumerate(scored)]
    parts += [
        Choice.judged("grouping", options, weight=2, room=4),
        amended(
            score_part("best-score", scored[winner], mistakes, room=1), follows={"grouping": scores}
        ),
    ]
    if given.merging:
        parts.append(Explain("merging"))
    values |= {"scored": scored, "winner": winner, "best": scored[winner], "order": order}
    values["tried"] = {g: scored[g] for g in tried}
    work, ask = {"rows": sample.rows}, given.ask or "best-score"
    return Solution.posed(given, parts, values, m.conventions, work, ask=ask)


def _multiway(given: Given) -> Solution:
    found, ask = attributes(given.sample, given.conventions.log), given.ask
    by_ratio, chosen = given.case != "attribute", found[given.chosen]
    by_gain = sorted(found, key=lambda attribute: -attribute.estimate(False))
    ranked = sorted(found, key=lambda attribute: -attribute.estimate(by_ratio))
    require(len(found) > 1, "two or more predictors")
    lead = ranked[0].estimate(by_ratio) - ranked[1].estimate(by_ratio)
    require(lead > 1e-9, "a single best predictor")
    options = [Option(attribute.name, attribute, attribute is ranked[0]) for attribute in found]
    node, gain = node_part("node", chosen.split.parent), gain_part("gain", chosen)
    # A choice of two is a coin toss, so it earns no more than the other parts.
    best = Choice("attribute", options, fixed=True, weight=2 if len(options) > 2 else 1, room=2)
    if ask == "information":
        parts: list[Part] = [node, information_part(chosen)]
    elif by_ratio and ask != "gain":
        parts = [gain, ratio_part("ratio", chosen, follows=True)]
        parts.append(needed_part(chosen, found[1]) if ask == "needed" else best)
    else:
        parts = [node, amended(gain, follows={"node": lambda h: h - chosen.split.score})]
        parts += [best] if ask != "gain" else []
    if given.case == "id-column":
        parts.append(Explain("identifier", room=3))
    if given.merging:
        parts.append(Explain("merging"))
    # The largest gain or ratio would give the best predictor away, so it is only asked alone.
    ratio_rivals = Later(lambda: {"another-predictor": [each.ratio for each in ranked[1:]]})
    alone = {
        "best-ratio": lambda: ratio_part(ask, ranked[0], ratio_rivals),
        "best-gain": lambda: gain_part(ask, *by_gain),
    }
    lines = partial(ratio_lines, chosen) if by_ratio else partial(gain_lines, *found[:2])
    values: dict[str, Any] = {"m": chosen.split.measure, "by_ratio": by_ratio}
    values |= {"found": found, "chosen": chosen, "winner": ranked[0], "most_gain": by_gain[0]}
    values["ratios"] = ratios = by_ratio and ask not in ("gain", "best-gain")
    conventions = ["entropy", "gain", "gain-ratio"] if ratios else ["entropy", "gain"]
    work, ask = {"rows": given.sample.rows}, ask or ("ratio" if by_ratio else "gain")
    return Solution.posed(
        given, parts, values, conventions, work, alone=alone, lines=lines, ask=ask
    )
