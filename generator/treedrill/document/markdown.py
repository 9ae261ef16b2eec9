"""An instructor's Markdown, with LaTeX and pictures, as the tree. Raw HTML stays text."""

import re
import textwrap
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from treedrill.document.nodes import (
    Content,
    Element,
    Formula,
    Fragment,
    Picture,
    Table,
    is_inline,
    trimmed,
)
from treedrill.document.text import to_text
from treedrill.errors import InputError, require_text
from treedrill.maths.formula import MathsError
from treedrill.maths.parser import parse as parse_formula

# Formulas are taken out before Markdown sees their *, _, | and \. As in pandoc, a pair of dollar
# signs is a formula only if both touch it and no digit follows, so "$500 or $700" is text.
_SPANS = re.compile(
    r"""
    (?P<code> ^[ ]*(?P<fence>`{3,}|~{3,})[^`\n]*\n (?:.*?\n)?? [ ]*(?P=fence)[`~]*[ ]*$
            | (?<!`)(?P<ticks>`+)(?!`) (?:(?!\n\n).)+? (?<!`)(?P=ticks)(?!`) | \\[\\$*`] )
    | \$\$ (?P<display>(?:(?!\n\n).)+?) \$\$ | \\\[ (?P<bracketed>.+?) (?<!\\)\\\]
    | \\\( (?P<parenthesized>(?:(?!\n\n).)+?) \\\)
    | \$ (?![\s$]) (?P<inline>(?:\\.|(?!\n\n)[^$\\])+?) (?<!\s)\$(?!\d)
    | \$[ ]+ (?P<spaced>[^$\n]*[\\^_][^$\n]*?) [ ]\$(?!\d)
    | (?P<unclosed> ^[ ]*``` | \\[(\[] | \$(?=\\[A-Za-z])
                | \$\$(?=\s*\\|\n) | (?<!\$)\$\$(?=[\w({\[+-]|[ ][^\n]*[=^_]) )
    | (?<=[\w)]) (?P<product>\*{1,2}) (?=[\w(])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DISPLAYS = ("display", "bracketed")
# Characters for private use, round the number of a formula that was taken out.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARK = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def from_markdown(
    text: str, place: str, picture: Callable[[str], Picture], *, inline: bool = False
) -> Fragment:
    """The blocks of `text`. `picture` finds the picture of a name; `place` starts any error.

    With `inline`, one line of text, such as a choice, is no paragraph, list or heading.
    """
    require_text(text, place)
    source = textwrap.dedent(text.replace("\r\n", "\n")).strip("\n")
    if _OPEN in source:
        raise InputError(f"{place}: this holds the character U+E000, which no font can print.")
    reader = _Reader(source, place, picture)
    if inline and "\n" not in source.strip():
        tokens = _markdown().parseInline(reader.marked.strip())
        return Fragment(reader.nodes(SyntaxTreeNode(tokens).children))
    return Fragment(reader.nodes(SyntaxTreeNode(_markdown().parse(reader.marked)).children))


def spans(text: str) -> list[tuple[range, str]]:
    """Where the text holds a "formula", and where "code"."""
    found = (one for one in _SPANS.finditer(text) if not (one["product"] or one["unclosed"]))
    return [(range(*one.span()), "code" if one["code"] else "formula") for one in found]


@cache
def _markdown() -> MarkdownIt:
    """What is not enabled stays as it was typed: "> 5", "[a](b)", "<b>" and "&amp;"."""
    blocks = ["fence", "heading", "list", "table"]
    inline = ["backticks", "emphasis", "escape", "image", "newline"]
    return MarkdownIt("zero", {"maxNesting": 100}).enable([*blocks, *inline])


class _Reader:
    """`marked` is the source with a mark in place of each formula."""

    def __init__(self, source: str, place: str, picture: Callable[[str], Picture]) -> None:
        self._place, self._picture = place, picture
        self._formulas: list[Formula] = []
        self.marked = _SPANS.sub(self._taken_out, source)

    def _taken_out(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["product"]:
            # 2*3*4 has no emphasis in it.
            return found[0].replace("*", r"\*")
        line = found.string.count("\n", 0, found.start()) + 1
        place = f"{self._place}, line {line}" if "\n" in found.string else self._place
        if found["unclosed"]:
            raise InputError(f"{place}: {found[0].strip()} is never closed.")
        tex = " ".join(found[found.lastgroup or 0].split())
        try:
            parse_formula(tex)
        except MathsError as error:
            hint = r" For a dollar sign, write \$." if found["inline"] else ""
            raise InputError(f"{place}: {error}{hint}") from error
        self._formulas.append(Formula(tex, found.lastgroup in _DISPLAYS))
        return f"{_OPEN}{len(self._formulas) - 1}{_CLOSE}"

    def nodes(self, branches: Iterable[SyntaxTreeNode]) -> list[Content]:
        return [node for branch in branches for node in self._nodes(branch)]

    def _nodes(self, branch: SyntaxTreeNode) -> list[Content]:
        match branch.type:
            case "text" | "text_special":
                pieces = _MARK.split(branch.content)
                nodes = (self._formulas[int(one)] if n % 2 else one for n, one in enumerate(pieces))
                return [node for node in nodes if node]
            case "softbreak":
                return [" "]
            case "code_inline":
                return [Element("code", [branch.content])]
            case "fence":
                return [Element("pre", [branch.content.rstrip("\n")])]
            case "image":
                return [self._figure(branch)]
            case "table":
                self._require_whole_rows(branch)
                return [Table("table", self.nodes(branch.children))]
        inside = self.nodes(branch.children)
        if branch.type == "inline" or (branch.type == "paragraph" and branch.hidden):
            return inside
        if branch.type == "paragraph":
            return _paragraphs(inside)
        if branch.type == "heading":
            return [Element("h3", inside)]
        attributes = {"start": str(branch.attrs["start"])} if "start" in branch.attrs else {}
        if branch.attrs.get("style") == "text-align:left":
            attributes["class"] = "text"
        return [Element(branch.tag, inside, attributes)]

    def _figure(self, image: SyntaxTreeNode) -> Element:
        name, alt = unquote(str(image.attrs["src"])), to_text(self.nodes(image.children))
        if not alt:
            raise InputError(
                f"{self._place}: describe the picture for those who cannot see it, "
                f"as ![A plot of y against x]({name})."
            )
        try:
            found = self._picture(name)
        except InputError as error:
            raise InputError(f"{self._place}: {error}") from error
        shown: list[Content] = [
            Picture(found.data, found.media_type, alt, found.width, found.height)
        ]
        if caption := image.attrs.get("title"):
            shown.append(Element("figcaption", self.nodes(_inline(str(caption)))))
        return Element("figure", shown)

    def _require_whole_rows(self, table: SyntaxTreeNode) -> None:
        """Markdown would drop, in silence, the cells of a row that is longer than the header."""
        first, end = table.map or (0, 0)
        rows = [line.strip().strip("|") for line in self.marked.split("\n")[first:end]]
        columns = len(table.children[0].children[0].children)
        for number, row in enumerate(rows[2:], 1):
            if (cells := len(_CELL_EDGE.split(row))) > columns:
                raise InputError(
                    f"{self._place}: row {number} of a table has {cells} cells, and its header "
                    rf"has {columns}. For a bar within a cell, write \|."
                )


def _inline(text: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_markdown().parseInline(text)).children


def _paragraphs(nodes: list[Content]) -> list[Content]:
    """A figure or a displayed formula stands between paragraphs, not in one."""
    blocks: list[Content] = []
    for in_line, run in groupby(nodes, is_inline):
        if not in_line:
            blocks += run
        elif words := trimmed(run):
            blocks.append(Element("p", words))
    return blocks
