"""The choice of a PDF engine."""

from treedrill.errors import unknown
from treedrill.pages import Page
from treedrill.pdf import typst_engine, weasyprint_engine

_MODULES = {"weasyprint": weasyprint_engine, "typst": typst_engine}
ENGINES = tuple(_MODULES)


def require_engine(engine: str) -> None:
    """Raise InputError now if this engine could make no PDF here."""
    if engine not in _MODULES:
        raise unknown("engine", engine, ENGINES)
    _MODULES[engine].require()


def pdf(page: Page, engine: str) -> bytes:
    """The page as PDF/UA. The same page gives the same bytes."""
    require_engine(engine)
    document: bytes = _MODULES[engine].write(page)
    return document
