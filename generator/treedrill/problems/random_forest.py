"""A forest's random subsets of predictors, and the variance of an average of correlated trees."""

from math import comb, isqrt, prod

from sympy import Rational, ceiling, floor

from treedrill.authoring import (
    BaseLevel,
    Data,
    Givens,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    named,
    pick_scenario,
    require,
)
from treedrill.trees.ensembles import average_variance, offered_chance
from treedrill.trees.exact import Exact, ratio
from treedrill.wording.numbers import is_exact


class Level(BaseLevel, frozen=True):
    """`stage` runs from 1 to 3, and sets how far each case's questions go."""

    stage: int
    predictors: tuple[int, int]
    strong: int
    splits: int


class Subsets(Data, frozen=True):
    """Each split is offered `m` of `p` predictors. With no `m`, the customary rule sets it."""

    p: int
    splits: int
    m: int = 0
    strong: int = 0


class Ensemble(Data, frozen=True):
    variance: Rational
    correlation: Rational
    trees: int


class Given(Givens, frozen=True):
    """Either `subsets`, or a `forest` with perhaps a `target` variance or a `bagged` rival."""

    story: str
    response: str
    ask: str
    classes: tuple[str, ...] = ()
    trees: int = 0
    subsets: Subsets | None = None
    forest: Ensemble | None = None
    bagged: Ensemble | None = None
    target: Rational | None = None


