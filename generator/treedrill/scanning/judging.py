"""From ink to answers. Whatever is not plainly one answer, or plainly none, is a doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median, median_low
from typing import NamedTuple

import cv2
import numpy as np

from treedrill.scanning import layout
from treedrill.scanning.layout import Bubble, Form
from treedrill.scanning.locating import SCALE
from treedrill.scanning.measuring import DARK, INSIDE, TURNS, Floats, Measured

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
# A stroke that matches two of the same hand's plain ones this well is as good as they are.
_ALIKE = 0.85
# A blank has no patch of this many pixels that is even half as dark as the pale squares.
_PATCH = 20
# The line that crosses out a fill has this share of its ink.
_LINE = 0.3
# It runs this many points past the ring: on one side, on two, or as a spur beyond the ink next to
# it. It also runs this many farther than the same hand's usual mark.
_TAILS, _FARTHER = (4.5, 2.5, 3), 1.5
# A shorter spur is only where the pen left the paper.
_SPUR = 4
_WRITTEN = 0.04
# Square points of loose ink that are more than dust, and that may be a ring round a bubble.
_DUST, _CIRCLE = 2.5, 7
# A letter with this multiple of the ink of its row's usual one has been written on.
_WRITTEN_OVER = 1.55
# A fill's lightest side has the first share of its mean ink, and the second if it fades that way or
# the same hand's others are even. It may have only the third if it is whole, but off center.
_EVEN, _VERY_EVEN, _LOPSIDED = 0.62, 0.8, 0.5
# A whole fill has these shares of its ring's radius, and of the girth of the same hand's others.
_WIDE, _AS_WIDE = 0.7, 0.8
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(/(?=[0.]*[1-9])(\d+\.?\d*|\.\d+))?")

# Each pixel's place in a bubble, the means of the bubble's eight sides, and a slight blur that
# turns a copier's scattered dots back into gray.
_PLACES = np.argwhere(INSIDE).T - len(INSIDE) // 2
_TURNS = np.arange(8) * np.pi / 4
_SIDES = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) @ _PLACES > 1.5
_SIDES = _SIDES / _SIDES.sum(axis=1, keepdims=True)
_BLUR = np.exp(-np.square(_PLACES[:, :, None] - _PLACES[:, None]).sum(axis=0) / 1.2)
_BLUR = (_BLUR / _BLUR.sum(axis=1, keepdims=True)).astype(np.float32)
_OPPOSED = np.cos(TURNS[:, None] - TURNS) < -0.4

UNSEEN = "Part of it is hidden, torn or blurred."
MAYBE_BLANK = "It looks blank, but this scan would not show light pencil."
_FAINT = "A mark is faint, partial or half erased."


class Reading(NamedTuple):
    """With a `doubt`, which is a sentence for the reviewer, `value` is only the likeliest."""

    value: str
    doubt: str = ""


class _Mark(Enum):
    SMUDGE = auto()
    UNCLEAR = auto()
    STROKE = auto()
    FILL = auto()


@dataclass
class _Inked:
    """The ink in bubble `n` of a field. `crossed` is whether a line runs out of a solid mark."""

    field: Measured
    n: int
    mark: _Mark
    inside: Floats
    ink: float
    solid: bool
    evenness: float
    crossed: bool = False

    @property
    def bubble(self) -> Bubble:
        return self.field.field.form.bubbles[self.n]

    @property
    def clear(self) -> bool:
        return self.mark in (_Mark.FILL, _Mark.STROKE)


def judge(fields: Sequence[Measured], pale: float) -> list[Reading]:
    """A reading for each field of one page, on which the pale squares have this much ink."""
    if not fields:
        return []
    usual_ring = float(np.median(np.concatenate([one.ring for one in fields])))
    # Blur spreads a ring's ink inward, as far in an empty bubble as in any other.
    sample = np.concatenate([one.patches[:: max(1, len(one.patches) // 6)] for one in fields])
    empty = np.sort(sample, axis=0, kind="stable")[len(sample) // 3] / np.float32(255)
    spread = empty[INSIDE].clip(0, DARK)
    spread *= spread.mean() < 1.5 * _GRIME
    insides = [(one.inside - spread) / (1 - spread) for one in fields]
    inked = [list(_inked(one, inside)) for one, inside in zip(fields, insides, strict=True)]
    # The grader has another pen, and other habits, than the student.
    for by_grader in (False, True):
        every = (one for marks in inked for one in marks)
        hand = [one for one in every if (one.field.field.form.kind == "points") == by_grader]
        _trust_the_alike(hand, empty)
        _doubt_the_unusual(hand)
        _find_crossings(hand)
    readings = []
    for one, inside, marks in zip(fields, insides, inked, strict=True):
        if not one.ring.min() > _HIDDEN * usual_ring > 0.02:
            readings.append(Reading("", UNSEEN))
            continue
        value, doubt = _reading(one, marks)
        # Glare and blur fade a mark as they fade the rings around it.
        contrast = min(float(np.median(one.ring)) / usual_ring, 1)
        faintest = min(pale, layout.PALE) * contrast - layout.PALE / 2
        readings.append(Reading(value, doubt or _overlooked(one, inside, marks, faintest)))
    return readings


def _inked(measured: Measured, inside: Floats) -> Iterator[_Inked]:
    means, dark = inside.mean(axis=1), (inside > DARK).mean(axis=1)
    for n in np.flatnonzero((means - measured.shade > _GRIME) | (dark > _SPECK)).tolist():
        smooth = _BLUR @ inside[n]
        covered = float((smooth > DARK).mean())
        evenness = float((_SIDES @ smooth).min() / smooth.mean())
        is_stroke = dark[n] >= _STROKE and covered < _SOLID and _is_stroke(smooth)
        least_even = _EVEN if is_stroke else _LOPSIDED
        if dark[n] <= _SPECK:
            mark = _Mark.SMUDGE
        elif covered >= _COVERED and means[n] >= _FILLED and evenness > least_even:
            mark = _Mark.FILL
        else:
            mark = _Mark.STROKE if is_stroke else _Mark.UNCLEAR
        yield _Inked(measured, n, mark, smooth, float(means[n]), not is_stroke, evenness)


def _overlooked(measured: Measured, inside: Floats, marks: list[_Inked], faintest: float) -> str:
    """The doubt, if any, where a mark too light to count would change the answer.

    `faintest` is the ink that this scan would show of the lightest mark that could be meant.
    """
    kind = measured.field.form.kind
    if marks and kind != "several":
        return ""
    if faintest < layout.PALE / 5:
        # No id or points are taken for granted anyway, and a hand marks all of a row alike.
        return "" if marks or kind in ("id", "points") else MAYBE_BLANK
    rest = np.delete(inside - measured.shade[:, None], [one.n for one in marks], axis=0)
    patches = np.sort(rest @ _BLUR.T, axis=1)[:, -_PATCH:].mean(axis=1)
    # The darkest of many bubbles is noisier than the darkest of a few.
    grain = float(np.median(patches)) if measured.field.form.cells else 0
    return "A bubble may hold a very light mark." if np.any(patches > faintest + grain) else ""


def _picture(inside: Floats) -> Floats:
    picture = np.zeros(INSIDE.shape, np.float32)
    picture[INSIDE] = inside
    return picture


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


def _trust_the_alike(marks: list[_Inked], empty: Floats) -> None:
    """A tick that is off center shows little inside its ring, but is still this hand's tick."""
    strokes = [one for one in marks if one.mark is _Mark.STROKE]

    def drawn(one: _Inked) -> Floats:
        added = one.field.patches[one.n] / np.float32(255) - empty
        return np.asarray(cv2.GaussianBlur(added.clip(0), (0, 0), 1), np.float32)

    def alike(mark: Floats, model: Floats) -> bool:
        match = cv2.matchTemplate(mark, model[4:-4, 4:-4], cv2.TM_CCOEFF_NORMED).max()
        return bool(match > _ALIKE and _AS_HEAVY < mark.sum() / model.sum() < 1 / _AS_HEAVY)

    if 2 * len(strokes) > len(marks):
        for one in (one for one in marks if one.solid and one.mark is not _Mark.SMUDGE):
            if sum(alike(drawn(one), drawn(model)) for model in strokes) >= 2:
                one.mark, one.solid = _Mark.STROKE, False


