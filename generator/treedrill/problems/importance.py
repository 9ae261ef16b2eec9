"""Variable importance: add up the decreases at each predictor's splits, in a tree or a forest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, permutations
from math import fsum
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.problems.shared.given_trees import Fork, as_tree, below
from treedrill.problems.shared.hidden import Fit, Points, draw_hidden, grow, response_unit, sse
from treedrill.problems.shared.hidden_ensembles import bootstrap, printed
from treedrill.problems.shared.tidy_classes import draw_tidy_classes
from treedrill.trees.criteria import impurity
from treedrill.trees.exact import Exact, exact, mean, ratio, rounded, total
from treedrill.trees.tree import Tree

# A node's SSE alone, or its two class counts.
Contents = tuple[int, ...]
_ROWS = 60
_LEAST_LEAF = 8
_LEAST_DENOMINATOR = 34
# The most that one split on the predictor removes, as a multiple of the least.
_MOST_UNEVEN = 5
_PERCENT: dict[str, Any] = {"places": 1, "high": 100, "percent": True}
# The mistakes that can be made once the decreases are known.
_IN_ADDING = ("trees-not-averaged", "divided-by-users", "one-split-only", "splits-averaged")


class Level(BaseLevel, frozen=True):
    """`splits` is for a single tree; `forest` lists the splits of each tree of a forest."""

    splits: int
    forest: tuple[int, ...]


class Given(Givens, frozen=True):
    """`contents[tree]` lists a node, then its left subtree, then its right."""

    story: str
    response: str
    predictors: tuple[str, ...]
    trees: tuple[Fork, ...]
    contents: tuple[tuple[Contents, ...], ...]
    target: str
    classes: tuple[str, ...] = ()
    ask: str = "importance"


@dataclass(frozen=True)
class Step:
    """One split of tree number `tree`, with the cost of its node and then of each child."""

    tree: int
    node: Tree
    predictor: str
    costs: tuple[Exact, ...]
    decrease: Exact


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, labelled = settings.level, settings.case == "classification"
    ask = settings.ask(usual=["share"])
    forest, relation = settings.case == "forest", below(settings.conventions)
    sizes = level.forest if forest else (level.splits,)
    data = draw_tidy_classes(rng, sizes[0], _LEAST_LEAF) if labelled else draw_hidden(rng, _ROWS)
    unit, names = response_unit(data.scenario), [v.name for v in data.variables]
    require(labelled or 0.4 < unit < 1.5, "sums of squares of a handy size")
    offer = (lambda: rng.sample(range(len(names)), 2)) if forest else None
    fits = {}
    for splits in sizes:
        sample = bootstrap(rng, data) if forest else data
        fits[grow(sample, leaves=splits + 1, min_leaf=_LEAST_LEAF, offer=offer)] = sample
    used = [names[node.predictor] for fit in fits for node in fit.splits()]
    require(len(used) == sum(sizes), "as many splits as on other versions")
    wanted = 3 if len(used) > 3 or ask == "ranking" else 2
    require(len(set(used)) == wanted, "predictors that share the splits")

    def held(fit: Fit, sample: Points) -> Contents:
        return fit.counts if labelled else (round(unit**2 * sse(sample, fit)),)

    given = Given(
        data.scenario.opening(labelled),
        "" if labelled else data.scenario.response.name,
        tuple(name for name in names if name in used),
        tuple(printed(data, fit, relation) for fit in fits),
        tuple(tuple(held(node, sample) for node in fit.walk()) for fit, sample in fits.items()),
        rng.choice([name for name in names if used.count(name) > 1] or used),
        data.scenario.outcome.levels[:2] if labelled else (),
        ask,
    )
    steps = _steps(given)
    if ask in ("wrong-line", "pruned"):
        rules = {(step.tree, step.node.rules[0]) for step in steps}
        require(len(rules) == len(used), "splits that their rules tell apart")
    if ask == "pruned":
        part = _pruned(given, steps, {})
        require(abs(part.mistakes["splits-below-kept"] - part.answer) > 1, "a branch that matters")
        require(part.answer.q >= _LEAST_DENOMINATOR, "even work")
    if ask == "importance":
        own = [step.decrease for step in steps if step.predictor == given.target]
        require(max(own) < _MOST_UNEVEN * min(own), "splits that all count")
    if settings.style == "free" or ask == "share":
        share = _results(given, steps)["share"]
        require(share.q >= _LEAST_DENOMINATOR, "even work")
        if settings.style == "free" and len(given.predictors) > 2 and ask != "erased":
            require(share < 50, "a share that leaves open which predictor matters most")
    return given


def _filled(node: Tree, contents: Iterator[Contents]) -> Tree:
    held = next(contents)
    children = tuple(_filled(child, contents) for child in node.children)
    if len(held) == 1:
        return Tree(node.rules, children, impurity=exact(held[0]))
    return Tree(node.rules, children, n=sum(held), counts=held, impurity=impurity("gini", held))


def _steps(given: Given) -> list[Step]:
    shapes, steps = list(map(as_tree, given.trees)), []
    lengths = list(map(len, given.contents))
    require([2 * shape.size - 1 for shape in shapes] == lengths, "contents for every node")
    rows = sum(given.contents[0][0]) if _by_share(given) else 1
    for k, (shape, held) in enumerate(zip(shapes, given.contents, strict=True), 1):
        for node in _filled(shape, iter(held)).branches().values():
            family = (node, *node.children)
            a, b, c = (n.impurity * ratio(n.n, rows) if n.counts else n.impurity for n in family)
            steps.append(Step(k, node, node.rules[0].predictor, (a, b, c), a - b - c))
    return steps


def _scores(given: Given, steps: list[Step]) -> dict[str, Exact]:
    """Each predictor's total over all the trees."""
    return {p: total(s.decrease for s in steps if s.predictor == p) for p in given.predictors}


