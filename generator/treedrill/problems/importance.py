"""Variable importance: add up the decreases at each predictor's splits, in a tree or a forest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Number,
    Option,
    Redraw,
    Rounding,
    Settings,
    Solution,
    Stream,
    named,
    pick_scenario,
    require,
)
from treedrill.problems.shared.given_trees import Fork, as_fork, as_tree, below, random_tree
from treedrill.trees.criteria import impurity
from treedrill.trees.ensembles import importance
from treedrill.trees.exact import Exact, highest, mean, ratio, total
from treedrill.trees.pruning import Cost, leaf_risk
from treedrill.trees.tree import Node

# A node's SSE alone, or its two class counts.
Contents = tuple[int, ...]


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
    """One split of tree number `tree`, with the cost of its node and of each child."""

    tree: int
    node: Node
    before: Exact
    after: tuple[Exact, ...]

    @property
    def predictor(self) -> str:
        return self.node.rules[0].predictor

    @property
    def decrease(self) -> Exact:
        return self.before - total(self.after)


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, labelled = settings.level, settings.case == "classification"
    scenario, variables = pick_scenario(rng, 3)
    whole = {v.name: [v.value(place) for place in range(v.size)] for v in variables}
    sizes = level.forest if settings.case == "forest" else (level.splits,)
    trees, contents = [], []
    base = rng.integer(30, 80) * 10
    for splits in sizes:
        names = rng.sample(whole, 3 if splits > 3 else 2)
        cell = {name: whole[name] for name in names}
        trees.append(random_tree(rng, cell, splits + 1, 3, [below(settings.conventions)])[0])
        events = rng.integer(6, 14) * 5
        root = (events, 100 - events) if labelled else (base + 5 * rng.integer(-8, 8),)
        contents.append(tuple(_contents(rng, trees[-1], root)))
    used = [[node.rules[0].predictor for node in tree.branches().values()] for tree in trees]
    every = [name for names in used for name in names]
    targets = [name for name in whole if every.count(name) > 1]
    if len(trees) > 2:
        targets = [name for name in targets if any(name not in names for names in used)]
    require(targets, "a predictor with several splits")
    require(len(trees) == 1 or len(set(every)) == 3, "a forest that uses every predictor")
    given = Given(
        scenario.story,
        "" if labelled else scenario.response.name,
        tuple(name for name in whole if name in every),
        tuple(map(as_fork, trees)),
        tuple(contents),
        rng.choice(targets),
        scenario.outcome.levels[:2] if labelled else (),
        settings.steady("ask").choice(level.asks),
    )
    if settings.style == "free" or given.ask == "share":
        scores = importance(_trees(given), "impurity" if labelled else "sse")
        share = 100 * scores[given.target] / total(scores.values())
        require(share.q >= 34, "even work")
        # The predictor that is asked about has several splits, and would otherwise mostly win.
        leads = scores[given.target] == max(scores.values())
        wanted = settings.steady("leads").chance(1 / 3)
        unasked = settings.style == "choice" or len(scores) < 3
        require(unasked or leads == wanted, "a winner that cannot be guessed")
    return given


def _contents(rng: Stream, node: Node, held: Contents) -> Iterator[Contents]:
    yield held
    if node.children:
        sizes = [child.size for child in node.children]
        shares = (_counts if len(held) == 2 else _errors)(rng, held, sizes)
        for child, share in zip(node.children, shares, strict=True):
            yield from _contents(rng, child, share)


def _errors(rng: Stream, held: Contents, leaves: list[int]) -> list[Contents]:
    rest = held[0] * rng.integer(55, 88) // 100
    left = rest * (100 * leaves[0] // sum(leaves) + rng.integer(-12, 12)) // 100
    return [(left,), (rest - left,)]


def _counts(rng: Stream, held: Contents, leaves: list[int]) -> list[Contents]:
    """Children of a round size, in which n × Gini = 2ab/n has at most one decimal."""
    (a, b), rows = held, sum(held)
    sizes = range(10 * leaves[0], rows - 10 * leaves[1] + 1, 5)
    for _ in range(40):
        size = rng.choice(sizes)
        left = rng.integer(max(0, size - b), min(a, size))
        pairs = [(left, size - left), (a - left, b - size + left)]
        tidy = all(
            20 * c * d % (c + d) == 0 and min(c, d) >= 3 * least - 2
            for (c, d), least in zip(pairs, leaves, strict=True)
        )
        if tidy and 0.15 <= abs(left / size - (a - left) / (rows - size)) <= 0.6:
            return list(pairs)
    raise Redraw("tidy impurities")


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


def solve(given: Given) -> Solution:
    trees = _trees(given)
    cost: Cost = "impurity" if given.classes else "sse"
    scale = trees[0].n if given.classes and given.conventions.weights == "counts" else 1
    steps = [
        Step(k, node, before, tuple(after))
        for k, tree in enumerate(trees, 1)
        for node in tree.branches().values()
        for before, *after in [[scale * leaf_risk(tree, n, cost) for n in (node, *node.children)]]
    ]
    require(all(step.decrease > 0 for step in steps), "a decrease at every split")
    scores = {name: scale * score for name, score in importance(trees, cost).items()}
    require(given.target in scores, "a predictor that is used")
    top, *tied = (list(scores)[place] for place in highest(scores.values()))
    require(not tied, "one predictor that matters most")
    answer, whole = scores[given.target], total(scores.values())
    own = [step for step in steps if step.predictor == given.target]

    measures: dict[str, Callable[[Step], Exact]] = {
        "remainders-added": lambda step: total(step.after),
        "one-child-subtracted": lambda step: step.before - step.after[0],
        "parents-added": lambda step: step.before,
    }
    if given.classes:
        measures = {
            "node-size-ignored": lambda step: step.decrease * trees[0].n / step.node.n,
            "children-averaged": lambda step: step.before * _unweighted(step.node),
        } | measures
    wrong = {name: total(map(measure, own)) / len(trees) for name, measure in measures.items()}
    shares = {
        name: 100 * total(map(measure, own)) / (total(map(measure, steps)) or 1)
        for name, measure in measures.items()
    }
    singles = [step.decrease / len(trees) for step in own]
    several = {
        "divided-by-users": answer * len(trees) / len({step.tree for step in own}),
        "trees-not-averaged": answer * len(trees),
        "one-split-only": singles,
        "splits-averaged": mean(step.decrease for step in own),
        "half-gini": answer / 2 if given.classes else None,
        "all-predictors": whole,
    }
    roots = mean(step.before for step in steps if any(step.node is tree for tree in trees))
    percents = {
        "share-of-root": 100 * answer / roots,
        "share-of-splits": ratio(100 * len(own), len(steps)),
        "one-split-only": [100 * single / whole for single in singles],
    }
    places = 3 if given.classes and scale == 1 else 1

    def decreases(r: Rounding, splits: list[Step]) -> float:
        each = (r(s.before, places) - sum(r(cost, places) for cost in s.after) for s in splits)
        return r(sum(each) / len(trees), places)

    def share(r: Rounding) -> float:
        target = decreases(r, own)
        return 100 * target / (target + decreases(r, [s for s in steps if s not in own]))

    parts: list[Number | Choice] = [
        Number(
            "importance",
            answer,
            wrong | several if given.classes else several | wrong,
            places,
            weight=2,
            room=5,
            working=lambda r: decreases(r, own),
        ),
        Number(
            "share",
            100 * answer / whole,
            percents | shares,
            1,
            high=100,
            percent=True,
            room=5,
            working=share,
        ),
    ]
    # Between two predictors, the share already says which matters more.
    if len(given.predictors) > 2:
        options = [Option(name, name, name == top) for name in given.predictors]
        parts.append(Choice("top", options, fixed=True))
    shown = [replace(tree, name=f"Tree {k}" * (len(trees) > 1)) for k, tree in enumerate(trees, 1)]
    values = {"trees": shown, "steps": steps, "scores": scores, "whole": whole, "top": top}
    leaves = [[scale * leaf_risk(t, n, cost) for n in t.leaves().values()] for t in trees]
    values |= {"scale": scale, "places": places, "leaves": leaves}
    values["roots"] = [scale * leaf_risk(tree, tree, cost) for tree in trees]
    return Solution(
        parts,
        named(parts, given.ask),
        values,
        conventions=["gini"] if given.classes else [],
        work={"splits": len(steps)} if len(trees) == 1 else {"splits in a forest": len(steps)},
    )


def _unweighted(node: Node) -> Exact:
    """The share of its impurity that a split seems to remove, if its children count equally."""
    return 1 - mean(child.impurity for child in node.children) / node.impurity
