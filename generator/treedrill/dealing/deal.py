"""One paper that is still to be drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec import Struct

from treedrill import record
from treedrill.errors import require_text
from treedrill.quizzes.quiz import Quiz

if TYPE_CHECKING:
    from treedrill.authoring.columns import OwnData


class Pattern(Struct, frozen=True):
    """What a slot asks on one paper, for the other versions to ask too."""

    type: str
    case: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Deal:
    """A practice sheet's streams are apart from every quiz version's, whatever the seed.

    With `alike`, as in an exam, each slot asks the same on every version: what `patterns` says,
    or else what it asks on version 1. A make-up paper `replaces` a version. A paper has no problem
    with a mark in `avoid`, and none in `avoid_if_able` unless a finite bank has run out.
    `redrawn` counts the times that a slot was redrawn on this version alone.
    """

    quiz: Quiz
    seed: str
    version: int
    student: str = ""
    data: "OwnData | None" = None
    practice: bool = False
    alike: bool = False
    patterns: Mapping[str, Pattern] = field(default_factory=dict)
    replaces: int = 0
    avoid: frozenset[str] = frozenset()
    avoid_if_able: frozenset[str] = frozenset()
    redrawn: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_text(self.seed, "the seed")

    @property
    def makeup(self) -> bool:
        return bool(self.replaces)


def patterns_of(version: record.Version) -> dict[str, Pattern]:
    return {
        problem.slot: Pattern(problem.type, problem.case, tuple(p.name for p in problem.parts))
        for problem in version.problems
    }
