"""A forest's random subsets of predictors, and the variance of an average of correlated trees."""

from collections.abc import Callable
from itertools import count
from math import comb, isqrt, prod, sqrt
from typing import Any

from msgspec.structs import replace
from sympy import Rational, ceiling, floor

from treedrill.authoring import (
    BaseLevel,
    Data,
    Givens,
    Mistakes,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
    carried,
    clear_of_rounding,
    pick_scenario,
    require,
)
from treedrill.authoring.parts import Working
from treedrill.trees.ensembles import average_variance, offered_chance
from treedrill.trees.exact import Exact, ratio

# Beside a middling chance, a wrong choice near 0 or 1 would tempt nobody.
_MIDDLING: dict[str, Any] = {"low": Rational(1, 50), "high": Rational(49, 50)}
_FORESTS = (100, 200, 250, 400, 500, 800, 1000)
# Bounds on the expected number of splits that are offered x₁. Within them the answer is middling,
# and adding the splits' chances for "at least one" gives a number that could be a chance.
_OFFERS = {"path": (0.5, 1), "repeated": (1.2, 2.3)}


class Level(BaseLevel, frozen=True):
    """With `rival`, a bagged ensemble sets the target. The rest are for the case `offered`."""

    predictors: tuple[int, int]
    strong: int
    splits: int
    rival: bool = False


class Subsets(Data, frozen=True):
    """Each split is offered `m` of `p` predictors. With no `m`, the customary rule sets it.

    With `opposite`, "every" and "repeated" ask for the chance that their event fails.
    """

    p: int
    splits: int
    m: int = 0
    strong: int = 0
    opposite: bool = False

    def asked(self, chance: Exact) -> Exact:
        return 1 - chance if self.opposite else chance


class Ensemble(Data, frozen=True):
    variance: Rational
    correlation: Rational
    trees: int


