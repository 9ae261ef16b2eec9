"""Rows under a header that are no observations: totals, averages and footnotes."""

import re
from fractions import Fraction

from treedrill.reading.cells import fold
from treedrill.reading.columns import is_missing
from treedrill.reading.numerals import looks_numeric, read_either

Body = dict[int, list[str]]

_TOTAL = re.compile(r"(grand|sub|column)?total[se]?|summe|gesamt|totaal|итого|всего|合计|总计|合計")
_SUMMARY = re.compile(
    r"(overall|class|group|column)?(average|avg|mean|median|stdev|stddev|standarddeviation)(score)?"
    r"|mittelwert|durchschnitt|moyenne|promedio|среднее|平均值?|합계|평균"
)
# These are also names of people and places, so they need more than the word.
_MAYBE = re.compile(r"sum|min(imum)?|max(imum)?|count|n|sd|var(iance)?|range|mode")
_FEWEST_TO_ADD = 3
_MOST_TO_ADD = 2000


def is_summary_label(cell: str) -> bool:
    """Whether the cell says Total, Average or the like."""
    return bool(_TOTAL.fullmatch(fold(cell)) or _SUMMARY.fullmatch(fold(cell)))


def summary_rows(body: Body) -> list[int]:
    """The run of summaries at the foot of the table, a total at its head, and subtotals."""
    subtotals = [n for n, row in body.items() if row[0].lower() in ("subtotal", "sub-total")]
    numbers = [n for n in body if n not in subtotals] if subtotals else list(body)
    start = len(numbers)
    while start > 1 and (
        is_summary_label(label := _label(body[numbers[start - 1]])) or _may(label)
    ):
        start -= 1
    above = [body[number] for number in numbers[:start]]
    while start < len(numbers) and not _summarises(body[numbers[start]], above):
        start += 1
    found = numbers[start:]
    if len(above) > _FEWEST_TO_ADD and not found:
        *rest, last = above
        if _adds_up(last, rest, 2) or (not last[0] and _adds_up(last, rest, 2, mean=True)):
            found = numbers[-1:]
    head, *rest = above or [[]]
    if rest and _TOTAL.fullmatch(fold(_label(head))) and _adds_up(head, rest, 1):
        found.insert(0, numbers[0])
    return sorted(found + subtotals) if above else []


def footnotes(body: Body, width: int) -> list[int]:
    """The last rows, if each is one cell of words that cannot be a row with values missing."""
    found: list[int] = []
    for number in reversed(body):
        if sum(map(bool, body[number])) > 1 or looks_numeric(_label(body[number])):
            break
        found.insert(0, number)
    set_apart = bool(found) and found[0] - 1 not in body
    return found if len(found) < len(body) and (set_apart or width > 2) else []


def _label(row: list[str]) -> str:
    return next(filter(None, row), "")


def _may(label: str) -> bool:
    return bool(_MAYBE.fullmatch(fold(label)))


def _summarises(row: list[str], above: list[list[str]]) -> bool:
    label = _label(row)
    if _may(label):
        return len(above) >= _FEWEST_TO_ADD and _adds_up(row, above, 1)
    at = row.index(label)
    column = [each[at] for each in above if at < len(each) and each[at]]
    if _TOTAL.fullmatch(fold(label)):
        return label not in column
    # Beside Good and Poor, Average is one more level.
    levels = len(set(column)) < len(column) and not all(map(looks_numeric, column))
    if levels:
        return label not in column and _adds_up(row, above, 1, mean=True)
    return not _has_words(row[at + 1 :])


def _adds_up(row: list[str], above: list[list[str]], fewest: int, *, mean: bool = False) -> bool:
    """Whether a label, in any language, is followed by the columns' sums, or their means.

    At least `fewest` must be sums of several values: a lone 1 above matches a 1 by chance.
    """
    if len(above) > _MOST_TO_ADD or _value(row[0]) is not None or _has_words(row[1:]):
        return False
    telling = 0
    for at, cell in enumerate(row):
        if (value := _value(cell)) is not None:
            cells = (_value(each[at]) for each in above if at < len(each))
            parts = [part for part in cells if part is not None]
            if not (_is_mean(value, cell, parts) if mean else value == sum(parts)):
                return False
            telling += sum(map(bool, parts)) > 1
    return telling >= fewest


def _is_mean(value: Fraction, cell: str, parts: list[Fraction]) -> bool:
    """To the decimals that the cell shows. A whole number must be the mean exactly."""
    decimals = re.search(r"[.,]([0-9]+)", cell)
    slack = Fraction(1, 2 * 10 ** len(decimals[1])) if decimals else 0
    return bool(parts) and abs(value * len(parts) - sum(parts)) <= slack * len(parts)


def _has_words(cells: list[str]) -> bool:
    return any(not is_missing(cell) and _value(cell) is None for cell in cells)


def _value(cell: str) -> Fraction | None:
    return read[0] if (read := read_either(cell)) else None
