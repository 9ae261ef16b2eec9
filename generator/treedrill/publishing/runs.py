"""The two runs that fill a quiz folder: making a quiz, and bringing one back from its record."""

import dataclasses
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from treedrill.dealing.deal import Deal, patterns_of
from treedrill.dealing.records import new_record, open_record
from treedrill.errors import InputError, unknown
from treedrill.files.folder import writing
from treedrill.publishing.class_set import class_set, makeup_set, select
from treedrill.publishing.enrolling import enrol, names_in_a_line
from treedrill.publishing.folder import Order, publish
from treedrill.publishing.joining import extract, joined, with_large_print, with_students
from treedrill.publishing.shelf import Shelf
from treedrill.quizzes.quiz import Quiz
from treedrill.record import Student

FORMATS = ("pdf", "html", "json", "moodle", "canvas", "qti21")


def make_quiz(
    quiz: Quiz,
    out: Path | str | None = None,
    *,
    seed: str | None = None,
    versions: int | None = None,
    students: Sequence[str | Student] = (),
    rename: Mapping[str, str] | None = None,
    only: Collection[int] | None = None,
    makeup: str | None = None,
    formats: Sequence[str] = ("pdf",),
    engine: str = "auto",
    large_print: bool | None = None,
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """Write a quiz folder, or add versions to one. Returns the files, the record first.

    `tell` hears of what the instructor should know, such as rows dropped from a data file.
    """
    formats = _formats(formats)
    roster = [Student(each) if isinstance(each, str) else each for each in students]
    if makeup is not None and (roster or versions or only):
        raise InputError("--makeup adds one paper: leave out --roster, --versions and --only.")
    with writing(out, "quiz", tell) as folder:
        shelf = Shelf(folder)
        there, source = shelf.record, shelf.source
        if seed is None:
            seed = there.seed if there else secrets.token_hex(12)
        record = new_record(quiz, seed, large_print=bool(there and there.layout.large_print))
        shelf.require_same_quiz(record)
        if there:
            record = replace(there, heading=record.heading, layout=record.layout)
        else:
            shelf.require_keys(record)
        enrolment = enrol(record.students, roster, rename or {})
        record = with_students(record, enrolment.students)
        held = {version.version for version in record.versions}
        patterns = patterns_of(record.versions[0]) if held else {}
        blank = Deal(quiz, seed, 0, alike=True, patterns=patterns)
        if makeup is not None:
            if not held:
                raise InputError(
                    f"{source}: a make-up paper needs the quiz's record. Give its folder as --out."
                )
            planned = makeup_set(blank, record, makeup, source)
            only = planned.deals.keys()
        else:
            if only and versions is None and not roster:
                versions = max(only)
            planned = class_set(blank, record.versions, versions, record.students)
        chosen = select(held | planned.deals.keys(), only, "--only")
        deals = {number: planned.deals[number] for number in chosen if number not in held}
        if deals and record.partial:
            raise InputError(
                f"{source}: this record holds only some of the quiz's versions, so no paper can "
                "be added to it. Give the folder with the whole record as --out."
            )
        if quiz.data and deals:
            from treedrill.dealing.own_data import own_data

            data = own_data(quiz, tell)
            deals = {n: dataclasses.replace(deal, data=data) for n, deal in deals.items()}
        issued = held | deals.keys()
        seated = [each for each in planned.students if each.versions[0] in issued]
        record = with_large_print(replace(record, students=seated), only, large_print)
        needed = {version.version for version in record.versions if version.large_print}
        large = [
            number
            for number, deal in deals.items()
            if (deal.replaces in needed if large_print is None else large_print and only)
        ]
        order = Order(deals, held.intersection(chosen), formats, engine, jobs, source, large)
        written = publish(shelf, record, order, tell)
    if not deals:
        tell(f"{source} already holds these versions, so they are printed as they were.")
    waiting = [each for each in planned.students if each.versions[0] not in issued]
    for what, names in {
        "Added": _with_versions(seated[len(there.students) :] if there else []),
        "Renamed": enrolment.renamed,
        "No longer listed, though their papers stay in the record": enrolment.unlisted,
        "Still without a paper, since --only leaves them out": _with_versions(waiting),
    }.items():
        if names:
            tell(f"{what}: {names_in_a_line(names)}.")
    return written


def make_key(
    record: Path | str,
    out: Path | str | None = None,
    *,
    only: Collection[int] | None = None,
    formats: Sequence[str] = ("pdf",),
    engine: str = "auto",
    layout: dict[str, object] | None = None,
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """Write papers, solutions and key again. `layout` overrides the record's."""
    formats, looks = _formats(formats), dict(layout or {})
    large_print = bool(looks.pop("large_print")) if "large_print" in looks else None
    with writing(out, "quiz", tell, name="key") as folder:
        stored = open_record(record)
        chosen = select([version.version for version in stored.versions], only, str(record))
        shelf = Shelf(folder)
        shelf.require_same_quiz(stored)
        if shelf.record:
            whole = joined(shelf.record, stored, chosen, shelf.source)
        else:
            whole = extract(stored, {*chosen, *shelf.memo.printed})
        whole = with_large_print(whole, only, large_print)
        whole = replace(whole, layout=replace(whole.layout, **looks))
        shelf.require_keys(whole)
        return publish(shelf, whole, Order({}, chosen, formats, engine, jobs, str(record)), tell)


def _with_versions(students: Sequence[Student]) -> list[str]:
    return [f"{student.name} (version {student.versions[0]})" for student in students]


def _formats(formats: Sequence[str]) -> tuple[str, ...]:
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    return tuple(dict.fromkeys(formats))
