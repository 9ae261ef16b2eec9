"""The givens of a problem: plain data, which a record stores and gives back exactly."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from sympy import Rational

from treedrill.bank.conventions import Conventions
from treedrill.files.validation import validated
from treedrill.trees.exact import exact, ratio

T = TypeVar("T")
_RATIONAL = re.compile(r"-?\d{1,40}(\.\d{1,40}|/[1-9]\d{0,39})?")


class Redraw(Exception):
    """This draw is not fit to print. The message says what it lacks."""


def require(condition: T | None, need: str) -> T:
    """`condition`, if it holds; else draw again. `need` completes "the problem needs …"."""
    if not condition:
        raise Redraw(need)
    return condition


def retried(attempt: Callable[[], T], tries: int = 30) -> T:
    """The first result of `attempt` that is fit, for a step that costs less than a new draw."""
    for _ in range(tries - 1):
        with suppress(Redraw):
            return attempt()
    return attempt()


class Data(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of anything inside givens or settings: int, Rational, str, bool, tuple, Data."""


class Line(Data, frozen=True):
    """A line of a colleague's working: a rounded number or an option's id, and its mistake."""

    name: str
    value: Rational | None = None
    places: int = 0
    option: str = ""
    mistake: str = ""


class Givens(Data, frozen=True, kw_only=True):
    """All that the student is told. These three fields are filled in after the draw."""

    case: str = ""
    conventions: Conventions = Conventions()
    colleague: tuple[Line, ...] = ()

    def marks(self) -> frozenset[str]:
        """What makes two problems the same one. No two on a paper share a mark."""
        own = plain(self) | {"case": ""}
        own.pop("colleague", None)
        content = msgspec.json.encode(own, order="sorted")
        return frozenset({sha256(content).hexdigest()})


def plain(data: object) -> Any:
    """As JSON's types. A rational number is a whole number, or text such as "5/2"."""
    return msgspec.to_builtins(data, enc_hook=_plain_number)


def typed(data: object, shape: type[T], place: str) -> T:
    """The reverse of `plain`. It also takes decimals, as a TOML file holds them, exactly."""
    return validated(data, shape, place, _exact_number)


def _plain_number(value: object) -> int | str:
    if not isinstance(value, Rational):
        raise TypeError(f"givens hold only rational numbers, not {value!r}")
    return int(value.p) if value.q == 1 else f"{value.p}/{value.q}"


def _exact_number(shape: type, value: object) -> Rational:
    if shape is not Rational:
        raise TypeError(f"{shape.__name__} is not plain data")
    if type(value) is int:
        return exact(value)
    if not _RATIONAL.fullmatch(str(value)):
        raise ValueError(f"expected a number such as 4, 2.5 or '5/2', got {value!r}")
    return ratio(*Fraction(str(value)).as_integer_ratio())
