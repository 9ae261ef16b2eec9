"""A boosted model's prediction: a starting value, plus the shrunken sum of its trees."""

from dataclasses import replace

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
    pick_scenario,
    require,
)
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
from treedrill.trees.ensembles import boosted_prediction
from treedrill.trees.exact import Exact, ratio, total


class Level(BaseLevel, frozen=True):
    stumps: int
    trees: int
    leaves: int
    asks: tuple[str, ...]


class Given(Givens, frozen=True):
    """`row` and `response` hold one new observation. `stage` counts the trees of a partial sum."""

    story: str
    noun: str
    row: tuple[Column, ...]
    response: Column
    mean: Rational
    shrinkage: Rational
    trees: tuple[Fork, ...]
    stage: int
    ask: str = "prediction"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, stumps = settings.level, settings.case == "stumps"
    scenario, variables = pick_scenario(rng, 3)
    whole = {v.name: [v.value(place) for place in range(v.size)] for v in variables}
    trends = {variable.name: variable.trend for variable in variables}
    response, tenths = scenario.response, rng.choice([1, 2, 3, 3, 4, 4, 6])
    # From a start of 0, a low mean keeps the key under 10, and shorter than the mistakes above it.
    mean = response.value(response.size - rng.integer(4, 8))
    # What the start leaves to be explained shrinks with each tree, and the leaves follow it.
    left = 10.0 * int(mean) if settings.conventions.boosting_start == "zero" else 0.0
    trees = []
    for index in range(level.stumps if stumps else level.trees):
        names = [variables[index % 3].name] if stumps else rng.sample(whole, 2)
        cell = {name: whole[name] for name in names}
        leaves = 2 if stumps else level.leaves
        tree, _ = random_tree(rng, cell, leaves, 2, [below(settings.conventions)])
        values = []
        for path in tree.leaves():
            turns = zip(path, tree.conditions(path), strict=True)
            pull = sum(
                (2 * turn - 1) * trends[rule.predictor] * rng.integer(8, 36) / (1 + depth)
                for depth, (turn, rule) in enumerate(turns)
            )
            values.append(round(left + pull * 0.85**index))
        require(len({0, *values}) == leaves + 1, "leaves that differ")
        trees.append(with_leaves(tree, "prediction", [ratio(value, 10) for value in values]))
        left *= 1 - tenths / 10

    rules = [node.rules[0] for tree in trees for node in tree.branches().values()]
    row = {}
    for name, values in whole.items():
        edges = {rule.value for rule in rules if rule.predictor == name}
        row[name] = rng.choice([value for value in values if value not in edges])
    if settings.case == "on-threshold":
        root = rng.choice(trees).rules[0]
        row[root.predictor] = root.value
    deep = sum(len(tree.route(row)) > 1 for tree in trees)
    require(stumps or 2 * deep >= len(trees), "paths that go past the first split")
    # Low values make some residuals negative, even while the model is still climbing from 0.
    observed = mean + rng.integer(-7, 3)
    return Given(
        scenario.story,
        scenario.noun,
        tuple(Column(v.name, (row[v.name],), unit=v.unit) for v in variables),
        Column(response.name, (observed,), unit=response.unit),
        mean,
        ratio(tenths, 10),
        tuple(map(as_fork, trees)),
        rng.integer(1 + (len(trees) > 2), len(trees) - 1),
        settings.steady("ask").choice(level.asks),
    )


def solve(given: Given) -> Solution:
    row = {column.name: column.cells[0] for column in given.row}
    trees, rate, y = list(map(as_tree, given.trees)), given.shrinkage, given.response.values[0]
    require(0 < given.stage < len(trees), "a partial sum of some of the trees")
    from_mean = given.conventions.boosting_start == "mean"
    start = given.mean if from_mean else Rational(0)
    reached = [tree.predict(row) for tree in trees]

    def mistakes(count: int) -> dict[str, list[Exact]]:
        some, added = trees[:count], total(reached[:count])
        turned = [added - reached[k] + wrong_turns(tree, row)[0] for k, tree in enumerate(some)]
        compounded = total(rate ** (k + 1) * value for k, value in enumerate(reached[:count]))
        return {
            "edge-misread": [boosted_prediction(map(edges_misread, some), row, rate, start)],
            "shrinkage-dropped": [start + added],
            "trees-averaged": [start + added / count],
            "wrong-start": [given.mean - start + rate * added],
            "averaged-and-shrunk": [start + rate * added / count],
            "start-shrunk": [rate * (start + added)],
            "first-unshrunk": [start + reached[0] + rate * (added - reached[0])],
            "last-tree-only": [start + rate * reached[count - 1]],
            "sides-swapped": [start + rate * total(sides_swapped(tree, row) for tree in some)],
            "shrinkage-compounded": [start + compounded],
            "wrong-leaf": [start + rate * value for value in turned],
        }

    running = [boosted_prediction(trees[:k], row, rate, start) for k in range(1, len(trees) + 1)]
    fit, wrong = running[-1], mistakes(len(trees))
    require(fit not in (start, y), "trees that change the prediction, and leave a residual")
    residuals = {name: [y - value for value in values] for name, values in wrong.items()}
    parts = [
        Number("staged", running[given.stage - 1], mistakes(given.stage)),
        Number("prediction", fit, wrong),
        Number("residual", y - fit, {"sign-reversed": [fit - y]} | residuals, low=None, room=2),
    ]
    shown = [replace(tree, name=f"Tree {k}") for k, tree in enumerate(trees, 1)]
    values = {"trees": shown, "row": row, "reached": reached, "running": running, "start": start}
    return Solution(
        parts,
        named(parts, given.ask),
        values | {"y": y},
        conventions=["boosting-start"],
        work={"trees": len(trees)},
    )
