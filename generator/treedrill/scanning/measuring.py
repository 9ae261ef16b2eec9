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

_DOWN, _ACROSS = np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1]
_FROM_CENTER = np.hypot(_DOWN, _ACROSS)
INSIDE = _FROM_CENTER <= _INSIDE_RADIUS
_ON_RING = np.abs(_FROM_CENTER - _RING) <= 1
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

    `inside` holds the pixels of `INSIDE`. `ring` is the ink on the faintest part of the ring.
    `written` is the share of each cell that is dark. `stray` holds the x and y, on the
    form, of each dark pixel that is neither print nor in a bubble.
    """

    field: Field
    box: Box
    inside: Floats
    ring: Floats
    written: list[float]
    stray: Floats


def measure(ink: Gray, field: Field) -> Measured:
    form = field.form
    origin = (np.array([field.y, field.x]) + MARGIN) * SCALE - 0.5
    centers = np.rint(_centers(form) + origin).astype(np.intp)
    moved = _form_shift(ink, centers)
    centers += moved
    scores = _patches(ink, centers, _HALF).reshape(len(centers), -1) @ _NUDGED_FILTERS
    nudges = _agreed(_NUDGES[scores.argmax(axis=1)], form)
    patches = _patches(ink, centers + nudges, _HALF).reshape(len(centers), -1)
    down, across = moved / SCALE
    box = field.box._replace(x=field.x + across, y=field.y + down)
    # A gap of an eighth may be the copier's doing, and one of a quarter is not.
    ring = np.sort(patches @ _ARCS / 255, axis=1)[:, 1].astype(np.float32)
    inside = np.asarray(patches[:, INSIDE.ravel()] / np.float32(255), np.float32)
    written = [_dark_share(ink, box, cell) for cell in form.cells]
    return Measured(field, box, inside, ring, written, _stray(ink, box, form))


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


def _stray(ink: Gray, box: Box, form: Form) -> Floats:
    bare = _bare(form)
    rows, columns = pixels(box)
    area = ink[rows.start : rows.start + len(bare), columns.start : columns.start + bare.shape[1]]
    spots = cv2.findNonZero(((area > DARK * 255) & bare).view(np.uint8))
    return (
        np.zeros((0, 2), np.float32) if spots is None else spots.reshape(-1, 2) / np.float32(SCALE)
    )


@cache
def _bare(form: Form) -> NDArray[np.bool_]:
    """Where a form has no print, nor the ink of a bubble that was filled a little too widely."""
    y, x = (np.indices((int(form.height * SCALE), int(form.width * SCALE))) + 0.5) / SCALE
    printed = np.zeros(x.shape, bool)
    for bubble in form.bubbles:
        printed |= np.hypot(x - bubble.x, y - bubble.y) < layout.RADIUS + 2
    for box in (form.title, *form.cells, *(label.box for label in form.labels)):
        beside = np.abs(x - box.x - box.width / 2) < box.width / 2 + 1.5
        printed |= beside & (np.abs(y - box.y - box.height / 2) < box.height / 2 + 1.5)
    return ~printed
