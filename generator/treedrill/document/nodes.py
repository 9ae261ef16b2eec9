"""Every node of the tree. Documents share nodes, so none is changed once it is made."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from markupsafe import Markup, escape
from msgspec import Struct

INLINE = frozenset({"em", "strong", "code", "span", "br"})
# The fragments that the template now running has printed, each as `<piece n="PLACE"/>`.
PRINTED: ContextVar[list["Fragment"]] = ContextVar("printed")
MediaType = Literal["image/png", "image/jpeg", "image/svg+xml"]


class Element(Struct):
    """A paragraph, list, heading or other element of the HTML subset in docs/printing.md."""

    tag: str
    children: list["Content"] = []
    attributes: dict[str, str] = {}

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]


class TableRow(NamedTuple):
    """A `tr`, whose elements are its cells, and whether it is in the table's head."""

    element: Element
    in_head: bool


class Table(Element):
    """A `table`. Its rows may stand in it directly, or in a `thead` and a `tbody`."""

    @property
    def rows(self) -> list[TableRow]:
        return [
            TableRow(row, group.tag == "thead")
            for group in self.elements
            for row in ([group] if group.tag == "tr" else group.elements)
            if row.tag == "tr"
        ]


class Formula(Struct, gc=False):
    """LaTeX, in a sentence or displayed on a line of its own. `maths.parser.parse` reads it."""

    tex: str
    display: bool = False


@dataclass
class Diagram:
    """A figure that a template drew: its `svg` element, alt text, and size in CSS pixels."""

    svg: Element
    alt: str
    width: float
    height: float

    @cached_property
    def shapes(self) -> str:
        """What the `svg` holds, as markup: the record, the paper and its solutions all need it."""
        from treedrill.document.html import Html

        return Html().write(self.svg.children)


@dataclass(slots=True)
class Picture:
    """A PNG, JPEG or SVG file, with its media type, alt text, and size in CSS pixels."""

    data: bytes
    media_type: MediaType
    alt: str
    width: float
    height: float

    @property
    def suffix(self) -> str:
        return PICTURE_SUFFIXES[self.media_type]


PICTURE_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}
# A `str` is text, in which no character is markup.
Content = str | Element | Formula | Diagram | Picture


class Fragment(Struct, frozen=True):
    """A worded piece, such as a stem or a choice, or a whole page's body: the root of a tree.

    A template prints it with `{{ }}`, and `str` gives it as neutral HTML.
    """

    children: list[Content] = []

    def __iter__(self) -> Iterator[Content]:
        return iter(self.children)

    def __contains__(self, html: str) -> bool:
        """As for a string. Iteration would otherwise answer, and say no to any part of a text."""
        return html in str(self)

    def __bool__(self) -> bool:
        return bool(self.children)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> Markup:
        from treedrill.document.html import Html

        return Markup(Html().write(self.children))

    def __html__(self) -> str:
        """Under `compose`, a mark in whose place the parser puts these very nodes."""
        if len(self.children) == 1 and isinstance(self.children[0], str):
            return escape(self.children[0])
        if not self.children or (printed := PRINTED.get(None)) is None:
            return str(self)
        printed.append(self)
        return f'<piece n="{len(printed) - 1}"/>'


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a worked solution. A page sets its title as a heading, or opens it as a hint."""

    title: Fragment
    html: Fragment


def descendants(nodes: Iterable[Content]) -> Iterator[Content]:
    """The nodes and all within them, in reading order. A diagram is not entered."""
    for node in nodes:
        yield node
        if isinstance(node, Element):
            yield from descendants(node.children)


def is_inline(node: Content) -> bool:
    """Whether it stands in a line of text."""
    if isinstance(node, Element):
        return node.tag in INLINE
    return not node.display if isinstance(node, Formula) else isinstance(node, str)


def is_block(nodes: Iterable[Content]) -> bool:
    """Whether they are more than one run of text."""
    return any(
        not is_inline(node) or (isinstance(node, Element) and node.tag == "br") for node in nodes
    )


def has_figure(nodes: Iterable[Content]) -> bool:
    return any(isinstance(node, Diagram | Picture) for node in descendants(nodes))


def trimmed(nodes: Iterable[Content]) -> list[Content]:
    """Without white space at either end."""
    kept = list(nodes)
    if kept and isinstance(kept[0], str):
        kept[:1] = filter(None, [kept[0].lstrip(" ")])
    if kept and isinstance(kept[-1], str):
        kept[-1:] = filter(None, [kept[-1].rstrip(" ")])
    return kept


def described(node: Content) -> str:
    """The node as an error message names it."""
    if isinstance(node, Element):
        attributes = "".join(f' {name}="{value}"' for name, value in node.attributes.items())
        return f"<{node.tag}{attributes}>"
    kind = type(node).__name__.lower()
    return f"the text '{node.strip()}'" if isinstance(node, str) else f"a {kind}"
