"""Figures as image files, named by their content.

Moodle and Canvas keep an SVG file and show it. A PNG costs more than all else in an item, so it is
only for the figures that a question needs in a QTI 2.1 player, of which nothing is known.
"""

import re
from functools import cache
from hashlib import sha256
from html import unescape
from pathlib import Path
from unicodedata import normalize

from treedrill.figures.lettering import text_width
from treedrill.figures.shapes import SMALL_TEXT
from treedrill.figures.widths import REGULAR
from treedrill.files.saving import save
from treedrill.pages.fonts import FACES
from treedrill.pdf.typst_engine import png

# Pixels to each of the figure's units. The time to draw it grows with their square.
_ZOOM = 1.5
_ALT = re.compile(r' role="img" aria-label="[^"]*"')
_LABEL = re.compile("<text([^>]*)>([^<]*)</text>")
_ITALIC = re.compile("[ℎ\U0001d434-\U0001d467\U0001d6fc-\U0001d714]")


def image_file(svg: str, folder: Path, *, raster: bool) -> str:
    """Write the figure in `folder`, unless it is there, and return its file's name."""
    svg = _ALT.sub("", svg)
    # For a script that the bundled font lacks, the student's browser finds a font.
    raster = raster and _has_glyphs(svg)
    name = f"figure-{sha256(svg.encode()).hexdigest()[:16]}.{'png' if raster else 'svg'}"
    if not (folder / name).exists():
        save(folder / name, png(svg, _ZOOM) if raster else _for_any_font(svg))
    return name


def _has_glyphs(svg: str) -> bool:
    unusual = set(svg) - REGULAR.keys()
    return not unusual or unusual <= _characters(FACES[0].path("ttf"))


@cache
def _characters(font: Path) -> set[str]:
    from fontTools.ttLib import TTFont

    with TTFont(font) as opened:
        return set(map(chr, opened.getBestCmap()))


def _for_any_font(svg: str) -> str:
    """An image can load no font, so its text is set in the reader's, and fitted to our widths."""
    svg = svg.replace("STIX Two Text, serif", "STIX Two Text, Times New Roman, Times, serif", 1)
    return _LABEL.sub(_fitted, svg)


def _fitted(label: re.Match[str]) -> str:
    attributes, text = label[1], unescape(label[2])
    if len(text) > 2 and set(text) <= REGULAR.keys():
        size = re.search('font-size="([^"]*)"', attributes)
        width = text_width(text, float(size[1]) if size else SMALL_TEXT, '"bold"' in attributes)
        attributes += f' textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    # Few fonts have Unicode's italic letters.
    italic = _ITALIC.sub(
        lambda found: f'<tspan font-style="italic">{normalize("NFKC", found[0])}</tspan>', label[2]
    )
    return f"<text{attributes}>{italic}</text>"
