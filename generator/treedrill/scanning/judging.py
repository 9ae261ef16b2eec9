"""From ink to answers. Whatever is not plainly one answer, or plainly none, is a doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np

from treedrill.scanning import layout
from treedrill.scanning.layout import Bubble, Form
from treedrill.scanning.locating import SCALE
from treedrill.scanning.measuring import DARK, INSIDE, Floats, Measured

# Mean ink in a bubble: below the first it is bare, and from the second on it may be filled.
_GRIME, _FILLED = 0.065, 0.27
# Shares of a bubble that are dark: a speck of dust, the least stroke, the least fill, and more
# than any cross.
_SPECK, _STROKE, _COVERED, _SOLID = 0.035, 0.09, 0.62, 0.88
# A mark with less than this share of the ink of the page's usual mark may have been erased.
_WEAKER = 0.58
# With this share of their ink, a stroke among fills was meant.
_AS_HEAVY = 0.75
# What an eraser leaves is passed over if it has less than this share of the new mark's ink.
_ERASED = 0.17
# A ring with less than this share of the usual ring's ink is hidden.
_HIDDEN = 0.3
# A mark fades if these shares of its variation lie along one slope, and in bands across it.
_BY_SLOPE, _BY_BAND = 0.46, 0.74
# A trace has this many pixels' worth of ink, plus this multiple of what an empty bubble has.
_TRACE, _OVER_NOISE = 0.1, 20
_WRITTEN = 0.04
# Square points of stray ink that are more than dust.
_STRAY_AREA = 6
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(/(?=[0.]*[1-9])(\d+\.?\d*|\.\d+))?")

# Each pixel's place in a bubble, the means of the bubble's eight sides, and a slight blur that
# turns a copier's scattered dots back into gray.
_PLACES = np.argwhere(INSIDE).T - len(INSIDE) // 2
_TURNS = np.arange(8) * np.pi / 4
_SIDES = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) @ _PLACES > 1.5
_SIDES = _SIDES / _SIDES.sum(axis=1, keepdims=True)
_BLUR = np.exp(-np.square(_PLACES[:, :, None] - _PLACES[:, None]).sum(axis=0) / 1.2)
_BLUR = (_BLUR / _BLUR.sum(axis=1, keepdims=True)).astype(np.float32)

UNSEEN = "Part of it is hidden, torn or blurred."
_FAINT = "A mark is faint, partial or half erased."


class Reading(NamedTuple):
    """With a `doubt`, which is a sentence for the reviewer, `value` is only the likeliest."""

    value: str
    doubt: str = ""


_NOT_SEEN = Reading("", UNSEEN)
_MAYBE_LOST = Reading("", "It looks blank, but this page's marks are faint: check the paper.")
_TRACED = Reading("", "It looks blank, but a speck may be what is left of a mark: check the paper.")


class _Mark(Enum):
    SMUDGE = auto()
    UNCLEAR = auto()
    STROKE = auto()
    FILL = auto()


@dataclass
class _Inked:
    bubble: Bubble
    mark: _Mark
    ink: float
    solid: bool


def judge(fields: Sequence[Measured]) -> list[Reading]:
    """A reading for each field of one page."""
    if not fields:
        return []
    usual_ring = float(np.median(np.concatenate([one.ring for one in fields])))
    # Blur spreads a ring's ink inward, as far in an empty bubble as in any other.
    sample = np.concatenate([one.inside[:: max(1, len(one.inside) // 6)] for one in fields])
    spread = np.sort(sample, axis=0)[len(sample) // 3].clip(0, DARK)
    spread *= spread.mean() < 1.5 * _GRIME
    inked = [list(_inked(one, spread)) for one in fields]
    # The grader has another pen, and other habits, than the student.
    for by_grader in (False, True):
        hand = (
            marks
            for one, marks in zip(fields, inked, strict=True)
            if (one.field.form.kind == "points") == by_grader
        )
        _doubt_the_unusual([mark for marks in hand for mark in marks])
    readings = [
        _reading(one, marks) if one.ring.min() > _HIDDEN * usual_ring > 0.02 else _NOT_SEEN
        for one, marks in zip(fields, inked, strict=True)
    ]
    # Where many marks barely show, a copier may have dropped others altogether.
    if sum(reading.doubt == _FAINT for reading in readings) > max(2, len(readings) / 4):
        return [_MAYBE_LOST if reading == Reading("") else reading for reading in readings]
    # In black and white an empty bubble has no ink at all, and light pencil may leave one dot.
    totals = [one.inside.sum(axis=1) for one in fields]
    trace = _TRACE + _OVER_NOISE * float(np.median(np.concatenate(totals)))
    # A lossy file leaves a haze, which is spread too thin to be a dot.
    dotted = (
        total.max() > trace and one.inside.max() > _TRACE
        for one, total in zip(fields, totals, strict=True)
    )
    return [
        _TRACED if dot and reading == Reading("") else reading
        for reading, dot in zip(readings, dotted, strict=True)
    ]


def _inked(measured: Measured, spread: Floats) -> Iterator[_Inked]:
    inside = (measured.inside - spread) / (1 - spread)
    means, dark = inside.mean(axis=1), (inside > DARK).mean(axis=1)
    for n in np.flatnonzero((means > _GRIME) | (dark > _SPECK)):
        smooth = _BLUR @ inside[n]
        covered = float((smooth > DARK).mean())
        is_stroke = dark[n] >= _STROKE and covered < _SOLID and _is_stroke(smooth)
        if dark[n] <= _SPECK:
            mark = _Mark.SMUDGE
        elif covered >= _COVERED and means[n] >= _FILLED and _is_even(smooth):
            mark = _Mark.FILL
        else:
            mark = _Mark.STROKE if is_stroke else _Mark.UNCLEAR
        yield _Inked(measured.field.form.bubbles[n], mark, float(means[n]), not is_stroke)


def _picture(inside: Floats) -> Floats:
    picture = np.zeros(INSIDE.shape, np.float32)
    picture[INSIDE] = inside
    return picture


def _is_even(inside: Floats) -> bool:
    """Whether no side of the bubble is much lighter than the rest, as an eraser leaves it."""
    return bool((_SIDES @ inside).min() > 0.62 * inside.mean())


def _is_stroke(inside: Floats) -> bool:
    """A tick or a cross: a long line on clean paper, where an eraser leaves a blot or crumbs."""
    ranked = np.sort(inside)
    peak = float(ranked[-len(inside) // 20])
    if peak < 0.9 * DARK or ranked[len(inside) // 6] > 0.2 * peak:
        return False
    line = (_picture(inside) > peak / 2).view(np.uint8)
    _, _, pieces, _ = cv2.connectedComponentsWithStats(line)
    _, _, width, height, area = max(pieces[1:].tolist(), key=lambda piece: piece[4])
    thickness = 2 * float(cv2.distanceTransform(line, cv2.DIST_L2, 3).max())
    length = float(np.hypot(width, height))
    return bool(
        length > layout.RADIUS * SCALE
        and thickness < 0.56 * length
        and area > 0.45 * np.count_nonzero(line)
        # Dirt on a feeder's glass draws a line straight down or across the page.
        and min(width, height) > 0.35 * length
        and not _fades(inside)
    )


def _fades(inside: Floats) -> bool:
    """Whether the ink only thins from one side to the other, as on a fill that was rubbed out."""
    varying = inside - inside.mean()
    slope = _PLACES @ varying
    along = slope @ _PLACES / max(float(np.hypot(*slope)), 1e-9)
    bands = ((along - along.min()) / 2).astype(np.intp)
    by_band = np.square(np.bincount(bands, varying)) / np.bincount(bands).clip(1)
    by_slope = (along @ varying) ** 2 / max(along @ along, 1e-9)
    total = varying @ varying
    return bool(by_slope > _BY_SLOPE * total and by_band.sum() > _BY_BAND * total)


def _doubt_the_unusual(marks: list[_Inked]) -> None:
    """A stroke among fills may be a slip of the pen, and a pale mark among dark ones an erasure."""
    fills = [one for one in marks if one.mark is _Mark.FILL]
    strokes = [one for one in marks if one.mark is _Mark.STROKE]
    unusual = []
    if fills:
        usual = float(np.quantile([one.ink for one in fills], 0.6))
        unusual += [one for one in fills if one.ink < _WEAKER * usual]
        # A heavy cross covers as much as a fill, but is not solid.
        if 3 * sum(not one.solid for one in fills + strokes) <= sum(one.solid for one in fills):
            unusual += (one for one in strokes if one.ink < _AS_HEAVY * usual)
    if strokes and len(fills) * 3 <= len(strokes):
        # Those who answer with crosses take one back by filling it in.
        usual = float(np.median([one.ink for one in strokes]))
        unusual += (one for one in fills if one.ink * _WEAKER > usual)
        for one in fills:
            one.mark = _Mark.STROKE
    for one in unusual:
        one.mark = _Mark.UNCLEAR


def _reading(measured: Measured, marks: list[_Inked]) -> Reading:
    form = measured.field.form
    clear = [one for one in marks if one.mark in (_Mark.FILL, _Mark.STROKE)]
    instead = {one.bubble.column: one.ink for one in clear}
    marks = [
        one
        for one in marks
        if one.mark is not _Mark.SMUDGE or one.ink > _ERASED * instead.get(one.bubble.column, 0)
    ]
    # The darkest mark of each column comes last, and so stays.
    darkest = {one.bubble.column: one.bubble for one in sorted(marks, key=lambda one: one.ink)}
    chosen = [darkest[column] for column in sorted(darkest)]
    value = _value(form, chosen)
    if len({one.bubble.column for one in clear}) < len(clear):
        return Reading(value, "Two bubbles are marked where one should be.")
    if len(clear) < len(marks):
        return Reading(value, _FAINT)
    if any(one.solid and _crossed_out(measured, one.bubble) for one in marks):
        return Reading(value, "A mark may have been crossed out.")
    if any(share > _WRITTEN and n not in darkest for n, share in enumerate(measured.written)):
        return Reading(value, "Something is written in a box with no bubble filled under it.")
    if not marks and len(measured.stray) > _STRAY_AREA * SCALE**2:
        return Reading(value, "There is ink beside the bubbles, and none in them.")
    return Reading(value, _nonsense(form, chosen, value) if chosen else "")


def _crossed_out(measured: Measured, bubble: Bubble) -> bool:
    """Whether strokes leave a filled bubble on opposite sides."""
    away = measured.stray - np.array([bubble.x, bubble.y], np.float32)
    distances = np.hypot(*away.T)
    near = distances < layout.RADIUS + 4.5
    if np.count_nonzero(near) < _STRAY_AREA * SCALE:
        return False
    directions = away[near] / distances[near, None]
    return bool(np.hypot(*directions.mean(axis=0)) < 0.6)


def _value(form: Form, chosen: list[Bubble]) -> str:
    if form.kind == "points" and chosen:
        return layout.shown_points(sum(float(bubble.value) for bubble in chosen))
    return "".join(bubble.value for bubble in chosen)


def _nonsense(form: Form, chosen: list[Bubble], value: str) -> str:
    if form.cells and chosen[-1].column - chosen[0].column >= len(chosen):
        # A minus sign has only the first column, wherever the digits begin.
        digits = chosen[1:] if value.startswith("-") else chosen
        if digits[-1].column - digits[0].column >= len(digits):
            return "A column between two marks is empty."
    if form.kind == "number" and not _NUMBER.fullmatch(value):
        return "The marks make no number."
    if form.kind == "points" and float(value) > float(layout.shown_points(form.points)):
        return "The marks add up to more than the part is worth."
    return ""
