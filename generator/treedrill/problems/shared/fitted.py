"""A fitted tree that is given only to be pruned: its nodes' losses, and how they make a cost."""

from collections import deque
from dataclasses import dataclass

from sympy import Rational

from treedrill.authoring import Data, Redraw, Stream, pick_scenario, require
from treedrill.bank.conventions import Conventions
from treedrill.trees.criteria import gini
from treedrill.trees.exact import exact, total
from treedrill.trees.tree import Node, Path

DEEPEST = 4
# The most that a split at each depth removes, in hundredths of the root's SSE.
_GAINS = (28, 14, 8, 5)


class Fitted(Data, frozen=True):
    """A regression node has its `sse`; a classification node has its two class `counts`."""

    sse: Rational = Rational(0)
    counts: tuple[int, ...] = ()
    children: tuple["Fitted", ...] = ()


class Model(Data, frozen=True):
    """`classes` is empty for a regression tree."""

    root: Fitted
    rows: int
    response: str = "the response"
    classes: tuple[str, ...] = ()
    story: str = ""
    nouns: str = "observations"


@dataclass(frozen=True)
class Costed:
    """A subtree's cost is (the sum of its leaves' losses) / `per` + α × (its leaves).

    Each node of `tree` has its number as `name`, and its `loss` (the SSE, the errors, or the
    rows times the Gini impurity) as `impurity`.
    """

    tree: Node
    loss: str
    per: Rational
    conventions: tuple[str, ...]


def costed(model: Model, conventions: Conventions) -> Costed:
    loss = conventions.pruning_cost if model.classes else "sse"
    numbers: dict[Path, str] = {}
    waiting: deque[tuple[Path, Fitted]] = deque([((), model.root)])
    while waiting:
        path, node = waiting.popleft()
        numbers[path] = str(len(numbers) + 1)
        waiting.extend(((*path, k), child) for k, child in enumerate(node.children))

    def built(node: Fitted, path: Path) -> Node:
        children = tuple(built(child, (*path, k)) for k, child in enumerate(node.children))
        require(len(children) in (0, 2), "two children at every split")
        value = node.sse
        if model.classes:
            require(len(node.counts) == 2 and sum(node.counts), "two class counts in every node")
            sums = tuple(map(sum, zip(*(child.counts for child in children), strict=True)))
            require(sums in ((), node.counts), "children whose counts add up to their parent's")
            value = min(node.counts) if loss == "error" else sum(node.counts) * gini(node.counts)
        require(total(c.impurity for c in children) <= value, "no split that raises the SSE")
        return Node(
            children=children, name=numbers[path], counts=node.counts, impurity=exact(value)
        )

    tree = built(model.root, ())
    require(tree.children and tree.impurity > 0, "a tree with a split")
    require(not model.classes or sum(tree.counts) == model.rows, "root counts that add up to rows")
    per = model.rows if model.classes or conventions.penalty == "per-row" else 1
    named = ("penalty", "pruning-cost") if model.classes else ("penalty",)
    return Costed(tree, loss, tree.impurity if conventions.penalty == "cp" else exact(per), named)


def gain(node: Node) -> Rational:
    """The loss that the node's own split removes."""
    return node.impurity - node.children[0].impurity - node.children[1].impurity


def draw_shape(rng: Stream, leaves: int, path: Path = ()) -> dict[Path, int]:
    """The number of leaves at or below each node of a random tree, parents first."""
    if leaves == 1:
        return {path: 1}
    most = 2 ** (DEEPEST - len(path) - 1)
    left = rng.integer(max(1, leaves - most), min(leaves - 1, most))
    return (
        {path: leaves}
        | draw_shape(rng, left, (*path, 0))
        | draw_shape(rng, leaves - left, (*path, 1))
    )


def draw_regression(rng: Stream, leaves: int, conventions: Conventions, plant: str = "") -> Model:
    """`plant` is "weak", for a poor split above a good one, or "tie", for two equal last splits."""
    shape = draw_shape(rng, leaves)
    root = rng.choice([500, 1000]) if conventions.penalty == "cp" else rng.integer(400, 900)
    gains = {
        path: root * _GAINS[len(path)] * rng.integer(30, 100) // 10_000
        for path, size in shape.items()
        if size > 1
    }
    if plant == "weak":
        good = rng.choice([path for path in gains if len(path) > 1] or list(gains)[1:])
        gains[good[:-1]] = root * rng.integer(5, 25) // 1000
        gains[good] = root * rng.integer(50, 110) // 1000
    if plant == "tie":
        last = [path for path in gains if shape[path] == 2]
        require(len(last) > 1, "two splits whose children are leaves")
        gains |= dict.fromkeys(rng.sample(last, 2), root * rng.integer(15, 50) // 1000)
    remaining = root - sum(gains.values())
    require(remaining >= 20 * leaves, "some error left in the leaves")
    shares = rng.composition(remaining, leaves, remaining // (3 * leaves))

    def built(path: Path) -> Fitted:
        if path not in gains:
            return Fitted(exact(shares.pop()))
        left, right = built((*path, 0)), built((*path, 1))
        return Fitted(exact(left.sse.p + right.sse.p + gains[path]), children=(left, right))

    scenario, _ = pick_scenario(rng)
    rows = rng.choice([50, 100])
    return Model(built(()), rows, scenario.response.name, (), scenario.story, scenario.nouns)


def draw_classification(rng: Stream, leaves: int, conventions: Conventions) -> Model:
    rows = 200 if leaves < 7 else 250
    fewer = 80 if rows == 200 else 100
    if conventions.penalty != "cp":
        fewer = 5 * rng.integer(rows // 14, rows // 10 - 1)
    counts = tuple(rng.shuffled([fewer, rows - fewer]))
    root = draw_counts(rng, draw_shape(rng, leaves), counts, conventions.pruning_cost == "impurity")
    scenario, _ = pick_scenario(rng)
    outcome = scenario.outcome
    return Model(root, rows, outcome.name, outcome.levels[:2], scenario.story, scenario.nouns)


def draw_counts(
    rng: Stream, shape: dict[Path, int], counts: tuple[int, ...], tidy: bool, path: Path = ()
) -> Fitted:
    """Class counts for a shape. With `tidy`, rows × Gini has at most two decimals at every node."""
    if shape[path] == 1:
        return Fitted(counts=counts)
    (a, b), sizes = counts, (shape[*path, 0], shape[*path, 1])

    def fits(first: int, second: int, leaves: int) -> bool:
        # A node that is to split again must be well mixed.
        least = 1 if leaves == 1 else 0.24 * (first + second)
        if first == second or min(first, second) < least:
            return False
        return not tidy or 200 * first * second % (first + second) == 0

    for _ in range(200):
        rows = 5 * round((a + b) * sizes[0] / shape[path] * rng.integer(70, 130) / 500)
        first = rng.integer(0, rows)
        left, right = (first, rows - first), (a - first, b - rows + first)
        if min(rows, a + b - rows) < 10 or not (fits(*left, sizes[0]) and fits(*right, sizes[1])):
            continue
        differ = abs(left[0] / rows - right[0] / sum(right)) > 0.15
        # A last split that changed no prediction would be cut at once, for any penalty.
        if differ and (shape[path] > 2 or (left[0] > left[1]) != (right[0] > right[1])):
            children = (
                draw_counts(rng, shape, child, tidy, (*path, k))
                for k, child in enumerate((left, right))
            )
            return Fitted(counts=counts, children=tuple(children))
    raise Redraw("class counts that a split could give")
