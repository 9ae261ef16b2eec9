"""A class list: the names to print on the papers."""

import re
from collections import Counter
from pathlib import Path

from treedrill.errors import InputError
from treedrill.reading.cells import Grid, fold, quoted
from treedrill.reading.columns import Column
from treedrill.reading.header import filled, find_header, matches
from treedrill.reading.sheet import Sheet, read_grid, sheet_under

# Folded headings, the most telling first.
_FULL: tuple[str, ...]
_IDS: tuple[str, ...]
_FULL = ("studentname", "fullname", "name", "names", "student", "students", "displayname")
_FULL += ("sortablename", "pupil", "learner", "candidate", "participant", "nombre", "nom")
_FIRST = ("firstname", "first", "givenname", "givennames", "forename", "vorname", "prénom")
_LAST = ("lastname", "last", "surname", "familyname", "nachname", "apellido", "apellidos")
_IDS = ("studentid", "studentnumber", "idnumber", "id", "sisuserid", "sid", "netid", "username")
_IDS += ("email", "emailaddress", "sisloginid")
_HEADINGS = {*_FULL, *_FIRST, *_LAST, *_IDS}
_TITLE = re.compile(
    r"\d|:|\b(roster|class|list|section|course|group|who|people|persons?|members?|attendees?"
    r"|students?|pupils?|learners?|candidates?|participants?|names?)\b",
    re.IGNORECASE,
)
# A Canvas gradebook has these rows among its students.
_NOT_STUDENTS = {"Points Possible", "Student, Test"}


def read_roster(path: Path | str) -> list[str]:
    """The students in the file's order, no two alike."""
    grid = read_grid(path, _HEADINGS)
    header = find_header(grid, _HEADINGS)
    if not _is_header(grid, header):
        return _distinct(grid.source, _bare_list(grid), [])
    sheet = sheet_under(grid, header)
    names = {}
    listed = student_names(sheet, or_ids=len(sheet.columns) == 1)
    for row, name in zip(sheet.rows, listed, strict=True):
        if not name:
            raise InputError(f"{sheet.source}, row {row}: the student has no name.")
        if name not in _NOT_STUDENTS:
            names[row] = name
    ids = [dict(zip(sheet.rows, column.cells, strict=True)) for column in _found(sheet, _IDS)]
    return _distinct(sheet.source, names, ids)


def _is_header(grid: Grid, at: int) -> bool:
    row = grid.rows[at]
    found = matches(row, _HEADINGS)
    # In a bare list of "Surname, Given name" lines, someone may be called Last.
    among_names = (
        grid.separator == ", " and at > 0 and filled(grid.rows[at - 1]) == filled(row) == 2
    )
    return found > among_names


def student_names(sheet: Sheet, *, or_ids: bool) -> list[str]:
    """Each row's name, from one column or from first and last names; with `or_ids`, or its id."""
    full, first, last = (_found(sheet, headings) for headings in (_FULL, _FIRST, _LAST))
    # Beside a column of first names or of surnames, "Name" holds the other half.
    half = [column for column in full if fold(column.name) in ("name", "nom", "nombre")]
    if (first or last) and (first or half) and (last or half):
        pairs = zip((first or half)[0].cells, (last or half)[0].cells, strict=True)
        return [_joined(given, family) for given, family in pairs]
    if columns := full or first or last or (_found(sheet, _IDS) if or_ids else []):
        return [str(cell) for cell in columns[0].cells]
    raise InputError(
        f"{sheet.source}: no column of names. Head one 'student' or 'name', or two "
        "'first name' and 'last name'."
    )


def _joined(given: str, family: str) -> str:
    """Both halves, unless one of them is the full name already."""
    for whole, half in ((given, family), (family, given)):
        if f" {half} " in f" {whole.replace(',', '')} " and whole != half:
            return str(whole)
    return f"{given} {family}".strip()


def _found(sheet: Sheet, headings: tuple[str, ...]) -> list[Column]:
    return [column for heading in headings if (column := sheet.find(heading))]


def _bare_list(grid: Grid) -> dict[int, str]:
    rows = {number: row for number, row in enumerate(grid.rows, start=1) if any(row)}
    names = {number: ", ".join(filter(None, row)) for number, row in rows.items()}
    for number, row in rows.items():
        # "Lovelace, Ada" on a line is one name.
        surname_first = grid.separator == ", " and not re.search(r"[\d@]", names[number])
        if filled(row) > 1 and not surname_first:
            raise InputError(
                f"{grid.source}, row {number}: several columns, and none is headed 'name' (or "
                "'first name' and 'last name'). Add a header row."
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


def _stands_out(first: str, others: list[str]) -> bool:
    """Whether a line lacks what nearly all the others have: a second word, a digit or an @."""
    marks = (re.compile(mark) for mark in (" ", r"\d", "@"))
    return len(others) > 1 and any(
        not mark.search(first) and sum(bool(mark.search(n)) for n in others) > 0.8 * len(others)
        for mark in marks
    )


def _distinct(source: str, names: dict[int, str], ids: list[dict[int, str]]) -> list[str]:
    counts = Counter(name.casefold() for name in names.values())
    students = dict(names)
    for shared in (name for name, count in counts.items() if count > 1):
        rows = [row for row, name in names.items() if name.casefold() == shared]
        marks = next((column for column in ids if all(column[row] for row in rows)), None)
        if marks is None or len({marks[row] for row in rows}) < len(rows):
            raise InputError(
                f"{source}, rows {' and '.join(map(str, rows))}: {quoted(names[rows[0]])} is "
                "listed more than once. Remove the repeat, or tell them apart in an 'id' or "
                "'email' column."
            )
        students |= {row: f"{names[row]} ({marks[row]})" for row in rows}
    if not students:
        raise InputError(f"{source}: the roster has no students.")
    return list(students.values())
