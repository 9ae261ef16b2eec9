"""Tree diagrams, and a split's children with their class counts."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from treedrill.figures.lettering import plain, widest, wrap
from treedrill.figures.placing import legend, paragraph
from treedrill.figures.shapes import (
    BLACK,
    DARK,
    GREY,
    HEAVY,
    LEADING,
    PALE,
    SMALL_TEXT,
    TEXT,
    WHITE,
    Box,
    Label,
    Line,
    Mark,
    Panel,
    Pen,
    Shape,
    extent,
    marker_of,
    segment,
)
from treedrill.figures.svg import Figure
from treedrill.figures.tree_layout import Place, Size, layered, outline

Path = Sequence[int]

_BRANCH, _NOT_TAKEN, _PRUNED = Pen(width=0.9), Pen(GREY, 0.8), Pen(GREY, 0.9, "3 2")
_MARK_STEP, _MOST_MARKS = 9, 60
# The room, across and down, for a tree on a phone, in a choice, and on a page.
_PHONE, _CHOICE, _PAGE = (400, 560), (300, 560), (480, 800)
# The widths that a node's text is wrapped to, in the order tried; top-down, each with its gap.
_TOP_DOWN = ((170, 22), (170, 10), (110, 10), (80, 8), (56, 8), (30, 6))
_SIDEWAYS, _OUTLINE = (170, 110, 70, 40), (220, 130)
_LONGEST_WORD = 130


class Node(Struct, frozen=True):
    """A node of a diagram.

    text: what its box holds; a newline starts a line. With no text, the node is a plain fork.
    branch: the label of the branch that leads to it.
    counts: observations by class, drawn as marks under the text.
    """

    text: str = ""
    children: Sequence["Node"] = ()
    branch: str = ""
    counts: Sequence[int] = ()


class _Card(Struct, frozen=True):
    """A node's text, wrapped to some width."""

    path: tuple[int, ...]
    lines: list[str]
    branch: list[str]
    markers: list[str]
    per_row: int
    place: Place


def tree(
    root: Node,
    *,
    alt: str,
    path: Path | None = None,
    cuts: Sequence[Path] = (),
    small: bool = False,
) -> Figure:
    """The tree from the top down, or from left to right if that is the only way that it fits.

    path: the way to highlight, as the index of the child taken at each step: (0, 1).
    cuts: the paths of the nodes that become leaves. All below them is drawn as pruned.
    """
    size = SMALL_TEXT if small else TEXT
    cut = {tuple(each) for each in cuts}
    cards = _best_layout(_layouts(root, cut, size, small), _CHOICE if small else _PHONE)
    taken = None if path is None else tuple(path)
    return Figure(tuple(shape for card in cards for shape in _draw(card, taken, cut, size)), alt)


