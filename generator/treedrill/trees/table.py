"""A table of observations: named predictor columns and one response."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from treedrill.trees.exact import Exact, picked

# A cell is an exact number, or text: a category's level or a class label.
Cell = Exact | int | str
Row = Mapping[str, Cell]


@dataclass(frozen=True)
class Table:
    """`Table({"age": [20, 30], "car": ["van", "bus"]}, ["lapse", "stay"])`.

    A column of text is categorical. Ties between predictors go to the earlier one.
    `class_order` sets the order of class counts, which is otherwise alphabetical.
    """

    predictors: Mapping[str, Sequence[Cell]]
    response: Sequence[Any]
    class_order: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if any(len(column) != len(self) for column in self.predictors.values()):
            raise ValueError("every predictor needs one value for each response")

    def __len__(self) -> int:
        return len(self.response)

    @cached_property
    def classes(self) -> tuple[Any, ...]:
        """The response's distinct labels."""
        return self.class_order or tuple(sorted(set(self.response)))

    def is_categorical(self, predictor: str) -> bool:
        return isinstance(self.predictors[predictor][0], str)

    def row(self, index: int) -> Row:
        """One observation's predictor values, as a tree reads them."""
        return {name: column[index] for name, column in self.predictors.items()}

    def responses(self, rows: Iterable[int]) -> list[Any]:
        return [self.response[row] for row in rows]

    def counts(self, rows: Iterable[int] | None = None) -> tuple[int, ...]:
        """How many of the rows (by default, all) are in each of `classes`."""
        found = Counter(self.response if rows is None else self.responses(rows))
        return tuple(found[label] for label in self.classes)

    def take(self, rows: Sequence[int]) -> "Table":
        """The table of those rows, which may repeat, as in a bootstrap sample."""
        columns = {name: picked(column, rows) for name, column in self.predictors.items()}
        return replace(self, predictors=columns, response=picked(self.response, rows))

    def transformed(self, predictor: str, transform: Callable[[Exact], Exact]) -> "Table":
        """The table with one predictor on a new scale, under its old name."""
        column = [transform(value) for value in self.predictors[predictor]]
        return replace(self, predictors={**self.predictors, predictor: column})
