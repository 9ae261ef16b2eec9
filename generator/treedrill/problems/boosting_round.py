"""One round of boosting: a stump fitted to residuals, or an AdaBoost reweighting."""

from collections.abc import Callable
from itertools import islice
from math import fsum, lcm
from typing import Any

from msgspec import structs
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Column,
    Givens,
    Later,
    Mistakes,
    Number,
    Redraw,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    require,
)
from treedrill.authoring.samples import direction
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.hidden import Points, grow
from treedrill.problems.shared.hidden_ensembles import TENTHS, boost
from treedrill.problems.shared.reweighting import draw_weights, reweighting
from treedrill.problems.shared.scans import Scored, score_splits
from treedrill.trees.exact import Exact, mean, ratio, sort_keys, total
from treedrill.trees.splits import scan

Rule = Callable[[Exact], Exact]
_MOST_ROUNDS = 12


class Level(BaseLevel, frozen=True):
    """AdaBoost has two rows more."""

    rows: int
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
    place, rate = settings.steady("place").integer(0, rows - 2), ratio(rng.choice(TENTHS), 10)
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
    return Given(sample, row, settings.ask(), other, rate, fitted)


def _earlier_fit(
    rng: Stream, sample: Sample, places: set[int], conventions: Conventions
) -> tuple[Rational, tuple[Rational, ...], int]:
    """A shrinkage, its fit as y is rounded, and the place of the next cut, among `places`."""
    grid = lcm(*(value.q for value in sample.response.values))
    x, y = [list(map(float, sample.x))], [int(grid * value) for value in sample.response.values]
    start = sum(y) / len(y) if conventions.boosting_start == "mean" else 0
    seen = set()
    for tenths in rng.shuffled(TENTHS):
        for _, fitted in islice(boost(x, y, start, tenths / 10, 2), 1, _MOST_ROUNDS):
            residuals = tuple(value - round(fit) for value, fit in zip(y, fitted, strict=True))
            if max(residuals) - min(residuals) < 3:
                break
            if residuals in seen or len(set(residuals)) < 4:
                continue
            seen.add(residuals)
            leaves = grow(Points(x, residuals), leaves=2, min_leaf=1).children
            place = leaves[0].n - 1
            if place in places and all(f.total and 10 * f.total % f.n == 0 for f in leaves):
                return ratio(tenths, 10), tuple(ratio(round(fit), grid) for fit in fitted), place
    raise Redraw("a later stump in a random place")


def _weighted(rng: Stream, settings: Settings[Level]) -> Given:
    rows = settings.level.rows + 2
    sample = draw_sample(rng, settings, rows, labelled=True)
    require(len(sample.response.classes) == 2, "two classes")
    if not settings.data:
        # The class changes three times or more along x, so that no stump separates the classes.
        changes = rng.sample(range(1, rows), rng.integer(3, 4))
        codes = [sum(at <= row for at in changes) % 2 for row in range(rows)]
        # The drawn classes follow the story's trend, and these are to follow it too.
        classes, x = sample.response.classes, sort_keys(sample.x)
        trend = direction(x, list(map(classes.index, sample.y))) * direction(x, codes)
        require(trend, "a trend that suits the story")
        labels = tuple(classes[::trend][code] for code in codes)
        sample = structs.replace(sample, response=Column(sample.response.name, labels=labels))
    weights, row = draw_weights(rng, sample, settings.steady("missed").chance(0.6))
    ask = settings.ask()
    return Given(sample, row, ask, weights=weights, stump_given=settings.level.stump_given)


def solve(given: Given) -> Solution:
    sample, rows = given.sample, given.sample.rows
    require(0 <= given.row < rows and 0 <= given.other < rows, "rows that are in the table")
    require(len(set(sample.x)) == rows, "a different predictor value in each row")
    if not given.weights:
        return _regression(given)
    parts, lines, values = reweighting(sample, given.weights, given.row, given.stump_given)
    return Solution.posed(given, parts, values, work={"rows": rows}, lines=lines)


