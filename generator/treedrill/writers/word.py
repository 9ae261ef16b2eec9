"""A page as a Word document: styled paragraphs, real tables, native equations and pictures."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from treedrill.document import Content, Diagram, Element, Formula, Picture, Table
from treedrill.document.html import svg_file
from treedrill.document.nodes import is_inline, trimmed
from treedrill.maths.digits import roman
from treedrill.maths.office import office_math
from treedrill.maths.parser import parse
from treedrill.maths.plain import bare_numbers
from treedrill.pages import Page
from treedrill.pages.fitting import column_ems, figure_ems
from treedrill.pdf.typst_engine import png
from treedrill.writers import word_styles as styles
from treedrill.writers import word_xml as xml

_ZOOM = 3
_LINE_EMS = 1.7
# A page in Word cannot share out what it has to spare, so a room is larger than its least size.
_ROOM_FACTOR = 1.3
_INDENT_EMS = 2.2
_BOX_EMS = 2.6
# Widths are measured in our font, and the reader's may be wider.
_FONT_SLACK = 1.2
_HEADINGS = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "h4": "Heading 3"}
# The classes whose paragraphs have a style of their own.
_STYLED = {"note": "Note", "answer": "Answer", "answer-line": "Answer Line", "name-line": "Name"}
_KEPT = ("kept", "with-next", "opening", "section", "masthead", "question")


@dataclass(frozen=True)
class _Place:
    """How blocks' paragraphs look. `width` and `indent` are in points."""

    width: float
    style: str = "Normal"
    indent: float = 0
    keep: bool = False
    centered: bool = False
    bold: bool = False


def docx(page: Page) -> bytes:
    document = styles.blank(page)
    writer = _Word(page, document)
    writer.blocks(page.tree, _Place(styles.text_width(document)))
    styles.fill(document, "".join(map(str, writer.written)))
    document.save(saved := io.BytesIO())
    # The library stamps each file with the time.
    with ZipFile(saved) as dated, ZipFile(undated := io.BytesIO(), "w") as archive:
        for name in dated.namelist():
            archive.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
    return undated.getvalue()


