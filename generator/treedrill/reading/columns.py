"""A column's cells as exact numbers or as labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from treedrill.errors import InputError
from treedrill.reading.cells import StoredNumber, column_letters, quoted
from treedrill.reading.numerals import (
    MULTIPLES,
    PastLimit,
    are_plain,
    looks_numeric,
    mark_shown,
    read_either,
    read_numeral,
    scaled_integers,
)
from treedrill.reading.options import Reading

_NO_LABEL = {"", "?"}
# These may be meant as labels: NA is also North America.
_MISSING_WORDS = {"na", "n/a", "#n/a", "<na>", "nan", "null"}
_MISSING = _NO_LABEL | _MISSING_WORDS
# These are labels in their own right: a test result can be + or -.
_MISSING_NUMBER = _MISSING | {"-", "–", "—", "."}
_LONGEST_MISSING = max(map(len, _MISSING_NUMBER))
_OPEN_CLASS = re.compile(r"[0-9]+ ?(\+|or more)|[<>≤≥]=? ?[0-9]+")
_FRACTION = re.compile(r"(-?[0-9]{1,20})/([1-9][0-9]{0,19})")
_DATE = re.compile(
    r"([0-9]{4}([-/])[0-9]{1,2}\2[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\3([0-9]{2}){1,2})([ T].*)?"
)
# An amount in a form that is not read, as 5'10", 1:30 or Rs 500. A range is a class.
_AMOUNT = re.compile(r"([A-Z][A-Za-z]{1,2}\.? |[A-Z]*[$€£¥₹] ?)?[0-9](?!.*([-–…+]|\.\.|to)).*")
_FEWEST_AMOUNTS = 3
_SHORT_WORDS = {"no", "si", "sí", "sì", "ja", "да", "ok"}
_MARKS = {"point": ".", "comma": ","}
# Rulers and recipes go down to sixteenths. 120/80 is a blood pressure.
_FINEST_PART = 16


@dataclass(frozen=True, eq=False)
class Column:
    """`cells[i]` is the text in row `rows[i]` of the file, "" if blank; `index` is 0 for A.

    A column with no heading has `named` false, and a name such as "column A".
    A `coded` one holds labels, even if they are digits. `file_marks` gives the decimal marks that
    the file shows anywhere.
    """

    source: str
    name: str
    named: bool
    index: int
    rows: tuple[int, ...] = field(repr=False)
    cells: tuple[str, ...] = field(repr=False)
    separator: str = field(repr=False)
    file_marks: Callable[[], str] = field(repr=False)
    reading: Reading = field(repr=False)
    coded: bool = False

    def place(self, at: int) -> str:
        """Where `cells[at]` is, for a message: "cars.csv, row 7, column C (Price)"."""
        heading = f" ({self.name})" if self.named else ""
        return f"{self.source}, row {self.rows[at]}, column {column_letters(self.index)}{heading}"

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(self.cells)

    @cached_property
    def _all_plain(self) -> bool:
        """The usual case, which spares a long column a look at each cell."""
        return are_plain(self.cells, ".,")

    @cached_property
    def _blanks(self) -> set[str]:
        if self._all_plain:
            return set()
        short = (cell for cell in self.distinct if len(cell) <= _LONGEST_MISSING)
        return set(filter(is_missing, short))

    @cached_property
    def _filled(self) -> Sequence[str]:
        return [c for c in self.cells if c not in self._blanks] if self._blanks else self.cells

    @cached_property
    def gaps(self) -> list[int]:
        """The positions at which `values()` is None, found without reading a number."""
        missing = self._blanks
        if missing and not self.is_numeric:
            missing = {cell for cell in missing if not self._is_label(cell)}
        return [at for at, cell in enumerate(self.cells) if cell in missing] if missing else []

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is meant as numbers. It may still hold a stray word."""
        if self.coded or not self._filled:
            return False
        if self._all_plain or are_plain(self._filled, ".,"):
            return True
        counts = Counter(self._filled)
        words = [cell for cell in counts if not (looks_numeric(cell) or _FRACTION.fullmatch(cell))]
        if words and len(words) < len(counts) and all(map(_OPEN_CLASS.fullmatch, words)):
            # 0, 1, 2, 3+ are classes. Among measurements, <5 is a value that is not known.
            return not _are_consecutive(set(counts).difference(words))
        return 2 * sum(counts[word] for word in words) <= counts.total() or _share_a_unit(words)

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

    def require_numbers(self) -> None:
        if not self._all_plain:
            self.numbers()
        if not self.is_numeric:
            raise InputError(f"{self.source}: {quoted(self.name)} is taken as labels, not numbers.")

    def labels(self) -> list[str | None]:
        """Texts, None where missing. Yes, yes and YES all take the commonest spelling."""
        return list(map(self._spellings.get, self.cells))

    def scaled(self, kept: Sequence[int]) -> tuple[list[int], int] | None:
        """Those cells as integers over a power of ten: a quick way that only plain numbers have."""
        if len(self._marks) == 1 and are_plain(self._filled, self._marks):
            return scaled_integers(map(self.cells.__getitem__, kept), self._marks)
        return None

    @cached_property
    def multiple(self) -> str:
        """K, if every number is written like 125K."""
        first = self._filled[0][-1] if self.is_numeric else ""
        written = first in MULTIPLES and not self._filled[0].endswith(f" {first}")
        return first if written and all(cell.endswith(first) for cell in self._filled) else ""

    def guesses(self) -> list[str]:
        """Sentences on each choice in reading this column that the user may wish to reverse."""
        return self._number_guesses() if self.is_numeric else self._label_guesses()

    def _number_guesses(self) -> list[str]:
        said = []
        if cell := len(self._marks) > 1 and self._two_ways:
            mark, other = ("point", "comma") if self._marks[0] == "." else ("comma", "point")
            said.append(
                f"In {self.name}, {quoted(cell)} is read with a decimal {mark}. If that marks "
                f"thousands, add --decimal-mark {other}."
            )
        amounts = (c for c in self._filled if c[-1] in MULTIPLES and c[-2:-1].isdigit())
        if cell := not self._all_plain and next(amounts, ""):
            said.append(
                f"In {self.name}, the {cell[-1]} of {quoted(cell)} is read as "
                f"{MULTIPLES[cell[-1]]:,} times. If it is a label, name the column in --categories."
            )
        return said

    def missing_guess(self) -> list[str]:
        """A sentence, if a word that could be a label is read as missing."""
        words = sorted(cell for cell in self._blanks if cell.casefold() in _MISSING_WORDS)
        if not words or self.is_numeric or self.reading.keep_na:
            return []
        return [
            f"In {self.name}, {quoted(words[0])} is read as a missing value. "
            "If it is a level, add --keep-na."
        ]

    def _is_label(self, cell: str) -> bool:
        return cell.casefold() not in (_NO_LABEL if self.reading.keep_na else _MISSING)

    def _label_guesses(self) -> list[str]:
        said = self.missing_guess()
        merged = [f"{quoted(c)} as {quoted(to)}" for c, to in self._spellings.items() if c != to]
        if merged:
            said.append(
                f"In {self.name}, spellings are merged: {', '.join(merged[:3])}"
                f"{' and others' if merged[3:] else ''}. To keep them apart, add --keep-case."
            )
        first: dict[str, str] = {}
        labels = list(dict.fromkeys(self._spellings.values()))
        twins = [to for to in labels if first.setdefault(to.casefold(), to) != to]
        if twins and not self.reading.keep_case:
            pair = f"{quoted(first[twins[0].casefold()])} and {quoted(twins[0])}"
            said.append(
                f"In {self.name}, {pair} are two levels. If they are one, spell them alike."
            )
        numbers = [label for label in labels if looks_numeric(label)]
        if numbers and len(numbers) < len(labels) and not self.coded:
            word = next(label for label in labels if label not in numbers)
            said.append(
                f"{self.name} is taken as categories, since it holds {quoted(word)} beside numbers "
                f"such as {quoted(numbers[0])}. For a threshold, make every value a number."
            )
        elif len(labels) >= _FEWEST_AMOUNTS and not self.coded and all(map(_is_amount, labels)):
            said.append(
                f"{self.name} is taken as categories, since {quoted(labels[0])} is not read as a "
                "number. For a threshold, write plain numbers."
            )
        return said

    @cached_property
    def _spellings(self) -> dict[str, str]:
        cells = [c for c, _ in Counter(self.cells).most_common() if self._is_label(c)]
        if self.reading.keep_case:
            return {cell: str(cell) for cell in cells}
        answers = {cell.casefold() for cell in cells} in ({"y", "n"}, {"t", "f"}, {"m", "f"})
        usual: dict[str, str] = {}
        return {c: usual.setdefault(c.casefold() if answers else _key(c), str(c)) for c in cells}

    @cached_property
    def _marks(self) -> str:
        """The decimal mark; or where nothing shows it both, the likelier first."""
        if self.reading.decimal_mark:
            told = _MARKS[self.reading.decimal_mark]
            return told if self._two_ways or mark_shown(self._filled) else "."
        if (shown := mark_shown(self._filled)) or not self._two_ways:
            return shown or "."
        if len(elsewhere := self.file_marks()) == 1:
            return elsewhere
        if self.separator == "," and not elsewhere and not self._pads_unevenly():
            return "."
        return ",." if self.separator == ";" else ".,"

    @cached_property
    def _two_ways(self) -> str:
        """The first cell with a mark. Unless another shows which it is, it has two readings."""
        marked = (c for c in self._filled if ("." in c or "," in c))
        return next((cell for cell in marked if not isinstance(cell, StoredNumber)), "")

    def _pads_unevenly(self) -> bool:
        """As 12.000 beside 850: whatever pads one decimal with zeros pads them all."""
        return any(map(str.isdigit, self._filled)) and any(
            re.search(r"[.,]\d\d0$", cell) and (self.separator != "," or "." in cell)
            for cell in self._filled
        )

    @cached_property
    def _numbers(self) -> list[Fraction | None]:
        known: dict[tuple[str, bool], Fraction | None] = {}
        units: dict[str, int] = {}
        values = []
        for at, cell in enumerate(self.cells):
            key = cell, isinstance(cell, StoredNumber)
            if key not in known:
                known[key] = None
                if not is_missing(cell):
                    known[key], unit = self._number(at)
                    units.setdefault(unit, at)
            values.append(known[key])
        if len(units) > 1:
            first, second = sorted(units.items(), key=lambda unit: bool(unit[0]))[:2]
            raise InputError(
                f"{self.place(second[1])}: {quoted(self.cells[second[1]])} is not written like "
                f"{quoted(self.cells[first[1]])}. Give every number the same unit, or none."
            )
        return values

    @cached_property
    def _trusted_mark(self) -> str:
        """With no other evidence, 1.234 or 1,234 is a decimal if that mark is the likelier one."""
        return self._marks[0] if self._marks[0] == "," or not self._pads_unevenly() else ""

    def _number(self, at: int) -> tuple[Fraction, str]:
        cell = self.cells[at]
        try:
            readings = [read for mark in self._marks if (read := read_numeral(cell, mark))]
        except PastLimit as error:
            raise InputError(f"{self.place(at)}: {quoted(cell)} {error}.") from error
        if readings and (readings[0] == readings[-1] or cell.find(self._trusted_mark) > 0):
            return readings[0]
        if (parts := _FRACTION.fullmatch(cell)) and _is_fraction(int(parts[1]), int(parts[2])):
            return Fraction(int(parts[1]), int(parts[2])), ""
        if readings:
            small, large = sorted((value for value, _ in readings), key=abs)
            cause = (
                f"could be a decimal, {float(small):g}, or have a thousands separator, {large}. "
                "Add --decimal-mark point or --decimal-mark comma"
            )
        elif looks_numeric(cell):
            cause = "does not have the decimal mark of the other numbers"
        else:
            cause = (
                "is not a number. Correct it, or leave the cell blank if the value is missing. "
                "If the column holds labels, name it in --categories"
            )
        raise InputError(f"{self.place(at)}: {quoted(cell)} {cause}.")


def is_missing(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.casefold() in _MISSING_NUMBER


def _is_amount(label: str) -> bool:
    return bool(_AMOUNT.fullmatch(label)) and not re.fullmatch("[0-9]+(st|nd|rd|th)", label)


def _share_a_unit(words: list[str]) -> bool:
    units = {read[1] if read else None for read in map(read_either, words)}
    return len(words) > 1 and len(units) == 1 and None not in units


def _are_consecutive(cells: set[str]) -> bool:
    whole = sorted(int(cell) for cell in cells if re.fullmatch("[0-9]{1,2}", cell))
    return len(whole) == len(cells) and whole[0] <= 2 and whole[-1] - whole[0] < len(whole)


def _is_fraction(top: int, bottom: int) -> bool:
    return abs(top) <= bottom or bottom <= _FINEST_PART


def _key(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).removesuffix(".")
    plain = re.sub("[−–—]", "-", plain)
    # In short codes the case can be the whole meaning: A and a; AA, Aa and aa.
    return plain if len(plain) <= 2 and plain.casefold() not in _SHORT_WORDS else plain.casefold()
