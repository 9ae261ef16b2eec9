"""Formulas as HTML for WeasyPrint, which has no MathML and whose cost follows its boxes.

The bundled text font holds the signs and italic letters, so most formulas are bare text.
"""

import re
from functools import lru_cache
from html import escape, unescape
from typing import Literal

from markupsafe import Markup

from treedrill.maths.formula import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    kind,
    lone_letter,
    tall,
    thin_space_between,
)
from treedrill.maths.parser import parse
from treedrill.maths.plain import ITALIC, LOWERED, MARKS, RAISED, TEX, bare_numbers
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import PAGE_EMS, SENTENCE_EMS, pieces, width

_Size = Literal["display", "text", "script"]
_FIXED, _THIN = "\u00a0", "\u202f"
_BLOCK = re.compile('class="(?:fraction|large|stacked|tall-radicand)"')


def to_print(html: str) -> Markup:
    """Neutral HTML with its formulas set for the print style sheet."""
    return Markup(TEX.sub(lambda found: _formula(*found.groups()), html))


@lru_cache(maxsize=8192)
def _formula(block: str | None, tex: str) -> str:
    row = parse(unescape(tex))
    if not block and (numbers := bare_numbers(row)):
        return numbers
    if block:
        texts = [_row(piece, "display") for piece in pieces(row, PAGE_EMS)]
    else:
        texts = [_row(piece) for piece in pieces(slashed(row), SENTENCE_EMS)]
    if len(texts) > 1 or not block:
        # A line may always break beside an inline block, unless a span forbids it.
        texts = [
            f'<span class="whole">{text}</span>' if _BLOCK.search(text) else text for text in texts
        ]
    return f'<div class="display">{_breakable(texts)}</div>' if block else _breakable(texts)


def _breakable(texts: list[str]) -> str:
    """Join pieces, with the space before each one's operator made a place to break the line."""
    whole = '<span class="whole">'
    joined = "\0".join(texts).replace(f"\0{whole}{_FIXED}", f" {whole}")
    return joined.replace(f"\0{_FIXED}", " ").replace(f"{_FIXED}\0", " ").replace("\0", "\u200b")


def _row(row: Row, size: _Size = "text") -> str:
    return "".join(
        _THIN * thin_space_between(before, node) + _node(node, size)
        for before, node in zip((None, *row), row, strict=False)
    )


def _node(node: Node, size: _Size) -> str:
    match node:
        case Atom("letter", text):
            return text.translate(ITALIC)
        case Atom("binary" | "relation", text) if size != "script":
            return f"{_FIXED}{escape(text)}{_FIXED}"
        case Atom("punctuation", text) if size != "script":
            return text + _FIXED
        case Atom("space", text):
            return _THIN if text == "\u2009" else _FIXED
        case Atom(_, text):
            return escape(text, quote=False).replace(" ", _FIXED)
        case Fraction(top, bottom):
            above, below = _row(slashed(top)), _row(slashed(bottom))
            digits = max(len(above), len(below)) if (above + below).isdigit() else 0
            if 0 < digits <= 4:
                above, below = _centred(above, digits), _centred(below, digits)
                return (
                    f'<span class="over">{above}</span><span class="under-{digits}">{below}</span>'
                )
            return f'<span class="fraction"><span class="top">{above}</span>{below}</span>'
        case Root(body, cube):
            sign, inside = "∛" if cube else "√", _row(body, size)
            if tall(body):
                return f'{_grown(sign)}<span class="tall-radicand">{inside}</span>'
            return f'{sign}<span class="radicand">{inside}</span>'
        case Accent(body, mark) if letter := lone_letter(body):
            return f"<i>{letter}{MARKS[mark]}</i>" + _THIN * (letter == "f")
        case Accent(body):
            return f'<span class="radicand">{_row(body, size)}</span>'
        case Fenced(left, body, right) if left and tall(body):
            return f"{_grown(left)}{_row(body)}{_grown(right)}"
        case Fenced(left, body, right):
            return f"{left}{_row(body, size)}{right}"
        case Scripts():
            return _scripts(node, size)


def _centred(number: str, digits: int) -> str:
    """A space is half as wide as a digit."""
    padding = _FIXED * (digits - len(number))
    return padding + number + padding


def _grown(sign: str) -> str:
    return f'<span class="grown">{sign}</span>'


def _scripts(node: Scripts, size: _Size) -> str:
    sub, sup = _row(slashed(node.sub), "script"), _row(slashed(node.sup), "script")
    base = _node(node.base, size)
    if size == "display" and kind(node) == "large":
        return f'<span class="large">{sup or _FIXED}<span>{base}</span>{sub or _FIXED}</span>'
    if tall((node.base,)) and not sub:
        return f'{base}<sup class="high">{sup}</sup>'
    if not (sub and sup):
        tag, small, script = ("sub", LOWERED, sub) if sub else ("sup", RAISED, sup)
        if script in small:
            return base + small[script]
        return f"{base}<{tag}>{script}</{tag}>"
    # The shorter script takes no room, so the two stand one above the other.
    if width(node.sup) <= width(node.sub):
        return f'{base}<sup class="stacked">{sup}</sup><sub>{sub}</sub>'
    return f'{base}<sub class="stacked">{sub}</sub><sup>{sup}</sup>'
