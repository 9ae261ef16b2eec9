"""`sheets.pdf` and `sheets.json`.

Every shape and word is placed here, and an engine only sets them: a bubble must stand where the
reader will look for it, so no style may move one.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from io import BytesIO
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from treedrill.bank.bundled import TEMPLATES
from treedrill.quizzes.students import bare_name
from treedrill.record import Record, Student
from treedrill.scanning import layout
from treedrill.scanning.layout import Box, Form, Label
from treedrill.scanning.sheets import NOBODY, Sheet
from treedrill.scanning.templates import FOLDER, render

if TYPE_CHECKING:
    import typst

SHEETS_PDF, SHEETS_JSON = "sheets.pdf", "sheets.json"
# An engine holds a whole document in memory.
_AT_ONCE = 50
_FILL = "Fill bubbles completely, in dark pencil or pen. To change an answer, erase it fully."
_ADVICE = {
    "Write a number in the boxes, one character to a box, and fill the matching bubble under "
    "each.": {"number", "id"},
    "The top row is a minus sign (−) in the first column and a fraction bar (/) in the others; "
    "• is a decimal point.": {"number"},
}
_KEEP = "Keep the squares in the corners and at the top clean."

# The papers in the order that they are handed out: a version, and its student if it has one.
Pile = Sequence[tuple[int, Student | None]]
_Printed = tuple[Sheet, int, int, layout.Page]


class _Drawing(NamedTuple):
    svg: str
    labels: list[Label]


def sheet_files(record: Record, pile: Pile, engine: str = "auto") -> dict[str, bytes]:
    """Both files, by name."""
    from treedrill.pdf.engines import require_engine

    engine = require_engine(engine)
    printed, paper = list(_printed(record, pile)), record.layout.paper
    title = ": ".join(filter(None, [record.heading.course, record.heading.title]))
    pdf = _pdf(printed, f"{title} (DRAFT)" if record.layout.draft else title, paper, engine)
    return {SHEETS_PDF: pdf, SHEETS_JSON: _json(printed, paper)}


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


def _pdf(printed: Sequence[_Printed], title: str, paper: str, engine: str) -> bytes:
    """Each page is its own heading, over a form that the pages of one layout share."""
    import pikepdf

    with ExitStack() as open_files:
        merged = open_files.enter_context(pikepdf.new())

        def set_pages(pages: list[_Drawing]) -> Iterator[pikepdf.Page]:
            for at in range(0, len(pages), _AT_ONCE):
                document = _typeset(pages[at : at + _AT_ONCE], paper, engine)
                yield from open_files.enter_context(pikepdf.open(BytesIO(document))).pages

        forms = list(dict.fromkeys(field.form for *_, page in printed for field in page))
        drawn = {
            form: merged.copy_foreign(page.as_form_xobject())
            for form, page in zip(forms, set_pages(list(map(_form, forms))), strict=True)
        }
        headings = set_pages([_page(title, *one) for one in printed])
        for one, source in zip(printed, headings, strict=True):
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


def _form(form: Form) -> _Drawing:
    rings = (f'<circle cx="{x}" cy="{y}" r="{layout.RADIUS}"/>' for *_, x, y in form.bubbles)
    cells = (_rectangle(cell, 'stroke-width="0.5"') for cell in form.cells)
    shapes = f'<g fill="none" stroke="#000" stroke-width="0.7">{"".join([*rings, *cells])}</g>'
    return _Drawing(_svg(shapes), list(form.labels))


def _page(title: str, sheet: Sheet, number: int, count: int, page: layout.Page) -> _Drawing:
    import segno

    # Any mask is valid, and trying all eight takes most of the time.
    code = segno.make_qr(str(sheet.stamp(number, page)), error="Q", mask=2).matrix
    corners = (_corner(box, bits) for box, bits in layout.CORNERS.items())
    shapes = [f'<path d="{_squares(layout.QR_CODE, code)}{"".join(corners)}"/>']
    pale = f"{round(255 * (1 - layout.PALE)):x}" * 3
    shapes += (_rectangle(box, f'fill="#{pale}"') for box in layout.PALE_SQUARES)
    if not sheet.named:
        shapes.append(_rectangle(Box(70, 49, 320, 0.5)))
    name, id = bare_name(sheet.student), sheet.student.id
    whose = name if id in ("", name) else f"{name} (ID {id})".strip()
    which = f"{sheet.version.code}, page {number} of {count}"
    kinds = {field.form.kind for field in page}
    advice = " ".join(words for words, needed_by in _ADVICE.items() if kinds & needed_by)
    labels = [
        Label(title, Box(40, 0, 350, 27), 12.5, "bold"),
        Label(whose or "Name", Box(40, 31, 350, 26), 12),
        Label(f"Answer sheet for paper {which}", Box(40, 57, 350, 11), 10, "bold"),
        Label("Check that your paper has this code.", Box(40, 68, 350, 10)),
        Label(f"{_FILL} {advice}", Box(0, 78, layout.WIDTH, 22)),
        Label(f"{which}. {_KEEP}", Box(40, 714, 460, 10), 8, align="center"),
    ]
    for part, form, x, y in page:
        box = form.title._replace(x=x + form.title.x, y=y + form.title.y)
        words = "Student ID (digits only)" if part == layout.ID else part
        labels.append(Label(words, box, 10.5, "bold"))
    return _Drawing(_svg("".join(shapes)), labels)


def _svg(shapes: str) -> str:
    view = f"0 0 {layout.WIDTH} {layout.HEIGHT}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{shapes}</svg>'


def _rectangle(box: Box, paint: str = "") -> str:
    return f'<rect x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}" {paint}/>'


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


def _typeset(drawings: list[_Drawing], paper: str, engine: str) -> bytes:
    data = {
        "size": layout.PAPER_SIZES[paper],
        "margins": _margins(paper),
        "frame": (layout.WIDTH, layout.HEIGHT),
        "drawings": drawings,
    }
    if engine == "weasyprint":
        from treedrill.pdf.weasyprint_engine import write_unstyled

        return write_unstyled(render("sheets.html", **data), SHEETS_PDF)
    import typst

    # Only a name that may need the machine's fonts pays for the search.
    words = "".join(label.text for _, labels in drawings for label in labels)
    written = typst.compile(
        (FOLDER / "sheets.typ").read_bytes(),
        font_paths=_fonts(any(letter > "ÿ" and letter not in "−•" for letter in words)),
        sys_inputs={"data": msgspec.json.encode(data).decode()},
    )
    assert isinstance(written, bytes)
    return written


@cache
def _fonts(system_fonts: bool) -> "typst.Fonts":
    import typst

    return typst.Fonts(system_fonts, False, [str(TEMPLATES / "fonts")])
