"""What a quiz folder already holds, and which of its files a run must make again."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from treedrill.dealing.records import LOOKS, open_record
from treedrill.errors import InputError
from treedrill.files.folder import Folder, digest
from treedrill.publishing.seats import Seat, seats
from treedrill.record import RECORD, Record
from treedrill.writers import EXPORTS, PAGES

ELSEWHERE = "It was left as it is. Choose another folder with --out."
_OWN_KEY = " To correct your own question's key, grade with only = true in decisions.toml."
# The files that cover the whole record, with the format that each belongs to.
SUMMARIES = {
    "key.csv": "csv",
    "key.html": "html",
    "key.pdf": "pdf",
    "papers.pdf": "pdf",
    **{file: name for name, file in EXPORTS.items()},
}
_OF_A_SEAT = re.compile(rf"(?:papers|solutions)/(\d+(?:-\d+-.*)?)\.({'|'.join(PAGES)})")


class Memo(Struct):
    """For each paper with files here, by their stem: its code, and a digest of its look."""

    engine: str = ""
    printed: dict[str, tuple[str, str]] = {}


class Shelf:
    """`record` is the folder's own, if it has one."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.source = folder, str(folder.path / RECORD)
        self.memo = msgspec.convert(folder.memo or {}, Memo)
        self.record: Record | None = None
        if not (folder.path / RECORD).exists():
            return
        if folder.writer(RECORD) == "practice":
            raise InputError(f"{self.source}: this is a practice sheet's record. {ELSEWHERE}")
        self.record = open_record(folder.path / RECORD)
        # Release 0.1 kept no list of its files, and a copy of a folder may have lost its own.
        if folder.memo is None:
            folder.inherit(SUMMARIES)
            self.memo.printed = printed(self.record, map(stem_of, self._pages()))
        folder.inherit(name for name in self._pages() if stem_of(name) in self.memo.printed)
        # Every run carries the whole of the record over.
        folder.adopt(RECORD)

    @property
    def draft(self) -> Record | None:
        return self.record if self.record and self.record.layout.draft else None

    def require_same_quiz(self, record: Record) -> None:
        refusal = f"{self.source}: this holds the key of a quiz with"
        if not self.record:
            return
        if self.record.seed != record.seed:
            raise InputError(f"{refusal} another seed. {ELSEWHERE}")
        old = not self.record.versions[0].words
        there, here = _problems(self.record, old), _problems(record, old)
        if differs := next(
            (name for name in here | there if here.get(name) != there.get(name)), ""
        ):
            raise InputError(
                f"{refusal} other problems or settings: {differs} is not the same. {ELSEWHERE} "
                "To add papers to it, name no quiz. To try out changes, start a folder with "
                "--draft; with this record's seed as --seed, it keeps the problems that you did "
                f"not change.{_OWN_KEY if record.quiz.get('questions') else ''}"
            )

    def require_keys(self, record: Record) -> None:
        """Refuse if papers are here whose key `record` does not hold, unless they are drafts."""
        codes = {version.code for version in record.versions}
        for name in self._pages():
            code, _ = self.memo.printed.get(stem_of(name), ("", ""))
            if code not in codes and not (code and self.draft):
                raise InputError(
                    f"{self.folder.path / name}: the folder's {RECORD} is missing, or lacks this "
                    "paper. Put the right one back, or choose another folder with --out."
                )

    def formats(self) -> list[str]:
        """Those that the folder has, and must keep up to date."""
        found = (_OF_A_SEAT.fullmatch(name) for name in self.folder.earlier)
        pages = [match[2] for match in found if match]
        summaries = [SUMMARIES[name] for name in self.folder.earlier if name in SUMMARIES]
        return list(dict.fromkeys([*pages, *summaries]))

    def outdated(self, record: Record) -> set[str]:
        """The papers whose files here show another heading, name or layout than `record`."""
        now = printed(record, self.memo.printed)
        changed = {stem for stem, look in now.items() if look != self.memo.printed[stem]}
        # A copy's file name changes with its student's.
        gone = {_without_name(stem) for stem in self.memo.printed.keys() - now.keys()}
        return changed | {seat.stem for seat in seats(record) if _without_name(seat.stem) in gone}

    def versions(self) -> set[int]:
        """Those that have files here."""
        return {int(stem_of(name).partition("-")[0]) for name in self._pages()}

    def _pages(self) -> list[str]:
        root = self.folder.path
        paths = (*root.glob("papers/*"), *root.glob("solutions/*"))
        return sorted(filter(stem_of, (path.relative_to(root).as_posix() for path in paths)))


def stem_of(name: str) -> str:
    """That of the seat whose paper or solutions a file holds, if any."""
    return found[1] if (found := _OF_A_SEAT.fullmatch(name)) else ""


def printed(record: Record, stems: Iterable[str]) -> dict[str, tuple[str, str]]:
    """What the memo holds of these papers, if they are printed from this record."""
    wanted, codes = set(stems), {version.version: version.code for version in record.versions}
    look = digest([record.heading, msgspec.structs.replace(record.layout, large_print=False)])

    def shown(seat: Seat) -> list[str]:
        return [seat.name, seat.student_id] if record.layout.student_id else [seat.name]

    return {
        seat.stem: (codes[seat.version], digest([look, seat.large_print, shown(seat)]))
        for seat in seats(record)
        if seat.stem in wanted
    }


def _without_name(stem: str) -> tuple[str, ...]:
    return tuple(stem.split("-")[:2])


def _problems(record: Record, of_format_1: bool) -> dict[str, str]:
    """A digest of each thing that decides the problems, by what an error calls it."""
    settings = dict(record.quiz)
    # A section's title is only a heading, but a shuffle keeps each problem within its section.
    shuffled = settings.get("shuffle", False)
    questions = settings.pop("questions", {})
    entries = {
        f"[[problem]] {number}": entry
        | {"section": shuffled and "section" in entry, "own": questions.get(str(entry.get("case")))}
        for number, entry in enumerate(settings.pop("problem", ()), 1)
    }
    entries["a question that it can draw"] = questions
    if of_format_1:
        # The srm set has since gained a setting, which changes no problem.
        conventions = settings.get("conventions", {}).items()
        settings["conventions"] = {name: value for name, value in conventions if name != "words"}
    # Default conventions are stored as an empty table, or not at all.
    others = {f"'{k}'": v for k, v in settings.items() if k not in LOOKS and v != {}}
    return {name: digest(value) for name, value in (others | entries).items()}
