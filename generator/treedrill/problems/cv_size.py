"""Choose a tree's size from cross-validation: by the lowest error, or by the one-SE rule."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add, sub

from msgspec.structs import asdict, replace
from sympy import Rational, ceiling, sqrt

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    require,
)
from treedrill.problems.shared.validation_curves import Curves, draw_curves, first_dip
from treedrill.trees.criteria import sse
from treedrill.trees.exact import Exact, approximate, compare, lowest, mean, total
from treedrill.trees.validation import one_standard_error, standard_error

_USUAL = ("best-size", "best-error", "limit", "one-se-size")
# The number of folds, where the student does not work through them.
_UNSEEN_FOLDS = 5
# The share of a plot's height to within which the gap between two points can be read.
_READING = Rational(3, 100)


class Level(BaseLevel, frozen=True):
    sizes: int
    folds: int


class Given(Curves, frozen=True):
    """`ask` names the five-choice part. It may be about the tree of size `rival`."""

    ask: str = "one-se-size"
    rival: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, level = settings.case, settings.level
    # As five choices, it would leave the folds unused, or need too fine a reading of the plot.
    unsuited = ["needed-se"] if case != "one-se" and settings.style == "choice" else []
    # In free response, the usual parts already settle the verdict.
    ask = settings.ask(unsuited, [*_USUAL, "verdict"])
    folds = level.folds if case in ("folds", "standard-error") else _UNSEEN_FOLDS
    rule = ask not in ("best-size", "limit", "wrong-line") or settings.style == "free"
    curves = draw_curves(rng, case, level.sizes + (case != "folds"), folds, rule)
    given = Given(**asdict(curves), ask=ask)
    if ask == "needed-fold":
        least = min(map(total, given.folds))
        rows = zip(given.sizes, given.folds, strict=True)
        rivals = [size for size, row in rows if 1 <= total(row) - least < row[-1] / 2]
        return replace(given, rival=rng.choice(require(rivals, "a rival within one fold's reach")))
    if ask == "verdict":
        groups = _standings(given).values()
        return replace(given, rival=rng.choice(rng.choice([*filter(None, groups)])))
    if ask == "needed-se":
        smaller = require(_standings(given)["too-small"], "a smaller tree than the rule chooses")
        return replace(given, rival=rng.choice(smaller[-2:]))
    return given


def _spreads(given: Given) -> Sequence[Exact]:
    """Each size's standard error. If only the best size's folds are given, it alone has one."""
    own = standard_error(given.best_folds) if given.best_folds else 0
    return given.spreads or [own if e == min(given.errors) else 0 for e in given.errors]


def _standings(given: Given) -> dict[str, Sequence[int]]:
    """The sizes, by where they stand to the rule's choice and to the lowest error."""
    sizes, best = given.sizes, lowest(given.errors)[0]
    chosen = one_standard_error(given.errors, _spreads(given))
    require(chosen < best, "a rule that chooses a smaller tree")
    return {
        "too-small": sizes[:chosen],
        "chosen": [sizes[chosen]],
        "between": sizes[chosen + 1 : best],
        "lowest": [sizes[best]],
        "too-large": sizes[best + 1 :],
    }


def _verdict(given: Given) -> Choice:
    """What is true of the tree that a colleague chose."""
    options = (
        (name, name, None if given.rival in sizes else f"taken-for-{name}")
        for name, sizes in _standings(given).items()
    )
    return Choice.judged("verdict", options)


