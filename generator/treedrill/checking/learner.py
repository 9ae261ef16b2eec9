"""A guesser that learns where a type's key tends to hide, from the look of the choices alone.

It is a conditional logit model. It sees no stem and knows no words, so what it learns is never
the subject. Each draw is guessed by a model that was trained on other draws only.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from treedrill.checking.guessing import Seen, relation

Looks = tuple[tuple[str, ...], ...]
_FOLDS = 2
_PASSES = 2
_RATE = 0.3


def looks(choices: Sequence[Seen], costs: dict[str, Sequence[float]]) -> Looks:
    """Each choice's features. `costs` are the blind strategies' measures of the choices."""
    values = [choice.value for choice in choices if choice.value is not None]
    numeric = len(values) == len(choices)
    found = []
    for place in range(len(choices)):
        own = [f"letter {place}"]
        for name, cost in costs.items():
            below, tied = sum(other < cost[place] for other in cost), cost.count(cost[place])
            own += [f"{name} {below} {tied}"] if tied < len(choices) else []
        own += _number_looks(values, place, choices[0].blur) if numeric else []
        # Interned, so that ten thousand draws hold and send one copy of each.
        found.append(tuple(sys.intern(f"{numeric} {feature}") for feature in own))
    return tuple(found)


def _number_looks(values: Sequence[float], place: int, blur: float) -> Iterator[str]:
    value, others = values[place], [*values[:place], *values[place + 1 :]]
    yield f"rank {sum(other < value for other in others)}"
    for other in others:
        if related := relation(value, other, blur):
            yield related
    if any(abs(a + b - value) <= 3 * blur for a, b in combinations(others, 2)):
        yield "a sum of two"
    if any(abs(abs(a - b) - value) <= 3 * blur for a, b in combinations(others, 2)):
        yield "a difference of two"
    if any(abs((a + b) / 2 - value) <= 2 * blur for a, b in combinations(others, 2)):
        yield "midway between two"


def learned_chances(draws: Sequence[tuple[Looks, int]]) -> list[float]:
    """For each draw's looks and key, the chance that the guesser picks the key."""
    found = [0.0] * len(draws)
    for fold in range(_FOLDS):
        start, end = (len(draws) * edge // _FOLDS for edge in (fold, fold + 1))
        weights = _train([*draws[:start], *draws[end:]])
        for index in range(start, end):
            choices, key = draws[index]
            scores = [sum(map(weights.__getitem__, own)) for own in choices]
            found[index] = (scores[key] == max(scores)) / scores.count(max(scores))
    return found


def _train(draws: Sequence[tuple[Looks, int]]) -> dict[str, float]:
    """By AdaGrad, which needs no tuning to how often a feature is seen."""
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 1.0)
    for choices, key in list(draws) * _PASSES:
        odds = [math.exp(sum(map(weights.__getitem__, own))) for own in choices]
        whole = sum(odds)
        for place, own in enumerate(choices):
            error = (place == key) - odds[place] / whole
            for feature in own:
                squares[feature] += error * error
                weights[feature] += _RATE * error / math.sqrt(squares[feature])
    return weights
