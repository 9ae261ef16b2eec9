"""Reading a responses file. Every fault in it is collected, and all are reported at once."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from treedrill.errors import InputError, unknown
from treedrill.grading.scheme import Item, Scheme
from treedrill.grading.scoring import Answer, Script, score
from treedrill.marking.typed import Unreadable, is_blank
from treedrill.reading import Column, Sheet, read_sheet
from treedrill.reading.cells import column_letters, quoted, tidy
from treedrill.reading.roster import student_names
from treedrill.record import Record, TextPart, Version

MAX_FAULTS = 200

_CODE_HEADINGS = ("code", "paper code", "version code", "paper", "version")
_PART_HEADING = re.compile(r"(?:q|question|problem|part|#)?[ ._]*0*(\d+)[ ._(-]*([a-z]?)\)?[.:]?")


@dataclass(frozen=True)
class _Form:
    """The columns of a responses file."""

    sheet: Sheet
    students: list[str]
    codes: Column
    parts: dict[str, Column]

    def answered(self, at: int) -> bool:
        return not all(is_blank(column.cells[at]) for column in self.parts.values())

    def row(self, at: int) -> str:
        return f"{self.sheet.source}, row {self.sheet.rows[at]}"


def read_scripts(
    path: Path | str, record: Record, scheme: Scheme
) -> tuple[list[Script], list[str]]:
    """The marked papers in the file's order, and notes for the instructor."""
    form = _read_form(path)
    rows = _rows_that_count(form)
    papers = {_code_key(version.code): version for version in record.versions}
    sitters = [at for at in rows if form.answered(at)]
    if not sitters:
        raise InputError(
            f"{form.sheet.source}: no answers are filled in, under columns like 1, 2a."
        )
    used = [papers[key] for at in sitters if (key := _code_key(form.codes.cells[at])) in papers]
    faults = _missing_columns(form, used, scheme)
    first_rows: dict[str, int] = {}
    scripts = []
    for at in rows:
        if len(faults) > MAX_FAULTS:
            break
        name = form.students[at]
        if not name:
            faults.append(f"{form.row(at)}: there are answers, but no student's name.")
        elif (first := first_rows.setdefault(_name_key(name), at)) != at:
            faults.append(
                f"{form.row(at)}: student {quoted(name)} is also in row {form.sheet.rows[first]}. "
                "Remove one row, or tell the two names apart."
            )
        version = papers.get(_code_key(form.codes.cells[at]))
        if version:
            answers = _answers(form, at, version, scheme[version.version], faults)
            scripts.append(Script(name, version.code, version.version, answers))
        elif form.codes.cells[at] or form.answered(at):
            faults.append(_code_fault(form, at, record))
        else:
            scripts.append(Script(name, "", 0, ()))
    if faults:
        raise InputError(_summary(form.sheet.source, faults))
    return scripts, [*form.sheet.notes, *_notes(record, scripts)]


def _read_form(path: Path | str) -> _Form:
    sheet = read_sheet(path, ["student", "name", "last name", *_CODE_HEADINGS], numbered=True)
    codes = next(filter(None, map(sheet.find, _CODE_HEADINGS)), None) or sheet.column("code")
    parts: dict[str, Column] = {}
    for column in sheet.columns:
        if found := _PART_HEADING.fullmatch(unicodedata.normalize("NFKC", column.name).lower()):
            first = parts.setdefault(found[1] + found[2], column)
            if first is not column:
                raise InputError(
                    f"{sheet.source}: columns {column_letters(first.index)} and "
                    f"{column_letters(column.index)} are both for part {found[1]}{found[2]}."
                )
    own = sheet.find("student")
    names = own.cells if own else student_names(sheet, or_ids=True)
    # The blank form guards a name such as =SUM(A1) with an apostrophe.
    students = [re.sub(r"^'(?=[-=+@])", "", str(name)) for name in names]
    return _Form(sheet, students, codes, parts)


def _rows_that_count(form: _Form) -> list[int]:
    """All but the rows of spare papers, and of a paper that its owner replaced by a make-up."""
    everyone = [(_name_key(name), form.answered(at)) for at, name in enumerate(form.students)]
    sat = {name: form.codes.cells[at] for at, (name, answered) in enumerate(everyone) if answered}
    return [
        at
        for at, (name, answered) in enumerate(everyone)
        if answered or (name and sat.get(name) in (None, form.codes.cells[at]))
    ]


