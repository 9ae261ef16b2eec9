"""Formulas as plain text, for records, alt text and the terminal."""

import unicodedata
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

from treedrill.maths.formula import (
    BRACES,
    MARKS,
    Accent,
    Atom,
    Fenced,
    Grid,
    Root,
    Row,
    Scripts,
    Term,
    kind,
    lone_letter,
    thin_space_between,
)
from treedrill.maths.parser import parse
from treedrill.maths.slashes import SLASH, binds, slashed

ITALIC = {
    **{ord(letter): 0x1D434 + place for place, letter in enumerate(ascii_uppercase)},
    **{ord(letter): 0x1D44E + place for place, letter in enumerate(ascii_lowercase)},
    **{ord("α") + place: 0x1D6FC + place for place in range(25)},
    ord("h"): 0x210E,
    ord("ϵ"): 0x1D716,
    ord("ϑ"): 0x1D717,
    ord("ϕ"): 0x1D719,
}
RAISED = dict(zip("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True))
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
RADICALS: dict[Row, str] = {(): "√", (Atom("number", "3"),): "∛"}
_IN_A_LIST = ("number", "sign", "punctuation")


@lru_cache(maxsize=8192)
def formula_text(tex: str) -> str:
    return plain(parse(tex))


@lru_cache(maxsize=8192)
def plain(row: Row) -> str:
    """A formula on one line, such as `x ≤ 32/3`."""
    return " ".join(_row(slashed(row)).split())


def bare_numbers(row: Row) -> str:
    """A formula that only lists numbers, as text that may wrap at its commas; else nothing."""
    for node in row:
        if not isinstance(node, Atom) or node.kind not in _IN_A_LIST:
            return ""
    return plain(row)


def _row(row: Row) -> str:
    texts: list[str] = []
    for place, node in enumerate(row):
        before = row[place - 1] if place else None
        text = _node(node)
        if isinstance(node, Root) and (after := row[place + 1 :])[:1] != (SLASH,):
            text = f"({text})" if _runs_on(after) else text
        # Without a space, the end of x_L or e^x would run into what follows.
        open_ended = isinstance(before, Scripts) and _runs_on(row[place:]) and node != SLASH
        spelled = open_ended and not _in_small_figures(texts[-1])
        texts.append(f" {text}" if spelled or thin_space_between(before, node) else text)
    return "".join(texts)


def _runs_on(after: Row) -> bool:
    return bool(after) and kind(after[0]) != "binary" and binds(after)


def _in_small_figures(text: str) -> bool:
    return text[-1:] in RAISED.values() or text[-1:] in LOWERED.values()


@lru_cache(maxsize=8192)
def _node(node: Term) -> str:
    if isinstance(node, Atom):
        if node.kind in ("binary", "relation"):
            return f" {node.text.replace('⋅', '·')} "
        return f"{node.text} " if node.kind == "punctuation" else node.text
    match node:
        case Fenced(_, (Grid("binomial", ((top,), (bottom,))),)):
            return f"C({plain(top)}, {plain(bottom)})"
        case Fenced(left, (Grid("cases") as grid,)):
            return f"{left}{_node(grid)}}}"
        case Fenced(left, body, right):
            return f"{left}{_row(body)}{right}"
        case Grid(style, rows):
            between = " " if style in ("aligned", "cases") else ", "
            return "; ".join(between.join(map(plain, filter(None, row))) for row in rows)
        case Root(body, index):
            sign = RADICALS.get(index) or f"root_{_unit(index, _row(index))} "
            return sign + _unit(body, _row(body))
        case Accent(body, mark) if mark in BRACES:
            return _unit(body, _row(body))
        case Accent(body, mark) if letter := lone_letter(body):
            return unicodedata.normalize("NFC", letter + MARKS[mark])
        case Accent(body, mark):
            return f"{'mean' if mark == 'bar' else mark}({_row(body)})"
        case Scripts(base, sub, sup):
            text = f"({_node(base)})" if isinstance(base, Root) else _node(base)
            return text + _script(sub, "_", LOWERED) + _script(sup, "^", RAISED)
    raise AssertionError("fractions are slashed first")


def _script(row: Row, mark: str, small: dict[str, str]) -> str:
    text = _row(row)
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return mark + (text if mark == "_" and text.isalnum() else _unit(row, text))


def _unit(row: Row, text: str) -> str:
    """`text` in brackets, unless it reads as one thing without them."""
    match row:
        case (Atom(),) if " " not in text:
            return text
        case (Fenced("(" | "[" | "|"),):
            return text
    return f"({text})"
