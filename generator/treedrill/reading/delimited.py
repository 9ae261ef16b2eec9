"""Text files whose cells are separated by tabs, semicolons, bars, commas, colons or spaces."""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from charset_normalizer import from_bytes

from treedrill.errors import InputError
from treedrill.reading.arff import is_arff, read_arff
from treedrill.reading.cells import Grid, quoted, tidy
from treedrill.reading.limits import check_size

_USUAL_CODE_PAGE = "cp1252"
_CODE_PAGES = "Common ones are mac-roman, cp1250, cp1251, gbk and shift-jis"
# The comma comes last because it also occurs inside numbers and names.
_SEPARATORS = "\t;|,"
_SAMPLE = 200_000
_SAMPLED_ROWS = 100
_MARKDOWN_RULE = re.compile(r"^[ |]*:?--+:?( *\| *:?--+:?)+[ |]*(?=\r?$)", re.MULTILINE)


def read_delimited(source: str, content: bytes, encoding: str, *, spaces: bool) -> Grid:
    """With `spaces`, they may be what separates the cells; in a list of names they are not."""
    text, guessed = _decode(source, content, encoding)
    check_size(source, rows=max(text.count("\n"), text.count("\r")))
    grid = read_arff(source, text) if is_arff(text) else _split(source, text, spaces)
    return replace(grid, notes=_as_read(source, grid.rows)) if guessed else grid


def _split(source: str, text: str, spaces: bool) -> Grid:
    if re.match(r"\s*<(!doctype|html|table|\?xml)", text, re.IGNORECASE):
        raise InputError(f"{source}: this is a page, not a table. Save the table as CSV or xlsx.")
    # Excel's separator line and a code fence are emptied, so that rows keep their numbers.
    text = re.sub(r'\A(?:"?sep=."?|```\w*)(?=[\r\n])', "", text).rstrip("\r\n\x1a")
    text = text.removesuffix("```")
    separator = _separator(text[:_SAMPLE], spaces)
    if separator == " ":
        text = _spaced(text)
    elif separator == "|":
        text = _MARKDOWN_RULE.sub("", text)
    else:
        check_size(source, cells=text.count(separator))
    rows = list(_rows(source, text, separator))
    check_size(source, len(rows), max(map(len, rows), default=0))
    if separator == "," and text.count(",") == text.count(", "):
        separator = ", "
    # Most rows need no tidying, and one look at the whole row shows it.
    cells = [row if _is_tidy("".join(row)) else list(map(tidy, row)) for row in rows]
    return Grid(source, cells, separator, as_saved=rows)


def _is_tidy(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _separator(sample: str, spaces: bool) -> str:
    agreement = {mark: _agreement(sample, mark) for mark in _SEPARATORS + ": "}
    usual = max(_SEPARATORS, key=agreement.__getitem__)
    if not agreement[usual]:
        rare = max(" :" if spaces else ":", key=agreement.__getitem__)
        return rare if agreement[rare] else ","
    # Beside spaces, tabs may only line up the columns, and commas may be decimal marks.
    aside = usual == "\t" or (usual == "," and not re.search(r"\D,|,\D", sample))
    lines = len(list(islice(filter(str.strip, sample.splitlines()), _SAMPLED_ROWS)))
    return " " if spaces and aside and agreement[usual] < agreement[" "] == lines else usual


def _spaced(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _decode(source: str, content: bytes, encoding: str) -> tuple[str, bool]:
    """The text, and whether its code page is a guess."""
    try:
        page = codecs.lookup(encoding or _USUAL_CODE_PAGE).name.replace("-", "_")
    except LookupError:
        raise InputError(f"--encoding: unknown name {quoted(encoding)}. {_CODE_PAGES}.") from None
    order = ["utf_8", "utf_16", page]
    # A table is no prose, so it is not judged by looks: that reads UTF-8's − as Windows' âˆ’.
    readings = from_bytes(content, cp_isolation=order, threshold=math.inf)
    decoded = min(readings, key=lambda reading: order.index(reading.encoding), default=None)
    if decoded is None:
        raise InputError(
            f"{source}: not text in UTF-8, UTF-16 or {encoding or 'Windows-1252'}. Save it as CSV "
            f"UTF-8, or name its code page with --encoding. {_CODE_PAGES}."
        )
    return str(decoded), not encoding and decoded.encoding == page


def _as_read(source: str, rows: list[list[str]]) -> tuple[str, ...]:
    foreign = ((at, cell) for at, row in enumerate(rows, 1) for cell in row if not cell.isascii())
    return tuple(
        f"{source}: not Unicode, so it is read as Windows-1252, and row {at} has {quoted(cell)}. "
        f"If that is misspelled, add --encoding. {_CODE_PAGES}."
        for at, cell in islice(foreign, 1)
    )


def _agreement(sample: str, separator: str) -> int:
    """How many of the first rows this separator cuts into one same number of cells."""
    sample = _spaced(sample) if separator == " " else sample
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        widths = [len(row) for row in islice(filter(None, reader), _SAMPLED_ROWS)]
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
