"""Writing a file whole or not at all."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from treedrill.errors import InputError


def save(path: Path, content: bytes | str, *, durable: bool = False) -> Path:
    """Replace `path` in one step. With `durable`, the bytes reach the disk first."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}.") from error
    return path


@contextmanager
def unfinished(out: Path) -> Iterator[Path]:
    """A scratch folder inside `out`, so that moving a file out of it is one step."""
    new = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=out, ignore_cleanup_errors=True) as name:
            yield Path(name)
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}.") from error
    finally:
        if new:
            with suppress(OSError):
                out.rmdir()


def move_in(aside: Path, out: Path) -> list[Path]:
    """Move the files of an `unfinished` folder to their places in `out`."""
    moved = []
    for path in sorted(path for path in aside.rglob("*") if path.is_file()):
        target = out / path.relative_to(aside)
        target.parent.mkdir(exist_ok=True)
        moved.append(path.replace(target))
    return moved


def fresh_folder(name: str) -> Path:
    """A folder under `output/` that no run has used: `name-1`, `name-2` and so on."""
    return next(path for n in count(1) if not (path := Path("output", f"{name}-{n}")).exists())


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file that a spreadsheet opens as UTF-8, and in which no text becomes a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if not text.getvalue().isascii() else "utf-8")


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
