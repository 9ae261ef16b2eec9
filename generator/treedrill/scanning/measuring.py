"""How much ink is in and around each bubble of a flattened page.

Paper curls and lenses bend, so the corners place a bubble only roughly. Each form, and then each
bubble, is found again by its printed ring. A ring that is not there shows a tear, a thumb or glare.
"""

from dataclasses import dataclass
from functools import cache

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
_HALF, _FORM_REACH, _BUBBLE_REACH = 16, 12, 2
_RING = layout.RADIUS * SCALE
_INSIDE_RADIUS = _RING - 3.2
# Ink darker than this share of black is a stroke of a pen or pencil, not a smudge.
DARK = 0.25
# Rays that leave a bubble: their directions, and the points from its center at which they are read.
TURNS = np.arange(48) * np.pi / 24
ALONG = layout.RADIUS + np.arange(1.5, 5.1, 0.5)
_RAYS = np.stack([np.outer(np.sin(TURNS), ALONG), np.outer(np.cos(TURNS), ALONG)], axis=-1)
# How far, in points, a scan spreads a ring or a mark.
_SPREAD = 1.4

_DOWN, _ACROSS = np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1]
_FROM_CENTER = np.hypot(_DOWN, _ACROSS)
INSIDE = _FROM_CENTER <= _INSIDE_RADIUS
_ON_RING = np.abs(_FROM_CENTER - _RING) <= 1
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
    the ring. `written` is the share of each cell that is dark. `stray` is the area, in square
    points, of the ink that is neither print nor in a bubble.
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
    stray: float

    def reach(self, n: int, level: float, marked: list[int]) -> Floats:
        """How far past its ring a bubble's mark runs along each ray, unbroken and this dark."""
        y, x = (self.centers[n] + _RAYS * SCALE).astype(np.float32).transpose(2, 0, 1)
        inked = cv2.remap(self.page, x, y, cv2.INTER_LINEAR) > level * 255
        seen = _unprinted_rays(self.field.form, n)
        for other in (self.centers[one] for one in marked if one != n):
            seen = seen & (np.hypot(y - other[0], x - other[1]) > _RING + 2 * _SPREAD * SCALE)
        unbroken = np.logical_and.accumulate(inked | ~seen, axis=1)
        return np.asarray(((ALONG - layout.RADIUS) * (unbroken & seen)).max(axis=1), np.float32)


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
    stray = _stray(ink, box, form)
    return Measured(field, box, ink, centers, patches, inside, shade, ring, written, stray)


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
    """The plane through the bubbles' own best places, less those that a mark has led astray."""
    terms, solver = _plane(form)
    fitted = terms @ (solver @ nudges)
    for _ in range(2):
        fitted = terms @ (solver @ (fitted + (nudges - fitted).clip(-0.7, 0.7)))
    return np.asarray(np.rint(fitted.clip(-_BUBBLE_REACH - 1, _BUBBLE_REACH + 1)), np.intp)


@cache
def _plane(form: Form) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    centers = _centers(form).astype(np.float64)
    terms = np.column_stack([np.ones(len(centers)), centers - centers.mean(axis=0)])
    return terms, np.asarray(np.linalg.pinv(terms), np.float64)


def _dark_share(ink: Gray, box: Box, cell: Box) -> float:
    within = ink[pixels(cell._replace(x=box.x + cell.x, y=box.y + cell.y), -2.8)]
    return np.count_nonzero(within > DARK * 255) / within.size


def _stray(ink: Gray, box: Box, form: Form) -> float:
    bare = _bare(form)
    rows, columns = pixels(box)
    area = ink[rows.start : rows.start + len(bare), columns.start : columns.start + bare.shape[1]]
    return np.count_nonzero((area > DARK * 255) & bare) / SCALE**2


@cache
def _bare(form: Form) -> NDArray[np.bool_]:
    """Where a form has no print, nor the ink of a bubble that was filled a little too widely."""
    y, x = (np.indices((int(form.height * SCALE), int(form.width * SCALE))) + 0.5) / SCALE
    bare = _off_labels(form, x, y, 1.5)
    for bubble in form.bubbles:
        bare &= np.hypot(x - bubble.x, y - bubble.y) >= layout.RADIUS + 2
    return bare


@cache
def _unprinted_rays(form: Form, n: int) -> NDArray[np.bool_]:
    points = _centers(form)[n] / SCALE + _RAYS
    away = np.linalg.norm(points[:, :, None] - _centers(form) / SCALE, axis=-1)
    off_rings = (np.abs(away - layout.RADIUS) > _SPREAD).all(axis=-1)
    return np.asarray(off_rings & _off_labels(form, points[..., 1], points[..., 0], 0.3))


def _off_labels(
    form: Form, x: NDArray[np.float64], y: NDArray[np.float64], pad: float
) -> NDArray[np.bool_]:
    off = np.ones(x.shape, bool)
    cells = (cell._replace(height=cell.height + _SPREAD) for cell in form.cells)
    for box in (form.title, *cells, *(label.box for label in form.labels)):
        beside = np.abs(x - box.x - box.width / 2) > box.width / 2 + pad
        off &= beside | (np.abs(y - box.y - box.height / 2) > box.height / 2 + pad)
    return off
