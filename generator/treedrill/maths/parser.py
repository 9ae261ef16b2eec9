"""Reads the LaTeX subset into a tree."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from treedrill.maths.formula import (
    BRACES,
    MARKS,
    Accent,
    Atom,
    Fenced,
    Fraction,
    Grid,
    MathsError,
    Root,
    Row,
    Scripts,
    Term,
    kind,
)
from treedrill.maths.symbols import ATOMS, BARS, CLOSERS, OPENERS, STYLES, TEXT_ESCAPES, styled

_ACCENTS = {
    **{"\\" + mark: mark for mark in (*MARKS, *BRACES)},
    r"\overline": "bar",
    r"\widehat": "hat",
    r"\widetilde": "tilde",
}
_ENVIRONMENTS: dict[str, tuple[str, Literal["matrix", "cases", "aligned"], str]] = {
    "matrix": ("", "matrix", ""),
    "pmatrix": ("(", "matrix", ")"),
    "bmatrix": ("[", "matrix", "]"),
    "vmatrix": ("|", "matrix", "|"),
    "cases": ("{", "cases", ""),
    "aligned": ("", "aligned", ""),
    "align": ("", "aligned", ""),
    "align*": ("", "aligned", ""),
}
_FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac")
_TEXTS = (r"\text", r"\textrm", r"\mbox")
# Brackets and limits are sized and placed by rule, so hints on those matters are passed over.
_HINT = re.compile(r"\\(?:[bB]igg?[lrm]?|middle|(?:no)?limits|(?:display|text)style|!)")
_UNESCAPED = {escape: character for character, escape in TEXT_ESCAPES.items()}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPED)))
_TOKEN = re.compile(
    rf"\\(?:text|textrm|mbox)\s*\{{(?:{_ESCAPE.pattern}|[^\\{{}}#$%&_^~])*\}}"
    r"|\\mathrm\s*\{[A-Za-z0-9 ]+\}|\\operatorname\*?\s*\{(?:[A-Za-z0-9 -]|\\,)+\}"
    r"|\\(?:begin|end)\{[a-zA-Z*]+\}|\\\\(?:\[[\d.]+[a-z]{2}\])?|\\[A-Za-z]+|\\."
    r"|[0-9]+(?:\{,\}[0-9]+)*(?:\.[0-9]+)?|\{,\}|:=|\S",
    re.DOTALL,
)
_NEW_ROW = "\\\\"
_BEFORE_A_SIGN = {"edge", "binary", "sign", "relation", "punctuation", "open", "gap", "large"}
_LONGEST_QUOTED = 120


class _Fault(Exception):
    pass


@lru_cache(maxsize=8192)
def parse(tex: str) -> Row:
    """The tree of a formula. Anything outside the subset raises MathsError."""
    tokens = [
        _NEW_ROW if token.startswith(_NEW_ROW) else token
        for token in reversed(_TOKEN.findall(tex))
        if token[0] != "\\" or not _HINT.fullmatch(token)
    ]
    try:
        if row := _row(tokens, ""):
            return row
        raise _Fault("it is empty")
    except (_Fault, RecursionError) as fault:
        quoted = tex if len(tex) <= _LONGEST_QUOTED else f"{tex[:_LONGEST_QUOTED]}…"
        raise MathsError(f"cannot set the formula '{quoted}': {fault}.") from None


def _row(tokens: list[str], end: str) -> Row:
    """The nodes up to `end`. `tokens` is a stack, with the next token last."""
    return _until(tokens, end)[0]


def _until(tokens: list[str], *ends: str) -> tuple[Row, str]:
    """The nodes up to any of `ends`, and which of them came."""
    nodes: list[Term] = []
    opened: list[int] = []
    while (token := tokens.pop() if tokens else "") not in ends:
        if not token:
            raise _Fault(f"'{ends[0]}' is missing")
        if atom := ATOMS.get(token):
            nodes.append(_signed(atom, nodes) if atom.kind == "binary" else atom)
            continue
        ends_bars = token in BARS and opened and nodes[opened[-1]] == Atom("open", BARS[token])
        if token in ("^", "_"):
            if not nodes or kind(nodes[-1]) == "open":
                raise _Fault(f"'{token}' follows nothing")
            nodes[-1] = _scripted(nodes[-1], token, tokens)
        elif token in OPENERS and not ends_bars:
            opened.append(len(nodes))
            nodes.append(Atom("open", OPENERS[token]))
        elif token in CLOSERS:
            if CLOSERS[token] not in BARS.values():
                _bars_as_relations(nodes, opened)
            _close(nodes, opened, CLOSERS[token])
        else:
            nodes.append(_signed(_node(token, tokens), nodes))
    _bars_as_relations(nodes, opened)
    if opened:
        raise _Fault("a bracket is never closed")
    return tuple(nodes), token


def _bars_as_relations(nodes: list[Term], opened: list[int]) -> None:
    """A bar that nothing closes is a relation, as in P(A | B)."""
    while opened and isinstance(bar := nodes[opened[-1]], Atom) and bar.text in BARS.values():
        nodes[opened.pop()] = Atom("relation", bar.text)


def _close(nodes: list[Term], opened: list[int], right: str) -> None:
    """Any closer ends any opener, since an interval may be half open."""
    if not opened:
        raise _Fault(f"'{right}' closes nothing")
    left, *body = nodes[(start := opened.pop()) :]
    assert isinstance(left, Atom)
    nodes[start:] = [Fenced(left.text, tuple(body), right)]


def _signed(node: Term, before: list[Term]) -> Term:
    if isinstance(node, Atom) and node.kind == "binary" and node.text in "+−±∓∗":
        previous = next((other for other in reversed(before) if kind(other) != "space"), None)
        if kind(previous) in _BEFORE_A_SIGN:
            return Atom("sign", node.text)
    return node


def _node(token: str, tokens: list[str]) -> Term:
    if token in ATOMS:
        return ATOMS[token]
    if token[0] in "0123456789":
        return Atom("number", token.replace("{,}", ","))
    if token == "{":
        return _grouped(_row(tokens, "}"))
    if "{" in token[2:]:
        command, _, inside = token[:-1].partition("{")
        return _with_braces(command.rstrip(" \t\r\n*"), inside, tokens)
    return _command(token, tokens)


def _with_braces(command: str, inside: str, tokens: list[str]) -> Term:
    """A command whose argument is a name or text, and not a formula."""
    if command in _TEXTS:
        text = _ESCAPE.sub(lambda found: _UNESCAPED[found[0]], inside)
        return Atom("text", re.sub(r"[ \t\r\n]+", " ", text))
    if command == r"\mathrm":
        return Atom("word", inside.replace(" ", ""))
    if command == r"\operatorname":
        return Atom("function", inside.replace(" ", "").replace(r"\,", "\u2009"))
    if command == r"\end":
        raise _Fault(rf"'\end{{{inside}}}' closes nothing")
    if inside not in _ENVIRONMENTS:
        raise _Fault(f"'{inside}' is not one of the environments {', '.join(_ENVIRONMENTS)}")
    left, style, right = _ENVIRONMENTS[inside]
    rows = _cells(tokens, rf"\end{{{inside}}}")
    grid = Grid(style, tuple(map(_pairs_apart, rows)) if style == "aligned" else rows)
    return Fenced(left, (grid,), right) if left else grid


def _command(token: str, tokens: list[str]) -> Term:
    if token in _FRACTIONS:
        return Fraction(_argument(token, tokens), _argument(token, tokens))
    if token in _ACCENTS:
        return Accent(_argument(token, tokens), _ACCENTS[token])
    if token in STYLES:
        return _grouped(_restyled(_argument(token, tokens), STYLES[token]))
    match token:
        case r"\sqrt":
            index = _row(tokens, "]") if _takes(tokens, "[") else ()
            return Root(_argument(token, tokens), index)
        case r"\left":
            left = _bracket(tokens, OPENERS)
            return Fenced(left, _row(tokens, r"\right"), _bracket(tokens, CLOSERS))
        case r"\binom" | r"\dbinom":
            rows = (_argument(token, tokens),), (_argument(token, tokens),)
            return Fenced("(", (Grid("binomial", rows),), ")")
        case r"\substack" if _takes(tokens, "{"):
            return Grid("substack", _cells(tokens, "}"))
        case r"\overset" | r"\stackrel" | r"\underset":
            label, base = _argument(token, tokens), _grouped(_argument(token, tokens))
            sub, sup = (label, ()) if token == r"\underset" else ((), label)
            return Scripts(base, sub, sup, stacked=True)
        case r"\not" if tokens and kind(sign := ATOMS.get(tokens[-1])) == "relation" and sign:
            if len(negated := unicodedata.normalize("NFC", f"{sign.text}\u0338")) == 1:
                tokens.pop()
                return Atom("relation", negated)
    raise _Fault(_why_not(token))


def _why_not(token: str) -> str:
    if token in _TEXTS:
        return rf"{token} takes plain text in braces, with \ {{ }} # $ % & _ ^ ~ escaped"
    if token == r"\operatorname":
        return r"\operatorname takes a name in braces"
    if token in ("}", r"\right"):
        return f"'{token}' closes nothing"
    if token in ("&", _NEW_ROW):
        return rf"'{token}' belongs inside an environment, such as \begin{{aligned}}"
    fault = f"'{token}' is not in the LaTeX subset"
    if near := get_close_matches(token, [*ATOMS, *_ACCENTS, *STYLES, *_FRACTIONS], 1, 0.8):
        return f"{fault}, though '{near[0]}' is"
    return (
        rf"{fault}; write a name as \operatorname{{{token[1:]}}}" if token[1:].isalpha() else fault
    )


def _cells(tokens: list[str], end: str) -> tuple[tuple[Row, ...], ...]:
    rows: list[list[Row]] = [[]]
    came = ""
    while came != end:
        cell, came = _until(tokens, end, "&", _NEW_ROW)
        rows[-1].append(cell)
        if came == _NEW_ROW:
            rows.append([])
    if not (rows := [row for row in rows if any(row)]):
        raise _Fault(f"there is nothing before '{end}'")
    columns = max(map(len, rows))
    return tuple((*row, *[()] * (columns - len(row))) for row in rows)


def _pairs_apart(row: tuple[Row, ...]) -> tuple[Row, ...]:
    """Each pair of aligned columns is one equation, and a gap comes before the next."""
    gap = ATOMS[r"\qquad"]
    return tuple((gap, *cell) if n and n % 2 == 0 else cell for n, cell in enumerate(row))


def _restyled(row: Row, style: str) -> Row:
    def restyled(node: Term) -> Term:
        match node:
            case Atom("letter" | "word" | "number", text):
                letters = (styled(character, style) for character in text) if style else text
                return Atom("word", "".join(letters))
            case Accent(body) | Fenced(_, body):
                return replace(node, body=_restyled(body, style))
            case Scripts(base, sub, sup):
                scripts = _restyled(sub, style), _restyled(sup, style)
                return Scripts(restyled(base), *scripts, node.stacked)
        return node

    return tuple(map(restyled, row))


def _grouped(row: Row) -> Term:
    return row[0] if len(row) == 1 else Fenced("", row, "")


def _takes(tokens: list[str], token: str) -> bool:
    """Whether `token` is next, in which case it is used up."""
    return bool(tokens and tokens[-1] == token and tokens.pop())


def _bracket(tokens: list[str], known: dict[str, str]) -> str:
    if _takes(tokens, "."):
        return ""
    if not tokens or tokens[-1] not in known:
        raise _Fault(rf"\left and \right take a bracket, here one of {' '.join(known)}")
    return known[tokens.pop()]


def _argument(command: str, tokens: list[str]) -> Row:
    token = tokens.pop() if tokens else ""
    if token[1:] and token[0].isdigit():
        # TeX takes one digit: right for \frac12, and a slip in 2^10 or \sqrt16.
        if command not in _FRACTIONS or not token.isdigit() or token[2:]:
            raise _Fault(f"{token} after '{command}' needs braces")
        tokens.append(token[1])
        token = token[0]
    row = _row(tokens, "}") if token == "{" else (_node(token, tokens),) if token else ()
    if not row:
        raise _Fault(f"'{command}' has nothing to act on")
    return row


def _scripted(base: Term, mark: str, tokens: list[str]) -> Scripts:
    if isinstance(base, Scripts) and not base.stacked:
        scripts = base
    else:
        scripts = Scripts(base, (), (), isinstance(base, Accent) and base.mark in BRACES)
    if scripts.sup if mark == "^" else scripts.sub:
        raise _Fault(f"there is a double '{mark}'")
    row = _argument(mark, tokens)
    return replace(scripts, sup=row) if mark == "^" else replace(scripts, sub=row)
