"""Reads a worded problem for stray markup, empty values and slips of grammar."""

import re
from collections.abc import Iterator

from lxml import etree

from treedrill.maths import to_text
from treedrill.record import TextPart
from treedrill.wording.worded import WordedProblem

_INLINE = {"em", "strong", "code", "br", "tex"}
_BLOCKS = {"p", "ul", "ol", "li", "pre", "figure", "figcaption"}
_TABLES = {"table", "thead", "tbody", "tr", "th", "td"}
_ATTRIBUTES = {
    "class": {"best", "text", "best text", "text best"},
    "type": {"I"},
    "display": {"block"},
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
# Cells and printouts stand side by side without being sentences.
_APART = re.compile(r"</(?:t[dh]|li|p)>|<pre>.*?</pre>", re.S)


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
    yield from _markup("".join(inline), _INLINE)
    yield from _markup("".join(blocks), _INLINE | _BLOCKS | _TABLES)
    text = to_text(_APART.sub(r"¦", "¦".join([*inline, *blocks, *problem.conventions])))
    if slip := _SLIP.search(text):
        kind = next(name for i, name in enumerate(_SLIPS) if slip[f"s{i}"])
        yield f"{kind}: “{text[max(0, slip.start() - 25) : slip.end() + 25]}”"


def _markup(html: str, allowed: set[str]) -> Iterator[str]:
    try:
        root = etree.fromstring(f"<p>{html}.</p>")
    except etree.XMLSyntaxError as error:
        yield f"markup that is not well formed: {error}"
        return
    for element in root.iterdescendants("{}*"):
        tag, parent = element.tag, element.getparent()
        if tag not in allowed:
            yield f"<{tag}> is outside the subset of HTML allowed there"
        if tag not in _MAY_BE_EMPTY and not len(element) and not (element.text or "").strip():
            yield f"an empty <{tag}>"
        block = tag in _BLOCKS or tag == "table" or element.get("display")
        if block and parent is not root and parent is not None and parent.tag == "p":
            yield f"a block <{tag}> inside a paragraph"
        for name, value in element.items():
            if name != "colspan" and value not in _ATTRIBUTES.get(str(name), ()):
                yield f"{name!s}='{value!s}' is outside the subset of HTML"
