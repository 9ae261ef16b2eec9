"""Estimates how wide things are, so that choices share rows and nothing leaves the page."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from html import unescape

from markupsafe import Markup

from treedrill.maths import to_text
from treedrill.maths.parser import parse
from treedrill.maths.plain import TEX
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import SENTENCE_EMS, pieces, width
from treedrill.record import Layout

# Figures are drawn for text of 11 points.
_PIXELS_PER_EM = 11 * 96 / 72
_PHONE_EMS = 17
_LABEL_EMS = 2
_CELL_PADDING_EMS = 1.2
_MONOSPACE_EMS = 0.47
_MOST_ROWS_KEPT_WHOLE = 16

_FIGURE = re.compile(r'<svg\b(?=[^>]*?\swidth="([\d.]+)")(?=[^>]*?\sheight="([\d.]+)")')
_TABLE = re.compile(r"<table>(.*?)</table>", re.DOTALL)
_CELL = re.compile(r"<t[dh]\b([^>]*)>(.*?)</t[dh]>", re.DOTALL)
_PRE = re.compile(r"<pre>(.*?)</pre>", re.DOTALL)


def line_ems(layout: Layout) -> float:
    """The length of an indented line, on the narrower of the two sizes of paper."""
    return 28 if layout.large_print else 39


def is_block(html: str) -> bool:
    """Whether `html` is more than a run of text."""
    return re.search(r"<(?:p|ul|ol|table|pre|br|figure|tex display)\b", html) is not None


def choice_columns(choices: Sequence[str], layout: Layout) -> int:
    """How many choices go in a row: all if they fit, else three, two or one."""
    # A figure may shrink a little to share its row.
    figures = [0.8 * _figure_ems(found, layout) for found in _FIGURE.finditer("".join(choices))]
    if not figures and any(map(is_block, choices)):
        return 1
    widest = max(figures or [_text_ems(to_text(choice)) + 0.8 for choice in choices])
    fit = line_ems(layout) / (widest + _LABEL_EMS)
    if len(choices) <= fit:
        return len(choices)
    return 3 if fit >= 3 and len(choices) != 4 else 2 if fit >= 2 else 1


def fitted(body: str, layout: Layout) -> Markup:
    """`body` with the widths of its figures, and of its wide tables and printouts, in ems."""

    def sized(found: re.Match[str], ems: float) -> str:
        if ems <= _PHONE_EMS:
            return found[0]
        shrink = min(1, line_ems(layout) / ems)
        return found[0].replace(">", f' style="--ems: {ems:.0f}; --shrink: {shrink:.2f}">', 1)

    html = _FIGURE.sub(lambda found: f'<svg style="--ems: {_figure_ems(found, layout):.1f}"', body)
    html = _TABLE.sub(lambda found: _breakable(sized(found, _table_ems(found[1]))), html)
    return Markup(_PRE.sub(lambda found: sized(found, _printout_ems(found[0])), html))


def _figure_ems(figure: re.Match[str], layout: Layout) -> float:
    """A figure's width, made less if the figure would be taller than a page."""
    across, down = (float(pixels) / _PIXELS_PER_EM for pixels in figure.groups())
    return across * min(1, 1.25 * line_ems(layout) / max(down, 1))


def _breakable(table: str) -> str:
    long = table.count("</tr>") > _MOST_ROWS_KEPT_WHOLE
    return table.replace("<table", '<table class="long"', 1) if long else table


def _printout_ems(pre: str) -> float:
    return 1.5 + _MONOSPACE_EMS * max(map(len, to_text(pre).split("\n")))


def _table_ems(table: str) -> float:
    """The least width of a table, with every cell wrapped as far as it can be."""
    columns: dict[int, float] = {}
    for row in table.split("</tr>"):
        column = 0
        for attributes, cell in _CELL.findall(row):
            span = re.search(r'colspan="(\d+)"', attributes) if attributes else None
            if not span:
                columns[column] = max(columns.get(column, 0), _unbreakable_ems(cell))
            column += int(span[1]) if span else 1
    return sum(columns.values()) + _CELL_PADDING_EMS * len(columns)


@lru_cache(maxsize=4096)
def _unbreakable_ems(cell: str) -> float:
    formulas = [slashed(parse(unescape(tex))) for _, tex in TEX.findall(cell)]
    widths = [width(piece) for row in formulas for piece in pieces(row, SENTENCE_EMS)]
    words = to_text(TEX.sub(" ", cell)).split()
    return max([*widths, *map(_text_ems, words)], default=0)


def _text_ems(text: str) -> float:
    return sum(map(_character_ems, text))


@lru_cache(maxsize=1024)
def _character_ems(character: str) -> float:
    if character in " .,:;()/|fijlrt":
        return 0.33
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.74 if character.isupper() or character in "mw%+−=<>≤≥≈×√" else 0.51
