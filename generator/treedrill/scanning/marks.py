"""What kind of mark each bubble holds, by its shape and beside the same hand's other marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from treedrill.scanning import layout
from treedrill.scanning.layout import Bubble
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
# A mark fades if these shares of its variation lie along one slope, and in bands across it.
_BY_SLOPE, _BY_BAND = 0.46, 0.74
# A stroke that matches two of the same hand's plain ones this well is as good as they are.
_ALIKE = 0.85
# One that matches their usual stroke by less than this share of the usual match is not.
_UNLIKE = 0.75
# The line that crosses out a fill has this share of its ink.
_LINE = 0.3
# It runs this many points past the ring: on one side, on two, or as a spur beyond the ink next to
# it. It also runs this many farther than the same hand's usual mark.
_TAILS, _FARTHER = (4.5, 2.5, 3), 1.5
# A shorter spur is only where the pen left the paper.
_SPUR = 4
# A fill's lightest side has the first share of its mean ink, and the second if it fades that way.
# It may have only the third if it is whole, but off center.
_EVEN, _VERY_EVEN, _LOPSIDED = 0.62, 0.8, 0.5
# A whole fill has these shares of its ring's radius, and of the girth of the same hand's others.
_WIDE, _AS_WIDE = 0.7, 0.8
# A hand draws lines if its usual mark has at most this girth, and this share of its pen's ink.
_NARROW, _GAPPED = 0.55, 0.8
# Fewer marks than this show no habit.
_FEW = 4
# A light mark is looked for in the darkest so many pixels of a bubble.
_PATCH = 20

# Each pixel's place in a bubble, the means of the bubble's eight sides, and a slight blur that
# turns a copier's scattered dots back into gray.
_PLACES = np.argwhere(INSIDE).T - len(INSIDE) // 2
_TURNS = np.arange(8) * np.pi / 4
_SIDES = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) @ _PLACES > 1.5
_SIDES = _SIDES / _SIDES.sum(axis=1, keepdims=True)
_BLUR = np.exp(-np.square(_PLACES[:, :, None] - _PLACES[:, None]).sum(axis=0) / 1.2)
_BLUR = (_BLUR / _BLUR.sum(axis=1, keepdims=True)).astype(np.float32)
_OPPOSED = np.cos(TURNS[:, None] - TURNS) < -0.4


class Mark(Enum):
    SMUDGE = auto()
    UNCLEAR = auto()
    STROKE = auto()
    FILL = auto()


@dataclass
class Inked:
    """The ink in bubble `n` of a field. `crossed` is whether a line runs out of a solid mark."""

    measured: Measured
    n: int
    mark: Mark
    inside: Floats
    ink: float
    solid: bool
    evenness: float
    crossed: bool = False

    @property
    def bubble(self) -> Bubble:
        return self.measured.field.form.bubbles[self.n]

    @cached_property
    def pen(self) -> float:
        """The ink where the pen went, whatever gaps it left."""
        return float(np.sort(self.inside)[-len(self.inside) // 10])

    @cached_property
    def girth(self) -> float:
        return self.measured.girth(self.n) / SCALE / layout.RADIUS

    @property
    def clear(self) -> bool:
        return self.mark in (Mark.FILL, Mark.STROKE)


@dataclass(frozen=True)
class Marked:
    """A field's marks. `inside` is that of `measured`, less the blur of the rings."""

    measured: Measured
    inside: Floats
    marks: list[Inked]

    def traces(self) -> Floats:
        """The ink on the darkest patch of each bubble that holds no mark."""
        unshaded = self.inside - self.measured.shade[:, None]
        rest = np.delete(unshaded, [one.n for one in self.marks], axis=0)
        return np.asarray(np.sort(rest @ _BLUR.T, axis=1)[:, -_PATCH:].mean(axis=1), np.float32)


