"""Reads what explains a problem's answers, for arithmetic that is false."""

from collections.abc import Iterator

from treedrill.checking.arithmetic import read_formula
from treedrill.document import Formula, Fragment
from treedrill.document.nodes import descendants
from treedrill.wording.worded import WordedProblem


def arithmetic_faults(problem: WordedProblem) -> Iterator[str]:
    for piece in explanations(problem):
        for node in descendants(piece):
            if isinstance(node, Formula) and not all(read_formula(node.tex)):
                yield f"printed arithmetic that is false: “{node.tex}”"


def explanations(problem: WordedProblem) -> list[Fragment]:
    """Not the question or the wrong choices, which may be false on purpose."""
    pieces = [step.html for step in problem.steps]
    for part in problem.parts:
        pieces += [*part.rubric, *(mistake.feedback for mistake in part.mistakes)]
        pieces += [part.answer, *(choice.feedback for choice in part.choices)]
    return pieces
