"""Prune a tree link by link, and find the values of α at which it shrinks."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    named,
    require,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.fitted import Model, costed, draw_model, gain
from treedrill.trees.exact import approximate, ordered
from treedrill.trees.pruning import Link, Step, weakest_link_sequence
from treedrill.trees.tree import Node


class Level(BaseLevel, frozen=True):
    leaves: int
    steps: int
    asks: tuple[str, ...]


class Given(Givens, frozen=True):
    """The link of `node`, and pruning as far as `steps`, are asked for; `ask` is five-choice.

    `budget` is the most leaves that are wanted, which pruning first meets at that step.
    """

    model: Model
    node: int = 1
    steps: int = 2
    ask: str = "later-alpha"
    budget: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    # A loss that counts errors could not take the value that is needed.
    unsuited = ["needed-loss"] if case == "classification" else []
    # In free response, the budget's α would repeat that of the last step.
    ask = draw_ask(settings, [*unsuited, "budget-alpha"] if settings.style == "free" else unsuited)
    kinds = case != "one-at-a-time", case == "tied-links"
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
    require(others, "a branch of several splits that is not the weakest")
    budget = 0
    if ask == "budget-alpha":
        budget = steps[-2].tree.size - 1
        require(budget > 1, "a tree that keeps a split")
    return Given(model, int(tree.at(rng.choice(others).path).name), level.steps, ask, budget)


def solve(given: Given) -> Solution:
    costs = costed(given.model, given.conventions)
    tree, per = costs.tree, costs.per
    sequence = weakest_link_sequence(tree)
    require(sequence[0].tree.size == tree.size, "no branch that saves nothing")
    require(1 <= given.steps < len(sequence), "as many steps as it asks about")
    first, last, before = sequence[1], sequence[given.steps], sequence[given.steps - 1]
    chosen = next((k for k in first.links if tree.at(k.path).name == str(given.node)), None)
    require(chosen, "a node that splits")
    assert chosen
    places = 2 if per == 1 else 4

    def alpha(name: str, link: Link, others: dict[str, Any], weight: int = 1) -> Number:
        saved = link.leaf_risk - link.branch_risk
        mistakes = others | {
            "divided-by-leaves": saved / link.leaves,
            "not-divided": saved,
            "own-split-only": gain(tree.at(link.path)),
            "divided-by-nodes": saved / (2 * link.leaves - 1),
        }
        listed = {key: v if isinstance(v, list) else [v] for key, v in mistakes.items()}
        scaled = {key: [v / per for v in values if v] for key, values in listed.items()}
        scaled |= {"not-scaled": [link.strength]} if per != 1 else {}
        # As a choice, the unscaled value would give away the key's digits.
        high = None if per == 1 else link.strength / 2
        return Number(
            name, link.strength / per, scaled, places, high=high, weight=weight, room=weight
        )

    def rivals(step: Step) -> dict[str, Any]:
        strengths = ordered({link.strength for link in step.links})
        return {"wrong-link": strengths[1:-1], "strongest-link": strengths[-1]}

    stale = ordered({link.strength for link in first.links})[: given.steps][-1]
    later = sequence[given.steps + 1 : given.steps + 2]
    weakest = _weakest(last)[0]
    original = next(link for link in first.links if link.path == weakest.path)
    link_mistakes = {
        "divided-by-leaves": None,
        "children-divided": gain(tree.at(chosen.path)) / chosen.removed,
        "leaves-loss": chosen.branch_risk / chosen.removed,
        "first-step": first.alpha,
    }
    parts = [
        alpha("link", chosen, link_mistakes),
        alpha("first-alpha", _weakest(first)[0], rivals(first)),
        alpha(
            "later-alpha",
            weakest,
            {
                "not-recomputed": stale,
                "old-branch": original.strength,
                "step-early": before.alpha,
                "step-late": later[0].alpha if later else None,
                **rivals(last),
                "alphas-added": sum(step.alpha for step in sequence[: given.steps + 1]),
                "alphas-subtracted": last.alpha - before.alpha,
            },
            weight=2,
        ),
        Number(
            "leaves",
            last.tree.size,
            {
                "one-leaf-a-step": tree.size - given.steps,
                "splits-counted": last.tree.size - 1 or None,
                "step-early": before.tree.size,
            },
            places=0,
            low=1,
            room=1,
        ),
    ]
    values = {"costs": costs, "sequence": sequence, "chosen": chosen, "places": places}
    values["alphas"] = [step.alpha / per for step in sequence]
    values["link_alpha"] = chosen.strength / per
    # After a cut, only the links above it need working out again.
    values["changed"] = [
        [link for link in step.links if link not in earlier.links]
        for earlier, step in pairwise(sequence)
    ]
    if given.ask == "budget-alpha":
        require(last.tree.size <= given.budget < before.tree.size, "a budget met at the last step")
        parts.append(replace(parts[2], name="budget-alpha"))
    if given.ask == "needed-loss":
        parts.append(_needed_loss(tree, chosen, first))
        values["needed"] = parts[-1].answer
    work = {"leaves": tree.size, "steps": given.steps}
    return Solution(parts, named(parts, given.ask), values, costs.conventions, work)


def _needed_loss(tree: Node, link: Link, first: Step) -> Number:
    """Works back from the first step's α to the loss at which another branch ties with it."""
    require(link.strength > first.alpha, "a branch that is not the weakest")
    node, penalty = tree.at(link.path), first.alpha
    needed, children = link.branch_risk + penalty * link.removed, node.impurity - gain(node)
    require(needed > children, "a loss that the node could have")
    mistakes = {
        "one-penalty": link.branch_risk + penalty,
        "penalty-per-leaf": needed + penalty,
        "children-for-leaves": [children + penalty, children + penalty * link.removed],
        "no-saving": link.branch_risk,
        "penalty-subtracted": node.impurity - penalty,
        "fall-only": node.impurity - needed,
    }
    return Number("needed-loss", needed, mistakes, 1, high=node.impurity)


def _weakest(step: Step) -> list[Link]:
    return [link for link in step.links if link.strength == step.alpha]
