"""Words that follow the numbers."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sympy
from markupsafe import Markup, escape

from treedrill.wording.numbers import Tex, tex

_MATHS = (Tex, sympy.Basic)
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905


def inline(value: Any) -> Any:
    """What `{{ value }}` prints in a sentence: a decimal as text, other maths as a formula."""
    if isinstance(value, _MATHS):
        return _in_a_sentence(tex(value))
    if type(value) is int and value < 0:
        return f"−{-value}"
    return value


@lru_cache(maxsize=4096)
def _in_a_sentence(formula: Tex) -> str:
    return formula.plain() or Markup(f"<tex>{escape(formula)}</tex>")


def words(count: int) -> str:
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else f"{int(count):,}"


def ordinal(position: int) -> str:
    if position < len(_ORDINALS):
        return _ORDINALS[position]
    endings = {} if position % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{position}{endings.get(int(position) % 10, 'th')}"


def plural(count: int, one: str, many: str = "") -> str:
    """The form of a noun or verb that goes with `count`."""
    return one if count == 1 else many or f"{one}s"


def counted(count: int, one: str, many: str = "") -> str:
    """`1 row`, `3 rows`."""
    return f"{int(count):,} {plural(count, one, many)}"


def series(items: Iterable[Any], joint: str = "and") -> Markup:
    """`a`, `a and b`, `a, b and c`."""
    *most, last = (escape(inline(item)) for item in items)
    return Markup(f"{', '.join(most)} {escape(joint)} {last}") if most else last


def capital(text: str) -> str:
    """The first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]


def article(noun: str) -> str:
    """`a claim`, `an order`."""
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(("uni", "use", "eu", "one"))
    return f"{'an' if vowel else 'a'} {noun}"
