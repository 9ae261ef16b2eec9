"""Formulas as Office Math (OMML), which Word edits as its own equations."""

from functools import lru_cache
from html import escape

from treedrill.maths.formula import (
    BRACES,
    INTEGRALS,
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
    is_group,
    kind,
    lone_letter,
    takes_limits,
    tall,
    thin_space_between,
)
from treedrill.maths.parser import parse
from treedrill.maths.slashes import slashed, ungrouped

_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_AS_MATHS = ("letter", "number", "binary", "sign", "relation")
_ENDS_AN_OPERAND = ("binary", "relation", "punctuation", "gap")
# LibreOffice reads these as commands unless they are marked as text.
_ONLY_AS_TEXT = frozenset("|‖%#&$_!?:∗′")
# LibreOffice knows no other such signs.
_N_ARY = f"∑∏{INTEGRALS}"
_NOTHING = Atom("text", "\u200b")


@lru_cache(maxsize=8192)
def office_math(tex: str, display: bool) -> str:
    """An `oMath` element, inside an `oMathPara` if it is displayed."""
    row = parse(tex)
    if display:
        return f'<m:oMathPara xmlns:m="{_NAMESPACE}">{_tag("oMath", _row(row))}</m:oMathPara>'
    return f'<m:oMath xmlns:m="{_NAMESPACE}">{_row(slashed(row))}</m:oMath>'


def _tag(name: str, *inside: str) -> str:
    return f"<m:{name}>{''.join(inside)}</m:{name}>"


def _settings(name: str, **values: object) -> str:
    return _tag(f"{name}Pr", *(f'<m:{key} m:val="{value}"/>' for key, value in values.items()))


def _row(row: Row) -> str:
    nodes, written = list(ungrouped(row)), []
    # A sign with no operand beside it would be an error in LibreOffice.
    if not nodes or kind(nodes[0]) in ("binary", "relation"):
        nodes.insert(0, _NOTHING)
    if kind(nodes[-1]) in ("binary", "relation", "sign"):
        nodes.append(_NOTHING)
    before = None
    while nodes:
        node = nodes.pop(0)
        if kind(node) == "large":
            ends = (n for n, other in enumerate(nodes) if kind(other) in _ENDS_AN_OPERAND)
            end = next(ends, len(nodes))
            written.append(_large(node, tuple(nodes[:end])))
            nodes, node = nodes[end:], _NOTHING
        else:
            if thin_space_between(before, node):
                written.append(_node(Atom("space", "\u2009")))
            written.append(_node(node))
        before = node
    return "".join(written)


def _large(node: Term, operand: Row) -> str:
    """A sum or an integral, which in Word holds what it acts on."""
    base, sub, sup = (
        (node.base, node.sub, node.sup) if isinstance(node, Scripts) else (node, (), ())
    )
    if not isinstance(base, Atom) or base.text not in _N_ARY:
        return _scripts(Scripts(base, sub, sup, stacked=True)) + _row(operand)
    place = "subSup" if base.text in INTEGRALS else "undOvr"
    return _tag(
        "nary",
        _settings("nary", chr=base.text, limLoc=place, subHide=int(not sub), supHide=int(not sup)),
        _tag("sub", _script(sub)),
        _tag("sup", _script(sup)),
        _tag("e", _row(operand)),
    )


def _run(text: str, style: str = "") -> str:
    return _tag("r", style, f'<m:t xml:space="preserve">{escape(text)}</m:t>')


def _script(row: Row) -> str:
    return _row(slashed(row)) if row else ""


def _node(node: Term) -> str:
    match node:
        case Atom(of, text):
            as_maths = of in _AS_MATHS and _ONLY_AS_TEXT.isdisjoint(text)
            return _run(text, "" if as_maths else _tag("rPr", "<m:nor/>"))
        case Fraction(top, bottom):
            return _tag("f", _tag("num", _row(top)), _tag("den", _row(bottom)))
        case Root(body, index):
            hidden = _settings("rad", degHide=int(not index))
            return _tag("rad", hidden, _tag("deg", _script(index)), _tag("e", _row(body)))
        case Accent(body, mark):
            return _accent(body, mark)
        case Fenced(left, body, right):
            if is_group(node):
                return _row(body)
            if left + right in ("()", "[]") and not tall(body):
                return _run(left) + _row(body) + _run(right)
            return _tag("d", _settings("d", begChr=left, endChr=right), _tag("e", _row(body)))
        case Grid("binomial", ((top,), (bottom,))):
            parts = _tag("num", _row(top)), _tag("den", _row(bottom))
            return _tag("f", _settings("f", type="noBar"), *parts)
        case Grid(_, rows):
            sides = (_settings("mc", count=1, mcJc=node.side(n)) for n in range(len(rows[0])))
            columns = _tag("mPr", _tag("mcs", *(_tag("mc", side) for side in sides)))
            lines = (_tag("mr", *(_tag("e", _row(cell)) for cell in row)) for row in rows)
            return _tag("m", columns, *lines)
        case Scripts():
            return _scripts(node)


def _accent(body: Row, mark: str) -> str:
    inside = _tag("e", _row(body))
    if mark in BRACES:
        place, base = ("top", "bot") if mark == "overbrace" else ("bot", "top")
        settings = _settings("groupChr", chr=BRACES[mark], pos=place, vertJc=base)
        return _tag("groupChr", settings, inside)
    if mark == "underline" or (mark == "bar" and not lone_letter(body)):
        return _tag("bar", _settings("bar", pos="top" if mark == "bar" else "bot"), inside)
    return _tag("acc", _settings("acc", chr=MARKS[mark]), inside)


def _scripts(node: Scripts) -> str:
    if isinstance(node.base, Atom) and node.base.kind in ("large", "relation"):
        # As text, a sign needs no operand beside it, and so stays under its label.
        base = _node(Atom("text", node.base.text))
    else:
        base = _row((node.base,))
    sub, sup = _script(node.sub), _script(node.sup)
    if node.stacked or takes_limits(node.base):
        for name, limit in (("limLow", sub), ("limUpp", sup)):
            base = _tag(name, _tag("e", base), _tag("lim", limit)) if limit else base
        return base
    name = "sSubSup" if sub and sup else "sSub" if sub else "sSup"
    return _tag(name, _tag("e", base), sub and _tag("sub", sub), sup and _tag("sup", sup))
