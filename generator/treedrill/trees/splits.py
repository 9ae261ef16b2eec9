"""The candidate splits of a node, each with its score."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, exact, lowest, mean, sort_keys
from treedrill.trees.scoring import Running, Scorer, Tally, scorer_for, sides, tally_at

Place = tuple[int, int]


class Candidate(NamedTuple):
    """A partition before it is scored. Its children are consecutive slices of the joined `runs`."""

    predictor: str
    below: Exact | None
    above: Exact | None
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    tallies: tuple[Tally, ...]
    runs: Sequence[Sequence[int]]


class Gaps(NamedTuple):
    """A numeric predictor's candidates all at once: each parts the first `cut` rows of `order`."""

    predictor: str
    x: Sequence[Exact | int]
    order: Sequence[int]
    cuts: Sequence[int]
    running: Running


class Sweep(NamedTuple):
    """One predictor's candidates in a node: a rough score for each, and a way to build any one."""

    scores: list[float]
    slack: float
    candidate: Callable[[int], Candidate]
    gaps: Gaps | None = None


@dataclass(frozen=True)
class Split:
    """A candidate split. Its exact values are worked out when first read.

    A numeric split lies between the neighbouring observed values `below` and `above`.
    A categorical one has `groups` instead: the levels that go to each child.
    `tallies` are those of the children that hold rows. `best` marks every split that wins.
    """

    predictor: str
    below: Exact
    above: Exact
    groups: tuple[tuple[str, ...], ...] | None
    sizes: tuple[int, ...]
    tallies: tuple[Tally, ...] = field(repr=False)
    _runs: Sequence[Sequence[int]] = field(repr=False, compare=False)
    _scorer: Scorer = field(repr=False, compare=False)
    best: bool

    @cached_property
    def estimate(self) -> float:
        """The score as a float."""
        return self._scorer.estimate(self.tallies)

    @cached_property
    def threshold(self) -> Exact:
        """The midpoint of the gap; None for a categorical split."""
        return None if self.groups else mean((self.below, self.above))

    @cached_property
    def score(self) -> Exact:
        """The children's total SSE, or their impurity weighted by their share of rows."""
        return self._scorer.score(self.tallies)

    @property
    def score_text(self) -> str:
        """The exact score as text that sympy reads; far quicker than `str(score)`."""
        return self._scorer.text(self.tallies)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """Each child's row indices, in rising order of index; the lower side comes first."""
        rows = chain(*self._runs)
        return tuple(tuple(sorted(islice(rows, size))) for size in self.sizes)


class Scan:
    """A node's candidates, by predictor. Floats screen them, and exact scores settle close ones.

    A candidate's place is (its sweep, its position there). It becomes a `Split` only when it is
    read, since a long table has millions. With `choose`, the winners are not the lowest scores,
    but those that it picks from among each predictor's lowest.
    """

    def __init__(
        self,
        sweeps: Iterable[Sweep],
        scorer: Scorer,
        choose: Callable[[list[Split]], list[int]] | None = None,
    ) -> None:
        self.sweeps = [sweep for sweep in sweeps if sweep.scores]
        self.scorer = scorer
        self._best: set[Place] = set()
        everyone = range(len(self.sweeps))
        if choose:
            leaders = [place for k in everyone for place in self.lowest([k])]
            self.winners = [leaders[at] for at in choose(list(map(self.split, leaders)))]
        else:
            self.winners = self.lowest(everyone)
        self._best.update(self.winners)

    def __len__(self) -> int:
        return sum(len(sweep.scores) for sweep in self.sweeps)

    def __iter__(self) -> Iterator[Split]:
        for k, sweep in enumerate(self.sweeps):
            for at in range(len(sweep.scores)):
                yield self.split((k, at))

    def split(self, place: Place) -> Split:
        k, at = place
        return Split(*self.sweeps[k].candidate(at), self.scorer, place in self._best)

    def lowest(self, among: Sequence[int]) -> list[Place]:
        """The places of the lowest score in some of the sweeps: several if it is tied."""
        if not among:
            return []
        least = {k: min(self.sweeps[k].scores) for k in among}
        slack = self.sweeps[0].slack
        bound = min(least.values()) + slack
        close = [
            (k, at)
            for k in among
            if least[k] <= bound
            for at, score in enumerate(self.sweeps[k].scores)
            if score <= bound
        ]
        if len(close) == 1 or not slack:
            return close
        return [close[at] for at in lowest(self.split(place).score for place in close)]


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
    return list(Scan([gaps(predictor, x, sort_keys(x), range(len(x)), scorer, min_leaf)], scorer))


def gaps(
    predictor: str,
    x: Sequence[Exact | int],
    keys: Sequence[int],
    rows: Iterable[int],
    scorer: Scorer,
    min_leaf: int,
) -> Sweep:
    """The admissible gaps among some rows, where `keys` is `sort_keys(x)`."""
    order = sorted(rows, key=keys.__getitem__)
    rising = [keys[row] for row in order]
    n, least = len(order), max(min_leaf, 1)
    cuts = [k for k in range(least, n - least + 1) if rising[k - 1] != rising[k]]
    running = scorer.running(order)

    def candidate(at: int) -> Candidate:
        k = cuts[at]
        below, above = exact(x[order[k - 1]]), exact(x[order[k]])
        return Candidate(predictor, below, above, None, (k, n - k), sides(running, k), [order])

    if not cuts:
        return Sweep([], 0, candidate)
    scores, slack = scorer.sweep(running, cuts), scorer.slack(tally_at(running, -1))
    return Sweep(scores, slack, candidate, Gaps(predictor, x, order, cuts, running))
