"""The design for Word: a blank document with its styles, and what python-docx has no call for."""

import io
from collections.abc import Sequence
from datetime import datetime
from math import ceil
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from treedrill.pages import Page
from treedrill.record import Layout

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
_RULE = '<w:{} w:val="single" w:sz="{}" w:space="1" w:color="000000"/>'
_SHADE = '<w:shd {} w:val="clear" w:color="auto" w:fill="EEEEEE"/>'.format(nsdecls("w"))


def text_size(layout: Layout) -> float:
    return 16 if layout.large_print else 11


def text_width(document: Any) -> float:
    section = document.sections[0]
    return float(section.page_width.pt - section.left_margin.pt - section.right_margin.pt)


def blank(page: Page) -> Any:
    document, em = Document(), text_size(page.layout)
    about, section = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = page.title[:255], "", ""
    about.created = about.modified = _UNDATED
    section.page_width, section.page_height = map(Mm, _PAPERS[page.layout.paper])
    margin = Mm(18 if page.layout.spacing == "compact" else 25)
    section.left_margin = section.right_margin = section.top_margin = margin
    for name, look in _STYLES.items():
        _define(document.styles, name, look, em)
    styles = document.styles
    styles.add_style("Code", WD_STYLE_TYPE.CHARACTER).font.name = _CODE_FONT
    styles["Printout"].font.name = _CODE_FONT
    styles["Answer Line"].paragraph_format.left_indent = Pt(text_width(document) - 13 * em)
    footer = section.footer.paragraphs[0]
    stops = styles["Footer"].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(Pt(text_width(document)), WD_TAB_ALIGNMENT.RIGHT)
    for text, field in ((f"{page.footer}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(text)
        append(footer, f'<w:fldSimple {nsdecls("w")} w:instr="{field}"><w:r/></w:fldSimple>')
    return document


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
        borders = f"<w:pBdr {nsdecls('w')}>{_RULE.format('bottom', 4)}"
        style.element.get_or_add_pPr().append(
            parse_xml(f"{borders}{_RULE.format('between', 4)}</w:pBdr>")
        )
    if name in ("Answer", "Printout"):
        style.element.get_or_add_pPr().append(parse_xml(_SHADE))
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.bold = _FONT, Pt(round(2 * size * em) / 2), bold
    font.color.rgb = RGBColor(0, 0, 0)
    spacing.space_before, spacing.space_after = Pt(above * em), Pt(below * em)
    spacing.line_spacing, spacing.keep_together = 1, True


def new_paragraph(parent: Any, style: str) -> Any:
    """A new cell comes with an empty paragraph, which is used first."""
    first: Any = parent.paragraphs[0] if hasattr(parent, "merge") else None
    used = first is None or len(first.paragraph_format.element)
    paragraph = parent.add_paragraph() if used else first
    # By its id, since the library would search all of the styles twice for its name.
    paragraph.paragraph_format.element.style = None if style == "Normal" else style.replace(" ", "")
    return paragraph


def append(paragraph: Any, xml: str) -> None:
    paragraph.paragraph_format.element.append(parse_xml(xml))


def add_picture(paragraph: Any, data: bytes, width: float, height: float, alt: str) -> None:
    run = paragraph.add_run()
    run.add_picture(io.BytesIO(data), Pt(width), Pt(height))
    run.element.xpath(".//wp:docPr")[0].set("descr", alt)


def fit_printout(run: Any, width: float, em: float) -> None:
    longest = max(map(len, run.text.split("\n")), default=0)
    if longest * _CODE_EMS * _STYLES["Printout"][0] * em > width:
        run.font.size = Pt(int(2 * width / longest / _CODE_EMS) / 2)


def _sized(parent: Any, rows: int, widths: Sequence[float]) -> Any:
    table = parent.add_table(rows, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    for row in table.rows:
        for cell, width in zip(row.cells, widths, strict=True):
            cell.width = Pt(width)
    return table


def add_grid(parent: Any, items: int, widths: Sequence[float], indent: float) -> list[Any]:
    """The cells, row by row, of a table with no rules."""
    table = _sized(parent, ceil(items / len(widths)), widths)
    table.alignment = WD_TABLE_ALIGNMENT.RIGHT if indent else WD_TABLE_ALIGNMENT.LEFT
    return [cell for row in table.rows for cell in row.cells]


def add_table(parent: Any, rows: int, widths: Sequence[float], boxed: bool) -> Any:
    table = _sized(parent, rows, widths)
    table.alignment = WD_TABLE_ALIGNMENT.CENTER
    sides = ("top", "left", "bottom", "right", "insideH", "insideV") if boxed else ("top", "bottom")
    rules = "".join(_RULE.format(side, 6) for side in sides)
    layout = _xml(table.cell(0, 0)).xpath("ancestor::w:tbl[1]/w:tblPr/w:tblLayout")[0]
    layout.addprevious(parse_xml(f"<w:tblBorders {nsdecls('w')}>{rules}</w:tblBorders>"))
    return table


def dress_row(row: Any, in_head: bool, height: float) -> None:
    if height:
        row.height = Pt(height)
    settings = _xml(row.cells[0]).getparent().get_or_add_trPr()
    for name in ("cantSplit", "tblHeader") if in_head else ("cantSplit",):
        settings.append(parse_xml(f"<w:{name} {nsdecls('w')}/>"))


def dress_cell(cell: Any, in_head: bool, shaded: bool) -> None:
    settings = _xml(cell).get_or_add_tcPr()
    if in_head:
        rule = _RULE.format("bottom", 4)
        settings.append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{rule}</w:tcBorders>"))
    if shaded:
        settings.append(parse_xml(_SHADE))
    cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER


def _xml(cell: Any) -> Any:
    return cell.paragraphs[0].paragraph_format.element.getparent()
