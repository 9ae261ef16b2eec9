"""Draws one version of a quiz, or brings one back from a record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

import msgspec

from treedrill import record
from treedrill.authoring import Redraw, Settings, Stream
from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.bank.catalogue import Style, describe, topics
from treedrill.dealing.deal import Deal
from treedrill.dealing.problem import MAX_DRAWS, Drawn, NoDraw, draw_problem, pinned_problem
from treedrill.dealing.storing import solve_again, store
from treedrill.errors import InputError
from treedrill.quizzes.quiz import Slot, slots
from treedrill.wording.problem import word_problem
from treedrill.wording.script import Script
from treedrill.wording.worded import WordedPaper

T = TypeVar("T")
POINTS = {"choice": 2, "free": 6}


class NoFairProblem(InputError):
    """A slot cannot be filled, as when a finite bank has run out."""


@dataclass(frozen=True)
class Paper:
    """`draws` counts the tries that its problems took."""

    stored: record.Version
    scripts: Sequence[Script]
    draws: int = 0

    def worded(self) -> WordedPaper:
        pairs = enumerate(zip(self.stored.problems, self.scripts, strict=True), 1)
        problems = tuple(word_problem(number, stored, script) for number, (stored, script) in pairs)
        return WordedPaper(self.stored.version, self.stored.code, self.stored.student, problems)


def draw_paper(deal: Deal) -> Paper:
    order = slots(deal.quiz)
    if deal.quiz.shuffle:
        order.sort(key=lambda slot: _stream(deal, "order").rank(slot.name))
    drawn = draw_slots(deal)
    problems = [
        store(drawn[slot.name], n, slot.name, slot.difficulty, _points(slot), deal.quiz.tolerance)
        for n, slot in enumerate(order, 1)
    ]
    version = record.Version(
        version=deal.version,
        code=f"{deal.version}-{fingerprint(problems)}",
        student=deal.student,
        makeup=deal.makeup,
        problems=problems,
    )
    draws = sum(problem.draws for problem in drawn.values())
    return Paper(version, [drawn[slot.name].script for slot in order], draws)


def restore_paper(version: record.Version, source: str) -> Paper:
    place = f"{source}, version {version.version}, problem"
    scripts = [solve_again(stored, f"{place} {n}") for n, stored in enumerate(version.problems, 1)]
    return Paper(version, scripts)


def draw_slots(deal: Deal) -> dict[str, Drawn]:
    """Each slot's problem. The order of drawing does not depend on the order in the quiz.

    A slot that is redrawn or pinned first makes its usual draw, so that the others stay as they
    were. Only a slot that would repeat a problem is moved by another.
    """
    used = set(deal.avoid)
    drawn: dict[str, Drawn] = {}

    def keep(slot: Slot, problem: Drawn) -> None:
        drawn[slot.name] = problem
        used.update(problem.script.givens.marks())

    order = sorted(slots(deal.quiz), key=lambda slot: (slot.turn, slot.family))
    fixed: dict[str, Drawn] = {}
    # A make-up paper or a practice sheet with the exam's own numbers would give them away.
    for slot in order if not (deal.makeup or deal.practice) else ():
        taken = frozenset().union(*(other.script.givens.marks() for other in fixed.values()))
        if slot.entry.givens:
            fixed[slot.name] = _pinned(deal, slot)
        elif slot.entry.same:
            for redraw in range(slot.entry.redraw + 1):
                fixed[slot.name] = _draw(deal, slot, redraw, taken, same=True)
                taken |= fixed[slot.name].script.givens.marks()
    used.update(*(problem.script.givens.marks() for problem in fixed.values()))
    for slot in order:
        try:
            keep(slot, _draw(deal, slot, 0, frozenset(used)))
        except InputError:
            if slot.name not in fixed:
                raise
    for slot in order:
        for redraw in range(1, slot.entry.redraw + 1) if slot.name not in fixed else ():
            keep(slot, _draw(deal, slot, redraw, frozenset(used)))
    return drawn | fixed


def _draw(deal: Deal, slot: Slot, redraw: int, used: frozenset[str], same: bool = False) -> Drawn:
    lacked = ""
    for avoid in dict.fromkeys([used | deal.avoid_if_able, used]):
        for type_id, case in _turns(deal, slot, same):
            kind = problem_type(type_id)
            real = _suits(deal, type_id, case, slot)
            settings = Settings(
                case=case,
                difficulty=slot.difficulty,
                style=_style(type_id, slot),
                level=kind.levels[slot.difficulty],
                conventions=deal.quiz.conventions,
                data=deal.data if real else None,
                problem=_stream(deal, "slot", slot.name, redraw, same=same),
                paper=_stream(deal, "type", type_id, same=same),
                used=avoid,
                backwards=not slot.entry.case,
                practice=deal.practice,
            )
            # A named case has no other to fall back on, and real rows seldom suit some cases.
            tries = MAX_DRAWS * (5 if real and slot.entry.case else 1)
            try:
                return draw_problem(kind, settings, deal.quiz.tolerance, tries)
            except NoDraw as reason:
                source = (
                    f"{settings.data.name or 'The data'}: no sample of its rows"
                    if settings.data
                    else "No draw"
                )
                lacked = lacked or (
                    f"{source} gives a fair problem for {slot.name}: "
                    f"{type_id} ({case}, {slot.difficulty}) needs {reason}."
                )
    raise NoFairProblem(lacked)


def _turns(deal: Deal, slot: Slot, same: bool) -> Iterator[tuple[str, str]]:
    """The slot's type and case on this paper, then those to fall back on.

    Problems of one family take turns through the types and cases, so that a paper mixes them.
    """
    entry, rng = slot.entry, _stream(deal, "mix", slot.family, same=same)
    members = topics()[entry.topic] if entry.topic else [(entry.type, entry.case)]
    members = [pair for pair in members if _style(pair[0], slot) == slot.style] or members
    rounds, first = divmod(slot.turn, len(members))
    for type_id, case in _rotated(sorted(members, key=lambda pair: rng.rank(pair[0])), first):
        cases = [case] if case else describe(type_id).cases
        cases = [each for each in cases if _suits(deal, type_id, each, slot)] or cases
        for each in _rotated(sorted(cases, key=lambda c: rng.rank(f"{type_id}/{c}")), rounds):
            yield type_id, each


def _suits(deal: Deal, type_id: str, case: str, slot: Slot) -> bool:
    """Whether there is own data, and this case takes its rows from it."""
    if not deal.data or deal.data.kind not in describe(type_id).own_data:
        return False
    return (type_id, case, slot.difficulty) not in deal.data.unsuited


def _stream(deal: Deal, *names: str | int, same: bool = False) -> Stream:
    paper = "everybody" if same else deal.version
    if deal.makeup:
        # Apart from any version of that number which a copy of the folder may have issued.
        paper = f"{paper} for {deal.replaces}"
    return Stream(deal.seed, "practice" if deal.practice else "quiz", paper, *names)


def _rotated(items: list[T], start: int) -> list[T]:
    return items[start % len(items) :] + items[: start % len(items)]


def _pinned(deal: Deal, slot: Slot) -> Drawn:
    entry = slot.entry
    kind = problem_type(entry.type)
    place = f"problem {deal.quiz.problem.index(entry) + 1} of the quiz, givens"
    givens = typed(entry.givens, kind.given, place)
    case = entry.case or givens.case or kind.description.cases[0]
    givens = msgspec.structs.replace(givens, case=case, conventions=deal.quiz.conventions)
    stream = _stream(deal, "slot", slot.name)
    try:
        drawn = pinned_problem(kind, givens, _style(kind.id, slot), stream, deal.quiz.tolerance)
        drawn.script.steps()
    except Redraw as reason:
        raise InputError(f"{place}: a fair {kind.id} problem needs {reason}.") from reason
    except Exception as error:
        raise InputError(f"{place}: these make no {kind.id} problem: {error}.") from error
    return drawn


def _style(type_id: str, slot: Slot) -> Style:
    return "choice" if type_id and describe(type_id).choice_only else slot.style


def _points(slot: Slot) -> float:
    """The same on every paper, whichever type or case the slot takes there."""
    return slot.entry.points or POINTS[_style(slot.entry.type, slot)]


def fingerprint(problems: Sequence[record.Problem]) -> str:
    """Four characters from what a paper shows, not from its key.

    None is easily misread, and the digit keeps a spreadsheet from seeing a date in the code.
    """
    shown = [
        (problem.type, problem.givens, part.id, part.name, part.points, _choices(part))
        for problem in problems
        for part in problem.parts
    ]
    digest = sha256(msgspec.json.encode(shown, order="sorted")).digest()
    letters = "ACDFHJKMNPQRTVWXY"
    alphabets = (letters, "34679", letters + "34679", letters)
    return "".join(each[byte % len(each)] for each, byte in zip(alphabets, digest, strict=False))


def _choices(part: record.Part) -> list[str]:
    return [choice.text for choice in part.choices] if isinstance(part, record.ChoicePart) else []
