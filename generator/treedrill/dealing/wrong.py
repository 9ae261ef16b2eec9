"""The wrong numbers of a part: its named mistakes, and slips where those run out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple, TypeVar

from treedrill.authoring import Number, Stream
from treedrill.dealing.likeness import factor
from treedrill.trees.exact import Exact, approximate, exact, ratio

T = TypeVar("T")
# On each side of the key.
_MOST_SLIPS = 6
_MOST_TWICE_WRONG = 3
# Each try at a made-up value, and how much finer than the other choices it may be.
_FINER = [1] * 14 + [2] * 8 + [10] * 8
# A mistake that is given as a float is kept to so many parts of a unit.
_FLOAT_GRID = 10**7


class Wrong(NamedTuple):
    value: Exact
    near: float
    mistake: str | None


def named_mistakes(part: Number, margin: float, *, plausible: bool = False) -> list[Wrong]:
    """The mistakes that marking can tell from the answer and from each other.

    With `plausible`, only those that a student could not rule out at a glance.
    """
    answers = [approximate(value) for value in (part.answer, *part.ties)]
    taken, found = [*answers], []
    for name, values in part.mistakes.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is None:
                continue
            if isinstance(value, float):
                value = ratio(round(value * _FLOAT_GRID), _FLOAT_GRID)
            if not _apart(near := approximate(value), taken, part, margin):
                continue
            # Asked for a whole number, a student rounds such a mistake, perhaps to the answer.
            broken = not part.places and not near.is_integer()
            if broken and (plausible or min(abs(near - answer) for answer in answers) <= 0.5):
                continue
            if not plausible or within(near, part):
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
    """Unnamed values below (`side` -1) or above (1) the key, that look as the named ones do."""
    key = Wrong(exact(part.answer), approximate(part.answer), None)
    taken = [key.near, *map(approximate, part.ties), *(wrong.near for wrong in named)]

    def fit(values: Iterable[Exact]) -> Iterator[Wrong]:
        for value in values:
            near = approximate(value)
            beside = (near - key.near) * side > 0 and (part.places or near.is_integer())
            if beside and within(near, part) and _apart(near, taken, part, margin):
                taken.append(near)
                yield Wrong(exact(value), near, None)

    if part.among:
        return list(islice(fit(rng.shuffled(part.among)), _MOST_SLIPS))
    twice = islice(fit(_twice_wrong(rng, key, named, side)), _MOST_TWICE_WRONG)
    return list(islice(chain(twice, fit(_made_up(rng, part, key, named, side))), _MOST_SLIPS))


def _twice_wrong(rng: Stream, key: Wrong, named: Sequence[Wrong], side: int) -> Iterator[Exact]:
    """What a likely mistake does to the key, done to another mistake.

    If the key's double is offered, then so may a wrong value's double be, and no longer do all
    the choices radiate from the key.
    """
    rational = [wrong for wrong in named if wrong.value.is_Rational and key.value.is_Rational]
    for step, start in rng.shuffled(product(rational[:3], rational)):
        if abs(step.near + key.near - 1) < 1e-9:
            yield 1 - start.value
        elif times := factor(step.near, key.near, 1e-9):
            origin = key.value if start is step and rng.chance(0.5) else start.value
            yield ratio(origin.p * times, origin.q)
            yield ratio(origin.p, origin.q * times)
        elif step is not start and (start.near + step.near - 2 * key.near) * side > 0:
            yield start.value + step.value - key.value


def _made_up(
    rng: Stream, part: Number, key: Wrong, named: Sequence[Wrong], side: int
) -> Iterator[Exact]:
    # Starting from mistakes too keeps the key from being the center of a cluster.
    starts = [key, *(wrong for wrong in named if (wrong.near - key.near) * side > 0)]
    bound = part.high if side > 0 else part.low
    room = math.inf if bound is None else abs(approximate(bound) - key.near)
    reach = min(0.6 * max(abs(key.near), *(abs(wrong.near) / 3 for wrong in named), 0) or 3, room)
    for finer in _FINER if part.places else [1] * len(_FINER):
        grid = finer * (key.value.q if key.value.is_Rational else 10 ** (part.places + 2))
        start = rng.choice(starts).near + side * (0.1 + 0.9 * rng.random()) * max(reach, 5 / grid)
        yield ratio(round(start * grid), grid)


def within(near: float, part: Number) -> bool:
    for value in part.ruled_out:
        if abs(near - approximate(value)) < 10.0**-part.places / 2:
            return False
    return (part.low is None or near >= approximate(part.low)) and (
        part.high is None or near <= approximate(part.high)
    )


def _apart(near: float, taken: Sequence[float], part: Number, margin: float) -> bool:
    """Whether the two marking intervals are apart, and so the two values as printed."""
    gap = 2 * max(margin, 10.0**-part.places) + 1e-9 if part.places else 1e-9
    return min([abs(near - other) for other in taken]) > gap
