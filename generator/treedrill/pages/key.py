"""The answers to every version, in little room, from the record alone."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext

from treedrill.pages.fitting import line_ems
from treedrill.pages.page import Page
from treedrill.record import ChoicePart, Heading, Layout, Number, NumberPart, Part, Version
from treedrill.wording.environment import render

_CODE_EMS = 5
_NAME_EMS = 10
# WeasyPrint holds about 35 kB for each cell until the whole document is written.
_MOST_CELLS = 4000


@dataclass(frozen=True)
class _Answer:
    """`accepted` is empty for a part that is marked by its rubric."""

    id: str
    points: float
    accepted: tuple[str, ...]
    tolerance: str = ""


def key_volumes(versions: Sequence[Version]) -> list[Sequence[Version]]:
    """The versions in runs whose keys are small enough to set at once: one, for most classes."""
    parts = max(sum(len(problem.parts) for problem in one.problems) for one in versions)
    count = math.ceil(len(versions) * (parts + 2) / _MOST_CELLS)
    size = math.ceil(len(versions) / count)
    return [versions[start : start + size] for start in range(0, len(versions), size)]


def key_page(
    versions: Sequence[Version], heading: Heading, layout: Layout, volume: str = ""
) -> Page:
    """A row for each version if all have the same short answers to mark; else a list for each."""
    answers = [
        [_answer(part) for problem in version.problems for part in problem.parts]
        for version in versions
    ]
    shapes = {tuple((one.id, one.points, one.tolerance) for one in row) for row in answers}
    in_rows = len(shapes) == 1 and len(versions) > 1
    named = any(version.student for version in versions)
    body = render(
        "pages/key.html",
        volume=volume,
        heading=heading,
        versions=list(zip(versions, answers, strict=True)),
        named=named,
        tables=_tables(answers, layout, named) if in_rows else [],
    )
    title = f"{heading.title}: key{volume and ', '}{volume}"
    return Page(title, title, layout, body)


def _tables(answers: list[list[_Answer]], layout: Layout, named: bool) -> list[list[int]]:
    """The places of the parts, shared among tables that each fit the page; the first has names."""
    tables: list[list[int]] = []
    room = 0.0
    for place, column in enumerate(zip(*answers, strict=True)):
        texts = (text for one in column for text in (one.id, one.tolerance, *one.accepted))
        ems = 1.2 + 0.5 * max(map(len, texts))
        if ems > room:
            room = line_ems(layout) - _CODE_EMS - (_NAME_EMS if named and not tables else 0)
            tables.append([])
        tables[-1].append(place)
        room -= ems
    return tables


def _answer(part: Part) -> _Answer:
    if isinstance(part, ChoicePart):
        return _Answer(part.id, part.points, (part.answer,))
    if not isinstance(part, NumberPart):
        return _Answer(part.id, part.points, ())
    accepted = tuple(printed_number(number, part) for number in part.accepted)
    tolerance = f"±{Decimal(f'{part.tolerance:.6g}'):f}" if part.tolerance else ""
    return _Answer(part.id, part.points, accepted, tolerance)


def printed_number(number: Number, part: NumberPart) -> str:
    """The number at the precision asked for, after its exact value if that is a short fraction."""
    with localcontext(prec=400, rounding=ROUND_HALF_UP):
        value = Decimal(repr(number.value))
        rounded = value.quantize(Decimal(1).scaleb(-part.places))
        if rounded == value:
            text = f"{value.normalize():f}"
        elif not part.percent and re.fullmatch(r"-?\d{1,4}/\d{1,3}", number.exact):
            text = f"{number.exact}\u00a0≈\u00a0{rounded:f}"
        else:
            text = f"{rounded:f}"
    return text.replace("-", "−") + "%" * part.percent
