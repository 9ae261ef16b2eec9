"""What each page of a batch turns out to be."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from treedrill.scanning import layout
from treedrill.scanning.judging import MAYBE_BLANK, UNSEEN, judge
from treedrill.scanning.layout import Box
from treedrill.scanning.locating import Flat, NotLocated, locate, pixels
from treedrill.scanning.measuring import measure, pale
from treedrill.scanning.pictures import BadPicture, Gray, opened
from treedrill.scanning.sheets import Sheets, Stamp, shape


class Span(NamedTuple):
    """Some of the `total` pages of one file, counted from 0."""

    path: Path
    pages: range
    total: int


@dataclass(frozen=True)
class Skipped:
    """A page or a file that gave no answers. `why` is empty if it is no answer sheet."""

    source: str
    why: str = ""
    foreign: bool = False


@dataclass(frozen=True)
class Scanned:
    """A page that was read: each part's value and doubt, and a crop where one may be needed."""

    source: str
    digest: str
    stamp: Stamp
    readings: dict[str, tuple[str, str]]
    crops: dict[str, str]

    @property
    def is_blank(self) -> bool:
        return set(self.readings.values()) <= {("", ""), ("", MAYBE_BLANK)}


def read_span(sheets: Sheets, scratch: Path, span: Span) -> list[Scanned | Skipped]:
    """Crops are saved in `scratch`, so that a long batch does not fill the memory."""
    cv2.setNumThreads(1)
    try:
        return list(_read_pages(sheets, scratch, span))
    except BadPicture as error:
        return [Skipped(str(span.path), str(error))]


def _read_pages(sheets: Sheets, scratch: Path, span: Span) -> Iterator[Scanned | Skipped]:
    with opened(span.path) as (_, decode):
        for index in span.pages:
            source = f"{span.path}, page {index + 1}" if span.total > 1 else str(span.path)
            try:
                yield _read_page(sheets, scratch, decode(index), source)
            except (BadPicture, NotLocated) as error:
                yield Skipped(source, str(error))
            except cv2.error:
                yield Skipped(source, "its corner squares do not outline a page")


def _read_page(sheets: Sheets, scratch: Path, picture: Gray, source: str) -> Scanned | Skipped:
    if not (flat := locate(picture)):
        return Skipped(source)
    stamp, paper = flat.stamp, f"paper {flat.stamp.code}"
    if not (sheet := sheets.find(stamp)):
        stranger = f"{paper}, for a student who is not in this record"
        return Skipped(source, stranger if stamp.code in sheets.codes else paper, foreign=True)
    page = {str(number): page for number, page in enumerate(sheet.pages(), 1)}.get(stamp.page)
    if page is None or shape(page) != stamp.shape:
        return Skipped(source, f"{paper}, with other parts than this record's", foreign=True)
    measured = [measure(flat.ink, one) for one in page]
    readings = judge(measured, pale(flat.ink))
    # Then the rest may have been found a whole row from their true places.
    if sum(reading.doubt == UNSEEN for reading in readings) > max(1, len(readings) / 3):
        raise NotLocated(f"{paper} is too blurred, bent or covered")
    digest = sha256(np.ascontiguousarray(picture[::4]).data).hexdigest()[:16]
    scanned = Scanned(source, digest, stamp, {}, {})
    for one, reading in zip(measured, readings, strict=True):
        part = one.field.part
        scanned.readings[part] = reading
        # Only the whole batch shows whether an id is in doubt.
        if reading.doubt or part == layout.ID:
            boxes = (layout.NAME_LINE, one.box) if part == layout.ID else (one.box,)
            scanned.crops[part] = f"{digest}-{part}.jpg"
            (scratch / scanned.crops[part]).write_bytes(_crop(flat, boxes))
    return scanned


def _crop(flat: Flat, boxes: tuple[Box, ...]) -> bytes:
    """The boxes one under another, as a JPEG."""
    pieces: list[cv2.typing.MatLike] = [flat.gray[pixels(box, 6)] for box in boxes]
    # A photo's paper is gray.
    pieces = [cv2.convertScaleAbs(one, alpha=250 / max(int(one.max()), 1)) for one in pieces]
    width = max(piece.shape[1] for piece in pieces)
    padded = [
        np.pad(piece, ((0, 0), (0, width - piece.shape[1])), constant_values=255)
        for piece in pieces
    ]
    return cv2.imencode(".jpg", np.vstack(padded), [cv2.IMWRITE_JPEG_QUALITY, 55])[1].tobytes()
