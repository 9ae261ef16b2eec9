"""This package and the banks in use, as the site publishes them: with nothing kept for exams."""

import json
import shutil
from pathlib import Path

import msgspec

import treedrill
from treedrill.authoring.written import MIXED, Concept, Statement, stock
from treedrill.bank.bundled import PROBLEM_BANK, TEMPLATES
from treedrill.bank.search import template_folders

# Only what is named here is published, so a folder that a bank gains later stays private.
_PUBLIC = (
    "types/*.toml",
    "types/*.py",
    "scenarios/*.toml",
    "deployments/*.toml",
    "templates/**/*.html",
)
_WRITTEN = (("statements", "statement", Statement), ("concepts", "concept", Concept))


def copy_package(home: Path) -> None:
    """Lays out `home/treedrill` as a wheel does, and each bank as `home/banks/N`."""
    package = home / "treedrill"
    _copy(Path(treedrill.__file__).parent, package, "**/*.py")
    _copy(TEMPLATES, package / "templates", "**/*.html")
    _copy(PROBLEM_BANK, package / "problem_bank", *_PUBLIC)
    _write_practice_items(package / "problem_bank")
    for number, templates in enumerate(reversed(template_folders()[:-1])):
        _copy(templates.parent, home / "banks" / f"{number:03}", *_PUBLIC)


def _copy(source: Path, target: Path, *patterns: str) -> None:
    for pattern in patterns:
        for path in source.glob(pattern):
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def _write_practice_items(bank: Path) -> None:
    """A user's file may hold items of both parts, so the practice ones are written out afresh."""
    for folder, table, kind in _WRITTEN:
        (bank / folder).mkdir()
        items = stock(kind, MIXED, True)
        for topic in {item.topic for item in items}:
            plain = msgspec.to_builtins([item for item in items if item.topic == topic])
            (bank / folder / f"{topic}.toml").write_text(f"{table} = {_toml(plain)}\n", "utf-8")


def _toml(value: object) -> str:
    """TOML's strings and booleans are JSON's."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