def _regression(given: Given) -> Solution:
    x, y, rate = given.sample.x, given.sample.response.values, given.shrinkage
    require(len(y) > 1 and len(given.fitted) in (0, len(y)), "a number and a fit for each row")
    start = mean(y) if given.conventions.boosting_start == "mean" else Rational(0)
    fitted = given.fitted or (start,) * len(y)
    residuals = [a - b for a, b in zip(y, fitted, strict=True)]
    candidates = score_splits(x, residuals, Conventions())
    ranked = sorted(candidates, key=lambda each: each.total)
    best, worst = ranked[0], max(candidates, key=lambda each: each.total)
    require(sum(c.best for c in candidates) == 1, "a single best split")
    require(best.left.mean and best.right.mean, "leaves that are not 0")
    on_y = next(c for c in score_splits(x, y, Conventions()) if c.best)

    def leaf(stump: Scored, row: int) -> Exact:
        return stump.leaf(x[row]).mean

    rows, row, other = range(len(y)), given.row, given.other
    steps = [leaf(best, k) for k in rows]
    new = [fitted[k] + rate * steps[k] for k in rows]
    after = [y[k] - new[k] for k in rows]

    def leaves(k: int) -> dict[str, Exact]:
        """What a student may take for the stump's value."""
        return {
            "fitted-to-responses": leaf(on_y, k),
            "own-residual": residuals[k],
            "other-leaf": best.left.mean + best.right.mean - steps[k],
            "second-split": leaf(ranked[:2][-1], k),
            "leaf-summed": best.leaf(x[k]).sum,
            "worst-split": leaf(worst, k),
        }

    def updates(k: int) -> dict[str, Exact]:
        return {
            "shrinkage-dropped": fitted[k] + steps[k],
            "old-fit-dropped": rate * steps[k],
            "complement-of-shrinkage": fitted[k] + (1 - rate) * steps[k],
            "step-subtracted": fitted[k] - rate * steps[k],
        }

    def fits(k: int) -> dict[str, Exact]:
        found = updates(k) | {name: fitted[k] + rate * value for name, value in leaves(k).items()}
        if not given.fitted:
            wrong = mean(y) - start
            found["wrong-start"] = wrong + rate * (steps[k] + start - wrong)
        return found

    def new_fit(r: Rounding, k: int) -> float:
        return r(r(fitted[k]) + r(float(rate) * r(steps[k])))

    def part(name: str, k: int, rule: Rule, own: Mistakes, **more: Any) -> Number:
        """What the rule makes of the row's new prediction."""
        wrong = Later(lambda: {mistake: rule(fit) for mistake, fit in fits(k).items()} | dict(own))
        moved = {c.threshold: rule(fitted[k] + rate * leaf(c, k)) for c in candidates}
        more["follows"] = {"threshold": moved}
        return Number(name, rule(new[k]), wrong, working=lambda r: rule(new_fit(r, k)), **more)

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
    unmoved = {"old-residual": residuals[other], "sign-reversed": -after[other], "other-row": after}

    def error_after() -> Number:
        each = list(map(fits, rows))
        sums = {name: total((y[k] - each[k][name]) ** 2 for k in rows) for name in each[0]}
        sums |= {"old-residual": best.parent.squares, "not-squared": total(map(abs, after))}

        def working(r: Rounding) -> float:
            return fsum(r((float(y[k]) - new_fit(r, k)) ** 2) for k in rows)

        return Number("error-after", total(r**2 for r in after), sums, room=5, working=working)

    def colleague() -> list[Number]:
        own = {name: leaves(row)[name] for name in ("own-residual", "other-leaf", "leaf-summed")}
        cut = {"threshold": {c.threshold: leaf(c, row) for c in candidates}}
        update = {"leaf": lambda value: fitted[row] + rate * value}
        less = {"prediction": lambda fit: y[row] - fit}
        return [
            threshold,
            Number("leaf", steps[row], own, low=None, follows=cut),
            Number("prediction", new[row], updates(row), low=None, follows=update),
            Number("left-over", after[row], {"sign-reversed": -after[row]}, low=None, follows=less),
        ]

    least = 0 if min(y) >= 0 else None
    parts: Builders = {
        "threshold": threshold,
        "prediction": lambda: part("prediction", row, lambda f: f, {"other-row": new}, low=least),
        "residual": lambda: part("residual", other, lambda f: y[other] - f, unmoved, low=None),
        "error-after": error_after,
    }
    values = {"fitted": fitted, "residuals": residuals, "candidates": candidates, "best": best}
    values |= {"steps": steps, "new": new, "after": after}
    conventions = [] if given.fitted else ["boosting-start"]
    conventions += ["midpoints"] if given.colleague else []
    usual, work = ["threshold", "prediction", "residual"], {"rows": len(y)}
    return Solution.posed(given, parts, values, conventions, work, usual=usual, lines=colleague)
