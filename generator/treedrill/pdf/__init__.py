"""Pages as tagged PDF, by WeasyPrint or by Typst. An engine is imported only when it is used."""

from treedrill.pdf.engines import ENGINES, pdf, require_engine
from treedrill.pdf.key import key_pdf
from treedrill.pdf.merging import merge

__all__ = ["ENGINES", "key_pdf", "merge", "pdf", "require_engine"]
