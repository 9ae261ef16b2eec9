"""The partition of a plane by two predictors."""

from collections.abc import Iterator, Sequence

from treedrill.figures.axes import Plot, named
from treedrill.figures.lettering import Number, one_line, wrap
from treedrill.figures.placing import around, clashes, first_clear, paragraph, spread
from treedrill.figures.points import FEW_POINTS, class_legend, marks, side_by_side
from treedrill.figures.shapes import (
    LEADING,
    PALE,
    SMALL_TEXT,
    TEXT,
    THIN,
    Box,
    Label,
    Line,
    Mark,
    Panel,
    Shape,
    extent,
    segment,
)
from treedrill.figures.svg import Figure

Region = tuple[Number | None, Number | None, Number | None, Number | None, str]


def partition(
    regions: Sequence[Region],
    *,
    x_range: tuple[Number, Number],
    y_range: tuple[Number, Number],
    x_label: str,
    y_label: str,
    alt: str,
    points: Sequence[tuple[Number, Number]] = (),
    classes: Sequence[object] | None = None,
    tags: Sequence[str] = (),
    highlight: Sequence[int] = (),
    small: bool = False,
) -> Figure:
    """Rectangles (x from, x to, y from, y to, label), where None is the edge of the plot.

    Every boundary gets a tick. A label too big for its region goes beside the plot.
    points, classes, tags: observations as (x, y), with each one's class and a text beside it.
    highlight: the indices of the regions to shade.
    """
    (x0, x1), (y0, y1) = map(float, x_range), map(float, y_range)
    plot = Plot.over((x0, x1), (y0, y1), *((136, 130) if small else (260, 200)))
    bounds = [
        [
            edge if value is None else float(value)
            for value, edge in zip(region[:4], (x0, x1, y0, y1), strict=True)
        ]
        for region in regions
    ]
    boxes = [Box(plot.x(a), plot.y(d), plot.x(b), plot.y(c)) for a, b, c, d in bounds]
    shapes = plot.x_axis(named([x0, x1, *(v for each in bounds for v in each[:2])]), x_label)
    shapes += plot.y_axis(named([y0, y1, *(v for each in bounds for v in each[2:])]), y_label)
    shapes += [Panel(boxes[index], None, PALE) for index in highlight]
    xs, ys = [float(a) for a, _ in points], [float(b) for _, b in points]
    inside: list[Shape] = list(side_by_side(marks(plot, xs, ys, classes)))
    edges = [Line((*box.corners, box.corners[0])) for box in boxes]
    for a, b, tag in zip(xs, ys, tags, strict=False):
        options = around(plot.x(a), plot.y(b), one_line(tag), 6) if tag else []
        inside += first_clear(options, [*inside, *edges], plot.box)
    outside = []
    for box, region in zip(boxes, regions, strict=True):
        if one_line(region[4]):
            labels = _label(region[4], box, SMALL_TEXT if small else TEXT, inside)
            inside += labels
            outside += [] if labels else [(box, region[4])]
    shapes += [*inside, *edges, *_beside(outside, plot.box)]
    return Figure(tuple(shapes + class_legend(classes, plot, shapes)), alt)


def _label(text: str, box: Box, size: float, taken: list[Shape]) -> list[Label]:
    """The label nearest the region's middle that is furthest from points and other labels."""
    near = [shape for shape in taken if shape.box.overlaps(box)]
    texts = [shape for shape in near if isinstance(shape, Label)]
    best: tuple[float, list[Label]] = float("inf"), []
    for labels in _options(text, box, size):
        room = extent(labels).grown(1)
        if box.holds(room) and not clashes(room, texts):
            # Right beside a point, it would seem to be that point's label.
            crowding = clashes(room.grown(9), near)
            if not crowding:
                return labels
            # Only a cloud of points may be written over.
            if len(near) > FEW_POINTS or not clashes(room, near):
                best = min(best, (crowding, labels), key=lambda option: option[0])
    return best[1]


def _options(text: str, box: Box, size: float) -> Iterator[list[Label]]:
    lines = wrap(text, box.width - 4, size, whole_words=True)
    for down in (0.5, 0.3, 0.7, 0.12, 0.88):
        for across in (0.5, 0.3, 0.7, 0.15, 0.85):
            x, y = box.left + across * box.width, box.top + down * box.height
            yield paragraph(x, y, lines, size=size)
    yield [Label(*box.centre, one_line(text), size=size, upright=True)]


def _beside(regions: list[tuple[Box, str]], frame: Box) -> list[Shape]:
    regions = sorted(regions, key=lambda region: region[0].centre[1])
    texts = [wrap(text, 80, SMALL_TEXT) for _, text in regions]
    sizes = [LEADING * len(lines) + 2 for lines in texts]
    # Labels that do not fit run past the top, away from the labels of the lower axis.
    top = min(0, frame.bottom - sum(sizes))
    heights = spread([box.centre[1] for box, _ in regions], sizes, top, frame.bottom)
    shapes: list[Shape] = []
    for (box, _), lines, y in zip(regions, texts, heights, strict=True):
        shapes += [Mark(*box.centre, radius=1.2), segment(*box.centre, frame.right + 8, y, THIN)]
        shapes += paragraph(frame.right + 11, y, lines, "start", SMALL_TEXT)
    return shapes
