"""Reads the LaTeX subset into a tree."""

import re
from dataclasses import replace
from functools import lru_cache
from string import ascii_letters

from treedrill.maths.formula import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Kind,
    MathsError,
    Root,
    Row,
    Scripts,
    Term,
    kind,
    lone_letter,
)


def _atoms(of: Kind, tokens: str, texts: str) -> dict[str, Atom]:
    pairs = zip(tokens.split(), texts.split(" "), strict=True)
    return {token: Atom(of, text) for token, text in pairs}


_ATOMS = {
    **{letter: Atom("letter", letter) for letter in ascii_letters},
    **_atoms(
        "letter",
        r"\alpha \beta \gamma \delta \epsilon \varepsilon \zeta \eta \theta \iota \kappa \lambda "
        r"\mu \nu \xi \pi \rho \sigma \tau \upsilon \phi \varphi \chi \psi \omega",
        "α β γ δ ϵ ε ζ η θ ι κ λ μ ν ξ π ρ σ τ υ ϕ φ χ ψ ω",
    ),
    **_atoms(
        "word",
        r"\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega",
        "Γ Δ Θ Λ Ξ Π Σ Υ Φ Ψ Ω",
    ),
    **_atoms("function", r"\ln \log \exp \min \max", "ln log exp min max"),
    **_atoms("large", r"\sum \prod", "∑ ∏"),
    **_atoms("binary", r"+ - \pm \times \cdot \div", "+ − ± × ⋅ ÷"),
    **_atoms("relation", r"= < > : \le \ge \ne \approx \to \in \notin", "= < > : ≤ ≥ ≠ ≈ → ∈ ∉"),
    **_atoms("punctuation", ", ;", ", ;"),
    **_atoms("symbol", r". / ! ' \% {,} \dots \cdots \infty", ". / ! ′ % , … ⋯ ∞"),
    **_atoms("space", r"\, \;", "\u2009 \u2005"),
    **_atoms("gap", r"\quad \qquad", "\u2003 \u2003\u2003"),
}
_OPENERS = {"(": "(", "[": "[", r"\{": "{", r"\lfloor": "⌊", "|": "|"}
_CLOSERS = {")": ")", "]": "]", r"\}": "}", r"\rfloor": "⌋", "|": "|"}
_TEXT_ESCAPES = {
    r"\textbackslash{}": "\\",
    r"\textasciitilde{}": "~",
    r"\textasciicircum{}": "^",
    **{"\\" + character: character for character in "{}#$%&_"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _TEXT_ESCAPES)))
_TOKEN = re.compile(
    rf"\\text\s*\{{(?:{_ESCAPE.pattern}|[^\\{{}}#$%&_^~])*\}}"
    r"|\\mathrm\s*\{[A-Za-z0-9 ]+\}|\\sqrt\[3\]|\\[A-Za-z]+|\\."
    r"|[0-9]+(?:\{,\}[0-9]+)*(?:\.[0-9]+)?|\{,\}|\S",
    re.DOTALL,
)
_BEFORE_A_SIGN = {"edge", "binary", "sign", "relation", "punctuation", "open", "gap", "large"}


class _Fault(Exception):
    pass


@lru_cache(maxsize=8192)
def parse(tex: str) -> Row:
    """The tree of a formula. Anything outside the subset raises MathsError."""
    try:
        if row := _row(_TOKEN.findall(tex)[::-1], ""):
            return row
        raise _Fault("it is empty")
    except (_Fault, RecursionError) as fault:
        raise MathsError(f"cannot set the formula '{tex}': {fault}.") from None


def _row(tokens: list[str], end: str) -> Row:
    """The nodes up to `end`. `tokens` is a stack, with the next token last."""
    nodes: list[Term] = []
    opened: list[int] = []
    while (token := tokens.pop() if tokens else "") != end:
        if not token:
            raise _Fault(f"'{end}' is missing")
        in_bars = bool(opened) and nodes[opened[-1]] == Atom("open", "|")
        if token in ("^", "_"):
            if not nodes or kind(nodes[-1]) == "open":
                raise _Fault(f"'{token}' follows nothing")
            nodes[-1] = _scripted(nodes[-1], token, tokens)
        elif token in _OPENERS and not (token == "|" and in_bars):
            opened.append(len(nodes))
            nodes.append(Atom("open", _OPENERS[token]))
        elif token in _CLOSERS:
            if token != "|" and in_bars:
                nodes[opened.pop()] = Atom("relation", "|")
            _close(nodes, opened, _CLOSERS[token])
        else:
            nodes.append(_signed(_node(token, tokens), nodes))
    for place in opened:
        if nodes[place] != Atom("open", "|"):
            raise _Fault("a bracket is never closed")
        nodes[place] = Atom("relation", "|")
    return tuple(nodes)


