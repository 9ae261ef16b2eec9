"""Variable importance: add up the decreases at each predictor's splits, in a tree or a forest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from math import fsum
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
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
    require(len(set(used)) == (3 if len(used) > 3 else 2), "predictors that share the splits")

    def held(fit: Fit, sample: Points) -> Contents:
        return fit.counts if labelled else (round(unit**2 * sse(sample, fit)),)

    unsuited = {"erased": labelled, "ranking": len(set(used)) < 3}
    given = Given(
        data.scenario.story,
        "" if labelled else data.scenario.response.name,
        tuple(name for name in names if name in used),
        tuple(printed(data, fit, relation) for fit in fits),
        tuple(tuple(held(node, sample) for node in fit.walk()) for fit, sample in fits.items()),
        rng.choice([name for name in names if used.count(name) > 1]),
        data.scenario.outcome.levels[:2] if labelled else (),
        settings.ask([ask for ask, barred in unsuited.items() if barred]),
    )
    if given.ask == "wrong-line":
        rules = {(step.tree, step.node.rules[0]) for step in _steps(given)}
        require(len(rules) == len(used), "splits that their rules tell apart")
    if settings.style == "free" or given.ask == "share":
        share = _results(given, [(s.predictor, s.decrease) for s in _steps(given)])["share"]
        require(share.q >= _LEAST_DENOMINATOR, "even work")
        if settings.style == "free" and len(given.predictors) > 2 and given.ask != "erased":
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
    rows = sum(given.contents[0][0]) if given.conventions.weights == "share" else 1
    for k, (shape, held) in enumerate(zip(shapes, given.contents, strict=True), 1):
        for node in _filled(shape, iter(held)).branches().values():
            family = (node, *node.children)
            a, b, c = (n.impurity * ratio(n.n, rows) if n.counts else n.impurity for n in family)
            steps.append(Step(k, node, node.rules[0].predictor, (a, b, c), a - b - c))
    return steps


# For each split, the predictor that it is credited to and how much.
Credits = Sequence[tuple[str, Exact]]


def _scores(given: Given, credits: Credits) -> dict[str, Exact]:
    """Each predictor's total over all the trees."""
    return {p: total(value for name, value in credits if name == p) for p in given.predictors}


def _results(given: Given, credits: Credits) -> dict[str, Exact]:
    own = [value for name, value in credits if name == given.target]
    mine, whole, count = total(own), total(value for _, value in credits), len(given.trees)
    found = {"first": own[0], "later": mine - own[0], "importance": mine / count}
    return found | {"others": (whole - mine) / count, "share": 100 * mine / (whole or 1)}


def _misread(given: Given, steps: list[Step]) -> dict[str, Credits]:
    """What a student may take for the splits' decreases."""
    found: dict[str, list[tuple[str, Exact]]] = {}
    for step in steps:
        node, (cost, left, _), wrong = step.node, step.costs, {}
        if given.classes:
            kept = mean(child.impurity for child in node.children) / node.impurity
            wrong["node-size-ignored"] = step.decrease * steps[0].node.n / node.n
            wrong["children-averaged"] = cost * (1 - kept)
        wrong |= {"remainders-added": cost - step.decrease, "one-child-subtracted": cost - left}
        for name, value in (wrong | {"parents-added": cost}).items():
            found.setdefault(name, []).append((step.predictor, value))
    return dict(found)


