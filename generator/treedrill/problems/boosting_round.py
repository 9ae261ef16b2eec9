"""One round of boosting: a stump fitted to residuals, or an AdaBoost reweighting."""

from math import lcm

from msgspec import structs
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    draw_sample,
    named,
    require,
)
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.reweighting import reweighting, stumps
from treedrill.problems.shared.scans import score_splits
from treedrill.trees.ensembles import adaboost_round, boosting_round
from treedrill.trees.exact import Exact, highest, mean, ratio, total
from treedrill.trees.splits import scan
from treedrill.trees.table import Table
from treedrill.wording.numbers import is_exact


class Level(BaseLevel, frozen=True):
    """AdaBoost has one row more, and weights that are multiples of 1 / `units`."""

    rows: int
    units: int
    stump_given: bool


class Given(Givens, frozen=True):
    """With `weights` the round is AdaBoost's. With no `fitted`, it is a regression's first.

    The new prediction or weight is asked of `row`, and the new residual of `other`.
    """

    sample: Sample
    row: int
    ask: str
    other: int = 0
    shrinkage: Rational = Rational(1)
    fitted: tuple[Rational, ...] = ()
    weights: tuple[Rational, ...] = ()
    stump_given: bool = False


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    if settings.case == "adaboost":
        return _weighted(rng, settings)
    rows = settings.level.rows
    place = settings.steady("place").integer(0, rows - 2)
    later = settings.case == "later-round"
    step = rng.choice([k for k in range(rows - 1) if k != place]) if later else place
    sample = draw_sample(rng, settings, rows, cut=step + 1)
    y = sample.response.values
    fitted = _earlier_fit(rng, y, place) if later else ()
    # A constant start moves every residual alike, and so leaves the best split where it is.
    residuals = [a - b for a, b in zip(y, fitted, strict=True)] if later else y
    if later and not settings.data:
        require(max(residuals) - min(residuals) < max(y) - min(y), "earlier rounds that helped")
    splits = scan(sample.x, residuals)
    best, runner_up = splits[place], min(s.estimate for s in splits if s is not splits[place])
    require(0 < 1.03 * best.estimate < runner_up, "a clear best split in a random place")
    require(not later or not scan(sample.x, y)[place].best, "residuals that change the split")
    leaves = [mean(residuals[row] for row in child) for child in best.children]
    require(settings.data or all(10 % leaf.q == 0 for leaf in leaves), "tidy leaves")
    row, other = rng.shuffled([rng.choice(child) for child in best.children])
    ask = settings.steady("ask").choice(["prediction", "residual"])
    return Given(sample, row, ask, other, ratio(rng.choice([1, 2, 3, 4, 6]), 10), fitted)


