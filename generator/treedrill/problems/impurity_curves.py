"""Gini impurity, entropy and error rate as curves in one class's share, and what a split gains."""

from functools import cache
from itertools import permutations
from typing import Any, Literal

from sympy import Rational, sqrt

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Givens,
    Mistakes,
    Number,
    Settings,
    Solution,
    Stream,
    carried,
    pick_scenario,
    require,
)
from treedrill.problems.shared.impurities import Measure
from treedrill.problems.shared.impurity_mistakes import as_mistakes, wrong_impurities
from treedrill.trees.criteria import Criterion, impurity
from treedrill.trees.exact import Exact, approximate, ratio

Ask = Literal["identify", "convert", "share", "chord", "flat", "wrong-line"]

_MEASURES: tuple[Criterion, ...] = ("entropy", "gini", "error")
_HALF = Rational(1, 2)
_POINTS = 50


class Given(Givens, frozen=True):
    """Shares are percentages of the class `event`.

    `letters` name the curves from the top down. One node has the error rate `error`, and another
    the Gini impurity of `share`. Each of `splits` divides a node whose share is `parent`.
    """

    letters: tuple[str, str, str]
    error: int
    share: int
    parent: int
    splits: tuple[tuple[int, int], ...]
    story: str = ""
    nouns: str = "observations"
    event: str = "yes"
    ask: Ask = "identify"


def draw(rng: Stream, settings: Settings[BaseLevel]) -> Given:
    # Beyond this error rate, the likeliest wrong Gini impurity would exceed one half.
    ask, error, share = settings.ask(), rng.integer(8, 29), rng.integer(6, 46)
    require(error != share, "two different nodes")
    share = rng.choice([share, 100 - share])
    parent = rng.choice([25, 30, 35, 40, 60, 65, 70, 75])
    # Four children cross one half and the fifth does not. Their siblings are all drawn alike.
    near = min(parent, 100 - parent)
    outer = [rng.choice(range(near + 5, 50, 5)), *rng.sample(range(55, 85, 5), 4)]
    splits = [(rng.choice(range(5, near, 5)), b) for b in rng.shuffled(outer)]
    splits = splits if parent < 50 else [(100 - b, 100 - a) for a, b in splits]
    if ask in ("chord", "wrong-line"):
        # The children's weights are then tenths.
        step, tenths = rng.integer(3, 8), rng.choice([1, 2, 3, 4, 6, 7, 8, 9])
        low = rng.integer(4, 96 - 10 * step)
        parent, splits = low + tenths * step, [(low, low + 10 * step)]
        require(sum(splits[0]) != 100 != 2 * parent, "a split that is not symmetric")
    s, _ = pick_scenario(rng)
    a, b, c = rng.shuffled("XYZ")
    event = s.outcome.levels[0]
    return Given((a, b, c), error, share, parent, tuple(splits), s.story, s.nouns, event, ask)


@cache
def gini(p: Rational) -> Rational:
    return 2 * p * (1 - p)


@cache
def curves(log: str) -> tuple[list[float], list[list[float]]]:
    """The shares at which the curves are drawn, and each measure's heights, from the top down."""
    nodes = [(k, _POINTS - k) for k in range(_POINTS + 1)]
    heights = [[approximate(impurity(m, node, log)) for node in nodes] for m in _MEASURES]
    return [k / _POINTS for k, _ in nodes], heights


def solve(given: Given) -> Solution:
    require(0 < given.error < 50 and 0 < given.share < 100, "two mixed nodes")
    require(all(a < given.parent < b for a, b in given.splits), "a parent between its children")
    e, q, p = (ratio(percent, 100) for percent in (given.error, given.share, given.parent))
    a, b = (ratio(percent, 100) for percent in given.splits[0])
    w, log = (b - p) / (b - a), given.conventions.log
    weights = {"unweighted": _HALF, "weights-swapped": 1 - w, "share-as-weight": p}

    def height(weight: Exact) -> Exact:
        return weight * gini(a) + (1 - weight) * gini(b)

    chord, heights = height(w), carried(weights, height)
    last_step = {"relative": 1 - chord / gini(p), "from-peak": _HALF - chord}
    drops = carried(heights | {"one-child": [gini(a), gini(b)]}, lambda wrong: gini(p) - wrong)
    drops |= {"chord-reported": chord, **last_step}
    subtracted = {("parent", "height"): lambda before, after: before - after}
    lines = [
        Number("parent", gini(p), _gini_mistakes(p, log), 4, high=_HALF),
        Number("weight", w, weights),
        Number("height", chord, heights, 4, follows={"weight": height}),
        Number("decrease", gini(p) - chord, last_step, 4, follows=subtracted),
    ]
    misread = {
        "largest-only": 1 - (1 - e) ** 2,
        "error-shared": gini(e / 2),
        "measured-from-half": gini(_HALF - e),
    }
    parts: Builders = {
        "identify": lambda: _identify(given),
        "convert": lambda: Number(
            "convert", gini(e), misread | _gini_mistakes(e, log), 4, high=_HALF
        ),
        "share": lambda: Number("share", q, _share_mistakes(q), high=1),
        "chord": lambda: Number("chord", gini(p) - chord, drops, 4, low=ratio(1, 1000)),
        "flat": lambda: _flat(given),
    }
    values = {"e": e, "q": q, "p": p, "a": a, "b": b, "w": w, "chord": chord}
    values |= {"rest": {share: 1 - share for share in (e, q, p, w)}, "drop": gini(p) - chord}
    values["gini"] = {share: gini(share) for share in (e, q, p, a, b)}
    values |= {"distance": abs(q - _HALF), "curves": curves(log)}
    usual = ["identify", "convert", "share"]
    return Solution.posed(given, parts, values, ["gini"], usual=usual, lines=lines)


def _gini_mistakes(p: Rational, log: str) -> dict[str, Any]:
    return as_mistakes(wrong_impurities(Measure("gini", log).node([p.p, p.q - p.p])))


def _share_mistakes(q: Rational) -> Mistakes:
    distance = abs(q - _HALF)

    def on_its_side(minority: Rational) -> Rational:
        return minority if q < _HALF else 1 - minority

    return {
        "read-as-error": on_its_side(gini(q)),
        "other-root": 1 - q,
        "straight-line": on_its_side(gini(q) / 2),
        "no-root": on_its_side(_HALF - distance**2),
        "distance-for-share": distance,
        "two-dropped": on_its_side(_HALF - sqrt(2) * distance) if 8 * distance**2 < 1 else None,
    }


def _identify(given: Given) -> Choice:
    """An option gives the letters of entropy, Gini impurity and error rate."""
    right = given.letters
    causes = dict(zip(right, ("top-for-error", "arch-for-error", "arches-swapped"), strict=True))
    options = [("".join(o), o, None if o == right else causes[o[2]]) for o in permutations(right)]
    options.sort(key=lambda option: option[2] != "arches-swapped")
    return Choice.judged("identify", options, conventions=["entropy"])


def _flat(given: Given) -> Choice:
    options = [
        (f"{a}-{b}", (ratio(a, 100), ratio(b, 100)), "crosses-half" if a < 50 < b else None)
        for a, b in given.splits
    ]
    return Choice.judged("flat", options, fixed=True)
