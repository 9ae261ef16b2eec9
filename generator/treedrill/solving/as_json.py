"""A solution as JSON, with every candidate split."""

from collections.abc import Sequence
from fractions import Fraction

import msgspec
from msgspec import UNSET, Struct, UnsetType

from treedrill.record import Number
from treedrill.solving.solution import Solution
from treedrill.trees import splits, tree
from treedrill.trees.exact import Exact, approximate


class Split(Struct):
    predictor: str
    threshold: Number | None
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    score: Number
    best: bool


class Node(Struct):
    n: int
    impurity: Number
    prediction: Number | str
    counts: dict[str, int] | UnsetType
    candidates: list[Split]
    split: Split | None
    children: list["Node"]


class Subtree(Struct):
    alpha: Number
    leaves: int
    cost: Number


class Document(Struct):
    rows: int
    dropped: int
    response: str
    predictors: list[str]
    criterion: str
    notes: Sequence[str]
    tree: Node
    pruning: list[Subtree] | UnsetType


def as_json(solution: Solution, notes: Sequence[str]) -> bytes:
    data = solution.data
    pruning = [
        Subtree(_number(step.alpha), step.tree.size, _number(step.risk))
        for step in solution.pruning
    ]
    document = Document(
        rows=len(data.table),
        dropped=data.dropped,
        response=data.response,
        predictors=list(data.table.predictors),
        criterion=solution.settings.criterion,
        notes=notes,
        tree=_node(solution.tree, data.table.classes if data.has_classes else ()),
        pruning=pruning or UNSET,
    )
    return msgspec.json.encode(document) + b"\n"


def _number(value: Exact) -> Number:
    return Number(str(value), approximate(value))


def _node(node: tree.Node, classes: Sequence[str]) -> Node:
    return Node(
        n=node.n,
        impurity=_number(node.impurity),
        prediction=node.prediction if classes else _number(node.prediction),
        counts=dict(zip(classes, node.counts, strict=True)) or UNSET,
        candidates=list(map(_split, node.candidates)),
        split=_split(node.split) if node.split else None,
        children=[_node(child, classes) for child in node.children],
    )


def _split(split: splits.Split) -> Split:
    threshold = None if split.groups else _midpoint(split.below, split.above)
    score = Number(split.score_text, split.estimate)
    return Split(split.predictor, threshold, split.groups, split.sizes, score, split.best)


def _midpoint(a: Exact, b: Exact) -> Number:
    """`Split.threshold` by a shorter way, since sympy would take most of a long scan's time."""
    if a.is_Rational and b.is_Rational:
        middle = Fraction(a.p * b.q + b.p * a.q, 2 * a.q * b.q)
        return Number(str(middle), float(middle))
    return Number(f"({a} + {b})/2".replace("+ -", "- "), (approximate(a) + approximate(b)) / 2)
