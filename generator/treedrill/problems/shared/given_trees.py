"""A tree that is printed in a question: as givens hold it, at random, and as it is misread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from sympy import Rational

from treedrill.authoring import Data, Stream, require
from treedrill.bank.conventions import Conventions
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.table import Row
from treedrill.trees.tree import Path, Tree, branch, leaf

# The values that each predictor can still take: numbers in rising order, or levels.
Cell = Mapping[str, Sequence[Any]]

_OTHER_SIDE: dict[Relation, Relation] = {"<=": "<", "<": "<=", ">=": ">", ">": ">="}


class Fork(Data, frozen=True):
    """A question with its `yes` and `no` subtrees, or a leaf with its `value` or `label`."""

    predictor: str = ""
    relation: Relation = "<="
    threshold: Rational = Rational(0)
    levels: tuple[str, ...] = ()
    yes: "Fork | None" = None
    no: "Fork | None" = None
    value: Rational = Rational(0)
    label: str = ""


def as_tree(fork: Fork) -> Tree:
    if fork.yes is None or fork.no is None:
        return leaf(fork.label or fork.value)
    rule = Rule(fork.predictor, fork.relation, fork.levels or fork.threshold)
    return branch(rule, as_tree(fork.yes), as_tree(fork.no))


def as_fork(tree: Tree) -> Fork:
    if tree.is_leaf:
        named = isinstance(tree.prediction, str)
        return Fork(label=tree.prediction) if named else Fork(value=Rational(tree.prediction or 0))
    rule, (yes, no) = tree.rules[0], map(as_fork, tree.children)
    if rule.is_categorical:
        return Fork(rule.predictor, rule.relation, levels=rule.value, yes=yes, no=no)
    return Fork(rule.predictor, rule.relation, rule.value, yes=yes, no=no)


def split_at(tree: Tree, number: int) -> Path:
    """The path of the node that has this number for its name, and that must split."""
    paths = [path for path, node in tree.branches().items() if node.name == str(number)]
    require(paths, "the number of a node that splits")
    return paths[0]


def below(conventions: Conventions) -> Relation:
    return "<=" if conventions.on_threshold == "left" else "<"


def with_leaves(tree: Tree, field: str, values: Sequence[Any]) -> Tree:
    """The tree with one field of its leaves set, from left to right."""
    places = count()

    def changed(node: Tree) -> Tree:
        if node.is_leaf:
            return replace(node, **{field: values[next(places)]})
        return replace(node, children=tuple(map(changed, node.children)))

    return changed(tree)


def random_tree(
    rng: Stream,
    whole: Cell,
    leaves: int,
    depth: int,
    relations: Sequence[Relation],
    margin: int = 1,
) -> tuple[Tree, dict[Path, Cell]]:
    """A tree on all the predictors, and each leaf's cell, in which no value is on a threshold.

    A threshold leaves at least `margin` values on either side.
    """
    tree, cells = leaf(), dict[Path, Cell]({(): whole})
    unused = rng.shuffled(whole)
    while len(cells) < leaves:
        places = [
            (path, name)
            for path, cell in cells.items()
            for name in unused[-1:] or cell
            if len(path) < depth
            and len(cell[name]) > (1 if isinstance(cell[name][0], str) else 2 * margin)
        ]
        require(places, "room for another split")
        path, name = rng.choice(places)
        del unused[-1:]
        cell = cells.pop(path)
        rule, *sides = _random_rule(rng, name, cell[name], rng.choice(relations), margin)
        tree = tree.with_node(path, branch(rule, leaf(), leaf()))
        cells |= {(*path, k): {**cell, name: side} for k, side in enumerate(sides)}
    return tree, dict(sorted(cells.items()))


def _random_rule(
    rng: Stream, name: str, values: Sequence[Any], relation: Relation, margin: int
) -> tuple[Rule, Sequence[Any], Sequence[Any]]:
    if isinstance(values[0], str):
        chosen = sorted(rng.sample(values, len(values) // 2))
        return Rule(name, "in", chosen), chosen, [v for v in values if v not in chosen]
    margin = max(margin, len(values) // 4)
    place = rng.integer(margin, len(values) - 1 - margin)
    low, high = values[:place], values[place + 1 :]
    rule = Rule(name, relation, values[place])
    return (rule, low, high) if "<" in relation else (rule, high, low)


def edges_misread(tree: Tree) -> Tree:
    """The tree that sends a value on a threshold the other way."""
    rules = [replace(r, relation=_OTHER_SIDE.get(r.relation, r.relation)) for r in tree.rules]
    return replace(tree, rules=tuple(rules), children=tuple(map(edges_misread, tree.children)))


def sides_swapped(tree: Tree, row: Row) -> Any:
    """The prediction of one who goes right for yes."""
    if tree.is_leaf:
        return tree.prediction
    return sides_swapped(tree.children[1 - tree.child_for(row)], row)


def wrong_turns(tree: Tree, row: Row) -> list[Any]:
    """The predictions after one wrong turn, from the last question up to the first."""
    path = tree.route(row)
    return [tree.at((*path[:d], 1 - path[d])).predict(row) for d in reversed(range(len(path)))]


def misreadings(tree: Tree, row: Row) -> dict[str, list[Any]]:
    """The row's predictions under each way of misreading the tree, the likeliest first."""
    turns = wrong_turns(tree, row)
    return {
        "threshold-side": [edges_misread(tree).predict(row)],
        "last-turn": turns[:1],
        "sides-swapped": [sides_swapped(tree, row)],
        "wrong-turn": turns[1:],
    }


def reachable(node: Tree, known: Row, path: Path = ()) -> dict[Path, Any]:
    """The leaves, with their predictions, that a row can reach if only these values are known."""
    if node.is_leaf:
        return {path: node.prediction}
    found: dict[Path, Any] = {}
    for k in [node.child_for(known)] if node.rules[0].predictor in known else range(2):
        found |= reachable(node.children[k], known, (*path, k))
    return found
