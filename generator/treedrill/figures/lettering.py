"""Text in figures: its width, its italics, its line breaks, and numbers as text."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import SupportsFloat

from markupsafe import Markup

from treedrill.figures.widths import BOLD, REGULAR
from treedrill.maths.digits import plain_decimal
from treedrill.maths.plain import ITALIC

Number = SupportsFloat

# A letter that stands alone is a variable, unless it is a word ("a"), a class ("B"), a unit in
# brackets ("Area (m²)") or part of an abbreviation ("e.g.", "driver's").
_VARIABLE = re.compile(
    r"(?<![^\W\d])(?<![/.'’_-])(?<! \()([b-zαλρXYZ]|[RT](?=[\d₀-₉]))(?![A-Za-zÀ-ž_'’-]|\.\w)"
)
_HYPHEN = re.compile(r"(?<![^ (])-(?=\d)")
# Unprintable characters, and any space but the one that must not break.
_GAP = re.compile(r"(?:[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|[^\S\xa0])+")
# Wider, in thousandths of an em, than nearly any character of a fallback font.
_UNKNOWN_WIDTH = 1050


def plain(text: object) -> str:
    """A label's text. One that a template's macro or block wrote arrives escaped."""
    return text.unescape() if isinstance(text, Markup) else str(text)


@lru_cache(maxsize=4096)
def lettered(text: str) -> str:
    """The text with its variables in Unicode's italic letters, which every engine sets alike."""
    return _VARIABLE.sub(lambda found: found[0].translate(ITALIC), text)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    widths = BOLD if bold else REGULAR
    # An accented letter is as wide as its base, and so, near enough, is a raised one.
    return (size / 1000) * sum(
        widths.get(letter) or widths.get(unicodedata.normalize("NFKD", letter)[0], _UNKNOWN_WIDTH)
        for letter in lettered(text)
    )


def widest(lines: Iterable[str], size: float) -> float:
    return max((text_width(line, size) for line in lines), default=0)


def one_line(text: object) -> str:
    """Any label as one line of printable text, with real minus signs before its numbers."""
    return _HYPHEN.sub("−", _GAP.sub(" ", plain(text)).strip())


def wrap(text: object, width: float, size: float, *, whole_words: bool = False) -> list[str]:
    """Lines no wider than `width`. A newline always breaks; a word breaks only if it must."""
    lines: list[str] = []
    for paragraph in plain(text).split("\n"):
        line = ""
        # "≤ 2.5", "43 rows" and a closing "Node 10" stay together.
        for word in re.split(r"(?<![≤≥<>=≠≈∈∉\d]) (?![\d.]+$)", one_line(paragraph)):
            if line and text_width(f"{line} {word}", size) <= width:
                line += f" {word}"
                continue
            if line:
                lines.append(line)
            line = word
            while not whole_words and len(line) > 1 and text_width(line, size) > width:
                end = 1
                while text_width(line[: end + 1], size) <= width:
                    end += 1
                lines.append(line[:end].strip())
                line = line[end:].strip()
        if line:
            lines.append(line)
    return lines


def number(value: Number, places: int = 2) -> str:
    """A number as a label: in full if it ends within four decimals, else rounded half away from
    zero to `places` decimals, or to three significant figures if that shows more of a small one."""
    exact = Decimal(f"{float(value):.14g}")
    if not exact:
        return "0"
    if not -7 < exact.adjusted() < 12:
        return f"{exact:.3g}".replace("-", "−").replace("+", "")
    decimals = -int(exact.as_tuple().exponent)
    if decimals > max(4, places) and len(exact.as_tuple().digits) > 3:
        decimals = max(places, 2 - exact.adjusted())
    return plain_decimal(Fraction(exact), max(0, decimals))


def numbers(values: list[float]) -> list[str]:
    """Labels with just enough decimals that different values read differently."""
    for places in range(2, 14):
        texts = [number(value, places) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts
