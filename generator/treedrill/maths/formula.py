"""A formula as a tree, which the parser makes and every writer reads."""

from dataclasses import dataclass
from typing import Literal

from treedrill.errors import InputError


class MathsError(InputError):
    """A formula that is malformed, or outside the LaTeX subset."""


# A `letter` is italic and a `word` upright; a `sign` is a unary minus; `large` is ∑ or ∏.
# A `space` is narrow and joins, and a `gap` is wide and separates.
Kind = Literal[
    "number", "letter", "word", "text", "symbol", "function", "large",
    "sign", "binary", "relation", "punctuation", "open", "close", "space", "gap",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Atom:
    kind: Kind
    text: str


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Row"
    bottom: "Row"


@dataclass(frozen=True, slots=True)
class Root:
    body: "Row"
    cube: bool


@dataclass(frozen=True, slots=True)
class Accent:
    body: "Row"
    mark: Literal["bar", "hat"]


@dataclass(frozen=True, slots=True)
class Scripts:
    base: "Term"
    sub: "Row"
    sup: "Row"


@dataclass(frozen=True, slots=True)
class Fenced:
    """What stands between brackets. A group in braces has empty `left` and `right`."""

    left: str
    body: "Row"
    right: str


Term = Atom | Fraction | Root | Accent | Scripts | Fenced
Row = tuple[Term, ...]

SPACE_EMS = {"\u2009": 0.167, "\u2005": 0.278, "\u2003": 1.0, "\u2003\u2003": 2.0}


def kind(node: Term | None) -> str:
    """An atom's kind, seen through its scripts; `compound` for any other node, `edge` for none."""
    if isinstance(node, Atom):
        return node.kind
    return kind(node.base) if isinstance(node, Scripts) else "compound" if node else "edge"


def lone_letter(row: Row) -> str:
    """The letter that is all of `row`, or nothing."""
    match row:
        case (Atom("letter" | "word", text),) if len(text) == 1:
            return text
    return ""


def tall(row: Row) -> bool:
    """Whether `row` holds a fraction, round which brackets and radicals must grow."""
    for node in row:
        match node:
            case Fraction():
                return True
            case Root(body) | Accent(body) | Fenced(_, body) if tall(body):
                return True
            case Scripts(base) if tall((base,)):
                return True
    return False


def thin_space_between(before: Term | None, after: Term | None) -> bool:
    """TeX's thin space round an operator's name: 2 ln x, but ln(x)."""
    operators, operands = ("function", "large"), ("number", "letter", "word", "text", "compound")
    if kind(before) in operators:
        bracket = isinstance(after.base if isinstance(after, Scripts) else after, Fenced)
        return kind(after) in operands + operators and not bracket
    return kind(after) in operators and kind(before) in operands
