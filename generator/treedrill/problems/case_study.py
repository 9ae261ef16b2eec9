"""One data set through growing, pruning and validation, to a recommendation under unequal costs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    named,
    require,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.outcomes import one_of
from treedrill.problems.shared.studies import Study, Validated, draw_study, validated
from treedrill.problems.shared.working import impurity_steps, weighted_steps
from treedrill.trees.criteria import decrease, entropy, weighted
from treedrill.trees.exact import Exact, ratio
from treedrill.trees.pruning import Link, weakest_link_sequence
from treedrill.trees.tree import Node, Path

Ask = Literal["gain", "alpha", "validation", "recommend", "cost"]
_TRAINING, _VALIDATION = 150, 100
# The dearer error's cost and the cheaper one's.
_COSTS = ((2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (3, 2), (5, 2), (5, 3), (7, 3))


class Level(BaseLevel, frozen=True):
    leaves: int
    asks: tuple[Ask, ...]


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
    study, s = draw_study(rng, _TRAINING, _VALIDATION, leaves, conventions, idle=0)
    v = validated(study)
    subtrees = [step.tree for step in weakest_link_sequence(v.tree, "errors")]
    require(len(subtrees) >= leaves - 1, "several subtrees to choose from")
    counts = [
        node.counts for node in min(subtrees, key=lambda t: v.errors(t.leaves())).leaves().values()
    ]
    order = 1 if settings.case == "misses-cost-more" else -1
    telling = [
        (miss, alarm)
        for miss, alarm in (pair[::order] for pair in _COSTS)
        for acts in [[miss * a > alarm * b for a, b in counts]]
        if len(set(acts)) == 2 and acts != [a > b for a, b in counts]
    ]
    require(telling, "costs that change a decision")
    ask = draw_ask(settings)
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

    def plan(subtree: Node, acts: Callable[[Path], bool]) -> list[Path]:
        """The whole tree's leaves whose rows are acted on."""
        return [leaf for path in subtree.leaves() if acts(path) for leaf in v.under(path)]

    def pays(counts: Sequence[int], miss: int = miss, alarm: int = alarm) -> bool:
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
    wrong = {
        "majority": plan(chosen, lambda path: not tree.at(path).prediction),
        "costs-swapped": plan(chosen, lambda path: pays(tree.at(path).counts, alarm, miss)),
        "not-pruned": plans[tree.size],
        "validation-shares": plan(chosen, lambda path: pays(v.counts[path])),
        "sides-swapped": [leaf for leaf in leaves if leaf not in right],
    }
    costs: Mistakes = {name: cost(acted) for name, acted in wrong.items()} | {
        "errors-counted": misses + alarms,
        "prices-swapped": alarm * misses + miss * alarms,
        "one-kind": [miss * misses, alarm * alarms],
    }
    every = {spelled(c): c for k in range(1, len(leaves)) for c in combinations(leaves, k)}
    slips = {mistake: spelled(acted) for mistake, acted in wrong.items()}
    # Unnamed choices act in as many leaves as the key, so that its length does not give it away.
    offered = [name for name, c in every.items() if len(c) == len(right) or name in slips.values()]
    recommend = one_of("recommend", spelled(right), slips, offered)
    by_size = {k: spelled(acted) for k, acted in plans.items() if spelled(acted) in offered}
    parts: list[Part] = [
        _gain(tree, given.conventions.log),
        _alpha(steps[1].links, steps[1].alpha),
        Number("size", size, {"not-pruned": tree.size, "splits-counted": size - 1}, 0, low=1),
        Number("validation", lowest, _miscounts(v, subtrees, size), 0, follows={"size": errors}),
        replace(recommend, follows={"size": by_size}, room=3),
        Number(
            "cost",
            cost(right),
            costs,
            0,
            follows={"recommend": {name: cost(every[name]) for name in offered}},
        ),
        Explain("caution"),
    ]
    children, log = [child.counts for child in tree.children], given.conventions.log
    values = {"v": v, "steps": steps, "errors": errors, "chosen": chosen, "pays": pays}
    values |= {"acted": spelled(right), "misses": misses, "alarms": alarms, "cost": cost(right)}
    values |= {"entropies": [entropy(counts, log) for counts in (tree.counts, *children)]}
    values |= {"gain": decrease("entropy", children, log), "never": cost([]), "ever": cost(leaves)}
    return Solution(parts, named(parts, given.ask), values, work={"leaves": tree.size})


def _gain(tree: Node, log: str) -> Number:
    children, rows = [child.counts for child in tree.children], sum(tree.counts)

    def mistakes() -> Mistakes:
        parent, left, right = (entropy(counts, log) for counts in (tree.counts, *children))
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
        decrease("entropy", children, log),
        Later(mistakes),
        3,
        working=lambda r: (
            impurity_steps(r, "entropy", tree.counts, log)
            - weighted_steps(r, "entropy", children, log, rows)
        ),
        conventions=["entropy", "gain"],
    )


def _alpha(links: Sequence[Link], alpha: Exact) -> Number:
    saved = [(link.leaf_risk - link.branch_risk, link.leaves) for link in links]
    mistakes = {
        "over-leaves": min(errors / leaves for errors, leaves in saved),
        "other-link": [link.strength for link in links],
        "not-divided": [errors for errors, _ in saved],
        "errors-left": [link.branch_risk for link in links if link.strength == alpha],
    }
    return Number("alpha", alpha, mistakes, 1)


def _miscounts(v: Validated, subtrees: dict[int, Node], size: int) -> Mistakes:
    leaves = subtrees[size].leaves()
    return {
        "other-subtree": [v.errors(each.leaves()) for each in subtrees.values()],
        "relabeled": min(v.errors(each.leaves(), relabeled=True) for each in subtrees.values()),
        "training": sum(node.errors for node in leaves.values()),
        "one-kind": [v.errors(p for p in leaves if leaves[p].prediction == k) for k in (0, 1)],
    }
