"""Follow observations down a tree diagram to their predictions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Column,
    Givens,
    Number,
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
from treedrill.trees.tree import Path, Tree

PLACES = ("first", "second", "third", "fourth")
# All but "rows" are about the first row, and what another value of a predictor would do to it.
Question = Literal["rows", "change", "spread", "lever"]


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
    unsuited = ["change", "spread"] if case == "classes" else ["lever"]
    ranked = case == "ranking" and settings.style == "choice"
    question: Question = "rows" if ranked else settings.ask(unsuited, ["change"])
    scenario, variables = pick_scenario(rng, level.numeric)
    relations: list[Relation] = [below(settings.conventions)]
    if level.mixed_signs:
        relations.append(">" if relations == ["<="] else ">=")
    shape = level.leaves, level.depth, relations
    tree, cells, whole = story_tree(
        rng, scenario, variables, level.categorical, case == "classes", *shape
    )
    paths = rng.sample(cells, level.rows if question == "rows" or case == "ranking" else 1)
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
        telling = [move for move in telling if len(_reach(tree, row, move[0])) > 2]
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
    several = given.question == "rows" or given.ask == "ranking"
    require(n in (3, 4) if several else n == 1, "three or four rows, or one to change")
    rows = [{column.name: column.cells[i] for column in given.predictors} for i in range(n)]
    right = [tree.predict(row) for row in rows]
    changed = [{**rows[0], column.name: column.cells[0]} for column in given.changes]
    labelled, ask = isinstance(right[0], str), str(given.question)
    if ask == "rows":
        ask = "class" if labelled else "ranking" if given.ask == "ranking" else "mean"
    else:
        require(changed and set(changed[0]) == set(rows[0]), "a change to one of its predictors")
        require(ask == "lever" or not labelled, "a tree that predicts numbers")
    values: dict[str, Any] = {"tree": tree, "rows": rows, "predictions": right, "changed": changed}
    values["order"] = sorted(range(n), key=right.__getitem__)
    usual = [*PLACES[:2], "ranking"] if given.ask == "ranking" and not labelled else PLACES[:n]
    parts: Builders = {
        **{at: partial(_prediction, at, tree, rows[k]) for k, at in enumerate(PLACES[:n])},
        "ranking": lambda: _ranking(tree, rows),
        "lever": lambda: _lever(tree, rows[0], given.changes),
        "change": lambda: _change(tree, rows[0], changed[0]),
        "spread": lambda: _spread(tree, rows[0], given.changes[0].name, values),
    }
    alone: dict[str, Any] = {
        "mean": lambda: _mean(tree, rows),
        "class": lambda: _class(tree, rows, given.ask),
    }
    work = {"leaves": tree.size}
    return Solution.posed(given, parts, values, work=work, usual=usual, alone=alone, ask=ask)


def _outcomes(tree: Tree) -> list[Any]:
    return [node.prediction for node in tree.leaves().values()]


def _reach(tree: Tree, row: Row, unknown: str) -> dict[Path, Any]:
    return reachable(tree, {name: value for name, value in row.items() if name != unknown})


def _prediction(name: str, tree: Tree, row: Row) -> Number | Choice:
    if isinstance(right := tree.predict(row), str):
        return Choice.of(name, sorted(set(_outcomes(tree))), right, fixed=True)
    return Number(name, right, misreadings(tree, row), 1, low=None, room=1)


def _misread(tree: Tree, rows: Sequence[Row]) -> dict[str, list[list[Any]]]:
    """Each way of misreading the tree, with the predictions that it gives for all the rows."""
    right, each = [tree.predict(row) for row in rows], [misreadings(tree, row) for row in rows]

    def one_row(name: str) -> list[list[Any]]:
        # If two rows could each stray into the other's leaf, the mean would lie midway between.
        return [
            [*right[:i], value, *right[i + 1 :]]
            for i, wrong in enumerate(each)
            for value in wrong[name]
            if isinstance(value, str) or value not in right[:i]
        ]

    return {
        name: one_row(name) if name.endswith("turn") else [[wrong[name][0] for wrong in each]]
        for name in each[0]
    }


def _mean(tree: Tree, rows: Sequence[Row]) -> Number:
    mistakes = carried(_misread(tree, rows), mean)
    # Slips are not made from the answer, which would leave it in their middle.
    slips = [mean(each) for each in combinations_with_replacement(_outcomes(tree), len(rows))]
    answer = mean(map(tree.predict, rows))
    return Number("mean", answer, mistakes, len(rows) - 1, among=slips, low=None)


def _ranking(tree: Tree, rows: Sequence[Row]) -> Choice:
    places = range(len(rows))
    require(len(set(map(tree.predict, rows))) == len(rows), "predictions that all differ")

    def order(predictions: list[Any], reverse: bool) -> Iterable[int]:
        return sorted(places, key=predictions.__getitem__, reverse=reverse)

    return _listing("ranking", tree, rows, order, "order-reversed", permutations(places))


def _class(tree: Tree, rows: Sequence[Row], wanted: str) -> Choice:
    def chosen(predictions: list[Any], others: bool) -> Iterable[int]:
        return (k for k, label in enumerate(predictions) if (label == wanted) != others)

    every = (each for size in range(len(rows) + 1) for each in combinations(range(len(rows)), size))
    return _listing("class", tree, rows, chosen, "other-class", every)


def _listing(
    name: str,
    tree: Tree,
    rows: Sequence[Row],
    listed: Callable[[list[Any], bool], Iterable[int]],
    reversal: str,
    every: Iterable[tuple[int, ...]],
) -> Choice:
    """A choice among lists of rows, which are `listed` from predictions, perhaps in reverse.

    The key and one misreading both come with their opposites, so that neither pair stands out.
    """
    causes: dict[tuple[int, ...], str | None] = {}
    readings = [(cause, p) for cause, lists in _misread(tree, rows).items() for p in lists]
    for cause, predictions in [(None, list(map(tree.predict, rows))), *readings]:
        if len(causes) < 4:
            causes.setdefault(tuple(listed(predictions, False)), cause)
            causes.setdefault(tuple(listed(predictions, True)), reversal)
    return Choice.of(name, every, next(iter(causes)), causes.get, _spelled)


def _spelled(rows: Sequence[int]) -> str:
    return "".join(str(row + 1) for row in rows) or "none"


def _lever(tree: Tree, row: Row, changes: Sequence[Column]) -> Choice:
    def fault(column: Column) -> str | None:
        other = {**row, column.name: column.cells[0]}
        if tree.route(other) == tree.route(row):
            return "off-the-path"
        return "same-class" if tree.predict(other) == tree.predict(row) else None

    options = [(k, column, fault(column)) for k, column in enumerate(changes)]
    return Choice.judged("lever", options, fixed=True, weight=2, room=2)


def _change(tree: Tree, row: Row, changed: Row) -> Number:
    now, new, edges = tree.predict(row), tree.predict(changed), edges_misread(tree)
    mistakes = carried(misreadings(tree, changed), lambda wrong: wrong - now)
    mistakes["threshold-side"] = edges.predict(changed) - edges.predict(row)
    mistakes["sign-reversed"] = now - new
    slips = [a - b for a, b in permutations(_outcomes(tree), 2)]
    after = {"first": lambda old: new - old}
    return Number("change", new - now, mistakes, 1, among=slips, low=None, follows=after)


def _spread(tree: Tree, row: Row, unknown: str, values: dict[str, Any]) -> Number:
    values["reached"] = reached = _reach(tree, row, unknown)
    require(len(reached) > 1, "a predictor that matters to the row")
    now, outcomes, rising = tree.predict(row), _outcomes(tree), sorted(reached.values())
    low, high = rising[0], rising[-1]
    reaches = [_reach(tree, row, name).values() for name in row]
    mistakes = {
        "every-leaf": max(outcomes) - min(outcomes),
        "from-present": [high - now, now - low] if low < now < high else [],
        "leaf-overlooked": [rising[-2] - low, high - rising[1]],
        "other-predictor": [max(each) - min(each) for each in reaches if len(each) > 1],
        "leaf-out-of-reach": [max(v, high) - min(v, low) for v in outcomes],
    }
    slips = [abs(a - b) for a, b in combinations(outcomes, 2)]
    return Number("spread", high - low, mistakes, 1, among=slips, low=Rational(1, 10), weight=2)
