"""The sheet as it is read without a script, set more and more plainly until a long one fits."""

import re
from collections.abc import Iterator, Sequence

from markupsafe import escape

from treedrill.maths import to_text
from treedrill.maths.plain import TEX

SECTION = re.compile(r'(?=<section class="(?:question|solution)[" ])')
_FIGURE = re.compile(r"<svg\b.*?</svg>", re.S)
_MISTAKES = re.compile(r'<h3>[^<]*</h3>\s*<ol class="mistakes">.*?</ol>', re.S)


def plainer(body: str, stems: Sequence[str]) -> Iterator[str]:
    """Ever shorter versions of a sheet's neutral HTML. Each has every problem, answer and step."""
    pieces = SECTION.split(body)
    cut = max(len(pieces) - len(stems), 1)
    once = (piece.replace(stem, "", 1) for piece, stem in zip(pieces[cut:], stems, strict=False))
    problems, solutions = (TEX.sub(_formula, "".join(half)) for half in (pieces[:cut], once))
    yield problems + solutions
    solutions = _described(_MISTAKES.sub("", solutions))
    yield problems + solutions
    yield _described(problems) + solutions


def _formula(found: re.Match[str]) -> str:
    text = str(escape(to_text(found[0])))
    return f'<p class="display">{text}</p>' if found[1] else text


def _described(html: str) -> str:
    return _FIGURE.sub(lambda found: f"<em>{escape(to_text(found[0]))}</em>", html)
