"""The sheets of a quiz: whose each one is, and the stamp by which a scan of it is known."""

import re
from base64 import b32encode
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from treedrill.quizzes.students import id_key, name_key
from treedrill.record import Record, Student, Version
from treedrill.scanning import layout

NOBODY = Student("")
_PREFIX = "TD1"


class Stamp(NamedTuple):
    """What a page's QR code says. It holds no answer, seed, name or id.

    A named sheet has its `owner`, a digest of their id or name, and their `number` in the record,
    which outlasts a change of either. `shape` is a digest of the bubbles' places, so that a page is
    never read by another layout than the one that it was printed with.
    """

    code: str
    page: str
    owner: str
    number: str
    shape: str

    def __str__(self) -> str:
        return ":".join([_PREFIX, *self])


def read_stamp(text: str) -> Stamp | None:
    prefix, *fields = text.split(":")
    known = prefix == _PREFIX and len(fields) == len(Stamp._fields)
    return Stamp(*fields) if known and re.fullmatch("[-:0-9A-Z]{,60}", text) else None


@dataclass(frozen=True)
class Sheet:
    """The answer sheet of one paper. An unnamed one may be copied for many students."""

    version: Version
    student: Student = NOBODY

    @property
    def named(self) -> bool:
        return self.student != NOBODY

    def pages(self) -> list[layout.Page]:
        return layout.pages(self.version, self.named)

    def owners(self) -> list[str]:
        """The digest to print now, then any that was printed before the record had an id."""
        names = (id_key(self.student), name_key(self.student))
        return [_digest(name, 8) for name in names if name] or [""]

    def stamp(self, at: int, page: layout.Page) -> Stamp:
        number = str(self.student.number)
        return Stamp(self.version.code, str(at), self.owners()[0], number, shape(page))


class Sheets:
    """A record's sheets, to be found by their stamps."""

    def __init__(self, record: Record) -> None:
        self.codes = {version.code: version for version in record.versions}
        self._sheets: dict[tuple[str, str], list[Sheet]] = defaultdict(list)
        versions = {version.version: version for version in record.versions}
        for student in record.students:
            for sheet in (Sheet(versions[number], student) for number in student.versions):
                for sign in (*sheet.owners(), str(student.number)):
                    self._sheets[sheet.version.code, sign].append(sheet)

    def find(self, stamp: Stamp) -> Sheet | None:
        if not stamp.owner:
            return Sheet(self.codes[stamp.code]) if stamp.code in self.codes else None
        found = (self._sheets.get((stamp.code, sign), []) for sign in (stamp.owner, stamp.number))
        return next((one[0] for one in found if len(one) == 1), None)


def shape(page: layout.Page) -> str:
    places = (f"{part} {x:.1f} {y:.1f} {_form_shape(form)}" for part, form, x, y in page)
    return _digest(" ".join(places), 4)


@cache
def _form_shape(form: layout.Form) -> str:
    return _digest(" ".join(f"{v} {c} {x:.1f} {y:.1f}" for v, c, x, y in form.bubbles), 8)


def _digest(text: str, length: int) -> str:
    return b32encode(sha256(text.encode()).digest()).decode()[:length]
