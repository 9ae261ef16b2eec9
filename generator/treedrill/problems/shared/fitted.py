"""A fitted tree that is given only to be pruned: its nodes' losses, and how they make a cost."""

from dataclasses import dataclass

from sympy import Rational

from treedrill.authoring import Data, Stream, require
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.hidden import Fit, draw_hidden, grow, leaves_of, sse
from treedrill.trees.criteria import gini
from treedrill.trees.exact import approximate, exact, rounded, total
from treedrill.trees.tree import Path, Tree

DEEPEST = 4
_SPARE_LEAVES = 6
_UNITS = 12


class Fitted(Data, frozen=True):
    """A regression node has its `sse`; a classification node has its two class `counts`."""

    sse: Rational = Rational(0)
    counts: tuple[int, ...] = ()
    children: tuple["Fitted", ...] = ()


class Model(Data, frozen=True):
    """`classes` is empty for a regression tree. If `rounded`, so are the losses that are shown."""

    root: Fitted
    rows: int
    response: str = "the response"
    classes: tuple[str, ...] = ()
    story: str = ""
    nouns: str = "observations"
    rounded: bool = False


@dataclass(frozen=True)
class Costed:
    """A subtree's cost is (the sum of its leaves' losses) / `per` + α × (its leaves).

    Each node of `tree` has its number as `name`, and its `loss` (the SSE, the errors, or the
    rows times the Gini impurity) as `impurity`.
    """

    tree: Tree
    loss: str
    per: Rational
    conventions: tuple[str, ...]


def costed(model: Model, conventions: Conventions) -> Costed:
    loss = conventions.pruning_cost if model.classes else "sse"
    order: list[tuple[Path, Fitted]] = [((), model.root)]
    for path, node in order:
        order.extend(((*path, k), child) for k, child in enumerate(node.children))
    numbers = {path: str(number) for number, (path, _) in enumerate(order, 1)}

    def built(node: Fitted, path: Path) -> Tree:
        children = tuple(built(child, (*path, k)) for k, child in enumerate(node.children))
        require(len(children) in (0, 2), "two children at every split")
        value = node.sse
        if model.classes:
            require(len(node.counts) == 2 and sum(node.counts), "two class counts in every node")
            sums = tuple(map(sum, zip(*(child.counts for child in children), strict=True)))
            require(sums in ((), node.counts), "children whose counts add up to their parent's")
            value = min(node.counts) if loss == "error" else sum(node.counts) * gini(node.counts)
            value = rounded(value, 1) if model.rounded else value
        rise = sum(approximate(child.impurity) for child in children) - approximate(value)
        require(rise < 1e-9, "no split that raises the SSE")
        return Tree(
            children=children, name=numbers[path], counts=node.counts, impurity=exact(value)
        )

    tree = built(model.root, ())
    require(tree.children and tree.impurity > 0, "a tree with a split")
    require(not model.classes or sum(tree.counts) == model.rows, "root counts that add up to rows")
    per = model.rows if model.classes or conventions.penalty == "per-row" else 1
    named = ("cost", "pruning-cost") if model.classes else ("penalty",)
    return Costed(tree, loss, tree.impurity if conventions.penalty == "cp" else exact(per), named)


def gain(node: Tree) -> Rational:
    """The loss that the node's own split removes."""
    return node.impurity - total(child.impurity for child in node.children)


def draw_model(
    rng: Stream,
    leaves: int,
    labelled: bool,
    conventions: Conventions,
    weak: bool = False,
    tied: bool = False,
) -> Model:
    """A greedy tree on hidden data. Its totals are round, so that scaled penalties are short.

    If `weak`, some split of a regression tree saves less than one just below it.
    If `tied`, two of the last splits save the same as the SSEs are printed.
    """
    by_root = conventions.penalty == "cp"
    if not labelled:
        # Few effects leave most splits to noise, which makes ties and weak splits common.
        data = draw_hidden(rng, 100, effects=rng.choice([1, 1, 2]) if weak or tied else 6)
        fit = grow(data, leaves=leaves, depth=DEEPEST)
        rises = (low.gain > top.gain for top in fit.splits() for low in top.children if low.step)
        require(not weak or any(rises), "a split that saves less than the one below it")
        kept, losses = leaves_of(fit), {node: sse(data, node) for node in fit.walk()}
        last = [node for node in losses if node.is_last_split]

        def printed(node: Fit, top: int) -> int:
            return round(top * losses[node] / losses[fit])

        def has_tie(top: int) -> bool:
            saved = {printed(n, top) - sum(printed(c, top) for c in n.children) for n in last}
            return len(saved) < len(last)

        # The response's unit is free, and sets the root's SSE.
        totals = (500, 1000) if by_root else range(300, 901)
        tops = (rng.choice(totals) for _ in range(_UNITS))
        top = next((top for top in tops if not tied or has_tie(top)), 0)
        require(top, "two last splits that save the same")
    else:
        rows = 200 if leaves < 7 else 250
        fewer = 2 * rows // 5 if by_root else rng.integer(rows // 3, rows // 2 - 5)
        data = draw_hidden(rng, rows, rng.choice([fewer, rows - fewer]), effects=9, noise=1.5)
        fit = grow(data, leaves=leaves + _SPARE_LEAVES, depth=DEEPEST)
        kept = _useful_leaves(fit, leaves)
    require(len(kept) == leaves, "a tree of the size asked for")

    def fitted(node: Fit) -> Fitted:
        children = () if node in kept else tuple(map(fitted, node.children))
        if labelled:
            require(2 * node.total != node.n, "a larger class in every node")
            return Fitted(counts=node.counts, children=children)
        return Fitted(exact(printed(node, top)), children=children)

    s = data.scenario
    response, classes = (s.outcome.name, s.outcome.levels) if labelled else (s.response.name, ())
    return Model(fitted(fit), fit.n, response, classes[:2], s.story, s.nouns, rounded=True)


def _useful_leaves(fit: Fit, wanted: int) -> list[Fit]:
    """Growth as far as gives `wanted` leaves, less the branches that change no prediction.

    One step may add several leaves. Undoing an earlier split is quicker than drawing other rows.
    """

    def useful(node: Fit, steps: int, undone: int = 0) -> list[Fit]:
        children = node.children if undone != node.step <= steps else ()
        leaves = [leaf for child in children for leaf in useful(child, steps, undone)]
        return leaves if leaves and sum(leaf.errors for leaf in leaves) < node.errors else [node]

    growth = range(wanted - 1, wanted + _SPARE_LEAVES)
    steps = next((steps for steps in growth if len(useful(fit, steps)) >= wanted), 0)
    found = (useful(fit, steps, undone) for undone in range(steps + 1, 1, -1))
    return next((leaves for leaves in found if len(leaves) == wanted), [])
