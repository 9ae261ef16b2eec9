"""`--accept` and `--drop`, as changes to the marking scheme."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import msgspec

from treedrill import record
from treedrill.errors import InputError, unknown
from treedrill.grading.scheme import Item, Scheme
from treedrill.marking.rule import chosen
from treedrill.marking.typed import Unreadable, read_number


def regraded(scheme: Scheme, accept: Iterable[str], drop: Iterable[str]) -> Scheme:
    """`drop` holds places such as 17:3a, and `accept` PLACE=ANSWER."""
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


def _changed(scheme: Scheme, meant: Item, whole: bool, change: Callable[[Item], Item]) -> Scheme:
    """The scheme with this part, or its whole problem, changed on every paper."""

    def is_meant(item: Item) -> bool:
        return item.problem.slot == meant.problem.slot if whole else item.identity == meant.identity

    return {
        paper: [change(item) if is_meant(item) else item for item in items]
        for paper, items in scheme.items()
    }


def _dropping(scheme: Scheme, place: str) -> Scheme:
    (meant, *_), whole = _locate(scheme, place, f"--drop {place}")
    return _changed(scheme, meant, whole, lambda item: replace(item, dropped=True))


def _accepting(scheme: Scheme, text: str) -> Scheme:
    """A mistake's name holds on every paper; a value, wherever the problem is the very same."""
    option = f"--accept {text}"
    place, _, answer = (piece.strip() for piece in text.partition("="))
    if not answer:
        raise InputError(f"{option}: give the part and the answer, as in 17:3a=4.5.")
    located, whole = _locate(scheme, place, option)
    meant = located[0]
    kin = (item for item in _items(scheme) if item.problem.slot == meant.problem.slot)
    parts = (item.part for item in kin if whole or item.identity == meant.identity)
    mistakes = sorted({name for part in parts for name in _mistake_names(part)})
    if answer in mistakes:
        return _changed(scheme, meant, whole, lambda item: _widened(item, answer))
    if whole and meant.letter:
        raise InputError(f"{option}: name one part of the problem, such as {meant.part.id}.")
    if isinstance(meant.part, record.TextPart):
        raise InputError(f"{option}: this part is marked by hand. Change its points in the file.")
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

    def where_the_same(item: Item) -> Item:
        return _widened(item, extra) if _same_problem(item, meant) else item

    return _changed(scheme, meant, False, where_the_same)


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
        return chosen(part, typed)[0]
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
