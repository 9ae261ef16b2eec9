"""A page as a Word document: styled paragraphs, real tables, native equations and pictures."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Pt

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

_ZOOM = 3
_LINE_EMS = 1.7
# A page in Word cannot share out what it has to spare, so a room is larger than its least size.
_ROOM_FACTOR = 1.3
_INDENT_EMS = 2.2
# Widths are measured in our font, and the reader's may be wider.
_FONT_SLACK = 1.2
_HEADINGS = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "h4": "Heading 3"}
# The classes whose paragraphs have a style of their own.
_STYLED = {"note": "Note", "answer": "Answer", "answer-line": "Answer Line", "name-line": "Name"}
_KEPT = ("kept", "with-next", "opening", "section", "masthead", "question")


@dataclass(frozen=True)
class _Place:
    """Where blocks go, and how their paragraphs look. `width` and `indent` are in points."""

    parent: Any
    width: float
    style: str = "Normal"
    indent: float = 0
    keep: bool = False
    centered: bool = False
    bold: bool = False


def docx(page: Page) -> bytes:
    document = styles.blank(page)
    _Word(page).blocks(page.tree, _Place(document, styles.text_width(document)))
    document.save(saved := io.BytesIO())
    # The library stamps each file with the time.
    with ZipFile(saved) as dated, ZipFile(undated := io.BytesIO(), "w") as archive:
        for name in dated.namelist():
            archive.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
    return undated.getvalue()


class _Word:
    def __init__(self, page: Page) -> None:
        self.layout, self.em = page.layout, styles.text_size(page.layout)
        # What the next paragraph starts with, and whether it starts a page.
        self._label: Sequence[Content] = ()
        self._new_page = False
        self._last: Any = None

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
                styles.append(self._paragraph(place), office_math(node.tex, True))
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
            paragraph = self._paragraph(replace(place, style="Printout"))
            run = paragraph.add_run("".join(map(str, element.children)).strip("\n"))
            styles.fit_printout(run, place.width - place.indent, self.em)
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

    def _paragraph(self, place: _Place) -> Any:
        paragraph = styles.new_paragraph(place.parent, place.style)
        look = paragraph.paragraph_format
        look.keep_with_next = place.keep or None
        look.page_break_before, self._new_page = self._new_page or None, False
        if place.centered:
            look.alignment = WD_ALIGN_PARAGRAPH.CENTER
        if place.indent:
            look.left_indent = Pt(place.indent)
        if label := self._label:
            self._label = ()
            look.first_line_indent = Pt(-_INDENT_EMS * self.em)
            self._inline([*label, "\t"], paragraph, place)
        self._last = paragraph
        return paragraph

    def _keep_with_next(self, keep: bool = True) -> None:
        if self._last is not None:
            self._last.paragraph_format.keep_with_next = keep

    def _inline(
        self, nodes: Iterable[Content], paragraph: Any, place: _Place, marks: tuple[str, ...] = ()
    ) -> None:
        for node in nodes:
            if isinstance(node, Formula) and (numbers := bare_numbers(parse(node.tex))):
                node = numbers
            if isinstance(node, str):
                run = paragraph.add_run(node, "Code" if "code" in marks else None)
                run.bold = place.bold or "strong" in marks or None
                run.italic = "em" in marks or None
            elif isinstance(node, Formula):
                styles.append(paragraph, office_math(node.tex, False))
            elif not isinstance(node, Element):
                self._picture(node, paragraph, place)
            elif node.tag == "br":
                paragraph.add_run().add_break()
            else:
                if "aside" in node.classes:
                    stops = paragraph.paragraph_format.tab_stops
                    stops.add_tab_stop(Pt(place.width), WD_TAB_ALIGNMENT.RIGHT)
                    paragraph.add_run("\t")
                self._inline(node.children, paragraph, place, (*marks, node.tag))
                if "label" in node.classes:
                    paragraph.add_run("\t")

    def _picture(self, figure: Diagram | Picture, paragraph: Any, place: _Place) -> None:
        if isinstance(figure, Diagram):
            data = png(svg_file(figure), _ZOOM)
        else:
            is_svg = figure.suffix == "svg"
            data = png(figure.data.decode(errors="replace"), _ZOOM) if is_svg else figure.data
        width = min(figure_ems(figure, self.layout) * self.em, place.width - place.indent)
        height = width * figure.height / figure.width
        styles.add_picture(paragraph, data, width, height, figure.alt)

    def _room(self, room: Element, place: _Place) -> None:
        lines = _variable(room, "lines", 0) * _ROOM_FACTOR
        look = self._paragraph(place).paragraph_format
        look.space_after, look.keep_with_next = Pt(lines * _LINE_EMS * self.em), False

    def _list(self, element: Element, place: _Place) -> None:
        """Labels are typed, not numbered by Word, since the key refers to them."""
        items, across = element.elements, int(_variable(element, "columns", 1))
        if "choices" in element.classes:
            self._keep_with_next()
        homes = [place] * len(items)
        if across > 1:
            widths = [(place.width - place.indent) / across] * across
            cells = styles.add_grid(place.parent, len(items), widths, place.indent)
            # LibreOffice ties a whole table to what follows if its first cell is kept.
            homes = [_Place(cell, widths[0]) for cell in cells]
        start = int(element.attributes.get("start", 1))
        for number, (item, home) in enumerate(zip(items, homes, strict=False), start):
            match trimmed(item.children):
                case [Element(attributes={"class": "label"}) as label, *inside]:
                    self._label = label.children
                case inside:
                    self._label = [_label(element, number)]
            self.blocks(inside, replace(home, indent=home.indent + _INDENT_EMS * self.em))

    def _table(self, table: Table, place: _Place) -> None:
        self._keep_with_next()
        if self._label:
            self._paragraph(place)
        room, boxes = place.width - place.indent, "answer-grid" in table.classes
        widths = [ems * self.em * _FONT_SLACK for ems in column_ems(table)]
        if boxes or sum(widths) > room:
            widths = [room * (1 / len(widths) if boxes else w / sum(widths)) for w in widths]
        made = styles.add_table(place.parent, len(table.rows), widths, boxes)
        for (row, in_head), line in zip(table.rows, made.rows, strict=True):
            cells, column = line.cells, 0
            styles.dress_row(line, in_head, 2.6 * self.em if boxes else 0)
            for cell in row.elements:
                span = int(cell.attributes.get("colspan", 1))
                home = cells[column].merge(cells[column + span - 1]) if span > 1 else cells[column]
                classes = {*cell.classes, *row.classes}
                styles.dress_cell(home, in_head, "best" in classes)
                inside = _Place(
                    home,
                    sum(widths[column : column + span]),
                    "Cell",
                    keep="long" not in table.classes,
                    centered=not boxes and "text" not in classes,
                    bold=cell.tag == "th" or "best" in classes,
                )
                self.blocks(cell.children, inside)
                column += span
        # Word would join two tables that touch, and it leaves no space after one.
        self._paragraph(replace(place, style="After Table"))


def _variable(element: Element, name: str, default: float) -> float:
    rules = (rule.partition(":") for rule in element.attributes.get("style", "").split(";"))
    return next((float(value) for key, _, value in rules if key.strip() == f"--{name}"), default)


def _label(element: Element, number: int) -> str:
    if element.tag == "ul":
        return "•"
    if element.attributes.get("type") == "I":
        return f"{roman(number)}."
    return f"{number}."
