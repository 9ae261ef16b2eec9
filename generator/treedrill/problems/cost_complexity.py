"""Find the subtree with the least cost R(T) + α |T| at a given α."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Later,
    Number,
    Option,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
    wrong_line,
)
from treedrill.authoring.parts import Follows
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.fitted import Costed, Model, costed, draw_model, gain
from treedrill.trees.exact import approximate, compare, ordered, ratio, total
from treedrill.trees.pruning import links, prune, subtrees, weakest_link_sequence
from treedrill.trees.tree import Node

_RIVALS = 5


class Level(BaseLevel, frozen=True):
    leaves: int
    asks: tuple[str, ...]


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
    leaves: tuple[Node, ...]
    loss: Rational
    risk: Rational
    charge: Rational
    cost: Rational


@dataclass(frozen=True)
class Verdict:
    """A node's loss plus one penalty, against the least that each of its children can cost."""

    node: Node
    alone: Rational
    children: tuple[Rational, ...]
    split: Rational


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    weak, labelled = settings.case == "weak-split", settings.case == "classification"
    ask = draw_ask(settings, ["next-alpha"] if weak else [])
    model = draw_model(rng, settings.level.leaves, labelled, settings.conventions, weak)
    costs = costed(model, settings.conventions)
    branches = costs.tree.branches()
    gains = {path: approximate(gain(node)) for path, node in branches.items()}
    if weak:
        pairs = [(gains[path[:-1]], high) for path, high in gains.items() if path]
        spans = [max(pairs, key=lambda pair: pair[1] - pair[0])]
    elif ask == "next-alpha":
        # Early in a long range, to leave room for choices between this α and the next.
        alphas = [approximate(step.alpha) for step in weakest_link_sequence(costs.tree)[1:]]
        spans = [(low, min(end / 2, 1.5 * low + 2)) for low, end in pairwise(alphas)]
    else:
        spans = list(pairwise(sorted(gains.values())))
    per = approximate(costs.per)

    def suits(alpha: Rational) -> bool:
        verdicts: list[Verdict] = []
        kept = _judge(costs.tree, alpha * costs.per, verdicts)[1]
        margins = [approximate(v.alone) - approximate(v.split) for v in verdicts]
        if min(map(abs, margins)) < per / 1000:
            return False
        if ask != "subtree":
            return 1 < kept < costs.tree.size
        # A small tree offers nearly all its subtrees, and a middling one is the easiest to guess.
        middling = abs(2 * kept - costs.tree.size - 1) < 2
        return rng.chance(0.3 if middling else 1 if 1 < kept < costs.tree.size else 0.5)

    offered = (each for span in rng.shuffled(spans) for each in _round_penalty(rng, *span, per))
    alpha = next(filter(suits, offered), None)
    require(alpha, "a round penalty that prunes some splits, with no close call")
    if ask not in ("cut-cost", "wrong-line"):
        return Given(model, alpha, ask)
    several = [int(node.name) for path, node in branches.items() if path and node.size > 2]
    require(several, "a branch of several splits")
    return Given(model, alpha, ask, rng.choice(several))


def _round_penalty(rng: Stream, low: float, high: float, per: float) -> list[Rational]:
    """An α whose penalty, in units of loss, lies between the two, if there is one."""
    grid = 1 if per == 1 else 100 if (high - low) / per > 0.02 else 200
    first, last = int(low / per * grid + 1e-9) + 1, ceil(high / per * grid - 1e-9) - 1
    return [ratio(rng.integer(first, last), grid)] if first <= last else []


