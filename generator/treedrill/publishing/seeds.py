"""A quiz's seed: a new one, and whether a student could guess one that was typed."""

import math
import re
import secrets

# Trying a seed takes about a millisecond, so this many bits are beyond any student's computers.
_SAFE_BITS = 56
_WORD_BITS, _YEAR_BITS = 13, 4
_PIECES = re.compile(
    r"(?P<year>(?<!\d)20\d\d(?!\d))|(?P<digits>\d+)|(?P<word>[A-Z]?[a-z]+|[A-Z]+|[^\W\d_]+)"
)


def new_seed() -> str:
    return secrets.token_hex(12)


def is_guessable(seed: str) -> bool:
    """By a rough count of bits, in which a word or a year is worth little."""
    return sum(_bits(found[0], found.lastgroup) for found in _PIECES.finditer(seed)) < _SAFE_BITS


def _bits(text: str, kind: str | None) -> float:
    if kind == "year":
        return _YEAR_BITS
    if kind == "digits":
        return min(len(text), 3 * len(set(text))) * math.log2(10)
    return min(len(text) * math.log2(26), max(_WORD_BITS, 1.5 * len(text)))
