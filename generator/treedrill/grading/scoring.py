"""One student's answers, and the points that they earn."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from treedrill import record
from treedrill.grading.scheme import Item
from treedrill.marking import Unreadable, mark
from treedrill.marking.typed import is_blank, read_letters, read_number

Verdict = Literal["right", "partial", "wrong", "blank", "dropped"]


@dataclass(frozen=True)
class Answer:
    item: Item
    typed: str
    verdict: Verdict
    points: Fraction = Fraction(0)
    mistake: str | None = None
    feedback: str = ""


@dataclass(frozen=True)
class Script:
    """A student's marked paper. One who gave no answer at all has not `sat` the quiz."""

    student: str
    code: str
    version: int
    answers: tuple[Answer, ...]

    @cached_property
    def sat(self) -> bool:
        return not all(is_blank(answer.typed) for answer in self.answers)

    @cached_property
    def by_problem(self) -> dict[str, tuple[Fraction, Fraction]]:
        """The points earned and the points possible, for each slot that counts."""
        totals: dict[str, tuple[Fraction, Fraction]] = {}
        for answer in self.answers:
            if worth := answer.item.worth:
                earned, possible = totals.get(answer.item.problem.slot, (0, 0))
                totals[answer.item.problem.slot] = earned + answer.points, possible + worth
        return totals

    @cached_property
    def points(self) -> Fraction:
        return sum((earned for earned, _ in self.by_problem.values()), Fraction(0))

    @cached_property
    def out_of(self) -> Fraction:
        return sum((possible for _, possible in self.by_problem.values()), Fraction(0))

    @property
    def share(self) -> Fraction:
        return self.points / self.out_of if self.out_of else Fraction(0)


def score(item: Item, typed: str) -> Answer:
    """Raises `Unreadable` rather than give 0 to what it cannot read."""
    if item.dropped:
        return Answer(item, typed, "dropped")
    if is_blank(typed):
        return Answer(item, typed, "blank")
    if isinstance(item.part, record.TextPart):
        points = _points_entered(typed, item.worth)
        verdict: Verdict = "right" if points == item.worth else "partial" if points else "wrong"
        return Answer(item, typed, verdict, points)
    found = mark(item.part, typed)
    if found.verdict == "unreadable":
        raise Unreadable(found.cause)
    if found.verdict == "right" or (item.also and "".join(read_letters(typed)) in item.also):
        return Answer(item, typed, "right", item.worth)
    return Answer(item, typed, "wrong", mistake=found.mistake, feedback=found.feedback)


def _points_entered(typed: str, worth: Fraction) -> Fraction:
    refusal = Unreadable(
        f"is not a number of points from 0 to {decimals(worth)}, which a written answer needs"
    )
    # 1/2 could be half a point, or one point out of two.
    if "%" in typed or ("/" in typed and typed.rpartition("/")[2].strip() == str(worth)):
        raise refusal
    try:
        points = min(read_number(typed))
    except Unreadable as error:
        raise refusal from error
    if points == Fraction(decimals(worth)):
        return worth
    if not 0 <= points <= worth:
        raise refusal
    return points


def decimals(value: Fraction, places: int = 2) -> str:
    """Rounded half away from zero, without trailing zeros."""
    scaled = (2 * abs(value.numerator) * 10**places + value.denominator) // (2 * value.denominator)
    whole, rest = divmod(scaled, 10**places)
    digits = f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")
    return f"-{digits}" if value < 0 and scaled else digits
