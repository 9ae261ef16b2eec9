"""Opens a record that can be trusted, brings its words back, and starts a new one."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from msgspec import Struct

from treedrill.bank.bundled import PROBLEM_BANK
from treedrill.bank.catalogue import type_files
from treedrill.bank.search import template_folders
from treedrill.errors import InputError
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Quiz, quiz_from, sections
from treedrill.record import ALTERED, RECORD, Heading, Layout, Record, Version, read_record

if TYPE_CHECKING:
    from treedrill.wording.worded import WordedPaper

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


def worded_version(
    version: Version, held: Mapping[str, bytes], source: str, solved: bool = True
) -> "WordedPaper":
    """A version in the words that were printed. Unless `solved`, it may lack the worked steps."""
    from treedrill.wording.kept import ActiveMarkup, keep, kept_paper

    place, active = f"{source}, version {version.version}", None
    if version.words:
        try:
            return kept_paper(version, held, place, solved)
        except ActiveMarkup as markup:
            active = markup
    from treedrill.dealing.paper import restore_paper

    # Such markup is printed only if the templates at hand give these very words.
    worded = (
        _worded_again(version, held, place) if active else restore_paper(version, source).worded()
    )
    if active and keep(version, worded)[0].words != version.words:
        raise InputError(
            f"{place}: its wording has markup ({active}) that only a template may supply. "
            "Give the bank that the quiz was made with, as --bank DIR."
        )
    return worded


def _worded_again(version: Version, held: Mapping[str, bytes], place: str) -> "WordedPaper":
    """By the templates at hand. An own question has none, and keeps its words."""
    from treedrill.dealing.storing import solve_again
    from treedrill.wording.kept import ActiveMarkup, kept_paper
    from treedrill.wording.problem import word_problem
    from treedrill.wording.worded import WordedPaper

    problems = []
    for number, stored in enumerate(version.problems, 1):
        where = f"{place}, problem {number}"
        if stored.type != OWN:
            problems.append(word_problem(number, stored, solve_again(stored, where)))
            continue
        words = version.words[number - 1 : number]
        alone = msgspec.structs.replace(version, problems=[stored], words=words)
        try:
            (kept,) = kept_paper(alone, held, where).problems
        except ActiveMarkup as markup:
            raise InputError(f"{where}: its words were edited. {ALTERED}") from markup
        problems.append(dataclasses.replace(kept, number=number))
    return WordedPaper(version.version, version.code, version.student, tuple(problems))


def held_for(versions: Iterable[Version], record: Record) -> dict[str, bytes]:
    keys = {key for version in versions for key in (*version.words, *version.pictures)}
    return {key: record.held[key] for key in sorted(keys) if key in record.held}


def require_banks(record: Record, drawing: bool, printing: bool, source: str) -> None:
    """A new paper needs the quiz's banks, and a reprint does if they word the page itself."""
    names, pages = _banks()
    lacking = len(names) < len(record.banks)
    if (drawing and lacking) or (printing and record.bank_pages and not pages):
        raise InputError(
            f"{source}: this quiz was made with {' and '.join(map(repr, record.banks))}, and would "
            "read differently without. Give each such bank as --bank DIR, or install it."
        )


def _banks() -> tuple[list[str], bool]:
    """The names of the banks in use, and whether any has a template of its own for a page."""
    *folders, _bundled = template_folders()
    own = [each for each in folders if not _only_questions(each.parent)]
    return [each.parent.name for each in own], any(any(each.glob("pages/*.html")) for each in own)


def _only_questions(bank: Path) -> bool:
    """A record holds the questions that it can draw, so it never needs such a bank again."""
    kinds = {path.relative_to(bank).parts[0] for path in bank.glob("[!.]*/*")}
    others = {path.name for path in PROBLEM_BANK.iterdir()} - {"quizzes"} | {"templates"}
    return "questions" in kinds and kinds.isdisjoint(others)


def new_record(quiz: Quiz, seed: str, **layout: Any) -> Record:
    """A record with no version yet. A key of the quiz fills the field of the same name."""
    banks, bank_pages = _banks()
    return Record(
        seed=seed,
        banks=banks,
        bank_pages=bank_pages,
        heading=msgspec.structs.replace(_looks(quiz, Heading), sections=sections(quiz)),
        layout=msgspec.structs.replace(_looks(quiz, Layout), **layout),
        # The heading holds the pictures.
        quiz=msgspec.to_builtins(msgspec.structs.replace(quiz, pictures={})),
        versions=[],
    )


def stored_quiz(record: Record, place: str) -> Quiz:
    """The record's quiz, with its heading and layout as they were last printed."""
    looks = msgspec.to_builtins(record.heading) | msgspec.to_builtins(record.layout)
    keys = {name: value for name, value in looks.items() if name in Quiz.__struct_fields__}
    return quiz_from({"questions": {}} | record.quiz | keys, place)


def _looks(quiz: Quiz, shape: type[S]) -> S:
    shared = (name for name in shape.__struct_fields__ if name in Quiz.__struct_fields__)
    return shape(**{name: getattr(quiz, name) for name in shared})
