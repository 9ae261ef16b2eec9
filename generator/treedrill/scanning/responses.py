"""`responses.csv` as batches add to it and people correct it.

The file is the truth. Beside it a log holds what the scans showed, and a cell that differs from
the log is a person's, which no scan changes.
"""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from treedrill.errors import InputError
from treedrill.files.saving import csv_bytes
from treedrill.grading.blank import part_ids
from treedrill.grading.responses import DOUBT, KEY, LOG
from treedrill.marking.typed import is_blank
from treedrill.quizzes.students import Roll, id_key, name_key
from treedrill.reading import Reading, read_sheet
from treedrill.record import Record, Student, TextPart
from treedrill.scanning.judging import MAYBE_BLANK, UNSEEN
from treedrill.scanning.layout import ID, pages
from treedrill.scanning.pages import Scanned
from treedrill.scanning.sheets import Sheet, Sheets

RESPONSES = "responses.csv"
# The doubts that a better scan settles.
_NOT_SHOWN = (UNSEEN, MAYBE_BLANK)


class Cell(Struct, omit_defaults=True):
    """What the scans showed for one part. `crop` is a JPEG in base64."""

    value: str = ""
    doubt: str = ""
    crop: str = ""
    source: str = ""

    @property
    def text(self) -> str:
        return DOUBT if self.doubt else self.value


class Entry(Struct):
    """`pages` gives, for each page of a sheet, the source of every scan of it by its digest."""

    named: bool = False
    pages: dict[str, dict[str, str]] = {}
    cells: dict[str, Cell] = {}


class _Log(Struct):
    format: int = 1
    entries: dict[str, Entry] = {}


@dataclass(eq=False)
class Row:
    cells: dict[str, str]
    entry: Entry = field(default_factory=Entry)

    @property
    def student(self) -> Student:
        return Student(self.cells["student"], self.cells[ID])

    @property
    def title(self) -> str:
        who = self.student.name or self.student.id
        return f"{'An unknown student' if DOUBT in who else who} ({self.cells['code']})"


