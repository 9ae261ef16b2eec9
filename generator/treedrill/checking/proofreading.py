"""Reads a worded problem for stray markup, empty values and slips of grammar."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import type_files
from treedrill.bank.search import per_bank
from treedrill.checking.spelling import british_words
from treedrill.document import Content, Element, to_text
from treedrill.document.nodes import is_inline, trimmed
from treedrill.record import TextPart
from treedrill.wording.worded import WordedProblem

_INLINE = {"em", "strong", "code", "br"}
_BLOCKS = {"p", "ul", "ol", "li", "pre", "figure", "figcaption"}
_TABLES = {"table", "thead", "tbody", "tr", "th", "td"}
_ATTRIBUTES = {
    "class": {"best", "text", "best text", "text best"},
    "type": {"I"},
}
_MAY_BE_EMPTY = {"br", "td", "th"}
_NOUNS = (
    "rows|observations|leaves|trees|nodes|thresholds|candidates|partitions|values|responses"
    "|errors|predictors|folds|cases|days|months|years"
)
_SLIPS = {
    "two signs in a row": r"[+−×] ?[+−-] ?\d|= =",
    "a hyphen for a minus sign": r"(?<![\w)])-\d",
    "a coefficient of 1": r"(?<![\w.,/^])1 ?[xyz]\b(?! [a-z])",
    "a plural after 1": rf"(?<![\w.,/−–-])(?<!and )(1|[Oo]ne) ({_NOUNS})\b",
    "a missing value": r"\b(None(?! of)|nan|zoo|Undefined)\b|\(\)|\[\]",
    "a raw value": r"\b(Rational|Markup)\b|object at|\d\.\d{9}",
    "stray markup": r"\{\{|\{%|\\[a-z(\[]|&[a-z#]\w*;|</?[a-z]+>|\*\*",
    "a doubled word": r"\b(?P<word>the|a|an|of|is|to|in|and|at|with) (?P=word)\b",
    "a missing space": r"[a-z\d)][.?][A-Z][a-z ]",
    "stray punctuation": r" [,;.](?!\.|\d)|,,|,\.|(?<!\.)\.\.(?!\.)",
}
_SLIP = re.compile("|".join(f"(?P<s{i}>{pattern})" for i, pattern in enumerate(_SLIPS.values())))
# Cells, items and printouts stand side by side without being sentences.
_APART = "¦"


def proofread(problem: WordedProblem) -> Iterator[str]:
    """What is wrong with the problem's wording, if anything."""
    inline = [step.title for step in problem.steps]
    blocks = [problem.stem, *(step.html for step in problem.steps)]
    for part in problem.parts:
        inline += [part.prompt, *part.rubric, *(mistake.feedback for mistake in part.mistakes)]
        blocks += [part.answer, *(choice.html for choice in part.choices)]
        inline += [choice.feedback for choice in part.choices if choice.feedback]
        if isinstance(part.stored, TextPart) and not part.rubric:
            yield f"part {part.stored.id} has no points that earn marks"
    if not problem.steps or not all(inline) or not all(blocks):
        yield "a stem, prompt, choice, feedback or step is empty"
    for piece in inline:
        yield from _markup(piece, _INLINE)
    for piece in blocks:
        yield from _markup(piece, _INLINE | _BLOCKS | _TABLES)
    pieces = (*inline, *blocks, *problem.conventions)
    text = to_text([node for piece in pieces for node in (*_sentences(piece), _APART)])
    yield from islice(filter(None, map(_slip, text.split(_APART))), 1)
    # An instructor's own types may spell as their students do.
    if _is_bundled(problem.stored.type):
        yield from (f"the British word '{word}'" for word in british_words(text))


@lru_cache(maxsize=20_000)
def _slip(text: str) -> str:
    """Remembered, since most paragraphs and cells are the same from draw to draw."""
    if not (slip := _SLIP.search(text)):
        return ""
    kind = next(name for i, name in enumerate(_SLIPS) if slip[f"s{i}"])
    return f"{kind}: “{text[max(0, slip.start() - 25) : slip.end() + 25]}”"


@per_bank
def _is_bundled(type_id: str) -> bool:
    return type_files()[type_id].is_relative_to(PROBLEM_BANK)


def _sentences(nodes: Iterable[Content]) -> Iterator[Content]:
    for node in nodes:
        if not isinstance(node, Element):
            yield node
        elif node.tag == "pre":
            yield _APART
        elif node.tag in ("td", "th", "li", "p"):
            yield from (*_sentences(node.children), _APART)
        else:
            yield Element(node.tag, list(_sentences(node.children)))


def _markup(nodes: Iterable[Content], allowed: set[str], parent: str = "") -> Iterator[str]:
    for node in nodes:
        if parent == "p" and not is_inline(node):
            yield f"a block <{node.tag if isinstance(node, Element) else 'tex'}> inside a paragraph"
        if not isinstance(node, Element):
            continue
        if node.tag not in allowed:
            yield f"<{node.tag}> is outside the subset of HTML allowed there"
        if node.tag not in _MAY_BE_EMPTY and not trimmed(node.children):
            yield f"an empty <{node.tag}>"
        for name, value in node.attributes.items():
            if name != "colspan" and value not in _ATTRIBUTES.get(name, ()):
                yield f"{name}='{value}' is outside the subset of HTML"
        yield from _markup(node.children, allowed, node.tag)
