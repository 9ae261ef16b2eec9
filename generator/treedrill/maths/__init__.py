"""The LaTeX subset of the templates: one parser, and a writer for each output."""

from treedrill.maths.formula import MathsError
from treedrill.maths.plain import to_text
from treedrill.maths.printed import to_print
from treedrill.maths.web import mathml, to_web

__all__ = ["MathsError", "mathml", "to_print", "to_text", "to_web"]
