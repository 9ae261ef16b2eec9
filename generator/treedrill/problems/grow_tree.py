"""Grow a regression tree of depth 2 on two predictors."""

from collections.abc import Sequence
from itertools import pairwise, product

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Number,
    Part,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    named,
    pick_scenario,
    require,
)
from treedrill.authoring.samples import column
from treedrill.bank.conventions import Conventions
from treedrill.expressions.transforms import Transform, order_effect, parse_transform
from treedrill.problems.shared.scans import Group, Scored, divisor, score_mistakes
from treedrill.problems.shared.working import sse_steps
from treedrill.trees.exact import Exact, mean, total
from treedrill.trees.growing import grow, scan_table
from treedrill.trees.splits import Split
from treedrill.trees.table import Table
from treedrill.trees.tree import Node

_TRANSFORMS = {"square": "x^2", "sqrt": "sqrt(x)", "log": "log(x)"}
# A best split leads by this much SSE, so that working to two decimals finds it, by MSE too.
_LEAD = 0.2
# Real responses may be in tenths, which leaves less room.
_REAL_LEAD = 0.06


class Level(BaseLevel, frozen=True):
    """`values` is the number of distinct values of each predictor."""

    rows: int
    values: tuple[int, int]


class Given(Givens, frozen=True):
    """One of: a `new` row to predict; a `transform` of the first predictor; or `forced`, the root
    of a second tree, as a predictor (1 or 2) and one of its candidate thresholds."""

    sample: Sample
    ask: str = "error"
    new: tuple[Rational, ...] = ()
    transform: str = ""
    forced: tuple[int, Rational] | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    case = settings.case
    suits = settings.steady("transform").choice(list(_TRANSFORMS)) if case == "rescaled" else ""
    if settings.data:
        # Repeated values make fewer thresholds and fewer ties, but a file may have none.
        rows, tied = rng.choice([(6, 0), (7, 3)])
        sample = draw_sample(rng, settings, rows, tied=tied, predictors=2)
    else:
        sample = _planted(rng, settings.level, suits, crossed=case == "greedy")
    table = _table(sample)
    tree = _grown(table, settings.conventions)
    require(all(child.children for child in tree.children), "two children that can be split")
    require(_error(tree) > 0, "a tree that is not perfect")
    for node in tree.branches().values():
        lowest, *rest = sorted(split.estimate for split in node.candidates)
        lead = _REAL_LEAD if settings.data else _LEAD
        require(not rest or rest[0] - lowest > lead, "clear best splits")
    if case == "rescaled":
        transform = _TRANSFORMS[suits] if min(sample.x) > 0 else "2x + 5"
        return Given(sample, "threshold", transform=transform)
    if case == "greedy":
        others = sorted((s for s in tree.candidates if not s.best), key=lambda s: s.estimate)
        for split in (split for split in others if min(split.sizes) > 1):
            halves = [grow(table.take(rows), depth=1) for rows in split.children]
            if 0 < total(map(_error, halves)) < _error(tree):
                return Given(sample, "gain", forced=(int(split.predictor[1]), split.threshold))
        require(False, "a root that does better than the greedy one")
    # The new row takes each value from the table or from beside it, but is none of its rows.
    new = tuple(rng.choice(c.values) + rng.integer(-1, 1) for c in sample.predictors)
    spans = zip(new, sample.predictors, strict=True)
    require(all(min(c.values) <= value <= max(c.values) for value, c in spans), "a plausible row")
    require(new not in zip(*table.predictors.values(), strict=True), "a row that is new")
    row = dict(zip(table.predictors, new, strict=True))
    rules = [node.rules[0] for node in tree.branches().values()]
    require(all(row[rule.predictor] != rule.value for rule in rules), "a row off the thresholds")
    return Given(sample, settings.steady("ask").choice(["error", "prediction"]), new)


