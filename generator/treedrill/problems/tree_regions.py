"""Match a tree with its partition of two predictors, and tell which partitions a tree can make."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, Literal

from msgspec.structs import replace

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Data,
    Explain,
    Givens,
    Number,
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
    area,
    differing_point,
    full_cuts,
    make_a_rectangle,
    misdrawn,
    narrowest,
    random_tiling,
    regions_of,
    shared_edge,
    undo,
)
from treedrill.trees.exact import ratio, rounded
from treedrill.trees.rules import Interval, Rule, interval, simplified
from treedrill.trees.table import Row
from treedrill.trees.tree import Path, Tree

_DEEPEST = 3
# "match" pairs a tree with its plot. "area" and "reach" start from a tree, "twins" from a plot.
# "mimic" is a written part on plots that no tree makes.
Question = Literal["match", "area", "reach", "twins", "mimic"]


class Level(BaseLevel, frozen=True):
    leaves: int
    flaws: tuple[str, ...]


class Rival(Data, frozen=True):
    tree: Fork
    mistake: str


class Given(Givens, frozen=True):
    """A `tree` on x1 and x2, from 0 to 10, with its `rivals`; `leaf` counts from 1. Or five
    `plots`, of which only one is "possible" or only one "impossible".

    `bound` is a prediction to exceed for the "area", and what x1 + x2 is below for the "reach".
    """

    ask: Literal["plot", "tree", "possible", "impossible"]
    tree: Fork = Fork()
    rivals: tuple[Rival, ...] = ()
    leaf: int = 1
    plots: tuple[tuple[Rectangle, ...], ...] = ()
    question: Question = "match"
    bound: int = 0


@dataclass(frozen=True)
class Candidate:
    """A tree on offer. At `point`, if it is a wrong one, it differs from the right tree."""

    tree: Tree
    regions: dict[Any, Rectangle]
    mistake: str = ""
    point: Row | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    if settings.case == "possible-plots":
        possible = settings.steady("ask").chance(0.5)
        place = settings.steady("key").integer(0, 4)
        flaws = [rng.choice(level.flaws) if (k == place) != possible else "" for k in range(5)]
        plots = tuple(random_tiling(rng, level.leaves + 1, flaw) for flaw in flaws)
        require(len(set(plots)) == 5, "plots that differ")
        given = Given("possible" if possible else "impossible", plots=plots)
        return replace(given, question="mimic") if settings.difficulty == "hard" else given

    whole = dict.fromkeys(PREDICTORS, range(1, SIDE))
    hub, _ = random_tree(rng, whole, level.leaves, _DEEPEST, [below(settings.conventions)])
    hub = with_leaves(hub, "prediction", rng.sample(range(11, 100), level.leaves))
    ask: Literal["plot", "tree"] = "plot" if settings.case == "plot-for-tree" else "tree"
    question = settings.ask(["twins"] if ask == "plot" else ["area", "reach"])
    if question != "match":
        corners = sorted({box[0] + box[2] for box in regions_of(hub).values()})
        # Any number of regions is as likely to be within reach, of a line that cuts off some room.
        gaps = [range(max(a + 1, 4), b) for a, b in pairwise([*corners, corners[-1] + 3])]
        sums = rng.choice([gap for gap in gaps if gap])
        bounds = {"area": range(30, 80, 10), "reach": sums, "twins": [0]}[question]
        return Given(ask, as_fork(hub), question=question, bound=rng.choice(bounds))
    family, seen = [(hub, "")], [regions_of(hub)]
    # Sorting puts one slip of each kind first.
    # The trees on offer share their root, or a glance at the plot's longest line could settle it.
    slips = rng.shuffled(s for s in misdrawn(hub) if ask == "plot" or s[0].rules == hub.rules)
    turns = [[kind for _, kind in slips[:k]].count(slip[1]) for k, slip in enumerate(slips)]
    for k in sorted(range(len(slips)), key=turns.__getitem__):
        tree, regions = slips[k][0], regions_of(slips[k][0])
        roomy = min(map(narrowest, regions.values())) >= NARROWEST
        if (
            turns[k] < 2
            and len(family) < 5
            and roomy
            and regions not in seen
            and tree.depth <= _DEEPEST
        ):
            family.append(slips[k])
            seen.append(regions)
    require(len(family) == 5, "four wrong figures")
    # Any of the five is the right one, or it would be the one that is most like the others.
    tree, undone = family.pop(settings.steady("key").integer(0, 4))
    rivals = tuple(Rival(as_fork(other), mistake or undone) for other, mistake in family)
    deepest = [k for k, path in enumerate(tree.leaves(), 1) if len(path) == tree.depth]
    return Given(ask, as_fork(tree), rivals, rng.choice(deepest))


def solve(given: Given) -> Solution:
    if given.plots:
        tilings = [undo(plot, below(given.conventions)) for plot in given.plots]
        wanted = [each for each in tilings if bool(each.stuck) == (given.ask == "impossible")]
        require(len(wanted) == 1, "exactly one plot of the kind asked for")
        mistake = "no-full-cut" if given.ask == "possible" else "nested-cuts"
        plots = [(k, t, None if t is wanted[0] else mistake) for k, t in enumerate(tilings)]
        which = Choice.judged("which", plots, fixed=True)
        written = [Explain("why"), *([Explain("mimic")] if given.question == "mimic" else [])]
        work = {"regions": len(given.plots[0])}
        return Solution([which, *written], which, {"key": wanted[0]}, work=work)

    tree = as_tree(given.tree)
    rules = [node.rules[0] for node in tree.branches().values()]
    require(all("<" in r.relation and r.value.is_Integer for r in rules), "whole upper bounds")
    key = Candidate(tree, regions_of(tree))
    require(len(key.regions) == tree.size, "leaves whose predictions differ")
    require(min(map(narrowest, key.regions.values())) > 0, "no empty region")
    options = [Option("tree", key, right=True)]
    for k, rival in enumerate(given.rivals):
        other = as_tree(rival.tree)
        regions = regions_of(other)
        wrong = Candidate(other, regions, rival.mistake, differing_point(key.regions, regions))
        options.append(Option(str(k), wrong, mistake=rival.mistake))
    path = list(tree.leaves())[given.leaf - 1]
    values: dict[str, Any] = {"key": key, "tree": tree, "path": path}
    parts: Builders = {
        f"draw-{given.ask}": Explain(f"draw-{given.ask}", weight=2, room=8),
        "region": lambda: _region(tree, path),
        "root": lambda: _root(tree, key),
        "twins": lambda: _twins(key),
        "area": lambda: _area(key, given.bound, values),
        "reach": lambda: _reach(key, given.bound, values),
    }
    usual, ask = [f"draw-{given.ask}"], str(given.question)
    if ask == "match":
        usual, ask = [*usual, "region" if given.ask == "plot" else "root"], given.ask
    alone: dict[str, Any] = {given.ask: lambda: Choice(given.ask, options)}
    work = {"regions": tree.size}
    return Solution.posed(given, parts, values, work=work, usual=usual, alone=alone, ask=ask)


def _area(key: Candidate, bound: int, values: dict[str, Any]) -> Number:
    """The percentage of the square on which the prediction is above the bound."""
    above = {value: box for value, box in key.regions.items() if value > bound}
    require(1 < len(above) < len(key.regions) and bound not in key.regions, "leaves on both sides")
    values["above"] = {value: (box[1] - box[0], box[3] - box[2]) for value, box in above.items()}
    answer = sum(map(area, above.values()))
    paths = [path for path, node in key.tree.leaves().items() if node.prediction in above]
    mistakes = {
        "leaves-counted": rounded(ratio(100 * len(above), len(key.regions)), 0),
        "even-halves": rounded(sum(ratio(100, 2 ** len(path)) for path in paths), 0),
        "region-left-out": [answer - area(box) for box in above.values()],
        "region-added": [answer + area(box) for v, box in key.regions.items() if v not in above],
        "other-side": 100 - answer,
    }
    return Number("area", answer, mistakes, places=0, low=1, high=99, percent=True)


def _reach(key: Candidate, bound: int, values: dict[str, Any]) -> Number:
    """How many regions have a point at which x1 + x2 is below the bound."""
    boxes = key.regions.values()
    values["corners"] = {value: (b[0], b[2], b[0] + b[2]) for value, b in key.regions.items()}
    require(all(box[0] + box[2] != bound for box in boxes), "no corner on the line")
    mistakes = {
        "whole-regions": sum(box[1] + box[3] <= bound for box in boxes),
        "middles-tested": sum(sum(box) < 2 * bound for box in boxes),
        "bounds-apart": sum(box[0] < bound and box[2] < bound for box in boxes),
        "one-predictor": [sum(box[k] < bound for box in boxes) for k in (0, 2)],
        "half-each": sum(2 * max(box[0], box[2]) < bound for box in boxes),
        "above-the-line": sum(box[1] + box[3] > bound for box in boxes),
        "crossed-only": sum(box[0] + box[2] < bound < box[1] + box[3] for box in boxes),
    }
    answer = sum(box[0] + box[2] < bound for box in boxes)
    return Number("reach", answer, mistakes, places=0, among=range(1, len(boxes) + 1), low=1)


def _twins(key: Candidate) -> Choice:
    """Two leaves of one parent, among neighbors that no pruning can merge."""
    parent = next(node for node in key.tree.branches().values() if node.size == 2)
    boxes = key.regions
    pairs = [
        (a, b)
        for a, b in combinations(sorted(boxes), 2)
        if shared_edge(boxes[a], boxes[b]) and not make_a_rectangle(boxes[a], boxes[b])
    ]
    tempting: dict[str, Callable[[Any, Any], Any]] = {
        "closest-predictions": lambda a, b: b - a,
        "longest-border": lambda a, b: -shared_edge(boxes[a], boxes[b]),
        "smallest-regions": lambda a, b: area(boxes[a]) + area(boxes[b]),
    }
    right = sorted(leaf.prediction for leaf in parent.children)
    causes: dict[Any, str] = {}
    for mistake, measure in tempting.items():
        causes.setdefault(min([(*right,), *pairs], key=lambda pair: measure(*pair)), mistake)
    options = [Option("twins", right, right=True)]
    options += [Option(f"{a}-{b}", [a, b], mistake=causes.get((a, b))) for a, b in pairs]
    return Choice("twins", options)


def _region(tree: Tree, path: Path) -> Choice:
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


def _root(tree: Tree, key: Candidate) -> Choice:
    """The root's split, among the lines that cannot come first."""
    full = {(PREDICTORS[axis], at) for axis, at in full_cuts(list(key.regions.values()), SQUARE)}
    rules = dict.fromkeys(node.rules[0] for node in tree.branches().values())
    short = [rule for rule in rules if (rule.predictor, int(rule.value)) not in full]
    require(short, "a line that stops short")
    options = [Option(str(k), rule, mistake="line-stops-short") for k, rule in enumerate(short[:2])]
    return Choice("root", [Option("root", tree.rules[0], right=True), *options])
