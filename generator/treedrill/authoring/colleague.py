"""Asks for the wrong line in a colleague's working, which is made from a type's named mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from treedrill.authoring.givens import Givens, Line, require
from treedrill.authoring.parts import Choice, Number, Option
from treedrill.trees.exact import Exact, rounded

WRONG_LINE = "wrong-line"
# The option that makes four lines up to five choices.
NO_LINE = "none"


@dataclass(frozen=True)
class WrongLine(Choice):
    """An option's value is its line's number. There are none until the colleague has written."""

    lines: Sequence[Number | Choice] = ()


def wrong_line(given: Givens, lines: Sequence[Number | Choice]) -> WrongLine:
    """The five-choice part "wrong-line", on four or five `lines` in the order they are worked."""
    if len(lines) not in (4, 5):
        raise ValueError(f"a colleague's working has four or five lines, not {len(lines)}")
    if not given.colleague:
        return WrongLine(WRONG_LINE, (), fixed=True, lines=lines)
    names = [line.name for line in lines]
    require([line.name for line in given.colleague] == names, f"the lines {', '.join(names)}")
    differs = [
        (written.value, written.option) != (right.value, right.option)
        for written, right in zip(given.colleague, map(right_line, lines), strict=True)
    ]
    require(any(differs) or len(lines) == 4, "a line that is wrong")
    first = differs.index(True) if any(differs) else None
    options = [
        Option(name, place + 1, place == first, "carried-mistake" if carried else None)
        for place, name in enumerate(names)
        for carried in [differs[place] and place != first]
    ]
    if len(lines) == 4:
        options.append(Option(NO_LINE, right=first is None, last=True))
    return WrongLine(WRONG_LINE, options, fixed=True, lines=lines)


def sources(part: Number | Choice, lines: Sequence[str]) -> tuple[tuple[str, ...], Any]:
    """The most of these lines that the part `follows` from, and its function or table of them."""
    rules = [((key,) if isinstance(key, str) else key, rule) for key, rule in part.follows.items()]
    usable = [(names, rule) for names, rule in rules if set(names) <= set(lines)]
    return max(usable, key=lambda pair: len(pair[0]), default=((), None))


def number_line(part: Number, value: Exact, mistake: str = "") -> Line:
    return Line(part.name, rounded(value, part.places), part.places, mistake=mistake)


def right_line(part: Number | Choice) -> Line:
    """The line as a colleague who made no mistake would write it."""
    if isinstance(part, Number):
        return number_line(part, part.answer)
    return Line(part.name, option=next(option.id for option in part.options if option.right))
