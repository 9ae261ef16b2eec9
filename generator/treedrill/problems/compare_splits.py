"""Which of two splits wins under Gini impurity, entropy and error rate, which may disagree."""

from itertools import combinations
from typing import Literal, NamedTuple

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Number,
    Option,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.impurities import (
    CountedSplit,
    Task,
    draw_task,
    measure,
    pooled,
    tidy_gini,
)
from treedrill.problems.shared.impurity_mistakes import score_part
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import compare
from treedrill.trees.scoring import ClassImpurity

Children = tuple[tuple[int, ...], tuple[int, ...]]
Ask = Literal["verdict", "gini", "entropy"]
CRITERIA: tuple[Criterion, ...] = ("gini", "entropy", "error")
_WINNER = {-1: "A", 0: "=", 1: "B"}
_OTHER = str.maketrans("AB", "BA")
# The winners under the three criteria in each case, if Gini impurity prefers split A.
_VERDICTS = {"agree": "AAA", "error-disagrees": "AAB", "error-ties": "AA=", "gini-entropy": "ABA"}
# Scores must be this far apart, so that three decimals settle each comparison.
_CLEAR = 0.004


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int
    asks: tuple[Ask, ...]


class Given(Givens, frozen=True):
    """`a` and `b` are the class counts of each split's children."""

    a: Children
    b: Children
    task: Task = Task()
    ask: Ask = "verdict"


class _Rough(NamedTuple):
    children: Children
    scores: list[float]


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, steady = settings.level, settings.steady("verdict")
    rows = rng.choice(level.rows)
    parent = rng.composition(rows, level.classes, least=rows // (2 * level.classes))
    scorers = [ClassImpurity((), criterion, "e") for criterion in CRITERIA]
    unsplit = scorers[0].estimate([tuple(parent)])
    # A few splits make many pairs, so that even the rare disagreements are soon found.
    pool = []
    for _ in range(14):
        left = tuple(rng.integer(0, count) for count in parent)
        # Entropy parts from Gini impurity mostly where a child all but lacks a class.
        if settings.case == "gini-entropy" and rng.chance(0.4):
            lacking = rng.integer(0, len(parent) - 1)
            few = rng.choice([0, 0, 1, parent[lacking] - 1, parent[lacking], parent[lacking]])
            left = (*left[:lacking], few, *left[lacking + 1 :])
        children = left, tuple(count - taken for count, taken in zip(parent, left, strict=True))
        if min(map(sum, children)) >= rows / 10:
            scores = [scorer.estimate(children) for scorer in scorers]
            if 0.1 < scores[0] < unsplit - 0.01:
                pool.append(_Rough(children, scores))
    pairs = combinations(sorted(pool, key=lambda split: split.scores), 2)
    fit = [(a.children, b.children) for a, b in pairs if _fits(a, b, _VERDICTS[settings.case])]
    require(fit, "two splits on which the criteria differ as the case says")
    a, b = rng.choice(fit)[:: steady.choice([1, -1])]
    for criterion in CRITERIA[:2]:
        for children in (a, b):
            measure(criterion, settings.conventions, decimals=True).split(children).require_steps()
    ask = steady.choice(level.asks) if settings.style == "choice" else "verdict"
    return Given(a, b, draw_task(rng, level.classes)[0], ask)


def _fits(a: _Rough, b: _Rough, verdict: str) -> bool:
    """Whether the two are close rivals with that verdict, and the lower Gini score is tidy."""
    if b.scores[0] - a.scores[0] > 0.08:
        return False
    gaps = [first - second for first, second in zip(a.scores, b.scores, strict=True)]
    found = "".join("=" if not gap else "?" if abs(gap) < _CLEAR else "AB"[gap > 0] for gap in gaps)
    return found == verdict and tidy_gini(a.children)


def solve(given: Given) -> Solution:
    nodes = [*given.a, *given.b]
    require(all(len(c) == len(given.task.classes) for c in nodes), "a count for each class")
    require(all(min(c) >= 0 < sum(c) for c in nodes), "rows in every child")
    require(pooled(given.a) == pooled(given.b), "two splits of the same node")
    splits: dict[str, list[CountedSplit]] = {
        criterion: [
            measure(criterion, given.conventions, decimals=criterion != "error").split(children)
            for children in (given.a, given.b)
        ]
        for criterion in CRITERIA
    }
    winners = {name: _WINNER[compare(a.score, b.score)] for name, (a, b) in splits.items()}
    verdict = "".join(winners.values())

    def lower(criterion: str) -> Number:
        best, other = splits[criterion][:: -1 if winners[criterion] == "B" else 1]
        return score_part(criterion, best, {"largest-impurity": other.score}, room=2)

    # Every verdict that a draw can have is offered alike, so that none stands out as the key.
    verdicts = [v for usual in _VERDICTS.values() for v in (usual, usual.translate(_OTHER))]
    options = [
        Option(v, dict(zip(CRITERIA, v, strict=True)), v == verdict, _mistake(v, verdict))
        for v in dict.fromkeys([*verdicts, verdict])
    ]
    parts: list[Part] = [
        lower("gini"),
        lower("entropy"),
        Choice("verdict", options),
        Explain("growing", room=3),
    ]
    parent = splits["gini"][0].parent
    used = CRITERIA if given.ask == "verdict" else [given.ask]
    return Solution(
        parts,
        named(parts, given.ask),
        {"splits": splits, "winners": winners, "parent": parent},
        conventions=[*used, "weights"],
        work={"rows": parent.n, "classes": len(parent.counts)},
    )


def _mistake(offered: str, verdict: str) -> str | None:
    """What goes wrong under the first criterion at which the two differ."""
    for criterion, said, true in zip(CRITERIA, offered, verdict, strict=True):
        if said != true:
            return {said: "false-tie", true: "tie-missed"}.get("=", f"larger-{criterion}")
    return None
