"""What `solve` returns: which parts each style asks, and what the template is told."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from treedrill.authoring.colleague import WRONG_LINE, wrong_line
from treedrill.authoring.columns import Sample
from treedrill.authoring.givens import require
from treedrill.authoring.parts import Choice, Explain, Later, Number, Part
from treedrill.expressions.transforms import Transform
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact

# By name, each part or a function that builds it. That is called only if the part is asked.
Builders = Mapping[str, Part | Callable[[], Part]]
Lines = Sequence[Number | Choice]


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

    @staticmethod
    def posed(
        given: Any,
        parts: Sequence[Part] | Builders,
        values: dict[str, Any],
        conventions: Sequence[str] = (),
        work: Mapping[str, int] | None = None,
        sweep: Sweep | None = None,
        *,
        usual: Sequence[str] | None = None,
        alone: Mapping[str, Callable[[], Number | Choice]] | None = None,
        lines: Lines | Callable[[], Lines] = (),
        ask: str = "",
    ) -> "Solution":
        """The problem whose five-choice part is named by `ask`, or else by `given.ask`.

        Free response has all the `parts`, or if some are `usual`: those, the one that is asked,
        and any written ones. It never has those that are asked `alone`, or a colleague's `lines`.
        """
        ask = ask or given.ask
        listed = parts if isinstance(parts, Mapping) else {part.name: part for part in parts}
        build = cache(lambda name: part() if callable(part := listed[name]) else part)
        written = [name for name, part in listed.items() if isinstance(part, Explain)]
        singles: dict[str, Callable[[], Any]]
        singles = {name: partial(build, name) for name in listed if name not in written}
        singles |= alone or {}
        if lines:
            singles[WRONG_LINE] = lambda: wrong_line(given, lines() if callable(lines) else lines)
        require(ask in singles, f"one of the questions that it can answer, such as {min(singles)}")
        names = listed if usual is None else dict.fromkeys([*usual, ask, *written])
        free, single = _Parts(build, [name for name in names if name in listed]), singles[ask]()
        answers = Later(lambda: {p.name: p.answer for p in free if isinstance(p, Number)})
        # Not a copy, since a part may add to the values when it is built.
        shown = ChainMap(values, {"single": single, "answers": answers})
        return Solution(free, single, shown, conventions, work or {}, sweep)


def named(parts: Sequence[Part], name: str) -> Number | Choice:
    """The part called `name`, to be asked as the five-choice problem."""
    return next(part for part in parts if part.name == name and not isinstance(part, Explain))
