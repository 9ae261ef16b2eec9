"""Neutral HTML as Typst code: each element becomes a call of the style's function for it.

`<div class="room" style="--lines: 3">` calls `div-room(lines: 3, …)`, and `<p>` calls `p-plain`.
Text is only ever written inside strings, so none of it can run.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from treedrill.maths.typst import string, typst_display, typst_inline

Element = etree._Element

_SVG = "{http://www.w3.org/2000/svg}svg"
_INLINE = {"em", "strong", "code", "span", "br"}
_HEADINGS = ("h1", "h2", "h3")
_LINES = {"p", "figcaption", *_HEADINGS, *_INLINE}
_ATTRIBUTES = {
    "ol": {"type"},
    "table": {"data-widths", "data-fits"},
    "td": {"colspan"},
    "th": {"colspan", "scope"},
    "tex": {"display"},
}
_VARIABLE = re.compile(r"\s*--([a-z]+): *(\d+(?:\.\d+)?)\s*")
_LONG_WORD = re.compile(r"[!-~]{36}(?=[!-~])")
_WHITE_SPACE = re.compile("[ \t\r\n]+")


class MarkupError(Exception):
    """Markup that has no Typst equivalent."""


def typst_body(html: str, style: str, line_ems: float) -> str:
    """The code for a page's body, given the source of the style that it will call."""
    try:
        root = etree.fromstring(f"<body>{html}</body>", etree.XMLParser(remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise MarkupError(f"HTML that is not well-formed XML ({error.msg})") from error
    functions = frozenset(re.findall(r"^#let ([\w-]+)", style, re.MULTILINE))
    return _Converter(functions, line_ems).blocks(root)


@dataclass
class _Converter:
    functions: frozenset[str]
    line_ems: float
    heading_level: int = 0

    def blocks(self, parent: Element) -> str:
        """The content of an element that may hold both blocks and running text."""
        if not len(parent):
            return _text(_WHITE_SPACE.sub(" ", parent.text or "").strip(" ")) or "[]"
        calls: list[str] = []
        run: list[str | Element] = []
        for child in _children(parent):
            if isinstance(child, str) or _is_inline(child):
                run.append(child)
            else:
                calls += [self.line(run), self.element(child)]
                if child.tag == "p" and _leads_in(child):
                    calls[-1] = f"with-next({calls[-1]})"
                run = []
        return _joined([*calls, self.line(run)])

    def line(self, run: list[str | Element], trim: bool = True) -> str:
        if trim and run and isinstance(run[0], str):
            run[0] = run[0].lstrip(" ")
        if trim and run and isinstance(run[-1], str):
            run[-1] = run[-1].rstrip(" ")
        calls = [_text(child) if isinstance(child, str) else self.element(child) for child in run]
        return ";".join(filter(None, calls))

    def element(self, element: Element) -> str:
        tag = element.tag
        if tag == _SVG:
            source = etree.tostring(element, encoding="unicode", with_tail=False)
            alt = string(element.get("aria-label", ""))
            return f"svg-figure({_variables(element)}{alt},{string(source)})"
        if tag == "tex":
            if element.get("display") == "block":
                return typst_display(element.text or "", self.line_ems)
            return typst_inline(element.text or "")
        name = f"{tag}-{element.get('class', 'plain').replace(' ', '-')}"
        if name not in self.functions:
            raise MarkupError(_described(element))
        return f"{name}({_variables(element)}{self.arguments(element)})"

    def arguments(self, element: Element) -> str:
        tag = element.tag
        if tag == "table":
            return self.table(element)
        if tag in ("ul", "ol"):
            numbering = f"type:{string(element.get('type', '1'))}," if tag == "ol" else ""
            return numbering + ",".join(map(self.item, _only(element, "li")))
        if tag == "pre":
            if len(element):
                raise MarkupError(f"{_described(element[0])} inside <pre>")
            return string((element.text or "").strip("\n"))
        if tag not in _LINES:
            return self.blocks(element)
        if any(not _is_inline(child) for child in element):
            return self.blocks(element)
        line = _joined([self.line(list(_children(element)), trim=tag not in _INLINE)])
        if tag not in _HEADINGS:
            return line
        # PDF/UA forbids a heading that skips a level.
        self.heading_level = min(int(tag[1]), self.heading_level + 1)
        return f"{self.heading_level},{line}"

    def item(self, item: Element) -> str:
        """A list item, or a pair of a label and an item."""
        if len(item) and item[0].get("class") == "label":
            label = self.blocks(item[0])
            item.text = item[0].tail
            item.remove(item[0])
            return f"({label},{self.blocks(item)})"
        return self.blocks(item)

    def table(self, table: Element) -> str:
        """The columns, whether rows have headers, the header's cells and the others."""
        groups = _only(table, "thead", "tbody", "tr")
        rows = [
            (group.tag == "thead", row, _only(row, "th", "td"))
            for group in groups
            for row in ([group] if group.tag == "tr" else _only(group, "tr"))
        ]
        spans = [sum(int(cell.get("colspan", 1)) for cell in cells) for _, _, cells in rows]
        columns = max([1, *spans])
        head, body = "", ""
        for (in_head, row, cells), span in zip(rows, spans, strict=True):
            calls = "".join(f"{self.cell(cell, row)}," for cell in cells) + "[]," * (columns - span)
            head, body = (head + calls, body) if in_head else (head, body + calls)
        headed_rows = str(table.find("tbody/tr/th") is not None).lower()
        widths = "".join(
            f"{float(width)}{unit},"
            for name, unit in (("data-widths", "fr"), ("data-fits", "em"))
            for width in table.get(name, "").split()
        )
        fits = "fits:true," * ("data-fits" in table.attrib)
        return f"{fits}{f'({widths})' if widths else columns},{headed_rows},({head}),({body})"

    def cell(self, cell: Element, row: Element) -> str:
        if not cell.attrib and not row.attrib:
            return self.blocks(cell)
        classes = {*cell.get("class", "").split(), *row.get("class", "").split()}
        if not classes <= {"best", "text"}:
            raise MarkupError(_described(row if row.get("class") not in (None, "best") else cell))
        options = "best:true," * ("best" in classes) + "flush:true," * ("text" in classes)
        options += f"colspan:{int(span)}," if (span := cell.get("colspan")) else ""
        return f"cell({options}{self.blocks(cell)})" if options else self.blocks(cell)


def _text(text: str) -> str:
    """Typst lets a word that is longer than a line run off the page, so it is given breaks."""
    if len(text) > 36:
        text = _LONG_WORD.sub("\\g<0>\u200b", text)
    return text and string(text)


def _children(parent: Element) -> Iterator[str | Element]:
    if parent.text:
        yield _WHITE_SPACE.sub(" ", parent.text)
    for child in parent:
        yield child
        if child.tail:
            yield _WHITE_SPACE.sub(" ", child.tail)


def _only(parent: Element, *tags: str) -> list[Element]:
    """The children of an element that may hold only these."""
    for child in _children(parent):
        if child != " " and (isinstance(child, str) or child.tag not in tags):
            stray = f"the text '{child.strip()}'" if isinstance(child, str) else _described(child)
            raise MarkupError(f"{stray} directly inside <{parent.tag}>")
    for child in parent:
        if _variables(child) or (child.tag not in ("tr", "th", "td") and child.get("class")):
            raise MarkupError(_described(child))
    return list(parent)


def _leads_in(paragraph: Element) -> bool:
    """Whether a page must not end after this paragraph, since what it announces follows."""
    after = paragraph.getnext()
    return after is not None and (after.tag in ("tex", "table") or after.get("class") == "answer")


def _is_inline(element: Element) -> bool:
    return element.tag in _INLINE or (element.tag == "tex" and "display" not in element.attrib)


def _joined(calls: list[str]) -> str:
    code = ";".join(filter(None, calls))
    return f"{{{code}}}" if ";" in code else code or "[]"


def _variables(element: Element) -> str:
    """An element's CSS variables, as named arguments. Any other styling would be lost."""
    if not element.attrib:
        return ""
    known = {"class", "style", *_ATTRIBUTES.get(element.tag, ())}
    found = [_VARIABLE.fullmatch(one) for one in element.get("style", "").split(";") if one]
    if not all(found) or (element.tag != _SVG and not known.issuperset(element.keys())):
        raise MarkupError(_described(element))
    return "".join(f"{one[1]}:{one[2]}," for one in found if one)


def _described(element: Element) -> str:
    attributes = "".join(f' {name!s}="{value!s}"' for name, value in element.items())
    return f"<{element.tag}{attributes}>"
