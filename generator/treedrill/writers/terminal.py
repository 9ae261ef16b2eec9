"""A page as text for a terminal: wrapped paragraphs and aligned tables."""

import textwrap
from collections.abc import Iterable, Iterator

from treedrill.document import Content, Element, Formula, Table, to_text

_WIDTH = 88
_BLOCKS = ("h1", "h2", "h3", "p", "li", "pre", "table")
_RULES = {"h1": "=", "h2": "-"}
# The first line's indent, and that of later lines.
_INDENTS = {"li": ("- ", "  "), "tex": ("  ", "      ")}


def as_text(nodes: Iterable[Content]) -> str:
    blocks, before = [], ""
    for tag, node in _blocks(nodes):
        joined = tag == before and tag in _INDENTS
        blocks.append(("\n" if joined else "\n\n") + _block(tag, node))
        before = tag
    return "".join(blocks).lstrip("\n") + "\n"


def _blocks(nodes: Iterable[Content]) -> Iterator[tuple[str, Content]]:
    for node in nodes:
        if isinstance(node, Formula) and node.display:
            yield "tex", node
        elif isinstance(node, Element):
            yield from [(node.tag, node)] if node.tag in _BLOCKS else _blocks(node.children)


def _block(tag: str, node: Content) -> str:
    if isinstance(node, Table):
        return _table(node)
    text = to_text([node])
    if tag in _RULES:
        return f"{text}\n{_RULES[tag] * min(_columns(text), _WIDTH)}"
    if tag == "pre":
        return textwrap.indent(text, "  ")
    first, later = _INDENTS.get(tag, ("", ""))
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(table: Table) -> str:
    """A row of headings, then rows of cells; a star marks a winner."""
    found = [row.element for row in table.rows]
    rows = [[to_text(cell.children) for cell in row.elements] for row in found]
    flush_left = ["text" in cell.classes for cell in found[0].elements]
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]

    def line(mark: str, cells: list[str]) -> str:
        padded = []
        for cell, width, left in zip(cells, widths, flush_left, strict=True):
            space = " " * (width - _columns(cell))
            padded.append(cell + space if left else space + cell)
        return f"{mark} {'  '.join(padded)}".rstrip()

    marks = ["*" if "best" in row.classes else " " for row in found]
    head, *body = map(line, marks, rows)
    return "\n".join([head, line(" ", ["-" * width for width in widths]), *body])


def _columns(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)
