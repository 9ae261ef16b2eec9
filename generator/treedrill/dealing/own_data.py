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
from treedrill.bank.catalogue import Difficulty, describe
from treedrill.datasets.dataset import Dataset, load_dataset
from treedrill.datasets.notes import notes
from treedrill.dealing.problem import MAX_DRAWS, NoDraw, draw_problem
from treedrill.document import to_text
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import DataSource, Quiz, candidates, slots
from treedrill.reading import AS_FOUND
from treedrill.trees.exact import Exact, approximate, rounded
from treedrill.wording.script import shared

# Significant digits kept of a column's spread. Responses get squared, so they keep fewer.
_PREDICTOR_DIGITS = 4
_RESPONSE_DIGITS = 2
_MOST_PLACES = 2
# More rows than these would add no variety, only time.
_MOST_ROWS = 3000
_FEWEST_TRIES = 300
# The share of a column's values, at each end, that its spread leaves out.
_TAIL = 0.05
# A response with no more whole values than this may be a code for classes, as 0 and 1 are.
_MOST_CODES = 10


def own_data(quiz: Quiz, tell: Callable[[str], object]) -> OwnData | None:
    """The quiz's data, if it names any. `tell` hears of all that was left out or changed."""
    if (source := quiz.data) is None:
        return None
    found = load_dataset(
        source.file,
        source.response,
        source.predictors,
        source.transform,
        reading=source.reading or AS_FOUND,
        categories=source.categories,
        decimals=12,
    )
    data = _hand_sized(found, source)
    said = notes(dataclasses.replace(found, decimals=None))
    trial = _try(quiz, data)
    codes = set() if data.response.note else set(data.response.values)
    if not trial.usable and 1 < len(codes) <= _MOST_CODES and all(c.is_Integer for c in codes):
        labels = tuple(map(str, data.response.values))
        coded = dataclasses.replace(data, response=replace(data.response, values=(), labels=labels))
        if (again := _try(quiz, coded)).usable:
            data, trial = coded, again
            said.append(f"The {len(codes)} values of {found.response} are taken as classes.")
    reasons = "; ".join(f"{need} ({', '.join(names)})" for need, names in trial.lacks.items())
    tableless = f"These types take no table, so they do not use the data: {trial.no_table}."
    if not trial.usable:
        advice = f" It lacks {reasons}." if reasons else ""
        if trial.no_table:
            advice += f" {tableless}"
        if "holds classes" in reasons:
            advice += " A response such as 'High=Sales>8' makes classes."
        if data.response.labels and not any(column.values for column in data.predictors):
            advice += " For predictors that are all categories, try --type categorical-split."
        raise InputError(f"{found.source}: no sample of its rows suits this quiz.{advice}")
    if reasons:
        said.append(f"Made-up rows stand in where {found.source} lacks {reasons}.")
    if trial.no_table:
        said.append(tableless)
    for note in said:
        tell(note)
    return dataclasses.replace(data, unsuited=trial.unsuited)


@dataclasses.dataclass(frozen=True)
class _Trial:
    """`lacks` names, under what they need, the types that have no case left."""

    usable: bool
    unsuited: frozenset[tuple[str, str, str]]
    lacks: dict[str, dict[str, None]]
    no_table: str


def _try(quiz: Quiz, data: OwnData) -> _Trial:
    """Draws each case of the quiz once, so that no version waits on one that cannot be had."""
    asked: dict[tuple[str, tuple[str, ...], Difficulty], None] = {}
    for slot in slots(quiz):
        entry = slot.entry
        for type_id, _ in candidates(quiz, entry):
            if type_id != OWN:
                asked[type_id, entry.cases, slot.difficulty] = None
    no_table = dict.fromkeys(type_id for type_id, *_ in asked if not describe(type_id).own_data)
    lacks: dict[str, dict[str, None]] = {}
    unsuited: set[tuple[str, str, str]] = set()
    usable = False
    for type_id, named, level in (each for each in asked if each[0] not in no_table):
        cases = named or describe(type_id).cases
        tries = max(_FEWEST_TRIES, MAX_DRAWS // len(cases))
        needs = {case: _lack(quiz, data, type_id, case, level, tries) for case in cases}
        unsuited |= {(type_id, case, level) for case, need in needs.items() if need}
        if all(needs.values()):
            # A case for the other kind of response says least about what is wrong.
            need = min(needs.values(), key=lambda need: need.startswith("a response that holds"))
            lacks.setdefault(need, {})[f"{type_id}:{','.join(named)}".rstrip(":")] = None
        else:
            usable = True
    return _Trial(usable, frozenset(unsuited), lacks, ", ".join(no_table))


def _lack(quiz: Quiz, data: OwnData, type_id: str, case: str, level: Difficulty, tries: int) -> str:
    """What the rows lack for this case, if anything."""
    kind = problem_type(type_id)
    if data.kind not in kind.description.own_data:
        return f"a response that holds {kind.description.own_data[0]}"
    stream = Stream("own data", type_id, case)
    settings = Settings(
        case=case,
        difficulty=level,
        style="choice",
        level=kind.levels[level],
        conventions=quiz.conventions,
        data=data,
        problem=stream,
        paper=stream,
        used=frozenset(),
        backwards=False,
    )
    try:
        draw_problem(kind, settings, quiz, tries)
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
        note = to_text(shared("columns", "rule", spaced))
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
        unit=to_text(shared("columns", "unit", power)),
        note=to_text(shared("columns", "rounding", places)) if short != scaled else "",
    )


def _scale(values: Sequence[float], digits: int) -> tuple[int, int]:
    """The power of ten to count in, and the decimals to keep, so that sums can be done by hand."""
    rising = sorted(values)
    tail = int(len(rising) * _TAIL)
    spread = (rising[-1 - tail] - rising[tail]) or (rising[-1] - rising[0]) or 1
    size = math.floor(math.log10(spread))
    power = 0 if -1 <= size <= max(2, digits - 1) else 3 * (size // 3)
    if size == -1 and digits == _RESPONSE_DIGITS:
        # Squares of such small numbers would vanish in an answer given to two decimals.
        power = -2
    return power, min(max(digits - 1 - (size - power), 0), _MOST_PLACES)