def children(
    counts: Sequence[Sequence[int]],
    *,
    classes: Sequence[str],
    alt: str,
    branches: Sequence[str] = (),
    titles: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Figure:
    """A parent above its children, where counts[j][k] is child j's count of class k.

    branches: a label for each child's branch.
    titles, notes: a first and a last line for each box, the parent's first.
    """
    totals = [sum(column) for column in zip(*counts, strict=True)]
    pictured = sum(totals) <= _MOST_MARKS

    def node(index: int, row: Sequence[int], below: Sequence[Node] = ()) -> Node:
        tallies = [f"{plain(name)}: {count}" for name, count in zip(classes, row, strict=True)]
        text = "\n".join(
            map(plain, [*titles[index : index + 1], *tallies, *notes[index : index + 1]])
        )
        branch = branches[index - 1] if branches and index else ""
        return Node(text, below, branch, row if pictured else ())

    root = node(0, totals, [node(index, row) for index, row in enumerate(counts, 1)])
    shapes = tree(root, alt=alt).shapes
    if pictured:
        box = extent(shapes)
        middle, half = box.centre[0], max(box.width, 280) / 2
        entries = [(name, marker_of(index), None) for index, name in enumerate(classes)]
        shapes += tuple(legend(entries, middle - half, middle + half, box.bottom + 6))
    return Figure(shapes, alt)


def _best_layout(layouts: Iterator[tuple[list[_Card], bool]], room: Size) -> list[_Card]:
    """The first layered layout that fits a phone, else the first that nearly does. Failing that,
    whichever shrinks least on a page, where an outline is allowed too."""
    shrunk = []
    for cards, is_outline in layouts:
        boxes = [box for card in cards for box in (card.place.box, card.place.label_box)]
        width = max(box.right for box in boxes) - min(box.left for box in boxes)
        height = max(box.bottom for box in boxes) - min(box.top for box in boxes)
        if width <= room[0] and height <= room[1] and not is_outline:
            return cards
        shrunk.append((max(1, width / _PAGE[0], height / _PAGE[1]), cards))
    return min(shrunk, key=lambda option: option[0])[1]


def _layouts(
    root: Node, cuts: set[tuple[int, ...]], size: float, small: bool
) -> Iterator[tuple[list[_Card], bool]]:
    """From the most to the least familiar, each with whether it is an outline."""
    for width, gap in _TOP_DOWN:
        cards = _cards(root, (), cuts, width, size)
        layered(cards[0].place, sideways=False, gap=min(gap, 8) if small else gap)
        yield cards, False
    for width in _SIDEWAYS:
        cards = _cards(root, (), cuts, width, size)
        layered(cards[0].place, sideways=True, gap=4)
        yield cards, False
    for width in _OUTLINE:
        cards = _cards(root, (), cuts, width, size)
        outline(cards[0].place)
        yield cards, True


@lru_cache(maxsize=1024, typed=True)
def _lines(text: str, width: float, size: float) -> tuple[list[str], Size]:
    """Words are broken only at the last resort, when one is longer than any sensible box."""
    lines = [
        part
        for line in wrap(text, width, size, whole_words=True)
        for part in wrap(line, max(width, _LONGEST_WORD), size)
    ]
    return lines, (widest(lines, size), LEADING * len(lines))


def _cards(
    node: Node, path: tuple[int, ...], cuts: set[tuple[int, ...]], limit: float, size: float
) -> list[_Card]:
    """The subtree's cards, with the node's own first."""
    below = [
        _cards(child, (*path, index), cuts, limit, size)
        for index, child in enumerate(node.children)
    ]
    lines, (width, height) = _lines(node.text, limit, size)
    branch, (label_width, label_height) = _lines(node.branch, limit, SMALL_TEXT)
    markers = [marker_of(k) for k, count in enumerate(node.counts) for _ in range(count)]
    per_row = 10 if limit > 100 else 5
    if markers:
        width = max(width, _MARK_STEP * min(per_row, len(markers)))
        height += _MARK_STEP * math.ceil(len(markers) / per_row) + 3
    place = Place(
        (max(width + 12, 24), height + 6) if height else (0, 0),
        (label_width + 6, label_height) if branch else (0, 0),
        path in cuts,
        [cards[0].place for cards in below],
    )
    own = _Card(path, lines, branch, markers, per_row, place)
    return [own, *(card for cards in below for card in cards)]


def _draw(
    card: _Card, taken: tuple[int, ...] | None, cuts: set[tuple[int, ...]], size: float
) -> list[Shape]:
    place, box = card.place, card.place.box
    pruned = any(card.path[:depth] in cuts for depth in range(len(card.path)))
    on_path = taken is not None and taken[: len(card.path)] == card.path
    pen = HEAVY if on_path else _PRUNED if pruned else _BRANCH if taken is None else _NOT_TAKEN
    shapes: list[Shape] = [Line(stroke, pen) for stroke in place.strokes]
    x = box.centre[0]
    labels = paragraph(*place.label_box.centre, card.branch, size=SMALL_TEXT)
    labels += paragraph(x, box.top + 3 + LEADING * len(card.lines) / 2, card.lines, size=size)
    colour = DARK if pruned else BLACK
    shapes += [Label(each.x, each.y, each.text, size=each.size, colour=colour) for each in labels]
    if box.height:
        leaf = not place.children or place.cut
        shaded = leaf and not pruned and not card.markers
        shapes.append(Panel(box, pen, PALE if shaded else WHITE, 7 if leaf else 0))
    else:
        shapes.append(Mark(*box.centre, radius=2.2, colour=GREY if pruned else BLACK))
    shapes += _marks(card, box)
    if place.cut and place.children:
        x, y = place.stem
        shapes += [segment(x - 6, y + dy, x + 6, y - dy, Pen(width=1.8)) for dy in (-5, 5)]
    return shapes


def _marks(card: _Card, box: Box) -> list[Mark]:
    left = box.centre[0] - _MARK_STEP * (min(card.per_row, len(card.markers)) - 1) / 2
    top = box.top + 9 + LEADING * len(card.lines)
    return [
        Mark(left + _MARK_STEP * (i % card.per_row), top + _MARK_STEP * (i // card.per_row), marker)
        for i, marker in enumerate(card.markers)
    ]
