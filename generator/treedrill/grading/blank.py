"""The responses file before anything is typed into it."""

import re

from treedrill.files.saving import csv_bytes
from treedrill.record import Record, Student


def part_ids(record: Record) -> list[str]:
    """Every id that some paper has, in order: 1, 2a, 2b, 10."""
    ids = {
        part.id
        for version in record.versions
        for problem in version.problems
        for part in problem.parts
    }
    return sorted(ids, key=lambda id: (len(id) - len(re.sub(r"^\d+", "", id)), id))


def blank_responses(record: Record) -> bytes:
    """A CSV file with a row for each paper that was handed out, and a column for each part."""
    ids, versions = part_ids(record), {version.version: version for version in record.versions}
    papers = [(student, versions[n]) for student in record.students for n in student.versions]
    given = {version.version for _, version in papers}
    papers += [
        (Student(each.student), each) for each in record.versions if each.version not in given
    ]
    papers.sort(key=lambda paper: paper[1].makeup)
    rows = [["student", "id", "code", *ids]]
    rows += [[student.name, student.id, paper.code, *[""] * len(ids)] for student, paper in papers]
    if not any(student.id for student in record.students):
        rows = [[name, *rest] for name, _, *rest in rows]
    return csv_bytes(rows)
