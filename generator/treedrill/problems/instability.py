"""Whether correcting one row's class changes the split at the root of a tree."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, Literal

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Data,
    Explain,
    Givens,
    Number,
    Part,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    require,
    retried,
)
from treedrill.problems.shared import impurities
from treedrill.problems.shared.impurities import CountedSplit, Impurity, Measure, measure, tally
from treedrill.problems.shared.impurity_mistakes import (
    as_mistakes,
    score_part,
    score_steps,
    worked,
    wrong_weights,
)
from treedrill.problems.shared.screening import rough_scores
from treedrill.trees.exact import lowest, sort_keys
from treedrill.trees.splits import scan

# Scores that differ by less than this are too close to tell apart by hand.
_CLEAR = 0.01
_LETTERS = "PQRSTU"
_MISWEIGHTED = ("unweighted-mean", "unweighted-sum", "weights-swapped")
Ask = Literal["roots", "after", "lead", "which-row", "wrong-line"]


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    candidates: int


class Cut(Data, frozen=True):
    """A threshold on the predictor at that place in the table."""

    predictor: int
    threshold: Rational


class Given(Givens, frozen=True):
    """The class of `row`, counted from 0, is corrected to `label`.

    Under "which-row", the student is not told the row, but has five `suspects` to choose from.
    """

    sample: Sample
    cuts: tuple[Cut, ...]
    row: int
    label: str
    criterion: Impurity = "gini"
    ask: Ask = "roots"
    suspects: tuple[int, ...] = ()


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, flips = settings.level, settings.case == "flips"
    # Which row to correct cannot be asked beside parts whose stem names it.
    unsuited = ["which-row"] if settings.style == "free" or settings.data else []
    ask = settings.ask(unsuited, ["roots"])
    # Trying five rows is work enough with two candidates and no logarithms.
    wanted = 2 if ask == "which-row" else level.candidates
    drawn = impurities.draw_criterion(settings.steady("ask").fork("criterion"))
    criterion: Impurity = "gini" if ask == "which-row" else drawn
    numeric = sum(bool(c.values) for c in settings.data.predictors) if settings.data else 2
    predictors = 2 if numeric > 1 else 1
    m = measure(criterion, settings.conventions)

    def screen(x: Sequence[Any], y: Sequence[Any]) -> None:
        require(impurities.well_mixed(y), "several rows outside the largest class")

    rows = rng.choice(level.rows)
    sample = draw_sample(rng, settings, rows, labelled=True, predictors=predictors, screen=screen)
    y, classes = sample.response.labels, sample.response.classes
    splits = [(k, s) for k, c in enumerate(sample.predictors) for s in scan(c.values, y, criterion)]
    before = [split.estimate for _, split in splits]
    require(min(before) > _CLEAR, "a best split that is not perfect")
    untried = rng.shuffled(range(rows))

    def attempt() -> Given:
        row = untried.pop()
        label = rng.choice([other for other in classes if other != y[row]])
        corrected = _corrected(y, row, label)
        screen((), corrected)
        after = [s for c in sample.predictors for s in rough_scores(c.values, corrected, criterion)]
        kept = _candidates(before, after, wanted, None if ask == "which-row" else flips)
        chosen = [splits[k] for k in rng.shuffled(kept)]
        require(len({k for k, _ in chosen}) == predictors, "candidates on each predictor")
        partitions = {frozenset(split.children) for _, split in chosen}
        require(len(partitions) == wanted, "candidates that group the rows differently")
        cuts = tuple(Cut(k, split.threshold) for k, split in chosen)
        given = Given(sample, cuts, row, label, criterion, ask)
        if ask == "which-row":
            return _with_suspects(rng, given, m, flips, settings.steady("place").integer(0, 4))
        for scored in (_scored(given, m), _scored(given, m, row)):
            root = scored[_ranked(scored)[0]]
            tidy = criterion != "gini" or settings.data or impurities.tidy_gini(root.counts)
            require(tidy, "tidier numbers")
            root.require_steps()
        if (ask, criterion) == ("lead", "gini") and not settings.data:
            lead = scored[_ranked(scored)[1]].score - root.score
            require(impurities.needs_rounding_alike(lead, 420), "tidier numbers")
        return given

    return retried(attempt, 5 if ask == "which-row" else rows)


def _candidates(
    before: list[float], after: list[float], wanted: int, flips: bool | None
) -> list[int]:
    """The best of all splits before and after, as a real tree's would be, and their next rivals."""
    old, new = before.index(min(before)), after.index(min(after))
    require(flips in (None, old != new), "a root that fits the case")
    require(after[new] > _CLEAR, "a best split that is not perfect")
    clear = [
        k
        for k, (a, b) in enumerate(zip(before, after, strict=True))
        if (k == old or a > before[old] + _CLEAR) and (k == new or b > after[new] + _CLEAR)
    ]
    require(old in clear and new in clear and len(clear) >= wanted, "clear winners")
    clear.sort(key=lambda k: (k not in (old, new), round(before[k] + after[k], 9)))
    return clear[:wanted]


