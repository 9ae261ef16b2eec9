"""A course's own data file, made ready for problems to be sampled from it."""

import dataclasses
import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring.columns import Column, OwnData
from treedrill.catalogue import describe, topics
from treedrill.errors import InputError
from treedrill.quiz import Quiz
from treedrill.solving.dataset import load_dataset
from treedrill.solving.report import notes
from treedrill.trees.exact import Exact, approximate, rounded
from treedrill.wording.script import shared

# Significant digits kept of a column's spread. Responses get squared, so they keep fewer.
_PREDICTOR_DIGITS = 4
_RESPONSE_DIGITS = 2
_MOST_PLACES = 2


def own_data(quiz: Quiz, tell: Callable[[str], object]) -> OwnData | None:
    """The quiz's data, if it names any. `tell` hears of all that was left out or changed."""
    if (source := quiz.data) is None:
        return None
    found = load_dataset(
        source.file, source.response, source.predictors, source.transform, decimals=12
    )
    table = found.table
    predictors = [
        _column(found.label(name), cells, _PREDICTOR_DIGITS)
        for name, cells in table.predictors.items()
    ]
    response = _column(found.label(found.response), table.response, _RESPONSE_DIGITS)
    if found.rule:
        condition = (
            source.response.strip().removeprefix(found.response).lstrip(" =") or found.response
        )
        response = replace(response, note=shared("columns", "rule", condition).unescape())
    data = OwnData(found.name, tuple(predictors), response)
    members = (
        topics()[entry.topic] if entry.topic else [(entry.type, "")] for entry in quiz.problem
    )
    type_ids = list(dict.fromkeys(type_id for pairs in members for type_id, _ in pairs))
    made_up = [type_id for type_id in type_ids if data.kind not in describe(type_id).own_data]
    if made_up == type_ids:
        needs = "; ".join(
            f"{id} takes {' or '.join(describe(id).own_data) or 'no table'}" for id in type_ids
        )
        raise InputError(
            f"{found.source}: the response '{found.response}' holds {data.kind}, and no problem "
            f"of this quiz can use it: {needs}. A response such as 'High=Sales>8' makes classes."
        )
    for note in notes(dataclasses.replace(found, decimals=None)):
        tell(note)
    if made_up:
        tell(f"These types cannot use this response, and keep made-up data: {', '.join(made_up)}.")
    return data


def _column(label: str, cells: Sequence[Exact], digits: int) -> Column:
    if isinstance(cells[0], str):
        return Column(label, labels=tuple(cells))
    distinct = list(dict.fromkeys(cells))
    power, places = _scale([approximate(value) for value in cells], digits)
    scaled = {value: value / Rational(10) ** power if power else value for value in distinct}
    short = {value: rounded(exact, places) for value, exact in scaled.items()}
    return Column(
        label,
        tuple(short[value] for value in cells),
        unit=shared("columns", "unit", power).unescape(),
        note=shared("columns", "rounding", places).unescape() if short != scaled else "",
    )


def _scale(values: Sequence[float], digits: int) -> tuple[int, int]:
    """The power of ten to count in, and the decimals to keep, so that sums can be done by hand."""
    rising = sorted(values)
    tail = len(rising) // 20
    spread = (rising[-1 - tail] - rising[tail]) or (rising[-1] - rising[0]) or 1
    size = math.floor(math.log10(spread))
    power = 0 if -1 <= size <= max(2, digits - 1) else 3 * (size // 3)
    return power, min(max(digits - 1 - (size - power), 0), _MOST_PLACES)
