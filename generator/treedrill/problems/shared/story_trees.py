"""A tree to be read, on a scenario's predictors, whose predictions follow the scenario's trends."""

from collections.abc import Sequence
from math import fsum
from statistics import fmean
from typing import Any

from sympy import Rational

from treedrill.authoring import Stream, require
from treedrill.authoring.scenarios import Category, Scenario, Variable
from treedrill.problems.shared.given_trees import Cell, random_tree, with_leaves
from treedrill.trees.rules import Relation
from treedrill.trees.tree import Path, Tree


def askable_categories(scenario: Scenario) -> list[Category]:
    """Those fit for a node. "windbreak = no" above branches yes and no is a double negative."""
    return [each for each in scenario.categories if "no" not in each.levels]


def story_tree(
    rng: Stream,
    scenario: Scenario,
    variables: Sequence[Variable],
    categorical: bool,
    labelled: bool,
    leaves: int,
    depth: int,
    relations: Sequence[Relation],
) -> tuple[Tree, dict[Path, Cell], Cell]:
    """The tree, the values that each leaf takes in, and all the values of each predictor."""
    # What each value of a predictor adds to the response, on a scale of about one.
    effects: dict[str, dict[Any, float]] = {}
    for v in variables:
        grid = (
            range(int(v.low), int(v.high) + 1)
            if v.step.is_Integer
            else list(map(v.value, range(v.size)))
        )
        effects[v.name] = {value: v.trend * k / len(grid) for k, value in enumerate(grid)}
    if categorical:
        categories = askable_categories(scenario)
        require(categories, "a categorical predictor")
        category = rng.choice(categories)
        effects[category.name] = {
            level: (category.effect(level) + rng.random()) / 4 for level in category.levels
        }
    whole = {name: list(values) for name, values in effects.items()}
    tree, cells = random_tree(rng, whole, leaves, depth, relations)
    heights = {
        path: fsum(fmean(effects[name][v] for v in values) for name, values in cell.items())
        for path, cell in cells.items()
    }
    ranks = _ranks(sorted(heights, key=heights.__getitem__), cells, variables)
    values: list[Any]
    if labelled:
        event, other = scenario.outcome.levels[:2]
        # Of two leaves side by side, one gets each class: their split would be needless otherwise.
        bars = {path: ranks.get((*path[:-1], 1 - path[-1]), (leaves - 1) / 2) for path in cells}
        values = [event if ranks[path] > bars[path] else other for path in cells]
    else:
        y = scenario.response
        tenths = sorted(rng.sample(range(int(10 * y.low) + 5, int(10 * y.high)), leaves))
        values = [Rational(tenths[ranks[path]], 10) for path in cells]
    tree = with_leaves(tree, "prediction", values)
    require(all(a != b for n in tree.branches().values() for a, b in [n.children]), "no idle split")
    return tree, cells, whole


def _ranks(
    rising: Sequence[Path], cells: dict[Path, Cell], variables: Sequence[Variable]
) -> dict[Path, int]:
    """The leaves in that order, except where one variable would go against its trend."""
    trends = {v.name: v.trend for v in variables}

    def is_below(a: Cell, b: Cell) -> bool:
        name, *others = (name for name in a if set(a[name]).isdisjoint(b[name]))
        return not others and name in trends and (a[name][0] < b[name][0]) == (trends[name] > 0)

    under = {b: {a for a in rising if a != b and is_below(cells[a], cells[b])} for b in rising}
    ranks: dict[Path, int] = {}
    for rank in range(len(rising)):
        ranks[next(p for p in rising if p not in ranks and under[p] <= ranks.keys())] = rank
    return ranks
