"""Responses on which two splits tie for the lowest squared error."""

from itertools import pairwise
from math import isqrt

from msgspec.structs import replace

from treedrill.authoring import BaseLevel, Sample, Settings, Stream, require
from treedrill.authoring.samples import column, variable_of
from treedrill.authoring.scenarios import scenarios
from treedrill.problems.shared.screening import clear_best, rough_scores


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
