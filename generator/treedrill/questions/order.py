"""Whether a question's words might be false with its choices in another order.

A needless yes costs only a shuffle, and a wrong no gives a wrong key, so every doubt is a yes.
"""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

from treedrill.document.markdown import spans

_OF_THE_OTHERS = re.compile(
    r"\b(all|none|both|neither|any|either) of (the )?(above|these|them|others?|preceding)\b"
    r"|^(all|none|both|neither)\W*$|\b(the above|(above|preceding) (answers|choices|options))\b",
    re.IGNORECASE,
)
_PLACE = r"(first|second|third|fourth|fifth|last|final|previous|preceding|next|top|bottom)"
_BY_PLACE = re.compile(
    rf"\b{_PLACE} ((two|three|four) )?(choice|option|answer|alternative|statement)"
    rf"|\b{_PLACE} (one|two|three|four|and|or|is|are)\b(?!-)"
    r"|\b(choice|option|alternative)s? #?[1-8a-h]\b",
    re.IGNORECASE,
)
# "Everything listed above", but not "above the mean" or "below 5".
_POINTING = re.compile(
    r"\b(above|below|before|earlier|previous|preceding)\b(?! (the|an?|its)\b| [-−\d$])"
    r"|\b(former|latter|foregoing|aforementioned)\b",
    re.IGNORECASE,
)
# Words that are common in English alone: "is", "of" and "to" are Dutch or Polish too.
_ENGLISH = re.compile(
    r"\b(the|which|what|that|this|these|with|when|why|how|does|and|from|true|false|choose)\b",
    re.IGNORECASE,
)
# Two words in a row, or a script that may put no space between them.
_PHRASE = re.compile(r"[^\W\d_]{2}[\s,]+[^\W\d_]|[\u0590-\u1cff\u3040-\ud7ff]")
# Chinese and Korean put no space beside a Latin letter, so only an alphabet's letters join one.
_JOINS = r"[0-9A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ]"
_LONE = re.compile(rf"(?<!{_JOINS})(?<!{_JOINS}['’])({_JOINS})(?!{_JOINS})(\))?")
# Greek and Cyrillic capitals, which look like the paper's or stand for them.
_OTHER_CAPITALS = "ΑΒΓΔΕΗАБВГДЕСН"


def is_of_the_others(choice: str) -> bool:
    """Whether it is like "None of the above", which is true of any order that leaves it last."""
    return bool(_OF_THE_OTHERS.search(choice))


def order_matters(choices: Sequence[str], remarks: Sequence[str], asked: Sequence[str]) -> bool:
    """All are Markdown. `remarks` are the feedback and solutions, and `asked` is the question."""
    letters = ascii_uppercase[: len(choices)]
    offered = [_prose(choice) for choice in choices]
    said = [*offered, *map(_prose, remarks)]
    if any(_has_letter(text, letters) or _BY_PLACE.search(text) for text in said):
        return True
    if any(_joins_letters(text, letters) for text in offered):
        return True
    while offered and is_of_the_others(offered[-1]):
        offered.pop()
    if any(is_of_the_others(text) or _POINTING.search(text) for text in offered):
        return True
    # In another language, any phrase could mean "all of the above" or "the first is wrong".
    english = any(map(_ENGLISH.search, [*said, *map(_prose, asked)]))
    return not english and any(map(_PHRASE.search, said))


def _prose(text: str) -> str:
    """The text with a dollar sign in place of each formula, and 0 for each varying value."""
    text = re.sub(r"\{\{[^{}]*\}\}", "0", text)
    for where, kind in reversed(spans(text)):
        if kind == "formula":
            text = f"{text[: where.start]}${text[where.stop :]}"
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _has_letter(text: str, letters: str) -> bool:
    """As "B", "(b)" or "b)", but not "f(b)"."""
    return any(
        letter in letters + _OTHER_CAPITALS or (closed and letter in letters.lower())
        for letter, closed in _LONE.findall(re.sub(rf"(?<={_JOINS})\([a-z]\)", "", text))
    )


def _joins_letters(text: str, letters: str) -> bool:
    """As "a and b", with any word for "and"."""
    return len({letter for letter, _ in _LONE.findall(text)} & set(letters.lower())) > 1
