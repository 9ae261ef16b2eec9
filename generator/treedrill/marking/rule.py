"""The marking rule: a number is right if it lies within the tolerance, edges included."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from treedrill import record
from treedrill.marking.typed import (
    Unreadable,
    is_blank,
    other_forms,
    read_letters,
    read_number,
)

_RATIONAL = re.compile(r"-?[0-9]{1,200}(?:/[1-9][0-9]{0,200}|\.[0-9]{1,200})?")
# An irrational number is known here only as a float, to this share of its size.
_FLOAT_ERROR = Fraction(1, 10**10)
SEVERAL_CHOICES = "More than one choice was marked."


@dataclass(frozen=True)
class Interval:
    """The closed interval from `low` to `high`."""

    low: Fraction
    high: Fraction

    def __contains__(self, value: Fraction) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Intervals:
    """Where intervals overlap, an accepted one counts first, and then the earlier mistake."""

    accepted: tuple[Interval, ...]
    mistakes: tuple[tuple[record.NamedNumber, Interval], ...]


@dataclass(frozen=True)
class Mark:
    """A wrong answer may have a named `mistake` and `feedback`; an unreadable one has a `cause`."""

    verdict: Literal["right", "wrong", "blank", "unreadable"]
    mistake: str | None = None
    feedback: str = ""
    cause: str = ""


def intervals(part: record.NumberPart) -> Intervals:
    """The accepted answers and the named mistakes, each ± the part's tolerance."""
    return Intervals(
        tuple(around(number, part) for number in part.accepted),
        tuple((mistake, around(mistake.number, part)) for mistake in part.mistakes),
    )


def around(number: record.Number, part: record.NumberPart) -> Interval:
    """A number that needs rounding always takes in its rounded form, whatever the tolerance."""
    return _around(number, part.tolerance, part.places)


@lru_cache(maxsize=4096)
def _around(number: record.Number, stored: float, places: int) -> Interval:
    # The tolerance is a short decimal, which the record stores as the nearest float.
    tolerance, unit = Fraction(f"{stored:.12g}"), Fraction(1, 10**places)
    if _RATIONAL.fullmatch(number.exact):
        value = Fraction(number.exact)
    else:
        value = Fraction(repr(number.value))
        tolerance = max(tolerance, abs(value) * _FLOAT_ERROR)
    if places and value % unit:
        tolerance = max(tolerance, unit / 2)
    return Interval(value - tolerance, value + tolerance)


def in_percent(part: record.NumberPart) -> bool:
    return part.percent or part.percentage_points


def mark(part: record.ChoicePart | record.NumberPart, typed: str) -> Mark:
    if is_blank(typed):
        return Mark("blank")
    try:
        if isinstance(part, record.ChoicePart):
            return _mark_choice(part, typed)
        return _mark_number(part, typed)
    except Unreadable as error:
        return Mark("unreadable", cause=str(error))


def chosen(part: record.ChoicePart, typed: str) -> list[record.Choice]:
    """The choices that were marked: at least one."""
    letters, labels = read_letters(typed), [choice.label for choice in part.choices]
    if not letters or not letters.issubset(labels):
        wanted = "a set of letters" if part.select_all else "one letter"
        raise Unreadable(f"is not {wanted} from {labels[0]} to {labels[-1]}")
    return [choice for choice in part.choices if choice.label in letters]


def _mark_choice(part: record.ChoicePart, typed: str) -> Mark:
    choices = chosen(part, typed)
    if {choice.label for choice in choices} == set(part.answer):
        return Mark("right")
    if len(choices) > 1 and not part.select_all:
        return Mark("wrong", feedback=SEVERAL_CHOICES)
    wrong = [choice for choice in choices if choice.label not in part.answer]
    mistake = next((choice.mistake for choice in wrong if choice.mistake), None)
    return Mark("wrong", mistake, " ".join(choice.feedback for choice in wrong if choice.feedback))


def _mark_number(part: record.NumberPart, typed: str) -> Mark:
    """Of the two readings of 1,234, one that lies in an interval is the one that was meant."""
    marks = {_mark_value(part, value) for value in read_number(typed, in_percent(part))}
    marks.discard(Mark("wrong"))
    if not marks:
        forms = (_mark_value(part, value) for value in other_forms(typed, in_percent(part)))
        return next((found for found in forms if found != Mark("wrong")), Mark("wrong"))
    if len(marks) > 1:
        raise Unreadable("could be a decimal or have a thousands comma. Type it without the comma")
    return marks.pop()


def _mark_value(part: record.NumberPart, value: Fraction) -> Mark:
    if any(value in around(number, part) for number in part.accepted):
        return Mark("right")
    for mistake in part.mistakes:
        if value in around(mistake.number, part):
            return Mark("wrong", mistake.name, mistake.feedback)
    return Mark("wrong")
