"""Partial dependence: the mean prediction once one predictor is set to a value in every row."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    require,
    wrong_line,
)
from treedrill.authoring.samples import scenario_of
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.given_trees import as_tree
from treedrill.problems.shared.posing import Builders, posed
from treedrill.problems.shared.probed import Probed, draw_probed
from treedrill.trees.exact import mean, ratio, total
from treedrill.trees.tree import Node, Path

Ask = Literal["dependence", "change", "one-row", "share", "wrong-line"]


class Level(BaseLevel, frozen=True):
    leaves: int
    rows: int
    asks: tuple[Ask, ...]


class Given(Givens, frozen=True):
    """The predictor is set to `first` and then to `second`.

    `reported` is the partial dependence at `first` over another, larger data set.
    """

    model: Probed
    first: Rational
    second: Rational
    reported: Rational = Rational(0)
    ask: Ask = "dependence"


@dataclass(frozen=True)
class Setting:
    """The predictions with the predictor at one value, and the wrong ways to sum them up."""

    predictions: list[Rational]
    mean: Rational
    mistakes: dict[str, Rational | None]


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, draw_ask(settings)
    model = draw_probed(rng, level.leaves, level.rows, settings.conventions)
    scenario, tree = scenario_of(model.sample), as_tree(model.fork)
    assert scenario
    variable = next(v for v in scenario.predictors if v.name == model.predictor)
    cuts, values = model.thresholds, map(variable.value, range(variable.size))
    first, second = rng.sample((v for v in values if v not in cuts), 2)
    before, after = (model.predictions([v] * level.rows) for v in (first, second))
    require(len(set(before)) > 1, "rows that reach different leaves")
    require(len({b - a for a, b in zip(before, after, strict=True)}) > 1, "an interaction")
    require(total(before) != total(after), "a partial dependence that changes")
    if ask != "share":
        return Given(model, first, second, ask=ask)
    reached = list(reachable(tree, model.predictor, first).values())
    require(len(reached) == 2, "two leaves that a row can reach")
    share = ratio(rng.choice([k for k in range(15, 86) if abs(k - 50) > 4]), 100)
    return Given(model, first, second, share * reached[0] + (1 - share) * reached[1], ask)


def reachable(node: Node, predictor: str, value: Rational, path: Path = ()) -> dict[Path, Rational]:
    """The leaves, with their predictions, that a row with this value can reach."""
    if node.is_leaf:
        return {path: node.prediction}
    settled = node.rules[0].predictor == predictor
    found: dict[Path, Rational] = {}
    for k in [node.child_for({predictor: value})] if settled else range(2):
        found |= reachable(node.children[k], predictor, value, (*path, k))
    return found


def _setting(model: Probed, value: Rational) -> Setting:
    tree = as_tree(model.fork)
    predictions, own = model.predictions([value] * len(model.x)), model.predictions(model.x)
    typical = {c.name: mean(c.values) for c in model.sample.predictors}
    rules = [
        n.rules[0] for n in tree.branches().values() if n.rules[0].predictor == model.predictor
    ]
    alike = [
        prediction
        for prediction, row in zip(own, model.rows, strict=True)
        if all(rule.holds(row) == rule.holds({model.predictor: value}) for rule in rules)
    ]
    mistakes = {
        "leaves-averaged": mean(reachable(tree, model.predictor, value).values()),
        "matching-rows": mean(alike) if alike else None,
        "at-means": tree.predict(typical | {model.predictor: value}),
    }
    return Setting(predictions, mean(predictions), mistakes)


def solve(given: Given) -> Solution:
    model, tree, n = given.model, as_tree(given.model.fork), given.model.sample.rows
    a, b = _setting(model, given.first), _setting(model, given.second)
    unchanged, change = mean(model.predictions(model.x)), b.mean - a.mean
    moves = [after - before for before, after in zip(a.predictions, b.predictions, strict=True)]
    sizes, moved = [abs(move) for move in moves], [move for move in moves if move]
    require(moved, "a prediction that changes")
    leaves = [leaf.prediction for leaf in tree.leaves().values()]

    def dependence(name: str, at: Setting) -> Number:
        mistakes = at.mistakes | {"not-set": unchanged, "all-leaves": mean(leaves)}
        return Number(name, at.mean, mistakes, 1, low=min(leaves), high=max(leaves))

    def difference(name: str) -> Rational | None:
        start, end = a.mistakes[name], b.mistakes[name]
        return None if start is None or end is None else end - start

    changes = {name: difference(name) for name in a.mistakes} | {
        "moved-only": mean(moved),
        "from-unchanged": b.mean - unchanged,
        "not-averaged": total(moves),
    }
    lines = [
        dependence("start", a),
        Number("total", total(b.predictions), {"not-set": n * unchanged}, 0),
        Number(
            "end",
            b.mean,
            {"one-fewer": total(b.predictions) / (n - 1)},
            follows={"total": lambda summed: summed / n},
        ),
        Number(
            "difference",
            change,
            {"backward": -change},
            low=None,
            follows={("start", "end"): lambda start, end: end - start},
        ),
    ]
    reached = reachable(tree, model.predictor, given.first)
    fork = tree.at(_parting(list(reached)))
    builders: Builders = {
        "dependence": lambda: dependence("dependence", a),
        "change": lambda: Number(
            "change",
            change,
            changes,
            1,
            low=0 if change > 0 else None,
            high=None if change > 0 else 0,
            follows={"dependence": lambda start: b.mean - start},
        ),
        "one-row": lambda: Number(
            "one-row",
            max(sizes),
            {
                "mean-change": abs(change),
                "across-rows": max(abs(p - q) for p in a.predictions for q in b.predictions),
                "smaller-move": sorted(set(sizes) - {0}),
                "all-leaves-apart": max(leaves) - min(leaves),
                "other-leaves": [abs(p - q) for p, q in combinations(leaves, 2)],
            },
            1,
        ),
        "share": lambda: _share(given, list(reached.values())),
        "wrong-line": lambda: wrong_line(given, lines),
    }
    parts, single = posed(builders, ["dependence", "change"], given.ask)
    values = {"tree": tree, "a": a, "b": b, "moves": moves, "largest": max(sizes), "single": single}
    values |= {"reached": list(reached.values()), "fork": fork}
    return Solution(parts, single, values, work={"rows": n})


def _parting(paths: list[Path]) -> Path:
    """The lowest node above all of these leaves."""
    first, last = paths[0], paths[-1]
    return first[: next((k for k, turn in enumerate(first) if turn != last[k]), len(first))]


def _share(given: Given, reached: list[Rational]) -> Number:
    require(len(set(reached)) == len(reached) == 2, "two leaves that a row can reach")
    yes, no = reached
    share = (given.reported - no) / (yes - no)
    require(0 < share < 1, "a reported value between the two leaves")
    mistakes = {
        "over-sum": given.reported / (yes + no),
        "other-side": 1 - share,
        "over-leaf": abs(given.reported - no) / max(yes, no),
        "other-leaf-ignored": given.reported / yes if yes else None,
    }
    return Number("share", share, mistakes, high=1)
