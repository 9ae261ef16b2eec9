"""Estimates how tall text is, in ems, from the fonts' widths and the rules of styles/page.css."""

from collections.abc import Iterable

from treedrill.document import Content, Diagram, Element, Formula, Fragment, Picture, Table, to_text
from treedrill.document.nodes import has_figure, is_block, is_inline
from treedrill.figures.widths import REGULAR
from treedrill.pages.fitting import choice_columns, figure_ems
from treedrill.record import Layout, NumberPart
from treedrill.wording.worded import WordedPart, WordedProblem

_LINE = 1.36
_ROW = 1.66
_GAP = 0.5
_PROBLEM_HEADING = 4.1
_ANSWER_LINE = 2.0
_INDENT = 2
_POINTS_PER_MM = 72 / 25.4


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
        precision = Fragment() if lettered and problem.precision else part.precision
        prompt = [*part.prompt, " ", *precision, " [2 points]" if lettered else ""]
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
    framing = 0.8 * any(map(has_figure, choices))
    each = [
        height(choice, across / columns - _INDENT - framing, layout)
        + (framing - 0.3 if is_block(choice) else -0.2)
        for choice in choices
    ]
    return _GAP + sum(max(each[at : at + columns]) for at in range(0, len(each), columns))


def height(nodes: Iterable[Content], across: float, layout: Layout) -> float:
    """The height of content that is set `across` ems wide, with the gap after it."""
    total = 0.0
    run: list[Content] = []
    for node in [*nodes, Element("p")]:
        if is_inline(node):
            run.append(node)
            continue
        total += sum(_GAP + _LINE * _lines(text, across) for text in to_text(run).splitlines())
        run = []
        match node:
            case Diagram() | Picture():
                total += 1 + min(across, figure_ems(node, layout)) * node.height / node.width
            case Table():
                rows = (to_text([row.element]).replace("|", "—") for row in node.rows)
                total += 1.2 + sum(_ROW + 1.25 * (_lines(row, across) - 1) for row in rows)
            case Formula():
                total += 1.3 + _GAP + _LINE * _lines(to_text([node]), across)
            case Element("figcaption"):
                total += 1.6
            case Element("pre", [str(text)]):
                total += 1.9 + 1.18 * (text.count("\n") + 1)
            case Element("li", children):
                total += height(children, across - _INDENT, layout) - 0.2
            case Element(_, children) if children:
                total += height(children, across, layout)
    return total


def _lines(text: str, across: float) -> int:
    lines, used = 1, 0.0
    for word in text.split():
        ems = sum(REGULAR.get(letter, 600) for letter in word) / 1000
        if used and used + ems > across:
            lines, used = lines + 1, 0
        used += ems + REGULAR[" "] / 1000
    return lines
