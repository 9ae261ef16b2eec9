"""Estimates how wide things are, so that choices share rows and nothing leaves the page."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from html import unescape

from markupsafe import Markup

from treedrill.figures.widths import BOLD, REGULAR
from treedrill.maths import to_text
from treedrill.maths.parser import parse
from treedrill.maths.plain import TEX, bare_numbers
from treedrill.maths.slashes import slashed
from treedrill.maths.wrapping import SENTENCE_EMS, pieces, width
from treedrill.record import Layout

# Figures are drawn for text of 11 points.
_PIXELS_PER_EM = 11 * 96 / 72
_PHONE_EMS = 17
_LABEL_EMS = 2
_CELL_PADDING_EMS = 1.2
_SPARE_EMS = 0.15
_MONOSPACE_EMS = 0.47
_NARROWEST_WRAP_EMS = 4
_MOST_ROWS_KEPT_WHOLE = 16
_MEASURED = {*REGULAR, *"\n\u00a0"}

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


def has_figure(choices: Sequence[str]) -> bool:
    return any("<figure" in choice for choice in choices)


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
    html = _FIGURE.sub(lambda found: f'<svg style="--ems: {_figure_ems(found, layout):.1f}"', body)
    html = _TABLE.sub(lambda found: _table(found[1], layout), html)
    return Markup(_PRE.sub(lambda found: _printout(found[1], layout), html))


def figure_height(html: str, across: float, layout: Layout) -> float:
    """The height in ems of the figure in `html` when it has `across` ems, or 0 if there is none."""
    if not (found := _FIGURE.search(html)):
        return 0
    return min(across, _figure_ems(found, layout)) * float(found[2]) / float(found[1])


def _figure_ems(figure: re.Match[str], layout: Layout) -> float:
    """A figure's width, made less if the figure would be taller than a page."""
    across, down = (float(pixels) / _PIXELS_PER_EM for pixels in figure.groups())
    return across * min(1, 1.25 * line_ems(layout) / max(down, 1))


def _sizing(ems: float, layout: Layout) -> str:
    shrink = min(1, line_ems(layout) / max(ems, 1))
    return f' style="--ems: {ems:.0f}; --shrink: {shrink:.2f}"' if ems > _PHONE_EMS else ""


def _printout(text: str, layout: Layout) -> str:
    longest = max(map(len, unescape(text).split("\n")))
    return f"<pre{_sizing(1.5 + _MONOSPACE_EMS * longest, layout)}>{text}</pre>"


def _table(rows: str, layout: Layout) -> str:
    columns = _columns(rows)
    least, most = sum(low for low, _ in columns), sum(high for _, high in columns)
    attributes = ' class="long"' * (rows.count("</tr>") > _MOST_ROWS_KEPT_WHOLE)
    if most <= line_ems(layout) and not is_block(rows) and set(rows) <= _MEASURED:
        # Typst would set each cell twice more to measure it, and WeasyPrint word by word.
        attributes += f' data-fits="{" ".join(f"{high:.1f}" for _, high in columns)}"'
    elif most > max(least, line_ems(layout)):
        # Typst would narrow the wide columns alike, even those that cannot wrap.
        share = max(0, line_ems(layout) - least) / (most - least)
        widths = " ".join(f"{low + share * (high - low):.1f}" for low, high in columns)
        attributes += f' data-widths="{widths}"'
    return f"<table{attributes}{_sizing(least, layout)}>{rows}</table>"


def _columns(rows: str) -> list[tuple[float, float]]:
    """Each column's width when its cells wrap as far as looks well, and when none does."""
    columns: list[tuple[float, float]] = []
    for row in rows.split("</tr>"):
        place = 0
        for attributes, cell in _CELL.findall(row):
            found = re.search(r'colspan="(\d+)"', attributes) if attributes else None
            span = int(found[1]) if found else 1
            columns += [(0, 0)] * (place + span - len(columns))
            word, whole = _cell_ems(cell)
            for column in range(place, place + span):
                low, high = columns[column]
                columns[column] = max(low, word / span), max(high, whole / span)
            place += span
    return [
        (max(low, min(high, _NARROWEST_WRAP_EMS)) + _CELL_PADDING_EMS, high + _CELL_PADDING_EMS)
        for low, high in columns
    ]


@lru_cache(maxsize=4096)
def _cell_ems(cell: str) -> tuple[float, float]:
    """The width of a cell's widest word or formula, and of all of it on one line."""
    if "<" not in cell:
        text = unescape(cell)
        return max(map(_text_ems, re.split("[ \n]", text))), _text_ems(text.strip()) + _SPARE_EMS
    formulas = [slashed(parse(unescape(tex))) for _, tex in TEX.findall(cell)]
    whole = (row for row in formulas if not bare_numbers(row))
    widths = [width(piece) for row in whole for piece in pieces(row, SENTENCE_EMS)]
    words = " ".join([to_text(TEX.sub(" ", cell)), *map(bare_numbers, formulas)]).split()
    word = max([*widths, *map(_text_ems, words)], default=0)
    return word, max(word, _text_ems(to_text(cell))) + _SPARE_EMS


def _text_ems(text: str) -> float:
    return sum(map(_character_ems, text))


@lru_cache(maxsize=1024)
def _character_ems(character: str) -> float:
    if character in REGULAR:
        return max(REGULAR[character], BOLD.get(character, 0)) / 1000
    return 1 if unicodedata.east_asian_width(character) in "WF" else 0.7
