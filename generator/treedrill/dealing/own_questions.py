"""The type and the style with which an own question fills a slot."""

from treedrill.authoring.types import ProblemType
from treedrill.bank.catalogue import Style
from treedrill.dealing.deal import Deal
from treedrill.questions.kind import own_type, prepare
from treedrill.quizzes.quiz import Slot


def question_type(
    deal: Deal, slot: Slot, name: str, redraw: int, same: bool
) -> tuple[ProblemType, Style]:
    question = deal.quiz.questions[name]
    prepared = prepare(name, question, deal.quiz.pictures)
    in_turn = deal.alike and not same and not deal.makeup and redraw <= slot.entry.redraw
    kind = own_type(prepared, deal.version - 1 if in_turn else None, deal.avoid_if_able)
    numbers = [ask for ask in question.asks if ask.numeric]
    if not numbers:
        return kind, "choice" if all(ask.choices for ask in question.asks) else "free"
    # Four made-up choices make a poor question, so it takes more than the quiz's style.
    usual = slot.style if all(ask.mistakes for ask in numbers) else "free"
    return kind, slot.entry.style or question.style or usual
