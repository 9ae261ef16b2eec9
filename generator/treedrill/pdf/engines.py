"""The choice of a PDF engine."""

from treedrill.document import MarkupError
from treedrill.errors import unknown
from treedrill.pages import Page
from treedrill.pdf import typst_engine, weasyprint_engine

_MODULES = {"typst": typst_engine, "weasyprint": weasyprint_engine}
ENGINES = tuple(_MODULES)
AUTO = "auto"


def require_engine(engine: str = AUTO) -> str:
    """The engine to use: unasked, Typst, but WeasyPrint for a bank that styles with CSS alone.

    Raises InputError now if it could make no PDF here.
    """
    if engine == AUTO:
        engine = "weasyprint" if typst_engine.ignored_style() else "typst"
    if engine not in _MODULES:
        raise unknown("engine", engine, ENGINES)
    _MODULES[engine].require()
    return engine


def pdf(page: Page, engine: str = AUTO) -> bytes:
    """The page as PDF/UA. The same page gives the same bytes."""
    chosen = require_engine(engine)
    try:
        document: bytes = _MODULES[chosen].write(page)
    except MarkupError:
        if engine != AUTO or chosen != "typst" or not weasyprint_engine.is_installed():
            raise
        # A bank's template has HTML outside the subset, which WeasyPrint can set.
        return pdf(page, "weasyprint")
    return document