class Responses:
    def __init__(self, record: Record, folder: Path) -> None:
        self.record, self.sheets, self._roll = record, Sheets(record), Roll(record.students)
        self.columns = ["student", ID, "code", *part_ids(record), KEY]
        self.rows: list[Row] = []
        self.repeats: list[str] = []
        self._by_person: dict[tuple[str, object], Row] = {}
        self._by_digest: dict[str, Row] = {}
        self._by_digits: dict[str, set[int]] = defaultdict(set)
        for place, student in enumerate(record.students):
            for id in (student.id, *student.other_ids):
                if digits := re.sub(r"\D", "", id).lstrip("0"):
                    self._by_digits[digits].add(place)
        entries = _read_log(folder / LOG).entries
        self._last_key = max(map(int, filter(str.isdecimal, entries)), default=0)
        for cells in self._typed(folder / RESPONSES):
            self._enter(Row(cells, _joined([entries.pop(key, None) for key in cells[KEY].split()])))
        # A file that is gone was deleted to start afresh.
        self._dropped = list(entries.values()) if (folder / RESPONSES).exists() else []

    def lost(self) -> Iterator[str]:
        """The scans that were read before, and that no row holds now."""
        for entry in self._dropped:
            for scans in entry.pages.values():
                yield from (name for digest, name in scans.items() if digest not in self._by_digest)

    def _typed(self, path: Path) -> Iterator[dict[str, str]]:
        if not path.exists():
            return
        table = read_sheet(path, self.columns[:3], numbered=True, reading=Reading(all_rows=True))
        own = {column: name for name in self.columns if (column := table.find(name))}
        if lacking := [name for name in (KEY, "code") if name not in own.values()]:
            raise InputError(
                f"{path}: this has no column '{lacking[0]}', so scan cannot add to it. "
                "Nothing was changed. Rename or move it, or choose another folder with --out."
            )
        names = [own.get(column, column.name) for column in table.columns]
        if len(set(names)) < len(names):
            raise InputError(f"{path}: two columns have the same name. Rename one.")
        self.columns += [name for name in names if name not in self.columns]
        for cells in zip(*(column.cells for column in table.columns), strict=True):
            typed = (re.sub(r"^'(?=[-=+@.\d])", "", cell) for cell in cells)
            yield dict.fromkeys(self.columns, "") | dict(zip(names, typed, strict=True))

    def _enter(self, row: Row) -> Row:
        keys = row.cells[KEY].split()
        self._last_key = max([self._last_key, *map(int, filter(str.isdecimal, keys))])
        self.rows.append(row)
        if (person := self._person(row.student)) is not None:
            self._by_person.setdefault((row.cells["code"], person), row)
        self._by_digest |= {digest: row for scans in row.entry.pages.values() for digest in scans}
        return row

    def _person(self, student: Student) -> object:
        """The same for all rows of one student, and None if nobody knows whose a row is."""
        if DOUBT in student.name + student.id:
            return None
        places = self._roll.find(student)
        return places[0] if len(places) == 1 else id_key(student) or name_key(student) or None

    def add(self, page: Scanned, scratch: Path) -> None:
        sheet = self.sheets.find(page.stamp)
        assert sheet

        def cell(part: str, value: str, doubt: str) -> Cell:
            if not doubt:
                return Cell(value)
            crop = (scratch / page.crops[part]).read_bytes() if part in page.crops else b""
            return Cell(value, doubt, b64encode(crop).decode(), page.source)

        if known := self._by_digest.get(page.digest):
            if page.source not in (scans := known.entry.pages[page.stamp.page]).values():
                self.repeats.append(f"{known.title}: {scans[page.digest]} and {page.source}")
            return
        student, doubt = (sheet.student, "") if sheet.named else self._bubbled(page)
        row = None if doubt else self._by_person.get((page.stamp.code, self._person(student)))
        strips = _strips(sheet)
        if row and not sheet.named and _disagree(row.entry, page, strips):
            row, doubt = None, f"Another sheet, with other answers, has the id {student.id} too."
        row = row or self._new_row(sheet, Student(DOUBT, DOUBT) if doubt else student)
        if doubt:
            row.entry.cells[ID] = cell(ID, "", doubt)
        scans = row.entry.pages.setdefault(page.stamp.page, {})
        if scans:
            self.repeats.append(f"{row.title}: {next(iter(scans.values()))} and {page.source}")
        parts = [part for part in page.readings if part != ID]
        # A copy of the page that nobody wrote on contradicts no other.
        before = (row.entry.cells.get(part, Cell()) for part in parts)
        was_used = any(one.text and one.doubt != MAYBE_BLANK for one in before)
        for part in () if was_used and page.is_blank else parts:
            earlier = row.entry.cells.get(part) if was_used else None
            value, doubt = page.readings[part]
            # An empty strip was only not marked yet, so it contradicts no other scan.
            if earlier and part in strips:
                if not (value or doubt):
                    continue
                earlier = earlier if earlier.value else None
            now = cell(part, *_together(earlier, value, doubt))
            if earlier and earlier.doubt == now.doubt != doubt:
                now = earlier
            if row.cells[part] in (DOUBT, earlier.text if earlier else ""):
                row.cells[part] = now.text
            elif earlier and earlier.doubt in _NOT_SHOWN and value and is_blank(row.cells[part]):
                now = cell(part, value, f"You took it for blank, but a later scan shows {value}.")
                row.cells[part] = DOUBT
            row.entry.cells[part] = now
        scans[page.digest] = page.source
        self._by_digest[page.digest] = row

    def _bubbled(self, page: Scanned) -> tuple[Student, str]:
        """Who filled in an unnamed sheet, or else the doubt about it."""
        id, doubt = page.readings[ID]
        if doubt or not id:
            return Student(""), doubt or "No id is filled in."
        if not self._by_digits:
            return Student(id, id), ""
        if len(places := self._by_digits.get(id.lstrip("0"), set())) != 1:
            return Student(""), f"The id {id} is not that of one student in the roster."
        return self.record.students[min(places)], ""

    def _new_row(self, sheet: Sheet, student: Student) -> Row:
        cells = dict.fromkeys(self.columns, "")
        # Until its page is read, a part is not known to be blank.
        cells |= {part.id: DOUBT for problem in sheet.version.problems for part in problem.parts}
        cells |= {"student": student.name, ID: student.id, "code": sheet.version.code}
        return self._enter(Row(cells | {KEY: str(self._last_key + 1)}, Entry(sheet.named)))

    def unused(self) -> list[str]:
        """The codes of the unnamed papers of which no sheet has been read."""
        owned = {number for student in self.record.students for number in student.versions}
        seen = {row.cells["code"] for row in self.rows}
        spare = (version.code for version in self.record.versions if version.version not in owned)
        return [code for code in spare if code not in seen]

    def missing(self) -> Iterator[str]:
        """The students with no sheet, and the sheets that lack a page."""
        seen = {person for _, person in self._by_person}
        codes = {version.version: version.code for version in self.record.versions}
        for place, student in enumerate(self.record.students):
            if place not in seen:
                yield f"{student.name} ({' or '.join(codes[n] for n in student.versions)})"
        for row in self.rows:
            if version := self.sheets.codes.get(row.cells["code"]):
                for number, page in enumerate(pages(version, row.entry.named), 1):
                    unread = (one.part for one in page if one.part not in row.entry.cells)
                    if any(row.cells[part] == DOUBT for part in unread if part != ID):
                        yield f"{row.title}, page {number}"

    def table(self) -> list[list[str]]:
        return [self.columns, *([row.cells[name] for name in self.columns] for row in self.rows)]

    def files(self) -> dict[str, bytes]:
        for row in self.rows:
            if not row.cells[KEY] and row.entry.pages:
                self._last_key += 1
                row.cells[KEY] = str(self._last_key)
        log = _Log(entries={r.cells[KEY].split()[0]: r.entry for r in self.rows if r.entry.pages})
        # A spreadsheet would make a date of 1/3.
        guarded = ([re.sub(r"^(?=\d+/\d+$)", "'", cell) for cell in row] for row in self.table())
        return {RESPONSES: csv_bytes(guarded), LOG: msgspec.json.encode(log)}


