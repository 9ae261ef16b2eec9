"""The sheet as it is read without a script, set more and more plainly until a long one fits."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from treedrill.document import Content, Diagram, Element, Formula, Picture, to_text
from treedrill.document.html import escaped
from treedrill.pages import Page
from treedrill.pages.browser import Web
from treedrill.record import Layout

_OPTIONAL_END = ("td", "th", "tr", "li")
# What is left out beyond MathML, at each step.
_NOTHING, _SOLUTIONS_DETAIL, _ALL_FIGURES = range(3)


def plainer(sheet: Page) -> Iterator[str]:
    """Ever shorter versions of a sheet's HTML. Each has every problem, answer and step."""
    for level in (_NOTHING, _SOLUTIONS_DETAIL, _ALL_FIGURES):
        yield _Plain(sheet.layout, level).write(sheet.tree)


class _Plain(Web):
    def __init__(self, layout: Layout, level: int) -> None:
        super().__init__(layout)
        self._level, self._in_solution = level, False

    def element(self, element: Element) -> str:
        if element.tag != "section" or element.classes != ["solution"]:
            return super().element(element)
        kept = [node for node in element.children if node != " "]
        if self._level >= _SOLUTIONS_DETAIL:
            pairs = pairwise([*kept, ""])
            kept = [node for node, after in pairs if not _is_on_mistakes(node, after)]
        self._in_solution = True
        written = self.tagged("section", element.attributes, self.write(kept))
        self._in_solution = False
        return written

    def formula(self, formula: Formula, before: str = "", after: str = "") -> str:
        text = before + escaped(to_text([formula])) + after
        return f'<p class="display">{text}</p>' if formula.display else text

    def diagram(self, diagram: Diagram) -> str:
        return self._described(diagram) or super().diagram(diagram)

    def picture(self, picture: Picture) -> str:
        return self._described(picture) or super().picture(picture)

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        written = super().tagged(tag, attributes, inside)
        return written.removesuffix(f"</{tag}>") if tag in _OPTIONAL_END else written

    def _described(self, figure: Diagram | Picture) -> str:
        needed = _SOLUTIONS_DETAIL if self._in_solution else _ALL_FIGURES
        return f"<em>{escaped(figure.alt)}</em>" if self._level >= needed else ""


def _is_on_mistakes(node: Content, after: Content) -> bool:
    """Whether it is a list of wrong answers, or the heading above one."""

    def is_list(one: Content) -> bool:
        return isinstance(one, Element) and one.classes == ["mistakes"]

    return is_list(node) or (is_list(after) and isinstance(node, Element) and node.tag == "h3")
