"""Which columns only tell the rows apart, and so must not be split on."""

import re
import shlex
from collections.abc import Sequence

from treedrill.errors import InputError
from treedrill.reading import Column
from treedrill.reading.cells import quoted

_HEADING = re.compile(
    r"(.*[ _.-])?(id|name|e-?mail|n[or]\.?|n°|#)"
    r"|(row|obs|case|record|student|customer|policy|serial)"
    r"[ _.]?(id|names?|no\.?|number)?|[rt]id|index|observation|unnamed: 0|\.\.\.1|编号|序号"
)
_VARIABLE = re.compile(r"(?![in]$)([^\W\d_])_?\d?", re.ASCII | re.IGNORECASE)
# In fewer rows, a predictor counts from 1, or has no level twice, by chance.
_FEWEST_COUNTED = 4
_FEWEST_NAMED = 5
_FEWEST_NEARLY = 8
_NEARLY = 0.9
_DENSE = 0.75


class Undecided(InputError):
    """The user must choose between two sets of options."""

    def __init__(self, question: str, choices: dict[str, list[str]]) -> None:
        self.question, self.choices = question, choices
        super().__init__(self.message([]))

    def message(self, command: list[str]) -> str:
        lines = (f"{aim}:\n  {shlex.join(command + words)}" for aim, words in self.choices.items())
        return "\n".join([self.question, *lines])


def identifiers(columns: Sequence[Column]) -> list[Column]:
    """Those of the possible predictors that name or count the rows.

    The only predictor is not judged by its values: x = 1 to 10 is what it seems.
    """
    found = [column for column in columns if _is_named_so(column)]
    rest = [column for column in columns if column not in found]
    if len(rest) > 1:
        names = [column for column in rest if _names_rows(column)]
        found += names[: len(rest) - 1]
        rest = [column for column in rest if column not in found]
    if len(rest) > 1:
        doubted = [column for column in rest[:1] if _nearly_counts(column)]
        doubted += [column for column in rest[1:] if _counts_rows(column)]
        for column in doubted:
            leads = column is rest[0] and not any(c.named and c.index < column.index for c in found)
            if leads and _counts_rows(column) and not _VARIABLE.fullmatch(column.name):
                found.append(column)
            elif not _has_sibling(column, rest):
                raise _undecided(column, [each for each in rest if each not in found])
    return sorted(found, key=lambda column: column.index)


def _is_named_so(column: Column) -> bool:
    """Different in each row, and unnamed, headed like `id` or `name`, or like D1, D2, D3."""
    if len(column.distinct) < len(column.cells):
        return False
    heading = re.sub(r"(?<=[a-z])(?=I[Dd]$|Name$)", " ", column.name).casefold()
    if not column.named or _HEADING.fullmatch(heading):
        return True
    if len(column.cells) < _FEWEST_NAMED or not column.cells[0][:1].isalpha():
        return False
    return len({cell.rstrip("0123456789") for cell in column.cells}) == 1


def _names_rows(column: Column) -> bool:
    rows = len(column.cells)
    fewest = _FEWEST_NAMED if column.index else _FEWEST_COUNTED
    many = rows >= fewest and len(column.distinct) >= _NEARLY * rows
    return many and not column.is_numeric


def _whole_numbers(column: Column) -> list[int]:
    """All its cells, if they are different whole numbers. A list may be numbered 1., 2., 3."""
    if len(column.distinct) < len(column.cells) or not column.is_numeric:
        return []
    numbers = []
    for cell in column.cells:
        if not (whole := re.fullmatch(r"([0-9]{1,12})([.,]0*)?", cell)):
            return []
        numbers.append(int(whole[1]))
    return numbers


def _counts_rows(column: Column) -> bool:
    numbers = _whole_numbers(column)
    count = len(numbers)
    return count >= _FEWEST_COUNTED and numbers in (list(range(count)), list(range(1, count + 1)))


def _nearly_counts(column: Column) -> bool:
    """Also from another start, out of order, or with a few rows taken out."""
    numbers = _whole_numbers(column)
    dense = len(numbers) >= _FEWEST_NEARLY and len(numbers) > _DENSE * (max(numbers) - min(numbers))
    return dense or _counts_rows(column)


def _has_sibling(column: Column, columns: Sequence[Column]) -> bool:
    """As x1 has in x2."""
    stem = column.name.rstrip("0123456789")
    others = (other.name for other in columns if other is not column)
    return stem != column.name and any(name.rstrip("0123456789") == stem for name in others)


def as_predictors(columns: Sequence[Column]) -> list[str]:
    """The option that makes these the predictors."""
    return ["--predictors", ",".join(f'"{c.name}"' if "," in c.name else c.name for c in columns)]


def _undecided(column: Column, columns: Sequence[Column]) -> Undecided:
    return Undecided(
        f"{column.source}: {quoted(column.name)} runs {', '.join(column.cells[:3])}, …, so it "
        "could be a predictor or only number the rows.",
        {
            "If it numbers the rows": as_predictors(
                [each for each in columns if each is not column]
            ),
            "If it is a predictor": as_predictors(columns),
        },
    )
