"""Observations as marks, and the scatter plot."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from treedrill.figures.axes import Plot, Tick, is_whole, named, padded, round_ticks, tick_row
from treedrill.figures.lettering import Number, number, one_line, text_width, wrap
from treedrill.figures.placing import around, first_clear, legend
from treedrill.figures.shapes import (
    BLACK,
    DASHED,
    HEAVY,
    SMALL_TEXT,
    Label,
    Line,
    Mark,
    Shape,
    extent,
    marker_of,
    segment,
)
from treedrill.figures.svg import Figure

# More than a few points are a cloud, of which no more than the most are drawn.
FEW_POINTS, _MOST = 60, 1500
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_CLOUD = "#999"


def class_order(classes: Sequence[object] | None) -> list[str]:
    """Sorted, so that a class has the same marker in every figure of a problem."""
    return sorted({one_line(name) for name in set(classes or ())})


def marks(
    plot: Plot, xs: Sequence[float], ys: Sequence[float], classes: Sequence[object] | None
) -> list[Mark]:
    """A mark for each point. Of very many, an even sample is kept, with the outermost ones."""
    rows: Sequence[int] = range(len(xs))
    if len(xs) > _MOST:
        outermost = [
            pick(rows, key=values.__getitem__) for pick in (min, max) for values in (xs, ys)
        ]
        # Steps of the golden ratio cannot fall in with a period in the table's rows.
        sample = (int(k * _GOLDEN_RATIO % 1 * len(xs)) for k in range(_MOST))
        rows = sorted({*sample, *outermost})
    marker = {name: marker_of(index) for index, name in enumerate(class_order(classes))}
    full = 3.2 if plot.box.width > 200 else 2.4
    radius = full if len(xs) <= FEW_POINTS else 2 if len(xs) <= 500 else 1.5
    colour = BLACK if len(xs) <= FEW_POINTS else _CLOUD
    return [
        Mark(
            plot.x(xs[row]),
            plot.y(ys[row]),
            marker[one_line(classes[row])] if classes else "dot",
            radius,
            colour,
        )
        for row in rows
    ]


def side_by_side(points: list[Mark], *, stacked: bool = False) -> list[Mark]:
    """A few marks, with those that would hide each other set side by side, or stacked."""
    if len(points) > FEW_POINTS:
        return points
    total = Counter((mark.x, mark.y) for mark in points)
    seen: Counter[tuple[float, float]] = Counter()
    moved = []
    for mark in points:
        spot = mark.x, mark.y
        shift = (seen[spot] - (total[spot] - 1) / 2) * min(7, 24 / total[spot])
        seen[spot] += 1
        x, y = (mark.x, mark.y + shift) if stacked else (mark.x + shift, mark.y)
        moved.append(Mark(x, y, mark.marker, mark.radius, mark.colour))
    return moved


def class_legend(classes: Sequence[object] | None, plot: Plot, shapes: list[Shape]) -> list[Shape]:
    entries = [(name, marker_of(i), None) for i, name in enumerate(class_order(classes))]
    return legend(entries, 0, plot.box.right, extent(shapes).bottom + 5) if entries else []


def scatter(
    x: Sequence[Number],
    y: Sequence[Number] | Sequence[str],
    *,
    x_label: str,
    y_label: str,
    alt: str,
    classes: Sequence[object] | None = None,
    splits: Sequence[Number] = (),
    means: Sequence[Number] = (),
    mean_labels: Sequence[str] | None = None,
    line: Sequence[tuple[Number, Number]] = (),
    tags: Sequence[str] = (),
    small: bool = False,
) -> Figure:
    """Points (x[i], y[i]). If y holds class names, each class gets a row of its own.

    classes: each point's class, shown by its marker and a legend.
    splits: thresholds on x, as dashed lines with their values above.
    means: a step function, with one level more than there are splits, from left to right.
    mean_labels: the text beside each level, where there is room; by default its value.
    line: points to join, such as a fitted line.
    tags: a text beside each point, where there is room; "" for none.
    """
    xs, cuts = [float(value) for value in x], sorted(float(value) for value in splits)
    levels, path = [float(mean) for mean in means], [(float(a), float(b)) for a, b in line]
    width, height = (150, 110) if small else (320, 170)
    x_range = padded([*xs, *cuts, *(a for a, _ in path)])
    by_class = isinstance(y[0], str)
    y_ticks: list[Tick]
    if by_class:
        classes, names = y, class_order(y)
        row = {name: float(-index) for index, name in enumerate(names)}
        ys = [row[one_line(name)] for name in y]
        plot = Plot.over(x_range, (0.4 - len(names), 0.6), width - 20, 32 * len(names) + 6)
        y_ticks = [(row[name], _shortened(name)) for name in reversed(names)]
    else:
        ys = [float(value) for value in y]
        y_range = padded([*ys, *levels, *(b for _, b in path)], 0.12)
        plot = Plot.over(x_range, y_range, width, height)
        y_ticks = round_ticks(plot.y, whole=is_whole(ys), across=False)
    shapes = plot.x_axis(round_ticks(plot.x, whole=is_whole(xs)), x_label)
    shapes += plot.y_axis(y_ticks, y_label)
    points = side_by_side(marks(plot, xs, ys, classes), stacked=by_class)
    drawn: list[Shape] = [
        segment(plot.x(cut), 0, plot.x(cut), plot.box.bottom, DASHED) for cut in cuts
    ]
    if sum(text_width(text, SMALL_TEXT) + 5 for _, text in named(cuts)) <= width:
        shapes += tick_row(plot.x, named(cuts), 0, -1)[0]
    if path:
        drawn.append(Line(tuple((plot.x(a), plot.y(b)) for a, b in path), HEAVY))
    spans = list(pairwise([0, *map(plot.x, cuts), plot.box.right])) if levels else []
    for (left, right), level in zip(spans, levels, strict=True):
        drawn.append(segment(left, plot.y(level), right, plot.y(level), HEAVY))
    # In a cloud of grey points a label is readable on top of them.
    drawn += points if len(points) <= FEW_POINTS else []
    texts = [number(level) for level in levels] if mean_labels is None else mean_labels
    for (left, right), level, text in zip(spans, levels, texts, strict=False):
        options = _along(left, right, plot.y(level), one_line(text))
        drawn += first_clear(options, drawn, plot.box) if text else []
    for a, b, tag in zip(xs, ys, tags, strict=False):
        if tag:
            drawn += first_clear(around(plot.x(a), plot.y(b), one_line(tag)), drawn, plot.box)
    shapes += drawn if len(points) <= FEW_POINTS else [*drawn, *points]
    if not by_class:
        shapes += class_legend(classes, plot, shapes)
    return Figure(tuple(shapes), alt)


def _shortened(name: str) -> str:
    first, *rest = wrap(name, 80, SMALL_TEXT) or [""]
    return f"{first}…" if rest else first


def _along(left: float, right: float, y: float, text: str) -> list[Label]:
    """Places above and below a level, from its middle outwards."""
    return [
        Label(left + (right - left) * share, y + rise, text, size=SMALL_TEXT)
        for share in (0.5, 0.35, 0.65, 0.2, 0.8, 0.1, 0.9)
        for rise in (-10, 10)
    ]
