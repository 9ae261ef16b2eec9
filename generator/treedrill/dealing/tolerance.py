"""How far a typed number may be from its answer: as far as sound working goes, and no farther."""

import math
from functools import cache, lru_cache, partial

from treedrill.authoring import Number
from treedrill.authoring.parts import Working
from treedrill.trees.exact import Exact, approximate
from treedrill.wording.numbers import is_exact

# A tolerance is rounded up at this many decimals beyond those asked for.
_FINER = 2
# A float within this many units of a half, or of a whole unit, is taken to be on it.
_FLOAT_ERROR = 1e-7


def tolerance(part: Number, set_in_quiz: float | None) -> float:
    """0 if nothing needs rounding; else half a unit of the last place, or the working's drift.

    A quiz's own tolerance can widen this. It never fails sound working, nor applies to a count.
    """
    if part.places == 0 and not part.tolerance:
        return 0.0
    unit = 10.0**-part.places
    rounds = not all(is_exact(value, part.places) for value in (part.answer, *part.ties))
    drift = _drift(part, part.working) if part.working else 0.0
    needed = max(drift, part.tolerance, unit / 2 if rounds else 0)
    places = part.places + _FINER
    return max(math.ceil(needed * 10**places - _FLOAT_ERROR) / 10**places, set_in_quiz or 0.0)


def _drift(part: Number, working: Working) -> float:
    """The farthest from the answer that a student ends, who rounds all of the steps or some."""
    answer = approximate(part.answer)
    carry = cache(partial(_carry, working, part.places))
    unrounded, inexact = carry(frozenset())
    if not math.isclose(unrounded, answer, rel_tol=1e-9, abs_tol=1e-9):
        raise ValueError(f"the working of part '{part.name}' gives {unrounded}, not {answer}")
    every = frozenset(inexact)
    # One who carries another decimal can still land on the other side of a half.
    ends = [carry(every, more=1)[0]]
    for direction in (-1, 1):
        for chosen in (frozenset(), every):
            end, inexact = carry(chosen)
            # All 2^steps choices are too many. Errors nearly add, so each step is settled alone.
            for step in range(len(every)):
                other = chosen ^ {step}
                if inexact.get(step) and (carry(other)[0] - end) * direction > 0:
                    chosen, (end, inexact) = other, carry(other)
            ends.append(end)
    return max(abs(_round(end, part.places) - answer) for end in ends)


def _carry(
    working: Working, asked: int, chosen: frozenset[int], more: int = 0
) -> tuple[float, dict[int, bool]]:
    """The result with the `chosen` steps rounded, and for each step, whether rounding moves it."""
    inexact: dict[int, bool] = {}

    def step(value: Exact | float, places: int = 0) -> float:
        near = value if isinstance(value, float) else approximate(value)
        number, rounded = len(inexact), _round(near, max(asked, places) + more)
        inexact[number] = rounded != near
        return rounded if number in chosen else near

    return float(working(step)), inexact


@lru_cache(maxsize=4096)
def _round(value: float, places: int) -> float:
    units = math.floor(abs(value) * 10**places + 0.5 + _FLOAT_ERROR)
    return math.copysign(units / 10.0**places, value)
