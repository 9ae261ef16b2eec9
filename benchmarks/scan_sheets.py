"""Simulated students and scanners, for the tests and benchmarks of `treedrill scan`.

It knows a sheet only as a user could: from `sheets.pdf` and `sheets.json`.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator
from PIL import Image

Picture = Any
Bubble = dict[str, Any]
Style = Literal["fill", "scribble", "tick", "cross"]
STYLES: tuple[Style, ...] = ("fill", "scribble", "tick", "cross")
FLAWS = ("faint", "doubled", "half-erased", "crossed-out", "only-written", "circled")
DPI = 200
_SHIFT = 4


@dataclass(frozen=True)
class Hand:
    """`darkness` runs from 0 to 1, `width` is in points, and a pencil has `grain`.

    A hand with `cuttings` uses those: pictures of real marks, 26 points square.
    """

    style: Style = "fill"
    darkness: float = 0.85
    width: float = 1.0
    grain: float = 0.0
    wobble: float = 0.5
    cuttings: tuple[Path, ...] = ()


def any_hand(rng: Generator) -> Hand:
    style = STYLES[rng.choice(4, p=[0.4, 0.3, 0.15, 0.15])]
    wobble = rng.uniform(0.3, 0.8)
    if rng.random() < 0.5:
        return Hand(style, rng.uniform(0.55, 0.8), rng.uniform(1.0, 1.6), 0.15, wobble)
    return Hand(style, rng.uniform(0.7, 0.95), rng.uniform(0.9, 1.4), 0.03, wobble)


class Printed:
    """The sheets of a quiz folder."""

    def __init__(self, folder: Path) -> None:
        self.pages = json.loads((folder / "sheets.json").read_bytes())["pages"]
        self._pdf = (folder / "sheets.pdf").read_bytes()

    def page(self, index: int, rng: Generator, dpi: int = DPI) -> "Page":
        with pdfium.PdfDocument(self._pdf) as document:
            picture = document[index].render(scale=dpi / 72, grayscale=True).to_numpy().copy()
        return Page(self.pages[index], picture.reshape(picture.shape[:2]), dpi / 72, rng)


class Page:
    """A printed page, to be written on."""

    def __init__(self, described: dict[str, Any], picture: Picture, scale: float, rng: Generator):
        self.picture, self.scale, self.rng = picture, scale, rng
        self.boxes = {(box["part"], box["column"]): box for box in described["boxes"]}
        self.parts: dict[str, list[Bubble]] = defaultdict(list)
        for bubble in described["bubbles"]:
            self.parts[bubble["part"]].append(bubble)

    def bubbles(self, part: str, answer: str) -> list[Bubble]:
        """Those that give this answer: letters, a number or id, or points joined by +."""
        own = self.parts[part]
        if "column" in own[0]:
            places = {(one["column"], one["value"]): one for one in own}
            return [places[place] for place in enumerate(answer)]
        values = list(answer) if answer.isalpha() else answer.split("+")
        return [one for one in own if one["value"] in values]

    def answer(self, part: str, answer: str, hand: Hand) -> None:
        for bubble in self.bubbles(part, answer):
            self.mark(bubble, hand)
        self.write(part, answer, hand)

    def write(self, part: str, answer: str, hand: Hand) -> None:
        for column, letter in enumerate(answer if (part, 0) in self.boxes else ""):
            box = self.boxes[part, column]
            layer = self._layer()
            x, y = (len(layer) / 2 + self.scale * (self.rng.normal(0, 0.8) + d) for d in (-4, 5))
            font, width = cv2.FONT_HERSHEY_SIMPLEX, max(1, round(hand.width * self.scale / 2))
            cv2.putText(layer, letter, (round(x), round(y)), font, self.scale * 0.42, (255,), width)
            center = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
            self.press(center, layer / 255, hand)

    def mark(self, bubble: Bubble, hand: Hand) -> None:
        if hand.cuttings:
            cutting = cv2.imread(str(hand.cuttings[self.rng.integers(len(hand.cuttings))]), 0)
            assert cutting is not None
            sized = cv2.resize(cutting, self._layer().shape, interpolation=cv2.INTER_AREA)
            self.press(bubble, 1 - sized / 255, Hand(darkness=1))
        else:
            self.press(bubble, self._shape(bubble["r"], hand), hand)

    def spoil(self, part: str, answer: str, flaw: str, hand: Hand) -> None:
        """Answer in a way that a person should look at."""
        rng, (*others, bubble) = self.rng, self.bubbles(part, answer)
        self.write(part, answer, hand)
        if flaw == "only-written":
            return
        for other in others:
            self.mark(other, hand)
        filled = Hand("fill", hand.darkness, hand.width, hand.grain, hand.wobble)
        shape, r = self._shape(bubble["r"], filled), bubble["r"]
        if flaw == "faint":
            self.press(bubble, shape * rng.uniform(0.2, 0.35), filled)
        elif flaw == "half-erased":
            turn = rng.uniform(0, 2 * np.pi)
            y, x = (np.indices(shape.shape) - len(shape) / 2) / self.scale
            rubbed = 1 / (1 + np.exp(-(x * np.cos(turn) + y * np.sin(turn) + rng.uniform(0, 1.5))))
            self.press(bubble, shape * (1 - rng.uniform(0.8, 0.95) * rubbed), filled)
        elif flaw == "doubled":
            rivals = [
                one
                for one in self.parts[part]
                if one is not bubble and one.get("column") == bubble.get("column")
            ]
            self.mark(bubble, hand)
            self.mark(rivals[rng.integers(len(rivals))], hand)
        elif flaw == "crossed-out":
            self.press(bubble, np.maximum(shape, self._lines(_cross(1.5 * r), hand)), hand)
        elif flaw == "circled":
            turns = np.linspace(0, 6.5, 24)
            ring = 1.55 * r * np.column_stack([np.cos(turns), np.sin(turns)])
            self.press(bubble, self._lines([ring], hand), hand)

    def press(self, at: Bubble, shape: Picture, hand: Hand) -> None:
        half = len(shape) // 2
        x, y = round(at["x"] * self.scale) - half, round(at["y"] * self.scale) - half
        area = self.picture[y : y + len(shape), x : x + len(shape)]
        pressure = hand.darkness * self.rng.uniform(0.88, 1.05)
        ink = shape * (pressure + self.rng.normal(0, hand.grain, shape.shape))
        area[:] = area * (1 - ink.clip(0, 1))

    def _layer(self) -> Picture:
        return np.zeros((2 * round(13 * self.scale),) * 2, np.uint8)

    def _shape(self, r: float, hand: Hand) -> Picture:
        rng = self.rng
        if hand.style == "cross":
            return self._lines(_cross(r * rng.uniform(0.65, 0.95)), hand)
        if hand.style == "tick":
            tick = np.array([(-0.65, -0.05), (-0.15, 0.55), (0.85, -0.95)])
            return self._lines([tick * r * rng.uniform(0.9, 1.15)], hand)
        # To and fro: a fill leaves no gaps between its strokes, and a scribble leaves some.
        reach = r * rng.uniform(0.85, 1.05)
        step = hand.width * (0.35 if hand.style == "fill" else 0.62)
        down = np.arange(-reach + step / 2, reach, step)
        across = np.sqrt(reach**2 - down**2) * (-1) ** np.arange(len(down))
        turn = rng.uniform(0, np.pi)
        turned = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        return self._lines([np.column_stack([across, down]) @ turned], hand)

    def _lines(self, lines: Sequence[Picture], hand: Hand) -> Picture:
        layer, offset = self._layer(), self.rng.normal(0, hand.wobble, 2)
        for line in lines:
            points = (line + offset + self.rng.normal(0, hand.wobble / 2, line.shape)) * self.scale
            fixed = np.rint((points + len(layer) / 2) * 2**_SHIFT).astype(np.int32)
            # Smoothing adds about a pixel to the width.
            width = max(1, round(hand.width * self.scale - 1))
            cv2.polylines(layer, [fixed], False, (255,), width, cv2.LINE_AA, _SHIFT)
        return layer / 255


def _cross(arm: float) -> list[Picture]:
    return [np.array([(-arm, -arm), (arm, arm)]), np.array([(-arm, arm), (arm, -arm)])]


def damaged(picture: Picture, rng: Generator) -> Picture:
    """One corner torn off, or stapled."""
    height, width = picture.shape
    right, low = rng.integers(2, size=2)
    corner, inward = np.array([right * width, low * height]), np.array([1 - 2 * right, 1 - 2 * low])
    point = width / 612
    if rng.random() < 0.5:
        across, down = rng.uniform(70, 130, 2) * point
        tear = corner + inward * np.array([(0, 0), (across, 0), (0, down)])
        shade = int(rng.choice([30, 255]))
        return cv2.fillPoly(picture.copy(), [tear.astype(np.int32)], (shade,))
    staple = corner + inward * (np.array([(30, 58), (58, 30)]) + rng.normal(0, 5, 2)) * point
    return cv2.polylines(picture.copy(), [staple.astype(np.int32)], False, (40,), round(2 * point))


def turned(picture: Picture, degrees: float, size: float, dpi: int) -> Picture:
    """As a feeder takes it: askew, perhaps shrunk to fit, and at its own resolution."""
    height, width = picture.shape
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, size)
    askew = cv2.warpAffine(picture, move, (width, height), borderValue=(255,))
    zoom = dpi / DPI
    return cv2.resize(askew, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def noisy(picture: Picture, rng: Generator, blur: float, noise: float) -> Picture:
    grain = np.empty(picture.shape, np.int16)
    cv2.setRNGSeed(int(rng.integers(2**31)))
    cv2.randn(grain, np.zeros(1), np.full(1, noise))
    return cv2.add(cv2.GaussianBlur(picture, (0, 0), blur), grain, dtype=cv2.CV_8U)


def jpeg(picture: Picture, quality: int) -> Picture:
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)


def scanner(picture: Picture, rng: Generator) -> Picture:
    dpi = int(rng.choice([150, 200, 300]))
    fed = turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), dpi)
    toned = cv2.convertScaleAbs(fed, alpha=rng.uniform(0.8, 0.92), beta=rng.uniform(10, 25))
    return jpeg(noisy(toned, rng, 0.6, 3), int(rng.integers(60, 90)))


def copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white, with specks of dust."""
    fed = turned(picture, rng.uniform(-3, 3), rng.uniform(0.88, 1), int(rng.choice([200, 300])))
    cut = np.where(noisy(fed, rng, 0.6, 8) > rng.uniform(150, 190), 255, 0).astype(np.uint8)
    for x, y in rng.integers(0, cut.shape[::-1], (150, 2)):
        cut[y : y + 2, x : x + 2] = 0
    return cut


