"""What `solve` returns: the parts of a problem, their exact answers and their named mistakes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from treedrill.authoring.columns import Sample
from treedrill.expressions.transforms import Transform
from treedrill.trees.criteria import Criterion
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
    for its looks alone. The first `likeliest` mistakes are offered wherever the key's rank allows.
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


@dataclass(frozen=True)
class Sweep:
    """A table along whose first predictor the practice page lets a student move the threshold.

    A second plot shows the `transform` of that predictor, or the new `responses`.
    `point` is the x of a new observation, to be sent down each split.
    """

    sample: Sample
    transform: Transform | None = None
    criterion: Criterion = "sse"
    min_leaf: int = 1
    responses: Sequence[Exact] = ()
    point: Exact | None = None


@dataclass(frozen=True)
class Solution:
    """`parts` make the free-response problem, and `single` is the five-choice one.

    `values` go to the template. `conventions` names those on which every answer turns; a
    part names those on which only its own does.
    `work` counts what the student has to get through, such as rows and candidates.
    """

    parts: Sequence[Part]
    single: Number | Choice
    values: Mapping[str, Any] = field(default_factory=dict)
    conventions: Sequence[str] = ()
    work: Mapping[str, int] = field(default_factory=dict)
    sweep: Sweep | None = None


def named(parts: Sequence[Part], name: str) -> Number | Choice:
    """The part called `name`, to be asked as the five-choice problem."""
    return next(part for part in parts if part.name == name and not isinstance(part, Explain))


def clear_of_rounding(value: Exact, places: int) -> bool:
    """Whether steps printed with two more decimals are sure to round to the same answer."""
    return abs(abs(approximate(value)) * 10.0**places % 1 - 0.5) > 0.06
