"""What a run tells the instructor, besides the files that it wrote."""

from collections.abc import Collection, Iterator, Sequence

import msgspec

from treedrill.dealing.deal import patterns_of
from treedrill.dealing.records import stored_quiz
from treedrill.publishing.enrolling import Enrolment
from treedrill.publishing.seats import Seat
from treedrill.publishing.version import Made
from treedrill.questions.question import OWN
from treedrill.record import Record, Student, Version

_SHOWN = 10
GUESSABLE = (
    "This seed can be guessed. A student who has treedrill could find it from one paper's code, "
    "and print every key. For an exam, leave out --seed: the record keeps a long random one."
)


def on_students(
    enrolment: Enrolment, added: Sequence[Student], waiting: Sequence[Student]
) -> Iterator[str]:
    for what, names in {
        "Added": _with_versions(added),
        "Renamed": enrolment.renamed,
        "No longer listed, though their papers stay in the record": enrolment.unlisted,
        "Still without a paper, since --only leaves them out": _with_versions(waiting),
    }.items():
        if names:
            yield f"{what}: {_in_a_line(names)}."


def on_versions(record: Record, made: Sequence[Made], unasked: Collection[int]) -> Iterator[str]:
    if unasked:
        yield f"The heading, layout or a name changed, so this also printed: {spans(unasked)}."
    if any(not each.version.words for each in made):
        yield (
            "Release 0.1 kept no wording in its records. The numbers, choices and answers are "
            "those first printed, but the sentences are this release's, or those of --bank."
        )
    first, avoided = patterns_of(record.versions[0]), frozenset(record.avoided)
    odd, back = [], []
    for each in (each for each in made if each.marks):
        patterns = patterns_of(each.version)
        for number, (slot, marks) in enumerate(zip(patterns, each.marks, strict=True), 1):
            own, usual = patterns[slot], first.get(slot, patterns[slot])
            if (own.type, own.parts) != (usual.type, usual.parts):
                odd.append(f"{each.version.version}:{number}")
            if marks & avoided:
                back.append(f"{each.version.version}:{number}")
    for each in (each for each in made if each.marks and each.version.makeup):
        yield from _on_a_makeup(each.version, record)
    for each in (each for each in made if each.marks and each.version.version == 1):
        yield from _on_kept_orders(each.version, record)
    if odd:
        yield f"These could not be drawn to ask what the first version asks: {_in_a_line(odd)}."
    if back:
        yield (
            "These repeat an item from --avoid, since they are pinned or your own, or the bank has "
            f"no other on their topic (version:problem): {_in_a_line(back)}."
        )


def on_sheets(described: bytes, added: Collection[Seat], record: Record) -> Iterator[str]:
    """Which pages to print for the papers that a run added. `described` is `sheets.json`."""
    codes = {version.version: version.code for version in record.versions}
    whose = {(codes[seat.version], seat.name) for seat in added}
    pages = msgspec.json.decode(described)["pages"] if added else []
    if new := {page["page"] for page in pages if (page["code"], page["student"]) in whose}:
        yield f"New in sheets.pdf: {'pages' if len(new) > 1 else 'page'} {spans(new)}."


def _on_kept_orders(version: Version, record: Record) -> Iterator[str]:
    """One who always lists the right choice first would otherwise print a key of A's unawares."""
    own = {n: each.case for n, each in enumerate(version.problems, 1) if each.type == OWN}
    if not own:
        return
    # Imported here, since it loads sympy.
    from treedrill.questions.kind import prepare

    quiz = stored_quiz(record, "The record")
    prepared = {n: prepare(name, quiz.questions[name], quiz.pictures) for n, name in own.items()}
    if numbers := [n for n in own if prepared[n].keeps_order_unasked]:
        yield (
            f"Your choices keep their order in problem{'s' if numbers[1:] else ''} "
            f"{spans(numbers)} of version 1, since the text may name one by its letter or place. "
            "Add shuffle = true if it does not, or shuffle = false."
        )


def _on_a_makeup(makeup: Version, record: Record) -> Iterator[str]:
    had = next((each.versions for each in record.students if makeup.version in each.versions), ())
    others = [each.code for each in record.versions if each.makeup and each.version in had[:-1]]
    yield (
        f"The make-up{f' for {makeup.student}' if makeup.student else ''} is paper {makeup.code}."
        + (f" They already had a make-up: {_in_a_line(others)}." if others else "")
    )
    earlier = (each for each in record.versions if each.version != makeup.version)
    seen = [problem.givens for each in earlier for problem in each.problems if problem.type == OWN]
    kept = [(n, problem) for n, problem in enumerate(makeup.problems, 1) if problem.givens in seen]
    for varied, why in {
        False: "keeps your fixed questions, which the class has seen",
        True: "repeats another paper's numbers, since vary has no others",
    }.items():
        if numbers := [n for n, problem in kept if bool(problem.givens.get("values")) == varied]:
            yield f"The make-up {why}: problem{'s' if numbers[1:] else ''} {spans(numbers)}."


def spans(numbers: Collection[int]) -> str:
    """As --only takes them: "1-30, 32"."""
    starts = sorted(n for n in numbers if n - 1 not in numbers)
    ends = sorted(n for n in numbers if n + 1 not in numbers)
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _with_versions(students: Sequence[Student]) -> list[str]:
    return [f"{student.name} (version {student.versions[0]})" for student in students]


def _in_a_line(names: Sequence[str]) -> str:
    more = len(names) - _SHOWN
    return "; ".join(names[:_SHOWN]) + (f"; and {more:,} more" if more > 0 else "")
