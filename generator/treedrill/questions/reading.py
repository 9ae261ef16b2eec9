"""Reads own questions from a quiz file's `[[problem]]` tables, and from banks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from treedrill.bank.search import bank_files, load, per_bank
from treedrill.document.nodes import Picture
from treedrill.errors import InputError
from treedrill.files.validation import validated
from treedrill.questions.question import OWN, Name, Question

# The keys of an entry that place a question on a paper, and are no part of it.
PLACING = ("id", "count", "redraw", "same", "section", "difficulty")


class _Listed(Question, frozen=True, kw_only=True):
    id: Name = ""


class _Placed(_Listed, frozen=True, kw_only=True):
    """The quiz checks these. They are here so that a mistyped key is matched with them too."""

    count: Any = None
    redraw: Any = None
    same: Any = None
    section: Any = None
    difficulty: Any = None


class _File(Struct, forbid_unknown_fields=True):
    topic: Name = ""
    problem: tuple[_Listed, ...] = ()


@dataclass(frozen=True)
class Found:
    """A question as it was typed. Its pictures are in `folder`."""

    question: Question
    place: str
    folder: Path

    def vetted(self, pictures: dict[str, Picture]) -> Question:
        # Imported here, since it loads sympy.
        from treedrill.questions.vetting import vetted

        return vetted(self.question, self.place, self.folder, pictures)


def is_question(table: object) -> bool:
    marks = {"question", "part", "choices", "answer", "vary", "rubric"}
    return isinstance(table, dict) and not marks.isdisjoint(table)


def in_quiz(table: dict[str, Any], place: str, folder: Path) -> tuple[str, Found]:
    """Its name, which adding or moving a problem does not change, and the question."""
    for key in ("type", "case", "givens"):
        if key in table:
            raise InputError(f"{place}: give either a question or a {key}.")
    if isinstance(table.get("answer"), bool):
        raise InputError(
            f"{place}, answer: for true or false, write choices = ['True', 'False'], "
            'shuffle = false, and answer = "A" or "B".'
        )
    listed = validated({"question": ""} | table if "part" in table else table, _Placed, place)
    return listed.id or f"q{listed.identity}", Found(_bare(listed, place), place, folder)


@per_bank
def in_banks() -> dict[str, Found]:
    """By id. A later bank's question replaces an earlier one's."""
    found: dict[str, Found] = {}
    for path in bank_files("questions"):
        file = load(path, _File)
        for number, listed in enumerate(file.problem, 1):
            place = f"{path}, problem {number}"
            topic = (listed.topic or file.topic or path.stem).lower()
            name = (listed.id or f"q{listed.identity}").lower()
            if name in found and found[name].folder == path.parent:
                raise InputError(f"{place}: {found[name].place} has the same id or the same words.")
            found[name] = Found(replace(_bare(listed, place), topic=topic), place, path.parent)
    return found


def own_topics() -> dict[str, list[str]]:
    """The ids of the banks' questions on each topic."""
    topics: dict[str, list[str]] = {}
    for name, found in in_banks().items():
        topics.setdefault(found.question.topic, []).append(name)
    return topics


def entry_for(name: str, table: dict[str, Any]) -> dict[str, Any]:
    return {"type": OWN, "case": name} | {key: table[key] for key in PLACING if key in table}


def _bare(listed: _Listed, place: str) -> Question:
    if listed.pictures:
        raise InputError(f"{place}: there is no key 'pictures'. Name a picture where it is shown.")
    return Question(**{key: getattr(listed, key) for key in Question.__struct_fields__})
