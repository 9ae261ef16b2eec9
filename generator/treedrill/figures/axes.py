"""Scales, ticks and the two axes of a plot. The plot's top left corner is the origin."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct

from treedrill.figures.lettering import numbers, one_line, text_width, wrap
from treedrill.figures.placing import paragraph, spread
from treedrill.figures.shapes import (
    LEADING,
    SMALL_TEXT,
    TEXT,
    THIN,
    Box,
    Label,
    Line,
    Shape,
    segment,
)
from treedrill.maths.digits import plain_decimal

Tick = tuple[float, str]

_LEAST_TICK_ROOM = 24
# How far a tick reaches from its axis, if straight and if bent to follow its label.
_TICK, _BENT_TICK = 4, 10


class Scale(Struct, frozen=True):
    """The linear map that takes `low` to `start` and `high` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def padded(values: Iterable[float], share: float = 0.06) -> tuple[float, float]:
    """A range that holds the values with some room at each end, and is never empty."""
    values = list(values)
    low, high = min(values), max(values)
    flat = high - low <= 1e-11 * max(abs(low), abs(high), 1e-200)
    room = max(abs(low) / 10, 1) if flat else (high - low) * share
    return low - room, high + room


def named(values: Iterable[float]) -> list[Tick]:
    ordered = sorted(set(values))
    return list(zip(ordered, numbers(ordered), strict=True))


def round_ticks(scale: Scale, *, whole: bool = False, across: bool = True) -> list[Tick]:
    """Multiples of 1, 2 or 5 times a power of ten, as many as have room."""
    span, length = scale.high - scale.low, abs(scale.end - scale.start)
    power = math.floor(math.log10(span)) - 2
    while True:
        for digit in (1, 2, 5):
            step = digit * 10.0**power
            room = length * step / span
            if room < _LEAST_TICK_ROOM or (whole and step < 1):
                continue
            first, last = math.ceil(scale.low / step - 1e-9), math.floor(scale.high / step + 1e-9)
            ticks = _aligned(named(k * step for k in range(first, last + 1)))
            if not across or all(text_width(text, SMALL_TEXT) + 14 <= room for _, text in ticks):
                return ticks
        power += 1


def _aligned(ticks: list[Tick]) -> list[Tick]:
    """0.1, 0.15, 0.2 as 0.10, 0.15, 0.20."""
    if any("e" in text for _, text in ticks):
        return ticks
    places = max((len(text.partition(".")[2]) for _, text in ticks), default=0)
    return [(value, plain_decimal(Fraction(value), places)) for value, _ in ticks]


def have_room(scale: Scale, ticks: Sequence[Tick]) -> bool:
    """Whether each label fits straight under its tick."""
    return all(
        scale(b) - scale(a) >= text_width(left + right, SMALL_TEXT) / 2 + 6
        for (a, left), (b, right) in pairwise(ticks)
    )


def is_whole(values: Iterable[float]) -> bool:
    return all(value.is_integer() for value in values)


def tick_row(
    scale: Scale, ticks: Sequence[Tick], edge: float, direction: int = 1
) -> tuple[list[Shape], float]:
    """Ticks below (1) or above (-1) the height `edge`, and the height where their labels end.

    Crowded labels move apart, and their ticks bend to follow.
    """
    wanted = [scale(value) for value, _ in ticks]
    sizes = [text_width(text, SMALL_TEXT) + 5 for _, text in ticks]
    lines, reach = _ticks(wanted, sizes, scale, lambda along, out: (along, edge + direction * out))
    y = edge + direction * (reach + 8)
    labels = [
        Label(line.points[-1][0], y, text, size=SMALL_TEXT)
        for line, (_, text) in zip(lines, ticks, strict=True)
    ]
    return [*lines, *labels], y + direction * 7


def _ticks(
    wanted: list[float],
    sizes: list[float],
    scale: Scale,
    point: Callable[[float, float], tuple[float, float]],
) -> tuple[list[Line], float]:
    low, high = sorted((scale.start, scale.end))
    room = max(sizes, default=0) / 2
    placed = spread(wanted, sizes, low - room, high + room)
    bent = any(abs(a - b) > 0.5 for a, b in zip(wanted, placed, strict=True))
    return [
        Line((point(a, 0), point(a, _TICK), *([point(b, _BENT_TICK)] if bent else [])), THIN)
        for a, b in zip(wanted, placed, strict=True)
    ], _BENT_TICK if bent else _TICK


class Plot(Struct, frozen=True):
    """A rectangle of the page, with the scales that put data into it."""

    x: Scale
    y: Scale

    @staticmethod
    def over(
        x_range: tuple[float, float], y_range: tuple[float, float], width: float, height: float
    ) -> "Plot":
        return Plot(Scale(*x_range, 0, width), Scale(*y_range, height, 0))

    @property
    def box(self) -> Box:
        return Box(0, 0, self.x.end, self.y.start)

    def x_axis(self, ticks: Sequence[Tick], title: str) -> list[Shape]:
        box = self.box
        shapes, end = tick_row(self.x, ticks, box.bottom)
        lines = wrap(title, box.width, TEXT)
        shapes += paragraph(box.right / 2, end + 3 + LEADING * len(lines) / 2, lines)
        return [*shapes, segment(0, box.bottom, box.right, box.bottom, THIN)]

    def y_axis(self, ticks: Sequence[Tick], title: str) -> list[Shape]:
        # Measured upwards, so that crowded labels run past the top, away from the other axis.
        rising = [-self.y(value) for value, _ in ticks]
        scale = Scale(0, 1, -self.y.start, 0)
        lines, reach = _ticks(rising, [13] * len(ticks), scale, lambda along, out: (-out, -along))
        labels = [
            Label(-reach - 3, line.points[-1][1], text, "end", SMALL_TEXT)
            for line, (_, text) in zip(lines, ticks, strict=True)
        ]
        title = one_line(title)
        x = min((label.box.left for label in labels), default=0) - 12
        # A symbol such as y is not turned on its side.
        labels += [
            Label(x - LEADING * index, self.y.start / 2, line, upright=text_width(title, TEXT) > 14)
            for index, line in enumerate(wrap(title, self.y.start + 8, TEXT)[::-1])
        ]
        return [*lines, *labels, segment(0, 0, 0, self.y.start, THIN)]
