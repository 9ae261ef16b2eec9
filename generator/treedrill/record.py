"""`record.json`: all that was printed on each paper, and its key."""

from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from treedrill.errors import InputError

FORMAT = 1


class Number(Struct, frozen=True):
    exact: str
    value: float


class Choice(Struct, frozen=True):
    label: str
    text: str
    number: Number | None
    mistake: str | None
    feedback: str = ""
    option: str = ""


class NamedNumber(Struct, frozen=True):
    name: str
    number: Number
    feedback: str = ""


class BasePart(Struct, frozen=True, tag_field="kind", kw_only=True):
    """`id` is the part's place on one paper ("3a"); `name` is the same on every paper."""

    id: str
    name: str
    points: int | float


class ChoicePart(BasePart, frozen=True, tag="choice", kw_only=True):
    answer: str
    choices: list[Choice]


class NumberPart(BasePart, frozen=True, tag="number", kw_only=True):
    """`places` is the precision asked for. With `percent`, the numbers are percentages."""

    answer: Number
    accepted: list[Number]
    tolerance: float
    mistakes: list[NamedNumber]
    places: int
    percent: bool = False


class TextPart(BasePart, frozen=True, tag="text", kw_only=True):
    pass


Part = ChoicePart | NumberPart | TextPart


class Problem(Struct, frozen=True, kw_only=True):
    """`slot` names the problem's place in the quiz, and is the same on every paper."""

    type: str
    case: str
    difficulty: str
    style: str = "choice"
    slot: str
    title: str
    topic: str
    givens: dict[str, Any]
    parts: list[Part]


class Version(Struct, frozen=True, kw_only=True, omit_defaults=True):
    version: int
    code: str
    student: str = ""
    makeup: bool = False
    problems: list[Problem]


class Heading(Struct, frozen=True):
    title: str
    course: str = ""
    instructions: str = ""


class Layout(Struct, frozen=True):
    paper: Literal["letter", "a4"] = "letter"
    large_print: bool = False
    answer_grid: bool = False


class Record(Struct, frozen=True, kw_only=True):
    """`quiz` is the quiz as it was set, from which a later run can add versions."""

    format: int = FORMAT
    seed: str
    heading: Heading
    layout: Layout
    quiz: dict[str, Any]
    versions: list[Version]


class _Stamp(Struct):
    format: int


def read_record(path: Path | str) -> Record:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Stamp).format) != FORMAT:
            raise InputError(
                f"{path}: the record has format {found}, and this release reads format {FORMAT}. "
                "Upgrade treedrill."
            )
        return msgspec.json.decode(text, type=Record)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path}: not a treedrill record: {error}.") from error


def record_bytes(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
