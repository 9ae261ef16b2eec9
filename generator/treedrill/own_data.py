"""A course's own data file, made ready for problems to be sampled from it."""

import dataclasses
import math
import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import Settings, Stream
from treedrill.authoring.columns import Column, OwnData
from treedrill.authoring.types import problem_type
from treedrill.catalogue import describe, topics
from treedrill.drawing.problem import MAX_DRAWS, NoDraw, draw_problem
from treedrill.errors import InputError
from treedrill.quiz import DataSource, Quiz, Slot, slots
from treedrill.solving.dataset import Dataset, load_dataset
from treedrill.solving.report import notes
from treedrill.trees.exact import Exact, approximate, rounded
from treedrill.wording.script import shared

# Significant digits kept of a column's spread. Responses get squared, so they keep fewer.
_PREDICTOR_DIGITS = 4
_RESPONSE_DIGITS = 2
_MOST_PLACES = 2
# More rows than these would add no variety, only time.
_MOST_ROWS = 3000
_FEWEST_TRIES = 300


def own_data(quiz: Quiz, tell: Callable[[str], object]) -> OwnData | None:
    """The quiz's data, if it names any. `tell` hears of all that was left out or changed."""
    if (source := quiz.data) is None:
        return None
    found = load_dataset(
        source.file, source.response, source.predictors, source.transform, decimals=12
    )
    data = _hand_sized(found, source)
    asked = {
        (type_id, slot.entry.case, slot.difficulty): slot
        for slot in slots(quiz)
        for type_id, _ in (
            topics()[slot.entry.topic] if slot.entry.topic else [(slot.entry.type, "")]
        )
    }
    no_table: dict[str, None] = {}
    made_up: dict[str, None] = {}
    unsuited: set[tuple[str, str, str]] = set()
    usable = False
    for (type_id, case, difficulty), slot in asked.items():
        if not describe(type_id).own_data:
            no_table[type_id] = None
            continue
        cases = (case,) if case else describe(type_id).cases
        tries = max(_FEWEST_TRIES, MAX_DRAWS // len(cases))
        lacks = {each: _lack(quiz, data, slot, type_id, each, tries) for each in cases}
        unsuited |= {(type_id, each, difficulty) for each, lack in lacks.items() if lack}
        if all(lacks.values()):
            name = f"{type_id}:{case}" if case else type_id
            made_up[f"{name} needs {', or '.join(dict.fromkeys(lacks.values()))}"] = None
        else:
            usable = True
    if not usable:
        reasons = [*made_up, *(f"{type_id} takes no table" for type_id in no_table)]
        hint = any("holds classes" in reason for reason in made_up)
        raise InputError(
            f"{found.source}: no sample of its rows gives a fair problem for this quiz: "
            f"{'; '.join(reasons)}." + " A response such as 'High=Sales>8' makes classes." * hint
        )
    for note in notes(dataclasses.replace(found, decimals=None)):
        tell(note)
    for reason in made_up:
        tell(f"Made-up rows stand in where {found.source} gives no fair problem: {reason}.")
    if no_table:
        tell(f"These types take no table, so they do not use the data: {', '.join(no_table)}.")
    return dataclasses.replace(data, unsuited=frozenset(unsuited))


def _lack(quiz: Quiz, data: OwnData, slot: Slot, type_id: str, case: str, tries: int) -> str:
    """What the rows lack for this case, if anything. It is tried once, so no version waits."""
    kind = problem_type(type_id)
    if data.kind not in kind.description.own_data:
        return f"a response that holds {kind.description.own_data[0]}"
    stream = Stream("own data", type_id, case)
    settings = Settings(
        case=case,
        difficulty=slot.difficulty,
        style="choice",
        level=kind.levels[slot.difficulty],
        conventions=quiz.conventions,
        data=data,
        problem=stream,
        paper=stream,
        used=frozenset(),
        backwards=False,
    )
    try:
        draw_problem(kind, settings, quiz.tolerance, tries)
    except NoDraw as reason:
        return str(reason)
    return ""


def _hand_sized(found: Dataset, source: DataSource) -> OwnData:
    """The rows, with each number rounded to a few digits."""
    table = found.table
    if len(table) > _MOST_ROWS:
        # Each class keeps its own share of the room, so that a rare one is not lost.
        classes: dict[Exact, list[int]] = {}
        for row, value in enumerate(table.response):
            classes.setdefault(value if found.has_classes else "", []).append(row)
        rng, room = Stream("own data"), _MOST_ROWS // len(classes)
        kept = (rng.sample(rows, min(room, len(rows))) for rows in classes.values())
        table = table.take([row for rows in kept for row in rows])
    predictors = [
        _column(found.label(name), cells, _PREDICTOR_DIGITS)
        for name, cells in table.predictors.items()
    ]
    response = _column(found.label(found.response), table.response, _RESPONSE_DIGITS)
    if found.rule:
        condition = source.response.strip().removeprefix(found.response).lstrip(" =")
        spaced = re.sub(r" *([<>=!]=?|[≤≥≠]) *", r" \1 ", condition or found.response)
        note = shared("columns", "rule", spaced).unescape()
        response = replace(response, note=note)
    return OwnData("" if source.file == "-" else found.name, tuple(predictors), response)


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
    if size == -1 and digits == _RESPONSE_DIGITS:
        # Squares of such small numbers would vanish in an answer given to two decimals.
        power = -2
    return power, min(max(digits - 1 - (size - power), 0), _MOST_PLACES)