def _earlier_fit(rng: Stream, y: tuple[Rational, ...], place: int) -> tuple[Rational, ...]:
    """Predictions on the data's grid, whose residuals tend to change sign after row `place`."""
    grid, low, sign = lcm(*(value.q for value in y)), min(y), rng.choice([1, -1])
    unit = ratio(max(1, int((max(y) - low) * grid) // 12), grid)
    misses = [rng.choice([-1, 1, 2, 3, 4]) * (sign if k <= place else -sign) for k in range(len(y))]
    return tuple(max(low, value - miss * unit) for value, miss in zip(y, misses, strict=True))


def _weighted(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    rows = level.rows + 1
    sample = draw_sample(rng, settings, rows, labelled=True)
    require(len(sample.response.classes) == 2, "two classes")
    if not settings.data:
        # The class changes three times or more along x, so that no stump separates the classes.
        changes = rng.sample(range(1, rows), rng.integer(3, 4))
        classes = rng.shuffled(sample.response.classes)
        labels = tuple(classes[sum(at <= row for at in changes) % 2] for row in range(rows))
        sample = structs.replace(sample, response=Column(sample.response.name, labels=labels))
    units = rng.composition(level.units, rows, max(1, level.units // 20))
    weights = tuple(ratio(unit, level.units) for unit in units)
    best = min(stumps(sample, weights), key=lambda stump: stump.error)
    require(len(best.wrong) > 1 and best.error <= ratio(2, 5), "a useful stump with several errors")
    missed = settings.steady("missed").chance(0.6)
    row = rng.choice([row for row in range(rows) if (row in best.wrong) == missed])
    new = adaboost_round(weights, best.wrong).weights[row]
    require(new.q >= 7 and not is_exact(new, 3), "even work")
    require(clear_of_rounding(new, 3), "an answer clear of rounding")
    return Given(sample, row, "weight", weights=weights, stump_given=level.stump_given)


def solve(given: Given) -> Solution:
    sample, rows = given.sample, given.sample.rows
    require(0 <= given.row < rows and 0 <= given.other < rows, "rows that are in the table")
    require(len(set(sample.x)) == rows, "a different predictor value in each row")
    if given.weights:
        parts, values = reweighting(sample, given.weights, given.row)
        conventions = [] if given.stump_given else ["midpoints"]
    else:
        parts, values = _regression(given)
        conventions = ["midpoints"] + ["boosting-start"] * (not given.fitted)
    return Solution(parts, named(parts, given.ask), values, conventions, {"rows": rows})


def _regression(given: Given) -> tuple[list[Number], dict[str, object]]:
    x, y, rate = given.sample.x, given.sample.response.values, given.shrinkage
    require(len(y) > 1 and len(given.fitted) in (0, len(y)), "a number and a fit for each row")
    start = mean(y) if given.conventions.boosting_start == "mean" else Rational(0)
    fitted = given.fitted or (start,) * len(y)
    result = boosting_round(Table({"x": x}, y), fitted, rate)
    residuals = result.residuals
    candidates = score_splits(x, residuals, Conventions())
    winners = [candidate for candidate in candidates if candidate.best]
    require(len(winners) == 1, "a single best split")
    best, worst = winners[0], candidates[highest(c.total for c in candidates)[0]]
    on_y = next(split for split in scan(x, y) if split.best)
    require(best.left.mean and best.right.mean, "leaves that are not 0")

    def leaf(children: tuple[tuple[int, ...], ...], row: int, column: tuple[Exact, ...]) -> Exact:
        return mean(column[k] for k in next(child for child in children if row in child))

    def fits(row: int) -> dict[str, Exact]:
        old, own = fitted[row], leaf(best.split.children, row, residuals)
        found = {
            "shrinkage-dropped": old + own,
            "fitted-to-responses": old + rate * leaf(on_y.children, row, y),
            "own-residual": old + rate * residuals[row],
            "other-leaf": old + rate * (best.left.mean + best.right.mean - own),
            "old-fit-dropped": rate * own,
            "not-updated": old,
            "worst-split": old + rate * leaf(worst.split.children, row, residuals),
            "complement-of-shrinkage": old + (1 - rate) * own,
        }
        if not given.fitted:
            other = mean(y) - start
            found["wrong-start"] = other + rate * (own + start - other)
        return found | ({"step-subtracted": old - rate * own} if old else {})

    def new_fit(r: Rounding, row: int) -> float:
        step = r(leaf(best.split.children, row, residuals))
        return r(r(fitted[row]) + r(float(rate) * step))

    after = result.next_residuals[given.other]
    wrong = {name: y[given.other] - fit for name, fit in fits(given.other).items()}
    parts = [
        Number(
            "threshold",
            best.threshold,
            {"fitted-to-responses": on_y.threshold, "largest-score": worst.threshold},
            among=[candidate.threshold for candidate in candidates],
            low=None,
            weight=2,
            room=7,
        ),
        Number(
            "prediction",
            result.fitted[given.row],
            fits(given.row),
            low=0 if min(y) >= 0 else None,
            working=lambda r: new_fit(r, given.row),
        ),
        Number(
            "residual",
            after,
            wrong | {"sign-reversed": -after},
            low=None,
            working=lambda r: float(y[given.other]) - new_fit(r, given.other),
        ),
    ]
    squares = [total(r**2 for r in column) for column in (residuals, result.next_residuals)]
    values = {"fitted": fitted, "round": result, "candidates": candidates, "best": best}
    return parts, values | {"squares": squares}
