"""A draft is drawn afresh from its seed on every run, until a run without --draft freezes it."""

from collections.abc import Collection

from msgspec.structs import replace

from treedrill.errors import InputError
from treedrill.files.folder import digest
from treedrill.questions.question import OWN
from treedrill.quizzes.quiz import Quiz, slots
from treedrill.record import Record, Version


def restarted(record: Record, draft: Record) -> Record:
    """A record with no version yet, with what an earlier draft settled."""
    record = replace(record, avoided=draft.avoided, redrawn=draft.redrawn)
    if record.layout.draft or len(record.banks) >= len(draft.banks):
        return record
    # What is printed needs the banks that were previewed.
    return replace(record, banks=draft.banks, bank_pages=draft.bank_pages)


def with_redraws(
    record: Record, draft: Record | None, quiz: Quiz, places: Collection[tuple[int, int]]
) -> Record:
    """`places` are versions and problem numbers, as the draft printed them."""
    redrawn = {version: dict(counts) for version, counts in record.redrawn.items()}
    versions = {version.version: version for version in draft.versions} if draft else {}
    entries = {slot.name: slot.entry for slot in slots(quiz)}
    for number, problem in places:
        place = f"--redraw {number}:{problem}"
        if not draft:
            raise InputError(f"{place}: only a draft can be redrawn. Give its folder as --out.")
        if number not in versions or not 1 <= problem <= len(versions[number].problems):
            raise InputError(f"{place}: the draft has no problem {problem} on version {number}.")
        slot = versions[number].problems[problem - 1].slot
        drawn = versions[number].problems[problem - 1]
        fixed = drawn.type == OWN and not drawn.givens.get("values")
        if fixed or slot not in entries or entries[slot].same or entries[slot].givens:
            raise InputError(
                f"{place}: this problem is the same for everybody, or no longer in the quiz. "
                "Change it in the quiz file."
            )
        counts = redrawn.setdefault(number, {})
        if record.layout.draft:
            counts[slot] = counts.get(slot, 0) + 1
        elif slot not in counts:
            raise InputError(f"{place}: add --draft, to see the new problem before you print it.")
    return replace(record, redrawn=redrawn)


def require_versions_named(draft: Record, students: int) -> None:
    """A class may be meant to share a draft's few versions, or not, and printing is for good."""
    previewed = len(draft.versions)
    if 1 < previewed < students and not any(version.student for version in draft.versions):
        raise InputError(
            f"The draft has {previewed} versions, and the roster {students} students. Nothing was "
            f"printed. Add --versions {previewed} to have them share those, or "
            f"--versions {students} to give each student their own."
        )


def require_as_previewed(record: Record, draft: Record, source: str) -> None:
    seen = {version.version: _shown(version) for version in draft.versions}
    for version in record.versions:
        then, now = seen.get(version.version), _shown(version)
        if then is not None and then != now:
            pairs = enumerate(zip(then, now, strict=False), 1)
            first = next((n for n, (a, b) in pairs if a != b), min(len(then), len(now)) + 1)
            raise InputError(
                f"{source}: problem {first} of version {version.version} would not be as in the "
                "draft, since the quiz, an option or a bank has changed. Nothing was printed. "
                "Run it with --draft once more, and then without."
            )


def _shown(version: Version) -> list[str]:
    return [digest(pair) for pair in zip(version.problems, version.words, strict=True)]
