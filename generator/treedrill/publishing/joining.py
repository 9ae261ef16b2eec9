"""The changes that a record may undergo. None of them touches a problem."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from treedrill.errors import InputError
from treedrill.files.folder import digest
from treedrill.publishing.shelf import ELSEWHERE
from treedrill.record import Record, Student


def extract(record: Record, numbers: Collection[int]) -> Record:
    """Just these versions, and their students."""
    versions = [version for version in record.versions if version.version in numbers]
    students = [
        replace(student, versions=own)
        for student in record.students
        if (own := tuple(number for number in student.versions if number in numbers))
    ]
    partial = record.partial or len(versions) < len(record.versions)
    return replace(record, partial=partial, students=students, versions=versions)


def joined(there: Record, other: Record, numbers: Collection[int], source: str) -> Record:
    """A folder's record, with these versions of another record of the same quiz.

    Headings and names come from the folder's, unless it is only an extract from the other.
    """
    known = {version.version: version for version in there.versions}
    offered = {version.version: version for version in other.versions}
    for number in sorted(known.keys() & offered.keys()):
        if digest(known[number].problems) != digest(offered[number].problems):
            raise InputError(f"{source}: this holds another version {number}. {ELSEWHERE}")
    if not there.partial and known.keys() >= set(numbers):
        return there
    if known.keys() <= offered.keys():
        fuller = extract(other, {*known, *numbers})
        large = [version.version for version in there.versions if version.large_print]
        layout = replace(fuller.layout, large_print=there.layout.large_print)
        return with_large_print(replace(fuller, layout=layout), large, True if large else None)
    if missing := sorted(set(numbers) - known.keys()):
        raise InputError(
            f"{source}: each record has versions that the other lacks, so version {missing[0]} "
            f"cannot be added to this one. {ELSEWHERE}"
        )
    return there


def with_students(record: Record, students: Sequence[Student]) -> Record:
    """These in place of the record's students, with each one's own papers in their name."""
    names = {number: student.name for student in students for number in student.versions}
    versions = [
        replace(version, student=names.get(version.version, "")) if version.student else version
        for version in record.versions
    ]
    return replace(record, students=list(students), versions=versions)


def with_large_print(record: Record, only: Collection[int] | None, large: bool | None) -> Record:
    """Large print on or off, for good: for `only` those versions, or else for the whole quiz."""
    if large is None:
        return record
    if not only:
        return replace(record, layout=replace(record.layout, large_print=large))
    everyone = record.layout.large_print
    versions = [
        replace(each, large_print=large if each.version in only else each.large_print or everyone)
        for each in record.versions
    ]
    return replace(record, layout=replace(record.layout, large_print=False), versions=versions)
