"""Searches a node's class counts, in floats, for splits on which the criteria agree or differ."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from operator import eq, sub

from treedrill.authoring import Stream, require
from treedrill.problems.shared.impurities import is_ordinary, pooled
from treedrill.trees.criteria import Criterion, weighted_fraction
from treedrill.trees.scoring import ClassImpurity

Children = tuple[tuple[int, ...], tuple[int, ...]]
CRITERIA: tuple[Criterion, ...] = ("gini", "entropy", "error")
# The winners under the three criteria in each case, if Gini impurity prefers split A.
VERDICTS = {"agree": "AAA", "error-disagrees": "AAB", "error-ties": "AA=", "gini-entropy": "ABA"}
# Scores must be this far apart, so that three decimals settle each comparison.
_CLEAR = 0.004
# Splits farther apart than this can be told apart without working.
_CLOSE = 0.08
# Some nodes have no pair that fits, so the search gives up after this many splits.
_TRIES = 80
_GINI, _ENTROPY, _ERROR = (ClassImpurity((), name, "e").estimate for name in CRITERIA)


def _splits(rng: Stream, parent: list[int], lopsided: bool) -> Iterator[tuple[float, Children]]:
    """Random splits that help, are far from perfect and have no tiny child, by Gini impurity."""
    rows, unsplit = sum(parent), _GINI([tuple(parent)])
    for _ in range(_TRIES):
        left = [int(rng.random() * (count + 1)) for count in parent]
        if lopsided and rng.chance(0.4):
            k = rng.integer(0, len(parent) - 1)
            left[k] = rng.choice([0, 0, 1, parent[k] - 1, parent[k], parent[k]])
        if rows <= 10 * sum(left) <= 9 * rows:
            children = tuple(left), tuple(map(sub, parent, left))
            if 0.1 < (score := _GINI(children)) < unsplit - 0.01:
                yield score, children


def rivals(rng: Stream, parent: list[int], case: str) -> Iterator[tuple[Children, Children]]:
    """Close pairs with the case's verdict. The first has the lower Gini score, and it is tidy.

    Each new split meets all those before it, so a few dozen make enough pairs for a rare case.
    """
    seen: list[tuple[float, Children]] = []
    tidy: list[tuple[float, Children]] = []
    entropy, error = cache(_ENTROPY), cache(_ERROR)
    # Entropy parts from Gini impurity mostly where a child all but lacks a class.
    for score, new in _splits(rng, parent, lopsided=case == "gini-entropy"):
        pairs = [(old, new) for lower, old in tidy if _CLEAR <= score - lower <= _CLOSE]
        if is_ordinary(*weighted_fraction("gini", new), most=600):
            pairs += [(new, old) for higher, old in seen if _CLEAR <= higher - score <= _CLOSE]
            tidy.append((score, new))
        seen.append((score, new))
        for a, b in pairs:
            gaps = (score_of(a) - score_of(b) for score_of in (entropy, error))
            if all(map(eq, map(_winner, gaps), VERDICTS[case][1:])):
                yield a, b


def _winner(gap: float) -> str:
    return "=" if not gap else "?" if abs(gap) < _CLEAR else "AB"[gap > 0]


def third_splits(rng: Stream, a: Children, place: int) -> tuple[tuple[int, ...], ...]:
    """Five left children. Each ties with `a` on errors or beats it on Gini, and one does both."""
    parent = pooled(a)
    rows, own, correct = sum(parent), _GINI(a), sum(map(max, a))
    found: dict[tuple[bool, bool], list[tuple[int, ...]]] = defaultdict(list)
    # A split and its mirror image are one, so half of the first class is enough.
    for left in product(range(parent[0] // 2 + 1), *(range(count + 1) for count in parent[1:])):
        right = tuple(map(sub, parent, left))
        more = abs(max(left) + max(right) - correct)
        if more < _CLOSE * rows and 2 < sum(left) < rows - 2 and left < right:
            gap = _GINI((left, right)) - own
            if _CLEAR < abs(gap) < 0.1:
                found[not more, gap < 0].append(rng.choice((left, right)))
    wanted = {(True, True): 1, (True, False): 2, (False, True): 2}
    require(all(len(found[kind]) >= n for kind, n in wanted.items()), "splits that tie on errors")
    key, *rest = (left for kind, n in wanted.items() for left in rng.sample(found[kind], n))
    rest = rng.shuffled(rest)
    return (*rest[:place], key, *rest[place:])
