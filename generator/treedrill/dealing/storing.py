"""A drawn problem as the record holds it, and a stored one solved again."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import isclose
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from sympy import sstr

from treedrill import record
from treedrill.authoring import Choice, Explain, Givens, Number, Part, Redraw
from treedrill.authoring.givens import plain, typed
from treedrill.authoring.points import share_points
from treedrill.authoring.types import problem_type
from treedrill.bank.catalogue import type_files
from treedrill.dealing.choices import Offered
from treedrill.dealing.following import stored_follows
from treedrill.dealing.problem import Drawn
from treedrill.dealing.tolerance import tolerance
from treedrill.dealing.wrong import named_mistakes
from treedrill.document import to_text
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.trees.exact import Exact, approximate, exact
from treedrill.wording.script import ProblemScript


def store(
    drawn: Drawn, number: int, slot: str, difficulty: str, points: float, margin: float | None
) -> record.Problem:
    script = drawn.script
    description = script.description
    letters = ascii_lowercase if len(script.parts) > 1 else [""]
    shares = share_points(points, [part.weight for part in script.parts])
    case = script.givens.case
    of_a_topic = description.starts_from == "bank" and script.type_id != OWN and case != "mixed"
    return record.Problem(
        type=script.type_id,
        case=case,
        difficulty=difficulty,
        style=script.style,
        slot=slot,
        title=description.title,
        topic=case if of_a_topic else description.topic,
        givens=plain(script.givens),
        parts=[
            _part(part, f"{number}{letter}", share, drawn, margin)
            for part, letter, share in zip(script.parts, letters, shares, strict=False)
        ],
    )


@lru_cache(maxsize=4096)
def stored_number(value: Exact) -> record.Number:
    value = exact(value)
    if value.is_Rational:
        return record.Number(f"{value.p}/{value.q}".removesuffix("/1"), approximate(value))
    # Sorting the terms is most of the cost of printing them.
    text = sstr(value, order="none")
    # The last digits of a float depend on the platform's logarithm.
    return record.Number(text, float(f"{approximate(value):.13g}"))


def _part(part: Part, id: str, points: float, drawn: Drawn, margin: float | None) -> record.Part:
    script = drawn.script
    if isinstance(part, Explain):
        return record.TextPart(id=id, name=part.name, points=points, rubric=part.rubric)
    follows = stored_follows(part, script.parts, partial(_stored_answer, drawn))
    if offer := drawn.offers.get(part.name):
        labelled = list(zip(ascii_uppercase, offer.choices, strict=False))
        return record.ChoicePart(
            id=id,
            name=part.name,
            points=points,
            follows=follows,
            answer="".join(label for label, choice in labelled if choice.right),
            select_all=isinstance(part, Choice) and part.select_all,
            choices=[_choice(label, choice, part.name, script) for label, choice in labelled],
        )
    assert isinstance(part, Number)
    allowed = tolerance(part, margin)
    return record.NumberPart(
        id=id,
        name=part.name,
        points=points,
        answer=stored_number(part.answer),
        accepted=[stored_number(value) for value in (part.answer, *part.ties)],
        tolerance=allowed,
        mistakes=[
            record.NamedNumber(name, stored_number(value), to_text(script.mistake(name)))
            for value, _, name in named_mistakes(part, allowed)
            if name
        ],
        places=part.places,
        percent=part.percent,
        percentage_points=part.percentage_points,
        follows=follows,
    )


def _stored_answer(drawn: Drawn, part: Number | Choice, answer: Any) -> record.Number | str | None:
    if isinstance(part, Number):
        return None if answer is None else stored_number(answer)
    labelled = zip(ascii_uppercase, drawn.offers[part.name].choices, strict=False)
    return next((label for label, c in labelled if c.option and c.option.id == answer), None)


def _choice(label: str, choice: Offered, part: str, script: ProblemScript) -> record.Choice:
    if choice.option:
        feedback = to_text(script.feedback(part, choice.option))
        return record.Choice(label, choice.text, None, choice.mistake, feedback, choice.option.id)
    feedback = to_text(script.mistake(choice.mistake)) if choice.mistake else ""
    return record.Choice(label, choice.text, stored_number(choice.number), choice.mistake, feedback)


def stored_givens(stored: record.Problem, place: str) -> Givens:
    if stored.type == OWN:
        from treedrill.questions.kind import Given

        return typed(stored.givens, Given, f"{place}, givens")
    if stored.type not in type_files():
        raise InputError(
            f"{place}: its type '{stored.type}' is not bundled. "
            "Give the bank that the quiz was made with, as --bank DIR."
        )
    return typed(stored.givens, problem_type(stored.type).given, f"{place}, givens")


def solve_again(stored: record.Problem, place: str) -> ProblemScript:
    """Solve the stored givens. It is an error if that does not give the stored answers."""
    givens = stored_givens(stored, place)
    try:
        solution = problem_type(stored.type).solve(givens)
    except (Redraw, ArithmeticError, LookupError, ValueError, TypeError, StopIteration) as error:
        raise InputError(f"{place}: the stored givens cannot be solved: {error}.") from error
    script = ProblemScript(stored.type, givens, solution, stored.style)
    parts = {part.name: part for part in script.parts}
    for part in stored.parts:
        if not _agrees(part, parts.get(part.name)):
            raise InputError(
                f"{place}, part {part.id}: solving the stored givens does not give the stored "
                f"answer. The record was edited, or needs its --bank. {record.ALTERED}"
            )
    return script


def _agrees(stored: record.Part, part: Part | None) -> bool:
    if isinstance(stored, record.TextPart):
        return isinstance(part, Explain)
    if isinstance(stored, record.NumberPart):
        return (
            isinstance(part, Number)
            and _same([stored.answer], [part.answer])
            and _same(stored.accepted, [part.answer, *part.ties])
        )
    key = next((choice for choice in stored.choices if choice.label == stored.answer), None)
    if key and isinstance(part, Choice):
        return any(option.right and option.id == key.option for option in part.options)
    return bool(
        key and key.number and isinstance(part, Number) and _same([key.number], [part.answer])
    )


def _same(stored: Sequence[record.Number], values: Sequence[Exact]) -> bool:
    return len(stored) == len(values) and all(
        isclose(number.value, approximate(value), rel_tol=1e-10, abs_tol=1e-12)
        and (not exact(value).is_Rational or number.exact == stored_number(value).exact)
        for number, value in zip(stored, values, strict=True)
    )
