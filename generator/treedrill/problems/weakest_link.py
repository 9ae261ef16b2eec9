"""Prune a tree link by link, and find the values of α at which it shrinks."""

from itertools import pairwise
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.problems.shared.fitted import Model, costed, draw_model, gain
from treedrill.problems.shared.given_trees import split_at
from treedrill.trees.exact import Exact, approximate, ordered, ratio, total
from treedrill.trees.pruning import Link, Step, weakest_link_sequence
from treedrill.trees.tree import Tree

_USUAL = ("link", "first-alpha", "later-alpha", "leaves")


class Level(BaseLevel, frozen=True):
    leaves: int
    steps: int


class Given(Givens, frozen=True):
    """The link of `node`, and pruning as far as `steps`, are asked for; `ask` is five-choice.

    `budget` is the most leaves that are wanted, which pruning meets within those steps.
    """

    model: Model
    node: int = 1
    steps: int = 2
    ask: str = "later-alpha"
    budget: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    # A loss that counts errors could not take the value that is needed.
    ask = settings.ask(["needed-loss"] if case == "classification" else [], _USUAL)
    kinds = case == "several-leaves", case == "tied-links"
    model = draw_model(rng, level.leaves, case == "classification", settings.conventions, *kinds)
    costs = costed(model, settings.conventions)
    tree = costs.tree
    start, *steps = weakest_link_sequence(tree)[: level.steps + 1]
    require(len(steps) == level.steps and start.tree.size == tree.size, "enough steps")
    tied = [len(_weakest(step)) > 1 for step in steps]
    require(any(tied) == (case == "tied-links"), "tied links only in the case of a tie")
    several = any(link.leaves > 2 for step in steps for link in _weakest(step))
    if case in ("one-at-a-time", "several-leaves"):
        require(several == (case == "several-leaves"), "cuts of the size that its case names")
    for step in steps:
        rivals = [link.strength for link in step.links if link.strength != step.alpha]
        least = 1.04 * approximate(step.alpha)
        require(all(approximate(rival) > least for rival in rivals), "a clearly weakest link")
    alphas = [step.alpha for step in steps]
    others = [k for k in steps[0].links if k.leaves > 2 and k.strength not in alphas]
    if costs.per != 1 and costs.loss != "impurity":
        # Scaled values are small, so they should end within the four decimals asked for.
        others = [k for k in others if 10_000 % (k.strength / costs.per).q == 0]
        require(all(10_000 % (alphas[k] / costs.per).q == 0 for k in (0, -1)), "an α that ends")
    if ask == "needed-loss":
        others = [k for k in others if _loss_to_tie(tree, k, alphas[0])]
    require(others, "a branch of several splits that is not the weakest")
    budget = 0
    if ask == "budget-alpha":
        # In free response, the last step's α is asked for already.
        budget = steps[0 if settings.style == "free" else -2].tree.size - 1
        require(budget > 1, "a tree that keeps a split")
    return Given(model, int(tree.at(rng.choice(others).path).name), level.steps, ask, budget)


