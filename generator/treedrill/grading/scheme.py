"""The marking scheme: each paper's parts, after any regrading."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import msgspec

from treedrill import record
from treedrill.errors import InputError, unknown
from treedrill.marking.rule import chosen
from treedrill.marking.typed import Unreadable, read_number


@dataclass(frozen=True)
class Item:
    """A part of problem `number` on one paper. `also` holds further letters that are right."""

    number: int
    problem: record.Problem
    part: record.Part
    dropped: bool = False
    also: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str]:
        """What stays the same on every paper, wherever the problem stands."""
        return self.problem.slot, self.part.name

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
                if item.part.id != str(item.number):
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
        several = len(self._first[slot]) > 1 and item.part.id == str(item.number)
        return f"{paper}:{item.part.id}" if several else self._place(paper, item.part.id)

    def _place(self, paper: int, id: str) -> str:
        return id if len(self._meanings[id]) == 1 else f"{paper}:{id}"


def marking_scheme(quiz: record.Record, accept: Iterable[str], drop: Iterable[str]) -> Scheme:
    """The items of each version. `drop` holds places such as 17:3a, `accept` PLACE=ANSWER."""
    scheme = {
        version.version: [
            Item(number, problem, part)
            for number, problem in enumerate(version.problems, start=1)
            for part in problem.parts
        ]
        for version in quiz.versions
    }
    for option in accept:
        scheme = _accepting(scheme, option)
    for option in drop:
        scheme = _dropping(scheme, option)
    if not any(item.worth for item in _items(scheme)):
        raise InputError("No part that carries points is left to mark.")
    return scheme


def _items(scheme: Scheme) -> Iterator[Item]:
    return (item for items in scheme.values() for item in items)


def _locate(scheme: Scheme, place: str, option: str) -> tuple[list[Item], bool]:
    """The items at a place such as 3, 3a or 17:3a, and whether it is a whole problem."""
    found = re.fullmatch(r"(?:(\d{1,9})(?:-\w+)?:)?(\d{1,9})([a-z]*)", place.strip().lower())
    if not found:
        raise InputError(f"{option}: name a problem or a part, as in 3, 3a or 17:3a (on paper 17).")
    if found[1] and int(found[1]) not in scheme:
        raise InputError(f"{option}: the record has no paper {found[1]}.")
    papers = [int(found[1])] if found[1] else list(scheme)
    id, whole = found[2] + found[3], not found[3]
    at = {
        paper: [item for item in scheme[paper] if id in (item.part.id, str(item.number))]
        for paper in papers
    }
    items = [item for paper in papers for item in at[paper]]
    if not items:
        raise unknown("part", id, (item.part.id for item in scheme[papers[0]]), option)
    if len({item.problem.slot if whole else item.identity for item in items}) > 1:
        example = next(paper for paper in papers if at[paper])
        raise InputError(
            f"{option}: {id} is not the same {'problem' if whole else 'part'} on every paper. "
            f"Say whose numbering you mean: {example}:{id} is {id} on paper {example}."
        )
    return items, whole


def _dropping(scheme: Scheme, place: str) -> Scheme:
    (meant, *_), whole = _locate(scheme, place, f"--drop {place}")

    def is_meant(item: Item) -> bool:
        return item.problem.slot == meant.problem.slot if whole else item.identity == meant.identity

    return {
        paper: [replace(item, dropped=True) if is_meant(item) else item for item in items]
        for paper, items in scheme.items()
    }


def _accepting(scheme: Scheme, text: str) -> Scheme:
    """A mistake's name holds on every paper; a value, wherever the problem is the very same."""
    option = f"--accept {text}"
    place, _, answer = (piece.strip() for piece in text.partition("="))
    if not answer:
        raise InputError(f"{option}: give the part and the answer, as in 17:3a=4.5.")
    located, _ = _locate(scheme, place, option)
    meant = located[0]
    if any(item.identity != meant.identity for item in located):
        raise InputError(f"{option}: name one part of the problem, such as {meant.part.id}.")
    if isinstance(meant.part, record.TextPart):
        raise InputError(f"{option}: this part is marked by hand. Change its points in the file.")
    kin = [item for item in _items(scheme) if item.identity == meant.identity]
    mistakes = sorted({name for item in kin for name in _mistake_names(item.part)})
    extra: str | record.Number | record.Choice = answer
    if answer not in mistakes:
        try:
            extra = _answer(meant.part, answer)
        except Unreadable as error:
            if re.fullmatch(r"[a-z_-]{3,}", answer):
                raise unknown("mistake", answer, mistakes, option) from error
            raise InputError(f"{option}: '{answer}' {error}.") from error
        if not all(_same_problem(item, meant) and item.part == meant.part for item in located):
            raise InputError(
                f"{option}: the papers differ in this part. Name one paper, as in "
                f"{next(iter(scheme))}:{text}, or a mistake to accept on all of them."
            )

    def regraded(item: Item) -> Item:
        applies = isinstance(extra, str) or _same_problem(item, meant)
        return _widened(item, extra) if item.identity == meant.identity and applies else item

    return {paper: [regraded(item) for item in items] for paper, items in scheme.items()}


def _same_problem(one: Item, other: Item) -> bool:
    return (one.problem.type, one.problem.givens) == (other.problem.type, other.problem.givens)


def _mistake_names(part: record.Part) -> list[str]:
    if isinstance(part, record.ChoicePart):
        return [choice.mistake for choice in part.choices if choice.mistake]
    return (
        [mistake.name for mistake in part.mistakes] if isinstance(part, record.NumberPart) else []
    )


def _answer(
    part: record.ChoicePart | record.NumberPart, typed: str
) -> record.Choice | record.Number:
    if isinstance(part, record.ChoicePart):
        return chosen(part, typed)
    value, *others = read_number(typed, part.percent)
    if others:
        raise Unreadable("has two readings. Type it without the comma")
    return record.Number(str(value), float(value))


def _widened(item: Item, extra: str | record.Number | record.Choice) -> Item:
    part = item.part
    if isinstance(part, record.ChoicePart):
        # Choices are shuffled, so a letter on one paper is found on another by its text.
        text = extra.text if isinstance(extra, record.Choice) else None
        also = [c.label for c in part.choices if c.mistake == extra or c.text == text]
        return replace(item, also=(*item.also, *also))
    if isinstance(part, record.NumberPart):
        numbers = [mistake.number for mistake in part.mistakes if mistake.name == extra]
        numbers += [extra] if isinstance(extra, record.Number) else []
        return replace(item, part=msgspec.structs.replace(part, accepted=part.accepted + numbers))
    return item
