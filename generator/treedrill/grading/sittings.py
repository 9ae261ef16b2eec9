"""From the rows of one file or several to students, each with one paper and its cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from treedrill.errors import unknown
from treedrill.grading import scanners
from treedrill.grading.remarks import Remarks
from treedrill.grading.responses import DOUBT, Form, Row
from treedrill.marking.typed import is_blank, read_letters
from treedrill.quizzes.students import Roll, differ, email_key, id_key, loose_name_key, name_key
from treedrill.reading.cells import quoted
from treedrill.record import ChoicePart, Record, Student, Version

SETTLE = "is a doubt that the scan left. Settle it in review.html, or type what the sheet says"
# With this many letters alike, a scanner's key is no other version's by chance.
_TELLING_KEY = 6


@dataclass(frozen=True)
class Sitting:
    """A student and their rows: one from each file that has them. The absent may have no paper."""

    student: Student
    version: Version | None
    rows: list[Row]

    @cached_property
    def answered(self) -> bool:
        return any(row.answered for row in self.rows)

    def row_for(self, id: str) -> Row | None:
        """The row that has an answer to this part, or failing that, a cell for it."""
        holders = [row for row in self.rows if id in row.cells]
        return min(
            holders, key=lambda row: (is_blank(row.cells[id]), not row.cells[id]), default=None
        )


def sittings(rows: Sequence[Row], record: Record, remarks: Remarks) -> list[Sitting]:
    """In the order of each student's first row."""
    papers = _Papers(record, rows)
    people = _People(record, rows, remarks)
    groups: dict[int, list[Row]] = {}
    for row in rows:
        if (place := people.place_of(row, papers.named(row))) is not None:
            groups.setdefault(place, []).append(row)
    found = [_sitting(people.students[at], own, papers, remarks) for at, own in groups.items()]
    for sitting in found:
        _note_paper(sitting, record, papers, remarks)
    return _told_apart(found)


class _Papers:
    def __init__(self, record: Record, rows: Sequence[Row]) -> None:
        self.versions = record.versions
        self.by_number = {version.version: version for version in record.versions}
        self._by_code = {_code_key(version.code): version for version in record.versions}
        labels = {row.code for row in rows if row.form.scanned and row.answered and row.code}
        # A scanner cannot hold a key for each student, so it calls all such papers version A.
        self._labels_count = len(labels) > 1 or not any(each.student for each in record.versions)

    def named(self, row: Row) -> Version | None:
        if row.form.scanned and (number := scanners.version_number(row.code)) is not None:
            return self.by_number.get(number) if self._labels_count else None
        return self._by_code.get(_code_key(row.code))

    def of(self, row: Row, student: Student) -> Version | None:
        """As `named`. A scanner's row may also be the only paper that it can be."""
        if paper := self.named(row):
            # A mere letter or number is too little to put one student on another's own paper.
            labelled = scanners.version_number(row.code) is not None
            anothers = paper.student and student.versions and paper.version not in student.versions
            return None if labelled and anothers else paper
        own = student.versions or tuple(self.by_number)
        silent = row.form.scanned and not (row.code and self._labels_count)
        return self.by_number[own[0]] if silent and len(own) == 1 else None


class _People:
    """The record's students, and after them those whom only the responses name."""

    def __init__(self, record: Record, rows: Sequence[Row], remarks: Remarks) -> None:
        self.students, self._remarks = list(record.students), remarks
        self._roll = Roll(record.students)
        self._owners = {student.name: at for at, student in enumerate(record.students)}
        self._with_ids = {at for row in rows for at in self._roll.by_id(row.person)}
        self._others: dict[tuple[str, str], list[int]] = {}

    def place_of(self, row: Row, version: Version | None) -> int | None:
        """None for the row of a spare paper, or one that is at fault."""
        person = row.person
        # An id settles who it is. Excel, too, writes ?? for a name in a script that it cannot save.
        name = "" if self._roll.by_id(person) else person.name
        if any(DOUBT in text for text in (name, person.id, row.code)):
            self._remarks.fault(row, f"{row.place}: the name, id or code {SETTLE}.")
            return None
        if not (person.name or person.id or person.email):
            if version and version.student in self._owners:
                return self._owners[version.student]
            if row.answered:
                self._remarks.fault(row, f"{row.place}: there are answers, but no student's name.")
            return None
        found = self._enrolled(row, version) or self._other(person)
        if len(found) > 1:
            names = " or ".join(_labelled(self.students[at]) for at in found)
            self._remarks.fault(row, f"{row.place}: this could be {names}. Give the student's id.")
            return None
        return found[0]

    def _enrolled(self, row: Row, version: Version | None) -> list[int]:
        person, roll = row.person, self._roll
        by_id, by_name = roll.by_id(person), roll.by_name(person) if person.name else []
        if by_id and by_name and by_id[0] not in by_name:
            self._remarks.fault(
                row,
                f"{row.place}: the name is {quoted(person.name)}, but the id or email is that of "
                f"{self.students[by_id[0]].name}. Correct one of them.",
            )
            return by_name[:1]
        if by_id and person.name not in ("", person.id, person.email):
            owner = self.students[by_id[0]]
            if set(loose_name_key(person).split()).isdisjoint(loose_name_key(owner).split()):
                self._remarks.note(
                    "Matched by id, though the name is quite another",
                    f"{person.name} (as {owner.name})",
                )
        found = roll.find(person) or roll.by_id(Student("", person.name, person.name))
        given_it = [
            at for at in by_name if version and version.version in roll.students[at].versions
        ]
        if len(found) > 1:
            return [at for at in found if at in given_it] or found
        # An id that is nobody's, beside a student's name and their own paper, is a slip.
        if not found and len(given_it) == 1 and given_it[0] not in self._with_ids:
            self._remarks.note(
                "Matched by name and paper, since the id is not the roster's",
                f"{person.name} ({person.id or person.email})",
            )
            return given_it
        return found

    def _other(self, person: Student) -> list[int]:
        signs = [("id", id_key(person)), ("email", email_key(person)), ("name", name_key(person))]
        signs = [sign for sign in signs if sign[1]]
        alike = (self._others.get(sign, []) for sign in signs)
        fitting = (
            [at for at in places if not differ(person, self.students[at])] for places in alike
        )
        found = next(filter(None, fitting), [len(self.students)])
        if found == [len(self.students)]:
            self.students.append(person)
        if len(found) == 1:
            known = self.students[found[0]]
            self.students[found[0]] = replace(
                known,
                name=known.name or person.name,
                id=known.id or person.id,
                email=known.email or person.email,
            )
            for sign in signs:
                self._others[sign] = sorted({*self._others.get(sign, []), *found})
        return found