def _name_key(name: str) -> str:
    return tidy(name).casefold()


def _code_key(code: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper().lstrip("0")


def _missing_columns(form: _Form, used: list[Version], scheme: Scheme) -> list[str]:
    needed = (item.part.id for paper in used for item in scheme[paper.version] if not item.dropped)
    return [
        f"{form.sheet.source}: there is no column for part {id}."
        for id in dict.fromkeys(needed)
        if id not in form.parts
    ]


def _code_fault(form: _Form, at: int, record: Record) -> str:
    typed, place = form.codes.cells[at], form.codes.place(at)
    name = _name_key(form.students[at])
    own = [paper.code for paper in record.versions if name and _name_key(paper.student) == name]
    printed = f" The paper printed for this student is {' or '.join(own)}." if own else ""
    if not typed:
        return f"{place}: the paper's code is missing.{printed}"
    numbered = [paper.code for paper in record.versions if str(paper.version) == typed.lstrip("0")]
    if numbered:
        return f"{place}: give the whole code. That of paper {typed} is {numbered[0]}.{printed}"
    if own:
        return f"{place}: unknown code '{typed[:60]}'.{printed}"
    return str(unknown("code", typed[:60], (paper.code for paper in record.versions), place))


def _answers(
    form: _Form, at: int, version: Version, items: list[Item], faults: list[str]
) -> tuple[Answer, ...]:
    on_paper = {item.part.id: item for item in items}
    length = form.sheet.short_rows.get(form.sheet.rows[at])
    cut_off = [id for id, column in form.parts.items() if length and column.index >= length]
    if form.answered(at) and (lost := [id for id in cut_off if id in on_paper]):
        faults.append(
            f"{form.row(at)}: the row ends before part {lost[0]}. Leave an empty cell for each "
            "blank answer, so that the others stay in their columns."
        )
    answers = {}
    for id, column in form.parts.items():
        typed = str(column.cells[at])
        try:
            if id in on_paper:
                answers[id] = score(on_paper[id], typed)
            elif not is_blank(typed):
                raise Unreadable(f"answers part {id}, which paper {version.code} does not have")
        except Unreadable as error:
            faults.append(f"{column.place(at)}: {quoted(typed)} {error}.")
    return tuple(answers.get(id) or score(item, "") for id, item in on_paper.items())


def _summary(source: str, faults: list[str]) -> str:
    if len(faults) == 1:
        return faults[0]
    count = f"more than {MAX_FAULTS}" if len(faults) > MAX_FAULTS else len(faults)
    lines = (f"  {fault.removeprefix(source).lstrip(',: ')}" for fault in faults[:MAX_FAULTS])
    return "\n".join([f"{source}: {count} things to correct, so nothing was marked.", *lines])


def _notes(record: Record, scripts: list[Script]) -> list[str]:
    """What was marked as it stands, but deserves a look."""
    owners = {version.code: version.student for version in record.versions if version.student}
    enrolled = {_name_key(owner) for owner in owners.values()}
    seen = {_name_key(script.student) for script in scripts}
    # A name spelled another way on its own paper is still that student.
    seen |= {
        _name_key(owners.get(script.code, ""))
        for script in scripts
        if _name_key(script.student) not in enrolled
    }
    notes = defaultdict(list)
    for script in scripts:
        name, owner = _name_key(script.student), owners.get(script.code, "")
        unmarked = [
            answer.item.part.id
            for answer in script.answers
            if isinstance(answer.item.part, TextPart) and not answer.typed and answer.item.worth
        ]
        if not script.sat:
            notes["No answers, so scored 0 and left out of the analysis"].append(script.student)
        elif unmarked:
            notes["No points entered for a written answer, so it scores 0"].append(
                f"{script.student} ({', '.join(unmarked)})"
            )
        if owner and name in enrolled and name != _name_key(owner):
            notes["Marked on a paper that was printed for someone else"].append(
                f"{script.student} ({script.code}, for {owner})"
            )
    for owner in dict.fromkeys(owners.values()):
        if _name_key(owner) not in seen:
            notes["A paper was printed, but there is no row"].append(owner)
    return [
        f"{what}: {'; '.join(who[:20])}{f'; and {len(who) - 20} more' if len(who) > 20 else ''}."
        for what, who in notes.items()
    ]
