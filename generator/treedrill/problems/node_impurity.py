"""The Gini impurity, entropy or error rate of one node, before and after more rows reach it."""

from fractions import Fraction
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.impurities import (
    Measure,
    Task,
    draw_task,
    measure,
    require_steps,
    tidy_gini,
)
from treedrill.problems.shared.impurity_mistakes import node_part
from treedrill.trees.criteria import Criterion

Ask = Literal["impurity", "after"]
_CRITERIA: dict[str, Criterion] = {"gini": "gini", "entropy": "entropy", "error": "error"}


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int
    asks: tuple[Ask, ...]


class Given(Givens, frozen=True):
    """The case is the criterion. In a second part, `joining` more rows of class `joined` come."""

    counts: tuple[int, ...]
    task: Task = Task()
    joining: int = 0
    joined: int = 0
    ask: Ask = "impurity"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, criterion = settings.level, _CRITERIA[settings.case]
    ask = settings.steady("ask").choice(level.asks)
    rows = rng.choice(level.rows)
    counts = tuple(rng.composition(rows, level.classes))
    require(counts.count(max(counts)) == 1, "one largest class")
    joining = joined = 0
    if settings.style == "free" or ask == "after":
        totals = [total for total in level.rows if rows + 1 < total <= 1.7 * rows]
        require(totals, "room for more rows")
        joining, joined = rng.choice(totals) - rows, rng.integer(0, level.classes - 1)
    nodes = [counts, _after(counts, joining, joined)]
    require(criterion != "gini" or all(tidy_gini([node]) for node in nodes), "tidy counts")
    shares = [Fraction(max(node), sum(node)) for node in nodes]
    require(not joining or shares[0] != shares[1], "an impurity that changes")
    for node in map(measure(criterion, settings.conventions).node, nodes):
        require_steps(node.carried, node.impurity)
    return Given(counts, draw_task(rng, level.classes)[0], joining, joined, ask)


def _after(counts: tuple[int, ...], joining: int, joined: int) -> tuple[int, ...]:
    return tuple(count + joining * (k == joined) for k, count in enumerate(counts))


def solve(given: Given) -> Solution:
    counts = given.counts
    require(len(counts) == len(given.task.classes) > 1, "a count for each of two or more classes")
    require(min(counts) >= 0 < sum(counts) and given.joining >= 0, "rows in the node")
    require(0 <= given.joined < len(counts), "joining rows of one of its classes")
    require(given.joining or given.ask != "after", "rows that join the node")
    m = Measure(_CRITERIA[given.case], given.conventions.log)
    node, after = m.node(counts), m.node(_after(counts, given.joining, given.joined))
    parts: list[Part] = [node_part("impurity", node)]
    if given.joining:
        parts.append(node_part("after", after, {"new-rows-ignored": node.impurity}))
    parts.append(Explain("range", room=3))
    return Solution(
        parts,
        named(parts, given.ask),
        {"m": m, "node": node, "after": after, "balanced": m.node([1] * len(counts))},
        conventions=[m.criterion],
        work={"classes": len(counts)},
    )
