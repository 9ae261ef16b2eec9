"""Figures as image files, named by their content.

Moodle and Canvas keep an SVG file and show it. A PNG costs more than all else in an item, so it is
only for the figures that a question needs in a QTI 2.1 player, of which nothing is known.
"""

import re
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from treedrill.bank.search import per_bank
from treedrill.document import Diagram, Element, Picture
from treedrill.document.html import Html, escaped
from treedrill.figures.lettering import text_width
from treedrill.figures.shapes import SMALL_TEXT
from treedrill.figures.widths import REGULAR
from treedrill.files.saving import save

# Pixels to each of the figure's units. The time to draw it grows with their square.
_ZOOM = 1.5
_ANY_SERIF = "STIX Two Text, Times New Roman, Times, serif"
_ITALIC = re.compile("[ℎ\U0001d434-\U0001d467\U0001d6fc-\U0001d714]")


def image_file(figure: Diagram | Picture, folder: Path, *, raster: bool) -> str:
    """Write the figure in `folder`, unless it is there, and return its file's name."""
    if isinstance(figure, Picture):
        data, suffix = figure.data, figure.suffix
    else:
        # The alt text goes on the `img`, so figures that differ only in that share a file.
        kept = {k: v for k, v in figure.svg.attributes.items() if k not in ("role", "aria-label")}
        # For a script that the bundled font lacks, the student's browser finds a font.
        if raster and _has_glyphs(figure.shapes):
            data, suffix = Html().tagged("svg", kept, figure.shapes).encode(), "png"
        else:
            svg = Element("svg", figure.svg.children, kept)
            data, suffix = _AnyFont().element(svg).encode(), "svg"
    path = folder / f"figure-{sha256(data).hexdigest()[:16]}.{suffix}"
    if not path.exists():
        if isinstance(figure, Diagram) and suffix == "png":
            from treedrill.pdf.typst_engine import png

            data = png(data.decode(), _ZOOM)
        save(path, data)
    return path.name


def _has_glyphs(svg: str) -> bool:
    unusual = set(svg) - REGULAR.keys()
    return not unusual or unusual <= _characters()


@per_bank
def _characters() -> set[str]:
    from fontTools.ttLib import TTFont

    from treedrill.pages.fonts import FACES

    with TTFont(FACES[0].path("ttf")) as opened:
        return set(map(chr, opened.getBestCmap()))


class _AnyFont(Html):
    """An image can load no font, so its text is set in the reader's, and fitted to our widths."""

    def element(self, element: Element) -> str:
        attributes = dict(element.attributes)
        if attributes.get("font-family") == "STIX Two Text, serif":
            attributes["font-family"] = _ANY_SERIF
        match element:
            case Element("text", [str(text)]) if len(text) > 2 and set(text) <= REGULAR.keys():
                size = float(attributes.get("font-size", SMALL_TEXT))
                width = text_width(text, size, attributes.get("font-weight") == "bold")
                attributes |= {"textLength": f"{width:.1f}", "lengthAdjust": "spacingAndGlyphs"}
        return self.tagged(element.tag, attributes, self.write(element.children))

    def text(self, text: str) -> str:
        """Few fonts have Unicode's italic letters."""
        return _ITALIC.sub(
            lambda found: f'<tspan font-style="italic">{normalize("NFKC", found[0])}</tspan>',
            escaped(text),
        )
