"""Marking a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from treedrill.dealing.records import open_record
from treedrill.errors import InputError
from treedrill.grading.adjusting import adjusted
from treedrill.grading.analysis import Analysis, analyse
from treedrill.grading.decisions import Accept, Decisions, Drop, gather
from treedrill.grading.regrading import regraded
from treedrill.grading.remarks import Remarks
from treedrill.grading.responses import read_rows, scans_left_out
from treedrill.grading.scoring import Script
from treedrill.grading.scripts import mark_scripts
from treedrill.grading.sittings import sittings
from treedrill.reading.options import AS_FOUND, Reading
from treedrill.record import RECORD, Heading, Layout, Record


@dataclass(frozen=True)
class Grades:
    """`scripts` are in the order of the responses. `notes` say what deserves a look."""

    record: Record
    record_path: Path
    sources: list[Path]
    decisions: Decisions
    scripts: list[Script]
    analysis: Analysis
    notes: list[str]

    @property
    def heading(self) -> Heading:
        return self.record.heading

    @property
    def layout(self) -> Layout:
        return self.record.layout

    @property
    def accepted(self) -> list[str]:
        return [f"{d.part}={d.answer}" for d in self.decisions.made if isinstance(d, Accept)]

    @property
    def dropped(self) -> list[str]:
        return [str(d.part) for d in self.decisions.made if isinstance(d, Drop)]


def grade(
    record: Record | Path | str,
    responses: Path | str | Sequence[Path | str],
    *,
    accept: Sequence[str] = (),
    drop: Sequence[str] = (),
    decisions: Path | str | None = None,
    reading: Reading = AS_FOUND,
) -> Grades:
    """Mark one responses file or several against a record, and write nothing.

    `accept` and `drop` take what the options take, such as "17:3a=4.5" and "17:3", and add to the
    file of `decisions`. If any cell cannot be marked, the `InputError` lists them all.
    """
    quiz = record if isinstance(record, Record) else open_record(record)
    if not quiz.versions:
        raise InputError("The record holds no version.")
    paths = [responses] if isinstance(responses, Path | str) else responses
    sources = list(dict.fromkeys(map(Path, paths)))
    decided = gather(decisions, accept, drop)
    scheme = regraded(quiz, decided)
    rows = [row for source in sources for row in read_rows(source, reading)]
    remarks = Remarks(list(dict.fromkeys(row.form for row in rows)))
    found = sittings(rows, quiz, remarks)
    scripts = mark_scripts(found, scheme, decided.marking, remarks)
    remarks.stop_at_faults()
    scripts = adjusted(scripts, decided, quiz.students, scheme)
    if not any(script.sat for script in scripts):
        raise InputError("No student is left to mark.")
    for scan in scans_left_out(rows):
        remarks.note("Scanned, but in no row here; to bring a sheet back, scan it again", scan)
    _note_gaps(scripts, quiz, remarks)
    path = Path(RECORD if isinstance(record, Record) else record)
    return Grades(quiz, path, sources, decided, scripts, analyse(scripts, scheme), remarks.notes)


def _note_gaps(scripts: Sequence[Script], record: Record, remarks: Remarks) -> None:
    for script in scripts:
        unmarked = ", ".join(answer.item.part.id for answer in script.answers if answer.unmarked)
        if script.sat and unmarked:
            who = f"{script.student} ({unmarked})"
            remarks.note("No points entered for a written answer, so it counts 0 for now", who)
        elif not (script.scored or script.excused):
            remarks.note("No answers, so counted as absent and given no score", script.student)
    names = {script.student for script in scripts}
    for student in record.students:
        if student.name not in names:
            remarks.note("A paper was printed, but there is no row", student.name)
