"""Puts fractions on one line, in brackets wherever a slash could be misread."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from treedrill.maths.formula import (
    Accent,
    Atom,
    Fenced,
    Fraction,
    Root,
    Row,
    Scripts,
    Term,
    is_group,
    kind,
    tall,
)

SLASH = Atom("symbol", "/")
_LOOSE = {"edge", "sign", "relation", "punctuation", "gap"}


@lru_cache(maxsize=8192)
def slashed(row: Row) -> Row:
    """`row` with no stacked fraction, except in a grid, which is tall anyway."""
    if _is_flat(row):
        return row
    nodes: list[Term] = []
    row = ungrouped(row)
    for place, node in enumerate(row):
        if not isinstance(node, Fraction):
            nodes.append(_inside(node))
        elif binds(reversed(row[:place])) or binds(row[place + 1 :]):
            nodes.append(bracketed(_quotient(node)))
        else:
            nodes += _quotient(node)
    return tuple(nodes)


def _is_flat(row: Row) -> bool:
    """A quick test that most rows pass, which have neither a fraction nor a group."""
    for node in row:
        if isinstance(node, Fenced):
            flat = not is_group(node) and _is_flat(node.body)
        elif isinstance(node, Scripts):
            flat = _is_flat((node.base, *node.sub, *node.sup))
        else:
            flat = isinstance(node, Atom)
        if not flat:
            return False
    return True


def ungrouped(row: Row) -> Row:
    """`row` without its groups in braces, which the reader does not see."""
    return tuple(
        inner for node in row for inner in (ungrouped(node.body) if is_group(node) else [node])
    )


def bracketed(row: Row) -> Fenced:
    return Fenced("(", row, ")")


def binds(neighbours: Iterable[Term]) -> bool:
    """Whether the nearest of `neighbours` would seem to belong to a quotient beside it."""
    match next((node for node in neighbours if kind(node) != "space"), None):
        case Atom("binary", text):
            return text in "⋅÷"
        case Atom("text", text):
            return text == text.strip()
        case Atom("symbol", "."):
            return False
        case node:
            return kind(node) not in _LOOSE


def _quotient(fraction: Fraction) -> Row:
    top, bottom = slashed(fraction.top), slashed(fraction.bottom)
    factors = top[1:] if kind(top[0]) == "sign" else top
    return (
        *(top if all(map(_is_factor, factors)) else [bracketed(top)]),
        SLASH,
        bottom[0] if len(bottom) == 1 and _is_factor(bottom[0]) else bracketed(bottom),
    )


def _is_factor(node: Term) -> bool:
    if isinstance(node, Atom) and node.kind == "text":
        return not any(character in node.text for character in " /+-−")
    return kind(node) in ("number", "letter", "word", "text", "compound")


def _inside(node: Term) -> Term:
    match node:
        case Root(body) | Accent(body) | Fenced(_, body):
            return replace(node, body=slashed(body))
        case Scripts(base, sub, sup):
            flat = slashed((base,))
            # In {x_i}^2 and \mathbf{AB}^T the braces are no brackets.
            several = bracketed(flat) if tall((base,)) else Fenced("", flat, "")
            whole = flat[0] if len(flat) == 1 else several
            return Scripts(whole, slashed(sub), slashed(sup), node.stacked)
    return node
