"""One round of boosting: a stump fitted to residuals, or an AdaBoost reweighting."""

from itertools import islice
from math import fsum, lcm

from msgspec import structs
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Number,
    Redraw,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    named,
    require,
    wrong_line,
)
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.hidden_ensembles import boost, grow
from treedrill.problems.shared.reweighting import draw_weights, reweighting
from treedrill.problems.shared.scans import score_splits
from treedrill.trees.ensembles import boosting_round
from treedrill.trees.exact import Exact, highest, mean, ratio, total
from treedrill.trees.splits import scan
from treedrill.trees.table import Table

_MOST_ROUNDS = 12


class Level(BaseLevel, frozen=True):
    """AdaBoost has two rows more."""

    rows: int
    asks: tuple[str, ...]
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
    rows, later = settings.level.rows, settings.case == "later-round"
    place, rate = settings.steady("place").integer(0, rows - 2), ratio(rng.integer(2, 6), 10)
    step = rng.choice([k for k in range(rows - 1) if k != place]) if later else place
    sample = draw_sample(rng, settings, rows, cut=step + 1)
    y = sample.response.values
    fitted: tuple[Rational, ...] = ()
    if later:
        # Where the threshold is a part of its own, it must be as often in one place as another.
        places = {place} if settings.style == "free" else set(range(rows - 1)) - {step}
        rate, fitted, place = _earlier_fit(rng, sample, places, settings.conventions)
    # A constant start moves every residual alike, and so leaves the best split where it is.
    residuals = [a - b for a, b in zip(y, fitted, strict=True)] if later else y
    splits = scan(sample.x, residuals)
    best, runner_up = splits[place], min(s.estimate for s in splits if s is not splits[place])
    require(0 < 1.03 * best.estimate < runner_up, "a clear best split in a random place")
    require(not later or not scan(sample.x, y)[place].best, "residuals that change the split")
    leaves = [mean(residuals[row] for row in child) for child in best.children]
    require(settings.data or all(10 % leaf.q == 0 for leaf in leaves), "tidy leaves")
    row, other = rng.shuffled([rng.choice(child) for child in best.children])
    return Given(sample, row, draw_ask(settings, ["weight", "alpha"]), other, rate, fitted)


def _earlier_fit(
    rng: Stream, sample: Sample, places: set[int], conventions: Conventions
) -> tuple[Rational, tuple[Rational, ...], int]:
    """A shrinkage, its fit as y is rounded, and the place of the next cut, among `places`."""
    grid = lcm(*(value.q for value in sample.response.values))
    x, y = [list(map(float, sample.x))], [int(grid * value) for value in sample.response.values]
    start = sum(y) / len(y) if conventions.boosting_start == "mean" else 0
    for tenths in rng.shuffled(range(2, 7)):
        for _, fitted in islice(boost(x, y, start, tenths / 10, 1), 1, _MOST_ROUNDS):
            residuals = [value - round(fit) for value, fit in zip(y, fitted, strict=True)]
            leaves = grow(x, residuals, range(len(y)), 1).children
            tidy = all(leaf.mean and round(10 * leaf.mean, 6).is_integer() for leaf in leaves)
            place = len(leaves[0].rows) - 1 if leaves else -1
            if tidy and place in places and len(set(residuals)) > 3:
                return ratio(tenths, 10), tuple(ratio(round(fit), grid) for fit in fitted), place
    raise Redraw("a later stump in a random place")


def _weighted(rng: Stream, settings: Settings[Level]) -> Given:
    rows = settings.level.rows + 2
    sample = draw_sample(rng, settings, rows, labelled=True)
    require(len(sample.response.classes) == 2, "two classes")
    if not settings.data:
        # The class changes three times or more along x, so that no stump separates the classes.
        changes = rng.sample(range(1, rows), rng.integer(3, 4))
        classes = rng.shuffled(sample.response.classes)
        labels = tuple(classes[sum(at <= row for at in changes) % 2] for row in range(rows))
        sample = structs.replace(sample, response=Column(sample.response.name, labels=labels))
    weights, row = draw_weights(rng, sample, settings.steady("missed").chance(0.6))
    ask = draw_ask(settings, ["prediction", "residual", "error-after"])
    return Given(sample, row, ask, weights=weights, stump_given=settings.level.stump_given)


