"""The written stock of statements and concept questions, and the order a paper takes it in."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta, defstruct
from msgspec.structs import replace

from treedrill.authoring import BaseLevel, Data, Settings
from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import DIFFICULTIES, Difficulty, describe
from treedrill.bank.search import bank_files, load, per_bank
from treedrill.errors import InputError, unknown

MIXED = "mixed"
EXAM_BANK = PROBLEM_BANK / "exam"
_TOPICS_BEYOND_ISLR = ("transforms", "leakage")
Text = Annotated[str, Meta(max_length=1000)]


class Item(Data, frozen=True, kw_only=True):
    """Practice sheets take the items that are for `practice`, and quizzes take all the others."""

    id: Text
    topic: Text
    difficulty: Difficulty
    practice: bool = False
    beyond_islr: bool = False

    def __post_init__(self) -> None:
        refuse_blanks(self)

    def mark(self) -> str:
        return f"{type(self).__name__}/{self.topic}/{self.id}"

    @property
    def words(self) -> str:
        """What a student would recognize the item by."""
        raise NotImplementedError


class Statement(Item, frozen=True):
    """Two statements that share one of their `ideas` could give each other away."""

    text: Text
    true: bool
    reason: Text
    ideas: tuple[Text, ...] = ()

    @property
    def words(self) -> str:
        return self.text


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

    @property
    def words(self) -> str:
        return self.question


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
    items = stock(kind, settings.case, settings.practice)
    if within_islr(settings):
        items = tuple(item for item in items if not item.beyond_islr)
    fresh: list[T] = settings.sequence(items, kind.mark)
    return sorted(fresh, key=lambda item: abs(DIFFICULTIES.index(item.difficulty) - wanted))


def within_islr(settings: Settings[BaseLevel]) -> bool:
    """Whether to leave out what ISLR does not cover. A topic that is asked for by name stays."""
    return settings.islr_only and settings.case not in _TOPICS_BEYOND_ISLR


@per_bank
def stock(kind: type[Item], topic: str, practice: bool = False) -> tuple[Any, ...]:
    """One part's items on a topic, or on all. No item is in both parts.

    A later bank's item replaces the one with its topic and id, whichever part that was in.
    """
    folder = _HOMES[kind][0]
    own = [path for path in bank_files(folder) if not path.is_relative_to(PROBLEM_BANK)]
    found = {item.mark(): item for item in _bundled(kind, topic, practice)}
    places: dict[str, Path] = {}
    for path in own:
        for item in _read(kind, path):
            if (twin := places.get(item.mark())) and twin.parent == path.parent:
                raise InputError(f"{path}: the id '{item.id}' is already used in {twin.name}.")
            places[item.mark()] = path
            found[item.mark()] = _in_its_part(item)
    return tuple(
        item
        for item in found.values()
        if item.practice == practice and topic in (MIXED, item.topic)
    )


def _in_its_part(item: Item) -> Item:
    """A user's copy of a practice item stays one, since any student can print those words."""
    public = _bundled(type(item), item.topic, True)
    copied = any(other.words == item.words for other in public)
    return replace(item, practice=True) if copied else item


@per_bank
def _bundled(kind: type[Item], topic: str, practice: bool) -> tuple[Item, ...]:
    """Practice never reads the exam folder, so the package works for practice without it."""
    folder = (PROBLEM_BANK if practice else EXAM_BANK) / _HOMES[kind][0]
    # A bundled file holds the one topic that it is named for, so the rest need not be parsed.
    paths = [path for path in sorted(folder.glob("[!.]*.toml")) if topic in (MIXED, path.stem)]
    return tuple(replace(item, practice=practice) for path in paths for item in _read(kind, path))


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
