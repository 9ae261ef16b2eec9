"""Which versions a run makes, and for whom."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count

import msgspec

from treedrill.dealing.deal import Deal
from treedrill.errors import InputError, unknown
from treedrill.quizzes.quiz import MAX_DRAWN, MAX_VERSIONS
from treedrill.quizzes.students import Roll
from treedrill.record import Record, Student, Version


@dataclass(frozen=True)
class ClassSet:
    """Every student with their versions, and those versions that are still to be drawn."""

    students: list[Student]
    deals: dict[int, Deal]


def class_set(
    blank: Deal, stored: Sequence[Version], versions: int | None, students: Sequence[Student]
) -> ClassSet:
    """A version for each student who has none, and spares up to `versions`."""
    held = {version.version for version in stored}
    free = (number for number in count(1) if number not in held)
    deals, seated = {}, []
    numbers = count(max((student.number for student in students), default=0) + 1)
    for student in students:
        if not student.versions:
            number = next(free)
            deals[number] = replace(blank, version=number, student=student.name)
            student = msgspec.structs.replace(student, number=next(numbers), versions=(number,))
        seated.append(student)
    if versions is not None and deals and versions < len(students):
        raise InputError(f"--versions {versions} is too few for {len(students)} students.")
    _require_room(blank, max(len(held) + len(deals), versions or 0))
    for number in range(1, (versions or int(not held and not deals)) + 1):
        if number not in held:
            deals.setdefault(number, replace(blank, version=number))
    return ClassSet(seated, deals)


def _require_room(blank: Deal, total: int) -> None:
    if total > MAX_VERSIONS:
        raise InputError(f"A quiz may have at most {MAX_VERSIONS:,} versions.")
    problems = sum(entry.count for entry in blank.quiz.problem)
    if total * problems > MAX_DRAWN:
        raise InputError(
            f"{total:,} versions of {problems:,} problems make {total * problems:,}, and a quiz "
            f"may hold {MAX_DRAWN:,} in all. Make fewer, or share them among several folders."
        )


def select(papers: Collection[int], only: Collection[int] | None, place: str) -> list[int]:
    if missing := sorted(set(only or ()) - set(papers)):
        span = f"{min(papers)} to {max(papers)}" if len(papers) > 1 else f"only {min(papers)}"
        raise InputError(f"{place}: there is no version {missing[0]}; it has {span}.")
    return sorted(only or papers)


def makeup_set(blank: Deal, record: Record, whom: str, source: str) -> ClassSet:
    """A new version for the student with this name, id, email, version number or code."""
    place, had = _sitter(record, whom, source)
    number = max(version.version for version in record.versions) + 1
    _require_room(blank, len(record.versions) + 1)
    students = list(record.students)
    if place is not None:
        students[place] = msgspec.structs.replace(students[place], versions=(*had, number))
    deal = replace(
        blank,
        version=number,
        student="" if place is None else students[place].name,
        replaces=had[-1],
        avoid=marks([version for version in record.versions if version.version in had], source),
        avoid_if_able=marks(record.versions, source),
    )
    return ClassSet(students, {number: deal})


def marks(versions: Sequence[Version], source: str) -> frozenset[str]:
    from treedrill.dealing.storing import stored_givens

    problems = (problem for version in versions for problem in version.problems)
    return frozenset().union(*(stored_givens(problem, source).marks() for problem in problems))


def _sitter(record: Record, whom: str, source: str) -> tuple[int | None, tuple[int, ...]]:
    """The student's place in the record, if the paper has a name, and the versions they had."""
    students, typed = record.students, whom.strip().upper()
    places = set(Roll(students).find(Student(whom)) or Roll(students).find(Student("", whom, whom)))
    paper = next((v.version for v in record.versions if typed in (str(v.version), v.code)), None)
    holders = {place for place, student in enumerate(students) if paper in student.versions}
    if len(places | holders) > 1:
        names = " or ".join(students[place].name for place in sorted(places | holders)[:5])
        raise InputError(f"--makeup: '{whom}' could mean {names}. Give one student's name or id.")
    for place in places | holders:
        return place, students[place].versions
    if paper is None:
        known = [student.name for student in students] or [v.code for v in record.versions]
        raise unknown("student or version", whom, known, source)
    return None, (paper,)
