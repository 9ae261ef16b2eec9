"""Changes of a variable's scale, and what they do to the order of its observed values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from treedrill.expressions.arithmetic import DomainError, ExpressionError, TooLargeError
from treedrill.expressions.formula import Formula, evaluate, is_monotone, latex
from treedrill.expressions.parser import parse
from treedrill.trees.exact import Exact, compare, exact, ranks

__all__ = [
    "DomainError",
    "ExpressionError",
    "OrderEffect",
    "TooLargeError",
    "Transform",
    "order_effect",
    "parse_transform",
]

OrderEffect = Literal["keeps", "reverses", "breaks"]


@dataclass(frozen=True)
class Transform:
    """A function of one variable, called on exact values."""

    text: str
    variable: str
    formula: Formula = field(repr=False, compare=False)

    def __call__(self, value: Exact | int) -> Exact:
        return _apply(self, exact(value))

    def direction(self, low: Exact, high: Exact) -> int:
        """1 if it is sure to rise all the way from `low` to `high`, −1 if to fall, or else 0."""
        try:
            return compare(self(high), self(low)) if is_monotone(self.formula, low, high) else 0
        except ExpressionError:
            return 0

    def tex(self, symbol: str = "x") -> str:
        """LaTeX in the order written, with `symbol` (itself LaTeX) for the variable."""
        return latex(self.formula, symbol)


@lru_cache(maxsize=4096)
def _apply(transform: Transform, value: Exact) -> Exact:
    try:
        return evaluate(transform.formula, value)
    except ExpressionError as error:
        place = f"{transform.text} at {transform.variable} = {value}"
        raise type(error)(f"cannot work out {place}: {error}") from None


@lru_cache(maxsize=1024)
def parse_transform(text: str, variable: str = "x") -> Transform:
    """The transform that text such as `2x + 5`, `sqrt(x)` or `3^x` spells; `log` is natural."""
    formula = parse(text, variable)
    if not formula.names:
        evaluate(formula)  # A value past the limits is the first thing to say.
        raise ExpressionError(f"it does not use {variable}")
    return Transform(text.strip(), variable, formula)


def order_effect(xs: Sequence[Exact | int], zs: Sequence[Exact | int]) -> OrderEffect:
    """What going from xs to zs does to the order. Merging distinct values breaks it."""
    before, after = ranks(xs), ranks(zs)
    if before == after:
        return "keeps"
    top = max(before)
    return "reverses" if after == [top - place for place in before] else "breaks"