def solve(given: Given) -> Solution:
    sample, rows = given.sample, given.sample.rows
    require(0 <= given.row < rows and 0 <= given.other < rows, "rows that are in the table")
    require(len(set(sample.x)) == rows, "a different predictor value in each row")
    if given.weights:
        parts, lines, values = reweighting(sample, given.weights, given.row)
        conventions = []
    else:
        parts, lines, values = _regression(given)
        conventions = [] if given.fitted else ["boosting-start"]
        conventions += ["midpoints"] if given.colleague else []
    single = named([*parts, wrong_line(given, lines)], given.ask)
    return Solution(parts, single, values, conventions, {"rows": rows})


def _regression(given: Given) -> tuple[list[Number], list[Number], dict[str, object]]:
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

    steps = [leaf(best.split.children, row, residuals) for row in range(len(y))]

    def leaves(row: int) -> dict[str, Exact]:
        """What a student may take for the stump's value."""
        return {
            "fitted-to-responses": leaf(on_y.children, row, y),
            "own-residual": residuals[row],
            "other-leaf": best.left.mean + best.right.mean - steps[row],
            "worst-split": leaf(worst.split.children, row, residuals),
        }

    def updates(row: int) -> dict[str, Exact]:
        old, step = fitted[row], steps[row]
        return {
            "shrinkage-dropped": old + step,
            "old-fit-dropped": rate * step,
            "complement-of-shrinkage": old + (1 - rate) * step,
            "step-subtracted": old - rate * step,
        }

    def fits(row: int) -> dict[str, Exact]:
        found = updates(row) | {k: fitted[row] + rate * value for k, value in leaves(row).items()}
        if not given.fitted:
            other = mean(y) - start
            found["wrong-start"] = other + rate * (steps[row] + start - other)
        return found

    def new_fit(r: Rounding, row: int) -> float:
        return r(r(fitted[row]) + r(float(rate) * r(steps[row])))

    def at(row: int) -> dict[Exact, Exact]:
        """The row's stump value under each threshold."""
        return {c.threshold: leaf(c.split.children, row, residuals) for c in candidates}

    row, other, after = given.row, given.other, result.next_residuals
    wrong = {name: y[other] - fit for name, fit in fits(other).items()}
    moved = {k: {t: fitted[k] + rate * step for t, step in at(k).items()} for k in (row, other)}
    threshold = Number(
        "threshold",
        best.threshold,
        {"fitted-to-responses": on_y.threshold, "largest-score": worst.threshold},
        among=[candidate.threshold for candidate in candidates],
        low=None,
        weight=2,
        room=7,
        conventions=["midpoints"],
    )
    parts = [
        threshold,
        Number(
            "prediction",
            result.fitted[row],
            fits(row),
            low=0 if min(y) >= 0 else None,
            working=lambda r: new_fit(r, row),
            follows={"threshold": moved[row]},
        ),
        Number(
            "residual",
            after[other],
            wrong | {"sign-reversed": -after[other]},
            low=None,
            working=lambda r: float(y[other]) - new_fit(r, other),
            follows={"threshold": {t: y[other] - fit for t, fit in moved[other].items()}},
        ),
    ]
    squares = total(value**2 for value in after)
    if given.ask == "error-after":
        each = [fits(k) for k in range(len(y))]
        sums = {name: total((y[k] - f[name]) ** 2 for k, f in enumerate(each)) for name in wrong}

        def working(r: Rounding) -> float:
            return fsum(r((float(value) - new_fit(r, k)) ** 2) for k, value in enumerate(y))

        parts.append(Number("error-after", squares, sums, room=5, working=working))
    update = {"leaf": lambda value: fitted[row] + rate * value}
    own = {name: leaves(row)[name] for name in ("own-residual", "other-leaf")}
    less = {"prediction": lambda fit: y[row] - fit}
    lines = [
        threshold,
        Number("leaf", steps[row], own, low=None, follows={"threshold": at(row)}),
        Number("prediction", result.fitted[row], updates(row), low=None, follows=update),
        Number("left-over", after[row], {"sign-reversed": -after[row]}, low=None, follows=less),
    ]
    values = {"fitted": fitted, "round": result, "candidates": candidates, "best": best}
    return parts, lines, values | {"squares": squares, "steps": steps}
