"""Marks each student's cells. Every fault is collected, so that all are reported at once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from treedrill.grading.decisions import Marking
from treedrill.grading.remarks import Remarks
from treedrill.grading.responses import DOUBT, Form
from treedrill.grading.scheme import Item, Scheme
from treedrill.grading.scoring import Answer, Script, decimals, score
from treedrill.grading.sittings import SETTLE, Sitting
from treedrill.marking.typed import Unreadable, is_blank, read_letters
from treedrill.reading.cells import quoted
from treedrill.record import ChoicePart, NumberPart, Student, Version

# Fewer wrong answers than this may all look like marks by chance.
_TELLING_CELLS = 3
_LIKE_MARKS = re.compile(r"[0-9]{1,2}(?:[.,](?:5|25|75|0)0*)?")


def mark_scripts(
    sittings: Sequence[Sitting], scheme: Scheme, marking: Marking, remarks: Remarks
) -> list[Script]:
    scripts = []
    columns: dict[tuple[Form, tuple[str, str]], list[Answer]] = defaultdict(list)
    for sitting in sittings:
        if not (version := sitting.version) or not sitting.answered:
            scripts.append(absent(sitting.student, version, scheme))
            continue
        _check_rows(sitting, version, scheme[version.version], remarks)
        answers: list[Answer] = []
        for item in scheme[version.version]:
            answers.append(_answer(sitting, item, answers, marking, remarks))
            if row := sitting.row_for(item.part.id):
                columns[row.form, item.identity].append(answers[-1])
        scripts.append(_script(sitting.student, version, answers))
        if _like_marks(answers) >= _TELLING_CELLS:
            remarks.note(
                "The numbers look like marks, but are read as answers", scripts[-1].student
            )
    for (form, _), answers in columns.items():
        _check_for_marks(form, answers, remarks)
    return scripts


def absent(student: Student, version: Version | None, scheme: Scheme) -> Script:
    """One who has no paper is given the first one's parts, for the points that were possible."""
    items = scheme[version.version] if version else next(iter(scheme.values()))
    return _script(student, version, [score(item, "", (), Marking()) for item in items])


def _script(student: Student, version: Version | None, answers: list[Answer]) -> Script:
    code, number = (version.code, version.version) if version else ("", 0)
    return Script(
        student.name, code, number, tuple(answers), student.id, student.email, student.other_ids
    )


def _check_rows(sitting: Sitting, version: Version, items: list[Item], remarks: Remarks) -> None:
    on_paper = {item.part.id for item in items}
    for row in sitting.rows:
        length = row.form.sheet.short_rows.get(row.number)
        cut_off = [id for id, column in row.form.parts.items() if length and column.index >= length]
        if row.answered and (lost := [id for id in cut_off if id in on_paper]):
            remarks.fault(
                row,
                f"{row.place}: the row ends before part {lost[0]}. Leave an empty cell for each "
                "blank answer, so that the others stay in their columns.",
            )
        for id, typed in row.cells.items():
            first = sitting.row_for(id) or row
            if is_blank(typed):
                continue
            if id not in on_paper:
                cause = f"answers part {id}, which paper {version.code} does not have"
            elif first is not row and typed.casefold() != first.cells[id].casefold():
                cause = f"differs from {quoted(first.cells[id])} in {first.place}. Keep one"
            else:
                continue
            remarks.fault(row, f"{row.place_of(id)}: {quoted(typed)} {cause}.")


def _answer(
    sitting: Sitting, item: Item, earlier: list[Answer], marking: Marking, remarks: Remarks
) -> Answer:
    id = item.part.id
    if not (row := sitting.row_for(id)):
        if not item.dropped:
            remarks.missing(sitting.rows[0], id, sitting.student.name)
        return score(item, "", earlier, marking)
    typed = row.cells[id]
    try:
        if DOUBT in typed and not item.dropped:
            raise Unreadable(SETTLE)
        return score(item, typed, earlier, marking)
    except Unreadable as error:
        # A scanner's form has five bubbles, however few choices the question has.
        if row.form.scanned and isinstance(item.part, ChoicePart) and read_letters(typed):
            return Answer(item, typed, "wrong")
        remarks.fault(row, f"{row.place_of(id)}: {quoted(typed)} {error}.")
        return Answer(item, "", "blank")


def _like_marks(answers: Sequence[Answer]) -> int:
    """How many numbers here are wrong as answers, if all of them would make sense as points."""
    numbers = [a for a in answers if isinstance(a.item.part, NumberPart) and a.typed]
    numbers = [a for a in numbers if a.verdict in ("right", "wrong") and not a.reason]
    if not all(_LIKE_MARKS.fullmatch(answer.typed) for answer in numbers):
        return 0
    values = [(Fraction(answer.typed.replace(",", ".")), answer) for answer in numbers]
    unexplained = [(value, a) for value, a in values if a.verdict == "wrong" and not a.mistake]
    within = all(value <= answer.worth for value, answer in values)
    some_full = any(value == answer.worth for value, answer in unexplained)
    return len(unexplained) if within and some_full and 2 * len(unexplained) > len(values) else 0


def _check_for_marks(form: Form, answers: list[Answer], remarks: Remarks) -> None:
    item, count = answers[0].item, _like_marks(answers)
    worth = decimals(item.worth)
    if count >= _TELLING_CELLS:
        remarks.fault(
            form,
            f"{form.sheet.source}, part {item.part.id}: every cell is from 0 to {worth}, so these "
            f"look like marks. Enter each student's own answer, or marks as '{worth} pts'. If they "
            f"are answers, write one as 'x = {worth}'.",
        )
    elif count == len(answers):
        remarks.note(
            "These look like marks, but are read as answers (marks are typed as '2 pts')",
            f"part {item.part.id}",
        )
