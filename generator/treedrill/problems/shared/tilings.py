"""Partitions of a square into rectangles, and whether recursive binary splitting can make them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from treedrill.authoring import Stream, require
from treedrill.trees.exact import ratio
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.table import Row
from treedrill.trees.tree import Tree, branch, leaf

# From and to on x1, then from and to on x2.
Rectangle = tuple[int, int, int, int]

SIDE, NARROWEST = 10, 2
SQUARE: Rectangle = (0, SIDE, 0, SIDE)
PREDICTORS = ("x1", "x2")
_PIECES = {"": 1, "corner": 2, "island": 2, "pinwheel": 5}


@dataclass(frozen=True)
class Tiling:
    """A rectangle inside another is cut out of it. `tree` makes all the cuts that can be made, and
    `stuck` is a part that holds several regions but that no line crosses, if there is one."""

    rectangles: Sequence[Rectangle]
    tree: Tree
    stuck: Rectangle | None


def halves(box: Rectangle, axis: int, at: int) -> tuple[Rectangle, Rectangle]:
    a, b, c, d = box
    return ((a, b, c, at), (a, b, at, d)) if axis else ((a, at, c, d), (at, b, c, d))


def full_cuts(rectangles: Sequence[Rectangle], box: Rectangle) -> list[tuple[int, int]]:
    """Each (axis, position) of a line across the box that passes through no rectangle."""
    return [
        (axis, at)
        for axis in (0, 1)
        for at in sorted({each[2 * axis] for each in rectangles} - {box[2 * axis]})
        if not any(each[2 * axis] < at < each[2 * axis + 1] for each in rectangles)
    ]


def undo(rectangles: Sequence[Rectangle], relation: Relation, box: Rectangle = SQUARE) -> Tiling:
    """Cut along full lines while there are any. Which comes first is immaterial, since a cut
    leaves every other full line full in each half."""
    cuts = full_cuts(rectangles, box)
    if not cuts:
        return Tiling(rectangles, leaf(), box if len(rectangles) > 1 else None)
    axis, at = cuts[0]
    low, high = (
        undo([each for each in rectangles if (each[2 * axis] >= at) == side], relation, half)
        for side, half in enumerate(halves(box, axis, at))
    )
    tree = branch(Rule(PREDICTORS[axis], relation, at), low.tree, high.tree)
    return Tiling(rectangles, tree, low.stuck or high.stuck)


def random_tiling(rng: Stream, regions: int, flaw: str = "") -> tuple[Rectangle, ...]:
    """Regions that a tree makes, or with a `flaw`, in one of which lies a shape that none makes."""
    need = NARROWEST * (2 if flaw == "corner" else 3) if flaw else 0
    # The first box is kept large enough for the flaw.
    boxes = [SQUARE]
    while len(boxes) < regions - _PIECES[flaw] + 1:
        options = [
            (place, parts)
            for place, box in enumerate(boxes)
            for axis in (0, 1)
            for at in range(box[2 * axis] + NARROWEST, box[2 * axis + 1] - NARROWEST + 1)
            for parts in [sorted(halves(box, axis, at), key=narrowest, reverse=True)]
            if place or narrowest(parts[0]) >= need
        ]
        require(options, "room for another region")
        place, parts = rng.choice(options)
        boxes[place : place + 1] = parts
    return tuple(sorted([*_flawed(rng, boxes[0], flaw), *boxes[1:]]))


def narrowest(box: Rectangle) -> int:
    return min(box[1] - box[0], box[3] - box[2])


def _flawed(rng: Stream, box: Rectangle, flaw: str) -> list[Rectangle]:
    a, b, c, d = box
    if not flaw:
        return [box]
    if flaw == "corner":
        for axis in (0, 1):
            at = rng.integer(box[2 * axis] + NARROWEST, box[2 * axis + 1] - NARROWEST)
            box = rng.choice(halves(box, axis, at))
        return [(a, b, c, d), box]
    (left, middle, _), (low, centre, _) = (rng.composition(n, 3, NARROWEST) for n in (b - a, d - c))
    p, q, r, s = a + left, a + left + middle, c + low, c + low + centre
    if flaw == "island":
        return [box, (p, q, r, s)]
    if rng.chance(0.5):
        return [(p, q, r, s), (a, q, c, r), (q, b, c, s), (p, b, s, d), (a, p, r, d)]
    return [(p, q, r, s), (a, p, c, s), (p, b, c, r), (q, b, r, d), (a, q, s, d)]


def misdrawn(tree: Tree) -> Iterator[tuple[Tree, str]]:
    """The trees that one mistake makes of this one. Each is undone by a mistake of its own kind."""
    for path, node in tree.branches().items():
        rule, (yes, no) = node.rules[0], node.children
        turned = replace(rule, predictor=PREDICTORS[rule.predictor == PREDICTORS[0]])
        changed = [
            (branch(rule, no, yes), "sides-swapped"),
            (branch(turned, yes, no), "wrong-axis"),
        ]
        if yes.children and yes.rules[0].predictor != rule.predictor:
            inner, (a, b) = yes.rules[0], yes.children
            changed.append((branch(inner, branch(rule, a, no), b), "bound-lost"))
            changed.append((branch(rule, a, branch(inner, b, no)), "wrong-parent"))
        if no.children and no.rules[0].predictor != rule.predictor:
            inner, (a, b) = no.rules[0], no.children
            changed.append((branch(inner, a, branch(rule, yes, b)), "bound-lost"))
            changed.append((branch(rule, branch(inner, yes, a), b), "wrong-parent"))
        yield from ((tree.with_node(path, other), mistake) for other, mistake in changed)


def regions_of(node: Tree, box: Rectangle = SQUARE) -> dict[Any, Rectangle]:
    """Each leaf's rectangle, by its prediction. One that no point reaches is inside out."""
    if node.is_leaf:
        return {node.prediction: box}
    rule = node.rules[0]
    low, high = halves(box, PREDICTORS.index(rule.predictor), int(rule.value))
    return regions_of(node.children[0], low) | regions_of(node.children[1], high)


def differing_point(right: dict[Any, Rectangle], wrong: dict[Any, Rectangle]) -> Row:
    """The middle of the largest rectangle on which the two trees predict differently."""
    overlaps = [
        (max(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), min(a[3], b[3]))
        for (one, a), (other, b) in product(right.items(), wrong.items())
        if one != other
    ]
    box = max(overlaps, key=narrowest)
    require(narrowest(box) > 0, "wrong trees that differ from the right one")
    return middle(box)


def middle(box: Rectangle) -> Row:
    return {"x1": ratio(box[0] + box[1], 2), "x2": ratio(box[2] + box[3], 2)}


def area(box: Rectangle) -> int:
    return (box[1] - box[0]) * (box[3] - box[2])


def shared_edge(a: Rectangle, b: Rectangle) -> int:
    """The length along which two regions touch."""
    across, up = (min(a[k + 1], b[k + 1]) - max(a[k], b[k]) for k in (0, 2))
    return max(across, up) if min(across, up) == 0 else 0


def make_a_rectangle(a: Rectangle, b: Rectangle) -> bool:
    return shared_edge(a, b) > 0 and (a[:2] == b[:2] or a[2:] == b[2:])
