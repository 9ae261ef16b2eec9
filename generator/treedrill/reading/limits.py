"""How large a table may be. docs/files.md states the same numbers."""

from treedrill.errors import InputError

FILE_BYTES = 32_000_000
UNPACKED_BYTES = 100_000_000
ROWS = 250_000
COLUMNS = 1_000
CELLS = 3_000_000
DIGITS = 40
EXPONENT = 100


def check_size(source: str, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for what, count, limit in (
        ("rows", rows, ROWS),
        ("columns", columns, COLUMNS),
        ("cells", cells or rows * columns, CELLS),
    ):
        if count > limit:
            raise InputError(
                f"{source}: the table spans {count:,} {what}, and the limit is {limit:,}."
            )
