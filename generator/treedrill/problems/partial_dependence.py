"""Partial dependence: the mean prediction once one predictor is set to a value in every row."""

from dataclasses import replace
from itertools import combinations
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Givens,
    Later,
    Mistakes,
    Number,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.authoring.scenarios import Variable
from treedrill.problems.shared.given_trees import reachable
from treedrill.problems.shared.probed import Probed, draw_probed
from treedrill.trees.exact import mean, ratio, rounded, total
from treedrill.trees.rules import Rule

Ask = Literal["dependence", "change", "one-row", "share", "wrong-line"]

_USUAL = ("dependence", "change")
_NEAR = Rational(1, 10**6)


class Level(BaseLevel, frozen=True):
    leaves: int
    rows: int


class Given(Givens, frozen=True):
    """The predictor is set to `first` and then to `second`.

    `reported` is the partial dependence at `first` over another, larger data set.
    """

    model: Probed
    first: Rational
    second: Rational
    reported: Rational = Rational(0)
    ask: Ask = "dependence"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, settings.ask(usual=_USUAL)

    def pose(model: Probed, variable: Variable) -> Given:
        first, second = map(variable.value, rng.sample(range(variable.size), 2))
        require(not {first, second} & {r.value for r in _rules(model)}, "no value on a threshold")
        reported = Rational(0)
        if ask == "share":
            reached = list(reachable(model.tree, {model.predictor: first}).values())
            require(len(reached) == 2, "two leaves that a row can reach")
            share = ratio(rng.choice([k for k in range(15, 86) if abs(k - 50) > 4]), 100)
            reported = share * reached[0] + (1 - share) * reached[1]
        before, after = (model.predictions([v] * level.rows) for v in (first, second))
        require(len(set(before)) > 1, "rows that reach different leaves")
        moves = {b - a for a, b in zip(before, after, strict=True)}
        require(len(moves) > 1, "an interaction")
        if settings.style == "free":
            rows = model.rows([first] * level.rows) + model.rows([second] * level.rows)
            paths = map(model.tree.route, rows)
            passed = {path[:depth] for path in paths for depth in range(len(path) + 1)}
            require(passed >= {(0,), (1,), *model.tree.branches()}, "a row in every branch")
        if ask == "one-row":
            require(2 * min(map(abs, moves)) < max(map(abs, moves)), "moves that plainly differ")
        require(abs(total(before) - total(after)) > 2, "a partial dependence that changes")
        means = mean(before), mean(after) - mean(before)
        require(all(rounded(each, 1) != each for each in means), "means to round, as most are")
        require(rounded(means[0], 1) != rounded(means[1], 1), "a change unlike the first answer")
        if ask in _USUAL:
            start, end = (mean(require(_alike(model, v), "rows near it")) for v in (first, second))
            gap = start - means[0] if ask == "dependence" else end - start - means[1]
            require(4 * abs(gap) > 1, "nearby rows that alone give another answer")
            require(ask != "change" or (end - start) * means[1] > 0, "changes of one sign")
        return Given(model, first, second, reported, ask)

    return draw_probed(rng, level.leaves, level.rows, settings.conventions, pose, grid=10)


def _rules(model: Probed) -> list[Rule]:
    rules = (node.rules[0] for node in model.tree.branches().values())
    return [rule for rule in rules if rule.predictor == model.predictor]


def _alike(model: Probed, value: Rational) -> list[Rational]:
    """The predictions for the rows whose own value is on the same side of every threshold."""
    rules, setting = _rules(model), {model.predictor: value}
    rows = (r for r in model.rows(model.x) if all(t.holds(r) == t.holds(setting) for t in rules))
    return list(map(model.tree.predict, rows))


def _summaries(model: Probed, value: Rational) -> dict[str, Rational]:
    """The wrong ways to sum the tree up with the predictor at one value."""
    tree, setting, alike = model.tree, {model.predictor: value}, _alike(model, value)
    typical = {c.name: mean(c.values) for c in model.sample.predictors}
    return {
        **({"matching-rows": mean(alike)} if alike else {}),
        "leaves-averaged": mean(reachable(tree, setting).values()),
        "at-means": tree.predict(typical | setting),
    }


