"""Words a colleague's working, by wrapping the macros of the type's own template."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from treedrill.authoring import Choice, Number
from treedrill.authoring.colleague import WrongLine, right_line, sources
from treedrill.authoring.givens import Line
from treedrill.wording import numbers
from treedrill.wording.environment import environment

Macros = Mapping[str, Any]


class _Row(NamedTuple):
    """One line. `sources` are the numbers of the lines that it is worked from."""

    number: int
    label: Markup
    sources: list[int]
    written: str
    right: str
    feedback: Markup


def with_colleague(macros: Macros, working: WrongLine, written: Sequence[Line]) -> Macros:
    """The working ends the stem, and its verdict ends the solution."""
    names = [line.name for line in written]
    rows = [
        _Row(
            number,
            _macro(macros, "line", part.name, "ask")(),
            [names.index(name) + 1 for name in sources(part, names[: number - 1])[0]],
            _shown(macros, part, line),
            _shown(macros, part, right_line(part)),
            _feedback(macros, line.mistake),
        )
        for number, (part, line) in enumerate(zip(working.lines, written, strict=True), 1)
    ]
    key = next(option.value for option in working.options if option.right)
    rounds = any(isinstance(part, Number) and part.places for part in working.lines)
    words: Any = environment().get_template("problems/shared/colleague.html").module
    return {
        **macros,
        "stem": lambda: macros["stem"]() + words.working(rows, rounds),
        "ask_wrong_line": partial(words.ask, rows),
        "option_wrong_line": words.option,
        "feedback_wrong_line": partial(words.feedback, rows, key),
        "solution": lambda: macros["solution"]() + words.verdict(rows, key),
    }


def _macro(macros: Macros, kind: str, part: str, fallback: str = "") -> Any:
    name = part.replace("-", "_")
    if not (macro := macros.get(f"{kind}_{name}") or macros.get(f"{fallback}_{name}")):
        raise LookupError(f"the template has no macro {kind}_{name}")
    return macro


def _feedback(macros: Macros, mistake: str) -> Markup:
    """A record may name a mistake that the type has since dropped."""
    return Markup(macros.get(f"mistake_{mistake.replace('-', '_')}", str)())


def _shown(macros: Macros, part: Number | Choice, line: Line) -> str:
    if isinstance(part, Choice):
        value = next(option.value for option in part.options if option.id == line.option)
        return Markup(_macro(macros, "option", part.name)(value).strip())
    digits = numbers.fixed(line.value, line.places)
    return numbers.Tex(rf"{digits}\%") if part.percent else digits
