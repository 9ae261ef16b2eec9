"""Finding the row of column names under whatever stands above it."""

from collections import Counter
from collections.abc import Collection
from itertools import islice

from treedrill.reading.cells import Grid, fold
from treedrill.reading.columns import is_missing
from treedrill.reading.numerals import looks_numeric

_SEARCHED_ROWS = 60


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
    best = max(top, key=lambda at: (matches(top[at], expected), filled(top[at])))
    if matches(top[best], expected):
        return best
    widths = Counter(filled(row) for row in list(top.values())[len(top) // 2 :])
    width = max(widths, key=lambda count: (widths[count], count))
    first = next(at for at in top if _spans(top[at], top.get(at + 1, []), width))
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


def _spans(row: list[str], below: list[str], width: int) -> bool:
    """Whether the row is as wide as the table, but for a heading or two left blank."""
    if filled(row) >= width:
        return True
    unnamed_first = not row[0] and filled(row) == width - 1
    return unnamed_first or (2 * filled(row) > width and _words_over_numbers(row, below))


def _words_over_numbers(row: list[str], below: list[str]) -> bool:
    return not any(map(looks_numeric, row)) and any(map(looks_numeric, below))
