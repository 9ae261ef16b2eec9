"""`key.csv`: a row for each part of each version."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from treedrill import record
from treedrill.files.saving import csv_bytes
from treedrill.maths.digits import bare_decimal

COLUMNS = ("version", "code", "student", "part", "type", "case", "points", "answer")
DETAILS = ("also_right", "tolerance", "exact", "choice_text")


def key_table(versions: Sequence[record.Version]) -> bytes:
    return csv_bytes([COLUMNS + DETAILS, *_rows(versions)])


def _rows(versions: Sequence[record.Version]) -> Iterator[tuple[object, ...]]:
    for version in versions:
        for problem in version.problems:
            for part in problem.parts:
                paper = (version.version, version.code, version.student)
                yield (*paper, part.id, problem.type, problem.case, part.points, *_answer(part))


def _answer(part: record.Part) -> tuple[object, ...]:
    if isinstance(part, record.ChoicePart):
        keys = [choice for choice in part.choices if choice.label in part.answer]
        number = keys[0].number.exact if keys[0].number else ""
        return (part.answer, "", "", number, "; ".join(key.text for key in keys))
    if isinstance(part, record.TextPart):
        return ("see the solution", "", "", "", "")
    # As a number, since text that starts with a minus sign would be taken for a formula.
    values = (Fraction(repr(number.value)) for number in part.accepted)
    answer, *ties = (Decimal(bare_decimal(value, part.places)) for value in values)
    also = ties[0] if len(ties) == 1 else " or ".join(map(str, ties))
    return (answer, also, part.tolerance, part.answer.exact, "")
