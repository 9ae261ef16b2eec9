"""Drawing a hand-sized table: made up within a scenario, or real rows of a course's own data."""

from collections.abc import Callable, Sequence
from typing import Any

from sympy import Rational

from treedrill.authoring.columns import Column, OwnData, Sample
from treedrill.authoring.givens import require, retried
from treedrill.authoring.scenarios import Scenario, Variable, scenarios
from treedrill.authoring.settings import BaseLevel, Settings
from treedrill.authoring.stream import Stream
from treedrill.bank.search import per_bank

# Raises Redraw unless a sorted predictor and its responses will do.
Screen = Callable[[Sequence[Any], Sequence[Any]], object]


def draw_sample(
    rng: Stream,
    settings: Settings[BaseLevel],
    rows: int,
    *,
    tied: int = 0,
    labelled: bool = False,
    predictors: int = 1,
    suits: str = "",
    allow: Callable[[Rational], bool] | None = None,
    cut: int | None = None,
    screen: Screen | None = None,
) -> Sample:
    """A table sorted by its first predictor, in which `tied` rows repeat an earlier value.

    The response is a number or, if `labelled`, one of two classes. In a made-up table the first
    predictor `suits` a transform and takes only values that `allow` passes, and the response
    tends to step after the first `cut` distinct values. Own data is sampled as it is.

    Responses are made up again until `screen` passes them. For speed it sees whole numbers: each
    value's place in its range, and 1 or 0 for a class.
    """
    if settings.data:
        sample = _real_rows(rng, settings.data, rows, tied, labelled, predictors)
        if screen:
            screen(sample.x, sample.y)
        return sample
    scenario, variables = pick_scenario(rng, predictors, suits)
    first = variables[0]
    places = [place for place in range(first.size) if not allow or allow(first.value(place))]
    require(len(places) >= rows - tied, f"{rows - tied} different values of a predictor")
    distinct = sorted(rng.sample(places, rows - tied))
    chosen = sorted(distinct + [rng.choice(distinct) for _ in range(tied)])
    edge = distinct[cut if cut is not None else rng.integer(1, len(distinct) - 1)]
    high = [(place >= edge) == (first.trend > 0) for place in chosen]

    def attempt() -> list[int]:
        y = _classes(rng, high) if labelled else _numbers(rng, scenario.response.size - 1, high)
        require(first.trend * direction(chosen, y) > 0, "a trend that suits the story")
        if screen:
            screen(chosen, y)
        return y

    heights = retried(attempt, 12)
    response = outcomes(scenario, heights) if labelled else column(scenario.response, heights)
    columns = [column(first, chosen)]
    for other in variables[1:]:
        spots = [rng.integer(0, other.size - 1) for _ in range(rows)]
        if other.trend * direction(spots, heights) < 0:
            spots = [other.size - 1 - spot for spot in spots]
        columns.append(column(other, spots))
    return scenario.sample(columns, response)


def pick_scenario(
    rng: Stream, predictors: int = 1, suits: str = "", rows: int | None = None
) -> tuple[Scenario, list[Variable]]:
    """A scenario and some of its predictors, the first of which suits the transform named.

    `rows` is the size of the whole data set, where the problem states one.
    """
    fitting = _fitting(predictors, suits, rows)
    require(fitting, "a scenario that suits it")
    scenario, first = rng.choice(fitting)
    others = [variable for variable in scenario.predictors if variable is not first]
    return scenario, [first, *rng.sample(others, predictors - 1)]


@per_bank
def _fitting(predictors: int, suits: str, rows: int | None) -> list[tuple[Scenario, Variable]]:
    return [
        (scenario, variable)
        for scenario in scenarios()
        if len(scenario.predictors) >= predictors
        and (rows is None or scenario.rows[0] <= rows <= scenario.rows[1])
        for variable in scenario.predictors
        if not suits or suits in variable.suits or (suits == "affine" and variable.conversions)
    ]


def scenario_of(sample: Sample) -> Scenario | None:
    """The scenario of a made-up sample. For `draw` alone, as a record outlives its scenario."""
    name, alike = sample.predictors[0].name, (s for s in scenarios() if s.story == sample.story)
    return next(
        (s for s in alike if any(v.name == name for v in s.predictors + s.categories)), None
    )


