"""Random streams that are the same on every Python and operating system."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Stream:
    """A stream named by a path, such as (seed, version, slot). Other paths are independent.

    Python keeps only `Random.random` stable between releases, so all else is built on it.
    """

    def __init__(self, *path: str | int) -> None:
        self._path = path
        self._digest = sha256(json.dumps(path).encode()).digest()

    @cached_property
    def random(self) -> Callable[[], float]:
        """Seeding is slow, and many a stream is only forked."""
        return Random(int.from_bytes(self._digest)).random

    def fork(self, *names: str | int) -> "Stream":
        """The stream at a longer path. It starts afresh, whatever was drawn from this one."""
        return Stream(*self._path, *names)

    def rank(self, name: str) -> bytes:
        """A sort key that puts names in a random order, which adding a name does not disturb."""
        return sha256(self._digest + name.encode()).digest()

    def place(self, among: int, name: str = "place") -> int:
        """From 0 to `among` − 1, and the same for a name whatever has been drawn."""
        return int(int.from_bytes(self.rank(name)[:6]) / 2**48 * among)

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"there is no whole number from {low} to {high}")
        return low + int(self.random() * int(high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` different items, in random order."""
        pool = list(items)
        for place in range(count):
            other = self.integer(place, len(pool) - 1)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.sample(pool, len(pool))

    def composition(self, total: int, parts: int, least: int = 1) -> list[int]:
        """`parts` whole numbers of at least `least` that add up to `total`."""
        slots = total - parts * (least - 1)
        cuts = [0, *sorted(self.sample(range(1, slots), parts - 1)), slots]
        return [cuts[place + 1] - cuts[place] + least - 1 for place in range(parts)]
