"""Sort a table's rows into the leaves of a given tree: its predictions, error and impurity."""

from collections.abc import Sequence
from dataclasses import replace as amended
from itertools import pairwise
from statistics import median
from typing import Any, Literal, cast

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    named,
    require,
)
from treedrill.authoring.samples import scenario_of
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    with_leaves,
)
from treedrill.problems.shared.impurities import CountedSplit, measure, require_steps
from treedrill.problems.shared.impurity_mistakes import node_part, node_steps, score_part
from treedrill.problems.shared.scans import Group, divisor
from treedrill.problems.shared.story_trees import askable_categories
from treedrill.problems.shared.whole_trees import pruned_impurity, pruned_sse, tree_sse
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, mean, total
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.table import Row, Table
from treedrill.trees.tree import Node, Path, branch, fill, leaf

Measure = Literal["prediction", "squared-error", "gini", "entropy"]
# The questions that suit each measure. The first is for givens that name none.
_ASKS = {
    "prediction": ("prediction", "leaf-mean", "missing"),
    "squared-error": ("squared-error", "pruned"),
    "gini": ("impurity", "leaf-impurity", "pruned"),
    "entropy": ("impurity", "leaf-impurity", "pruned"),
}


class Level(BaseLevel, frozen=True):
    rows: int
    leaves: int
    categorical: bool
    on_threshold: bool
    asks: tuple[str, ...]


class Given(Givens, frozen=True):
    """`leaf` (from 1, left to right) is asked about by itself, and `new` is a row to predict.

    With `summed`, the leaves' impurities are added up without weights. The response of row
    `hidden`, from 1, is not shown. Pruning merges `leaf` with the next.
    """

    sample: Sample
    tree: Fork
    measure: Measure = "prediction"
    leaf: int = 1
    new: tuple[Column, ...] = ()
    summed: bool = False
    ask: str = ""
    hidden: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    ask = draw_ask(settings, [ask for ask in level.asks if ask not in _ASKS[case]])
    labelled = case in ("gini", "entropy")
    rows = level.rows + (2 if labelled else settings.steady("ask").fork("rows").integer(0, 1))
    sample = draw_sample(rng, settings, rows, labelled=labelled, predictors=2)
    if level.categorical and not settings.data:
        scenario = scenario_of(sample)
        categories = askable_categories(scenario) if scenario else []
        require(categories, "a categorical predictor")
        category = rng.choice(categories)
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
    given = Given(sample, as_fork(tree), cast(Measure, case), rng.choice(mixed), ask=ask)
    if ask == "pruned":
        twins = [k for k, (a, b) in enumerate(pairwise(tree.leaves()), 1) if a[:-1] == b[:-1]]
        given = replace(given, leaf=rng.choice(twins))
    elif ask == "missing":
        group = max(groups, key=len)
        require(len(group) > 2, "a leaf of three rows or more")
        return replace(given, leaf=groups.index(group) + 1, hidden=rng.choice(group) + 1)
    if labelled:
        values = solve(replace(given, conventions=settings.conventions)).values
        values["split"].require_steps()
        own = values["split"].children[given.leaf - 1]
        require_steps(own.carried, own.impurity)
        if ask == "pruned":
            require_steps(
                values["carried_rise"], values["answers"]["pruned"], values["split"].measure.places
            )
    if case != "prediction" or (ask, settings.style) == ("leaf-mean", "choice"):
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
    ask, per = given.ask or _ASKS[given.measure][0], divisor(len(table), given.conventions)
    values: dict[str, Any] = {
        "shape": with_leaves(shape, "prediction", [f"Leaf {k + 1}" for k in range(len(leaves))]),
        "tree": tree,
        "leaves": leaves,
        "new": new,
    }
    if ask == "pruned":
        require(path[-1] == 0 and tree.at(path[:-1]).size == 2, "two leaves that share a parent")
    if criterion != "sse":
        split = measure(criterion, given.conventions).split(node.counts for node in leaves)
        values |= {"classes": table.classes, "split": split}
        parts = _impurities(given, split, misread)
        parts[2:] = (
            [pruned_impurity(split, given.leaf - 1, values)] if ask == "pruned" else parts[2:]
        )
    else:
        groups = [Group(tuple(table.responses(node.rows))) for node in leaves]
        values |= {"classes": (), "groups": groups}
        parts = [_mean("leaf-mean", table, tree, misread, path, {})]
        if ask == "missing":
            require(given.hidden - 1 in tree.at(path).rows, "a hidden row in the leaf")
            parts = [_missing(table, tree, misread, path, given.hidden - 1, values)]
        elif given.measure == "squared-error":
            parts.append(tree_sse(groups, tree, misread, per))
            parts += [pruned_sse(groups, given.leaf - 1, per, values)] if ask == "pruned" else []
        elif new:
            parts.append(_mean("prediction", table, tree, misread, tree.route(new), new))
    require(ask in [part.name for part in parts], "a new row to predict")
    values["answers"] = {part.name: part.answer for part in parts}
    work = {"rows": sample.rows, "leaves": len(leaves)}
    return Solution(
        parts, named(parts, ask), values, [given.measure] if criterion != "sse" else [], work
    )


