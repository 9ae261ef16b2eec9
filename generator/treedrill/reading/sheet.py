"""From a file to named columns."""

import re
import sys
from collections.abc import Collection, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from treedrill.errors import InputError, unknown
from treedrill.reading import limits
from treedrill.reading.cells import Grid, column_letters, fold, quoted
from treedrill.reading.columns import Column
from treedrill.reading.header import filled, find_header, matches, top_rows
from treedrill.reading.numerals import looks_numeric, marks_shown
from treedrill.reading.options import AS_FOUND, Reading

_SUMMARY = re.compile(
    r"(grand|sub|overall|class|group|column)?(totals?|sum|average|avg|mean|median|count|min(imum)?"
    r"|max(imum)?|sd|stdev|stddev|standarddeviation|variance)(score)?"
    r"|summe|gesamt|mittelwert|durchschnitt|moyenne|somme|promedio|media|média|totale|totaal"
    r"|итого|всего|среднее|合计|总计|合計|平均|합계|평균"
)


@dataclass(frozen=True)
class Sheet:
    """A table. `rows` holds each data row's number in the file, as a spreadsheet counts.

    `short_rows` gives the number of cells in those that end before the last column. `notes` are
    sentences for the user about what was left out.
    """

    source: str
    columns: tuple[Column, ...]
    rows: tuple[int, ...]
    short_rows: dict[int, int]
    notes: tuple[str, ...]

    def find(self, name: str) -> Column | None:
        """The column of this name. Letter case and spacing count only to tell two apart."""
        found = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if fold(column.name) == fold(name)
        ]
        if len(found) > 1:
            letters = " and ".join(column_letters(column.index) for column in found)
            raise InputError(f"{self.source}: columns {letters} are both named {quoted(name)}.")
        return found[0] if found else None

    def column(self, name: str) -> Column:
        """As `find`, but a name that is not there is an error that gives the nearest."""
        if column := self.find(name):
            return column
        raise unknown("column", name, (column.name for column in self.columns), self.source)


def read_sheet(
    path: Path | str,
    expect: Iterable[str] = (),
    *,
    numbered: bool = False,
    reading: Reading = AS_FOUND,
) -> Sheet:
    """Read CSV, TSV or xlsx; "-" is standard input.

    `expect` holds column names that the caller will ask for: they help to find the header row,
    and the sheet of a workbook. With `numbered`, a heading may be a number.
    """
    expected = {fold(name) for name in expect}
    grid = read_grid(path, expected, reading)
    header = find_header(grid, expected)
    if not numbered and not reading.header:
        _refuse_data_as_header(grid, header)
    return sheet_under(grid, header, reading)


def read_grid(path: Path | str, expected: Collection[str], reading: Reading) -> Grid:
    source = "standard input" if str(path) == "-" else str(path)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}.") from error
    if len(content) > limits.FILE_BYTES:
        raise InputError(
            f"{source}: the file is past the limit of {limits.FILE_BYTES // 10**6} MB."
        )
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{source}: this is an xls workbook, or one with a password. Save it as xlsx or CSV."
        )
    if content.startswith(b"PK\x03\x04"):
        from treedrill.reading.workbook import read_workbook

        grids = read_workbook(source, content)
    else:
        from treedrill.reading.delimited import read_delimited

        grids = [read_delimited(source, content, reading.encoding)]
    return _the_table(source, [grid for grid in grids if top_rows(grid)], expected)


def _the_table(source: str, grids: list[Grid], expected: Collection[str]) -> Grid:
    """The one sheet that has an expected name, or failing that, rows and columns."""
    if not grids:
        raise InputError(f"{source}: the file is empty.")

    def promise(grid: Grid) -> tuple[int, bool]:
        top = top_rows(grid).values()
        return min(2, max(matches(row, expected) for row in top)), sum(
            filled(row) > 1 for row in top
        ) > 1

    best = max(map(promise, grids))
    tables = [grid for grid in grids if promise(grid) == best]
    if len(tables) > 1:
        raise InputError(
            f"{source}: several sheets hold a table ({', '.join(grid.tab for grid in tables)}). "
            "Hide the others, or save the one that you mean as a file of its own."
        )
    return tables[0]


def _refuse_data_as_header(grid: Grid, header: int) -> None:
    numbers = [cell for cell in grid.rows[header] if looks_numeric(cell)]
    years = len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
    if numbers and not years:
        raise InputError(
            f"{grid.source}, row {header + 1}: this is not a header, since {quoted(numbers[0])} is "
            "a number and not a column name. Begin the table with a row that names each column."
        )


def sheet_under(grid: Grid, header: int, reading: Reading) -> Sheet:
    names = grid.rows[header]
    body = {
        number: row
        for number, row in enumerate(grid.rows[header + 1 :], start=header + 2)
        if any(row) and row != names
    }
    notes = grid.notes + (() if reading.all_rows else _drop_totals(grid.source, body))
    if not body:
        raise InputError(f"{grid.source}: there are no rows under the header in row {header + 1}.")
    named_width = max(index for index, name in enumerate(names) if name) + 1
    for number, row in body.items():
        if len(row) > len(names) and any(row[named_width:]):
            raise InputError(
                f"{grid.source}, row {number}: {len(row)} cells, but the header in row "
                f"{header + 1} has {len(names)}. Name every column, and put quotation marks "
                f"round a cell that holds {quoted(grid.separator[0])}."
            )
    rows = tuple(body)
    padded = (row + [""] * (len(names) - len(row)) for row in body.values())
    cells = list(zip(*padded, strict=False))

    @cache
    def usual_marks() -> str:
        return _usual_marks(grid.separator, cells)

    columns = tuple(
        Column(
            grid.source,
            str(name) or f"column {column_letters(index)}",
            bool(name),
            index,
            rows,
            cells[index],
            usual_marks,
        )
        for index, name in enumerate(names)
        if name or any(cells[index])
    )
    short = {number: len(row) for number, row in body.items() if len(row) < named_width}
    return Sheet(grid.source, columns, rows, short, notes)


def is_summary_label(cell: str) -> bool:
    """Whether the cell says Total, Average or the like."""
    return bool(_SUMMARY.fullmatch(fold(cell)))


def _drop_totals(source: str, body: dict[int, list[str]]) -> tuple[str, ...]:
    if len(body) < 2:
        return ()
    *above, last = body
    label = next(filter(None, body[last]))
    if not is_summary_label(label) or any(label in body[number] for number in above):
        return ()
    del body[last]
    return (f"{source}: row {last} holds totals, and is left out.",)


def _usual_marks(separator: str, columns: list[tuple[str, ...]]) -> str:
    """The file's decimal mark, for a column that does not show its own; or both, likelier first."""
    shown = {mark for cells in columns for mark in marks_shown(list(cells[:1000]))}
    if len(shown) == 1:
        return shown.pop()
    if separator.startswith(",") and not shown:
        return "."
    return ",." if separator == ";" else ".,"
