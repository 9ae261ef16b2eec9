"""Reads arithmetic as people type it, against an allow-list. No text is ever run as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}        2x and 2√3 are products
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | name | function atom | "(" sum ")" | "|" sum "|"
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import sympy

from treedrill.expressions.arithmetic import (
    MAX_DIGITS,
    ExpressionError,
    TooLargeError,
    bounded,
    in_range,
)
from treedrill.expressions.formula import FUNCTIONS, Formula, evaluate
from treedrill.trees.exact import Exact, ratio

MAX_LENGTH = 2000
MAX_DEPTH = 40
MAX_TOKENS = 400

_SPELLINGS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·⋅", "*"),
    "÷": "/",
    "**": "^",
    "√": "sqrt",
    "∛": "cbrt",
    "π": "pi",
    "[": "(",
    "]": ")",
    "{": "(",
    "}": ")",
    "log_2": "log2",
    "log_10": "log10",
    "log₂": "log2",
}
_CONSTANTS = {"e": (sympy.E, "e"), "pi": (sympy.pi, r"\pi")}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_NUMBER = r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+−]?[0-9]+)?)"
_OTHER = r"(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(?P<word>log(?:_?2|_?10|₂)(?=\s*\()|[a-z]+|\*\*|\S)"
# A bare fraction costs nothing to read, so it may be long: (1 − 1/n)^n has n log n digits.
_FRACTION = re.compile(r"(-?[0-9]{1,4000})/([1-9][0-9]{0,3999})")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PIECE = re.compile(rf"{_NUMBER}|⁻?[{_RAISED}]+|(?P<word>[^\W\d_][^\W{_RAISED}]*)|\*\*|\S")
_SIGNS = frozenset("+-*/^()|,")


class _Token(NamedTuple):
    kind: str
    text: str


def parse_number(text: str) -> Exact:
    """The exact value of text such as `10.67`, `32/3`, `2√3` or `-log(3)/log(2) + 2`."""
    if fraction := _FRACTION.fullmatch(text):
        return in_range(ratio(int(fraction[1]), int(fraction[2])))
    return evaluate(parse(text))


def parse(text: str, variable: str | None = None) -> Formula:
    """The formula that the text spells. The variable's name may be any text, in any case."""
    _require_short(text)
    return _parsed(_tokens(text, variable), {})


def parse_named(text: str, names: Collection[str], calls: Mapping[str, tuple[int, int]]) -> Formula:
    """A formula in several names, whose case matters. A name hides a constant such as e.

    `calls` holds further functions, each with the fewest and the most values that it takes.
    """
    _require_short(text)
    tokens = []
    for found in _PIECE.finditer(text):
        if (word := found["word"]) in names:
            tokens.append(_Token("variable", word))
        elif word in calls:
            tokens.append(_Token("call", word))
        elif word and _SPELLINGS.get(word, word) not in (*FUNCTIONS, *_CONSTANTS):
            known = f"the names here are {', '.join(names)}" if names else "vary gives no names"
            raise ExpressionError(f"'{word[:40]}' is no function or number; {known}")
        elif word:
            tokens.append(_Token(_SPELLINGS.get(word, word), word))
        else:
            tokens += _tokens(found[0], None)
    return _parsed(tokens, calls)


def _require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise TooLargeError(f"it is longer than {MAX_LENGTH:,} characters")


def _parsed(tokens: list[_Token], calls: Mapping[str, tuple[int, int]]) -> Formula:
    if len(tokens) > MAX_TOKENS:
        raise TooLargeError(f"it has more than {MAX_TOKENS} numbers, names and signs")
    if not tokens:
        raise ExpressionError("it is empty")
    parser = _Parser(tokens, calls)
    formula = parser.sum()
    parser.expect("end")
    return formula


def _tokens(text: str, variable: str | None) -> list[_Token]:
    patterns = [_NUMBER, _OTHER]
    if variable:
        # A name ends where a word or a number would, and one such as `log` can still be called.
        end = r"(?![a-z0-9_.])" if variable[-1].isalnum() else ""
        end += r"(?!\s*\()" if variable.lower() in FUNCTIONS else ""
        patterns.insert(0, f"(?P<variable>{re.escape(variable)}){end}")
    tokens = []
    for match in re.finditer("|".join(patterns), text, re.IGNORECASE):
        found = match[0]
        word = _SPELLINGS.get(found.lower(), found.lower())
        if match.lastgroup in ("variable", "number"):
            tokens.append(_Token(match.lastgroup, found))
        elif match.lastgroup == "raised":
            tokens += [_Token("^", found), *_tokens(found.translate(_SUPERSCRIPTS), None)]
        elif word in _SIGNS or word in FUNCTIONS or word in _CONSTANTS:
            tokens.append(_Token(word, found))
        else:
            allowed = ", ".join([*filter(None, [variable]), "numbers", "+ - * / ^", *FUNCTIONS])
            raise ExpressionError(f"'{found[:40]}' is not understood; use {allowed}")
    return tokens


