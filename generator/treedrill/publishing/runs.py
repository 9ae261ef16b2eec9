"""The two runs that fill a quiz folder: making a quiz, and bringing one back from its record."""

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from treedrill.dealing.deal import Deal, patterns_of
from treedrill.dealing.records import new_record, open_record
from treedrill.errors import InputError, known_formats
from treedrill.files.folder import writing
from treedrill.publishing import joining, notes
from treedrill.publishing.class_set import class_set, makeup_set, marks, select, student_called
from treedrill.publishing.drafts import require_versions_named, restarted, with_redraws
from treedrill.publishing.enrolling import enrol
from treedrill.publishing.folder import Order, publish
from treedrill.publishing.seats import seats
from treedrill.publishing.seeds import is_guessable, new_seed
from treedrill.publishing.shelf import ELSEWHERE, Shelf
from treedrill.quizzes.quiz import Quiz
from treedrill.record import Record, Student
from treedrill.writers import EXPORTS, PAGES

FORMATS = (*PAGES, "json", *EXPORTS)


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
    draft: bool = False,
    redraw: Collection[tuple[int, int]] = (),
    avoid: Sequence[Path | str] = (),
    formats: Sequence[str] = ("pdf",),
    engine: str = "auto",
    large_print: bool | None = None,
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """Write a quiz folder, or add versions to one. Returns the files, the record first.

    `tell` hears of what the instructor should know, such as rows dropped from a data file.
    """
    formats = known_formats(formats, FORMATS)
    roster = [Student(each) if isinstance(each, str) else each for each in students]
    if makeup is not None and (roster or versions or only):
        raise InputError("--makeup adds one paper: leave out --roster, --versions and --only.")
    with writing(out, "quiz", tell) as folder:
        shelf = Shelf(folder)
        record = with_redraws(_so_far(shelf, quiz, seed, draft), shelf.draft, quiz, redraw)
        if shelf.draft and not roster:
            roster = [replace(student, number=0, versions=()) for student in shelf.draft.students]
            versions = versions or shelf.draft.shared or shelf.draft.versions[-1].version
        elif shelf.draft and not draft and not versions:
            require_versions_named(shelf.draft, len(roster))
        record = _avoiding(record, avoid)
        before = {seat.stem for seat in seats(record)}
        known, held = len(record.students), {version.version for version in record.versions}
        enrolment = enrol(record.students, roster, rename or {})
        record = joining.with_students(record, enrolment.students)
        blank = Deal(
            quiz,
            record.seed,
            0,
            alike=True,
            patterns=patterns_of(record.versions[0]) if held else {},
            avoid_if_able=frozenset(record.avoided),
        )
        if makeup is not None:
            planned = makeup_set(blank, record, makeup, shelf.source)
            only = planned.deals.keys()
        else:
            if only and versions is None and not roster and not record.shared:
                versions = max(only)
            planned = class_set(blank, record, versions, len(roster))
        chosen = select(held | planned.deals.keys(), only, "--only")
        deals = _ready([planned.deals[n] for n in chosen if n not in held], record, tell)
        issued = held | deals.keys()
        seated = [student for student in planned.students if student.versions[0] in issued]
        if record.partial and (deals or len(seated) > known):
            raise InputError(
                f"{shelf.source}: this record holds only some of the quiz's versions, so no paper "
                "can be added to it. Give the folder with the whole record as --out."
            )
        record = replace(record, students=seated, shared=planned.shared)
        record = joining.with_large_print(joining.with_room_for(record, deals), only, large_print)
        papers = {s.stem for s in seats(record) if s.version in chosen or s.stem not in before}
        order = Order(deals, papers, formats, engine, jobs, shelf.source)
        written = publish(shelf, record, order, tell)
    if not deals and len(seated) == known:
        tell(f"{shelf.source} already holds these versions, so they are printed as they were.")
    waiting = [student for student in planned.students if student.versions[0] not in issued]
    for note in notes.on_students(enrolment, seated[known:] if held else [], waiting):
        tell(note)
    if deals and seed is not None and is_guessable(seed):
        tell(notes.GUESSABLE)
    if draft:
        tell(f"This is a draft. To print it, run again with --out {folder.path} and no --draft.")
    return written


def make_key(
    record: Path | str,
    out: Path | str | None = None,
    *,
    only: Collection[int] | None = None,
    students: Sequence[str] = (),
    formats: Sequence[str] = ("pdf",),
    engine: str = "auto",
    layout: dict[str, object] | None = None,
    jobs: int = 1,
    tell: Callable[[str], object] = print,
) -> list[Path]:
    """Write papers, solutions and key again. `layout` overrides the record's."""
    formats, looks = known_formats(formats, FORMATS), dict(layout or {})
    large_print = bool(looks.pop("large_print")) if "large_print" in looks else None
    if only and students:
        raise InputError("Give --only or --student, not both.")
    with writing(out, "quiz", tell, name="key") as folder:
        stored, shelf = open_record(record), Shelf(folder)
        sitters = [student_called(stored, whom, "--student") for whom in students]
        latest = {student.number: student.versions[-1] for student in sitters}
        numbers = [version.version for version in stored.versions]
        chosen = select(numbers, only or set(latest.values()), str(record))
        shelf.require_same_quiz(stored)
        if shelf.record:
            whole = joining.joined(shelf.record, stored, chosen, shelf.source)
        else:
            whole = joining.extract(stored, {*chosen, *shelf.versions()})
        if sitters:
            whole = joining.with_large_print_for(whole, sitters, large_print)
        else:
            whole = joining.with_large_print(whole, only, large_print)
        whole = replace(whole, layout=replace(whole.layout, **looks))
        shelf.require_keys(whole)
        papers = {
            seat.stem
            for seat in seats(whole)
            if seat.version in chosen
            and (not sitters or (seat.student and latest.get(seat.student.number) == seat.version))
        }
        return publish(shelf, whole, Order({}, papers, formats, engine, jobs, str(record)), tell)


def _so_far(shelf: Shelf, quiz: Quiz, seed: str | None, draft: bool) -> Record:
    """The record that this run adds to, under the quiz's present heading and layout."""
    there = shelf.record
    if seed is None:
        seed = there.seed if there else new_seed()
    large = bool(there and there.layout.large_print)
    record = new_record(quiz, seed, large_print=large, draft=draft)
    if shelf.draft:
        return restarted(record, shelf.draft)
    if not there:
        shelf.require_keys(record)
        return record
    if draft:
        raise InputError(f"{shelf.source}: this quiz was printed, so it is no draft. {ELSEWHERE}")
    shelf.require_same_quiz(record)
    if (there.heading, there.layout) == (record.heading, record.layout):
        return there
    return replace(there, heading=record.heading, layout=record.layout, quiz=record.quiz)


def _avoiding(record: Record, others: Sequence[Path | str]) -> Record:
    """A draft forgets what it avoided before. A printed quiz does not."""
    if not others:
        return record
    found = (marks(open_record(path).versions, str(path)) for path in others)
    earlier = record.avoided if record.versions else []
    return replace(record, avoided=sorted(set(earlier).union(*found)))


def _ready(deals: Sequence[Deal], record: Record, tell: Callable[[str], object]) -> dict[int, Deal]:
    """Each with the quiz's own data, and its version's redraws."""
    data = None
    if deals and deals[0].quiz.data:
        from treedrill.dealing.own_data import own_data

        data = own_data(deals[0].quiz, tell)
    return {
        deal.version: dataclasses.replace(
            deal, data=data, redrawn=record.redrawn.get(deal.version, {})
        )
        for deal in deals
    }
