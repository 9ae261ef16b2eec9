"""Sort a table's rows into the leaves of a given tree: its predictions, error and impurity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import replace as amended
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any, Literal, cast

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Column,
    Givens,
    Later,
    Mistakes,
    Number,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    require,
    retried,
)
from treedrill.authoring.samples import scenario_of
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    edges_misread,
    with_leaves,
)
from treedrill.problems.shared.impurities import CountedSplit, Impurity, measure, require_steps
from treedrill.problems.shared.impurity_mistakes import node_part, node_steps, score_part
from treedrill.problems.shared.scans import Group, divisor
from treedrill.problems.shared.story_trees import askable_categories
from treedrill.problems.shared.whole_trees import merging, pruned_impurity, pruned_sse, tree_sse
from treedrill.trees.criteria import Criterion, impurity
from treedrill.trees.exact import Exact, mean, total
from treedrill.trees.rules import Rule
from treedrill.trees.table import Row, Table
from treedrill.trees.tree import Path, Tree, branch, fill, leaf

Measure = Literal["prediction", "squared-error", "gini", "entropy"]


class Level(BaseLevel, frozen=True):
    rows: int
    leaves: int
    categorical: bool
    on_threshold: bool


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
    # Gini impurity rises by one of so few short fractions that a choice of five would show which.
    unsuited = ["pruned"] if (case, settings.style) == ("gini", "choice") else []
    ask = settings.ask(unsuited, ["impurity"])
    labelled = case in ("gini", "entropy")
    more = 2 + level.rows % 2 if labelled else settings.steady("ask").fork("rows").integer(0, 1)
    rows = level.rows + more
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
    tree, groups, mixed = retried(lambda: _divide(rng, sample, level, settings.conventions), 4)
    # A leaf below two tests shows whether both are applied.
    deep = [k for k, path in enumerate(tree.leaves(), 1) if k in mixed and path[1:]] or mixed
    given = Given(sample, as_fork(tree), cast(Measure, case), rng.choice(deep), ask=ask)
    if ask == "leaf-impurity":
        # A small leaf has only two or three possible impurities.
        given = replace(given, leaf=max(mixed, key=lambda k: len(groups[k - 1])))
        y = [sample.y[row] for row in groups[given.leaf - 1]]
        rarer = min(map(y.count, y))
        require(len(y) > max(3, 2 * rarer), "a leaf that takes some working")
        # One stray row in a small leaf is the commonest mix, and has the plainest impurity.
        plain = rarer == 1 and len(y) <= (4 if case == "gini" else 5)
        require(not plain or rng.chance(0.4), "a less common leaf")
    elif ask == "pruned":
        twins = [k for k, (a, b) in enumerate(pairwise(tree.leaves()), 1) if a[:-1] == b[:-1]]
        # In free response, the first twin is asked about by itself too.
        twins = [k for k in twins if k in mixed or settings.style == "choice"]
        require(twins, "a mixed leaf with a twin")
        given = replace(given, leaf=rng.choice(twins))
    elif ask == "missing":
        group = max(groups, key=len)
        require(len(group) > 2, "a leaf of three rows or more")
        # With a fraction for the mean, most mistakes would end in one and be seen to be wrong.
        responses = [sample.response.values[row] for row in group]
        require(mean(responses).q <= max(y.q for y in responses), "a mean as tidy as its rows")
        given = replace(given, leaf=groups.index(group) + 1, hidden=rng.choice(group) + 1)
        if settings.style == "choice":
            return given
        # The other parts are about leaves whose responses are all shown.
        given = replace(given, leaf=rng.choice([k for k in mixed if k != given.leaf]))
    if labelled:
        held = ([sample.y[row] for row in group] for group in groups)
        counts = [tuple(map(each.count, sample.response.classes)) for each in held]
        split = measure(cast(Impurity, case), settings.conventions).split(counts)
        split.require_steps()
        require_steps((own := split.children[given.leaf - 1]).carried, own.impurity)
        if (case, ask) == ("gini", "impurity"):
            require((split.score / split.scale).q > 4, "an answer no plainer than its mistakes")
        if ask == "pruned":
            _, rise, carried = merging(split, given.leaf - 1)
            require_steps(carried, rise, split.measure.places)
    if case != "prediction" or (ask, settings.style) == ("leaf-mean", "choice"):
        return given
    others = [group for k, group in enumerate(groups, 1) if k != given.leaf]
    others = [group for group in others if given.hidden - 1 not in group]
    # Values from two rows of one leaf make a new row of that leaf.
    first, second = rng.sample(rng.choice(others), 2)
    new = tuple(c.take([second if k else first]) for k, c in enumerate(sample.predictors))
    known = zip(*(column.cells for column in sample.predictors), strict=True)
    require(tuple(column.cells[0] for column in new) not in known, "a row that is new")
    return replace(given, new=new)


def _divide(
    rng: Stream, sample: Sample, level: Level, conventions: Conventions
) -> tuple[Tree, list[list[int]], list[int]]:
    """A tree that uses each predictor, its leaves' rows, and the leaves that are mixed, from 1."""
    relation = below(conventions)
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
    ordered = [groups[path] for path in sorted(groups)]
    kinds = [{sample.y[row] for row in group} for group in ordered]
    mixed = [k for k, kind in enumerate(kinds, 1) if len(kind) > 1]
    require(len(mixed) >= (2 if sample.response.labels else level.leaves), "mixed leaves")
    require(all(len(a | b) > 1 for a, b in pairwise(kinds)), "no needless split")
    return tree, ordered, mixed


