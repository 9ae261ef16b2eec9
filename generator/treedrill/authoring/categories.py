"""Drawing a hand-sized table of categorical predictors, made up or from a course's own data."""

from collections.abc import Sequence

from treedrill.authoring.columns import Column, OwnData, Sample
from treedrill.authoring.givens import require, retried
from treedrill.authoring.samples import (
    direction,
    outcomes,
    pick_scenario,
    real_pool,
    real_sample,
)
from treedrill.authoring.settings import BaseLevel, Settings
from treedrill.authoring.stream import Stream

_MOST_LEVELS = 4
# The share of rows whose class goes against their level.
_NOISE = 0.22


def draw_categories(
    rng: Stream, settings: Settings[BaseLevel], rows: int, levels: Sequence[int]
) -> Sample:
    """A labelled table with a categorical predictor for each number of `levels`.

    In a made-up table the class tends to follow the first predictor. Real predictors have as many
    levels as they happen to, up to four, and there are fewer of them if the file has fewer.
    """
    if settings.data:
        return _real_rows(rng, settings.data, rows, len(levels))
    scenario, _ = pick_scenario(rng)
    spare, chosen, columns = list(scenario.categories), [], []
    for count in levels:
        fit = [category for category in spare if len(category.levels) == count]
        require(fit, f"a scenario with a category of {count} levels")
        category = rng.choice(fit)
        spare.remove(category)
        chosen.append(category)
        sizes = rng.composition(rows, count, least=min(2, (rows - 1) // count))
        cells = [level for level, n in zip(category.levels, sizes, strict=True) for _ in range(n)]
        columns.append(Column(category.name, labels=tuple(rng.shuffled(cells))))
    rising = sorted(rng.shuffled(chosen[0].levels), key=chosen[0].effect)
    prone = rising[(len(rising) + rng.integer(0, 1)) // 2 :]
    effects = [list(map(c.effect, x.labels)) for c, x in zip(chosen, columns, strict=True)]

    def attempt() -> list[int]:
        events = [int((level in prone) != rng.chance(_NOISE)) for level in columns[0].labels]
        require(0 < sum(events) < rows, "rows of both classes")
        require(all(direction(x, events) >= 0 for x in effects), "effects that suit the story")
        return events

    response = outcomes(scenario, retried(attempt))
    return scenario.sample(columns, response)


def _real_rows(rng: Stream, data: OwnData, rows: int, predictors: int) -> Sample:
    require(data.response.labels, "a response that holds classes")
    categorical = [column for column in data.predictors if column.labels]
    require(categorical, "a categorical predictor")
    columns = rng.sample(categorical, min(predictors, len(categorical)))
    pool = real_pool(rng, data, 40 * rows)
    # Of many levels, those met first are kept, which favours the common ones.
    for column in columns:
        kept = list(dict.fromkeys(column.labels[row] for row in pool))[:_MOST_LEVELS]
        pool = [row for row in pool if column.labels[row] in kept]
    require(len(pool) >= rows, f"{rows} rows on which each predictor has at most four levels")
    sample = real_sample(data, columns, pool[:rows])
    require(all(len(column.classes) > 1 for column in sample.predictors), "predictors that vary")
    return sample
