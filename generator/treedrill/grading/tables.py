"""The grades as data: `scores.csv` and `grades.json`."""

from decimal import Decimal
from fractions import Fraction

import msgspec

from treedrill.grading.analysis import ProblemAnalysis
from treedrill.grading.grades import Grades
from treedrill.grading.scoring import Answer, Script, decimals

Table = list[list[str | Decimal]]


def scores_table(grades: Grades) -> Table:
    """A row for each student. A problem has one column, wherever it stood on their paper."""
    problems = grades.analysis.problems
    who, totals = ["student", "id", "email", "code"], ["points", "out_of", "percent"]
    table: Table = [[*who, *totals, *map(_heading, problems), "note"]]
    for script in grades.scripts:
        earned = script.by_problem if script.sat else {}
        table.append(
            [
                *(script.student, script.id, script.email, script.code),
                _cell(script.points) if script.scored else "",
                _cell(script.out_of),
                _cell(100 * script.share, 1) if script.scored else "",
                *(_cell(earned[p.slot][0]) if p.slot in earned else "" for p in problems),
                _note(script),
            ]
        )
    return table


def _heading(problem: ProblemAnalysis) -> str:
    title = f": {problem.titles[0]}" if len(problem.titles) == 1 and problem.titles[0] else ""
    return f"Problem {problem.number}{title}"


def _cell(value: Fraction, places: int = 4) -> Decimal:
    return Decimal(decimals(value, places))


def _note(script: Script) -> str:
    if not script.sat:
        return "excused" if script.excused else "no answers"
    parts = {
        "not marked": [a for a in script.answers if a.unmarked],
        "excused": [a for a in script.answers if a.verdict == "excused"],
        "adjusted": [a for a in script.answers if a.reason == "adjusted"],
    }
    notes = [f"{a.item.part.id} {what}" for what, answers in parts.items() for a in answers]
    if script.added:
        notes.append(f"total adjusted by {decimals(script.added)}")
    return "; ".join(notes)


def grades_json(grades: Grades) -> bytes:
    content = {
        "format": 1,
        "students": [_student(script) for script in grades.scripts],
        "analysis": grades.analysis,
        "accepted": grades.accepted,
        "dropped": grades.dropped,
        "decisions": grades.decisions.in_words(),
        "notes": grades.notes,
    }
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def _student(script: Script) -> dict[str, object]:
    return {
        "student": script.student,
        "id": script.id,
        "email": script.email,
        "code": script.code,
        "sat": script.sat,
        "excused": script.excused,
        "points": float(script.points) if script.scored else None,
        "out_of": float(script.out_of),
        "comment": script.comment,
        "parts": [_part(answer) for answer in script.answers],
    }


def _part(answer: Answer) -> dict[str, object]:
    return {
        "id": answer.item.part.id,
        "slot": answer.item.problem.slot,
        "name": answer.item.part.name,
        "typed": answer.typed,
        "verdict": answer.verdict,
        "reason": answer.reason,
        "points": float(answer.points),
        "out_of": float(answer.worth),
        "mistake": answer.mistake,
        "comment": answer.comment,
    }
