"""Shares each page's spare height among its rooms to work, as WeasyPrint measures it.

CSS has no length for "what is left of the page", so a paper is laid out once with marks in it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from treedrill.document import Content, Element
from treedrill.document.nodes import descendants

# For each page, how far down it each marked place is, in CSS pixels.
Places = Sequence[Mapping[str, float]]
_FOOT = Element("div", [], {"id": "foot", "style": "position: fixed; bottom: 0"})
# A room of one line, which shows how high a line is under the user's styles too.
_RULER = Element(
    "div",
    [
        Element("div", [], {"class": "room", "style": "--lines: 1"}),
        Element("div", [], {"id": "line"}),
    ],
    {"style": "position: fixed; top: 0", "id": "top"},
)
_SLACK_PIXELS = 4


def with_rooms(
    nodes: Sequence[Content], measure: Callable[[list[Content]], Places]
) -> list[Content]:
    """`nodes` with their rooms grown to fill the pages, and their cover only if it is needed."""
    lines = {_name(room): _lines(room) for room in _with_class(nodes, "room")}
    if not lines:
        return _changed(nodes, lambda node: [] if "cover" in node.classes else [node])
    pages = measure([_FOOT, _RULER, *_changed(nodes, _marked)])
    for page in pages:
        here = [name for name in page if name in lines]
        ends = [y for name, y in page.items() if name.startswith("end of question")]
        if here and ends and max(ends) >= max(page[name] for name in here):
            spare = (page["foot"] - max(ends) - _SLACK_PIXELS) / (page["line"] - page["top"])
            growth = 1 + max(0, spare) / sum(lines[name] for name in here)
            lines |= {name: lines[name] * growth for name in here}

    def filled(node: Element) -> list[Content]:
        if "room" in node.classes:
            return [
                Element(
                    "div", [], node.attributes | {"style": f"--lines: {lines[_name(node)]:.2f}"}
                )
            ]
        return [] if "cover" in node.classes and not _is_cover(pages) else [node]

    return _changed(nodes, filled)


def _is_cover(pages: Places) -> bool:
    """Whether the table of scores fits on its page, which no question shares."""
    page = next(page for page in pages if "end of cover" in page)
    return page["end of cover"] < page["foot"] and not any("question" in name for name in page)


def _marked(node: Element) -> list[Content]:
    def mark(name: str) -> Element:
        return Element("div", [], {"id": name, "style": "display: flow-root; break-before: avoid"})

    if "room" in node.classes:
        return [Element("div", [], node.attributes | {"id": _name(node)})]
    if "cover" in node.classes:
        return [Element(node.tag, [*node.children, mark("end of cover")], node.attributes)]
    if "question" in node.classes:
        children = [*node.children, mark(f"end of question {_name(node)}")]
        return [Element(node.tag, children, node.attributes | {"id": f"question {_name(node)}"})]
    return [node]


def _changed(nodes: Iterable[Content], change: Callable[[Element], list[Content]]) -> list[Content]:
    """Rooms and questions stand in sections and in lists of parts, so only those are entered."""
    changed: list[Content] = []
    for node in nodes:
        if not isinstance(node, Element):
            changed.append(node)
            continue
        for new in change(node):
            if isinstance(new, Element) and new.tag in ("section", "ol", "li"):
                new = Element(new.tag, _changed(new.children, change), new.attributes)
            changed.append(new)
    return changed


def _with_class(nodes: Iterable[Content], name: str) -> list[Element]:
    return [
        node for node in descendants(nodes) if isinstance(node, Element) and name in node.classes
    ]


def _name(element: Element) -> str:
    return str(id(element))


def _lines(room: Element) -> float:
    return float(room.attributes.get("style", "").rpartition("--lines:")[2] or 1)
