"""Neutral HTML as an LMS takes it: styled inline with `\\( \\)`, or as QTI 2.1's XHTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape
from pathlib import Path

from treedrill.bank.search import per_bank
from treedrill.lms.images import image_file
from treedrill.lms.items import words
from treedrill.lms.mathjax import formula
from treedrill.maths import mathml
from treedrill.maths.plain import TEX

_NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_ACTIVE = re.compile(rf"[\\{{}}]|\$(?=\$)|@(?=@)|[{_NOT_XML}]")
_NEUTRAL = re.compile(rf"{TEX.pattern}|(<svg\b.*?</svg>)|{_ACTIVE.pattern}", re.S)
# MathJax reads the page after entities are decoded, so only an invisible word joiner keeps it
# from a user's \( or $$. Moodle reads the source, for cloze fields and for tags between braces.
_INERT = {"\\": "&#92;\u2060", "{": "&#123;\u2060", "}": "&#125;", "$": "$\u2060", "@": "@\u2060"}
_TAG = re.compile(r"<(?:table|thead|tr|t[hd]|ol|pre|h4|/?fig\w+)\b[^>]*>")
_ROMAN_LIST = re.compile(r'<ol type="I">(.*?)</ol>', re.S)
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
# Figures are drawn for 11-point text, and an LMS sets 16 pixels.
_SCALE = 1.2


@dataclass
class Converter:
    """Converts the HTML of one item. `images` gathers the files, in `folder`, that it shows."""

    folder: Path
    prefix: str
    images: list[str] = field(default_factory=list)

    def html(self, neutral: str) -> str:
        return _TAG.sub(lambda tag: _styled(tag[0]), self._convert(neutral, formula, False))

    def xhtml(self, neutral: str, *, raster: bool = False) -> str:
        """QTI 2.1 has no `figure`, no `style` attribute and no Roman list."""
        html = _ROMAN_LIST.sub(_numbered, self._convert(neutral, _mathml, raster))
        html = re.sub(r"<(figure|figcaption)>", r'<div class="\1">', html)
        return re.sub(r"</(figure|figcaption)>", "</div>", html).replace(" " + _style("img"), "")

    def _convert(self, neutral: str, maths: Callable[[str, bool], str], raster: bool) -> str:
        def replacement(found: re.Match[str]) -> str:
            display, tex, svg = found.groups()
            if svg:
                return self._image(svg, raster)
            return _INERT.get(found[0], "") if tex is None else maths(tex, bool(display))

        return _NEUTRAL.sub(replacement, str(neutral))

    def _image(self, svg: str, raster: bool) -> str:
        attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', svg[: svg.index(">")]))
        name = image_file(svg, self.folder, raster=raster)
        if name not in self.images:
            self.images.append(name)
        alt = _ACTIVE.sub(lambda found: _INERT.get(found[0], ""), attributes["aria-label"])
        width = round(float(attributes["width"]) * _SCALE)
        return f'<img src="{self.prefix}{name}" alt="{alt}" width="{width}" {_style("img")}/>'


def xml_text(text: str) -> str:
    """A title on one line, without the control characters that XML cannot hold."""
    return " ".join(re.sub(f"[{_NOT_XML}]", " ", text).split())


@lru_cache(maxsize=8192)
def _mathml(tex: str, display: bool) -> str:
    math = str(mathml(unescape(tex), display))
    return f"<div>{math}</div>" if display else math


def _style(*names: str) -> str:
    rules = ";".join(words().STYLES[name] for name in names if name in words().STYLES)
    return f'style="{rules}"' if rules else ""


@per_bank
def _styled(tag: str) -> str:
    """An LMS keeps no style sheet, so each tag carries its own rules."""
    if tag.startswith("</"):
        return "</div>"
    name, _, attributes = tag[1:-1].partition(" ")
    classes = re.findall(r'(?:class|type)="([^"]*)"', attributes)
    style = _style(name, *(f".{each}" for each in " ".join(classes).split()))
    kept = re.sub(r'class="[^"]*"', "", attributes).strip()
    return f"<{' '.join(filter(None, ['div' if 'fig' in name else name, kept, style]))}>"


def _numbered(found: re.Match[str]) -> str:
    lines = enumerate(re.findall("<li>(.*?)</li>", found[1], re.S), 1)
    return "".join(
        f'<div class="statement">{"X" * (n // 10)}{_UNITS[n % 10]}. {line}</div>'
        for n, line in lines
    )
