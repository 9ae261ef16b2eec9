"""Follow observations down a tree diagram to their predictions."""

from collections.abc import Callable, Sequence
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Column,
    Givens,
    Number,
    Option,
    Part,
    Settings,
    Solution,
    Stream,
    carried,
    pick_scenario,
    require,
)
from treedrill.problems.shared.given_trees import (
    Cell,
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    misreadings,
    reachable,
)
from treedrill.problems.shared.story_trees import story_tree
from treedrill.trees.exact import mean
from treedrill.trees.rules import Relation
from treedrill.trees.table import Row
from treedrill.trees.tree import Tree

PLACES = ("first", "second", "third", "fourth")
# All but the first are about one row, and what another value of a predictor would do to it.
Question = Literal["rows", "change", "spread", "lever"]
_UNSUITED = {"ranking": ("change", "spread", "lever"), "classes": ("change", "spread")}


class Level(BaseLevel, frozen=True):
    leaves: int
    depth: int
    numeric: int
    categorical: bool
    rows: int
    mixed_signs: bool


class Given(Givens, frozen=True):
    """`predictors` hold the new rows. `ask` is "mean" or "ranking"; with a tree of classes it is
    the class on which the `decision` is taken. Each of `changes` is a predictor's new value."""

    tree: Fork
    predictors: tuple[Column, ...]
    response: Column
    ask: str = "mean"
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"
    question: Question = "rows"
    changes: tuple[Column, ...] = ()
    decision: str = ""


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    question: Question = (
        "rows" if case == "ranking" else settings.ask(_UNSUITED.get(case, ["lever"]))
    )
    scenario, variables = pick_scenario(rng, level.numeric)
    relations: list[Relation] = [below(settings.conventions)]
    if level.mixed_signs:
        relations.append(">" if relations == ["<="] else ">=")
    shape = level.leaves, level.depth, relations
    tree, cells, whole = story_tree(
        rng, scenario, variables, level.categorical, case == "classes", *shape
    )
    paths = rng.sample(cells, level.rows if question == "rows" else 1)
    if case == "classes" and question == "rows":
        # Any set of the rows is as likely to be the one in the first class.
        wanted = [settings.steady(place).choice(scenario.outcome.levels[:2]) for place in PLACES]
        ends = [[path for path in cells if tree.at(path).prediction == k] for k in wanted]
        paths = list(map(rng.choice, ends[: level.rows]))
    rows = [{name: rng.choice(left) for name, left in cells[path].items()} for path in paths]
    if case == "on-threshold":
        place = rng.integer(0, len(rows) - 1)
        rule = rng.choice(tree.conditions(paths[place]))
        require(not rule.is_categorical, "a value on a threshold")
        rows[place][rule.predictor] = rule.value
    units = {variable.name: variable.unit for variable in variables}
    columns = tuple(
        _column(name, [row[name] for row in rows], units.get(name, "")) for name in whole
    )
    if case == "classes":
        response, ask = Column(scenario.outcome.name), scenario.outcome.levels[0]
    else:
        response = Column(scenario.response.name, unit=scenario.response.unit)
        ask = "ranking" if case == "ranking" else "mean"
    changes = () if question == "rows" else _changes(rng, settings, question, tree, rows[0], whole)
    decision = f"{scenario.actor} will {scenario.action(True)}" if case == "classes" else ""
    words = scenario.story, scenario.noun, scenario.nouns
    return Given(as_fork(tree), columns, response, ask, *words, question, changes, decision)


def _column(name: str, cells: Sequence[Any], unit: str = "") -> Column:
    if isinstance(cells[0], str):
        return Column(name, labels=tuple(cells))
    return Column(name, tuple(map(Rational, cells)), unit=unit)


def _changes(
    rng: Stream, settings: Settings[Level], question: Question, tree: Tree, row: Row, whole: Cell
) -> tuple[Column, ...]:
    """New values, each of which changes the answer to some question in the tree."""
    rules = [node.rules[0] for node in tree.branches().values()]
    moves = [
        (name, value)
        for name, values in whole.items()
        for value in rng.sample(values, min(4, len(values)))
        if any(r.holds({name: value}) != r.holds(row) for r in rules if r.predictor == name)
    ]
    moves, now = rng.shuffled(moves), tree.predict(row)
    telling = [move for move in moves if tree.predict({**row, move[0]: move[1]}) != now]
    if question == "spread":
        telling = [move for move in telling if len(reachable(tree, row, move[0])) > 2]
    # Two values of a predictor that take one path would rule each other out.
    ways = {(m[0], tree.route({**row, m[0]: m[1]})): m for m in moves if m not in telling}
    require(telling and (question != "lever" or len(ways) > 3), "changes that tell, and others")
    # The predictors take turns, or the one that tells would be named the most.
    names = [telling[0][0], *(name for name, _ in ways)]
    turns = {move: names[: k + 1].count(move[0]) for k, move in enumerate(ways.values())}
    idle = rng.shuffled(sorted(turns, key=turns.__getitem__)[:4]) if question == "lever" else []
    twins = [name for name, _ in idle].count(names[0])
    require(rng.chance(0.3**twins), "changes to several predictors")
    idle.insert(settings.steady("key").integer(0, len(idle)), telling[0])
    return tuple(_column(name, [value]) for name, value in idle)


