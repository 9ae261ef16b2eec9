"""A boosted model's prediction: a starting value, plus the shrunken sum of its trees."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from math import fsum
from operator import ne

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Column,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
    require,
    retried,
)
from treedrill.authoring.samples import column
from treedrill.problems.shared.given_trees import (
    Fork,
    as_tree,
    below,
    edges_misread,
    sides_swapped,
    wrong_turns,
)
from treedrill.problems.shared.hidden import TOP, Fit, draw_hidden, leaves_of, response_unit
from treedrill.problems.shared.hidden_ensembles import boost, printed
from treedrill.trees.exact import Exact, exact, ratio, total

_ROWS = 50
_HELD_OUT = 12
_LEAST_LEAF = 5
# Shrinkages at which forgetting to shrink a whole sum of trees gives no wild value.
_PERCENTS = (60, 70, 80)
_LEAST_RATE = Rational(1, 20)


class Level(BaseLevel, frozen=True):
    stumps: int
    trees: int
    leaves: int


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
    level, stumps, ask = settings.level, settings.case == "stumps", settings.ask()
    # A shrinkage that is to be found is no rounder than its wrong choices.
    percent = rng.integer(15, 65) if ask == "shrinkage" else rng.choice(_PERCENTS)
    data = draw_hidden(rng, _ROWS + _HELD_OUT)
    scenario, response = data.scenario, data.scenario.response
    low, unit = float(response.low), response_unit(scenario)
    x, y = [each[:_ROWS] for each in data.x], [low + unit * value for value in data.y[:_ROWS]]
    require(5 < max(y) < 100, "a response of a handy size")
    mean = ratio(round(10 * fsum(y) / _ROWS), 10)
    start = float(mean) if settings.conventions.boosting_start == "mean" else 0
    count, leaves = (level.stumps, 2) if stumps else (level.trees, level.leaves)
    fits = [fit for fit, _ in islice(boost(x, y, start, percent / 100, leaves, _LEAST_LEAF), count)]
    values = [{round(100 * leaf.mean) for leaf in leaves_of(fit)} for fit in fits]
    require(all(len(each - {0}) == leaves for each in values), "leaves that differ")
    cuts = [(node.predictor, node.threshold) for f in fits for node in f.splits()]
    used = sorted({predictor for predictor, _ in cuts})
    require(len(used) > 1 and 2 * len(set(cuts)) > len(cuts), "splits that differ")
    edges = [(j, int(threshold)) for j, threshold in cuts if threshold.is_integer()]
    require(edges or settings.case != "on-threshold", "a threshold that a predictor can equal")
    relation = below(settings.conventions)
    forks = tuple(printed(data, f, relation, _hundredths) for f in fits)
    trees = list(map(as_tree, forks))

    def with_a_row() -> Given:
        held, moved = rng.integer(_ROWS, len(data.y) - 1), rng.choice(used)
        places = {j: data.x[j][held] for j in used}
        other = rng.integer(0, data.variables[moved].size - 1)
        require(not {*places.items(), (moved, other)} & {*edges}, "no value on a threshold")
        places |= [rng.choice(edges)] if settings.case == "on-threshold" else []
        columns = tuple(column(data.variables[j], [places[j]]) for j in used)
        row = {each.name: each.values[0] for each in columns}
        changed = column(data.variables[moved], [other])
        paths = [tree.route(row) for tree in trees]
        deep = sum(len(path) > 1 for path in paths)
        require(stumps or 2 * deep >= count, "paths that go past the first split")
        if settings.case == "on-threshold":
            require([edges_misread(t).route(row) for t in trees] != paths, "a threshold on its way")
        rate, stage = ratio(percent, 100), rng.integer(1 + (count > 2), count - 1)
        reached = [tree.predict(row) for tree in trees]
        sums = [total(reached), total(reached[:stage])]
        if ask == "change":
            after = [tree.predict(row | {changed.name: changed.values[0]}) for tree in trees]
            require(sum(map(ne, reached, after)) > 1, "a change that moves several trees")
            sums.append(total(after) - total(reached))
        require(all((percent * each).q > 1 for each in sums), "even work")
        observed = column(response, [round(data.y[held] * (response.size - 1) / TOP)])
        model = mean, rate, forks, stage, ask, changed if ask == "change" else None
        return Given(scenario.story, scenario.noun, columns, observed, *model)

    return retried(with_a_row, 10)


def _hundredths(leaf: Fit) -> Rational:
    """With fewer decimals, a sum that is not shrunk would look rounder than the key."""
    return ratio(round(100 * leaf.mean), 100)


def _miscombined(start: Exact, rate: Exact, leaves: list[Exact]) -> dict[str, Exact]:
    added, count = total(leaves), len(leaves)
    return {
        "shrinkage-dropped": start + added,
        "start-forgotten": rate * added,
        "first-unshrunk": start + leaves[0] + rate * (added - leaves[0]),
        "trees-averaged": start + added / count,
        "start-shrunk": rate * (start + added),
        "last-tree-only": start + rate * leaves[-1],
    }


def solve(given: Given) -> Solution:
    row = {each.name: each.cells[0] for each in given.row}
    trees, rate, y = list(map(as_tree, given.trees)), given.shrinkage, given.response.values[0]
    require(0 < given.stage < len(trees), "a partial sum of some of the trees")
    start = given.mean if given.conventions.boosting_start == "mean" else Rational(0)
    reached = [tree.predict(row) for tree in trees]
    added, early = total(reached), total(reached[: given.stage])
    fit, staged = start + rate * added, start + rate * early
    require(fit not in (start, y), "trees that change the prediction, and leave a residual")

    def misread(result: Callable[[list[Exact]], Exact]) -> dict[str, list[Exact]]:
        """The result from each wrong list of the leaves reached."""
        turned = enumerate(wrong_turns(tree, row)[0] for tree in trees)
        ways = {
            "edge-misread": [[edges_misread(tree).predict(row) for tree in trees]],
            "wrong-leaf": [[*reached[:k], leaf, *reached[k + 1 :]] for k, leaf in turned],
            "last-tree-missed": [[*reached[:-1], 0]],
            "sides-swapped": [[sides_swapped(tree, row) for tree in trees]],
        }
        return {name: list(map(result, lists)) for name, lists in ways.items()}

    def mistakes(count: int, then: Callable[[Exact], Exact] = exact) -> Mistakes:
        turned = misread(lambda leaves: then(start + rate * total(leaves[:count])))
        combined = _miscombined(start, rate, reached[:count]).items()
        unshrunk = misread(lambda leaves: then(start + total(leaves[:count])))["wrong-leaf"]
        found = {name: then(value) for name, value in combined}
        return {"edge-misread": None, **found, **turned, "unshrunk-wrong-leaf": unshrunk}

    def worked(r: Rounding, leaves: Sequence[Exact] = reached) -> float:
        return float(start) + fsum(r(rate * leaf) for leaf in leaves)

    onward = {"staged": lambda found: found + rate * (added - early)}
    less, backward = {"prediction": lambda found: y - found}, {"sign-reversed": fit - y}
    residuals = Later(lambda: {**mistakes(len(trees), lambda found: y - found), **backward})
    residual = Number("residual", y - fit, residuals, low=None, room=2, follows=less)
    partial = Number("staged", staged, Later(lambda: mistakes(given.stage)))
    whole = Number("prediction", fit, Later(lambda: mistakes(len(trees))), follows=onward)
    values = {"row": row, "reached": reached, "start": start, "y": y}
    values |= {"fit": fit, "added": added, "later": added - reached[0]}
    values["trees"] = [replace(tree, name=f"Tree {k}") for k, tree in enumerate(trees, 1)]

    def shrinkage() -> Number:
        step = fit - start
        rates = {"edge-misread": None, "start-forgotten": fit / added}
        rates["averaged-and-shrunk"] = rate * len(trees)
        rates |= misread(lambda leaves: step / (total(leaves) or step))
        return Number("shrinkage", rate, rates, low=min(rate, _LEAST_RATE), high=1, room=6)

    def change() -> Number:
        changed = require(given.changed, "a value that changes")
        values["after"] = after = [t.predict(row | {changed.name: changed.cells[0]}) for t in trees]
        values["moves"] = moves = [b - a for a, b in zip(reached, after, strict=True) if a != b]
        require(len(moves) > 1 and total(moves), "a change that moves several trees")
        before, step = _miscombined(start, rate, reached), rate * total(moves)
        wrong = {m: value - before[m] for m, value in _miscombined(start, rate, after).items()}
        wrong |= {"one-tree-moved": [rate * move for move in moves], "change-reversed": -step}
        wrong["one-move-reversed"] = [step - 2 * rate * move for move in moves]
        wrong["unshrunk-one-tree"] = moves
        part = Number("change", step, wrong, low=None, room=5)
        return replace(part, working=lambda r: worked(r, after) - worked(r))

    def colleague() -> list[Number]:
        adding = {("first", "later"): lambda first, later: start + rate * (first + later)}
        return [
            Number("first", reached[0], misread(lambda leaves: leaves[0]), low=None),
            Number("later", added - reached[0], misread(lambda v: total(v[1:])), low=None),
            Number("prediction", fit, _miscombined(start, rate, reached), low=None, follows=adding),
            Number("residual", y - fit, backward, low=None, follows=less),
        ]

    parts: Builders = {
        "staged": replace(partial, working=lambda r: worked(r, reached[: given.stage])),
        "prediction": replace(whole, working=worked),
        "residual": replace(residual, working=lambda r: float(y) - r(worked(r))),
        "shrinkage": shrinkage,
        "change": change,
    }
    # The usual parts need the shrinkage to be given.
    usual = [] if given.ask == "shrinkage" else ["staged", "prediction", "residual"]
    conventions, work = ["boosting-start"], {"trees": len(trees)}
    return Solution.posed(given, parts, values, conventions, work, usual=usual, lines=colleague)
