"""Which of three statements are true, with a fixed last choice for "none of these".

The eight truth patterns fall into two lists of four. The pattern is uniform, and the list that
holds it is printed four times in five. So, whichever list is printed, each of the five choices
is right a fifth of the time, and nothing in the choices points to the key.
"""

from collections.abc import Sequence
from itertools import combinations, product

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Option,
    Redraw,
    Settings,
    Solution,
    Stream,
)
from treedrill.authoring.written import MIXED, Statement, in_turn, within_islr
from treedrill.problems.shared.computed import FORMS
from treedrill.problems.shared.computed.forms import Form

NUMERALS = ("I", "II", "III")
PAIRS: list[tuple[str, ...]] = [(), *combinations(NUMERALS, 2)]
SINGLES: list[tuple[str, ...]] = [*combinations(NUMERALS, 1), NUMERALS]
_LISTED = 4 / 5


class Given(Givens, frozen=True):
    """It holds the statements' whole text, so that a record outlives the bank.

    `listed` says whether the true combination is among the first four choices.
    """

    statements: tuple[Statement, Statement, Statement]
    listed: bool = True

    def marks(self) -> frozenset[str]:
        return frozenset(statement.mark() for statement in self.statements)


def draw(rng: Stream, settings: Settings[BaseLevel]) -> Given:
    """One statement of the three is computed from drawn numbers, and two are from the bank."""
    # Every version of an exam takes the topics, and the forms, in the same order.
    asking, mixed = settings.steady("ask"), settings.case == MIXED
    fresh = sorted(in_turn(Statement, settings), key=lambda item: asking.rank(item.topic))
    forms = sorted(_forms(asking, settings), key=lambda form: asking.rank(form.topic))
    place = settings.steady("computed").integer(0, 2)
    # Later patterns and forms are reached only when the bank has too few statements left.
    for pattern in settings.steady("pattern").shuffled(product((True, False), repeat=3)):
        for form in forms:
            computed = form.statement(rng, pattern[place], settings.difficulty, settings.practice)
            chosen = [computed]
            for truth in (*pattern[:place], *pattern[place + 1 :]):
                chosen += _first_apart(fresh, truth, chosen, mixed)
            if len(chosen) == len(pattern):
                chosen.insert(place, chosen.pop(0))
                listed = settings.steady("listed").chance(_LISTED)
                return Given((chosen[0], chosen[1], chosen[2]), listed)
    raise Redraw("more statements than the bank has on this topic")


def _forms(asking: Stream, settings: Settings[BaseLevel]) -> list[Form]:
    """Those that suit the problem, the least used on this paper first."""
    suited = [
        form
        for form in FORMS
        if settings.case in (MIXED, form.topic)
        and settings.difficulty in form.difficulties
        and not (form.beyond_islr and within_islr(settings))
    ]
    return sorted(asking.shuffled(suited), key=lambda form: form.uses(settings.used))


def _first_apart(
    fresh: Sequence[Statement], truth: bool, chosen: Sequence[Statement], mixed: bool
) -> list[Statement]:
    """The first statement, if any, that has this truth value and stands apart from the chosen."""
    for statement in fresh:
        if statement.true == truth and all(_apart(statement, other, mixed) for other in chosen):
            return [statement]
    return []


def _apart(one: Statement, other: Statement, mixed: bool) -> bool:
    same = one.topic == other.topic if mixed else one is other
    return not same and set(one.ideas).isdisjoint(other.ideas)


def solve(given: Given) -> Solution:
    numbered = list(zip(NUMERALS, given.statements, strict=True))
    true = tuple(numeral for numeral, statement in numbered if statement.true)
    offered = PAIRS if (true in PAIRS) == given.listed else SINGLES
    options = [
        Option("+".join(claimed) or "none", claimed, claimed == true, _mistake(claimed, true))
        for claimed in offered
    ]
    unlisted = "listed-answer-missed" if given.listed else None
    options.append(Option("unlisted", None, not given.listed, unlisted, last=True))
    part = Choice("which", options, fixed=True)
    return Solution([part], part, {"numbered": numbered, "true_ones": true})


def _mistake(claimed: Sequence[str], true: Sequence[str]) -> str | None:
    if set(claimed) - set(true):
        return "false-statement-accepted"
    return "true-statement-rejected" if claimed != true else None
