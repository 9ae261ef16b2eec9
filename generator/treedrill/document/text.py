"""The tree as plain text, for records, alt text and messages."""

from collections.abc import Iterable

from treedrill.document.html import Writer
from treedrill.document.nodes import Content, Diagram, Element, Formula, Picture
from treedrill.document.parsing import parse
from treedrill.maths.plain import formula_text

_LINES = {"p", "li", "tr", "br", "h1", "h2", "h3", "figure", "figcaption", "ul", "ol", "div"}
_LINES |= {"table", "section"}
# Stand-ins that outlast the collapsing of white space. The tree's text holds none of them.
_NEW_LINE, _NEW_CELL, _KEPT_SPACE = "\x01", "\x02", "\x03"


def to_text(content: str | Iterable[Content]) -> str:
    """Nodes or neutral HTML as text: a line for each block, and a figure as its alt text."""
    text = " ".join(_WRITER.write(parse(content) if isinstance(content, str) else content).split())
    if _NEW_LINE not in text and _NEW_CELL not in text:
        return text
    lines = filter(None, (line.strip(f" {_NEW_CELL}") for line in text.split(_NEW_LINE)))
    rows = (" | ".join(cell.strip(" ") for cell in line.split(_NEW_CELL)) for line in lines)
    return "\n".join(rows).replace(_KEPT_SPACE, " ")


class _Text(Writer):
    def text(self, text: str) -> str:
        return text

    def element(self, element: Element) -> str:
        inside = self.write(element.children)
        if element.tag in ("td", "th"):
            return inside + _NEW_CELL
        if element.tag == "pre":
            inside = inside.replace(" ", _KEPT_SPACE).replace("\n", _NEW_LINE)
        elif element.tag == "svg":
            return element.attributes.get("aria-label", "")
        elif element.tag not in _LINES:
            return inside
        return f"{_NEW_LINE}{inside}{_NEW_LINE}"

    def formula(self, formula: Formula) -> str:
        text = formula_text(formula.tex)
        return f"{_NEW_LINE}{text}{_NEW_LINE}" if formula.display else text

    def diagram(self, diagram: Diagram) -> str:
        return diagram.alt

    def picture(self, picture: Picture) -> str:
        return picture.alt


_WRITER = _Text()