class _Word:
    def __init__(self, page: Page, document: Any) -> None:
        self.layout, self.em = page.layout, styles.text_size(page.layout)
        self.written: list[xml.Paragraph | str] = []
        self._document, self._pictures = document, 0
        # What the next paragraph starts with, and whether it starts a page.
        self._label: Sequence[Content] = ()
        self._new_page = False
        self._last: xml.Paragraph | None = None

    def blocks(self, nodes: Iterable[Content], place: _Place) -> None:
        run: list[Content] = []
        for node in (*nodes, None):
            if node is not None and is_inline(node):
                run.append(node)
                continue
            if run := trimmed(run):
                self._inline(run, self._paragraph(place), place)
            run = []
            if isinstance(node, Table):
                self._table(node, place)
            elif isinstance(node, Element):
                self._element(node, place)
            elif isinstance(node, Formula):
                self._keep_with_next()
                self._paragraph(place).runs.append(office_math(node.tex, True))
            elif isinstance(node, Diagram | Picture):
                self._picture(
                    node, self._paragraph(replace(place, centered=not self._label)), place
                )

    def _element(self, element: Element, place: _Place) -> None:
        classes = element.classes
        if "cover" in classes:
            return
        if "room" in classes:
            self._room(element, place)
        elif element.tag in ("ol", "ul"):
            self._list(element, place)
        elif element.tag == "pre":
            text = "".join(map(str, element.children)).strip("\n")
            size = styles.printout_size(text, place.width - place.indent, self.em)
            self._paragraph(replace(place, style="Printout")).runs.append(xml.run(text, size=size))
        else:
            self._container(element, place)

    def _container(self, element: Element, place: _Place) -> None:
        classes = element.classes
        if "new-page" in classes and self._last is not None:
            self._new_page = True
        style = next((_STYLED[name] for name in classes if name in _STYLED), place.style)
        style = _HEADINGS.get(element.tag) or ("Caption" if element.tag == "figcaption" else style)
        keep = any(name in _KEPT for name in classes) or element.tag == "figure"
        self.blocks(element.children, replace(place, style=style, keep=place.keep or keep))
        if not place.keep and (
            element.tag == "figure" or {"question", "kept"}.intersection(classes)
        ):
            self._keep_with_next(False)

    def _paragraph(self, place: _Place) -> xml.Paragraph:
        paragraph = xml.Paragraph(
            place.style, place.keep, self._new_page, place.centered, place.indent
        )
        self.written.append(paragraph)
        self._last, self._new_page = paragraph, False
        if label := self._label:
            self._label, paragraph.hanging = (), _INDENT_EMS * self.em
            self._inline([*label, "\t"], paragraph, place)
        return paragraph

    def _keep_with_next(self, keep: bool = True) -> None:
        if self._last:
            self._last.keep = keep

    def _inline(
        self,
        nodes: Iterable[Content],
        paragraph: xml.Paragraph,
        place: _Place,
        marks: tuple[str, ...] = (),
    ) -> None:
        add = paragraph.runs.append
        for node in nodes:
            if isinstance(node, Formula) and (numbers := bare_numbers(parse(node.tex))):
                node = numbers
            if isinstance(node, str):
                add(xml.run(node, "code" in marks, place.bold or "strong" in marks, "em" in marks))
            elif isinstance(node, Formula):
                add(office_math(node.tex, False))
            elif not isinstance(node, Element):
                self._picture(node, paragraph, place)
            elif node.tag == "br":
                add(xml.run("\n"))
            else:
                if "aside" in node.classes:
                    paragraph.right_tab = place.width
                    add(xml.run("\t"))
                self._inline(node.children, paragraph, place, (*marks, node.tag))
                if "label" in node.classes:
                    add(xml.run("\t"))

    def _picture(self, figure: Diagram | Picture, paragraph: xml.Paragraph, place: _Place) -> None:
        if isinstance(figure, Diagram):
            data = _png(svg_file(figure))
        else:
            is_svg = figure.suffix == "svg"
            data = _png(figure.data.decode(errors="replace")) if is_svg else figure.data
        width = min(figure_ems(figure, self.layout) * self.em, place.width - place.indent)
        size = width, width * figure.height / figure.width
        self._pictures += 1
        paragraph.runs.append(
            styles.picture(self._document, self._pictures, data, size, figure.alt)
        )

    def _room(self, room: Element, place: _Place) -> None:
        paragraph = self._paragraph(replace(place, keep=False))
        paragraph.below = _variable(room, "lines", 0) * _ROOM_FACTOR * _LINE_EMS * self.em

    def _cell(self, start: str, nodes: Iterable[Content], place: _Place) -> None:
        self.written.append(start)
        self.blocks(nodes, place)
        # Word wants a paragraph at the end of every cell.
        self.written.append("</w:tc>" if self.written[-1] is self._last else "<w:p/></w:tc>")

    def _list(self, element: Element, place: _Place) -> None:
        """Labels are typed, not numbered by Word, since the key refers to them."""
        items, across = element.elements, int(_variable(element, "columns", 1))
        if "choices" in element.classes:
            self._keep_with_next()
        width, indent = (place.width - place.indent) / across, _INDENT_EMS * self.em
        if across > 1:
            self.written.append(xml.table([width] * across, "right" if place.indent else "left"))
        start = int(element.attributes.get("start", 1))
        for at, item in enumerate(items):
            match trimmed(item.children):
                case [Element(attributes={"class": "label"}) as label, *inside]:
                    self._label = label.children
                case inside:
                    self._label = [_label(element, start + at)]
            if across == 1:
                self.blocks(inside, replace(place, indent=place.indent + indent))
                continue
            if at % across == 0:
                self.written.append("</w:tr><w:tr>" if at else "<w:tr>")
            # LibreOffice ties a whole table to what follows if its first cell is kept.
            self._cell(xml.cell(width), inside, _Place(width, indent=indent))
        if across > 1:
            self._end_row([width] * (-len(items) % across))
            self.written.append("</w:tbl>")

    def _table(self, table: Table, place: _Place) -> None:
        self._keep_with_next()
        if self._label:
            self._paragraph(place)
        room, boxes = place.width - place.indent, "answer-grid" in table.classes
        widths = [ems * self.em * _FONT_SLACK for ems in column_ems(table)]
        if boxes or sum(widths) > room:
            widths = [room * (1 / len(widths) if boxes else w / sum(widths)) for w in widths]
        self.written.append(xml.table(widths, "center", xml.BOXES if boxes else xml.RULES))
        for row, in_head in table.rows:
            self.written.append(xml.row(in_head, _BOX_EMS * self.em if boxes else 0))
            column = 0
            for cell in row.elements:
                span = int(cell.attributes.get("colspan", 1))
                classes, width = {*cell.classes, *row.classes}, sum(widths[column : column + span])
                inside = _Place(
                    width,
                    "Cell",
                    keep="long" not in table.classes,
                    centered=not boxes and "text" not in classes,
                    bold=cell.tag == "th" or "best" in classes,
                )
                start = xml.cell(width, span, in_head, "best" in classes, middle=True)
                self._cell(start, cell.children, inside)
                column += span
            self._end_row(widths[column:])
        self.written.append("</w:tbl>")
        # Word would join two tables that touch, and it leaves no space after one.
        self._paragraph(replace(place, style="After Table"))

    def _end_row(self, unfilled: Sequence[float]) -> None:
        self.written += [*(f"{xml.cell(width)}<w:p/></w:tc>" for width in unfilled), "</w:tr>"]


@lru_cache(maxsize=64)
def _png(svg: str) -> bytes:
    """A paper's solutions show its figures again."""
    return png(svg, _ZOOM)


def _variable(element: Element, name: str, default: float) -> float:
    rules = (rule.partition(":") for rule in element.attributes.get("style", "").split(";"))
    return next((float(value) for key, _, value in rules if key.strip() == f"--{name}"), default)


def _label(element: Element, number: int) -> str:
    if element.tag == "ul":
        return "•"
    if element.attributes.get("type") == "I":
        return f"{roman(number)}."
    return f"{number}."
