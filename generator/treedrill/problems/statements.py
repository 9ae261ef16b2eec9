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
from treedrill.authoring.written import MIXED, Statement, in_turn

NUMERALS = ("I", "II", "III")
PAIRS: list[tuple[str, ...]] = [(), *combinations(NUMERALS, 2)]
SINGLES: list[tuple[str, ...]] = [*combinations(NUMERALS, 1), NUMERALS]


class Given(Givens, frozen=True):
    """It holds the statements' whole text, so that a record outlives the bank.

    `listed` says whether the true combination is among the first four choices.
    """

    statements: tuple[Statement, Statement, Statement]
    listed: bool = True

    def marks(self) -> frozenset[str]:
        return frozenset(statement.mark() for statement in self.statements)


def draw(rng: Stream, settings: Settings[BaseLevel]) -> Given:
    fresh = in_turn(Statement, settings)
    # Later patterns are reached only when the bank has too few statements left for the first.
    for pattern in settings.steady("pattern").shuffled(product((True, False), repeat=3)):
        if len(chosen := _matching(fresh, pattern, settings.case == MIXED)) == len(pattern):
            return Given((chosen[0], chosen[1], chosen[2]), settings.steady("listed").chance(0.8))
    raise Redraw("more statements than the bank has on this topic")


def _matching(fresh: Sequence[Statement], pattern: Sequence[bool], mixed: bool) -> list[Statement]:
    """For each truth value, the first statement that has it and stands apart from those before."""
    chosen: list[Statement] = []
    for truth in pattern:
        fitting = (
            statement
            for statement in fresh
            if statement.true == truth and all(_apart(statement, other, mixed) for other in chosen)
        )
        if found := next(fitting, None):
            chosen.append(found)
    return chosen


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