def solve(given: Given) -> Solution:
    sizes = given.sizes
    errors = [mean(row) for row in given.folds] or list(given.errors)
    require(len(errors) == len(sizes), "an error for each size")
    require(list(sizes) == sorted(set(sizes)), "sizes in rising order")
    best, *tied = lowest(errors)
    require(not tied, "one lowest error")
    values: dict[str, object] = {"errors": errors, "best": best, "sums": [*map(total, given.folds)]}
    if given.folds:
        parts = _fold_parts(given, errors, best)
    else:
        require(given.best_folds or len(given.spreads) == len(sizes), "standard errors")
        require(not given.best_folds or mean(given.best_folds) == errors[best], "folds that agree")
        spreads = _spreads(given)
        limit, chosen = errors[best] + spreads[best], one_standard_error(errors, spreads)
        near = [abs(approximate(e) - approximate(limit)) for e in errors[: best + 1]]
        require(min(near) > 0.04, "a clear limit")
        parts = _rule_parts(given, spreads, best, chosen)
        values |= {"spread": spreads[best], "limit": limit, "chosen": chosen}
    lines = _standard_error_lines(given.best_folds) if given.best_folds else []
    if lines:
        values["gaps"] = [error - errors[best] for error in given.best_folds]
        values["squares"], values["deviation"] = lines[0].answer, lines[1].answer
    if given.rival and given.ask != "verdict":
        require(given.rival in sizes, "a rival among the sizes")
        values["rival"] = rival = sizes.index(given.rival)
        parts.insert(-1, (_needed_fold if given.folds else _needed_se)(given, best, rival))
    work, alone = {"sizes": len(sizes)}, {"verdict": lambda: _verdict(given)}
    return Solution.posed(given, parts, values, work=work, alone=alone, lines=lines)


def _fold_parts(given: Given, errors: list[Rational], best: int) -> list[Part]:
    sizes, row = given.sizes, given.folds[best]
    columns = list(zip(*given.folds, strict=True))
    luckiest = lowest(map(min, given.folds))[0]
    size_mistakes = {
        "lowest-entry": sizes[luckiest],
        "largest-tree": sizes[-1],
        "one-fold": [sizes[lowest(column)[0]] for column in columns],
        "runner-up": sizes[errors.index(sorted(errors)[1])],
        "first-dip": first_dip(sizes, errors),
        "smallest-tree": sizes[0],
    }
    error_mistakes = {
        "lowest-entry": min(given.folds[luckiest]),
        "fold-minima": mean(map(min, columns)),
        "lowest-entry-row": errors[luckiest],
        "fold-averaged": min(map(mean, columns)),
        "best-entry": min(row),
        "largest-tree": errors[-1],
        "runner-up": sorted(errors)[1],
        "all-averaged": mean(errors),
    }
    return [
        Number("best-size", sizes[best], size_mistakes, places=0, among=sizes, room=5),
        Number(
            "best-error",
            errors[best],
            error_mistakes,
            room=1,
            follows={"best-size": dict(zip(sizes, errors, strict=True))},
        ),
        Explain("optimism"),
    ]


def _rule_parts(given: Given, spreads: Sequence[Exact], best: int, chosen: int) -> list[Part]:
    sizes, errors, spread = given.sizes, given.errors, spreads[best]
    least = errors[best]

    def within(limit: Exact) -> list[int]:
        return [s for s, e in zip(sizes, errors, strict=True) if compare(e, limit) <= 0]

    overlaps = [compare(e - s, least + spread) <= 0 for e, s in zip(errors, spreads, strict=True)]
    mistakes = {
        "minimum-kept": sizes[best],
        "largest-within": within(least + spread)[-1],
        "first-outside": sizes[max(chosen - 1, 0)],
        "next-smaller": sizes[max(best - 1, 0)],
        "bars-overlap": sizes[overlaps.index(True)],
        "two-errors": within(least + 2 * spread)[0],
        "smallest-tree": sizes[0],
    }
    if given.training:
        rule = Number("one-se-size", sizes[chosen], mistakes, 0, among=sizes, room=1)
        return [_lowest_point(given, best, chosen), rule, Explain("training")]
    limits = {"subtracted": least - spread, "two-errors": least + 2 * spread}
    limit = Number("limit", least + spread, limits, room=1)
    if given.best_folds:
        require(clear_of_rounding(least + spread, 2), "a limit that rounds plainly")
        k = len(given.best_folds)
        variance = sse(given.best_folds) / (k - 1)
        limits = {
            "deviation-used": least + sqrt(variance),
            "divided-by-folds": least + sqrt(variance) / k,
            "population-variance": least + sqrt(sse(given.best_folds)) / k,
            "root-left-out": least + variance / k,
            **limits,
        }
        mistakes["deviation-used"] = within(limits["deviation-used"])[0]
        limit = Number(
            "limit",
            least + spread,
            limits,
            room=4,
            working=lambda r: r(least) + r(r(r(variance) ** 0.5) / r(k**0.5)),
        )
    after = {"limit": {wrong: kept[0] for wrong in limits.values() if (kept := within(wrong))}}
    rule = Number("one-se-size", sizes[chosen], mistakes, 0, among=sizes, room=1, follows=after)
    return [limit, rule, Explain("simpler")]


