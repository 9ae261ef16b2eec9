"""Checking settings against a msgspec type, with errors in a user's terms."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from treedrill.errors import InputError, unknown

T = TypeVar("T")
_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def validated(
    data: object, shape: type[T], place: str, hook: Callable[[type, Any], Any] | None = None
) -> T:
    """`data` as a `shape`. A wrong key or value is reported with the nearest valid one."""
    try:
        return msgspec.convert(data, shape, dec_hook=hook)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        steps = re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path)
        for name, index in steps:
            place += f", {name}" if name else f" {int(index) + 1}" if index.isdigit() else ""
        if found := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.S):
            known = [field.encode_name for field in _expected(shape, steps).fields]
            raise unknown("key", found[1], known, place) from error
        if found := re.fullmatch(r"Invalid enum value '?(.*?)'?", cause, re.S):
            values = map(str, _expected(shape, steps).values)
            raise unknown("value", found[1], values, place) from error
        cause = cause.replace("Object missing required field", "missing key")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _WORDS.get(m[1], f"'{m[1]}'"), cause)
        raise InputError(f"{place}: {cause[0].lower()}{cause[1:]}.") from error


def _expected(shape: type, steps: list[tuple[str, str]]) -> Any:
    """The type that msgspec wanted at the end of an error's path."""
    from msgspec import inspect

    def inner(info: Any) -> Any:
        if isinstance(info, inspect.UnionType):
            nested = (inspect.StructType, inspect.LiteralType, inspect.CollectionType)
            return next((part for part in info.types if isinstance(part, nested)), info)
        return info

    info: Any = inner(inspect.type_info(shape))
    for name, index in steps:
        if name:
            info = next(field.type for field in info.fields if field.encode_name == name)
        elif isinstance(info, inspect.TupleType):
            info = info.item_types[int(index)]
        else:
            info = info.value_type if index == "..." else info.item_type
        info = inner(info)
    return info