@dataclass(frozen=True)
class _Sorted:
    """A table's rows in the leaves of a tree, and where mistakes would put them."""

    table: Table
    shape: Tree
    criterion: Criterion
    log: str

    @cached_property
    def tree(self) -> Tree:
        return fill(self.shape, self.table, self.criterion, self.log)

    @cached_property
    def misread(self) -> Tree:
        """With values on a threshold sent the wrong way."""
        return fill(edges_misread(self.shape), self.table, self.criterion, self.log)

    def mistakes(
        self, path: Path, of: Callable[[Sequence[int]], Exact], row: Row | None = None
    ) -> dict[str, list[Exact]]:
        """A statistic `of` each wrong set of rows for a leaf, which may be found from a `row`."""
        tree, last = self.tree, self.tree.conditions(path)[-1]
        own, parent = tree.at(path).rows, tree.at(path[:-1]).rows
        cells = enumerate(self.table.predictors[last.predictor])
        found: dict[str, Sequence[Sequence[int]]] = {
            "threshold-side": [self.misread.at(self.misread.route(row) if row else path).rows],
            "last-rule-only": [[k for k, x in cells if last.holds({last.predictor: x})]],
            "stopped-early": [parent] if path[:-1] else [],
            "other-leaf": [node.rows for node in tree.leaves().values()],
            "row-missed": [own[1:], own[:-1]],
            "row-added": [(*own, other) for other in parent if other not in own][:2],
            "all-rows": [tree.rows],
        }
        return {name: [of(rows) for rows in each if rows] for name, each in found.items()}


