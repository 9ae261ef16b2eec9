"""Marking a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from treedrill.errors import InputError
from treedrill.grading.analysis import Analysis, analyse
from treedrill.grading.regrading import regraded
from treedrill.grading.responses import read_scripts
from treedrill.grading.scheme import marking_scheme
from treedrill.grading.scoring import Script
from treedrill.record import Heading, Layout, Record, read_record


@dataclass(frozen=True)
class Grades:
    """`scripts` are in the order of the responses file. `notes` say what deserves a look."""

    heading: Heading
    layout: Layout
    scripts: list[Script]
    analysis: Analysis
    accepted: list[str]
    dropped: list[str]
    notes: list[str]


def grade(
    record: Record | Path | str,
    responses: Path | str,
    *,
    accept: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> Grades:
    """Mark a responses file against a record, and write nothing.

    `accept` and `drop` take what the options take, such as "17:3a=4.5" and "17:3". If any cell
    cannot be marked, the `InputError` lists them all.
    """
    quiz = record if isinstance(record, Record) else read_record(Path(record))
    if not quiz.versions:
        raise InputError("The record holds no version.")
    scheme = regraded(marking_scheme(quiz), accept, drop)
    scripts, notes = read_scripts(responses, quiz, scheme)
    analysis = analyse(scripts, scheme)
    return Grades(quiz.heading, quiz.layout, scripts, analysis, list(accept), list(drop), notes)
