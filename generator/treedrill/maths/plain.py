"""Formulas and neutral HTML as plain text, for records, alt text and the terminal."""

import re
import unicodedata
from functools import lru_cache
from html import unescape
from string import ascii_lowercase, ascii_uppercase

from treedrill.maths.formula import (
    Accent,
    Atom,
    Fenced,
    Node,
    Root,
    Row,
    Scripts,
    kind,
    lone_letter,
    thin_space_between,
)
from treedrill.maths.parser import parse
from treedrill.maths.slashes import SLASH, binds, slashed

TEX = re.compile(r'<tex( display="block")?>([^<]*)</tex>')
MARKS = {"bar": "\u0304", "hat": "\u0302"}

ITALIC = {
    **{ord(letter): 0x1D434 + place for place, letter in enumerate(ascii_uppercase)},
    **{ord(letter): 0x1D44E + place for place, letter in enumerate(ascii_lowercase)},
    **{ord("α") + place: 0x1D6FC + place for place in range(25)},
    ord("h"): 0x210E,
    ord("ϵ"): 0x1D716,
    ord("ϕ"): 0x1D719,
}
RAISED = dict(zip("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True))
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_IN_A_LIST = ("number", "sign", "punctuation")
_MARKUP = re.compile(
    rf"{TEX.pattern}|(<svg\b[^>]*>).*?</svg>|<pre\b[^>]*>(.*?)</pre>|(<[^>]*>)", re.DOTALL
)
_ALT = re.compile(r"""aria-label=(?:"([^"]*)"|'([^']*)')""")
_LINE_END = re.compile(r"</?(?:p|li|tr|br|h[1-3]|figure|figcaption|table|ul|ol|div|section)\b")
# Stand-ins that outlast the collapsing of white space; XML allows none of them in text.
_NEW_LINE, _NEW_CELL, _KEPT_SPACE = "\x01", "\x02", "\x03"


def to_text(html: str) -> str:
    """Neutral HTML as readable text: a line for each block, and a figure as its alt text."""
    if "<" not in html:
        return " ".join(unescape(str(html)).split())
    text = " ".join(_MARKUP.sub(_replacement, html).split())
    lines = (line.strip(f" {_NEW_CELL}") for line in text.split(_NEW_LINE))
    text = re.sub(f" ?{_NEW_CELL} ?", " | ", "\n".join(filter(None, lines)))
    return unescape(text.replace(_KEPT_SPACE, " "))


def _replacement(found: re.Match[str]) -> str:
    block, tex, svg, pre, tag = found.groups()
    if tag:
        return _NEW_CELL if tag in ("</td>", "</th>") else _NEW_LINE if _LINE_END.match(tag) else ""
    if tex is not None:
        return f"{_NEW_LINE}{_escaped(tex)}{_NEW_LINE}" if block else _escaped(tex)
    if svg:
        alt = _ALT.search(svg)
        return alt[1] or alt[2] or "" if alt else ""
    lines = re.sub("<[^>]*>", "", pre).replace(" ", _KEPT_SPACE).split("\n")
    return _NEW_LINE.join(["", *lines, ""])


@lru_cache(maxsize=8192)
def _escaped(tex: str) -> str:
    return plain(parse(unescape(tex))).replace("&", "&amp;")


def plain(row: Row) -> str:
    """A formula on one line, such as `x ≤ 32/3`."""
    return " ".join(_row(slashed(row)).split())


def bare_numbers(row: Row) -> str:
    """A formula that only lists numbers, as text that may wrap at its commas; else nothing."""
    bare = all(isinstance(node, Atom) and node.kind in _IN_A_LIST for node in row)
    return plain(row) if bare else ""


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
    return text[-1] in RAISED.values() or text[-1] in LOWERED.values()


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        if node.kind in ("binary", "relation"):
            return f" {node.text.replace('⋅', '·')} "
        return f"{node.text} " if node.kind == "punctuation" else node.text
    match node:
        case Fenced(left, body, right):
            return f"{left}{_row(body)}{right}"
        case Root(body, cube):
            return ("∛" if cube else "√") + _unit(body, _row(body))
        case Accent(body, mark) if letter := lone_letter(body):
            return unicodedata.normalize("NFC", letter + MARKS[mark])
        case Accent(body):
            return f"mean({_row(body)})"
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