def _planted(rng: Stream, level: Level, suits: str, crossed: bool) -> Sample:
    """Rows at distinct points of a small grid, so that there are few thresholds to score.

    With `crossed`, each predictor's effect changes sign with the other, which no one split shows.
    """
    scenario, variables = pick_scenario(rng, 2, suits)
    axes = []
    for variable, count in zip(variables, level.values, strict=True):
        # Every other value, for whole midpoints; and only positive ones under a transform.
        start = max(0, int(1 - variable.low)) if suits else 0
        places = range(start + rng.integer(0, 1), variable.size, 2)
        require(len(places) >= count, f"{count} different values of a predictor")
        axes.append(sorted(rng.sample(places, count)))
    points = sorted(rng.sample(product(*axes), level.rows))
    require(tuple(map(len, map(set, zip(*points, strict=True)))) == level.values, "a full grid")
    edges = [rng.choice(axis[1:]) for axis in axes]
    top = scenario.response.size - 1
    noise = top // 3
    first = rng.integer(2, top - noise - 2)
    # At full strength, a crossed effect gives a gain with more digits than its mistakes have.
    crossing = max(first, top - noise - first)
    responses = []
    for point in points:
        a, b = ((p >= e) == (v.trend > 0) for p, e, v in zip(point, edges, variables, strict=True))
        lift = crossing * (a != b) if crossed else first * a + (top - noise - first) * b
        responses.append(lift + rng.integer(0, noise))
    predictors = tuple(map(column, variables, zip(*points, strict=True)))
    response = column(scenario.response, responses)
    return Sample(predictors, response, scenario.story, scenario.noun, scenario.nouns)


def _table(sample: Sample) -> Table:
    first, second = sample.predictors
    return Table({"x1": first.values, "x2": second.values}, sample.y)


def _grown(table: Table, conventions: Conventions, depth: int = 2) -> Node:
    tree = grow(table, depth=depth, on_threshold=conventions.on_threshold)
    for node in tree.branches().values():
        require(sum(split.best for split in node.candidates) == 1, "no tie for a best split")
    return tree


def _error(tree: Node) -> Exact:
    return total(node.impurity for node in tree.leaves().values())


def _scored(table: Table, splits: Sequence[Split], conventions: Conventions) -> list[Scored]:
    found = []
    for split in splits:
        left, right = (Group(tuple(table.responses(rows))) for rows in split.children)
        found.append(Scored(split, left, right, divisor(sum(split.sizes), conventions)))
    return found