def _lowest_point(given: Given, best: int, chosen: int) -> Number:
    sizes, errors = given.sizes, given.errors
    mistakes = {
        "training-minimum": sizes[-1],
        "rule-applied": sizes[chosen],
        "first-dip": first_dip(sizes, errors),
        "runner-up": sizes[errors.index(sorted(errors)[1])],
        "steepest-fall": sizes[1 + lowest(b - a for a, b in pairwise(errors))[0]],
        "smallest-gap": sizes[lowest(map(sub, errors, given.training))[0]],
    }
    return Number("best-size", sizes[best], mistakes, 0, among=sizes, room=1)


def _standard_error_lines(folds: tuple[Rational, ...]) -> list[Number]:
    """The way from the folds to the limit, for a colleague to take."""
    k, least, squares = len(folds), mean(folds), sse(folds)
    s, spread = sqrt(squares / (k - 1)), standard_error(folds)
    unsquared = {
        "absolute-deviations": total(abs(e - least) for e in folds),
        "squares-averaged": squares / k,
    }
    deviations = {"population-variance": sqrt(squares / k), "variance-kept": s**2}
    spreads = {"divided-by-folds": s / k, "root-of-one-less": s / sqrt(k - 1)}
    limits = {"subtracted": least - spread, "two-errors": least + 2 * spread}
    return [
        Number("squares", squares, unsquared),
        Number("deviation", s, deviations, 3, follows={"squares": lambda x: sqrt(x / (k - 1))}),
        Number("spread", spread, spreads, 3, follows={"deviation": lambda x: x / sqrt(k)}),
        Number("limit", least + spread, limits, follows={"spread": lambda x: least + x}),
    ]


def _needed_fold(given: Given, best: int, rival: int) -> Number:
    """The error on the last fold at which the rival would tie with the best."""
    own, winner = given.folds[rival], given.folds[best]
    behind = total(own) - total(winner)
    require(1 <= behind < own[-1] / 2, "a rival that one fold could bring level")
    mistakes = {
        "mean-gap": own[-1] - behind / len(own),
        "entry-matched": winner[-1],
        "mean-matched": mean(winner),
        "runner-up-matched": own[-1] - total(own) + sorted(map(total, given.folds))[1],
        "lowest-matched": min(row[-1] for row in given.folds),
        "other-fold": [error - behind for error in own[:-1]],
        "gap-added": own[-1] + behind,
        "wrong-row": winner[-1] - behind,
        "fall-only": behind,
    }
    return Number("needed-fold", own[-1] - behind, mistakes, 1, high=own[-1])


def _needed_se(given: Given, best: int, rival: int) -> Number:
    """The standard error at which the rule would choose the rival or a smaller tree."""
    errors, spreads = given.errors, _spreads(given)
    require(lowest(errors[: rival + 1]) == [rival], "a rival that beats the smaller trees")
    gap, chosen = errors[rival] - errors[best], one_standard_error(errors, spreads)
    mistakes = {
        "from-limit": gap - spreads[best],
        "from-chosen": errors[rival] - errors[chosen],
        "bars-overlap": gap - spreads[rival],
        "bar-halved": gap / 2,
        "own-se-added": gap + spreads[rival],
        "wrong-size": [errors[k] - errors[best] for k in (rival - 1, rival + 1) if k >= 0],
    }
    height = max(map(add, errors, spreads)) if given.training else 0
    leeway = ceiling(10 * _READING * height) / 10
    require(gap > spreads[best] + leeway, "a rival that is plainly beyond the limit")
    return Number("needed-se", gap, mistakes, 1, tolerance=float(leeway), room=1)
