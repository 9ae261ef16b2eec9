"""PDF by Typst, the fast engine, which needs no system library."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from treedrill.bank.bundled import TEMPLATES
from treedrill.bank.search import per_bank, template_folders
from treedrill.document import MarkupError
from treedrill.errors import InputError
from treedrill.maths.typst import string, typst_equation
from treedrill.pages import Page
from treedrill.pdf.glyphs import missing_glyph
from treedrill.pdf.typst_source import Typst
from treedrill.wording.environment import source

if TYPE_CHECKING:
    import typst

STYLES = TEMPLATES / "styles"
_BUNDLED = "bundled/styles/page.typ"
_PRINT_STYLES = ("styles/page.css", "styles/custom.css", "pages/document.html")
# PDF/UA forbids the box that stands for a missing glyph, so Typst reports it.
_NO_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed')
# In points: the size of a formula that becomes a picture, and a height that none reaches.
_EM, _STRUT = 10, 2000
# Typst keeps what it has laid out until so many more documents have gone by.
_REMEMBERED = 10
# After a PDF of this size, that memory is worth freeing at once.
_LARGE_BYTES = 400_000
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")


@per_bank
def ignored_style() -> Path | None:
    """A bank's file that changes the look in CSS, if that bank does not style Typst as well."""
    for folder in template_folders()[:-1]:
        overrides = [folder / name for name in _PRINT_STYLES if (folder / name).is_file()]
        if overrides and not (folder / "styles/page.typ").is_file():
            return overrides[0]
    return None


@per_bank
def require() -> None:
    if ignored := ignored_style():
        raise InputError(
            f"{ignored}: Typst would ignore this file. Leave out --engine typst, or make the "
            "same change in the bank's templates/styles/page.typ."
        )
    if re.search(r'"@[\w-]+/', _own_style()):
        raise InputError("styles/page.typ: a style cannot import a package: it would be fetched.")


def typst_code(page: Page, rules: str = "") -> str:
    """The style, and the call of it that sets the page. `rules` are code to go before the body.

    It must be compiled with `STYLES` as its root.
    """
    tree = page.tree
    try:
        body = Typst(_functions(), page.layout).write(tree)
    except MarkupError as error:
        raise MarkupError(
            f"{page.title}: Typst cannot set {error}. Keep to the markup that docs/printing.md "
            "lists, or use --engine weasyprint."
        ) from error
    settings = (
        f"title:{string(page.title)},footer:{string(page.footer)},"
        f"paper:{string(page.layout.paper)},large:{str(page.layout.large_print).lower()}"
    )
    # Typst parses and runs an imported file once for all documents.
    return f'#import "page.typ": *\n{_own_style()}\n#sheet({settings},{{{rules}{body}}})'


def write(page: Page) -> bytes:
    import typst

    code = typst_code(page).encode()
    # Searching the machine's fonts takes time, so only a page that needs them pays for it.
    for system_fonts in (False, True):
        try:
            written = _compiler(system_fonts).compile(code, format="pdf", pdf_standards="ua-1")
        except typst.TypstError as error:
            if not (missing := _NO_GLYPH.search(error.message)):
                message = f"{page.title}: Typst cannot set the page: {error.message}."
                raise InputError(message) from error
        else:
            assert isinstance(written, bytes)
            if len(written) > _LARGE_BYTES:
                _forget(system_fonts)
            return written
    assert missing
    raise missing_glyph(page.title, _ESCAPE.sub(lambda code: chr(int(code[1], 16)), missing[1]))


def png(svg: str, zoom: float) -> bytes:
    """A figure on white, with `zoom` pixels to each of its units."""
    code = f"#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes({string(svg)}))"
    written = _compiler(False).compile(code.encode(), format="png", ppi=96 * zoom)
    assert isinstance(written, bytes)
    return written


@per_bank
def formula_picture(tex: str, display: bool) -> tuple[bytes, float, float]:
    """A formula as SVG, with its width and its depth below the baseline, in ems."""
    from xml.etree import ElementTree

    # On the second page a tall strut stands on the baseline, so the rest is the depth.
    code = (
        "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set par(leading: 0pt)\n"
        f'#set text(size: {_EM}pt, top-edge: "bounds", bottom-edge: "bounds")\n'
        '#show math.equation: set text(font: ("STIX Two Math", "STIX Two Text"))\n'
        f"#let formula = box(inset: (x: 0.05em), {typst_equation(tex, display)})\n"
        f"#formula#pagebreak()#box(height: {_STRUT}pt)#formula"
    )
    pages = _compiler(not tex.isascii()).compile(code.encode(), format="svg")
    assert isinstance(pages, list)
    *_, width, height = map(float, ElementTree.fromstring(pages[1]).attrib["viewBox"].split())
    return pages[0], width / _EM, (height - _STRUT) / _EM


def _forget(system_fonts: bool) -> None:
    for _ in range(_REMEMBERED + 1):
        _compiler(system_fonts).compile(b"", format="pdf")


@per_bank
def _own_style() -> str:
    """A bank's style comes after the bundled one, so it need define only what it changes."""
    own = source("styles/page.typ")
    return "" if own == source(_BUNDLED) else own


@per_bank
def _functions() -> frozenset[str]:
    return frozenset(re.findall(r"^#let ([\w-]+)", f"{source(_BUNDLED)}\n{_own_style()}", re.M))


@per_bank
def _compiler(system_fonts: bool) -> "typst.Compiler":
    import typst

    folders = [str(folder / "fonts") for folder in template_folders()]
    fonts = typst.Fonts(system_fonts, include_embedded_fonts=False, font_paths=folders)
    return typst.Compiler(root=str(STYLES), font_paths=fonts)
