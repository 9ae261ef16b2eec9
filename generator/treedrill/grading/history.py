"""What a marks folder remembers of its last run, so that a regrade loses nothing of it."""

from collections import UserString
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from treedrill.errors import InputError
from treedrill.files.folder import digest
from treedrill.grading.decisions import DECISIONS
from treedrill.grading.grades import Grades
from treedrill.grading.remarks import listing
from treedrill.grading.scoring import Script, decimals
from treedrill.grading.tables import Table
from treedrill.marking.typed import Unreadable, read_number
from treedrill.quizzes.students import Roll
from treedrill.reading import read_sheet
from treedrill.reading.cells import fold, quoted
from treedrill.reading.options import Reading
from treedrill.record import Student


class Entry(Struct, frozen=True):
    """One student. `work` stands for their paper and answers; `cells` is their row of scores."""

    student: Student
    code: str
    work: str
    points: str
    out_of: str
    excused: bool
    cells: list[str]


class Run(Struct, frozen=True):
    """`sources` stand for the paths of the responses, and `header` is that of the scores."""

    sources: list[str]
    decisions: list[str]
    header: list[str]
    entries: list[Entry]


def remembered(grades: Grades, table: Table) -> Run:
    header, *rows = ([str(cell) for cell in row] for row in table)
    entries = [_entry(script, row) for script, row in zip(grades.scripts, rows, strict=True)]
    sources = [digest(str(source.resolve())) for source in grades.sources]
    return Run(sources, grades.decisions.in_words(), header, entries)


def _entry(script: Script, cells: list[str]) -> Entry:
    work = digest([script.code, [answer.typed for answer in script.answers]]) if script.sat else ""
    points = decimals(script.points) if script.scored else ""
    return Entry(
        script.person, script.code, work, points, decimals(script.out_of), script.excused, cells
    )


def paired(earlier: Run, now: Run) -> dict[int, int]:
    """Where each earlier student is now. The same work under a corrected name is still theirs."""
    roll = Roll([entry.student for entry in now.entries])
    pairs: dict[int, int] = {}
    for old, entry in enumerate(earlier.entries):
        if len(found := roll.find(entry.student)) == 1:
            pairs[old] = found[0]
    taken = set(pairs.values())
    free = {entry.work: new for new, entry in enumerate(now.entries) if new not in taken}
    for old, entry in enumerate(earlier.entries):
        if old not in pairs and entry.work and entry.work in free:
            pairs[old] = free.pop(entry.work)
    return pairs


def refuse_other_section(earlier: Run, now: Run, pairs: dict[int, int], folder: Path) -> None:
    """A row or two taken out of the same files is a correction. More than that is another class."""
    sat = [old for old, entry in enumerate(earlier.entries) if entry.work]
    kept = {
        old for old, new in pairs.items() if now.entries[new].points or now.entries[new].excused
    }
    lost = [old for old in sat if old not in kept]
    if lost and (2 * len(lost) >= len(sat) or not set(earlier.sources) <= set(now.sources)):
        names = [earlier.entries[old].student.name for old in lost]
        raise InputError(
            listing(f"{folder}: this holds marks that these responses would erase", names, 3)
            + " It was left as it is. Give all the responses files in one run, or choose another "
            "folder with --out."
        )


def changes(earlier: Run, now: Run, pairs: dict[int, int]) -> list[str]:
    """In sentences: which decisions are new, kept or undone, and whose score moved."""
    lists = {
        "Newly decided": [each for each in now.decisions if each not in earlier.decisions],
        f"Kept from {DECISIONS}": [each for each in now.decisions if each in earlier.decisions],
        "Undone": [each for each in earlier.decisions if each not in now.decisions],
    }
    both = [(earlier.entries[old], now.entries[new]) for old, new in pairs.items()]
    taken = set(pairs.values())
    lists |= {
        "Added": [e.student.name for new, e in enumerate(now.entries) if new not in taken],
        "Renamed": [
            f"{a.student.name} to {b.student.name}"
            for a, b in both
            if a.student.name != b.student.name
        ],
        "No longer in the responses": [
            f"{entry.student.name} (had {_score(entry)})"
            for old, entry in enumerate(earlier.entries)
            if old not in pairs
        ],
    }
    lines = [listing(what, which) for what, which in lists.items() if which]
    # Where a total shrank for everybody, those whose own points moved come first.
    moved = sorted(
        ((a, b) for a, b in both if _score(a) != _score(b)),
        key=lambda pair: pair[0].points == pair[1].points,
    )
    lines.append(f"Scores that moved: {len(moved)}." if moved else "No score moved.")
    return lines + [f"  {new.student.name}: {_score(old)} to {_score(new)}" for old, new in moved]


def _score(entry: Entry) -> str:
    return f"{entry.points}/{entry.out_of}" if entry.points else "no score"


def with_typed_columns(
    table: Table, path: Path, earlier: Run, pairs: dict[int, int]
) -> list[Sequence[object]]:
    """The new scores, with the columns that a person added to the old. Other edits are refused."""
    sheet = read_sheet(path, earlier.header, numbered=True, reading=Reading(all_rows=True))
    ours = {fold(name): at for at, name in enumerate(earlier.header)}
    typed = [column for column in sheet.columns if fold(column.name) not in ours]
    olds = {entry.student.name.removeprefix("'"): old for old, entry in enumerate(earlier.entries)}
    carried: dict[int, list[str]] = {}
    ids = sheet.find("id")
    for at, name in enumerate(sheet.column("student").cells):
        known = name.removeprefix("'")
        if known not in olds and "?" in known:
            alike = (each for each in olds if _same(name, each))
            id = ids.cells[at] if ids else ""
            fitting = [one for one in alike if _same(id, earlier.entries[olds[one]].student.id)]
            known = fitting[0] if len(fitting) == 1 else known
        if (old := olds.pop(known, None)) is None:
            raise _would_be_lost(f"{path}, row {sheet.rows[at]}", "this row was added or renamed")
        for column in sheet.columns:
            index = ours.get(fold(column.name))
            if index is not None and not _same(column.cells[at], earlier.entries[old].cells[index]):
                raise _would_be_lost(column.place(at), f"{quoted(column.cells[at])} was typed here")
        cells = [str(column.cells[at]) for column in typed]
        if old in pairs:
            carried[pairs[old]] = cells
        elif any(cells):
            raise _would_be_lost(
                f"{path}, row {sheet.rows[at]}",
                f"{name} is no longer in the responses, but has cells of yours",
            )
    header = [column.name if column.named else "" for column in typed]
    extra = [header, *(carried.get(new, [""] * len(typed)) for new in range(len(table) - 1))]
    # What the user typed, a formula too, goes back as it was.
    return [[*row, *map(UserString, more)] for row, more in zip(table, extra, strict=True)]


def _same(cell: str, written: str) -> bool:
    """Whether a spreadsheet could have made the one of the other, merely by saving it."""
    if fold(cell.removeprefix("'")) == fold(written.removeprefix("'")) or not cell:
        return True
    # Excel's plain CSV has a ? for each letter that its code page lacks.
    pairs = zip(cell, written, strict=False)
    if len(cell) == len(written) and all(a == b or (a == "?" and b > "~") for a, b in pairs):
        return True
    try:
        return not set(read_number(cell)).isdisjoint(read_number(written))
    except Unreadable:
        return False


def _would_be_lost(place: str, cause: str) -> InputError:
    return InputError(
        f"{place}: {cause}, and a regrade would lose that. Nothing was changed. Columns that you "
        f"add are kept, and {DECISIONS} is the place to change a score. Undo the edit, or rename "
        "the file."
    )