def _with_suspects(rng: Stream, given: Given, m: Measure, flips: bool, place: int) -> Given:
    """Five rows in order, of which only the one at `place` has the case's effect on the root."""
    y = given.sample.response.labels
    # Rows of one class that share their children have the same effect, and are one trial.
    lefts = [_left(given.sample, cut) for cut in given.cuts]
    kinds = [(label, *(row in left for left in lefts)) for row, label in enumerate(y)]
    require(len(set(kinds)) >= 5, "suspects that differ in their effects")
    old = _root(_scored(given, m))
    roots = {kind: _root(_scored(given, m, kinds.index(kind))) for kind in set(kinds)}
    fits = {row: (roots[kind] != old) == flips for row, kind in enumerate(kinds) if roots[kind]}
    wanted = [k == place for k in range(5)]
    fives = [five for five in combinations(fits, 5) if [fits[row] for row in five] == wanted]
    require(fives, "one row that fits the case among four that give another root")
    suspects = max(rng.shuffled(fives), key=lambda five: len({kinds[row] for row in five}))
    require(len({kinds[row] for row in suspects}) >= 4, "suspects that differ in their effects")
    (label,) = set(y) - {y[suspects[place]]}
    return replace(given, row=suspects[place], label=label, suspects=suspects)


def _corrected(labels: tuple[str, ...], row: int, label: str) -> tuple[str, ...]:
    return (*labels[:row], label, *labels[row + 1 :])


def _left(sample: Sample, cut: Cut) -> list[int]:
    require(0 <= cut.predictor < len(sample.predictors), "cuts on its own predictors")
    *keys, edge = sort_keys([*sample.predictors[cut.predictor].values, cut.threshold])
    left = [k for k, key in enumerate(keys) if key < edge]
    require(0 < len(left) < len(keys) and edge not in keys, "thresholds between observed values")
    return left


def _scored(given: Given, m: Measure, row: int | None = None) -> dict[str, CountedSplit]:
    """The candidates, with one row's class corrected: to `label`, or else to the other class."""
    y, classes, found = given.sample.response.labels, given.sample.response.classes, {}
    if row is not None:
        other = next(name for name in classes if name != y[row])
        y = _corrected(y, row, given.label if row == given.row else other)
    for letter, cut in zip(_LETTERS, given.cuts, strict=False):
        left = _left(given.sample, cut)
        right = [k for k in range(len(y)) if k not in left]
        found[letter] = m.split(tally(y, (left, right), classes))
    return found


def _ranked(splits: dict[str, CountedSplit]) -> list[str]:
    return sorted(splits, key=lambda letter: splits[letter].estimate)


def _root(splits: dict[str, CountedSplit]) -> str:
    """The best candidate, or "" if it has no clear lead."""
    first, second, *_ = _ranked(splits)
    return first if splits[second].estimate - splits[first].estimate > _CLEAR else ""


