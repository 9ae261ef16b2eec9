"""The grades as data: `scores.csv` and `grades.json`."""

from decimal import Decimal
from fractions import Fraction

import msgspec

from treedrill.files.saving import csv_bytes
from treedrill.grading.grades import Grades
from treedrill.grading.scoring import Answer, Script, decimals


def scores_csv(grades: Grades) -> bytes:
    """A row for each student. A problem has one column, wherever it stood on their paper."""
    slots = [problem.slot for problem in grades.analysis.problems]
    header = ["student", "code", "points", "out_of", "percent", *slots, "note"]
    rows = (
        [
            script.student,
            script.code,
            *map(_cell, (script.points, script.out_of)),
            _cell(100 * script.share, 1),
            *(_cell(script.by_problem[s][0]) if s in script.by_problem else "" for s in slots),
            "" if script.sat else "no answers",
        ]
        for script in grades.scripts
    )
    return csv_bytes([header, *rows])


def _cell(value: Fraction, places: int = 4) -> Decimal:
    return Decimal(decimals(value, places))


def grades_json(grades: Grades) -> bytes:
    content = {
        "format": 1,
        "students": [_student(script) for script in grades.scripts],
        "analysis": grades.analysis,
        "accepted": grades.accepted,
        "dropped": grades.dropped,
        "notes": grades.notes,
    }
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def _student(script: Script) -> dict[str, object]:
    return {
        "student": script.student,
        "code": script.code,
        "sat": script.sat,
        "points": float(script.points),
        "out_of": float(script.out_of),
        "parts": [_part(answer) for answer in script.answers],
    }


def _part(answer: Answer) -> dict[str, object]:
    return {
        "id": answer.item.part.id,
        "slot": answer.item.problem.slot,
        "name": answer.item.part.name,
        "typed": answer.typed,
        "verdict": answer.verdict,
        "points": float(answer.points),
        "out_of": float(answer.item.worth),
        "mistake": answer.mistake,
    }
