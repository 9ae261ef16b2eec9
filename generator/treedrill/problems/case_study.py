"""One data set through growing, pruning and validation, to a recommendation under unequal costs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any, Literal

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    require,
)
from treedrill.problems.shared.outcomes import one_of
from treedrill.problems.shared.studies import Study, draw_study, validated
from treedrill.problems.shared.working import impurity_steps, weighted_steps
from treedrill.trees.criteria import decrease, entropy, weighted
from treedrill.trees.exact import ratio
from treedrill.trees.pruning import Step, weakest_link_sequence
from treedrill.trees.tree import Path, Tree

Ask = Literal["gain", "alpha", "validation", "recommend", "cost"]

_VALIDATED = ("validation", "recommend", "cost")
_TRAINING, _VALIDATION = 150, 100
# The dearer error's cost and the cheaper one's.
_COSTS = ((2, 1), (3, 1), (4, 1), (5, 1), (3, 2), (5, 2), (5, 3), (7, 3))
# Two thirds of trees are first pruned at these values of α, so only a share of them is kept.
_KEPT = {"1": 0.3, "2": 0.35, "3": 0.55}


class Level(BaseLevel, frozen=True):
    leaves: int


class Given(Givens, frozen=True):
    """Not to act on an event costs `miss`, and to act on any other row costs `alarm`."""

    study: Study
    miss: int
    alarm: int
    actor: str = "the analyst"
    action: str = "flag the observation for review"
    ask: Ask = "recommend"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    leaves, conventions = settings.level.leaves, settings.conventions
    # Now and then the whole tree may do best, so that it cannot be ruled out.
    ask = settings.ask()
    overgrown = settings.style == "free" or (ask in _VALIDATED and rng.chance(0.7))
    study, s = draw_study(rng, _TRAINING, _VALIDATION, leaves, conventions, 0, overgrown)
    v = validated(study)
    steps = weakest_link_sequence(v.tree, "errors")
    subtrees = [step.tree for step in steps]
    require(len(subtrees) >= leaves - 1, "several subtrees to choose from")
    if settings.style == "free":
        require(rng.chance(_KEPT.get(str(steps[1].alpha), 1)), "a first α that is not the usual")
    counts = [
        node.counts for node in min(subtrees, key=lambda t: v.errors(t.leaves())).leaves().values()
    ]
    order = 1 if settings.case == "misses-cost-more" else -1
    deciding = ask in ("recommend", "cost") or settings.style == "free"
    telling = [
        (miss, alarm)
        for miss, alarm in (pair[::order] for pair in _COSTS)
        for acts in [[miss * a > alarm * b for a, b in counts]]
        if len(set(acts)) == 2 and (acts != [a > b for a, b in counts] or not deciding)
    ]
    require(telling, "costs that change a decision")
    if ask == "gain" or settings.style == "free":
        gain = decrease("entropy", [child.counts for child in v.tree.children], conventions.log)
        require(clear_of_rounding(gain, 3), "a gain that rounds clearly")
    return Given(study, *rng.choice(telling), s.actor, s.action(True), ask)


def solve(given: Given) -> Solution:
    v, miss, alarm = validated(given.study), given.miss, given.alarm
    tree, steps = v.tree, weakest_link_sequence(v.tree, "errors")
    require(steps[0].tree.size == tree.size > 2, "several splits that all lower the errors")
    subtrees = {step.tree.size: step.tree for step in steps}
    errors = {size: v.errors(each.leaves()) for size, each in subtrees.items()}
    size, lowest = min(errors.items(), key=lambda pair: pair[1])
    require(list(errors.values()).count(lowest) == 1, "one best subtree")
    chosen, leaves = subtrees[size], list(tree.leaves())
    require(all(miss * n.counts[0] != alarm * n.counts[1] for _, n in tree.walk()), "no tied costs")

    def spelled(paths: Iterable[Path]) -> str:
        return "-".join(map(str, sorted(int(tree.at(path).name) for path in paths)))

    def plan(subtree: Tree, acts: Callable[[Path], bool]) -> list[Path]:
        """The whole tree's leaves whose rows are acted on."""
        return [leaf for path in subtree.leaves() if acts(path) for leaf in v.under(path)]

    def pays(counts: Sequence[int]) -> bool:
        return miss * counts[0] > alarm * counts[1]

    def tally(acted: Sequence[Path]) -> tuple[int, int]:
        """The validation set's misses and false alarms."""
        caught, alarms = (sum(v.counts[path][k] for path in acted) for k in (0, 1))
        return v.counts[()][0] - caught, alarms

    def cost(acted: Sequence[Path]) -> int:
        return miss * tally(acted)[0] + alarm * tally(acted)[1]

    plans = {k: plan(t, lambda path: pays(tree.at(path).counts)) for k, t in subtrees.items()}
    right, (misses, alarms) = plans[size], tally(plans[size])
    require(0 < len(right) < len(leaves), "a rule that acts on some rows and not on others")

    def wrong() -> dict[str, list[Path]]:
        def where(acts: Callable[[int, int], bool]) -> list[Path]:
            return plan(chosen, lambda path: acts(*tree.at(path).counts))

        smaller = [k for k in plans if 1 < k < size]
        return {
            "majority": where(lambda a, b: a > b),
            "costs-swapped": where(lambda a, b: alarm * a > miss * b),
            "not-pruned": plans[tree.size],
            "overpruned": plans[max(smaller, default=size)],
            "validation-shares": plan(chosen, lambda path: pays(v.counts[path])),
            "any-risk": where(lambda a, b: a > 0 if miss > alarm else b == 0),
            "best-leaf-only": plan(chosen, max(chosen.leaves(), key=share).__eq__),
            "sides-swapped": [leaf for leaf in leaves if leaf not in right],
        }

    def share(path: Path) -> float:
        return tree.at(path).counts[0] / sum(tree.at(path).counts)

    @cache
    def offered() -> dict[str, Sequence[Path]]:
        """Unnamed choices act in as many leaves as the key, lest its length give it away."""
        slips = [acted for acted in wrong().values() if 0 < len(acted) < len(leaves)]
        return {spelled(acted): acted for acted in (*combinations(leaves, len(right)), *slips)}

    def recommend() -> Choice:
        slips = {mistake: spelled(acted) for mistake, acted in wrong().items()}
        by_size = {k: spelled(acted) for k, acted in plans.items() if spelled(acted) in offered()}
        part = one_of("recommend", spelled(right), slips, offered())
        return replace(part, follows={"size": by_size}, room=3)

    def total_cost() -> Number:
        mistakes: dict[str, Any] = {name: cost(acted) for name, acted in wrong().items()}
        mistakes |= {
            "prices-swapped": alarm * misses + miss * alarms,
            "errors-counted": misses + alarms,
            "one-kind": [miss * misses, alarm * alarms],
        }
        after = {name: cost(acted) for name, acted in offered().items()}
        return Number("cost", cost(right), mistakes, 0, follows={"recommend": after})

    def validation() -> Number:
        mistakes = {
            "relabeled": min(v.errors(t.leaves(), relabeled=True) for t in subtrees.values()),
            "other-subtree": sorted(errors.values())[1:3],
        }
        mistakes |= v.miscounts(chosen.leaves())
        return Number("validation", lowest, mistakes, 0, follows={"size": errors})

    values: dict[str, Any] = {"v": v, "steps": steps, "errors": errors, "chosen": chosen}
    sizes = {"not-pruned": tree.size, "splits-counted": size - 1}
    parts: Builders = {
        "gain": lambda: _gain(tree, given.conventions.log, values),
        "alpha": lambda: _alpha(tree, steps[1]),
        "size": Number("size", size, sizes, 0, low=1, weight=0.5),
        "validation": validation,
        "recommend": recommend,
        "cost": total_cost,
        "caution": Explain("caution"),
    }
    values["decisions"] = [
        (node, alarm * node.counts[1], miss * node.counts[0]) for node in chosen.leaves().values()
    ]
    values |= {"acted": spelled(right), "misses": misses, "alarms": alarms, "cost": cost(right)}
    values |= {"never": cost([]), "ever": cost(leaves)}
    return Solution.posed(given, parts, values, work={"leaves": tree.size})


