import math
from decimal import ROUND_HALF_UP, Decimal, localcontext

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import exp, log, sqrt

from tests.trees.test_splits import quick
from treedrill.expressions.parser import parse_number
from treedrill.trees.criteria import entropy
from treedrill.trees.exact import Power, approximate, compare, mean, ordered, ranks, rounded

TINY = R(1, 10**80)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (log(6), log(2) + log(3)),
        (sqrt(2) + sqrt(3), sqrt(5 + 2 * sqrt(6))),
        (log(8) / log(4), R(3, 2)),
        (1 / (sqrt(2) - 1), sqrt(2) + 1),
        ((1 + exp(1)) ** 2 - exp(2), 1 + 2 * exp(1)),
        (log(10) - log(2) - log(5), 0),
    ],
)
def test_ties_in_disguise_and_their_nearest_neighbours(a, b):
    assert [compare(a, b + step) for step in (-TINY, 0, TINY)] == [1, 0, -1]
    assert ranks([b + TINY, a, b, b - TINY]) == [2, 1, 1, 0]


def test_a_power_is_evaluated_to_the_digits_asked_for():
    assert str(Power(2, R(1, 2)).evalf(40)) == "1.414213562373095048801688724209698078570"
    assert float(Power(log(1 + TINY), R(1, 2))) == pytest.approx(1e-40, rel=1e-14, abs=0)


def test_approximation_survives_cancellation():
    assert approximate(sqrt(10**20 + 1) - 10**10) == pytest.approx(5e-11, rel=1e-12, abs=0)
    assert approximate(log(1 + TINY)) == pytest.approx(1e-80, rel=1e-12, abs=0)
    assert approximate(log(10) - log(2) - log(5)) == 0


def test_order_keeps_repeats():
    assert ordered([2, sqrt(2), R(3, 2), 2, -1]) == [-1, sqrt(2), R(3, 2), 2, 2]


@quick
@given(st.integers(-99999, 99999), st.integers(-1, 3))
def test_rounding_agrees_with_decimal(thousandths, places):
    expected = Decimal(thousandths).scaleb(-3).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert rounded(R(thousandths, 1000), places) == R(*expected.as_integer_ratio())


def test_rounding_irrationals():
    half = log(8) / log(4) + 1
    assert [rounded(v, 0) for v in (half, -half, half - TINY, TINY - half)] == [3, -3, 2, -2]
    assert rounded(sqrt(2), 20) == R("1.41421356237309504880")


@pytest.mark.parametrize("places", [-2, 0, 9, 12, 30, 45])
def test_rounding_past_what_a_float_holds(places):
    with localcontext(prec=90):
        unit = Decimal(1).scaleb(-places)
        for n in (2, 54_321, 10**9 + 1):
            expected = (-(10**12) * Decimal(n).ln()).quantize(unit, ROUND_HALF_UP)
            assert rounded(-(10**12) * log(n), places) == R(*expected.as_integer_ratio())


@quick
@given(st.lists(st.integers(0, 60), min_size=2, max_size=4).filter(any), st.sampled_from("2e"))
def test_entropy_is_canonical_and_reads_back(counts, base):
    value, n = entropy(counts, base), sum(counts)
    expected = -sum(c / n * math.log(c / n, 2 if base == "2" else math.e) for c in counts if c)
    assert approximate(value) == pytest.approx(expected)
    assert value == entropy([6 * c for c in reversed(counts)], base)
    assert value == parse_number(str(value))
    # Built by hand for speed, it must still be the expression that sympy would build.
    assert value == sympy.Add(
        *(sympy.Mul(*term.args) if term.is_Mul else term for term in sympy.Add.make_args(value))
    )


def test_fractions_with_no_handy_common_denominator():
    values = [R(1, k) for k in range(1, 1500)]
    assert ranks(values) == list(range(1498, -1, -1))
    assert mean(values) == sympy.harmonic(1499) / 1499


def test_a_power_left_as_it_is_prints_as_one():
    assert sympy.latex(parse_number("sqrt(123456789)")) == r"\sqrt{123456789}"
