"""The one stage that turns a key and its mistakes into choices that cannot be guessed.

Before anything is drawn, an `Aim` fixes the key's rank and which blind strategies may find it,
each with the chance of a plain guess. The stage then looks for wrong choices that meet the aim
and are named mistakes as often as may be.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from treedrill.authoring import Choice, Number, Option, Redraw, Stream
from treedrill.dealing.guessing import Seen, chances, seen
from treedrill.dealing.wrong import Wrong, named_mistakes, slips
from treedrill.trees.exact import Exact, approximate, exact
from treedrill.wording import numbers

T = TypeVar("T")
SIZE = 5
_TRIES = 14
# Only the three middle ranks can be nearest the mean, so that strategy is let through more often.
_LET_THROUGH = {"nearest the mean": 0.34}


class Offered(NamedTuple):
    seen: Seen
    right: bool
    mistake: str | None
    number: Exact | None = None
    option: Option | None = None


@dataclass(frozen=True)
class Offer:
    """`cost` is 0 at best. Each unnamed choice adds 1, and so, roughly, does each missed aim."""

    choices: list[Offered]
    cost: float


@dataclass(frozen=True)
class Aim:
    rng: Stream

    def _chance(self, name: str) -> float:
        return int.from_bytes(self.rng.rank(name)[:6]) / 2**48

    def place(self, among: int) -> int:
        return int(self._chance("place") * among)

    def cost(self, choices: Sequence[Offered]) -> float:
        key = next(place for place, choice in enumerate(choices) if choice.right)
        cost = float(sum(not choice.right and not choice.mistake for choice in choices))
        for strategy, chance in chances([choice.seen for choice in choices], key).items():
            if self._chance(strategy) < _LET_THROUGH.get(strategy, 0.2):
                cost += 0.05 * (chance == 0)
            else:
                cost += 2 * max(0.0, chance - 1 / len(choices))
        return cost


def offer_numbers(rng: Stream, aim: Aim, part: Number, margin: float, strict: bool) -> Offer:
    """Five numbers in rising order. Unless `strict`, the nearest rank that can be had will do."""
    key = Wrong(exact(part.answer), approximate(part.answer), None)
    named = named_mistakes(part, margin, plausible=True)
    sides = [[w for w in named if (w.near - key.near) * side > 0] for side in (-1, 1)]
    spare = [slips(rng, part, margin, named, side) for side in (-1, 1)]
    below, above = (len(mistakes) + len(more) for mistakes, more in zip(sides, spare, strict=True))
    rank = min(max(aim.place(SIZE), SIZE - 1 - above), below)
    if below + above < SIZE - 1 or (strict and rank != aim.place(SIZE)):
        raise Redraw("four wrong choices that leave the key's rank open")
    wanted = (rank, SIZE - 1 - rank)
    printed: dict[tuple[float, int], Offered] = {}

    def propose(attempt: int) -> list[Offered]:
        chosen = [key]
        swapped = rng.integer(0, 1) if attempt >= _TRIES // 2 else None
        for side, count in enumerate(wanted):
            chosen += _pick(rng, sides[side], spare[side], count, side == swapped)
        shown = max(_places(wrong.value, part.places) for wrong in chosen)
        for wrong in chosen:
            if (wrong.near, shown) not in printed:
                printed[wrong.near, shown] = _number(wrong, wrong is key, shown, part.percent)
        return [printed[near, shown] for near in sorted(wrong.near for wrong in chosen)]

    fewest = sum(max(0, count - len(side)) for count, side in zip(wanted, sides, strict=True))
    return _cheapest(aim, propose, fewest)


def offer_options(
    rng: Stream, aim: Aim, part: Choice, text: Callable[[Option], str], five: bool
) -> Offer:
    """The right option and up to four others; with `five`, exactly four."""
    if sum(option.right for option in part.options) != 1:
        raise ValueError(f"part '{part.name}' must have exactly one right option")
    if len({option.id for option in part.options}) < len(part.options):
        raise ValueError(f"two options of part '{part.name}' have the same id")
    by_text: dict[str, Offered] = {}
    for option in sorted(part.options, key=lambda o: (not o.right, not o.last, not o.mistake)):
        words = text(option)
        by_text.setdefault(words, Offered(seen(words), option.right, option.mistake, None, option))
    key, *wrong = by_text.values()
    if len(by_text) < (SIZE if five else 2) or (part.fixed and len(by_text) < len(part.options)):
        raise Redraw("enough choices that differ")
    if part.fixed:
        return Offer(sorted(by_text.values(), key=lambda c: part.options.index(c.option)), 0)
    last = [choice for choice in (key, *wrong) if choice.option and choice.option.last]
    named = [choice for choice in wrong if choice.mistake and choice not in last]
    others = [choice for choice in wrong if not choice.mistake and choice not in last]
    count = min(SIZE, len(by_text)) - len(last) - (key not in last)

    def propose(attempt: int) -> list[Offered]:
        chosen = rng.shuffled(_pick(rng, named, others, count, attempt >= _TRIES // 2))
        if key not in last:
            chosen.insert(aim.place(count + 1), key)
        return chosen + last

    return _cheapest(aim, propose, max(0, count - len(named)))


def _pick(rng: Stream, named: list[T], unnamed: list[T], count: int, swap: bool) -> list[T]:
    """`count` items, named ones as far as they go, or with `swap` one fewer of those.

    The earlier a mistake is listed, the more often it is offered.
    """
    take = max(min(count, len(named)) - swap, count - len(unnamed), 0)
    places = sorted(range(len(named)), key=lambda place: rng.random() * (place + 1))
    return [named[place] for place in places[:take]] + rng.sample(unnamed, count - take)


def _cheapest(aim: Aim, propose: Callable[[int], list[Offered]], fewest: int) -> Offer:
    best = Offer([], math.inf)
    for attempt in range(_TRIES):
        choices = propose(attempt)
        if (cost := aim.cost(choices)) < best.cost:
            best = Offer(choices, cost)
        if best.cost < fewest + (0.04 if attempt < 2 else 0.3):
            break
    return best


def _places(value: Exact, most: int) -> int:
    return next((places for places in range(most) if numbers.is_exact(value, places)), most)


def _number(wrong: Wrong, right: bool, places: int, percent: bool) -> Offered:
    text = f"{numbers.fixed(wrong.value, places).plain()}{'%' * percent}"
    denominator = wrong.value.q if wrong.value.is_Rational else math.inf
    return Offered(seen(text, wrong.near, denominator), right, wrong.mistake, wrong.value)
