"""Drawing a regression table on two predictors that take few values."""

from itertools import product

from treedrill.authoring import Sample, Stream, pick_scenario, require
from treedrill.authoring.samples import column


def draw_grid(rng: Stream, rows: int, values: tuple[int, int], suits: str, crossed: bool) -> Sample:
    """Rows at distinct points of a small grid, so that there are few thresholds to score.

    `values` counts each predictor's distinct values, and the first `suits` a transform.
    With `crossed`, each predictor's effect changes sign with the other, which no one split shows.
    """
    scenario, variables = pick_scenario(rng, 2, suits)
    axes = []
    for variable, count in zip(variables, values, strict=True):
        # Every other value, for whole midpoints; and only positive ones under a transform.
        start = max(0, int(1 - variable.low)) if suits else 0
        places = range(start + rng.integer(0, 1), variable.size, 2)
        require(len(places) >= count, f"{count} different values of a predictor")
        axes.append(sorted(rng.sample(places, count)))
    points = sorted(rng.sample(product(*axes), rows))
    require(tuple(map(len, map(set, zip(*points, strict=True)))) == values, "a full grid")
    edges = [rng.choice(axis[1:]) for axis in axes]
    top = scenario.response.size - 1
    noise = top // 3
    first = rng.integer(2, top - noise - 2)
    # At full strength, a crossed effect gives a gain with more digits than its mistakes have.
    crossing = max(first, top - noise - first)
    responses = []
    for point in points:
        a, b = ((p >= e) == (v.trend > 0) for p, e, v in zip(point, edges, variables, strict=True))
        lift = crossing * (a != b) if crossed else first * a + (top - noise - first) * b
        responses.append(lift + rng.integer(0, noise))
    predictors = tuple(map(column, variables, zip(*points, strict=True)))
    response = column(scenario.response, responses)
    return Sample(predictors, response, scenario.story, scenario.noun, scenario.nouns)