def variable_of(sample: Sample) -> Variable | None:
    """The scenario's description of a made-up sample's first predictor."""
    scenario = scenario_of(sample)
    variables = scenario.predictors if scenario else ()
    return next((v for v in variables if v.name == sample.predictors[0].name), None)


def direction(x: Sequence[int], y: Sequence[int]) -> int:
    """The sign of the covariance: 1 if `y` tends to rise with `x`, and -1 if it tends to fall."""
    scaled = len(x) * sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y)
    return (scaled > 0) - (scaled < 0)


def column(variable: Variable, places: Sequence[int]) -> Column:
    """The variable's values at these places of its range."""
    return Column(variable.name, tuple(map(variable.value, places)), unit=variable.unit)


def outcomes(scenario: Scenario, events: Sequence[int]) -> Column:
    """The scenario's two classes, with the event of interest wherever `events` has a 1."""
    labels = tuple(scenario.outcome.levels[not event] for event in events)
    return Column(scenario.outcome.name, labels=labels)


def _numbers(rng: Stream, top: int, high: Sequence[bool]) -> list[int]:
    noise = rng.integer(2, max(2, top // 3))
    jump = rng.integer(2, top - noise)
    base = rng.integer(0, top - noise - jump)
    places = [base + jump * up + rng.integer(0, noise) for up in high]
    # Nudge a few values, so that the node's mean is one of the variable's own tidy values.
    over = sum(places) % len(places)
    step, count = (-1, over) if 2 * over <= len(places) else (1, len(places) - over)
    movable = [row for row, place in enumerate(places) if 0 <= place + step <= top]
    require(len(movable) >= count, "a tidy mean")
    for row in rng.sample(movable, count):
        places[row] += step
    return places


def _classes(rng: Stream, high: Sequence[bool]) -> list[int]:
    return [int(up != rng.chance(0.2)) for up in high]


def _real_rows(
    rng: Stream, data: OwnData, rows: int, tied: int, labelled: bool, predictors: int
) -> Sample:
    kind = "classes" if labelled else "numbers"
    require(bool(data.response.labels) == labelled, f"a response that holds {kind}")
    numeric = {k: n for k, n in enumerate(data.distinct) if data.predictors[k].values}
    needed = "a numeric predictor" if predictors == 1 else f"{predictors} numeric predictors"
    require(len(numeric) >= predictors, needed)
    varied = [k for k, count in numeric.items() if count >= rows - tied]
    require(varied, f"{rows - tied} different values of a predictor")
    first = rng.choice(varied)
    others = rng.sample((k for k in numeric if k != first), predictors - 1)
    columns = [data.predictors[k] for k in (first, *others)]
    x = columns[0].values
    groups: dict[Rational, list[int]] = {}
    # A few hundred rows hold enough ties, and keep a draw quick on a large file.
    for row in real_pool(rng, data, (40 if tied else 8) * rows):
        groups.setdefault(x[row], []).append(row)
    require(len(groups) >= rows - tied, f"{rows - tied} different values of a predictor")
    kept = rng.sample(groups.values(), rows - tied)
    repeats = [row for group in kept for row in group[1:]]
    require(len(repeats) >= tied, "rows that share a predictor value")
    chosen = [group[0] for group in kept] + rng.sample(repeats, tied)
    return real_sample(data, columns, chosen).in_order()


def real_pool(rng: Stream, data: OwnData, draws: int) -> list[int]:
    """Different rows in random order, from two or three classes alike, however rare one is."""
    classes = data.rows_by_class
    kept = rng.sample(classes, min(len(classes), rng.integer(2, 3)))
    return list(dict.fromkeys(rng.choice(rng.choice(kept)) for _ in range(draws)))


def real_sample(data: OwnData, columns: Sequence[Column], chosen: Sequence[int]) -> Sample:
    """The chosen rows of some of a file's predictors."""
    source = f"the data set {data.name}" if data.name else "a real data set"
    story = f"The rows below come from {source}."
    response = data.response.take(chosen)
    require(len(set(response.cells)) > 1, "a response that varies")
    return Sample(tuple(c.take(chosen) for c in columns), response, story)
