"""A small classification tree, grown on hidden rows, and its error on new rows that are shown."""

from dataclasses import replace

from msgspec import structs

from treedrill.authoring import Column, Data, Later, Mistakes, Number, Sample, Stream, require
from treedrill.authoring.samples import column
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import Fork, as_tree, below, sides_swapped, with_leaves
from treedrill.problems.shared.hidden import draw_hidden, grow, leaves_of
from treedrill.problems.shared.hidden_ensembles import printed
from treedrill.problems.shared.impurities import pooled
from treedrill.trees.exact import Exact, ratio
from treedrill.trees.tree import Tree

_TRAINING = 60


class HeldOut(Data, frozen=True):
    """`counts` holds each leaf's training rows in the two `classes`, from left to right."""

    tree: Fork
    counts: tuple[tuple[int, int], ...]
    classes: tuple[str, str]
    test: Sample


def draw_held_out(rng: Stream, leaves: int, rows: int, conventions: Conventions) -> HeldOut:
    data = draw_hidden(rng, _TRAINING + rows, rng.integer(26, 38), noise=2)
    fit = grow(data, data.rows(range(_TRAINING)), leaves=leaves, min_leaf=8)
    counts = tuple(leaf.counts for leaf in leaves_of(fit))
    require(len(counts) == leaves, "a tree with enough leaves")
    require(all(a != b for a, b in counts), "a majority in every leaf")
    scenario, (event, other) = data.scenario, data.scenario.outcome.levels[:2]
    predictors = (column(v, x[_TRAINING:]) for v, x in zip(data.variables, data.x, strict=True))
    labels = tuple(event if y else other for y in data.y[_TRAINING:])
    test = scenario.sample(predictors, Column(scenario.outcome.name, labels=labels))
    return HeldOut(printed(data, fit, below(conventions)), counts, (event, other), test)


def labeled_tree(held: HeldOut) -> Tree:
    """The tree with each leaf's letter, training counts and majority class."""
    tree = as_tree(held.tree)
    require(1 < tree.size == len(held.counts) <= 26, "counts for each of several leaves")
    require(all(a != b for a, b in held.counts), "a majority in every leaf")
    names = {c.name for c in held.test.predictors}
    require(
        all(n.rules[0].predictor in names for n in tree.branches().values()), "known predictors"
    )
    tree = with_leaves(
        with_leaves(tree, "counts", held.counts), "name", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    )
    return with_leaves(tree, "prediction", [held.classes[a < b] for a, b in held.counts])


def cut_back(held: HeldOut) -> HeldOut:
    """The same, with the tree pruned to its first split."""
    left = as_tree(held.tree).children[0].size
    (a, b), (c, d) = pooled(held.counts[:left]), pooled(held.counts[left:])
    stump = structs.replace(held.tree, yes=Fork(), no=Fork())
    return HeldOut(stump, ((a, b), (c, d)), held.classes, held.test)


def error_on_rows(name: str, held: HeldOut) -> tuple[Number, list[Tree]]:
    """The part that asks for the test error rate, and the leaf that each test row reaches."""
    tree, test, n = labeled_tree(held), held.test, held.test.rows
    rows = [{c.name: c.cells[k] for c in test.predictors} for k in range(n)]
    reached = [tree.at(tree.route(row)) for row in rows]
    wrong = [y for node, y in zip(reached, test.y, strict=True) if node.prediction != y]
    inside: dict[str, list[bool]] = {}
    for node, y in zip(reached, test.y, strict=True):
        inside.setdefault(node.name, []).append(node.prediction != y)

    def majority(node: Tree) -> Tree:
        a, b = pooled([each.counts for each in node.leaves().values()])
        return Tree(prediction=held.classes[a < b])

    def rate(predictions: list[str]) -> Exact:
        return ratio(sum(p != y for p, y in zip(predictions, test.y, strict=True)), n)

    def mistakes() -> Mistakes:
        stump = replace(tree, children=tuple(map(majority, tree.children)))
        return {
            "training-error": training_error(held),
            "test-majority": ratio(sum(min(sum(e), len(e) - sum(e)) for e in inside.values()), n),
            "first-split-only": rate([stump.predict(row) for row in rows]),
            "root-majority": rate([majority(tree).prediction] * n),
            "one-class-only": [ratio(wrong.count(label), n) for label in sorted(set(wrong))],
            "accuracy-reported": ratio(n - len(wrong), n),
            "branches-swapped": rate([sides_swapped(tree, row) for row in rows]),
        }

    # A fitted tree's error rate is seldom 0, or far above one half.
    among, low, high = [ratio(k, n) for k in range(n)], ratio(1, 100), ratio(3, 5)
    answer = ratio(len(wrong), n)
    part = Number(name, answer, Later(mistakes), 3, among=among, low=low, high=high, room=5)
    return part, reached


def training_error(held: HeldOut) -> Exact:
    return ratio(sum(map(min, held.counts)), sum(map(sum, held.counts)))
