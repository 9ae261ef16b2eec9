"""The first step of a solution is the practice page's first hint, so it must give no answer."""

import re
from collections.abc import Iterator

from treedrill.document import Table, to_text
from treedrill.document.nodes import has_figure
from treedrill.wording.vocabulary import own_text
from treedrill.wording.worded import WordedProblem

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# The numbers of general formulas, such as 1 − Σp², log₂ and 100%.
_GENERAL = {0, 0.5, 1, 2, 100}
# Text shorter than this may be the same by chance, as a class's name is.
_QUOTE = 25


def hint_faults(problem: WordedProblem) -> Iterator[str]:
    if not problem.steps:
        return
    first = problem.steps[0]
    hint = f"{to_text(first.title)} {to_text(first.html)}"
    asked = " ".join(map(to_text, [problem.stem, *(part.prompt for part in problem.parts)]))
    if has_figure(first.html) or any(isinstance(node, Table) for node in first.html):
        yield "the first step, which is the first hint, has a table or figure and not only a method"
    elif found := _numbers(hint) - _GENERAL - _numbers(f"{asked} {_definitions(problem)}"):
        yield f"the first step, which is the first hint, works a number out: “{min(found):g}”"
    answers = [to_text(part.answer) for part in problem.parts]
    for text in (*answers, *own_text(problem.stored.givens).splitlines()):
        if len(text) >= _QUOTE and text.lower() in hint.lower() and text not in asked:
            yield f"the first step, which is the first hint, quotes an answer: “{text[:50]}”"


def _definitions(problem: WordedProblem) -> str:
    return " ".join(map(to_text, problem.conventions))


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
