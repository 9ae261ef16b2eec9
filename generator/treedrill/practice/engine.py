"""What the static site asks of this package, which it runs in the browser's own Python.

Each job takes and gives plain data. The site's build calls the same jobs for its first problems.
"""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import Paper, draw_paper
from treedrill.errors import InputError, unknown
from treedrill.pages import practice_page
from treedrill.pages.browser import Web
from treedrill.practice.cards import sheet_cards
from treedrill.practice.spares import bank_case, like
from treedrill.quizzes.quiz import MAX_PROBLEMS, Entry, Quiz, check_entry, sections, slots
from treedrill.quizzes.selection import selected
from treedrill.record import Heading, Layout

Plain = dict[str, Any]


class Published(Struct, frozen=True):
    """A quiz with nothing in it to hide, and the arguments that give it to `treedrill practice`."""

    quiz: Quiz
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Engine:
    quizzes: dict[str, Published]

    def answer(self, request: str) -> str:
        """JSON to JSON. A request names its `job`, and bad input comes back as an `error`."""
        given = msgspec.json.decode(request)
        jobs: dict[str, Callable[..., Plain]] = {
            "problem": self.problem,
            "sheet": self.sheet,
            "solve": self.solve,
        }
        try:
            reply = jobs[given.pop("job")](**given)
        except InputError as error:
            reply = {"error": str(error)}
        return msgspec.json.encode(reply).decode()

    def problem(self, quiz: str, entry: Plain, seed: str, avoid: Sequence[str] = ()) -> Plain:
        """One problem, if possible with no written item whose mark is in `avoid`."""
        whole, wanted = self._published(quiz).quiz, msgspec.convert(entry, Entry)
        check_entry(wanted, "This problem", whole.questions)
        alone = replace(whole, problem=(wanted,), section=())
        paper = draw_paper(Deal(alone, seed, 1, practice=True, avoid_if_able=frozenset(avoid)))
        return {"cards": _cards(alone, paper)}

    def sheet(self, quiz: str, seed: str, count: str | None = None, cards: bool = False) -> Plain:
        """The sheet of `treedrill practice --seed`: to print, or as `cards` to work on a screen."""
        published = self._published(quiz)
        if count and not (count.isdecimal() and 0 < int(count) <= MAX_PROBLEMS):
            raise InputError(f"A sheet can have 1 to {MAX_PROBLEMS} problems, not {count}.")
        chosen = selected(published.quiz, count=int(count) if count else None)
        paper = draw_paper(Deal(chosen, seed, 1, practice=True))
        if cards:
            return {"cards": _cards(chosen, paper)}
        options = ["--count", count] if count else []
        command = shlex.join(
            ["treedrill", "practice", *published.arguments, *options, "--seed", seed]
        )
        heading = Heading(
            chosen.title, chosen.course, chosen.instructions, sections=sections(chosen)
        )
        layout = Layout(chosen.paper, answer_grid=chosen.answer_grid)
        page = practice_page(paper.worded(), heading, layout, seed, command)
        return {"html": Web(layout).write(page.tree), "footer": page.footer}

    def solve(self, quiz: str, **form: Any) -> Plain:
        from treedrill.practice.pasted import Pasted, solved

        return solved(msgspec.convert(form, Pasted), self._published(quiz).quiz.conventions)

    def _published(self, name: str) -> Published:
        if name not in self.quizzes:
            raise unknown("quiz", name, [each for each in self.quizzes if "/" not in each])
        return self.quizzes[name]


def load_engine(quizzes: bytes) -> Engine:
    return Engine(msgspec.json.decode(quizzes, type=dict[str, Published]))


def _cards(quiz: Quiz, paper: Paper) -> list[Plain]:
    """Each has its `html`, the entry for another `like` it, and its written items' `marks`."""
    by_name = {slot.name: slot for slot in slots(quiz)}
    cards = sheet_cards(paper, paper.worded(), Web(Layout()))
    made = zip(cards, paper.stored.problems, strict=True)
    return [
        card.about
        | {
            "html": card.html,
            "like": msgspec.to_builtins(like(problem, by_name[problem.slot])),
            "marks": sorted(card.marks) if bank_case(problem) else [],
        }
        for card, problem in made
    ]
