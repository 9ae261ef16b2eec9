"""Find the subtree with the least cost R(T) + α |T| at a given α."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import ceil
from typing import Any

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Later,
    Mistakes,
    Number,
    Option,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.authoring.parts import Follows
from treedrill.problems.shared.fitted import Costed, Model, costed, draw_model, gain
from treedrill.problems.shared.given_trees import split_at
from treedrill.trees.exact import approximate, compare, ordered, ratio, total
from treedrill.trees.pruning import links, prune, subtrees, weakest_link_sequence
from treedrill.trees.tree import Tree

# A scaled α is a whole number of such parts.
_GRID = 200
# How far a penalty keeps from a tie, in steps between round values.
_CLEAR = 0.1
_USUAL = ("whole-cost", "subtree", "best-cost")


class Level(BaseLevel, frozen=True):
    leaves: int


class Given(Givens, frozen=True):
    """`ask` names the five-choice part, which may be about making `node` a leaf."""

    model: Model
    alpha: Rational
    ask: str = "subtree"
    node: int = 1


@dataclass(frozen=True)
class Subtree:
    """`leaves` are in the order of their numbers. The `cost` is `risk`, or R(T), plus `charge`."""

    id: str
    leaves: tuple[Tree, ...]
    risk: Rational
    charge: Rational
    cost: Rational


@dataclass(frozen=True)
class Verdict:
    """A node's loss plus one penalty, against the least that each of its children can cost."""

    node: Tree
    alone: Rational
    children: tuple[Rational, ...]
    split: Rational


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    weak, labelled = settings.case == "weak-split", settings.case == "classification"
    free = settings.style == "free"
    ask = settings.ask(["next-alpha"] if weak and not free else [], _USUAL)
    model = draw_model(rng, settings.level.leaves, labelled, settings.conventions, weak)
    costs = costed(model, settings.conventions)
    branches = costs.tree.branches()
    steps, per = weakest_link_sequence(costs.tree), approximate(costs.per)
    ends = [approximate(step.alpha) for step in steps]
    ranges = zip(steps, pairwise([*ends, 1.5 * ends[-1]]), strict=True)
    spans = {step.tree.size: span for step, span in ranges}
    sizes = list(range(2, costs.tree.size))
    if ask == "subtree" or (free and ask != "next-alpha"):
        # The choices differ in size, so every size must be as often the best. In free response,
        # the unpruned tree would make two parts the same.
        sizes = [settings.steady("size").integer(1, costs.tree.size - free)]
    fitting = [spans[size] for size in sizes if size in spans]
    if ask == "next-alpha" and not free:
        # There must be room for choices between this α and the next.
        fitting = [(max(low, end / 2), 0.7 * end) for low, end in fitting]
    if weak and sizes != [1]:
        # A split does not pay for itself, though the one below it does.
        gains = {path: approximate(gain(node)) for path, node in branches.items()}
        pairs = [(gains[path[:-1]], high) for path, high in gains.items() if path]
        fitting = [(max(a, c), min(b, d)) for a, b in fitting for c, d in pairs]
    rounds = [alphas for span in fitting if (alphas := _round_penalties(*span, per))]
    alpha = ratio(rng.choice(rng.choice(require(rounds, "a round penalty that suits it"))), _GRID)
    if ask not in ("cut-cost", "wrong-line"):
        return Given(model, alpha, ask)
    several = [int(node.name) for path, node in branches.items() if path and node.size > 2]
    require(several, "a branch of several splits")
    return Given(model, alpha, ask, rng.choice(several))


def _round_penalties(low: float, high: float, per: float) -> range:
    """The round values of α, in parts of `_GRID`, whose penalties lie between these losses."""
    step = _GRID if per == 1 else 2 if (high - low) / per > 0.02 else 1
    first, last = (end / per * _GRID / step for end in (low, high))
    return range(step * (int(first + _CLEAR) + 1), step * ceil(last - _CLEAR), step)


