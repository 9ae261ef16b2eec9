"""Searches a node's class counts, in floats, for splits on which the criteria agree or differ."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from operator import sub
from typing import NamedTuple

from treedrill.authoring import Stream, require
from treedrill.problems.shared.impurities import pooled, tidy_gini
from treedrill.trees.criteria import Criterion
from treedrill.trees.scoring import ClassImpurity

Children = tuple[tuple[int, ...], tuple[int, ...]]
CRITERIA: tuple[Criterion, ...] = ("gini", "entropy", "error")
# The winners under the three criteria in each case, if Gini impurity prefers split A.
VERDICTS = {"agree": "AAA", "error-disagrees": "AAB", "error-ties": "AA=", "gini-entropy": "ABA"}
# Scores must be this far apart, so that three decimals settle each comparison.
_CLEAR = 0.004
# Some nodes have no pair that fits, so the search gives up after this many splits.
_TRIES = 80


class _Rough(NamedTuple):
    children: Children
    gini: float
    entropy: float
    error: float


def _splits(rng: Stream, parent: list[int], lopsided: bool) -> Iterator[_Rough]:
    """Random splits that help, are far from perfect, and have no tiny child."""
    gini, entropy, error = (ClassImpurity((), criterion, "e").estimate for criterion in CRITERIA)
    rows, unsplit = sum(parent), gini([tuple(parent)])
    for _ in range(_TRIES):
        left = [int(rng.random() * (count + 1)) for count in parent]
        if lopsided and rng.chance(0.4):
            k = rng.integer(0, len(parent) - 1)
            left[k] = rng.choice([0, 0, 1, parent[k] - 1, parent[k], parent[k]])
        if rows <= 10 * sum(left) <= 9 * rows:
            children = tuple(left), tuple(map(sub, parent, left))
            if 0.1 < (score := gini(children)) < unsplit - 0.01:
                yield _Rough(children, score, entropy(children), error(children))


def rivals(rng: Stream, parent: list[int], case: str) -> Iterator[tuple[Children, Children]]:
    """Close pairs with the case's verdict. The first has the lower Gini score, and it is tidy.

    Each new split meets all those before it, so a few dozen make enough pairs for a rare case.
    """
    seen: list[_Rough] = []
    tidy: list[_Rough] = []
    # Entropy parts from Gini impurity mostly where a child all but lacks a class.
    for new in _splits(rng, parent, lopsided=case == "gini-entropy"):
        pairs = [(old, new) for old in tidy]
        if tidy_gini(new.children):
            pairs += [(new, old) for old in seen]
            tidy.append(new)
        seen.append(new)
        for a, b in pairs:
            if _CLEAR <= b.gini - a.gini <= 0.08:
                verdict = "A" + _winner(a.entropy - b.entropy) + _winner(a.error - b.error)
                if verdict == VERDICTS[case]:
                    yield a.children, b.children


def _winner(gap: float) -> str:
    return "=" if not gap else "?" if abs(gap) < _CLEAR else "AB"[gap > 0]


def third_splits(rng: Stream, a: Children, place: int) -> tuple[tuple[int, ...], ...]:
    """Five left children. Each ties with `a` on errors or beats it on Gini, and one does both."""
    gini, parent = ClassImpurity((), "gini", "e").estimate, pooled(a)
    rows, own, correct = sum(parent), gini(a), sum(map(max, a))
    found: dict[tuple[bool, bool], list[tuple[int, ...]]] = defaultdict(list)
    # A split and its mirror image are one, so half of the first class is enough.
    for left in product(range(parent[0] // 2 + 1), *(range(count + 1) for count in parent[1:])):
        right = tuple(map(sub, parent, left))
        more = abs(max(left) + max(right) - correct)
        if more < 0.08 * rows and 2 < sum(left) < rows - 2 and left < right:
            gap = gini((left, right)) - own
            if _CLEAR < abs(gap) < 0.1:
                found[not more, gap < 0].append(rng.choice((left, right)))
    wanted = {(True, True): 1, (True, False): 2, (False, True): 2}
    require(all(len(found[kind]) >= n for kind, n in wanted.items()), "splits that tie on errors")
    key, *rest = (left for kind, n in wanted.items() for left in rng.sample(found[kind], n))
    rest = rng.shuffled(rest)
    return (*rest[:place], key, *rest[place:])