def solve(given: Given) -> Solution:
    costs, alpha = costed(given.model, given.conventions), given.alpha
    tree, per, penalty = costs.tree, costs.per, alpha * costs.per
    require(alpha > 0, "a positive penalty")
    require(tree.size <= 12, "a tree of at most 12 leaves")

    def priced(nodes: Iterable[Node]) -> Subtree:
        leaves = tuple(sorted(nodes, key=lambda leaf: int(leaf.name)))
        loss = total(leaf.impurity for leaf in leaves)
        name, risk, charge = ",".join(leaf.name for leaf in leaves), loss / per, alpha * len(leaves)
        return Subtree(name, leaves, loss, risk, charge, risk + charge)

    every = [priced(subtree.leaves().values()) for subtree in subtrees(tree)]
    whole, (best, *others) = every[0], sorted(every, key=lambda s: approximate(s.cost))
    verdicts: list[Verdict] = []
    _judge(tree, penalty, verdicts)
    require(all(v.alone != v.split for v in verdicts), "no tie between cutting and keeping")
    early, late = priced(_stopped_early(tree, penalty)), priced(_last_splits_cut(tree, penalty))
    whole_numbers = per == 1 and alpha.q == 1 and all(s.loss.q == 1 for s in every)
    places = 0 if whole_numbers else 2 if per == 1 else 4

    def cost(
        name: str, subtree: Subtree, mistakes: dict[str, Rational], follows: Follows
    ) -> Number:
        leaves, risk = len(subtree.leaves), subtree.risk

        def miscounted() -> dict[str, Rational]:
            return {
                "splits-counted": subtree.cost - alpha,
                "leaves-not-updated": risk + alpha * tree.size,
                "nodes-counted": risk + alpha * (2 * leaves - 1),
                "penalty-left-out": risk,
                "penalty-once": risk + alpha,
            }

        return Number(
            name,
            subtree.cost,
            Later(lambda: mistakes | miscounted()),
            places,
            room=1,
            follows=follows,
        )

    causes = {whole.id: "no-penalty", late.id: "last-splits-only", early.id: "stopped-early"}
    # Wrong choices gather round the runner-up, so that the key is not their center.
    rival = {leaf.name for leaf in others[0].leaves}
    others.sort(key=lambda s: len(rival ^ {leaf.name for leaf in s.leaves}))
    options = [Option(best.id, best, right=True)]
    for subtree in {s.id: s for s in (early, late, *others) if s.id != best.id}.values():
        mistake = causes.get(subtree.id) or _fault(subtree, best)
        if len(options) <= _RIVALS and sum(o.mistake == mistake for o in options) < 2:
            options.append(Option(subtree.id, subtree, mistake=mistake))
    mispruned = {
        "stopped-early": early.cost,
        "last-splits-only": late.cost,
        "not-pruned": whole.cost,
        "loss-not-updated": whole.risk + best.charge,
    }
    parts: list[Part] = [
        cost("whole-cost", whole, {}, {}),
        Choice("subtree", options, weight=2, room=3),
        cost("best-cost", best, mispruned, {"subtree": {o.id: o.value.cost for o in options}}),
    ]
    values = {"costs": costs, "penalty": penalty, "whole": whole, "best": best}
    values |= {"verdicts": verdicts, "causes": causes}
    extra: list[Part] = []
    if given.ask == "next-alpha":
        part, values["links"] = _next_alpha(costs, best, alpha)
        values["next_alpha"] = part.answer
        parts.append(part)
    elif given.ask in ("cut-cost", "wrong-line"):
        paths = [path for path, node in tree.branches().items() if node.name == str(given.node)]
        require(paths, "a node that splits")
        values["cut"] = cut = priced(prune(tree, paths).leaves().values())
        node = tree.at(paths[0])
        risks = {
            "own-split-only": (whole.loss + gain(node)) / per,
            "branch-dropped": (cut.loss - node.impurity) / per,
            "leaves-kept": (whole.loss + node.impurity) / per,
        }
        summed = {
            "inner-nodes-added": total(each.impurity for _, each in tree.walk()) / per,
            "leaf-left-out": (whole.loss - whole.leaves[-1].impurity) / per,
        }
        lines = [
            Number("whole-risk", whole.risk, summed, places),
            cost("whole-cost", whole, {}, {"whole-risk": lambda risk: risk + whole.charge}),
            Number("cut-risk", cut.risk, risks, places),
            cost("cut-cost", cut, {}, {"cut-risk": lambda risk: risk + cut.charge}),
        ]
        carried = {name: risk + cut.charge for name, risk in risks.items()}
        extra = [cost("cut-cost", cut, carried, {}), wrong_line(given, lines)]
    single = named([*parts, *extra], given.ask)
    return Solution(parts, single, values, costs.conventions, {"leaves": tree.size})


def _fault(subtree: Subtree, best: Subtree) -> str:
    """How a wrong subtree differs from the best, told by its number of leaves."""
    more = len(subtree.leaves) - len(best.leaves)
    near = {-1: "leaf-too-few", 0: "wrong-branch", 1: "leaf-too-many"}
    return near.get(more, "leaves-too-many" if more > 0 else "leaves-too-few")


def _next_alpha(costs: Costed, best: Subtree, alpha: Rational) -> tuple[Number, object]:
    """The best subtree stays best until its weakest link gives way."""
    tree, per = costs.tree, costs.per
    ends = {leaf.name for leaf in best.leaves}
    kept = prune(tree, [path for path, node in tree.branches().items() if node.name in ends])
    require(kept.children, "a best subtree with a split")
    found = links(kept)
    strengths = ordered({link.strength / per for link in found})
    mistakes = {
        "gains-compared": min(gain(node) for node in kept.branches().values()) / per,
        "divided-by-leaves": min((k.leaf_risk - k.branch_risk) / k.leaves for k in found) / per,
        "old-branch": min(k.strength for k in links(tree) if k.path in kept.branches()) / per,
        "wrong-link": strengths[1:],
        "increase-only": strengths[0] - alpha,
        "alpha-added": strengths[0] + alpha,
    }
    return Number("next-alpha", strengths[0], mistakes, 2 if per == 1 else 4, low=alpha), found


def _judge(node: Node, penalty: Rational, verdicts: list[Verdict]) -> tuple[Rational, int]:
    """The branch's least cost, and its leaves then. Verdicts are added from the bottom up."""
    alone = total((node.impurity, penalty))
    if node.is_leaf:
        return alone, 1
    costs, sizes = zip(*(_judge(child, penalty, verdicts) for child in node.children), strict=True)
    verdicts.append(Verdict(node, alone, costs, split := total(costs)))
    return (split, sum(sizes)) if compare(split, alone) < 0 else (alone, 1)


def _stopped_early(node: Node, penalty: Rational) -> list[Node]:
    """The leaves left by stopping at the first split that does not pay for itself."""
    if node.is_leaf or gain(node) < penalty:
        return [node]
    return [leaf for child in node.children for leaf in _stopped_early(child, penalty)]


def _last_splits_cut(node: Node, penalty: Rational) -> list[Node]:
    """The leaves left by only ever undoing a split whose children are both leaves."""
    leaves = [leaf for child in node.children for leaf in _last_splits_cut(child, penalty)]
    return [node] if not leaves or (len(leaves) == 2 and gain(node) < penalty) else leaves
