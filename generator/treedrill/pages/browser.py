"""A page as one HTML file that needs nothing else."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from treedrill.bank.search import per_bank
from treedrill.document import Content, Formula
from treedrill.document.html import data_url
from treedrill.maths.web import web_formula
from treedrill.pages.fitting import Fitted
from treedrill.pages.fonts import FACES, Face
from treedrill.pages.page import Page, document
from treedrill.record import Layout
from treedrill.wording.environment import source

_CLOSING_MARKS = ".,:?!)"


def web(page: Page) -> str:
    """The page with its styles, MathML, and the fonts that it uses."""
    writer = Web(page.layout)
    return document(page, Markup(writer.write(page.tree)), writer.stylesheet())


class Web(Fitted):
    """HTML with MathML. It notes the markup that it writes, to know which fonts are needed."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.markup: set[str] = set()

    def write(self, nodes: Iterable[Content]) -> str:
        """A formula takes the punctuation beside it, or a browser would break the line there."""
        written: list[str] = []
        waiting = list(nodes)[::-1]
        while waiting:
            node = waiting.pop()
            if not isinstance(node, Formula):
                written.append(self.node(node))
                continue
            before = after = ""
            if written and written[-1].endswith("("):
                written[-1], before = written[-1][:-1], "("
            if waiting and isinstance(text := waiting[-1], str):
                waiting[-1] = rest = text.lstrip(_CLOSING_MARKS)
                after = text.removesuffix(rest)
            written.append(self.formula(node, before, after))
        return "".join(written)

    def formula(self, formula: Formula, before: str = "", after: str = "") -> str:
        self.markup.add("math")
        return web_formula(formula.tex, formula.display, before, after)

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        self.markup.add(attributes.get("font-style", tag))
        return super().tagged(tag, attributes, inside)

    def stylesheet(self) -> str:
        """The styles and fonts for all that has been written."""
        return _stylesheet(tuple(face for face in FACES if face.is_used(self.markup)))


@per_bank
def _stylesheet(faces: tuple[Face, ...]) -> str:
    rules = "".join(source(f"styles/{name}.css") for name in ("page", "browser", "custom"))
    fonts = (face.rule(data_url("font/woff2", face.path("woff2").read_bytes())) for face in faces)
    return re.sub(r"/\*.*?\*/\n?", "", rules, flags=re.DOTALL) + "".join(fonts)
