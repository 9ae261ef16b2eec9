"""Opens a record that can be trusted, and starts a new one."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from treedrill.bank.catalogue import type_files
from treedrill.errors import InputError
from treedrill.quizzes.quiz import Quiz, quiz_from, sections
from treedrill.record import ALTERED, RECORD, Heading, Layout, Record, Version, read_record

S = TypeVar("S", bound=Struct)
# What a quiz may change and still give the same problems. Later versions follow the first one's
# patterns, whatever the syllabus.
LOOKS = frozenset({*Heading.__struct_fields__, *Layout.__struct_fields__, "syllabus", "section"})


def open_record(path: Path | str) -> Record:
    """The record in a file or folder. It is an error if it was altered, or holds no version."""
    path = Path(path, RECORD) if Path(path).is_dir() else Path(path)
    record = read_record(path)
    if not record.versions:
        raise InputError(f"{path}: the record holds no version.")
    for version in record.versions if record.format == 1 else ():
        _check_unsealed(version, f"{path}, version {version.version}")
    return record


def _check_unsealed(version: Version, place: str) -> None:
    """The code vouches for what the paper showed, and solving it again for the key."""
    from treedrill.dealing.paper import fingerprint
    from treedrill.dealing.storing import solve_again

    for number, problem in enumerate(version.problems, 1):
        # Grading has never needed a bank's code.
        if problem.type in type_files():
            solve_again(problem, f"{place}, problem {number}")
    if version.code != f"{version.version}-{fingerprint(version.problems)}":
        raise InputError(f"{place}: its code, points, choices or givens were edited. {ALTERED}")


def new_record(quiz: Quiz, seed: str, **layout: Any) -> Record:
    """A record with no version yet. A key of the quiz fills the field of the same name."""
    return Record(
        seed=seed,
        heading=msgspec.structs.replace(_looks(quiz, Heading), sections=sections(quiz)),
        layout=msgspec.structs.replace(_looks(quiz, Layout), **layout),
        quiz=msgspec.to_builtins(quiz),
        versions=[],
    )


def stored_quiz(record: Record, place: str) -> Quiz:
    """The record's quiz, with its heading and layout as they were last printed."""
    looks = msgspec.to_builtins(record.heading) | msgspec.to_builtins(record.layout)
    keys = {name: value for name, value in looks.items() if name in Quiz.__struct_fields__}
    return quiz_from(record.quiz | keys, place)


def _looks(quiz: Quiz, shape: type[S]) -> S:
    shared = (name for name in shape.__struct_fields__ if name in Quiz.__struct_fields__)
    return shape(**{name: getattr(quiz, name) for name in shared})
