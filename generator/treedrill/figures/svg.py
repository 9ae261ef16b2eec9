"""A figure, and its SVG: shapes of one style share a path, since PDF engines pay per element."""

import math
from collections.abc import Iterable
from functools import cached_property

from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import replace

from treedrill.figures.lettering import lettered, one_line, text_width
from treedrill.figures.shapes import (
    BLACK,
    PLAIN,
    SMALL_TEXT,
    WHITE,
    Box,
    Label,
    Line,
    Mark,
    Panel,
    Pen,
    Shape,
    extent,
)

# The corners of each marker, for a radius of 1 and about the same amount of ink.
_SQUARE = ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9))
_CORNERS = {
    "triangle": ((0, -1.2), (1.15, 0.85), (-1.15, 0.85)),
    "wedge": ((0, 1.2), (-1.15, -0.85), (1.15, -0.85)),
    "diamond": ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    "square": _SQUARE,
    "block": _SQUARE,
}
_HOLLOW = ("ring", "square", "wedge")
# From the middle of a line of text down to its baseline, in ems.
_BASELINE = 0.3

Paint = tuple[Pen | None, str]


class Figure(Struct, frozen=True, dict=True):
    """Shapes and their description. A template prints it as it is: `{{ figures.bars(...) }}`."""

    shapes: tuple[Shape, ...]
    alt: str

    @cached_property
    def view(self) -> Box:
        """The part of the plane that is shown: all of the shapes, so nothing is ever clipped."""
        box = extent(self.shapes).grown(3)
        return Box(
            math.floor(box.left), math.floor(box.top), math.ceil(box.right), math.ceil(box.bottom)
        )

    def __html__(self) -> Markup:
        view = self.view
        texts = "".join(_text(shape) for shape in self.shapes if isinstance(shape, Label))
        alt = escape(one_line(self.alt))
        return Markup(
            '<figure><svg xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="{view.left} {view.top} {view.width} {view.height}" '
            f'width="{view.width}" height="{view.height}" role="img" aria-label="{alt}" '
            f'font-family="STIX Two Text, serif" font-size="{SMALL_TEXT}">'
            f"{_paths(self.shapes)}{texts}</svg></figure>"
        )


def _n(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _paths(shapes: Iterable[Shape]) -> str:
    """Shading and clouds of points go under lines, those under panels, and black marks on top."""
    layers: list[dict[Paint, list[str]]] = [{}, {}, {}, {}]
    for shape in shapes:
        if isinstance(shape, Line):
            data = "M" + " ".join(f"{_n(x)} {_n(y)}" for x, y in shape.points)
            layers[1 if shape.pen else 0].setdefault((shape.pen, shape.fill), []).append(data)
        elif isinstance(shape, Panel):
            layer = layers[2 if shape.pen else 0]
            layer.setdefault((shape.pen, shape.fill), []).append(_outline(shape))
        elif isinstance(shape, Mark):
            layers[3 if shape.colour == BLACK else 0].setdefault(_paint(shape), []).append(
                _marker(shape)
            )
    # Where lines run together, the heavier one shows.
    layers[1] = dict(sorted(layers[1].items(), key=lambda item: (item[0][0] or PLAIN).width))
    return "".join(_path(paint, data) for layer in layers for paint, data in layer.items())


def _path(paint: Paint, data: list[str]) -> str:
    pen, fill = paint
    stroke = f' stroke="{pen.colour}" stroke-width="{pen.width}"' if pen else ""
    if pen and pen.dash:
        stroke += f' stroke-dasharray="{pen.dash}"'
    return f'<path d="{"".join(data)}" fill="{fill}"{stroke}/>'


def _outline(panel: Panel) -> str:
    box = panel.box
    left, top, right, bottom = _n(box.left), _n(box.top), _n(box.right), _n(box.bottom)
    if not panel.radius:
        return f"M{left} {top}H{right}V{bottom}H{left}Z"
    r = min(panel.radius, box.width / 2, box.height / 2)
    a, b, c = _n(r), _n(0.55 * r), _n(0.45 * r)
    return (
        f"M{_n(box.left + r)} {top}H{_n(box.right - r)}c{b} 0 {a} {c} {a} {a}"
        f"V{_n(box.bottom - r)}c0 {b} -{c} {a} -{a} {a}"
        f"H{_n(box.left + r)}c-{b} 0 -{a} -{c} -{a} -{a}"
        f"V{_n(box.top + r)}c0 -{b} {c} -{a} {a} -{a}Z"
    )


def _paint(mark: Mark) -> Paint:
    if mark.marker == "cross":
        return Pen(mark.colour, 1.4), "none"
    return (Pen(mark.colour), WHITE) if mark.marker in _HOLLOW else (None, mark.colour)


def _marker(mark: Mark) -> str:
    x, y, r = mark.x, mark.y, mark.radius
    if mark.marker in _CORNERS:
        corners = _CORNERS[mark.marker]
        return "M" + " ".join(f"{_n(x + r * dx)} {_n(y + r * dy)}" for dx, dy in corners) + "Z"
    d = _n(2 * r)
    if mark.marker == "cross":
        return f"M{_n(x - r)} {_n(y - r)}l{d} {d}m0 -{d}l-{d} {d}"
    return f"M{_n(x - r)} {_n(y)}a{r} {r} 0 0 0 {d} 0a{r} {r} 0 0 0 -{d} 0Z"


def _text(label: Label) -> str:
    if "ˣ" in label.text and not label.upright:
        # The font has no raised x, so it is a small label of its own.
        before, after = label.text.split("ˣ", 1)
        x = label.box.left + text_width(before, label.size, label.bold)
        raised = replace(label, x=x, y=label.y - 4, text="x", anchor="start", size=label.size - 3)
        pieces = (
            replace(label, x=x, text=before, anchor="end"),
            raised,
            replace(label, x=label.box.right, text=after.strip(), anchor="end"),
        )
        return "".join(_text(piece) for piece in pieces if piece.text)
    attributes = f'x="{_n(label.x)}" y="{_n(label.y + _BASELINE * label.size)}"'
    if label.anchor != "start":
        attributes += f' text-anchor="{label.anchor}"'
    if label.size != SMALL_TEXT:
        attributes += f' font-size="{label.size}"'
    if label.bold:
        attributes += ' font-weight="bold"'
    if label.colour != BLACK:
        attributes += f' fill="{label.colour}"'
    if label.upright:
        attributes += f' transform="rotate(-90 {_n(label.x)} {_n(label.y)})"'
    return f"<text {attributes}>{escape(lettered(label.text))}</text>"
