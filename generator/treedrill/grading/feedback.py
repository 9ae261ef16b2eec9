"""A student's feedback sheet: each question, their answer, and what to learn from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from treedrill import record
from treedrill.document import Fragment
from treedrill.document.nodes import is_block
from treedrill.grading.scheme import Item
from treedrill.grading.scoring import Answer, Script, decimals, meant, percent
from treedrill.marking.typed import read_letters
from treedrill.pages import Page
from treedrill.pages.fitting import choice_columns
from treedrill.wording.environment import render
from treedrill.wording.worded import WordedChoice, WordedPart, WordedProblem


@dataclass(frozen=True)
class _Line:
    """One part of a sheet. `given` is a number as typed, or letters; `why` explains a mistake."""

    answer: Answer
    given: str
    right: str
    why: list[Fragment]


def feedback_page(
    script: Script,
    problems: Sequence[WordedProblem],
    heading: record.Heading,
    layout: record.Layout,
) -> Page:
    parts = {part.stored.id: part for problem in problems for part in problem.parts}
    body = render(
        "grading/feedback.html",
        heading=heading,
        script=script,
        problems=problems,
        lines={a.item.part.id: _line(a, parts[a.item.part.id]) for a in script.answers},
        shown={a.item.part.id: _shown(a, parts[a.item.part.id]) for a in script.answers},
        columns=partial(choice_columns, layout=layout),
        is_block=is_block,
        decimals=decimals,
        percent=percent,
    )
    title = f"{heading.title}: {script.student}"
    return Page(title, f"{script.student}, {script.code}", layout, body)


def _shown(answer: Answer, part: WordedPart) -> list[WordedChoice]:
    """To save paper, other choices are left out if they are figures, or the answer was right."""
    letters = read_letters(answer.typed)
    brief = part.pictured or (answer.verdict == "right" and not answer.reason)
    choices = [replace(c, right=c.label in _key_letters(answer)) for c in part.choices]
    return [c for c in choices if c.right or c.label in letters or not brief]


def _key_letters(answer: Answer) -> str:
    part = answer.item.part
    return part.answer if isinstance(part, record.ChoicePart) else ""


def _line(answer: Answer, part: WordedPart) -> _Line:
    given = answer.typed.removeprefix("'")
    why = [m.feedback for m in part.mistakes if m.name == answer.mistake][:1]
    if part.choices and (letters := read_letters(given)):
        chosen = [choice for choice in part.choices if choice.label in letters]
        given = _labels([choice.label for choice in chosen]) or given
        several = len(chosen) > 1 and sum(choice.right for choice in part.choices) == 1
        why = [] if several else [c.feedback for c in chosen if c.feedback and not c.right]
    right = key_in_words(answer.item)
    # What was said of the choices was written for the old key.
    if answer.reason == "follow-through" or answer.item.rekeyed:
        return _Line(answer, given, right, [])
    return _Line(
        answer, given, right, why or ([Fragment([answer.feedback])] if answer.feedback else [])
    )


def key_in_words(item: Item) -> str:
    """The right letters, or a corrected number. Any other number is in the paper's own words."""
    key = item.part
    if isinstance(key, record.ChoicePart):
        return _labels(key.answer)
    if isinstance(key, record.NumberPart) and item.rekeyed:
        number = decimals(meant(key.accepted[0].value), max(key.places, 2)).replace("-", "−")
        return f"{number}%" if key.percent else number
    return ""


def _labels(letters: Sequence[str]) -> str:
    labels = [f"({letter})" for letter in letters]
    return " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
