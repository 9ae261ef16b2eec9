"""Further problems for a sheet: spare variants of those on it, and none twice."""

import dataclasses

from msgspec.structs import replace

from treedrill import record
from treedrill.bank.catalogue import describe
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import NoFairProblem, Paper, draw_paper
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Entry, Slot, slots

MAX_POOL = 50
MAX_SPARES = 2000
_USUAL_POOL = 8
_USUAL_SPARES = 120
# What draws each spare, with the number of its problem.
Pile = list[tuple[int, Entry]]


class Stock:
    """Draws problems one at a time, each with none of the marks in `used`, to which it adds."""

    def __init__(self, deal: Deal, used: frozenset[str]) -> None:
        self._deal, self.used = deal, used
        self._spent: set[tuple[object, ...]] = set()

    def draw(self, entry: Entry, made_up: bool = False) -> Paper | None:
        """A paper of this one problem, whose `id` names its stream; None if there is no more.

        With `made_up`, it does not take its rows from the quiz's own data.
        """
        kind = (entry.type, entry.case, entry.difficulty, entry.style, made_up)
        if kind in self._spent:
            return None
        quiz = replace(self._deal.quiz, problem=(entry,))
        data = None if made_up else self._deal.data
        try:
            deal = dataclasses.replace(self._deal, quiz=quiz, data=data, avoid=self.used)
            paper = draw_paper(deal)
        except NoFairProblem:
            self._spent.add(kind)
            return None
        self.used |= marks(paper)
        return paper


def marks(paper: Paper) -> frozenset[str]:
    return frozenset().union(*(script.givens.marks() for script in paper.scripts))


def pool_size(pool: int | None, problems: int) -> int:
    """The spares for each problem. A long sheet needs few, as its problems stand in for them."""
    if pool is None:
        return min(_USUAL_POOL, _USUAL_SPARES // problems)
    most = min(MAX_POOL, MAX_SPARES // problems)
    if not 0 <= pool <= most:
        raise InputError(f"--pool {pool}: a sheet of {problems} can have 0 to {most} spares each.")
    return pool


def bank_case(problem: record.Problem) -> str:
    """The case, where it is the problem's subject and not a twist that could give it away."""
    written = problem.type == OWN or describe(problem.type).starts_from == "bank"
    return problem.case if written else ""


def like(problem: record.Problem, slot: Slot) -> Entry:
    """What draws another problem like this one, which filled `slot`."""
    return Entry(
        type=problem.type,
        case=slot.entry.case or bank_case(problem),
        difficulty=slot.difficulty,
        style=slot.entry.style if problem.type == OWN else slot.style,
        points=round(sum(part.points for part in problem.parts), 6),
    )


def spare_piles(deal: Deal, paper: Paper, pool: int) -> list[Pile]:
    """The spares to draw, in a pile for each type, since only those of one type can be alike.

    A pile goes in rounds, so a finite bank is shared fairly and a larger pool only adds more.
    """
    by_name = {slot.name: slot for slot in slots(deal.quiz)}
    piles: dict[str, Pile] = {}
    for turn in range(1, pool + 1):
        for number, problem in enumerate(paper.stored.problems, 1):
            slot = by_name[problem.slot]
            entry = replace(like(problem, slot), id=f"{slot.name} spare {turn}")
            piles.setdefault(problem.type, []).append((number, entry))
    return list(piles.values())


def draw_spares(stock: Stock, pile: Pile) -> list[tuple[int, Paper]]:
    """Each spare, with the number of its problem."""
    return [(number, spare) for number, entry in pile if (spare := stock.draw(entry))]
