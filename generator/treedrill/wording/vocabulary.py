"""Puts the words of ISLR, the textbook of Exam SRM, in place of those that templates write."""

import re
from collections.abc import Iterator
from typing import Any

_SSE = re.compile(r"\bSSE(?=s?\b)|\bsum of squared errors\b")
_LEAF = re.compile(r"(?<![\w-])(?P<word>[Ll]eaf|[Ll]eaves)(?: (?P<node>nodes?))?(?![\w-])")
# "Leaves" is also a verb, so it is changed only beside a word that shows it to be the noun.
_BEFORE_THE_NOUN = re.compile(
    r"(?:\d|’s|s’|>|\b(?:the|its|their|these|those|whose|of|for|with|into|in|on|at|by|as|against"
    r"|are|has|have|no|all|both|only|few|fewer|fewest|more|most|many|several|other|extra|new|pure"
    r"|small|smaller|large|larger|sibling|neighboring|adjacent|remaining|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve)) ?$",
    re.I,
)
_AFTER_THE_NOUN = re.compile(r"[.,;:?’)}]|</|$| (?:is|are|of|have|can|remain|predict|and|or)\b")
# A figure's labels have no room for longer words, and a printout's are the software's.
_SET_OUT = re.compile(r"(<svg.*?</svg>|<pre>.*?</pre>)", re.S)


def in_islr_words(html: str, own_text: str = "") -> str:
    """RSS for SSE, and terminal node for leaf, unless the user's `own_text` has that word."""
    if not _SSE.search(own_text):
        html = _SSE.sub(lambda old: "RSS" if old[0] == "SSE" else "residual sum of squares", html)
    if _LEAF.search(own_text):
        return html
    pieces = _SET_OUT.split(html)
    pieces[::2] = [_LEAF.sub(_terminal_node, piece) for piece in pieces[::2]]
    return "".join(pieces)


def own_text(givens: dict[str, Any]) -> str:
    """The names, labels and stories in some givens. A lone word at their top is only an id."""
    kept = [value for value in givens.values() if not isinstance(value, str) or " " in value]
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
        after_markup = before.endswith(("</tex> ", "</em> ", "</code> "))
        if after_markup or not _BEFORE_THE_NOUN.search(before):
            return found[0]
    node = found["node"] or ("node" if word.endswith("f") else "nodes")
    return f"{'Terminal' if word[0].isupper() else 'terminal'} {node}"
