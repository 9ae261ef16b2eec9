"""Tables with a tie that matters: between the two best splits, or between two values of x."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt
from typing import Any

from msgspec.structs import replace

from treedrill.authoring import BaseLevel, Sample, Settings, Stream, draw_sample, require
from treedrill.authoring.samples import column, variable_of
from treedrill.authoring.scenarios import scenarios
from treedrill.problems.shared.screening import CLEAR, best_at, clear_best, rough_scores


def draw_tied_at_step(rng: Stream, settings: Settings[BaseLevel], rows: int, tied: int) -> Sample:
    """A made-up table on which a cut between two rows with the same x would score best."""
    cut = rng.integer(1, rows - tied)

    def joined(x: Sequence[Any]) -> tuple[Any, ...]:
        below, above = sorted(set(x))[cut - 1 : cut + 1]
        return tuple(below if value == above else value for value in x)

    def screen(x: Sequence[Any], y: Sequence[Any]) -> None:
        best_at(None, settings)(joined(x), y)
        parted, kept = min(rough_scores(x, y)), min(rough_scores(joined(x), y))
        require(CLEAR * parted < kept < 3 * parted, "a tie that matters, in a contest")

    sample = draw_sample(rng, settings, rows, tied=tied - 1, cut=cut, screen=screen)
    return replace(sample, predictors=(replace(sample.predictors[0], values=joined(sample.x)),))


def tied_best(rng: Stream, settings: Settings[BaseLevel], sample: Sample) -> Sample:
    """A sample on which two splits tie for best. Real rows have to tie as they are."""
    sample = sample if settings.data else with_tied_best(rng, sample)
    clear_best(rough_scores(sample.x, sample.y), winners=2)
    return sample


def with_tied_best(rng: Stream, sample: Sample) -> Sample:
    """A made-up sample, sorted and with distinct x, given new responses that tie for best.

    If the first k of n deviations from the mean add up to S, the cut after them removes
    n S² / (k (n − k)) of the SSE. So cuts k and n − k get one |S|, and the others too little.
    """
    predictor, n = variable_of(sample), sample.rows
    assert predictor
    response = next(s.response for s in scenarios() if s.story == sample.story)
    top, k = response.size - 1, rng.integer(1, (n - 1) // 2)
    peak = rng.integer(2, k * top // 2)
    sums = [0] * (n + 1)
    for j in range(1, n):
        reach = isqrt((peak**2 * j * (n - j) - 1) // (k * (n - k)))
        sums[j] = peak if j in (k, n - k) else rng.integer(reach // 3, reach)
    if rng.chance(0.25):
        # The responses rise and fall again, where otherwise they follow the trend.
        sums = [s if 2 * j < n else -s if 2 * j > n else s - peak for j, s in enumerate(sums)]
    deviations = [predictor.trend * (before - after) for before, after in pairwise(sums)]
    low, high = -min(deviations), top - max(deviations)
    require(low <= high, "responses within their range")
    mean = rng.integer(low, high)
    return replace(sample, response=column(response, [mean + d for d in deviations]))
