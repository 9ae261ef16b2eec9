"""What is kept of a node's candidate splits, which on a long table would not fit in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest

from treedrill.trees.exact import Exact
from treedrill.trees.splits import Split

_ALL_LISTED = 15
_BEST_FEW = 5
MOST_PREDICTORS = 5


@dataclass(frozen=True)
class Scan:
    """A long scan lists its best few, by score, and each predictor's best.

    It also keeps the winning predictor's `scores`, each of a gap between neighbouring `edges`.
    `packed` holds all the candidates as compressed JSON, if that was asked for.
    """

    count: int
    ties: int
    listed: Sequence[Split]
    edges: Sequence[Exact]
    scores: Sequence[float]
    packed: Sequence[bytes]


def digest(candidates: Sequence[Split], packed: Sequence[bytes]) -> Scan:
    winners = [split for split in candidates if split.best]
    if len(candidates) <= _ALL_LISTED:
        return Scan(len(candidates), len(winners), candidates, (), (), packed)
    rivals = [s for s in candidates if s.predictor == winners[0].predictor and not s.groups]
    edges = [rival.below for rival in rivals] + [rival.above for rival in rivals[-1:]]
    scores = [rival.estimate for rival in rivals]
    return Scan(len(candidates), len(winners), _best_few(candidates), edges, scores, packed)


def _best_few(candidates: Sequence[Split]) -> list[Split]:
    def merit(at: int) -> tuple[bool, float, int]:
        split = candidates[at]
        return not split.best, 0 if split.best else split.estimate, at

    by_predictor: dict[str, list[int]] = {}
    for at, split in enumerate(candidates):
        by_predictor.setdefault(split.predictor, []).append(at)
    leaders = sorted((min(found, key=merit) for found in by_predictor.values()), key=merit)
    chosen = {*nsmallest(_BEST_FEW, range(len(candidates)), key=merit), *leaders[:MOST_PREDICTORS]}
    return [candidates[at] for at in sorted(chosen, key=merit)]
