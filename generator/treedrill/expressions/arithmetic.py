"""Exact real arithmetic that refuses, before it starts, what is undefined or too large."""

import math
from fractions import Fraction

import sympy

from treedrill.trees.exact import Exact, Power, approximate, compare, natural_log, ratio

# Every value, intermediate ones included, is 0 or lies between 10^-100 and 10^100 in size,
# and no numerator or denominator in it has more than 200 digits.
MAX_EXPONENT = 100
MAX_DIGITS = 200


class ExpressionError(ValueError):
    """An expression cannot be read or worked out; the message says why."""


class DomainError(ExpressionError):
    """A value lies outside a function's domain."""


class TooLargeError(ExpressionError):
    """A value or an expression is past a stated limit."""


def _out_of_range() -> TooLargeError:
    return TooLargeError(
        f"a value is too large or too small: sizes from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} "
        f"are allowed, with up to {MAX_DIGITS} digits"
    )


def _digits(value: Exact) -> float:
    """The length of the longest integer written in the value."""
    numbers = (value,) if value.is_Rational else value.atoms(sympy.Rational)
    return math.log10(max((max(abs(number.p), number.q) for number in numbers), default=1))


def bounded(value: Exact) -> Exact:
    """The value itself, if it is within the limits."""
    if _digits(value) > MAX_DIGITS:
        raise _out_of_range()
    return in_range(value)


def in_range(value: Exact) -> Exact:
    """The value itself, if its size is within the limits, whatever its digits."""
    try:
        size = abs(approximate(value))
    except OverflowError:
        raise _out_of_range() from None
    if size == 0 and compare(value, 0) == 0:
        return sympy.S.Zero
    if size == 0 or abs(math.log10(size)) > MAX_EXPONENT + 1e-9:
        raise _out_of_range()
    return value


def divide(a: Exact, b: Exact) -> Exact:
    if compare(b, 0) == 0:
        raise DomainError("it divides by zero")
    return a / b


def power(base: Exact, exponent: Exact) -> Exact:
    """The real power: an odd root of a negative number is negative."""
    sign = compare(base, 0)
    if sign == 0:
        if compare(exponent, 0) <= 0:
            raise DomainError("zero has no power that is zero or negative")
        return sympy.S.Zero
    if sign < 0:
        if not exponent.is_Rational or exponent.q % 2 == 0:
            raise DomainError("a negative number has no real square root, or other even root")
        return (-1 if exponent.p % 2 else 1) * power(-base, exponent)
    if compare(base, 1) == 0:
        return sympy.S.One
    size = abs(approximate(exponent))
    growth = math.log10(approximate(base)) or approximate(base - 1) / math.log(10)
    if size * abs(growth) > MAX_EXPONENT + 1:
        raise _out_of_range()
    if base is sympy.E:
        return _exponential(exponent)
    if exponent.is_Rational and size * max(_digits(base), 0.3) <= MAX_DIGITS:
        if base.is_Rational and (root := _rational_root(base, exponent.q)):
            return root**exponent.p
        # sympy simplifies a root by factoring, which is worth its time only for short numbers.
        if exponent.q == 1 or (exponent.q <= 3 and base.is_Rational and base.p * base.q < 10**7):
            return base**exponent
    return Power(base, exponent)


def _rational_root(value: Exact, degree: int) -> Exact | None:
    if degree > max(value.p, value.q).bit_length():
        return None
    (top, top_whole), (bottom, bottom_whole) = (
        sympy.integer_nthroot(part, degree) for part in (value.p, value.q)
    )
    return ratio(top, bottom) if top_whole and bottom_whole else None


def _exponential(exponent: Exact) -> Exact:
    if exponent.is_Rational:
        return sympy.exp(exponent)
    # sympy would turn exp(c ln b) into b^c by itself, with no limit on the work.
    coefficient, rest = exponent.as_coeff_Mul()
    if isinstance(rest, sympy.log):
        return power(rest.args[0], coefficient)
    return Power(sympy.E, exponent)


def logarithm(value: Exact, base: Exact = sympy.E) -> Exact:
    if compare(value, 0) <= 0:
        raise DomainError("only a positive number has a logarithm")
    if base is not sympy.E:
        if compare(base, 0) <= 0 or compare(base, 1) == 0:
            raise DomainError("the base of a logarithm is positive, and not 1")
        quotient = logarithm(value) / logarithm(base)
        near = Fraction(approximate(quotient)).limit_denominator(12)
        simple = ratio(near.numerator, near.denominator)
        return simple if compare(quotient, simple) == 0 else quotient
    return natural_log(value)


def absolute(value: Exact) -> Exact:
    return -value if compare(value, 0) < 0 else value
