"""What options say of columns: `Price=log(Price)` and `High=Sales>8`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from treedrill.errors import InputError, unknown
from treedrill.expressions.parser import parse_number
from treedrill.expressions.transforms import ExpressionError, Transform, parse_transform
from treedrill.reading import Column, Sheet
from treedrill.reading.cells import fold, quoted, tidy
from treedrill.trees.rules import Relation, Rule

_SIGN = "<=|>=|==|!=|[<>≤≥≠]"
_CONDITION = re.compile(
    rf"(?:(?P<name>[^=<>≤≥≠!]+)=(?!=))?(?P<column>.+)(?<![<>=!])(?P<sign>{_SIGN})(?P<value>.+)"
)
_RELATIONS: dict[str, Relation] = {
    "<": "<",
    "<=": "<=",
    "≤": "<=",
    ">": ">",
    ">=": ">=",
    "≥": ">=",
    "==": "in",
    "!=": "not in",
    "≠": "not in",
}


@dataclass(frozen=True)
class Response:
    """The column that the response comes from. With a `rule`, it is Yes where that holds."""

    name: str
    column: Column
    rule: Rule | None = None


def response_names(text: str) -> list[str]:
    """The column names that `--response` may mean, by which the header row is found."""
    condition = _CONDITION.fullmatch(text)
    return [text, condition["column"].strip()] if condition else [text]


def read_response(sheet: Sheet, text: str) -> Response:
    """A column's name, or a condition on one column, with or without a name of its own."""
    text = tidy(text)
    if column := sheet.find(text):
        return Response(column.name, column)
    place = f"--response {quoted(text)}"
    if not (condition := _CONDITION.fullmatch(text)):
        if "=" in text:
            raise InputError(
                f"{place}: write a condition, such as 'High=Sales>8' or 'Good=Shelf==Good'. "
                "To change the response's scale, add --transform, such as 'Sales=log(Sales)'."
            )
        raise sheet.no_column(text)
    column = sheet.column(condition["column"].strip())
    relation, value = _RELATIONS[condition["sign"]], condition["value"].strip()
    if column.is_numeric or relation not in ("in", "not in"):
        column.require_numbers()
        try:
            number = parse_number(value)
        except ExpressionError as error:
            raise InputError(f"{place}: cannot read {quoted(value)}: {error}.") from error
        rule = Rule(column.name, relation, (number,) if "in" in relation else number)
    else:
        rule = Rule(column.name, relation, (_level(column, value.strip("'\""), place),))
    return Response((condition["name"] or text).strip(), column, rule)


def _level(column: Column, typed: str, place: str) -> str:
    levels = sorted(filter(None, set(column.labels())))
    alike = [level for level in levels if level.casefold() == typed.casefold()]
    if typed in levels or len(alike) == 1:
        return typed if typed in levels else alike[0]
    raise unknown("level", typed, levels, place)


def read_transforms(
    sheet: Sheet, texts: Sequence[str], used: Sequence[Column]
) -> dict[str, Transform]:
    """Each `COLUMN=EXPRESSION`, by the column's own name. Only columns in use may be named."""
    transforms: dict[str, Transform] = {}
    for text in map(tidy, texts):
        place = f"--transform {quoted(text)}"
        if "=" not in text:
            raise InputError(f"{place}: write COLUMN=EXPRESSION, such as 'x=sqrt(x)'.")
        # A name that holds "=" is on both sides, so the middle one divides them.
        pieces = text.split("=")
        middle = len(pieces) // 2
        name, expression = "=".join(pieces[:middle]).strip(), "=".join(pieces[middle:])
        if not sheet.find(name) and any(fold(c.name) in fold(expression) for c in used):
            raise InputError(
                f"{place}: {sheet.source} has no column {quoted(name)}. "
                "Name the same column on both sides, as in 'x=sqrt(x)'."
            )
        column = sheet.column(name)
        if column.name in transforms:
            raise InputError(f"{place}: {column.name} has a transform already. Combine the two.")
        if all(column is not other for other in used):
            raise InputError(f"{place}: {column.name} is neither a predictor nor the response.")
        column.require_numbers()
        variable = name if name.casefold() in expression.casefold() else column.name
        try:
            transforms[column.name] = parse_transform(expression, variable)
        except ExpressionError as error:
            raise InputError(f"{place}: {error}.") from error
    return transforms
