"""PDF by Typst, the fast engine, which needs no system library."""

import re
from functools import cache
from html import unescape
from typing import TYPE_CHECKING

from treedrill.bank import per_bank, template_folders
from treedrill.errors import InputError
from treedrill.folders import TEMPLATES
from treedrill.maths.typst import string
from treedrill.pages import Page
from treedrill.pages.fitting import fitted
from treedrill.pages.fonts import FACES
from treedrill.pages.page import style
from treedrill.pdf.glyphs import missing_glyph

if TYPE_CHECKING:
    import typst

_PRINT_STYLES = ("styles/page.css", "styles/custom.css", "pages/document.html")


@per_bank
def require() -> None:
    """Refuse an override that Typst would ignore, unless its bank styles Typst as well."""
    for folder in template_folders()[:-1]:
        overrides = [folder / name for name in _PRINT_STYLES if (folder / name).is_file()]
        if overrides and not (folder / "styles/page.typ").is_file():
            raise InputError(
                f"{overrides[0]}: Typst would ignore this file. Use --engine weasyprint, "
                f"or make the same change in a copy of {TEMPLATES / 'styles/page.typ'} "
                f"in {folder / 'styles'}."
            )
    if re.search(r'"@[\w-]+/', _style()):
        raise InputError("styles/page.typ: a style cannot import a package: it would be fetched.")


def write(page: Page) -> bytes:
    import typst

    from treedrill.pdf.typst_source import MarkupError, typst_body

    try:
        body = typst_body(fitted(page.body, page.layout), _style())
    except MarkupError as error:
        raise InputError(
            f"{page.title}: Typst cannot set {error}. Keep to the markup that docs/printing.md "
            "lists, or use --engine weasyprint."
        ) from error
    foreign = sorted(set(unescape(page.body) + page.footer) - _bundled_characters())
    # Typst would drop a figure's missing glyph in silence, so ask it about each one first.
    if missing := "".join(filter(_has_no_glyph, foreign)):
        raise missing_glyph(page, missing)
    settings = (
        f"title:{string(page.title)},footer:{string(page.footer)},"
        f"paper:{string(page.layout.paper)},large:{str(page.layout.large_print).lower()}"
    )
    try:
        return _compile(f"{_style()}\n#sheet({settings},{body})", system_fonts=bool(foreign))
    except typst.TypstError as error:
        raise InputError(f"{page.title}: Typst cannot set the page: {error.message}.") from error


@per_bank
def _style() -> str:
    return style("page.typ")


@per_bank
def _bundled_characters() -> frozenset[str]:
    from fontTools.ttLib import TTFont

    with TTFont(FACES[0].path("ttf"), lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap())) | frozenset("\t\r\n")


@cache
def _has_no_glyph(character: str) -> bool:
    import typst

    try:
        _compile(f'#set document(title: "?")\n#{string(character)}', system_fonts=True)
    except typst.TypstError:
        return True
    return False


@per_bank
def _compiler(system_fonts: bool) -> "typst.Compiler":
    """Searching the machine's fonts takes time, so only a page that needs them pays for it."""
    import typst

    folders = [str(folder / "fonts") for folder in template_folders()]
    fonts = typst.Fonts(system_fonts, include_embedded_fonts=False, font_paths=folders)
    return typst.Compiler(root=str(TEMPLATES / "styles"), font_paths=fonts)


def _compile(source: str, system_fonts: bool) -> bytes:
    written = _compiler(system_fonts).compile(source.encode(), format="pdf", pdf_standards="ua-1")
    assert isinstance(written, bytes)
    return written
