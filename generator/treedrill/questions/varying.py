"""`vary`: every set of values that a question can take, and the conditions that they must meet."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from treedrill.authoring import Stream
from treedrill.errors import InputError, require_text
from treedrill.expressions.arithmetic import ExpressionError
from treedrill.expressions.named import FUNCTION_NAMES, Condition, Expression
from treedrill.expressions.parser import parse_number
from treedrill.trees.exact import Exact, exact
from treedrill.wording import numbers

# A number, or else words.
Values = Mapping[str, Exact | str]
F = TypeVar("F", Expression, Condition)
MAX_VALUES = 10_000
MAX_NAMES = 40
# A search for values that meet the conditions gives up after this many.
MAX_TRIED = 20_000
# One set of values in so many is set aside for practice sheets. No exam takes those.
_ONE_IN = 3
_NAME = re.compile(r"[^\W\d_]\w*")
# In TOML, these would fall into vary if they stood below its heading.
_KEYS = ("answer", "choices", "conditions", "mistakes", "rubric", "solution", "style", "places")
_NUMERAL = re.compile(r"[-−]?[0-9]*\.?[0-9]+(/[1-9][0-9]*)?")


class Placed(Generic[F]):
    """A formula whose errors say where it stands, and for which values."""

    def __init__(self, kind: type[F], text: object, names: Collection[str], place: str) -> None:
        self.text, self.place = str(text).strip(), place
        try:
            self.formula: F = kind.read(self.text, names)
        except ExpressionError as error:
            raise InputError(f"{place}: cannot read '{self.text[:80]}': {error}.") from error
        self.names: frozenset[str] = self.formula.names

    def at(self, values: Values) -> Any:
        try:
            return self.formula.at(values)
        except ExpressionError as error:
            cure = " Change the values in vary, or rule these out in conditions."
            raise InputError(
                f"{self.place}: '{self.text[:80]}' has no value{when(values, self.names)}: "
                f"{error}.{cure if self.names else ''}"
            ) from error


def when(values: Values, names: Collection[str] | None = None) -> str:
    """For a message: " when n = 20, p = 0.1"."""
    said = [
        f"{name} = {value if isinstance(value, str) else numbers.near(value).plain()}"
        for name, value in values.items()
        if names is None or name in names
    ]
    return f" when {', '.join(said)}" if said else ""


def require_name(name: str, taken: Collection[str], place: str) -> None:
    if not _NAME.fullmatch(name) or name in FUNCTION_NAMES:
        raise InputError(
            f"{place}: '{name}' cannot be a name. Start with a letter, go on with letters, digits "
            "or _, and take no function's name."
        )
    if name in taken:
        raise InputError(f"{place}: the name '{name}' is used twice.")


@dataclass(frozen=True)
class _Column:
    """Values that are drawn together: each row has one for every name."""

    rows: list[dict[str, Exact | str]]

    @property
    def has_numbers(self) -> bool:
        return not all(isinstance(value, str) for value in self.rows[0].values())


class Space:
    """`numeric` and `textual` are the names. A formula in `vary` may use those before it."""

    def __init__(self, vary: Mapping[str, Any], conditions: Collection[str], place: str) -> None:
        self.columns: list[_Column] = []
        self._derived: dict[str, Placed[Expression]] = {}
        self.numeric: list[str] = []
        self.textual: list[str] = []
        for name, given in vary.items():
            where = f"{place}, vary, {name}"
            if name in _KEYS:
                raise InputError(f"{where}: move this key above [problem.vary].")
            if isinstance(given, str):
                self._derived[name] = Placed(Expression, given, self.numeric, where)
                self._add(name, [exact(0)], where)
                continue
            self.columns.append(column := _Column(_rows(name, given, where)))
            for each in column.rows[0]:
                self._add(each, [row[each] for row in column.rows], where)
        if len(self.numeric) + len(self.textual) > MAX_NAMES:
            raise InputError(f"{place}, vary: there may be at most {MAX_NAMES} names.")
        self._conditions = [
            Placed(Condition, text, self.numeric, f"{place}, conditions") for text in conditions
        ]
        self.size = math.prod(len(column.rows) for column in self.columns)

    def _add(self, name: str, values: list[Exact | str], place: str) -> None:
        require_name(name, [*self.numeric, *self.textual], place)
        words = [value for value in values if isinstance(value, str)]
        if 0 < len(words) < len(values):
            raise InputError(f"{place}: '{words[0]}' is not a number, as the others of {name} are.")
        (self.textual if words else self.numeric).append(name)

    def drawn_for(self, names: Iterable[str]) -> set[str]:
        """The names that are drawn at random to give these, and those drawn with them."""
        found: set[str] = set()
        for name in names:
            if name in self._derived:
                found |= self.drawn_for(self._derived[name].names)
            for column in self.columns:
                if name in column.rows[0] and len(column.rows) > 1:
                    found.update(column.rows[0])
        return found

    def _rows(self, index: int) -> list[int]:
        """The row of each column in the set of values with this number."""
        rows = []
        for column in self.columns:
            index, row = divmod(index, len(column.rows))
            rows.append(row)
        return rows

    def completed(self, drawn: Values) -> dict[str, Exact | str] | None:
        """With the values that formulas give; None if a condition fails.

        A condition is tested as soon as it can be, so that it can guard a later formula.
        """
        values, waiting = dict(drawn), self._conditions
        for name in (*self._derived, None):
            if not all(each.at(values) for each in waiting if each.names <= values.keys()):
                return None
            waiting = [each for each in waiting if not each.names <= values.keys()]
            if name:
                values[name] = self._derived[name].at(values)
        return values

    def shuffled(
        self, rng: Stream, most: int = MAX_TRIED, practice: bool | None = None
    ) -> Iterator[dict[str, Exact | str]]:
        """Each set that meets the conditions, once, in a random order; from `most` at most.

        With `practice`, only those that are set aside for it, or only the others.
        """
        moved: dict[int, int] = {}
        for place in range(min(self.size, most)):
            other = place + int.from_bytes(rng.rank(str(place))) % (self.size - place)
            index, moved[other] = moved.get(other, other), moved.get(place, place)
            pairs = list(zip(self.columns, self._rows(index), strict=True))
            # Other words alone make no other question.
            spot = sum(row for column, row in pairs if column.has_numbers)
            if practice is None or practice == (spot % _ONE_IN == _ONE_IN - 1):
                drawn = dict(item for column, row in pairs for item in column.rows[row].items())
                if self.completed(drawn) is not None:
                    yield drawn

    @cached_property
    def is_parted(self) -> bool:
        """Whether practice and exams each have a set of values of their own."""
        sides = (self.shuffled(Stream("parted"), practice=side) for side in (True, False))
        return all(next(side, None) is not None for side in sides)

    def share(self, rng: Stream, *, practice: bool) -> Iterator[dict[str, Exact | str]]:
        """The sets of practice sheets, or those of exams; all, if there are too few to part."""
        return self.shuffled(rng, practice=practice if self.is_parted else None)


def _rows(name: str, given: object, place: str) -> list[dict[str, Exact | str]]:
    if isinstance(given, dict):
        return [{name: value} for value in _range(given, place)]
    items = list(given) if isinstance(given, list | tuple) else [given]
    if not 0 < len(items) <= MAX_VALUES:
        raise InputError(f"{place}: list from 1 to {MAX_VALUES:,} values.")
    tables = [item if isinstance(item, dict) else {name: item} for item in items]
    for number, table in enumerate(tables, 1):
        if not table or table.keys() != tables[0].keys():
            raise InputError(f"{place} {number}: each table in a list must have the same names.")
    rows = [{key: _value(table[key], place) for key in tables[0]} for table in tables]
    return list({tuple(row.values()): row for row in rows}.values())


def _range(given: dict[str, Any], place: str) -> list[Exact]:
    ends = [_value(value, place) for value in ({"step": 1} | given).values()]
    if given.keys() - {"step"} != {"from", "to"} or any(isinstance(end, str) for end in ends):
        raise InputError(f"{place}: write a range as {{ from = 20, to = 60, step = 5 }}.")
    first, last, step = (exact(_value(given.get(key, 1), place)) for key in ("from", "to", "step"))
    if step <= 0 or last < first:
        raise InputError(f"{place}: a range must rise, by a step above 0.")
    if (count := int((last - first) / step) + 1) > MAX_VALUES:
        raise InputError(f"{place}: a range may have at most {MAX_VALUES:,} values.")
    return [first + step * number for number in range(count)]


def _value(given: object, place: str) -> Exact | str:
    """A decimal is taken as it was typed: 0.1 is exactly a tenth."""
    if isinstance(given, str) and not _NUMERAL.fullmatch(given):
        require_text(given, place)
        return given
    try:
        if type(given) in (int, float, str):
            return parse_number(str(given))
    except ExpressionError:
        pass
    raise InputError(f"{place}: {str(given)[:40]} is neither a number nor text in quotes.")
