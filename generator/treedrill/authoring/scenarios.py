"""Scenarios: the named variables, units and plausible ranges that a draw is dressed in."""

from typing import Annotated

from msgspec import Meta
from sympy import Rational

from treedrill.authoring.givens import Data, typed
from treedrill.bank.search import bank_files, per_bank
from treedrill.files.toml import read_toml


class Conversion(Data, frozen=True):
    """An affine change of units, such as `12*x`, and what the result is: "age in months"."""

    expression: str
    name: str


class Variable(Data, frozen=True):
    """Plausible values run from `low` to `high` by `step`.

    `suits` names the transforms that a practitioner might apply. `trend` is 1 if the response
    (or the share of the first class) tends to rise with the variable, and -1 if it falls.
    """

    name: str
    low: Rational
    high: Rational
    step: Rational = Rational(1)
    unit: str = ""
    trend: int = 1
    suits: tuple[str, ...] = ()
    conversions: tuple[Conversion, ...] = ()

    def __post_init__(self) -> None:
        if self.step <= 0 or not 9 <= (self.high - self.low) / self.step <= 1000:
            raise ValueError("low, high and step must give from 10 to 1,000 values")

    @property
    def size(self) -> int:
        return int((self.high - self.low) / self.step) + 1

    def value(self, place: int) -> Rational:
        return self.low + place * self.step


class Category(Data, frozen=True):
    name: str
    levels: Annotated[tuple[str, ...], Meta(min_length=2)]


class Scenario(Data, frozen=True):
    """`outcome` has two classes, the event of interest first; `grade` has four."""

    story: str
    noun: str
    nouns: str
    response: Variable
    outcome: Category
    predictors: Annotated[tuple[Variable, ...], Meta(min_length=1)]
    grade: Category | None = None
    categories: tuple[Category, ...] = ()


@per_bank
def scenarios() -> tuple[Scenario, ...]:
    found = {
        name: typed(entry, Scenario, f"{path}, {name}")
        for path in bank_files("scenarios")
        for name, entry in read_toml(path).items()
    }
    return tuple(found[name] for name in sorted(found))
