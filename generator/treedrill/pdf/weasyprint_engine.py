"""PDF by WeasyPrint, the engine that follows a user's CSS."""

import atexit
import contextlib
import copy
import gc
import io
import logging
import os
import re
import sys
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from typing import Any

from markupsafe import Markup

from treedrill.bank.search import per_bank, template_folders
from treedrill.errors import InputError
from treedrill.maths import to_print
from treedrill.pages import Page
from treedrill.pages.fitting import fitted, is_block
from treedrill.pages.fonts import FACES
from treedrill.pages.page import document, style
from treedrill.pdf.glyphs import missing_glyph
from treedrill.pdf.labels import joined_labels

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango",
}
_INSTALL_PANGO_ON_LINUX = (
    "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(on Fedora: sudo dnf install pango)"
)
_FIGURE = re.compile(r'<svg( style="[^"]*")?([^>]*?\saria-label="([^"]*)".*?</svg>)', re.DOTALL)
_LABEL = re.compile(r'<li><span class="label">([^<]*)</span>(?=(.*?)</li>)', re.DOTALL)
# Its place in a rule of cssselect2's matcher.
_PSEUDO_ELEMENT = 3


@cache
def require() -> None:
    # Without HarfBuzz's subsetter, fonts are stamped with the time unless this is set.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint  # noqa: F401
    except OSError as error:
        raise InputError(
            "Add --engine typst, which needs nothing more. The default PDF engine, WeasyPrint, "
            "cannot find the Pango library. To install Pango: "
            f"{_INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_ON_LINUX)}"
        ) from error


def write(page: Page) -> bytes:
    body = _FIGURE.sub(_image, to_print(fitted(page.body, page.layout)))
    body = _LABEL.sub(_tabbed, body)
    fetcher, fonts, sheets = _shared()
    with _no_complaint(page.title), _collector_paused():
        html = _html_class()(string=document(page, Markup(body)), url_fetcher=fetcher)
        return _written(html, font_config=fonts, stylesheets=sheets, pdf_variant="pdf/ua-1")


def _written(html: Any, **options: object) -> bytes:
    written: bytes = html.write_pdf(**options)
    return written


# CPython keeps frames in chunks of 16 kB, and layout recurses across their edges thousands of
# times, with two system calls each time. A huge frame gets a chunk with room for all below it.
_written.__code__ = _written.__code__.replace(co_stacksize=70_000)


def _image(figure: re.Match[str]) -> str:
    """As an image, a figure has alt text in the PDF, and its shapes skip the page's cascade."""
    size, rest, alt = figure.groups("")
    data = b64encode(joined_labels(f"<svg{rest}").encode()).decode()
    return f'<img{size} alt="{alt}" src="data:image/svg+xml;base64,{data}"/>'


def _tabbed(item: re.Match[str]) -> str:
    """A label before running text needs no box of its own, and boxes are what take the time."""
    block = is_block(item[2].replace("<br/>", "")) or "<div" in item[2]
    return item[0] if block else f'<li><span class="tabbed">{item[1]}\t</span>'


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


@per_bank
def _html_class() -> Any:
    """WeasyPrint styles a marker and five kinds of footnote for every element, in case of need."""
    import weasyprint

    class Lean(weasyprint.HTML):  # type: ignore[misc]
        def _ua_stylesheets(self, forms: bool = False) -> list[Any]:
            return [_without_idle_rules(sheet) for sheet in super()._ua_stylesheets(forms)]

    # A bank's styles may have that need.
    return weasyprint.HTML if template_folders()[:-1] else Lean


@cache
def _without_idle_rules(sheet: Any) -> Any:
    lean = copy.copy(sheet)
    lean.matcher = matcher = copy.copy(sheet.matcher)
    rules = matcher.other_selectors
    matcher.other_selectors = [rule for rule in rules if rule[_PSEUDO_ELEMENT] is None]
    by_name = matcher.lower_local_name_selectors
    markers = [rule for rule in rules if rule[_PSEUDO_ELEMENT] == "marker"]
    matcher.lower_local_name_selectors = by_name | {"li": [*by_name["li"], *markers]}
    return lean


@per_bank
def _shared() -> tuple[Any, Any, list[Any]]:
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

    class Fonts(FontConfiguration):  # type: ignore[misc]
        def __del__(self) -> None:
            """Left to `atexit`: Python finalises this too late, or never, to remove its files."""

    fetcher, fonts = Fetcher(allowed_protocols={"data"}), Fonts()
    atexit.register(FontConfiguration.__del__, fonts)
    faces = "".join(face.rule(f"font:{face.name}") for face in FACES)
    sheets = [CSS(string=faces, font_config=fonts, url_fetcher=fetcher)]
    for name in ("page.css", "weasyprint.css", "custom.css"):
        with _no_complaint(f"styles/{name}"):
            sheets.append(CSS(string=style(name), font_config=fonts, url_fetcher=fetcher))
    return fetcher, fonts, sheets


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
