"""Reads what a template printed into the tree. Nothing else reads HTML."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from html.parser import HTMLParser
from typing import cast
from xml.parsers import expat

from treedrill.document.html import VOID
from treedrill.document.nodes import (
    PICTURE_SUFFIXES,
    PRINTED,
    Content,
    Diagram,
    Element,
    Formula,
    Fragment,
    MediaType,
    Picture,
    Table,
    described,
    trimmed,
)
from treedrill.errors import InputError

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACES = re.compile("[ \t\r\n]+")
_VERBATIM = ("pre", "textarea", "script", "style")
_ROOT = "fragment"


class MarkupError(InputError):
    """HTML whose tags do not pair up, or that an output cannot set."""


def compose(template: Callable[..., str], /, *arguments: object, **values: object) -> Fragment:
    """Run a template or a macro. The fragments that it prints join its tree as they are."""
    token = PRINTED.set([])
    try:
        return parse(template(*arguments, **values))
    finally:
        PRINTED.reset(token)


def parse(html: str | Fragment) -> Fragment:
    """The tree of neutral HTML, with each run of white space outside a `pre` as one space."""
    if isinstance(html, Fragment):
        return html
    builder = _Builder()
    if "<" not in html and "&" not in html:
        builder.text(NOT_XML.sub("", html))
        return Fragment(trimmed(builder.open[0].children))
    source = f"<{_ROOT}>{html}</{_ROOT}>"
    reader = expat.ParserCreate()
    reader.buffer_text = True
    reader.StartElementHandler, reader.EndElementHandler = builder.start, builder.end
    reader.CharacterDataHandler = builder.text
    try:
        reader.Parse(source, True)
    except expat.ExpatError:
        # Such HTML as `<br>` and `&nbsp;` is not XML, and needs a parser ten times as slow.
        _HtmlReader(builder := _Builder()).feed(NOT_XML.sub("", source))
    if len(builder.open) > 1:
        raise MarkupError(f"markup that is not well formed: <{builder.open[-1].tag}> has no end")
    return Fragment(trimmed(builder.open[0].elements[0].children))


class _Builder:
    """`open` holds the elements that have started and not yet ended, the outermost first."""

    def __init__(self) -> None:
        self.open = [Element("")]
        self._verbatim = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open.append((Table if tag == "table" else Element)(tag, [], attributes))
        if tag in _VERBATIM:
            self._verbatim += 1

    def text(self, text: str) -> None:
        siblings = self.open[-1].children
        if siblings and isinstance(last := siblings[-1], str):
            text = last + text
            siblings.pop()
        if ("\n" in text or "  " in text or "\t" in text) and not self._verbatim:
            text = _collapsed(text)
        if text:
            siblings.append(text)

    def end(self, tag: str) -> None:
        element = self.open.pop()
        if element.tag != tag:
            fault = (
                f"</{tag}> has no start" if element.tag == _ROOT else f"<{element.tag}> has no end"
            )
            raise MarkupError(f"markup that is not well formed: {fault}")
        if tag in _VERBATIM:
            self._verbatim -= 1
        if tag == "piece":
            for node in PRINTED.get()[int(element.attributes["n"])]:
                if isinstance(node, str):
                    self.text(node)
                else:
                    self.open[-1].children.append(node)
        else:
            self.open[-1].children.append(_NODES[tag](element) if tag in _NODES else element)


@lru_cache(maxsize=4096)
def _collapsed(text: str) -> str:
    """Most of what needs this is a template's own, and comes again and again."""
    return _SPACES.sub(" ", text)


def _formula(tex: Element) -> Content:
    source = ""
    for child in tex.children:
        if not isinstance(child, str):
            raise MarkupError(f"a formula cannot hold {described(child)}")
        source += child
    return Formula(source, tex.attributes.get("display") == "block")


def _diagram(svg: Element) -> Content:
    """An `svg` of no set size, as the practice page has, stays an element."""
    with suppress(KeyError, ValueError):
        return Diagram(svg, svg.attributes.get("aria-label", ""), *_size(svg))
    return svg


def _picture(img: Element) -> Content:
    """So does an `img` that is not a data URL of a set size."""
    with suppress(KeyError, ValueError):
        media_type, data = img.attributes["src"].removeprefix("data:").split(";base64,")
        if media_type in PICTURE_SUFFIXES:
            return Picture(
                b64decode(data),
                cast(MediaType, media_type),
                img.attributes.get("alt", ""),
                *_size(img),
            )
    return img


def _size(element: Element) -> tuple[float, float]:
    return float(element.attributes["width"]), float(element.attributes["height"])


_NODES = {"tex": _formula, "svg": _diagram, "img": _picture}


class _HtmlReader(HTMLParser):
    def __init__(self, builder: _Builder) -> None:
        super().__init__()
        self._builder = builder

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # This parser lowers the case of names, and SVG minds.
        named = {name.replace("viewbox", "viewBox"): value or "" for name, value in attrs}
        self._builder.start(tag, named)
        if tag in VOID:
            self._builder.end(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in VOID:
            self._builder.end(tag)

    def handle_data(self, data: str) -> None:
        self._builder.text(data)
