"""Brings a record's list of students up to date with a roster."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from treedrill.errors import InputError, require_text, unknown
from treedrill.quizzes.students import Roll, bare_name, differ, loose_name_key, name_key
from treedrill.record import Student

# How alike two names are, from 0 to 1: one mistyped, and those of two people.
_MISSPELLED, _UNRELATED = 0.75, 0.5


class Enrolment(Struct, frozen=True):
    """`students` starts with those of the record, in their places. New ones have no version."""

    students: list[Student]
    renamed: list[str]
    unlisted: list[str]


def enrol(
    known: Sequence[Student], roster: Sequence[Student], rename: Mapping[str, str]
) -> Enrolment:
    """`rename` gives new names for old ones, where no id shows that they are one student."""
    for person in roster:
        require_text(person.name + person.id + person.email, f"the student {person.name!a}")
    students = _renamed(known, rename)
    found = _matched(students, roster)
    added = [person for row, person in enumerate(roster) if row not in found]
    listed = set(found.values())
    unlisted = [student for place, student in enumerate(students) if place not in listed]
    if len(listed) >= len(unlisted):
        _refuse_misspellings(added, unlisted)
    _refuse_other_ids(students, roster, found)
    for row, place in found.items():
        old, new = students[place], roster[row]
        # Neither letter case nor a namesake's leaving is a reason to print a paper again.
        same = name_key(new) in (name_key(old), name_key(_printed_with_mark(old, new)))
        old = replace(old, name=old.name if same else new.name, email=new.email or old.email)
        if new.id and (not old.id or differ(old, new)):
            old = replace(old, id=new.id, other_ids=new.other_ids)
        students[place] = old
    students = _told_apart([*students, *added], known)
    pairs = zip(known, students, strict=False)
    renamed = [f"{old.name} to {new.name}" for old, new in pairs if old.name != new.name]
    return Enrolment(students, renamed, [student.name for student in unlisted] if roster else [])


def _renamed(known: Sequence[Student], rename: Mapping[str, str]) -> list[Student]:
    students, roll = list(known), Roll(known)
    for old, new in rename.items():
        require_text(new, "--rename")
        if len(found := roll.find(Student(old))) != 1:
            raise unknown("student", old, [student.name for student in known], "--rename")
        students[found[0]] = replace(students[found[0]], name=new)
    return students


def _printed_with_mark(old: Student, new: Student) -> Student:
    """A stored student under a row's id and email, which format 1 held only inside the name."""
    return Student(old.name, new.id, new.email)


def _matched(students: Sequence[Student], roster: Sequence[Student]) -> dict[int, int]:
    """Each row's place among the students, if it has one. The surest signs are tried first."""
    roll = Roll(students)
    printed = {student.name.casefold(): place for place, student in enumerate(students)}

    def by_mark(person: Student) -> list[int]:
        marked = (f"{bare_name(person)} ({mark})".casefold() for mark in (person.id, person.email))
        return [printed[name] for name in marked if name in printed][:1]

    def by_exact_name(person: Student) -> list[int]:
        return [at for at in roll.find(person) if name_key(students[at]) == name_key(person)]

    found: dict[int, int] = {}
    for sign in (roll.by_id, by_mark, by_exact_name, roll.find):
        taken = set(found.values())
        claims: dict[int, int] = {}
        for row, person in enumerate(roster):
            places = [] if row in found else [at for at in sign(person) if at not in taken]
            if len(places) > 1:
                raise InputError(
                    f"The roster's {person.name} could be "
                    f"{' or '.join(students[at].name for at in places)}. Give it an 'id' column."
                )
            if places and (first := claims.setdefault(places[0], row)) != row:
                name, mark = students[places[0]].name, roster[first].id or roster[first].email
                raise InputError(
                    f"Two rows of the roster could be {name}, who has a paper. Remove a repeat, "
                    f"or say which it is, as --rename '{name}={roster[first].name} ({mark})'."
                )
        found |= {row: place for place, row in claims.items()}
    return found


def _refuse_misspellings(added: Sequence[Student], unlisted: Sequence[Student]) -> None:
    gone = [(old, set(loose_name_key(old).split())) for old in unlisted]
    for new in added:
        words = set(loose_name_key(new).split())
        for old, before in gone:
            if words.isdisjoint(before) or differ(old, new):
                continue
            # Compare the words that differ, or Student A would be a slip for Student D.
            ours, theirs = " ".join(sorted(before - words)), " ".join(sorted(words - before))
            if not ours or not theirs or _alike(ours, theirs) >= _MISSPELLED:
                raise InputError(
                    f"The roster has {new.name} and no longer {old.name}, who has a paper. If they "
                    f"are one student, add --rename '{old.name}={new.name}'. If not, list both."
                )


def _refuse_other_ids(
    students: Sequence[Student], roster: Sequence[Student], found: dict[int, int]
) -> None:
    """Row numbers, or another system's ids, would swap papers or give everybody a second one."""
    roll, listed = Roll(students), set(found.values())
    strangers, doubles = [], []
    for row, person in enumerate(roster):
        namesakes = roll.by_name(person)
        if row not in found:
            doubles += [(person, students[at]) for at in namesakes[:1] if at not in listed]
        elif found[row] not in namesakes:
            old = students[found[row]]
            unlike = _alike(loose_name_key(old), loose_name_key(person)) < _UNRELATED
            if (namesakes or unlike) and not (old.email and old.email == person.email):
                strangers.append((person, old))
    if len(clashes := strangers + doubles) > max(1, len(found) - len(strangers)):
        new, old = clashes[0]
        raise InputError(
            f"The roster's ids are not those in the record: it has {new.name} as "
            f"{new.id or new.email}, where the record has {old.name} as {old.id or old.email}, and "
            f"{len(clashes) - 1:,} more disagree. Use the same ids as before, or none."
        )


def _alike(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _told_apart(students: Sequence[Student], known: Sequence[Student]) -> list[Student]:
    """A new name that another student has gets the id or email after it."""
    uses = Counter(name_key(student) for student in students)
    result = []
    for place, student in enumerate(students):
        settled = place < len(known) and known[place].name == student.name
        if not settled and uses[name_key(student)] > 1 and (mark := student.id or student.email):
            student = replace(student, name=f"{bare_name(student)} ({mark})")
        result.append(student)
    for name, times in Counter(student.name.casefold() for student in result).items():
        if times > 1:
            shown = next(student.name for student in result if student.name.casefold() == name)
            raise InputError(f"Two students are called {shown}. Give each an id or an email.")
    return result
