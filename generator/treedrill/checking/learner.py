"""Guessers that learn where a type's key tends to hide, from the look of the choices alone.

They see no stem and know no words, so what they learn is never the subject. Each draw is guessed
after learning from other draws only.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations
from typing import Any

from treedrill.checking.guessing import Seen, relation

Looks = Sequence[tuple[str, ...]]
# The cues of each choice, and the key's place.
Draw = tuple[Looks, int]
Scorer = Callable[[Sequence[str]], Any]
_CUES = 2
# More draws than these no longer change which cues are best.
_ENOUGH = 2000
_RATE = 0.3


def looks(choices: Sequence[Seen], costs: dict[str, Sequence[float]]) -> Looks:
    """Each choice's cues. `costs` are the blind strategies' measures of the choices."""
    values = [choice.value for choice in choices if choice.value is not None]
    numeric = len(values) == len(choices)
    kind = "number" if numeric else "text"
    found = []
    for place in range(len(choices)):
        own = [f"in place {place + 1}"]
        for name, cost in costs.items():
            if max(cost) > min(cost):
                own.append(f"ranked {sorted(cost).index(cost[place]) + 1} for {name}")
                own += [f"last for {name}"] if cost[place] == max(cost) else []
        own += dict.fromkeys(_number_cues(values, place, choices[0].blur)) if numeric else ()
        # Interned, so that ten thousand draws hold and send one copy of each.
        found.append(tuple(sys.intern(f"a {kind} {cue}") for cue in own))
    return found


def _number_cues(values: Sequence[float], place: int, blur: float) -> Iterator[str]:
    value, others = values[place], [*values[:place], *values[place + 1 :]]
    yield f"ranked {sorted(values).index(value) + 1} by size"
    for other in others:
        if related := relation(value, other, blur):
            yield f"that is a {related} of another"
    for a, b in combinations(others, 2):
        if abs(a + b - value) <= 3 * blur:
            yield "that is the sum of two"
        if abs(abs(a - b) - value) <= 3 * blur:
            yield "that is the difference of two"
        if abs((a + b) / 2 - value) <= 2 * blur:
            yield "midway between two"


def learned_chances(
    draws: Sequence[Draw], learn: Callable[[Sequence[Draw]], Scorer]
) -> list[float]:
    """For each draw, the chance of picking its key after learning from the other half."""
    found, middle = [], len(draws) // 2
    for taught, tested in ((draws[middle:], draws[:middle]), (draws[:middle], draws[middle:])):
        score = learn(taught)
        for choices, key in tested:
            scores = list(map(score, choices))
            found.append((scores[key] == max(scores)) / scores.count(max(scores)))
    return found


def best_cues(draws: Sequence[Draw]) -> list[tuple[str, bool]]:
    """The cues that help most, in turn, and whether to keep the choices with each or drop them."""
    cues = []
    left = [(choices, choices[key]) for choices, key in draws[:_ENOUGH]]
    for _ in range(_CUES):
        if not (gains := _gains(left)):
            break
        cue, keep = max(gains, key=gains.__getitem__)
        cues.append((cue, keep))
        left = [(_narrowed(choices, cue, keep), key) for choices, key in left]
        left = [(choices, key) for choices, key in left if key in choices]
    return cues


def _gains(left: Sequence[tuple[Looks, tuple[str, ...]]]) -> dict[tuple[str, bool], float]:
    """How many more keys a random pick finds after keeping, or dropping, the choices with a cue."""
    gains: dict[tuple[str, bool], float] = defaultdict(float)
    for choices, key in left:
        size = len(choices)
        for cue, count in Counter(chain(*choices)).items():
            if count < size:
                gains[cue, True] += (cue in key) / count - 1 / size
                gains[cue, False] += (cue not in key) / (size - count) - 1 / size
    return gains


def _narrowed(choices: Looks, cue: str, keep: bool) -> Looks:
    return [choice for choice in choices if (cue in choice) == keep] or choices


def by_cues(draws: Sequence[Draw]) -> Scorer:
    """A rule that a person could learn and use in an exam."""
    cues = best_cues(draws)
    return lambda choice: [(cue in choice) == keep for cue, keep in cues]


def by_model(draws: Sequence[Draw]) -> Scorer:
    """A conditional logit model of all the cues, fitted by one pass of AdaGrad."""
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 1.0)

    def score(choice: Sequence[str]) -> float:
        return sum(map(weights.__getitem__, choice))

    for choices, key in draws:
        odds = [math.exp(score(choice)) for choice in choices]
        whole = sum(odds)
        for place, choice in enumerate(choices):
            error = (place == key) - odds[place] / whole
            for cue in choice:
                squares[cue] += error * error
                weights[cue] += _RATE * error / math.sqrt(squares[cue])
    return score
