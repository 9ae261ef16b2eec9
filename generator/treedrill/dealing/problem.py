"""Draws one problem: again and again, a bounded number of times, until it is fit to print."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec.structs import replace

from treedrill.authoring import Choice, Givens, Number, Option, Redraw, Settings, Stream, require
from treedrill.authoring.colleague import WrongLine
from treedrill.authoring.givens import plain, typed
from treedrill.authoring.parts import Part
from treedrill.authoring.types import ProblemType
from treedrill.dealing.choices import (
    POOR,
    SIZE,
    TOO_MANY_OF_ONE,
    Aim,
    Offer,
    offer_numbers,
    offer_options,
)
from treedrill.dealing.colleague import any_working, write_working
from treedrill.dealing.tolerance import tolerance
from treedrill.dealing.wrong import named_mistakes
from treedrill.document import to_text
from treedrill.quizzes.quiz import Quiz
from treedrill.trees.exact import Exact, approximate, exact
from treedrill.wording.numbers import is_exact
from treedrill.wording.script import ProblemScript

MAX_DRAWS = 3000
# A draw whose choices are poor is kept in hand while this many more are tried.
_MORE_TRIES = 2
# After this many draws without fair choices, as with the key at its rank, the nearest will do.
_RANK_DRAWS = 150
# Rounding does not move an answer by both so many units of its last place and such a share.
_FAR_UNITS = 12
_FAR_SHARE = 0.03


class NoDraw(Exception):
    """No draw was fit to print. The message is what they lacked most often."""


@dataclass(frozen=True)
class Drawn:
    """`offers` holds the choices of each part that has them. `draws` counts the tries."""

    script: ProblemScript
    offers: dict[str, Offer]
    draws: int = field(default=1, compare=False)

    @property
    def cost(self) -> float:
        return math.fsum(offer.cost for offer in self.offers.values())


def draw_problem(
    kind: ProblemType, settings: Settings[Any], quiz: Quiz, tries: int = MAX_DRAWS
) -> Drawn:
    rng = settings.problem.fork("draw")
    lacked: Counter[str] = Counter()
    fit: list[Drawn] = []
    solved = 0
    for draws in range(1, tries + 1):
        try:
            givens = kind.draw(rng, settings)
            givens = replace(givens, case=settings.case, conventions=settings.conventions)
            # Solve what a record would give back, so that a later solve cannot differ.
            givens = typed(plain(givens), kind.given, kind.id)
            require(not settings.used or not givens.marks() & settings.used, "more to draw from")
            script = _script(kind, givens, settings.style, rng, settings.problem)
            if (bounds := settings.level.denominators) and not settings.data:
                require(bounds[0] <= denominator(script.parts) <= bounds[1], "tidier numbers")
            solved += 1
            offers = _offers(rng, script, settings.problem, quiz, solved <= _RANK_DRAWS)
            fit.append(Drawn(script, offers, draws))
        except Redraw as redraw:
            lacked[str(redraw)] += 1
            continue
        settled = settings.style == "free" or kind.description.starts_from == "bank"
        if settled or fit[-1].cost < POOR or len(fit) > _MORE_TRIES:
            break
    if not fit:
        raise NoDraw(lacked.most_common(1)[0][0])
    best = min(fit, key=lambda drawn: drawn.cost)
    return Drawn(best.script, best.offers, draws)


def pinned_problem(
    kind: ProblemType, givens: Givens, style: str, stream: Stream, quiz: Quiz
) -> Drawn:
    """The problem with these very givens. It raises Redraw if they make no fair problem."""
    rng = stream.fork("draw")
    script = _script(kind, givens, style, rng, None)
    return Drawn(script, _offers(rng, script, stream, quiz, strict=False))


def _script(
    kind: ProblemType, givens: Givens, style: str, rng: Stream, problem: Stream | None
) -> ProblemScript:
    """`problem` is the stream that outlasts a redraw. Pinned givens have none."""
    solution = kind.solve(givens)
    if kind.script:
        worded: ProblemScript = kind.script(givens, solution, style)
        return worded
    if style == "choice" and isinstance(solution.single, WrongLine) and not givens.colleague:
        lines = solution.single.lines
        if problem:
            place = Aim(problem.fork("aim", solution.single.name)).place(SIZE)
            working = write_working(rng, lines, place)
        else:
            working = any_working(rng, lines, SIZE)
        givens = replace(givens, colleague=working)
        solution = kind.solve(givens)
    return ProblemScript(kind.id, givens, solution, style)


def denominator(parts: Iterable[Part]) -> int:
    """The largest among the answers. A decimal that is exact at the places asked counts as 1."""
    answers = [(exact(p.answer), p.places) for p in parts if isinstance(p, Number)]
    return max(
        (a.q for a, places in answers if a.is_Rational and not is_exact(a, places)), default=1
    )


def _offers(
    rng: Stream, script: ProblemScript, problem: Stream, quiz: Quiz, strict: bool
) -> dict[str, Offer]:
    offers, margin = {}, quiz.tolerance
    five = script.style == "choice"
    for part in script.parts:
        if isinstance(part, Choice):
            aim, text = Aim(problem.fork("aim", part.name)), partial(_text, script, part.name)
            offers[part.name] = offer_options(rng, aim, part, text, five)
        elif five and isinstance(part, Number):
            aim = Aim(problem.fork("aim", part.name))
            # With no other draw to turn to, the choices must keep clear from the start.
            room = max(margin or 0, part.tolerance) if strict else tolerance(part, margin)
            offers[part.name] = offer_numbers(rng, aim, part, room, strict, quiz.sort_numbers)
            wrong = [choice.number for choice in offers[part.name].choices if not choice.right]
            _require_clear(part, wrong, margin)
        elif strict and isinstance(part, Number) and part.working:
            _require_clear(part, [mistake.value for mistake in named_mistakes(part, 0)], None)
    varied = all(offer.cost < TOO_MANY_OF_ONE for offer in offers.values())
    require(varied or not strict, "wrong choices of which at most two share a mistake")
    return offers


def _require_clear(part: Number, wrong: Sequence[Exact], margin: float | None) -> None:
    """Sound working must end nearest the key. Its tolerance is slow to find, and seldom matters."""
    key = approximate(part.answer)
    gap = min((abs(approximate(value) - key) for value in wrong), default=math.inf)
    if part.working and gap < max(_FAR_UNITS * 10.0**-part.places, _FAR_SHARE * abs(key)):
        require(gap > 2 * tolerance(part, margin), "wrong answers that rounding cannot confuse")


def _text(script: ProblemScript, part: str, option: Option) -> str:
    return to_text(script.option(part, option))