def _results(given: Given, steps: list[Step]) -> dict[str, Exact]:
    own = [step.decrease for step in steps if step.predictor == given.target]
    mine, whole, count = total(own), total(step.decrease for step in steps), len(given.trees)
    found = {"first": own[0], "later": mine - own[0], "importance": mine / count}
    return found | {"others": (whole - mine) / count, "share": 100 * mine / (whole or 1)}


def _misread(given: Given, steps: list[Step]) -> dict[str, list[Step]]:
    """The splits, with what a student may take for their decreases."""
    found: dict[str, list[Step]] = {}
    for step in steps:
        node, (cost, left, _), wrong = step.node, step.costs, {}
        if given.classes:
            kept = mean(child.impurity for child in node.children) / node.impurity
            wrong["node-size-ignored"] = step.decrease * steps[0].node.n / node.n
            wrong["children-averaged"] = cost * (1 - kept)
            errors = min(node.counts) - sum(min(child.counts) for child in node.children)
            wrong["error-for-gini"] = ratio(errors, steps[0].node.n if _by_share(given) else 1)
        wrong |= {"remainders-added": cost - step.decrease, "one-child-subtracted": cost - left}
        for name, value in (wrong | {"parents-added": cost}).items():
            found.setdefault(name, []).append(replace(step, decrease=value))
    return found


def _by_share(given: Given) -> bool:
    return bool(given.classes) and given.conventions.weights == "share"


