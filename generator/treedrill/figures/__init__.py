"""Figures, as plain functions of plain data. A template prints one: `{{ figures.bars(...) }}`.

Numbers may be int, float or exact. Labels are plain text, never LaTeX: write "x ≤ " ~
figures.number(t), "z = √x", "z = 3ˣ", "R₁". A letter that stands alone is set in italics.
`alt` describes the figure, and in a question must not give the answer away. `small=True`
suits a figure offered as a choice.
"""

from treedrill.figures.abreast import abreast
from treedrill.figures.diagrams import Node, children, tree
from treedrill.figures.from_trees import nodes, rectangles, rule_text
from treedrill.figures.lettering import number
from treedrill.figures.number_lines import two_scales
from treedrill.figures.points import scatter
from treedrill.figures.regions import partition
from treedrill.figures.rows import bars, timeline
from treedrill.figures.series import Series, curves
from treedrill.figures.svg import Figure

__all__ = [
    "Figure",
    "Node",
    "Series",
    "abreast",
    "bars",
    "children",
    "curves",
    "nodes",
    "number",
    "partition",
    "rectangles",
    "rule_text",
    "scatter",
    "timeline",
    "tree",
    "two_scales",
]
