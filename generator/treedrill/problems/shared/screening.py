"""Judges a table by its splits' scores in floats, before anything is worked out exactly."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, TypeVar

from treedrill.authoring import BaseLevel, Settings, Stream, require
from treedrill.authoring.samples import Screen
from treedrill.trees.criteria import Criterion, sse
from treedrill.trees.exact import Exact, approximate, sort_keys
from treedrill.trees.scoring import scorer_for
from treedrill.trees.splits import gaps

T = TypeVar("T")
# Scores are equal if they differ by less than this share of the largest.
_TIED = 1e-9
# A rival within 2% of the best is too close to call by hand.
CLEAR = 1.02
# Of a node's SSE. A split that leaves less is seen at a glance, and one that leaves more is idle.
_LEAST_LEFT, _MOST_LEFT = 0.1, 0.7


def rough_scores(
    x: Sequence[Exact | int], y: Sequence[Any], criterion: Criterion = "sse", min_leaf: int = 1
) -> list[float]:
    """The score of each allowed split, by threshold."""
    return gaps("x", x, sort_keys(x), range(len(x)), scorer_for(y, criterion, "2"), min_leaf).scores


def clear_best(scores: Sequence[float], winners: int = 1) -> int:
    """The place of the first of so many lowest scores, which are not perfect and not near-tied."""
    require(len(scores) > winners, "a clear winner")
    rising, error = sorted(scores), _TIED * max(scores)
    best = [k for k, score in enumerate(scores) if score <= rising[0] + error]
    require(len(best) == winners, "a tie for best only in the case of a tie")
    require(rising[0] > error, "a best split that is not perfect")
    require(rising[winners] > CLEAR * rising[0], "a clear winner")
    return best[0]


def clear_winner(x: Sequence[Exact | int], y: Sequence[Any]) -> int:
    """The place of a regression table's one best split."""
    return clear_best(rough_scores(x, y))


def best_at(
    place: int | None, settings: Settings[Any], min_leaf: int = 1, weak: bool = False
) -> Screen:
    """Passes a regression table whose best split is at `place`, and on which `min_leaf` matters.

    A `weak` best split leaves more error than it removes.
    """
    least = 0.5 if weak else _LEAST_LEFT

    def screen(x: Sequence[Exact], y: Sequence[Exact]) -> None:
        scores = rough_scores(x, y, min_leaf=min_leaf)
        best = clear_best(scores)
        require(place in (None, best), "its best split in a random place")
        share = scores[best] / approximate(sse(y))
        require(settings.data or least < share < _MOST_LEFT, "a contest among the splits")
        if min_leaf > 1:
            free = min(rough_scores(x, y))
            require(CLEAR * free < scores[best], "a minimum leaf size that matters")
            require(settings.data or 3 * free > scores[best], "a contest among the splits")

    return screen


def picked_by(costs: Mapping[T, Mapping[str, float]]) -> dict[str, T]:
    """For each rule, the first of the candidates to which it gives the lowest cost."""
    picks = {}
    for rule in next(iter(costs.values())):
        least = min(each[rule] for each in costs.values())
        picks[rule] = next(key for key, each in costs.items() if isclose(each[rule], least))
    return picks


def draw_place(rng: Stream, settings: Settings[BaseLevel], gaps: int, part: str = "") -> int:
    """The gap that is to win. With five choices it may move, as the key's rank is fixed instead.

    If the choices of `part` are five of the thresholds, the gap is one that can have that rank.
    """
    if settings.style != "choice":
        return settings.steady("place").integer(0, gaps - 1)
    if not part:
        return rng.integer(0, gaps - 1)
    rank = settings.rank(part)
    return {0: 0, 4: gaps - 1}.get(rank, rank + rng.integer(0, gaps - 5))
