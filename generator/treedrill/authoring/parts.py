"""The parts of a problem, with their exact answers and their named mistakes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from treedrill.authoring.givens import require
from treedrill.trees.exact import Exact, approximate

# A mistake's name, and the value or values that it leads to; None where it leads to none.
Mistakes = Mapping[str, Exact | float | Sequence[Exact | float] | None]


class Rounding(Protocol):
    """Marks a step that a student may round: to the places asked for, or to `places` if more."""

    def __call__(self, value: Exact | float, places: int = 0, /) -> float: ...


# The answer worked out again in floats, as in `lambda r: r(left.sse) + r(right.sse)`.
Working = Callable[[Rounding], float]
# For an earlier part's name, what is right after each wrong answer to it: a table from its
# numbers or option ids, or a function of its number. A function may take several parts' numbers,
# and may be given as the record's text of it.
Follows = Mapping[Any, Mapping[Any, Any] | Callable[..., Exact] | str]


class Later(Mapping[str, Any]):
    """Mistakes that are worked out only if their part is asked, as few are in five choices."""

    def __init__(self, work_out: Callable[[], Mistakes]) -> None:
        self._work_out = work_out

    @cached_property
    def _found(self) -> Mistakes:
        return self._work_out()

    def __getitem__(self, name: str) -> Any:
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


@dataclass(frozen=True)
class Number:
    """A numeric answer, asked for to `places` decimals. With `places=0` it is an exact count.

    `mistakes` lists the likeliest first. `ties` are other right answers. A wrong choice is a
    mistake, or else a slip: one of `among` if the answer comes from a closed set, or a made-up
    value. Either way it lies from `low` to `high`. With `percent`, all of these are percentages.

    An answer that takes more than one inexact step needs its `working`, which sets the tolerance.
    That is never less than `tolerance`. With `prefer_named`, no slip takes the place of a mistake
    for its looks alone. The first mistake is always offered, and the first `likeliest` where they
    can be.
    Values that the stem has `ruled_out` are never offered.
    """

    name: str
    answer: Exact
    mistakes: Mistakes = field(default_factory=dict)
    places: int = 2
    ties: Sequence[Exact] = ()
    among: Sequence[Exact] = ()
    low: Exact | None = 0
    high: Exact | None = None
    percent: bool = False
    weight: float = 1
    room: int = 3
    percentage_points: bool = False
    working: Working | None = None
    follows: Follows = field(default_factory=dict)
    conventions: Sequence[str] = ()
    tolerance: float = 0
    prefer_named: bool = False
    likeliest: int = 1
    ruled_out: Sequence[Exact] = ()


@dataclass(frozen=True)
class Option:
    """One thing to choose. `id` tells it from the others; the template words `value`.

    An option marked `last`, such as "none of these", is always offered, in the last place.
    """

    id: str
    value: Any = None
    right: bool = False
    mistake: str | None = None
    last: bool = False


@dataclass(frozen=True)
class Choice:
    """Exactly one option is right. Up to five are offered; if `fixed`, all, in this order.

    If `whole`, all are offered, however many or few. With `select_all`, several may be right.
    """

    name: str
    options: Sequence[Option]
    fixed: bool = False
    weight: float = 1
    room: int = 0
    follows: Follows = field(default_factory=dict)
    conventions: Sequence[str] = ()
    whole: bool = False
    select_all: bool = False

    @staticmethod
    def of(
        name: str,
        values: Iterable[Any],
        right: object,
        why: Callable[[Any], str | None] = lambda _: None,
        key: Callable[[Any], str] = str,
        **how: Any,
    ) -> "Choice":
        """A choice among `values`. `why` names a wrong one's mistake, and `key` spells an id."""
        options = [Option(key(v), v, v == right, None if v == right else why(v)) for v in values]
        return Choice(name, options, **how)

    @staticmethod
    def judged(name: str, options: Iterable[tuple[Any, Any, str | None]], **how: Any) -> "Choice":
        """A choice of (id, value, mistake), in which the one option with no mistake is right."""
        built = [Option(str(key), value, not why, why or None) for key, value, why in options]
        require(sum(option.right for option in built) == 1, "exactly one right choice")
        return Choice(name, built, **how)

    @staticmethod
    def against(name: str, right: object, wrong: Iterable[tuple[str, object]]) -> "Choice":
        """The right value among wrong ones, each of which comes after the name of its mistake."""
        others = [Option(f"{m}-{k}", value, mistake=m) for k, (m, value) in enumerate(wrong)]
        return Choice(name, [Option("right", right, right=True), *others])


@dataclass(frozen=True)
class Explain:
    """A written answer. The template holds its model answer and the points that earn marks."""

    name: str
    weight: float = 1
    room: int = 4
    conventions: Sequence[str] = ()
    # The points of each line of the rubric, if they have their own.
    rubric: tuple[float, ...] = ()


Part = Number | Choice | Explain


def carried(mistakes: Mistakes, rule: Callable[[Any], Any]) -> dict[str, Any]:
    """Where each mistake leads, if the next step takes its wrong values through `rule`."""
    found = {name: v if isinstance(v, Sequence) else [v] for name, v in mistakes.items()}
    return {name: [rule(v) for v in each if v is not None] for name, each in found.items()}


def clear_of_rounding(value: Exact, places: int) -> bool:
    """Whether steps printed with two more decimals are sure to round to the same answer."""
    return abs(abs(approximate(value)) * 10.0**places % 1 - 0.5) > 0.06
