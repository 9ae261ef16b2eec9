"""The pages that grading writes: a student's feedback sheet, and the class report."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from treedrill import record
from treedrill.grading.analysis import MIN_CASE, MIN_VERSION
from treedrill.grading.grades import Grades
from treedrill.grading.scheme import Item
from treedrill.grading.scoring import Answer, Script, decimals
from treedrill.marking.typed import read_letters
from treedrill.pages import Page
from treedrill.pages.key import printed_number
from treedrill.wording.environment import environment


@dataclass(frozen=True)
class _Line:
    """One part of a feedback sheet. A choice is given with its text."""

    answer: Answer
    given: str
    right: list[str]


def feedback_page(script: Script, heading: record.Heading, layout: record.Layout) -> Page:
    lines = (_Line(answer, _given(answer), _right(answer.item)) for answer in script.answers)
    problems = [list(parts) for _, parts in groupby(lines, lambda line: line.answer.item.number)]
    body = _render("feedback", heading=heading, script=script, problems=problems)
    return Page(
        f"{heading.title}: {script.student}", f"{script.student}, {script.code}", layout, body
    )


def report_page(grades: Grades) -> Page:
    # Tenths of the points, with full marks in the top one.
    tenths = Counter(min(int(script.share * 10), 9) for script in grades.scripts if script.sat)
    body = _render(
        "report",
        grades=grades,
        analysis=grades.analysis,
        tenths=[tenths[tenth] for tenth in range(10)],
        numbers={problem.slot: problem.number for problem in grades.analysis.problems},
        smallest_version=MIN_VERSION,
        smallest_case=MIN_CASE,
    )
    title = f"{grades.heading.title}: class report"
    return Page(title, title, grades.layout, body)


def _render(name: str, **values: object) -> Markup:
    template = environment().get_template(f"grading/{name}.html")
    return Markup(template.render(values, decimals=decimals))


def _given(answer: Answer) -> str:
    part = answer.item.part
    if isinstance(part, record.ChoicePart) and (letter := "".join(read_letters(answer.typed))):
        return next(iter(_choices(part, letter)), answer.typed)
    return answer.typed.removeprefix("'")


def _right(item: Item) -> list[str]:
    part = item.part
    if isinstance(part, record.ChoicePart):
        return _choices(part, *part.answer)
    if isinstance(part, record.NumberPart):
        return list(dict.fromkeys(printed_number(number, part) for number in part.accepted))
    return []


def _choices(part: record.ChoicePart, *labels: str) -> list[str]:
    return [f"({choice.label}) {choice.text}" for choice in part.choices if choice.label in labels]
