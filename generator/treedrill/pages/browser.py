"""A page as one HTML file that needs nothing else."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from treedrill.bank.search import per_bank
from treedrill.document import Content, Formula
from treedrill.document.html import data_url, escaped
from treedrill.maths.web import web_formula
from treedrill.pages.fitting import Fitted
from treedrill.pages.fonts import ACCENTED, COMMON_MATHS, COMMON_TEXT, FACES, MATHS, Face
from treedrill.pages.page import Page, document
from treedrill.record import Layout
from treedrill.wording.environment import source

_CLOSING_MARKS = ".,:?!)"
# Every cut of a font has all of ASCII.
_PAST_ASCII = re.compile("[^ -~]")


def web(page: Page) -> str:
    """The page with its styles, MathML, and the fonts that it uses."""
    writer = Web(page.layout)
    body = writer.write(page.tree)
    return document(page, Markup(body), writer.stylesheet(page.footer))


class Web(Fitted):
    """HTML with MathML. It notes what it writes, to know which fonts are needed."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.markup: set[str] = set()
        self._texts: list[str] = []
        self._formulas: list[str] = []

    def write(self, nodes: Iterable[Content]) -> str:
        """A formula takes the punctuation beside it, or a browser would break the line there."""
        written: list[str] = []
        waiting: Formula | None = None
        before = ""
        for node in nodes:
            if waiting:
                after = ""
                if isinstance(node, str):
                    rest = node.lstrip(_CLOSING_MARKS)
                    node, after = rest, node.removesuffix(rest)
                written.append(self.formula(waiting, before, after))
                waiting, before = None, ""
            if not isinstance(node, Formula):
                written.append(self.node(node))
                continue
            waiting = node
            if written and written[-1].endswith("("):
                written[-1], before = written[-1][:-1], "("
        if waiting:
            written.append(self.formula(waiting, before))
        return "".join(written)

    def text(self, text: str) -> str:
        self._texts.append(text)
        return escaped(text)

    def formula(self, formula: Formula, before: str = "", after: str = "") -> str:
        # A letter with an accent is set in the text's italics.
        accented = r"\bar" in formula.tex or r"\hat" in formula.tex
        self.markup.update(("math", "italic") if accented else ("math",))
        self._formulas.append(written := web_formula(formula.tex, formula.display, before, after))
        return written

    def tagged(self, tag: str, attributes: Mapping[str, str], inside: str) -> str:
        self.markup.add(attributes.get("font-style", tag))
        return super().tagged(tag, attributes, inside)

    def stylesheet(self, more_text: str | None = None) -> str:
        """The styles and fonts for all that has been written.

        Given the only other text on the page, the fonts are the small cuts wherever those will do.
        """
        faces = tuple(face for face in FACES if face.is_used(self.markup))
        if more_text is None:
            return _stylesheet(faces, False, False)
        in_formulas = set(_PAST_ASCII.findall("".join(self._formulas)))
        # A formula's own words, and its accented letters, are in the text's fonts.
        in_text = set(_PAST_ASCII.findall("".join([more_text, _rules(), *self._texts])))
        in_text |= in_formulas - COMMON_MATHS
        common_maths = in_formulas - set(ACCENTED) <= COMMON_MATHS
        return _stylesheet(faces, in_text <= COMMON_TEXT, common_maths)


@per_bank
def _rules() -> str:
    rules = "".join(source(f"styles/{name}.css") for name in ("page", "browser", "custom"))
    return re.sub(r"/\*.*?\*/\n?", "", rules, flags=re.DOTALL)


@per_bank
def _stylesheet(faces: tuple[Face, ...], common_text: bool, common_maths: bool) -> str:
    files = {face: face.web_font(common_maths if face is MATHS else common_text) for face in faces}
    fonts = (face.rule(data_url("font/woff2", path.read_bytes())) for face, path in files.items())
    return _rules() + "".join(fonts)
