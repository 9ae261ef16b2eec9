"""From a file to named columns."""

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
from treedrill.reading.header import (
    doubt_about,
    filled,
    find_header,
    matches,
    runs_across,
    top_rows,
)
from treedrill.reading.numerals import mark_shown
from treedrill.reading.options import AS_FOUND, Reading
from treedrill.reading.summaries import Body, footnotes, summary_rows

# The first bytes of a zip archive (xlsx and ods), and of xls.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Those of PDF, PNG, JPEG and TIFF.
_PICTURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_CELLS_FOR_MARK = 1000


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
        raise self.no_column(name)

    def no_column(self, name: str) -> InputError:
        """With the notes, since a guess in reading may be the cause."""
        error = unknown("column", name, (column.name for column in self.columns), self.source)
        return InputError("\n".join([str(error), *self.notes]))


def read_sheet(
    path: Path | str,
    expect: Iterable[str] = (),
    *,
    numbered: bool = False,
    reading: Reading = AS_FOUND,
) -> Sheet:
    """Read a text file or a workbook; "-" is standard input.

    `expect` holds column names that the caller will ask for: they help to find the header row,
    and the sheet of a workbook. With `numbered`, as in a form, a heading may be a number and rows
    may be left unfinished.
    """
    expected = {fold(name) for name in expect}
    grid = read_grid(path, expected, reading)
    header = find_header(grid, expected)
    if not numbered and not reading.header and runs_across(grid, header, expected):
        raise InputError(
            f"{grid.source}, row {header + 1}: the values of {quoted(grid.rows[header][0])} run "
            "across this row. Transpose the table, so that each variable is a column."
        )
    if not numbered and not reading.header and (doubt := doubt_about(grid, header)):
        raise InputError(
            f"{grid.source}, row {header + 1}: this is not a header, since {doubt}. If the table "
            f"has none, name its {_width(grid)} columns in order, as --header a,b,c. If this row "
            "is no data either, put their names in its place."
        )
    return sheet_under(grid, header, reading, complete=not numbered)


def read_grid(
    path: Path | str, expected: Collection[str], reading: Reading, *, spaces: bool = True
) -> Grid:
    source = "standard input" if str(path) == "-" else str(path)
    if Path(path).is_dir():
        raise InputError(f"{source}: this is a folder. Name the CSV or xlsx file in it.")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}.") from error
    if len(content) > limits.FILE_BYTES:
        raise InputError(
            f"{source}: the file is past the limit of {limits.FILE_BYTES // 10**6} MB."
        )
    if content.startswith(_PICTURES):
        raise InputError(
            f"{source}: this is a PDF or a picture, not a table. Save the table as CSV or xlsx. "
            "Answer sheets are read by treedrill scan."
        )
    if content.startswith(_WORKBOOKS):
        from treedrill.reading.workbook import read_workbook

        grids = read_workbook(source, content, reading.sheet)
    else:
        from treedrill.reading.delimited import read_delimited

        grids = [read_delimited(source, content, reading.encoding, spaces=spaces)]
    return _the_table(source, [grid for grid in grids if top_rows(grid)], expected)


def _the_table(source: str, grids: list[Grid], expected: Collection[str]) -> Grid:
    """The one sheet that has an expected name, or failing that, rows and columns."""
    if not grids:
        raise InputError(f"{source}: the file is empty.")

    def promise(grid: Grid) -> tuple[int, bool]:
        top = top_rows(grid).values()
        named = min(2, max(matches(row, expected) for row in top))
        return named, sum(filled(row) > 1 for row in top) > 1

    best = max(map(promise, grids))
    tables = [grid for grid in grids if promise(grid) == best]
    if len(tables) > 1:
        raise InputError(
            f"{source}: several sheets hold a table ({', '.join(grid.tab for grid in tables)}). "
            "Name one with --sheet."
        )
    return tables[0]


