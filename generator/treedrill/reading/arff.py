"""Weka's ARFF files: a line for each attribute, and then rows of values between commas."""

import re

from treedrill.errors import InputError
from treedrill.reading.cells import Grid, tidy
from treedrill.reading.limits import check_size

_RELATION = re.compile(r"(?:\s*%[^\r\n]*)*+\s*@relation\s", re.IGNORECASE)
# The csv module knows one kind of quotation mark, and a row here may have both.
_QUOTED = "|".join(rf"{mark}(?:\\.|[^{mark}\\])*+{mark}" for mark in "'\"")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|[^\s,"'{{}}]*+)\s*+,""")
_ROW = re.compile(f"(?:{_VALUE.pattern})++")


def is_arff(text: str) -> bool:
    return bool(_RELATION.match(text))


def read_arff(source: str, text: str) -> Grid:
    """The names stand in the row of @data, so that each row keeps the number of its line."""
    lines = [line.strip() for line in text.splitlines()]
    start = next((at for at, line in enumerate(lines) if line.lower().startswith("@data")), 0)
    attributes = list(filter(None, map(_ATTRIBUTE.match, lines[:start])))
    check_size(source, len(lines), len(attributes))
    data = [at for at in range(start + 1, len(lines)) if lines[at][:1] not in ("", "%")]
    if not attributes or any(lines[at].startswith("{") for at in data):
        raise InputError(f"{source}: ARFF needs @attribute lines, @data, and rows in full.")
    rows: list[list[str]] = [[] for _ in lines]
    rows[start] = [_unquoted(found[1]) for found in attributes]
    for at in data:
        values = _VALUE.findall(line) if _ROW.fullmatch(line := lines[at] + ",") else []
        if len(values) != len(attributes):
            raise InputError(
                f"{source}, row {at + 1}: not {len(attributes)} values, one for each attribute. "
                "Put quotation marks round a value that holds a space or a comma."
            )
        rows[at] = [_unquoted(value or "?") for value in values]
    nominal = frozenset(index for index, found in enumerate(attributes) if found[2] == "{")
    return Grid(source, rows, ",", categories=nominal)


def _unquoted(value: str) -> str:
    if value[0] in "'\"":
        value = re.sub(r"\\(.)", lambda mark: " " if mark[1] in "nrt" else mark[1], value[1:-1])
    return tidy(value)