def find_marks(fields: Sequence[Measured]) -> list[Marked]:
    """For the fields of one page."""
    # Blur spreads a ring's ink inward, as far in an empty bubble as in any other.
    sample = np.concatenate([one.patches[:: max(1, len(one.patches) // 6)] for one in fields])
    empty = np.sort(sample, axis=0, kind="stable")[len(sample) // 3] / np.float32(255)
    spread = empty[INSIDE].clip(0, DARK)
    spread *= spread.mean() < 1.5 * _GRIME
    insides = ((one, (one.inside - spread) / (1 - spread)) for one in fields)
    found = [Marked(one, inside, list(_inked(one, inside))) for one, inside in insides]
    # The grader has another pen, and other habits, than the student.
    for by_grader in (False, True):
        own = (one for one in found if (one.measured.field.form.kind == "points") == by_grader)
        hand = [mark for one in own for mark in one.marks]
        _trust_the_alike(hand, empty)
        _trust_the_heavy(hand)
        _doubt_the_unusual(hand)
        _doubt_the_unlike(hand, empty)
        _find_crossings(hand)
    return found


def _inked(measured: Measured, inside: Floats) -> Iterator[Inked]:
    means, dark = inside.mean(axis=1), (inside > DARK).mean(axis=1)
    for n in np.flatnonzero((means - measured.shade > _GRIME) | (dark > _SPECK)).tolist():
        smooth = _BLUR @ inside[n]
        covered = float((smooth > DARK).mean())
        evenness = float((_SIDES @ smooth).min() / smooth.mean())
        is_stroke = dark[n] >= _STROKE and covered < _SOLID and _is_stroke(smooth)
        least_even = _EVEN if is_stroke else _LOPSIDED
        if dark[n] <= _SPECK:
            mark = Mark.SMUDGE
        elif covered >= _COVERED and means[n] >= _FILLED and evenness > least_even:
            mark = Mark.FILL
        else:
            mark = Mark.STROKE if is_stroke else Mark.UNCLEAR
        yield Inked(measured, n, mark, smooth, float(means[n]), not is_stroke, evenness)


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


def _trust_the_alike(marks: list[Inked], empty: Floats) -> None:
    """A tick that is off center shows little inside its ring, but is still this hand's tick."""
    strokes = [one for one in marks if one.mark is Mark.STROKE]

    def alike(mark: Floats, model: Floats) -> bool:
        as_heavy = _AS_HEAVY < mark.sum() / model.sum() < 1 / _AS_HEAVY
        return bool(as_heavy and _match(mark, model) > _ALIKE)

    if 2 * len(strokes) > len(marks):
        models = [_drawn(one, empty) for one in strokes]
        for one in (one for one in marks if one.solid and one.mark is not Mark.SMUDGE):
            drawn = _drawn(one, empty)
            if sum(alike(drawn, model) for model in models) >= 2:
                one.mark, one.solid = Mark.STROKE, False


def _doubt_the_unlike(marks: list[Inked], empty: Floats) -> None:
    """In black and white, an eraser's crumbs can look like a stroke, but not like this hand's."""
    strokes = [one for one in marks if one.mark is Mark.STROKE]
    if len(strokes) >= _FEW:
        drawn = [_drawn(one, empty) for one in strokes]
        model = np.median(drawn, axis=0)
        matches = [_match(one, model) for one in drawn]
        least = _UNLIKE * median(matches)
        for one in (one for one, match in zip(strokes, matches, strict=True) if match < least):
            one.mark = Mark.UNCLEAR


def _drawn(one: Inked, empty: Floats) -> Floats:
    """The whole of a mark, inside its ring or not."""
    added = one.measured.patches[one.n] / np.float32(255) - empty
    return np.asarray(cv2.GaussianBlur(added.clip(0), (0, 0), 1), np.float32)


def _match(mark: Floats, model: Floats) -> float:
    """Their correlation, where they fit best within two points."""
    return float(cv2.matchTemplate(mark, model[4:-4, 4:-4], cv2.TM_CCOEFF_NORMED).max())


def _trust_the_heavy(marks: list[Inked]) -> None:
    """A cross that is thick, or drawn twice, covers as much as a fill, but holds no wide disk."""
    marks = [one for one in marks if one.mark is not Mark.SMUDGE]
    if not any(one.solid for one in marks) or len(marks) < _FEW:
        return
    ink, pen = (median(getattr(one, name) for one in marks) for name in ("ink", "pen"))
    if ink > _GAPPED * pen or median(one.girth for one in marks) > _NARROW:
        return
    for one in marks:
        like_the_rest = one.pen > _AS_HEAVY * pen and _WEAKER < one.ink / ink < 1 / _WEAKER
        down, across = np.cov(_PLACES, aweights=one.inside.clip(1e-3)).diagonal()
        # Dirt on a feeder's glass marks a whole column alike.
        streak = min(down, across) < max(down, across) / 2
        if one.solid and like_the_rest and one.girth < _WIDE and not (streak or _fades(one.inside)):
            one.mark, one.solid = Mark.STROKE, False


def _find_crossings(marks: list[Inked]) -> None:
    clear = [one for one in marks if one.clear]
    if not any(one.solid for one in clear):
        return
    tails = np.zeros((len(clear) + 2, len(_TAILS)))
    for at, one in enumerate(clear):
        marked = [other.n for other in clear if other.measured is one.measured]
        reach = one.measured.reach(one.n, _LINE * one.pen, marked)
        both = np.minimum(reach, (reach * _OPPOSED).max(axis=1))
        spur = reach - np.maximum(*(np.roll(reach, way * len(reach) // 16) for way in (-1, 1)))
        tails[at] = reach.max(), both.max(), spur[reach >= _SPUR].max(initial=0)
    # The two rows of zeros keep a page's only marks from being their own measure.
    limits = np.maximum(_TAILS, np.median(tails, axis=0) + _FARTHER)
    for one, own in zip(clear, tails, strict=False):
        one.crossed = one.solid and bool(np.any(own >= limits))


def _doubt_the_unusual(marks: list[Inked]) -> None:
    """A stroke among fills may be a slip of the pen, and a pale mark among dark ones an erasure."""
    fills = [one for one in marks if one.mark is Mark.FILL]
    strokes = [one for one in marks if one.mark is Mark.STROKE]
    pen = median(one.pen for one in fills + strokes) if fills or strokes else 0
    unusual = [one for one in fills + strokes if one.pen < _WEAKER * pen]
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
            one.mark = Mark.STROKE
    for one in unusual:
        one.mark = Mark.UNCLEAR


def _lopsided(fills: list[Inked]) -> list[Inked]:
    """Those that lack a side, and are not merely off center."""
    uneven = [
        one
        for one in fills
        if one.solid and one.evenness < _VERY_EVEN and (one.evenness < _EVEN or _fades(one.inside))
    ]
    if not uneven:
        return []
    usual = median(one.girth for one in fills)
    whole = max(_WIDE, _AS_WIDE * usual)
    return [one for one in uneven if one.girth < whole]