def solve(given: Given) -> Solution:
    sample, k = given.sample, given.leaf - 1
    table = Table({column.name: column.cells for column in sample.predictors}, sample.y)
    criterion: Criterion = given.measure if given.measure in ("gini", "entropy") else "sse"
    s = _Sorted(table, as_tree(given.tree), criterion, given.conventions.log)
    leaves, path = list(s.tree.leaves().values()), list(s.tree.leaves())[k]
    require(all(node.n for node in leaves), "a row in every leaf")
    new = {column.name: column.cells[0] for column in given.new}
    ask = given.ask or (given.measure if criterion == "sse" else "impurity")
    per = divisor(len(table), given.conventions)
    require(new or ask != "prediction", "a new row to predict")
    twins = path[-1] == 0 and s.tree.at(path[:-1]).size == 2
    require(twins or ask != "pruned", "two leaves that share a parent")
    word = "Node" if given.conventions.words == "islr" else "Leaf"
    shape = with_leaves(s.shape, "prediction", [f"{word} {n + 1}" for n in range(len(leaves))])
    values: dict[str, Any] = {"shape": shape, "tree": s.tree, "leaves": leaves, "new": new}
    if criterion != "sse":
        split = measure(criterion, given.conventions).split(node.counts for node in leaves)
        values |= {"classes": table.classes, "split": split}
        values["overall"] = given.summed and total(node.impurity for node in split.children)
        wrong = {"right-for-wrong": len(table) - split.errors, "root-errors": split.parent.errors}
        own = Later(lambda: s.mistakes(path, lambda r: impurity(criterion, table.counts(r), s.log)))
        parts = {
            "leaf-impurity": lambda: node_part("leaf-impurity", split.children[k], own),
            "impurity": lambda: amended(_impurity(given, split, s), weight=2),
            "errors": lambda: Number("errors", Rational(split.errors), wrong, places=0, room=1),
            "pruned": lambda: pruned_impurity(split, k, s.misread.at(path[:-1]).children, values),
        }
        usual = ["leaf-impurity", "impurity", "pruned" if ask == "pruned" else "errors"]
    else:
        groups = [Group(tuple(table.responses(node.rows))) for node in leaves]
        values |= {"classes": (), "groups": groups}
        values["overall"] = total(group.sse for group in groups) / per
        parts = {
            "leaf-mean": lambda: _mean("leaf-mean", s, path, {}),
            "prediction": lambda: _mean("prediction", s, s.tree.route(new), new),
            "missing": lambda: _missing(s, given.hidden - 1, values),
            "squared-error": lambda: tree_sse(groups, s.tree, s.misread, per),
            "pruned": lambda: pruned_sse(groups, k, s.misread.at(path[:-1]).children, per, values),
        }
        second = [given.measure] if new or given.measure == "squared-error" else []
        # The question about a lost response states its leaf's prediction.
        stated = ask == "missing" and given.hidden - 1 in leaves[k].rows
        usual = [] if stated else ["leaf-mean", *second]
    work = {"rows": sample.rows, "leaves": len(leaves)}
    conventions = [given.measure] if criterion != "sse" else []
    return Solution.posed(given, parts, values, conventions, work, usual=usual, ask=ask)


def _mean(name: str, s: _Sorted, path: Path, new: Row) -> Number:
    y, every = s.table.responses(s.tree.at(path).rows), s.table.response

    def mistakes() -> Mistakes:
        wrong = s.mistakes(path, lambda rows: mean(s.table.responses(rows)), new)
        return {**wrong, "median": median(y)}

    return Number(name, mean(y), Later(mistakes), low=min(every), high=max(every))


def _missing(s: _Sorted, row: int, values: dict[str, Any]) -> Number:
    """A row's response, from its leaf's prediction and the other responses."""
    require(0 <= row < len(s.table), "a hidden row of the table")
    table, path = s.table, s.tree.route(s.table.row(row))
    values["lost"] = node = s.tree.at(path)

    def among(rows: Sequence[int]) -> Exact:
        known = table.responses([other for other in rows if other != row])
        return (len(known) + 1) * node.prediction - total(known)

    values["known"] = known = table.responses([other for other in node.rows if other != row])
    mistakes = {
        "threshold-side": [],
        "own-row-uncounted": [table.response[row] - node.prediction],
        "mean-of-two": [2 * node.prediction - mean(known)],
        **s.mistakes(path, among, table.row(row)),
        "other-leaf": [],
        "prediction-for-response": [node.prediction],
        "others-mean": [mean(known)],
    }
    places, low = 0 if all(y.q == 1 for y in table.response) else 2, min(0, *table.response)
    return Number("missing", table.response[row], mistakes, places, low=low, weight=2, room=5)


def _impurity(given: Given, split: CountedSplit, s: _Sorted) -> Number:
    leaves = split.children
    if given.summed:
        plain = total(node.impurity for node in leaves)
        mistakes = {"weights-added": split.score / split.scale, "plain-mean": plain / len(leaves)}
        return Number(
            "impurity", plain, mistakes, 3, working=lambda r: sum(node_steps(r, n) for n in leaves)
        )

    def wrong() -> Mistakes:
        ends = {"threshold-side": s.misread.leaves().values(), "first-split-only": s.tree.children}
        return {k: split.measure.split(n.counts for n in at if n.n).score for k, at in ends.items()}

    own, weight = leaves[given.leaf - 1].impurity, split.weights[given.leaf - 1]
    whole, rest = score_part("impurity", split, Later(wrong), room=5), split.score - weight * own
    return amended(whole, follows={"leaf-impurity": lambda value: rest + weight * value})