def _read_log(path: Path) -> _Log:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Log)
    except FileNotFoundError:
        return _Log()
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: this is damaged. Delete it, and give all the scans.") from error


def _joined(entries: list[Entry | None]) -> Entry:
    """A review joins the pages of an unnamed sheet, once it is known whose they are."""
    whole = Entry()
    for entry in filter(None, entries):
        whole.named |= entry.named
        whole.cells = entry.cells | whole.cells
        for number, scans in entry.pages.items():
            whole.pages.setdefault(number, {}).update(scans)
    return whole


def _strips(sheet: Sheet) -> set[str]:
    """The parts whose points the grader fills in."""
    parts = (part for problem in sheet.version.problems for part in problem.parts)
    return {part.id for part in parts if isinstance(part, TextPart)}


def _disagree(entry: Entry, page: Scanned, strips: set[str]) -> bool:
    return any(
        (earlier := entry.cells.get(part)) and not earlier.doubt and earlier.value != value
        for part, (value, doubt) in page.readings.items()
        if not doubt and part != ID and part not in strips
    )


def _together(earlier: Cell | None, value: str, doubt: str) -> tuple[str, str]:
    """The reading of a part that may have been scanned before. A doubt outlasts a second scan,
    which may only have missed a faint mark, unless the first could not show it."""
    if earlier is None or earlier.doubt in _NOT_SHOWN:
        return value, doubt
    if doubt in _NOT_SHOWN or (earlier.doubt and not doubt):
        return earlier.value, earlier.doubt
    if not doubt and value != earlier.value:
        return value, f"Two scans disagree: {earlier.value or 'blank'}, then {value or 'blank'}."
    return value, doubt
