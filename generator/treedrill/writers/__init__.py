"""The table of writers: each turns a page's tree into the bytes of one kind of file."""

from collections.abc import Callable
from importlib.util import find_spec

from treedrill.errors import missing_extra
from treedrill.pages import Page, web
from treedrill.pdf import pdf
from treedrill.writers.terminal import as_text


def _word(page: Page, _: str) -> bytes:
    if not find_spec("docx"):
        raise missing_extra("--format docx", "word")
    from treedrill.writers.word import docx

    return docx(page)


# Each takes a page and the name of a PDF engine, and imports its heavy libraries when it runs.
WRITERS: dict[str, Callable[[Page, str], bytes]] = {
    "docx": _word,
    "html": lambda page, _: web(page).encode(),
    "pdf": pdf,
    "txt": lambda page, _: as_text(page.tree).encode(),
}


def document(page: Page, suffix: str, engine: str = "auto") -> bytes:
    return WRITERS[suffix](page, engine)
