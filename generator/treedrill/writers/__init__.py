"""The table of writers: one for each kind of file. None is imported until it is used."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from treedrill.errors import missing_extra

if TYPE_CHECKING:
    from treedrill.pages import Page


def _pdf(page: "Page", engine: str) -> bytes:
    from treedrill.pdf import pdf

    return pdf(page, engine)


def _html(page: "Page", _: str) -> bytes:
    from treedrill.pages import web

    return web(page).encode()


def _word(page: "Page", _: str) -> bytes:
    if not find_spec("docx"):
        raise missing_extra("--format docx", "word")
    from treedrill.writers.word import docx

    return docx(page)


# Each turns one page into one file, given the name of a PDF engine.
PAGES: dict[str, Callable[["Page", str], bytes]] = {"pdf": _pdf, "html": _html, "docx": _word}
# Each is a module of `lms`, with the one file into which `writers.export` has it put a whole quiz.
EXPORTS = {"moodle": "moodle.xml", "canvas": "canvas.zip", "qti21": "qti21.zip"}


def document(page: "Page", suffix: str, engine: str = "auto") -> bytes:
    return PAGES[suffix](page, engine)


def exporter(name: str) -> ModuleType:
    return import_module(f"treedrill.lms.{name}")
