"""A hand-sized table, as givens hold it, and a course's own data to sample one from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring.givens import Data


class Column(Data, frozen=True):
    """Numbers in `values`, or classes in `labels`. `note` says how the values were rounded."""

    name: str
    values: tuple[Rational, ...] = ()
    labels: tuple[str, ...] = ()
    unit: str = ""
    note: str = ""

    @property
    def cells(self) -> tuple[Rational, ...] | tuple[str, ...]:
        return self.values or self.labels

    @property
    def classes(self) -> list[str]:
        return sorted(set(self.labels))

    def take(self, rows: Sequence[int]) -> Self:
        if self.labels:
            return replace(self, labels=tuple(self.labels[row] for row in rows))
        return replace(self, values=tuple(self.values[row] for row in rows))


class Sample(Data, frozen=True):
    """`story` is an opening sentence. A row stands for one `noun`, whose plural is `nouns`."""

    predictors: tuple[Column, ...]
    response: Column
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"

    def __post_init__(self) -> None:
        if not self.predictors or any(len(c.cells) != self.rows for c in self.predictors):
            raise ValueError("every predictor needs one value for each response")

    @property
    def rows(self) -> int:
        return len(self.response.cells)

    @property
    def x(self) -> tuple[Rational, ...]:
        """The first predictor's values."""
        return self.predictors[0].values

    @property
    def y(self) -> tuple[Rational, ...] | tuple[str, ...]:
        return self.response.cells

    def take(self, rows: Sequence[int]) -> Self:
        """These rows, in this order."""
        predictors = tuple(column.take(rows) for column in self.predictors)
        return replace(self, predictors=predictors, response=self.response.take(rows))

    def in_order(self) -> Self:
        """Sorted by the first predictor."""
        return self.take(sorted(range(self.rows), key=self.x.__getitem__))


@dataclass(frozen=True)
class OwnData:
    """A data file's complete rows. `name` is the file's, without its folder.

    `unsuited` holds each (type, case, difficulty) for which these rows give no fair problem.
    A numeric response is one class in `rows_by_class`. `distinct` counts each predictor's values.
    """

    name: str
    predictors: tuple[Column, ...]
    response: Column
    unsuited: frozenset[tuple[str, str, str]] = frozenset()
    rows_by_class: list[list[int]] = field(init=False, repr=False)
    distinct: list[int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # Not lazily: another thread pickles this for the workers while draws are being made.
        found: dict[str, list[int]] = {}
        for row, label in enumerate(self.response.labels or [""] * len(self.response.values)):
            found.setdefault(label, []).append(row)
        object.__setattr__(self, "rows_by_class", list(found.values()))
        object.__setattr__(self, "distinct", [len(set(c.cells)) for c in self.predictors])

    @property
    def kind(self) -> str:
        """What the response holds, in the words of a type's `own_data`."""
        return "classes" if self.response.labels else "numbers"
