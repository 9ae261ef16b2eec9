"""The walk that every writer shares, and the writer of neutral HTML, which most extend."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterable, Mapping

from treedrill.document.nodes import Content, Diagram, Element, Formula, Picture, Table

VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_WRITTEN_WITHOUT_END = VOID | {"path", "circle", "field"}
_RAW_TEXT = ("script", "style")


class Writer(ABC):
    """A method for each kind of node, which returns it in the output's own language."""

    def write(self, nodes: Iterable[Content]) -> str:
        written = ""
        for node in nodes:
            written += self.text(node) if isinstance(node, str) else self.node(node)
        return written

    def node(self, node: Content) -> str:
        if isinstance(node, Element):
            return self.table(node) if isinstance(node, Table) else self.element(node)
        if isinstance(node, str):
            return self.text(node)
        if isinstance(node, Formula):
            return self.formula(node)
        return self.diagram(node) if isinstance(node, Diagram) else self.picture(node)

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def element(self, element: Element) -> str: ...

    def table(self, table: Table) -> str:
        return self.element(table)

    @abstractmethod
    def formula(self, formula: Formula) -> str: ...

    @abstractmethod
    def diagram(self, diagram: Diagram) -> str: ...

    @abstractmethod
    def picture(self, picture: Picture) -> str: ...


class Html(Writer):
    """Neutral HTML, from which `parse` gives the same tree again."""

    def text(self, text: str) -> str:
        return escaped(text)

    def element(self, element: Element) -> str:
        if element.tag in _RAW_TEXT:
            return self.tagged(element.tag, element.attributes, "".join(map(str, element.children)))
        return self.tagged(element.tag, element.attributes, self.write(element.children))

    def formula(self, formula: Formula) -> str:
        return self.tagged(
            "tex", {"display": "block"} if formula.display else {}, escaped(formula.tex)
        )

    def diagram(self, diagram: Diagram) -> str:
        return self.tagged("svg", diagram.svg.attributes, diagram.shapes)

    def picture(self, picture: Picture) -> str:
        size = {"width": f"{picture.width:g}", "height": f"{picture.height:g}"}
        source = data_url(picture.media_type, picture.data)
        return self.tagged("img", {"src": source, "alt": picture.alt, **size}, "")

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        start = tag
        for name in attributes:
            start += f' {name}="{self.quoted(attributes[name])}"'
        if not inside and tag in _WRITTEN_WITHOUT_END:
            return f"<{start}/>"
        return f"<{start}>{inside}</{tag}>"

    def quoted(self, value: str) -> str:
        return escaped(value).replace('"', "&quot;")


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def svg_file(diagram: Diagram) -> str:
    return Html().diagram(diagram)
