"""Estimates how wide things are, so that choices share rows and nothing leaves the page."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, fsum

from treedrill.document import Diagram, Element, Formula, Fragment, Picture, Table, to_text
from treedrill.document.html import Html, data_url
from treedrill.document.nodes import descendants, is_block
from treedrill.figures.widths import BOLD, REGULAR
from treedrill.maths.parser import parse
from treedrill.maths.plain import bare_numbers, formula_text
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import SENTENCE_EMS, pieces, width
from treedrill.record import Layout

# Figures are drawn for text of 11 points.
_PIXELS_PER_EM = 11 * 96 / 72
_PHONE_EMS = 17
_LABEL_EMS = 2
_CHOICE_GAP_EMS = 0.8
_CELL_PADDING_EMS = 1.2
_SPARE_EMS = 0.15
_MONOSPACE_EMS = 0.47
_PRINTOUT_PADDING_EMS = 1.5
_NARROWEST_WRAP_EMS = 4
_MOST_ROWS_KEPT_WHOLE = 16
# A figure may shrink to this share of its width, to share its row with other choices.
_LEAST_FIGURE_SCALE = 0.8
# The height of a page, in lengths of a line.
_PAGE_SHAPE = 1.25
# As a share of that height.
_TALL_GRID = 0.6


class Fitted(Html):
    """HTML in which figures, wide tables and printouts tell the style sheet their widths."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def element(self, element: Element) -> str:
        if element.tag == "pre":
            element = fitted_printout(element, self.layout)
        return super().element(element)

    def table(self, table: Table) -> str:
        return self.element(fitted_table(table, self.layout))

    def diagram(self, diagram: Diagram) -> str:
        return self.tagged("svg", self._sized(diagram) | diagram.svg.attributes, diagram.shapes)

    def picture(self, picture: Picture) -> str:
        source = data_url(picture.media_type, picture.data)
        return self.tagged("img", self._sized(picture) | {"alt": picture.alt, "src": source}, "")

    def _sized(self, figure: Diagram | Picture) -> dict[str, str]:
        return {"style": f"--ems: {figure_ems(figure, self.layout):.1f}"}


def line_ems(layout: Layout) -> float:
    """The length of an indented line, on the narrower of the two sizes of paper."""
    return 28 if layout.large_print else 39


def choice_columns(choices: Sequence[Fragment], layout: Layout) -> int:
    """How many choices go in a row: all if they fit, else three, two or one."""
    figures = [_LEAST_FIGURE_SCALE * figure_ems(figure, layout) for figure in _figures(choices)]
    if not figures and any(map(is_block, choices)):
        return 1
    widest = max(figures or [_text_ems(to_text(choice)) + _CHOICE_GAP_EMS for choice in choices])
    fit = line_ems(layout) / (widest + _LABEL_EMS)
    if len(choices) <= fit:
        return len(choices)
    return 3 if fit >= 3 and len(choices) != 4 else 2 if fit >= 2 else 1


def is_tall_grid(choices: Sequence[Fragment], layout: Layout) -> bool:
    """Whether figures to choose from take so much of a page that their stem may not fit too."""
    heights = [figure_ems(one, layout) * one.height / one.width for one in _figures(choices)]
    rows = ceil(len(choices) / choice_columns(choices, layout)) if heights else 0
    return rows * max(heights, default=0) > _TALL_GRID * _PAGE_SHAPE * line_ems(layout)


def _figures(choices: Sequence[Fragment]) -> list[Diagram | Picture]:
    nodes = (node for choice in choices for node in descendants(choice))
    return [node for node in nodes if isinstance(node, Diagram | Picture)]


def figure_ems(figure: Diagram | Picture, layout: Layout) -> float:
    """A figure's width, made less if the figure would be taller than a page."""
    across, down = figure.width / _PIXELS_PER_EM, figure.height / _PIXELS_PER_EM
    return across * min(1, _PAGE_SHAPE * line_ems(layout) / max(down, 1))


def fitted_printout(pre: Element, layout: Layout) -> Element:
    longest = max(map(len, to_text([pre]).split("\n")))
    sizing = _sizing(_PRINTOUT_PADDING_EMS + _MONOSPACE_EMS * longest, layout)
    return Element("pre", pre.children, pre.attributes or sizing)


