"""Trees as logic: the tree of a Boolean formula, a tree's rules, and regions as inequalities."""

from collections.abc import Sequence
from itertools import combinations, groupby, pairwise, product
from typing import Any

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Explain,
    Givens,
    Option,
    Settings,
    Solution,
    Stream,
    require,
    retried,
)
from treedrill.problems.shared.formulas import INPUTS, Connective, Formula
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    random_tree,
    with_leaves,
)
from treedrill.trees.rules import Rule, interval
from treedrill.trees.tree import Tree

_ON_FORMULAS = ("tree-for-formula", "formula-for-tree", "counterexample")
_CLASSES = ("red", "blue")
_PREDICTORS = ("x1", "x2")


class Level(BaseLevel, frozen=True):
    leaves: int


class Given(Givens, frozen=True):
    """Either a `formula`, whose trees take the inputs in the order of `tests`, or a `tree`.

    A colleague's tree computes `rival`. `leaf` counts from 0, and `x2` is held fixed.
    `offered` are the combinations of values among which to find a counterexample.
    """

    ask: str
    formula: Formula | None = None
    tests: tuple[int, ...] = (0, 1, 2)
    rival: Formula | None = None
    tree: Fork | None = None
    leaf: int = 0
    x2: Rational = Rational(0)
    offered: tuple[tuple[int, ...], ...] = ()


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    ask = settings.ask(usual=["leaf-rule", "formula-for-tree"])
    if settings.case == "regions":
        return _draw_regions(rng, settings, ask)
    a, b, c = rng.shuffled(range(3))
    inner: Connective = "xor" if settings.case == "xor" else "and" if rng.chance(0.5) else "or"
    negated = (rng.integer(0, 1), 0 if inner == "xor" else rng.integer(0, 1), rng.integer(0, 1))
    formula = Formula((a, b, c), negated, inner, "and" if rng.chance(0.5) else "or")
    rival = rng.choice([other for other, mistake in formula.confusions() if mistake])
    tests = tuple(rng.shuffled(range(3)))
    true = [leaf.prediction for leaf in formula.tree(tests).leaves().values()].count("true")
    require(true > 1 or settings.style == "choice", "several rules to write")
    if ask != "counterexample":
        return Given(ask, formula, tests)
    differ = formula.differences(rival)
    key = rng.choice(differ)
    fives = ((key, *four) for four in combinations((v for v in INPUTS if v not in differ), 4))
    # No choice stands out as the only one with some value of an input.
    even = [five for five in fives if all(sum(v) in (2, 3) for v in zip(*five, strict=True))]
    require(even, "inputs that are about as often true as false")
    return Given(ask, formula, tests, rival, offered=tuple(sorted(rng.choice(even))))


def _draw_regions(rng: Stream, settings: Settings[Level], ask: str) -> Given:
    whole = dict.fromkeys(_PREDICTORS, range(21))
    tree, cells = random_tree(rng, whole, settings.level.leaves, 4, [below(settings.conventions)])
    require(len(_thresholds(tree, "x1")) == 2, "two thresholds on the first predictor")
    # Two of a path's six boxes are bounded on both sides, so the answer is no more often than that.
    between = settings.steady("between").chance(1 / 3)
    deep = [
        k
        for k, path in enumerate(cells)
        if len({r.predictor for r in tree.conditions(path)}) == 2 < len(path)
        and (len(tree.region(path)) > 2) == between
    ]
    require(deep, "a leaf below three tests, on both predictors")
    # Every set of intervals is as often the answer as any other.
    wanted = settings.steady("range").choice(list(product((0, 1), repeat=3))[1:-1])
    heights = [Rational(v) for v in range(1, 20) if v not in _thresholds(tree, "x2")]

    def colored() -> Given:
        x2, classes = rng.choice(heights), [rng.choice(_CLASSES) for _ in cells]
        twins = (k for k, (a, b) in enumerate(pairwise(cells)) if a[:-1] == b[:-1])
        require(all(classes[k] != classes[k + 1] for k in twins), "last splits that matter")
        done = with_leaves(tree, "prediction", classes)
        require(ask != "range" or _reds(done, x2) == wanted, "the intervals that were drawn")
        return Given(ask, tree=as_fork(done), leaf=rng.choice(deep), x2=x2)

    return retried(colored, 60)