def solve(given: Given) -> Solution:
    model, tree, n = given.model, given.model.tree, given.model.sample.rows
    first, second = [given.first] * n, [given.second] * n
    before, after = model.predictions(first), model.predictions(second)
    start, end, unchanged = mean(before), mean(after), mean(model.predictions(model.x))
    moves, change = [b - a for a, b in zip(before, after, strict=True)], end - start
    sizes, moved = [abs(move) for move in moves], [move for move in moves if move]
    require(moved, "a prediction that changes")
    leaves = [leaf.prediction for leaf in tree.leaves().values()]

    def curve() -> list[Rational]:
        """The partial dependence on each side of each threshold."""
        values = (rule.value + step for rule in _rules(model) for step in (-_NEAR, _NEAR))
        return [mean(model.predictions([value] * n)) for value in values]

    def starts() -> Mistakes:
        found = _summaries(model, given.first) | {"not-set": unchanged, "all-leaves": mean(leaves)}
        found["wrong-side"] = curve()
        return found | {"row-misrouted": list(map(mean, model.misrouted(first)))}

    def changes() -> Mistakes:
        a, b = (_summaries(model, value) for value in (given.first, given.second))
        found = {name: b[name] - a[name] for name in a if name in b}
        found |= {"moved-only": mean(moved), "from-unchanged": end - unchanged}
        found["move-missed"] = [change - move / n for move in moved]
        found["row-misrouted"] = [mean(each) - start for each in model.misrouted(second)]
        return found | {"wrong-side": [each for v in curve() for each in (v - start, end - v)]}

    def one_row() -> Number:
        mistakes = {
            "mean-change": abs(change),
            "across-rows": max(abs(p - q) for p in before for q in after),
            "smaller-move": sorted(set(sizes) - {0}),
            "all-leaves-apart": max(leaves) - min(leaves),
            "other-leaves": [abs(p - q) for p, q in combinations(leaves, 2)],
        }
        return Number("one-row", max(sizes), mistakes, 1)

    def colleague() -> list[Number]:
        sums = {
            "not-set": n * unchanged,
            "row-misrouted": list(map(total, model.misrouted(second))),
        }
        dividing = {"total": lambda summed: summed / n}
        less = {("start", "end"): lambda start, end: end - start}
        return [
            replace(dependence, name="start", places=2),
            Number("total", total(after), sums, 1),
            Number("end", end, {"one-fewer": total(after) / (n - 1)}, follows=dividing),
            Number("difference", change, {"backward": -change}, low=None, follows=less),
        ]

    dependence = Number("dependence", start, Later(starts), 1, low=min(leaves), high=max(leaves))
    rule = {"dependence": lambda found: end - found}
    low, high = (0, None) if change > 0 else (None, 0)
    difference = Number("change", change, Later(changes), 1, low=low, high=high, follows=rule)
    parts: Builders = {
        "dependence": dependence,
        "change": replace(difference, working=lambda r: r(end) - r(start)),
        "one-row": one_row,
        "share": lambda: _share(given, leaves, values),
    }
    values: dict[str, Any] = {"moves": moves, "change": change}
    values["settings"] = [(given.first, before, start), (given.second, after, end)]
    values["sums"] = total(before), total(after)
    return Solution.posed(given, parts, values, work={"rows": n}, usual=_USUAL, lines=colleague)


def _share(given: Given, leaves: list[Rational], values: dict[str, Any]) -> Number:
    tree, name = given.model.tree, given.model.predictor
    reached = reachable(tree, {name: given.first})
    require(len(set(reached.values())) == len(reached) == 2, "two leaves that a row can reach")
    yes, no = values["reached"] = list(reached.values())
    (values["rule"],) = (r for r in tree.conditions(min(reached)) if r.predictor != name)
    share = (given.reported - no) / (yes - no)
    require(0 < share < 1, "a reported value between the two leaves")
    pairs = [pair for leaf in leaves if leaf not in (yes, no) for pair in ((leaf, no), (yes, leaf))]
    shares = ((given.reported - b) / (a - b) for a, b in pairs)
    astray = [each for each in shares if 0 < each < 1 and 20 * abs(each - share) > 1][:1]
    # A second pair of complements is offered, or the key would be one of only two.
    mistakes = {
        "other-side": 1 - share,
        "wrong-leaf": astray,
        "wrong-leaf-and-side": [1 - each for each in astray],
        "over-sum": given.reported / (yes + no),
        "odds": share / (1 - share),
        "over-leaf": abs(given.reported - no) / max(yes, no),
        "other-leaf-ignored": given.reported / yes if yes else None,
    }
    return Number("share", share, mistakes, high=1, likeliest=3)
