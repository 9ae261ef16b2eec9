"""The candidate splits of a node, each with its score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, exact, mean, ranks
from treedrill.trees.scoring import Scorer, Tally, remainder, scorer_for, winners


class Candidate(NamedTuple):
    """A partition before it is scored. Its children are consecutive slices of the joined `runs`."""

    predictor: str
    below: Exact | None
    above: Exact | None
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    tallies: tuple[Tally, ...]
    runs: Sequence[Sequence[int]]


@dataclass(frozen=True)
class Split:
    """A candidate split. Its exact values are worked out when first read.

    A numeric split lies between the neighbouring observed values `below` and `above`.
    A categorical one has `groups` instead: the levels that go to each child.
    `best` marks every split that ties for the lowest score; `estimate` is the score as a float.
    """

    predictor: str
    below: Exact
    above: Exact
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    _tallies: tuple[Tally, ...] = field(repr=False)
    _runs: Sequence[Sequence[int]] = field(repr=False, compare=False)
    _scorer: Scorer = field(repr=False, compare=False)
    estimate: float = field(compare=False)
    best: bool

    @cached_property
    def threshold(self) -> Exact:
        """The midpoint of the gap; None for a categorical split."""
        return None if self.groups else mean((self.below, self.above))

    @cached_property
    def score(self) -> Exact:
        """The children's total SSE, or their impurity weighted by their share of rows."""
        return self._scorer.score(self._tallies)

    @property
    def score_text(self) -> str:
        """The exact score as text that sympy reads; far quicker than `str(score)`."""
        return self._scorer.text(self._tallies)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """Each child's row indices, in rising order of index; the lower side comes first."""
        rows = chain(*self._runs)
        return tuple(tuple(sorted(islice(rows, size))) for size in self.sizes)


def scan(
    x: Sequence[Exact | int],
    y: Sequence[Any],
    criterion: Criterion = "sse",
    *,
    log: str = "2",
    min_leaf: int = 1,
    predictor: str = "x",
) -> list[Split]:
    """Every split between distinct values of x that leaves `min_leaf` rows a side, by threshold.

    y holds numbers under "sse", and class labels under any other criterion.
    """
    if len(x) != len(y):
        raise ValueError(f"{len(x)} predictor values for {len(y)} responses")
    scorer = scorer_for(y, criterion, log)
    return scored(gaps(predictor, x, ranks(x), range(len(x)), scorer, min_leaf), scorer)


def gaps(
    predictor: str,
    x: Sequence[Exact | int],
    places: Sequence[int],
    rows: Iterable[int],
    scorer: Scorer,
    min_leaf: int,
) -> list[Candidate]:
    """The admissible gaps among some rows, where `places` is `ranks(x)`."""
    order = sorted(rows, key=places.__getitem__)
    running = scorer.running(order)
    n, runs = len(order), [order]
    return [
        Candidate(
            predictor,
            exact(x[order[k - 1]]),
            exact(x[order[k]]),
            None,
            (k, n - k),
            (running[k - 1], remainder(running[-1], running[k - 1])),
            runs,
        )
        for k in range(max(min_leaf, 1), n - max(min_leaf, 1) + 1)
        if places[order[k - 1]] != places[order[k]]
    ]


def scored(candidates: Sequence[Candidate], scorer: Scorer) -> list[Split]:
    """The candidates as splits, with every tied winner marked."""
    partitions = [candidate.tallies for candidate in candidates]
    estimates = [scorer.estimate(partition) for partition in partitions]
    best = winners(scorer, partitions, estimates)
    return [
        Split(*candidate, scorer, estimates[i], i in best) for i, candidate in enumerate(candidates)
    ]
