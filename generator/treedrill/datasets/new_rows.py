"""Rows for a tree to predict: those of a second file, or those whose response is `?`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from treedrill.errors import InputError
from treedrill.expressions.transforms import ExpressionError, Transform
from treedrill.reading import Column, Reading, read_sheet
from treedrill.reading.cells import quoted
from treedrill.reading.numerals import MULTIPLES
from treedrill.trees.exact import ratio
from treedrill.trees.table import Cell, Table


@dataclass(frozen=True)
class NewRow:
    """`values` are on the tree's scales, and None where missing; `written` are the file's cells.

    `actual` is the row's class, if its file gives one.
    """

    source: str
    number: int
    values: Mapping[str, Cell | None]
    written: Mapping[str, str]
    actual: str | None = None


def rows_at(
    columns: Mapping[str, Column],
    positions: Sequence[int],
    table: Table,
    transforms: Mapping[str, Transform],
) -> list[NewRow]:
    """Some rows of these columns, each read as the table's predictor of that name was."""
    if not positions:
        return []
    values = {
        name: _labels(column, positions, table.predictors[name])
        if table.is_categorical(name)
        else _numbers(column, positions, transforms.get(name))
        for name, column in columns.items()
    }
    first = next(iter(columns.values()))
    return [
        NewRow(
            first.source,
            first.rows[at],
            {name: cells[k] for name, cells in values.items()},
            {name: str(column.cells[at]) for name, column in columns.items()},
        )
        for k, at in enumerate(positions)
    ]


def read_new_rows(
    path: Path | str,
    reading: Reading,
    table: Table,
    *,
    needed: Sequence[str],
    response: str,
    transforms: Mapping[str, Transform],
    multiples: Mapping[str, str],
) -> tuple[list[NewRow], list[str]]:
    """A second file's rows, and the notes on reading it. It must have the `needed` predictors."""
    sheet = read_sheet(path, table.predictors, reading=reading)
    columns = {name: sheet.column(name) for name in needed or list(table.predictors)[:1]}
    notes = list(sheet.notes)
    for name, column in columns.items():
        if not table.is_categorical(name):
            _refuse_bare_amounts(column, multiples.get(name, ""))
            notes += [f"{sheet.source}: {guess}" for guess in column.guesses()]
    everyone = range(len(sheet.rows))
    rows = rows_at(columns, everyone, table, transforms)
    if isinstance(table.response[0], str) and (known := sheet.find(response)):
        classes = _labels(known, everyone, table.classes)
        rows = [replace(row, actual=actual) for row, actual in zip(rows, classes, strict=True)]
    return rows, notes


def _refuse_bare_amounts(column: Column, multiple: str) -> None:
    for at, value in enumerate(column.numbers() if multiple else ()):
        if value and abs(value) < MULTIPLES[multiple] and column.cells[at][-1].isdigit():
            raise InputError(
                f"{column.place(at)}: {quoted(column.cells[at])} has no {multiple}, though every "
                f"value that the tree was grown on has. Write it with {multiple}."
            )


def _labels(column: Column, positions: Sequence[int], known: Sequence[Cell]) -> list[str | None]:
    """In the table's own spelling, where only one of its levels could be meant."""
    spellings: dict[str, list[str]] = {}
    for level in map(str, dict.fromkeys(known)):
        spellings.setdefault(level.casefold(), []).append(level)

    def spelled(label: str | None) -> str | None:
        alike = spellings.get((label or "").casefold(), [])
        return alike[0] if len(alike) == 1 and not column.reading.keep_case else label

    labels = column.labels()
    return [spelled(labels[at]) for at in positions]


def _numbers(column: Column, positions: Sequence[int], transform: Transform | None) -> list[Cell]:
    numbers, values = column.numbers(), []
    for at in positions:
        number = numbers[at]
        value = None if number is None else ratio(*number.as_integer_ratio())
        try:
            values.append(transform(value) if transform and value is not None else value)
        except ExpressionError as error:
            raise InputError(f"{column.place(at)}: {error}.") from error
    return values