def _numeral(text: str) -> Formula:
    mantissa, _, exponent = text.lower().replace("−", "-").partition("e")
    whole, _, decimals = mantissa.partition(".")
    if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > 2 * MAX_DIGITS:
        raise TooLargeError(f"the number {text[:20]} has too many digits or too large an exponent")
    shift = int(exponent or 0) - len(decimals)
    value = ratio(int(whole + decimals) * 10 ** max(shift, 0), 10 ** max(-shift, 0))
    written = mantissa + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
    return Formula("number", value=bounded(value), written=written)


class _Parser:
    """Recursive descent, with one method for each line of the grammar."""

    def __init__(self, tokens: list[_Token], calls: Mapping[str, tuple[int, int]]) -> None:
        self._calls = calls
        self._rest = [_Token("end", ""), *reversed(tokens)]
        self._depth = 0
        self._in_bars = False

    @property
    def _next(self) -> str:
        return self._rest[-1].kind

    def _take(self, *kinds: str) -> str | None:
        return self._rest.pop().kind if self._next in kinds else None

    def _unexpected(self) -> ExpressionError:
        if self._next == "end":
            return ExpressionError("it ends too early; a number or a closing bracket is missing")
        return ExpressionError(f"'{self._rest[-1].text[:40]}' is out of place")

    def expect(self, kind: str) -> None:
        if not self._take(kind):
            raise self._unexpected()

    def _factor_follows(self) -> bool:
        if self._next == "|":
            return not self._in_bars
        return self._next in ("variable", "call", "(", *FUNCTIONS, *_CONSTANTS)

    def sum(self) -> Formula:
        formula = self._product()
        while sign := self._take("+", "-"):
            formula = Formula(sign, (formula, self._product()))
        return formula

    def _product(self) -> Formula:
        formula, sign = self._signed(), None
        while True:
            if self._factor_follows():
                if sign == "/":
                    raise ExpressionError("it is unclear what is divided by; add brackets or a *")
                formula = Formula("*", (formula, self._power()))
            elif sign := self._take("*", "/"):
                formula = Formula(sign, (formula, self._signed()))
            else:
                return formula

    def _signed(self) -> Formula:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooLargeError(f"it is nested more than {MAX_DEPTH} deep")
        sign = self._take("+", "-")
        formula = self._signed() if sign else self._power()
        self._depth -= 1
        return Formula("negate", (formula,)) if sign == "-" else formula

    def _power(self) -> Formula:
        base = self._atom()
        return Formula("^", (base, self._signed())) if self._take("^") else base

    def _atom(self) -> Formula:
        if self._next == "number":
            return _numeral(self._rest.pop().text)
        if self._next == "variable":
            return Formula("variable", written=self._rest.pop().text)
        if self._next == "call":
            return self._listed(self._rest.pop().text)
        if name := self._take(*_CONSTANTS):
            return Formula("number", (), *_CONSTANTS[name])
        if name := self._take(*FUNCTIONS):
            return self._call(name)
        if self._take("|"):
            return Formula("abs", self._enclosed("|"))
        self.expect("(")
        return self._enclosed(")")[0]

    def _call(self, name: str) -> Formula:
        if self._take("("):
            return Formula(name, self._enclosed(")", most=2 if name == "log" else 1))
        # Only a lone number or name may go without brackets: √2x and ln 2^3 have two readings.
        if self._next in ("number", "variable", "|", *_CONSTANTS):
            argument = self._atom()
            if self._next not in ("^", "variable", "(", *_CONSTANTS):
                return Formula(name, (argument,))
        raise ExpressionError(f"put brackets around what {name} applies to")

    def _listed(self, name: str) -> Formula:
        self.expect("(")
        (fewest, most), inside = self._calls[name], self._enclosed(")", MAX_TOKENS)
        if not fewest <= len(inside) <= most:
            raise ExpressionError(
                f"{name} has too {'few' if len(inside) < fewest else 'many'} values"
            )
        return Formula(name, inside)

    def _enclosed(self, closing: str, most: int = 1) -> tuple[Formula, ...]:
        outer, self._in_bars = self._in_bars, closing == "|"
        self._depth += 1
        inside = [self.sum()]
        while len(inside) < most and self._take(","):
            inside.append(self.sum())
        self.expect(closing)
        self._depth -= 1
        self._in_bars = outer
        return tuple(inside)
