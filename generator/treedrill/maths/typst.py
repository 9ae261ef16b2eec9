"""Formulas as Typst code. Every character is written as an escape or inside a string."""

import re
from functools import lru_cache

from treedrill.maths.formula import (
    MARKS,
    SPACE_EMS,
    Accent,
    Atom,
    Fenced,
    Fraction,
    Grid,
    Root,
    Row,
    Scripts,
    Term,
    kind,
    lone_letter,
    takes_limits,
    tall,
    within,
)
from treedrill.maths.parser import parse
from treedrill.maths.plain import ITALIC, bare_numbers, plain
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import PAGE_EMS, SENTENCE_EMS, pieces, width

_CLASSES = {
    "symbol": "normal",
    "sign": "unary",
    "binary": "binary",
    "relation": "relation",
    "open": "opening",
    "close": "closing",
}
_ONLY_FIGURES = re.compile(r"[\d.,/%+−×≈=()² ]+")


def string(text: str) -> str:
    """Any text as a Typst string, in which nothing is code."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=8192)
def typst_display(tex: str, line_ems: float) -> str:
    """A call of the style's `display-formula`, with the formula in pieces if it may not fit."""
    row = parse(tex)
    return (
        f"display-formula({_arguments([row] if width(row) < line_ems else pieces(row, PAGE_EMS))})"
    )


@lru_cache(maxsize=8192)
def typst_inline(tex: str) -> str:
    """A call of the style's `formula`, or text where that looks and reads the same."""
    row = parse(tex)
    if kind(row[0]) == "letter" and (letter := lone_letter(row)) and ord(letter) in ITALIC:
        return string(letter.translate(ITALIC))
    if numbers := bare_numbers(row):
        return string(numbers)
    cut = pieces(slashed(row), SENTENCE_EMS)
    # Arithmetic without letters, the bulk of every table, is quicker to set as text.
    if (
        _ONLY_FIGURES.fullmatch(text := plain(row))
        and all(map(_starts_a_term, cut[1:]))
        and not any(isinstance(node, Grid | Accent) for node in within(row))
    ):
        texts = [plain(piece) for piece in cut] if len(cut) > 1 else [text]
        return string(" ".join(piece.replace(" ", "\u00a0") for piece in texts))
    return f"formula({_arguments(cut)})"


def typst_equation(tex: str, display: bool) -> str:
    """The formula alone, in one piece, and with no call of the style's."""
    row = parse(tex)
    return f"$display({_row(row)})$" if display else f"${_row(slashed(row))}$"


def _starts_a_term(piece: Row) -> bool:
    return kind(piece[0]) in ("binary", "relation")


def _arguments(cut: list[Row]) -> str:
    """For each piece: whether a space goes before it, its alt text, and its equation."""
    return ",".join(
        f"({str(_starts_a_term(piece)).lower()},"
        f"{string(plain(piece) or ' ')},${_row(piece)}{_after(piece)}$)"
        for piece in cut
    )


def _after(piece: Row) -> str:
    return "thin" if kind(piece[-1]) == "punctuation" else ""


def _row(row: Row) -> str:
    return "".join(map(_placed, (None, *row), row)) or '""'


@lru_cache(maxsize=8192)
def _placed(before: Term | None, node: Term) -> str:
    """A sign that Typst spaces rightly by itself is quicker without its class."""
    if isinstance(node, Atom) and node.kind in _CLASSES:
        after_operand = node.kind == "binary" and kind(before) in ("number", "letter", "compound")
        if node.text in "=<>≤≥≈()[]" or (after_operand and node.text in "+−×"):
            return _escape(node.text)
    return _node(node)


def _escape(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


@lru_cache(maxsize=8192)
def _node(node: Term) -> str:
    match node:
        case Atom("letter" | "large" | "punctuation", text):
            return _escape(text)
        case Atom("number", text):
            return string(text)
        case Atom("word" | "text", text):
            return f"upright({string(text)})"
        case Atom("function", text):
            return f"op({string(text)},limits:#{str(takes_limits(node)).lower()})"
        case Atom("space" | "gap", text):
            return f"#h({SPACE_EMS[text]}em);"
        case Atom(of, text):
            return f'class("{_CLASSES[of]}",{_escape(text)})'
        case Fraction(top, bottom):
            return f"frac({_row(slashed(top))},{_row(slashed(bottom))})"
        case Root(body, index):
            return f"root({_row(index)},{_row(body)})" if index else f"sqrt({_row(body)})"
        case Accent(body, "bar") if not lone_letter(body):
            return f"overline({_row(body)})"
        case Accent(body, "underline" | "overbrace" | "underbrace" as name):
            return f"{name}({_row(body)})"
        case Accent(body, mark):
            return f"accent({_row(body)},{_escape(MARKS[mark])})"
        case Fenced(_, (Grid("binomial", ((top,), (bottom,))),)):
            return f"binom({_row(top)},{_row(bottom)})"
        case Fenced(left, body, right):
            nodes = (Atom("open", left), *body, Atom("close", right))
            inside = _row(tuple(n for n in nodes if not isinstance(n, Atom) or n.text))
            return f"lr({inside})" if (left or right) and tall(body) else inside
        case Grid():
            return _grid(node)
        case Scripts(base, sub, sup, stacked):
            scripts = (("b", sub), ("t", sup))
            named = (f",{name}:{_row(slashed(script))}" for name, script in scripts if script)
            below = f"limits({_node(base)})" if stacked else _node(base)
            return f"attach({below}{''.join(named)})"


def _grid(grid: Grid) -> str:
    if grid.style == "aligned":
        # The empty text keeps a leading sign spaced as an operator.
        rows = ["&".join(f'display(""{_row(cell)})' for cell in row) for row in grid.rows]
    else:
        rows = [",".join(map(_row, row)) for row in grid.rows]
    gaps = "row-gap:#0.45em,column-gap:#1em"
    matrix = f"mat(delim:#none,align:#{grid.side(0)},{gaps},{';'.join(rows)})"
    # In a sentence, Typst would set the cells as small as scripts.
    return matrix if grid.style == "substack" else f"display({matrix})"
