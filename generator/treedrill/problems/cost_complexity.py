"""Find the subtree with the least cost R(T) + α |T| at a given α."""

from dataclasses import dataclass
from math import ceil

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Number,
    Option,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.fitted import (
    Model,
    costed,
    draw_classification,
    draw_regression,
    gain,
)
from treedrill.trees.exact import approximate, ratio, total
from treedrill.trees.pruning import best_subtree, subtrees
from treedrill.trees.tree import Node

_NEAREST = 6


class Level(BaseLevel, frozen=True):
    leaves: int


class Given(Givens, frozen=True):
    """`ask` names the five-choice part."""

    model: Model
    alpha: Rational
    ask: str = "subtree"


@dataclass(frozen=True)
class Subtree:
    """`leaves` are in the order of their numbers."""

    id: str
    leaves: tuple[Node, ...]
    loss: Rational
    cost: Rational


@dataclass(frozen=True)
class Verdict:
    """A node's loss plus one penalty, against the least that each of its children can cost."""

    node: Node
    alone: Rational
    children: tuple[Rational, ...]
    split: Rational


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    leaves, conventions, weak = settings.level.leaves, settings.conventions, False
    if settings.case == "classification":
        model = draw_classification(rng, leaves, conventions)
    else:
        weak = settings.case == "weak-split"
        model = draw_regression(rng, leaves, conventions, "weak" if weak else "")
    costs = costed(model, conventions)
    gains = {path: approximate(gain(node)) for path, node in costs.tree.branches().items()}
    if weak:
        pairs = [(gains[path[:-1]], high) for path, high in gains.items() if path]
        low, high = max(pairs, key=lambda pair: pair[1] - pair[0])
    else:
        rising = sorted(gains.values())
        place = rng.integer(0, len(rising) - 2)
        low, high = rising[place : place + 2]
    per = approximate(costs.per)
    grid = 1 if per == 1 else 100 if (high - low) / per > 0.02 else 200
    first, last = int(low / per * grid + 1e-9) + 1, ceil(high / per * grid - 1e-9) - 1
    require(first <= last, "a round penalty between two splits' gains")
    alpha = ratio(rng.integer(first, last), grid)
    size = best_subtree(costs.tree, alpha * costs.per).size
    ask = settings.steady("ask").choice(["subtree", "best-cost"])
    extreme = settings.style == "choice" and ask == "subtree"
    require(1 < size < leaves or (extreme and rng.chance(0.5)), "some pruning, short of the root")
    # A small tree offers nearly all its subtrees, and the middle one is the easiest to guess.
    require(2 * size != leaves + 1 or rng.chance(0.4), "a subtree that is not the middle one")
    verdicts: list[Verdict] = []
    _judge(costs.tree, alpha * costs.per, verdicts)
    require(
        all(abs(approximate(v.alone) - approximate(v.split)) > per / 1000 for v in verdicts),
        "no close call",
    )
    return Given(model, alpha, ask)


def solve(given: Given) -> Solution:
    costs, alpha = costed(given.model, given.conventions), given.alpha
    tree, per = costs.tree, costs.per
    penalty = alpha * per
    require(alpha > 0, "a positive penalty")
    require(tree.size <= 12, "a tree of at most 12 leaves")

    def priced(leaves: list[Node]) -> Subtree:
        loss = total(leaf.impurity for leaf in leaves)
        leaves.sort(key=lambda leaf: int(leaf.name))
        cost = (loss + penalty * len(leaves)) / per
        return Subtree(",".join(leaf.name for leaf in leaves), tuple(leaves), loss, cost)

    every = [priced(list(subtree.leaves().values())) for subtree in subtrees(tree)]
    whole, root = every[0], every[-1]
    best, *others = sorted(every, key=lambda subtree: approximate(subtree.cost))
    verdicts: list[Verdict] = []
    _judge(tree, penalty, verdicts)
    require(all(v.alone != v.split for v in verdicts), "no tie between cutting and keeping")
    early, late = priced(_stopped_early(tree, penalty)), priced(_last_splits_cut(tree, penalty))
    size = len(best.leaves)

    def mistake(subtree: Subtree) -> str:
        causes = {early.id: "stopped-early", late.id: "last-splits-only", whole.id: "no-penalty"}
        return causes.get(
            subtree.id, "cut-too-much" if subtree.loss > best.loss else "cut-too-little"
        )

    def miscounted(subtree: Subtree) -> dict[str, Rational | None]:
        leaves, risk = len(subtree.leaves), subtree.loss / per
        return {
            "splits-counted": subtree.cost - alpha,
            "nodes-counted": risk + alpha * (2 * leaves - 1),
            "penalty-left-out": risk,
            "penalty-once": risk + alpha,
            "penalty-divided": risk + alpha * leaves / per,
        }

    whole_numbers = per == 1 and alpha.q == 1 and all(s.loss.q == 1 for s in every)
    places = 0 if whole_numbers else 2 if per == 1 else 4
    every_node = total(node.impurity for _, node in tree.walk())
    # Wrong choices gather round the runner-up, so that the key is not their centre.
    rival = {leaf.name for leaf in others[0].leaves}
    near = sorted(others, key=lambda s: len(rival ^ {leaf.name for leaf in s.leaves}))
    offered = {s.id: s for s in (early, late, *near[:_NEAREST]) if s.id != best.id}
    options = [Option(s.id, s, mistake=mistake(s)) for s in offered.values()]
    parts: list[Part] = [
        Number(
            "whole-cost",
            whole.cost,
            miscounted(whole) | {"inner-nodes-added": every_node / per + alpha * tree.size},
            places,
            room=1,
        ),
        Choice("subtree", [Option(best.id, best, right=True), *options], weight=2, room=3),
        Number(
            "best-cost",
            best.cost,
            {
                "stopped-early": early.cost,
                "last-splits-only": late.cost,
                "not-pruned": whole.cost,
                **miscounted(best),
                "loss-not-updated": whole.loss / per + alpha * size,
                "leaves-not-updated": best.loss / per + alpha * tree.size,
                "root-alone": root.cost,
            },
            places,
            room=1,
        ),
    ]
    kept = {leaf.name for leaf in best.leaves}
    return Solution(
        parts,
        named(parts, given.ask),
        {
            "costs": costs,
            "penalty": penalty,
            "whole": whole,
            "best": best,
            "runner_up": others[0],
            "early": early,
            "late": late,
            "verdicts": verdicts,
            "cuts": [path for path, node in tree.branches().items() if node.name in kept],
        },
        costs.conventions,
        {"leaves": tree.size},
    )


def _judge(node: Node, penalty: Rational, verdicts: list[Verdict]) -> Rational:
    """The least that the node's branch can cost. Verdicts are added from the bottom up."""
    alone = node.impurity + penalty
    if node.is_leaf:
        return alone
    children = tuple(_judge(child, penalty, verdicts) for child in node.children)
    verdicts.append(Verdict(node, alone, children, total(children)))
    return min(alone, verdicts[-1].split, key=approximate)


def _stopped_early(node: Node, penalty: Rational) -> list[Node]:
    """The leaves left by stopping at the first split that does not pay for itself."""
    if node.is_leaf or gain(node) < penalty:
        return [node]
    return [leaf for child in node.children for leaf in _stopped_early(child, penalty)]


def _last_splits_cut(node: Node, penalty: Rational) -> list[Node]:
    """The leaves left by only ever undoing a split whose children are both leaves."""
    leaves = [leaf for child in node.children for leaf in _last_splits_cut(child, penalty)]
    return [node] if not leaves or (len(leaves) == 2 and gain(node) < penalty) else leaves