def solve(given: Given) -> Solution:
    costs = costed(given.model, given.conventions)
    tree, per = costs.tree, costs.per
    sequence = weakest_link_sequence(tree)
    require(sequence[0].tree.size == tree.size, "no branch that saves nothing")
    require(1 <= given.steps < len(sequence), "as many steps as it asks about")
    first, last = sequence[1], sequence[given.steps]
    met = sum(step.tree.size > given.budget for step in sequence)
    require(1 <= met <= given.steps or given.ask != "budget-alpha", "a budget met by those steps")
    original = {link.path: link for link in first.links}
    chosen, places = original[split_at(tree, given.node)], 2 if per == 1 else 4

    def alpha(name: str, link: Link, at: Tree, own: dict[str, Any], weight: int = 1) -> Number:
        saved, node = link.leaf_risk - link.branch_risk, at.at(link.path)
        inner = total(each.impurity for path, each in node.branches().items() if path)
        leaves = [leaf.impurity for leaf in node.leaves().values()]
        mistakes = own | {
            "divided-by-leaves": saved / link.leaves,
            "not-divided": saved,
            "own-split-only": gain(node),
            "leaves-loss": link.branch_risk / link.removed,
            "leaf-left-out": [(saved + loss) / link.removed for loss in leaves],
            "inner-nodes-added": (saved - inner) / link.removed,
        }
        scaled = carried(mistakes, lambda loss: loss / per)
        scaled |= {"not-scaled": link.strength} if per != 1 else {}
        # As a choice, the unscaled value would give away the key's digits.
        low, high = ratio(1, 10**places), None if per == 1 else link.strength / 2
        answer = link.strength / per
        return Number(name, answer, scaled, places, low=low, high=high, weight=weight, room=weight)

    def rivals(step: Step) -> dict[str, Any]:
        strengths = ordered({link.strength for link in step.links})
        losses = ordered(leaf.impurity for leaf in tree.leaves().values())
        wrong = {"wrong-link": strengths[1:-1][:2], "strongest-link": strengths[-1]}
        others = [k for k in step.links if k.strength != step.alpha]
        shares = ordered((k.leaf_risk - k.branch_risk) / k.leaves for k in others)
        return wrong | {"leaves-ranked": losses[:3], "wrong-link-by-leaves": shares[:2]}

    def link() -> Number:
        own = gain(tree.at(chosen.path)) / chosen.removed
        mistakes = {"divided-by-leaves": [], "children-divided": own, "first-step": first.alpha}
        mistakes["divided-by-nodes"] = chosen.strength * chosen.removed / (2 * chosen.leaves - 1)
        return alpha("link", chosen, tree, mistakes)

    def later(name: str, k: int) -> Number:
        step, before, weakest = sequence[k], sequence[k - 1], _weakest(sequence[k])[0]
        mistakes = {
            "not-recomputed": ordered({link.strength for link in first.links})[:k][-1],
            "old-branch": original[weakest.path].strength,
            "step-early": before.alpha,
            "step-late": [each.alpha for each in sequence[k + 1 : k + 2]],
            **rivals(step),
            "alphas-added": total(each.alpha for each in sequence[: k + 1]),
            "alphas-subtracted": step.alpha - before.alpha,
        }
        return alpha(name, weakest, before.tree, mistakes, weight=2)

    sizes = {
        "one-leaf-a-step": tree.size - given.steps,
        "splits-counted": last.tree.size - 1 or None,
        "step-early": sequence[given.steps - 1].tree.size,
    }
    parts = {
        "link": link,
        "first-alpha": lambda: alpha("first-alpha", _weakest(first)[0], tree, rivals(first)),
        "later-alpha": lambda: later("later-alpha", given.steps),
        "leaves": lambda: Number("leaves", last.tree.size, sizes, 0, low=1, room=1),
        "budget-alpha": lambda: later("budget-alpha", met),
        "needed-loss": lambda: _needed_loss(tree, chosen, first.alpha),
    }
    values = {"costs": costs, "sequence": sequence, "chosen": chosen, "places": places}
    values |= {"alphas": [step.alpha / per for step in sequence], "met": met}
    # After a cut, only the links above it need working out again.
    values["changed"] = [
        [link for link in step.links if link not in earlier.links]
        for earlier, step in pairwise(sequence)
    ]
    work = {"leaves": tree.size, "steps": given.steps}
    return Solution.posed(given, parts, values, costs.conventions, work, usual=_USUAL)


def _loss_to_tie(tree: Tree, link: Link, penalty: Exact) -> Exact | None:
    """The loss at which the link would be as weak as the penalty, if its node could have it."""
    needed, node = link.branch_risk + penalty * link.removed, tree.at(link.path)
    return needed if node.impurity - gain(node) < needed < node.impurity else None


def _needed_loss(tree: Tree, link: Link, penalty: Exact) -> Number:
    needed, node = _loss_to_tie(tree, link, penalty), tree.at(link.path)
    require(needed, "a branch that is not the weakest, and a loss that its node could have")
    children = node.impurity - gain(node)
    mistakes = {
        "one-penalty": link.branch_risk + penalty,
        "penalty-per-leaf": needed + penalty,
        "children-for-leaves": [children + penalty, children + penalty * link.removed],
        "no-saving": link.branch_risk,
        "penalty-subtracted": [node.impurity - penalty, node.impurity - penalty * link.removed],
        "fall-only": node.impurity - needed,
    }
    return Number("needed-loss", needed, mistakes, 1, high=node.impurity)


def _weakest(step: Step) -> list[Link]:
    return [link for link in step.links if link.strength == step.alpha]