def fitted_table(table: Table, layout: Layout) -> Table:
    """The table with its columns' widths, unless its template has styled it."""
    if table.attributes:
        return table
    rows = [row.element.elements for row in table.rows]
    columns, measured = _columns(rows)
    least, most = fsum(low for low, _ in columns), fsum(high for _, high in columns)
    attributes = {"class": "long"} if len(rows) > _MOST_ROWS_KEPT_WHOLE else {}
    if most <= line_ems(layout) and measured:
        # Typst would set each cell twice more to measure it, and WeasyPrint word by word.
        attributes["data-fits"] = " ".join(f"{high:.1f}" for _, high in columns)
    elif most > max(least, line_ems(layout)):
        # Typst would narrow the wide columns alike, even those that cannot wrap.
        share = max(0, line_ems(layout) - least) / (most - least)
        widths = (low + share * (high - low) for low, high in columns)
        attributes["data-widths"] = " ".join(f"{ems:.1f}" for ems in widths)
    return Table("table", table.children, attributes | _sizing(least, layout))


def column_ems(table: Table) -> list[float]:
    """Each column's width if no cell wraps."""
    return [high for _, high in _columns([row.element.elements for row in table.rows])[0]]


def _sizing(ems: float, layout: Layout) -> dict[str, str]:
    shrink = min(1, line_ems(layout) / max(ems, 1))
    return {"style": f"--ems: {ems:.0f}; --shrink: {shrink:.2f}"} if ems > _PHONE_EMS else {}


def _columns(rows: list[list[Element]]) -> tuple[list[tuple[float, float]], bool]:
    """Each column's width when its cells wrap as far as looks well, and when none does.

    Then whether every cell is one line of characters whose widths are known.
    """
    spans = [[int(cell.attributes.get("colspan", 1)) for cell in row] for row in rows]
    lows = [0.0] * max(map(sum, spans), default=0)
    highs, measured = lows.copy(), True
    for row, widths in zip(rows, spans, strict=True):
        place = 0
        for cell, span in zip(row, widths, strict=True):
            word, whole, known = _cell_ems(cell)
            measured &= known
            for column in range(place, place + span):
                lows[column] = max(lows[column], word / span)
                highs[column] = max(highs[column], whole / span)
            place += span
    padded = [
        (max(low, min(high, _NARROWEST_WRAP_EMS)) + _CELL_PADDING_EMS, high + _CELL_PADDING_EMS)
        for low, high in zip(lows, highs, strict=True)
    ]
    return padded, measured


def _cell_ems(cell: Element) -> tuple[float, float, bool]:
    """The width of a cell's widest word or formula, of all of it on one line, and if it is sure."""
    if len(cell.children) == 1 and isinstance(text := cell.children[0], str):
        word, whole, known = _run_ems(text)
        return word, whole + _SPARE_EMS, known
    word, whole, known = 0.0, 0.0, not is_block(cell.children)
    for node in descendants(cell.children):
        if isinstance(node, str | Formula):
            one = _run_ems(node) if isinstance(node, str) else _formula_ems(node.tex)
            word, whole, known = max(word, one[0]), whole + one[1], known and one[2]
    return word, max(word, whole) + _SPARE_EMS, known


@lru_cache(maxsize=4096)
def _run_ems(text: str) -> tuple[float, float, bool]:
    return max(map(_text_ems, text.split(" "))), _text_ems(text), _is_measured(text)


@lru_cache(maxsize=4096)
def _formula_ems(tex: str) -> tuple[float, float, bool]:
    row = slashed(parse(tex))
    if numbers := bare_numbers(row):
        return _run_ems(numbers)
    widest = max(map(width, pieces(row, SENTENCE_EMS)))
    return widest, _text_ems(formula_text(tex)), _is_measured(tex)


def _is_measured(text: str) -> bool:
    return REGULAR.keys() >= set(text.replace("\u00a0", " "))


def _text_ems(text: str) -> float:
    # A plain sum of floats differs between Pythons, and a page must not.
    return fsum(map(_character_ems, text))


@lru_cache(maxsize=1024)
def _character_ems(character: str) -> float:
    if character in REGULAR:
        return max(REGULAR[character], BOLD.get(character, 0)) / 1000
    return 1 if unicodedata.east_asian_width(character) in "WF" else 0.7
