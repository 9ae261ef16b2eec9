"""What a quiz folder already holds, and which of its files a run must make again."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from treedrill.dealing.records import LOOKS, open_record
from treedrill.errors import InputError
from treedrill.files.folder import Folder, digest
from treedrill.record import RECORD, Record, Version

ELSEWHERE = "It was left as it is. Choose another folder with --out."
# The files that cover the whole record, with the format that each belongs to.
SUMMARIES = {
    "key.csv": "csv",
    "key.html": "html",
    "key.pdf": "pdf",
    "papers.pdf": "pdf",
    "moodle.xml": "moodle",
    "canvas.zip": "canvas",
    "qti21.zip": "qti21",
}
_OF_A_VERSION = re.compile(r"(?:papers|solutions)/(\d+)\.(pdf|html)")


class Memo(Struct):
    """For each version with files here, its code and a digest of how it was printed."""

    engine: str = ""
    printed: dict[int, tuple[str, str]] = {}


class Shelf:
    """`record` is the folder's own, if it has one."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.source = folder, str(folder.path / RECORD)
        self.memo = msgspec.convert(folder.memo or {}, Memo, str_keys=True)
        self.record: Record | None = None
        if not (folder.path / RECORD).exists():
            return
        if folder.writer(RECORD) == "practice":
            raise InputError(f"{self.source}: this is a practice sheet's record. {ELSEWHERE}")
        self.record = open_record(folder.path / RECORD)
        paths = (*folder.path.glob("papers/*"), *folder.path.glob("solutions/*"))
        names = (path.relative_to(folder.path).as_posix() for path in paths)
        own = {version.version for version in self.record.versions}
        unlisted = [name for name in names if version_of(name) in own and not folder.writer(name)]
        # Release 0.1 kept no list of its files, and a copy of a folder may have lost its own.
        if folder.memo is None:
            folder.inherit([*SUMMARIES, *unlisted])
            numbers = set(map(version_of, unlisted))
            self.memo.printed = printed(self.record, numbers)
        else:
            folder.inherit(name for name in unlisted if version_of(name) in self.memo.printed)
        # Every run carries the whole of the record over.
        folder.adopt(RECORD)

    def require_same_quiz(self, record: Record) -> None:
        """Refuse unless all that is here, the record or only its papers, belongs to `record`."""
        refusal = f"{self.source}: this holds the key of a quiz with"
        if self.record and self.record.seed != record.seed:
            raise InputError(f"{refusal} another seed. {ELSEWHERE}")
        if self.record and problems_of(self.record) != problems_of(record):
            raise InputError(f"{refusal} other problems or settings. {ELSEWHERE}")

    def require_keys(self, record: Record) -> None:
        """Refuse if papers were printed here whose key `record` does not hold."""
        codes = {version.version: version.code for version in record.versions}
        for number, (code, _) in self.memo.printed.items():
            if codes.get(number) != code and self._has_files(number):
                raise InputError(
                    f"{self.folder.path}: this holds paper {code}, but no record of it. Put its "
                    f"{RECORD} back, or choose another folder with --out."
                )
        paths = sorted(self.folder.path.glob("papers/*"))
        for name in (path.relative_to(self.folder.path).as_posix() for path in paths):
            if version_of(name) and version_of(name) not in self.memo.printed:
                raise InputError(
                    f"{self.folder.path / name}: no record here holds this paper's key. {ELSEWHERE}"
                )

    def formats(self) -> list[str]:
        """Those that the folder has, and must keep up to date."""
        found = (_OF_A_VERSION.fullmatch(name) for name in self.folder.earlier)
        pages = [match[2] for match in found if match]
        summaries = [SUMMARIES[name] for name in self.folder.earlier if name in SUMMARIES]
        return list(dict.fromkeys([*pages, *summaries]))

    def outdated(self, record: Record) -> set[int]:
        """The versions whose files here show another heading, name or layout than `record`."""
        now = printed(record, self.memo.printed)
        return {n for n, was in self.memo.printed.items() if n in now and now[n] != was}

    def _has_files(self, number: int) -> bool:
        return any(version_of(name) == number for name in self.folder.earlier)


def version_of(name: str) -> int:
    """The version whose paper or solutions a file holds, or 0."""
    return int(found[1]) if (found := _OF_A_VERSION.fullmatch(name)) else 0


def printed(record: Record, numbers: Iterable[int]) -> dict[int, tuple[str, str]]:
    wanted = set(numbers)
    return {v.version: (v.code, _look(record, v)) for v in record.versions if v.version in wanted}


def _look(record: Record, version: Version) -> str:
    return digest([record.heading, record.layout, version.student, version.large_print])


def problems_of(record: Record) -> str:
    # Default conventions are stored as an empty table, or not at all.
    return digest({k: v for k, v in record.quiz.items() if k not in LOOKS and v != {}})
