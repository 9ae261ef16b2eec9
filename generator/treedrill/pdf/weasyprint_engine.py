"""PDF by WeasyPrint, the engine that follows a user's CSS."""

import atexit
import contextlib
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from treedrill.bank.search import template_folders
from treedrill.document import Content, Diagram, Formula, Picture
from treedrill.document.html import data_url, svg_file
from treedrill.errors import InputError
from treedrill.maths.plain import formula_text
from treedrill.maths.printed import is_plain, printed_formula
from treedrill.pages import Page
from treedrill.pages.fitting import Fitted
from treedrill.pages.fonts import FACES
from treedrill.pages.page import document
from treedrill.pdf.glyphs import missing_glyph
from treedrill.pdf.typst_engine import formula_picture
from treedrill.pdf.weasyprint_rooms import Places, with_rooms
from treedrill.wording.environment import source

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango",
}
_INSTALL_PANGO_ON_LINUX = (
    "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(on Fedora: sudo dnf install pango)"
)
# The hints are such attributes as a list's `start`.
_OPTIONS = {"pdf_variant": "pdf/ua-1", "presentational_hints": True}


@cache
def is_installed() -> bool:
    """Whether WeasyPrint finds the system's libraries."""
    # Without HarfBuzz's subsetter, fonts are stamped with the time unless this is set.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint  # noqa: F401
    except OSError:
        return False
    return True


def require() -> None:
    if not is_installed():
        raise InputError(
            "WeasyPrint, which --engine weasyprint and a bank's CSS need, cannot find the Pango "
            "library. The default engine, Typst, needs nothing more. To install Pango: "
            f"{_INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_ON_LINUX)}"
        )


def write(page: Page) -> bytes:
    from weasyprint import HTML

    fetcher, fonts, sheets = _shared(tuple(template_folders()))

    def laid_out(nodes: list[Content]) -> Any:
        html = document(page, Markup(_Printed(page.layout).write(nodes)))
        return HTML(string=html, url_fetcher=fetcher).render(fonts, stylesheets=sheets, **_OPTIONS)

    def places(nodes: list[Content]) -> Places:
        return [{name: at[1] for name, at in one.anchors.items()} for one in laid_out(nodes).pages]

    with _no_complaint(page.title), _collector_paused():
        written: bytes = laid_out(with_rooms(page.tree.children, places)).write_pdf(**_OPTIONS)
    return written


def write_unstyled(html: str, place: str) -> bytes:
    """A document that brings its own styles, in the bundled fonts."""
    from weasyprint import HTML

    fetcher, fonts, (faces, *_) = _shared(tuple(template_folders()))
    with _no_complaint(place), _collector_paused():
        laid_out = HTML(string=html, url_fetcher=fetcher).render(fonts, stylesheets=[faces])
        written: bytes = laid_out.write_pdf()
    return written


class _Printed(Fitted):
    def formula(self, formula: Formula) -> str:
        if is_plain(formula.tex):
            return printed_formula(formula.tex, formula.display)
        svg, width, depth = formula_picture(formula.tex, formula.display)
        attributes = {
            "src": data_url("image/svg+xml", svg),
            "alt": formula_text(formula.tex),
            "style": f"display:inline;margin:0;width:{width:.3f}em;vertical-align:{-depth:.3f}em",
        }
        image = self.tagged("img", attributes, "")
        return f'<div class="display">{image}</div>' if formula.display else image

    def diagram(self, diagram: Diagram) -> str:
        """As an image, a figure has alt text in the PDF, and its shapes skip the page's styles."""
        data = svg_file(diagram).encode()
        return self.picture(
            Picture(data, "image/svg+xml", diagram.alt, diagram.width, diagram.height)
        )


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's boxes all live until it is written, so looking for garbage among them is waste."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@lru_cache(maxsize=1)
def _shared(banks: tuple[Path, ...]) -> tuple[Any, Any, list[Any]]:
    """The fetcher, fonts and parsed styles, which every page in this process uses."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    files = {f"font:{face.name}": face.path("ttf") for face in FACES}

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url in files:
                return URLFetcherResponse(url, files[url].read_bytes())
            return super().fetch(url, headers)

    fetcher, fonts = Fetcher(allowed_protocols={"data"}), FontConfiguration()
    faces = "".join(face.rule(f"font:{face.name}") for face in FACES)
    sheets = [CSS(string=faces, font_config=fonts, url_fetcher=fetcher)]
    for name in ("page.css", "weasyprint.css", "custom.css"):
        with _no_complaint(f"styles/{name}"):
            sheets.append(
                CSS(string=source(f"styles/{name}"), font_config=fonts, url_fetcher=fetcher)
            )
    atexit.register(_release)
    return fetcher, fonts, sheets


def _release() -> None:
    """The fonts remove their temporary files when they are collected, which at exit is too late."""
    _shared.cache_clear()
    gc.collect()


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


@contextlib.contextmanager
def _no_complaint(place: str) -> Iterator[None]:
    """WeasyPrint only logs a dropped figure or a missing glyph: make them errors."""
    logger, complaints = logging.getLogger("weasyprint"), _Complaints()
    logger.addHandler(complaints)
    try:
        yield
    finally:
        logger.removeHandler(complaints)
    messages = [record.getMessage() for record in complaints.records]
    if boxes := re.findall(r"^\.notdef .*\(U\+(\w+)\)$", "\n".join(messages), re.MULTILINE):
        raise missing_glyph(place, "".join(chr(int(code, 16)) for code in dict.fromkeys(boxes)))
    for record in complaints.records:
        if record.levelno >= logging.ERROR or record.msg.startswith(("Font-face", "Relative URI")):
            cause = re.sub(r"data:\S+", "in a figure", record.getMessage())
            raise InputError(f"{place}: WeasyPrint left something out. {cause}")
