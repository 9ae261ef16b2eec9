from fractions import Fraction
from itertools import pairwise

import pytest
from sympy import Rational

from treedrill.authoring import Column, Sample, Sweep
from treedrill.bank.conventions import Conventions
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.expressions.transforms import parse_transform
from treedrill.practice.theorem import plots
from treedrill.quizzes.quiz import quiz_from

SWEPT = "sse-split rescaled-split threshold-label non-monotone class-split response-scale"


def sample(x, y):
    return Sample((Column("x", tuple(map(Rational, x))),), Column("y", tuple(map(Rational, y))))


def test_a_new_point_can_change_sides():
    """The first lesson's example, with a new x = 6.4."""
    table, g = sample([1, 4, 9, 16], [0, 4, 8, 8]), parse_transform("sqrt(x)")
    x, z = plots(Sweep(table, g, point=Rational(32, 5)), Conventions())
    assert [2 * stop.threshold for stop in (*x.stops, *z.stops)] == [5, 13, 25, 3, 5, 7]
    assert [s.score for s in x.stops] == [s.score for s in z.stops] == [Rational(32, 3), 8, 32]
    assert (x.stops[1].point_left, z.stops[1].point_left) == (True, False)


@pytest.mark.parametrize(
    ("text", "partitions", "swapped"),
    [("-x", [2, 1, 0], [True] * 3), ("x^2", [3, 4, 0], [False, False, True])],
)
def test_partitions_are_matched_across_scales(text, partitions, swapped):
    _, z = plots(Sweep(sample([-4, -2, 1, 3], [1, 5, 2, 9]), parse_transform(text)), Conventions())
    assert [stop.partition for stop in z.stops] == partitions
    assert [stop.swapped for stop in z.stops] == swapped


def test_rows_that_would_pile_up_are_spread_in_order():
    table = sample([1, 2, 3, 5, 8, 9], [1, 5, 2, 9, 4, 7])
    x, z = plots(Sweep(table, parse_transform("3^x")), Conventions())
    assert not x.spread and [dot.at for dot in x.dots] == [0, 1 / 8, 2 / 8, 4 / 8, 7 / 8, 1]
    places = [dot.at for dot in z.dots]
    # A dot is 9 units wide, on a plot of 250.
    assert z.spread and all(b - a > 9 / 250 for a, b in pairwise(places))
    assert all(a < stop.at < b for stop, (a, b) in zip(z.stops, pairwise(places), strict=True))


def loss(values, criterion):
    if criterion == "gini":
        return len(values) - sum(Fraction(values.count(v) ** 2, len(values)) for v in set(values))
    return sum((v - sum(values) / len(values)) ** 2 for v in values)


@pytest.mark.parametrize("name", SWEPT.split())
def test_each_score_is_that_of_the_dots_as_they_are_drawn(name):
    conventions = {"score": "mse"}
    quiz = quiz_from({"conventions": conventions, "problem": [{"type": name, "count": 6}]})
    for script in draw_paper(Deal(quiz, "theorem", 1)).scripts:
        sweep = script.solution.sweep
        responses = [sweep.sample.y, sweep.responses or sweep.sample.y]
        for plot, y in zip(plots(sweep, quiz.conventions), responses, strict=False):
            for stop in plot.stops:
                left = [dot.at < stop.at for dot in plot.dots]
                assert [(stop.partition in d.filled) != stop.swapped for d in plot.dots] == left
                if sweep.criterion != "entropy":
                    sides = [[v for v, on in zip(y, left, strict=True) if on == s] for s in (0, 1)]
                    assert stop.score == sum(loss(s, sweep.criterion) for s in sides) / len(y)