def solve(given: Given) -> Solution:
    costs, alpha = costed(given.model, given.conventions), given.alpha
    tree, per, penalty = costs.tree, costs.per, alpha * costs.per
    require(alpha > 0, "a positive penalty")
    require(tree.size <= 12, "a tree of at most 12 leaves")

    verdicts: list[Verdict] = []
    best_leaves = _judge(tree, penalty, verdicts)[1]
    require(all(v.alone != v.split for v in verdicts), "no tie between cutting and keeping")

    def priced(nodes: Iterable[Tree]) -> Subtree:
        leaves = tuple(sorted(nodes, key=lambda leaf: int(leaf.name)))
        fit, charge = total(leaf.impurity for leaf in leaves) / per, alpha * len(leaves)
        return Subtree(",".join(leaf.name for leaf in leaves), leaves, fit, charge, fit + charge)

    whole, best = priced(tree.leaves().values()), priced(best_leaves)
    early, late = priced(_stopped_early(tree, penalty)), priced(_last_splits_cut(tree, penalty))
    causes = {whole.id: "no-penalty", late.id: "last-splits-only", early.id: "stopped-early"}
    whole_numbers = per == alpha.q == 1 and all(node.impurity.q == 1 for _, node in tree.walk())
    places = 0 if whole_numbers else 2 if per == 1 else 4
    values = {"costs": costs, "penalty": penalty, "whole": whole, "best": best}
    values |= {"verdicts": verdicts, "causes": causes}

    def cost(name: str, subtree: Subtree, own: Mistakes, follows: Follows) -> Number:
        charged = {
            "leaves-not-updated": tree.size,
            "splits-counted": len(subtree.leaves) - 1,
            "nodes-counted": 2 * len(subtree.leaves) - 1,
            "penalty-left-out": 0,
            "penalty-once": 1,
        }
        wrong = Later(lambda: {**own, **{k: subtree.risk + alpha * n for k, n in charged.items()}})
        return Number(name, subtree.cost, wrong, places, room=1, follows=follows)

    @cache
    def options() -> list[Option]:
        """Subtrees of different sizes: those that mistakes find, and others at random."""
        shuffled = Stream(best.id, str(whole.cost)).shuffled
        by_size = {each.size: each.leaves().values() for each in shuffled(subtrees(tree))}
        likely = {len(each.leaves): each for each in (late, early, best)}
        # Left to offer at most two of a mistake, the choice stage would put the key in the middle.
        others = [priced(by_size[size]) for size in shuffled(by_size) if size not in likely]
        wrong = [each for each in (*likely.values(), *others) if each is not best]
        found = [Option(best.id, best, right=True)]
        # A later part that asks when the subtree next shrinks would rule out the root alone.
        for each in [k for k in wrong if len(k.leaves) > 1 or given.ask != "next-alpha"][:4]:
            mistake = causes.get(each.id) or _fault(each, best)
            repeated = [option.mistake for option in found].count(mistake) == 2
            found.append(Option(each.id, each, mistake=None if repeated else mistake))
        return found

    def best_cost() -> Number:
        own = {
            "stopped-early": early.cost,
            "last-splits-only": late.cost,
            "loss-not-updated": whole.risk + best.charge,
            "not-pruned": whole.cost,
        }
        after = Later(lambda: {option.id: option.value.cost for option in options()})
        return cost("best-cost", best, own, {"subtree": after})

    parts: dict[str, Any] = {
        "whole-cost": lambda: cost("whole-cost", whole, {}, {}),
        "subtree": lambda: Choice("subtree", options(), weight=2, room=3),
        "best-cost": best_cost,
        "next-alpha": lambda: _next_alpha(costs, best, alpha, values),
    }
    lines = []
    if given.ask in ("cut-cost", "wrong-line"):
        node = tree.at(path := split_at(tree, given.node))
        values["cut"] = cut = priced(prune(tree, [path]).leaves().values())
        risks = {
            "leaves-kept": whole.risk + node.impurity / per,
            "own-split-only": whole.risk + gain(node) / per,
            "branch-dropped": cut.risk - node.impurity / per,
        }
        summed = {
            "inner-nodes-added": total(each.impurity for _, each in tree.walk()) / per,
            "leaf-left-out": whole.risk - whole.leaves[-1].impurity / per,
        }
        lines = [
            Number("whole-risk", whole.risk, summed, places),
            cost("whole-cost", whole, {}, {"whole-risk": lambda fit: fit + whole.charge}),
            Number("cut-risk", cut.risk, risks, places),
            cost("cut-cost", cut, {}, {"cut-risk": lambda fit: fit + cut.charge}),
        ]
        own = {"leaves-not-updated": cut.risk + whole.charge}
        own |= carried(risks, lambda risk: risk + cut.charge)
        parts["cut-cost"] = cost("cut-cost", cut, own, {})
    work = {"leaves": tree.size}
    return Solution.posed(given, parts, values, costs.conventions, work, usual=_USUAL, lines=lines)


def _fault(subtree: Subtree, best: Subtree) -> str:
    """How a wrong subtree differs from the best, told by its number of leaves."""
    more = len(subtree.leaves) - len(best.leaves)
    near = {-1: "leaf-too-few", 1: "leaf-too-many"}
    return near.get(more, "leaves-too-many" if more > 0 else "leaves-too-few")


def _next_alpha(costs: Costed, best: Subtree, alpha: Rational, values: dict[str, Any]) -> Number:
    """The best subtree stays best until its weakest link gives way."""
    tree, per = costs.tree, costs.per
    ends = {leaf.name for leaf in best.leaves}
    kept = prune(tree, [path for path, node in tree.branches().items() if node.name in ends])
    require(kept.children, "a best subtree with a split")
    values["links"] = found = links(kept)
    strengths = ordered({link.strength / per for link in found})
    mistakes = {
        "gains-compared": min(gain(node) for node in kept.branches().values()) / per,
        "divided-by-leaves": min((k.leaf_risk - k.branch_risk) / k.leaves for k in found) / per,
        "old-branch": min(k.strength for k in links(tree) if k.path in kept.branches()) / per,
        "wrong-link": strengths[1:],
        "increase-only": strengths[0] - alpha,
        "alpha-added": strengths[0] + alpha,
    }
    return Number("next-alpha", strengths[0], mistakes, 2 if per == 1 else 4, low=alpha)


def _judge(node: Tree, penalty: Rational, verdicts: list[Verdict]) -> tuple[Rational, list[Tree]]:
    """The branch's least cost, and its leaves then. Verdicts are added from the bottom up."""
    alone = total((node.impurity, penalty))
    if node.is_leaf:
        return alone, [node]
    (a, left), (b, right) = (_judge(child, penalty, verdicts) for child in node.children)
    verdicts.append(Verdict(node, alone, (a, b), split := total((a, b))))
    return (split, left + right) if compare(split, alone) < 0 else (alone, [node])


def _stopped_early(node: Tree, penalty: Rational) -> list[Tree]:
    """The leaves left by stopping at the first split that does not pay for itself."""
    if node.is_leaf or gain(node) < penalty:
        return [node]
    return [leaf for child in node.children for leaf in _stopped_early(child, penalty)]


def _last_splits_cut(node: Tree, penalty: Rational) -> list[Tree]:
    """The leaves left by only ever undoing a split whose children are both leaves."""
    leaves = [leaf for child in node.children for leaf in _last_splits_cut(child, penalty)]
    return [node] if not leaves or (len(leaves) == 2 and gain(node) < penalty) else leaves