def solve(given: Given) -> Solution:
    if formula := given.formula:
        require(sorted(formula.order) == sorted(given.tests) == [0, 1, 2], "each input once")
        shown = {"tree": formula.tree(given.tests), "inputs": INPUTS}
        return Solution.posed(given, [_on_formula(given, formula), Explain("rules")], shown)
    tree = as_tree(require(given.tree, "a formula or a tree"))
    require(given.leaf in range(tree.size), "one of the tree's leaves")
    tree = with_leaves(tree, "name", [f"R{k + 1}" for k in range(tree.size)])
    path, cuts = list(tree.leaves())[given.leaf], _thresholds(tree, "x1")
    values: dict[str, Any] = {"tree": tree, "path": path, "interval": interval}
    values["pieces"] = list(pairwise([None, *cuts, None]))
    values["reached"] = [tree.at(tree.route({"x1": x1, "x2": given.x2})) for x1 in _inside(cuts)]
    parts: Builders = {
        "leaf-rule": lambda: _leaf_rule(tree.conditions(path)),
        "range": lambda: _range(tree, given.x2),
        "rules": Explain("rules"),
    }
    return Solution.posed(given, parts, values, usual=["leaf-rule"])


def _on_formula(given: Given, formula: Formula) -> Choice:
    require(given.ask in _ON_FORMULAS, "a question on a formula")
    if given.ask == "counterexample":
        differ = formula.differences(given.rival or formula)
        require(
            0 < len(differ) <= 4, "a colleague's tree that is wrong on at most four combinations"
        )
        key = differ[sum(given.tests[:2]) % len(differ)]
        offered = given.offered or [v for v in INPUTS if v == key or v not in differ]
        require(set(offered) <= set(INPUTS), "combinations of three values, each 0 or 1")
        require(sum(v in differ for v in offered) == 1, "exactly one counterexample on offer")
        return Choice(given.ask, [Option("".join(map(str, v)), v, v in differ) for v in offered])
    # An order that does not depend on the key, since the first mistake is always offered.
    others = sorted(formula.confusions(), key=lambda pair: pair[0].truth_table)
    if formula.inner == "xor" and given.ask == "tree-for-formula":
        others.insert(0, (replace(formula, inner="or"), "xor-as-or"))
    return Choice(
        given.ask, [Option(f.truth_table, f, not mistake, mistake) for f, mistake in others]
    )


def _thresholds(tree: Tree, predictor: str) -> list[Rational]:
    rules = (node.rules[0] for node in tree.branches().values())
    return sorted({rule.value for rule in rules if rule.predictor == predictor})


def _inside(cuts: Sequence[Rational]) -> list[Rational]:
    """A value inside each of the intervals that these thresholds make."""
    return (
        [(a + b) / 2 for a, b in pairwise([cuts[0] - 2, *cuts, cuts[-1] + 2])]
        if cuts
        else [Rational(0)]
    )


def _reds(tree: Tree, x2: Rational) -> tuple[int, ...]:
    points = ({"x1": x1, "x2": x2} for x1 in _inside(_thresholds(tree, "x1")))
    return tuple(int(tree.predict(point) == _CLASSES[0]) for point in points)


def _leaf_rule(rules: Sequence[Rule]) -> Choice:
    """The options are all the boxes that the tests on the leaf's path mark out."""
    axes = [sorted({r.value for r in rules if r.predictor == name}) for name in _PREDICTORS]
    options = []
    for x1, x2 in product(*map(_inside, axes)):
        point = {"x1": x1, "x2": x2}
        broken = [rule for rule in rules if not rule.holds(point)]
        box = [rule.opposite() if rule in broken else rule for rule in rules]
        mistake = "-".join(["wrong-side", *sorted({rule.predictor for rule in broken})])
        options.append(Option(f"{x1},{x2}", (box, broken), not broken, mistake if broken else None))
    return Choice("leaf-rule", options)


def _range(tree: Tree, x2: Rational) -> Choice:
    reds, edges = _reds(tree, x2), [None, *_thresholds(tree, "x1"), None]
    require(len(set(reds)) == 2, "a prediction that depends on the first predictor")
    causes = {_reds(tree, other): "other-band" for other in _inside(_thresholds(tree, "x2"))}
    causes[tuple(1 - red for red in reds)] = "classes-swapped"
    options = []
    for way in list(product((0, 1), repeat=len(reds)))[1:-1]:
        runs = [list(run) for red, run in groupby(range(len(way)), way.__getitem__) if red]
        spans = [(edges[run[0]], edges[run[-1] + 1]) for run in runs]
        wrong = [k for k, red in enumerate(reds) if way[k] != red]
        mistake = causes.get(way) if wrong else None
        value = spans, wrong, mistake == "other-band"
        options.append(Option("".join(map(str, way)), value, not wrong, mistake))
    return Choice("range", options)
