"""Draws the problem of each slot on one paper."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import msgspec

from treedrill.authoring import Redraw, Settings
from treedrill.authoring.givens import typed
from treedrill.authoring.types import problem_type
from treedrill.bank.search import per_bank
from treedrill.dealing.deal import Deal, Pattern
from treedrill.dealing.problem import MAX_DRAWS, Drawn, NoDraw, draw_problem, pinned_problem
from treedrill.dealing.turns import cases_like, stream, style_of, takes_data, turns
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Slot, slots

# Fresh starts at a problem with the parts of its pattern. The later half ask other questions too,
# as they must where the pattern comes from another release or from pinned givens.
_STARTS = 24
# An own question's values are the same on every try. Only its made-up choices differ.
_OWN_TRIES = 200
# A named case has no other to fall back on, and real rows seldom suit some cases.
_REAL_TRIES = 5 * MAX_DRAWS


class NoFairProblem(InputError):
    """A slot cannot be filled, as when a finite bank has run out."""


def draw_slots(deal: Deal) -> dict[str, Drawn]:
    if not deal.alike or deal.patterns:
        return _draw_all(deal, deal.patterns)
    first = _first_version(replace(deal, version=1, student="", redrawn={}))
    if deal.version == 1 and not deal.redrawn:
        return first
    return _draw_all(deal, {name: _pattern(problem) for name, problem in first.items()})


@per_bank
def _latest() -> list[tuple[Deal, dict[str, Drawn]]]:
    return []


def _first_version(deal: Deal) -> dict[str, Drawn]:
    """Drawn once for a whole run. A deal cannot be hashed, so only the latest is kept."""
    latest = _latest()
    if not latest or latest[0][0] != deal:
        latest[:] = [(deal, _draw_all(deal, {}))]
    return latest[0][1]


def _pattern(problem: Drawn) -> Pattern:
    script = problem.script
    return Pattern(script.type_id, script.givens.case, tuple(part.name for part in script.parts))


def _draw_all(deal: Deal, patterns: Mapping[str, Pattern]) -> dict[str, Drawn]:
    """The order of drawing does not depend on the order in the quiz.

    A slot that is redrawn or pinned first makes its usual draw, so that the others stay as they
    were. Only a slot that would repeat a problem is moved by another.
    """
    used = set(deal.avoid)
    drawn: dict[str, Drawn] = {}

    def keep(slot: Slot, redraw: int) -> None:
        pattern = patterns.get(slot.name)
        if pattern and (redraw < slot.entry.redraw or slot.name in fixed):
            pattern = Pattern(pattern.type, pattern.case, ())
        drawn[slot.name] = _draw(deal, slot, redraw, frozenset(used), pattern)
        used.update(drawn[slot.name].script.givens.marks())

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
            keep(slot, 0)
        except InputError:
            if slot.name not in fixed:
                raise
    free = [slot for slot in order if slot.name not in fixed]
    for slot in free:
        for redraw in range(1, slot.entry.redraw + 1):
            keep(slot, redraw)
    for slot in free:
        for again in range(1, deal.redrawn.get(slot.name, 0) + 1):
            keep(slot, slot.entry.redraw + again)
    return drawn | fixed


def _draw(
    deal: Deal,
    slot: Slot,
    redraw: int,
    used: frozenset[str],
    pattern: Pattern | None = None,
    same: bool = False,
) -> Drawn:
    lacked: list[str] = []
    avoids = dict.fromkeys([used | deal.avoid_if_able, used])

    def attempt(type_id: str, case: str, avoid: frozenset[str], start: int = 0) -> Drawn | None:
        if type_id == OWN:
            from treedrill.dealing.own_questions import question_type

            kind, style = question_type(deal, slot, case, redraw, same)
            real = False
        else:
            kind, style = problem_type(type_id), style_of(type_id, slot)
            real = takes_data(deal, type_id, case, slot)
        own = stream(deal, "slot", slot.name, redraw, same=same)
        shared = stream(deal, "ask", slot.name, min(redraw, slot.entry.redraw), same=True)
        settings = Settings(
            case=case,
            difficulty=slot.difficulty,
            style=style,
            level=kind.levels[slot.difficulty],
            conventions=deal.quiz.conventions,
            data=deal.data if real else None,
            problem=own.fork("start", start) if start else own,
            paper=stream(deal, "type", type_id, same=same),
            used=avoid,
            backwards=not slot.entry.case,
            practice=deal.practice,
            islr_only=deal.quiz.syllabus == "islr",
            asking=shared if deal.alike and start < _STARTS // 2 else None,
        )
        tries = _REAL_TRIES if real and (slot.entry.case or pattern) else MAX_DRAWS
        try:
            return draw_problem(kind, settings, deal.quiz, _OWN_TRIES if type_id == OWN else tries)
        except NoDraw as reason:
            if type_id == OWN:
                lacked.append(f"The question '{kind.description.title}' needs {reason}.")
                return None
            name = settings.data and (settings.data.name or "The data")
            lacked.append(
                f"{f'{name}: no sample of its rows' if name else 'No draw'} gives a fair problem "
                f"for {slot.name}: {type_id} ({case}, {slot.difficulty}) needs {reason}."
            )
            return None

    def like(pattern: Pattern, avoid: frozenset[str]) -> Iterator[Drawn]:
        cases = cases_like(deal, slot, pattern)
        for start in range(_STARTS):
            if cases:
                case = cases[start % len(cases)]
                if found := attempt(pattern.type, case, avoid, start):
                    yield found
                else:
                    cases.remove(case)

    # An own question stays on every paper, with values that it has had before if it has no others.
    again = [used - deal.avoid, frozenset[str]()] if deal.makeup or redraw else []
    if pattern and pattern.type == OWN:
        for avoid in (*avoids, *again):
            if found := attempt(OWN, pattern.case, avoid):
                return found
    nearest = None
    for avoid in avoids if pattern else ():
        assert pattern
        for problem in like(pattern, avoid):
            if pattern.parts in ((), _pattern(problem).parts):
                return problem
            nearest = nearest or problem
    if nearest:
        return nearest
    for avoid in (*avoids, *(again if slot.entry.type == OWN else ())):
        for type_id, case in turns(deal, slot, same):
            if found := attempt(type_id, case, avoid):
                return found
    raise NoFairProblem(lacked[0])


def _pinned(deal: Deal, slot: Slot) -> Drawn:
    entry = slot.entry
    kind = problem_type(entry.type)
    place = f"problem {deal.quiz.problem.index(entry) + 1} of the quiz, givens"
    givens = typed(entry.givens, kind.given, place)
    case = next(iter(entry.cases), givens.case or kind.description.cases[0])
    givens = msgspec.structs.replace(givens, case=case, conventions=deal.quiz.conventions)
    rng = stream(deal, "slot", slot.name)
    try:
        drawn = pinned_problem(kind, givens, style_of(kind.id, slot), rng, deal.quiz)
        drawn.script.steps()
    except Redraw as reason:
        raise InputError(f"{place}: a fair {kind.id} problem needs {reason}.") from reason
    except Exception as error:
        raise InputError(f"{place}: these make no {kind.id} problem: {error}.") from error
    return drawn
