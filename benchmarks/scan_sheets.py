"""Simulated students, for the tests and benchmarks of `treedrill scan`.

It knows a sheet only as a user could: from `sheets.pdf` and `sheets.json`.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.random import Generator

Picture = Any
Bubble = dict[str, Any]
# Each style, and how many hands in a hundred have it.
STYLES = {"fill": 18, "scribble": 14, "tick": 10, "cross": 12, "spiral": 6, "blot": 6, "swoosh": 5}
STYLES |= {"hatch": 5, "star": 5, "loops": 5, "outlined": 4, "retraced": 6, "petals": 4}
FLAWS = (
    *("faint", "faint-stroke", "doubled", "half-erased", "crossed-out", "only-written", "circled"),
    *("struck", "scrawled", "dotted", "beside", "overruled", "slashed", "moved", "whited-out"),
    *("smeared", "underlined", "rubbed-out", "boxed", "canceled", "dragged"),
)
# The reader was not tuned on these. Once it has been, they belong above.
HELD_OUT_STYLES = ("oval", "left-handed", "bowed")
HELD_OUT_FLAWS = ("halved", "begun", "queried", "starred")
# Nobody can say what these mean, so any reading without a doubt is a misread.
MEANINGLESS = (
    *("doubled", "half-erased", "crossed-out", "struck", "scrawled", "overruled", "slashed"),
    *("rubbed-out", "canceled", "halved", "starred"),
)
DPI = 200
_SHIFT = 4


@dataclass(frozen=True)
class Hand:
    """`darkness` runs from 0 to 1, `width` is in points, and a pencil has `grain`.

    A hand with `cuttings` uses those: pictures of real marks, 26 points square.
    """

    style: str = "fill"
    darkness: float = 0.85
    width: float = 1.0
    grain: float = 0.0
    wobble: float = 0.5
    cuttings: tuple[Path, ...] = ()


def any_hand(rng: Generator, held_out: bool = False) -> Hand:
    style = str(rng.choice(list(STYLES), p=np.array(list(STYLES.values())) / 100))
    if held_out and rng.random() < 0.4:
        style = str(rng.choice(HELD_OUT_STYLES))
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
        filled = replace(hand, style="fill")
        shape, r = self._shape(bubble["r"], filled), bubble["r"]
        column = (one for one in self.parts[part] if one.get("column") == bubble.get("column"))
        rivals = [one for one in column if one is not bubble]
        rival = rivals[rng.integers(len(rivals))]
        if flaw == "faint":
            self.press(bubble, shape * rng.uniform(0.2, 0.35), filled)
        elif flaw == "faint-stroke":
            self.press(bubble, self._shape(r, hand) * rng.uniform(0.25, 0.4), hand)
        elif flaw == "half-erased":
            turn = rng.uniform(0, 2 * np.pi)
            y, x = (np.indices(shape.shape) - len(shape) / 2) / self.scale
            rubbed = 1 / (1 + np.exp(-(x * np.cos(turn) + y * np.sin(turn) + rng.uniform(0, 1.5))))
            self.press(bubble, shape * (1 - rng.uniform(0.8, 0.95) * rubbed), filled)
        elif flaw == "doubled":
            self.mark(bubble, hand)
            self.mark(rival, hand)
        elif flaw == "crossed-out":
            self.press(bubble, np.maximum(shape, self._lines(_cross(1.5 * r), hand)), hand)
        elif flaw in ("circled", "overruled"):
            if flaw == "overruled":
                self.mark(rival, hand)
            turns = np.linspace(0, 6.5, 24)
            ring = 1.55 * r * np.column_stack([np.cos(turns), np.sin(turns)])
            self.press(bubble, self._lines([ring], hand), hand)
        elif flaw in ("struck", "scrawled"):
            zigzag = np.column_stack([(-1) ** np.arange(6), np.linspace(-0.7, 0.7, 6)])
            line = 1.6 * zigzag if flaw == "scrawled" else np.array([(-2, 0), (2, 0)])
            self.press(bubble, shape, hand)
            self.press(bubble, self._lines([line * r @ _any_turn(rng)], hand), hand)
        elif flaw == "dotted":
            self.press(bubble, self._shape(r * rng.uniform(0.25, 0.4), filled), hand)
        elif flaw == "beside":
            x, y = np.array([r * rng.uniform(0.9, 1.3), 0]) @ _any_turn(rng)
            self.mark(bubble | {"x": bubble["x"] + x, "y": bubble["y"] + y}, hand)
        elif flaw == "slashed":
            pair = np.array([[(-1.8, y), (1.8, y)] for y in (-0.35, 0.35)]) * r @ _any_turn(rng)
            self.press(bubble, np.maximum(shape, self._lines(list(pair), hand)), hand)
        elif flaw == "moved":
            self.press(rival, self._shape(r, hand) * rng.uniform(0.1, 0.5), hand)
            self.mark(bubble, hand)
        elif flaw == "whited-out":
            self.mark(rival, hand)
            center = tuple(round((rival[key] + rng.normal(0, 1)) * self.scale) for key in "xy")
            cv2.circle(self.picture, center, round(r * rng.uniform(0.9, 1.3) * self.scale), 250, -1)
            self.mark(bubble, hand)
        elif flaw == "smeared":
            smear = cv2.blur(self._shape(r, hand), (round(4 * r * self.scale), 3))
            self.press(bubble, smear * rng.uniform(0.3, 0.6), hand)
            self.mark(bubble, hand)
        elif flaw == "underlined":
            self.press(bubble, self._lines([np.array([(-2.2, 1.3), (1, 1.3)]) * r], hand), hand)
        elif flaw == "rubbed-out":
            patches = cv2.resize(rng.uniform(0.05, 0.45, (9, 9)), shape.shape)
            self.press(bubble, cv2.blur(shape, (5, 5)) * patches, filled)
        elif flaw == "boxed":
            square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * 1.35 * r
            self.press(bubble, self._lines([square], hand), hand)
        elif flaw == "canceled":
            along = np.linspace(-2.1, 2.1, 20)
            wave = np.column_stack([along, 0.5 * np.sin(along * 4)]) * r @ _any_turn(rng)
            self.press(bubble, np.maximum(shape, self._lines([wave], hand)), hand)
        elif flaw == "dragged":
            self.mark(bubble, hand)
            trail = np.array([(0, 0), (2.2 * r, 0)]) @ _any_turn(rng)
            self.press(bubble, self._lines([trail], hand) * rng.uniform(0.3, 0.8), hand)
        elif flaw in ("halved", "begun"):
            half = np.arange(len(shape)) < len(shape) / 2 + rng.uniform(-1, 0) * self.scale
            self.press(rival, np.rot90(self._shape(r, filled) * half, int(rng.integers(4))), hand)
            if flaw == "halved":
                self.press(bubble, np.rot90(shape * half, int(rng.integers(4))), hand)
            else:
                self.mark(bubble, hand)
        elif flaw == "queried":
            hook = np.array([(-0.5, -0.6), (0, -1), (0.5, -0.6), (0, 0), (0, 0.5)])
            dot = np.array([(0, 0.9), (0.05, 0.95)])
            self.press(bubble, self._lines([hook * r, dot * r], hand), hand)
        elif flaw == "starred":
            arms = [np.array([(-1.9 * r, 0), (1.9 * r, 0)]) @ _any_turn(rng) for _ in range(3)]
            self.press(bubble, np.maximum(shape, self._lines(arms, hand)), hand)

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
        if hand.style == "oval":
            down = np.arange(-0.95, 1, hand.width * 0.4 / r)
            across = np.sqrt(1 - down**2) * (-1) ** np.arange(len(down))
            oval = np.column_stack([across * rng.uniform(1, 1.15), down * rng.uniform(0.75, 0.9)])
            return self._lines([oval * r @ _any_turn(rng)], hand)
        if hand.style == "left-handed":
            tick = np.array([(0.6, 0), (0.2, 0.6), (-0.8, -0.9)])
            return self._lines([tick * r * rng.uniform(0.9, 1.2)], hand)
        if hand.style == "bowed":
            along = np.linspace(-1, 1, 9) * rng.uniform(0.7, 0.95)
            bow = np.column_stack([along, along + 0.25 * along**2 - 0.1]) * r
            return self._lines([bow, bow * (-1, 1)], replace(hand, wobble=hand.wobble * 0.7))
        if hand.style == "outlined":
            turns = np.linspace(0, 6.5, 24)
            edge = self._lines([0.9 * r * np.column_stack([np.cos(turns), np.sin(turns)])], hand)
            return np.maximum(edge, 0.8 * self._shape(r, replace(hand, style="scribble")))
        if hand.style == "retraced":
            return np.maximum(*(self._shape(r, replace(hand, style="cross")) for _ in "ab"))
        if hand.style == "petals":
            turns = np.arange(22) * (np.pi - 0.16) + rng.uniform(0, 7)
            ends = (
                r * rng.uniform(0.8, 1, (22, 1)) * np.column_stack([np.cos(turns), np.sin(turns)])
            )
            return self._lines([ends], hand)
        if hand.style == "hatch":
            return np.maximum(*(self._shape(r, replace(hand, style="scribble")) for _ in "ab"))
        if hand.style == "star":
            upright = np.array([(0, -r), (0, r)]) * rng.uniform(0.7, 1)
            return self._lines([*_cross(r * rng.uniform(0.55, 0.7)), upright], hand)
        if hand.style == "loops":
            turns = np.linspace(0, 44, 140)
            out = r * (0.5 + 0.42 * np.sin(turns / rng.uniform(4, 7)))
            loops = out[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
            return self._lines([loops], hand)
        if hand.style == "swoosh":
            along = np.linspace(0, 1, 12)[:, None]
            tail = (1 - along) ** 2 * (-0.2, 0.6) + 2 * along * (1 - along) * (0.1, -0.3)
            swoosh = np.vstack([(-0.6, 0.05), tail + along**2 * (1.1, -1.0)])
            return self._lines([swoosh * r], replace(hand, wobble=hand.wobble / 2))
        if hand.style == "spiral":
            out = np.linspace(0, r * rng.uniform(0.8, 1), 90)
            turns = out / hand.width * rng.uniform(5, 7) + rng.uniform(0, 7)
            spiral = out[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
            return self._lines([spiral], hand)
        if hand.style == "blot":
            dab = np.array([(-r, 0), (r, 0)]) * rng.uniform(0.1, 0.35) @ _any_turn(rng)
            felt = self._lines([dab], replace(hand, width=r * rng.uniform(1.4, 1.8)))
            return cv2.GaussianBlur(felt, (0, 0), 0.4 * self.scale)
        # To and fro: a fill leaves no gaps between its strokes, and a scribble leaves some.
        reach = r * rng.uniform(0.85, 1.05)
        step = hand.width * (0.35 if hand.style == "fill" else 0.62)
        down = np.arange(-reach + step / 2, reach, step)
        across = np.sqrt(reach**2 - down**2) * (-1) ** np.arange(len(down))
        return self._lines([np.column_stack([across, down]) @ _any_turn(rng)], hand)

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


def _any_turn(rng: Generator) -> Picture:
    turn = rng.uniform(0, 2 * np.pi)
    return np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
