"""Judge a tree for a rare class: against a baseline, by recall, and slice by slice."""

from collections.abc import Sequence

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Data,
    Explain,
    Givens,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.deployments import deployments
from treedrill.trees.exact import lowest, mean, ratio

_ASKS = {"baseline": ["baseline", "gain"], "recall": ["recall-lost"], "slices": ["worst-recall"]}


class Level(BaseLevel, frozen=True):
    slices: int


class Counts(Data, frozen=True):
    """A confusion matrix, whose positive class is the rare one. Its rates are percentages."""

    caught: int
    missed: int
    false_alarms: int
    cleared: int
    name: str = ""

    @property
    def rare(self) -> int:
        return self.caught + self.missed

    @property
    def common(self) -> int:
        return self.false_alarms + self.cleared

    @property
    def rows(self) -> int:
        return self.rare + self.common

    def share(self, count: int) -> Rational:
        return ratio(100 * count, self.rows)

    @property
    def accuracy(self) -> Rational:
        return self.share(self.caught + self.cleared)

    @property
    def recall(self) -> Rational:
        return ratio(100 * self.caught, self.rare)

    @property
    def precision(self) -> Rational:
        return ratio(100 * self.caught, self.caught + self.false_alarms)

    @property
    def specificity(self) -> Rational:
        return ratio(100 * self.cleared, self.common)