def _mean(name: str, table: Table, tree: Node, misread: Node, path: Path, new: Row) -> Number:
    y, last = table.responses(tree.at(path).rows), tree.conditions(path)[-1]
    column = table.predictors[last.predictor]
    loose = [row for row, cell in enumerate(column) if last.holds({last.predictor: cell})]
    mistakes = {
        "threshold-side": misread.predict(new) if new else misread.at(path).prediction,
        "last-rule-only": mean(table.responses(loose)),
        "stopped-early": tree.at(path[:-1]).prediction if path[:-1] else None,
        "other-leaf": [node.prediction for node in tree.leaves().values()],
        "overall-mean": tree.prediction,
        "median": median(y),
        "row-missed": [mean(y[1:]), mean(y[:-1])] if len(y) > 1 else None,
    }
    return Number(name, mean(y), mistakes, low=min(table.response), high=max(table.response))


def _missing(
    table: Table, tree: Node, misread: Node, path: Path, row: int, values: dict[str, Any]
) -> Number:
    """A row's response, from its leaf's prediction and the other responses."""
    predicted = tree.at(path).prediction

    def among(rows: Sequence[int]) -> Exact:
        known = table.responses([other for other in rows if other != row])
        return (len(known) + 1) * predicted - total(known)

    values["known"] = known = table.responses([r for r in tree.at(path).rows if r != row])
    mistakes = {
        "threshold-side": among(misread.at(misread.route(table.row(row))).rows),
        "mean-of-two": 2 * predicted - mean(known),
        "prediction-for-response": predicted,
        "others-mean": mean(known),
        "stopped-early": among(tree.at(path[:-1]).rows),
        "row-missed": [
            among([r for r in tree.at(path).rows if r != out]) for out in tree.at(path).rows
        ],
        "own-row-uncounted": table.response[row] - predicted,
    }
    return Number("missing", table.response[row], mistakes, low=min(0, *table.response), room=5)


def _impurities(given: Given, split: CountedSplit, misread: Node) -> list[Number]:
    m, leaves = split.measure, split.children
    misplaced = m.split(node.counts for node in misread.leaves().values() if node.n)
    whole = score_part("impurity", split, {"threshold-side": misplaced.score}, room=5)
    own, weight = leaves[given.leaf - 1].impurity, split.weights[given.leaf - 1]
    whole = amended(whole, follows={"leaf-impurity": lambda v: split.score + weight * (v - own)})
    if given.summed:
        plain = total(node.impurity for node in leaves)
        mistakes = {"weights-added": split.score / split.scale, "plain-mean": plain / len(leaves)}
        whole = Number(
            "impurity",
            plain,
            mistakes,
            3,
            working=lambda r: sum(node_steps(r, node) for node in leaves),
        )
    wrong = list(misread.leaves().values())[given.leaf - 1]
    errors = {"right-for-wrong": split.parent.n - split.errors, "root-errors": split.parent.errors}
    return [
        node_part("leaf-impurity", leaves[given.leaf - 1], {"threshold-side": wrong.impurity}),
        amended(whole, weight=2),
        Number("errors", Rational(split.errors), errors, places=0, room=1),
    ]
