"""A page as one HTML file, which can be read with no other."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from treedrill.bank.search import per_bank
from treedrill.document import Content, Diagram, Element, Formula
from treedrill.document.html import data_url, escaped
from treedrill.document.nodes import descendants
from treedrill.maths.web import grown_marks, web_formula
from treedrill.pages.fitting import Fitted
from treedrill.pages.fonts import ACCENTED, COMMON_MATHS, COMMON_TEXT, FACES, MATHS, TALL, Face
from treedrill.pages.page import Page, document
from treedrill.record import Layout
from treedrill.wording.environment import source

_CLOSING_MARKS = ".,:?!)"
# Every cut of a font has all of ASCII.
_PAST_ASCII = re.compile("[^ -~]")
# Marks that grow with what they enclose, other than those that the cut `signs` has.
_GROWING = frozenset("[]{}|_")
# A browser looks for a variable's italic among the mathematical letters, which few fonts have.
_TEXT_ITALICS = "mi:not([mathvariant]) { font-style: italic; text-transform: none }\n"
_MATHS_ITALICS = "mi:not([mathvariant]) { font-style: normal; text-transform: math-auto }\n"


def web(page: Page) -> str:
    """The page with its styles, MathML, and the fonts that it uses."""
    writer = Web(page.layout)
    body = writer.write(page.tree)
    css = writer.lean_stylesheet() if page.fonts else writer.stylesheet(page.footer)
    return document(page, Markup(body), css, link=page.fonts)


def shared_fonts() -> str:
    """A style sheet of the whole fonts, for the many pages of a class to link to."""
    return _fonts(tuple((face, "") for face in FACES if face is not TALL)) + _MATHS_ITALICS


class Web(Fitted):
    """HTML with MathML. It notes what it writes, to know which fonts are needed."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.markup: set[str] = set()
        self._texts: list[str] = []
        # The LaTeX of each formula that has been written.
        self._formulas: dict[str, str] = {}

    def write(self, nodes: Iterable[Content]) -> str:
        """A formula takes the punctuation beside it, or a browser would break the line there."""
        written, before = "", ""
        waiting: Formula | None = None
        for node in nodes:
            if waiting:
                after = ""
                if isinstance(node, str):
                    rest = node.lstrip(_CLOSING_MARKS)
                    node, after = rest, node.removesuffix(rest)
                written += self.formula(waiting, before, after)
                waiting, before = None, ""
            if isinstance(node, str):
                written += self.text(node)
            elif isinstance(node, Formula):
                waiting = node
                if written.endswith("("):
                    written, before = written[:-1], "("
            else:
                written += self.node(node)
        return written + self.formula(waiting, before) if waiting else written

    def text(self, text: str) -> str:
        self._texts.append(text)
        return escaped(text)

    def formula(self, formula: Formula, before: str = "", after: str = "") -> str:
        self.markup.add("math")
        # A letter with an accent is set in the text's italics.
        if r"\bar" in formula.tex or r"\hat" in formula.tex:
            self.markup.add("italic")
        written = web_formula(formula.tex, formula.display, before, after)
        self._formulas[written] = formula.tex
        return written

    def diagram(self, diagram: Diagram) -> str:
        self._texts.append(diagram.shapes)
        shapes = (node for node in descendants(diagram.svg.children) if isinstance(node, Element))
        self.markup.update(shape.attributes.get("font-style", shape.tag) for shape in shapes)
        return super().diagram(diagram)

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        self.markup.add(attributes.get("font-style", tag))
        return super().tagged(tag, attributes, inside)

    def stylesheet(self, more_text: str | None = None) -> str:
        """The styles and fonts for all that has been written.

        Given the only other text on the page, the fonts are the small cuts wherever those will do.
        """
        text, maths = "", ""
        if more_text is not None:
            in_formulas = _past_ascii(self._formulas)
            # A formula's own words, and its accented letters, are in the text's fonts.
            in_text = _past_ascii([more_text, _rules(), *self._texts]) | in_formulas - COMMON_MATHS
            text = "small" if in_text <= COMMON_TEXT else ""
            maths = "small" if in_formulas - set(ACCENTED) <= COMMON_MATHS else ""
        faces = (face for face in FACES if face.is_used(self.markup))
        return _rules() + _fonts(tuple((face, maths if face is MATHS else text) for face in faces))

    def lean_stylesheet(self) -> str:
        """For a page that links to its fonts, but may be sent off without them.

        It embeds only what a reader's own fonts cannot stand in for, which is a formula's signs.
        """
        if not MATHS.is_used(self.markup):
            return _rules()
        if not _past_ascii(self._formulas) <= COMMON_MATHS | COMMON_TEXT:
            return _rules() + _fonts(((MATHS, ""),))
        if any(grown_marks(tex) & _GROWING for tex in self._formulas.values()):
            return _rules() + _fonts(((MATHS, "small"),))
        return _rules() + _fonts(((MATHS, "signs"),)) + _TEXT_ITALICS


def _past_ascii(texts: Iterable[str]) -> set[str]:
    return set(_PAST_ASCII.findall("".join(texts)))


@per_bank
def _rules() -> str:
    rules = "".join(source(f"styles/{name}.css") for name in ("page", "browser", "custom"))
    return re.sub(r"/\*.*?\*/\n?", "", rules, flags=re.DOTALL)


@per_bank
def _fonts(cuts: tuple[tuple[Face, str], ...]) -> str:
    return "".join(
        face.rule(data_url("font/woff2", face.web_font(cut).read_bytes())) for face, cut in cuts
    )
