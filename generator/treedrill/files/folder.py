"""The one rule for writing into a folder.

A command replaces only files that it wrote itself, for the same work, and that nobody has edited
since. It keeps any other file, or refuses before it changes anything. A hidden list in the folder
says who wrote what, and a lock makes runs take turns.
"""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import file_digest, sha256
from itertools import count
from pathlib import Path, PurePosixPath
from shutil import rmtree
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec import Struct

from treedrill.errors import InputError
from treedrill.files.saving import save

LEDGER = ".treedrill.json"
LOCK = ".treedrill.lock"
_SCRATCH = ".unfinished-"
_NAMES_SHOWN = 3


class _Entry(Struct):
    """What one kind of run wrote. A file has two digests only while it is being replaced."""

    work: str = ""
    memo: Any = None
    files: dict[str, list[str]] = {}


def say(note: str) -> None:
    print(note, file=sys.stderr)


def digest(data: object) -> str:
    """A short name for any JSON-like data."""
    return sha256(msgspec.json.encode(data, order="sorted")).hexdigest()[:16]


class Folder:
    """A locked folder. Make the files in `aside`, and then call `finish`.

    Files are named by their path inside the folder, with forward slashes. `memo` is any JSON-like
    data that a run leaves for the next one of its kind; it is None at first.
    """

    def __init__(self, path: Path, aside: Path, kind: str, tell: Callable[[str], object]) -> None:
        self.path, self.aside, self._kind, self._tell = path, aside, kind, tell
        self._ledger = _read_ledger(path / LEDGER)
        entry = self._ledger.pop(kind, _Entry())
        self._files = {name: sums for name, sums in entry.files.items() if self._holds(name)}
        self._work = entry.work
        self._earlier_memo = self.memo = entry.memo if self._files else None
        self._inherited: set[str] = set()

    @property
    def earlier(self) -> list[str]:
        """The files that earlier runs of this kind left here, edited or not."""
        return sorted({*self._files, *self._inherited})

    def writer(self, name: str) -> str:
        """The kind of run that wrote a file, or nothing."""
        others = (kind for kind, entry in self._ledger.items() if name in entry.files)
        return self._kind if name in self._files else next(others, "")

    def claim(self, work: object, other: str) -> None:
        """Refuse a folder that has files of other work. `other` completes "this holds …"."""
        if self._files and self._work and self._work != digest(work):
            raise InputError(
                f"{self.path}: this holds {other}. It was left as it is. "
                "Choose another folder with --out."
            )
        self._work = digest(work)

    def inherit(self, names: Iterable[str]) -> None:
        """Take on unlisted files that the caller knows to be of its work, as release 0.1's are.

        Nobody can tell whether they were edited, so any that is replaced is kept in a subfolder.
        """
        self._inherited |= {name for name in names if self._holds(name) and not self.writer(name)}

    def adopt(self, name: str) -> None:
        """Let a file be replaced as it now is, because its new content carries its edits over."""
        if self._holds(name) and self.writer(name) in ("", self._kind):
            self._files[name] = [_file_digest(self.path / name)]
            self._inherited.discard(name)

    def replaceable(self, name: str) -> bool:
        if not (self.path / name).exists() or name in self._inherited:
            return True
        # On a disk that ignores letter case, "Bo-Li" may be listed as "bo-li".
        sums = self._files.get(name) or next(
            (sums for own, sums in self._files.items() if own.casefold() == name.casefold()), []
        )
        return bool(sums) and self._holds(name) and _file_digest(self.path / name) in sums

    def require(self, names: Iterable[str]) -> None:
        """Refuse unless these can be replaced. `finish` does so too; this saves a long wait."""
        if blocked := [name for name in names if not self.replaceable(name)]:
            first, rest = blocked[0], blocked[1:]
            cause = (
                "this was edited after treedrill wrote it"
                if first in self._files
                else "this run did not write it"
            )
            others = f" The same goes for {_listed(rest)}." if rest else ""
            raise InputError(
                f"{self.path / first}: {cause}, so it cannot be replaced.{others} Nothing was "
                "changed. Rename or move it, or choose another folder with --out."
            )

    def free_name(self, name: str) -> str:
        """`name`, or if that may not be replaced, the first of `name-2`, `name-3` … that may."""
        path = PurePosixPath(name)
        names = (str(path.with_stem(f"{path.stem}-{n}")) if n > 1 else name for n in count(1))
        return next(
            each for each in names if each not in self._inherited and self.replaceable(each)
        )

    def finish(self, remove: Collection[str] = (), first: str = "") -> list[Path]:
        """Move the files in from `aside`, `first` before the others, and return their paths.

        Of the `earlier` files in `remove`, those that were not made again go, unless edited.
        """
        paths = (path for path in self.aside.rglob("*") if path.is_file())
        made = {path.relative_to(self.aside).as_posix(): _file_digest(path) for path in paths}
        names = sorted(made, key=lambda name: (name != first, PurePosixPath(name)))
        changed = [
            name
            for name in names
            if not self._holds(name) or _file_digest(self.path / name) != made[name]
        ]
        self.require(changed)
        stale = sorted(set(remove).intersection(self.earlier).difference(made))
        edited = [name for name in stale if not self.replaceable(name)]
        gone = set(stale).difference(edited)
        kept = {name: sums for name, sums in self._files.items() if name not in gone}
        # Should the moves be cut short, each file is still known, whether it is old or new.
        either = self._files | {name: [made[name], *self._files.get(name, ())] for name in made}
        during = self._list("during", self._earlier_memo, either)
        after = self._list("after", self.memo, kept | {name: [made[name]] for name in made})
        during.replace(self.path / LEDGER)
        self._set_aside(sorted(self._inherited & {*changed, *gone}))
        for name in gone:
            (self.path / name).unlink(missing_ok=True)
        for name in names:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.aside / name).replace(self.path / name)
        after.replace(self.path / LEDGER)
        if edited:
            self._tell(f"Out of date, but kept in {self.path} for your edits: {_listed(edited)}.")
        return [self.path / name for name in names]

    def _holds(self, name: str) -> bool:
        return (self.path / name).is_file()

    def _list(self, name: str, memo: object, files: dict[str, list[str]]) -> Path:
        ledger = self._ledger | {self._kind: _Entry(self._work, memo, files)}
        return save(self.aside.parent / name, msgspec.json.encode(ledger, order="sorted"))

    def _set_aside(self, names: list[str]) -> None:
        if not names:
            return
        shelf = next(path for n in count(1) if not (path := self.path / f"earlier-{n}").exists())
        for name in names:
            (shelf / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).replace(shelf / name)
        self._tell(f"Moved to {shelf}, in case you had edited them: {_listed(names)}.")