def _sitting(student: Student, rows: list[Row], papers: _Papers, remarks: Remarks) -> Sitting:
    answered = [row for row in rows if row.answered]
    firsts: dict[Form, Row] = {}
    for row in answered:
        if (first := firsts.setdefault(row.form, row)) is not row:
            sat = {paper.version for one in (first, row) if (paper := papers.named(one))}
            cure = "Remove one row, or give two students their ids"
            if len(sat.intersection(student.versions)) > 1:
                cure = "One paper is their make-up: keep only the row that is to count"
            remarks.fault(
                row,
                f"{row.place}: student {quoted(row.person.name or student.name)} is also in row "
                f"{first.number}. {cure}.",
            )
    named = [(row, papers.of(row, student)) for row in answered or rows]
    first_row, version = next(((row, paper) for row, paper in named if paper), (rows[0], None))
    for row, paper in named if answered else ():
        if not paper and (row.code or not version):
            remarks.fault(row, _code_fault(row, student, papers))
        elif paper and version and paper is not version and row.form is not first_row.form:
            remarks.fault(
                row,
                f"{row.place}: {student.name} has paper {paper.code} here, but {version.code} in "
                f"{first_row.place}. Keep the answers to one paper.",
            )
        elif paper and row.form.scanned:
            _check_scanner_key(row, paper, papers, remarks)
    # An empty row still shows that its file's marker had this student, and found nothing.
    empty = [row for row in rows if row.form not in firsts]
    return Sitting(student, version, [*firsts.values(), *empty])


def _code_key(code: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper().lstrip("0")


def _code_fault(row: Row, student: Student, papers: _Papers) -> str:
    sheet, typed = row.form.sheet, row.code[:60]
    own = " or ".join(papers.by_number[number].code for number in student.versions)
    printed = f" The paper printed for this student is {own}." if own else ""
    if not row.form.codes:
        headings = (column.name for column in sheet.columns)
        return str(
            unknown("column", "version" if row.form.scanned else "code", headings, sheet.source)
        )
    place = row.form.codes.place(row.at)
    if not typed:
        return f"{place}: the paper's code is missing.{printed}"
    if row.form.scanned:
        return f"{place}: '{typed}' does not tell which paper this is. Type its code here.{printed}"
    if typed.isdecimal() and (paper := papers.by_number.get(int(typed))):
        return f"{place}: give the whole code. That of paper {typed} is {paper.code}.{printed}"
    if own:
        return f"{place}: unknown code '{typed}'.{printed}"
    return str(unknown("code", typed, (paper.code for paper in papers.versions), place))


def _check_scanner_key(row: Row, paper: Version, papers: _Papers, remarks: Remarks) -> None:
    """A key that was typed into the scanner under the wrong letter gives the version away."""
    columns = scanners.key_columns(row.form.sheet).items()
    key = {id: letters for id, column in columns if (letters := read_letters(column.cells[row.at]))}

    def has_key(version: Version) -> bool:
        parts = (part for problem in version.problems for part in problem.parts)
        own = {part.id: set(part.answer) for part in parts if isinstance(part, ChoicePart)}
        return all(own.get(id) == letters for id, letters in key.items())

    if len(key) >= _TELLING_KEY and not has_key(paper):
        for other in filter(has_key, papers.versions):
            remarks.fault(
                row,
                f"{row.place}: version {quoted(row.code)} is taken for paper {paper.code}, but the "
                f"scanner's key is that of {other.code}. Type the right code in its place.",
            )


def _note_paper(sitting: Sitting, record: Record, papers: _Papers, remarks: Remarks) -> None:
    student, version = sitting.student, sitting.version
    if not (version and sitting.answered and record.students):
        return
    if not student.versions:
        remarks.note("Not on the roster", _labelled(student))
    if version.student and version.version not in student.versions:
        who = f"{student.name or student.id} ({version.code}, for {version.student})"
        remarks.note("Marked on a paper that was printed for someone else", who)
    elif student.versions and version.version not in student.versions:
        given = papers.by_number[student.versions[-1]].code
        who = f"{student.name} ({version.code}, not {given})"
        remarks.note("Marked on another version than the one they were given", who)


def _labelled(student: Student) -> str:
    mark = student.id or student.email
    return f"{student.name} ({mark})".strip() if mark not in student.name else student.name


def _told_apart(found: list[Sitting]) -> list[Sitting]:
    """Everybody gets a name, and a namesake from outside the roster their id after it."""
    uses = Counter(loose_name_key(sitting.student) for sitting in found)

    def named(student: Student) -> Student:
        if not student.name:
            return replace(student, name=student.id or student.email)
        shared = uses[loose_name_key(student)] > 1 and not student.versions
        return replace(student, name=_labelled(student)) if shared else student

    return [Sitting(named(each.student), each.version, each.rows) for each in found]
