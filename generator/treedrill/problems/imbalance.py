"""Judge a tree for a rare class: against a baseline, by recall, and slice by slice."""

from dataclasses import replace
from typing import Any

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    require,
)
from treedrill.problems.shared.confusions import Counts, pooled, rate_part, recall_mistakes
from treedrill.problems.shared.deployments import deployments
from treedrill.trees.exact import lowest, mean, ratio, rounded


class Level(BaseLevel, frozen=True):
    """`compared` is the number of slices where they are compared, and `slices` that elsewhere."""

    slices: int
    compared: int


class Given(Givens, frozen=True):
    """A tree's test counts by slice and, if it replaces one, the `old` tree's on the same rows.

    `target` is a percentage: a recall to reach, or the rare class's share in a new population.
    """

    slices: tuple[Counts, ...]
    old: tuple[Counts, ...] = ()
    classes: tuple[str, str] = ("positive", "negative")
    slicer: str = "group"
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"
    ask: str = "gain"
    target: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, story = settings.case, rng.choice(deployments())
    level, ask = settings.level, settings.ask()
    count = level.compared if case == "slices" else level.slices
    names = sorted(rng.sample(story.slices, count)) if count > 1 else [""]
    hundreds = rng.composition(rng.choice([10, 20] if count < 3 else [20, 25]), count, 3)
    # A rare count ends in 1, 3, 7 or 9, so that its recall is no tidier than the mistakes are.
    # Only one slice's does if they are to be added up, and none if a percentage is given.
    odd = 0 if ask in ("precision", "shortfall") else count if case == "slices" else 1
    digits = [rng.choice([1, 3, 7, 9]) if k < odd else 0 for k in range(count)]
    sizes = zip(names, hundreds, digits, strict=True)
    slices = [_draw_slice(rng, case, ask, *each) for each in sizes]
    whole, recalls, target = pooled(slices), sorted(each.recall for each in slices), 0
    require(abs(whole.caught - whole.false_alarms) > 3, "a tree that differs from the baseline")
    if case == "slices":
        require(recalls[1] - recalls[0] > 10, "a slice that is plainly served worst")
    if ask == "worst-recall":
        worst = lowest(each.recall for each in slices)
        require(lowest(each.accuracy for each in slices) != worst, "an accuracy that misleads")
    elif ask == "shifted":
        target = rng.choice([20, 25, 30, 40])
    elif ask == "shortfall":
        able = [t for t in (50, 60, 70, 80) if max(recalls[1], whole.recall) < t < recalls[-1]]
        target = rng.choice(require(able, "slices on both sides of the target"))
    elif ask == "precision":
        require(10 % whole.recall.q == 0, "a recall that is exact as printed")
    old = [_draw_old(rng, settings, ask, each) for each in slices if case == "recall"]
    words = story.classes, story.slicer, story.story, story.noun, story.nouns
    return Given(tuple(slices), tuple(old), *words, ask, target)


