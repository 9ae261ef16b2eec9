"""Scenarios: the named variables, units and plausible ranges that a draw is dressed in."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta
from sympy import Rational

from treedrill.authoring.columns import Column, Sample
from treedrill.authoring.givens import Data, typed
from treedrill.bank.search import bank_files, per_bank
from treedrill.files.toml import read_toml
from treedrill.trees.exact import ratio


class Conversion(Data, frozen=True):
    """An affine change of units, such as `12*x`, and what the result is: "age in months"."""

    expression: str
    name: str


class Variable(Data, frozen=True):
    """Plausible values run from `low` to `high` by `step`.

    `suits` names the transforms that a practitioner might apply. `trend` is 1 if the response
    (or the share of the first class) tends to rise with the variable, and -1 if it falls.
    `whole` is for a variable that has a unit and yet takes only whole values, such as days.
    `proxies` are variables that go with this one: each one's `trend` is against it.
    """

    name: str
    low: Rational
    high: Rational
    step: Rational = Rational(1)
    unit: str = ""
    trend: int = 1
    suits: tuple[str, ...] = ()
    conversions: tuple[Conversion, ...] = ()
    whole: bool = False
    proxies: tuple["Variable", ...] = ()

    def __post_init__(self) -> None:
        if self.step <= 0 or not 9 <= (self.high - self.low) / self.step <= 1000:
            raise ValueError("low, high and step must give from 10 to 1,000 values")
        if self.whole and (self.low.q, self.step.q) != (1, 1):
            raise ValueError("a whole variable needs whole numbers for low and step")
        if 0 < len(self.proxies) < 3:
            raise ValueError("proxies must list at least three variables")

    @property
    def is_whole(self) -> bool:
        """Whether a value between two whole numbers would be absurd, as for a count or a score."""
        counted = self.unit in ("", "points") and (self.low.q, self.step.q) == (1, 1)
        return self.whole or counted

    @property
    def size(self) -> int:
        # Whole numbers, here and below, since sympy's arithmetic would be a tenth of a draw.
        low, high, step = self.low, self.high, self.step
        return int((high.p * low.q - low.p * high.q) * step.q // (high.q * low.q * step.p)) + 1

    def value(self, place: int) -> Rational:
        low, step = self.low, self.step
        return ratio(low.p * step.q + place * step.p * low.q, low.q * step.q)


class Category(Data, frozen=True):
    """A level with a larger entry in `effects` goes with a higher response, and with the event."""

    name: str
    levels: Annotated[tuple[str, ...], Meta(min_length=2)]
    effects: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.effects and len(self.effects) != len(self.levels):
            raise ValueError("effects must have one number for each level")

    def effect(self, level: str) -> int:
        return self.effects[self.levels.index(level)] if self.effects else 0


class Scenario(Data, frozen=True):
    """`outcome` has two classes, the event of interest first; `grade` has four.

    `rows` holds the least and the greatest size of a whole data set that the story can bear.
    `class_story` tells of rows among which the event is about as common as not.
    `drastic_action` is worse to take needlessly than to leave out, unlike `action_on_event`.
    """

    story: str
    noun: str
    nouns: str
    response: Variable
    outcome: Category
    predictors: Annotated[tuple[Variable, ...], Meta(min_length=1)]
    grade: Category | None = None
    categories: tuple[Category, ...] = ()
    rows: tuple[int, int] = (1, 1_000_000)
    actor: str = "the analyst"
    action_on_event: str = ""
    action_on_high: str = ""
    drastic_action: str = "take a costly step that cannot be undone"
    class_story: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.rows[0] <= self.rows[1]:
            raise ValueError("rows must be two positive numbers, the smaller first")

    def sample(self, predictors: Iterable[Column], response: Column) -> Sample:
        return Sample(tuple(predictors), response, self.story, self.noun, self.nouns)

    def opening(self, labelled: bool) -> str:
        """The story for a whole data set, whose class counts would show an unlikely base rate."""
        return self.class_story if labelled and self.class_story else self.story

    def action(self, labelled: bool) -> str:
        """Completes "the lender will …", on predicting the event or else a high response."""
        action = self.action_on_event if labelled else self.action_on_high
        return action or f"flag the {self.noun} for review"


@per_bank
def scenarios() -> tuple[Scenario, ...]:
    found = {
        name: typed(entry, Scenario, f"{path}, {name}")
        for path in bank_files("scenarios")
        for name, entry in read_toml(path).items()
    }
    return tuple(found[name] for name in sorted(found))
