"""What is kept of a node's candidate splits, which on a long table would not fit in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest

from treedrill.trees.exact import approximate
from treedrill.trees.splits import Place, Scan, Split

_ALL_LISTED = 15
_BEST_FEW = 5
MOST_PREDICTORS = 30
_CURVE_POINTS = 300


@dataclass(frozen=True)
class Digest:
    """A long scan lists each predictor's best split and the best few of all, in the table's order.

    `curve` holds thresholds and scores of the winning predictor, if they are not all listed.
    `packed` holds all the candidates as compressed JSON, if that was asked for.
    """

    count: int
    ties: int
    listed: Sequence[Split]
    curve: Sequence[tuple[float, float]]
    packed: Sequence[bytes]


def digest(scan: Scan, packed: Sequence[bytes], *, leaders_only: bool, curve: bool) -> Digest:
    """With `leaders_only`, each predictor's best split is listed and no other."""
    if len(scan) <= _ALL_LISTED and not leaders_only:
        return Digest(len(scan), len(scan.winners), list(scan), (), packed)

    def score(place: Place) -> float:
        return scan.sweeps[place[0]].scores[place[1]]

    leaders = sorted((scan.lowest([k])[0] for k in range(len(scan.sweeps))), key=score)
    places = {*leaders[:MOST_PREDICTORS], *scan.winners[:_BEST_FEW]}
    if not leaders_only:
        places.update(nsmallest(_BEST_FEW, _best_of_each(scan), key=score))
    listed = list(map(scan.split, sorted(places)))
    return Digest(len(scan), len(scan.winners), listed, _curve(scan) if curve else (), packed)


def _best_of_each(scan: Scan) -> list[Place]:
    places: list[Place] = []
    for k, sweep in enumerate(scan.sweeps):
        bound = nsmallest(_BEST_FEW, sweep.scores)[-1]
        places += [(k, at) for at, score in enumerate(sweep.scores) if score <= bound]
    return places


def _curve(scan: Scan) -> list[tuple[float, float]]:
    k, best = scan.winners[0]
    count = len(scan.sweeps[k].scores)
    if scan.split((k, best)).groups:
        return []
    evenly = range(0, count, 1 + count // _CURVE_POINTS)
    splits = (scan.split((k, at)) for at in sorted({*evenly, best, count - 1}))
    return [((approximate(s.below) + approximate(s.above)) / 2, s.estimate) for s in splits]
