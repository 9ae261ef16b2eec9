"""`sheets.pdf` and `sheets.json`.

Typst sets the sheets whichever engine sets the papers: every bubble must stand where the reader
will look for it, so no style may move one.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from io import BytesIO
from itertools import groupby
from typing import TYPE_CHECKING

import msgspec

from treedrill.bank.bundled import TEMPLATES
from treedrill.quizzes.students import bare_name
from treedrill.record import Heading, Record, Student
from treedrill.scanning import layout
from treedrill.scanning.layout import Box, Form
from treedrill.scanning.sheets import NOBODY, Sheet

if TYPE_CHECKING:
    import typst

SHEETS_PDF, SHEETS_JSON = "sheets.pdf", "sheets.json"
# Typst holds a whole document in memory.
_AT_ONCE = 50

# The papers in the order that they are handed out: a version, and its student if it has one.
Pile = Sequence[tuple[int, Student | None]]
_Printed = tuple[Sheet, int, int, layout.Page]


def sheet_files(record: Record, pile: Pile) -> dict[str, bytes]:
    """Both files, by name."""
    printed, heading, paper = list(_printed(record, pile)), record.heading, record.layout.paper
    if record.layout.draft:
        heading = msgspec.structs.replace(heading, title=f"{heading.title} (DRAFT)")
    return {SHEETS_PDF: _pdf(printed, heading, paper), SHEETS_JSON: _json(printed, paper)}


def _printed(record: Record, pile: Pile) -> Iterator[_Printed]:
    versions = {version.version: version for version in record.versions}
    for sheet in (Sheet(versions[number], student or NOBODY) for number, student in pile):
        pages = sheet.pages()
        for number, page in enumerate(pages, 1):
            yield sheet, number, len(pages), page


def _margins(paper: str) -> tuple[float, float]:
    width, height = layout.PAPER_SIZES[paper]
    return (width - layout.WIDTH) / 2, (height - layout.HEIGHT) / 2


def _json(printed: Sequence[_Printed], paper: str) -> bytes:
    left, top = _margins(paper)

    def described(at: int, sheet: Sheet, number: int, page: layout.Page) -> dict[str, object]:
        bubbles, boxes = [], []
        for part, form, x, y in page:
            for bubble in form.bubbles:
                place = {"x": round(left + x + bubble.x, 2), "y": round(top + y + bubble.y, 2)}
                column = {"column": bubble.column} if form.cells else {}
                bubbles.append(
                    {"part": part, "value": bubble.value, **place, "r": layout.RADIUS, **column}
                )
            for n, cell in enumerate(form.cells):
                place = {"x": round(left + x + cell.x, 2), "y": round(top + y + cell.y, 2)}
                boxes.append(
                    {"part": part, "column": n, **place, "width": cell.width, "height": cell.height}
                )
        return {
            "page": at,
            "code": sheet.version.code,
            "student": sheet.student.name,
            "id": sheet.student.id,
            "sheet_page": number,
            "bubbles": bubbles,
            "boxes": boxes,
        }

    pages = [
        msgspec.Raw(msgspec.json.encode(described(at, sheet, number, page)))
        for at, (sheet, number, _, page) in enumerate(printed, 1)
    ]
    width, height = layout.PAPER_SIZES[paper]
    return msgspec.json.encode({"width": width, "height": height, "pages": pages}) + b"\n"


def _pdf(printed: Sequence[_Printed], heading: Heading, paper: str) -> bytes:
    """Each page is its own heading, over a form that the pages of one layout share."""
    import pikepdf

    with ExitStack() as open_files:
        merged = open_files.enter_context(pikepdf.new())

        def set_pages(pages: list[dict[str, object]]) -> Iterator[pikepdf.Page]:
            for at in range(0, len(pages), _AT_ONCE):
                document = _typeset(pages[at : at + _AT_ONCE], heading, paper)
                yield from open_files.enter_context(pikepdf.open(BytesIO(document))).pages

        forms = list(dict.fromkeys(field.form for *_, page in printed for field in page))
        drawn = {
            form: merged.copy_foreign(page.as_form_xobject())
            for form, page in zip(forms, set_pages(list(map(_form, forms))), strict=True)
        }
        for one, source in zip(printed, set_pages([_page(*one) for one in printed]), strict=True):
            merged.pages.append(source)
            page = merged.pages[-1]
            stamps = []
            for _, form, x, y in one[-1]:
                name = pikepdf.Name(f"/Form{forms.index(form)}")
                page.add_resource(drawn[form], pikepdf.Name.XObject, name)
                stamps.append(f"q 1 0 0 1 {x:.2f} {-y:.2f} cm {name} Do Q\n")
            page.contents_add("".join(stamps).encode(), prepend=True)
        # Printed on both sides, one leaf would hold two students' sheets.
        merged.Root.ViewerPreferences = pikepdf.Dictionary(Duplex=pikepdf.Name.Simplex)
        output = BytesIO()
        merged.save(output, deterministic_id=True)
    return output.getvalue()


def _form(form: Form) -> dict[str, object]:
    rings = [(bubble.x, bubble.y) for bubble in form.bubbles]
    return {"rings": rings, "cells": form.cells, "labels": form.labels}


def _page(sheet: Sheet, number: int, count: int, page: layout.Page) -> dict[str, object]:
    import segno

    # Any mask is valid, and trying all eight takes most of the time.
    code = segno.make_qr(str(sheet.stamp(number, page)), error="Q", mask=2).matrix
    corners = (_corner(box, bits) for box, bits in layout.CORNERS.items())
    titles = [
        layout.Label(
            "Student ID (digits only)" if part == layout.ID else part,
            form.title._replace(x=x + form.title.x, y=y + form.title.y),
            "title",
        )
        for part, form, x, y in page
    ]
    return {
        "black": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {layout.WIDTH} '
        f'{layout.HEIGHT}"><path d="{_squares(layout.QR_CODE, code)}{"".join(corners)}"/></svg>',
        "labels": titles,
        "heading": {
            "student": bare_name(sheet.student),
            "id": sheet.student.id,
            "code": sheet.version.code,
            "page": number,
            "pages": count,
            "kinds": sorted({field.form.kind for field in page}),
        },
    }


@cache
def _corner(box: Box, bits: tuple[str, ...]) -> str:
    inside = [[1, *(int(bit == "0") for bit in row), 1] for row in bits]
    return _squares(box, [[1] * 6, *inside, [1] * 6])


def _squares(box: Box, rows: Sequence[Sequence[int]]) -> str:
    """An SVG path that fills `box` with black squares where `rows` has a 1."""
    side = box.width / len(rows)
    path = []
    for down, row in enumerate(rows):
        across = 0
        for black, run in groupby(row):
            length = len(list(run))
            if black:
                left, right = box.x + across * side, box.x + (across + length) * side
                top, bottom = box.y + down * side, box.y + (down + 1) * side
                path.append(f"M{left:.2f} {top:.2f}H{right:.2f}V{bottom:.2f}H{left:.2f}Z")
            across += length
    return "".join(path)


def _typeset(pages: list[dict[str, object]], heading: Heading, paper: str) -> bytes:
    import typst

    data = {
        "title": heading.title,
        "course": heading.course,
        "size": layout.PAPER_SIZES[paper],
        "margins": _margins(paper),
        "radius": layout.RADIUS,
        "pages": pages,
    }
    names = [heading.title, heading.course, *(str(page.get("heading", "")) for page in pages)]
    source = (TEMPLATES / "scanning" / "sheets.typ").read_bytes()
    written = typst.compile(
        source,
        font_paths=_fonts(not all(map(_is_latin, names))),
        sys_inputs={"data": msgspec.json.encode(data).decode()},
    )
    assert isinstance(written, bytes)
    return written


def _is_latin(text: str) -> bool:
    return all(letter <= "ÿ" for letter in text)


@cache
def _fonts(system_fonts: bool) -> "typst.Fonts":
    """Searching the machine's fonts takes time, so only a name that may need them pays for it."""
    import typst

    return typst.Fonts(system_fonts, False, [str(TEMPLATES / "fonts")])
