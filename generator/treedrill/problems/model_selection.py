"""Choose a tree's flexibility on validation rows, and report its error on test rows."""

from treedrill.authoring import (
    BaseLevel,
    Data,
    Explain,
    Givens,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    pick_scenario,
    require,
)
from treedrill.problems.shared.mislabelled import Noisy, draw_noisy, solve_noisy
from treedrill.trees.exact import lowest, ratio

_LEAF_SIZES = (2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100)


class Level(BaseLevel, frozen=True):
    trees: int
    rows: int
    sizes: tuple[tuple[int, int, int], ...]


class Trials(Data, frozen=True):
    """The errors of one tree for each value of `setting`, which is "depth" or "min-leaf".

    `rows` are the sizes of the training, validation and test sets.
    """

    setting: str
    values: tuple[int, ...]
    rows: tuple[int, int, int]
    training: tuple[int, ...]
    validation: tuple[int, ...]
    test: tuple[int, ...]
    response: str = "the class"
    story: str = ""
    nouns: str = "observations"


class Given(Givens, frozen=True):
    """Either `trials` or `noisy`. `ask` names the five-choice part."""

    trials: Trials | None = None
    noisy: Noisy | None = None
    ask: str = "report"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    if settings.case == "mislabelled-row":
        return Given(noisy=draw_noisy(rng, level.rows), ask="region")
    trees, rows = level.trees, rng.choice(level.sizes)
    # Error rates in thousandths, from the stiffest tree to the most flexible.
    best = rng.integer(1, trees - 2)
    validation = [rng.integer(110, 220)] * trees
    for k in (*range(best - 1, -1, -1), *range(best + 1, trees)):
        validation[k] = validation[k + 1 if k < best else k - 1] + rng.integer(8, 30)
    training = [validation[0] - rng.integer(5, 20)]
    for k in range(1, trees):
        fall = max(validation[k - 1] - validation[k], 0) + rng.integer(5, 20)
        training.append(training[-1] - fall)
    require(training[-1] > 5, "some training error")
    test = [rate + rng.integer(-15, 35) for rate in validation]
    columns = [
        [rate * size // 1000 for rate in rates]
        for rates, size in zip((training, validation, test), rows, strict=True)
    ]
    require(min(columns[2]) < columns[2][best], "a test set that favours another tree")
    require(columns[2][best] * rows[1] != columns[1][best] * rows[2], "two different estimates")
    if settings.case == "depth":
        first = rng.integer(1, 3)
        values = list(range(first, first + trees))
    else:
        values = sorted(rng.sample([k for k in _LEAF_SIZES if 8 * k <= rows[0]], trees))
        columns = [errors[::-1] for errors in columns]
    scenario, _ = pick_scenario(rng)
    story = scenario.outcome.name, scenario.story, scenario.nouns
    errors = tuple(columns[0]), tuple(columns[1]), tuple(columns[2])
    ask = settings.steady("ask").choice(["report", "report", "setting"])
    return Given(Trials(settings.case, tuple(values), rows, *errors, *story), ask=ask)


def solve(given: Given) -> Solution:
    if given.noisy:
        parts, values = solve_noisy(given.noisy)
        conventions, size = ["midpoints"], given.noisy.training.rows
    else:
        require(given.trials, "either trials or a noisy table")
        assert given.trials
        parts, values = _solve_trials(given.trials)
        conventions, size = [], len(given.trials.values)
    require(given.ask in [part.name for part in parts], "a part that its givens can answer")
    return Solution(parts, named(parts, given.ask), values, conventions, {"size": size})


def _solve_trials(trials: Trials) -> tuple[list[Part], dict[str, object]]:
    columns = trials.training, trials.validation, trials.test
    require({*map(len, columns)} == {len(trials.values)}, "three errors for each tree")
    training, validation, test = (
        [ratio(100 * count, rows) for count in errors]
        for errors, rows in zip(columns, trials.rows, strict=True)
    )
    best, *tied = lowest(validation)
    require(not tied, "one lowest validation error")
    fitted, peeked = lowest(training)[0], lowest(test)[0]
    flexible = trials.values.index((max if trials.setting == "depth" else min)(trials.values))
    gaps = [held - seen for held, seen in zip(validation, training, strict=True)]
    closest, summed = lowest(gaps)[0], lowest(map(sum, zip(*columns, strict=True)))[0]
    parts: list[Part] = [
        Number(
            "gap",
            gaps[flexible],
            {
                "wrong-end": gaps[len(gaps) - 1 - flexible],
                "counts-subtracted": trials.validation[flexible] - trials.training[flexible],
                "test-gap": test[flexible] - training[flexible],
            },
            places=1,
            room=2,
            percentage_points=True,
            working=lambda r: r(validation[flexible]) - r(training[flexible]),
        ),
        Number(
            "setting",
            trials.values[best],
            {
                "training-minimum": trials.values[fitted],
                "test-minimum": trials.values[peeked],
                "smallest-gap": trials.values[closest],
                "errors-pooled": trials.values[summed],
            },
            places=0,
            among=trials.values,
            room=1,
        ),
        Number(
            "report",
            test[best],
            {
                "validation-reported": validation[best],
                "test-minimum": test[peeked],
                "training-minimum": test[fitted],
                "training-reported": training[best],
                "smallest-gap": test[closest],
                "wrong-divisor": ratio(100 * trials.test[best], trials.rows[1]),
                "test-averaged": sum(test) / len(test),
                "test-maximum": max(test),
            },
            places=1,
            high=100,
            percent=True,
            room=2,
        ),
        Explain("roles", weight=2),
    ]
    rates = {"training": training, "validation": validation, "test": test}
    return parts, {**rates, "best": best, "peeked": peeked, "flexible": flexible}
