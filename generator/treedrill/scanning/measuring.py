"""How much ink is in and around each bubble of a flattened page.

Paper curls and lenses bend, so the corners place a bubble only roughly. Each form, and then each
bubble, is found again by its printed ring. A ring that is not there shows a tear, a thumb or glare.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from treedrill.scanning import layout
from treedrill.scanning.layout import Box, Field, Form
from treedrill.scanning.locating import MARGIN, SCALE, pixels
from treedrill.scanning.pictures import Gray

Floats = NDArray[np.float32]
Whole = NDArray[np.intp]

# In pixels: half a bubble's picture, and how far a form and a bubble may have moved.
_HALF, _FORM_REACH, _BUBBLE_REACH = 16, 12, 3
_NEARBY = 20 * SCALE
_RING = layout.RADIUS * SCALE
_INSIDE_RADIUS = _RING - 3.2
# Ink darker than this share of black is a stroke of a pen or pencil, not a smudge.
DARK = 0.25
# Rays that leave a bubble: their directions, and the points from its center at which they are read.
TURNS = np.arange(96) * np.pi / 48
ALONG = layout.RADIUS + np.arange(1, 5.6, 0.5)
_RAYS = np.stack([np.outer(np.sin(TURNS), ALONG), np.outer(np.cos(TURNS), ALONG)], axis=-1)
_NEXT_RAYS = (np.arange(len(TURNS))[:, None] + np.arange(-2, 3)) % len(TURNS)
# How far, in points, a careless fill spills over its ring.
_SPILL = 2.8
# A ray that is dark all the way through a letter may be the letter's own, so it counts for less.
_OVER_LABEL = 3

_DOWN, _ACROSS = np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1]
_FROM_CENTER = np.hypot(_DOWN, _ACROSS)
INSIDE = _FROM_CENTER <= _INSIDE_RADIUS
_ON_RING = np.abs(_FROM_CENTER - _RING) <= 1
_CLEAR_OF_LETTER = (_ACROSS >= -_RING) | (np.abs(_DOWN) >= _RING - 1)
# Between the rings of a grid.
_PAPER = np.minimum(np.abs(_DOWN), np.abs(_ACROSS)) >= layout.RADIUS * SCALE + 1
_OCTANT = (np.arctan2(_DOWN, _ACROSS) / np.pi * 4 + 8).astype(int) % 8


def _weights(mask: NDArray[np.bool_]) -> Floats:
    return np.asarray(mask / mask.sum(), np.float32)


_BESIDE_RING = (np.abs(_FROM_CENTER - _RING) > 1.5) & (np.abs(_FROM_CENTER - _RING) < 3.5)
_RING_FILTER = _weights(_ON_RING) - _weights(_BESIDE_RING)
_NUDGES = np.array(list(np.ndindex(2 * _BUBBLE_REACH + 1, 2 * _BUBBLE_REACH + 1))) - _BUBBLE_REACH
_NUDGED_FILTERS = np.stack([np.roll(_RING_FILTER, n, (0, 1)).ravel() for n in _NUDGES], axis=1)
_ARCS = np.stack([_weights(_ON_RING & (n == _OCTANT)).ravel() for n in range(8)], axis=1)


@dataclass(frozen=True)
class Measured:
    """One field. Ink runs from 0 to 1, and the arrays have a row for each bubble.

    `patches` are the bubbles' pictures, and `inside` their pixels in `INSIDE`. `shade` is how much
    darker the paper is around one than around the rest. `ring` is the ink on the faintest part of
    the ring. `written` is the share of each cell that is dark. `loose` holds the row and column
    of each dark pixel that is neither print nor in a bubble.
    """

    field: Field
    box: Box
    page: Gray
    centers: Whole
    patches: Gray
    inside: Floats
    shade: Floats
    ring: Floats
    written: list[float]
    loose: Whole

    def is_circled(self, marked: list[int], area: float) -> bool:
        """Whether this many square points of loose ink lie all round a bubble that has no mark."""
        own = np.linalg.norm(self.loose[:, None] - self.centers[marked], axis=-1)
        loose = self.loose[(own > _RING + _SPILL * SCALE).all(axis=1)]
        if len(loose) < area * SCALE**2:
            return False
        away = loose - np.delete(self.centers, marked, axis=0)[:, None]
        distances = np.linalg.norm(away, axis=-1, keepdims=True).clip(1)
        near = distances < ALONG[-1] * SCALE
        counts, pull = near.sum(axis=(1, 2)), (away / distances * near).sum(axis=1)
        return bool(np.any((counts > area * SCALE**2) & (np.hypot(*pull.T) < 0.7 * counts)))

    def letters(self) -> list[float]:
        """The ink on each letter of a row."""
        form, (x, y, *_) = self.field.form, self.box
        boxes = (label.box for label in form.labels[: len(form.bubbles)])
        return [
            float(self.page[pixels(box._replace(x=x + box.x, y=y + box.y))].mean()) for box in boxes
        ]

    def on_rings(self) -> float:
        """The most square points of ink that one ring of a row has beyond what the others have."""
        # The blur turns a copier's scattered dots back into gray.
        patches = np.array([cv2.GaussianBlur(patch, (0, 0), 1) for patch in self.patches])
        usual = np.sort(patches, axis=0)[(len(patches) - 1) // 2]
        slack = cv2.dilate(usual, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        added = (patches > slack + DARK / 2 * 255) & _CLEAR_OF_LETTER
        return float(added.sum(axis=(1, 2)).max() / SCALE**2)

    def girth(self, n: int) -> float:
        """The radius of the widest disk within a bubble's mark, wherever it is centered."""
        patch = cv2.GaussianBlur(self.patches[n], (0, 0), 0.8)
        dark = (patch > 0.6 * np.percentile(patch[INSIDE], 80)) & (_FROM_CENTER < _HALF - 1)
        return float(cv2.distanceTransform(dark.view(np.uint8), cv2.DIST_L2, 5).max())

    def reach(self, n: int, level: float, marked: list[int]) -> Floats:
        """How far past its ring a bubble's mark runs along each ray, unbroken and this dark."""
        ink, printed = self._along_rays([n])[0], self._printed
        seen = off_labels = _off_labels_along_rays(self.field.form, n)
        others = self.centers[[one for one in marked if one != n]] - self.centers[n]
        for other in others[np.abs(others).max(axis=1, initial=0) < 4 * _RING] / SCALE:
            seen = seen & (np.linalg.norm(_RAYS - other, axis=-1) > layout.RADIUS + _SPILL)
        unbroken = (ink > level) | ~seen
        for step in range(1, len(ALONG)):
            # A line may bend from one ray to the next, but only on bare paper: so does a ring.
            before = unbroken[:, step - 1]
            bent = before[_NEXT_RAYS].any(axis=1) & (printed[:, step - 1 : step + 1] < 0.1).all(1)
            unbroken[:, step] &= before | bent
        added = ink - printed > level * np.maximum(1 - printed, 0.5)
        reaches = (ALONG - layout.RADIUS) * (unbroken & seen & added)
        through = (ink > level).all(axis=1) & ~off_labels.all(axis=1)
        return np.asarray(np.maximum(reaches.max(axis=1), through * _OVER_LABEL), np.float32)

    @cached_property
    def _printed(self) -> Floats:
        """What the rays meet around a grid's empty bubbles: the rings beside them."""
        if not self.field.form.cells:
            return np.zeros(_RAYS.shape[:2], np.float32)
        inner = _inner(self.field.form)
        some = np.sort(self._along_rays(inner[:: len(inner) // 16]), axis=0)
        return np.asarray(some[len(some) * 3 // 4])

    def _along_rays(self, bubbles: Sequence[int]) -> Floats:
        points = (self.centers[list(bubbles), None, None] + _RAYS * SCALE).astype(np.float32)
        y, x = (points[..., axis].reshape(len(points), -1) for axis in (0, 1))
        ink = cv2.remap(self.page, x, y, cv2.INTER_LINEAR)
        return np.asarray(ink / np.float32(255), np.float32).reshape(points.shape[:3])


def pale(ink: Gray) -> float:
    """The ink that the scan has left of the pale squares, or 0 if only scattered dots are left."""
    low, middle, high = np.transpose(
        [np.percentile(ink[pixels(box, -3)], (15, 50, 85)) / 255 for box in layout.PALE_SQUARES]
    )
    # One may be torn off or written on.
    sound = (high - low < middle) & (middle < 2.5 * layout.PALE)
    return float((middle * sound).max())


def measure(ink: Gray, field: Field) -> Measured:
    form = field.form
    origin = (np.array([field.y, field.x]) + MARGIN) * SCALE - 0.5
    centers = np.rint(_centers(form) + origin).astype(np.intp)
    moved = _form_shift(ink, centers)
    centers += moved
    scores = _patches(ink, centers, _HALF).reshape(len(centers), -1) @ _NUDGED_FILTERS
    nudges = _agreed(_NUDGES[scores.argmax(axis=1)], form)
    centers += nudges
    patches = _patches(ink, centers, _HALF)
    down, across = moved / SCALE
    box = field.box._replace(x=field.x + across, y=field.y + down)
    # A gap of an eighth may be the copier's doing, and one of a quarter is not.
    ring = np.sort(patches.reshape(len(centers), -1) @ _ARCS / 255, axis=1)[:, 1].astype(np.float32)
    inside = np.asarray(patches[:, INSIDE] / np.float32(255), np.float32)
    written = [_dark_share(ink, box, cell) for cell in form.cells]
    paper = np.median(patches[:, _PAPER], axis=1) / 255
    shade = (paper - np.median(paper)).clip(0).astype(np.float32)
    loose = _loose(ink, box, form)
    return Measured(field, box, ink, centers, patches, inside, shade, ring, written, loose)


@cache
def _centers(form: Form) -> Floats:
    return np.array([(bubble.y, bubble.x) for bubble in form.bubbles], np.float32) * SCALE


def _patches(ink: Gray, centers: Whole, half: int) -> Gray:
    windows = sliding_window_view(ink, (2 * half + 1, 2 * half + 1))
    return windows[centers[:, 0] - half, centers[:, 1] - half]


def _form_shift(ink: Gray, centers: Whole) -> Whole:
    around = _patches(ink, centers, _HALF + _FORM_REACH)
    mean = np.asarray(around.sum(axis=0, dtype=np.uint32), np.float32)
    scores = cv2.matchTemplate(mean, _RING_FILTER, cv2.TM_CCORR)
    return np.array(np.unravel_index(scores.argmax(), scores.shape)) - _FORM_REACH


def _agreed(nudges: Whole, form: Form) -> Whole:
    """A smooth sheet through the bubbles' own best places, less those that a mark led astray."""
    smoother = _smoother(form)
    fitted = smoother @ nudges
    for _ in range(2):
        fitted = smoother @ (fitted + (nudges - fitted).clip(-0.7, 0.7))
    return np.asarray(np.rint(fitted.clip(-_BUBBLE_REACH - 1, _BUBBLE_REACH + 1)), np.intp)


@cache
def _smoother(form: Form) -> NDArray[np.float64]:
    """Fits a plane, and for crumpled paper adds what a grid's nearby bubbles have left over."""
    centers = _centers(form).astype(np.float64)
    terms = np.column_stack([np.ones(len(centers)), centers - centers.mean(axis=0)])
    plane, each = terms @ np.linalg.pinv(terms), np.eye(len(centers))
    if form.cells:
        near = np.exp(-np.square(centers[:, None] - centers).sum(axis=2) / _NEARBY**2) - each
        plane += near / near.sum(axis=1, keepdims=True) @ (each - plane)
    return np.asarray(plane, np.float64)


def _dark_share(ink: Gray, box: Box, cell: Box) -> float:
    within = ink[pixels(cell._replace(x=box.x + cell.x, y=box.y + cell.y), -2.8)]
    return np.count_nonzero(within > DARK * 255) / within.size


def _loose(ink: Gray, box: Box, form: Form) -> Whole:
    bare = _bare(form)
    rows, columns = pixels(box)
    area = ink[rows.start : rows.start + len(bare), columns.start : columns.start + bare.shape[1]]
    return np.asarray(
        np.argwhere((area > DARK * 255) & bare) + np.array([rows.start, columns.start])
    )


@cache
def _bare(form: Form) -> NDArray[np.bool_]:
    """Where a form has no print, however blurred."""
    y, x = (np.indices((int(form.height * SCALE), int(form.width * SCALE))) + 0.5) / SCALE
    bare = _off_labels(form, x, y, 1)
    for bubble in form.bubbles:
        bare &= np.hypot(x - bubble.x, y - bubble.y) >= layout.RADIUS + 1.7
    return bare


@cache
def _inner(form: Form) -> list[int]:
    """The bubbles of a grid that have neighbors on every side."""
    centers = _centers(form)
    within = (centers > centers.min(axis=0)) & (centers < centers.max(axis=0))
    return [n for n, inner in enumerate(within.all(axis=1)) if inner]


@cache
def _off_labels_along_rays(form: Form, n: int) -> NDArray[np.bool_]:
    points = _centers(form)[n] / SCALE + _RAYS
    return _off_labels(form, points[..., 1], points[..., 0], 0.3)


def _off_labels(
    form: Form, x: NDArray[np.float64], y: NDArray[np.float64], pad: float
) -> NDArray[np.bool_]:
    off = np.ones(x.shape, bool)
    cells = (cell._replace(height=cell.height + 1) for cell in form.cells)
    for box in (form.title, *cells, *(label.box for label in form.labels)):
        beside = np.abs(x - box.x - box.width / 2) > box.width / 2 + pad
        off &= beside | (np.abs(y - box.y - box.height / 2) > box.height / 2 + pad)
    return off
