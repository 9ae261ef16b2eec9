"""Formulas as Typst code. Every character is written as an escape or inside a string."""

import re
from functools import lru_cache

from treedrill.maths.formula import (
    SPACE_EMS,
    Accent,
    Atom,
    Fenced,
    Fraction,
    Root,
    Row,
    Scripts,
    Term,
    kind,
    lone_letter,
    tall,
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
    if len(row) == 1 and isinstance(row[0], Atom) and row[0].kind == "letter":
        return string(row[0].text.translate(ITALIC))
    if numbers := bare_numbers(row):
        return string(numbers)
    cut = pieces(slashed(row), SENTENCE_EMS)
    # Arithmetic without letters, the bulk of every table, is quicker to set as text.
    if _ONLY_FIGURES.fullmatch(text := plain(row)) and all(map(_starts_a_term, cut[1:])):
        texts = [plain(piece) for piece in cut] if len(cut) > 1 else [text]
        return string(" ".join(piece.replace(" ", "\u00a0") for piece in texts))
    return f"formula({_arguments(cut)})"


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


def _placed(before: Term | None, node: Term) -> str:
    """A sign that Typst spaces rightly by itself is quicker without its class."""
    if isinstance(node, Atom) and node.kind in _CLASSES:
        after_operand = node.kind == "binary" and kind(before) in ("number", "letter", "compound")
        if node.text in "=<>≤≥≈()[]" or (after_operand and node.text in "+−×"):
            return _escape(node.text)
    return _node(node)


def _escape(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


def _node(node: Term) -> str:
    match node:
        case Atom("letter" | "large" | "punctuation", text):
            return _escape(text)
        case Atom("number", text):
            return string(text)
        case Atom("word" | "text", text):
            return f"upright({string(text)})"
        case Atom("function", text):
            return f"op({string(text)})"
        case Atom("space" | "gap", text):
            return f"#h({SPACE_EMS[text]}em);"
        case Atom(of, text):
            return f'class("{_CLASSES[of]}",{_escape(text)})'
        case Fraction(top, bottom):
            return f"frac({_row(slashed(top))},{_row(slashed(bottom))})"
        case Root(body, cube):
            return f"root(3,{_row(body)})" if cube else f"sqrt({_row(body)})"
        case Accent(body, mark):
            name = "hat" if mark == "hat" else "macron" if lone_letter(body) else "overline"
            return f"{name}({_row(body)})"
        case Fenced("", body):
            return _row(body)
        case Fenced(left, body, right):
            inside = _row((Atom("open", left), *body, Atom("close", right)))
            return f"lr({inside})" if tall(body) else inside
        case Scripts(base, sub, sup):
            scripts = (("b", sub), ("t", sup))
            named = (f",{name}:{_row(slashed(script))}" for name, script in scripts if script)
            return f"attach({_node(base)}{''.join(named)})"