def _gain(tree: Tree, log: str, values: dict[str, Any]) -> Number:
    children, rows = [child.counts for child in tree.children], sum(tree.counts)
    parent, left, right = (entropy(counts, log) for counts in (tree.counts, *children))
    values |= {"entropies": (parent, left, right), "gain": decrease("entropy", children, log)}

    def mistakes() -> Mistakes:
        share = ratio(sum(children[0]), rows)
        return {
            "unweighted": parent - (left + right) / 2,
            "remainder": weighted("entropy", children, log),
            "other-base": decrease("entropy", children, "e" if log == "2" else "2"),
            "weights-swapped": parent - (1 - share) * left - share * right,
            "gini-used": decrease("gini", children),
            "one-child": [parent - left, parent - right],
        }

    return Number(
        "gain",
        values["gain"],
        Later(mistakes),
        3,
        working=lambda r: (
            impurity_steps(r, "entropy", tree.counts, log)
            - weighted_steps(r, "entropy", children, log, rows)
        ),
        conventions=["entropy", "gain"],
    )


def _alpha(tree: Tree, step: Step) -> Number:
    saved = {link: link.leaf_risk - link.branch_risk for link in step.links}
    weakest = [link for link in step.links if link.strength == step.alpha]
    nodes = tree.branches().values()
    mistakes = {
        "over-leaves": min(errors / link.leaves for link, errors in saved.items()),
        "own-split-only": min(n.errors - sum(c.errors for c in n.children) for n in nodes),
        "other-link": sorted({link.strength for link in step.links})[1:3],
        "errors-left": [link.branch_risk for link in weakest],
        "node-errors": [link.leaf_risk for link in weakest],
        "smallest-leaf": min(leaf.errors for leaf in tree.leaves().values()),
        "not-divided": [saved[link] for link in weakest],
    }
    # No tree with splits to spare is first pruned at a large α.
    return Number("alpha", step.alpha, mistakes, 1, low=ratio(1, 2), high=max(9, 2 * step.alpha))
