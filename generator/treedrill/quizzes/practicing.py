"""Keeps an exam's own questions off a practice sheet, which shows its answers."""

from collections.abc import Callable
from itertools import islice

from msgspec.structs import replace

from treedrill.authoring import Stream
from treedrill.errors import InputError
from treedrill.questions.kind import prepare
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Entry, Quiz, candidates, with_only

_MARK = "To put one on it, add practice = true to the question."


def for_practice(quiz: Quiz, tell: Callable[[str], object]) -> Quiz:
    """Without the questions that are the same for everybody, unless they are marked for it."""
    entries = [entry for entry in quiz.problem if entry.same]
    same = {name for entry in entries for kind, name in candidates(quiz, entry) if kind == OWN}
    shown = {}
    for name, question in quiz.questions.items():
        practiced = prepare(name, question, quiz.pictures).practiced
        if question.practice or (practiced and name not in same):
            shown[name] = question
    public = with_only(quiz, shown)
    kept: list[Entry] = []
    left_off, section = [], ""
    for number, entry in enumerate(quiz.problem, 1):
        section = entry.section or section
        count = _room(public, entry)
        if not count:
            left_off.append(str(number))
        else:
            cases = tuple(name for name in entry.cases if name in shown)
            named = entry.type == OWN and isinstance(entry.case, tuple)
            case = cases if named else entry.case
            kept.append(replace(entry, count=count, section=section, case=case))
            section = ""
    if not kept:
        raise InputError(
            "A practice sheet shows its answers, and every question here has an answer that is "
            f"in words or the same for everybody, or has practice = false. {_MARK}"
        )
    if left_off:
        tell(
            "A practice sheet shows its answers, so it leaves off your questions in problem"
            f"{'s' if left_off[1:] else ''} {', '.join(left_off)} of the quiz. {_MARK}"
        )
    if any(question.practice is None for question in shown.values()):
        tell(
            "Your questions with vary are on the sheet, with their solutions, and with values that "
            "no exam takes. To keep one off, add practice = false to it."
        )
    titles = {entry.section for entry in kept}
    sections = tuple(each for each in quiz.section if each.title in titles)
    return replace(public, problem=tuple(kept), section=sections)


def _room(public: Quiz, entry: Entry) -> int:
    """How many of the entry's problems can be drawn from what is public."""
    pairs = candidates(public, entry)
    if any(kind != OWN for kind, _ in pairs):
        return entry.count
    questions = {name: public.questions[name] for _, name in pairs if name in public.questions}
    spaces = (prepare(*pair, public.pictures).space for pair in questions.items())
    sets = (each for space in spaces for each in space.share(Stream("room"), practice=True))
    return len(list(islice(sets, entry.count)))