def _draw_slice(rng: Stream, case: str, ask: str, name: str, hundreds: int, digit: int) -> Counts:
    if ask == "shifted":
        # Each class's recall is a whole percentage, since both are to be weighted.
        rare, alarms = 50 * rng.integer(1, 3), hundreds * rng.integer(2, 9)
        caught = rare // 50 * rng.integer(15, 40)
        return Counts(caught, rare - caught, alarms, 100 * hundreds - alarms, name)
    rare = 10 * rng.integer(max(2, hundreds // 3), max(2, 4 * hundreds // 3)) + digit
    caught = rare * rng.integer(20, 85 if case == "slices" else 65) // 100
    # A precision near 100% would leave no room for the mistakes that overstate it.
    alarms = rng.integer(rare // 3, rare) if ask == "precision" else rng.integer(2, rare * 2 // 3)
    return Counts(caught, rare - caught, alarms, 100 * hundreds - rare - alarms, name)


def _draw_old(rng: Stream, settings: Settings[Level], ask: str, new: Counts) -> Counts:
    """A tree that catches more, and raises still more false alarms."""
    if ask == "break-even":
        most = min(30, new.missed - 1)
        more = rng.integer(most // 3 + 1, most)
        alarms = more + rng.integer(2, 2 * more)
    else:
        # The recall lost has one digit as often as two, lest its length tell it from the mistakes.
        least, most = settings.steady("loss").choice([(5, 9), (10, 30)])
        more = rng.integer(new.rare * least // 100, new.rare * most // 100)
        alarms = more + rng.integer(3, 3 + new.rare // 2)
    flags = new.false_alarms + alarms
    return Counts(new.caught + more, new.missed - more, flags, new.common - flags, new.name)


def solve(given: Given) -> Solution:
    every = given.slices + given.old
    require(given.slices and all(s.caught and s.common for s in every), "both classes in a slice")
    whole = pooled(given.slices)
    require(whole.rare < whole.common, "a first class that is the rarer")
    lacking = [max(each.at_recall(given.target) - each.caught, 0) for each in given.slices]
    values: dict[str, object] = {"whole": whole, "shortfalls": lacking}
    if given.old:
        values["old"] = old = pooled(given.old)
        require((old.rare, old.common) == (whole.rare, whole.common), "one test set for both trees")
        require(old.recall > whole.recall, "a new tree with the lower recall")
        require(old.accuracy < whole.accuracy, "a new tree with the higher accuracy")
        values |= {"gained": whole.accuracy - old.accuracy, "lost": old.recall - whole.recall}
        values["fewer"], values["spared"] = _trade(old, whole)
        parts = _comparison(whole, old)
    elif given.ask in ("worst-recall", "shortfall"):
        place, *tied = lowest(each.recall for each in given.slices)
        require(not tied and len(given.slices) > 1, "one slice with the lowest recall")
        values["worst"] = given.slices[place]
        parts = _slices(given, whole, given.slices[place])
    else:
        values["gained"] = whole.accuracy - whole.baseline
        parts = _baseline(given, whole)
    if build := _FURTHER.get(given.ask):
        # The table would give the precision away, so no part may need it.
        parts = [*([] if given.ask == "precision" else [parts[-2]]), build(given, whole), parts[-1]]
    return Solution.posed(given, parts, values, work={"slices": len(given.slices)})


def _trade(old: Counts, new: Counts) -> tuple[int, int]:
    """How many more the new tree misses, and how many false alarms it spares."""
    return new.missed - old.missed, old.false_alarms - new.false_alarms


def _recall(given: Given, whole: Counts) -> Number:
    unweighted = {"slices-averaged": mean(each.recall for each in given.slices)}
    return rate_part("recall", whole.recall, recall_mistakes(whole) | unweighted)


def _points(name: str, first: Rational, second: Rational, wrong: Mistakes, **more: Any) -> Number:
    """The difference of two percentages, each of which a student may round."""
    more["working"] = lambda r: r(first) - r(second)
    return Number(name, first - second, wrong, percentage_points=True, **more)


def _baseline(given: Given, whole: Counts) -> list[Part]:
    baseline, first = whole.baseline, given.slices[0]
    unflagged = whole.share(whole.cleared + whole.missed)
    mistakes = {
        "cleared-only": whole.share(whole.cleared),
        "tree-accuracy": whole.accuracy,
        "predicted-share": unflagged,
        "rare-share": 100 - baseline,
        "coin-toss": Rational(50),
        "common-recall": whole.specificity,
        "unflagged-only": ratio(100 * whole.cleared, whole.cleared + whole.missed),
        "random-guess": (baseline**2 + (100 - baseline) ** 2) / 100,
        "odds": 100 - ratio(100 * whole.rare, whole.common),
    }
    gains = {
        "cleared-only": whole.share(whole.caught),
        "sign-reversed": baseline - whole.accuracy,
        "predicted-share": whole.accuracy - unflagged,
        "misses-for-alarms": whole.share(whole.caught - whole.missed),
        "misses-for-caught": whole.share(whole.missed - whole.false_alarms),
        "one-slice": whole.share(first.caught - first.false_alarms),
        "errors-only": whole.accuracy - 100,
        "common-recall": whole.specificity - baseline,
    }
    after = {"baseline": lambda found: whole.accuracy - found}
    return [
        replace(rate_part("baseline", baseline, mistakes), low=50),
        _points("gain", whole.accuracy, baseline, gains, low=None, room=2, follows=after),
        _recall(given, whole),
        Explain("report"),
    ]


def _comparison(new: Counts, old: Counts) -> list[Part]:
    fewer, spared = _trade(old, new)
    gains = {"alarms-only": new.share(spared), "over-baseline": new.accuracy - new.baseline}
    losses = {
        "precision": abs(old.precision - new.precision),
        "over-all-rows": new.share(fewer),
        "accuracy-for-recall": new.accuracy - old.accuracy,
        "relative-change": ratio(100 * fewer, old.caught),
        "count-for-rate": Rational(fewer),
        "over-new-recall": ratio(100 * fewer, new.caught),
        "over-missed": ratio(100 * fewer, new.missed),
        "common-recall": new.specificity - old.specificity,
        "new-recall": new.recall,
        "miss-rate": 100 - new.recall,
    }
    return [
        _points("accuracy-gained", new.accuracy, old.accuracy, gains, room=2),
        _points("recall-lost", old.recall, new.recall, losses, places=1, high=100),
        Explain("choice"),
    ]


def _slices(given: Given, whole: Counts, worst: Counts) -> list[Part]:
    slices = given.slices
    shares = {"flagged-share": whole.share(whole.caught + whole.false_alarms)}
    mistakes = {
        **recall_mistakes(worst),
        "precision": min(each.precision for each in slices),
        "lowest-accuracy": slices[lowest(each.accuracy for each in slices)[0]].recall,
        "fewest-caught": slices[lowest(each.caught for each in slices)[0]].recall,
        "slices-pooled": whole.recall,
        "other-slice": [each.recall for each in slices],
        "over-all-rare": ratio(100 * worst.caught, whole.rare),
    }
    return [
        rate_part("frequency", whole.frequency, shares),
        _recall(given, whole),
        rate_part("worst-recall", worst.recall, mistakes),
        Explain("slices"),
    ]


def _precision(given: Given, c: Counts) -> Number:
    mistakes = {
        "errors-all-alarms": ratio(100 * c.caught, c.caught + c.errors),
        "recall-for-precision": c.recall,
        "alarm-share": 100 - c.precision,
        "rare-over-flagged": ratio(100 * c.rare, c.rare + c.false_alarms),
        "misses-as-caught": ratio(100 * c.missed, c.missed + c.false_alarms),
        "accuracy-of-common": c.caught * 100 / (c.caught + c.common * (1 - c.accuracy / 100)),
        "caught-over-errors": ratio(100 * c.caught, c.errors),
    }
    return rate_part("precision", c.precision, mistakes, room=5)


def _shifted(given: Given, c: Counts) -> Number:
    p = ratio(given.target, 100)
    mistakes = {
        "accuracy-kept": c.accuracy,
        "precision": p * c.precision + (1 - p) * c.specificity,
        "shares-swapped": (1 - p) * c.recall + p * c.specificity,
        "recalls-averaged": (c.recall + c.specificity) / 2,
        "common-all-right": p * c.recall + (1 - p) * 100,
        "accuracy-of-common": p * c.recall + (1 - p) * c.accuracy,
        "new-baseline": 100 - 100 * p,
    }
    part = rate_part("shifted", p * c.recall + (1 - p) * c.specificity, mistakes, room=4)
    require(clear_of_rounding(part.answer, 1), "steps that round safely")
    share = given.target / 100
    return replace(
        part, working=lambda r: r(share * r(c.recall)) + r((1 - share) * r(c.specificity))
    )


def _break_even(given: Given, new: Counts) -> Number:
    require(given.old, "an old tree to compare")
    old = pooled(given.old)
    more, spared = _trade(old, new)
    mistakes = {
        "ratio-inverted": ratio(more, spared),
        "net-errors": ratio(spared - more, more),
        "new-alarms-only": ratio(new.false_alarms, more),
        "all-misses": ratio(spared, new.missed),
        "one-tree-balanced": [ratio(c.false_alarms, c.missed) for c in (old, new)],
        "old-alarms-only": ratio(old.false_alarms, more),
        "class-ratio": ratio(new.common, new.rare),
        "rates-for-counts": (new.specificity - old.specificity) / (old.recall - new.recall),
    }
    return Number("break-even", ratio(spared, more), mistakes, room=4)


def _shortfall(given: Given, whole: Counts) -> Number:
    gaps = [each.at_recall(given.target) - each.caught for each in given.slices]
    short = [each for each, gap in zip(given.slices, gaps, strict=True) if gap > 0]
    best = max(each.recall for each in given.slices)
    mistakes = {
        "surplus-counted": sum(gaps),
        "one-slice-only": max(gaps),
        "slice-missed": [sum(max(g, 0) for g in gaps) - gap for gap in gaps if gap > 0],
        "misses-at-target": sum(ratio(given.target * each.missed, 100) for each in short),
        "points-for-counts": rounded(sum(given.target - each.recall for each in short), 0),
        "all-to-the-best": rounded(sum(best * each.rare / 100 - each.caught for each in short), 0),
        "total-for-further": sum(each.at_recall(given.target) for each in short),
        "every-miss": sum(each.missed for each in short),
    }
    return Number("shortfall", sum(max(gap, 0) for gap in gaps), mistakes, 0, low=1, room=4)


_FURTHER = {
    "precision": _precision,
    "shifted": _shifted,
    "break-even": _break_even,
    "shortfall": _shortfall,
}
