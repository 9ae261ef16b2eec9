"""Splits of a categorical predictor: every two-way grouping of its levels, or a child for each."""

from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from typing import Any, Literal

from treedrill.trees.criteria import Counts, Criterion, decrease, entropy
from treedrill.trees.exact import Exact, exact, highest, ranks, ratio
from treedrill.trees.scoring import Scorer, SquaredError, Tally, scorer_for, tally_at
from treedrill.trees.splits import Candidate, Scan, Split, Sweep

Categorical = Literal["binary", "multiway"]
Groups = tuple[tuple[str, ...], ...]

# k levels have 2^(k−1) − 1 groupings: 2,047 at this limit.
MAX_SUBSET_LEVELS = 12


class TooManyLevelsError(ValueError):
    """A predictor has too many levels for every grouping to be tried."""


def scan_categories(
    x: Sequence[str],
    y: Sequence[Any],
    criterion: Criterion = "gini",
    *,
    categorical: Categorical = "binary",
    log: str = "2",
    min_leaf: int = 1,
    predictor: str = "x",
) -> list[Split]:
    """The splits of x's levels, taken in alphabetical order; the first level is in the first child.

    Past `MAX_SUBSET_LEVELS`, binary splits are the cuts of the levels in order of mean response
    or class share. One of those is the best of all groupings, for a number or two classes.
    """
    scorer = scorer_for(y, criterion, log)
    sweep = groupings(predictor, x, range(len(x)), scorer, min_leaf, categorical)
    return list(Scan([sweep], scorer))


def groupings(
    predictor: str,
    x: Sequence[Any],
    rows: Iterable[int],
    scorer: Scorer,
    min_leaf: int,
    categorical: Categorical,
    known: Sequence[str] = (),
) -> Sweep:
    """The admissible groupings of the levels that occur among some rows.

    A multiway split also has a child, with no rows, for each other `known` level.
    """
    members: dict[str, list[int]] = {}
    for row in rows:
        members.setdefault(x[row], []).append(row)
    levels = sorted(members)
    tallies = {level: tally_at(scorer.running(members[level]), -1) for level in levels}
    if len(levels) < 2:
        partitions: list[Groups] = []
    elif categorical == "multiway":
        partitions = [tuple((level,) for level in sorted({*levels, *known}))]
    elif len(levels) <= MAX_SUBSET_LEVELS:
        partitions = [
            _two_groups(levels, {levels[0], *others})
            for size in range(len(levels) - 1)
            for others in combinations(levels[1:], size)
        ]
    else:
        rising = _by_mean(predictor, tallies, scorer)
        partitions = [_two_groups(levels, set(rising[:k])) for k in range(1, len(levels))]

    def candidate(groups: Groups) -> Candidate:
        sizes = tuple(sum(len(members.get(level, ())) for level in group) for group in groups)
        held = [group for group, size in zip(groups, sizes, strict=True) if size]
        sums = tuple(_pooled(tallies[level] for level in group) for group in held)
        runs = [members[level] for level in chain(*held)]
        return Candidate(predictor, None, None, groups, sizes, sums, runs)

    found = [c for c in map(candidate, partitions) if min(filter(None, c.sizes)) >= min_leaf]
    slack = scorer.slack(_pooled(tallies.values())) if found else 0
    return Sweep([scorer.estimate(each.tallies) for each in found], slack, found.__getitem__)


def _pooled(tallies: Iterable[Tally]) -> Tally:
    return tuple(map(sum, zip(*tallies, strict=True)))


def _two_groups(levels: Sequence[str], chosen: set[str]) -> Groups:
    side = levels[0] in chosen
    return (
        tuple(level for level in levels if (level in chosen) == side),
        tuple(level for level in levels if (level in chosen) != side),
    )


def _by_mean(predictor: str, tallies: dict[str, Tally], scorer: Scorer) -> list[str]:
    if isinstance(scorer, SquaredError):
        means = {level: exact(total) / n for level, (n, total, _) in tallies.items()}
    else:
        present = [k for k, counts in enumerate(zip(*tallies.values(), strict=True)) if any(counts)]
        if len(present) > 2:
            raise TooManyLevelsError(
                f"'{predictor}' has {len(tallies)} levels; with three or more classes, "
                f"a two-way split is limited to {MAX_SUBSET_LEVELS}"
            )
        means = {level: ratio(tally[present[0]], sum(tally)) for level, tally in tallies.items()}
    places = dict(zip(means, ranks(list(means.values())), strict=True))
    return sorted(places, key=places.__getitem__)


def information_gain(children_counts: Sequence[Counts], log: str = "2") -> Exact:
    """The parent's entropy less the children's weighted entropy."""
    return decrease("entropy", children_counts, log)


def split_information(children_counts: Sequence[Counts], log: str = "2") -> Exact:
    """The entropy of the children's sizes."""
    return entropy([sum(counts) for counts in children_counts], log)


def gain_ratio(children_counts: Sequence[Counts]) -> Exact:
    """Information gain / split information, which is the same in every base."""
    if (spread := split_information(children_counts)) == 0:
        raise ZeroDivisionError("a split with one child has no gain ratio")
    return information_gain(children_counts) / spread


def highest_gain_ratio(splits: list[Split]) -> list[int]:
    """The positions of the splits of a classification node that have it."""
    return highest(gain_ratio(split.tallies) for split in splits)
