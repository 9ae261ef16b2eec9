"""The tree as Typst code: each element becomes a call of the style's function for it.

`<div class="room" style="--lines: 3">` calls `div-room(lines: 3, …)`, and `<p>` calls `p-plain`.
Text is only ever written inside strings, so none of it can run.
"""

import re
from collections.abc import Iterable, Sequence

from treedrill.document import Content, Diagram, Element, Formula, MarkupError, Picture, Table
from treedrill.document.html import Writer, data_url, svg_file
from treedrill.document.nodes import INLINE, described, is_inline, trimmed
from treedrill.maths.typst import string, typst_display, typst_inline
from treedrill.pages.fitting import figure_ems, fitted_printout, fitted_table, line_ems
from treedrill.record import Layout

_HEADINGS = ("h1", "h2", "h3")
_ATTRIBUTES = {
    "ol": {"type", "start"},
    "table": {"data-widths", "data-fits"},
    "td": {"colspan"},
    "th": {"colspan", "scope"},
}
_CELL_OPTIONS = {"best": "best:true,", "band": "..band,", "text": "flush:true,"}
_VARIABLE = re.compile(r"\s*--([a-z]+): *(\d+(?:\.\d+)?)\s*")
_LONGEST_WORD = 36
_LONG_WORD = re.compile(rf"[!-~]{{{_LONGEST_WORD}}}(?=[!-~])")


class Typst(Writer):
    """`functions` are those that the style defines."""

    def __init__(self, functions: frozenset[str], layout: Layout) -> None:
        self.functions, self.layout = functions, layout
        self._heading_level = 0

    def write(self, nodes: Iterable[Content]) -> str:
        """Content that may hold both blocks and running text."""
        calls: list[str] = []
        run: list[Content] = []
        before: Content | None = None
        for node in nodes:
            if is_inline(node):
                run.append(node)
                continue
            calls += map(self.node, run := trimmed(run))
            if not run and _leads_in(before, node):
                calls[-1] = f"with-next({calls[-1]})"
            calls.append(self.node(node))
            run, before = [], node
        return _joined([*calls, *map(self.node, trimmed(run))])

    def text(self, text: str) -> str:
        """Typst lets a word that is longer than a line run off the page, so it is given breaks."""
        return string(_LONG_WORD.sub("\\g<0>\u200b", text) if len(text) > _LONGEST_WORD else text)

    def formula(self, formula: Formula) -> str:
        if formula.display:
            return typst_display(formula.tex, line_ems(self.layout))
        return typst_inline(formula.tex)

    def diagram(self, diagram: Diagram) -> str:
        return self._figure(diagram, svg_file(diagram))

    def picture(self, picture: Picture) -> str:
        """Typst's code has no form for bytes, so a PNG or JPEG file travels inside an SVG."""
        if picture.suffix == "svg":
            return self._figure(picture, picture.data.decode(errors="replace"))
        size = f'width="{picture.width:g}" height="{picture.height:g}"'
        image = f'<image {size} href="{data_url(picture.media_type, picture.data)}"/>'
        return self._figure(
            picture, f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'
        )

    def _figure(self, figure: Diagram | Picture, svg: str) -> str:
        ems = figure_ems(figure, self.layout)
        return f"svg-figure(ems:{ems:.1f},{string(figure.alt)},{string(svg)})"

    def element(self, element: Element) -> str:
        tag = element.tag
        if tag in ("ul", "ol"):
            numbering = (
                f"type:{string(element.attributes.get('type', '1'))}," if tag == "ol" else ""
            )
            if start := element.attributes.get("start"):
                numbering += f"start:{int(start)},"
            return self._call(element, numbering + ",".join(map(self._item, _only(element, "li"))))
        if tag == "pre":
            if inner := [child for child in element.children if not isinstance(child, str)]:
                raise MarkupError(f"{described(inner[0])} inside <pre>")
            source = "".join(map(str, element.children)).strip("\n")
            return self._call(fitted_printout(element, self.layout), string(source))
        if tag in _HEADINGS:
            # PDF/UA forbids a heading that skips a level.
            self._heading_level = min(int(tag[1]), self._heading_level + 1)
            return self._call(element, f"{self._heading_level},{self.write(element.children)}")
        if tag in INLINE and all(map(is_inline, element.children)):
            return self._call(element, _joined(list(map(self.node, element.children))))
        return self._call(element, self.write(element.children))

    def table(self, table: Table) -> str:
        """The columns, whether rows have headers, the header's cells and the others."""
        table = fitted_table(table, self.layout)
        for group in _only(table, "thead", "tbody", "tr"):
            if group.tag != "tr":
                _only(group, "tr")
        rows = [(row, in_head, _only(row, "th", "td")) for row, in_head in table.rows]
        spans = [
            sum(int(cell.attributes.get("colspan", 1)) for cell in cells) for *_, cells in rows
        ]
        columns = max([1, *spans])
        head, body, headed_rows = "", "", False
        for (row, in_head, cells), span in zip(rows, spans, strict=True):
            calls = "".join([f"{self._cell(cell, row)}," for cell in cells])
            calls += "[]," * (columns - span)
            head, body = (head + calls, body) if in_head else (head, body + calls)
            headed_rows |= not in_head and any(cell.tag == "th" for cell in cells)
        widths = "".join(
            f"{float(width)}{unit},"
            for name, unit in (("data-widths", "fr"), ("data-fits", "em"))
            for width in table.attributes.get(name, "").split()
        )
        shape = f"({widths})" if widths else str(columns)
        fits = "fits:true," if "data-fits" in table.attributes else ""
        return self._call(table, f"{fits}{shape},{str(headed_rows).lower()},({head}),({body})")

    def _call(self, element: Element, arguments: str) -> str:
        name = f"{element.tag}-{element.attributes.get('class', 'plain').replace(' ', '-')}"
        if name not in self.functions:
            raise MarkupError(described(element))
        return f"{name}({_variables(element)}{arguments})"

    def _item(self, item: Element) -> str:
        """A list item, or a pair of a label and an item."""
        match trimmed(item.children):
            case [Element(attributes={"class": "label"}) as label, *rest]:
                return f"({self.write(label.children)},{self.write(rest)})"
        return self.write(item.children)

    def _cell(self, cell: Element, row: Element) -> str:
        inside = self.write(cell.children)
        if not cell.attributes and not row.attributes:
            return inside
        classes = {*cell.classes, *row.classes}
        if not classes <= _CELL_OPTIONS.keys():
            raise MarkupError(described(cell if set(cell.classes) - _CELL_OPTIONS.keys() else row))
        options = [option for name, option in _CELL_OPTIONS.items() if name in classes]
        if span := cell.attributes.get("colspan"):
            options.append(f"colspan:{int(span)},")
        return f"cell({''.join(options)}{inside})" if options else inside


