"""Formulas as HTML for WeasyPrint, which has no MathML and whose cost follows its boxes.

The bundled text font holds the signs and italic letters, so most formulas are bare text. What CSS
cannot set well, such as a matrix, is left to a picture: see `is_plain`.
"""

from functools import lru_cache
from html import escape
from typing import Literal

from treedrill.maths.formula import (
    MARKS,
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
    thin_space_between,
    within,
)
from treedrill.maths.parser import parse
from treedrill.maths.plain import ITALIC, LOWERED, RADICALS, RAISED, bare_numbers
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import PAGE_EMS, SENTENCE_EMS, pieces, width

_Size = Literal["display", "text", "script"]
_FIXED, _THIN = "\u00a0", "\u202f"
# The style sheet has a class `under-N` for a fraction of up to so many digits.
_MOST_DIGITS = 4
# Beyond ASCII, what the text's font and the tall font have.
_SIGNS = frozenset("ΓΔΘΛΞΠΣΥΦΨΩ∑∏−±×⋅÷≤≥≠≈→∈∉′…⋯∞⌊⌋\u2009\u2005\u2003").union(map(chr, ITALIC))


@lru_cache(maxsize=8192)
def is_plain(tex: str) -> bool:
    """Whether `printed_formula` can set it."""
    return all(map(_is_plain, within(parse(tex))))


def _is_plain(node: Term) -> bool:
    match node:
        case Atom(of, text):
            return of == "text" or _has_signs(text)
        case Fenced(left, body, right):
            # The tall font has one size, which suits a fraction alone.
            large = any(kind(inner) == "large" for inner in within(body))
            return _has_signs(left + right) and bool(left) == bool(right) and not large
        case Fraction(top, bottom):
            return not any(kind(inner) == "large" for inner in within(top + bottom))
        case Root(_, index):
            return index in RADICALS
        case Accent(body, mark):
            letter = lone_letter(body)
            return mark == "bar" if not letter else mark in ("bar", "hat") and letter.isascii()
        case Scripts(base, sub, sup, stacked):
            deep = any(isinstance(inner, Scripts) for inner in within(sub + sup))
            return not (stacked or deep or (kind(base) == "function" and takes_limits(base)))
    return False


def _has_signs(text: str) -> bool:
    return text.isascii() or _SIGNS.issuperset(text)


@lru_cache(maxsize=8192)
def printed_formula(tex: str, block: bool) -> str:
    """The formula as the print style sheet sets it, in pieces between which a line may break."""
    row = parse(tex)
    if not block and (numbers := bare_numbers(row)):
        return numbers
    cut = pieces(row, PAGE_EMS) if block else pieces(slashed(row), SENTENCE_EMS)
    html = ""
    for place, piece in enumerate(cut):
        text = _row(piece, "display" if block else "text")
        # The space beside the operator between two pieces becomes one that can break.
        if place and text.startswith(_FIXED):
            html, text = f"{html} ", text[1:]
        elif place:
            html += " " if kind(cut[place - 1][-1]) == "punctuation" else "\u200b"
        if place < len(cut) - 1 and kind(piece[-1]) == "punctuation":
            text = text.removesuffix(_FIXED)
        # A line may always break beside an inline block, unless a span forbids it.
        boxed = (len(cut) > 1 or not block) and _has_box(piece, block)
        html += f'<span class="whole">{text}</span>' if boxed else text
    return f'<div class="display">{html}</div>' if block else html


def _has_box(row: Row, block: bool) -> bool:
    """Whether anything in it may be set as an inline block."""
    for node in row:
        match node:
            case Fraction():
                return True
            case Scripts(_, sub, sup) if (sub and sup) or (block and kind(node) == "large"):
                return True
            case Scripts(base, sub, sup) if _has_box((base, *sub, *sup), block):
                return True
            case Root(body) | Accent(body) | Fenced(_, body) if _has_box(body, block):
                return True
    return False


def _row(row: Row, size: _Size = "text") -> str:
    return "".join(
        (_THIN if thin_space_between(before, node) else "") + _node(node, size)
        for before, node in zip((None, *row), row, strict=False)
    )


def _node(node: Term, size: _Size) -> str:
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
            if 0 < digits <= _MOST_DIGITS:
                above, below = _centred(above, digits), _centred(below, digits)
                return (
                    f'<span class="over">{above}</span><span class="under-{digits}">{below}</span>'
                )
            return f'<span class="fraction"><span class="top">{above}</span>{below}</span>'
        case Root(body, index):
            sign, inside = RADICALS[index], _row(body, size)
            if tall(body):
                return f'{_grown(sign)}<span class="tall-radicand">{inside}</span>'
            return f'{sign}<span class="radicand">{inside}</span>'
        case Accent(body, mark) if letter := lone_letter(body):
            return f"<i>{letter}{MARKS[mark]}</i>" + (_THIN if letter == "f" else "")
        case Accent(body):
            return f'<span class="radicand">{_row(body, size)}</span>'
        case Fenced(left, body, right) if left and tall(body):
            return f"{_grown(left)}{_row(body)}{_grown(right)}"
        case Fenced(left, body, right):
            return f"{left}{_row(body, size)}{right}"
        case Scripts():
            return _scripts(node, size)
        case Grid():
            raise AssertionError("a grid is not plain")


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
