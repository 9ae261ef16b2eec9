"""Decisions about a part, as changes to the marking scheme."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from msgspec.structs import replace as with_fields

from treedrill import record
from treedrill.dealing.records import stored_quiz
from treedrill.errors import InputError, unknown
from treedrill.grading.decisions import Accept, Decisions, Drop
from treedrill.grading.scheme import Credit, Item, Scheme, marking_scheme
from treedrill.grading.scoring import decimals, points_of
from treedrill.marking.rule import chosen, in_percent
from treedrill.marking.typed import Unreadable, read_number
from treedrill.questions.question import OWN

# A further answer that counts: a mistake's name, a number, or the choices marked.
_Extra = str | record.Number | list[record.Choice]


def regraded(quiz: record.Record, decisions: Decisions) -> Scheme:
    scheme = marking_scheme(quiz)
    for decision, option in decisions.made.items():
        if isinstance(decision, Accept) and decision.only:
            scheme = _correcting(scheme, decision, quiz, option)
        elif isinstance(decision, Accept):
            scheme = _accepting(scheme, decision, option)
        elif isinstance(decision, Drop):
            scheme = _dropping(scheme, str(decision.part), option)
    if not any(item.worth for item in _items(scheme)):
        raise InputError("No part that carries points is left to mark.")
    return scheme


def _items(scheme: Scheme) -> Iterator[Item]:
    return (item for items in scheme.values() for item in items)


def _locate(scheme: Scheme, place: str, option: str) -> tuple[list[Item], bool]:
    """The items at a place such as 3, 3a or 17:3a, and whether it is a whole problem."""
    found = re.fullmatch(r"(?:(\d{1,9})(?:-\w+)?:)?q?(\d{1,9})([a-z]*)", place.strip().lower())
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


def _dropping(scheme: Scheme, place: str, option: str) -> Scheme:
    (meant, *_), whole = _locate(scheme, place, option)
    return _changed(scheme, meant, whole, lambda item: replace(item, dropped=True))


def _accepting(scheme: Scheme, decision: Accept, option: str) -> Scheme:
    """A mistake's name holds on every paper; a value, wherever the problem is the very same."""
    place, answer, points = str(decision.part), str(decision.answer), decision.points
    located, whole = _locate(scheme, place, option)
    meant = located[0]
    kin = (item for item in _items(scheme) if item.problem.slot == meant.problem.slot)
    parts = (item for item in kin if whole or item.identity == meant.identity)
    mistakes = sorted({name for item in parts for name in item.mistakes})
    if answer in mistakes:
        return _changed(scheme, meant, whole, lambda item: _widened(item, answer, points, option))
    try:
        extra = _answer(_one_part(meant, whole, option), answer)
    except Unreadable as error:
        if re.fullmatch(r"[a-z_-]{3,}", answer):
            raise unknown("mistake", answer, mistakes, option) from error
        raise InputError(f"{option}: '{answer}' {error}.") from error
    if not all(_same_problem(item, meant) and item.part == meant.part for item in located):
        raise InputError(
            f"{option}: the papers differ in this part. Name one paper, as in "
            f"{next(iter(scheme))}:{place}={answer}, or a mistake to accept on all of them."
        )

    def where_the_same(item: Item) -> Item:
        return _widened(item, extra, points, option) if _same_problem(item, meant) else item

    return _changed(scheme, meant, False, where_the_same)


def _correcting(scheme: Scheme, decision: Accept, quiz: record.Record, option: str) -> Scheme:
    # Imported here, since it loads sympy.
    from treedrill.grading.correcting import corrected

    located, whole = _locate(scheme, str(decision.part), option)
    _one_part(located[0], whole, option)
    answer = str(decision.answer)
    if decision.points is not None or any(answer in item.mistakes for item in located):
        raise InputError(
            f"{option}: with only = true, give the right answer itself, and no points."
        )
    if located[0].problem.type != OWN:
        raise InputError(f"{option}: only = true is for your own questions. Leave it out.")
    return corrected(scheme, located, answer, stored_quiz(quiz, option), option)


def _one_part(meant: Item, whole: bool, option: str) -> record.ChoicePart | record.NumberPart:
    if whole and meant.letter:
        raise InputError(f"{option}: name one part of the problem, such as {meant.part.id}.")
    if isinstance(meant.part, record.TextPart):
        raise InputError(
            f"{option}: this part is marked by hand. Change its points in the responses."
        )
    return meant.part


def _same_problem(one: Item, other: Item) -> bool:
    return (one.problem.type, one.problem.givens) == (other.problem.type, other.problem.givens)


def _answer(part: record.ChoicePart | record.NumberPart, typed: str) -> _Extra:
    if isinstance(part, record.ChoicePart):
        choices = chosen(part, typed)
        if len(choices) > 1 and not part.select_all:
            raise Unreadable("is several letters. Accept each one on its own")
        return choices
    value, *others = read_number(typed, in_percent(part))
    if others:
        raise Unreadable("has two readings. Type it without the comma")
    return record.Number(str(value), float(value))


def _widened(item: Item, extra: _Extra, points: float | None, option: str) -> Item:
    if item.dropped or not (keys := _keys(item.part, extra)):
        return item
    earned = item.worth if points is None else points_of(points, item.worth)
    if earned > item.worth:
        raise InputError(f"{option}: part {item.part.id} is worth only {decimals(item.worth)}.")
    return replace(item, credits=(*item.credits, *(Credit(key, earned) for key in keys)))


def _keys(part: record.Part, extra: _Extra) -> list[record.ChoicePart | record.NumberPart]:
    """The part, with each answer that `extra` stands for as its key."""
    if isinstance(part, record.NumberPart):
        numbers = [mistake.number for mistake in part.mistakes if mistake.name == extra]
        numbers += [extra] if isinstance(extra, record.Number) else []
        return [with_fields(part, accepted=numbers, mistakes=[])] if numbers else []
    if isinstance(part, record.TextPart):
        return []
    if isinstance(extra, list):
        # Choices are shuffled, so a letter on one paper is found on another by what it says.
        said = [(choice.option, choice.text) for choice in extra]
        letters = "".join(c.label for c in part.choices if (c.option, c.text) in said)
        return [with_fields(part, answer=letters)] if len(letters) == len(extra) else []
    right = part.answer if part.select_all else ""
    return [with_fields(part, answer=right + c.label) for c in part.choices if c.mistake == extra]
