"""A solution as JSON, with every candidate split."""

import io
import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from treedrill.record import Number
from treedrill.solving.solution import Solution
from treedrill.trees import splits, tree
from treedrill.trees.exact import Exact, approximate

# Marks the place of a node's candidates. JSON holds this byte nowhere else.
_GAP = b"\0"
_BATCH = 10_000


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
    candidates: Raw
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
    *pieces, last = msgspec.json.encode(document).split(_GAP)
    text = io.BytesIO()
    for piece, path in zip(pieces, _branches(solution.tree, ()), strict=True):
        text.write(piece + b"[")
        for batch in solution.scans[path].packed:
            text.write(zlib.decompress(batch))
        text.write(b"]")
    text.write(last + b"\n")
    return text.getvalue()


def pack(candidates: Sequence[splits.Split]) -> list[bytes]:
    """The items of a JSON list, in compressed batches: there can be millions."""
    batches = []
    for start in range(0, len(candidates), _BATCH):
        items = msgspec.json.encode(list(map(_split, candidates[start : start + _BATCH])))[1:-1]
        batches.append(zlib.compress(b"," * (start > 0) + items, 1))
    return batches


def _branches(node: tree.Node, path: tree.Path) -> Iterator[tree.Path]:
    """In the order in which the document lists them."""
    if node.children:
        yield path
    for k, child in enumerate(node.children):
        yield from _branches(child, (*path, k))


def _number(value: Exact) -> Number:
    return Number(str(value), approximate(value))


def _node(node: tree.Node, classes: Sequence[str]) -> Node:
    return Node(
        n=node.n,
        impurity=_number(node.impurity),
        prediction=node.prediction if classes else _number(node.prediction),
        counts=dict(zip(classes, node.counts, strict=True)) or UNSET,
        candidates=Raw(_GAP if node.children else b"[]"),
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
