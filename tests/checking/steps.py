"""Counts the steps that the arithmetic reader checks, so that a test can tell it saw some."""

from treedrill.checking.arithmetic import read_formula
from treedrill.document import Formula, parse
from treedrill.document.nodes import descendants


def read_arithmetic(markup):
    """The number of steps checked in some neutral HTML, and the formulas with a false one."""
    formulas = [node.tex for node in descendants(parse(markup)) if isinstance(node, Formula)]
    verdicts = [read_formula(latex) for latex in formulas]
    false = [latex for latex, steps in zip(formulas, verdicts, strict=True) if not all(steps)]
    return sum(map(len, verdicts)), false
