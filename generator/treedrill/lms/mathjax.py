"""Formulas of the LaTeX subset, written so that MathJax 2 and 3 and Moodle's filters agree."""

import re
from functools import lru_cache

from treedrill.maths.parser import parse
from treedrill.maths.plain import bare_numbers

_TEXT = re.compile(r"\\text\{((?:\\text[a-z]+\{\}|\\.|[^\\{}])*)\}|\\[{}]|\\\\|\\bm\b")
# MathJax reads no command inside \text, so these are set as maths. So is the colon, since
# Moodle would take \text{1:SA:=a} for a cloze field.
_OUTSIDE_TEXT = {
    r"\textbackslash{}": r"\backslash ",
    r"\textasciitilde{}": r"{\sim}",
    r"\textasciicircum{}": r"{}^{\wedge}",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    "\\\\": "\\\\",
    r"\bm": r"\boldsymbol",
    ":": "{:}",
    **{"\\" + character: "\\" + character for character in "#$%&_"},
}
_SPECIAL = re.compile(f"({'|'.join(map(re.escape, _OUTSIDE_TEXT))})")
_ONLY_NUMBERS = re.compile(r"[-\d.,{} ]+")
_JOINT = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|\\.|[{}()\[\]=+]")
_OPENERS = ("{", "(", "[", r"\lbrace", r"\lfloor", r"\left", r"\begin")
_CLOSERS = ("}", ")", "]", r"\rbrace", r"\rfloor", r"\right", r"\end")
# The characters of source that fit on a phone, roughly.
_LINE = 60


@lru_cache(maxsize=8192)
def formula(tex: str, display: bool) -> str:
    """HTML for `tex`. Canvas loads MathJax for `\\(` only, so displays use it too."""
    if not display and _ONLY_NUMBERS.fullmatch(tex) and (text := bare_numbers(parse(tex))):
        return text
    tex = _TEXT.sub(_text, tex)
    pieces = [rf"\displaystyle {piece}" for piece in _pieces(tex)] if display else [tex]
    html = "\u200b".join(rf"\({piece}\)" for piece in pieces)
    html = html.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'<div style="margin:.7em 0;text-align:center">{html}</div>' if display else html


def _text(found: re.Match[str]) -> str:
    if found[1] is None:
        return _OUTSIDE_TEXT[found[0]]
    pieces = [
        _OUTSIDE_TEXT.get(piece, rf"\text{{{piece}}}")
        for piece in _SPECIAL.split(found[1])
        if piece
    ]
    return pieces[0] if pieces == [found[0]] else f"{{{''.join(pieces)}}}"


def _pieces(tex: str) -> list[str]:
    """MathJax breaks no line, so a long display is cut at its relations, then its plus signs."""
    clauses = _cut(tex, ("=", r"\approx", r"\quad", r"\qquad"))
    return [piece for clause in clauses for piece in _cut(clause, ("+",))]


def _cut(tex: str, joints: tuple[str, ...]) -> list[str]:
    if len(tex) <= _LINE or r"\left." in tex:
        return [tex]
    depth, starts = 0, [0]
    for found in _JOINT.finditer(tex):
        depth += (found[0] in _OPENERS) - (found[0] in _CLOSERS)
        if not depth and found[0] in joints and found.start():
            starts.append(found.start())
    first, *rest = (tex[a:b] for a, b in zip(starts, [*starts[1:], len(tex)], strict=True))
    # The empty group keeps a leading sign spaced as an operator.
    return [first, *("{}" + piece for piece in rest)]