def phone(picture: Picture, rng: Generator, tilt: float = 0.06, curl: float = 2.0) -> Picture:
    """On a desk, in perspective, a little curled, and partly in shadow."""
    height, width = picture.shape
    size: Picture = np.array([1800, 2400])
    flat = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    placed = (flat - (width / 2, height / 2)) * rng.uniform(0.72, 0.86) * size[1] / height
    placed = placed + size / 2 + rng.uniform(-tilt, tilt, (4, 2)) * size
    view = cv2.getPerspectiveTransform(placed.astype(np.float32), flat)
    coarse = np.dstack(np.meshgrid(*(np.arange(0.5, n / 20) * 20 - 0.5 for n in size)))
    where = cv2.perspectiveTransform(coarse.astype(np.float32), view)
    bend = np.sin(where[..., ::-1] / (height, width) * np.pi + rng.uniform(0, 1, 2))
    where = cv2.resize((where + bend * rng.uniform(-curl, curl, 2) * DPI / 72).astype("f4"), size)
    desk = (int(rng.integers(40, 200)),)
    seen = cv2.remap(picture, where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderValue=desk)
    turn = rng.uniform(0, 2 * np.pi)
    along = (coarse - size * rng.uniform(0.3, 0.7, 2)) @ (np.cos(turn), np.sin(turn))
    shadow = rng.uniform(0.2, 0.5) * (1 + np.tanh(along / rng.uniform(15, 200))) / 2
    light = (rng.uniform(0.75, 0.95) - coarse[..., 1] / size[1] * 0.1) * (1 - shadow)
    lit = cv2.multiply(seen, cv2.resize((light * 255).astype(np.uint8), size), scale=1 / 255)
    return jpeg(noisy(lit, rng, rng.uniform(0.6, 1.2), 4), int(rng.integers(65, 92)))


