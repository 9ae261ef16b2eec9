"""Formulas as MathML Core, for browsers."""

from functools import lru_cache
from html import escape
from unicodedata import normalize

from treedrill.maths.formula import (
    BRACES,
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
    lone_letter,
    takes_limits,
    tall,
    thin_space_between,
    within,
)
from treedrill.maths.parser import parse
from treedrill.maths.plain import bare_numbers
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import PHONE_EMS, clauses

_THIN_SPACE = '<mspace width="0.167em"></mspace>'
_SPACED = ("binary", "relation")
_BESIDE, _OVER_AND_UNDER = ("msub", "msup", "msubsup"), ("munder", "mover", "munderover")
_NARROW = {"bar": "¯", "hat": "ˆ", "tilde": "˜", "dot": "˙", "ddot": "¨", "vec": "→"}
_WIDE = {"bar": "‾", "hat": "\u0302", "tilde": "\u0303", "underline": "_", **BRACES}
# The text's font places an accent well on these.
_SHORT_LETTERS = frozenset("acegmnopqrsuvwxyz")
_ATOMS = {
    "number": "<mn>{}</mn>",
    "letter": "<mi>{}</mi>",
    "word": '<mi mathvariant="normal">{}</mi>',
    "function": '<mi mathvariant="normal">{}</mi>',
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


@lru_cache(maxsize=8192)
def grown_marks(tex: str) -> frozenset[str]:
    """The brackets and wide accents that grow with what they enclose."""
    marks: set[str] = set()
    for node in within(parse(tex)):
        if isinstance(node, Fenced) and tall(node.body):
            marks.update((node.left, node.right))
        elif isinstance(node, Accent) and node.mark in _WIDE:
            marks.add(_WIDE[node.mark])
    return frozenset(marks)


def _row(row: Row) -> str:
    return "".join(map(_placed, (None, *row), row))


@lru_cache(maxsize=8192)
def _placed(before: Term | None, node: Term) -> str:
    return _THIN_SPACE + _node(node) if thin_space_between(before, node) else _node(node)


@lru_cache(maxsize=1024)
def _tight(script: Row) -> Row:
    """A script on one line, with no space round its operators."""
    return tuple(
        Atom("symbol", node.text) if isinstance(node, Atom) and node.kind in _SPACED else node
        for node in slashed(script)
    )


@lru_cache(maxsize=8192)
def _one(row: Row) -> str:
    return _node(row[0]) if len(row) == 1 else f"<mrow>{_row(row)}</mrow>"


@lru_cache(maxsize=8192)
def _node(node: Term) -> str:
    match node:
        case Atom("space" | "gap", text):
            return f'<mspace width="{SPACE_EMS[text]}em"></mspace>'
        case Atom(of, text):
            return _ATOMS[of].format(escape(text, quote=False).replace(" ", "\u00a0"))
        case Fraction(top, bottom):
            return f"<mfrac>{_one(slashed(top))}{_one(slashed(bottom))}</mfrac>"
        case Root(body, ()):
            return f"<msqrt>{_row(body)}</msqrt>"
        case Root(body, index):
            return f"<mroot>{_one(body)}{_one(index)}</mroot>"
        case Accent((Atom("letter", letter),), "bar" | "hat" as mark) if letter in _SHORT_LETTERS:
            # As one character of the text's font: WebKit floats a `mover`'s accent far too high.
            return f'<mi mathvariant="italic">{normalize("NFC", letter + MARKS[mark])}</mi>'
        case Accent(body, mark):
            return _accent(body, mark)
        case Fenced(left, body, right):
            ends = _bracket(left, "prefix", tall(body)), _bracket(right, "postfix", tall(body))
            return f"<mrow>{ends[0]}{_row(body)}{ends[1]}</mrow>"
        case Grid("binomial", ((top,), (bottom,))):
            return f'<mfrac linethickness="0">{_one(top)}{_one(bottom)}</mfrac>'
        case Grid(style, rows):
            lines = (
                "".join(
                    f'<mtd columnalign="{node.side(n)}">{_row(cell)}</mtd>'
                    for n, cell in enumerate(row)
                )
                for row in rows
            )
            look = ' displaystyle="true" columnspacing="0em"' if style == "aligned" else ""
            return f"<mtable{look}><mtr>{'</mtr><mtr>'.join(lines)}</mtr></mtable>"
        case Scripts(base, sub, sup, stacked):
            tags = _OVER_AND_UNDER if stacked or takes_limits(base) else _BESIDE
            tag = tags[2 if sub and sup else 1 if sup else 0]
            scripts = "".join(_one(_tight(script)) for script in (sub, sup) if script)
            return f"<{tag}>{_limited(base)}{scripts}</{tag}>"


def _limited(base: Term) -> str:
    """In a sentence, the limits of min or max move to its side, as those of a sum do."""
    if isinstance(base, Atom) and base.kind == "function" and takes_limits(base):
        return f'<mo lspace="0em" rspace="0em" movablelimits="true">{escape(base.text)}</mo>'
    return _node(base)


def _bracket(text: str, form: str, grows: bool) -> str:
    if not text:
        return ""
    return f'<mo form="{form}">{text}</mo>' if grows else f'<mo stretchy="false">{text}</mo>'


def _accent(body: Row, mark: str) -> str:
    narrow = mark in _NARROW and (lone_letter(body) or mark not in _WIDE)
    sign = _NARROW[mark] if narrow else _WIDE[mark]
    size = ' mathsize="60%"' if mark == "vec" else ""
    inside = f'{_one(body)}<mo stretchy="{"false" if narrow else "true"}"{size}>{sign}</mo>'
    if mark.startswith("under"):
        return f'<munder accentunder="true">{inside}</munder>'
    return f'<mover accent="true">{inside}</mover>'
