"""The wrong numbers of a part: its named mistakes, and slips where those run out."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from treedrill.authoring import Number, Stream
from treedrill.trees.exact import Exact, approximate, exact, ratio

T = TypeVar("T")


class Wrong(NamedTuple):
    value: Exact
    near: float
    mistake: str | None


def named_mistakes(part: Number, margin: float, *, plausible: bool = False) -> list[Wrong]:
    """The mistakes that marking can tell from the answer and from each other.

    With `plausible`, only those that a student could not rule out at a glance.
    """
    taken = [approximate(value) for value in (part.answer, *part.ties)]
    found = []
    for name, values in part.mistakes.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is None or not _apart(near := approximate(value), taken, part, margin):
                continue
            if not plausible or (within(near, part) and (part.places or near.is_integer())):
                taken.append(near)
                found.append(Wrong(exact(value), near, name))
    return found


def likelier_first(rng: Stream, named: Sequence[T]) -> list[T]:
    """In a random order, in which those that are listed early tend to come early."""
    places = sorted(range(len(named)), key=lambda place: rng.random() * (place + 1))
    return [named[place] for place in places]


def slips(
    rng: Stream, part: Number, margin: float, named: Sequence[Wrong], side: int
) -> list[Wrong]:
    """Up to five unnamed values below (`side` -1) or above (1) the key, that look as it does."""
    key = approximate(part.answer)
    taken = [key, *map(approximate, part.ties), *(wrong.near for wrong in named)]
    found: list[Wrong] = []
    for value in rng.shuffled(part.among) if part.among else _made_up(rng, part, named, side):
        near = approximate(value)
        if (near - key) * side > 0 and within(near, part) and _apart(near, taken, part, margin):
            taken.append(near)
            found.append(Wrong(exact(value), near, None))
            if len(found) == 5:
                break
    return found


def _made_up(rng: Stream, part: Number, named: Sequence[Wrong], side: int) -> Iterator[Exact]:
    key, answer = approximate(part.answer), exact(part.answer)
    grid = answer.q if answer.is_Rational else 10 ** (part.places + 2)
    # Starting from mistakes too keeps the key from being the centre of a cluster.
    starts = [key, *(wrong.near for wrong in named if (wrong.near - key) * side > 0)]
    bound = part.high if side > 0 else part.low
    room = math.inf if bound is None else abs(approximate(bound) - key)
    reach = min(0.6 * max(abs(key), *(abs(wrong.near) / 3 for wrong in named), 0) or 3, room)
    for attempt in range(30):
        if attempt in (14, 22) and part.places:
            grid *= 2 if attempt == 14 else 5
        start = rng.choice(starts) + side * (0.1 + 0.9 * rng.random()) * max(reach, 5 / grid)
        yield ratio(round(start * grid), grid)


def within(near: float, part: Number) -> bool:
    if any(abs(near - approximate(value)) < 10.0**-part.places / 2 for value in part.ruled_out):
        return False
    return (part.low is None or near >= approximate(part.low)) and (
        part.high is None or near <= approximate(part.high)
    )


def _apart(near: float, taken: Sequence[float], part: Number, margin: float) -> bool:
    """Whether the two marking intervals are apart, and so the two values as printed."""
    gap = 2 * max(margin, 10.0**-part.places) + 1e-9 if part.places else 1e-9
    return all(abs(near - other) > gap for other in taken)
