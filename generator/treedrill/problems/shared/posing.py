"""Builds only the parts that a problem asks, for a type whose questions have needs of their own."""

from collections.abc import Callable, Mapping, Sequence

from treedrill.authoring import Choice, Number, Part, require
from treedrill.authoring.colleague import WRONG_LINE
from treedrill.trees.exact import Exact

Builders = Mapping[str, Callable[[], Number | Choice]]


def posed(builders: Builders, usual: Sequence[str], ask: str) -> tuple[list[Part], Number | Choice]:
    """The free-response parts, and the five-choice one. An unusual `ask` is a further part."""
    require(ask in builders, f"one of the questions {', '.join(builders)}")
    built = {name: builders[name]() for name in dict.fromkeys([*usual, ask])}
    return [part for name, part in built.items() if name != WRONG_LINE], built[ask]


def is_friendly(value: Exact) -> bool:
    """Whether it is a fraction of middling size, so that all versions have to round alike."""
    return not value.is_Rational or (12 <= value.q <= 360 and 1000 % value.q != 0)


def block(count: int, size: int = 3) -> range:
    """Neighboring counts that include this one, which is as often at an end as in the middle."""
    return range(count - count % size, count - count % size + size)
