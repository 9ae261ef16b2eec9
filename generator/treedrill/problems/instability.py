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
    Number,
    Option,
    Part,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    named,
    require,
    wrong_line,
)
from treedrill.problems.shared import impurities
from treedrill.problems.shared.asking import choice_of, draw_ask
from treedrill.problems.shared.impurities import CountedSplit, Impurity, measure, tally
from treedrill.problems.shared.impurity_mistakes import (
    Worked,
    as_mistakes,
    score_part,
    score_steps,
    worked,
    wrong_weights,
)
from treedrill.trees.exact import Exact, approximate, highest, lowest
from treedrill.trees.splits import scan

# Scores that differ by less than this are too close to tell apart by hand.
_CLEAR = 0.01
_LETTERS = "PQRSTU"
Ask = Literal["roots", "after", "lead", "which-row", "wrong-line"]


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    candidates: int
    asks: tuple[Ask, ...] = ("roots", "after")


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
    ask: Ask = "roots"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, flips = settings.level, settings.case == "flips"
    # Which row to correct cannot be asked beside parts whose stem names it.
    unsuited = ["which-row"] if settings.style == "free" or settings.data else []
    ask = draw_ask(settings, unsuited)
    # Trying five rows is work enough with two candidates and no logarithms.
    wanted = 2 if ask == "which-row" else level.candidates
    drawn = impurities.draw_criterion(settings.steady("ask").fork("criterion"))
    criterion: Impurity = "gini" if ask == "which-row" else drawn
    numeric = sum(bool(c.values) for c in settings.data.predictors) if settings.data else 2
    predictors = 2 if numeric > 1 else 1
    rows = rng.choice(level.rows)
    sample = draw_sample(rng, settings, rows, labelled=True, predictors=predictors)
    y, classes, row = sample.response.labels, sample.response.classes, rng.integer(0, rows - 1)
    label = rng.choice([other for other in classes if other != y[row]])
    corrected = _corrected(y, row, label)
    mixed = impurities.well_mixed(y) and impurities.well_mixed(corrected)
    require(mixed, "several rows outside the largest class")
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
    require((winners[0] != winners[1]) == flips, "a root that fits the case")
    require(min(scores[1]) > 0 < min(scores[0]), "a best split that is not perfect")
    beaten = set(range(len(before)))
    for each, won in zip(scores, winners, strict=True):
        beaten &= {k for k, score in enumerate(each) if k == won or score > each[won] + _CLEAR}
    require(beaten.issuperset(winners) and len(beaten) >= wanted, "clear winners")
    rivals = sorted(beaten.difference(winners), key=lambda k: (scores[0][k] + scores[1][k], k))
    kept = list(dict.fromkeys([*winners, *rivals]))[:wanted]
    require(len({before[k][0] for k in kept}) == predictors, "candidates on each predictor")
    partitions = {frozenset(before[k][1].children) for k in kept}
    require(len(partitions) == len(kept), "candidates that group the rows differently")
    cuts = [Cut(before[k][0], before[k][1].threshold) for k in kept]
    m = measure(criterion, settings.conventions)
    for labels, winner in zip((y, corrected), winners, strict=True):
        split = m.split(tally(labels, before[winner][1].children, classes))
        tidy = settings.data or criterion != "gini" or impurities.tidy_gini(split.counts)
        require(tidy, "tidier numbers")
        split.require_steps()
    return Given(sample, tuple(rng.shuffled(cuts)), row, label, criterion, ask)


def _corrected(labels: tuple[str, ...], row: int, label: str) -> tuple[str, ...]:
    return (*labels[:row], label, *labels[row + 1 :])


def _children(given: Given) -> dict[str, tuple[list[int], list[int]]]:
    """The rows on each side of each candidate."""
    found = {}
    for letter, cut in zip(_LETTERS, given.cuts, strict=False):
        require(0 <= cut.predictor < len(given.sample.predictors), "cuts on its own predictors")
        x = given.sample.predictors[cut.predictor].values
        left = [row for row, value in enumerate(x) if value < cut.threshold]
        right = [row for row in range(len(x)) if row not in left]
        require(left and right and cut.threshold not in x, "thresholds between observed values")
        found[letter] = left, right
    return found


