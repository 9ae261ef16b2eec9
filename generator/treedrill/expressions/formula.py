"""A parsed expression: its exact value, and its LaTeX in the order in which it was written."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy

from treedrill.expressions.arithmetic import absolute, bounded, divide, logarithm, power
from treedrill.trees.exact import Exact, compare, ratio


@dataclass(frozen=True)
class Formula:
    """An operation on operands, or a leaf: "variable", or "number" with its value and LaTeX."""

    operation: str
    operands: tuple["Formula", ...] = ()
    value: Exact = None
    written: str = ""

    @cached_property
    def names(self) -> frozenset[str]:
        """Its variables, as they are written."""
        own = {self.written} if self.operation == "variable" else set()
        return frozenset(own.union(*(operand.names for operand in self.operands)))


# Each function's value, and its LaTeX around the argument's.
FUNCTIONS: dict[str, tuple[Callable[..., Exact], str]] = {
    "sqrt": (lambda v: power(v, ratio(1, 2)), r"\sqrt{%s}"),
    "cbrt": (lambda v: power(v, ratio(1, 3)), r"\sqrt[3]{%s}"),
    "exp": (lambda v: power(sympy.E, v), "e^{%s}"),
    "ln": (logarithm, r"\ln(%s)"),
    "log": (logarithm, r"\ln(%s)"),
    "log2": (lambda v: logarithm(v, sympy.Integer(2)), r"\log_{2}(%s)"),
    "log10": (lambda v: logarithm(v, sympy.Integer(10)), r"\log_{10}(%s)"),
    "abs": (absolute, "|%s|"),
}
_OPERATORS: dict[str, Callable[..., Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "^": power,
    "negate": operator.neg,
}
_SUMS = ("+", "-", "negate")
# Operations, each with the place of the operand at whose zero it may turn or jump.
_BREAK_AT_ZERO = (("abs", 0), ("^", 0), ("/", 1))


def evaluate(formula: Formula, x: Exact = None) -> Exact:
    """The value at x, with every intermediate value held to the limits."""
    if formula.operation == "number":
        return formula.value
    if formula.operation == "variable":
        return bounded(x)
    return operate(formula.operation, [evaluate(operand, x) for operand in formula.operands])


def operate(operation: str, operands: list[Exact]) -> Exact:
    apply = _OPERATORS.get(operation) or FUNCTIONS[operation][0]
    return bounded(apply(*operands))


def is_monotone(formula: Formula, low: Exact, high: Exact) -> bool:
    """Whether its form proves that it has a value from `low` to `high`, and never turns or rests.

    That holds if the variable passes once through operations that each do so.
    """
    if formula.operation == "variable":
        return True
    moving = [k for k, operand in enumerate(formula.operands) if operand.names]
    if len(moving) != 1 or not is_monotone(inner := formula.operands[moving[0]], low, high):
        return False
    step = formula.operation, moving[0]
    if step == ("log", 1) or (step == ("^", 1) and compare(evaluate(formula.operands[0]), 0) <= 0):
        return False
    signs = {compare(evaluate(inner, end), 0) for end in (low, high)}
    if step in _BREAK_AT_ZERO and signs == {-1, 1}:
        return False
    return compare(evaluate(formula, low), evaluate(formula, high)) != 0


def latex(formula: Formula, symbol: str) -> str:
    """LaTeX with `symbol` for the variable. A numeral as the symbol shows a substitution."""
    operation = formula.operation
    if operation == "number":
        return formula.written
    if operation == "variable":
        return symbol
    parts = [latex(operand, symbol) for operand in formula.operands]

    def operand(k: int, *loose: str) -> str:
        """Operand k, in brackets if it is one of the loose operations or has a sign."""
        if formula.operands[k].operation in loose or parts[k].startswith("-"):
            return _bracketed(parts[k])
        return parts[k]

    match operation:
        case "+":
            return f"{parts[0]} + {operand(1)}"
        case "-":
            return f"{parts[0]} - {operand(1, *_SUMS)}"
        case "negate":
            return f"-{operand(0, *_SUMS)}"
        case "/":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "*":
            left = _bracketed(parts[0]) if formula.operands[0].operation in ("+", "-") else parts[0]
            right = operand(1, *_SUMS)
            if right[0].isdigit() or right.startswith((r"\frac", r"\text")):
                return rf"{left} \times {right}"
            return left + right if left[-1].isdigit() else f"{left} {right}"
        case "^":
            tight = formula.operands[0].operation in ("number", "variable", "abs")
            plain = tight and not parts[0].startswith(("-", r"\frac")) and "^" not in parts[0]
            return f"{parts[0] if plain else _bracketed(parts[0])}^{{{parts[1]}}}"
        case "log" if len(parts) == 2:
            return rf"\log_{{{parts[1]}}}({parts[0]})"
    return FUNCTIONS[operation][1] % parts[0]


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"
