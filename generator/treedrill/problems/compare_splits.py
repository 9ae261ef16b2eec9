"""Which of two splits wins under Gini impurity, entropy and error rate, which may disagree."""

from collections.abc import Iterator
from operator import sub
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
# Some nodes have no pair that fits, so the search gives up after this many splits.
_TRIES = 80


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
    gini: float
    entropy: float
    error: float


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, steady = settings.level, settings.steady("verdict")
    rows = rng.choice(level.rows)
    parent = rng.composition(rows, level.classes, least=rows // (2 * level.classes))
    pair = next(_rivals(rng, parent, settings.case), None)
    require(pair, "two splits on which the criteria differ as the case says")
    assert pair
    a, b = pair[:: steady.choice([1, -1])]
    for criterion in CRITERIA[:2]:
        for children in (a, b):
            measure(criterion, settings.conventions, decimals=True).split(children).require_steps()
    ask = steady.choice(level.asks) if settings.style == "choice" else "verdict"
    return Given(a, b, draw_task(rng, level.classes)[0], ask)


def _splits(rng: Stream, parent: list[int], lopsided: bool) -> Iterator[_Rough]:
    """Random splits that help, are far from perfect, and have no tiny child."""
    gini, entropy, error = (ClassImpurity((), criterion, "e").estimate for criterion in CRITERIA)
    rows, unsplit = sum(parent), gini([tuple(parent)])
    for _ in range(_TRIES):
        left = [int(rng.random() * (count + 1)) for count in parent]
        if lopsided and rng.chance(0.4):
            k = rng.integer(0, len(parent) - 1)
            left[k] = rng.choice([0, 0, 1, parent[k] - 1, parent[k], parent[k]])
        if rows <= 10 * sum(left) <= 9 * rows:
            children = tuple(left), tuple(map(sub, parent, left))
            if 0.1 < (score := gini(children)) < unsplit - 0.01:
                yield _Rough(children, score, entropy(children), error(children))


def _rivals(rng: Stream, parent: list[int], case: str) -> Iterator[tuple[Children, Children]]:
    """Close pairs with the case's verdict. The first has the lower Gini score, and it is tidy.

    Each new split meets all those before it, so a few dozen make enough pairs for a rare case.
    """
    seen: list[_Rough] = []
    tidy: list[_Rough] = []
    # Entropy parts from Gini impurity mostly where a child all but lacks a class.
    for new in _splits(rng, parent, lopsided=case == "gini-entropy"):
        pairs = [(old, new) for old in tidy]
        if tidy_gini(new.children):
            pairs += [(new, old) for old in seen]
            tidy.append(new)
        seen.append(new)
        for a, b in pairs:
            if _CLEAR <= b.gini - a.gini <= 0.08:
                verdict = "A" + _winner(a.entropy - b.entropy) + _winner(a.error - b.error)
                if verdict == _VERDICTS[case]:
                    yield a.children, b.children


def _winner(gap: float) -> str:
    return "=" if not gap else "?" if abs(gap) < _CLEAR else "AB"[gap > 0]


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
