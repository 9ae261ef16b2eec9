"""Small figures set side by side, so that several of them fit on one page."""

from collections.abc import Iterable

from markupsafe import Markup
from msgspec.structs import replace

from treedrill.figures.lettering import one_line
from treedrill.figures.shapes import Box, Line, Panel, Shape
from treedrill.figures.svg import Figure

# A phone shows 400 units in full. A row may shrink a little, rather than leave a figure alone.
_WIDTH, _GAP = 420, 12


def abreast(figures: Iterable[Figure]) -> Markup:
    """The figures in order, as many to a row as fit a phone. Each row is one figure."""
    rows: list[Figure] = []
    for figure in figures:
        if not rows or rows[-1].view.width + _GAP + figure.view.width > _WIDTH:
            rows.append(figure)
            continue
        row = rows.pop()
        dx, dy = row.view.right + _GAP - figure.view.left, row.view.top - figure.view.top
        moved = (_moved(shape, dx, dy) for shape in figure.shapes)
        rows.append(Figure((*row.shapes, *moved), f"{one_line(row.alt)} {one_line(figure.alt)}"))
    return Markup().join(rows)


def _moved(shape: Shape, dx: float, dy: float) -> Shape:
    if isinstance(shape, Line):
        return replace(shape, points=tuple((x + dx, y + dy) for x, y in shape.points))
    if isinstance(shape, Panel):
        box = shape.box
        return replace(shape, box=Box(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy))
    return replace(shape, x=shape.x + dx, y=shape.y + dy)
