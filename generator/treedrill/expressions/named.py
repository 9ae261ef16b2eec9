"""An instructor's formulas: in several names, with a statistics course's functions."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import mpmath

from treedrill.expressions.arithmetic import DomainError, ExpressionError, TooLargeError, bounded
from treedrill.expressions.formula import FUNCTIONS, Formula, operate
from treedrill.expressions.parser import parse_named
from treedrill.trees.exact import Exact, approximate, compare, exact, ordered, ratio, rounded

Values = Mapping[str, Exact]
_LARGEST_COUNT = 10_000
# The normal distribution has no exact form, so it is a decimal of this many digits.
_DIGITS = 30
_SIGNS = {"<=": (-1, 0), ">=": (0, 1), "!=": (-1, 1), "==": (0,), "=": (0,), "<": (-1,), ">": (1,)}
_SIGNS |= {"≤": _SIGNS["<="], "≥": _SIGNS[">="], "≠": _SIGNS["!="]}
_RELATION = re.compile(f"({'|'.join(_SIGNS)})")


def _count(value: Exact, most: int = _LARGEST_COUNT) -> int:
    if not value.is_Integer or value < 0:
        raise DomainError(f"{approximate(value):g} stands where a whole number from 0 is needed")
    if value > most:
        raise TooLargeError(f"{value} stands where at most {most:,} is allowed")
    return int(value)


def _floor(value: Exact) -> Exact:
    near = rounded(value, 0)
    return near - 1 if compare(near, value) > 0 else near


def _normal(function: Callable[[mpmath.mpf], mpmath.mpf], value: Exact) -> Exact:
    near = rounded(value, 2 * _DIGITS)
    with mpmath.workdps(3 * _DIGITS):
        units = mpmath.nint(function(mpmath.mpf(near.p) / near.q) * 10**_DIGITS)
        return ratio(int(units), 10**_DIGITS)


def _quantile(chance: Exact) -> Exact:
    if not 10.0**-_DIGITS < approximate(chance) < 1:
        raise DomainError("qnorm takes a probability between 0 and 1")
    return _normal(lambda p: mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1), chance)


# Each function, with the fewest and the most values that it takes.
_FUNCTIONS: dict[str, tuple[Callable[..., Exact], int, int]] = {
    "min": (lambda *values: ordered(values)[0], 2, 100),
    "max": (lambda *values: ordered(values)[-1], 2, 100),
    "round": (lambda value, places=0: rounded(value, _count(exact(places), _DIGITS)), 1, 2),
    "floor": (_floor, 1, 1),
    "ceil": (lambda value: -_floor(-value), 1, 1),
    "factorial": (lambda n: exact(math.factorial(_count(n))), 1, 1),
    "choose": (lambda n, k: exact(math.comb(_count(n), _count(k))), 2, 2),
    "pnorm": (lambda z: _normal(mpmath.ncdf, z), 1, 1),
    "qnorm": (_quantile, 1, 1),
}
FUNCTION_NAMES = frozenset({*FUNCTIONS, *_FUNCTIONS})


@dataclass(frozen=True)
class Expression:
    formula: Formula

    @classmethod
    def read(cls, text: str, names: Collection[str]) -> "Expression":
        counts = {name: (fewest, most) for name, (_, fewest, most) in _FUNCTIONS.items()}
        return cls(parse_named(text, names, counts))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.formula.names

    def at(self, values: Values) -> Exact:
        return _value(self.formula, values)

    def in_terms_of(self, kept: Collection[str], values: Values) -> str | None:
        """As a record's formula, such as "(3/2)*({se})"; None if marking could not read it."""

        def spelled(formula: Formula) -> str:
            if formula.names.isdisjoint(kept):
                return str(rounded(_value(formula, values), _DIGITS))
            if formula.operation == "variable":
                return f"{{{formula.written}}}"
            inner = [spelled(operand) for operand in formula.operands]
            if formula.operation in _FUNCTIONS:
                raise LookupError(formula.operation)
            if formula.operation in FUNCTIONS:
                return f"{formula.operation}({', '.join(inner)})"
            if formula.operation == "negate":
                return f"-({inner[0]})"
            return formula.operation.join(f"({each})" for each in inner)

        try:
            return spelled(self.formula)
        except LookupError:
            return None


@dataclass(frozen=True)
class Condition:
    """A comparison, or a chain of them such as `0 < a <= b`."""

    sides: tuple[Expression, ...]
    relations: tuple[str, ...]

    @classmethod
    def read(cls, text: str, names: Collection[str]) -> "Condition":
        if re.search(r"\b(and|or)\b|&|\|\|", text):
            raise ExpressionError("give a list of conditions, all of which must hold")
        pieces = _RELATION.split(text)
        if len(pieces) == 1:
            raise ExpressionError("a condition needs one of < <= = != >= >")
        return cls(tuple(Expression.read(side, names) for side in pieces[::2]), tuple(pieces[1::2]))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(side.names for side in self.sides))

    def at(self, values: Values) -> bool:
        pairs = zip(self.relations, pairwise(side.at(values) for side in self.sides), strict=True)
        return all(compare(left, right) in _SIGNS[sign] for sign, (left, right) in pairs)


def _value(formula: Formula, values: Values) -> Exact:
    if formula.operation == "number":
        return formula.value
    if formula.operation == "variable":
        return values[formula.written]
    operands = [_value(operand, values) for operand in formula.operands]
    if formula.operation in _FUNCTIONS:
        return bounded(_FUNCTIONS[formula.operation][0](*operands))
    return operate(formula.operation, operands)
