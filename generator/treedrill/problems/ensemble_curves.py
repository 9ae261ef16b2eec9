"""Tell models apart from plots: ensembles by their error curves, a tree from a linear model."""

from itertools import combinations, pairwise, permutations, product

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
from treedrill.problems.shared.model_plots import Plot, boundary_plot, regression_plot

Curve = tuple[int, ...]
_POINTS = 21
_ROLES = ("bagging", "forest", "boosting")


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


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    if settings.case != "error-curves":
        plot = regression_plot if settings.case == "tree-or-line" else boundary_plot
        shapes = settings.steady("shapes")
        # "None" is always among the five choices, so it is the key one time in five.
        none, *some = product((False, True), repeat=level.plots)
        stepped = none if shapes.chance(0.2) else shapes.choice(some)
        return Given(plots=tuple(plot(rng, s, rng.integer(1, level.corners)) for s in stepped))

    step, sparse = rng.choice([5, 10]), settings.steady("sparse").chance(0.35)
    sizes = (1, *range(step, step * _POINTS, step))
    # The three test errors end well apart, in any order that the stem allows.
    ends = [rng.integer(38, 44) + 17 * place for place in range(3)]
    boosted = ends.pop(settings.steady("boosting").integer(0, 2))
    bagged, forest = ends if sparse else ends[::-1]
    single, top = rng.integer(98, 106), rng.integer(122, 132)
    first = single + rng.integer(8, 12) * sparse
    # An average of B trees has error limit + (one tree's − limit) / B.
    curves = [
        [end + (start - end) / size for size in sizes]
        for start, end in ((single, bagged), (first, forest))
    ]
    turn, least = rng.integer(5, 8), min(boosted - rng.integer(17, 22), 52)
    falling = [least + (top - least) * (1 - k / turn) ** 2.2 for k in range(turn)]
    rest = _POINTS - 1 - turn
    curves.append(
        falling + [least + (boosted - least) * (k / rest) ** 1.3 for k in range(rest + 1)]
    )
    curves.append([single] * _POINTS)
    # The training error stays under the test error, and is still plainly falling at the end.
    below = falling + [least] * (rest + 1)
    curves.append([error * (0.9 - 0.04 * k) for k, error in enumerate(below)])
    scale, (scenario, _) = rng.integer(6, 14), pick_scenario(rng)
    shown = [tuple(round(scale * error) for error in curve) for curve in curves[: level.curves]]
    order = tuple(settings.steady("order").shuffled(shown))
    predictors = 10 * rng.integer(6, 12) if sparse else rng.integer(9, 30)
    return Given(scenario.story, scenario.response.name, sizes, order, predictors, sparse)


def solve(given: Given) -> Solution:
    require(bool(given.curves) != bool(given.plots), "either curves or plots")
    return _curves(given) if given.curves else _plots(given.plots)


def _curves(given: Given) -> Solution:
    curves = dict(enumerate(given.curves, 1))
    require(all(len(curve) == len(given.sizes) for curve in given.curves), "an error at each size")
    rising = [k for k, curve in curves.items() if curve[-1] > min(curve)]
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
        if "training" in taken or "tree" in taken:
            return "training-for-test" if "training" in taken else "tree-for-ensemble"
        if taken[2] != "boosting":
            return "average-overfits"
        return "averages-swapped" if pick != key else None

    def which(role: str) -> Choice:
        options = [Option(str(k), k, roles[k] == role) for k in curves]
        return Choice(role, options, fixed=True)

    errors = [[error / 100 for error in curve] for curve in given.curves]
    # Each pick has a twin with the two averages swapped, so that shape alone seldom finds the key.
    others = [k for k in curves if k not in key]
    near = [(*pair, k) for k in (key[2], *others) for pair in permutations(key[:2])]
    near += [pick for pick in permutations(key) if pick not in near]
    match = [Option("".join(map(str, p)), p, p == key, confusion(p)) for p in near]
    return Solution(
        [which("boosting"), which("forest"), Explain("growth", weight=2)],
        Choice("match", match),
        {"roles": roles, "curve": {role: k for k, role in roles.items()}, "errors": errors},
        work={"curves": len(curves)},
    )


def _plots(plots: tuple[Plot, ...]) -> Solution:
    require(3 <= len(plots) <= 4, "three or four plots")
    every = range(1, len(plots) + 1)
    key = tuple(k for k in every if plots[k - 1].stepped)
    options = []
    for count in range(len(plots) + 1):
        for pick in combinations(every, count):
            mistake = "slope-given-to-tree" if set(pick) - set(key) else "steps-given-to-line"
            name = "".join(map(str, pick)) or "none"
            right = pick == key
            options.append(Option(name, pick, right, None if right else mistake, last=not pick))
    wins = Choice("tree-wins", options)
    work = {"plots": len(plots)}
    return Solution([wins, Explain("shape")], wins, {"wins": key}, work=work)
