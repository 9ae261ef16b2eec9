"""The same observations on a predictor's original and transformed scales."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from treedrill.figures.axes import Scale, padded
from treedrill.figures.lettering import Number, numbers, one_line, text_width, wrap
from treedrill.figures.placing import paragraph, spread
from treedrill.figures.shapes import (
    DARK,
    DOTTED,
    LEADING,
    PALE,
    PLAIN,
    SMALL_TEXT,
    TEXT,
    THIN,
    WHITE,
    Box,
    Label,
    Line,
    Mark,
    Panel,
    Pen,
    Shape,
    segment,
)
from treedrill.figures.svg import Figure

_WIDTH = 380
# How far apart tied observations are stacked, with tags and without.
_TAG_STEP, _DOT_STEP = 19, 8
_CUT, _BEST_CUT = Pen(DARK, 0.8, "3 3"), Pen(width=1.8, dash="6 3")


class _Pointer(Struct, frozen=True):
    """A value that is not an observation: a threshold, or a marked point."""

    value: float
    pen: Pen
    marker: str | None = None
    name: str = ""


class _NumberLine(Struct, frozen=True):
    shapes: list[Shape]
    position: dict[float, float]
    inner: dict[float, float]  # the height at which each value's stack of observations ends


def two_scales(
    x: Sequence[Number],
    z: Sequence[Number],
    *,
    x_label: str,
    z_label: str,
    alt: str,
    tags: Sequence[object] | None = None,
    thresholds: Literal["all", "best", "none"] = "all",
    best_x: Number | None = None,
    best_z: Number | None = None,
    new_point: tuple[Number, Number] | None = None,
    new_label: str = "",
    mapped: Number | None = None,
    mapped_label: str = "",
    stretched: str = "not to scale",
) -> Figure:
    """Each observation at x[i] on the upper line and z[i] on the lower, joined. Ties are stacked.

    tags: a short text to show inside each observation, such as its response.
    thresholds: which midpoints are drawn. Where order is kept, matching ones are joined.
    best_x, best_z: the chosen threshold on each scale, drawn heavy in a shaded gap.
    new_point: (x, g(x)) of a new observation, a diamond on both lines, named `new_label`.
    mapped: g(best_x), a triangle on the lower line, named `mapped_label`.
    stretched: follows the name of a line on which crowded values had to be moved apart.
    """
    xs, zs = [_tidied(value) for value in x], [_tidied(value) for value in z]
    texts = [one_line(tag) for tag in tags] if tags is not None else []
    cuts = [_cuts(xs, thresholds, best_x), _cuts(zs, thresholds, best_z)]
    marked: list[list[_Pointer]] = [[], []]
    for side, value in enumerate(new_point or ()):
        marked[side].append(_Pointer(_tidied(value), DOTTED, "diamond", new_label))
    if mapped is not None:
        marked[1].append(_Pointer(_tidied(mapped), DOTTED, "triangle", mapped_label))
    stacks = sum(max(map(values.count, values)) - 1 for values in (xs, zs))
    height = 92 + _TAG_STEP * stacks if texts else 72 + _DOT_STEP * stacks
    top = _number_line(xs, texts, cuts[0] + marked[0], x_label, stretched, 0, -1)
    bottom = _number_line(zs, texts, cuts[1] + marked[1], z_label, stretched, height, 1)

    def join(a: float, b: float, pen: Pen) -> Line:
        return segment(top.position[a], 0, bottom.position[b], height, pen)

    shapes = top.shapes + bottom.shapes
    for a, b in dict.fromkeys(zip(xs, zs, strict=True)):
        shapes.append(segment(top.position[a], top.inner[a], bottom.position[b], bottom.inner[b]))
    if new_point:
        shapes.append(join(marked[0][0].value, marked[1][0].value, DOTTED))
    pairs = sorted(set(zip(xs, zs, strict=True)))
    gaps = list(pairwise(pairs))
    if all(a < c and b < d for (a, b), (c, d) in gaps):
        for (a, b), (c, d) in gaps:
            upper = [cut for cut in cuts[0] if a < cut.value < c]
            lower = [cut for cut in cuts[1] if b < cut.value < d]
            if upper and lower:
                best = upper[0].pen == lower[0].pen == _BEST_CUT
                shapes.append(join(upper[0].value, lower[0].value, _BEST_CUT if best else _CUT))
                if best:
                    left, right = (
                        [
                            (top.position[u], 0),
                            (top.position[u], top.inner[u]),
                            (bottom.position[v], bottom.inner[v]),
                            (bottom.position[v], height),
                        ]
                        for u, v in ((a, b), (c, d))
                    )
                    shapes.append(Line((*left, *right[::-1]), None, PALE))
    return Figure(tuple(shapes), alt)


def _tidied(value: Number) -> float:
    """A float without the last digits, in which equal values may differ."""
    return float(f"{float(value):.13g}")


def _cuts(values: list[float], which: str, best: Number | None) -> list[_Pointer]:
    cuts = []
    for low, high in pairwise(sorted(set(values))):
        if best is not None and low < float(best) < high and which != "none":
            cuts.append(_Pointer(_tidied(best), _BEST_CUT))
        elif which == "all":
            cuts.append(_Pointer(_tidied((low + high) / 2), _CUT))
    return cuts


def _number_line(
    values: list[float],
    tags: list[str],
    pointers: list[_Pointer],
    title: str,
    stretched: str,
    y: float,
    out: int,
) -> _NumberLine:
    """Going `out` from the line: the observed values, then the pointers' values, then the title."""
    pointers = sorted(pointers, key=lambda pointer: pointer.value)
    stops = sorted({*values, *(pointer.value for pointer in pointers)})
    text = dict(zip(stops, numbers(stops), strict=True))
    tag_width = max((max(18, text_width(tag, SMALL_TEXT) + 8) for tag in tags), default=7)
    marked = {pointer.value for pointer in pointers if pointer.marker}
    sizes = [
        max(tag_width, text_width(text[stop], SMALL_TEXT) + 3) + 3
        if stop in values
        else (13 if stop in marked else 5)
        for stop in stops
    ]
    scale = Scale(*padded(stops, 0), 8 + sizes[0] / 2, _WIDTH - 8 - sizes[-1] / 2)
    wanted = [scale(stop) for stop in stops]
    position = dict(zip(stops, spread(wanted, sizes, 4, _WIDTH - 4), strict=True))
    right = max(_WIDTH, sum(sizes) + 8)
    shapes: list[Shape] = [segment(0, y, right, y, THIN)]
    inner: dict[float, float] = {}
    step = _TAG_STEP if tags else _DOT_STEP
    for index, value in enumerate(values):
        at = position[value]
        level = inner[value] = inner[value] - out * step if value in inner else y
        if tags:
            box = Box(at - tag_width / 2, level - 9, at + tag_width / 2, level + 9)
            shapes += [Panel(box, PLAIN, WHITE, 9), Label(at, level, tags[index], size=SMALL_TEXT)]
        else:
            shapes.append(Mark(at, level))
    row = y + out * (19 if tags else 14)
    if tags:
        # Joins leave from the rim, so that a shallow one does not pass behind a neighbour.
        inner = {value: level - out * 9 for value, level in inner.items()}
    shapes += [Label(position[value], row, text[value], size=SMALL_TEXT) for value in inner]
    edge = row + out * 8
    if pointers:
        shapes += _pointers(pointers, text, position, values, (y, edge), right)
        edge += out * 23
    if any(abs(position[stop] - at) > 8 for stop, at in zip(stops, wanted, strict=True)):
        title = f"{one_line(title)} ({stretched})"
    lines = wrap(title, _WIDTH, TEXT)
    shapes += paragraph(0, edge + out * (1 + LEADING * len(lines) / 2), lines, "start")
    return _NumberLine(shapes, position, inner)


def _pointers(
    pointers: list[_Pointer],
    text: dict[float, str],
    position: dict[float, float],
    observed: list[float],
    heights: tuple[float, float],
    right: float,
) -> list[Shape]:
    y, edge = heights
    out = 1 if edge > y else -1
    names = [one_line(f"{one_line(pointer.name)} {text[pointer.value]}") for pointer in pointers]
    wanted = [position[pointer.value] for pointer in pointers]
    placed = spread(wanted, [text_width(name, SMALL_TEXT, True) + 8 for name in names], 0, right)
    shapes: list[Shape] = []
    for pointer, name, at, moved in zip(pointers, names, wanted, placed, strict=True):
        # A pointer at an observed value starts beyond that value's label.
        start = edge if pointer.value in observed else y
        shapes.append(Line(((at, start), (at, edge), (moved, edge + out * 8)), pointer.pen))
        bold = pointer.pen == _BEST_CUT
        shapes.append(Label(moved, edge + out * 16, name, size=SMALL_TEXT, bold=bold))
        if pointer.marker:
            shapes.append(Mark(at, y, pointer.marker, 4))
    return shapes
