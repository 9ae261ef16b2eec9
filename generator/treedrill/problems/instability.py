"""Whether correcting one row's class changes the split at the root of a tree."""

from itertools import product
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Data,
    Explain,
    Givens,
    Option,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    named,
    require,
)
from treedrill.problems.shared.impurities import (
    CountedSplit,
    Impurity,
    Measure,
    draw_criterion,
    measure,
    tally,
    tidy_gini,
    well_mixed,
)
from treedrill.problems.shared.impurity_mistakes import score_part
from treedrill.trees.exact import highest, lowest
from treedrill.trees.splits import scan

_LETTERS = "PQRSTU"


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    candidates: int


class Cut(Data, frozen=True):
    """A threshold on the predictor at that place in the table."""

    predictor: int
    threshold: Rational


class Given(Givens, frozen=True):
    """The class of `row`, counted from 0, is corrected to `label`."""

    sample: Sample
    cuts: tuple[Cut, ...]
    row: int
    label: str
    criterion: Impurity = "gini"
    ask: Literal["roots", "after"] = "roots"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, steady = settings.level, settings.steady("plan")
    criterion = draw_criterion(steady)
    numeric = sum(bool(c.values) for c in settings.data.predictors) if settings.data else 2
    predictors = 2 if numeric > 1 else 1
    rows = rng.choice(level.rows)
    sample = draw_sample(rng, settings, rows, labelled=True, predictors=predictors)
    y, classes, row = sample.response.labels, sample.response.classes, rng.integer(0, rows - 1)
    label = rng.choice([other for other in classes if other != y[row]])
    corrected = _corrected(y, row, label)
    require(well_mixed(y) and well_mixed(corrected), "several rows outside the largest class")
    before, after = (
        [
            (k, split)
            for k, column in enumerate(sample.predictors)
            for split in scan(column.values, labels, criterion)
        ]
        for labels in (y, corrected)
    )
    # The candidates include the best of all splits before and after, as a real tree's would.
    scores = [[split.estimate for _, split in each] for each in (before, after)]
    winners = [each.index(min(each)) for each in scores]
    require((winners[0] != winners[1]) == (settings.case == "flips"), "a root that fits the case")
    require(min(scores[1]) > 0 < min(scores[0]), "a best split that is not perfect")
    beaten = {
        k
        for k in range(len(before))
        if all(k == w or each[k] > each[w] + 0.01 for each, w in zip(scores, winners, strict=True))
    }
    require(beaten.issuperset(winners) and len(beaten) >= level.candidates, "clear winners")
    rivals = sorted(beaten.difference(winners), key=lambda k: (scores[0][k] + scores[1][k], k))
    kept = list(dict.fromkeys([*winners, *rivals]))[: level.candidates]
    require(len({before[k][0] for k in kept}) == predictors, "candidates on each predictor")
    partitions = {frozenset(before[k][1].children) for k in kept}
    require(len(partitions) == len(kept), "candidates that group the rows differently")
    cuts = [Cut(before[k][0], before[k][1].threshold) for k in kept]
    given = Given(
        sample,
        tuple(rng.shuffled(cuts)),
        row,
        label,
        criterion,
        "after" if steady.chance(0.2) else "roots",
    )
    m = measure(criterion, settings.conventions)
    for labels, winner in zip((y, corrected), winners, strict=True):
        split = m.split(tally(labels, before[winner][1].children, classes))
        require(settings.data or criterion != "gini" or tidy_gini(split.counts), "tidier numbers")
        split.require_steps()
    return given


def _corrected(labels: tuple[str, ...], row: int, label: str) -> tuple[str, ...]:
    return (*labels[:row], label, *labels[row + 1 :])


def _scored(given: Given, labels: tuple[str, ...], m: Measure) -> dict[str, CountedSplit]:
    found = {}
    for letter, cut in zip(_LETTERS, given.cuts, strict=False):
        require(0 <= cut.predictor < len(given.sample.predictors), "cuts on its own predictors")
        x = given.sample.predictors[cut.predictor].values
        left = [row for row, value in enumerate(x) if value < cut.threshold]
        right = [row for row in range(len(x)) if row not in left]
        require(left and right and cut.threshold not in x, "thresholds between observed values")
        found[letter] = m.split(tally(labels, (left, right), given.sample.response.classes))
    return found


def solve(given: Given) -> Solution:
    y, m = given.sample.response.labels, measure(given.criterion, given.conventions)
    require(0 <= given.row < len(y), "a row of the table to correct")
    require(given.label in y and given.label != y[given.row], "a change to another of its classes")
    require(2 <= len(given.cuts) <= len(_LETTERS), "two to six candidate splits")
    before, after = (_scored(given, ys, m) for ys in (y, _corrected(y, given.row, given.label)))
    letters = list(before)
    scores = [[split.score for split in each.values()] for each in (before, after)]
    require(all(len(lowest(each)) == 1 for each in scores), "a single best split each time")
    old, new = (letters[lowest(each)[0]] for each in scores)
    worst = [each[highest(each)[0]] for each in scores]

    def mistake(first: str, second: str) -> str | None:
        if first != old:
            return "wrong-root-before"
        if second == new:
            return None
        return "change-ignored" if second == old else "wrong-root-after"

    options = [
        Option(a + b, (a, b), (a, b) == (old, new), mistake(a, b))
        for a, b in product(letters, repeat=2)
    ]
    after_mistakes = {
        "root-kept": after[old].score,
        "change-ignored": before[old].score,
        "largest-impurity": worst[1],
    }
    parts: list[Part] = [
        score_part("before", before[old], {"largest-impurity": worst[0]}, room=2),
        score_part("after", after[new], after_mistakes, room=2),
        Choice("roots", options),
        Explain("variance", room=3),
    ]
    return Solution(
        parts,
        named(parts, given.ask),
        {"m": m, "before": before, "after": after, "old": old, "new": new},
        conventions=m.conventions,
        work={"rows": len(y), "candidates": len(letters)},
    )
