"""The papers that a record stands for: one for each version, and named copies of a shared one."""

import re

from msgspec import Struct

from treedrill.record import Record, Student

_LONGEST_NAME = 40


class Seat(Struct, frozen=True):
    """One paper. `stem` names its file. A `copy` is one student's, of a version that many share."""

    stem: str
    version: int
    student: Student | None
    large_print: bool
    copy: bool = False

    @property
    def name(self) -> str:
        return self.student.name if self.student else ""

    @property
    def student_id(self) -> str:
        return self.student.id if self.student else ""


def seats(record: Record) -> list[Seat]:
    """Each version's own paper, then the copies in the order of the students."""
    versions = {version.version: version for version in record.versions}
    large = {n: record.layout.large_print or each.large_print for n, each in versions.items()}
    found = {n: Seat(f"{n:02}", n, None, large[n]) for n in versions}
    copies = []
    for student in record.students:
        for n in student.versions:
            enlarged = large[n] or student.large_print
            if versions[n].student:
                found[n] = Seat(f"{n:02}", n, student, enlarged)
            else:
                name = "-".join(re.findall(r"\w+", student.name[:_LONGEST_NAME]))
                copies.append(
                    Seat(f"{n:02}-{student.number:03}-{name}", n, student, enlarged, True)
                )
    return [*found.values(), *copies]


def handed_out(record: Record) -> list[Seat]:
    """The pile for the exam room, in which named copies take the place of their version."""
    every = seats(record)
    copies = [seat for seat in every if seat.copy]
    shared = {seat.version for seat in copies}
    return copies + [seat for seat in every if seat.version not in shared]
