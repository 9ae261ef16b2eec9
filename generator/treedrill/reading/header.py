"""Finding the row of column names under whatever stands above it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

from treedrill.reading.cells import Grid, fold, quoted
from treedrill.reading.columns import is_missing
from treedrill.reading.numerals import looks_numeric

_SEARCHED_ROWS = 60
_COMPARED_ROWS = 2000


def top_rows(grid: Grid) -> dict[int, list[str]]:
    """The first rows that are not empty, by their index."""
    return dict(islice(((at, row) for at, row in enumerate(grid.rows) if any(row)), _SEARCHED_ROWS))


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def matches(row: list[str], expected: Collection[str]) -> int:
    """How many of the expected names, which are folded, the row holds."""
    return len({fold(cell) for cell in row}.intersection(expected))


def find_header(grid: Grid, expected: Collection[str]) -> int:
    """The row with most of the expected names, or else the first as wide as the table."""
    top = top_rows(grid)
    if most := max(matches(row, expected) for row in top.values()):
        # A title may hold a name too, and so may a row of data: a class can be named as its column.
        named = [at for at in top if matches(top[at], expected) == most]
        widest = max(filled(top[at]) for at in named)
        return next(at for at in named if filled(top[at]) + _skips_one(grid, at) >= widest)
    widths = Counter(filled(row) for row in list(top.values())[len(top) // 2 :])
    width = max(widths, key=lambda count: (widths[count], count))
    first = next(at for at in top if _spans(grid, at, width))
    # Export details can be as wide as a narrow table. A gap and a row of words give them away.
    later = next((at for at in top if at > first and at - 1 not in top), first)
    if (
        later - first <= 10
        and filled(top[later]) >= width
        and _words_over_numbers(top[later], top.get(later + 1, []))
        and not any(is_missing(cell) for cell in top[later] if cell)
    ):
        return later
    return first


def doubt_about(grid: Grid, header: int) -> str:
    """Why this row looks like data and not like column names; "" if it does not."""
    names = grid.rows[header]
    numbers = [cell for cell in names if looks_numeric(cell)]
    years = len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
    if numbers and not years:
        return f"{quoted(numbers[0])} is a number"
    below = [row for row in grid.rows[header + 1 :][:_COMPARED_ROWS] if row != names]
    again = [
        name
        for at, name in enumerate(names)
        if name and any(row[at : at + 1] == [name] for row in below)
    ]
    if len(again) >= max(2, filled(names) / 2):
        return f"{quoted(again[0])} and {quoted(again[1])} occur again as values below it"
    return ""


def runs_across(grid: Grid, header: int, expected: Collection[str]) -> bool:
    """Whether an expected name heads a row of values, as books print a short table."""
    name, *values = grid.rows[header]
    values = [cell for cell in values if cell]
    like_data = 2 * len(set(values)) <= len(values) + 1 or all(map(looks_numeric, values))
    return fold(name) in expected and like_data and 1 < len(top_rows(grid)) < len(values)


def _skips_one(grid: Grid, at: int) -> bool:
    """R leaves the heading of its row names blank, or leaves it out."""
    row, *below = grid.rows[at : at + 2]
    left_out = not grid.separator.startswith(",") and [len(row) + 1] == list(map(len, below))
    return filled(row) > 1 and (not row[0] or left_out)


def _spans(grid: Grid, at: int, width: int) -> bool:
    """Whether the row is as wide as the table, but for a heading or two left blank."""
    row, below, *_ = *grid.rows[at : at + 2], []
    if filled(row) >= width:
        return True
    unnamed_first = filled(row) == width - 1 and (not row[0] or _skips_one(grid, at))
    return unnamed_first or (2 * filled(row) > width and _words_over_numbers(row, below))


def _words_over_numbers(row: list[str], below: list[str]) -> bool:
    return not any(map(looks_numeric, row)) and any(map(looks_numeric, below))