def solve(given: Given) -> Solution:
    y, classes = given.sample.response.labels, given.sample.response.classes
    require(0 <= given.row < len(y), "a row of the table to correct")
    require(given.label in y and given.label != y[given.row], "a change to another of its classes")
    require(2 <= len(given.cuts) <= len(_LETTERS), "two to six candidate splits")
    m = measure(given.criterion, given.conventions)
    before, after = _scored(given, m), _scored(given, m, given.row)
    letters = list(before)
    scores = [[split.score for split in each.values()] for each in (before, after)]
    require(all(len(lowest(each)) == 1 for each in scores), "a single best split each time")
    old, new = (letters[lowest(each)[0]] for each in scores)
    worst = [max(each.values(), key=lambda split: split.estimate).score for each in (before, after)]

    def mistake(first: str, second: str) -> str | None:
        if first == second == new:
            # Beside the old root twice, the new root twice would point to the pair with both.
            return None
        if first != old:
            return "wrong-root-before" if second == new else "both-roots-wrong"
        return None if second == new else "change-ignored" if second == old else "wrong-root-after"

    # The likeliest wrong pair, which keeps the old root, comes first.
    pairs = product(sorted(letters, key=lambda k: k != old), repeat=2)
    slips = {"root-kept": after[old].score, "change-ignored": before[old].score}
    parts: list[Part] = [
        score_part("before", before[old], {"largest-impurity": worst[0]}, room=6),
        score_part("after", after[new], slips | {"largest-impurity": worst[1]}, room=5),
        Choice.of("roots", pairs, (old, new), lambda pair: mistake(*pair), "".join),
        Explain("variance", room=3),
    ]
    values: dict[str, object] = {"m": m, "before": before, "after": after, "old": old, "new": new}
    if given.ask == "lead":
        second = _ranked(after)[1]
        parts.insert(-1, _lead(before, after, new, second))
        values["second"] = second
    elif given.ask == "which-row":
        require(len(classes) == 2 and set(given.suspects) <= set(range(len(y))), "rows to suspect")
        values["trials"] = trials = {row + 1: _scored(given, m, row) for row in given.suspects}
        fits = [row for row, trial in trials.items() if _root(trial) in (new, "")]
        require(fits == [given.row + 1], "one suspect whose correction gives the new root")
        rows = [(k, k, None if k in fits else "other-root") for k in trials]
        parts = [Choice.judged("which-row", rows, fixed=True)]

    def colleague() -> list[Number]:
        require(len(letters) in (4, 5), "four or five candidates, one for each line")
        return [score_part(k, after[k], {"change-ignored": before[k].score}) for k in letters]

    work = {"rows": len(y), "candidates": len(letters)}
    return Solution.posed(given, parts, values, m.conventions, work, lines=colleague)


def _lead(
    before: dict[str, CountedSplit], after: dict[str, CountedSplit], new: str, second: str
) -> Number:
    """How far the root is ahead of the runner-up after the correction."""
    root, rival, m = after[new], after[second], after[new].measure
    require(sum(s.score == rival.score for s in after.values()) == 1, "a single runner-up")
    lead = rival.score - root.score
    impurities.require_steps(rival.carried - root.carried, lead, m.places)
    was, now = ({k: worked(s.score) for k, s in each.items()} for each in (before, after))
    ahead, behind = wrong_weights(root), wrong_weights(rival)
    gaps = {
        "change-ignored": sorted(was.values())[1] - min(was.values()),
        **{name: behind[name] - ahead[name] for name in _MISWEIGHTED},
        "rival-not-updated": was[second] - now[new],
        "worst-for-second": max(now.values()) - now[new],
        "own-change": was[new] - now[new],
        "parent-for-second": worked(root.decrease),
    }
    mistakes = as_mistakes({name: max(gap, -gap) for name, gap in gaps.items()})

    def working(r: Rounding) -> float:
        return score_steps(r, rival) - score_steps(r, root)

    return Number("lead", lead, mistakes, m.places, low=Rational(1, 500), working=working, room=2)