def solve(given: Given) -> Solution:
    y, classes = given.sample.response.labels, given.sample.response.classes
    require(0 <= given.row < len(y), "a row of the table to correct")
    require(given.label in y and given.label != y[given.row], "a change to another of its classes")
    require(2 <= len(given.cuts) <= len(_LETTERS), "two to six candidate splits")
    m, children = measure(given.criterion, given.conventions), _children(given)

    def scored(labels: tuple[str, ...]) -> dict[str, CountedSplit]:
        return {k: m.split(tally(labels, rows, classes)) for k, rows in children.items()}

    before, after = scored(y), scored(_corrected(y, given.row, given.label))
    letters = list(children)
    scores = [[split.score for split in each.values()] for each in (before, after)]
    require(all(len(lowest(each)) == 1 for each in scores), "a single best split each time")
    old, new = (letters[lowest(each)[0]] for each in scores)
    worst = [each[highest(each)[0]] for each in scores]

    def mistake(first: str, second: str) -> str | None:
        if first != old:
            return "wrong-root-before" if second == new else "both-roots-wrong"
        return None if second == new else "change-ignored" if second == old else "wrong-root-after"

    options = [
        Option(a + b, (a, b), (a, b) == (old, new), mistake(a, b))
        for a, b in product(letters, repeat=2)
    ]
    slips = {"root-kept": after[old].score, "change-ignored": before[old].score}
    parts: list[Part] = [
        score_part("before", before[old], {"largest-impurity": worst[0]}, room=2),
        score_part("after", after[new], slips | {"largest-impurity": worst[1]}, room=2),
        Choice("roots", options),
        Explain("variance", room=3),
    ]
    values = {"m": m, "before": before, "after": after, "old": old, "new": new}
    further: list[Part] = []
    if given.ask == "lead":
        second = sorted(letters, key=lambda k: approximate(after[k].score))[1]
        parts.insert(-1, _lead(before, after, new, second))
        values |= {"second": second, "lead": after[second].score - after[new].score}
    elif given.ask == "which-row":
        require(len(classes) == len(letters) == 2, "two classes and two candidates")
        other = dict(zip(classes, reversed(classes), strict=True))
        trials = {row + 1: scored(_corrected(y, row, other[y[row]])) for row in range(len(y))}
        parts = [_which_row(given.row + 1, trials, new, before[old].score, old)]
        effects = {row: [s.counts for s in trial.values()] for row, trial in trials.items()}
        alike = (tuple(k for k in effects if effects[k] == effect) for effect in effects.values())
        values |= {"trials": trials, "alike": list(dict.fromkeys(alike))}
    elif given.ask == "wrong-line":
        require(len(letters) in (4, 5), "four or five candidates, one for each line")
        lines = [score_part(k, after[k], {"change-ignored": before[k].score}) for k in letters]
        further = [wrong_line(given, lines)]
    work = {"rows": len(y), "candidates": len(letters)}
    return Solution(parts, named([*parts, *further], given.ask), values, m.conventions, work)


def _lead(
    before: dict[str, CountedSplit], after: dict[str, CountedSplit], new: str, second: str
) -> Number:
    """How far the root is ahead of the runner-up after the correction."""
    root, rival, m = after[new], after[second], after[new].measure
    require(sum(s.score == rival.score for s in after.values()) == 1, "a single runner-up")
    impurities.require_steps(rival.carried - root.carried, rival.score - root.score, m.places)
    was, now = (sorted(worked(split.score) for split in each.values()) for each in (before, after))
    ahead, behind = (wrong_weights(split)["unweighted-mean"] for split in (root, rival))
    mistakes: dict[str, Worked] = {
        "change-ignored": was[1] - was[0],
        "unweighted-mean": max(behind - ahead, ahead - behind),
        "worst-for-second": now[-1] - now[0],
        "own-change": worked(abs(root.score - before[new].score)),
        "parent-for-second": worked(root.decrease),
    }

    def working(r: Rounding) -> float:
        return score_steps(r, rival) - score_steps(r, root)

    lead, least = rival.score - root.score, Rational(1, 500)
    return Number("lead", lead, as_mistakes(mistakes), m.places, low=least, working=working)


def _which_row(
    row: int, trials: dict[int, dict[str, CountedSplit]], new: str, was: Exact, old: str
) -> Choice:
    """The row whose correction makes `new` the root, among rows after which it clearly loses."""
    wrong = [
        ("root-worsens" if trial[old].score > was else "root-improves", other)
        for other, trial in trials.items()
        if trial[new].score - min(split.score for split in trial.values()) > _CLEAR
    ]
    return choice_of("which-row", row, wrong)
