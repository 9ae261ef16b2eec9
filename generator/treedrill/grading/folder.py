"""Writes the grades into a folder, and keeps what the last run and its reader left there."""

import dataclasses
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from treedrill.errors import InputError, known_formats
from treedrill.files.folder import Folder, say, writing
from treedrill.files.saving import csv_bytes, save
from treedrill.grading import history
from treedrill.grading.decisions import DECISIONS, STARTER, gather
from treedrill.grading.gradebook import GRADEBOOK, filled_gradebook
from treedrill.grading.grades import Grades
from treedrill.grading.scoring import Script
from treedrill.grading.tables import grades_json, scores_table
from treedrill.reading import read_sheet
from treedrill.reading.options import AS_FOUND, Reading
from treedrill.record import Record, Student, Version
from treedrill.writers import document

FORMATS = ("html", "pdf", "json")
SCORES = "scores.csv"
_SUMMARIES = {"html": "report.html", "pdf": "report.pdf", "json": "grades.json"}
_OTHER_QUIZ = "the marks of another quiz"

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_SHEETS_IN_A_TASK = 10
_FONTS = "feedback-fonts.css"
_QUICK_SHEETS = 40


class _Sheet(NamedTuple):
    stem: Path
    script: Script
    large_print: bool


def write_grades(
    grades: Grades,
    out: Path | str | None = None,
    *,
    formats: Sequence[str] = ("html",),
    gradebook: Path | str | None = None,
    column: str = "",
    reading: Reading = AS_FOUND,
    engine: str = "auto",
    jobs: int = 1,
    tell: Callable[[str], object] = say,
) -> list[Path]:
    """Write `scores.csv` and the decisions, then the report and the feedback, or `grades.json`.

    A regrade writes again every format that the folder holds, and `tell`s what changed.
    """
    formats = known_formats(formats, FORMATS)
    with writing(out, "grades", tell) as folder:
        folder.claim(grades.record.seed, _OTHER_QUIZ)
        said = _inherit(folder, grades)
        said += _write_scores(folder, grades)
        _write_decisions(folder, grades)
        if gradebook:
            if Path(gradebook).resolve() == (
                folder.path / GRADEBOOK
            ).resolve() and not folder.writer(GRADEBOOK):
                raise InputError(f"{gradebook}: the result would replace this file. Rename it.")
            content, notes = filled_gradebook(gradebook, grades, column, reading)
            save(folder.aside / GRADEBOOK, content)
            said += notes
        elif GRADEBOOK in folder.earlier and folder.replaceable(GRADEBOOK):
            said.append(f"{GRADEBOOK} was of the last run, and is removed. Give --gradebook again.")
        wanted = [name for name in FORMATS if name in formats or _SUMMARIES[name] in folder.earlier]
        folder.require(_SUMMARIES[name] for name in wanted)
        if "json" in wanted:
            save(folder.aside / _SUMMARIES["json"], grades_json(grades))
        if suffixes := [suffix for suffix in wanted if suffix != "json"]:
            command = _command(grades, folder.path, gradebook, column)
            _write_pages(grades, command, folder.aside, suffixes, engine, jobs)
        written = folder.finish(remove=folder.earlier, first=SCORES)
    for sentence in said:
        tell(sentence)
    return sorted(written, key=lambda path: (path.name != SCORES, len(path.parts)))


def kept_decisions(out: Path | None, record: Record) -> Path | None:
    """The folder's decisions, if it has any. Those on another quiz must not even be tried."""
    if not out or not (out / DECISIONS).is_file():
        return None
    with writing(out, "grades") as folder:
        folder.claim(record.seed, _OTHER_QUIZ)
    return out / DECISIONS


def _write_scores(folder: Folder, grades: Grades) -> list[str]:
    """Returns what changed since the last run."""
    table = scores_table(grades)
    now, rows, said = history.remembered(grades, table), list[Sequence[object]](table), []
    if folder.memo is not None:
        earlier = msgspec.convert(folder.memo, history.Run)
        codes = {"", *(version.code for version in grades.record.versions)}
        if codes.isdisjoint(entry.code for entry in earlier.entries if entry.work):
            raise InputError(f"{folder.path}: this holds {_OTHER_QUIZ}. Choose another with --out.")
        pairs = history.paired(earlier, now)
        history.refuse_other_section(earlier, now, pairs, folder.path)
        said = history.changes(earlier, now, pairs)
        if SCORES in folder.earlier:
            rows = history.with_typed_columns(table, folder.path / SCORES, earlier, pairs)
            folder.adopt(SCORES)
    folder.require([SCORES])
    folder.memo = msgspec.to_builtins(now)
    save(folder.aside / SCORES, csv_bytes(rows))
    return said