def _numbers(given: Given, steps: list[Step]) -> dict[str, Number]:
    """Each of the results, as a part."""
    own, rest = ([s for s in steps if (s.predictor == given.target) == b] for b in (True, False))
    require(own and rest, "a predictor that has some of the splits")
    right, count, places = _results(given, steps), len(given.trees), 3 if _by_share(given) else 1
    answer, others = right["importance"], right["others"]

    def part(name: str, first: Mistakes, last: Mistakes, **more: Any) -> Number:
        def wrong() -> Mistakes:
            misread = _misread(given, steps).items()
            return {**first, **{m: _results(given, each)[name] for m, each in misread}, **last}

        return Number(name, right[name], Later(wrong), room=5, **{"places": places, **more})

    def decreases(r: Rounding, splits: list[Step]) -> float:
        each = (r(s.costs[0], places) - fsum(r(c, places) for c in s.costs[1:]) for s in splits)
        return r(fsum(each) / count, places)

    def share(r: Rounding) -> float:
        found = decreases(r, own)
        return 100 * found / (found + decreases(r, rest))

    each_split = [step.decrease / count for step in own]
    miscounted = {
        "one-split-only": each_split,
        "split-missed": [answer - missed for missed in each_split[1:]],
        "other-split-counted": [answer + step.decrease / count for step in rest],
    }
    # Where costs are shares, it is likelier that a node's size is ignored.
    likeliest: Mistakes = {} if _by_share(given) else {"one-split-only": each_split}
    if count > 1:
        users = sorted({step.tree for step in own})
        likeliest = {
            "trees-not-averaged": answer * count,
            "divided-by-users": answer * count / len(users),
            "one-tree-only": [total(s.decrease for s in own if s.tree == tree) for tree in users],
        }
    averaged = miscounted | {"splits-averaged": mean(step.decrease for step in own)}
    roots = {step.tree: step.costs[0] for step in reversed(steps)}
    divisors = {
        "share-of-root": 100 * answer / mean(roots.values()),
        "share-of-splits": ratio(100 * len(own), len(steps)),
        "share-of-others": 100 * answer / others,
    }
    shares = carried(miscounted, lambda found: 100 * found / (answer + others))
    after = {"importance": lambda found: 100 * found / (found + others)}
    parts = [
        part("first", {}, {}),
        part("later", {}, {}),
        part("importance", likeliest, averaged, weight=2, working=lambda r: decreases(r, own)),
        part("others", {"trees-not-averaged": others * count}, {}),
        part("share", divisors, shares, working=share, follows=after, **_PERCENT),
    ]
    return {each.name: each for each in parts}


def solve(given: Given) -> Solution:
    steps, count = _steps(given), len(given.trees)
    require(all(step.decrease > 0 for step in steps), "a decrease at every split")
    numbers, scores = _numbers(given, steps), _scores(given, steps)
    own, ranking = [step for step in steps if step.predictor == given.target], _ranked(scores)
    require(scores[ranking[0]] > scores[ranking[1]], "one predictor that matters most")
    roots = {step.tree: step.node for step in reversed(steps)}
    values: dict[str, Any] = {"steps": steps, "own": own, "ranking": ranking, "scores": scores}
    values |= {"trees": [roots[k] for k in sorted(roots)], "whole": total(scores.values())}
    values |= {"results": _results(given, steps), "by_share": _by_share(given)}
    values["means"] = {name: score / count for name, score in scores.items()}
    parts: Builders = {
        **numbers,
        "top": Choice.of("top", scores, ranking[0], fixed=True),
        "erased": lambda: _erased(own, count, values),
        "pruned": lambda: _pruned(given, steps, values),
    }
    # Between two predictors, the share already says which matters more.
    usual = ["importance", "share", "top"] if len(scores) > 2 else ["importance", "share"]
    if given.ask == "erased":
        usual = []

    def colleague() -> list[Number]:
        first, later, importance, others, share = numbers.values()
        adding = {("first", "later"): lambda first, later: (first + later) / count}
        dividing = {("importance", "others"): lambda own, rest: 100 * own / (own + rest)}
        sums = {m: value for m, value in importance.mistakes.items() if m in _IN_ADDING}
        divisors = {m: value for m, value in share.mistakes.items() if m.startswith("share-of")}
        importance = replace(importance, mistakes=sums, follows=adding)
        share = replace(share, mistakes=divisors, follows=dividing)
        return [first, later, importance, others, share]

    conventions, work = ["gini"] if given.classes else [], {"splits": len(steps)}
    alone = {"ranking": lambda: _ranking(given, steps, scores)}
    return Solution.posed(
        given, parts, values, conventions, work, usual=usual, alone=alone, lines=colleague
    )