def solve(given: Given) -> Solution:
    table, conventions = _table(given.sample), given.conventions
    tree, per = _grown(table, conventions), divisor(len(table), conventions)
    require(tree.depth == 2 and all(c.children for c in tree.children), "a tree with four leaves")
    scans = [_scored(table, node.candidates, conventions) for node in (tree, *tree.children)]
    best = next(candidate for candidate in scans[0] if candidate.best)
    error = _error(tree)
    parts: list[Part] = [
        Number("root-score", best.score, score_mistakes(best), room=6, working=best.working),
        _tree_error(table, tree, scans, per),
    ]
    values = {"tree": tree, "scans": scans, "best": best, "error": error, "per": per}
    values["parent"] = Group(tuple(table.response))
    if given.transform:
        transform = parse_transform(given.transform)
        require(
            order_effect(given.sample.x, [*map(transform, given.sample.x)]) == "keeps",
            "a rising transform",
        )
        uses = [n.split for n in tree.branches().values() if n.split and n.split.predictor == "x1"]
        require(len(uses) == 1, "exactly one split on the rescaled predictor")
        threshold = _threshold(uses[0], transform, given.sample.x)
        parts.append(threshold)
        values |= {"transform": transform, "moved": uses[0], "threshold": threshold.answer}
    elif given.forced:
        forced = next(
            c for c in scans[0] if (int(c.split.predictor[1]), c.threshold) == given.forced
        )
        halves = [_grown(table.take(rows), conventions, 1) for rows in forced.split.children]
        other = total(map(_error, halves))
        require(other < error and all(h.children for h in halves), "a second tree that is better")
        mistakes = {
            "greedy-is-best": 0,
            "roots-compared": (forced.total - best.total) / per,
            "one-tree": [error / per, other / per],
            "greedy-stump": (best.total - other) / per,
            "forced-stump": abs(forced.total - error) / per,
            "one-side-split": [abs(error - other - h.impurity + _error(h)) / per for h in halves],
            "one-side-counted": [(error - _error(half)) / per for half in halves],
            "sum-for-mean" if per > 1 else "divided-by-rows": (error - other) / (len(table) // per),
        }

        def working(r: Rounding) -> float:
            sides = zip(map(table.take, forced.split.children), halves, strict=True)
            second = sum(_error_steps(r, rows, half) for rows, half in sides)
            return r(_error_steps(r, table, tree) / per) - r(second / per)

        follows = {"error": lambda greedy: greedy - other / per}
        gain = Number(
            "gain", (error - other) / per, mistakes, room=6, working=working, follows=follows
        )
        parts = [*parts[1:], gain, Explain("why", room=3)]
        forced_scans = [
            _scored(table, scan_table(table, rows=rows), conventions)
            for rows in forced.split.children
        ]
        values |= {"forced": forced, "forced_scans": forced_scans, "other": other}
    else:
        row = dict(zip(table.predictors, given.new, strict=True))
        parts.append(_prediction(table, tree, row))
        values["row"] = row
    return Solution(
        parts,
        named(parts, given.ask),
        values,
        conventions=["midpoints", "threshold", "score"],
        work={"rows": len(table), "candidates": len(tree.candidates)},
    )


def _error_steps(r: Rounding, table: Table, tree: Node) -> float:
    return sse_steps(r, *(table.responses(leaf.rows) for leaf in tree.leaves().values()))


def _tree_error(table: Table, tree: Node, scans: list[list[Scored]], per: int) -> Number:
    error, leaves = _error(tree), tree.leaves().values()
    sides = [_error(child) for child in tree.children]
    totals = {
        "stopped-at-depth-one": [total(child.impurity for child in tree.children)],
        "one-side-split": [error - _error(child) + child.impurity for child in tree.children],
        "poorer-child-split": [
            error - side + other.total
            for side, scan in zip(sides, scans[1:], strict=True)
            for other in sorted(scan, key=lambda each: each.split.estimate)[1:2]
        ],
        "one-side-counted": [side for side in sides if side],
        "error-removed": [tree.impurity - error],
    }
    mistakes = {
        **{name: [value / per for value in values] for name, values in totals.items()},
        "leaf-averages": total(node.impurity / node.n for node in leaves),
        "sum-for-mean" if per > 1 else "divided-by-rows": error / (tree.n // per),
    }
    return Number(
        "error",
        error / per,
        mistakes,
        weight=2,
        room=8,
        working=lambda r: _error_steps(r, table, tree) / per,
    )


def _prediction(table: Table, tree: Node, row: dict[str, Rational]) -> Number:
    path = tree.route(row)
    mistakes = {
        "stopped-at-depth-one": tree.at(path[:1]).prediction,
        "poorer-child-split": [
            mean(table.responses(split.children[bool(row[split.predictor] > split.threshold)]))
            for split in tree.at(path[:1]).candidates
        ],
        "wrong-leaf": [node.prediction for node in tree.leaves().values()],
        "overall-mean": tree.prediction,
        "one-row": table.responses(tree.at(path).rows),
    }
    y = table.response
    return Number("prediction", tree.predict(row), mistakes, low=min(y), high=max(y), room=1)


def _threshold(split: Split, g: Transform, x: Sequence[Exact]) -> Number:
    low, high = g(split.below), g(split.above)
    mistakes = {
        "midpoint-transformed": g(split.threshold),
        "old-threshold": split.threshold,
        "other-gap": [mean(map(g, gap)) for gap in pairwise(sorted(set(x)))],
        "gap-end": low,
        "not-halved": low + high,
        "half-the-gap": (high - low) / 2,
    }
    return Number(
        "threshold",
        mean((low, high)),
        mistakes,
        low=None,
        room=2,
        working=lambda r: (r(low) + r(high)) / 2,
    )
