"""Writing a file whole or not at all."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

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


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file that a spreadsheet opens as UTF-8, and in which no text becomes a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if not text.getvalue().isascii() else "utf-8")


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
