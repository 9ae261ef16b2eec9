"""The columns of other scanners' exports: ZipGrade's full format and Gradescope's bubble sheets."""

import re

from treedrill.reading import Column, Sheet
from treedrill.reading.cells import fold

VERSION_HEADINGS = ("key version", "version", "key")
# ZipGrade's StudentID is what was bubbled. The school's own id, if it differs, is in one of these.
ID_HEADINGS = ("custom id", "external id", "external ref", "zipgrade id")
_RESPONSE = re.compile(r"stu(\d+)|(?:question|#)(\d+)studentresponse(?:\(s\))?")
_KEY = re.compile(r"prikey(\d+)|(?:question|#)(\d+)(?:correctresponse|primaryanswer)")


def response_columns(sheet: Sheet) -> dict[str, Column]:
    """What the students marked, by question number. Empty unless this is a scanner's export."""
    return _numbered(sheet, _RESPONSE)


def key_columns(sheet: Sheet) -> dict[str, Column]:
    """The key that the scanner was given for each row."""
    return _numbered(sheet, _KEY)


def version_number(label: str) -> int | None:
    """2 for `2`, `B` or `Version B`."""
    label = fold(label).removeprefix("version")
    if re.fullmatch("[a-z]", label):
        return ord(label) - ord("a") + 1
    return int(label) if re.fullmatch(r"[0-9]{1,9}", label) else None


def _numbered(sheet: Sheet, heading: re.Pattern[str]) -> dict[str, Column]:
    found = ((heading.fullmatch(fold(column.name)), column) for column in sheet.columns)
    return {str(int(match[1] or match[2])): column for match, column in found if match}
