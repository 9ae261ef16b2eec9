"""The tree as an LMS takes it: HTML styled inline with `\\( \\)`, or QTI 2.1's XHTML."""

import re
from functools import lru_cache
from pathlib import Path

from treedrill.bank.search import per_bank
from treedrill.document import Diagram, Element, Formula, Picture
from treedrill.document.html import Html, escaped
from treedrill.document.parsing import NOT_XML
from treedrill.lms.images import image_file
from treedrill.lms.items import words
from treedrill.lms.mathjax import formula as mathjax
from treedrill.maths.digits import roman
from treedrill.maths.web import mathml

_ACTIVE = re.compile(r"[\\{}]|\$(?=\$|\Z)|@(?=@|\Z)")
# MathJax reads the page after entities are decoded, so only an invisible word joiner keeps it
# from a user's \( or $$. Moodle reads the source, for cloze fields and for tags between braces.
_INERT = {"\\": "&#92;\u2060", "{": "&#123;\u2060", "}": "&#125;", "$": "$\u2060", "@": "@\u2060"}
_AS_DIV = ("figure", "figcaption")
# Figures are drawn for 11-point text, and an LMS sets 16 pixels.
_SCALE = 1.2


class _Item(Html):
    """Writes one item. `images` gathers the files, in `folder`, that it shows."""

    raster = False

    def __init__(self, folder: Path, prefix: str = "") -> None:
        self.folder, self.prefix = folder, prefix
        self.images: list[str] = []

    def text(self, text: str) -> str:
        return _inert(text)

    def quoted(self, value: str) -> str:
        return _inert(value).replace('"', "&quot;")

    def diagram(self, diagram: Diagram | Picture) -> str:
        name = image_file(diagram, self.folder, raster=self.raster)
        if name not in self.images:
            self.images.append(name)
        # The address is the LMS's own, so it is not made inert.
        return (
            f'<img src="{self.prefix}{name}" alt="{self.quoted(diagram.alt)}" '
            f'width="{round(diagram.width * _SCALE)}"{self._image_style()}/>'
        )

    def picture(self, picture: Picture) -> str:
        return self.diagram(picture)

    def _image_style(self) -> str:
        return ""


class Styled(_Item):
    """For Moodle and Canvas, which keep no style sheet: each tag carries its own rules."""

    def element(self, element: Element) -> str:
        attributes = dict(element.attributes)
        kinds = f"{attributes.pop('class', '')} {attributes.get('type', '')}"
        if rules := _rules(element.tag, kinds):
            attributes["style"] = ";".join(filter(None, [rules, attributes.get("style")]))
        tag = "div" if element.tag in _AS_DIV else element.tag
        return self.tagged(tag, attributes, self.write(element.children))

    def formula(self, formula: Formula) -> str:
        return mathjax(formula.tex, formula.display)

    def _image_style(self) -> str:
        return f' style="{_rules("img", "")}"'


class Xhtml(_Item):
    """For QTI 2.1, which has no `figure`, no `style` attribute and no Roman list."""

    def element(self, element: Element) -> str:
        if element.tag in _AS_DIV:
            return self.tagged("div", {"class": element.tag}, self.write(element.children))
        if element.tag == "ol" and element.attributes.get("type") == "I":
            return "".join(
                f'<div class="statement">{roman(n)}. {self.write(item.children)}</div>'
                for n, item in enumerate(element.elements, 1)
            )
        return super().element(element)

    def formula(self, formula: Formula) -> str:
        math = mathml(formula.tex, formula.display)
        return f"<div>{math}</div>" if formula.display else math


@lru_cache(maxsize=4096)
def _inert(text: str) -> str:
    return _ACTIVE.sub(lambda found: _INERT[found[0]], escaped(text))


def xml_text(text: str) -> str:
    """A title on one line, without the control characters that XML cannot hold."""
    return " ".join(NOT_XML.sub(" ", text).split())


@per_bank
def _rules(tag: str, kinds: str) -> str:
    names = [tag, *(f".{kind}" for kind in kinds.split())]
    return ";".join(words().STYLES[name] for name in names if name in words().STYLES)
