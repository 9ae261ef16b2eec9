"""Draws one version of a quiz, or brings one back from a record."""

from bisect import bisect
from collections.abc import Sequence
from hashlib import sha256

import msgspec
from msgspec import Struct

from treedrill import record
from treedrill.dealing.deal import Deal
from treedrill.dealing.slots import NoFairProblem as NoFairProblem
from treedrill.dealing.slots import draw_slots
from treedrill.dealing.storing import solve_again, store
from treedrill.dealing.turns import stream, style_of
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Slot, sections, slots
from treedrill.wording.problem import word_problem
from treedrill.wording.script import ProblemScript
from treedrill.wording.worded import WordedPaper

POINTS = {"choice": 2, "free": 6}


class Paper(Struct, frozen=True):
    """`draws` counts the tries that its problems took."""

    stored: record.Version
    scripts: Sequence[ProblemScript]
    draws: int = 0

    def worded(self) -> WordedPaper:
        pairs = enumerate(zip(self.stored.problems, self.scripts, strict=True), 1)
        problems = tuple(word_problem(number, stored, script) for number, (stored, script) in pairs)
        return WordedPaper(self.stored.version, self.stored.code, self.stored.student, problems)


def draw_paper(deal: Deal) -> Paper:
    order = slots(deal.quiz)
    if deal.quiz.shuffle:
        # Each problem stays in its section.
        firsts, rng = [section.first for section in sections(deal.quiz)], stream(deal, "order")
        places = {slot.name: bisect(firsts, number) for number, slot in enumerate(order, 1)}
        order.sort(key=lambda slot: (places[slot.name], rng.rank(slot.name)))
    drawn = draw_slots(deal)
    problems = [
        store(
            drawn[slot.name],
            n,
            slot.name,
            slot.difficulty,
            _points(slot, drawn[slot.name].script),
            deal.quiz.tolerance,
        )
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


def _points(slot: Slot, script: ProblemScript) -> float:
    """The same on every paper, whichever type or case the slot takes there."""
    if script.type_id == OWN:
        return slot.entry.points or sum(part.weight for part in script.parts)
    return slot.entry.points or POINTS[style_of(slot.entry.type, slot)]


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
