"""Match a tree with its partition of two predictors, and tell which partitions a tree can make."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Data,
    Explain,
    Givens,
    Option,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.problems.shared.given_trees import (
    Fork,
    as_fork,
    as_tree,
    below,
    random_tree,
    with_leaves,
)
from treedrill.problems.shared.tilings import (
    NARROWEST,
    PREDICTORS,
    SIDE,
    SQUARE,
    Rectangle,
    full_cuts,
    halves,
    narrowest,
    random_tiling,
    undo,
)
from treedrill.trees.exact import ratio
from treedrill.trees.rules import Interval, Rule, interval, simplified
from treedrill.trees.table import Row
from treedrill.trees.tree import Node, Path, branch

_DEEPEST = 3


class Level(BaseLevel, frozen=True):
    leaves: int
    flaws: tuple[str, ...]


class Rival(Data, frozen=True):
    tree: Fork
    mistake: str


class Given(Givens, frozen=True):
    """A `tree` on x1 and x2, from 0 to 10, with its `rivals`; `leaf` counts from 1. Or five
    `plots`, of which only one is "possible" or only one "impossible"."""

    ask: Literal["plot", "tree", "possible", "impossible"]
    tree: Fork = Fork()
    rivals: tuple[Rival, ...] = ()
    leaf: int = 1
    plots: tuple[tuple[Rectangle, ...], ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A tree on offer. At `point`, if it is a wrong one, it differs from the right tree."""

    tree: Node
    regions: dict[Any, Rectangle]
    mistake: str = ""
    point: Row | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    if settings.case == "possible-plots":
        possible = settings.steady("ask").chance(0.5)
        flaws = [rng.choice(level.flaws) if (k == 0) != possible else "" for k in range(5)]
        plots = tuple(random_tiling(rng, level.leaves + 1, flaw) for flaw in flaws)
        require(len(set(plots)) == 5, "plots that differ")
        return Given("possible" if possible else "impossible", plots=plots)

    whole = dict.fromkeys(PREDICTORS, range(1, SIDE))
    hub, _ = random_tree(rng, whole, level.leaves, _DEEPEST, [below(settings.conventions)])
    hub = with_leaves(hub, "prediction", rng.sample(range(11, 100), level.leaves))
    family, seen = [(hub, "")], [_regions(hub)]
    # Sorting puts one slip of each kind first.
    slips = rng.shuffled(_slips(hub))
    turns = [[kind for _, kind in slips[:k]].count(slip[1]) for k, slip in enumerate(slips)]
    for k in sorted(range(len(slips)), key=turns.__getitem__):
        tree, regions = slips[k][0], _regions(slips[k][0])
        roomy = min(map(narrowest, regions.values())) >= NARROWEST
        if len(family) < 5 and roomy and regions not in seen and tree.depth <= _DEEPEST:
            family.append(slips[k])
            seen.append(regions)
    require(len(family) == 5, "four wrong figures")
    # Any of the five is the right one, or it would be the one that is most like the others.
    tree, undone = family.pop(settings.steady("key").integer(0, 4))
    rivals = tuple(Rival(as_fork(other), mistake or undone) for other, mistake in family)
    deepest = [k for k, path in enumerate(tree.leaves(), 1) if len(path) == tree.depth]
    ask: Literal["plot", "tree"] = "plot" if settings.case == "plot-for-tree" else "tree"
    return Given(ask, as_fork(tree), rivals, rng.choice(deepest))


def _slips(tree: Node) -> Iterator[tuple[Node, str]]:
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


def _regions(node: Node, box: Rectangle = SQUARE) -> dict[Any, Rectangle]:
    """Each leaf's rectangle, by its prediction. One that no point reaches is inside out."""
    if node.is_leaf:
        return {node.prediction: box}
    rule = node.rules[0]
    low, high = halves(box, PREDICTORS.index(rule.predictor), int(rule.value))
    return _regions(node.children[0], low) | _regions(node.children[1], high)


