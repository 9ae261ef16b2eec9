"""The design for Word: a blank document with its styles, its footer and its pictures."""

import io
from datetime import datetime
from functools import cache
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from treedrill.pages import Page
from treedrill.record import Layout
from treedrill.writers.word_xml import SHADE, rules

_PAPERS = {"letter": (215.9, 279.4), "a4": (210, 297)}
_FONT, _CODE_FONT = "Cambria", "Courier New"
# The width of a character of that font, in ems.
_CODE_EMS = 0.6
_UNDATED = datetime(2000, 1, 1)
# Each paragraph style's size and the space above and below it, in ems, and whether it is bold.
_STYLES = {
    "Normal": (1, 0, 0.6, False),
    "Title": (1.8, 0.2, 0.4, False),
    "Heading 1": (1.15, 1.4, 0.5, True),
    "Heading 2": (1, 1, 0.3, True),
    "Heading 3": (1, 0.8, 0.3, True),
    "Caption": (0.9, 0, 0.6, False),
    "Footer": (0.8, 0, 0, False),
    "Note": (0.92, 0.4, 0.8, False),
    "Answer": (1, 0.3, 0.6, False),
    "Answer Line": (0.92, 0.4, 0.8, False),
    "Name": (1, 1.4, 1, False),
    "Printout": (0.9, 0.3, 0.8, False),
    "Cell": (1, 0.15, 0.15, False),
    "After Table": (0.3, 0, 0.3, False),
}
# Those of the library's own styles that are kept beside ours. Word offers the rest by itself.
_DEFAULTS = ("Default Paragraph Font", "Normal Table", "No List")
_UNUSED_PARTS = ("/stylesWithEffects", "/numbering", "/thumbnail")


def text_size(layout: Layout) -> float:
    return 16 if layout.large_print else 11


def text_width(document: Any) -> float:
    section = document.sections[0]
    return float(section.page_width.pt - section.left_margin.pt - section.right_margin.pt)


def blank(page: Page) -> Any:
    document = Document(io.BytesIO(_styled(page.layout)))
    document.core_properties.title = page.title[:255]
    footer = document.sections[0].footer.paragraphs[0]
    for text, field in ((f"{page.footer}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(text)
        _add(
            footer.paragraph_format.element, f'<w:fldSimple w:instr="{field}"><w:r/></w:fldSimple>'
        )
    return document


def fill(document: Any, body: str) -> None:
    """The body goes before the settings of its section."""
    _add(document.element.body, body)
    document.element.body.append(document.element.body.sectPr)


def _add(parent: Any, xml: str) -> None:
    parent.extend(list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")))


@cache
def _styled(layout: Layout) -> bytes:
    """The library's own document is mostly styles that no page uses, and slow to copy."""
    document, em = Document(), text_size(layout)
    about, section, styles = document.core_properties, document.sections[0], document.styles
    about.author = about.comments = ""
    about.created = about.modified = _UNDATED
    section.page_width, section.page_height = map(Mm, _PAPERS[layout.paper])
    margin = Mm(18 if layout.spacing == "compact" else 25)
    section.left_margin = section.right_margin = section.top_margin = margin
    for style in list(styles):
        if style.name.removesuffix(" Char") not in (*_STYLES, *_DEFAULTS):
            style.delete()
    for related in (document.part.rels, document.part.package.rels):
        for name, relation in list(related.items()):
            if relation.reltype.endswith(_UNUSED_PARTS):
                del related[name]
    for name, look in _STYLES.items():
        _define(styles, name, look, em)
    styles.add_style("Code", WD_STYLE_TYPE.CHARACTER).font.name = _CODE_FONT
    styles["Printout"].font.name = _CODE_FONT
    styles["Answer Line"].paragraph_format.left_indent = Pt(text_width(document) - 13 * em)
    stops = styles["Footer"].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(Pt(text_width(document)), WD_TAB_ALIGNMENT.RIGHT)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def _define(styles: Any, name: str, look: tuple[float, float, float, bool], em: float) -> None:
    size, above, below, bold = look
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    # The library's own styles take their fonts, colors and rules from a theme.
    for inherited in style.element.xpath("w:rPr"):
        style.element.remove(inherited)
    for rule in style.element.xpath("w:pPr/w:pBdr/w:bottom"):
        rule.attrib.pop(qn("w:themeColor"), None)
        rule.set(qn("w:color"), "000000")
    if name in ("Name", "Answer Line"):
        _add(style.element.get_or_add_pPr(), f"<w:pBdr>{rules(('bottom', 'between'), 4)}</w:pBdr>")
    if name in ("Answer", "Printout"):
        _add(style.element.get_or_add_pPr(), SHADE)
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.bold = _FONT, Pt(round(2 * size * em) / 2), bold
    font.color.rgb = RGBColor(0, 0, 0)
    spacing.space_before, spacing.space_after = Pt(above * em), Pt(below * em)
    spacing.line_spacing, spacing.keep_together = 1, True


def picture(document: Any, number: int, data: bytes, size: tuple[float, float], alt: str) -> str:
    """The run that shows a picture, which is added to the document's files."""
    inline = document.part.new_pic_inline(io.BytesIO(data), *map(Pt, size))
    inline.docPr.attrib.update({"id": str(number), "name": f"Picture {number}", "descr": alt})
    return f"<w:r><w:drawing>{inline.xml}</w:drawing></w:r>"


def printout_size(text: str, width: float, em: float) -> float:
    """The size at which the longest line fits, or 0 if it does in the style's own."""
    fitting = width / max(1, *map(len, text.split("\n"))) / _CODE_EMS
    return fitting if fitting < _STYLES["Printout"][0] * em else 0
