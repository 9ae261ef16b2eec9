"""An own question, as a quiz file or a bank has it, and as a record keeps it."""

import re
from hashlib import sha256
from textwrap import shorten
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from treedrill.bank.catalogue import Description, Style

OWN = "own"
MAX_CHOICES = 8
MAX_PARTS = 26
_LABEL = 40
_FORMULA = re.compile(r"((?<!\$)\$[^$\s][^$]*(?<!\s)\$|\\\(.*?\\\))[.,?]?")
_NOT_WORDS = re.compile(r"\$\$|[\\`|]|!\[|\n\s*\n")
Markdown = Annotated[str, Meta(max_length=20_000)]
Name = Annotated[str, Meta(max_length=300)]
Points = Annotated[float, Meta(ge=0.1, le=1000)]


class Table(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """Records omit the defaults, so a default must never change."""


class Offer(Table, frozen=True):
    """A choice, with what to tell a student who picks it wrongly."""

    text: Markdown
    feedback: Markdown = ""


class Mistake(Table, frozen=True):
    name: Name
    value: str | int | float
    feedback: Markdown = ""


class RubricLine(Table, frozen=True):
    text: Markdown
    points: Points | None = None


class Ask(Table, frozen=True, kw_only=True):
    """One thing to answer: by choosing, with a number, or, if it has no `answer`, in writing."""

    question: Markdown
    choices: tuple[Markdown | int | float | Offer, ...] = ()
    answer: str | int | float | tuple[str, ...] | None = None
    select_all: bool = False
    shuffle: bool | None = None
    places: Annotated[int, Meta(ge=0, le=8)] | None = None
    tolerance: Annotated[float, Meta(ge=0, le=1e12)] = 0
    percent: bool | None = None
    between: tuple[float, float] | None = None
    mistakes: Annotated[tuple[Mistake, ...], Meta(max_length=20)] = ()
    rubric: Annotated[tuple[Markdown | RubricLine, ...], Meta(max_length=30)] = ()
    solution: Markdown = ""
    points: Points | None = None
    lines: Annotated[int, Meta(ge=0, le=30)] | None = None

    @property
    def numeric(self) -> bool:
        return self.answer is not None and not self.choices

    @property
    def offers(self) -> list[Offer]:
        return [each if isinstance(each, Offer) else Offer(str(each)) for each in self.choices]

    @property
    def rubric_lines(self) -> list[RubricLine]:
        return [each if isinstance(each, RubricLine) else RubricLine(each) for each in self.rubric]

    @property
    def usual_points(self) -> int:
        return 4 if self.answer is None else 2

    @property
    def stated_points(self) -> float | None:
        return self.points or round(sum(line.points or 0 for line in self.rubric_lines), 6) or None


class Part(Ask, frozen=True, kw_only=True):
    """With a `name`, its number can be used in later formulas."""

    name: Name = ""


class Question(Ask, frozen=True, kw_only=True):
    """`pictures` is no key of a file: for each picture's name, its key in the quiz's pictures."""

    part: Annotated[tuple[Part, ...], Meta(max_length=MAX_PARTS)] = ()
    vary: dict[str, Any] = {}
    conditions: Annotated[tuple[str, ...], Meta(max_length=20)] | str = ()
    title: Name = ""
    topic: Name = ""
    style: Style | None = None
    practice: bool | None = None
    pictures: dict[str, str] = {}

    @property
    def asks(self) -> tuple[Ask, ...]:
        return self.part or (self,)

    @property
    def label(self) -> str:
        """Its title, or else its first words."""
        text = re.sub(r"\{\{\s*|\s*\}\}|[*#]", "", self.question or self.asks[0].question).strip()
        words, *rest = _NOT_WORDS.split(_FORMULA.sub("…", text), maxsplit=1)
        opening = shorten(words.rstrip(), _LABEL, placeholder="…")
        cut = rest and opening and not opening.endswith(("…", ".", "?", ":"))
        return self.title or (f"{opening}…" if cut else opening) or "Own question"

    @property
    def total(self) -> float:
        return self.points or sum(ask.stated_points or ask.usual_points for ask in self.asks)

    @property
    def description(self) -> Description:
        return Description(title=self.label, topic=self.topic or OWN, starts_from="bank")

    @property
    def identity(self) -> str:
        """The same for as long as it asks the same, whatever its points, solution or order."""
        asked = [(ask.question, sorted(one.text for one in ask.offers)) for ask in self.asks]
        return sha256(msgspec.json.encode([self.question, asked])).hexdigest()[:8]