class Given(Givens, frozen=True):
    """A tree's test counts by slice and, if it replaces one, the `old` tree's on the same rows."""

    slices: tuple[Counts, ...]
    old: tuple[Counts, ...] = ()
    classes: tuple[str, str] = ("positive", "negative")
    slicer: str = "group"
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"
    ask: str = "gain"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, story = settings.case, rng.choice(deployments())
    count = settings.level.slices + (case == "slices")
    names = sorted(rng.sample(story.slices, count)) if count > 1 else [""]
    hundreds = rng.composition(rng.choice([10, 20] if count < 3 else [20, 25]), count, 3)
    # The recall lost has one digit as often as two, lest its length tell it from the mistakes.
    least, most = settings.steady("loss").choice([(5, 9), (10, 30)])
    slices, old = [], []
    for name, size in zip(names, hundreds, strict=True):
        rare = 10 * rng.integer(max(2, size // 3), max(2, 4 * size // 3))
        common = 100 * size - rare
        caught = rare * rng.integer(20, 85 if case == "slices" else 65) // 100
        alarms = rng.integer(2, rare * 2 // 3)
        slices.append(Counts(caught, rare - caught, alarms, common - alarms, name))
        more = rng.integer(rare * least // 100, rare * most // 100)
        alarms += more + rng.integer(3, 3 + rare // 2)
        old.append(Counts(caught + more, rare - caught - more, alarms, common - alarms, name))
    if case == "slices":
        recalls = sorted(each.recall for each in slices)
        require(recalls[1] - recalls[0] > 10, "a slice that is plainly served worst")
        worst = lowest(each.recall for each in slices)
        require(lowest(each.accuracy for each in slices) != worst, "an accuracy that misleads")
    whole = pooled(slices)
    require(abs(whole.caught - whole.false_alarms) > 3, "a tree that differs from the baseline")
    ask = settings.steady("ask").choice(_ASKS[case])
    words = story.classes, story.slicer, story.story, story.noun, story.nouns
    return Given(tuple(slices), tuple(old) if case == "recall" else (), *words, ask)


def pooled(slices: Sequence[Counts]) -> Counts:
    cells = [(s.caught, s.missed, s.false_alarms, s.cleared) for s in slices]
    caught, missed, alarms, cleared = map(sum, zip(*cells, strict=True))
    return Counts(caught, missed, alarms, cleared)


def solve(given: Given) -> Solution:
    every = given.slices + given.old
    require(given.slices and all(s.caught and s.common for s in every), "both classes in a slice")
    whole = pooled(given.slices)
    require(whole.rare < whole.common, "a first class that is the rarer")
    values: dict[str, object] = {"whole": whole}
    if given.old:
        values["old"] = old = pooled(given.old)
        require((old.rare, old.common) == (whole.rare, whole.common), "one test set for both trees")
        require(old.recall > whole.recall, "a new tree with the lower recall")
        require(old.accuracy < whole.accuracy, "a new tree with the higher accuracy")
        parts = _comparison(given, whole, old)
    elif given.ask in _ASKS["slices"]:
        place, *tied = lowest(each.recall for each in given.slices)
        require(not tied and len(given.slices) > 1, "one slice with the lowest recall")
        values["worst"] = given.slices[place]
        parts = _slices(given, whole, given.slices[place])
    else:
        parts = _baseline(given, whole)
    require(given.ask in [part.name for part in parts], "a part that its counts can answer")
    return Solution(parts, named(parts, given.ask), values, work={"slices": len(given.slices)})


def _rate(name: str, answer: Rational, mistakes: dict[str, Rational]) -> Number:
    return Number(name, answer, mistakes, places=1, high=100, percent=True, room=2)


def _recall_mistakes(counts: Counts) -> dict[str, Rational]:
    return {
        "precision": counts.precision,
        "miss-rate": 100 - counts.recall,
        "accuracy-for-recall": counts.accuracy,
        "common-recall": counts.specificity,
        "over-all-rows": counts.share(counts.caught),
        "alarms-in-divisor": ratio(100 * counts.caught, counts.rare + counts.false_alarms),
    }


def _recall(given: Given, whole: Counts) -> Number:
    unweighted = {"slices-averaged": mean(each.recall for each in given.slices)}
    return _rate("recall", whole.recall, _recall_mistakes(whole) | unweighted)


def _baseline(given: Given, whole: Counts) -> list[Part]:
    baseline, cleared = whole.share(whole.common), whole.share(whole.cleared)
    unflagged = whole.share(whole.cleared + whole.missed)
    mistakes = {
        "coin-toss": Rational(50),
        "predicted-share": unflagged,
        "cleared-only": cleared,
        "rare-share": 100 - baseline,
        "tree-accuracy": whole.accuracy,
        "common-recall": whole.specificity,
        "unflagged-only": ratio(100 * whole.cleared, whole.cleared + whole.missed),
        "random-guess": (baseline**2 + (100 - baseline) ** 2) / 100,
        "odds": 100 - ratio(100 * whole.rare, whole.common),
    }
    gains = {
        "sign-reversed": baseline - whole.accuracy,
        "alarms-ignored": whole.share(whole.caught),
        "predicted-share": whole.accuracy - unflagged,
        "coin-toss": whole.accuracy - 50,
        "caught-ignored": cleared - baseline,
        "errors-only": whole.accuracy - 100,
        "recall-for-accuracy": whole.recall - baseline,
        "common-recall": whole.specificity - baseline,
    }
    return [
        _rate("baseline", baseline, mistakes),
        Number(
            "gain",
            whole.accuracy - baseline,
            gains,
            low=None,
            room=2,
            percentage_points=True,
            working=lambda r: r(whole.accuracy) - r(baseline),
        ),
        _recall(given, whole),
        Explain("report"),
    ]


def _comparison(given: Given, new: Counts, old: Counts) -> list[Part]:
    fewer = old.caught - new.caught
    gains = {
        "alarms-only": new.share(old.false_alarms - new.false_alarms),
        "over-baseline": new.accuracy - new.share(new.common),
    }
    losses = {
        "precision": abs(old.precision - new.precision),
        "over-all-rows": new.share(fewer),
        "accuracy-for-recall": new.accuracy - old.accuracy,
        "relative-change": ratio(100 * fewer, old.caught),
        "count-for-rate": Rational(fewer),
        "common-recall": new.specificity - old.specificity,
        "new-recall": new.recall,
        "miss-rate": 100 - new.recall,
    }
    return [
        Number(
            "accuracy-gained",
            new.accuracy - old.accuracy,
            gains,
            room=2,
            percentage_points=True,
            working=lambda r: r(new.accuracy) - r(old.accuracy),
        ),
        Number(
            "recall-lost",
            old.recall - new.recall,
            losses,
            places=1,
            high=100,
            percentage_points=True,
            working=lambda r: r(old.recall) - r(new.recall),
        ),
        Explain("choice"),
    ]


def _slices(given: Given, whole: Counts, worst: Counts) -> list[Part]:
    slices = given.slices
    shares = {"flagged-share": whole.share(whole.caught + whole.false_alarms)}
    mistakes = {
        "lowest-accuracy": slices[lowest(each.accuracy for each in slices)[0]].recall,
        "fewest-caught": slices[lowest(each.caught for each in slices)[0]].recall,
        "slices-pooled": whole.recall,
        "over-all-rare": ratio(100 * worst.caught, whole.rare),
        **_recall_mistakes(worst),
    }
    return [
        _rate("frequency", whole.share(whole.rare), shares),
        _recall(given, whole),
        _rate("worst-recall", worst.recall, mistakes),
        Explain("slices"),
    ]
