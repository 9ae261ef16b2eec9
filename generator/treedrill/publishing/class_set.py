"""Which versions a run makes, and for whom."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from treedrill.dealing.deal import Deal
from treedrill.errors import InputError, unknown
from treedrill.quizzes.quiz import MAX_DRAWN, MAX_VERSIONS
from treedrill.record import Version


def class_set(
    blank: Deal, stored: Sequence[Version], versions: int | None, students: Sequence[str]
) -> dict[int, Deal | Version]:
    """The stored versions, one for each student who has none, and spares up to `versions`."""
    papers: dict[int, Deal | Version] = {version.version: version for version in stored}
    has_one = {_name(version.student) for version in stored}
    free = (number for number in count(1) if number not in papers)
    for student in students:
        if _name(student) not in has_one:
            number = next(free)
            papers[number] = replace(blank, version=number, student=student)
    if versions is not None and versions < len(students):
        raise InputError(f"--versions {versions} is too few for {len(students)} students.")
    if max(len(papers), versions or 0) > MAX_VERSIONS:
        raise InputError(f"A quiz may have at most {MAX_VERSIONS:,} versions.")
    problems = sum(entry.count for entry in blank.quiz.problem)
    if (total := max(len(papers), versions or 0)) * problems > MAX_DRAWN:
        raise InputError(
            f"{total:,} versions of {problems:,} problems make {total * problems:,}, and a quiz "
            f"may hold {MAX_DRAWN:,} in all. Make fewer, or share them among several folders."
        )
    for number in range(1, (versions or int(not papers)) + 1):
        papers.setdefault(number, replace(blank, version=number))
    return dict(sorted(papers.items()))


def select(papers: Collection[int], only: Collection[int] | None, place: str) -> list[int]:
    if missing := sorted(set(only or ()) - set(papers)):
        span = f"{min(papers)} to {max(papers)}" if len(papers) > 1 else f"only {min(papers)}"
        raise InputError(f"{place}: there is no version {missing[0]}; it has {span}.")
    return sorted(only or papers)


def makeup_deal(blank: Deal, stored: Sequence[Version], whom: str, source: str) -> Deal:
    """A new version for the student with this name, version number or code."""
    from treedrill.dealing.storing import stored_givens

    def marks(versions: Sequence[Version]) -> frozenset[str]:
        problems = (problem for version in versions for problem in version.problems)
        return frozenset().union(*(stored_givens(problem, source).marks() for problem in problems))

    names = {v.version: {_name(v.student), str(v.version), _name(v.code)} - {""} for v in stored}
    found = [version for version in stored if _name(whom) in names[version.version]]
    if not found:
        raise unknown("student or version", whom, [v.student or v.code for v in stored], source)
    student = found[0].student
    own = [
        version
        for version in stored
        if version in found or (student and version.student == student)
    ]
    number = max(names) + 1
    return replace(
        blank,
        version=number,
        student=student,
        makeup=True,
        avoid=marks(own),
        avoid_if_able=marks(stored),
    )


def _name(text: str) -> str:
    return " ".join(text.casefold().split())
