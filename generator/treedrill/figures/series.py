"""Curves: errors against size, scores against thresholds, costs against α."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from treedrill.figures.axes import Plot, Tick, have_room, is_whole, named, padded, round_ticks
from treedrill.figures.lettering import Number, one_line, text_width, widest
from treedrill.figures.placing import Entry, around, first_clear, legend, spread
from treedrill.figures.shapes import (
    DARK,
    FAINT,
    GREY,
    SMALL_TEXT,
    Box,
    Label,
    Line,
    Mark,
    Panel,
    Pen,
    Point,
    Shape,
    extent,
    marker_of,
    segment,
)
from treedrill.figures.svg import Figure

_PENS = (
    Pen(width=1.3),
    Pen(width=1.3, dash="6 3"),
    Pen(width=1.5, dash="1.5 2.5"),
    Pen(GREY, 2),
    Pen(width=1.2, dash="8 3 1.5 3"),
    Pen(GREY, 2, "5 3"),
)
_RULE, _BAR = Pen(DARK, 0.9, "3 3"), Pen(DARK, 0.8)
_MOST_MARKS, _MOST_TICKS, _MOST_POINTS = 25, 15, 700
# Curves are named at their ends if there are no more of them, and no name is wider.
_MOST_END_LABELS, _WIDEST_END_LABEL = 8, 70


class Series(Struct, frozen=True):
    """One curve through (x[i], y[i]).

    errors: half the length of each point's error bar.
    steps: y keeps its value until the next x.
    markers: whether its points are marked, if they are few.
    tags: a text beside each point, where there is room; "" for none.
    """

    label: str
    x: Sequence[Number]
    y: Sequence[Number]
    errors: Sequence[Number] = ()
    steps: bool = False
    markers: bool = True
    tags: Sequence[str] = ()


def curves(
    series: Sequence[Series],
    *,
    x_label: str,
    y_label: str,
    alt: str,
    rule: Number | None = None,
    rule_label: str = "",
    marked: Sequence[tuple[Number, Number]] = (),
    marked_label: str = "",
    x_ticks: Sequence[Number] | None = None,
    from_zero: bool = False,
    small: bool = False,
    tall: bool = False,
) -> Figure:
    """Curves told apart by dash and marker, named at their ends or else in a legend.

    rule: the height of a horizontal line, such as the minimum plus one standard error.
    marked: points (x, y) to ring; `marked_label` names the first.
    x_ticks: where the ticks go. By default, at the points if they are few, else at round numbers.
    tall: for a plot from which close heights must be read.
    """
    xs = [float(value) for each in series for value in each.x]
    rings = [(float(a), float(b)) for a, b in marked]
    ys = [float(value) for each in series for value in each.y] + [b for _, b in rings]
    for each in series:
        for value, error in zip(each.y, each.errors, strict=False):
            ys += [float(value) - float(error), float(value) + float(error)]
    ys += [] if rule is None else [float(rule)]
    low, high = padded([*ys, 0] if from_zero else ys, 0.09)
    low = 0 if from_zero and min(ys) >= 0 else low
    names = [one_line(each.label) for each in series]
    name_room = widest(names, SMALL_TEXT)
    given = [float(value) for value in x_ticks or ()]
    x_range = padded([*xs, *given, *(a for a, _ in rings)], 0.05)
    ends = {float(each.x[-1]) for each in series}
    # Names at the ends could not tell apart curves that all finish at one point.
    meet = len(series) > 1 and len({float(each.y[-1]) for each in series}) == 1
    fit = name_room <= _WIDEST_END_LABEL and len(series) <= _MOST_END_LABELS
    direct = fit and not small and ends == {max(xs)} and not meet
    width = 150 if small else 330 - (name_room if direct else 0)
    plot = Plot.over(x_range, (low, high), width, 110 if small else 240 if tall else 180)
    y_ticks = round_ticks(plot.y, whole=is_whole(ys), across=False)
    shapes = plot.x_axis(named(given) or _ticks(plot, xs), x_label) + plot.y_axis(y_ticks, y_label)
    grid = [segment(0, plot.y(v), width, plot.y(v), FAINT) for v, _ in y_ticks if v != low]
    drawn = [shape for index, each in enumerate(series) for shape in _curve(each, index, plot)]

    def place(options: list[Label]) -> list[Label]:
        """Off the grid lines too, if that can be had."""
        clear = first_clear(options, [*drawn, *grid], plot.box)
        return clear or first_clear(options, drawn, plot.box)

    entries: list[Entry] = [
        (name, _marker(each, index), _PENS[index % len(_PENS)])
        for index, (name, each) in enumerate(zip(names, series, strict=True))
        if name and not direct
    ]
    if rule is not None:
        y = plot.y(float(rule))
        drawn.append(segment(0, y, width, y, _RULE))
    for a, b in rings:
        ring = Box(plot.x(a), plot.y(b), plot.x(a), plot.y(b)).grown(7)
        drawn.append(Panel(ring, Pen(width=1.4), radius=7))
    if rings and marked_label:
        x, y, text = plot.x(rings[0][0]), plot.y(rings[0][1]), one_line(marked_label)
        labels = place(around(x, y, text, 10) + around(x, y, text, 18))
        drawn += labels
        entries += [] if labels else [(text, "ring", None)]
    if rule is not None and rule_label:
        labels = place(_over(plot, float(rule), one_line(rule_label)))
        drawn += labels
        entries += [] if labels else [(rule_label, None, _RULE)]
    for each in series:
        for a, b, tag in zip(map(float, each.x), map(float, each.y), each.tags, strict=False):
            options = around(plot.x(a), plot.y(b), one_line(tag)) if tag else []
            drawn += place(options)
    shapes += grid + drawn + (_end_labels(series, names, plot) if direct else [])
    shapes += legend(entries, -30, width, extent(shapes).bottom + 5)
    return Figure(tuple(shapes), alt)


def _ticks(plot: Plot, xs: list[float]) -> list[Tick]:
    values = sorted(set(xs))
    if 2 < len(values) <= _MOST_TICKS and have_room(plot.x, ticks := named(values)):
        return ticks
    return round_ticks(plot.x, whole=is_whole(values))


def _marker(series: Series, index: int) -> str | None:
    return marker_of(index) if series.markers and len(series.x) <= _MOST_MARKS else None


def _curve(series: Series, index: int, plot: Plot) -> list[Shape]:
    points = [(plot.x(float(a)), plot.y(float(b))) for a, b in zip(series.x, series.y, strict=True)]
    shapes: list[Shape] = []
    for (x, _), value, error in zip(points, series.y, series.errors, strict=False):
        ends = [plot.y(float(value) + sign * float(error)) for sign in (-1, 1)]
        shapes.append(segment(x, ends[0], x, ends[1], _BAR))
        shapes += [segment(x - 3, end, x + 3, end, _BAR) for end in ends]
    if marker := _marker(series, index):
        shapes += [Mark(x, y, marker, 3) for x, y in points]
    if series.steps:
        corners = (corner for a, b in pairwise(points) for corner in ((b[0], a[1]), b))
        points = [points[0], *corners]
    return [*shapes, Line(_thinned(points), _PENS[index % len(_PENS)])]


def _thinned(points: list[Point]) -> tuple[Point, ...]:
    """Of a long curve, the ends, and the highest and lowest point in each unit of width."""
    if len(points) <= _MOST_POINTS:
        return tuple(points)
    columns: dict[int, list[int]] = {}
    for index, (x, _) in enumerate(points):
        columns.setdefault(int(x), []).append(index)
    kept = {
        pick(rows, key=lambda i: points[i][1]) for rows in columns.values() for pick in (min, max)
    }
    return tuple(points[index] for index in sorted({0, len(points) - 1, *kept}))


def _over(plot: Plot, level: float, text: str) -> list[Label]:
    half = text_width(text, SMALL_TEXT) / 2 + 4
    return [
        Label(
            half + share * (plot.box.right - 2 * half), plot.y(level) + rise, text, size=SMALL_TEXT
        )
        for rise in (-9, 9)
        for share in (1, 0, 0.75, 0.5, 0.25)
    ]


def _end_labels(series: Sequence[Series], names: list[str], plot: Plot) -> list[Shape]:
    ends = sorted(
        (plot.y(float(each.y[-1])), name, plot.x(float(each.x[-1])))
        for each, name in zip(series, names, strict=True)
        if name
    )
    heights = spread([y for y, _, _ in ends], [14] * len(ends), 0, plot.box.bottom)
    shapes: list[Shape] = []
    for (y, name, x), moved in zip(ends, heights, strict=True):
        shapes.append(Label(plot.box.right + 3, moved, name, "start", SMALL_TEXT))
        if abs(moved - y) > 2:
            shapes.append(segment(x + 5, y, plot.box.right + 1, moved, Pen(GREY, 0.6)))
    return shapes
