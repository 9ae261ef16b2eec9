"""Estimates how tall text is, in ems, from the fonts' widths and the rules of styles/page.css."""

import re

from treedrill.figures.widths import REGULAR
from treedrill.maths import to_text
from treedrill.pages.fitting import choice_columns, figure_height, has_figure, is_block
from treedrill.record import Layout, NumberPart
from treedrill.wording.worded import WordedPart, WordedProblem

_LINE = 1.36
_ROW = 1.66
_GAP = 0.5
_PROBLEM_HEADING = 4.1
_ANSWER_LINE = 2.0
_INDENT = 2
_POINTS_PER_MM = 72 / 25.4

_SET_APART = re.compile(r"<(figure|table|pre)\b.*?</\1>", re.DOTALL)
_PARAGRAPH_END = re.compile(r"</p>|</li>|<br/>")


def text_area(layout: Layout) -> tuple[float, float]:
    """The width and the height of a page within its margins."""
    across, down = (215.9, 279.4) if layout.paper == "letter" else (210, 297)
    scale = _POINTS_PER_MM / (16 if layout.large_print else 11)
    return (across - 50) * scale, (down - 46) * scale


def part_heights(problem: WordedProblem, layout: Layout) -> list[float]:
    """Each part's height without room to work. The first carries the heading and the stem."""
    across, _ = text_area(layout)
    above = _PROBLEM_HEADING + height(problem.stem, across, layout)
    if lettered := len(problem.parts) > 1:
        above += height(problem.precision, across, layout)
        across -= _INDENT
    heights = []
    for part in problem.parts:
        precision = "" if lettered and problem.precision else part.precision
        prompt = f"{part.prompt} {precision}{' [2 points]' * lettered}"
        answer_line = isinstance(part.stored, NumberPart) and not layout.answer_grid
        heights.append(
            height(prompt, across, layout)
            + _choices_height(part, across, layout)
            + _ANSWER_LINE * answer_line
            + 0.2 * lettered
        )
    heights[0] += above
    return heights


def _choices_height(part: WordedPart, across: float, layout: Layout) -> float:
    if not (choices := [choice.html for choice in part.choices]):
        return 0
    columns = choice_columns(choices, layout)
    framing = 0.8 * has_figure(choices)
    each = [
        height(choice, across / columns - _INDENT - framing, layout)
        + (framing - 0.3 if is_block(choice) else -0.2)
        for choice in choices
    ]
    return _GAP + sum(max(each[at : at + columns]) for at in range(0, len(each), columns))


def height(html: str, across: float, layout: Layout) -> float:
    """The height of neutral HTML that is set `across` ems wide, with the gap after it."""
    total = 0.0
    for found in _SET_APART.finditer(html):
        if found[1] == "figure":
            total += 1 + figure_height(found[0], across, layout)
            total += 1.6 * ("<figcaption" in found[0])
        elif found[1] == "pre":
            total += 1.9 + 1.18 * (found[0].count("\n") + 1)
        else:
            total += 1.2 + sum(_row_height(row, across) for row in found[0].split("</tr>")[:-1])
    for paragraph in _PARAGRAPH_END.split(_SET_APART.sub("", html)):
        item = "<li" in paragraph
        for text in to_text(paragraph).splitlines():
            total += _GAP - 0.2 * item + _LINE * _lines(text, across - _INDENT * item)
        total += 1.3 * paragraph.count("<tex display")
    return total


def _row_height(row: str, across: float) -> float:
    return _ROW + 1.25 * (_lines(to_text(row).replace("|", "—"), across) - 1)


def _lines(text: str, across: float) -> int:
    lines, used = 1, 0.0
    for word in text.split():
        ems = sum(REGULAR.get(letter, 600) for letter in word) / 1000
        if used and used + ems > across:
            lines, used = lines + 1, 0
        used += ems + REGULAR[" "] / 1000
    return lines