_ASKS = {
    "subset-size": ("roots", "path", "repeated"),
    "offered": ("any", "any", "every"),
    "variance": ("variance", "needed", "needed"),
}


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case, (scenario, _) = settings.level, settings.case, pick_scenario(rng)
    story, response, ask = scenario.story, scenario.response.name, _ASKS[case][level.stage - 1]
    if case == "variance":
        variance, tenths = rng.integer(4, 20) * 2, rng.integer(2, 9)
        forest = Ensemble(Rational(variance), ratio(tenths, 20), rng.choice([4, 5, 8, 10, 20, 25]))
        require(is_exact(_variance(forest), 2), "a tidy variance")
        if level.stage == 1:
            return Given(story, response, ask, forest=forest)
        if level.stage == 2:
            target = ratio(variance * tenths + 2 * rng.integer(2, 20), 20)
            given = Given(story, response, ask, forest=forest, target=target)
        else:
            lower = Rational(variance - rng.integer(1, variance // 4))
            trees = rng.choice([20, 25, 50, 100])
            bagged = Ensemble(lower, ratio(tenths + rng.integer(1, 4), 20), trees)
            given = Given(story, response, ask, forest=forest, bagged=bagged)
        bound = _bound(forest, _target(given))
        require(5 < bound < 120 and abs(bound - forest.trees) >= 2, "a sensible number of trees")
        return given

    p, labelled = rng.integer(*level.predictors), settings.steady("task").chance(0.5)
    classes = scenario.outcome.levels[:2] if labelled else ()
    if case == "offered":
        subsets = Subsets(p, level.splits, rng.integer(2, p // 2), level.strong)
        chance = offered_chance(p, subsets.m, subsets.strong)
        require(chance.q >= 2 * level.stage**3 and not is_exact(chance, 3), "even work")
        require(clear_of_rounding(chance**level.splits, 3), "an answer clear of rounding")
    else:
        subsets = Subsets(p, level.splits + rng.integer(0, 1))
        require(isqrt(p) != p // 3, "rules that differ")
        m = isqrt(p) if labelled else p // 3
        require(level.stage == 1 or ratio(m, p).q > 5, "even work")
    trees = 50 * rng.integer(2, 20)
    return Given(story, "" if labelled else response, ask, classes, trees, subsets)


def solve(given: Given) -> Solution:
    require(bool(given.subsets) != bool(given.forest), "either subsets or a forest")
    if given.forest:
        parts, values = _variances(given, given.forest)
        work = {"parts": len(parts) + bool(given.bagged)}
    else:
        assert given.subsets
        parts, values = _chances(given, given.subsets)
        work = {"splits": given.subsets.splits}
    values["answers"] = {part.name: part.answer for part in parts}
    return Solution(parts, named(parts, given.ask), values, work=work)


def _chances(given: Given, subsets: Subsets) -> tuple[list[Number], dict[str, object]]:
    p, splits, strong = subsets.p, subsets.splits, subsets.strong
    require(p >= 4 and 0 <= subsets.m < p and strong < p, "fewer offered than there are")
    customary, other = (isqrt(p), p // 3) if given.classes else (p // 3, isqrt(p))
    m = subsets.m or customary
    one, counts = offered_chance(p, m), (comb(p - max(strong, 1), m), comb(p, m))
    shares = {"complement": 1 - one, "one-over-p": ratio(1, p), "one-over-m": ratio(1, m)}
    if subsets.m:
        none = 1 - offered_chance(p, m, strong)
        wrong = {
            "complement": none,
            "one-strong": one,
            "strong-added": strong * one,
            "drawn-with-replacement": 1 - (1 - ratio(strong, p)) ** m,
            "strong-independent": 1 - (1 - one) ** strong,
            "one-draw": ratio(strong, p),
        }
        wrong = {name: chance for name, chance in wrong.items() if chance <= 1}
        every = {name: wrong[name] ** splits for name in list(wrong)[1:]}
        every |= {"same-subset": 1 - none, "some-for-every": 1 - none**splits}

        def any_strong(r: Rounding) -> float:
            return 1 - r(prod(r((p - m - k) / (p - k)) for k in range(strong)))

        parts = [
            Number("one", one, shares, 3, high=1, room=1),
            Number("any", 1 - none, wrong, 3, high=1, working=any_strong),
        ]
        if given.ask == "every":
            parts.append(
                Number(
                    "every",
                    (1 - none) ** splits,
                    every,
                    3,
                    high=1,
                    working=lambda r: any_strong(r) ** splits,
                )
            )
        return parts, {"m": m, "one": one, "none_strong": none, "counts": counts}

    sizes = {"other-rule": other, "rounded-up": m + 1}
    shares |= {name: ratio(size, p) for name, size in sizes.items()}
    roots = {name: given.trees * (1 - share) for name, share in shares.items()}
    never, once = (1 - one) ** splits, splits * one * (1 - one) ** (splits - 1)
    path = {"same-subset": one, "complement": never, "splits-added": splits * one}
    repeated = {"once-is-enough": 1 - never, "complement": never + once, "two-splits": one**2}
    for name in ("other-rule", "rounded-up", "one-over-p"):
        q = 1 - shares[name]
        path[name] = 1 - q**splits
        repeated[name] = path[name] - splits * (1 - q) * q ** (splits - 1)
    path["every-for-some"], repeated["none-forgotten"] = one**splits, 1 - once

    def twice(r: Rounding) -> float:
        q = r(1 - one)
        return 1 - r(q**splits) - r(splits * (1 - q) * r(q ** (splits - 1)))

    parts = [
        Number("m", m, sizes, places=0, high=p, room=1),
        Number(
            "roots",
            given.trees * (1 - one),
            roots,
            1,
            high=given.trees,
            working=lambda r: given.trees * r(1 - one, 3),
        ),
        Number("path", 1 - never, path, 3, high=1, working=lambda r: 1 - r(1 - one) ** splits),
        Number("repeated", 1 - never - once, repeated, 3, high=1, working=twice),
    ]
    count = 1 + [part.name for part in parts].index(given.ask)
    return parts[: max(count, 2)], {"m": m, "counts": counts}


def _variance(ensemble: Ensemble) -> Exact:
    return average_variance(ensemble.variance, ensemble.correlation, ensemble.trees)


def _target(given: Given) -> Exact:
    return _variance(given.bagged) if given.bagged else given.target


def _bound(forest: Ensemble, target: Exact) -> Exact:
    """The B at which the variance equals the target: (1 − ρ)σ² / (target − ρσ²)."""
    limit = forest.correlation * forest.variance
    require(limit < target < forest.variance, "a target that more trees can reach")
    return (forest.variance - limit) / (target - limit)


def _variances(given: Given, forest: Ensemble) -> tuple[list[Number], dict[str, object]]:
    sigma, rho, trees = forest.variance, forest.correlation, forest.trees
    require(0 < rho < 1 and trees > 1, "several trees, with a correlation from 0 to 1")
    limit, own = rho * sigma, (1 - rho) * sigma
    wrong = {
        "independent": sigma / trees,
        "limit-for-variance": limit,
        "factor-dropped": limit + sigma / trees,
        "terms-swapped": own + limit / trees,
        "first-term-dropped": own / trees,
        "correlation-squared": average_variance(sigma, rho**2, trees),
        "not-averaged": sigma,
    }
    parts = [
        Number("variance", _variance(forest), wrong, working=lambda r: r(limit) + r(own / trees)),
        Number("limit", limit, {"independent": 0, "terms-swapped": own}, room=2),
    ]
    values: dict[str, object] = {"limit": limit, "own": own}
    if (target := _target(given)) is not None:
        bound = _bound(forest, target)
        needed = {
            "rounded-down": floor(bound),
            "independent": ceiling(sigma / target),
            "factor-dropped": ceiling(sigma / (target - limit)),
            "first-term-dropped": ceiling(own / target),
            "correlation-for-rest": ceiling(limit / (target - limit)),
        }
        if given.bagged and (least := given.bagged.correlation * given.bagged.variance) > limit:
            needed["rival-limit"] = ceiling(own / (least - limit))
        parts.append(Number("needed", ceiling(bound), needed, places=0, low=2, room=5))
        values |= {"target": target, "bound": bound}
    return parts, values
