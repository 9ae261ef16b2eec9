"""From a file and the options that choose its columns to a typed table."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from treedrill.datasets import limits
from treedrill.datasets.derived import Response, read_response, read_transforms, response_names
from treedrill.datasets.identifiers import Undecided, as_predictors, identifiers
from treedrill.datasets.new_rows import NewRow, rows_at
from treedrill.errors import InputError
from treedrill.expressions.transforms import ExpressionError, Transform
from treedrill.reading import AS_FOUND, Column, Reading, Sheet, read_sheet
from treedrill.reading.cells import fold, quoted, tidy
from treedrill.trees.exact import Exact, Keyed, Scaled, over_common_denominator, ratio, rounded
from treedrill.trees.rules import Rule
from treedrill.trees.table import Cell, Table

_COUNTS = re.compile(r"freq(uency)?|counts?|n|cases|anzahl|effectif|frecuencia|计数|人数")


@dataclass(frozen=True)
class Dataset:
    """A file's complete rows. `table` is on the transformed scales, under the columns' own names.

    `source` is the file as the user named it, and `name` is that without its folder.
    `originals` holds each transformed column as it was. `rule` is the condition that makes the
    response Yes, and `decimals` the places to which it was rounded; both may be None.
    `missing` gives, for each column, the file's rows that were dropped for a gap in it.
    `rows` counts those that were kept; with `weights`, the table repeats each as often as that
    column says. `asked` are the rows whose response is `?`. `coded` are the predictors that were
    declared as categories, and `multiples` those written like 125K.
    `notes.notes` puts all this in sentences.
    """

    source: str
    name: str
    table: Table
    response: str
    transforms: Mapping[str, Transform]
    originals: Mapping[str, Sequence[Exact]]
    rule: Rule | None
    decimals: int | None
    identifiers: tuple[str, ...]
    empty: tuple[str, ...]
    dates: tuple[str, ...]
    missing: Mapping[str, Sequence[int]]
    dropped: int
    rows: int
    weights: str
    asked: tuple[NewRow, ...]
    coded: tuple[str, ...]
    multiples: Mapping[str, str]
    reader_notes: tuple[str, ...]

    @property
    def has_classes(self) -> bool:
        return isinstance(self.table.response[0], str)

    def label(self, column: str) -> str:
        """What to call a column: its transform, if it has one."""
        return self.transforms[column].text if column in self.transforms else column


@dataclass(frozen=True)
class Shape:
    """A table's size, known before its numbers are read.

    `values` and `levels` count the different cells of each numeric and each categorical predictor.
    """

    source: str
    rows: int
    values: Sequence[int]
    levels: Sequence[int]
    classes: int


def load_dataset(
    path: Path | str,
    response: str,
    predictors: Sequence[str] = (),
    transforms: Sequence[str] = (),
    *,
    reading: Reading = AS_FOUND,
    categories: Sequence[str] = (),
    weights: str = "",
    solving: bool = False,
    classes: bool | None = None,
    decimals: int = limits.USUAL_DECIMALS,
    admit: Callable[[Shape], None] | None = None,
) -> Dataset:
    """Read a table file ("-" is standard input). Any fault in it is an InputError.

    response: a column, or a condition such as `High=Sales>8`.
    predictors: by default, all other columns but identifiers, dates and mostly empty ones.
    transforms: such as `Salary=log(Salary)`, for a predictor or the response.
    categories: columns that hold labels even if these are digits, or "all".
    weights: a column that says how often each row occurs.
    solving: whether the user can give weights, and rows whose response is `?` are to be predicted.
    classes: whether the response must be read as classes, or as numbers; by default, as it looks.
    decimals: the places to which an irrational response is rounded.
    admit: may refuse the table for its size, before the slow work begins.
    """
    sheet = read_sheet(path, [*response_names(response), *predictors], reading=reading)
    sheet = _with_categories(sheet, categories)
    target = read_response(sheet, response)
    counts = sheet.column(tidy(weights)) if weights else None
    others = [] if predictors else [c for c in sheet.columns if c not in (target.column, counts)]
    empty = [column for column in others if _is_empty(column)]
    dates = [column for column in others if column.is_dates and column not in empty]
    naming = identifiers([column for column in others if column not in empty + dates])
    names = predictors or [c.name for c in others if c not in naming + empty + dates]
    chosen = _predictors(sheet, names, target)
    if counts in (*chosen, target.column):
        raise InputError(
            f"{sheet.source}: {quoted(weights)} cannot be both weights and a column of the tree."
        )
    if solving and not (weights or predictors):
        _ask_about_counts(chosen, target)
    used = [*chosen, target.column]
    _refuse_too_many_values(sheet, chosen)
    asked = [at for at in target.column.gaps if target.column.cells[at] == "?" and solving]
    gaps = {c.name: sorted(set(c.gaps).difference(asked)) for c in [*used, *filter(None, [counts])]}
    dropped = set().union(*gaps.values())
    unused = dropped.union(asked)
    kept = [at for at in range(len(sheet.rows)) if at not in unused]
    if not kept:
        worst = max(gaps, key=lambda name: len(gaps[name]))
        raise InputError(
            f"{sheet.source}: no row has a value in every column that is used; "
            f"{quoted(worst)} lacks {len(gaps[worst]):,} of {len(sheet.rows):,}."
        )
    rows = len(kept)
    if counts:
        kept = _repeated(counts, kept)
    if admit:
        admit(_shape(chosen, target, len(kept), classes))
    maps = read_transforms(sheet, transforms, chosen if target.rule else used)
    # Text comes first, since a column with too many levels is refused.
    typed = {c.name: _typed(c, kept) for c in sorted(used, key=_seems_numeric)}
    originals = {column.name: typed[column.name] for column in used}
    columns = originals | {
        column.name: _transformed(column, originals[column.name], kept, maps[column.name])
        for column in used
        if column.name in maps
    }
    y = columns.pop(target.column.name)
    inexact = target.column.name in maps and over_common_denominator(y) is None
    if inexact:
        y = _each(lambda value: rounded(value, decimals), y)
    y, class_order = _response(sheet, target, y, classes)
    table = Table(columns, y, class_order)
    guesses = [guess for column in used for guess in column.guesses()]
    guesses += [guess for column in empty for guess in column.missing_guess()]
    return Dataset(
        source=sheet.source,
        name=tidy(Path(sheet.source).name.encode(errors="replace").decode()),
        table=table,
        response=target.name,
        transforms=maps,
        originals={name: originals[name] for name in maps},
        rule=target.rule,
        decimals=decimals if inexact else None,
        identifiers=tuple(column.name for column in naming),
        empty=tuple(column.name for column in empty),
        dates=tuple(column.name for column in dates),
        missing={name: [sheet.rows[at] for at in found] for name, found in gaps.items() if found},
        dropped=len(dropped),
        rows=rows,
        weights=counts.name if counts else "",
        asked=tuple(rows_at({column.name: column for column in chosen}, asked, table, maps)),
        coded=tuple(column.name for column in chosen if column.coded),
        multiples={c.name: c.multiple for c in chosen if c.multiple and c.name not in maps},
        reader_notes=(*(_sentence(note, sheet.source) for note in sheet.notes), *guesses),
    )


def _sentence(note: str, source: str) -> str:
    words = note.removeprefix(f"{source}: ")
    return words[0].upper() + words[1:]


def _with_categories(sheet: Sheet, names: Sequence[str]) -> Sheet:
    everything = list(names) == ["all"] and not sheet.find("all")
    coded = sheet.columns if everything else [sheet.column(tidy(name)) for name in names]
    columns = (replace(c, coded=True) if c in coded else c for c in sheet.columns)
    return replace(sheet, columns=tuple(columns))


def _repeated(counts: Column, kept: Sequence[int]) -> list[int]:
    """Each row as often as it is counted, which makes every later sum a weighted one."""
    numbers = counts.numbers()
    times = {at: numbers[at] or Fraction(0) for at in kept}
    for at, count in times.items():
        if count < 0 or count.denominator != 1:
            raise InputError(f"{counts.place(at)}: {quoted(counts.cells[at])} is not a count.")
    if not 0 < (total := sum(times.values())) <= limits.COUNTED_ROWS:
        raise InputError(
            f"{counts.source}: {quoted(counts.name)} adds up to {int(total):,}, and must be from 1 "
            f"to {limits.COUNTED_ROWS:,}."
        )
    return [at for at, count in times.items() for _ in range(int(count))]


def _ask_about_counts(predictors: Sequence[Column], target: Response) -> None:
    """A table of counts lists each combination of the other columns once."""
    for column in predictors:
        if _COUNTS.fullmatch(fold(column.name)) and all(map(str.isdigit, column.cells)):
            others = [each for each in (*predictors, target.column) if each is not column]
            combinations = set(zip(*(each.cells for each in others), strict=True))
            few = all(2 * len(each.distinct) <= len(combinations) + 1 for each in others)
            if few and len(others) > 1 and len(combinations) == len(column.cells):
                raise Undecided(
                    f"{column.source}: {quoted(column.name)} could be a predictor, or say how "
                    "often each row occurs.",
                    {
                        "If it counts each row's cases": ["--weights", column.name],
                        "If it is a predictor": as_predictors(predictors),
                    },
                )


def _refuse_too_many_values(sheet: Sheet, columns: Sequence[Column]) -> None:
    """Each distinct value is a candidate split: counting them is far quicker than reading them."""
    count = 0
    for column in columns:
        if (count := count + len(column.distinct)) > limits.VALUES:
            raise InputError(
                f"{sheet.source}: the predictors hold more than {limits.VALUES:,} different "
                "values, which is the limit. Name fewer with --predictors."
            )


def _seems_numeric(column: Column) -> bool:
    """`is_numeric`, but a column with too many values for a category is judged by its first."""
    if len(column.distinct) <= limits.LEVELS:
        return column.is_numeric
    return replace(column, cells=column.cells[: limits.LEVELS]).is_numeric


def _shape(
    predictors: Sequence[Column], target: Response, rows: int, classes: bool | None
) -> Shape:
    numeric = {column.name: _seems_numeric(column) for column in predictors}
    labelled = not target.rule and (classes or not _seems_numeric(target.column))
    # Spellings of one class are merged later, so only a count far past the limit is sure here.
    if labelled and classes and (count := len(target.column.distinct)) > limits.LEVELS:
        raise _too_many_classes(target, count)
    return Shape(
        target.column.source,
        rows,
        [len(column.distinct) for column in predictors if numeric[column.name]],
        [len(column.distinct) for column in predictors if not numeric[column.name]],
        min(len(target.column.distinct), limits.CLASSES) if labelled else 0,
    )


def _is_empty(column: Column) -> bool:
    """Whether most rows lack a value, as in a column of remarks: using it would drop them all."""
    return 2 * len(column.gaps) > len(column.cells)


def _predictors(sheet: Sheet, names: Sequence[str], response: Response) -> list[Column]:
    columns = {column.name: column for column in map(sheet.column, map(tidy, names))}
    if not columns:
        raise InputError(
            f"{sheet.source}: no column is left to predict {quoted(response.name)} from. "
            "Name the predictors with --predictors."
        )
    if response.column.name in columns:
        raise InputError(
            f"{sheet.source}: the response comes from {quoted(response.column.name)}, "
            "so that column cannot be a predictor too."
        )
    if response.name in columns:
        raise InputError(
            f"{sheet.source}: {quoted(response.name)} is a predictor. Give the response a new name."
        )
    return list(columns.values())


def _each(function: Callable[[Any], Any], values: Sequence[Any]) -> list[Any]:
    """The function of each value, worked out once for each distinct one."""
    if isinstance(values, Scaled):
        return _each(lambda top: function(ratio(top, values.denominator)), values.numerators)
    results = {value: function(value) for value in dict.fromkeys(values)}
    return [results[value] for value in values]


def _typed(column: Column, kept: Sequence[int]) -> Sequence[Cell]:
    if column.is_numeric and (plain := column.scaled(kept)):
        return Scaled(*plain)
    cells: Sequence[Any] = column.values()
    values = [cells[at] for at in kept]
    if column.is_numeric:
        scaled = over_common_denominator(values)
        return Scaled(*scaled) if scaled else [ratio(*v.as_integer_ratio()) for v in values]
    if (levels := len(set(values))) > limits.LEVELS:
        raise InputError(
            f"{column.source}: {quoted(column.name)} holds {levels:,} different texts, and a "
            f"category is limited to {limits.LEVELS:,} levels. Leave it out with --predictors."
        )
    return values


def _transformed(
    column: Column, values: Sequence[Exact], kept: Sequence[int], transform: Transform
) -> Sequence[Exact]:
    def apply(value: Exact) -> Exact:
        try:
            return transform(value)
        except ExpressionError as error:
            raise InputError(f"{column.place(kept[values.index(value)])}: {error}.") from error

    if isinstance(values, Scaled):
        # A tree reads few of the values, and their order is known without working them out.
        tops, bottom = values.numerators, values.denominator
        if sign := transform.direction(ratio(min(tops), bottom), ratio(max(tops), bottom)):
            value = cache(lambda key: apply(ratio(sign * key, bottom)))
            return Keyed([sign * top for top in tops], value)
    return _each(apply, values)


def _response(
    sheet: Sheet, response: Response, y: Sequence[Any], classes: bool | None
) -> tuple[Sequence[Cell], tuple[str, ...]]:
    """The responses as numbers or labels, and the order of classes if it is not alphabetical."""
    order: tuple[str, ...] = ()
    if rule := response.rule:
        y = _each(lambda value: "Yes" if rule.holds({rule.predictor: value}) else "No", y)
    labelled = isinstance(y[0], str)
    if labelled and classes is False:
        raise InputError(
            f"{sheet.source}: {quoted(response.name)} holds classes such as {quoted(y[0])}, and "
            "squared error needs numbers. Use the criterion gini, entropy or error."
        )
    if (labelled or classes) and (count := len(set(y))) > limits.CLASSES:
        raise _too_many_classes(response, count)
    if classes and not labelled:
        labels = {value: _numeral(value) for value in sorted(set(y))}
        y, order = _each(labels.__getitem__, y), tuple(labels.values())
    return y, order


def _too_many_classes(response: Response, count: int) -> InputError:
    return InputError(
        f"{response.column.source}: {quoted(response.name)} has {count:,} different values, and "
        f"the limit is {limits.CLASSES} classes. Make classes with a condition, as 'High=Sales>8'."
    )


def _numeral(value: Exact) -> str:
    """A number as a class label, so that 1 and 1.0 are one class."""
    short = repr(value.p / value.q).removesuffix(".0")
    return short if Fraction(short) == Fraction(value.p, value.q) else str(value)
