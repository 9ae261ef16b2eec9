"""Sort a table's rows into the leaves of a given tree: its predictions, error and impurity."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal, cast

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    draw_sample,
    require,
)
from treedrill.authoring.scenarios import scenarios
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    sides_swapped,
    with_leaves,
    wrong_turns,
)
from treedrill.problems.shared.scans import Group, divisor
from treedrill.problems.shared.working import impurity_steps, sse_steps, weighted_steps
from treedrill.trees.criteria import Criterion, impurity
from treedrill.trees.exact import Exact, mean, ratio, rounded, total
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.table import Row, Table
from treedrill.trees.tree import Node, Path, branch, fill, leaf

Measure = Literal["prediction", "squared-error", "gini", "entropy"]


class Level(BaseLevel, frozen=True):
    rows: int
    leaves: int
    categorical: bool
    on_threshold: bool


class Given(Givens, frozen=True):
    """`leaf` (from 1, left to right) is asked about by itself, and `new` is a row to predict.

    With `summed`, the leaves' impurities are added up without weights.
    """

    sample: Sample
    tree: Fork
    measure: Measure = "prediction"
    leaf: int = 1
    new: tuple[Column, ...] = ()
    summed: bool = False


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    labelled = case in ("gini", "entropy")
    rows = level.rows + (2 if labelled else settings.steady("rows").integer(0, 1))
    sample = draw_sample(rng, settings, rows, labelled=labelled, predictors=2)
    if level.categorical and not settings.data:
        scenario = next(each for each in scenarios() if each.story == sample.story)
        require(scenario.categories, "a categorical predictor")
        category = rng.choice(scenario.categories)
        labels = tuple(rng.choice(category.levels[:3]) for _ in range(rows))
        sample = replace(
            sample, predictors=(*sample.predictors, Column(category.name, labels=labels))
        )
    sample = sample.take(rng.shuffled(range(rows)))
    tree, groups = _divide(rng, sample, level, below(settings.conventions))
    mixed = [k for k, group in enumerate(groups, 1) if len({sample.y[row] for row in group}) > 1]
    require(len(mixed) >= (2 if labelled else level.leaves), "leaves whose responses differ")
    if labelled:
        kinds = [{sample.y[row] for row in group} for group in groups]
        require(all(len(a | b) > 1 for a, b in pairwise(kinds)), "no needless split")
    given = Given(sample, as_fork(tree), cast(Measure, case), rng.choice(mixed))
    if labelled:
        summed = level.on_threshold and settings.steady("summed").chance(0.3)
        given = replace(given, summed=summed, conventions=settings.conventions)
        require(clear_of_rounding(solve(given).values["answer"], 3), "steps that round safely")
        return given
    if case == "squared-error":
        return given
    others = [group for k, group in enumerate(groups, 1) if k != given.leaf]
    # Values from two rows of one leaf make a new row of that leaf.
    first, second = rng.sample(rng.choice(others), 2)
    new = tuple(c.take([second if k else first]) for k, c in enumerate(sample.predictors))
    known = zip(*(column.cells for column in sample.predictors), strict=True)
    require(tuple(column.cells[0] for column in new) not in known, "a row that is new")
    return replace(given, new=new)


def _divide(
    rng: Stream, sample: Sample, level: Level, relation: Relation
) -> tuple[Node, list[list[int]]]:
    """A tree that uses each predictor and leaves two rows or more in a leaf, and those rows."""
    tree, groups = leaf(), dict[Path, list[int]]({(): list(range(sample.rows))})
    for step in range(level.leaves - 1):
        column = sample.predictors[step % len(sample.predictors)]
        path = max(rng.shuffled(groups), key=lambda path: len(groups[path]))
        rows, cells = groups.pop(path), column.cells
        require(len(rows) >= 4, "two rows or more in each leaf")
        if column.labels:
            rule = Rule(column.name, "in", (cells[rng.choice(rows)],))
        else:
            rising = sorted(cells[row] for row in rows)
            place = rng.integer(2, len(rows) - 2)
            low, high = rising[place - 1 : place + 1]
            require(low != high, "a gap for a threshold")
            edge = low if relation == "<=" else high
            rule = Rule(column.name, relation, edge if level.on_threshold else mean((low, high)))
        yes = [row for row in rows if rule.holds({column.name: cells[row]})]
        require(2 <= len(yes) <= len(rows) - 2, "two rows or more in each leaf")
        groups |= {(*path, 0): yes, (*path, 1): [row for row in rows if row not in yes]}
        tree = tree.with_node(path, branch(rule, leaf(), leaf()))
    return tree, [groups[path] for path in sorted(groups)]


def solve(given: Given) -> Solution:
    sample = given.sample
    table = Table({column.name: column.cells for column in sample.predictors}, sample.y)
    shape = as_tree(given.tree)
    criterion: Criterion = given.measure if given.measure in ("gini", "entropy") else "sse"
    tree, misread = (
        fill(each, table, criterion, given.conventions.log)
        for each in (shape, edges_misread(shape))
    )
    leaves, path = list(tree.leaves().values()), list(tree.leaves())[given.leaf - 1]
    require(all(node.n for node in leaves), "a row in every leaf")
    new = {column.name: column.cells[0] for column in given.new}
    if criterion != "sse":
        parts, conventions = _impurities(given, criterion, tree, misread, path), [given.measure]
    else:
        parts, conventions = [_mean("leaf-mean", table, tree, misread, path, {})], []
        if given.measure == "prediction":
            parts.append(_mean("prediction", table, tree, misread, tree.route(new), new))
        else:
            parts.append(
                _squared_error(table, tree, misread, divisor(len(table), given.conventions))
            )
    values = {
        "shape": with_leaves(shape, "prediction", [f"Leaf {k + 1}" for k in range(len(leaves))]),
        "tree": tree,
        "leaves": leaves,
        "groups": [Group(tuple(table.responses(node.rows))) for node in leaves],
        "whole": Group(tuple(sample.y)),
        "classes": table.classes if criterion != "sse" else (),
        "new": new,
        "answer": parts[1].answer,
    }
    work = {"rows": sample.rows, "leaves": len(leaves)}
    return Solution(parts, parts[1], values, conventions, work)


def _mean(name: str, table: Table, tree: Node, misread: Node, path: Path, new: Row) -> Number:
    y, last = table.responses(tree.at(path).rows), tree.conditions(path)[-1]
    column = table.predictors[last.predictor]
    loose = [row for row, cell in enumerate(column) if last.holds({last.predictor: cell})]
    mistakes = {
        "threshold-side": misread.predict(new) if new else misread.at(path).prediction,
        "last-rule-only": mean(table.responses(loose)),
        "stopped-early": tree.at(path[:-1]).prediction if path[:-1] else None,
        "overall-mean": tree.prediction,
        "wrong-leaf": [*wrong_turns(tree, new), sides_swapped(tree, new)] if new else None,
        "other-leaf": [node.prediction for node in tree.leaves().values()],
        "median": median(y),
        "row-missed": [mean(y[1:]), mean(y[:-1])] if len(y) > 1 else None,
    }
    return Number(name, mean(y), mistakes, low=min(table.response), high=max(table.response))


def _squared_error(table: Table, tree: Node, misread: Node, per: int) -> Number:
    groups = [Group(tuple(table.responses(node.rows))) for node in tree.leaves().values()]
    answer = total(group.sse for group in groups)
    totals = {
        "threshold-side": [total(node.impurity or 0 for node in misread.leaves().values())],
        "overall-mean": [tree.impurity],
        "first-split-only": [total(child.impurity for child in tree.children)],
        "error-removed": [tree.impurity - answer],
        "absolute-deviations": [total(abs(y - g.mean) for g in groups for y in g.values)],
        "leaf-left-out": [answer - group.sse for group in groups],
        "rounded-means": [total(g.around(rounded(g.mean, 0)) for g in groups)],
        "size-weighted": [total(g.n * g.sse for g in groups)],
    }
    mistakes = {
        "leaf-averages": total(group.sse / group.n for group in groups),
        **{name: [value / per for value in values] for name, values in totals.items()},
        "sum-for-mean" if per > 1 else "divided-by-rows": answer if per > 1 else answer / tree.n,
    }
    return Number(
        "squared-error",
        answer / per,
        mistakes,
        weight=2,
        room=6,
        working=lambda r: sse_steps(r, *(group.values for group in groups)) / per,
    )


def _impurities(
    given: Given, criterion: Criterion, tree: Node, misread: Node, path: Path
) -> list[Number]:
    leaves, log = list(tree.leaves().values()), given.conventions.log
    by_share = given.conventions.weights == "share"

    def weight(node: Node) -> Exact:
        return 1 if given.summed else ratio(node.n, tree.n if by_share else 1)

    def overall(nodes: Sequence[Node], measure: Criterion = criterion, base: str = log) -> Exact:
        return total(weight(n) * impurity(measure, n.counts, base) for n in nodes if n.n)

    def confusions(nodes: Sequence[Node]) -> dict[str, Exact]:
        if criterion == "entropy":
            other = overall(nodes, base="e" if log == "2" else "2")
            return {"other-base": other, "gini-instead": overall(nodes, "gini")}
        gini = overall(nodes)
        halved = gini / 2 if len(tree.counts) == 2 else None
        return {"one-class-term": halved, "squares-only": total(map(weight, nodes)) - gini}

    answer, plain = overall(leaves), total(node.impurity for node in leaves)
    shares = total(ratio(node.n, tree.n) * node.impurity for node in leaves)
    mistakes = {
        "weights-added" if given.summed else "weights-left-out": shares if given.summed else plain,
        "plain-mean": plain / len(leaves),
        "threshold-side": overall(list(misread.leaves().values())),
        **confusions(leaves),
        "root-impurity": overall([tree]),
        "first-split-only": overall(tree.children),
        "error-instead": overall(leaves, "error"),
        "impurity-removed": None if given.summed else overall([tree]) - answer,
        "leaf-left-out": [overall([n for n in leaves if n is not m]) for m in leaves if m.impurity],
    }

    def working(r: Rounding) -> float:
        counts = [node.counts for node in leaves if node.n]
        if given.summed:
            return sum(impurity_steps(r, criterion, each, log) for each in counts)
        return weighted_steps(r, criterion, counts, log, tree.n if by_share else 1)

    own, errors = tree.at(path), sum(node.errors for node in leaves)
    return [
        Number(
            "leaf-impurity",
            own.impurity,
            {name: v and v / weight(own) for name, v in confusions([own]).items()},
            places=3,
            working=lambda r: impurity_steps(r, criterion, own.counts, log),
        ),
        Number("impurity", answer, mistakes, places=3, weight=2, room=5, working=working),
        Number(
            "errors",
            Rational(errors),
            {"right-for-wrong": tree.n - errors, "root-errors": tree.errors},
            places=0,
            room=1,
        ),
    ]
