"""Reads a worded problem for false arithmetic and, in a bundled type, for British words."""

from collections.abc import Iterator

from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import type_files
from treedrill.checking.arithmetic import read_arithmetic
from treedrill.checking.spelling import british_words
from treedrill.wording.worded import WordedProblem


def reading_faults(problem: WordedProblem) -> Iterator[str]:
    explained = asserted(problem)
    for latex in read_arithmetic(explained)[1]:
        yield f"printed arithmetic that is false: “{latex}”"
    # An instructor's own types may spell as their students do.
    if type_files()[problem.stored.type].is_relative_to(PROBLEM_BANK):
        pieces = [problem.stem, *problem.conventions, *(step.title for step in problem.steps)]
        for part in problem.parts:
            pieces += [part.prompt, *(choice.html for choice in part.choices)]
        for word in british_words(" ".join([explained, *map(str, pieces)])):
            yield f"the British word '{word}'"


def asserted(problem: WordedProblem) -> str:
    """All that explains the answers. A question or a wrong choice may be false on purpose."""
    pieces = [step.html for step in problem.steps]
    for part in problem.parts:
        pieces += [*part.rubric, *(mistake.feedback for mistake in part.mistakes)]
        pieces += [part.answer, *(choice.feedback for choice in part.choices)]
    return " ".join(map(str, pieces))