def _only(parent: Element, *tags: str) -> list[Element]:
    """The children of an element that may hold only these."""
    children = []
    for child in parent.children:
        if isinstance(child, Element) and child.tag in tags:
            if _variables(child) or (child.tag not in ("tr", "th", "td") and child.classes):
                raise MarkupError(described(child))
            children.append(child)
        elif child != " ":
            raise MarkupError(f"{described(child)} directly inside <{parent.tag}>")
    return children


def _leads_in(before: Content | None, after: Content) -> bool:
    """Whether a page must not end between the two, since a paragraph announces what follows."""
    announced = isinstance(after, Formula | Table) or (
        isinstance(after, Element) and not {"answer", "choices", "room"}.isdisjoint(after.classes)
    )
    return announced and isinstance(before, Element) and before.tag == "p"


def _joined(calls: Sequence[str]) -> str:
    return calls[0] if len(calls) == 1 else f"{{{';'.join(calls)}}}" if calls else "[]"


def _variables(element: Element) -> str:
    """An element's CSS variables, as named arguments. Any other styling would be lost."""
    if not element.attributes:
        return ""
    known = {"class", "style", *_ATTRIBUTES.get(element.tag, ())}
    rules = element.attributes.get("style", "").split(";")
    found = [_VARIABLE.fullmatch(rule) for rule in rules if rule]
    if not all(found) or not known.issuperset(element.attributes):
        raise MarkupError(described(element))
    return "".join(f"{one[1]}:{one[2]}," for one in found if one)
