"""The rounding that a question's own words ask for, which its key must agree with."""

import re

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_UNITS = {
    **dict.fromkeys(("whole", "integer", "dollar", "euro", "pound", "percent"), 0),
    **dict.fromkeys(("tenth", "0.1"), 1),
    **dict.fromkeys(("hundredth", "0.01", "cent"), 2),
    **dict.fromkeys(("thousandth", "0.001"), 3),
}
_PLACES = re.compile(
    rf"\b(?P<count>[0-8]|{'|'.join(_COUNTS)})[ -]?(decimals?|d\.?p)\b"
    rf"|\bnearest (?P<unit>{'|'.join(map(re.escape, _UNITS))})\b"
)
_OTHERWISE = re.compile(
    r"\bsig(nificant|\.)? (fig|digit)|\bnearest (ten|hundred|thousand|million|half|[1-9]\d*)\b"
)
# "The table is rounded to one decimal place" asks for nothing.
_ASKING = re.compile(
    r"\b(find|give|round|compute|calculate|estimate|express|report|state|answers?|what|how)\b"
)


def stated_places(text: str) -> int | None:
    """The decimals that it asks for, as in "to 3 decimal places" or "to the nearest cent"."""
    for found in reversed(list(_PLACES.finditer(_requests(text)))):
        if not (count := found["count"]):
            return _UNITS[found["unit"]]
        return int(count) if count.isdecimal() else _COUNTS.index(count)
    return None


def rounds_otherwise(text: str) -> bool:
    """Whether it asks for a rounding that no number of decimals gives."""
    return bool(_OTHERWISE.search(_requests(text)))


def _requests(text: str) -> str:
    sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n\s*\n", text)
    plain = (" ".join(each.replace("*", "").lower().split()) for each in sentences)
    return " ".join(filter(_ASKING.search, plain))
