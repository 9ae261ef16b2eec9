"""Choose a tree's size from cross-validation: by the lowest error, or by the one-SE rule."""

from itertools import pairwise

from msgspec.structs import asdict, replace
from sympy import Rational, sqrt

from treedrill.authoring import (
    BaseLevel,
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
from treedrill.trees.exact import approximate, lowest, mean, total
from treedrill.trees.validation import one_standard_error, standard_error

_USUAL = ("best-size", "best-error", "limit", "one-se-size")
# The number of folds, where the student does not work through them.
_UNSEEN_FOLDS = 5


class Level(BaseLevel, frozen=True):
    sizes: int
    folds: int


class Given(Curves, frozen=True):
    """`ask` names the five-choice part. It may suppose that the tree of size `rival` did better."""

    ask: str = "one-se-size"
    rival: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case, level = settings.case, settings.level
    ask = settings.ask(usual=_USUAL)
    folds = level.folds if case in ("folds", "standard-error") else _UNSEEN_FOLDS
    rule = ask not in ("best-size", "limit", "wrong-line") or settings.style == "free"
    curves = draw_curves(rng, case, level.sizes + (case != "folds"), folds, rule)
    given = Given(**asdict(curves), ask=ask)
    if ask == "needed-fold":
        least = min(map(total, given.folds))
        rows = zip(given.sizes, given.folds, strict=True)
        rivals = [size for size, row in rows if 1 <= total(row) - least < row[-1] / 2]
        require(rivals, "a rival that one fold could bring level")
        return replace(given, rival=rng.choice(rivals))
    if ask == "needed-se":
        chosen = one_standard_error(given.errors, given.spreads)
        require(chosen, "a smaller tree than the rule chooses")
        return replace(given, rival=rng.choice(given.sizes[:chosen][-2:]))
    return given


def solve(given: Given) -> Solution:
    sizes = given.sizes
    errors = [mean(row) for row in given.folds] or list(given.errors)
    require(
        len(errors) == len(sizes) and list(sizes) == sorted(set(sizes)), "an error for each size"
    )
    best, *tied = lowest(errors)
    require(not tied, "one lowest error")
    values: dict[str, object] = {"errors": errors, "best": best, "sums": [*map(total, given.folds)]}
    if given.folds:
        parts = _fold_parts(given, errors, best)
    else:
        require(given.best_folds or len(given.spreads) == len(sizes), "standard errors")
        require(not given.best_folds or mean(given.best_folds) == errors[best], "folds that agree")
        spreads = given.spreads or [standard_error(given.best_folds)] * len(sizes)
        limit, chosen = errors[best] + spreads[best], one_standard_error(errors, spreads)
        near = [abs(approximate(e) - approximate(limit)) for e in errors[: best + 1]]
        require(min(near) > 0.04, "a clear limit")
        parts = _rule_parts(given, errors, list(spreads), best, chosen)
        values |= {"spread": spreads[best], "limit": limit, "chosen": chosen}
    lines = _standard_error_lines(given.best_folds) if given.best_folds else []
    if lines:
        values["gaps"] = [error - errors[best] for error in given.best_folds]
        values["squares"], values["deviation"] = lines[0].answer, lines[1].answer
    if given.rival:
        require(given.rival in sizes, "a rival among the sizes")
        values["rival"] = rival = sizes.index(given.rival)
        further = (_needed_fold if given.folds else _needed_se)(given, best, rival)
        values["needed"], parts[-1:-1] = further.answer, [further]
    return Solution.posed(given, parts, values, work={"sizes": len(sizes)}, lines=lines)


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


def _rule_parts(
    given: Given, errors: list[Rational], spreads: list[Rational], best: int, chosen: int
) -> list[Part]:
    sizes, least, spread = given.sizes, errors[best], spreads[best]

    def within(allowance: Rational) -> list[int]:
        limit = approximate(least + allowance)
        return [size for size, e in zip(sizes, errors, strict=True) if approximate(e) <= limit]

    # Without each size's standard error, nobody can misuse it.
    bars = list(zip(errors, given.spreads or [0] * len(sizes), strict=True))
    mistakes = {
        "minimum-kept": sizes[best],
        "largest-within": within(spread)[-1],
        "first-outside": sizes[max(chosen - 1, 0)],
        "next-smaller": sizes[max(best - 1, 0)],
        "bars-overlap": sizes[[e - s <= least + spread for e, s in bars].index(True)],
        "own-error": sizes[[e - s <= least for e, s in bars].index(True)],
        "two-errors": within(2 * spread)[0],
        "training-minimum": sizes[-1] if given.training else None,
        "smallest-tree": sizes[0],
    }
    limits: dict[str, Rational] = {}
    if given.training:
        wrong = {
            "training-minimum": sizes[-1],
            "rule-applied": sizes[chosen],
            "first-dip": first_dip(sizes, errors),
            "runner-up": sizes[errors.index(sorted(errors)[1])],
            "steepest-fall": sizes[1 + lowest(b - a for a, b in pairwise(errors))[0]],
            "lowest-bar": sizes[lowest(e - s for e, s in zip(errors, spreads, strict=True))[0]],
            "smallest-gap": sizes[
                lowest(e - t for e, t in zip(errors, given.training, strict=True))[0]
            ],
        }
        first = Number("best-size", sizes[best], wrong, places=0, among=sizes, room=1)
    elif folds := given.best_folds:
        k = len(folds)
        require(clear_of_rounding(least + spread, 2), "a limit that rounds plainly")
        variance = sse(folds) / (k - 1)
        deviation = sqrt(variance)
        mistakes["deviation-used"] = within(deviation)[0]
        limits = {
            "deviation-used": least + deviation,
            "divided-by-folds": least + deviation / k,
            "population-variance": least + sqrt(sse(folds)) / k,
            "root-left-out": least + variance / k,
            "subtracted": least - spread,
            "nothing-added": least,
            "two-errors": least + 2 * spread,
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
    after = {limit: within(limit - least)[0] for limit in limits.values() if limit >= least}
    rule = Number(
        "one-se-size",
        sizes[chosen],
        mistakes,
        0,
        among=sizes,
        room=1,
        follows={"limit": after} if after else {},
    )
    return [first, rule, Explain("training" if given.training else "simpler")]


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
    errors, spreads = given.errors, given.spreads
    require(lowest(errors[: rival + 1]) == [rival], "a rival that beats the smaller trees")
    gap, chosen = errors[rival] - errors[best], one_standard_error(errors, spreads)
    mistakes = {
        "from-limit": gap - spreads[best],
        "from-chosen": errors[rival] - errors[chosen],
        "bars-overlap": gap - spreads[rival],
        "bar-halved": gap / 2,
        "se-added": gap + spreads[best],
        "own-se-added": gap + spreads[rival],
        "wrong-size": [errors[k] - errors[best] for k in (rival - 1, rival + 1) if k >= 0],
    }
    return Number("needed-se", gap, mistakes, 1)