class Given(Givens, frozen=True):
    """Either `subsets` or a `forest`. `target` is a chance or a variance that is to be reached."""

    story: str
    response: str
    ask: str
    classes: tuple[str, ...] = ()
    trees: int = 0
    subsets: Subsets | None = None
    forest: Ensemble | None = None
    bagged: Ensemble | None = None
    target: Rational | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, (scenario, _) = settings.level, pick_scenario(rng)
    ask = settings.ask(usual=["every", "correlation"])
    given = Given(scenario.story, scenario.response.name, ask)
    if settings.case == "variance":
        span = scenario.response.high - scenario.response.low
        variance = Rational(rng.integer(4, 20) * 2)
        require(9 * variance <= span**2, "a variance that suits the response")
        return _with_forest(rng, given, variance, level.rival)

    labelled, opposite = rng.chance(0.5), ask in ("every", "repeated") and rng.chance(0.5)
    if labelled:
        given = replace(given, response="", classes=scenario.outcome.levels[:2])
    if settings.case == "subset-size":
        # More predictors make no more work here, and the rule leaves little else to vary.
        p = rng.integer(20, 120)
        m = isqrt(p) if labelled else p // 3
        require(ratio(m, p).q > 5 and 1000 * m % p and p % m, "even work")
        low, high = _OFFERS["repeated" if ask == "repeated" else "path"]
        splits = rng.integer(2, 12)
        require(low < splits * m / p < high, "a middling chance")
        subsets = Subsets(p, splits, opposite=opposite)
        return replace(given, subsets=subsets, trees=rng.choice(_FORESTS))
    p = rng.integer(*level.predictors)
    subsets = Subsets(p, level.splits, rng.integer(2, p // 2), level.strong, opposite)
    chance = offered_chance(p, subsets.m, level.strong)
    require(chance.q > level.strong**3 + 6 and 1000 % chance.q, "even work")
    require(1000 * subsets.m % p, "even work")
    require(clear_of_rounding(chance**level.splits, 3), "an answer clear of rounding")
    require(ask != "every" or 0.2 < chance**level.splits < 0.8, "a middling chance")
    target = ratio(rng.integer(12, 19), 20) if ask == "least-m" else None
    if target:
        fewer = offered_chance(p, subsets.m - 1, level.strong)
        require(not fewer < target <= chance, "a least size that the stem does not print")
    return replace(given, subsets=subsets, target=target)


def _with_forest(rng: Stream, given: Given, variance: Rational, rival: bool) -> Given:
    if given.ask == "correlation":
        # One that is to be found is no rounder than its wrong choices.
        forest = Ensemble(variance, ratio(rng.integer(11, 49), 100), rng.choice([4, 5, 10]))
        return replace(given, forest=forest)
    forest = Ensemble(variance, ratio(rng.integer(2, 9), 20), rng.choice([3, 4, 5, 6, 8, 10]))
    require((20 * _variance(forest)).is_Integer, "a variance as tidy as its wrong choices")
    if given.ask == "needed":
        if rival:
            lower = variance - rng.integer(1, variance.p // 4)
            rho = forest.correlation + ratio(rng.integer(1, 4), 20)
            given = replace(given, bagged=Ensemble(lower, rho, rng.choice([20, 25, 50, 100])))
        else:
            gap = ratio(rng.integer(2, 20), 10)
            given = replace(given, target=forest.correlation * variance + gap)
        bound = _bound(forest, _target(given))
        require(5 < bound < 120 and abs(bound - forest.trees) >= 2, "a sensible number of trees")
    return replace(given, forest=forest)


Rule = Callable[[Exact], Exact]
Parts = tuple[list[Number], dict[str, object]]


def solve(given: Given) -> Solution:
    require(bool(given.subsets) != bool(given.forest), "either subsets or a forest")
    if subsets := given.subsets:
        p, m = subsets.p, subsets.m
        require(p >= 4 and 0 <= m < p and subsets.strong < p, "fewer offered than there are")
        return Solution.posed(given, *(_strong if m else _customary)(given, subsets))
    return Solution.posed(given, *_variances(given, require(given.forest, "a forest")))


def _strong(given: Given, subsets: Subsets) -> Parts:
    p, m, splits, strong = subsets.p, subsets.m, subsets.splits, subsets.strong
    factors = {size: [(p - size - k, p - k) for k in range(strong)] for size in range(p + 1)}
    ways: dict[str, Callable[[int], float]] = {
        "strong-added": lambda size: strong * size / p,
        "drawn-with-replacement": lambda size: 1 - (1 - strong / p) ** size,
        "strong-independent": lambda size: 1 - (1 - size / p) ** strong,
        "denominator-kept": lambda size: 1 - prod(left / p for left, _ in factors[size]),
        "factor-too-few": lambda size: float(offered_chance(p, size, strong - 1)),
        "factor-too-many": lambda size: float(offered_chance(p, size, strong + 1)),
        "one-strong": lambda size: size / p,
    }
    some, wrong = offered_chance(p, m, strong), {name: way(m) for name, way in ways.items()}
    wrong = {name: c for name, c in wrong.items() if 0 < c <= 1} | {"one-draw": strong / p}

    def steps(r: Rounding) -> float:
        return 1 - r(prod(r(left / among) for left, among in factors[m]))

    chances = wrong | {"complement": 1 - some}
    parts = [
        Number("one", ratio(m, p), {"one-over-p": ratio(1, p)}, 3, high=1, room=1),
        Number("any", some, chances, 3, high=1, working=steps),
    ]
    values: dict[str, object] = {"m": m, "factors": factors}
    if given.ask == "every":

        def every(chance: Exact) -> Exact:
            return subsets.asked(chance**splits)

        slips = {"same-subset": subsets.asked(some), **carried(wrong, every)}
        slips["some-for-every"] = subsets.asked(1 - (1 - some) ** splits)
        work, after = (lambda r: every(steps(r))), {"any": every}
        parts.append(
            Number("every", every(some), slips, 3, working=work, follows=after, **_MIDDLING)
        )
    if target := given.target:
        require(0 < target < 1, "a chance to be reached")

        def least(way: Callable[[int], float]) -> int:
            return next(size for size in count(1) if way(size) > float(target) - 1e-9)

        best = least(lambda size: float(offered_chance(p, size, strong)))
        tried = {size: offered_chance(p, size, strong) for size in (best - 1, best)}
        require(all(abs(c - target) > 0.004 for c in tried.values()), "no chance near the target")
        sizes = {name: least(way) for name, way in ways.items()} | {"just-short": best - 1}
        parts.append(Number("least-m", best, sizes, places=0, low=1, high=p, room=5))
        values["tried"] = tried
    return parts, values


def _customary(given: Given, subsets: Subsets) -> Parts:
    p, splits, trees = subsets.p, subsets.splits, given.trees
    m, other = (isqrt(p), p // 3) if given.classes else (p // 3, isqrt(p))
    sizes, one = {"other-rule": other, "rounded-up": m + 1}, ratio(m, p)
    chances = {name: size / p for name, size in sizes.items()} | {"one-over-p": 1 / p}
    chances["unrounded"] = 1 / sqrt(p) if given.classes else 1 / 3

    def exactly(times: int, chance: Exact) -> Exact:
        """The chance that x₁ is offered to so many of the splits."""
        return comb(splits, times) * chance**times * (1 - chance) ** (splits - times)

    def part(name: str, rule: Rule, own: Mistakes, work: Working) -> Number:
        wrong = {**own, **carried(chances, rule)}
        places, bounds = (1, {"high": trees}) if name == "roots" else (3, _MIDDLING)
        after = {"m": lambda size: rule(size / p)}
        return Number(name, rule(one), wrong, places, working=work, follows=after, **bounds)

    def twice(r: Rounding) -> float:
        q = r(1 - one)
        return float(subsets.asked(1 - r(q**splits) - r(splits * (1 - q) * r(q ** (splits - 1)))))

    never, once = exactly(0, m / p), exactly(1, m / p)
    roots = {"other-rule": trees * (1 - other / p), "complement": trees * m / p}
    roots["other-rule-offered"] = trees * other / p
    path = {"splits-added": splits * m / p, "same-subset": m / p, "exactly-once": once}
    path["complement"] = never
    if subsets.opposite:
        two = {"none-forgotten": once, "once-is-enough": never, "complement": 1 - never - once}
    else:
        two = {
            "once-is-enough": 1 - never,
            "exactly-two": exactly(2, m / p),
            "none-forgotten": 1 - once,
        }
    two["more-than-two"] = subsets.asked(1 - never - once - exactly(2, m / p))
    two["orders-forgotten"] = subsets.asked(1 - never - once / splits)
    parts = [
        Number("m", m, sizes, places=0, high=p, room=1),
        part("roots", lambda c: trees * (1 - c), roots, lambda r: trees * r(1 - one, 3)),
        part("path", lambda c: 1 - exactly(0, c), path, lambda r: 1 - r(1 - one) ** splits),
        part("repeated", lambda c: subsets.asked(1 - exactly(0, c) - exactly(1, c)), two, twice),
    ]
    last = [each.name for each in parts].index(given.ask)
    return parts[: max(2, last + 1)], {"m": m, "rest": p - m, "other_splits": splits - 1}


def _variance(ensemble: Ensemble) -> Exact:
    return average_variance(ensemble.variance, ensemble.correlation, ensemble.trees)


def _target(given: Given) -> Exact:
    return _variance(given.bagged) if given.bagged else given.target


def _bound(forest: Ensemble, target: Exact) -> Exact:
    """The B at which the variance equals the target: (1 − ρ)σ² / (target − ρσ²)."""
    limit = forest.correlation * forest.variance
    require(limit < target < forest.variance, "a target that more trees can reach")
    return (forest.variance - limit) / (target - limit)


def _variances(given: Given, forest: Ensemble) -> Parts:
    sigma, rho, trees = forest.variance, forest.correlation, forest.trees
    require(0 < rho < 1 and trees > 1, "several trees, with a correlation from 0 to 1")
    limit, own = rho * sigma, (1 - rho) * sigma
    whole = _variance(forest)
    values: dict[str, object] = {"limit": limit, "own": own, "whole": whole}
    after = {"correlation": lambda found: found * sigma} if given.ask == "correlation" else {}
    last = Number("limit", limit, {"independent": 0, "terms-swapped": own}, room=2, follows=after)
    if given.ask == "correlation":
        wrong = {
            "limit-for-variance": whole / sigma,
            "factor-dropped": (whole - sigma / trees) / sigma,
            "over-forest": (whole - sigma / trees) / whole,
            "sign-slip": (trees * whole - sigma) / ((trees + 1) * sigma),
            "share-removed": 1 - whole / sigma,
            "terms-swapped": 1 - rho,
            "correlation-squared": sqrt(rho),
        }
        return [Number("correlation", rho, wrong, high=1, weight=2, room=5), last], values
    # Each wrong formula, as the a and b of a + b / B.
    formulas = {
        "independent": (0, sigma),
        "factor-dropped": (limit, sigma),
        "limit-for-variance": (limit, 0),
        "terms-swapped": (own, limit),
        "first-term-dropped": (0, own),
        "correlation-squared": (rho * limit, sigma - rho * limit),
        "correlation-for-rest": (limit, limit),
    }
    wrong = {name: a + b * ratio(1, trees) for name, (a, b) in formulas.items()}
    parts = [Number("variance", whole, wrong, working=lambda r: r(limit) + r(own / trees)), last]
    if (target := _target(given)) is not None:
        bound = _bound(forest, target)
        needed = {"factor-dropped": None, "rounded-down": floor(bound)} | {
            name: ceiling(b / (target - a)) for name, (a, b) in formulas.items() if b and a < target
        }
        if rival := given.bagged:
            gap = rival.correlation * rival.variance - limit
            needed |= {
                "rival-size": rival.trees,
                "rival-limit": ceiling(own / gap) if gap > 0 else None,
            }
        parts.append(Number("needed", ceiling(bound), needed, places=0, low=2, room=5))
        values |= {"target": target, "bound": bound}
    return parts, values
