"""Variable importance: add up the decreases at each predictor's splits, in a tree or a forest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, permutations
from math import fsum
from operator import attrgetter
from typing import Any

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Mistakes,
    Number,
    Option,
    Rounding,
    Settings,
    Solution,
    Stream,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.given_trees import Fork, as_fork, as_tree, below
from treedrill.problems.shared.hidden import draw_hidden, response_unit
from treedrill.problems.shared.hidden_ensembles import Grown, as_node, grow
from treedrill.problems.shared.tidy_classes import draw_tidy_classes, is_tidy
from treedrill.trees.criteria import impurity
from treedrill.trees.exact import Exact, exact, mean, ratio, rounded, total
from treedrill.trees.tree import Node

# A node's SSE alone, or its two class counts.
Contents = tuple[int, ...]
_ROWS = 60
_LEAST_LEAF = 8
_LEAST_DENOMINATOR = 34


class Level(BaseLevel, frozen=True):
    """`splits` is for a single tree; `forest` lists the splits of each tree of a forest."""

    splits: int
    forest: tuple[int, ...]
    asks: tuple[str, ...]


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
    node: Node
    costs: tuple[Exact, ...]

    @property
    def predictor(self) -> str:
        return self.node.rules[0].predictor

    @property
    def decrease(self) -> Exact:
        return self.costs[0] - self.costs[1] - self.costs[2]


Measure = Callable[[Step], Exact]
_DECREASE = attrgetter("decrease")


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, labelled = settings.level, settings.case == "classification"
    data = (
        draw_tidy_classes(rng, level.splits, _LEAST_LEAF) if labelled else draw_hidden(rng, _ROWS)
    )
    unit, x, y = response_unit(data.scenario), data.x, data.y
    require(labelled or 0.4 < unit < 1.5, "sums of squares of a handy size")

    def offer() -> list[int]:
        return rng.sample(range(len(x)), 2)

    def held(node: Grown) -> Contents:
        if labelled:
            events = sum(y[row] for row in node.rows)
            require(is_tidy(len(node.rows), events), "tidy impurities")
            return events, len(node.rows) - events
        return (round(unit**2 * fsum((y[row] - node.mean) ** 2 for row in node.rows)),)

    sizes = level.forest if settings.case == "forest" else (level.splits,)
    trees = [
        grow(x, y, [rng.integer(0, _ROWS - 1) for _ in y], splits, _LEAST_LEAF, offer)
        if len(sizes) > 1
        else grow(x, y, range(len(y)), splits, _LEAST_LEAF)
        for splits in sizes
    ]
    names, relation = [v.name for v in data.variables], below(settings.conventions)
    used = [names[node.predictor] for tree in trees for node in tree.walk() if node.children]
    require(len(used) == sum(sizes), "as many splits as on other versions")
    require(len(set(used)) == (3 if len(used) > 3 else 2), "predictors that share the splits")
    unsuited = {"erased": labelled, "ranking": len(set(used)) < 3}
    given = Given(
        data.scenario.story,
        "" if labelled else data.scenario.response.name,
        tuple(name for name in names if name in used),
        tuple(as_fork(as_node(t, data.variables, relation, lambda _: Rational(0))) for t in trees),
        tuple(tuple(map(held, tree.walk())) for tree in trees),
        rng.choice([name for name in names if used.count(name) > 1]),
        data.scenario.outcome.levels[:2] if labelled else (),
        draw_ask(settings, [ask for ask, barred in unsuited.items() if barred]),
    )
    if given.ask == "wrong-line":
        splits = [(step.tree, step.node.rules[0]) for step in _steps(given)]
        require(len(set(splits)) == len(splits), "splits that their rules tell apart")
    if settings.style == "free" or given.ask == "share":
        require(_results(given, _steps(given))["share"].q >= _LEAST_DENOMINATOR, "even work")
    return given


def _filled(node: Node, contents: Iterator[Contents]) -> Node:
    held = next(contents)
    children = tuple(_filled(child, contents) for child in node.children)
    if len(held) == 1:
        return replace(node, children=children, impurity=held[0], prediction=None)
    gini = impurity("gini", held)
    return replace(node, children=children, n=sum(held), counts=held, impurity=gini)


def _trees(given: Given) -> list[Node]:
    shapes = [as_tree(fork) for fork in given.trees]
    lengths = [len(contents) for contents in given.contents]
    require([2 * shape.size - 1 for shape in shapes] == lengths, "contents for every node")
    return [_filled(s, iter(held)) for s, held in zip(shapes, given.contents, strict=True)]


def _by_share(given: Given) -> bool:
    return bool(given.classes) and given.conventions.weights == "share"


def _steps(given: Given) -> list[Step]:
    rows = sum(given.contents[0][0]) if _by_share(given) else 1

    def cost(node: Node) -> Exact:
        return exact(node.impurity) * (ratio(node.n, rows) if given.classes else 1)

    return [
        Step(k, node, tuple(map(cost, (node, *node.children))))
        for k, tree in enumerate(_trees(given), 1)
        for node in tree.branches().values()
    ]


def solve(given: Given) -> Solution:
    steps, target, by_share = _steps(given), given.target, _by_share(given)
    roots = [next(some) for _, some in groupby(steps, attrgetter("tree"))]
    trees, count, places = [root.node for root in roots], len(roots), 3 if by_share else 1
    require(all(step.decrease > 0 for step in steps), "a decrease at every split")
    own = [step for step in steps if step.predictor == target]
    require(0 < len(own) < len(steps), "a predictor that has some of the splits")
    right = _results(given, steps)
    misread = {name: _results(given, steps, measure) for name, measure in _measures(given).items()}
    answer, others = right["importance"], right["others"]

    def part(name: str, first: Mistakes, places: int = places, **more: Any) -> Number:
        wrong = {mistake: results[name] for mistake, results in misread.items()}
        return Number(name, right[name], {**first, **wrong}, places, room=5, **more)

    def decreases(r: Rounding, splits: list[Step]) -> float:
        each = (r(s.costs[0], places) - fsum(r(c, places) for c in s.costs[1:]) for s in splits)
        return r(fsum(each) / count, places)

    def share(r: Rounding) -> float:
        found = decreases(r, own)
        return 100 * found / (found + decreases(r, [s for s in steps if s not in own]))

    singles, each = [step.decrease / count for step in own], 100 / (answer + others)
    totals = {
        "trees-not-averaged": answer * count,
        "divided-by-users": answer * count / len({step.tree for step in own}),
        "one-split-only": [*singles, *(step.decrease for step in own)],
        "splits-averaged": mean(step.decrease for step in own),
    }
    shares = {
        "share-of-root": 100 * answer / mean(root.costs[0] for root in roots),
        "share-of-splits": ratio(100 * len(own), len(steps)),
        "share-of-others": 100 * answer / others,
    }
    percent: dict[str, Any] = {"places": 1, "high": 100, "percent": True}
    after = {"importance": lambda found: 100 * found / (found + others)}
    parts: list[Number | Choice] = [
        part("importance", totals, weight=2, working=lambda r: decreases(r, own)),
        part(
            "share",
            shares | {"one-split-only": [single * each for single in singles]},
            working=share,
            follows=after,
            **percent,
        ),
    ]
    scores = _scores(given, steps)
    ranking = sorted(scores, key=scores.__getitem__, reverse=True)
    require(scores[ranking[0]] > scores[ranking[1]], "one predictor that matters most")
    # Between two predictors, the share already says which matters more.
    if len(scores) > 2:
        parts.append(Choice("top", [Option(p, p, p == ranking[0]) for p in scores], fixed=True))
    values: dict[str, object] = {
        "steps": steps,
        "scores": scores,
        "ranking": ranking,
        "results": right,
    }
    single = parts[given.ask == "share"]
    if given.ask == "ranking":
        single = _ranking(given, steps, ranking)
    elif given.ask == "erased":
        single, erased = _erased(own, count)
        parts, values = [single], values | erased
    elif given.ask == "wrong-line":
        adding = {("first", "later"): lambda first, later: (first + later) / count}
        dividing = {("importance", "others"): lambda own, rest: 100 * own / (own + rest)}
        lines = [
            part("first", {}),
            part("later", {}),
            Number("importance", answer, totals, places, follows=adding),
            part("others", {"trees-not-averaged": others * count}),
            Number("share", right["share"], shares, follows=dividing, **percent),
        ]
        single = wrong_line(given, lines)
    values["means"] = {name: score / count for name, score in scores.items()}
    values |= {
        "whole": total(scores.values()),
        "trees": trees,
        "places": places,
        "by_share": by_share,
    }
    conventions = ["gini"] if given.classes else []
    return Solution(parts, single, values, conventions, {"splits": len(steps)})


def _measures(given: Given) -> dict[str, Measure]:
    """What a student may take for a split's decrease."""

    def unweighted(step: Step) -> Exact:
        return step.costs[0] * (
            1 - mean(c.impurity for c in step.node.children) / step.node.impurity
        )

    rows = sum(given.contents[0][0])
    sized: dict[str, Measure] = {
        "node-size-ignored": lambda step: step.decrease * rows / step.node.n,
        "children-averaged": unweighted,
    }
    return (sized if given.classes else {}) | {
        "remainders-added": lambda step: step.costs[0] - step.decrease,
        "one-child-subtracted": lambda step: step.costs[0] - step.costs[1],
        "parents-added": lambda step: step.costs[0],
    }


