"""A part's follow-through as the record holds it: a table, or a formula as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from math import isclose
from typing import Any

import sympy

from treedrill import record
from treedrill.authoring import Choice, Number, Part
from treedrill.expressions.arithmetic import ExpressionError
from treedrill.expressions.parser import parse
from treedrill.trees.exact import Exact, approximate, exact

# A part's number or option id as the record has it; None for an option that was not offered.
Stored = Callable[[Number | Choice, Any], record.Number | str | None]


def stored_follows(part: Part, asked: Sequence[Part], stored: Stored) -> list[record.Follow]:
    """How `part` follows from those of the `asked` parts that stand before it."""
    before = asked[: [each.name for each in asked].index(part.name)]
    earlier = {each.name: each for each in before if isinstance(each, Number | Choice)}
    if not earlier or not isinstance(part, Number | Choice):
        return []
    found = []
    for key, rule in part.follows.items():
        names = [key] if isinstance(key, str) else list(key)
        if not earlier.keys() >= set(names):
            continue
        if isinstance(rule, Mapping):
            (source,) = (earlier[name] for name in names)
            pairs = ((stored(source, given), stored(part, then)) for given, then in rule.items())
            cases = [record.FollowCase(given, then) for given, then in pairs if given and then]
            found.append(record.Follow(names, cases=cases))
        elif isinstance(rule, str):
            found.append(record.Follow(names, rule))
        else:
            found.append(record.Follow(names, _formula(part, [earlier[n] for n in names], rule)))
    return found


def _formula(part: Part, sources: Sequence[Part], rule: Callable[..., Exact]) -> str:
    numbers = [source for source in sources if isinstance(source, Number)]
    if not isinstance(part, Number) or len(numbers) < len(sources):
        raise ValueError(f"part '{part.name}' can follow a choice, or be one, only by a table")
    after_right = approximate(rule(*(exact(source.answer) for source in numbers)))
    if not any(
        isclose(after_right, approximate(v), abs_tol=1e-9) for v in (part.answer, *part.ties)
    ):
        raise ValueError(f"part '{part.name}' does not follow from the right earlier answers")
    formula = str(rule(*(sympy.Symbol(f"{{{source.name}}}") for source in numbers)))
    try:
        parse(re.sub(r"\{.*?\}", "(1)", formula))
    except ExpressionError as error:
        raise ValueError(f"part '{part.name}' cannot follow by {formula}: {error}") from error
    return formula
