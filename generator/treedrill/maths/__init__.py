"""The LaTeX subset of the templates: one parser, and a writer for each output."""

from typing import Any


def to_text(content: Any) -> str:
    """Moved to `treedrill.document`; this goes once its last importer has followed."""
    from treedrill import document

    return document.to_text(content)