def _ranked(scores: Mapping[str, Exact]) -> tuple[str, ...]:
    return tuple(sorted(scores, key=scores.__getitem__, reverse=True))


def _ranking(given: Given, steps: list[Step], scores: dict[str, Exact]) -> Choice:
    key = _ranked(scores)
    require(all(scores[a] > 1.03 * scores[b] for a, b in pairwise(key)), "a clear ranking")
    each = {p: [step.decrease for step in steps if step.predictor == p] for p in key}
    ways: dict[str, Any] = {"splits-counted": len, "largest-split": max, "splits-averaged": mean}
    wrong = {"highest-split": {p: max(s.costs[0] for s in steps if s.predictor == p) for p in key}}
    wrong |= {name: {p: way(each[p]) for p in key} for name, way in ways.items()}
    wrong |= {name: _scores(given, found) for name, found in _misread(given, steps).items()}
    orders: dict[tuple[str, ...], str | None] = {key: None}
    for name, found in wrong.items():
        if len(set(found.values())) == len(found):
            orders.setdefault(_ranked(found), name)
    orders.setdefault(key[::-1], "order-reversed")
    every = dict.fromkeys([*orders, *permutations(key)])
    return Choice.of("ranking", every, key, orders.get, ">".join)


def _erased(own: list[Step], trees: int, values: dict[str, Any]) -> Number:
    """The SSE of the last leaf that hangs from a split on the predictor."""
    leaves = [(s, side) for s in own for side in (0, 1) if s.node.children[side].is_leaf]
    whole = total(step.decrease for step in own)
    require(leaves and not own[0].node.counts, "a leaf of a regression tree to erase")
    require(rounded(whole / trees, 2) == whole / trees, "an importance that ends")
    step, side = leaves[-1]
    lost, sibling = step.costs[1 + side], step.costs[2 - side]
    rest = [each.decrease for each in own if each is not step]
    wrong = {
        "not-multiplied-back": lost + whole - whole / trees,
        "other-splits-ignored": lost - total(rest) if lost > total(rest) else None,
        "decrease-for-leaf": step.decrease,
        "sibling-forgotten": lost + sibling,
        "decrease-forgotten": lost + step.decrease,
        "split-missed": [lost - decrease for decrease in rest],
        "sibling-alike": sibling,
    }
    values |= {"erased": step.node.children[side], "split": step, "sibling": sibling, "rest": rest}
    # A leaf with more SSE than its parent could be ruled out at sight.
    return Number("erased", lost, wrong, places=0, high=step.costs[0], room=6)


def _pruned(given: Given, steps: list[Step], values: dict[str, Any]) -> Number:
    """The predictor's share, once the last node with two splits or more is made a leaf."""
    able = [k for k, step in enumerate(steps) if step.node.size > 2]
    require(len(given.trees) == 1 and len(able) > 1, "one tree, with a branch to prune")
    start, end = able[-1], able[-1] + steps[able[-1]].node.size - 1
    kept = steps[:start] + steps[end:]
    share, before = _numbers(given, kept)["share"], _results(given, steps)
    left = _results(given, kept)["importance"]
    wrong = {
        "splits-below-kept": _results(given, steps[:start] + steps[start + 1 :])["share"],
        "old-total": 100 * left / (before["importance"] + before["others"]),
        "old-share": before["share"],
    }
    values |= {"lost": steps[start:end], "left": left, "kept": total(s.decrease for s in kept)}
    return replace(share, name="pruned", weight=2, mistakes={**wrong, **share.mistakes}, follows={})
