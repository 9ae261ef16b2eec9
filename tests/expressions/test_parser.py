import math
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational as R
from sympy import cbrt, exp, log, sqrt

from tests.trees.test_splits import quick
from treedrill.expressions.parser import parse_number
from treedrill.expressions.transforms import (
    DomainError,
    ExpressionError,
    TooLargeError,
    parse_transform,
)
from treedrill.trees.ensembles import out_of_bag_chance
from treedrill.trees.exact import approximate, compare


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10.67", R(1067, 100)),
        (" 32 / 3 ", R(32, 3)),
        ("−.5", R(-1, 2)),
        ("1.5E-3", R(3, 2000)),
        ("sqrt(6.5)", sqrt(26) / 2),
        ("2√3", 2 * sqrt(3)),
        ("√2/2", sqrt(2) / 2),
        ("(√2 + √5) ÷ 2", (sqrt(2) + sqrt(5)) / 2),
        ("-log(3)/log(2) + 2", 2 - log(3) / log(2)),
        ("2ln 2", 2 * log(2)),
        ("log2(1/8)", -3),
        ("log(1000, 10)", 3),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", R(1, 2)),
        ("10⁻²", R(1, 100)),
        ("∛(-8)", -2),
        ("(-2)^(1/3)", -cbrt(2)),
        ("16^0.25", 2),
        ("E + exp(2)", exp(1) + exp(2)),
        ("|1 - |2 - 7||", 4),
    ],
)
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("n", [5, 100, 1000])
def test_a_long_fraction_reads_back(n):
    chance = out_of_bag_chance(n)
    assert parse_number(str(chance)) == chance
    assert compare(parse_number(f"(1 - 1/{n})^{n}"), chance) == 0


@pytest.mark.parametrize(
    ("text", "tex", "at_eight"),
    [
        ("5 + 2*x", "5 + 2x", 21),
        ("10 - (x - 1)", "10 - (x - 1)", 3),
        ("2(x + 1)", "2(x + 1)", 18),
        ("x*2", r"x \times 2", 16),
        ("x + -1", "x + (-1)", 7),
        ("(x - 2)/3", r"\frac{x - 2}{3}", 2),
        ("(x/2)^2", r"\left(\frac{x}{2}\right)^{2}", 16),
        ("-x²", "-x^{2}", -64),
        ("(-x)^2", "(-x)^{2}", 64),
        ("cbrt(X)", r"\sqrt[3]{x}", 2),
        ("3^x", "3^{x}", 6561),
        ("exp(-x)", "e^{-x}", exp(-8)),
        ("log(x)", r"\ln(x)", log(8)),
        ("log10(x + 2)", r"\log_{10}(x + 2)", 1),
        ("abs(1 - sqrt(2x))", r"|1 - \sqrt{2x}|", 3),
    ],
)
def test_transforms_print_as_written(text, tex, at_eight):
    transform = parse_transform(text)
    assert (transform.tex(), transform(8)) == (tex, at_eight)


@pytest.mark.parametrize("name", ["Sepal.Length", "price ($)", "e", "log", "x2", r"<b>\(x\)#$&_{}"])
def test_a_variable_may_have_any_name(name):
    assert parse_transform(f"2*log({name}) + {name}", name)(3) == 2 * log(3) + 3


@pytest.mark.parametrize(
    ("text", "x"),
    [("sqrt(x)", -1), ("ln(x)", 0), ("1/x", 0), ("x^-1", 0), ("x^0", 0), ("x^0.25", -16)],
)
def test_outside_the_domain(text, x):
    with pytest.raises(DomainError, match=f"at x = {x}"):
        parse_transform(text)(x)


@pytest.mark.parametrize("text", ["1/(log(6)-log(2)-log(3))", "ln(ln(4)/ln(2)-2)", "log(2, 1)"])
def test_a_zero_in_disguise(text):
    with pytest.raises(DomainError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "0*9^9^9",
        "exp(exp(exp(9)))",
        "0.1^1000",
        "1e999999999",
        "1.0000001^1e50",
        "1e90*1e90",
        "9" * 300,
        "9" * 3000 + "/7",
        "(" * 150 + "1" + ")" * 150,
        "-" * 150 + "1",
        "1+" * 900 + "1",
    ],
    ids=lambda text: text[:20],
)
def test_past_the_limits(text):
    with pytest.raises(TooLargeError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "x",
        "1 2",
        "1,5",
        "2+",
        "(1",
        "1/2√3",
        "ln 2^3",
        "1.2.3",
        "nan",
        "٣",
        "abs(1).real",
        "3!",
    ],
)
def test_unreadable_or_ambiguous(text):
    with pytest.raises(ExpressionError):
        parse_number(text)


def test_a_transform_must_use_its_variable():
    with pytest.raises(ExpressionError, match="does not use x"):
        parse_transform("2 + 3")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12^0.3333333", 12**0.3333333),
        ("exp(0.3333333*ln(12))", 12**0.3333333),
        ("1.0000001^10000000", math.exp(1e7 * math.log1p(1e-7))),
    ],
)
def test_powers_that_sympy_would_expand_for_minutes(text, value):
    found = parse_number(text)
    assert (approximate(found), float(found)) == pytest.approx((value, value), rel=1e-12)
    assert parse_number(str(found)) == found


PIECES = [*"x()|^-+*/.,e 0129√²⁻", "log", "sqrt", "exp", "1e", "9^9", "İ", "\0"]


@settings(quick, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gives_a_finite_number_or_our_own_error(text):
    for read in (parse_number, lambda t: parse_transform(t)(R(-7, 3))):
        with suppress(ExpressionError):
            assert math.isfinite(approximate(read(text)))


def combined(smaller):
    calls = st.tuples(st.sampled_from(["sqrt", "exp", "log", "log2"]), smaller)
    operations = st.tuples(smaller, st.sampled_from(["+", "*", "/", "**"]), smaller)
    return calls.map(lambda c: f"{c[0]}(1 + {c[1]})") | operations.map(lambda o: f"({''.join(o)})")


@quick
@given(st.recursive(st.sampled_from(["2", "0.5", "3", "1.25"]), combined, max_leaves=4))
def test_values_agree_with_python(text):
    with suppress(TooLargeError):
        value = parse_number(text)
        assert approximate(value) == pytest.approx(eval(text, dict(vars(math))), rel=1e-9)
        assert compare(parse_number(str(value)), value) == 0


_STEPS = "sqrt(#) cbrt(#) ln(#) log(#,3) log(3,#) abs(#) (#)^2 (#)^3 (#)^0 (#)^(-1) 2^(#) 1^(#)"
_STEPS += " (-2)^(#) 1/(#) (#)/(-2) 0*(#) 3-(#) (#)+2 -(#) (#)*x (#)-x"


@settings(quick, max_examples=150)
@given(st.lists(st.sampled_from(_STEPS.split()), min_size=1, max_size=3), st.integers(-6, 4))
def test_a_transform_that_is_sure_of_its_direction_keeps_to_it(steps, low):
    text = "x"
    for step in steps:
        text = step.replace("#", text)
    g, xs = parse_transform(text), [low + R(k, 2) for k in range(9)]
    if sign := g.direction(xs[0], xs[-1]):
        assert {compare(g(b), g(a)) for a, b in pairwise(xs)} == {sign}


@pytest.mark.parametrize(("text", "sign"), [("sqrt(x)", 1), ("1/(x + 1)", -1), ("(x - 2)^2", 0)])
def test_the_direction_of_a_transform(text, sign):
    assert parse_transform(text).direction(R(0), R(5)) == sign
