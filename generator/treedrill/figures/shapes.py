"""The shapes that figures are made of. One unit is a CSS pixel, and y grows downwards."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from treedrill.figures.lettering import text_width

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

BLACK, DARK, GREY, LIGHT, PALE, WHITE = "#000", "#555", "#888", "#ccc", "#e6e6e6", "#fff"
TEXT, SMALL_TEXT = 13, 12
LEADING = 15
MARKERS = ("dot", "ring", "triangle", "square", "cross", "diamond", "wedge", "block")


class Pen(Struct, frozen=True, gc=False):
    """How a line is stroked."""

    colour: str = BLACK
    width: float = 1
    dash: str = ""


PLAIN = Pen()
HEAVY = Pen(width=2.2)
THIN = Pen(DARK, 0.7)
FAINT = Pen(LIGHT, 0.6)
DASHED = Pen(dash="4 3")
DOTTED = Pen(dash="1.5 2.5")


class Box(Struct, frozen=True, gc=False):
    """The room that a shape takes."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        """Clockwise from the top left."""
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        return (left, top), (right, top), (right, bottom), (left, bottom)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def crossed_by(self, start: Point, end: Point) -> bool:
        """Whether the segment's extent meets the box, with corners on both sides of its line."""
        (x0, y0), (x1, y1) = start, end
        if not self.overlaps(Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))):
            return False
        sides = [(x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) for x, y in self.corners]
        return min(sides) < 0 < max(sides)


class Label(Struct, frozen=True, gc=False):
    """One line of text, whose middle is at height y. An upright label reads from the bottom up."""

    x: float
    y: float
    text: str
    anchor: Anchor = "middle"
    size: float = TEXT
    bold: bool = False
    colour: str = BLACK
    upright: bool = False

    @property
    def box(self) -> Box:
        width, half = text_width(self.text, self.size, self.bold), self.size / 2
        if self.upright:
            return Box(self.x - half, self.y - width / 2, self.x + half, self.y + width / 2)
        left = self.x - {"start": 0, "middle": width / 2, "end": width}[self.anchor]
        return Box(left, self.y - half, left + width, self.y + half)


class Line(Struct, frozen=True, gc=False):
    """Points joined in order. With a fill and no pen it is a shaded polygon."""

    points: tuple[Point, ...]
    pen: Pen | None = PLAIN
    fill: str = "none"

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


class Panel(Struct, frozen=True, gc=False):
    """A rectangle, with corners rounded to a radius."""

    box: Box
    pen: Pen | None = PLAIN
    fill: str = "none"
    radius: float = 0


class Mark(Struct, frozen=True, gc=False):
    """A plotted point: one of MARKERS."""

    x: float
    y: float
    marker: str = "dot"
    radius: float = 3.2
    colour: str = BLACK

    @property
    def box(self) -> Box:
        reach = self.radius * 1.2
        return Box(self.x - reach, self.y - reach, self.x + reach, self.y + reach)


Shape = Label | Line | Panel | Mark


def segment(x0: float, y0: float, x1: float, y1: float, pen: Pen = PLAIN) -> Line:
    return Line(((x0, y0), (x1, y1)), pen)


def marker_of(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def extent(shapes: Iterable[Shape]) -> Box:
    """The smallest box around the shapes."""
    boxes = [shape.box for shape in shapes]
    return Box(
        min(box.left for box in boxes),
        min(box.top for box in boxes),
        max(box.right for box in boxes),
        max(box.bottom for box in boxes),
    )
