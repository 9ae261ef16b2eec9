"""A formula as a tree, which the parser makes and every writer reads."""

from collections.abc import Iterator
from typing import Literal, TypeGuard

from msgspec import Struct

from treedrill.errors import InputError


class MathsError(InputError):
    """A formula that is malformed, or outside the LaTeX subset."""


# A `letter` is italic and a `word` upright; a `sign` is a unary minus; `large` is ∑, ∫ or the like.
# A `space` is narrow and joins, and a `gap` is wide and separates.
Kind = Literal[
    "number", "letter", "word", "text", "symbol", "function", "large",
    "sign", "binary", "relation", "punctuation", "open", "close", "space", "gap",
]  # fmt: skip


class _Term(Struct, frozen=True, gc=False, cache_hash=True):
    """The writers keep what they make of a term, so it is hashed often."""


class Atom(_Term, frozen=True):
    kind: Kind
    text: str


class Fraction(_Term, frozen=True):
    top: "Row"
    bottom: "Row"


class Root(_Term, frozen=True):
    body: "Row"
    index: "Row" = ()


class Accent(_Term, frozen=True):
    body: "Row"
    mark: str


class Scripts(_Term, frozen=True):
    base: "Term"
    sub: "Row"
    sup: "Row"
    stacked: bool = False


class Fenced(_Term, frozen=True):
    """What stands between brackets. Either may be empty, and a group in braces has neither."""

    left: str
    body: "Row"
    right: str


class Grid(_Term, frozen=True):
    """Rows of cells, all of one length. `aligned` sets its columns right and left by turns."""

    style: Literal["matrix", "cases", "aligned", "binomial", "substack"]
    rows: tuple[tuple["Row", ...], ...]

    def side(self, column: int) -> str:
        if self.style == "aligned":
            return "left" if column % 2 else "right"
        return "left" if self.style == "cases" else "center"


Term = Atom | Fraction | Root | Accent | Scripts | Fenced | Grid
Row = tuple[Term, ...]

SPACE_EMS = {"\u2009": 0.167, "\u2005": 0.278, "\u2003": 1.0, "\u2003\u2003": 2.0}
# An accent's mark, as the character that combines with a letter.
MARKS = {
    "bar": "\u0304", "hat": "\u0302", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308",
    "vec": "\u20d7", "underline": "\u0332",
}  # fmt: skip
BRACES = {"overbrace": "⏞", "underbrace": "⏟"}
INTEGRALS = "∫∬"
_OPERATORS = ("function", "large")
_OPERANDS = ("number", "letter", "word", "text", "compound")
_WITH_LIMITS = ("min", "max", "lim", "sup", "inf")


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


def is_group(node: Term) -> TypeGuard[Fenced]:
    return isinstance(node, Fenced) and not node.left and not node.right


def takes_limits(node: Term) -> bool:
    """Whether a display sets the scripts of `node` under and over it."""
    if kind(node) == "function" and isinstance(node, Atom):
        return node.text.endswith(_WITH_LIMITS)
    return isinstance(node, Atom) and node.kind == "large" and node.text not in INTEGRALS


def within(row: Row) -> Iterator[Term]:
    """Every node of `row`, at any depth."""
    for node in row:
        yield node
        match node:
            case Atom():
                pass
            case Fraction(first, second) | Root(first, second):
                yield from within(first + second)
            case Accent(body) | Fenced(_, body):
                yield from within(body)
            case Scripts(base, sub, sup):
                yield from within((base, *sub, *sup))
            case Grid(_, rows):
                yield from within(tuple(inner for row in rows for cell in row for inner in cell))


def tall(row: Row) -> bool:
    """Whether `row` holds something round which brackets and radicals must grow."""
    for node in row:
        match node:
            case Fraction() | Grid() | Atom("large"):
                return True
            case Root(body) | Accent(body) | Fenced(_, body) if tall(body):
                return True
            case Scripts(base) if tall((base,)):
                return True
    return False


def thin_space_between(before: Term | None, after: Term | None) -> bool:
    """TeX's thin space round an operator's name: 2 ln x, but ln(x)."""
    first, second = kind(before), kind(after)
    if first in _OPERATORS:
        bracket = isinstance(after.base if isinstance(after, Scripts) else after, Fenced)
        return second in _OPERANDS + _OPERATORS and not bracket
    return second in _OPERATORS and first in _OPERANDS
