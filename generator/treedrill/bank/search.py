"""The problem bank: the bundled one, installed ones, and folders that the user names."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from treedrill.bank.bundled import PROBLEM_BANK, TEMPLATES
from treedrill.errors import InputError
from treedrill.files.toml import read_toml
from treedrill.files.validation import validated

T = TypeVar("T")

_named: list[Path] = []
_caches: list[Callable[[], None]] = []


def per_bank(function: Callable[..., T]) -> Callable[..., T]:
    """Cache a function for as long as the same banks are in use."""
    cached = cache(function)
    _caches.append(cached.cache_clear)
    return cached


def use_banks(folders: Iterable[Path | str]) -> None:
    """Add these folders' types, data and templates to the bundled ones. Their code will run."""
    paths = [Path(folder) for folder in folders]
    for path in paths:
        if not path.is_dir():
            raise InputError(f"{path}: a bank must be a folder, and this is not one.")
    if (resolved := [path.resolve() for path in paths]) != _named:
        _named[:] = resolved
        for clear in _caches:
            clear()


def named_banks() -> list[Path]:
    return list(_named)


@contextmanager
def blaming_banks() -> Iterator[None]:
    """Report a fault in a user's own type or template as bad input, with its file and line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if not _named:
            raise
        raise InputError(fault_in_bank(error) or _said(error, str(_named[-1]))) from error


def fault_in_bank(error: Exception) -> str:
    """The error with its place, if it came through a user's bank; else ""."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if any(Path(frame.filename).is_relative_to(bank) for bank in _named):
            return _said(error, f"{frame.filename}, line {frame.lineno}")
    return ""


def _said(error: Exception, place: str) -> str:
    return f"{place}: {type(error).__name__}: {error}"


@cache
def _installed() -> list[Path]:
    points = sorted(entry_points(group="treedrill.banks"), key=lambda point: point.name)
    return [_package_folder(point) for point in points]


def _package_folder(point: EntryPoint) -> Path:
    try:
        # A package with no __init__.py gives a real path only for what is inside it.
        return Path(str(next(files(point.module).iterdir()))).parent
    except Exception as error:
        raise InputError(
            f"The installed bank '{point.name}' cannot be loaded from the package "
            f"'{point.module}': {error}. Mend it or uninstall it."
        ) from error


def template_folders() -> list[Path]:
    """The folders that hold templates, the one that overrides all others first."""
    return [*(bank / "templates" for bank in reversed([*_installed(), *_named])), TEMPLATES]


def bank_files(kind: str, suffix: str = "toml") -> list[Path]:
    """Every `kind/*.toml`, the bundled ones first, so that later ones can override them."""
    banks = [PROBLEM_BANK, *_installed(), *_named]
    # Editors and macOS leave hidden files beside the real ones.
    found = (path for bank in banks for path in sorted((bank / kind).glob("[!.]*")))
    return [path for path in found if path.suffix.lower() == f".{suffix}"]


def load(path: Path, shape: type[T]) -> T:
    """A TOML file, checked against a msgspec type."""
    return validated(read_toml(path), shape, str(path))
