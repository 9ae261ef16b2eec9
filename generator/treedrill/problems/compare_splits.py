"""Which of two splits wins under Gini impurity, entropy and error rate, which may disagree."""

from dataclasses import replace
from itertools import product
from operator import sub
from typing import Any, Literal

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.problems.shared.impurities import CountedSplit, Task, draw_task, measure, pooled
from treedrill.problems.shared.impurity_mistakes import as_mistakes, score_part, unweighted
from treedrill.problems.shared.rival_splits import (
    CRITERIA,
    VERDICTS,
    Children,
    rivals,
    third_splits,
)
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import compare, ratio

Ask = Literal["verdict", "gini", "entropy", "error", "cost", "third", "wrong-line"]

_WINNER = {-1: "A", 0: "=", 1: "B"}
_OTHER = str.maketrans("AB", "BA")


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int


class Given(Givens, frozen=True):
    """`a` and `b` are the class counts of each split's children, and `thirds` those of the left
    children of five more splits. To miss the first class has `cost` times a false alarm's cost."""

    a: Children
    b: Children
    task: Task = Task()
    ask: Ask = "verdict"
    cost: int = 1
    thirds: tuple[tuple[int, ...], ...] = ()


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, steady, ask = settings.level, settings.steady("verdict"), settings.ask()
    rows = rng.choice(level.rows)
    parent = rng.composition(rows, level.classes, least=rows // (2 * level.classes))
    cost = rng.integer(2, 5) if ask == "cost" else 1
    measures = [measure(criterion, settings.conventions, True) for criterion in CRITERIA[:2]]
    pairs = rivals(rng, parent, settings.case)
    fit = (pair for pair in pairs if cost == 1 or _costs_matter(pair, cost))
    pair = require(next(fit, None), "two splits on which the criteria differ as the case says")
    for m, children in product(measures, pair):
        m.split(children).require_steps()
    a, b = pair[:: steady.choice([1, -1])]
    thirds = third_splits(rng, a, settings.steady("key").integer(0, 4)) if ask == "third" else ()
    return Given(a, b, draw_task(rng, level.classes)[0], ask, cost, thirds)


def _costs_matter(pair: tuple[Children, Children], cost: int) -> bool:
    """Whether the cheaper split is of use, and has a child that predicts its smaller class."""
    cheaper, dearer = sorted(pair, key=lambda children: _cost(children, cost))
    return (
        _cost(cheaper, cost) < _cost(dearer, cost)
        and any(events < rest < cost * events for events, rest in cheaper)
        and any(cost * events < rest for events, rest in cheaper)
    )


def solve(given: Given) -> Solution:
    given.task.require_counts([*given.a, *given.b])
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

    def lower(criterion: Criterion) -> Number:
        best, other = splits[criterion][:: -1 if winners[criterion] == "B" else 1]
        slips: dict[str, Any] = {"largest-impurity": other.score}
        if criterion == "error":
            unit = ratio(best.scale, best.parent.n)
            slips["one-child-errors"] = [n.errors * unit for n in (*best.children, *other.children)]
        else:
            slips |= as_mistakes({"other-split-unweighted": unweighted(other)})
        return _score(criterion, best, slips)

    parent, ask = splits["gini"][0].parent, given.ask
    values: dict[str, object] = {"splits": splits, "winners": winners, "parent": parent}
    parts: list[Part]
    if ask == "cost":
        require(len(parent.counts) == 2 and given.cost > 0, "two classes, and a cost")
        values["costs"] = [[(given.cost * n, rest) for n, rest in s] for s in (given.a, given.b)]
        values["totals"] = [_cost(children, given.cost) for children in (given.a, given.b)]
        parts = [lower("gini"), _cheaper(given)]
    elif ask == "third":
        m = splits["gini"][0].measure
        thirds = [m.split([c, tuple(map(sub, parent.counts, c))]) for c in given.thirds]
        given.task.require_counts([counts for split in thirds for counts in split.counts])
        values["thirds"] = thirds
        parts = [_third(splits["gini"][0], thirds)]
    elif ask in ("gini", "error"):
        parts = [lower("gini"), lower("error")]
    else:
        # Verdicts are offered alike, so that none stands out. The error rate may also join entropy.
        usual = [*VERDICTS.values(), "ABB"]
        verdicts = [*usual, *(v.translate(_OTHER) for v in usual), verdict]
        # The likeliest mistake is to let every criterion follow Gini impurity.
        verdicts.sort(key=lambda v: v != winners["gini"] * 3)
        said = {v: dict(zip(CRITERIA, v, strict=True)) for v in verdicts}
        options = [(v, picks, _mistake(v, verdict)) for v, picks in said.items()]
        choice = Choice.judged("verdict", options, conventions=[*CRITERIA, "weights"])
        parts = [lower("gini"), lower("entropy"), choice]
    parts.append(Explain("growing", room=3))

    def colleague() -> list[Number]:
        pairs = product(("gini", "entropy"), (0, 1))
        return [_score(f"{c}-{'ab'[side]}", splits[c][side], {}) for c, side in pairs]

    work = {"rows": parent.n, "classes": len(parent.counts)}
    return Solution.posed(given, parts, values, work=work, lines=colleague)


def _score(name: str, split: CountedSplit, first: Mistakes) -> Number:
    return replace(score_part(name, split, first, room=2), conventions=split.measure.conventions)


def _cost(children: Children, cost: int) -> int:
    return sum(min(cost * events, rest) for events, rest in children)


def _cheaper(given: Given) -> Number:
    both, cost = (given.a, given.b), given.cost
    by_majority = [sum(cost * n if n < rest else rest for n, rest in each) for each in both]
    mistakes = {
        "majority-predicted": sorted(by_majority),
        "dearer-split": max(_cost(each, cost) for each in both),
        "costs-ignored": min(_cost(each, 1) for each in both),
        "costs-swapped": min(sum(min(n, cost * rest) for n, rest in each) for each in both),
        "errors-counted": [sum(n if cost * n < rest else rest for n, rest in s) for s in both],
        "one-child-costed": [
            min(cost * n, rest) for n, rest in min(both, key=lambda s: _cost(s, cost))
        ],
    }
    return Number("cost", min(_cost(each, cost) for each in both), mistakes, 0, low=1, room=4)


def _third(first: CountedSplit, thirds: list[CountedSplit]) -> Choice:
    def mistake(split: CountedSplit) -> str | None:
        if split.errors != first.errors:
            return "errors-differ"
        return None if split.score < first.score else "not-purer"

    options, names = [(k, s, mistake(s)) for k, s in enumerate(thirds)], first.measure.conventions
    return Choice.judged("third", options, fixed=True, weight=2, room=5, conventions=names)


def _mistake(offered: str, verdict: str) -> str | None:
    """What goes wrong under the first criterion at which the two differ."""
    for criterion, said, true in zip(CRITERIA, offered, verdict, strict=True):
        if said != true:
            return {said: "false-tie", true: "tie-missed"}.get("=", f"larger-{criterion}")
    return None
