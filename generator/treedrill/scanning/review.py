"""`review.html`: every doubt beside its crop, to be settled by keyboard."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256

from markupsafe import Markup

from treedrill.files.folder import digest
from treedrill.grading.responses import DOUBT, KEY
from treedrill.scanning import layout
from treedrill.scanning.judging import MAYBE_BLANK
from treedrill.scanning.responses import RESPONSES, Cell, Responses
from treedrill.scanning.templates import FOLDER, render

REVIEW = "review.html"
_UNREAD = Cell(doubt="Its page has not been scanned. Scan it, or type the answer from the paper.")


@dataclass(frozen=True)
class Doubt:
    """`key` names the doubt in the browser's storage, from one batch's page to the next's."""

    key: str
    row: int
    title: str
    part: str
    form: layout.Form
    cell: Cell

    @property
    def unread(self) -> bool:
        return self.cell is _UNREAD

    @property
    def blank(self) -> bool:
        return self.cell.doubt == MAYBE_BLANK

    @property
    def letters(self) -> str:
        return "".join(bubble.value for bubble in self.form.bubbles if bubble.value.isalpha())


def doubts(responses: Responses) -> Iterator[Doubt]:
    seed = digest(responses.record.seed)
    for at, row in enumerate(responses.rows):
        version = responses.sheets.codes.get(row.cells["code"])
        if not version or DOUBT not in row.cells.values():
            continue
        forms = {one.part: one.form for page in layout.pages(version, False) for one in page}
        for part in responses.columns:
            if part in forms and row.cells[part] == DOUBT:
                cell = row.entry.cells.get(part, _UNREAD)
                whose = cell.crop or [row.title, row.cells[KEY], cell.doubt]
                yield Doubt(digest([seed, whose, part]), at, row.title, part, forms[part], cell)


def review_page(responses: Responses, found: list[Doubt], lists: Mapping[str, list[str]]) -> str:
    """`lists` holds, under a heading each, the sheets and pages that need a look."""
    script = (FOLDER / "review.js").read_text(encoding="utf-8")
    return render(
        REVIEW,
        heading=responses.record.heading,
        doubts=sorted(found, key=lambda doubt: (doubt.unread, doubt.blank)),
        lists=lists,
        students=responses.record.students,
        data={
            "file": RESPONSES,
            "table": responses.table(),
            "students": [[student.name, student.id] for student in responses.record.students],
        },
        points=layout.shown_points,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
