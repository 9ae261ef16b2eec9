"""Puts the words of ISLR, the textbook of Exam SRM, in place of those that templates write."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from treedrill.document import Content, Diagram, Element, Formula

_SSE = re.compile(r"\bSSE(?=s?\b)|\bsum of squared errors\b")
_LEAF = re.compile(r"(?<![\w-])(?P<word>[Ll]eaf|[Ll]eaves)(?: (?P<node>nodes?))?(?![\w-])")
# "Leaves" is also a verb, so it is changed only beside a word that shows it to be the noun.
_BEFORE_THE_NOUN = re.compile(
    r"(?:\d|’s|s’|^|\b(?:the|its|their|these|those|whose|of|for|with|into|in|on|at|by|as|against"
    r"|are|has|have|no|all|both|only|few|fewer|fewest|more|most|many|several|other|extra|new|pure"
    r"|small|smaller|large|larger|sibling|neighboring|adjacent|remaining|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve|between)) ?$",
    re.I,
)
_AFTER_THE_NOUN = re.compile(r"[.,;:?’)}]|$| (?:is|are|of|have|can|remain|predict|and|or)\b")


def in_islr_words(nodes: Iterable[Content], own_text: str = "") -> list[Content]:
    """RSS for SSE, and terminal node for leaf, unless the user's `own_text` has that word."""
    rss = str if _SSE.search(own_text) else partial(_SSE.sub, _rss)
    terminal = str if _LEAF.search(own_text) else partial(_LEAF.sub, _terminal_node)

    def changed(node: Content, in_prose: bool) -> Content:
        """A figure's labels have no room for longer words, and a printout's are the software's."""
        match node:
            case str():
                return terminal(rss(node)) if in_prose else rss(node)
            case Formula(tex, display):
                return Formula(terminal(rss(tex)), display)
            case Element(tag, children, attributes):
                in_prose = in_prose and tag != "pre"
                return type(node)(tag, [changed(child, in_prose) for child in children], attributes)
            case Diagram(svg, alt):
                labels = [changed(shape, False) for shape in svg.children]
                svg = Element("svg", labels, svg.attributes | {"aria-label": rss(alt)})
                return replace(node, svg=svg, alt=rss(alt))
        return node

    return [changed(node, True) for node in nodes]


def _rss(found: re.Match[str]) -> str:
    return "RSS" if found[0] == "SSE" else "residual sum of squares"


def own_text(givens: dict[str, Any]) -> str:
    """The names, labels and stories in some givens.

    A lone word at their top is only an id, and so are the names of a colleague's lines.
    """
    drawn = (value for name, value in givens.items() if name != "colleague")
    kept = [value for value in drawn if not isinstance(value, str) or " " in value]
    return "\n".join(_texts(kept))


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _texts(item)


def _terminal_node(found: re.Match[str]) -> str:
    word, before = found["word"], found.string[max(0, found.start() - 20) : found.start()]
    if word == "leaves" and not _AFTER_THE_NOUN.match(found.string, found.end()):
        follows_a_formula_or_name = before == " "
        if follows_a_formula_or_name or not _BEFORE_THE_NOUN.search(before):
            return found[0]
    node = found["node"] or ("node" if word.endswith("f") else "nodes")
    return f"{'Terminal' if word[0].isupper() else 'terminal'} {node}"
