"""Drawing a regression table on two predictors that take few values."""

from itertools import product

from treedrill.authoring import Sample, Stream, pick_scenario, require
from treedrill.authoring.samples import column, direction


def draw_grid(rng: Stream, rows: int, values: tuple[int, int], suits: str, gradual: bool) -> Sample:
    """Rows at distinct points of a small grid, so that there are few thresholds to score.

    `values` counts each predictor's distinct values, and the first `suits` a transform.
    With `gradual`, the response climbs with each value and not in one step, so that several
    roots come close, and the best of them need not lead to the best tree.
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
    strengths = first, top - noise - first
    responses = []
    for point in points:
        lift = 0
        for place, axis, edge, v, full in zip(
            point, axes, edges, variables, strengths, strict=True
        ):
            part = (
                full * axis.index(place) // (len(axis) - 1) if gradual else full * (place >= edge)
            )
            lift += part if v.trend > 0 else full - part
        responses.append(lift + rng.integer(0, noise))
    for variable, spots in zip(variables, zip(*points, strict=True), strict=True):
        require(variable.trend * direction(spots, responses) >= 0, "trends that suit the story")
    predictors = map(column, variables, zip(*points, strict=True))
    return scenario.sample(predictors, column(scenario.response, responses))
