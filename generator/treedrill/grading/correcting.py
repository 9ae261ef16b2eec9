"""An own question whose key was wrong, solved again with each paper's values."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from msgspec.structs import replace as with_fields

from treedrill import record
from treedrill.authoring import Choice, Number
from treedrill.dealing.following import stored_follows
from treedrill.dealing.storing import stored_number
from treedrill.dealing.tolerance import tolerance
from treedrill.errors import InputError
from treedrill.grading.scheme import Item, Scheme
from treedrill.marking.rule import chosen
from treedrill.marking.typed import Unreadable
from treedrill.questions.asks import Working
from treedrill.questions.prepared import Prepared, picture_of
from treedrill.questions.question import OWN, Question
from treedrill.quizzes.quiz import Quiz
from treedrill.trees.exact import Exact, approximate


def corrected(scheme: Scheme, located: list[Item], answer: str, quiz: Quiz, place: str) -> Scheme:
    """With `answer` as the key of the `located` part, wherever its question is asked.

    It is letters, as on the located papers, or a formula. A plain number cannot hold for other
    values of `vary`, so it goes only to the papers with the same ones.
    """
    meant = located[0]
    question = quiz.questions[meant.problem.case]
    at = [part.name for part in meant.problem.parts].index(meant.part.name)
    keys = {_as_in_the_quiz(item, answer, question, place) for item in located}
    key = min(keys)
    asked = _prepared(question, {at: key}, place).asked[at]
    general = not isinstance(asked, Working) or asked.answer.names

    def shares_key(item: Item) -> bool:
        one, other = item.problem, meant.problem
        alike = one.case == other.case if general else one.givens == other.givens
        return alike and one.type == OWN and item.part.name == meant.part.name

    if len(keys) > 1 or not all(map(shares_key, located)):
        raise InputError(
            f"{place}: the papers differ in this part. Give a formula in the names of vary, or "
            f"name one paper, as in {next(iter(scheme))}:{meant.part.id}."
        )

    def on_paper(paper: int) -> Iterator[Item]:
        for _, group in groupby(scheme[paper], key=lambda item: item.number):
            items = list(group)
            if any(map(shares_key, items)):
                items[at] = replace(items[at], correction=key)
                items = _solved_again(items, question, quiz.tolerance, f"{place}, paper {paper}")
            yield from items

    return {paper: list(on_paper(paper)) for paper in scheme}


def _as_in_the_quiz(item: Item, answer: str, question: Question, place: str) -> str:
    """A paper's letters become those of the quiz file's order, or the number that they offer."""
    if not isinstance(item.part, record.ChoicePart):
        return answer
    if item.part.choices[0].number and not _is_letter(answer, question, place):
        return answer
    try:
        choices = chosen(item.part, answer)
    except Unreadable as error:
        raise InputError(f"{place}: '{answer}' {error}.") from error
    if len(choices) > 1 and not item.part.select_all:
        raise InputError(f"{place}: '{answer}' is several letters, but the part asks for one.")
    if choices[0].number:
        return choices[0].number.exact
    return f"({''.join(sorted(choice.option for choice in choices))})"


def _is_letter(answer: str, question: Question, place: str) -> bool:
    """As "B", "b" or "(B)", unless a formula could have that name."""
    if not (found := re.fullmatch(r"\(?([A-Ea-e])[.)]?", answer)):
        return False
    prepared = _prepared(question, {}, place)
    return found[1] not in (*prepared.space.numeric, *prepared.prompts)


def _prepared(question: Question, keys: dict[int, str], place: str) -> Prepared:
    """`keys` replace the answers of the parts at these places."""
    asks: list[Any] = list(question.asks)
    for at, key in keys.items():
        asks[at] = with_fields(asks[at], answer=key, between=None)
    question = with_fields(question, part=tuple(asks)) if question.part else asks[0]
    return Prepared(question, place, picture_of(question, {}))


def _solved_again(
    items: list[Item], question: Question, margin: float | None, place: str
) -> list[Item]:
    """One problem's items. A part that is worked from a corrected one changes with it.

    Once a prompt has printed an answer that has changed, students work from what was printed.
    """
    keys = {at: item.correction for at, item in enumerate(items) if item.correction}
    prepared = _prepared(question, keys, place)
    values = prepared.stored_values(items[0].problem.givens["values"])
    parts, result = prepared.parts(values), []
    was = _prepared(question, {}, place).stored_values(items[0].problem.givens["values"])
    misled = False
    for item, asked, part in zip(items, prepared.asked, parts, strict=True):
        stored, prompt = item.part, prepared.prompts.get(asked.name)
        misled |= bool(prompt and any(values[name] != was[name] for name in prompt.names))
        if misled and not item.correction:
            result.append(item)
            continue
        if isinstance(part, Choice) and isinstance(stored, record.ChoicePart):
            right = {option.id for option in part.options if option.right}
            letters = "".join(choice.label for choice in stored.choices if choice.option in right)
            stored = with_fields(stored, answer=letters)
        elif isinstance(part, Number) and isinstance(asked, Working):
            if item.correction or asked.earlier.keys() & asked.answer.names:
                stored = _numbered(stored, part, asked.answer.at(values), margin, place)
            stored = with_fields(stored, follows=stored_follows(part, parts, lambda *_: None))
        result.append(replace(item, part=stored))
    return result


def _numbered(
    stored: record.Part, part: Number, unrounded: Exact, margin: float | None, place: str
) -> record.Part:
    answer = stored_number(part.answer)
    if isinstance(stored, record.ChoicePart):
        value = approximate(unrounded)
        gap, label = min((abs(c.number.value - value), c.label) for c in stored.choices if c.number)
        if gap > 0.5 * 10.0**-part.places + 1e-12:
            raise InputError(f"{place}: no choice is the new answer, {value:g}. Drop this part.")
        return with_fields(stored, answer=label)
    accepted, allowed = [answer], tolerance(part, margin)
    # The paper may have asked for a whole number only because the wrong key was one.
    if unrounded != part.answer:
        accepted, allowed = [stored_number(unrounded)], max(allowed, 0.5)
    assert isinstance(stored, record.NumberPart)
    mistakes = [
        with_fields(m, number=stored_number(part.mistakes[m.name])) for m in stored.mistakes
    ]
    return with_fields(
        stored, answer=answer, accepted=accepted, tolerance=allowed, mistakes=mistakes
    )