def _close(nodes: list[Term], opened: list[int], right: str) -> None:
    """Any closer ends any opener, since an interval may be half open."""
    if not opened:
        raise _Fault(f"'{right}' closes nothing")
    left, *body = nodes[(start := opened.pop()) :]
    assert isinstance(left, Atom)
    nodes[start:] = [Fenced(left.text, tuple(body), right)]


def _signed(node: Term, before: list[Term]) -> Term:
    if isinstance(node, Atom) and node.kind == "binary" and node.text in "+−±":
        previous = next((other for other in reversed(before) if kind(other) != "space"), None)
        if kind(previous) in _BEFORE_A_SIGN:
            return Atom("sign", node.text)
    return node


def _node(token: str, tokens: list[str]) -> Term:
    if token in _ATOMS:
        return _ATOMS[token]
    if token[0] in "0123456789":
        return Atom("number", token.replace("{,}", ","))
    match token.partition("{")[0].rstrip():
        case "":
            group = _row(tokens, "}")
            return group[0] if len(group) == 1 else Fenced("", group, "")
        case r"\frac":
            return Fraction(_argument(token, tokens), _argument(token, tokens))
        case r"\sqrt" | r"\sqrt[3]":
            return Root(_argument(token, tokens), cube=token.endswith("]"))
        case r"\bar":
            return Accent(_argument(token, tokens), "bar")
        case r"\hat":
            if not lone_letter(body := _argument(token, tokens)):
                raise _Fault(r"\hat takes one letter")
            return Accent(body, "hat")
        case r"\left":
            left = _bracket(tokens, _OPENERS)
            return Fenced(left, _row(tokens, r"\right"), _bracket(tokens, _CLOSERS))
        case r"\text" if token.endswith("}"):
            text = _ESCAPE.sub(lambda found: _TEXT_ESCAPES[found[0]], token.partition("{")[2][:-1])
            return Atom("text", re.sub(r"[ \t\r\n]+", " ", text))
        case r"\text":
            raise _Fault(r"\text takes plain text in braces, with \ { } # $ % & _ ^ ~ escaped")
        case r"\mathrm" if token.endswith("}"):
            return Atom("word", token.partition("{")[2][:-1].replace(" ", ""))
        case r"\mathrm":
            raise _Fault(r"\mathrm takes letters and digits in braces")
        case "}" | r"\right":
            raise _Fault(f"'{token}' closes nothing")
    raise _Fault(f"'{token}' is not in the LaTeX subset")


def _bracket(tokens: list[str], known: dict[str, str]) -> str:
    if not tokens or tokens[-1] not in known:
        raise _Fault(rf"\left and \right take a bracket, here one of {' '.join(known)}")
    return known[tokens.pop()]


def _argument(command: str, tokens: list[str]) -> Row:
    token = tokens.pop() if tokens else ""
    if token[1:] and token[0].isdigit():
        # TeX takes one digit: right for \frac12, and a slip in 2^10 or \sqrt16.
        if command != r"\frac" or not token.isdigit() or token[2:]:
            raise _Fault(f"{token} after '{command}' needs braces")
        tokens.append(token[1])
        token = token[0]
    row = _row(tokens, "}") if token == "{" else (_node(token, tokens),) if token else ()
    if not row:
        raise _Fault(f"'{command}' has nothing to act on")
    return row


def _scripted(base: Term, mark: str, tokens: list[str]) -> Scripts:
    scripts = base if isinstance(base, Scripts) else Scripts(base, (), ())
    if scripts.sup if mark == "^" else scripts.sub:
        raise _Fault(f"there is a double '{mark}'")
    row = _argument(mark, tokens)
    return replace(scripts, sup=row) if mark == "^" else replace(scripts, sub=row)