def sheet_under(grid: Grid, header: int, reading: Reading, *, complete: bool = False) -> Sheet:
    """With `complete`, rows are meant to fill every column, so that a footnote stands out."""
    notes = []
    if reading.header:
        names = list(reading.header)
        if len(names) != _width(grid):
            raise InputError(
                f"{grid.source}: --header gives {len(names)} names for {_width(grid)} columns."
            )
        first = next((at for at, row in top_rows(grid).items() if filled(row) > 1), 0)
    else:
        names, first = grid.rows[header], header + 1
    body = {
        number: row
        for number, row in enumerate(grid.rows[first:], start=first + 1)
        if any(row) and row != names
    }
    if not body:
        raise InputError(f"{grid.source}: there are no rows under the header in row {header + 1}.")
    if reading.header:
        number, row = next(iter(body.items()))
        notes.append(f"the data begin in row {number}: {quoted(', '.join(row))}.")
    if not reading.all_rows:
        notes += _leave_out(body, footnotes(body, filled(names)) if complete else [], "a footnote")
        notes += _leave_out(body, summary_rows(body), "a summary")
    if _has_row_names(grid, names, body):
        names = ["", *names]
        notes.append(
            "the header is one name short, so the first column is taken as row names, as R writes "
            "them. If it is not, name every column."
        )
    short = _short_rows(grid, header, names, body)
    if complete and len(short) == len(body):
        raise InputError(
            f"{grid.source}: the header in row {header + 1} has {len(names)} cells, but no row "
            f"has more than {max(short.values())}, so the columns may be shifted. Remove the extra "
            "heading, or give each row a cell for it."
        )
    said = grid.notes + tuple(f"{grid.source}: {note}" for note in notes)
    return Sheet(grid.source, _columns(grid, names, body, reading), tuple(body), short, said)


def _width(grid: Grid) -> int:
    """The columns up to the last value in the first rows."""
    rows = top_rows(grid).values()
    return max(at for row in rows for at, cell in enumerate(row, start=1) if cell)


def _leave_out(body: Body, numbers: list[int], what: str) -> list[str]:
    rows = [f"row {n} ({quoted(next(filter(None, body.pop(n))))})" for n in numbers]
    if not rows:
        return []
    return [f"left out as {what}: {', '.join(rows)}. To keep every row, add --all-rows."]


def _has_row_names(grid: Grid, names: list[str], body: Body) -> bool:
    # Between commas, the extra cell may as well be the second half of a decimal number.
    return (
        not grid.separator.startswith(",")
        and all(len(row) == len(names) + 1 for row in body.values())
        and any(row[-1] for row in body.values())
        and len({row[0] for row in body.values()}) == len(body)
    )


def _short_rows(grid: Grid, header: int, names: list[str], body: Body) -> dict[int, int]:
    """The length of each row that ends early. One that runs past the header is an error."""
    named_width = max(index for index, name in enumerate(names) if name) + 1
    for number, row in body.items():
        if len(row) > len(names) and any(row[named_width:]):
            raise InputError(
                f"{grid.source}, row {number}: {len(row)} cells, but the header in row "
                f"{header + 1} has {len(names)}. Name every column, and put quotation marks "
                f"round a cell that holds {quoted(grid.separator[0])}."
            )
    return {number: len(row) for number, row in body.items() if len(row) < named_width}


def _columns(grid: Grid, names: list[str], body: Body, reading: Reading) -> tuple[Column, ...]:
    rows, width = tuple(body), len(names)
    padded = (row if len(row) >= width else row + [""] * width for row in body.values())
    cells = list(zip(*padded, strict=False))

    @cache
    def file_marks() -> str:
        return "".join({mark_shown(column[:_CELLS_FOR_MARK]) for column in cells})

    return tuple(
        Column(
            source=grid.source,
            name=str(name) or f"column {column_letters(index)}",
            named=bool(name),
            index=index,
            rows=rows,
            cells=cells[index],
            separator=grid.separator[:1],
            file_marks=file_marks,
            reading=reading,
            coded=index in grid.categories,
        )
        for index, name in enumerate(names)
        if name or any(cells[index])
    )
