"""Writes the grades into a folder. Files are made aside, and moved in when all are ready."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from treedrill.errors import InputError, unknown
from treedrill.files.saving import fresh_folder, move_in, save, unfinished
from treedrill.grading.grades import Grades
from treedrill.grading.scoring import Script
from treedrill.grading.tables import grades_json, scores_csv
from treedrill.reading import read_sheet
from treedrill.record import Heading, Layout

FORMATS = ("html", "pdf", "json")
SCORES = "scores.csv"
_SUMMARIES = {"html": "report.html", "pdf": "report.pdf", "json": "grades.json"}

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def write_grades(
    grades: Grades,
    out: Path | str | None = None,
    *,
    formats: Sequence[str] = ("html",),
    engine: str = "auto",
    jobs: int = 1,
) -> list[Path]:
    """Write `scores.csv`, then the report and the feedback sheets, or `grades.json`.

    Nothing of an earlier grading stays in the folder: its formats are written again, and the
    sheets of students who no longer have one are removed.
    """
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    folder = Path(out) if out else fresh_folder("grades")
    earlier = _earlier_sheets(folder)
    if (folder / SCORES).exists():
        formats = [
            *formats,
            *(name for name, file in _SUMMARIES.items() if (folder / file).exists()),
        ]
    with unfinished(folder) as aside:
        save(aside / SCORES, scores_csv(grades))
        if "json" in formats:
            save(aside / _SUMMARIES["json"], grades_json(grades))
        if suffixes := [suffix for suffix in ("html", "pdf") if suffix in formats]:
            _write_pages(grades, aside, suffixes, engine, jobs)
        written = move_in(aside, folder)
        for stale in earlier:
            # On a disk that ignores letter case, "bo-li" may now be the new "Bo-Li".
            if stale not in written and not any(map(stale.samefile, written)):
                stale.unlink()
    return sorted(written, key=lambda path: (path.name != SCORES, len(path.parts)))


def _earlier_sheets(folder: Path) -> list[Path]:
    """The feedback sheets of the students in the folder's scores. Other files are the user's."""
    try:
        students = read_sheet(folder / SCORES, ["student"], numbered=True).column("student").cells
    except InputError:
        return []
    names = (f"{stem}.{suffix}" for stem in file_stems(students) for suffix in ("html", "pdf"))
    return [path for name in names if (path := folder / "feedback" / name).is_file()]


def file_stems(students: Iterable[str]) -> list[str]:
    """Names that any file system takes, distinct even where letter case does not count."""
    taken: set[str] = set()
    stems = []
    for student in students:
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in student)
        stem = "-".join("".join(letters)[:50].split()) or "student"
        stem += "_" * bool(_WINDOWS_DEVICE.fullmatch(stem))
        options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        stems.append(next(option for option in options if option.casefold() not in taken))
        taken.add(stems[-1].casefold())
    return stems


def _write_pages(grades: Grades, folder: Path, suffixes: list[str], engine: str, jobs: int) -> None:
    from treedrill.grading.documents import report_page
    from treedrill.pdf.documents import document
    from treedrill.workers import run_all

    report = report_page(grades)
    for suffix in suffixes:
        save(folder / _SUMMARIES[suffix], document(report, suffix, engine))
    stems = file_stems(script.student for script in grades.scripts)
    sheets = [
        (folder / "feedback" / stem, script)
        for stem, script in zip(stems, grades.scripts, strict=True)
        if script.sat
    ]
    write = partial(_write_sheet, grades.heading, grades.layout, suffixes, engine)
    # A web page is written in less time than another process takes to start.
    run_all(write, sheets, jobs if "pdf" in suffixes else 1, "Feedback")


def _write_sheet(
    heading: Heading, layout: Layout, suffixes: list[str], engine: str, sheet: tuple[Path, Script]
) -> None:
    from treedrill.grading.documents import feedback_page
    from treedrill.pdf.documents import document

    stem, script = sheet
    page = feedback_page(script, heading, layout)
    for suffix in suffixes:
        save(stem.with_suffix(f".{suffix}"), document(page, suffix, engine))