def _write_decisions(folder: Folder, grades: Grades) -> None:
    path, decisions = folder.path / DECISIONS, grades.decisions
    if path.is_file():
        there = gather(path, (), ())
        if there.text == STARTER:
            there = decisions
        if there.marking != decisions.marking or set(there.in_words()) - set(decisions.in_words()):
            raise InputError(
                f"{path}: these grades were not made with this file, so its decisions would be "
                "lost. Grade again with it, or choose another folder."
            )
        decisions = there.adding(decisions.made)
        folder.adopt(DECISIONS)
    save(folder.aside / DECISIONS, decisions.text)


def _inherit(folder: Folder, grades: Grades) -> list[str]:
    """Release 0.1 kept no list of its files. Its scores show the quiz and the students.

    Returns what changed since those scores.
    """
    if folder.earlier or not (folder.path / SCORES).is_file():
        return []
    try:
        sheet = read_sheet(folder.path / SCORES, ["student", "out_of"], numbered=True)
        columns = [sheet.column(name).cells for name in ("student", "code", "points", "out_of")]
    except InputError:
        return []
    students, codes, *_ = columns
    if not {script.code for script in grades.scripts}.issuperset(filter(None, codes)):
        return []
    stems = file_stems(students)
    sheets = (f"feedback/{stem}.{suffix}" for stem in stems for suffix in ("html", "pdf"))
    folder.inherit([SCORES, *_SUMMARIES.values(), *sheets])
    entries = [
        history.Entry(Student(name), code, "", points, out_of, False, [])
        for name, code, points, out_of in zip(*columns, strict=True)
    ]
    earlier, now = (
        history.Run([], [], [], entries),
        history.remembered(grades, scores_table(grades)),
    )
    said = "Release 0.1 kept no --drop or --accept. If its scores had any, give them again."
    return [said, *history.changes(earlier, now, history.paired(earlier, now))]


def file_stems(students: Iterable[str]) -> list[str]:
    """Names that any file system takes, distinct even where letter case does not count."""
    taken: set[str] = set()
    stems = []
    for student in students:
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in student)
        stem = "-".join("".join(letters)[:50].split()) or "student"
        if _WINDOWS_DEVICE.fullmatch(stem):
            stem += "_"
        options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        stems.append(next(option for option in options if option.casefold() not in taken))
        taken.add(stems[-1].casefold())
    return stems


def _command(grades: Grades, out: Path, gradebook: Path | str | None, column: str) -> list[str]:
    words = ["treedrill", "grade", grades.record_path, *grades.sources, "--out", out]
    words += ["--gradebook", gradebook] if gradebook else []
    words += ["--column", column] if column else []
    return list(map(str, words))


def _write_pages(
    grades: Grades, command: list[str], folder: Path, suffixes: list[str], engine: str, jobs: int
) -> None:
    from treedrill.grading.report import report_page
    from treedrill.pages import shared_fonts
    from treedrill.workers import run_all

    report = report_page(grades, command)
    for suffix in suffixes:
        save(folder / _SUMMARIES[suffix], document(report, suffix, engine))
    if "html" in suffixes:
        save(folder / _FONTS, shared_fonts())
    stems = file_stems(script.student for script in grades.scripts)
    large = {student.name for student in grades.record.students if student.large_print}
    sheets = [
        _Sheet(folder / "feedback" / stem, script, script.student in large)
        for stem, script in zip(stems, grades.scripts, strict=True)
        if script.sat
    ]
    # A paper is worded once, however many students had it.
    by_version: dict[int, list[_Sheet]] = defaultdict(list)
    for sheet in sheets:
        by_version[sheet.script.version].append(sheet)
    papers = [
        (version, by_version[version.version][at : at + _SHEETS_IN_A_TASK])
        for version in grades.record.versions
        for at in range(0, len(by_version[version.version]), _SHEETS_IN_A_TASK)
    ]
    bare = msgspec.structs.replace(grades.record, versions=[], students=[])
    write = partial(_write_sheets, bare, suffixes, engine)
    # A small class's web pages are written in less time than another process takes to start.
    slow = "pdf" in suffixes or len(sheets) > _QUICK_SHEETS
    run_all(write, papers, jobs if slow else 1, "Feedback")
    if "pdf" in suffixes:
        from treedrill.pdf.merging import merge

        each = ((one.script.student, one.stem.with_suffix(".pdf").read_bytes()) for one in sheets)
        save(folder / "feedback.pdf", merge(each))


def _write_sheets(
    record: Record, suffixes: list[str], engine: str, paper: tuple[Version, list[_Sheet]]
) -> None:
    from treedrill.grading.feedback import feedback_page
    from treedrill.grading.questions import questions

    version, sheets = paper
    problems = questions(version, record.held)
    for stem, script, large_print in sheets:
        enlarged = large_print or record.layout.large_print or version.large_print
        layout = msgspec.structs.replace(record.layout, large_print=enlarged)
        page = feedback_page(script, problems, record.heading, layout)
        page = dataclasses.replace(page, fonts=f"../{_FONTS}")
        for suffix in suffixes:
            save(stem.with_suffix(f".{suffix}"), document(page, suffix, engine))
