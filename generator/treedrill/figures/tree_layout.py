"""Where the nodes of a tree go: top-down, left-to-right, or as an indented outline."""

from dataclasses import dataclass, field

from treedrill.figures.shapes import Box, Point

Size = tuple[float, float]
Stroke = tuple[Point, ...]

_STEM, _DROP, _CUT_ROOM, _INDENT = 9, 6, 12, 10


@dataclass
class Place:
    """A node's sizes, and after a layout its geometry.

    `strokes` lead from the parent to the node, leaving a gap for the branch's label.
    `stem` is the point, on the way to the children, where a cut is marked.
    """

    size: Size
    label_size: Size
    cut: bool
    children: list["Place"]
    box: Box = field(init=False)
    label_box: Box = field(init=False)
    stem: Point = field(init=False)
    strokes: list[Stroke] = field(default_factory=list)
    offset: float = 0

    def walk(self) -> list["Place"]:
        return [self, *(place for child in self.children for place in child.walk())]


def layered(root: Place, *, sideways: bool, gap: float) -> None:
    """One level for each depth, with subtrees pushed together until their outlines touch."""
    across, along = (1, 0) if sideways else (0, 1)

    def pack(place: Place) -> list[tuple[float, float]]:
        """Sets the children's offsets, and returns the subtree's reach on each level."""
        half = max(place.size[across], place.label_size[across]) / 2
        reach: list[tuple[float, float]] = []
        for child in place.children:
            own = pack(child)
            shared = zip(reach, own, strict=False)
            child.offset = max((ours[1] + gap - theirs[0] for ours, theirs in shared), default=0)
            for depth, (low, high) in enumerate(own):
                if depth < len(reach):
                    reach[depth] = reach[depth][0], high + child.offset
                else:
                    reach.append((low + child.offset, high + child.offset))
        middle = place.children[-1].offset / 2 if place.children else 0
        for child in place.children:
            child.offset -= middle
        return [(-half, half), *((low - middle, high - middle) for low, high in reach)]

    def point(side: float, depth: float) -> Point:
        return (depth, side) if sideways else (side, depth)

    def box(side: float, depth: float, size: Size) -> Box:
        half = size[across] / 2
        return Box(*point(side - half, depth), *point(side + half, depth + size[along]))

    pack(root)
    root.box = root.label_box = box(0, 0, root.size)
    level, start = [(root, 0.0)], 0.0
    while below := [(child, side + child.offset) for p, side in level for child in p.children]:
        end = start + max(place.size[along] for place, _ in level)
        bar = end + _STEM + (_CUT_ROOM if any(place.cut for place, _ in level) else 0)
        band = max(child.label_size[along] for child, _ in below)
        next_start = bar + band + 2 * _DROP
        for parent, side in level:
            parent.stem = point(side, (end + bar) / 2)
            for child in parent.children:
                at, length = side + child.offset, child.label_size[along]
                label = bar + _DROP + (band - length) / 2
                child.label_box = box(at, label, child.label_size)
                child.box = box(at, next_start, child.size)
                elbow = point(side, start + parent.size[along]), point(side, bar), point(at, bar)
                child.strokes = (
                    [(*elbow, point(at, label)), (point(at, label + length), point(at, next_start))]
                    if length
                    else [(*elbow, point(at, next_start))]
                )
        level, start = below, next_start


def outline(place: Place, left: float = 0, top: float = 0) -> float:
    """One row for each node, indented under its parent's row. Returns where the rows end."""
    (width, height), (label_width, label_height) = place.size, place.label_size
    bottom = top + max(height, label_height)
    middle, start = (top + bottom) / 2, left + label_width
    place.label_box = Box(left, middle - label_height / 2, start, middle + label_height / 2)
    place.box = Box(start, middle - height / 2, start + width, middle + height / 2)
    # The trunk hangs from the row's first text, so that only the indent adds up with depth.
    trunk = left + min(8, (label_width or width) / 2)
    hung = (place.label_box if label_width else place.box).bottom
    bottom += 4
    place.stem = trunk, bottom + _CUT_ROOM / 2 - 2
    bottom += _CUT_ROOM if place.cut else 0
    for child in place.children:
        bottom = outline(child, trunk + _INDENT, bottom)
        y = child.label_box.centre[1]
        child.strokes = [((trunk, hung), (trunk, y), (child.label_box.left, y))]
    return bottom