def solve(given: Given) -> Solution:
    tree, n = as_tree(given.tree), len(given.predictors[0].cells)
    require(
        n in (3, 4) if given.question == "rows" else n == 1, "three or four rows, or one to change"
    )
    rows = [{column.name: column.cells[i] for column in given.predictors} for i in range(n)]
    right = [tree.predict(row) for row in rows]
    outcomes = [node.prediction for node in tree.leaves().values()]
    changed = [{**rows[0], column.name: column.cells[0]} for column in given.changes]
    values: dict[str, Any] = {"tree": tree, "rows": rows, "predictions": right, "changed": changed}
    parts: list[Part]
    if isinstance(right[0], str):
        labels = sorted(set(outcomes))
        parts = [
            Choice.of(place, labels, own, fixed=True)
            for place, own in zip(PLACES, right, strict=False)
        ]
    else:
        parts = [
            Number(place, tree.predict(row), misreadings(tree, row), 1, low=None, room=1)
            for place, row in zip(PLACES, rows, strict=False)
        ]
    single: Number | Choice
    if given.question != "rows":
        require(changed and set(changed[0]) == set(rows[0]), "a change to one of its predictors")
        single = _what_if(given, tree, rows[0], changed, values)
        parts.append(single)
    elif isinstance(right[0], str):
        subsets = [each for size in range(n + 1) for each in combinations(range(n), size)]
        single = _choice(
            "class", tree, rows, subsets, lambda p: tuple(i for i in range(n) if p[i] == given.ask)
        )
    elif given.ask == "ranking":
        require(len(set(right)) == n, "predictions that all differ")
        orders = list(permutations(range(n)))
        single = _choice(
            "ranking", tree, rows, orders, lambda p: tuple(sorted(range(n), key=p.__getitem__))
        )
        values["order"] = sorted(range(n), key=right.__getitem__)
        parts[2:] = [single]
    else:
        mistakes = {name: list(map(mean, lists)) for name, lists in _misread(tree, rows).items()}
        # Slips are not made from the answer, which would leave it in their middle.
        slips = [mean(each) for each in combinations_with_replacement(outcomes, n)]
        single = Number("mean", mean(right), mistakes, n - 1, among=slips, low=None)
    work = {"leaves": tree.size}
    return Solution(parts, single, values | {"single": single}, work=work)


def _misread(tree: Tree, rows: Sequence[Row]) -> dict[str, list[list[Any]]]:
    """Each way of misreading the tree, with the predictions that it gives for all the rows."""
    right, each = [tree.predict(row) for row in rows], [misreadings(tree, row) for row in rows]
    found = {}
    for name in each[0]:
        if name in ("threshold-side", "sides-swapped"):
            found[name] = [[wrong[name][0] for wrong in each]]
        else:
            found[name] = [
                [*right[:i], v, *right[i + 1 :]]
                for i, wrong in enumerate(each)
                for v in wrong[name]
            ]
    return found


def _choice(
    name: str,
    tree: Tree,
    rows: Sequence[Row],
    offered: Sequence[tuple[int, ...]],
    of: Callable[[list[Any]], tuple[int, ...]],
) -> Choice:
    """Every list of rows is offered, or the key would be the one nearest to all the others."""
    right, misread = of([tree.predict(row) for row in rows]), _misread(tree, rows)
    others = tuple(row for row in range(len(rows)) if row not in right)
    causes = {right[::-1]: "order-reversed"} if name == "ranking" else {others: "other-class"}
    # Sets of rows are so few that more than one slip beside the key would surround it.
    most = 5 if name == "ranking" else 2
    for cause, lists in misread.items():
        # Two of one mistake are all that five choices may hold.
        fresh = [each for each in dict.fromkeys(map(of, lists)) if each not in (right, *causes)]
        causes |= dict.fromkeys(fresh[: min(2, most - len(causes))], cause)
    offered = sorted(offered, key=lambda value: causes.get(value) != "threshold-side")
    return Choice.of(name, offered, right, causes.get, _spelled)


def _spelled(rows: Sequence[int]) -> str:
    return "".join(str(row + 1) for row in rows) or "none"


def _what_if(
    given: Given, tree: Tree, row: Row, changed: Sequence[Row], values: dict[str, Any]
) -> Number | Choice:
    now, outcomes = tree.predict(row), [node.prediction for node in tree.leaves().values()]
    if given.question == "lever":
        options = []
        for k, (column, other) in enumerate(zip(given.changes, changed, strict=True)):
            tells = tree.predict(other) != now
            mistake = "off-the-path" if tree.route(other) == tree.route(row) else "same-class"
            options.append(Option(str(k), column, tells, None if tells else mistake))
        require(sum(option.right for option in options) == 1, "exactly one change that tells")
        return Choice("lever", options, fixed=True, weight=2, room=2)
    if given.question == "change":
        new = tree.predict(changed[0])
        mistakes = carried(misreadings(tree, changed[0]), lambda wrong: wrong - now)
        mistakes["threshold-side"] = [
            mistakes["threshold-side"][0] + now - edges_misread(tree).predict(row)
        ]
        slips = [a - b for a, b in permutations(outcomes, 2)]
        return Number(
            "change",
            new - now,
            mistakes | {"sign-reversed": [now - new]},
            1,
            among=slips,
            low=None,
            follows={"first": lambda old: new - old},
        )
    values["reached"] = reached = reachable(tree, row, given.changes[0].name)
    require(len(reached) > 1, "a predictor that matters to the row")
    high, low = max(reached.values()), min(reached.values())
    reaches = [reachable(tree, row, name).values() for name in row]
    spreads = {
        "every-leaf": [max(outcomes) - min(outcomes)],
        "from-present": [high - now, now - low] if low < now < high else [],
        "leaf-overlooked": [sorted(reached.values())[-2] - low, high - sorted(reached.values())[1]],
        "other-predictor": [max(each) - min(each) for each in reaches if len(each) > 1],
        "leaf-out-of-reach": [max(v, high) - min(v, low) for v in outcomes],
    }
    slips = [abs(a - b) for a, b in combinations(outcomes, 2)]
    return Number("spread", high - low, spreads, 1, among=slips, low=Rational(1, 10))
