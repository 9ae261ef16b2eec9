"""Estimates how tall questions are, and cuts their room to work until each fits its page."""

import math
import re
from collections.abc import Iterable, Sequence

from treedrill.maths import to_text
from treedrill.pages.fitting import choice_columns, figure_height, line_ems
from treedrill.record import Layout, NumberPart
from treedrill.wording.worded import WordedPart, WordedProblem

# All in ems, from styles/page.css.
_LINE = 1.36
_ROOM_LINE = 1.7
_ROW = 1.7
_PROBLEM_HEADING = 4.2
_MASTHEAD = 10
_ANSWER_LINE = 2.1
_CHARACTER = 0.45

_SET_APART = re.compile(r"<(figure|table|pre)\b.*?</\1>", re.DOTALL)
_PARAGRAPH_END = re.compile(r"</p>|</li>")


def rooms(
    problems: Sequence[WordedProblem], preamble: Iterable[str], layout: Layout
) -> list[list[float]]:
    """The lines of room for each part. The first question shares its page with the heading."""
    page = (59 if layout.paper == "letter" else 63.5) / (16 / 11 if layout.large_print else 1)
    above = _MASTHEAD + sum(_height(text, layout) for text in preamble)
    found = []
    for problem in problems:
        asked = [part.room for part in problem.parts]
        parts = sum(_part_height(part, layout) for part in problem.parts)
        spare = page - _PROBLEM_HEADING - _height(problem.stem, layout) - parts
        wanted = _ROOM_LINE * sum(asked) or 1
        # Where it would keep little of its room, a first question is better off on a new page.
        if not found and not layout.answer_grid and spare - above > 0.2 * wanted:
            spare -= above
        found.append([round(lines * min(1, max(spare, 0) / wanted), 1) for lines in asked])
    return found


def _part_height(part: WordedPart, layout: Layout) -> float:
    height = _height(f"{part.prompt} {part.precision} [2 points]", layout)
    if choices := [choice.html for choice in part.choices]:
        rows = math.ceil(len(choices) / choice_columns(choices, layout))
        height += rows * (max(_height(choice, layout) for choice in choices) - 0.2)
    return height + _ANSWER_LINE * isinstance(part.stored, NumberPart)


def _height(html: str, layout: Layout) -> float:
    height = 0.0
    for block in _SET_APART.finditer(html):
        lines = block[0].count("</tr>") * _ROW + block[0].count("\n") * _LINE
        height += 1.5 + lines + figure_height(block[0], layout)
    for paragraph in _PARAGRAPH_END.split(_SET_APART.sub("", html)):
        if characters := len(to_text(paragraph)):
            height += 0.5 + _LINE * math.ceil(characters * _CHARACTER / line_ems(layout))
            height += 2.5 * paragraph.count("<tex display")
    return height