def dithering_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white, with gray as scattered dots."""
    dpi = int(rng.choice([150, 200, 300]))
    fed = turned(picture, rng.uniform(-5, 5), rng.uniform(0.8, 1), dpi)
    whitened = cv2.convertScaleAbs(noisy(fed, rng, 0.5, 4), alpha=1.06)
    return np.asarray(Image.fromarray(whitened).convert("1").convert("L"))


def worn_feeder(picture: Picture, rng: Generator) -> Picture:
    """Tinted paper, with print that shows through from the back, fed at an uneven speed."""
    height, width = picture.shape
    back = cv2.GaussianBlur(picture[::-1, ::-1], (0, 0), 3)
    through = rng.uniform(0.02, 0.07)
    both = cv2.multiply(
        picture, cv2.convertScaleAbs(back, None, through, 255 * (1 - through)), scale=1 / 255
    )
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    down += np.sin(down[:, :1] / rng.uniform(200, 500)) * np.float32(rng.uniform(1, 5))
    slipped = cv2.remap(both, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    fed = turned(slipped, rng.uniform(-6, 6), rng.uniform(0.8, 0.95), 150)
    tones = (np.arange(256) / 255) ** rng.uniform(0.75, 1.4) * rng.uniform(190, 250)
    return jpeg(noisy(cv2.LUT(fed, tones.astype(np.uint8)), rng, 0.5, 5), int(rng.integers(35, 70)))


def shaky_phone(picture: Picture, rng: Generator) -> Picture:
    """More tilt and curl, a bulging lens, dark edges, and a hand that moves."""
    seen = phone(picture, rng, tilt=0.08, curl=3)
    height, width = seen.shape
    lens = np.array([[height, 0, width / 2], [0, height, height / 2], [0, 0, 1]])
    bulged = cv2.undistort(seen, lens, np.array([rng.uniform(-0.04, 0.04), 0, 0, 0]))
    shake = np.zeros((5, 5), np.float32)
    reach = rng.integers(-2, 3, 2)
    cv2.line(shake, (2, 2), tuple(map(int, 2 + reach)), (1,))
    edges = np.outer(*(1 - 0.25 * np.linspace(-1, 1, n, dtype="f4") ** 2 for n in seen.shape))
    return jpeg((cv2.filter2D(bulged, -1, shake / shake.sum()) * edges).astype(np.uint8), 80)


def scanning_app(picture: Picture, rng: Generator) -> Picture:
    """A photo at any angle, which an app has whitened and sharpened."""
    wide = np.pad(phone(picture, rng, tilt=0.04), ((100, 100), (400, 400)), mode="edge")
    seen = turned(wide, rng.uniform(-30, 30), 0.95, DPI)
    paper = cv2.blur(cv2.dilate(cv2.blur(seen, (5, 5)), np.ones((61, 61), np.uint8)), (61, 61))
    white = cv2.divide(seen, paper, scale=rng.uniform(255, 285))
    return jpeg(cv2.addWeighted(white, 1.7, cv2.GaussianBlur(white, (0, 0), 2), -0.7, 0), 75)


def halftone_copier(picture: Picture, rng: Generator) -> Picture:
    """Black and white at 300 or 400 dpi, with gray as a regular screen of dots."""
    fed = turned(picture, rng.uniform(-8, 8), rng.uniform(0.78, 0.92), int(rng.choice([300, 400])))
    bayer = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
    screen = np.tile((40 + 12 * bayer).astype(np.uint8), [n // 4 + 1 for n in fed.shape])
    return cv2.compare(noisy(fed, rng, 0.8, 5), screen[: len(fed), : fed.shape[1]], cv2.CMP_GT)


def copy_of_a_copy(picture: Picture, rng: Generator) -> Picture:
    """Lines grow or thin, the page is stretched and sheared, and the toner is blotchy."""
    height, width = picture.shape
    spread = (cv2.erode, cv2.dilate)[rng.integers(2)](picture, np.ones((2, 2), np.uint8))
    copied = cv2.addWeighted(picture, 0.4, spread, 0.6, 0)
    bend = np.eye(2) * rng.uniform(0.85, 0.95, 2) + rng.uniform(-0.025, 0.025, (2, 2))
    move = np.column_stack([bend, (np.eye(2) - bend) @ (width / 2, height / 2)])
    moved = cv2.warpAffine(copied, move, (width, height), borderValue=(255,))
    blotches = rng.integers(225, 250, (30, 24), np.uint8)
    toner = cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC)
    fed = turned(cv2.multiply(moved, toner, scale=1 / 255), 0, 1, int(rng.choice([150, 240])))
    return jpeg(noisy(fed, rng, 0.7, 4), int(rng.integers(50, 85)))


def creased_photo(picture: Picture, rng: Generator) -> Picture:
    """Folded once and opened again: the halves meet at an angle, and catch the light unevenly."""
    height, width = picture.shape
    across, down = np.meshgrid(np.arange(width, dtype="f4"), np.arange(height, dtype="f4"))
    beyond = down[:, :1] - np.float32(height * rng.uniform(0.3, 0.6))
    across += np.abs(beyond) * np.float32(rng.uniform(-0.008, 0.008))
    down += np.abs(beyond) * np.float32(rng.uniform(-0.008, 0.008))
    opened = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderValue=(255,))
    light = 1 - rng.uniform(0.05, 0.15) * (beyond > 0) - 0.12 * np.exp(-((beyond / 3) ** 2))
    return phone((opened * light).astype(np.uint8), rng, curl=1)


def dim_photo(picture: Picture, rng: Generator) -> Picture:
    """Little light, a lamp's sheen, one end out of focus, and grain that the phone smears."""
    seen = phone(picture, rng, tilt=0.05)
    height, width = seen.shape
    far = np.linspace(0, 1, height, dtype="f4")[:, None]
    focused = seen * (1 - far) + cv2.GaussianBlur(seen, (0, 0), rng.uniform(0.8, 1.6)) * far
    spot = (np.exp(-(((np.arange(n) / n - rng.random()) / 0.2) ** 2)) for n in (height, width))
    lit = focused * rng.uniform(0.4, 0.65) + np.outer(*spot).astype("f4") * rng.uniform(10, 40)
    return jpeg(cv2.medianBlur(noisy(lit.astype(np.uint8), rng, 0.3, 5), 3), 85)


Device = Callable[[Picture, Generator], Picture]
DEVICES: dict[str, Device] = {
    "scanner": scanner,
    "copier": copier,
    "phone": phone,
    "dithering copier": dithering_copier,
    "worn feeder": worn_feeder,
    "shaky phone": shaky_phone,
    "scanning app": scanning_app,
}
# The reader was not tuned on these, except that its rule for traces was on the halftone copier.
HELD_OUT: dict[str, Device] = {
    "halftone copier": halftone_copier,
    "copy of a copy": copy_of_a_copy,
    "creased photo": creased_photo,
    "dim photo": dim_photo,
}


def captured(picture: Picture, device: Device, rng: Generator) -> Picture:
    """Any way up, and one time in four with a damaged corner."""
    seen = device(damaged(picture, rng) if rng.random() < 0.25 else picture, rng)
    return np.ascontiguousarray(np.rot90(seen, int(rng.integers(4))))
