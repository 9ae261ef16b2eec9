"""An own question as a problem type: its `draw` and its `solve`."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from hashlib import sha256
from itertools import chain, count, islice
from typing import Any

import msgspec

from treedrill.authoring import BaseLevel, Givens, Redraw, Settings, Solution, Stream
from treedrill.authoring.givens import plain
from treedrill.authoring.types import ProblemType
from treedrill.bank.catalogue import DIFFICULTIES
from treedrill.document.nodes import Picture
from treedrill.questions.prepared import Prepared, picture_of
from treedrill.questions.question import OWN, Question
from treedrill.questions.script import QuestionScript
from treedrill.questions.varying import Values

_KEPT = 600
_prepared: dict[bytes, Prepared] = {}
_piles: dict[tuple[Prepared, bytes, frozenset[str]], "_Pile"] = {}


class Given(Givens, frozen=True, kw_only=True):
    """The quiz holds the question, under the name in `case`; `question` is its identity."""

    question: str
    values: dict[str, int | str]

    def marks(self) -> frozenset[str]:
        content = msgspec.json.encode([self.question, self.values], order="sorted")
        return frozenset({sha256(content).hexdigest()})


def prepare(name: str, question: Question, pictures: Mapping[str, Picture]) -> Prepared:
    """Read once in each process, though every job brings a copy of the quiz."""
    key = msgspec.json.encode([name, question])
    if key not in _prepared:
        if len(_prepared) >= _KEPT:
            _prepared.clear()
        place = f"The question '{question.label}'"
        _prepared[key] = Prepared(question, place, picture_of(question, pictures))
    return _prepared[key]


def own_type(prepared: Prepared, turn: int | None, shunned: frozenset[str]) -> ProblemType:
    """Versions take their `turn` at one pile of values, so that none repeats before all are used.

    With no turn, the problem has a pile of its own. Values with `shunned` marks come last.
    """

    def draw(rng: Stream, settings: Settings[Any]) -> Given:
        order = settings.problem.fork("values") if turn is None else settings.steady("ask")
        key = (prepared, order.rank("pile"), shunned)
        if key not in _piles:
            if len(_piles) >= _KEPT:
                _piles.clear()
            _piles[key] = _Pile(prepared, _sets(prepared, order, settings.practice), shunned)
        for given in _piles[key].starting_at(turn or 0):
            if given.marks().isdisjoint(settings.used):
                return given
        raise Redraw("more values in vary, or more questions to draw from")

    def solve(given: Given) -> Solution:
        values = prepared.stored_values(given.values)
        parts = prepared.parts(values)
        # Every part is asked in both styles, so `single` is never read.
        return Solution(parts, parts[0], values)  # type: ignore[arg-type]

    levels: dict[str, BaseLevel] = dict.fromkeys(DIFFICULTIES, BaseLevel())
    description, script = prepared.question.description, partial(QuestionScript, prepared)
    return ProblemType(OWN, description, Given, levels, draw, solve, script)


def _sets(prepared: Prepared, order: Stream, practice: bool) -> Iterator[Values]:
    space = prepared.space
    if practice or prepared.practiced:
        return space.share(order, practice=practice)
    # The same order, so that `practice = false` on a draft changes none of its numbers.
    return chain(space.shuffled(order, practice=False), space.shuffled(order, practice=True))


class _Pile:
    """A question's sets of values in one random order, found only as far as they are needed."""

    def __init__(self, prepared: Prepared, sets: Iterator[Values], shunned: frozenset[str]) -> None:
        self._prepared, self._sets, self._shunned = prepared, sets, shunned
        self._found: list[Given] = []
        self._last: list[Given] = []

    @cached_property
    def _rest(self) -> Iterator[Given]:
        identity = self._prepared.question.identity
        for drawn in self._sets:
            given = Given(question=identity, values=_plain(drawn))
            if given.marks().isdisjoint(self._shunned):
                yield given
            else:
                self._last.append(given)

    def starting_at(self, turn: int) -> Iterator[Given]:
        """All of them, going round."""
        for place in count(turn):
            self._found += islice(self._rest, max(0, place + 1 - len(self._found)))
            if place >= len(self._found):
                break
            yield self._found[place]
        for pile in (self._found, self._last):
            start = turn % len(pile) if pile else 0
            yield from (*pile[start:], *pile[:start])


def _plain(drawn: Values) -> dict[str, int | str]:
    return {name: plain(value) for name, value in drawn.items()}
