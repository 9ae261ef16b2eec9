"""A neutral page as text for a terminal: wrapped paragraphs and aligned tables."""

import re
import textwrap

from rich.cells import cell_len

from treedrill.maths import to_text

_WIDTH = 88
_BLOCK = re.compile(r'<(h[1-3]|p|li|pre|table|tex(?= display="block"))\b[^>]*>.*?</\1>', re.DOTALL)
_ROW = re.compile(r"<tr([^>]*)>(.*?)</tr>", re.DOTALL)
_CELL = re.compile(r"<t[hd]([^>]*)>(.*?)</t[hd]>", re.DOTALL)
_RULES = {"h1": "=", "h2": "-"}


def as_text(html: str) -> str:
    blocks, before = [], ""
    for found in _BLOCK.finditer(html):
        tag = found[1]
        joined = tag == before and tag in ("li", "tex")
        blocks.append(("\n" if joined else "\n\n") + _block(tag, found[0]))
        before = tag
    return "".join(blocks).lstrip("\n") + "\n"


def _block(tag: str, html: str) -> str:
    if tag == "table":
        return _table(html)
    text = to_text(html)
    if tag in _RULES:
        return f"{text}\n{_RULES[tag] * min(cell_len(text), _WIDTH)}"
    if tag == "pre":
        return textwrap.indent(text, "  ")
    first, later = {"li": ("- ", "  "), "tex": ("  ", "      ")}.get(tag, ("", ""))
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(html: str) -> str:
    """A row of headings, then rows of cells; a star marks a winner."""
    found = _ROW.findall(html)
    rows = [[to_text(cell) for _, cell in _CELL.findall(row)] for _, row in found]
    flush_left = ["text" in attributes for attributes, _ in _CELL.findall(found[0][1])]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(mark: str, cells: list[str]) -> str:
        padded = []
        for cell, width, left in zip(cells, widths, flush_left, strict=True):
            space = " " * (width - cell_len(cell))
            padded.append(cell + space if left else space + cell)
        return f"{mark} {'  '.join(padded)}".rstrip()

    marks = ["*" if "best" in attributes else " " for attributes, _ in found]
    head, *body = map(line, marks, rows)
    return "\n".join([head, line(" ", ["-" * width for width in widths]), *body])
