"""How a number is spelled, in text, formulas, figures and files alike. It needs no sympy."""

from fractions import Fraction

_GROUPED_FROM = 10_000
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def plain_decimal(value: Fraction, places: int, *, trim: bool = False) -> str:
    """Rounded half away from zero to `places` decimals; with `trim`, less its trailing zeros."""
    top, bottom = abs(value.numerator), value.denominator
    units = (2 * top * 10**places + bottom) // (2 * bottom)
    return spelled(-units if value < 0 else units, places, trim=trim)


def bare_decimal(value: Fraction, places: int, *, trim: bool = False) -> str:
    """The same for a program to read: with a hyphen for its sign, and no thousands marked."""
    return plain_decimal(value, places, trim=trim).replace("−", "-").replace(",", "")


def spelled(units: int, places: int, *, trim: bool = False) -> str:
    """`units` of the last decimal place, with a real minus sign and with thousands marked."""
    whole, rest = divmod(abs(units), 10**places)
    decimals = f"{rest:0{places}}" if places else ""
    text = f"{whole:,}" if whole >= _GROUPED_FROM else str(whole)
    text = f"{text}.{decimals.rstrip('0') if trim else decimals}".rstrip(".")
    return f"−{text}" if units < 0 else text


def roman(number: int) -> str:
    """The label of a statement in a list."""
    tens, units = divmod(number, 10)
    return "X" * tens + _ROMAN_UNITS[units]
