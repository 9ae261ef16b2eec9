"""Cells as text, before any row is taken for the header."""

import re
import unicodedata
from dataclasses import dataclass

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")


class StoredNumber(str):
    """A cell that a workbook holds as a number, so its point is a decimal point."""


class StoredDate(str):
    """A cell that a workbook holds as a date or a time."""


@dataclass(frozen=True)
class Grid:
    """`rows[i]` is row i + 1 of the file. A workbook has a `tab`, and no `separator`.

    `notes` state what was guessed in reading it, and `categories` are the columns that the file
    itself declares as labels. `as_saved` holds a text file's rows before they were tidied.
    """

    source: str
    rows: list[list[str]]
    separator: str = ""
    tab: str = ""
    notes: tuple[str, ...] = ()
    categories: frozenset[int] = frozenset()
    as_saved: list[list[str]] | None = None


def tidy(text: str) -> str:
    """The text on one line, with single spaces, composed accents and no control codes."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize(
        "NFC", " ".join(_INVISIBLE.sub("", " ".join(text.split())).split())
    )


def fold(text: str) -> str:
    """What is left of a name when letter case, spaces, dots and underscores do not count."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\s_.:-]+", "", plain) or plain


def column_letters(index: int) -> str:
    """A for 0 and AA for 26, as spreadsheets count."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def quoted(text: str) -> str:
    """A cell's text for a message."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}…'"
