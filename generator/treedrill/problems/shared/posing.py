"""Builds only the parts that a problem asks, for a type whose questions have needs of their own."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from treedrill.authoring import Choice, Number, Part, Settings, named, require
from treedrill.authoring.colleague import WRONG_LINE
from treedrill.problems.shared.asking import draw_ask
from treedrill.trees.exact import Exact

Builders = Mapping[str, Callable[[], Part]]


class _Parts(Sequence[Part]):
    """Each is built when it is first read, which a five-choice problem never does."""

    def __init__(self, build: Callable[[str], Part], names: Sequence[str]) -> None:
        self._build, self._names = build, names

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[Part]:
        return map(self._build, self._names)

    def __getitem__(self, at: Any) -> Any:
        return list(self)[at]


def posed(
    builders: Builders, usual: Sequence[str], ask: str
) -> tuple[Sequence[Part], Number | Choice]:
    """The free-response parts, and the five-choice one. An unusual `ask` is a further part."""
    require(ask in builders, f"one of the questions {', '.join(builders)}")
    build = cache(lambda name: builders[name]())
    names = [name for name in dict.fromkeys([*usual, ask]) if name != WRONG_LINE]
    return _Parts(build, names), named([build(ask)], ask)


def draw_further(
    settings: Settings[Any], usual: Collection[str], unsuited: Collection[str] = ()
) -> Any:
    """As `draw_ask`, but hard free response gains a part beyond the `usual` ones, if it can."""
    further = set(settings.level.asks) - {*usual, *unsuited, WRONG_LINE}
    gains = further and (settings.style, settings.difficulty) == ("free", "hard")
    return draw_ask(settings, {*usual, *unsuited} if gains else unsuited)


def is_friendly(value: Exact) -> bool:
    """Whether it is a fraction of middling size, so that all versions have to round alike."""
    return not value.is_Rational or (12 <= value.q <= 360 and 1000 % value.q != 0)


def block(count: int, size: int = 3) -> range:
    """Neighboring counts that include this one, which is as often at an end as in the middle."""
    return range(count - count % size, count - count % size + size)
