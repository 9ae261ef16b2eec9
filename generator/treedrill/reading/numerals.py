"""Numbers as tables write them, read exactly, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from treedrill.reading import limits
from treedrill.reading.cells import StoredNumber

_CURRENCY = "$€£¥₹"
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>[{_CURRENCY}]?) ?(?P<inner>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?:[eE](?P<exponent>[-+]?[0-9]+))?(?P<after>-?)"
    rf"(?P<unit> ?[%{_CURRENCY}]|(?: [^\W\d_][^\s\d]{{0,11}}){{1,2}}| ?°[CF]?"
    r"|[^\W\d_]{2,3}|[^\W\x00-\x7f]|[kKM])?"
)
_DIGITS = {
    point: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+"
        r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # 1,00,000 as in India
        rf"(?:[{point}]([0-9]*))?"
    )
    for point, group in (".,", ",.")
}
# Written close up, as in 125K. After a space, K is kelvin.
MULTIPLES = {"k": 10**3, "K": 10**3, "M": 10**6}
_SIGNS = str.maketrans("−–’", "--'")


class PastLimit(ValueError):
    """A number with too many digits, or too large an exponent."""


def read_numeral(text: str, point: str) -> tuple[Fraction, str] | None:
    """The value and the unit of a cell whose decimal mark is `point`; None if it is no number."""
    if isinstance(text, StoredNumber):
        point = "."
    if _PLAIN.fullmatch(text) and (point == "." or "." not in text):
        whole, _, decimals = text.partition(".")
        return Fraction(int(whole + decimals), 10 ** len(decimals)), ""
    if not (dressed := _dressed(text)):
        return None
    signs = dressed["sign"] + dressed["inner"] + dressed["after"]
    if len(signs) > 1 or not (parts := _DIGITS[point].fullmatch(dressed["digits"])):
        return None
    decimals = parts[2] or ""
    digits = re.sub(r"\D", "", parts[1]) + decimals
    if len(digits) > limits.DIGITS:
        raise PastLimit(f"has {len(digits):,} digits, and the limit is {limits.DIGITS}")
    exponent = dressed["exponent"] or "0"
    if len(exponent) > 6 or abs(int(exponent)) > limits.EXPONENT:
        raise PastLimit(f"has an exponent past the limit of ±{limits.EXPONENT}")
    value = int(digits) * Fraction(10) ** (int(exponent) - len(decimals))
    unit = dressed["unit"] or ""
    if unit in MULTIPLES:
        value, unit = value * MULTIPLES[unit], ""
    return -value if signs == "-" else value, dressed["currency"] + unit.strip()


def read_either(text: str) -> tuple[Fraction | None, str] | None:
    """`read_numeral` under either decimal mark. A number past the limits has no value."""
    try:
        return read_numeral(text, ".") or read_numeral(text, ",")
    except PastLimit:
        return None, ""


def looks_numeric(text: str) -> bool:
    """Whether the cell is a number under either decimal mark. A word as its unit does not count."""
    if _PLAIN.fullmatch(text):
        return True
    return (read := read_either(text)) is not None and not any(map(str.isalpha, read[1]))


def mark_shown(cells: Iterable[str]) -> str:
    """The decimal mark of the first cell that can be read with one mark alone; else ""."""
    for text in cells:
        marked = "," in text or "." in text
        if marked and not isinstance(text, StoredNumber) and (dressed := _dressed(text)):
            fits = [point for point in _DIGITS if _DIGITS[point].fullmatch(dressed["digits"])]
            if len(fits) == 1:
                return fits[0]
    return ""


def are_plain(cells: Iterable[str], marks: str) -> bool:
    """Whether all are digits with at most a minus and one of these marks: one look at them all."""
    line = rf"-?[0-9]{{1,20}}(?:[{marks}][0-9]{{1,20}})?\n"
    return bool(re.fullmatch(f"(?:{line})++", "\n".join(cells) + "\n"))


def scaled_integers(cells: Iterable[str], point: str) -> tuple[list[int], int]:
    """Plain cells as integers, and the power of ten that divides them."""
    parts = [cell.partition(point) for cell in cells]
    places = max([len(decimals) for _, _, decimals in parts], default=0)
    return [int(whole + decimals.ljust(places, "0")) for whole, _, decimals in parts], 10**places


def _dressed(text: str) -> re.Match[str] | None:
    # NFKC would turn 10² into 102, and m² into m2.
    text = text if text.isascii() else re.sub("(?<=[a-z])[²³]", "", text)
    if not text.isascii() and any(unicodedata.category(letter) == "No" for letter in text):
        return None
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if plain.startswith("(") and plain.endswith(")"):
        plain = f"-{plain[1:-1]}"
    return _DRESSED.fullmatch(plain)
