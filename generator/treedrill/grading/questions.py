"""The questions as they were printed, for the feedback and the report."""

from collections.abc import Mapping

from treedrill import record
from treedrill.dealing.records import worded_version
from treedrill.document import Fragment
from treedrill.errors import InputError
from treedrill.pages.key import printed_number
from treedrill.wording.worded import WordedChoice, WordedPart, WordedProblem


def questions(version: record.Version, held: Mapping[str, bytes]) -> tuple[WordedProblem, ...]:
    """An old record of a bank's types has no words without that bank, and gives only its key."""
    try:
        return worded_version(version, held, "the record", solved=False).problems
    except InputError:
        return tuple(_bare(number, problem) for number, problem in enumerate(version.problems, 1))


def _bare(number: int, problem: record.Problem) -> WordedProblem:
    points = sum(part.points for part in problem.parts)
    parts = tuple(_bare_part(part, str(number)) for part in problem.parts)
    return WordedProblem(number, problem, problem.title, points, Fragment(), parts, (), ())


def _bare_part(part: record.Part, number: str) -> WordedPart:
    answer, choices = "", []
    if isinstance(part, record.NumberPart):
        answer = " or ".join(dict.fromkeys(printed_number(each, part) for each in part.accepted))
    elif isinstance(part, record.ChoicePart):
        choices = [
            WordedChoice(c.label, _text(c.text), c.label in part.answer, _text(c.feedback))
            for c in part.choices
        ]
    letter = part.id.removeprefix(number)
    return WordedPart(part, letter, Fragment(), Fragment(), _text(answer), 0, tuple(choices))


def _text(text: str) -> Fragment:
    return Fragment([text] if text else [])
