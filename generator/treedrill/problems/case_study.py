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
    Number,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    require,
)
from treedrill.problems.shared.impurities import CountedSplit, Measure
from treedrill.problems.shared.impurity_mistakes import decrease_mistakes, decrease_part
from treedrill.problems.shared.outcomes import one_of
from treedrill.problems.shared.studies import Study, draw_study, validated
from treedrill.trees.exact import ratio
from treedrill.trees.pruning import Step, weakest_link_sequence
from treedrill.trees.tree import Path, Tree

Ask = Literal["gain", "alpha", "validation", "recommend", "cost", "break-even"]

_USUAL = ("gain", "alpha", "size", "validation", "recommend", "cost")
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
    free = settings.style == "free"
    ask = settings.ask([] if free else ["break-even"], _USUAL)
    # Now and then the whole tree may do best, so that it cannot be ruled out.
    overgrown = free or (ask in _VALIDATED and rng.chance(0.7))
    study, s = draw_study(rng, _TRAINING, _VALIDATION, leaves, conventions, 0, overgrown)
    v = validated(study)
    steps = weakest_link_sequence(v.tree, "errors")
    require(len(steps) >= leaves - 1, "several subtrees to choose from")
    if free:
        require(rng.chance(_KEPT.get(str(steps[1].alpha), 1)), "a first α that is not the usual")
    if ask == "gain" or free:
        split = Measure("entropy", conventions.log).split(c.counts for c in v.tree.children)
        require(clear_of_rounding(split.decrease, 3), "a gain that rounds clearly")
    kept = min((step.tree.leaves() for step in steps), key=v.errors)
    by_majority = [path for path, node in kept.items() if node.prediction == 0]

    def is_telling(miss: int, alarm: int) -> bool:
        """Whether the rule beats never and always acting, and is not the majority's if asked."""
        acted = [path for path, n in kept.items() if miss * n.counts[0] > alarm * n.counts[1]]
        saved = {path: miss * a - alarm * b for path, (a, b) in v.counts.items()}
        deciding = free or ask in ("recommend", "cost")
        useful = sum(saved[path] for path in acted) > max(0, saved[()])
        return useful and (acted != by_majority or not deciding)

    # Only a drastic action makes a false alarm the dearer error.
    drastic = settings.case == "alarms-cost-more"
    costs = [pair[::-1] for pair in _COSTS] if drastic else _COSTS
    telling = require([pair for pair in costs if is_telling(*pair)], "costs that change a decision")
    return Given(
        study, *rng.choice(telling), s.actor, s.drastic_action if drastic else s.action(True), ask
    )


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
        richest = max(chosen.leaves().items(), key=lambda leaf: leaf[1].counts[0] / leaf[1].n)[0]
        return {
            "majority": where(lambda a, b: a > b),
            "costs-swapped": where(lambda a, b: alarm * a > miss * b),
            "not-pruned": plans[tree.size],
            "overpruned": plans[max(smaller, default=size)],
            "validation-shares": plan(chosen, lambda path: pays(v.counts[path])),
            "any-risk": where(lambda a, b: a > 0 if miss > alarm else b == 0),
            "best-leaf-only": v.under(richest),
            "sides-swapped": where(lambda a, b: miss * a < alarm * b),
        }

    @cache
    def offered() -> dict[str, Sequence[Path]]:
        """Unnamed choices name as many nodes as the key, lest its length give it away."""
        ways = [list(each) for k in range(1, len(leaves)) for each in combinations(leaves, k)]
        named, length = list(wrong().values()), len(_tops(tree, right))
        return {spelled(w): w for w in ways if w in named or len(_tops(tree, w)) == length}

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
            "not-pruned": errors[tree.size],
            "other-subtree": sorted(errors.values())[1:3],
            **v.miscounts(chosen.leaves()),
        }
        return Number("validation", lowest, mistakes, 0, follows={"size": errors})

    def break_even() -> Number:
        idle = [n for n in chosen.leaves().values() if n.counts[0] and not pays(n.counts)]
        values["turns"] = turns = [(n, ratio(alarm * n.counts[1], n.counts[0])) for n in idle]
        first, *later = sorted(turn for _, turn in require(turns, "a leaf where acting could pay"))
        mistakes = {"counts-only": first / alarm, "later-leaf": later, "rise-only": first - miss}
        return Number("break-even", first, mistakes)

    split = Measure("entropy", given.conventions.log).split(c.counts for c in tree.children)
    sizes = {"not-pruned": tree.size, "splits-counted": size - 1}
    parts: Builders = {
        "gain": lambda: _gain(split),
        "alpha": lambda: _alpha(tree, steps[1]),
        "size": Number("size", size, sizes, 0, low=1, weight=0.5),
        "validation": validation,
        "recommend": recommend,
        "cost": total_cost,
        "break-even": break_even,
        "caution": Explain("caution"),
    }
    values: dict[str, Any] = {"v": v, "steps": steps, "errors": errors, "chosen": chosen}
    values["decisions"] = [
        (node, alarm * node.counts[1], miss * node.counts[0]) for node in chosen.leaves().values()
    ]
    values["tops"] = lambda choice: _tops(tree, offered()[choice])
    values |= {"acted": spelled(right), "misses": misses, "alarms": alarms, "split": split}
    values |= {"never": cost([]), "ever": cost(leaves)}
    return Solution.posed(given, parts, values, work={"leaves": tree.size}, usual=_USUAL)


def _tops(node: Tree, leaves: Sequence[Path], path: Path = ()) -> list[int]:
    """The numbers of the fewest nodes that hold just these leaves."""
    if node.is_leaf:
        return [int(node.name)] if path in leaves else []
    below = [top for k in (0, 1) for top in _tops(node.children[k], leaves, (*path, k))]
    whole = below == [int(child.name) for child in node.children]
    return [int(node.name)] if whole else sorted(below)


def _gain(split: CountedSplit) -> Number:
    first = {"unweighted-mean": decrease_mistakes(split).get("unweighted-mean")}
    return replace(decrease_part("gain", split, first), conventions=["entropy", "gain"])


def _alpha(tree: Tree, step: Step) -> Number:
    saved = {link: link.leaf_risk - link.branch_risk for link in step.links}
    weakest = [link for link in step.links if link.strength == step.alpha]
    nodes = tree.branches().values()
    per_leaf = sorted(errors / link.leaves for link, errors in saved.items())
    mistakes = {
        "last-splits-only": min(link.strength for link in step.links if link.leaves == 2),
        "over-leaves": per_leaf[0],
        "own-split-only": min(n.errors - sum(c.errors for c in n.children) for n in nodes),
        "other-link": sorted({link.strength for link in step.links})[1:3],
        "other-link-over-leaves": per_leaf[1:3],
        "errors-left": [link.branch_risk for link in weakest],
        "node-errors": [link.leaf_risk for link in weakest],
        "smallest-leaf": min(leaf.errors for leaf in tree.leaves().values()),
        "not-divided": [saved[link] for link in weakest],
    }
    # No tree with splits to spare is first pruned at a large α.
    return Number("alpha", step.alpha, mistakes, 1, low=ratio(1, 2), high=max(9, 2 * step.alpha))
