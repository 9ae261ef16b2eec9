"""Prune a tree link by link, and find the values of α at which it shrinks."""

from sympy import Rational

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
from treedrill.problems.shared.fitted import (
    Model,
    costed,
    draw_classification,
    draw_regression,
    gain,
)
from treedrill.trees.exact import approximate, ordered
from treedrill.trees.pruning import Link, Step, weakest_link_sequence

_PLANTS = {"one-at-a-time": "", "several-leaves": "weak", "tied-links": "tie"}


class Level(BaseLevel, frozen=True):
    leaves: int
    steps: int


class Given(Givens, frozen=True):
    """The link of `node`, and pruning as far as `steps`, are asked for; `ask` is five-choice."""

    model: Model
    node: int = 1
    steps: int = 2
    ask: str = "later-alpha"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, case = settings.level, settings.case
    if case == "classification":
        model = draw_classification(rng, level.leaves, settings.conventions)
    else:
        model = draw_regression(rng, level.leaves, settings.conventions, _PLANTS[case])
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
    return Given(model, int(tree.at(rng.choice(others).path).name), level.steps)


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

    def alpha(name: str, link: Link, others: dict[str, Rational | None], weight: int = 1) -> Number:
        saved = link.leaf_risk - link.branch_risk
        mistakes = others | {
            "divided-by-leaves": saved / link.leaves,
            "not-divided": saved,
            "own-split-only": gain(tree.at(link.path)),
            "divided-by-nodes": saved / (2 * link.leaves - 1),
        }
        scaled = {key: value / per for key, value in mistakes.items() if value}
        scaled |= {"not-scaled": link.strength} if per != 1 else {}
        # As a choice, the unscaled value would give away the key's digits.
        high = None if per == 1 else link.strength / 2
        return Number(
            name, link.strength / per, scaled, places, high=high, weight=weight, room=weight
        )

    def rivals(step: Step) -> dict[str, Rational | None]:
        strengths = ordered({link.strength for link in step.links})
        return {"strongest-link": strengths[-1], "wrong-link": strengths[:2][-1]}

    stale = ordered({link.strength for link in first.links})[: given.steps][-1]
    later = sequence[given.steps + 1 : given.steps + 2]
    weakest = _weakest(last)[0]
    original = next(link for link in first.links if link.path == weakest.path)
    parts = [
        alpha("link", chosen, {}),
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
    cuts = [[path for path in step.tree.leaves() if tree.at(path).children] for step in sequence]
    values = {
        "costs": costs,
        "sequence": sequence,
        "chosen": chosen,
        "cuts": cuts,
        "places": places,
    }
    work = {"leaves": tree.size, "steps": given.steps}
    return Solution(parts, named(parts, given.ask), values, costs.conventions, work)


def _weakest(step: Step) -> list[Link]:
    return [link for link in step.links if link.strength == step.alpha]
