"""Cuts a long formula into pieces, between which a line may break."""

from collections.abc import Callable
from functools import lru_cache
from math import fsum

from treedrill.maths.formula import (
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
    kind,
    within,
)
from treedrill.maths.slashes import slashed, ungrouped

# The longest formula that stays whole in a printed sentence, on a phone, and in a printed display.
SENTENCE_EMS = 12
PHONE_EMS = 15
PAGE_EMS = 25

_PLUS_AND_MINUS = (Atom("binary", "+"), Atom("binary", "−"))
_OPERATOR_EMS = {"relation": 1.3, "binary": 1.2, "sign": 0.75, "large": 1.3, "punctuation": 0.45}


@lru_cache(maxsize=8192)
def width(row: Row) -> float:
    """A generous estimate of the width of `row`, in ems."""
    return fsum(map(_width, row))


@lru_cache(maxsize=8192)
def _width(node: Term) -> float:
    """A digit is half an em. Rules, brackets and gaps add a little, and scripts are smaller."""
    match node:
        case Atom("number", text):
            return 0.5 * len(text)
        case Atom(of, text):
            letters = fsum(0.7 if letter.isupper() else 0.52 for letter in text)
            return _OPERATOR_EMS.get(of) or SPACE_EMS.get(text) or letters
        case Fraction(top, bottom):
            return max(width(top), width(bottom)) + 0.3
        case Root(body) | Fenced(_, body):
            return width(body) + 0.9
        case Accent(body):
            return width(body)
        case Scripts(base, sub, sup):
            return _width(base) + 0.75 * max(width(sub), width(sup))
        case Grid(_, rows):
            return fsum(max(map(width, column)) + 1 for column in zip(*rows, strict=True))


def clauses(row: Row, limit: float) -> list[list[Row]]:
    """`row` cut at its relations into clauses, each in pieces of at most `limit` ems if it can be.

    A line should break between clauses, and between the pieces of one only if it must.
    """
    if width(row) <= limit:
        return [[row]]
    cut: list[Row] = []
    for statement in _cut(ungrouped(row), lambda before, _: kind(before) == "gap"):
        sides = _cut(statement, lambda _, node: kind(node) == "relation")
        cut += [statement] if width(statement) <= limit else sides
    # A name is not left alone on its line.
    if len(cut) > 1 and width(cut[0]) < limit / 3 and kind(cut[1][0]) == "relation":
        cut[:2] = [cut[0] + cut[1]]
    # Nor is a result's decimal.
    if len(cut) > 1 and cut[-1][0] == Atom("relation", "≈") and width(cut[-2] + cut[-1]) <= limit:
        cut[-2:] = [cut[-2] + cut[-1]]
    return [_pieces(clause, limit) for clause in cut]


def pieces(row: Row, limit: float) -> list[Row]:
    """`row` cut wherever a line may break."""
    return [piece for clause in clauses(row, limit) for piece in clause]


def _pieces(row: Row, limit: float) -> list[Row]:
    if width(row) <= limit:
        return [row]
    for between in (_before_a_term, _before_a_factor):
        if len(parts := _cut(row, between)) > 1:
            return [piece for part in parts for piece in _pieces(part, limit)]
    widest = max(row, key=_width)
    place = row.index(widest)
    match widest:
        case Fraction():
            return _pieces(slashed(row), limit)
        case _ if any(isinstance(node, Grid) for node in within((widest,))):
            return [row]
        case Fenced(left, body, right) if left and right:
            opened: Row = (Atom("open", left), *body, Atom("close", right))
        case Scripts(Fenced(left, body, right), sub, sup) if left and right:
            opened = (Atom("open", left), *body, Scripts(Atom("close", right), sub, sup))
        case Atom("text", text) if " " in text.strip():
            head, _, tail = text.rstrip().rpartition(" ")
            last = Atom("text", text[len(text.rstrip()) - len(tail) :])
            start = (*row[:place], Atom("text", f"{head} "))
            return [*_pieces(start, limit), *_pieces((last, *row[place + 1 :]), limit)]
        case _ if len(row) > 2:
            return [*_pieces(row[: len(row) // 2], limit), *_pieces(row[len(row) // 2 :], limit)]
        case _:
            return [row]
    return _pieces((*row[:place], *opened, *row[place + 1 :]), limit)


def _before_a_term(before: Term, node: Term) -> bool:
    return node in _PLUS_AND_MINUS or kind(before) == "punctuation"


def _before_a_factor(_: Term, node: Term) -> bool:
    return kind(node) in ("binary", "relation")


def _cut(row: Row, between: Callable[[Term, Term], bool]) -> list[Row]:
    cuts = [place for place in range(1, len(row)) if between(row[place - 1], row[place])]
    return [row[start:end] for start, end in zip([0, *cuts], [*cuts, len(row)], strict=True)]
