"""`decisions.toml`: what a teacher decided while marking, kept so that a regrade repeats it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from treedrill.errors import InputError, require_text
from treedrill.files.toml import read_toml
from treedrill.files.validation import validated

DECISIONS = "decisions.toml"
_MOST_POINTS = 10**6
# A place, an answer or an id may be typed without quotes.
Word = str | int | float
Points = Annotated[float, Meta(ge=0, le=_MOST_POINTS)]

STARTER = """\
# Every run of `treedrill grade` into this folder applies what is below.
# To decide something, copy an example without its # signs. To undo it, delete its lines.
#
# [[drop]]                      # counts for no one
# part = "3"
#
# [[accept]]                    # another answer, or a named mistake
# part = "2a"
# answer = "divided-by-rows"
# points = 1                    # leave this out for full marks
# only = false                  # With only = true and no points, the answer replaces the key of
#                               # your own question. It may be a formula, as in the quiz file.
#
# [[adjust]]                    # one student
# student = "Student A"         # a name, an id or an email
# part = "2a"                   # as on their paper; leave this out for their total
# points = 1.5                  # or: add = -2
# comment = "Right method."     # goes on their feedback sheet
#
# [[excuse]]
# student = "Student B"         # add a part to excuse only that
#
# [marking]
# negative = 0.25               # a wrong choice costs this share of its points
# follow_through = false
# partial_select_all = true     # as Moodle and Canvas do: a wrong choice cancels a right one
"""


class _Table(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Drop(_Table, frozen=True):
    part: Word


class Accept(_Table, frozen=True):
    part: Word
    answer: Word
    points: Points | None = None
    only: bool = False


class Adjust(_Table, frozen=True):
    student: Word
    part: Word = ""
    points: Points | None = None
    add: Annotated[float, Meta(ge=-_MOST_POINTS, le=_MOST_POINTS)] = 0
    comment: str = ""


class Excuse(_Table, frozen=True):
    student: Word
    part: Word = ""
    comment: str = ""


class Marking(_Table, frozen=True):
    negative: Annotated[float, Meta(ge=0, le=1)] = 0
    follow_through: bool = True
    partial_select_all: bool = False


class _File(_Table, frozen=True):
    drop: list[Drop] = []
    accept: list[Accept] = []
    adjust: list[Adjust] = []
    excuse: list[Excuse] = []
    marking: Marking = Marking()


Decision = Drop | Accept | Adjust | Excuse


@dataclass(frozen=True)
class Decisions:
    """`made` gives each decision with where it was made, for messages, in the order made.

    `text` is a file that holds them all: the one that was read, with any others after it.
    """

    made: dict[Decision, str]
    marking: Marking
    text: str

    def adding(self, more: dict[Decision, str]) -> "Decisions":
        known = set(map(_in_words, self.made))
        new = {each: place for each, place in more.items() if _in_words(each) not in known}
        text = self.text.removesuffix("\n") + "\n" + "".join(map(_as_toml, new))
        return Decisions(self.made | new, self.marking, text)

    def in_words(self) -> list[str]:
        words = [_in_words(decision) for decision in self.made]
        if self.marking.negative:
            words.append(f"a wrong choice costs {self.marking.negative:g} of its points")
        if self.marking.partial_select_all:
            words.append("part marks for select-all")
        return words if self.marking.follow_through else [*words, "no follow-through"]


def gather(path: Path | str | None, accept: Iterable[str], drop: Iterable[str]) -> Decisions:
    """Those in a file, and then those of the options `--accept` and `--drop`."""
    held = validated(read_toml(Path(path)), _File, str(path)) if path else _File()
    read = Path(path).read_text("utf-8-sig") if path else ""
    made: dict[Decision, str] = {}
    kinds: list[Sequence[Decision]] = [held.drop, held.accept, held.adjust, held.excuse]
    for tables in kinds:
        made |= {each: f"{path}, {_kind(each)} {n}" for n, each in enumerate(tables, 1)}
    for decision, place in made.items():
        require_text(getattr(decision, "comment", ""), place)
    options: dict[Decision, str] = {
        Drop(part.strip()): f"--drop {text}" for text in drop for part in text.split(",")
    }
    for text in accept:
        part, _, answer = (piece.strip() for piece in text.partition("="))
        if not answer:
            raise InputError(f"--accept {text}: give the part and the answer, as in 17:3a=4.5.")
        options[Accept(part, answer)] = f"--accept {text}"
    return Decisions(made, held.marking, read or STARTER).adding(options)


def _kind(decision: Decision) -> str:
    return type(decision).__name__.lower()


def _as_toml(decision: Decision) -> str:
    # A JSON string is a TOML string.
    values = msgspec.to_builtins(decision).items()
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values)
    return f"\n[[{_kind(decision)}]]\n{''.join(lines)}"


def _in_words(decision: Decision) -> str:
    if isinstance(decision, Drop):
        return f"drop {decision.part}"
    if isinstance(decision, Accept):
        worth = "" if decision.points is None else f" for {decision.points:g}"
        return f"accept {'only ' if decision.only else ''}{decision.part}={decision.answer}{worth}"
    words = f"{_kind(decision)} {decision.student}"
    words += f", {decision.part}" if decision.part else ""
    if isinstance(decision, Adjust):
        words += "" if decision.points is None else f" to {decision.points:g}"
        words += f" by {decision.add:+g}" if decision.add else ""
    return words
