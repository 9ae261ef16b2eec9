"""Text files whose cells are separated by tabs, semicolons, bars or commas."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from treedrill.errors import InputError
from treedrill.reading.cells import Grid, tidy
from treedrill.reading.limits import check_size

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# The comma comes last because it also occurs inside numbers and names.
_SEPARATORS = "\t;|,"
_SAMPLE = 200_000


def read_delimited(source: str, content: bytes) -> Grid:
    # A table is no prose, so it is not judged by looks: that reads UTF-8's − as Windows' âˆ’.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None:
        raise InputError(
            f"{source}: not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx."
        )
    text = str(decoded)
    check_size(source, rows=max(text.count("\n"), text.count("\r")))
    # Excel's separator line and a code fence are emptied, so that rows keep their numbers.
    text = re.sub(r'\A(?:"?sep=."?|```\w*)(?=[\r\n])', "", text).rstrip("\r\n\x1a")
    text = text.removesuffix("```")
    separator = max(_SEPARATORS, key=lambda mark: _agreement(text[:_SAMPLE], mark))
    if not _agreement(text[:_SAMPLE], separator):
        separator = ","
    check_size(source, cells=text.count(separator))
    rows = list(_rows(source, text, separator))
    check_size(source, len(rows), max(map(len, rows), default=0))
    if separator == "," and text.count(",") == text.count(", "):
        separator = ", "
    return Grid(source, [[tidy(cell) for cell in row] for row in rows], separator)


def _agreement(sample: str, separator: str) -> int:
    """How many of the first rows this separator cuts into one same number of cells."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        widths = [len(row) for row in islice(filter(None, reader), 100)]
    except csv.Error:
        return 0
    agreeing = max(Counter(width for width in widths if width > 1).values(), default=0)
    return agreeing if agreeing > 1 or len(widths) <= 3 else 0


def _rows(source: str, text: str, separator: str) -> Iterator[list[str]]:
    # Were a quote left open, the last line would vanish into its cell.
    lines = io.StringIO(text + "\n\n", newline="")
    count = 0
    held: list[str] | None = None
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if held is not None:
                yield held
            held, count = row, count + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, row {count + 1}: a cell is longer than {csv.field_size_limit():,} "
            "characters. Is a quotation mark left open?"
        ) from error
    if held:
        raise InputError(f"{source}, row {count}: a quotation mark is opened and never closed.")