def solve(given: Given) -> Solution:
    steps, target, count = _steps(given), given.target, len(given.trees)
    by_share = bool(given.classes) and given.conventions.weights == "share"
    roots = {step.tree: step for step in reversed(steps)}
    require(all(step.decrease > 0 for step in steps), "a decrease at every split")
    own, rest = ([s for s in steps if (s.predictor == target) == mine] for mine in (True, False))
    require(own and rest, "a predictor that has some of the splits")
    credits, places = [(step.predictor, step.decrease) for step in steps], 3 if by_share else 1
    right, scores = _results(given, credits), _scores(given, credits)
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

    miscounted = {
        "one-split-only": [step.decrease / count for step in own],
        "split-missed": [answer - step.decrease / count for step in own[1:]],
        "other-split-counted": [answer + step.decrease / count for step in rest],
    }
    totals: dict[str, Any] = {
        "trees-not-averaged": answer * count,
        "divided-by-users": answer * count / len({step.tree for step in own}),
    }
    in_trees = [total(step.decrease for step in own if step.tree == tree) for tree in roots]
    totals["one-tree-only"] = [each for each in in_trees if each]
    # In one regression tree, the likeliest mistake is to stop at the first split.
    totals |= {} if given.classes else {"one-split-only": miscounted["one-split-only"]}
    averaged = miscounted | {"splits-averaged": mean(step.decrease for step in own)}
    shares = {"share-of-root": 100 * answer / mean(root.costs[0] for root in roots.values())}
    shares["share-of-splits"] = ratio(100 * len(own), len(steps))
    ratios = {m: [100 * v / (answer + others) for v in each] for m, each in miscounted.items()}
    ratios["share-of-others"] = [100 * answer / others]
    percent: dict[str, Any] = {"places": 1, "high": 100, "percent": True}
    after = {"importance": lambda found: 100 * found / (found + others)}
    parts: list[Number | Choice] = [
        part("importance", totals, averaged, weight=2, working=lambda r: decreases(r, own)),
        part("share", shares, ratios, working=share, follows=after, **percent),
    ]
    ranking = _ranked(scores)
    require(scores[ranking[0]] > scores[ranking[1]], "one predictor that matters most")
    # Between two predictors, the share already says which matters more.
    if len(scores) > 2:
        parts.append(Choice.of("top", scores, ranking[0], fixed=True))
    values: dict[str, object] = {"steps": steps, "own": own, "ranking": ranking, "results": right}
    if given.ask == "erased":
        leaf, erased = _erased(own, count)
        parts, values = [leaf], values | erased

    def colleague() -> list[Number]:
        adding = {("first", "later"): lambda first, later: (first + later) / count}
        dividing = {("importance", "others"): lambda own, rest: 100 * own / (own + rest)}
        divisors = shares | {"share-of-others": ratios["share-of-others"]}
        only = {name: averaged[name] for name in ("one-split-only", "splits-averaged")}
        return [
            part("first", {}, {}),
            part("later", {}, {}),
            Number("importance", answer, totals | only, places, follows=adding),
            part("others", {"trees-not-averaged": others * count}, {}),
            Number("share", right["share"], divisors, follows=dividing, **percent),
        ]

    values |= {"scores": scores, "means": {name: score / count for name, score in scores.items()}}
    values |= {"whole": total(scores.values()), "places": places, "by_share": by_share}
    values |= {"trees": [roots[k].node for k in sorted(roots)], "count": count}
    conventions = ["gini"] if given.classes else []
    work, alone = {"splits": len(steps)}, {"ranking": lambda: _ranking(given, steps, scores)}
    return Solution.posed(given, parts, values, conventions, work, alone=alone, lines=colleague)


def _ranked(scores: Mapping[str, Exact]) -> tuple[str, ...]:
    return tuple(sorted(scores, key=scores.__getitem__, reverse=True))


def _ranking(given: Given, steps: list[Step], scores: dict[str, Exact]) -> Choice:
    key = _ranked(scores)
    require(all(scores[a] > 1.03 * scores[b] for a, b in pairwise(key)), "a clear ranking")
    each = {p: [step.decrease for step in steps if step.predictor == p] for p in key}
    ways: dict[str, Any] = {"splits-counted": len, "largest-split": max, "splits-averaged": mean}
    wrong = {name: {p: way(each[p]) for p in key} for name, way in ways.items()}
    wrong["highest-split"] = {p: max(s.costs[0] for s in steps if s.predictor == p) for p in key}
    wrong |= {name: _scores(given, found) for name, found in _misread(given, steps).items()}
    orders: dict[tuple[str, ...], str | None] = {key: None}
    for name, found in wrong.items():
        if len(set(found.values())) == len(found):
            orders.setdefault(_ranked(found), name)
    orders.setdefault(key[::-1], "order-reversed")
    every = dict.fromkeys([*orders, *permutations(key)])
    return Choice.of("ranking", every, key, orders.get, ">".join)


def _erased(own: list[Step], trees: int) -> tuple[Number, dict[str, object]]:
    """The SSE of the last leaf that hangs from a split on the predictor."""
    leaves = [(s, side) for s in own for side in (0, 1) if s.node.children[side].is_leaf]
    whole = total(step.decrease for step in own)
    require(leaves and not own[0].node.counts, "a leaf of a regression tree to erase")
    require(rounded(whole / trees, 2) == whole / trees, "an importance that ends")
    step, side = leaves[-1]
    lost, sibling = step.costs[1 + side], step.costs[2 - side]
    wrong = {
        "not-multiplied-back": lost + whole - whole / trees,
        "decrease-for-leaf": step.decrease,
        "sibling-forgotten": lost + sibling,
        "other-splits-ignored": lost + step.decrease - whole,
        "decrease-forgotten": lost + step.decrease,
        "other-splits-added": lost - 2 * (whole - step.decrease),
        "split-missed": [lost - each.decrease for each in own if each is not step],
        "sibling-alike": sibling,
    }
    rest = [each.decrease for each in own if each is not step]
    values = {"erased": step.node.children[side], "split": step, "sibling": sibling, "rest": rest}
    return Number("erased", lost, wrong, places=0, room=6), values
