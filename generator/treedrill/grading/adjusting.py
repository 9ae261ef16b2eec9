"""Decisions about one student: other points, a comment, or being excused."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from treedrill.errors import InputError, unknown
from treedrill.grading.decisions import Adjust, Decisions, Excuse
from treedrill.grading.scheme import Scheme
from treedrill.grading.scoring import Answer, Script, decimals, points_of
from treedrill.grading.scripts import absent
from treedrill.quizzes.students import Roll
from treedrill.record import Student


def adjusted(
    scripts: Sequence[Script], decisions: Decisions, enrolled: Sequence[Student], scheme: Scheme
) -> list[Script]:
    """The scripts, followed by one for each student who has a decision but no row."""
    personal = [each for each in decisions.made if isinstance(each, Adjust | Excuse)]
    names = {script.student for script in scripts}
    others = [student for student in enrolled if student.name not in names] if personal else []
    roll = Roll([*(script.person for script in scripts), *others])
    result = dict(enumerate(scripts))
    # A total that a teacher set stands, whatever was decided about its parts.
    for decision in sorted(personal, key=lambda each: not each.part):
        place = decisions.made[decision]
        at = _find(roll, str(decision.student), place)
        script = result.get(at) or absent(roll.students[at], None, scheme)
        change = _in_part if decision.part else _in_whole
        result[at] = change(script, decision, place)
    return list(result.values())


def _find(roll: Roll, typed: str, place: str) -> int:
    found = roll.by_id(Student("", typed, typed)) or roll.find(Student(typed))
    if not found:
        raise unknown("student", typed, (student.name for student in roll.students), place)
    if len(found) > 1:
        names = " or ".join(roll.students[at].name for at in found)
        raise InputError(f"{place}: '{typed}' could be {names}. Give the student's id.")
    return found[0]


def _in_whole(script: Script, decision: Adjust | Excuse, place: str) -> Script:
    script = replace(script, comment=f"{script.comment} {decision.comment}".strip())
    if isinstance(decision, Excuse):
        return replace(script, excused=True)
    if decision.points is None and not decision.add:
        return script
    if decision.points is None and not script.scored:
        raise InputError(f"{place}: {script.student} has no score to add to. Give `points`.")
    points = _decided(decision, script.points, script.out_of)
    return replace(script, added=points - max(script.earned, Fraction(0)))


def _in_part(script: Script, decision: Adjust | Excuse, place: str) -> Script:
    id = re.sub(r"[ ()]", "", str(decision.part).lower())
    if not script.sat:
        raise InputError(f"{place}: {script.student} has no answers. Leave out `part`.")
    meant = [a for a in script.answers if id in (a.item.part.id, str(a.item.number))]
    if not meant:
        raise unknown("part", id, (answer.item.part.id for answer in script.answers), place)
    if len(meant) > 1 and isinstance(decision, Adjust):
        raise InputError(f"{place}: name one part of the problem, such as {meant[0].item.part.id}.")
    answers = (_changed(a, decision, place) if a in meant else a for a in script.answers)
    script = replace(script, answers=tuple(answers))
    return script if script.out_of else replace(script, excused=True)


def _changed(answer: Answer, decision: Adjust | Excuse, place: str) -> Answer:
    answer = replace(answer, comment=f"{answer.comment} {decision.comment}".strip())
    if not answer.worth:
        return answer
    if isinstance(decision, Excuse):
        return replace(answer, verdict="excused", points=Fraction(0))
    if decision.points is None and not decision.add:
        return answer
    points = _decided(decision, answer.points, answer.worth)
    if not 0 <= points <= answer.worth:
        raise InputError(
            f"{place}: this makes {decimals(points)}, but the part is worth from 0 to "
            f"{decimals(answer.worth)}. For a bonus or a penalty, leave out `part`."
        )
    return answer.earning(points, "adjusted")


def _decided(decision: Adjust, points: Fraction, worth: Fraction) -> Fraction:
    start = points if decision.points is None else points_of(decision.points, worth)
    return start + Fraction(str(decision.add))
