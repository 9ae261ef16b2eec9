"""The changes that a record may undergo. None of them touches a problem."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.dealing.records import held_for
from treedrill.errors import InputError
from treedrill.files.folder import digest
from treedrill.publishing.shelf import ELSEWHERE
from treedrill.record import Record, Student, Version


def extract(record: Record, numbers: Collection[int]) -> Record:
    """Just these versions, and their students."""
    versions = [version for version in record.versions if version.version in numbers]
    students = [
        replace(student, versions=own)
        for student in record.students
        if (own := tuple(number for number in student.versions if number in numbers))
    ]
    partial = record.partial or len(versions) < len(record.versions)
    held = held_for(versions, record)
    return replace(record, partial=partial, students=students, versions=versions, held=held)


def joined(there: Record, other: Record, numbers: Collection[int], source: str) -> Record:
    """A folder's record, with these versions of another record of the same quiz.

    Headings and names come from the folder's, unless it is behind the other.
    """
    known = {version.version: version for version in there.versions}
    offered = {version.version: version for version in other.versions}
    if there.layout.draft != other.layout.draft:
        raise InputError(f"{source}: one of the two records is a draft. {ELSEWHERE}")
    for number in sorted(known.keys() & offered.keys()):
        if _content(known[number]) != _content(offered[number]):
            raise InputError(f"{source}: this holds another version {number}. {ELSEWHERE}")
    within = extract(other, known).students
    ahead = {student.number for student in there.students} < {each.number for each in within}
    if not there.partial and not ahead and known.keys() >= set(numbers):
        return there
    if known.keys() <= offered.keys() and len(there.students) <= len(within):
        fuller = extract(other, {*known, *numbers})
        fuller = replace(
            fuller, layout=replace(fuller.layout, large_print=there.layout.large_print)
        )
        if versions := [version.version for version in there.versions if version.large_print]:
            fuller = with_large_print(fuller, versions, True)
        return with_large_print_for(fuller, [s for s in there.students if s.large_print], True)
    if missing := sorted(set(numbers) - known.keys()):
        raise InputError(
            f"{source}: each record has papers that the other lacks, so version {missing[0]} "
            f"cannot be added to this one. {ELSEWHERE}"
        )
    return there


def _content(version: Version) -> str:
    return digest([version.problems, version.words])


def with_students(record: Record, students: Sequence[Student]) -> Record:
    """These in place of the record's students, with each one's own papers in their name."""
    names = {number: student.name for student in students for number in student.versions}
    versions = [
        replace(version, student=names.get(version.version, "")) if version.student else version
        for version in record.versions
    ]
    return replace(record, students=list(students), versions=versions)


def with_room_for(record: Record, deals: Mapping[int, Deal]) -> Record:
    """With an empty version for each deal. A make-up keeps the large print of the paper before."""
    large = {version.version for version in record.versions if version.large_print}
    empty = [
        Version(
            version=number,
            code="",
            student=deal.student,
            large_print=deal.replaces in large,
            problems=[],
        )
        for number, deal in deals.items()
    ]
    return replace(record, versions=sorted(record.versions + empty, key=lambda v: v.version))


def with_large_print(record: Record, only: Collection[int] | None, large: bool | None) -> Record:
    """Large print on or off, for good: for `only` those versions, or else for the whole quiz."""
    if large is None:
        return record
    if not only:
        return replace(record, layout=replace(record.layout, large_print=large))
    if not large:
        own = {version.student for version in record.versions if version.version in only}
        record = with_large_print_for(record, [s for s in record.students if s.name in own], False)
    if large and record.layout.large_print:
        return record
    everyone = record.layout.large_print
    versions = [
        replace(each, large_print=large if each.version in only else each.large_print or everyone)
        for each in record.versions
    ]
    return replace(record, layout=replace(record.layout, large_print=False), versions=versions)


def with_large_print_for(record: Record, chosen: Sequence[Student], large: bool | None) -> Record:
    if large is None:
        return record
    numbers = {student.number for student in chosen}
    students = [
        replace(student, large_print=large) if student.number in numbers else student
        for student in record.students
    ]
    names = set() if large else {student.name for student in chosen}
    versions = [
        replace(version, large_print=False) if version.student in names else version
        for version in record.versions
    ]
    return replace(record, students=students, versions=versions)
