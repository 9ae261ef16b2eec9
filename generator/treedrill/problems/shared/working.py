"""The steps that many types share, as a student takes them. `r` marks each rounded step."""

import math
from collections.abc import Iterable, Sequence

from treedrill.authoring import Rounding
from treedrill.trees.criteria import Counts, Criterion
from treedrill.trees.exact import Exact, approximate

# A node's impurity is asked to this many places, so it keeps them when a count multiplies it.
_IMPURITY_PLACES = 3


def sse_steps(r: Rounding, *nodes: Iterable[Exact]) -> float:
    """The total SSE of nodes that hold these responses: each mean, each square and each sum."""
    total = 0.0
    for node in nodes:
        values = list(map(approximate, node))
        mean = r(math.fsum(values) / len(values))
        total += r(math.fsum(r((y - mean) ** 2) for y in values))
    return total


def impurity_steps(r: Rounding, criterion: Criterion, counts: Counts, log: str = "2") -> float:
    """One node's impurity: each share, each logarithm and each term."""
    n, kept = sum(counts), _IMPURITY_PLACES
    shares = [count / n for count in counts if count]
    if criterion == "error":
        return 1 - r(max(shares), kept)
    if criterion == "gini":
        return r(1 - math.fsum([r(r(p, kept) ** 2, kept) for p in shares]), kept)
    ln = math.log2 if log == "2" else math.log
    # Equal shares have one term, which is worked out once.
    terms = {p: r(-r(p, kept) * r(ln(r(p, kept) or p), kept), kept) for p in dict.fromkeys(shares)}
    return r(math.fsum(map(terms.__getitem__, shares)), kept)


def weighted_steps(
    r: Rounding, criterion: Criterion, nodes: Sequence[Counts], log: str, rows: int
) -> float:
    """Σ (n / rows) × impurity. With `rows` 1, the weights are counts."""
    terms = (
        r(r(sum(counts) / rows, _IMPURITY_PLACES) * impurity_steps(r, criterion, counts, log))
        for counts in nodes
        if max(counts) < sum(counts)
    )
    return r(math.fsum(terms))
