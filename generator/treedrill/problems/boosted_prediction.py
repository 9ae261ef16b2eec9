"""A boosted model's prediction: a starting value, plus the shrunken sum of its trees."""

from dataclasses import replace
from itertools import islice
from math import fsum

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    named,
    require,
    wrong_line,
)
from treedrill.authoring.scenarios import Variable
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    sides_swapped,
    wrong_turns,
)
from treedrill.problems.shared.hidden import draw_hidden, response_unit
from treedrill.problems.shared.hidden_ensembles import as_node, boost
from treedrill.trees.exact import Exact, ratio, total

_ROWS = 50
_LEAST_LEAF = 5
_LEAST_RATE = Rational(1, 20)


class Level(BaseLevel, frozen=True):
    stumps: int
    trees: int
    leaves: int
    asks: tuple[str, ...]


class Given(Givens, frozen=True):
    """`row` and `response` hold one new observation. `stage` counts the trees of a partial sum.

    `changed` holds another value of one of the row's predictors.
    """

    story: str
    noun: str
    row: tuple[Column, ...]
    response: Column
    mean: Rational
    shrinkage: Rational
    trees: tuple[Fork, ...]
    stage: int
    ask: str = "prediction"
    changed: Column | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, stumps, ask = settings.level, settings.case == "stumps", draw_ask(settings)
    data, tenths = draw_hidden(rng, _ROWS), rng.integer(2, 6)
    scenario, response = data.scenario, data.scenario.response
    y = [float(response.low) + response_unit(scenario) * value for value in data.y]
    require(5 < max(y) < 100, "a response of a handy size")
    mean = ratio(round(10 * fsum(y) / _ROWS), 10)
    start = float(mean) if settings.conventions.boosting_start == "mean" else 0
    count, leaves = (level.stumps, 2) if stumps else (level.trees, level.leaves)
    relation = below(settings.conventions)
    trees = [
        as_node(tree, data.variables, relation, lambda leaf: ratio(round(10 * leaf.mean), 10))
        for tree, _ in islice(boost(data.x, y, start, tenths / 10, leaves - 1, _LEAST_LEAF), count)
    ]
    for tree in trees:
        values = {leaf.prediction for leaf in tree.leaves().values()}
        require(len(values - {0}) == leaves, "leaves that differ")
    rules = [node.rules[0] for tree in trees for node in tree.branches().values()]
    variables = [v for v in data.variables if any(rule.predictor == v.name for rule in rules)]
    require(len(variables) > 1 and 2 * len(set(rules)) > len(rules), "splits that differ")

    def other_value(variable: Variable) -> Rational:
        value = variable.value(rng.integer(0, variable.size - 1))
        require(all(rule.value != value for rule in rules), "no value on a threshold by chance")
        return value

    row = {variable.name: other_value(variable) for variable in variables}
    moved = rng.choice(variables)
    if settings.case == "on-threshold":
        roots = [tree.rules[0] for tree in trees if tree.rules[0].predictor == moved.name]
        edges = [r.value for r in roots if ((r.value - moved.low) / moved.step).is_Integer]
        require(edges, "a threshold that the predictor can equal")
        row[moved.name] = rng.choice(edges)
    deep = sum(len(tree.route(row)) > 1 for tree in trees)
    require(stumps or 2 * deep >= len(trees), "paths that go past the first split")
    observed = response.value(rng.integer(response.size // 5, 4 * response.size // 5))
    return Given(
        scenario.story,
        scenario.noun,
        tuple(Column(v.name, (row[v.name],), unit=v.unit) for v in variables),
        Column(response.name, (observed,), unit=response.unit),
        mean,
        ratio(tenths, 10),
        tuple(map(as_fork, trees)),
        rng.integer(1 + (len(trees) > 2), len(trees) - 1),
        ask,
        Column(moved.name, (other_value(moved),)) if ask == "change" else None,
    )


def solve(given: Given) -> Solution:
    row = {column.name: column.cells[0] for column in given.row}
    trees, rate, y = list(map(as_tree, given.trees)), given.shrinkage, given.response.values[0]
    require(0 < given.stage < len(trees), "a partial sum of some of the trees")
    start = given.mean if given.conventions.boosting_start == "mean" else Rational(0)
    reached = [tree.predict(row) for tree in trees]
    misread = {
        "edge-misread": [edges_misread(tree).predict(row) for tree in trees],
        "sides-swapped": [sides_swapped(tree, row) for tree in trees],
        "wrong-leaf": [wrong_turns(trees[0], row)[0], *reached[1:]],
    }

    def miscombined(leaves: list[Exact]) -> dict[str, Exact]:
        added, count = total(leaves), len(leaves)
        return {
            "shrinkage-dropped": start + added,
            "start-forgotten": rate * added,
            "first-unshrunk": start + leaves[0] + rate * (added - leaves[0]),
            "trees-averaged": start + added / count,
            "averaged-and-shrunk": start + rate * added / count,
            "start-shrunk": rate * (start + added),
            "last-tree-only": start + rate * leaves[-1],
        }

    def mistakes(count: int) -> dict[str, Exact]:
        turned = {name: start + rate * total(leaves[:count]) for name, leaves in misread.items()}
        return {"edge-misread": turned["edge-misread"]} | miscombined(reached[:count]) | turned

    slips = [wrong_turns(tree, row)[0] - tree.predict(row) for tree in trees]
    added, early = total(reached), total(reached[: given.stage])
    fit, staged, wrong = start + rate * added, start + rate * early, mistakes(len(trees))
    require(fit not in (start, y), "trees that change the prediction, and leave a residual")
    onward = {"staged": lambda found: found + rate * (added - early)}
    residuals = {name: y - value for name, value in wrong.items()} | {"sign-reversed": fit - y}
    less = {"prediction": lambda found: y - found}
    parts = [
        Number("staged", staged, mistakes(given.stage)),
        Number("prediction", fit, wrong, follows=onward),
        Number("residual", y - fit, residuals, low=None, room=2, follows=less),
    ]
    values = {"row": row, "reached": reached, "start": start, "y": y, "fit": fit, "staged": staged}
    if given.ask == "shrinkage":
        step = fit - start
        rates = {name: step / (total(leaves) or step) for name, leaves in misread.items()}
        rates |= {"averaged-and-shrunk": rate * len(trees), "start-forgotten": fit / added}
        rates["wrong-leaf"] = [step / (added + slip or step) for slip in slips]
        parts = [Number("shrinkage", rate, rates, low=min(rate, _LEAST_RATE), high=1, room=6)]
    elif changed := given.changed:
        values["after"] = after = [t.predict(row | {changed.name: changed.cells[0]}) for t in trees]
        moves = [new - old for old, new in zip(reached, after, strict=True) if new != old]
        require(len(moves) > 1 and total(moves), "a change that moves several trees")
        before, change = miscombined(reached), rate * total(moves)
        changes = {"one-tree-moved": [rate * move for move in moves], "change-reversed": -change}
        changes |= {name: value - before[name] for name, value in miscombined(after).items()}
        parts.append(Number("change", change, changes, low=None, room=5))
        values |= {"moves": moves, "change": change}
    sums = {name: total(leaves[1:]) for name, leaves in misread.items()}
    sums["wrong-leaf"] = [added - reached[0] + slip for slip in slips[1:]]
    combining = {("first", "later"): lambda first, later: start + rate * (first + later)}
    lines = [
        Number("first", reached[0], {name: v[0] for name, v in misread.items()}, 1, low=None),
        Number("later", added - reached[0], sums, 1, low=None),
        Number("prediction", fit, miscombined(reached), low=None, follows=combining),
        Number("residual", y - fit, {"sign-reversed": fit - y}, low=None, follows=less),
    ]
    values |= {"added": added, "later": added - reached[0], "residual": y - fit}
    values["trees"] = [replace(tree, name=f"Tree {k}") for k, tree in enumerate(trees, 1)]
    single = named([*parts, wrong_line(given, lines)], given.ask)
    return Solution(parts, single, values, ["boosting-start"], {"trees": len(trees)})