def _find_crossings(marks: list[_Inked]) -> None:
    clear = [one for one in marks if one.clear]
    if not any(one.solid for one in clear):
        return
    tails = np.zeros((len(clear) + 2, len(_TAILS)))
    for at, one in enumerate(clear):
        marked = [other.n for other in clear if other.field is one.field]
        reach = one.field.reach(
            one.n, _LINE * float(np.sort(one.inside)[-len(one.inside) // 4]), marked
        )
        both = np.minimum(reach, (reach * _OPPOSED).max(axis=1))
        spur = reach - np.maximum(*(np.roll(reach, way * len(reach) // 16) for way in (-1, 1)))
        tails[at] = reach.max(), both.max(), spur[reach >= _SPUR].max(initial=0)
    # The two rows of zeros keep a page's only marks from being their own measure.
    limits = np.maximum(_TAILS, np.median(tails, axis=0) + _FARTHER)
    for one, long in zip(clear, (tails >= limits).any(axis=1), strict=False):
        one.crossed = one.solid and long


def _doubt_the_unusual(marks: list[_Inked]) -> None:
    """A stroke among fills may be a slip of the pen, and a pale mark among dark ones an erasure."""
    fills = [one for one in marks if one.mark is _Mark.FILL]
    strokes = [one for one in marks if one.mark is _Mark.STROKE]
    unusual = []
    if fills:
        usual = float(np.quantile([one.ink for one in fills], 0.6))
        unusual += [one for one in fills if one.ink < _WEAKER * usual]
        unusual += _lopsided(fills)
        # A heavy cross covers as much as a fill, but is not solid.
        if 3 * sum(not one.solid for one in fills + strokes) <= sum(one.solid for one in fills):
            unusual += (one for one in strokes if one.ink < _AS_HEAVY * usual)
    if strokes and len(fills) * 3 <= len(strokes):
        # Those who answer with crosses take one back by filling it in, or by rubbing it gray.
        usual = float(np.median([one.ink for one in strokes]))
        unusual += (one for one in fills if one.solid or one.ink * _WEAKER > usual)
        for one in fills:
            one.mark = _Mark.STROKE
    for one in unusual:
        one.mark = _Mark.UNCLEAR


def _lopsided(fills: list[_Inked]) -> list[_Inked]:
    """Those that lack a side, and are not merely off center."""
    limit = max(_EVEN, _VERY_EVEN * float(np.quantile([one.evenness for one in fills], 0.6)))
    uneven = [
        one
        for one in fills
        if one.solid
        and (one.evenness <= limit or (one.evenness < _VERY_EVEN and _fades(one.inside)))
    ]
    if not uneven:
        return []
    usual = median(one.field.girth(one.n) for one in fills)
    whole = max(_WIDE * layout.RADIUS * SCALE, _AS_WIDE * usual)
    return [one for one in uneven if one.field.girth(one.n) < whole]


def _reading(measured: Measured, marks: list[_Inked]) -> Reading:
    form = measured.field.form
    clear = [one for one in marks if one.clear]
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
    if any(one.crossed for one in marks):
        return Reading(value, "A mark may have been crossed out.")
    if any(share > _WRITTEN and n not in darkest for n, share in enumerate(measured.written)):
        return Reading(value, "Something is written in a box with no bubble filled under it.")
    if _marked_beside(measured, [one.n for one in marks]):
        return Reading(value, "There is ink beside a bubble that is not marked.")
    return Reading(value, _nonsense(form, chosen, value) if chosen else "")


def _marked_beside(measured: Measured, marked: list[int]) -> bool:
    if marked:
        return measured.is_circled(marked, _CIRCLE)
    if measured.field.form.kind in ("choice", "several"):
        letters = measured.letters()
        if max(letters) > _WRITTEN_OVER * median_low(letters) or measured.on_rings() > _DUST:
            return True
    return len(measured.loose) > _DUST * SCALE**2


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
