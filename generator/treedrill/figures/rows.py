"""Figures with one named row for each item: bars and timelines."""

from collections.abc import Sequence

from treedrill.figures.axes import Plot, have_room, is_whole, named, padded, round_ticks
from treedrill.figures.lettering import Number, number, one_line, text_width, widest, wrap
from treedrill.figures.placing import Entry, legend, paragraph, spread
from treedrill.figures.shapes import (
    DARK,
    DASHED,
    FAINT,
    GREY,
    HEAVY,
    LEADING,
    LIGHT,
    PALE,
    PLAIN,
    SMALL_TEXT,
    THIN,
    Box,
    Label,
    Mark,
    Panel,
    Pen,
    Shape,
    extent,
    segment,
)
from treedrill.figures.svg import Figure

Span = tuple[Number, Number]
Feature = tuple[str, Number | Span, Number | None]

_SPAN = Pen(GREY, 5)
_MOST_GRID_LINES = 40


def _rows(names: Sequence[str], width: float) -> tuple[list[Shape], list[float], float]:
    """The names, left of the origin; the middle of each row; and the height of them all."""
    shapes: list[Shape] = []
    middles, top = [], 2.0
    for name in names:
        lines = wrap(name, width, SMALL_TEXT)
        height = LEADING * max(1, len(lines)) + 7
        middles.append(top + height / 2)
        shapes += paragraph(-7, middles[-1], lines, "end", SMALL_TEXT)
        top += height
    return shapes, middles, top + 2


def bars(
    names: Sequence[str],
    values: Sequence[Number],
    *,
    value_label: str,
    alt: str,
    texts: Sequence[str] | None = None,
    highlight: Sequence[int] = (),
    rule: Number | None = None,
    small: bool = False,
) -> Figure:
    """Horizontal bars from zero, in the order given.

    texts: what follows each bar; by default its value, and [] for nothing.
    highlight: the indices of the bars to darken.
    rule: a value to mark with a dashed line.
    """
    lengths = [float(value) for value in values]
    shapes, middles, height = _rows(names, 70 if small else 120)
    levels = [0, *lengths, *([] if rule is None else [float(rule)])]
    high = max(levels) * 1.04 if max(levels) > 0 or min(levels) < 0 else 1
    plot = Plot.over((min(levels) * 1.04, high), (0, 1), 110 if small else 220, height)
    shapes += plot.x_axis(round_ticks(plot.x, whole=is_whole(lengths)), value_label)
    zero = plot.x(0)
    shapes.append(segment(zero, 0, zero, height, THIN))
    for index, (length, y) in enumerate(zip(lengths, middles, strict=True)):
        left, right = sorted((zero, plot.x(length)))
        shapes.append(
            Panel(Box(left, y - 7, right, y + 7), None, DARK if index in highlight else LIGHT)
        )
    at = None if rule is None else plot.x(float(rule))
    if at is not None:
        shapes.append(segment(at, 0, at, height, DASHED))
    texts = [number(length) for length in lengths] if texts is None else texts
    for length, y, text in zip(lengths, middles, map(one_line, texts), strict=False):
        x = max(zero, plot.x(length)) + 4
        if at is not None and x - 3 < at < x + text_width(text, SMALL_TEXT) + 2:
            x = at + 4
        shapes.append(Label(x, y, text, "start", SMALL_TEXT))
    return Figure(tuple(shapes), alt)


def timeline(
    features: Sequence[Feature],
    *,
    prediction: Number,
    window: Span | None,
    time_label: str,
    prediction_label: str,
    window_label: str,
    event_label: str,
    recorded_label: str,
    alt: str,
    highlight: Sequence[int] = (),
) -> Figure:
    """A row for each feature (name, event, recorded), against the prediction time and the window.

    The event is a time or a span (from, to). `recorded` is when it becomes known, or None.
    highlight: the indices of the rows whose recording time is ringed.
    """
    shapes, middles, height = _rows([name for name, _, _ in features], 125)
    spans = [
        [float(time) for time in (event if isinstance(event, Sequence) else (event, event))]
        for _, event, _ in features
    ]
    times = [float(prediction), *map(float, window or ()), *(t for span in spans for t in span)]
    times += [float(recorded) for _, _, recorded in features if recorded is not None]
    plot = Plot.over(padded(times), (0, 1), 270, height)
    ticks = named(times)
    grid = [time for time, _ in ticks]
    if not have_room(plot.x, ticks):
        ticks = round_ticks(plot.x, whole=is_whole(times))
        countable = is_whole(times) and max(times) - min(times) <= _MOST_GRID_LINES
        grid = (
            [*range(int(min(times)), int(max(times)) + 1)] if countable else [t for t, _ in ticks]
        )
    shapes += plot.x_axis(ticks, time_label)
    shapes += [segment(plot.x(time), 0, plot.x(time), height, FAINT) for time in grid]
    now = plot.x(float(prediction))
    heads = [(now, prediction_label)]
    if window:
        box = Box(plot.x(float(window[0])), 0, plot.x(float(window[1])), height)
        shapes.append(Panel(box, None, PALE))
        heads.append((box.centre[0], window_label))
    shapes += [segment(now, 0, now, height, HEAVY), *_heads(sorted(heads), plot.box.right)]
    for index, ((_, _, recorded), span, y) in enumerate(zip(features, spans, middles, strict=True)):
        start, end = map(plot.x, span)
        known = end if recorded is None else plot.x(float(recorded))
        shapes += [segment(0, y, plot.box.right, y, FAINT), segment(end, y, known, y, PLAIN)]
        shapes.append(
            segment(start, y, end, y, _SPAN) if start < end else Mark(end, y, "ring", 4.6)
        )
        if recorded is not None:
            shapes.append(Mark(known, y, "diamond", 3.2))
        if index in highlight:
            shapes.append(Panel(Box(known, y, known, y).grown(8.5), Pen(width=1.4), radius=9))
    entries: list[Entry] = []
    instant, lasting = any(a == b for a, b in spans), any(a < b for a, b in spans)
    if instant or lasting:
        entries.append((event_label, "ring" if instant else None, _SPAN if lasting else None))
    if any(recorded is not None for _, _, recorded in features):
        entries.append((recorded_label, "diamond", None))
    shapes += legend(entries, 0, plot.box.right, extent(shapes).bottom + 5)
    return Figure(tuple(shapes), alt)


def _heads(heads: list[tuple[float, str]], right: float) -> list[Shape]:
    texts = [wrap(text, 125, SMALL_TEXT) for _, text in heads]
    sizes = [widest(lines, SMALL_TEXT) + 10 for lines in texts]
    placed = spread([x for x, _ in heads], sizes, 0, right)
    shapes: list[Shape] = []
    for (x, _), lines, moved in zip(heads, texts, placed, strict=True):
        shapes.append(segment(x, 0, moved, -8, THIN))
        shapes += paragraph(moved, -9 - LEADING * len(lines) / 2, lines, size=SMALL_TEXT)
    return shapes
