"""The formulas of bagging, random forests and AdaBoost."""

from collections.abc import Collection, Iterable, Sequence
from math import comb

from msgspec import Struct

from treedrill.trees.exact import Exact, compare, natural_log, ratio, total


def votes_above(probabilities: Iterable[Exact], cutoff: Exact) -> int:
    """How many trees give the class a probability above the cutoff."""
    return sum(compare(probability, cutoff) > 0 for probability in probabilities)


def out_of_bag_trees(samples: Sequence[Collection[int]], row: int) -> list[int]:
    """The trees whose bootstrap sample leaves the row out."""
    return [tree for tree, sample in enumerate(samples) if row not in sample]


def out_of_bag_chance(n: int, draws: int | None = None) -> Exact:
    """(1 − 1/n)^draws: the chance that a bootstrap sample, by default of n, misses a given row."""
    return ratio(n - 1, n) ** (n if draws is None else draws)


def offered_chance(p: int, m: int, wanted: int = 1) -> Exact:
    """1 − C(p − wanted, m) / C(p, m): that m of p predictors include one of those wanted."""
    return 1 - ratio(comb(p - wanted, m), comb(p, m))


def average_variance(variance: Exact | int, correlation: Exact | int, trees: int) -> Exact:
    """ρσ² + (1 − ρ)σ² / B: the variance of the mean of B equally correlated trees."""
    return variance * (correlation + (1 - correlation) * ratio(1, trees))


class Reweighting(Struct, frozen=True):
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
