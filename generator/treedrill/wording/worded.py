"""A problem in words: pieces of the document tree, from which every output is made."""

from dataclasses import dataclass, field, replace

from treedrill import record
from treedrill.document import Fragment, Step
from treedrill.document.nodes import has_figure


@dataclass(frozen=True)
class WordedChoice:
    """`feedback` says why a wrong choice is wrong; it is empty for an unnamed slip."""

    label: str
    html: Fragment
    right: bool
    feedback: Fragment


@dataclass(frozen=True)
class WordedMistake:
    """A named mistake of a number part: the value that it leads to, and what went wrong."""

    name: str
    value: Fragment
    feedback: Fragment


@dataclass(frozen=True)
class WordedPart:
    """All but `prompt`, `precision` and the choices' `label` and `html` give the answer away.

    `prompt` and `precision` ("Round to two decimal places.") are inline. `answer` is the
    key in a line, or a text part's model answer; `rubric` holds the points that earn its marks.
    `room` is the lines of writing that the part needs. `mistakes` pairs with `stored.mistakes`.
    """

    stored: record.Part
    letter: str
    prompt: Fragment
    precision: Fragment
    answer: Fragment
    room: int
    choices: tuple[WordedChoice, ...] = ()
    mistakes: tuple[WordedMistake, ...] = ()
    rubric: tuple[Fragment, ...] = ()

    @property
    def pictured(self) -> bool:
        """Whether any choice is a figure."""
        return any(has_figure(choice.html) for choice in self.choices)


@dataclass(frozen=True)
class WordedProblem:
    """`stem` is made of blocks. `conventions` holds a sentence for each one that the answer needs.

    `title` can hint at the method, so it heads solutions and practice sheets, not quiz papers.
    `precision`, if there is one, can stand for that of every part.
    """

    number: int
    stored: record.Problem
    title: str
    points: float
    stem: Fragment
    parts: tuple[WordedPart, ...]
    steps: tuple[Step, ...]
    conventions: tuple[Fragment, ...]
    precision: Fragment = field(default_factory=Fragment)


@dataclass(frozen=True)
class WordedPaper:
    version: int
    code: str
    student: str
    problems: tuple[WordedProblem, ...]
    student_id: str = ""

    def without_definitions(self) -> "WordedPaper":
        """For a closed book."""
        return replace(self, problems=tuple(replace(one, conventions=()) for one in self.problems))
