"""The answers to every version, from the record alone."""

import math
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from treedrill.marking import Interval, intervals
from treedrill.maths.digits import plain_decimal
from treedrill.pages.fitting import line_ems
from treedrill.pages.page import Page
from treedrill.record import ChoicePart, Heading, Layout, Number, NumberPart, Part, Version
from treedrill.wording.environment import render

_CODE_EMS, _NAME_EMS, _LETTER_EMS = 5, 10, 2.3
_CELLS_OF_A_PART = 4
# WeasyPrint holds about 35 kB for each cell until the whole document is written.
_MOST_CELLS = 4000
# A fraction that a student might write has no more digits above and below than these.
_MOST_ABOVE, _MOST_BELOW = 9999, 999


class _Answer(Struct, frozen=True):
    """`right` is empty for a part that is marked by its rubric. `ranges` are what else is right."""

    id: str
    points: float
    right: tuple[str, ...]
    ranges: tuple[str, ...] = ()


def key_volumes(versions: Sequence[Version]) -> list[Sequence[Version]]:
    """The versions in runs whose keys are small enough to set at once: one, for most classes."""
    parts = max(len(_parts(version)) for version in versions)
    cells = parts + 2 if _fits_rows(versions) else parts * _CELLS_OF_A_PART
    size = math.ceil(len(versions) / math.ceil(len(versions) * cells / _MOST_CELLS))
    return [versions[start : start + size] for start in range(0, len(versions), size)]


def key_page(
    versions: Sequence[Version], heading: Heading, layout: Layout, volume: str = ""
) -> Page:
    """A row for each version if all have the same choices to mark; else a table for each."""
    answers = [[_answer(part) for part in _parts(version)] for version in versions]
    named = any(version.student for version in versions)
    across = (line_ems(layout) - _CODE_EMS - (_NAME_EMS if named else 0)) // _LETTER_EMS
    body = render(
        "pages/key.html",
        volume=volume,
        heading=heading,
        layout=layout,
        versions=list(zip(versions, answers, strict=True)),
        named=named,
        across=int(across) if _fits_rows(versions) else 0,
    )
    title = ", ".join(filter(None, [f"{heading.title}: key", volume]))
    return Page(title, f"DRAFT · {title}" if layout.draft else title, layout, body)


def _parts(version: Version) -> list[Part]:
    return [part for problem in version.problems for part in problem.parts]


def _fits_rows(versions: Sequence[Version]) -> bool:
    shapes = {tuple((part.id, part.points) for part in _parts(one)) for one in versions}
    numbers = any(isinstance(part, NumberPart) for one in versions for part in _parts(one))
    return len(versions) > 1 and len(shapes) == 1 and not numbers


def _answer(part: Part) -> _Answer:
    if isinstance(part, ChoicePart):
        return _Answer(part.id, part.points, (" + ".join(part.answer),))
    if not isinstance(part, NumberPart):
        return _Answer(part.id, part.points, ())
    right = dict.fromkeys(printed_number(number, part) for number in part.accepted)
    ranges = dict.fromkeys(_range(interval, part) for interval in intervals(part).accepted)
    return _Answer(part.id, part.points, tuple(right), tuple(filter(None, ranges)))


def _range(interval: Interval, part: NumberPart) -> str:
    """The least and greatest answers that are right at the precision asked for, if they differ."""
    unit = Fraction(1, 10**part.places)
    low, high = math.ceil(interval.low / unit) * unit, math.floor(interval.high / unit) * unit
    ends = (plain_decimal(end, part.places) + ("%" if part.percent else "") for end in (low, high))
    return " to ".join(ends) if low < high else ""


def printed_number(number: Number, part: NumberPart) -> str:
    """The number at the precision asked for, after its exact value if that is a short fraction."""
    value = Fraction(repr(number.value))
    exact = (value * 10**part.places).denominator == 1
    text = plain_decimal(value, part.places, trim=exact)
    if part.percent:
        return f"{text}%"
    top, _, bottom = number.exact.partition("/")
    simple = top.lstrip("-").isdigit() and bottom.isdigit()
    if not exact and simple and abs(int(top)) <= _MOST_ABOVE and int(bottom) <= _MOST_BELOW:
        return f"{number.exact.replace('-', '−')}\u00a0≈\u00a0{text}"
    return text
