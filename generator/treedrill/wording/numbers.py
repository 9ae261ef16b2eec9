"""The one formatter: exact values become LaTeX here, and nowhere else."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

import sympy

from treedrill.maths.digits import spelled
from treedrill.maths.symbols import TEXT_ESCAPES
from treedrill.trees.exact import Exact, approximate, compare, ratio, rounded_units

MOST_PLACES = 60
_SHORT_DENOMINATOR = 1000
_RATIONAL = (int, sympy.Rational)
_TEXT = str.maketrans(TEXT_ESCAPES)
_PLAIN = re.compile(r"-?\d+(\{,\}\d+)*(\.\d+)?(\\%)?")


class Tex(str):
    """LaTeX that the product wrote. Any other string is text, in a formula too."""

    def plain(self) -> str | None:
        """The same as ordinary text, if it is only a decimal number."""
        if not _PLAIN.fullmatch(self):
            return None
        return self.replace("-", "−").replace("{,}", ",").replace("\\%", "%")


def tex(value: Any) -> Tex:
    """A decimal where one of four places or fewer is exact; else a fraction or the symbols."""
    if type(value) is int:
        return _rational(value, 1)
    if isinstance(value, sympy.Rational):
        return _rational(value.p, value.q)
    if isinstance(value, str):
        return value if isinstance(value, Tex) else Tex(rf"\text{{{value.translate(_TEXT)}}}")
    if isinstance(value, sympy.Expr) and not value.has(sympy.Float, sympy.nan, sympy.zoo):
        return Tex(sympy.latex(value, ln_notation=True))
    raise TypeError(f"cannot print {value!r}: it is neither an exact number nor text")


@lru_cache(maxsize=4096)
def _rational(top: int, bottom: int) -> Tex:
    value = ratio(top, bottom)
    return decimal(value) if 10_000 % bottom == 0 else fraction(value)


def fraction(value: Exact) -> Tex:
    """In lowest terms, even where a decimal would be exact."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return _digits(top, 0)
    return Tex(rf"{'-' if top < 0 else ''}\frac{{{_digits(abs(top), 0)}}}{{{_digits(bottom, 0)}}}")


def fixed(value: Exact, places: int = 2) -> Tex:
    """Rounded half away from zero, with exactly `places` decimals."""
    return _digits(rounded_units(value, places), places)


def decimal(value: Exact, places: int = 4) -> Tex:
    """Rounded to at most `places` decimals, without trailing zeros."""
    if isinstance(value, int | sympy.Integer):
        return _digits(int(value), 0)
    digits = fixed(value, places)
    return Tex(digits.rstrip("0").rstrip(".") if places else digits)


def places_for(value: Exact) -> int:
    """For data on any scale: four decimals; two for a large value, four digits for a small one."""
    size = abs(approximate(value))
    return max(3 - math.floor(math.log10(size)), 4 if size < 100 else 2) if size else 4


def near(value: Exact, places: int | None = None) -> Tex:
    """A decimal that keeps its trailing zeros only if it is rounded."""
    places = places_for(value) if places is None else places
    return decimal(value, places) if is_exact(value, places) else fixed(value, places)


def in_full(value: Exact) -> Tex:
    """All the decimals of a value that has an end to them; else a fraction, if it is one."""
    if is_exact(value, MOST_PLACES):
        return decimal(value, MOST_PLACES)
    return fraction(value) if isinstance(value, _RATIONAL) else near(value)


def percent(value: Exact, places: int = 1) -> Tex:
    return Tex(decimal(value * 100, places) + r"\%")


def is_exact(value: Exact, places: int) -> bool:
    return isinstance(value, _RATIONAL) and 10**places % value.denominator == 0


def is_short(value: Exact) -> bool:
    """Whether it is a fraction that a person would write down."""
    return isinstance(value, _RATIONAL) and value.denominator < _SHORT_DENOMINATOR


def from_float(value: float) -> Exact:
    """The decimal that a record's `value` spells."""
    return ratio(*Decimal(repr(value)).as_integer_ratio())


def about(value: Exact, places: int = 2) -> Tex:
    """The end of a chain as a decimal: `= 2.5` or `≈ 10.67`."""
    if is_exact(value, places):
        return Tex(f"= {decimal(value, places)}")
    return Tex(rf"\approx {fixed(value, places)}")


def result(value: Exact, places: int = 2) -> Tex:
    """An exact value with its decimal beside it if it needs one: `2.5` or `32/3 ≈ 10.67`."""
    if is_exact(value, places):
        return decimal(value, places)
    return Tex(f"{tex(value)} {about(value, places)}")


def equals(value: Exact, places: int = 2) -> Tex:
    """The end of a chain: `= 2.5`, `= 32/3 ≈ 10.67`, or `≈ 0.97` where no fraction helps."""
    return Tex(f"= {result(value, places)}") if is_short(value) else about(value, places)


def paren(value: Any) -> Tex:
    """In parentheses if it is negative, for use after an operator or before a power."""
    printed = tex(value)
    return Tex(rf"\left({printed}\right)") if printed.startswith("-") else printed


def signed(value: Any) -> Tex:
    """A further term of a sum: `+ 3` or `- 3`."""
    printed = tex(value)
    return Tex(f"- {printed[1:]}" if printed.startswith("-") else f"+ {printed}")


def terms(values: Iterable[Any]) -> Tex:
    """A sum written out: `4 - 3 + 2`."""
    first, *rest = values
    return Tex(" ".join([tex(first), *map(signed, rest)]))


def commas(values: Iterable[Any]) -> Tex:
    return Tex(", ".join(map(tex, values)))


def relation(left: Exact, right: Exact) -> Tex:
    """Whichever of `<`, `=` and `>` is true."""
    return Tex("<=>"[compare(left, right) + 1])


@lru_cache(maxsize=4096)
def _digits(scaled: int, places: int) -> Tex:
    return Tex(spelled(scaled, places).replace("−", "-").replace(",", "{,}"))
