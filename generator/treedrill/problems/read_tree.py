"""Follow observations down a tree diagram to their predictions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from operator import itemgetter
from typing import Any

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
    pick_scenario,
    require,
)
from treedrill.authoring.scenarios import Variable
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    random_tree,
    sides_swapped,
    with_leaves,
    wrong_turns,
)
from treedrill.trees.exact import mean
from treedrill.trees.rules import Relation
from treedrill.trees.tree import Node

PLACES = ("first", "second", "third", "fourth")


class Level(BaseLevel, frozen=True):
    leaves: int
    depth: int
    numeric: int
    categorical: bool
    rows: int
    mixed_signs: bool


class Given(Givens, frozen=True):
    """`predictors` hold three or four new rows. `ask` is "mean" or "ranking"; with a tree of
    classes it is the class whose rows are to be picked out."""

    tree: Fork
    predictors: tuple[Column, ...]
    response: Column
    ask: str = "mean"
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    scenario, variables = pick_scenario(rng, level.numeric)
    whole: dict[str, Sequence[Any]] = {
        v.name: range(int(v.low), int(v.high) + 1) if v.step.is_Integer else _grid(v)
        for v in variables
    }
    if level.categorical:
        # "windbreak = no" above branches marked yes and no would be a double negative.
        categories = [each for each in scenario.categories if "no" not in each.levels]
        require(categories, "a categorical predictor")
        category = rng.choice(categories)
        whole[category.name] = category.levels
    relations: list[Relation] = [below(settings.conventions)]
    if level.mixed_signs:
        relations.append(">" if relations == ["<="] else ">=")
    tree, cells = random_tree(rng, whole, level.leaves, level.depth, relations)
    leaves = _by_trend(rng, tree, variables)
    if case == "classes":
        event, other = scenario.outcome.levels[:2]
        ranks = dict(zip(cells, leaves, strict=True))
        # Of two leaves side by side, one gets each class: their split would be needless otherwise.
        values: list[Any] = [
            event if rank > ranks.get((*path[:-1], 1 - path[-1]), level.leaves / 2 - 0.5) else other
            for path, rank in ranks.items()
        ]
        response, ask = Column(scenario.outcome.name), event
    else:
        y = scenario.response
        tenths = sorted(rng.sample(range(int(10 * y.low) + 5, int(10 * y.high), 3), level.leaves))
        values = [Rational(tenths[rank], 10) for rank in leaves]
        response, ask = Column(y.name, unit=y.unit), "ranking" if case == "ranking" else "mean"
    tree = with_leaves(tree, "prediction", values)

    paths = rng.sample(cells, level.rows)
    rows = [{name: rng.choice(left) for name, left in cells[path].items()} for path in paths]
    if case == "on-threshold":
        place = rng.integer(0, level.rows - 1)
        rule = rng.choice(tree.conditions(paths[place]))
        require(not rule.is_categorical, "a value on a threshold")
        rows[place][rule.predictor] = rule.value
    columns = [
        Column(v.name, tuple(Rational(row[v.name]) for row in rows), unit=v.unit) for v in variables
    ]
    columns += [
        Column(n, labels=tuple(row[n] for row in rows)) for n in list(whole)[len(columns) :]
    ]
    words = scenario.story, scenario.noun, scenario.nouns
    return Given(as_fork(tree), tuple(columns), response, ask, *words)


def _grid(variable: Variable) -> list[Rational]:
    return [variable.value(place) for place in range(variable.size)]


def _by_trend(rng: Stream, tree: Node, variables: Sequence[Variable]) -> list[int]:
    """Each leaf's rank, so that predictions roughly follow the scenario's trends."""
    trends = {variable.name: variable.trend for variable in variables}
    scores = [
        rng.random()
        + sum(
            trends.get(rule.predictor, 0) * (1 if ">" in rule.relation else -1)
            for rule in tree.conditions(path)
        )
        for path in tree.leaves()
    ]
    return [sorted(scores).index(score) for score in scores]


def solve(given: Given) -> Solution:
    tree, n = as_tree(given.tree), len(given.predictors[0].cells)
    require(n in (3, 4), "three or four rows")
    rows = [{column.name: column.cells[i] for column in given.predictors} for i in range(n)]
    right = [tree.predict(row) for row in rows]
    edges = edges_misread(tree)
    turns = [wrong_turns(tree, row) for row in rows]
    # Each way of misreading the tree, with the predictions that it gives for all the rows.
    misread = {
        "threshold-side": [[edges.predict(row) for row in rows]],
        "sides-swapped": [[sides_swapped(tree, row) for row in rows]],
        "wrong-turn": [[*right[:i], v, *right[i + 1 :]] for i in range(n) for v in turns[i]],
    }
    outcomes = [node.prediction for node in tree.leaves().values()]

    def number(name: str, of: Callable[[list[Any]], Any], **more: Any) -> Number:
        mistakes = {key: [of(each) for each in lists] for key, lists in misread.items()}
        return Number(name, of(right), mistakes, low=None, room=1, **more)

    def choice(name: str, of: Callable[[list[Any]], Any], offered: Sequence[Any]) -> Choice:
        # Any number of wrong turns, or the key would be the option nearest to all the others.
        causes = dict.fromkeys(offered, "wrong-turn")
        causes |= {of(each): key for key, lists in reversed(misread.items()) for each in lists}
        if name == "ranking":
            causes[of(right)[::-1]] = "order-reversed"
        causes.pop(of(right), None)
        return Choice(
            name,
            [Option(_id(value), value, value == of(right), causes.get(value)) for value in offered],
            fixed=name in PLACES,
        )

    parts: list[Part]
    single: Number | Choice
    if isinstance(right[0], str):
        parts = [choice(PLACES[i], itemgetter(i), sorted(set(outcomes))) for i in range(n)]
        subsets = [rows for size in range(n + 1) for rows in combinations(range(n), size)]
        single = choice("class", lambda p: tuple(i for i in range(n) if p[i] == given.ask), subsets)
    else:
        parts = [number(PLACES[i], itemgetter(i), places=1) for i in range(n)]
        single = _threshold_first(number("mean", mean, places=n - 1))
        if given.ask == "ranking":
            require(len(set(right)) == n, "predictions that all differ")
            orders = list(permutations(range(n)))
            single = choice("ranking", lambda p: tuple(sorted(range(n), key=p.__getitem__)), orders)
            parts[2:] = [single]
    values = {"tree": tree, "rows": rows, "predictions": right, "single": single}
    return Solution(parts, single, values, work={"leaves": tree.size, "rows": n})


def _threshold_first(part: Number) -> Number:
    """The part with no named rival on the side of the threshold mistake, so that it is offered."""
    (slip,) = part.mistakes["threshold-side"] or ()
    rivals = {
        name: [
            v for v in values or () if v == slip or (v - part.answer) * (slip - part.answer) <= 0
        ]
        for name, values in part.mistakes.items()
    }
    return replace(part, mistakes=rivals, among=part.mistakes["wrong-turn"] or ())


def _id(value: str | tuple[int, ...]) -> str:
    return value if isinstance(value, str) else "".join(str(row + 1) for row in value) or "none"
