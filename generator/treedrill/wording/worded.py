"""A problem in words: neutral HTML, from which every output is made."""

from dataclasses import dataclass, field

from markupsafe import Markup

from treedrill import record


@dataclass(frozen=True)
class WordedChoice:
    """`feedback` says why a wrong choice is wrong; it is empty for an unnamed slip."""

    label: str
    html: Markup
    right: bool
    feedback: Markup


@dataclass(frozen=True)
class WordedMistake:
    """A named mistake of a number part: the value that it leads to, and what went wrong."""

    name: str
    value: Markup
    feedback: Markup


@dataclass(frozen=True)
class WordedPart:
    """All but `prompt`, `precision` and the choices' `label` and `html` give the answer away.

    `prompt` and `precision` ("Round to two decimal places.") are inline HTML. `answer` is the
    key in a line, or a text part's model answer; `rubric` holds the points that earn its marks.
    `room` is the lines of writing that the part needs. `mistakes` pairs with `stored.mistakes`.
    """

    stored: record.Part
    letter: str
    prompt: Markup
    precision: Markup
    answer: Markup
    room: int
    choices: tuple[WordedChoice, ...] = ()
    mistakes: tuple[WordedMistake, ...] = ()
    rubric: tuple[Markup, ...] = ()


@dataclass(frozen=True)
class Step:
    title: Markup
    html: Markup


@dataclass(frozen=True)
class WordedProblem:
    """`stem` is block HTML. `conventions` holds a sentence for each one that the answer needs.

    `title` can hint at the method, so it heads solutions and practice sheets, not quiz papers.
    `precision`, if there is one, can stand for that of every part.
    """

    number: int
    stored: record.Problem
    title: str
    points: float
    stem: Markup
    parts: tuple[WordedPart, ...]
    steps: tuple[Step, ...]
    conventions: tuple[Markup, ...]
    precision: Markup = field(default_factory=Markup)


@dataclass(frozen=True)
class WordedPaper:
    version: int
    code: str
    student: str
    problems: tuple[WordedProblem, ...]
