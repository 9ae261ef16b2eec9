"""Finds an answer sheet in a picture, reads its stamp, and flattens it."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from treedrill.scanning import layout
from treedrill.scanning.layout import Box
from treedrill.scanning.pictures import Gray
from treedrill.scanning.sheets import Stamp, read_stamp

# A flattened page has this many pixels to a point, and this many points of margin.
SCALE = 2
MARGIN = 16
# Wider than any mark, so that closing over it leaves the bare paper.
_PAPER_WINDOW = 21
_SEARCH_SIDE = 700
# How far, in points, the corners may lie from where one flat page would put them.
_WORST_FIT = 8

Points = NDArray[np.float32]


class NotLocated(Exception):
    """There is an answer sheet in the picture, but it cannot be read. The message says why."""


@dataclass(frozen=True)
class Flat:
    """A page seen from straight above. In `ink`, bare paper is 0 and the print's black is 255."""

    stamp: Stamp
    gray: Gray
    ink: Gray


def pixels(box: Box, pad: float = 0) -> tuple[slice, slice]:
    """The rows and columns of a flattened page that hold this box."""

    def span(start: float, length: float) -> slice:
        ends = (start - pad, start + length + pad)
        return slice(*(max(0, round((end + MARGIN) * SCALE)) for end in ends))

    return span(box.y, box.height), span(box.x, box.width)


def locate(picture: Gray) -> Flat | None:
    """None for a page that is no answer sheet."""
    corners = _corners(picture)
    if len(corners) < len(layout.CORNERS) - 1:
        if len(corners) == 2 or _stamps(picture):
            raise NotLocated("fewer than three of its corner squares can be seen")
        return None
    places = np.concatenate([_outline(list(layout.CORNERS)[n]) for n in corners])
    seen = np.concatenate(list(corners.values()))
    to_picture, _ = cv2.findHomography(places, seen)
    if to_picture is None or _misfit(to_picture, places, seen) > _WORST_FIT * SCALE:
        raise NotLocated("it is folded or bent too far")
    size = ((layout.WIDTH + 2 * MARGIN) * SCALE, (layout.HEIGHT + 2 * MARGIN) * SCALE)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    gray = _bytes(cv2.warpPerspective(picture, to_picture, size, flags=flags, borderValue=(255,)))
    ink = _ink(gray, [list(layout.CORNERS)[n] for n in corners])
    return Flat(_stamp(gray, ink), gray, ink)


def _bytes(array: object) -> Gray:
    return np.asarray(array, np.uint8)


def _outline(box: Box) -> Points:
    x, y, width, height = box
    points = np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
    # A pixel's center has whole coordinates.
    return np.asarray((points + MARGIN) * SCALE - 0.5, np.float32)


def _misfit(to_picture: cv2.typing.MatLike, places: Points, seen: Points) -> float:
    back = cv2.perspectiveTransform(seen[None], np.linalg.pinv(to_picture))[0]
    return float(np.abs(back - places).max())


@cache
def _detector(window: int) -> cv2.aruco.ArucoDetector:
    patterns = (np.array([list(map(int, row)) for row in bits]) for bits in layout.CORNERS.values())
    codes = [cv2.aruco.Dictionary.getByteListFromBits(_bytes(bits)) for bits in patterns]
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 0.05, 0.4
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minDistanceToBorder = 1
    return cv2.aruco.ArucoDetector(cv2.aruco.Dictionary(np.concatenate(codes), 4, 0), settings)


def _corners(picture: Gray) -> dict[int, Points]:
    """The outline of each corner square that is there. A quick look usually finds all four."""
    found: dict[int, Points] = {}
    if min(picture.shape) < _SEARCH_SIDE / 4:
        return found
    quick = max(1, max(picture.shape) // _SEARCH_SIDE)
    for factor, window in ((quick, 21), (max(1, quick - 1), 51)):
        height, width = (length // factor for length in picture.shape)
        whole = picture[: height * factor, : width * factor]
        small = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
        outlines, ids, _ = _detector(window).detectMarkers(small)
        numbers = [] if ids is None else [int(n) for n in ids.ravel()]
        if len(set(numbers)) < len(numbers):
            raise NotLocated("it shows parts of several sheets; take one in each picture")
        for n, outline in zip(numbers, outlines, strict=True):
            if n not in found:
                found[n] = _sharpened(picture, (outline.reshape(4, 2) + 0.5) * factor - 0.5)
        if len(found) == len(layout.CORNERS):
            break
    return found


def _sharpened(picture: Gray, outline: cv2.typing.MatLike) -> Points:
    reach = max(2, round(cv2.arcLength(outline, True) / 4 / 9))
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.05)
    exact = cv2.cornerSubPix(picture, outline.astype(np.float32), (reach, reach), (-1, -1), until)
    return np.asarray(exact, np.float32).reshape(4, 2)


def _ink(gray: Gray, corners: list[Box]) -> Gray:
    """Each pixel against the paper around it, which takes out shadows and tinted paper."""
    small = cv2.resize(gray, None, fx=1 / SCALE, fy=1 / SCALE, interpolation=cv2.INTER_AREA)
    window = np.ones((_PAPER_WINDOW, _PAPER_WINDOW), np.uint8)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, window)
    light = _bytes(cv2.divide(gray, cv2.resize(paper, gray.shape[::-1]), scale=255))
    white = float(np.percentile(light[::11, ::11], 65))
    black = float(np.median([np.percentile(light[pixels(box)], 25) for box in corners]))
    levels = (white - np.arange(256)) * 255 / max(white - black, 1)
    return _bytes(cv2.LUT(light, _bytes(levels.clip(0, 255))))


def _stamp(gray: Gray, ink: Gray) -> Stamp:
    place = pixels(layout.QR_CODE, 9)
    evened = 255 - ink[place]
    for view in (evened, cv2.resize(gray[place], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)):
        if stamps := _stamps(_bytes(view)):
            return stamps[0]
    raise NotLocated("its square code cannot be read")


def _stamps(picture: Gray) -> list[Stamp]:
    codes = zxingcpp.read_barcodes(
        picture, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    )
    return [stamp for code in codes if (stamp := read_stamp(code.text))]
