"""One student's answers, and the points that they earn."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from treedrill import record
from treedrill.grading.decisions import Marking
from treedrill.grading.scheme import Item
from treedrill.marking import Unreadable, mark
from treedrill.marking.following import followed
from treedrill.marking.typed import is_blank, read_letters, read_number
from treedrill.maths.digits import bare_decimal, plain_decimal

Verdict = Literal["right", "partial", "wrong", "blank", "dropped", "excused"]
# Why an answer has points that its key alone would not give it.
Reason = Literal["", "entered", "accepted", "follow-through", "adjusted"]

_MARKS = re.compile(r"(.+?) ?(?:pts?|points?|marks?)\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """`follows` holds the ids of the wrongly answered parts from which this one follows."""

    item: Item
    typed: str
    verdict: Verdict
    points: Fraction = Fraction(0)
    mistake: str | None = None
    feedback: str = ""
    reason: Reason = ""
    follows: tuple[str, ...] = ()
    comment: str = ""

    @property
    def worth(self) -> Fraction:
        return Fraction(0) if self.verdict == "excused" else self.item.worth

    @property
    def unmarked(self) -> bool:
        """Whether this is a written answer for which nobody entered anything."""
        written = isinstance(self.item.part, record.TextPart)
        return written and self.verdict == "blank" and not self.typed

    def earning(self, points: Fraction, reason: Reason) -> "Answer":
        verdict: Verdict = "right" if points == self.worth else "partial" if points else "wrong"
        return replace(self, verdict=verdict, points=points, reason=reason)


@dataclass(frozen=True)
class Script:
    """A student's marked paper. `added` is what a teacher put on the total, or took off."""

    student: str
    code: str
    version: int
    answers: tuple[Answer, ...]
    id: str = ""
    email: str = ""
    other_ids: tuple[str, ...] = ()
    excused: bool = False
    added: Fraction | None = None
    comment: str = ""

    @cached_property
    def sat(self) -> bool:
        """Whether they gave any answer, and so count in the analysis."""
        return not self.excused and not all(is_blank(answer.typed) for answer in self.answers)

    @property
    def scored(self) -> bool:
        """One who was absent has no score, not even 0, until a teacher gives them one."""
        return not self.excused and (self.sat or self.added is not None)

    @property
    def person(self) -> record.Student:
        return record.Student(self.student, self.id, self.email, self.other_ids)

    @cached_property
    def by_problem(self) -> dict[str, tuple[Fraction, Fraction]]:
        """The points earned and the points possible, for each slot that counts."""
        totals: dict[str, tuple[Fraction, Fraction]] = {}
        for answer in self.answers:
            if worth := answer.worth:
                earned, possible = totals.get(answer.item.problem.slot, (0, 0))
                totals[answer.item.problem.slot] = earned + answer.points, possible + worth
        return totals

    @cached_property
    def earned(self) -> Fraction:
        """On the problems alone. Negative marking can take it below 0."""
        return sum((earned for earned, _ in self.by_problem.values()), Fraction(0))

    @cached_property
    def points(self) -> Fraction:
        return max(max(self.earned, Fraction(0)) + (self.added or 0), Fraction(0))

    @cached_property
    def out_of(self) -> Fraction:
        return sum((possible for _, possible in self.by_problem.values()), Fraction(0))

    @cached_property
    def share(self) -> Fraction:
        return self.points / self.out_of if self.out_of else Fraction(0)


def score(item: Item, typed: str, earlier: Sequence[Answer], marking: Marking) -> Answer:
    """Raises `Unreadable` rather than give 0 to what it cannot read.

    `earlier` holds the same student's answers to the parts before this one.
    """
    part = item.part
    if item.dropped:
        return Answer(item, typed, "dropped")
    if is_blank(typed):
        return Answer(item, typed, "blank")
    if (marks := _MARKS.fullmatch(typed)) or isinstance(part, record.TextPart):
        points = _points_entered(marks[1] if marks else typed, item.worth)
        return Answer(item, typed, "wrong").earning(points, "entered")
    found = mark(part, typed)
    if found.verdict == "unreadable":
        raise Unreadable(found.cause)
    if found.verdict == "right":
        return Answer(item, typed, "right", item.worth)
    wrong = Answer(item, typed, "wrong", mistake=found.mistake, feedback=found.feedback)
    if (
        part.follows
        and marking.follow_through
        and (after := followed(part, typed, _given(item, earlier)))
    ):
        ids = tuple(each.id for each in after)
        return Answer(item, typed, "right", item.worth, reason="follow-through", follows=ids)
    for credit in reversed(item.credits):
        if mark(credit.key, typed).verdict == "right":
            return wrong.earning(credit.points, "accepted")
    if isinstance(part, record.ChoicePart) and part.select_all and marking.partial_select_all:
        net = sum(1 if letter in part.answer else -1 for letter in read_letters(typed))
        if net > 0:
            return wrong.earning(item.worth * net / len(part.answer), "")
    if isinstance(part, record.ChoicePart) and marking.negative:
        return replace(
            wrong, points=-Fraction(marking.negative).limit_denominator(1000) * item.worth
        )
    return wrong


def _given(
    item: Item, earlier: Sequence[Answer]
) -> Mapping[str, tuple[record.ChoicePart | record.NumberPart, str]]:
    return {
        answer.item.part.name: (answer.item.part, answer.typed)
        for answer in earlier
        if answer.item.number == item.number and not isinstance(answer.item.part, record.TextPart)
    }


def _points_entered(typed: str, worth: Fraction) -> Fraction:
    refusal = Unreadable(f"is not a number of points from 0 to {decimals(worth)}")
    # 1/2 could be half a point, or one point out of two.
    if "%" in typed or ("/" in typed and typed.rpartition("/")[2].strip() == str(worth)):
        raise refusal
    try:
        points = points_of(min(read_number(typed)), worth)
    except Unreadable as error:
        raise refusal from error
    if not 0 <= points <= worth:
        raise refusal
    return points


def points_of(typed: Fraction | float, worth: Fraction) -> Fraction:
    """The points that a decimal means: 1.33 is full marks for a part that is worth 4/3."""
    points = Fraction(str(typed))
    return worth if points == Fraction(decimals(worth)) else points


def decimals(value: Fraction, places: int = 2) -> str:
    """Points, as sheets and gradebooks give them."""
    return bare_decimal(value, places, trim=True)


def percent(share: float, places: int = 0) -> str:
    """Rounded as the papers round: 0.125 is 13%."""
    return f"{plain_decimal(100 * meant(share), places)}%"


def meant(value: float) -> Fraction:
    """The fraction that a float stands for, so that a half is rounded as one."""
    return Fraction(value).limit_denominator(10**9)