@contextmanager
def writing(
    out: Path | str | None, kind: str, tell: Callable[[str], object] = say, *, name: str = ""
) -> Iterator[Folder]:
    """Lock `out` for a run of this kind. With no `out`, make `output/NAME-1`, or the next."""
    from filelock import FileLock, Timeout

    path = Path(out) if out else Path("output")
    new = False
    try:
        new = not out or not path.exists()
        path.mkdir(parents=True, exist_ok=True)
        path = path if out else _fresh(path, name or kind)
        lock = FileLock(path / LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            tell(f"Waiting for another run to finish with {path}.")
            lock.acquire()
        try:
            for left_by_a_killed_run in path.glob(f"{_SCRATCH}*"):
                rmtree(left_by_a_killed_run, ignore_errors=True)
            with TemporaryDirectory(prefix=_SCRATCH, dir=path, ignore_cleanup_errors=True) as temp:
                (aside := Path(temp, "files")).mkdir()
                yield Folder(path, aside, kind, tell)
        finally:
            # A run that failed leaves no trace in a folder that treedrill never wrote to.
            if not (path / LEDGER).exists():
                with suppress(OSError):
                    (path / LOCK).unlink()
            lock.release()
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}.") from error
    finally:
        if new:
            with suppress(OSError):
                path.rmdir()


def write_files(
    out: Path | str | None,
    kind: str,
    files: Mapping[str, bytes | str],
    *,
    work: tuple[object, str] = ("", ""),
    edition: object = None,
) -> list[Path]:
    """Write a few files that belong together. `work` holds the arguments of `Folder.claim`.

    Earlier files in other formats stay only if they were made for the same `edition`.
    """
    with writing(out, kind) as folder:
        folder.claim(*work)
        outdated = folder.earlier if folder.memo != digest(edition) else []
        folder.memo = digest(edition)
        for name, content in files.items():
            save(folder.aside / name, content)
        folder.finish(outdated)
        return [folder.path / name for name in files]


def write_starters(files: Mapping[Path, bytes]) -> list[Path]:
    """Write files that are the user's from the start, and so never replace any."""
    for path in files:
        if path.exists():
            raise InputError(f"{path}: this file already exists. Choose another name.")
    return [save(path, content) for path, content in files.items()]


def _fresh(parent: Path, name: str) -> Path:
    for number in count(1):
        with suppress(FileExistsError):
            (path := parent / f"{name}-{number}").mkdir()
            break
    return path


def _read_ledger(path: Path) -> dict[str, _Entry]:
    """With no readable list, no file is known as ours, and so none is lost."""
    try:
        ledger = msgspec.json.decode(path.read_bytes(), type=dict[str, _Entry])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    names = (Path(name) for entry in ledger.values() for name in entry.files)
    return {} if any(name.anchor or ".." in name.parts for name in names) else ledger


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
