"""Choose a tree's size from cross-validation: by the lowest error, or by the one-SE rule."""

from itertools import pairwise

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    named,
    pick_scenario,
    require,
)
from treedrill.trees.criteria import sse
from treedrill.trees.exact import approximate, lowest, mean, ratio, total
from treedrill.trees.validation import one_standard_error, standard_error


class Level(BaseLevel, frozen=True):
    sizes: int
    folds: int


class Given(Givens, frozen=True):
    """Errors are MSEs, by rising size. What is given is one of:

    `folds` alone: each size's error in each fold.
    `errors` and `best_folds`: each size's mean, and the folds of the size with the lowest.
    `errors` and `spreads`: each size's mean and standard error; plotted if `training` is given.
    """

    sizes: tuple[int, ...]
    folds: tuple[tuple[Rational, ...], ...] = ()
    errors: tuple[Rational, ...] = ()
    best_folds: tuple[Rational, ...] = ()
    spreads: tuple[Rational, ...] = ()
    training: tuple[Rational, ...] = ()
    response: str = "the response"
    story: str = ""
    ask: str = "one-se-size"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, k = settings.case, settings.level.folds
    count = settings.level.sizes + (case != "folds")
    sizes = [rng.integer(2, 3)]
    while len(sizes) < count:
        sizes.append(sizes[-1] + (1 if case == "curve" else rng.choice([1, 1, 2])))
    scenario, _ = pick_scenario(rng)
    ask = (
        settings.steady("ask").choice(["best-error", "best-error", "best-size"])
        if case == "folds"
        else "one-se-size"
    )
    told = Given(tuple(sizes), response=scenario.response.name, story=scenario.story, ask=ask)
    # All is drawn in tenths.
    least, swings = rng.integer(60, 140), _swings(rng, k, 22)
    if case == "folds":
        means = _valley(rng, count, rng.integer(1, count - 2), 0, least, rng.integer(5, 9), 30)
        rows = [[m + a + b for a, b in zip(swings, _swings(rng, k, 9), strict=True)] for m in means]
        luckiest = lowest(map(min, rows))
        require(means.index(least) not in luckiest, "a lowest entry that misleads")
        return replace(told, folds=tuple(map(_tenths, rows)))
    spread = rng.integer(7, 12)
    if case == "standard-error":
        spread = round(approximate(sse(swings) / (k * (k - 1))) ** 0.5)
        require(spread >= 6, "folds that differ")
    best = rng.integer(2, count - 2)
    within = rng.integer(1, min(best, 2))
    means = _valley(rng, count, best, within, least, spread, 45 if case == "curve" else 20)
    told = replace(told, errors=_tenths(means))
    if case == "standard-error":
        return replace(told, best_folds=_tenths([least + swing for swing in swings]))
    spreads = [spread + (m > least) * rng.integer(-1, 1 + (m - least) // 5) for m in means]
    if case == "one-se":
        return replace(told, spreads=_tenths(spreads))
    fitted = [means[0] - spreads[0] - rng.integer(5, spread)]
    for before, after in pairwise(means):
        fitted.append(fitted[-1] - max(before - after, 0) - rng.integer(2, 3))
    return replace(told, spreads=_tenths(spreads), training=_tenths(fitted))


def _valley(
    rng: Stream, count: int, best: int, within: int, least: int, spread: int, clear: int
) -> list[int]:
    """Errors with `within` smaller trees inside the limit. All are `clear` % of an SE from both."""
    inside = sorted(rng.integer(clear, max(clear, 100 - clear)) for _ in range(within))
    left = [*inside, 100 + clear + rng.integer(clear // 3, 30)]
    right = [rng.integer(clear, max(clear, 100 - clear))]
    while len(left) < best:
        left.append(left[-1] + rng.integer(25, 60))
    while len(right) < count - best - 1:
        right.append(max(right[-1] + rng.integer(15, 50), 100 + clear))
    rises = [*reversed(left[:best]), 0, *right]
    return [least + round(spread * rise / 100) for rise in rises]


def _swings(rng: Stream, k: int, most: int) -> list[int]:
    """Deviations that add up to 0."""
    drawn = [rng.integer(-most, most) for _ in range(k)]
    shift, extra = divmod(sum(drawn), k)
    return [value - shift - (place < extra) for place, value in enumerate(drawn)]


def _tenths(values: list[int]) -> tuple[Rational, ...]:
    return tuple(ratio(value, 10) for value in values)


def solve(given: Given) -> Solution:
    sizes = given.sizes
    errors = [mean(row) for row in given.folds] or list(given.errors)
    require(
        len(errors) == len(sizes) and list(sizes) == sorted(set(sizes)), "an error for each size"
    )
    best, *tied = lowest(errors)
    require(not tied, "one lowest error")
    values: dict[str, object] = {"errors": errors, "best": best}
    if given.folds:
        parts = _fold_parts(given, errors, best)
    else:
        require(given.best_folds or len(given.spreads) == len(sizes), "standard errors")
        require(not given.best_folds or mean(given.best_folds) == errors[best], "folds that agree")
        spreads = given.spreads or [standard_error(given.best_folds)] * len(sizes)
        limit, chosen = errors[best] + spreads[best], one_standard_error(errors, spreads)
        require(
            all(abs(approximate(e) - approximate(limit)) > 0.04 for e in errors), "a clear limit"
        )
        parts = _rule_parts(given, errors, list(spreads), best, chosen)
        values |= {"spread": spreads[best], "limit": limit, "chosen": chosen}
        values["squares"] = sse(given.best_folds) if given.best_folds else None
    require(given.ask in [part.name for part in parts], "a part that its givens can answer")
    return Solution(parts, named(parts, given.ask), values, work={"sizes": len(sizes)})


def _fold_parts(given: Given, errors: list[Rational], best: int) -> list[Part]:
    sizes, row = given.sizes, given.folds[best]
    columns = list(zip(*given.folds, strict=True))
    luckiest = lowest(map(min, given.folds))[0]
    size_mistakes = {
        "lowest-entry": sizes[luckiest],
        "largest-tree": sizes[-1],
        "one-fold": [sizes[lowest(column)[0]] for column in columns],
        "smallest-tree": sizes[0],
    }
    error_mistakes = {
        "lowest-entry": min(given.folds[luckiest]),
        "fold-minima": mean(map(min, columns)),
        "lowest-entry-row": errors[luckiest],
        "fold-averaged": min(map(mean, columns)),
        "divided-by-one-less": total(row) / (len(row) - 1),
        "largest-tree": errors[-1],
        "worst-fold": max(row),
        "all-averaged": mean(errors),
        "not-averaged": total(row),
    }
    return [
        Number("best-size", sizes[best], size_mistakes, places=0, among=sizes, room=5),
        Number("best-error", errors[best], error_mistakes, room=1),
        Explain("optimism"),
    ]


def _rule_parts(
    given: Given, errors: list[Rational], spreads: list[Rational], best: int, chosen: int
) -> list[Part]:
    sizes, least, spread = given.sizes, errors[best], spreads[best]

    def within(allowance: Rational) -> list[int]:
        limit = approximate(least) + approximate(allowance)
        return [size for size, e in zip(sizes, errors, strict=True) if approximate(e) <= limit]

    mistakes = {
        "minimum-kept": sizes[best],
        "largest-within": within(spread)[-1],
        "first-outside": sizes[max(chosen - 1, 0)],
        "next-smaller": sizes[max(best - 1, 0)],
        "two-errors": within(2 * spread)[0],
        "training-minimum": sizes[-1] if given.training else None,
        "smallest-tree": sizes[0],
    }
    if given.training:
        wrong = {"training-minimum": sizes[-1], "rule-applied": sizes[chosen]}
        first = Number("best-size", sizes[best], wrong, places=0, among=sizes, room=1)
    elif folds := given.best_folds:
        k = len(folds)
        require(clear_of_rounding(least + spread, 2), "a limit that rounds plainly")
        variance = sse(folds) / (k - 1)
        deviation, half = variance ** ratio(1, 2), ratio(1, 2)
        mistakes["deviation-used"] = within(deviation)[0]
        limits = {
            "deviation-used": least + deviation,
            "divided-by-folds": least + deviation / k,
            "population-variance": least + (sse(folds) / k**2) ** half,
            "root-left-out": least + variance / k,
            "subtracted": least - spread,
            "nothing-added": least,
            "two-errors": least + 2 * spread,
            "error-alone": spread,
        }
        first = Number(
            "limit",
            least + spread,
            limits,
            room=4,
            working=lambda r: r(least) + r(r(r(variance) ** 0.5) / r(k**0.5)),
        )
    else:
        limits = {"subtracted": least - spread, "two-errors": least + 2 * spread}
        first = Number("limit", least + spread, limits, room=1)
    rule = Number("one-se-size", sizes[chosen], mistakes, places=0, among=sizes, room=1)
    return [first, rule, Explain("training" if given.training else "simpler")]
