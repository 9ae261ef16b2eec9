"""Which versions a run makes, and for whom."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.errors import InputError, unknown
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import MAX_DRAWN, MAX_VERSIONS
from treedrill.quizzes.students import Roll
from treedrill.record import Record, Student, Version


class ClassSet(Struct, frozen=True):
    """Every student with their versions, and those versions that are still to be drawn.

    The first `shared` versions are shared among the class.
    """

    students: list[Student]
    deals: dict[int, Deal]
    shared: int


def class_set(blank: Deal, record: Record, versions: int | None, listed: int) -> ClassSet:
    """A version for each student who has none, and spares up to `versions`.

    With fewer `versions` than the students `listed`, they share them, and so do later ones.
    """
    held = {version.version for version in record.versions}
    shared = _shared(record, versions, listed)
    free = (number for number in count(1) if number not in held)
    numbers = count(max((student.number for student in record.students), default=0) + 1)
    sitters = Counter(student.versions[0] for student in record.students if student.versions)
    deals, seated = {}, []
    for student in record.students:
        if not student.versions:
            if shared:
                number = min(range(1, shared + 1), key=sitters.__getitem__)
                sitters[number] += 1
            else:
                number = next(free)
                deals[number] = dataclasses.replace(blank, version=number, student=student.name)
            student = replace(student, number=next(numbers), versions=(number,))
        seated.append(student)
    _require_room(blank, max(len(held) + len(deals), versions or 0))
    for number in range(1, (shared or versions or int(not held and not deals)) + 1):
        if number not in held:
            deals.setdefault(number, dataclasses.replace(blank, version=number))
    return ClassSet(seated, deals, shared)


def _shared(record: Record, versions: int | None, listed: int) -> int:
    if not versions or (not record.shared and versions >= listed):
        return record.shared
    for version in record.versions:
        if version.version <= versions and (version.student or version.makeup):
            raise InputError(
                f"--versions {versions}: version {version.version} was made for one student, so "
                "the class cannot share it. Leave out --versions, or choose another --out."
            )
    return max(versions, record.shared)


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
    if not record.versions:
        raise InputError(
            f"{source}: a make-up paper needs the quiz's record, and not a draft. "
            "Give its folder as --out."
        )
    sitter, had = _sitter(record, whom, source)
    number = max(record.shared, *(version.version for version in record.versions)) + 1
    _require_room(blank, len(record.versions) + 1)
    students = [
        replace(student, versions=(*had, number)) if student is sitter else student
        for student in record.students
    ]
    deal = dataclasses.replace(
        blank,
        version=number,
        student=sitter.name if sitter else "",
        replaces=had[-1],
        avoid=marks([version for version in record.versions if version.version in had], source),
        avoid_if_able=blank.avoid_if_able | marks(record.versions, source),
    )
    return ClassSet(students, {number: deal}, record.shared)


def marks(versions: Sequence[Version], source: str) -> frozenset[str]:
    """Those of the problems that could be drawn again: a type needs its bank."""
    from treedrill.bank.catalogue import type_files
    from treedrill.dealing.storing import stored_givens

    problems = (each for version in versions for each in version.problems)
    known = (problem for problem in problems if problem.type in (OWN, *type_files()))
    return frozenset().union(*(stored_givens(problem, source).marks() for problem in known))


def student_called(record: Record, whom: str, option: str) -> Student:
    """The one student with this name, id or email."""
    found = _called(record, whom)
    if not found:
        raise unknown("student", whom, [student.name for student in record.students], option)
    return _only_one(found, whom, option)


def _called(record: Record, whom: str) -> list[Student]:
    roll = Roll(record.students)
    places = roll.find(Student(whom)) or roll.find(Student("", whom, whom))
    found = [record.students[place] for place in places]
    # A student with neither id nor email has only their printed name to go by.
    return [each for each in found if (each.name, each.id, each.email) == (whom, "", "")] or found


def _only_one(found: Sequence[Student], whom: str, option: str) -> Student:
    if len(found) > 1:
        names = " or ".join(student.name for student in found[:5])
        raise InputError(
            f"{option}: '{whom}' could mean {names}. Give a name or id that is one student's."
        )
    return found[0]


def _sitter(record: Record, whom: str, source: str) -> tuple[Student | None, tuple[int, ...]]:
    """The student, if the paper has a name, and the versions that they had."""
    typed = whom.strip().upper()
    paper = next((v.version for v in record.versions if typed in (str(v.version), v.code)), None)
    holders = [student for student in record.students if paper in student.versions]
    if found := list(dict.fromkeys([*_called(record, whom), *holders])):
        student = _only_one(found, whom, "--makeup")
        return student, student.versions
    if paper is None:
        known = [student.name for student in record.students] or [v.code for v in record.versions]
        raise unknown("student or version", whom, known, source)
    return None, (paper,)
