"""A form of statement, and how it becomes a true or a false one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from hashlib import sha256

from treedrill.authoring import Redraw, Stream
from treedrill.authoring.written import Statement
from treedrill.bank.catalogue import Difficulty

Value = Fraction | int | float
ONE_STEP: tuple[Difficulty, ...] = ("easy", "medium")
SEVERAL_STEPS: tuple[Difficulty, ...] = ("medium", "hard")
_MOST_PLACES = 4
_TRIES = 500


@dataclass(frozen=True)
class Worked:
    """`claim` and `working` each lead up to a value. `wrong` holds where real mistakes lead.

    Without `places`, only values that are exact decimals are stated.
    """

    claim: str
    working: str
    right: Value
    wrong: Sequence[Value]
    unit: str = ""
    places: int | None = None


@dataclass(frozen=True)
class Form:
    work: Callable[[Stream], Worked]
    topic: str
    difficulties: tuple[Difficulty, ...]
    ideas: tuple[str, ...]
    beyond_islr: bool = False

    @property
    def name(self) -> str:
        return "computed-" + self.work.__name__.replace("_", "-")

    def uses(self, marks: Iterable[str]) -> int:
        return sum(f"/{self.name}:" in mark for mark in marks)

    def statement(
        self, rng: Stream, true: bool, difficulty: Difficulty, practice: bool
    ) -> Statement:
        """Half of all the sets of numbers are for practice, and the other half for exams."""
        for _ in range(_TRIES):
            worked = self.work(rng)
            digest = sha256(worked.claim.encode())
            right = decimal(worked.right, worked.places)
            stated = (decimal(value, worked.places) for value in worked.wrong)
            wrong = [text for text in dict.fromkeys(stated) if text and text != right]
            # Numbers are kept or dropped whatever the truth, so that they say nothing about it.
            if right and wrong and digest.digest()[0] % 2 == practice:
                claimed = (right if true else rng.choice(wrong)) + worked.unit
                ending = "" if true else f", not {claimed}"
                return Statement(
                    id=f"{self.name}:{digest.hexdigest()[:12]}",
                    topic=self.topic,
                    difficulty=difficulty,
                    text=f"{worked.claim} {claimed}.",
                    true=true,
                    reason=f"{worked.working} {right}{worked.unit}{ending}.",
                    ideas=self.ideas,
                )
        raise Redraw("numbers that make a clear statement")


def decimal(value: Value, places: int | None = None) -> str:
    """Rounded to `places`. Without them it is exact, or empty if that takes too many places.

    It is also empty halfway between two roundings, where a statement's truth would turn on a rule.
    """
    exact = Fraction(value)
    if places is not None and (exact * 10**places).denominator == 2:
        return ""
    number = Decimal(exact.numerator) / exact.denominator
    if places is not None:
        number = number.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    elif (exact * 10**_MOST_PLACES).denominator != 1:
        return ""
    return f"{number:,f}".replace("-", "−")


def listed(values: Iterable[Value]) -> str:
    *first, last = map(decimal, values)
    return f"{', '.join(first)} and {last}"


def added(values: Iterable[Value]) -> str:
    return " + ".join(map(decimal, values))
