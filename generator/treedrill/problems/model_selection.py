"""Choose a tree's flexibility on validation rows, and report its error on test rows."""

from itertools import pairwise
from math import gcd
from operator import add
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Data,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
    Redraw,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.problems.shared.hidden import Rows, draw_hidden, grow, leaves_of, wrong_rows
from treedrill.problems.shared.mislabelled import Noisy, draw_noisy, solve_noisy
from treedrill.problems.shared.validation_curves import falls_and_rises, first_dip
from treedrill.trees.exact import Exact, lowest, mean, ratio

_LEAF_SIZES = (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 40, 60, 80)
# How many ways of dividing the held-out rows are tried, and how many rows go together.
_DIVISIONS, _RUN = 40, 10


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
    """Either `trials` or `noisy`. `ask` names the five-choice part.

    With `brief`, free response on `noisy` has the pure tree's errors only if `ask` names them.
    """

    trials: Trials | None = None
    noisy: Noisy | None = None
    ask: str = "report"
    brief: bool = False


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, settings.ask(usual=["gap", "setting", "report"])
    if settings.case == "mislabelled-row":
        return Given(noisy=draw_noisy(rng, level.rows), ask=ask, brief=True)
    rows = rng.choice(level.sizes)
    data = draw_hidden(rng, sum(rows), sum(rows) * rng.integer(35, 50) // 100, effects=8, noise=2)
    seen = data.block(0, rows[0])
    if settings.case == "depth":
        first = rng.integer(1, 2)
        values = list(range(first, first + level.trees))
        deepest = grow(data, seen, depth=values[-1], min_leaf=1)
        trees = [leaves_of(deepest, depth) for depth in values]
    else:
        # The ends must be far enough out to overfit and to underfit.
        between = sorted(rng.sample(_LEAF_SIZES[2:-2], level.trees - 2))
        values = [rng.choice(_LEAF_SIZES[:2]), *between, rng.choice(_LEAF_SIZES[-2:])]
        trees = [leaves_of(grow(data, seen, min_leaf=size)) for size in values]
    wrong = [wrong_rows(data, leaves) for leaves in trees]

    def errors(part: Rows) -> tuple[int, ...]:
        return tuple((each & part).bit_count() for each in wrong)

    training = errors(seen)
    falling = training if settings.case == "depth" else training[::-1]
    require(all(a >= b for a, b in pairwise(falling)), "training errors that fall")
    # Dividing the held-out rows afresh is quicker than growing other trees.
    run = gcd(_RUN, *rows)
    runs = [data.block(start, start + run) for start in range(rows[0], sum(rows), run)]
    for _ in range(_DIVISIONS):
        held = sum(rng.sample(runs, rows[1] // run))
        if not falls_and_rises(validation := errors(held), rows[1]):
            continue
        test, (best, *tied) = errors(data.everything ^ seen ^ held), lowest(validation)
        distinct = test[best] * rows[1] != validation[best] * rows[2]
        # A whole point, so that the best test rate differs from the key however they are rounded.
        tempting = 100 * (test[best] - min(test)) >= rows[2]
        if ask == "peeking":
            tempting = tempting and len(lowest(test)) == 1
        elif ask == "gap":
            # A gap below zero would warn a student who took the wrong end of the table.
            tempting = settings.case == "depth" or validation[-1] * rows[0] > training[-1] * rows[1]
        if not tied and distinct and tempting:
            story = data.scenario.outcome.name, data.scenario.story, data.scenario.nouns
            table = training, validation, test
            return Given(Trials(settings.case, tuple(values), rows, *table, *story), ask=ask)
    raise Redraw("validation errors that fall and rise, and a test set that favors another")


def solve(given: Given) -> Solution:
    if given.noisy:
        parts, values = solve_noisy(given.noisy)
        work = {"size": given.noisy.training.rows}
        usual = ["region", "small-errors"] if given.brief else None
        return Solution.posed(given, parts, values, ["midpoints"], work, usual=usual)
    trials = require(given.trials, "either trials or a noisy table")
    parts, values = _solve_trials(trials, given.ask)
    return Solution.posed(given, parts, values, work={"size": len(trials.values)})


def _solve_trials(trials: Trials, ask: str) -> tuple[list[Part], dict[str, object]]:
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
    closest = lowest(gaps)[0]
    picked = {
        "training-minimum": fitted,
        "test-minimum": peeked,
        "smallest-gap": closest,
        "errors-pooled": lowest(map(sum, zip(*columns, strict=True)))[0],
        "held-out-pooled": lowest(map(add, *columns[1:]))[0],
    }
    settings: dict[str, Any] = {name: trials.values[row] for name, row in picked.items()}
    settings["first-rise"] = first_dip(trials.values, validation)
    more = trials.validation[flexible] - trials.training[flexible]
    _, validation_rows, test_rows = trials.rows
    wrong_gaps = {
        # Nobody doubts which depth is the most flexible.
        "wrong-end": gaps[-1 - flexible] if trials.setting == "min-leaf" else None,
        "one-divisor": [ratio(100 * more, rows) for rows in trials.rows[:2]],
        "counts-subtracted": more,
        "test-gap": test[flexible] - training[flexible],
        "chosen-gap": gaps[best],
        "next-tree": gaps[flexible - 1 if flexible else 1],
        "validation-alone": validation[flexible],
    }
    gap = _difference("gap", validation[flexible], training[flexible], wrong_gaps)
    pooled = trials.validation[best] + trials.test[best]
    wrong_rates = {
        "validation-reported": validation[best],
        "test-minimum": test[peeked],
        "training-minimum": test[fitted],
        "training-reported": training[best],
        "smallest-gap": test[closest],
        "wrong-divisor": ratio(100 * trials.test[best], validation_rows),
        "test-averaged": mean(test),
        "sets-pooled": ratio(100 * pooled, validation_rows + test_rows),
    }
    after = {"setting": dict(zip(trials.values, test, strict=True))}
    parts: list[Part] = [
        gap,
        Number("setting", trials.values[best], settings, places=0, among=trials.values, room=1),
        Number("report", test[best], wrong_rates, 1, high=100, percent=True, follows=after, room=2),
        Explain("roles", weight=2),
    ]
    if ask == "peeking":
        fewer = trials.test[best] - trials.test[peeked]
        mistakes = {
            "against-validation": abs(test[peeked] - validation[best]),
            "validation-optimism": test[best] - validation[best],
            "validation-compared": validation[peeked] - validation[best],
            "counts-subtracted": fewer,
            "flexible-compared": test[flexible] - test[peeked],
            "own-validation": abs(validation[peeked] - test[peeked]),
            "wrong-divisor": ratio(100 * fewer, validation_rows),
        }
        require(test[best] - test[peeked] >= 1, "a test set that clearly favors another tree")
        parts.insert(-1, _difference("peeking", test[best], test[peeked], mistakes))
    return parts, {"best": best, "peeked": peeked, "flexible": flexible}


def _difference(name: str, high: Exact, low: Exact, mistakes: Mistakes) -> Number:
    """Of two rates, in percentage points."""
    return Number(
        name,
        high - low,
        mistakes,
        1,
        room=2,
        percentage_points=True,
        working=lambda r: r(high) - r(low),
    )
