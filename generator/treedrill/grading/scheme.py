"""The marking scheme: each paper's parts, and how to name one across papers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from treedrill import record


@dataclass(frozen=True)
class Credit:
    """The points that a teacher gives for what would be right under another `key`."""

    key: record.ChoicePart | record.NumberPart
    points: Fraction


@dataclass(frozen=True)
class Item:
    """A part of problem `number` on one paper. `correction` replaced its answer in the quiz."""

    number: int
    problem: record.Problem
    part: record.Part
    dropped: bool = False
    correction: str = ""
    credits: tuple[Credit, ...] = ()

    @property
    def identity(self) -> tuple[str, str]:
        """What stays the same on every paper, wherever the problem stands."""
        return self.problem.slot, self.part.name

    @property
    def rekeyed(self) -> bool:
        """Whether its key is no longer the one that was printed."""
        printed = next(part for part in self.problem.parts if part.id == self.part.id)
        return getattr(printed, "answer", None) != getattr(self.part, "answer", None)

    @property
    def letter(self) -> str:
        return self.part.id.removeprefix(str(self.number))

    @cached_property
    def mistakes(self) -> set[str]:
        """The names of those that an answer to this part can show."""
        if isinstance(self.part, record.ChoicePart):
            return {choice.mistake for choice in self.part.choices if choice.mistake}
        if isinstance(self.part, record.NumberPart):
            return {mistake.name for mistake in self.part.mistakes}
        return set()

    @cached_property
    def worth(self) -> Fraction:
        # A third of a point is stored as a float.
        return Fraction(0 if self.dropped else self.part.points).limit_denominator(10**6)


Scheme = dict[int, list[Item]]


class Places:
    """How to name a problem or a part: 3a if that is it on every paper, or else 17:3a."""

    def __init__(self, scheme: Scheme) -> None:
        self._first: dict[str, dict[str, tuple[int, Item]]] = {}
        self._meanings: dict[str, set[object]] = {}
        for paper, items in scheme.items():
            for item in items:
                slot, name = item.identity
                self._first.setdefault(slot, {}).setdefault(name, (paper, item))
                self._meanings.setdefault(str(item.number), set()).add(slot)
                if item.letter:
                    self._meanings.setdefault(item.part.id, set()).add(item.identity)

    def slots(self) -> list[str]:
        """In the order of the first paper."""
        return list(self._first)

    def parts(self, slot: str) -> list[str]:
        return list(self._first[slot])

    def of_problem(self, slot: str) -> str:
        paper, item = next(iter(self._first[slot].values()))
        return self._place(paper, str(item.number))

    def of_part(self, slot: str, name: str) -> str:
        paper, item = self._first[slot][name]
        return self._place(paper, item.part.id)

    def letter(self, slot: str, name: str) -> str:
        return self._first[slot][name][1].letter

    def _place(self, paper: int, id: str) -> str:
        return id if len(self._meanings[id]) == 1 else f"{paper}:{id}"


def marking_scheme(quiz: record.Record) -> Scheme:
    """The items of each version."""
    return {
        version.version: [
            Item(number, problem, part)
            for number, problem in enumerate(version.problems, start=1)
            for part in problem.parts
        ]
        for version in quiz.versions
    }
