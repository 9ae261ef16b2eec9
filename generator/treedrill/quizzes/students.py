"""Who is who. A student is their id, or else their email, or else their name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence

from treedrill.record import Student


class Roll:
    """The students of a record, to be found by their places in its list."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._places: dict[tuple[object, str], list[int]] = defaultdict(list)
        for place, student in enumerate(students):
            for key in (id_key, email_key, name_key, loose_name_key, _printed_key):
                self._places[key, key(student)].append(place)
            for each in _ids(student):
                self._places[_ids, each].append(place)

    def find(self, person: Student) -> list[int]:
        """Who this may be: nobody, one student, or namesakes whom nothing tells apart."""
        return self.by_id(person) or [
            place for place in self.by_name(person) if not differ(person, self.students[place])
        ]

    def by_id(self, person: Student) -> list[int]:
        """The one student with this id, or else this email, or else any of these ids."""
        by_any = {place for each in _ids(person) for place in self._places.get((_ids, each), [])}
        signs = (self._with(id_key, person), self._with(email_key, person), list(by_any))
        return next((places for places in signs if len(places) == 1), [])

    def by_name(self, person: Student) -> list[int]:
        keys = (name_key, loose_name_key, _printed_key)
        return next(filter(None, (self._with(key, person) for key in keys)), [])

    def _with(self, key: Callable[[Student], str], person: Student) -> list[int]:
        return self._places.get((key, key(person)), []) if key(person) else []


def differ(one: Student, other: Student) -> bool:
    """Whether their ids, or failing those their emails, show them to be two people."""
    if one.id and other.id:
        return _ids(one).isdisjoint(_ids(other))
    return bool(one.email and other.email) and email_key(one) != email_key(other)


def _ids(student: Student) -> set[str]:
    return {id_key(Student("", each)) for each in (student.id, *student.other_ids) if each}


def id_key(student: Student) -> str:
    # A spreadsheet drops a number's leading zeros.
    return re.sub(r"^0+(?=\d+$)", "", _fold(student.id))


def email_key(student: Student) -> str:
    return _fold(student.email)


def name_key(student: Student) -> str:
    return _fold(bare_name(student))


def loose_name_key(student: Student) -> str:
    """The same whatever the accents, the punctuation and the order of the words."""
    letters = unicodedata.normalize("NFKD", name_key(student))
    plain = re.sub("[\u0300-\u036f'’]", "", letters)
    return " ".join(sorted(re.sub(r"[-.,]", " ", plain).split()))


def _printed_key(student: Student) -> str:
    return _fold(student.name)


def bare_name(student: Student) -> str:
    """The name without the id or email that tells namesakes apart."""
    return student.name.removesuffix(f" ({student.id})").removesuffix(f" ({student.email})")


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
