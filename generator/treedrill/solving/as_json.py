"""A solution as JSON, with every candidate split."""

import io
import zlib
from collections.abc import Iterable, Sequence
from itertools import islice

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from treedrill.record import Number
from treedrill.solving.predicting import confusion
from treedrill.solving.solution import Settings, Solution
from treedrill.trees.categories import gain_ratio
from treedrill.trees.exact import Exact, Scaled, approximate, picked
from treedrill.trees.scoring import fraction_text
from treedrill.trees.splits import Gaps, Scan, Split
from treedrill.trees.tree import Path, Tree

# Marks the place of a node's candidates. JSON holds this byte nowhere else.
_GAP = b"\0"
_BATCH = 10_000


class SplitEntry(Struct):
    predictor: str
    threshold: Number | None
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    score: Number
    best: bool
    gain_ratio: float | UnsetType = UNSET


class NodeEntry(Struct):
    n: int
    impurity: Number
    prediction: Number | str
    counts: dict[str, int] | UnsetType
    candidates: Raw
    split: SplitEntry | None
    children: list["NodeEntry"]


class Subtree(Struct):
    alpha: Number
    leaves: int
    cost: Number


class PredictionEntry(Struct):
    file: str
    row: int
    path: Path
    prediction: Number | str


class Document(Struct):
    rows: int
    dropped: int
    response: str
    predictors: list[str]
    criterion: str
    notes: Sequence[str]
    tree: NodeEntry
    pruning: list[Subtree] | UnsetType
    confusion: dict[str, dict[str, int]] | UnsetType
    predictions: list[PredictionEntry] | UnsetType


def as_json(solution: Solution, notes: Sequence[str]) -> bytes:
    data, settings = solution.data, solution.settings
    pruning = [
        Subtree(_number(step.alpha), step.tree.size, _number(step.risk))
        for step in solution.pruning
    ]
    predictions = [
        PredictionEntry(each.row.source, each.row.number, each.path, _prediction(each.node))
        for each in solution.predictions
    ]
    document = Document(
        rows=len(data.table),
        dropped=data.dropped + len(data.asked),
        response=data.response,
        predictors=list(data.table.predictors),
        criterion="gain-ratio" if settings.by_gain_ratio else settings.criterion,
        notes=notes,
        tree=_node(solution.tree, data.table.classes if data.has_classes else (), settings),
        pruning=pruning or UNSET,
        confusion=confusion(solution.tree, data.table.classes) if data.has_classes else UNSET,
        predictions=predictions or UNSET,
    )
    *pieces, last = msgspec.json.encode(document).split(_GAP)
    text = io.BytesIO()
    for piece, path in zip(pieces, solution.tree.branches(), strict=True):
        text.write(piece + b"[")
        for batch in solution.scans[path].packed:
            text.write(zlib.decompress(batch))
        text.write(b"]")
    text.write(last + b"\n")
    return text.getvalue()


def pack(scan: Scan, settings: Settings) -> list[bytes]:
    """The items of a JSON list, in compressed batches: there can be millions."""
    scale = settings.score_scale(sum(scan.split(scan.winners[0]).sizes))
    entries = (
        entry for k in range(len(scan.sweeps)) for entry in _entries(scan, k, settings, scale)
    )
    batches: list[bytes] = []
    while batch := list(islice(entries, _BATCH)):
        items = msgspec.json.encode(batch)[1:-1]
        batches.append(zlib.compress(b"," + items if batches else items, 1))
    return batches


def _entries(scan: Scan, k: int, settings: Settings, scale: Exact) -> Iterable[SplitEntry]:
    """One predictor's candidates. Where it can, this makes no `Split`, which is far slower."""
    gaps, count = scan.sweeps[k].gaps, len(scan.sweeps[k].scores)
    if not gaps or settings.by_gain_ratio or scale != 1:
        return (_split(scan.split((k, at)), settings, scale) for at in range(count))
    n, won = len(gaps.order), {gaps.cuts[at] for sweep, at in scan.winners if sweep == k}
    scores = scan.scorer.written(gaps.running, gaps.cuts)
    return (
        SplitEntry(gaps.predictor, threshold, None, (cut, n - cut), Number(*score), cut in won)
        for cut, threshold, score in zip(gaps.cuts, _midpoints(gaps), scores, strict=True)
    )


def _midpoints(gaps: Gaps) -> Iterable[Number]:
    x = picked(gaps.x, gaps.order)
    if not isinstance(x, Scaled):
        return (_midpoint(x[cut - 1], x[cut]) for cut in gaps.cuts)
    tops = (x.numerators[cut - 1] + x.numerators[cut] for cut in gaps.cuts)
    bottom = 2 * x.denominator
    return (Number(fraction_text(top, bottom), top / bottom) for top in tops)


def _number(value: Exact) -> Number:
    return Number(str(value), approximate(value))


def _prediction(node: Tree) -> Number | str:
    return node.prediction if node.counts else _number(node.prediction)


def _node(node: Tree, classes: Sequence[str], settings: Settings) -> NodeEntry:
    scale = settings.score_scale(node.n or 1)
    return NodeEntry(
        n=node.n,
        impurity=_number(node.impurity),
        prediction=_prediction(node),
        counts=dict(zip(classes, node.counts, strict=True)) or UNSET,
        candidates=Raw(_GAP if node.children else b"[]"),
        split=_split(node.split, settings, scale) if node.split else None,
        children=[_node(child, classes, settings) for child in node.children],
    )


def _split(split: Split, settings: Settings, scale: Exact) -> SplitEntry:
    threshold = None if split.groups else _midpoint(split.below, split.above)
    score = (
        Number(split.score_text, split.estimate)
        if scale.p == scale.q
        else _number(split.score * scale)
    )
    ratio = approximate(gain_ratio(split.tallies)) if settings.by_gain_ratio else UNSET
    return SplitEntry(
        split.predictor, threshold, split.groups, split.sizes, score, split.best, ratio
    )


def _midpoint(a: Exact, b: Exact) -> Number:
    """`Split.threshold` by a shorter way, since sympy would take most of a long scan's time."""
    if a.is_Rational and b.is_Rational:
        top, bottom = a.p * b.q + b.p * a.q, 2 * a.q * b.q
        return Number(fraction_text(top, bottom), top / bottom)
    return Number(f"({a} + {b})/2".replace("+ -", "- "), (approximate(a) + approximate(b)) / 2)
