"""Responses built so that two splits tie for best, against a brute-force scan."""

from fractions import Fraction
from statistics import pvariance

import pytest

from treedrill.authoring import Redraw, Sample, Stream
from treedrill.authoring.samples import column, pick_scenario
from treedrill.problems.shared.ties import with_tied_best


@pytest.mark.parametrize("rows", [4, 5, 6, 7])
def test_most_draws_tie_and_their_responses_vary(rows):
    kept = []
    for seed in range(200):
        rng = Stream("ties", seed)
        scenario, (predictor,) = pick_scenario(rng)
        x, y = (column(variable, range(rows)) for variable in (predictor, scenario.response))
        try:
            values = with_tied_best(rng, Sample((x,), y, scenario.story)).y
        except Redraw:
            continue
        assert scenario.response.low <= min(values) <= max(values) <= scenario.response.high
        y = [Fraction(value.p, value.q) for value in values]
        scores = [k * pvariance(y[:k]) + (rows - k) * pvariance(y[k:]) for k in range(1, rows)]
        assert scores.count(min(scores)) == 2
        kept.append(tuple(y))
    assert len(set(kept)) > 100
