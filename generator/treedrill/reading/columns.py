"""A column's cells as exact numbers or as labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from treedrill.errors import InputError
from treedrill.reading.cells import StoredNumber, column_letters, fold, quoted
from treedrill.reading.numerals import PastLimit, looks_numeric, marks_shown, read_numeral

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"}
# These are labels in their own right: a test result can be + or -.
_MISSING_NUMBER = _MISSING | {"-", "–", "—", "."}
_LONGEST_MISSING = max(map(len, _MISSING_NUMBER))
_OPEN_CLASS = re.compile(r"[0-9]+ ?(\+|or more)|[<>≤≥]=? ?[0-9]+")
_FRACTION = re.compile(r"(-?[0-9]{1,20})/([1-9][0-9]{0,19})")
_DATE = re.compile(
    r"([0-9]{4}([-/])[0-9]{1,2}\2[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\3([0-9]{2}){1,2})([ T].*)?"
)
_IDENTIFIER = re.compile(
    r"(.*[ _.-])?(id|name|e-?mail)|(row|obs|case|record|student|customer|policy|serial)"
    r"[ _.]?(id|names?|no\.?|number)?|#|no\.?|index|observation|unnamed: 0|\.\.\.1"
)


@dataclass(frozen=True)
class Column:
    """`cells[i]` is the text in row `rows[i]` of the file, "" if blank; `index` is 0 for A.

    A column with no heading has `named` false, and a name such as "column A".
    """

    source: str
    name: str
    named: bool
    index: int
    rows: tuple[int, ...] = field(repr=False)
    cells: tuple[str, ...] = field(repr=False)
    usual_marks: Callable[[], str] = field(repr=False, compare=False)

    def place(self, at: int) -> str:
        """Where `cells[at]` is, for a message: "cars.csv, row 7, column C (Price)"."""
        heading = f" ({self.name})" if self.named else ""
        return f"{self.source}, row {self.rows[at]}, column {column_letters(self.index)}{heading}"

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(self.cells)

    @cached_property
    def gaps(self) -> list[int]:
        """The positions at which `values()` is None, found without reading a number."""
        missing = {c for c in self.distinct if len(c) <= _LONGEST_MISSING and is_missing(c)}
        marks = {cell for cell in missing if cell.casefold() not in _MISSING}
        if marks and not self.is_numeric:
            missing -= marks
        return [at for at, cell in enumerate(self.cells) if cell in missing] if missing else []

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is meant as numbers. It may still hold a stray word."""
        counts = Counter(cell for cell in self.cells if not is_missing(cell))
        words = [cell for cell in counts if not (looks_numeric(cell) or _FRACTION.fullmatch(cell))]
        if not words:
            return bool(counts)
        if len(counts) <= 10 and all(_OPEN_CLASS.fullmatch(w) and counts[w] > 1 for w in words):
            return False  # 0, 1, 2, 3+
        return 2 * sum(counts[word] for word in words) <= counts.total() or _share_a_unit(words)

    @cached_property
    def is_identifier(self) -> bool:
        """Different in each row, and unnamed, headed like `id` or `name`, or like D1, D2, D3."""
        if len(self.distinct) < len(self.cells):
            return False
        heading = re.sub(r"(?<=[a-z])(?=I[Dd]$|Name$)", " ", self.name).casefold()
        if not self.named or _IDENTIFIER.fullmatch(heading):
            return True
        if len(self.cells) <= 4 or not self.cells[0][:1].isalpha():
            return False
        return len({cell.rstrip("0123456789") for cell in self.cells}) == 1

    @cached_property
    def is_dates(self) -> bool:
        dates = (_DATE.fullmatch(cell) for cell in self.distinct if not is_missing(cell))
        return bool(next(dates, None)) and all(dates)

    def values(self) -> list[Fraction | None] | list[str | None]:
        """`numbers()` if the column is numeric, else `labels()`."""
        return self.numbers() if self.is_numeric else self.labels()

    def numbers(self) -> list[Fraction | None]:
        """Exact values, None where missing. Any other cell is an error that names it."""
        return list(self._numbers)

    def labels(self) -> list[str | None]:
        """Texts, None where missing. Yes, yes and YES all take the commonest spelling."""
        usual: dict[str, str] = {}
        spelling = {
            cell: usual.setdefault(_label_key(cell), str(cell))
            for cell, _ in Counter(self.cells).most_common()
            if cell.casefold() not in _MISSING
        }
        return [spelling.get(cell) for cell in self.cells]

    @cached_property
    def _numbers(self) -> list[Fraction | None]:
        marks = "".join(marks_shown(list(self.cells)))[:1] or self._likely_marks()
        known: dict[tuple[str, bool], Fraction | None] = {}
        units: dict[str, int] = {}
        values = []
        for at, cell in enumerate(self.cells):
            key = cell, isinstance(cell, StoredNumber)
            if key not in known:
                known[key] = None
                if not is_missing(cell):
                    known[key], unit = self._number(at, marks)
                    units.setdefault(unit, at)
            values.append(known[key])
        if len(units) > 1:
            first, second = sorted(units.items(), key=lambda unit: bool(unit[0]))[:2]
            raise InputError(
                f"{self.place(second[1])}: {quoted(self.cells[second[1]])} is not written like "
                f"{quoted(self.cells[first[1]])}. Give every number the same unit, or none."
            )
        return values

    def _likely_marks(self) -> str:
        in_doubt = any("," in cell or "." in cell for cell in self.cells)
        return self.usual_marks() if in_doubt else "."

    def _number(self, at: int, marks: str) -> tuple[Fraction, str]:
        cell = self.cells[at]
        try:
            readings = [read for mark in marks if (read := read_numeral(cell, mark))]
        except PastLimit as error:
            raise InputError(f"{self.place(at)}: {quoted(cell)} {error}.") from error
        if readings and readings[0] == readings[-1]:
            return readings[0]
        # With no other evidence, 1.234 or 1,234 is a decimal if that mark is the likelier one.
        if readings and marks[0] in cell:
            return readings[0]
        if ratio := _FRACTION.fullmatch(cell):
            return Fraction(int(ratio[1]), int(ratio[2])), ""
        if readings:
            cause = "could be a decimal or have a thousands separator. Save it without separators"
        elif looks_numeric(cell):
            cause = "does not have the decimal mark of the numbers above it"
        else:
            cause = "is not a number. Correct it, or leave the cell blank if the value is missing"
        raise InputError(f"{self.place(at)}: {quoted(cell)} {cause}.")


def is_missing(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.casefold() in _MISSING_NUMBER


def _share_a_unit(words: list[str]) -> bool:
    try:
        readings = [read_numeral(word, ".") or read_numeral(word, ",") for word in words]
    except PastLimit:
        return True
    units = {read[1] if read else None for read in readings}
    return len(words) > 1 and len(units) == 1 and None not in units


def _label_key(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).removesuffix(".")
    # In two-letter codes the case can be the whole meaning: AA, Aa, aa.
    return plain if len(plain) == 2 and fold(plain) != "no" else plain.casefold()
