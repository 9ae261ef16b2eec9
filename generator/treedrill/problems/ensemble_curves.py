"""Tell models apart from plots: ensembles by their error curves, a tree from a linear model."""

from dataclasses import replace
from functools import cache
from itertools import pairwise, permutations, product
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Option,
    Settings,
    Solution,
    Stream,
    pick_scenario,
    require,
)
from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.files.toml import read_toml
from treedrill.problems.shared.model_plots import Plot, boundary_plot, regression_plot
from treedrill.problems.shared.subsets import subset_options
from treedrill.trees.exact import ratio

Curve = tuple[int, ...]
_ROLES = ("bagging", "forest", "boosting")
# What one who picks each curve believes of a forest that is offered every predictor.
_STILL = {
    "forest": "subsets-idle",
    "tree": "trees-identical",
    "boosting": "forest-boosted",
    "training": "no-error-left",
}
# A curve that ends this many times its lowest value has turned upward, and not just wobbled.
_RISE = 1.15
# The share of the plotted range between two ensembles' ends: about 4 mm on paper.
_APART = 0.06


class Level(BaseLevel, frozen=True):
    """A fourth curve is a single tree's, and a fifth is boosting's training error."""

    curves: int
    plots: int
    corners: int


class Given(Givens, frozen=True):
    """Either `plots`, or `curves` of the error, in hundredths, at each number of trees in `sizes`.

    With `sparse`, few of the `predictors` matter, and the forest does worse than bagging.
    """

    story: str = ""
    response: str = ""
    sizes: tuple[int, ...] = ()
    curves: tuple[Curve, ...] = ()
    predictors: int = 0
    sparse: bool = False
    plots: tuple[Plot, ...] = ()
    ask: str = ""


@cache
def _fitted() -> dict[str, Any]:
    """Curves that scikit-learn fitted, in thousandths of the response's variance."""
    return read_toml(PROBLEM_BANK / "error-curves.toml")


def _is_legible(fit: dict[str, Any], roles: tuple[str, ...]) -> bool:
    errors = [error for role in roles for error in fit[role]]
    ends = sorted(fit[role][-1] for role in _ROLES)
    return all(b - a >= _APART * (max(errors) - min(errors)) for a, b in pairwise(ends))


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, settings.ask(usual=["match", "order"])
    if settings.case != "error-curves":
        plot = regression_plot if settings.case == "tree-or-line" else boundary_plot
        shapes = settings.steady("shapes")
        # "None" is always among the five choices, so it is the key one time in five.
        none, *some = product((False, True), repeat=level.plots)
        keyed = none if shapes.chance(0.2) else shapes.choice(some)
        if ask == "small-tree":
            kinds = [(True, 1) if key else (rng.chance(0.6), 2) for key in keyed]
        else:
            kinds = [(key, rng.integer(1, level.corners)) for key in keyed]
        return Given(plots=tuple(plot(rng, *kind) for kind in kinds), ask=ask)

    roles = (*_ROLES, "tree", "training")[: level.curves]
    sparse = settings.steady("sparse").chance(0.5)
    fits = [fit for fit in _fitted()["fit"] if fit["sparse"] == sparse and _is_legible(fit, roles)]
    fit, (scenario, _) = rng.choice(fits), pick_scenario(rng)
    # Rescaling the response rescales every squared error alike.
    deviation = float(scenario.response.high - scenario.response.low) / (4 + 2 * rng.random())
    require(deviation > 2, "errors that can be told apart in tenths")
    shown = [fit[role] for role in roles]
    curves = [tuple(round(deviation**2 * error / 10) for error in curve) for curve in shown]
    return Given(
        scenario.story,
        scenario.response.name,
        tuple(_fitted()["sizes"]),
        tuple(settings.steady("order").shuffled(curves)),
        fit["predictors"],
        fit["sparse"],
        ask=ask,
    )


def solve(given: Given) -> Solution:
    require(bool(given.curves) != bool(given.plots), "either curves or plots")
    return _curves(given) if given.curves else _plots(given.plots, given.ask)


def _curves(given: Given) -> Solution:
    curves = dict(enumerate(given.curves, 1))
    require(all(len(curve) == len(given.sizes) for curve in given.curves), "an error at each size")
    rising = [k for k, curve in curves.items() if curve[-1] > _RISE * min(curve)]
    flat = [k for k, curve in curves.items() if len(set(curve)) == 1]
    falling = sorted(curves.keys() - {*rising, *flat}, key=lambda k: curves[k][-1])
    shapes = (len(rising), len(falling), len(flat))
    require(shapes in ((1, 2, 0), (1, 2, 1), (1, 3, 1)), "curves of the shapes that are described")
    require(all(curves[a][-1] < curves[b][-1] for a, b in pairwise(falling)), "different ends")
    bagging, forest = falling[-2:] if given.sparse else falling[:-3:-1]
    key = (bagging, forest, rising[0])
    roles = dict(zip(key, _ROLES, strict=True)) | dict.fromkeys(flat, "tree")
    roles |= dict.fromkeys(falling[:-2], "training")

    def confusion(pick: tuple[int, ...]) -> str | None:
        taken = [roles[curve] for curve in pick]
        if taken[2] != "boosting":
            return "bagging-overfits" if taken[0] == "boosting" else "forest-overfits"
        return "averages-swapped" if pick != key else None

    # The likeliest slip is to find boosting and swap the other two.
    picks = sorted(permutations(key), key=lambda pick: pick[2] != key[2])
    orders = []
    for pick in picks:
        ends = {role: curves[k][-1] for role, k in zip(_ROLES, pick, strict=True)}
        order = sorted(_ROLES, key=ends.__getitem__)
        orders.append(Option("-".join(order), order, pick == key, confusion(pick)))
    alone = {
        "match": lambda: Choice.of("match", picks, key, confusion, lambda p: "".join(map(str, p))),
        "order": lambda: Choice("order", orders),
    }
    parts: list[Choice | Explain] = [
        Choice.of("boosting", curves, rising[0], fixed=True),
        Choice.of("forest", curves, forest, fixed=True),
        Choice.of("all-offered", curves, bagging, lambda k: _STILL[roles[k]], fixed=True),
        Explain("growth", weight=2),
    ]
    values = {
        "roles": roles,
        "curve": {role: k for k, role in roles.items()},
        "order": orders[0].value,
        "errors": {k: [ratio(error, 100) for error in curve] for k, curve in curves.items()},
    }
    usual, work, ask = ["boosting", "forest"], {"curves": len(curves)}, given.ask or "match"
    return Solution.posed(given, parts, values, work=work, usual=usual, alone=alone, ask=ask)


def _plots(plots: tuple[Plot, ...], ask: str) -> Solution:
    require(3 <= len(plots) <= 4, "three or four plots")
    leaves = {k: plot.leaves for k, plot in enumerate(plots, 1)}
    # The smallest shape with a step needs two leaves on a line, and three in the plane.
    limit, key = 2 + bool(plots[0].labels), tuple(k for k, count in leaves.items() if count)
    linear = tuple(k for k in leaves if k not in key)
    wrong = {"tree-always-wins": tuple(leaves), "models-swapped": linear}
    if ask == "small-tree":
        wrong, key = {"limit-ignored": key}, tuple(k for k in key if leaves[k] <= limit)
    options = [replace(o, last=not o.value) for o in subset_options(key, leaves, wrong, "")]
    listed = Choice(ask or "tree-wins", options)
    values = {"leaves": leaves, "limit": limit, "listed": key}
    return Solution([listed, Explain("shape")], listed, values, work={"plots": len(plots)})