def solve(given: Given) -> Solution:
    if given.plots:
        tilings = [undo(plot, below(given.conventions)) for plot in given.plots]
        wanted = [each for each in tilings if bool(each.stuck) == (given.ask == "impossible")]
        require(len(wanted) == 1, "exactly one plot of the kind asked for")
        mistake = "no-full-cut" if given.ask == "possible" else "nested-cuts"
        options = [
            Option(str(k), each, each is wanted[0], None if each is wanted[0] else mistake)
            for k, each in enumerate(tilings)
        ]
        which = Choice("which", options)
        work = {"regions": len(given.plots[0])}
        return Solution([which, Explain("why")], which, {"key": wanted[0]}, work=work)

    tree = as_tree(given.tree)
    rules = [node.rules[0] for node in tree.branches().values()]
    require(all("<" in r.relation and r.value.is_Integer for r in rules), "whole upper bounds")
    key = Candidate(tree, _regions(tree))
    require(len(key.regions) == tree.size, "leaves whose predictions differ")
    require(min(map(narrowest, key.regions.values())) > 0, "no empty region")
    options = [Option("tree", key, right=True)]
    for k, rival in enumerate(given.rivals):
        other = as_tree(rival.tree)
        regions = _regions(other)
        wrong = Candidate(other, regions, rival.mistake, _witness(key.regions, regions))
        options.append(Option(str(k), wrong, mistake=rival.mistake))
    path = list(tree.leaves())[given.leaf - 1]
    second = _region(tree, path) if given.ask == "plot" else _root(tree, key)
    return Solution(
        [Explain(f"draw-{given.ask}", weight=2, room=8), second],
        Choice(given.ask, options),
        {
            "key": key,
            "tree": tree,
            "path": path,
            "middle": _middle(key.regions[tree.at(path).prediction]),
        },
        work={"regions": tree.size},
    )


def _witness(right: dict[Any, Rectangle], wrong: dict[Any, Rectangle]) -> Row:
    """The middle of the largest rectangle on which the two trees predict differently."""
    overlaps = [
        (max(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), min(a[3], b[3]))
        for (one, a), (other, b) in product(right.items(), wrong.items())
        if one != other
    ]
    box = max(overlaps, key=narrowest)
    require(narrowest(box) > 0, "wrong trees that differ from the right one")
    return _middle(box)


def _middle(box: Rectangle) -> Row:
    return {"x1": ratio(box[0] + box[1], 2), "x2": ratio(box[2] + box[3], 2)}


def _region(tree: Node, path: Path) -> Choice:
    """The conditions of one leaf, among those with a turn reversed or a bound forgotten."""
    rules = list(tree.conditions(path))
    found: dict[tuple[Interval, ...], Option] = {}

    def offer(kept: list[Rule], mistake: str | None) -> None:
        spans = tuple(interval(kept, name) for name in PREDICTORS)
        if not any(span.is_empty for span in spans):
            option = Option(str(len(found)), simplified(kept), not mistake, mistake)
            found.setdefault(spans, option)

    offer(rules, None)
    for k, rule in enumerate(rules):
        offer([*rules[:k], rule.opposite(), *rules[k + 1 :]], "turn-reversed")
        offer([*rules[:k], *rules[k + 1 :]], "condition-lost")
    offer([rule.opposite() for rule in rules], "turn-reversed")
    for other in tree.leaves():
        offer(list(tree.conditions(other)), "other-leaf")
    return Choice("region", list(found.values()))


def _root(tree: Node, key: Candidate) -> Choice:
    """The root's split, among the lines that cannot come first."""
    full = {(PREDICTORS[axis], at) for axis, at in full_cuts(list(key.regions.values()), SQUARE)}
    rules = dict.fromkeys(node.rules[0] for node in tree.branches().values())
    short = [rule for rule in rules if (rule.predictor, int(rule.value)) not in full]
    require(short, "a line that stops short")
    options = [Option(str(k), rule, mistake="line-stops-short") for k, rule in enumerate(short)]
    return Choice("root", [Option("root", tree.rules[0], right=True), *options])
