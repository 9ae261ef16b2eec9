"""Bagging, random forests and boosting. The average of predictions is `exact.mean`."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from math import comb

from treedrill.trees.exact import Exact, compare, exact, mean, natural_log, ratio, total
from treedrill.trees.growing import OnThreshold, grow
from treedrill.trees.pruning import Cost, leaf_risk
from treedrill.trees.table import Cell, Row, Table
from treedrill.trees.tree import Node


def vote(labels: Iterable[str]) -> tuple[str, ...]:
    """The labels with the most votes, in alphabetical order: several if they tie."""
    votes = Counter(labels)
    most = max(votes.values())
    return tuple(sorted(label for label, count in votes.items() if count == most))


def votes_above(probabilities: Iterable[Exact], cutoff: Exact) -> int:
    """How many trees give the class a probability above the cutoff."""
    return sum(compare(probability, cutoff) > 0 for probability in probabilities)


def combine(predictions: Sequence[Cell]) -> Cell | None:
    """The bagged prediction: the mean of numbers, or the vote. None for a tie, or for no trees."""
    if not predictions:
        return None
    if not isinstance(predictions[0], str):
        return mean(predictions)
    winners = vote(map(str, predictions))
    return winners[0] if len(winners) == 1 else None


def out_of_bag_trees(samples: Sequence[Collection[int]], row: int) -> list[int]:
    """The trees whose bootstrap sample leaves the row out."""
    return [tree for tree, sample in enumerate(samples) if row not in sample]


def out_of_bag_predictions(
    samples: Sequence[Collection[int]], predictions: Sequence[Sequence[Cell]]
) -> list[Cell | None]:
    """For each row, `combine` over the trees that did not see it; `predictions[tree][row]`."""
    return [
        combine([predictions[tree][row] for tree in out_of_bag_trees(samples, row)])
        for row in range(len(predictions[0]))
    ]


def out_of_bag_chance(n: int, draws: int | None = None) -> Exact:
    """(1 − 1/n)^draws: the chance that a bootstrap sample, by default of n, misses a given row."""
    return ratio(n - 1, n) ** (n if draws is None else draws)


def offered_chance(p: int, m: int, wanted: int = 1) -> Exact:
    """1 − C(p − wanted, m) / C(p, m): that m of p predictors include one of those wanted."""
    return 1 - ratio(comb(p - wanted, m), comb(p, m))


def average_variance(variance: Exact | int, correlation: Exact | int, trees: int) -> Exact:
    """ρσ² + (1 − ρ)σ² / B: the variance of the mean of B equally correlated trees."""
    return variance * (correlation + (1 - correlation) * ratio(1, trees))


def importance(trees: Sequence[Node], cost: Cost = "sse") -> dict[str, Exact]:
    """Each predictor's total decrease in cost over its splits, averaged over the trees."""
    decreases: dict[str, list[Exact]] = {}
    for tree in trees:
        for node in tree.branches().values():
            after = total(leaf_risk(tree, child, cost) for child in node.children)
            found = decreases.setdefault(node.rules[0].predictor, [])
            found.append(leaf_risk(tree, node, cost) - after)
    return {name: total(found) / len(trees) for name, found in decreases.items()}


def boosted_prediction(
    trees: Iterable[Node], row: Row, shrinkage: Exact | int, start: Exact | int = 0
) -> Exact:
    """start + λ Σ tree(row)."""
    return start + shrinkage * total(tree.predict(row) for tree in trees)


@dataclass(frozen=True)
class BoostingRound:
    """The residuals that a tree is fitted to, that tree, and each row's fit and residual after."""

    residuals: tuple[Exact, ...]
    tree: Node
    fitted: tuple[Exact, ...]
    next_residuals: tuple[Exact, ...]


def boosting_round(
    table: Table,
    fitted: Sequence[Exact | int],
    shrinkage: Exact | int,
    *,
    splits: int = 1,
    on_threshold: OnThreshold = "left",
) -> BoostingRound:
    """Fits a tree with that many splits to y − fitted, and adds λ times it to the fit."""
    residuals = tuple(exact(y - f) for y, f in zip(table.response, fitted, strict=True))
    tree = grow(replace(table, response=residuals), leaves=splits + 1, on_threshold=on_threshold)
    after = tuple(f + shrinkage * tree.predict(table.row(i)) for i, f in enumerate(fitted))
    left = tuple(y - f for y, f in zip(table.response, after, strict=True))
    return BoostingRound(residuals, tree, after, left)


@dataclass(frozen=True)
class Reweighting:
    """One round of AdaBoost: the weighted error, the tree's say, and weights that sum to 1.

    `alpha` is ln((1 − error) / error), as in AdaBoost.M1. Texts that halve it get the same weights.
    """

    error: Exact
    alpha: Exact
    weights: tuple[Exact, ...]


def adaboost_round(weights: Sequence[Exact | int], wrong: Collection[int]) -> Reweighting:
    """Multiplies the weights of the rows whose indices are in `wrong` by e^α, and rescales."""
    error = total(weights[row] for row in wrong) / total(weights)
    if error in (0, 1):
        raise ValueError("AdaBoost needs a tree that is right on some rows and wrong on others")
    odds = (1 - error) / error
    raised = [weight * (odds if row in wrong else 1) for row, weight in enumerate(weights)]
    scale = total(raised)
    return Reweighting(error, natural_log(odds), tuple(weight / scale for weight in raised))
