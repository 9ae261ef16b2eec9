"""Keeping labels apart."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from treedrill.figures.lettering import widest, wrap
from treedrill.figures.shapes import (
    LEADING,
    SMALL_TEXT,
    TEXT,
    Anchor,
    Box,
    Label,
    Line,
    Mark,
    Pen,
    Shape,
    segment,
)

# In a legend: a name, with its marker, its pen or both.
Entry = tuple[str, str | None, Pen | None]
# The room for an entry's sample, and that between entries.
_PEN_SAMPLE, _MARKER_SAMPLE, _ENTRY_GAP = 30, 12, 14


def spread(wanted: Sequence[float], sizes: Sequence[float], low: float, high: float) -> list[float]:
    """Centres nearest to the rising `wanted`, in least squares, for items that may not overlap.

    This is isotonic regression, by pooling adjacent violators. Items stay between `low` and `high`
    if they fit, and otherwise run past `high`.
    """
    offsets, total = [], 0.0
    for size in sizes:
        offsets.append(total + size / 2)
        total += size
    pools: list[tuple[float, int]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        mean, count = centre - offset, 1
        while pools and pools[-1][0] > mean:
            other, weight = pools.pop()
            mean, count = (mean * count + other * weight) / (count + weight), count + weight
        pools.append((mean, count))
    starts = [max(low, min(mean, high - total)) for mean, count in pools for _ in range(count)]
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]


def clashes(box: Box, shapes: Iterable[Shape]) -> int:
    """How many labels, marks and stroked segments lie in the box."""
    count = 0
    for shape in shapes:
        if isinstance(shape, Line):
            if shape.pen:
                count += sum(box.crossed_by(*ends) for ends in pairwise(shape.points))
        elif isinstance(shape, Label | Mark):
            count += box.overlaps(shape.box)
    return count


def first_clear(options: Iterable[Label], shapes: Sequence[Shape], within: Box) -> list[Label]:
    """The first option that lies within bounds and touches nothing, or none."""
    for label in options:
        box = label.box
        if within.holds(box) and not clashes(box.grown(1), shapes):
            return [label]
    return []


def around(x: float, y: float, text: str, gap: float = 7) -> list[Label]:
    """Places for a point's label, from best to worst."""
    rise = gap + SMALL_TEXT / 2
    places: list[tuple[float, float, Anchor]] = [
        (0, -rise, "middle"),
        (0, rise, "middle"),
        (gap, 0, "start"),
        (-gap, 0, "end"),
        (gap / 2, -rise, "start"),
        (-gap / 2, -rise, "end"),
        (gap / 2, rise, "start"),
        (-gap / 2, rise, "end"),
    ]
    return [Label(x + dx, y + dy, text, anchor, SMALL_TEXT) for dx, dy, anchor in places]


def paragraph(
    x: float, y: float, lines: Sequence[str], anchor: Anchor = "middle", size: float = TEXT
) -> list[Label]:
    """Lines of text whose middle is at height y."""
    first = y - LEADING * (len(lines) - 1) / 2
    return [Label(x, first + LEADING * i, line, anchor, size) for i, line in enumerate(lines)]


def legend(entries: Sequence[Entry], left: float, right: float, top: float) -> list[Shape]:
    """Centred rows of (name, marker, pen), from `top` down."""
    rows: list[list[tuple[list[str], str | None, Pen | None, float]]] = []
    for name, marker, pen in entries:
        sample = _PEN_SAMPLE if pen else _MARKER_SAMPLE
        lines = wrap(name, right - left - sample, SMALL_TEXT)
        width = sample + widest(lines, SMALL_TEXT) + _ENTRY_GAP
        if not rows or sum(entry[3] for entry in rows[-1]) + width > right - left + _ENTRY_GAP:
            rows.append([])
        rows[-1].append((lines, marker, pen, width))
    shapes: list[Shape] = []
    y = top + LEADING / 2
    for row in rows:
        x = (left + right + _ENTRY_GAP - sum(entry[3] for entry in row)) / 2
        for lines, marker, pen, width in row:
            sample = _PEN_SAMPLE if pen else _MARKER_SAMPLE
            if pen:
                shapes.append(segment(x, y, x + 25, y, pen))
            if marker:
                shapes.append(Mark(x + (sample - 5) / 2, y, marker))
            middle = y + LEADING * (len(lines) - 1) / 2
            shapes += paragraph(x + sample, middle, lines, "start", SMALL_TEXT)
            x += width
        y += LEADING * max(1, *(len(entry[0]) for entry in row)) + 1
    return shapes
