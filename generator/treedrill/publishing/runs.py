"""The two runs that fill a quiz folder: making a quiz, and bringing one back from its record."""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from treedrill.dealing.deal import Deal
from treedrill.errors import InputError, unknown
from treedrill.files.saving import fresh_folder
from treedrill.publishing.class_set import class_set, makeup_deal, select
from treedrill.publishing.folder import RECORD, publish, record_in
from treedrill.publishing.version import Printing
from treedrill.quizzes.quiz import Quiz
from treedrill.record import Heading, Layout, Record, Version, read_record

FORMATS = ("pdf", "html", "json", "moodle", "canvas", "qti21")


def make_quiz(
    quiz: Quiz,
    out: Path | str | None = None,
    *,
    seed: str | None = None,
    versions: int | None = None,
    students: Sequence[str] = (),
    only: Collection[int] | None = None,
    makeup: str | None = None,
    formats: Sequence[str] = ("pdf",),
    engine: str = "weasyprint",
    large_print: bool = False,
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """Write a quiz folder, or add versions to one. Returns the files, the record first.

    `tell` hears of what the instructor should know, such as rows dropped from a data file.
    """
    folder = Path(out) if out else fresh_folder("quiz")
    there = record_in(folder)
    if seed is None:
        seed = there.seed if there else secrets.token_hex(12)
    stored = there.versions if there else []
    record = Record(
        seed=seed,
        heading=Heading(quiz.title, quiz.course, quiz.instructions),
        layout=Layout(quiz.paper, large_print, quiz.answer_grid),
        quiz=msgspec.to_builtins(quiz),
        versions=[],
    )
    source = str(folder / RECORD)
    blank = Deal(quiz, seed, 0)
    tasks: list[Deal | Version]
    waiting: list[Deal] = []
    if makeup is not None:
        if not stored:
            raise InputError(
                f"{source}: a make-up paper needs the quiz's record. Give its folder as --out."
            )
        tasks = [makeup_deal(blank, stored, makeup, source)]
    else:
        if only and versions is None and not students:
            versions = max(only)
        papers = class_set(blank, stored, versions, students)
        tasks = [papers.pop(number) for number in select(papers, only, "--only")]
        waiting = [deal for deal in papers.values() if isinstance(deal, Deal) and deal.student]
    all_stored = not any(isinstance(task, Deal) for task in tasks)
    if quiz.data and not all_stored:
        from treedrill.dealing.own_data import own_data

        data = own_data(quiz, tell)
        tasks = [replace(task, data=data) if isinstance(task, Deal) else task for task in tasks]
    printing = Printing(record.heading, record.layout, _formats(formats), engine, source)
    written = publish(record, tasks, printing, folder, jobs)
    if all_stored:
        tell(f"{source} already holds these versions, so they are printed as they were.")
    if waiting:
        names = ", ".join(f"{deal.student} (version {deal.version})" for deal in waiting[:5])
        more = f" and {len(waiting) - 5:,} more" if len(waiting) > 5 else ""
        tell(f"Still without a paper, since --only leaves them out: {names}{more}.")
    return written


def make_key(
    record: Path | str,
    out: Path | str | None = None,
    *,
    only: Collection[int] | None = None,
    formats: Sequence[str] = ("pdf",),
    engine: str = "weasyprint",
    layout: dict[str, object] | None = None,
    jobs: int = 1,
) -> list[Path]:
    """Write papers, solutions and key again. `layout` overrides the record's."""
    stored = read_record(Path(record))
    if not (versions := {version.version: version for version in stored.versions}):
        raise InputError(f"{record}: the record holds no version.")
    tasks = [versions[number] for number in select(versions, only, str(record))]
    looks = msgspec.structs.replace(stored.layout, **layout or {})
    printing = Printing(stored.heading, looks, _formats(formats), engine, str(record))
    return publish(stored, tasks, printing, Path(out) if out else fresh_folder("key"), jobs)


def _formats(formats: Sequence[str]) -> tuple[str, ...]:
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    return tuple(dict.fromkeys(formats))