def _scores(given: Given, steps: list[Step], measure: Measure = _DECREASE) -> dict[str, Exact]:
    """Each predictor's total over all the trees."""
    return {p: total(measure(s) for s in steps if s.predictor == p) for p in given.predictors}


def _results(given: Given, steps: list[Step], measure: Measure = _DECREASE) -> dict[str, Exact]:
    scores, count = _scores(given, steps, measure), len(given.trees)
    own, whole = scores[given.target], total(scores.values())
    first = measure(next(step for step in steps if step.predictor == given.target))
    found = {"first": first, "later": own - first, "importance": own / count}
    return found | {"others": (whole - own) / count, "share": 100 * own / (whole or 1)}


def _ranking(given: Given, steps: list[Step], ranking: list[str]) -> Choice:
    scores = [_scores(given, steps)[name] for name in ranking]
    require(all(a > 1.03 * b for a, b in pairwise(scores)), "importances that differ clearly")
    orders: dict[tuple[str, ...], str | None] = {tuple(ranking): None}
    for name, measure in ({"splits-counted": lambda _: 1} | _measures(given)).items():
        found = _scores(given, steps, measure)
        if len(set(found.values())) == len(found):
            orders.setdefault(tuple(sorted(found, key=found.__getitem__, reverse=True)), name)
    orders.setdefault(tuple(ranking[::-1]), "order-reversed")
    orders |= {order: None for order in permutations(ranking) if order not in orders}
    return Choice(
        "ranking", [Option(">".join(o), o, [*o] == ranking, m) for o, m in orders.items()]
    )


def _erased(own: list[Step], trees: int) -> tuple[Number, dict[str, object]]:
    """The SSE of the last leaf that hangs from a split on the predictor."""
    leaves = [(s, side) for s in own for side in (0, 1) if s.node.children[side].is_leaf]
    whole = total(step.decrease for step in own)
    require(leaves and not own[0].node.counts, "a leaf of a regression tree to erase")
    require(rounded(whole / trees, 1) == whole / trees, "an importance that ends")
    step, side = leaves[-1]
    lost, sibling = step.costs[1 + side], step.costs[2 - side]
    wrong = {
        "not-multiplied-back": lost + whole - whole / trees,
        "decrease-for-leaf": step.decrease,
        "sibling-forgotten": lost + sibling,
        "other-splits-ignored": lost + step.decrease - whole,
        "decrease-forgotten": lost + step.decrease,
    }
    rest = [each.decrease for each in own if each is not step]
    values = {"erased": step.node.children[side], "split": step, "sibling": sibling, "rest": rest}
    return Number("erased", lost, wrong, places=0, room=6), values
