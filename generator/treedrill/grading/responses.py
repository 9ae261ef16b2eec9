"""Reading a responses file: who each row names, which paper, and what is typed for each part."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from treedrill.errors import InputError
from treedrill.grading import scanners
from treedrill.marking.typed import is_blank
from treedrill.reading import Column, Sheet, read_sheet
from treedrill.reading.cells import column_letters
from treedrill.reading.options import Reading
from treedrill.reading.students import HEADINGS, not_students, students_in
from treedrill.record import Student

DOUBT = "??"
# The log that `scan` keeps beside its responses, and the column that ties a row to it.
LOG, KEY = "scanned.json", "scan"
_CODE_HEADINGS = ("code", "paper code", "version code", "paper", "version")
_PART_HEADING = re.compile(r"(?:q|question|problem|part|#)?[ ._]*0*(\d+)[ ._(-]*([a-z]?)\)?[.:]?")


@dataclass(frozen=True, eq=False)
class Form:
    """The columns of one file. A `scanned` one names a version by its number or letter."""

    sheet: Sheet
    codes: Column | None
    parts: dict[str, Column]
    scanned: bool


@dataclass(frozen=True, eq=False)
class Row:
    form: Form
    at: int
    person: Student

    @property
    def number(self) -> int:
        return self.form.sheet.rows[self.at]

    @property
    def place(self) -> str:
        return f"{self.form.sheet.source}, row {self.number}"

    @property
    def code(self) -> str:
        return self.form.codes.cells[self.at] if self.form.codes else ""

    @cached_property
    def cells(self) -> dict[str, str]:
        return {id: str(column.cells[self.at]) for id, column in self.form.parts.items()}

    @cached_property
    def answered(self) -> bool:
        return not all(map(is_blank, self.cells.values()))

    def place_of(self, id: str) -> str:
        return self.form.parts[id].place(self.at)


def read_rows(path: Path | str, reading: Reading) -> list[Row]:
    """The rows of a file, but for those without answers that are plainly no student's."""
    sheet = read_sheet(path, [*HEADINGS, *_CODE_HEADINGS], numbered=True, reading=reading)
    if sheet.find("out_of") and sheet.find("percent"):
        raise InputError(f"{sheet.source}: these are scores, not responses.")
    scanned = scanners.response_columns(sheet)
    if not scanned and sheet.find("key version"):
        raise InputError(
            f"{sheet.source}: this has ZipGrade's scores, but not the students' answers. Export "
            "its full format."
        )
    headings = scanners.VERSION_HEADINGS if scanned else _CODE_HEADINGS
    codes = next(filter(None, map(sheet.find, headings)), None)
    form = Form(sheet, codes, scanned or _part_columns(sheet), bool(scanned))
    listed = students_in(sheet, or_ids=True)
    more = list(filter(None, map(sheet.find, scanners.ID_HEADINGS))) if scanned else []
    rows = []
    for at, student in enumerate(listed):
        ids = (*student.ids, *(str(column.cells[at]) for column in more if column.cells[at]))
        # The blank form guards a name such as =SUM(A1) with an apostrophe.
        name, *ids_typed = (re.sub(r"^'(?=[-=+@])", "", text) for text in (student.name, *ids))
        first, *others = ids_typed or [""]
        rows.append(Row(form, at, Student(name, first, student.email, tuple(others))))
    skipped = {} if reading.all_rows else not_students(sheet, listed)
    rows = [row for row in rows if row.answered or row.at not in skipped]
    if not any(row.answered for row in rows):
        raise InputError(f"{sheet.source}: no answers are filled in, under columns like 1, 2a.")
    return rows


class _Logged(msgspec.Struct):
    pages: dict[str, dict[str, str]] = {}


class _Log(msgspec.Struct):
    entries: dict[str, _Logged] = {}


def scans_left_out(rows: Sequence[Row]) -> Iterator[str]:
    """The pages that were read into a folder's responses, but that none of these rows holds.

    That happens when the file saved from an earlier review is put over a later batch's.
    """
    held: dict[Path, set[str]] = {}
    for form in dict.fromkeys(row.form for row in rows):
        if keys := form.sheet.find(KEY):
            log = Path(form.sheet.source).with_name(LOG)
            held.setdefault(log, set()).update(" ".join(keys.cells).split())
    for log, known in held.items():
        with suppress(OSError, msgspec.DecodeError):
            for key, entry in msgspec.json.decode(log.read_bytes(), type=_Log).entries.items():
                if key not in known:
                    yield from (name for page in entry.pages.values() for name in page.values())


def _part_columns(sheet: Sheet) -> dict[str, Column]:
    parts: dict[str, Column] = {}
    for column in sheet.columns:
        if found := _PART_HEADING.fullmatch(unicodedata.normalize("NFKC", column.name).lower()):
            first = parts.setdefault(found[1] + found[2], column)
            if first is not column:
                raise InputError(
                    f"{sheet.source}: columns {column_letters(first.index)} and "
                    f"{column_letters(column.index)} are both for part {found[1]}{found[2]}."
                )
    return parts
