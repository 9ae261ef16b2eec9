"""A class list: the students who get a paper."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from treedrill.errors import InputError
from treedrill.reading.cells import Grid, fold, quoted
from treedrill.reading.header import filled, find_header, matches, top_rows
from treedrill.reading.options import AS_FOUND, Reading
from treedrill.reading.sheet import Sheet, read_grid, sheet_under
from treedrill.reading.students import (
    HEADINGS,
    Student,
    heading_key,
    not_students,
    require_whole_ids,
    students_in,
)

_TITLE = re.compile(
    r"\d|:|\b(roster|class|list|section|course|group|who|people|persons?|members?|attendees?"
    r"|students?|pupils?|learners?|candidates?|participants?|names?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Roster:
    """The students in the file's order. `notes` say what was guessed or left out."""

    students: tuple[Student, ...]
    notes: tuple[str, ...]


def read_roster(path: Path | str, reading: Reading = AS_FOUND) -> Roster:
    """No two of its students have the same id, and namesakes differ in id or email."""
    grid = read_grid(path, HEADINGS, reading, spaces=False)
    try:
        return _listed(grid, reading)
    except InputError as error:
        # Under the wrong code page, no heading is known.
        raise InputError("\n".join([str(error), *grid.notes])) from None


def _listed(grid: Grid, reading: Reading) -> Roster:
    cells = (cell for row in top_rows(grid).values() for cell in row)
    headings = {fold(cell) for cell in cells if heading_key(cell) in HEADINGS}
    header = find_header(grid, headings)
    if not reading.header and not _is_header(grid, header, headings):
        students = {row: _on_a_line(line) for row, line in _bare_list(grid).items()}
        return _roster(grid.source, students, grid.notes)
    sheet = sheet_under(grid, header, reading)
    listed = students_in(sheet, or_ids=len(sheet.columns) == 1, roster=True)
    require_whole_ids(sheet, listed)
    others = {} if reading.all_rows else not_students(sheet, listed)
    students = {sheet.rows[at]: student for at, student in enumerate(listed) if at not in others}
    return _roster(sheet.source, students, sheet.notes + _left_out(sheet, listed, others))


def _left_out(sheet: Sheet, listed: list[Student], others: dict[int, str]) -> tuple[str, ...]:
    named = [
        f"{quoted(listed[at].name)} (row {sheet.rows[at]}, {reason})"
        for at, reason in others.items()
        if listed[at].name
    ]
    if not named:
        return ()
    return (f"{sheet.source}: no paper for {', '.join(named)}. To keep them, add --all-rows.",)


def _is_header(grid: Grid, at: int, headings: set[str]) -> bool:
    row = grid.rows[at]
    # In a bare list of "Surname, Given name" lines, someone may be called Last.
    among_names = (
        grid.separator == ", " and at > 0 and filled(grid.rows[at - 1]) == filled(row) == 2
    )
    return matches(row, headings) > among_names


def _bare_list(grid: Grid) -> dict[int, str]:
    rows = {number: row for number, row in enumerate(grid.rows, start=1) if any(row)}
    rows = {number: row for number, row in rows.items() if not row[0].startswith("# ")} or rows
    names = {number: ", ".join(filter(None, row)) for number, row in rows.items()}
    for number, row in rows.items():
        # "Lovelace, Ada" on a line is one name.
        surname_first = grid.separator == ", " and not re.search(r"[\d@]", names[number])
        if filled(row) > 1 and not surname_first:
            raise InputError(
                f"{grid.source}, row {number}: several columns, and none is headed 'name' (or "
                "'first name' and 'last name'). Add a header row, or give one as --header name,id."
            )
    (number, first), *others = names.items()
    set_apart = len(others) > 1 and others[0][0] > number + 1 and others[1][0] == others[0][0] + 1
    titled = _TITLE.search(first) and not all(_TITLE.search(name) for _, name in others)
    if set_apart or titled or _stands_out(first, [name for _, name in others]):
        raise InputError(
            f"{grid.source}, row {number}: {quoted(first)} could be a title or a student. "
            "Put a line that says 'name' above the first student."
        )
    return names


def _on_a_line(line: str) -> Student:
    """As a document or a mail program lists a name: "1. Ann Lee", "Ann Lee <ann@example.org>"."""
    name = re.sub(r"^([0-9]+[.)]|[-*•]) +", "", line)
    if addressed := re.fullmatch(r"(.+?) *<([^<> ]+@[^<> ]+)>[,;]?", name):
        return Student(addressed[1], email=addressed[2])
    return Student(name)


def _stands_out(first: str, others: list[str]) -> bool:
    """Whether a line lacks what nearly all the others have: a second word, a digit or an @."""
    marks = (re.compile(mark) for mark in (" ", r"\d", "@"))
    return len(others) > 1 and any(
        not mark.search(first) and sum(bool(mark.search(n)) for n in others) > 0.8 * len(others)
        for mark in marks
    )


def _roster(source: str, students: dict[int, Student], notes: tuple[str, ...]) -> Roster:
    if not students:
        raise InputError(f"{source}: the roster has no students.")
    first_rows: dict[tuple[str, ...], int] = {}
    names = Counter(student.name.casefold() for student in students.values())
    for row, student in students.items():
        if not student.name:
            raise InputError(f"{source}, row {row}: the student has no name.")
        name, mark = student.name.casefold(), (student.id or student.email).casefold()
        if names[name] > 1 and (not mark or first_rows.setdefault((name, mark), row) != row):
            rows = [str(at) for at, other in students.items() if other.name.casefold() == name]
            raise InputError(
                f"{source}, rows {' and '.join(rows)}: {quoted(student.name)} is listed more than "
                "once. Remove the repeat, or tell them apart in an 'id' or 'email' column."
            )
        if student.id and (first := first_rows.setdefault((mark,), row)) != row:
            raise InputError(
                f"{source}, rows {first} and {row}: two students have the id {quoted(student.id)}."
            )
    return Roster(tuple(students.values()), notes)
