"""The one stage that turns a key and its mistakes into choices that cannot be guessed.

Before anything is drawn, an `Aim` fixes the key's letter, and its rank among the numbers. The stage
offers the likeliest mistake, and then the named mistakes that make the five numbers most alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Protocol, TypeVar

from treedrill.authoring import Choice, Number, Option, Redraw, Stream
from treedrill.dealing.likeness import draw_gaps, look, unlike_numbers
from treedrill.dealing.wrong import Wrong, likelier_first, named_mistakes, slips
from treedrill.trees.exact import Exact, approximate, exact
from treedrill.wording import numbers

SIZE = 5
MOST_OF_ONE_MISTAKE = 2
# What a flaw adds to the cost of a set of choices. One choice that stands out adds about 1.
_UNNAMED = 0.9
_UNWANTED = 20
_LIKELIEST_LEFT_OUT = 100
TOO_MANY_OF_ONE = 1000
# A gain as small as this comes of rounding.
_NO_BETTER = 1e-9
# A set that costs more than this is worth another draw.
POOR = 3.8


class _Named(Protocol):
    @property
    def mistake(self) -> str | None: ...


T = TypeVar("T", bound=_Named)


class Offered(NamedTuple):
    text: str
    right: bool
    mistake: str | None
    number: Exact | None = None
    option: Option | None = None


@dataclass(frozen=True)
class Offer:
    """`cost` is 0 at best."""

    choices: list[Offered]
    cost: float


@dataclass(frozen=True)
class Aim:
    rng: Stream

    def place(self, among: int, name: str = "place") -> int:
        return self.rng.place(among, name)


def offer_numbers(
    rng: Stream, aim: Aim, part: Number, margin: float, strict: bool, rising: bool = False
) -> Offer:
    """Five numbers. Unless `strict`, the nearest rank that can be had will do.

    If the likeliest mistake is always too large, the key is never the largest, and in rising order
    it would never be E. So the numbers are shuffled; or, if they must be `rising`, that mistake is
    left out when the key has to be E.
    """
    key = Wrong(exact(part.answer), approximate(part.answer), None)
    named = named_mistakes(part, margin, plausible=True)
    wanted, rising = aim.place(SIZE), rising or not named
    if not rising and wanted == (SIZE - 1 if named[0].near > key.near else 0):
        # The middle number is everybody's first guess, so it takes no more than its fifth.
        others = [rank for rank in range(SIZE) if rank not in (wanted, SIZE // 2)]
        wanted = others[aim.place(len(others), "instead")]

    def pool(side: int) -> list[Wrong]:
        if strict and wanted == (0 if side < 0 else SIZE - 1):
            return []
        mistakes = [wrong for wrong in named if (wrong.near - key.near) * side > 0]
        return [*likelier_first(rng, mistakes), *slips(rng, part, margin, named, side)]

    below, above = pool(-1), pool(1)
    rank = min(max(wanted, SIZE - 1 - len(above)), len(below))
    if len(below) + len(above) < SIZE - 1 or (strict and rank != wanted):
        raise Redraw("four wrong choices that leave the key's rank open")
    looks = {w.near: look(w.value, w.near, part.places) for w in (key, *below, *above)}
    blur = 10.0**-part.places if part.places else 1e-9
    gaps = draw_gaps(aim.rng.fork("gaps"), SIZE - 1)
    chosen, cost = _pick(
        [(below, rank), (above, SIZE - 1 - rank)],
        [wrong.mistake for wrong in named[: part.likeliest]],
        lambda wrong, enough: unlike_numbers(
            [looks[each.near] for each in (key, *wrong)], gaps, blur, enough
        ),
        _UNWANTED if part.prefer_named else _UNNAMED,
    )
    if rising:
        chosen = sorted([key, *chosen], key=lambda each: each.near)
    else:
        chosen = rng.shuffled(chosen)
        chosen.insert(aim.place(SIZE, "letter"), key)
    # Another draw may have its likeliest mistake on the other side.
    cost += _UNWANTED * (wanted != aim.place(SIZE))
    shown = max(looks[each.near].decimals for each in chosen)
    return Offer([_number(each, each is key, shown, part.percent) for each in chosen], cost)


def offer_options(
    rng: Stream, aim: Aim, part: Choice, text: Callable[[Option], str], five: bool
) -> Offer:
    """The right option and up to four others; with `five`, exactly four."""
    if part.whole:
        return _whole(aim, part, text)
    if sum(option.right for option in part.options) != 1:
        raise ValueError(f"part '{part.name}' must have exactly one right option")
    if len({option.id for option in part.options}) < len(part.options):
        raise ValueError(f"two options of part '{part.name}' have the same id")
    by_text: dict[str, Offered] = {}
    for option in sorted(part.options, key=lambda o: (not o.right, not o.last, not o.mistake)):
        words = text(option)
        by_text.setdefault(words, Offered(words, option.right, option.mistake, None, option))
    key, *wrong = by_text.values()
    if len(by_text) < (SIZE if five else 2) or (part.fixed and len(by_text) < len(part.options)):
        raise Redraw("enough choices that differ")
    if part.fixed:
        return Offer(sorted(by_text.values(), key=lambda c: part.options.index(c.option)), 0)
    last = [choice for choice in (key, *wrong) if choice.option and choice.option.last]
    named = [choice for choice in wrong if choice.mistake and choice not in last]
    others = [choice for choice in wrong if not choice.mistake and choice not in last]
    placed = [] if key in last else [key]
    count = min(SIZE, len(by_text)) - len(last) - len(placed)
    chosen, cost = _pick(
        [([*rng.shuffled(named), *rng.shuffled(others)], count)],
        [choice.mistake for choice in named[:1]],
    )
    chosen, place = rng.shuffled(chosen), aim.place(count + 1)
    return Offer([*chosen[:place], *placed, *chosen[place:], *last], cost)


def _whole(aim: Aim, part: Choice, text: Callable[[Option], str]) -> Offer:
    options = list(part.options)
    if not part.fixed:
        options.sort(key=lambda each: (each.last, b"" if each.last else aim.rng.rank(each.id)))
    return Offer([Offered(text(each), each.right, each.mistake, None, each) for each in options], 0)


def _pick(
    pools: Sequence[tuple[list[T], int]],
    likeliest: Sequence[str | None],
    unlike: Callable[[list[T], float], float] = lambda chosen, enough: 0,
    unnamed: float = _UNNAMED,
) -> tuple[list[T], float]:
    """So many from each pool, and their cost. It starts with the first, and tries each exchange."""

    def flaws(chosen: list[T]) -> float:
        names = [each.mistake for each in chosen if each.mistake]
        cost = unnamed * (len(chosen) - len(names))
        for rank, name in enumerate(likeliest, 1):
            if name not in names:
                cost += _LIKELIEST_LEFT_OUT / rank
        if len(names) - len(set(names)) >= MOST_OF_ONE_MISTAKE:
            cost += TOO_MANY_OF_ONE * max(0, max(map(names.count, names)) - MOST_OF_ONE_MISTAKE)
        return cost

    chosen: list[T] = []
    sources: list[list[T]] = []
    for pool, count in pools:
        chosen += pool[:count]
        sources += [pool] * count
    lowest = flaws(chosen) + unlike(chosen, inf)
    for place, pool in enumerate(sources) if lowest else ():
        for other in pool:
            if id(other) in map(id, chosen):
                continue
            trial = [*chosen[:place], other, *chosen[place + 1 :]]
            if (cost := flaws(trial)) < lowest:
                cost += unlike(trial, lowest - cost)
            if cost < lowest - _NO_BETTER:
                chosen, lowest = trial, cost
    return chosen, lowest


def _number(wrong: Wrong, right: bool, places: int, percent: bool) -> Offered:
    digits = numbers.fixed(wrong.value, places).plain()
    return Offered(f"{digits}%" if percent else f"{digits}", right, wrong.mistake, wrong.value)
