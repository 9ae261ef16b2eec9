"""Which type and case fill a slot on one paper."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from treedrill.authoring import Stream
from treedrill.bank.catalogue import Style, describe, type_files
from treedrill.dealing.deal import Deal, Pattern
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Slot, candidates

T = TypeVar("T")


def turns(deal: Deal, slot: Slot, same: bool) -> Iterator[tuple[str, str]]:
    """The slot's type and case on this paper, then those to fall back on.

    Problems of one family take turns through the types and cases, so that a paper mixes them.
    """
    entry = slot.entry
    rng = stream(deal, "mix", slot.family, same=same or deal.alike)
    members = candidates(deal.quiz, entry)
    members = [pair for pair in members if style_of(pair[0], slot) == slot.style] or members
    members = [pair for pair in members if pair[0] == OWN or _on_syllabus(deal, *pair)] or members
    rounds, first = divmod(slot.turn, len(members))
    members.sort(key=lambda pair: rng.rank("/".join(pair) if pair[0] == OWN else pair[0]))
    members.sort(key=lambda pair: pair[0] == OWN and _given_away(deal, pair[1]))
    for type_id, case in _rotated(members, first):
        if type_id == OWN:
            yield type_id, case
            continue
        cases = [case] if case else _cases(deal, slot, type_id)
        skills = dict.fromkeys(_skill(type_id, c, cases) if deal.alike else (c,) for c in cases)
        in_order = sorted(skills, key=lambda skill: rng.rank(f"{type_id}/{skill[0]}"))
        for skill in _rotated(in_order, rounds):
            yield from ((type_id, each) for each in _outcomes(deal, slot, skill, same))


def _given_away(deal: Deal, name: str) -> bool:
    """Whether a practice sheet may show this very question, so that an exam takes it last."""
    question = deal.quiz.questions[name]
    return bool(question.practice and not question.vary and not deal.practice)


def cases_like(deal: Deal, slot: Slot, pattern: Pattern) -> list[str]:
    """The cases that ask what `pattern` asks, this paper's own outcome first."""
    if pattern.type not in type_files() or pattern.case not in describe(pattern.type).cases:
        return []
    skill = _skill(pattern.type, pattern.case, _cases(deal, slot, pattern.type))
    return _outcomes(deal, slot, skill or (pattern.case,), same=False)


def _cases(deal: Deal, slot: Slot, type_id: str) -> Sequence[str]:
    every = describe(type_id).cases
    cases = slot.entry.cases or [c for c in every if _on_syllabus(deal, type_id, c)] or every
    return [each for each in cases if takes_data(deal, type_id, each, slot)] or cases


def _skill(type_id: str, case: str, among: Sequence[str]) -> tuple[str, ...]:
    """Those of `among` that differ from this case only in how the problem turns out."""
    group = next((group for group in describe(type_id).outcomes if case in group), (case,))
    return tuple(each for each in group if each in among)


def _outcomes(deal: Deal, slot: Slot, skill: Sequence[str], same: bool) -> list[str]:
    return sorted(skill, key=stream(deal, "outcome", slot.name, same=same).rank)


def _on_syllabus(deal: Deal, type_id: str, case: str) -> bool:
    """Whether the case may be drawn unnamed; with no case, whether any of the type's may."""
    description = describe(type_id)
    cases = {case} if case else set(description.cases)
    return deal.quiz.syllabus == "all" or not cases.issubset(description.beyond_islr)


def takes_data(deal: Deal, type_id: str, case: str, slot: Slot) -> bool:
    """Whether there is own data, and this case takes its rows from it."""
    if not deal.data or deal.data.kind not in describe(type_id).own_data:
        return False
    return (type_id, case, slot.difficulty) not in deal.data.unsuited


def style_of(type_id: str, slot: Slot) -> Style:
    return "choice" if type_id not in ("", OWN) and describe(type_id).choice_only else slot.style


def stream(deal: Deal, *names: str | int, same: bool = False) -> Stream:
    """A stream of this paper, or with `same`, one that every version shares."""
    # A make-up is apart from any version of its number that a copy of the folder may have issued.
    own = f"{deal.version} for {deal.replaces}" if deal.makeup else deal.version
    paper = "everybody" if same else own
    return Stream(deal.seed, "practice" if deal.practice else "quiz", paper, *names)


def _rotated(items: list[T], start: int) -> list[T]:
    return items[start % len(items) :] + items[: start % len(items)]
