"""Formulas as MathML Core, for browsers."""

from functools import lru_cache
from html import escape
from unicodedata import normalize

from treedrill.maths.formula import (
    SPACE_EMS,
    Accent,
    Atom,
    Fenced,
    Fraction,
    Kind,
    Root,
    Row,
    Scripts,
    Term,
    kind,
    lone_letter,
    tall,
    thin_space_between,
)
from treedrill.maths.parser import parse
from treedrill.maths.plain import MARKS, bare_numbers
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import PHONE_EMS, clauses

_SPACED = ("binary", "relation")
_ATOMS = {
    "number": "<mn>{}</mn>",
    "letter": "<mi>{}</mi>",
    "word": '<mi mathvariant="normal">{}</mi>',
    "function": "<mi>{}</mi>",
    "text": "<mtext>{}</mtext>",
    "symbol": '<mo lspace="0em" rspace="0em" stretchy="false">{}</mo>',
    "large": '<mo lspace="0em" rspace="0em">{}</mo>',
    "sign": '<mo form="prefix">{}</mo>',
    "binary": '<mo form="infix">{}</mo>',
    "relation": '<mo lspace="0.278em" rspace="0.278em" stretchy="false">{}</mo>',
    "punctuation": "<mo>{}</mo>",
    "open": '<mo form="prefix" stretchy="false">{}</mo>',
    "close": '<mo form="postfix" stretchy="false">{}</mo>',
}


@lru_cache(maxsize=8192)
def mathml(tex: str, display: bool = False) -> str:
    """One formula as one `math` element, in MathML's namespace."""
    block = ' display="block"' if display else ""
    namespace = "http://www.w3.org/1998/Math/MathML"
    return f'<math xmlns="{namespace}"{block}>{_row(parse(tex))}</math>'


@lru_cache(maxsize=8192)
def web_formula(tex: str, block: bool, before: str = "", after: str = "") -> str:
    """MathML with the punctuation beside it. A long formula is in pieces that wrap."""
    row = parse(tex)
    if not block and (numbers := bare_numbers(row)):
        return before + numbers + after
    cut = clauses(row, PHONE_EMS)
    if block:
        spans = (
            "".join(f'<math displaystyle="true">{_row(piece)}</math>' for piece in clause)
            for clause in cut
        )
        return (
            f'{before}<div class="display"><span>{"</span><span>".join(spans)}</span></div>{after}'
        )
    pieces = [f"<math>{_row(piece)}</math>" for clause in cut for piece in clause]
    # A browser would break the line between a formula and its full stop.
    pieces[0] = before + pieces[0]
    pieces[-1] += after
    return "".join(
        piece if piece[0] + piece[-1] == "<>" else f'<span class="whole">{piece}</span>'
        for piece in pieces
    )


def _row(row: Row) -> str:
    thin = '<mspace width="0.167em"></mspace>'
    return "".join(
        thin + _node(node) if thin_space_between(before, node) else _node(node)
        for before, node in zip((None, *row), row, strict=False)
    )


def _tight(script: Row) -> Row:
    """A script on one line, with no space round its operators."""
    return tuple(
        Atom("symbol", node.text) if isinstance(node, Atom) and node.kind in _SPACED else node
        for node in slashed(script)
    )


def _one(row: Row) -> str:
    return _node(row[0]) if len(row) == 1 else f"<mrow>{_row(row)}</mrow>"


@lru_cache(maxsize=4096)
def _atom(of: Kind, text: str) -> str:
    if of in ("space", "gap"):
        return f'<mspace width="{SPACE_EMS[text]}em"></mspace>'
    return _ATOMS[of].format(escape(text, quote=False).replace(" ", "\u00a0"))


def _node(node: Term) -> str:
    match node:
        case Atom():
            return _atom(node.kind, node.text)
        case Fraction(top, bottom):
            return f"<mfrac>{_one(slashed(top))}{_one(slashed(bottom))}</mfrac>"
        case Root(body, cube):
            return (
                f"<mroot>{_one(body)}<mn>3</mn></mroot>" if cube else f"<msqrt>{_row(body)}</msqrt>"
            )
        case Accent((Atom("letter", letter),), mark) if letter.isascii():
            # As one character of the text's font: WebKit floats a `mover`'s accent far too high.
            return f'<mi mathvariant="italic">{normalize("NFC", letter + MARKS[mark])}</mi>'
        case Accent(body, mark):
            narrow = f'<mo stretchy="false">{"ˆ" if mark == "hat" else "¯"}</mo>'
            sign = narrow if lone_letter(body) else '<mo stretchy="true">‾</mo>'
            return f'<mover accent="true">{_one(body)}{sign}</mover>'
        case Fenced("", body):
            return f"<mrow>{_row(body)}</mrow>"
        case Fenced(left, body, right):
            bracket = "<mo>{}</mo>" if tall(body) else '<mo stretchy="false">{}</mo>'
            return f"<mrow>{bracket.format(left)}{_row(body)}{bracket.format(right)}</mrow>"
        case Scripts(base, sub, sup):
            tags = ("munder", "mover", "munderover") if kind(base) == "large" else None
            tag = (tags or ("msub", "msup", "msubsup"))[2 if sub and sup else 1 if sup else 0]
            scripts = "".join(_one(_tight(script)) for script in (sub, sup) if script)
            return f"<{tag}>{_node(base)}{scripts}</{tag}>"
