"""A draw follows its story, and offers no choice that can be ruled out with no work."""

import math
from contextlib import suppress
from itertools import pairwise
from statistics import covariance

import pytest

from treedrill.authoring import Redraw, Stream, pick_scenario
from treedrill.authoring.samples import scenario_of
from treedrill.problems.shared.grids import draw_grid
from treedrill.problems.shared.impurities import Measure
from treedrill.problems.shared.impurity_mistakes import node_part
from treedrill.problems.shared.story_trees import story_tree


@pytest.mark.parametrize(
    ("measure", "counts", "most"),
    [
        (Measure("entropy"), (3, 7), 1),
        (Measure("entropy", "e"), (3, 7, 1), math.log(3)),
        (Measure("gini"), (3, 7), 0.5),
        (Measure("error"), (3, 7, 1, 2), 0.75),
    ],
)
def test_a_choice_is_at_most_the_largest_possible_impurity(measure, counts, most):
    assert float(node_part("node", measure.node(counts)).high) == pytest.approx(most)


def test_no_change_of_one_variable_moves_a_prediction_against_its_trend():
    moves = 0
    for seed in range(60):
        rng = Stream("trends", seed)
        scenario, variables = pick_scenario(rng, 3)
        with suppress(Redraw):
            tree, cells, _ = story_tree(rng, scenario, variables, True, False, 8, 4, ["<="])
            for cell in cells.values():
                row = {name: rng.choice(values) for name, values in cell.items()}
                for v in variables:
                    paths = [tree.route(row | {v.name: v.value(k)}) for k in range(v.size)]
                    for a, b in pairwise(dict.fromkeys(paths)):
                        # A value on a threshold is in no cell.
                        if all(row[n] in cells[p][n] for p in (a, b) for n in row if n != v.name):
                            assert v.trend * (tree.at(b).prediction - tree.at(a).prediction) > 0
                            moves += 1
    assert moves > 300


@pytest.mark.parametrize("gradual", [False, True])
def test_a_grid_follows_the_trends(gradual):
    drawn = []
    for seed in range(100):
        with suppress(Redraw):
            drawn.append(draw_grid(Stream("grid", seed), 7, (3, 3), "", gradual))
    assert len(drawn) > 50
    for sample in drawn:
        trends = {v.name: v.trend for v in scenario_of(sample).predictors}
        for column in sample.predictors:
            x, y = (list(map(float, values)) for values in (column.values, sample.y))
            assert trends[column.name] * covariance(x, y) > -1e-9
