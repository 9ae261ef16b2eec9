"""Answers as people type them. tests/typed_answers.json lists the forms."""

import re
import unicodedata
from fractions import Fraction

from treedrill.reading.cells import tidy
from treedrill.reading.numerals import PastLimit, read_numeral

MAX_LENGTH = 200

_BLANK = {"", "-", "--", "na", "n/a", "blank"}
_SIGNS = str.maketrans("−–—⁄", "---/")
# A name before the number, as in SSE = 4, ln(x) < 1.5 or home value ≤ 30.
_NAME = r"(?:√|[^\W\d])[\w()^]*(?: [^\W\d]\w*)* ?(?:[<>]=?|[=≈≤≥])"
# An apostrophe keeps a spreadsheet from making a date of 1/3.
_LEAD_IN = re.compile(rf"^'?(?:{_NAME}|[=≈~])? ?")
_SPACED_DECIMALS = re.compile(r"-?[0-9]*[.,](?:[0-9]{3} )+[0-9]{1,3}")
_POINTED_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_NUMERAL = re.compile(r"[-+]? ?[$€£]?-?[0-9.,' ]+(?:[eE][-+]?[0-9]+)?(?: ?€)?")
_RATIO = re.compile(r"([-+]?) ?(?:([0-9]+) )?([0-9]+) ?/ ?([0-9]+)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mär|mai|okt|dez)[a-z]*\.?"
_DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+(?:[ T].*)?|\d+[-/. ]*{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]*\d+", re.I
)


class Unreadable(ValueError):
    """The text is no answer of the kind asked for. The message follows the quoted text."""


def is_blank(typed: str) -> bool:
    return _plain(typed).casefold() in _BLANK


def read_letters(typed: str) -> set[str]:
    """The capital letters in `c.`, `ac` or `(A) and (C)`; none if there is anything else."""
    letters = re.sub(r"\b(?:AND|OR)\b|[ ,;/&+.:()\[\]]", "", _plain(typed).upper())
    plain = re.fullmatch("[A-Z]+", letters) and len(set(letters)) == len(letters)
    return set(letters) if plain else set()


def read_number(typed: str, percent: bool = False) -> list[Fraction]:
    """The values that the text can mean: one, or two for a number like `1,234`.

    With `percent` they are percentages, so a percent sign changes nothing.
    """
    if len(typed) > MAX_LENGTH:
        raise Unreadable(f"is longer than {MAX_LENGTH} characters")
    text = _LEAD_IN.sub("", _plain(typed))
    scale = Fraction(1, 100) if text.endswith("%") and not percent else 1
    return [value * scale for value in _values(text.removesuffix("%").rstrip())]


def other_forms(typed: str, percent: bool) -> list[Fraction]:
    """What the text may also mean: 1.177 as 1177, and 45/80 or 0.92 as a percentage."""
    text = _LEAD_IN.sub("", _plain(typed))
    if percent and not text.endswith("%"):
        return [100 * share for share in read_number(typed) if abs(share) <= 1]
    return [Fraction(text.replace(".", ""))] if _POINTED_THOUSANDS.fullmatch(text) else []


def _plain(typed: str) -> str:
    """Full-width forms become ASCII and 10⅔ becomes 10 2/3, but 3² stays a power."""
    if not typed.isascii():
        typed = "".join(map(_plain_letter, typed)).translate(_SIGNS)
    return tidy(typed)


def _plain_letter(letter: str) -> str:
    kind = unicodedata.decomposition(letter).partition(" ")[0]
    if kind not in ("<wide>", "<fraction>"):
        return letter
    plain = unicodedata.normalize("NFKC", letter)
    return f" {plain}" if kind == "<fraction>" else plain


def _values(text: str) -> list[Fraction]:
    if _SPACED_DECIMALS.fullmatch(text):
        return [Fraction(text.replace(" ", "").replace(",", "."))]
    if ratio := _RATIO.fullmatch(text):
        return [_ratio(*ratio.groups())]
    if _NUMERAL.fullmatch(text) and (values := _decimals(text)):
        return values
    if re.fullmatch(r"\([$€£]?[0-9.,]+\)", text):
        raise Unreadable("could be negative, as accountants write it. Type it without brackets")
    if _DATE.fullmatch(text):
        raise Unreadable(
            "is a date: a spreadsheet makes one of a fraction such as 1/3. Type it again as '1/3"
        )
    return [read_expression(text)]


def _ratio(sign: str, whole: str | None, top: str, bottom: str) -> Fraction:
    if int(bottom) == 0:
        raise Unreadable("divides by zero")
    if whole and int(top) >= int(bottom):
        raise Unreadable("is neither a fraction nor a mixed number")
    return (int(whole or 0) + Fraction(int(top), int(bottom))) * (-1 if sign == "-" else 1)


def _decimals(text: str) -> list[Fraction]:
    # A point that stands alone is a decimal point; a full stop may follow the answer.
    text = text.removesuffix(".")
    try:
        readings = [read_numeral(text, mark) for mark in (".," if "," in text else ".")]
    except PastLimit as error:
        raise Unreadable(str(error)) from error
    return sorted({read[0] for read in readings if read})


def read_expression(text: str) -> Fraction:
    from treedrill.expressions.arithmetic import ExpressionError
    from treedrill.expressions.parser import parse_number
    from treedrill.trees.exact import approximate

    # In log(8,2) the comma sets off the base, and in 1,234/2 it has two meanings.
    if "log" not in text.lower():
        text = re.sub(r"(?<=[0-9]),(?=[0-9])(?![0-9]{3}(?![0-9]))", ".", text)
    try:
        value = parse_number(text)
    except ExpressionError as error:
        cause = str(error).partition("; use ")[0]
        # The message quotes the whole cell already.
        detail = "" if cause == f"'{text}' is not understood" else f": {cause}"
        raise Unreadable(f"is not a number{detail}") from error
    return Fraction(value.p, value.q) if value.is_Rational else Fraction(approximate(value))
