"""Figures as image files, named by their content.

A figure that a question needs is a PNG, which looks the same on every screen. Drawing one costs
more than all else in an item, so the many figures of the solutions stay SVG.
"""

import re
import unicodedata
from functools import cache
from hashlib import sha256
from pathlib import Path

from treedrill.figures.widths import REGULAR
from treedrill.pages.fonts import FACES
from treedrill.saving import save

# Pixels to each of the figure's units. The time to draw it grows with their square.
_ZOOM = 1.5
_ALT = re.compile(r' role="img" aria-label="[^"]*"')
_ITALIC = re.compile("[ℎ\U0001d434-\U0001d467\U0001d6fc-\U0001d714]")


def image_file(svg: str, folder: Path, *, raster: bool) -> str:
    """Write the figure in `folder`, unless it is there, and return its file's name."""
    svg = _ALT.sub("", svg)
    # For a script that the bundled font lacks, the student's browser finds a font.
    raster = raster and _has_glyphs(svg)
    name = f"figure-{sha256(svg.encode()).hexdigest()[:16]}.{'png' if raster else 'svg'}"
    if not (folder / name).exists():
        save(folder / name, _png(svg) if raster else _for_any_font(svg))
    return name


def _fonts() -> list[str]:
    return [str(face.path("ttf")) for face in FACES[:2]]


def _has_glyphs(svg: str) -> bool:
    unusual = set(svg) - REGULAR.keys()
    return not unusual or unusual <= _characters(_fonts()[0])


@cache
def _characters(font: str) -> set[str]:
    from fontTools.ttLib import TTFont

    with TTFont(font) as opened:
        return set(map(chr, opened.getBestCmap()))


def _png(svg: str) -> bytes:
    from resvg_py import svg_to_bytes

    return bytes(
        svg_to_bytes(
            svg, background="white", zoom=_ZOOM, font_files=_fonts(), skip_system_fonts=True
        )
    )


def _for_any_font(svg: str) -> str:
    """An image can load no font, so it asks for Times, which is a little narrower than ours."""
    svg = svg.replace("STIX Two Text, serif", "STIX Two Text, Times New Roman, Times, serif", 1)
    return _ITALIC.sub(
        lambda found: (
            f'<tspan font-style="italic">{unicodedata.normalize("NFKC", found[0])}</tspan>'
        ),
        svg,
    )
