"""One paper that is still to be drawn."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from treedrill.errors import require_text
from treedrill.quizzes.quiz import Quiz

if TYPE_CHECKING:
    from treedrill.authoring.columns import OwnData


@dataclass(frozen=True)
class Deal:
    """A practice sheet's streams are apart from every quiz version's, whatever the seed.

    A make-up paper `replaces` a version. A paper has no problem with a mark in `avoid`, and none
    in `avoid_if_able` unless a finite bank has run out.
    """

    quiz: Quiz
    seed: str
    version: int
    student: str = ""
    data: "OwnData | None" = None
    practice: bool = False
    replaces: int = 0
    avoid: frozenset[str] = frozenset()
    avoid_if_able: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        require_text(self.seed, "the seed")

    @property
    def makeup(self) -> bool:
        return bool(self.replaces)
