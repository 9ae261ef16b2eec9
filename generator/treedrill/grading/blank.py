"""The responses file before anything is typed into it."""

import re

from treedrill.files.saving import csv_bytes
from treedrill.record import Record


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
    """A CSV file with a row for each paper, and a column for each part."""
    ids = part_ids(record)
    rows = ([version.student, version.code, *[""] * len(ids)] for version in record.versions)
    return csv_bytes([["student", "code", *ids], *rows])
