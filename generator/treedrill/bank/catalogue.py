"""What there is to ask: problem types and their topics, as their TOML files describe them."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from treedrill.bank.search import bank_files, load, per_bank
from treedrill.errors import unknown

Difficulty = Literal["easy", "medium", "hard"]
Style = Literal["choice", "free"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
STYLES: tuple[Style, ...] = get_args(Style)


class Description(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A file in `types/`. `few` says why a type cannot have the usual variety.

    Each group of `outcomes` holds cases that ask the same, and differ in how it turns out.
    """

    title: str
    topic: str
    cases: Annotated[tuple[str, ...], Meta(min_length=1)] = ("plain",)
    outcomes: tuple[tuple[str, ...], ...] = ()
    beyond_islr: tuple[str, ...] = ()
    starts_from: Literal["table", "counts", "bank"] = "counts"
    own_data: tuple[Literal["numbers", "classes"], ...] = ()
    choice_only: bool = False
    few: str = ""
    easy: dict[str, Any] = {}
    medium: dict[str, Any] = {}
    hard: dict[str, Any] = {}

    def __post_init__(self) -> None:
        grouped = [case for group in self.outcomes for case in group]
        for case in (*grouped, *self.beyond_islr):
            if case not in self.cases:
                raise ValueError(f"'{case}' is not one of its cases")
            if grouped.count(case) > 1:
                raise ValueError(f"'{case}' is in its outcomes twice")


@per_bank
def type_files() -> dict[str, Path]:
    return dict(sorted({path.stem: path for path in bank_files("types")}.items()))


@per_bank
def describe(type_id: str) -> Description:
    if type_id not in type_files():
        raise unknown("problem type", type_id, type_files())
    return load(type_files()[type_id], Description)


@per_bank
def topics() -> dict[str, list[tuple[str, str]]]:
    """Each topic's (type, case) pairs. A bank type serves the topics that are its cases."""
    found: dict[str, list[tuple[str, str]]] = {}
    for type_id in type_files():
        found.setdefault(describe(type_id).topic, []).append((type_id, ""))
    for type_id in type_files():
        if describe(type_id).starts_from == "bank":
            for case in describe(type_id).cases:
                if case != "mixed":
                    found.setdefault(case, []).append((type_id, case))
    return dict(sorted(found.items()))
