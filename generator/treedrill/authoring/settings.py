"""What `draw` is told, besides its random stream."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from treedrill.authoring.colleague import WRONG_LINE
from treedrill.authoring.columns import OwnData
from treedrill.authoring.givens import Data, require
from treedrill.authoring.stream import Stream
from treedrill.bank.catalogue import Difficulty, Style
from treedrill.bank.conventions import Conventions

T = TypeVar("T")


class BaseLevel(Data, frozen=True, kw_only=True):
    """The base of a type's settings for one difficulty.

    `asks` names the five-choice questions, for all cases or for each.
    `denominators` bounds the largest denominator among the answers, where a decimal that is
    exact at the precision asked for counts as 1.
    """

    asks: tuple[str, ...] | dict[str, tuple[str, ...]] = ()
    denominators: tuple[int, int] | None = None


L = TypeVar("L", bound=BaseLevel, covariant=True)


@dataclass(frozen=True)
class Settings(Generic[L]):
    case: str
    difficulty: Difficulty
    style: Style
    level: L
    conventions: Conventions
    data: OwnData | None
    problem: Stream
    paper: Stream
    used: frozenset[str]
    backwards: bool
    # A written bank has one part for practice sheets and another for quizzes.
    practice: bool = False
    # Whether to leave out what ISLR does not cover.
    islr_only: bool = False
    asking: Stream | None = None

    def steady(self, name: str) -> Stream:
        """A stream that is the same after a redraw, so that redraws cannot bias what it decides.

        The one named "ask" is also the same on every version of an exam. Let it decide what is
        asked and how much work that takes, and never the answer.
        """
        if name == "ask" and self.asking:
            return self.asking.fork()
        return self.problem.fork("steady", name)

    def rank(self, part: str) -> int:
        """How many of this numeric part's four wrong choices are to lie below its answer."""
        return self.problem.fork("aim", part).place(5)

    @property
    def asks(self) -> tuple[str, ...]:
        """The level's questions on this case."""
        asks = self.level.asks
        return asks.get(self.case, ()) if isinstance(asks, dict) else asks

    def ask(self, unsuited: Collection[str] = (), usual: Collection[str] = ()) -> Any:
        """The question: one of `asks`, and the same one on every version of an exam.

        In free response, a deeper question is a part beyond the `usual` ones, which only a hard
        problem gains. The others take the first question. A colleague's working is no such part.
        """
        asks = [ask for ask in self.asks if ask not in unsuited]
        require(asks, "a question that suits its case")
        if self.style == "free":
            if self.difficulty != "hard":
                return asks[0]
            parts = [ask for ask in asks if ask != WRONG_LINE]
            asks = [ask for ask in parts if ask not in usual] or parts or asks
        return self.steady("ask").choice(asks)

    def sequence(self, items: Iterable[T], mark: Callable[[T], str]) -> list[T]:
        """A finite bank in this paper's order, without the items that are already on the paper.

        Problems that name their case start from one end, and those that do not from the other,
        so that adding one of either kind leaves the rest as they were.
        """
        fresh = [item for item in items if mark(item) not in self.used]
        return sorted(fresh, key=lambda item: self.paper.rank(mark(item)), reverse=self.backwards)
