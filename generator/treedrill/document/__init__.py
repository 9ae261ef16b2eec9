"""The document tree: what the templates say, parsed once, for every writer to walk."""

from treedrill.document.nodes import (
    Content,
    Diagram,
    Element,
    Formula,
    Fragment,
    Picture,
    Step,
    Table,
)
from treedrill.document.parsing import MarkupError, compose, parse
from treedrill.document.text import to_text

__all__ = [
    "Content",
    "Diagram",
    "Element",
    "Formula",
    "Fragment",
    "MarkupError",
    "Picture",
    "Step",
    "Table",
    "compose",
    "parse",
    "to_text",
]
