"""The written stock of statements and concept questions, and the order a paper takes it in."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, defstruct

from treedrill.authoring import BaseLevel, Data, Settings
from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import DIFFICULTIES, Difficulty, describe
from treedrill.bank.search import bank_files, load, per_bank
from treedrill.errors import InputError, unknown

MIXED = "mixed"
Text = Annotated[str, Meta(max_length=1000)]


class Item(Data, frozen=True):
    id: Text
    topic: Text
    difficulty: Difficulty

    def __post_init__(self) -> None:
        refuse_blanks(self)

    def mark(self) -> str:
        return f"{type(self).__name__}/{self.topic}/{self.id}"


class Statement(Item, frozen=True):
    """Two statements that share one of their `ideas` could give each other away."""

    text: Text
    true: bool
    reason: Text
    ideas: tuple[Text, ...] = ()


class Wrong(Data, frozen=True):
    mistake: Text
    text: Text
    reason: Text

    def __post_init__(self) -> None:
        refuse_blanks(self)


class Concept(Item, frozen=True):
    question: Text
    answer: Text
    reason: Text
    wrong: Annotated[tuple[Wrong, ...], Meta(min_length=4, max_length=12)]

    def __post_init__(self) -> None:
        refuse_blanks(self)
        texts = [self.answer, *(wrong.text for wrong in self.wrong)]
        if len({" ".join(text.split()) for text in texts}) < len(texts):
            raise ValueError("two of its choices read the same")


T = TypeVar("T", Statement, Concept)
# Each kind's folder, the name of its tables, and the problem type whose cases are its topics.
_HOMES: dict[type[Item], tuple[str, str, str]] = {
    Statement: ("statements", "statement", "statements"),
    Concept: ("concepts", "concept", "concept"),
}


def refuse_blanks(data: Data) -> None:
    for name in data.__struct_fields__:
        if isinstance(value := getattr(data, name), str) and not value.strip():
            raise ValueError(f"its {name} is empty")


def in_turn(kind: type[T], settings: Settings[BaseLevel]) -> list[T]:
    """The case's items not yet on the paper: of its difficulty first, then of the nearest."""
    wanted = DIFFICULTIES.index(settings.difficulty)
    fresh: list[T] = settings.sequence(stock(kind, settings.case), kind.mark)
    return sorted(fresh, key=lambda item: abs(DIFFICULTIES.index(item.difficulty) - wanted))


@per_bank
def stock(kind: type[Item], topic: str) -> tuple[Any, ...]:
    """A topic's items, or all of them. A later bank's item replaces one with its topic and id."""
    found: dict[str, tuple[Item, Path]] = {}
    for path in bank_files(_HOMES[kind][0]):
        # A bundled file holds the one topic that it is named for, so the rest need not be parsed.
        if topic not in (MIXED, path.stem) and path.is_relative_to(PROBLEM_BANK):
            continue
        for item in _read(kind, path):
            if (twin := found.get(item.mark())) and twin[1].parent == path.parent:
                raise InputError(f"{path}: the id '{item.id}' is already used in {twin[1].name}.")
            found[item.mark()] = item, path
    return tuple(item for item, _ in found.values() if topic in (MIXED, item.topic))


@per_bank
def _read(kind: type[Item], path: Path) -> tuple[Item, ...]:
    _, table, type_id = _HOMES[kind]
    shape = defstruct("File", [(table, tuple[kind, ...], ())], bases=(Data,))  # type: ignore[valid-type]
    items: tuple[Item, ...] = getattr(load(path, shape), table)
    topics = [case for case in describe(type_id).cases if case != MIXED]
    for number, item in enumerate(items, 1):
        if item.topic not in topics:
            raise unknown("topic", item.topic, topics, f"{path}, {table} {number}")
    return items
