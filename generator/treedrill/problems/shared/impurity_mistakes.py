"""The ways in which students get an impurity wrong. `problems/shared/mistakes.html` words them.

A wrong value is worked as on a calculator: a fraction if it is one, and otherwise a float.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from treedrill.authoring import Later, Mistakes, Number, Rounding
from treedrill.authoring.parts import Working
from treedrill.problems.shared.impurities import PLACES, CountedNode, CountedSplit
from treedrill.problems.shared.working import impurity_steps, weighted_steps
from treedrill.trees.exact import Exact, approximate, ratio

Worked = Fraction | float
# The wrong formulas that a student is likely to carry through a whole split. Half of Gini impurity
# is not among them, as the key would be plainly its double.
CARRIED_ON = (
    *("sum-of-squares", "error-for-gini", "wrong-base", "base-ten", "gini-for-entropy"),
    *("odds-for-share", "gini-for-error", "smallest-class-only"),
)
_NONE: Mistakes = {}
# The mistakes that are made in the last step of a decrease.
IN_THE_SUBTRACTION = ("remainder-for-decrease", "purest-child-subtracted", "relative-decrease")


def worked(value: Exact) -> Worked:
    return Fraction(value.p, value.q) if value.is_Rational else approximate(value)


def value_of(node: CountedNode) -> Worked:
    return node.estimate if node.measure.criterion == "entropy" else worked(node.impurity)


def _score(split: CountedSplit) -> Worked:
    return split.estimate if split.measure.criterion == "entropy" else worked(split.score)


def as_mistakes(values: Mapping[str, Worked]) -> dict[str, Exact | float]:
    """Without negative values: no student writes down such an impurity, or such a gain."""
    return {
        name: v if isinstance(v, float) else ratio(v.numerator, v.denominator)
        for name, v in values.items()
        if v >= 0
    }


@lru_cache(maxsize=4096)
def wrong_impurities(node: CountedNode) -> dict[str, Worked]:
    """What each wrong formula gives for one node, the likeliest first."""
    n, counts = node.n, sorted(node.counts)
    present = [count for count in counts if count]
    most, least, squares = present[-1], present[0], sum(count**2 for count in counts)
    gini, error = Fraction(n * n - squares, n * n), Fraction(n - most, n)
    base, other = (2, math.e) if node.measure.log == "2" else (math.e, 2)
    nats = [-count / n * math.log(count / n) for count in present]
    entropy = math.fsum(nats) / math.log(base)
    # The right formula on the wrong counts.
    name, misread = "odds-for-share", [least, most - least]
    if len(counts) > 2:
        name, misread = "smallest-rows-dropped", present[1:] or present
    recount = value_of(node.measure.node(misread))
    if node.measure.criterion == "gini":
        one_term = error * (1 - error)
        two = {"half-gini-of-odds": recount / 2, "doubled-error": 2 * error}
        more = {"accuracy-for-gini": 1 - error, "classes-lumped": 2 * one_term}
        return {
            **({"half-gini": one_term} if len(counts) == 2 else {}),
            "sum-of-squares": 1 - gini,
            "error-for-gini": error,
            **(two if len(counts) == 2 else more),
            name: recount,
            "smallest-left-out": gini + Fraction(least**2, n * n),
            "largest-only": Fraction(n * n - most**2, n * n),
            "entropy-for-gini": entropy,
            "equal-shares": 1 - Fraction(1, len(counts)),
        }
    if node.measure.criterion == "entropy":
        surprises = math.fsum(math.log(n / count, base) for count in present)
        return {
            "wrong-base": math.fsum(nats) / math.log(other),
            "base-ten": math.fsum(nats) / math.log(10),
            "smallest-left-out": math.fsum(nats[1:]) / math.log(base),
            name: recount,
            "logs-unweighted": surprises,
            "gini-for-entropy": gini,
            "logs-averaged": surprises / len(present),
            "complements-as-weights": surprises - entropy,
            "equal-shares": math.log(len(counts), base),
        }
    return {
        "accuracy-for-error": 1 - error,
        "smallest-class-only": Fraction(counts[0], n),
        "gini-for-error": gini,
        "wrong-over-right": Fraction(n - most, most),
        "smallest-class-predicted": Fraction(n - least, n),
        "runner-up-only": Fraction(counts[-2], n),
        "first-class-predicted": Fraction(n - node.counts[0], n),
    }


def unweighted(split: CountedSplit) -> Worked:
    """The score, if the children count equally."""
    return sum(map(value_of, split.children)) * Fraction(split.scale, len(split.children))


def wrong_weights(split: CountedSplit) -> dict[str, Worked]:
    """Scores from the right impurities, wrongly put together."""
    values = list(map(value_of, split.children))
    sizes = [child.n for child in split.children]
    unit = Fraction(split.scale, split.parent.n)
    found = {
        "unweighted-mean": unweighted(split),
        "unweighted-sum": sum(values, Fraction()),
    }
    if len(sizes) == 2:
        found["weights-swapped"] = (values[0] * sizes[1] + values[1] * sizes[0]) * unit
        if len(classes := split.parent.counts) == 2:
            found["classes-as-weights"] = (values[0] * classes[0] + values[1] * classes[1]) * unit
    if sizes.count(max(sizes)) == 1:
        found["largest-child-only"] = values[sizes.index(max(sizes))] * max(sizes) * unit
    return found


def _wrong_formulas(split: CountedSplit) -> dict[str, tuple[Worked, Worked]]:
    """The parent's impurity and the children's, weighted, by each wrong formula."""
    parent = wrong_impurities(split.parent)
    children = [(child.n, wrong_impurities(child)) for child in split.children]
    unit = Fraction(split.scale, split.parent.n)
    return {
        name: (parent[name] * split.scale, sum(n * wrong[name] for n, wrong in children) * unit)
        for name in CARRIED_ON
        if name in parent
    }


def _other_weights(split: CountedSplit, value: Worked) -> dict[str, Worked]:
    if split.measure.by_counts:
        return {"shares-for-counts": value / split.parent.n}
    return {"counts-for-shares": value * split.parent.n}


def score_mistakes(split: CountedSplit) -> dict[str, Exact]:
    score, parent = _score(split), value_of(split.parent) * split.scale
    children = list(map(value_of, split.children))
    return as_mistakes(
        {
            **wrong_weights(split),
            "decrease-for-remainder": parent - score,
            **{name: after for name, (_, after) in _wrong_formulas(split).items()},
            "children-pooled": parent,
            "worst-child": max(children) * split.scale,
            "best-child": min(children) * split.scale,
            "unweighted-decrease": parent - unweighted(split),
            **_other_weights(split, score),
        }
    )


def decrease_mistakes(split: CountedSplit) -> dict[str, Exact]:
    score, parent = _score(split), value_of(split.parent) * split.scale
    return as_mistakes(
        {
            "unweighted-mean": parent - unweighted(split),
            "remainder-for-decrease": score,
            **{name: parent - value for name, value in wrong_weights(split).items()},
            **{name: max(a - b, b - a) for name, (a, b) in _wrong_formulas(split).items()},
            "unweighted-remainder": unweighted(split),
            "purest-child-subtracted": parent - min(map(value_of, split.children)) * split.scale,
            "parent-taken-as-even": worked(largest(split.parent)) * split.scale - score,
            "parent-for-decrease": parent,
            "relative-decrease": (parent - score) / parent,
            **_other_weights(split, parent - score),
        }
    )


def node_steps(r: Rounding, node: CountedNode) -> float:
    return impurity_steps(r, node.measure.criterion, node.counts, node.measure.log)


def score_steps(r: Rounding, split: CountedSplit) -> float:
    rows = split.parent.n // split.scale
    return weighted_steps(r, split.measure.criterion, split.counts, split.measure.log, rows)


def decrease_steps(r: Rounding, split: CountedSplit) -> float:
    return r(split.scale * node_steps(r, split.parent)) - score_steps(r, split)


def largest(node: CountedNode) -> Exact:
    """The impurity of equal shares. A choice above it could be ruled out with no work."""
    return node.measure.node([1] * len(node.counts)).impurity


def node_part(name: str, node: CountedNode, first: Mistakes = _NONE) -> Number:
    """The part that asks for a node's impurity."""
    mistakes = Later(lambda: {**first, **as_mistakes(wrong_impurities(node))})
    return Number(
        name,
        node.impurity,
        mistakes,
        places=PLACES,
        high=largest(node),
        room=2,
        working=lambda r: node_steps(r, node),
    )


def score_part(name: str, split: CountedSplit, first: Mistakes = _NONE, room: int = 3) -> Number:
    """The part that asks for a split's weighted impurity."""
    mistakes = Later(lambda: {**first, **score_mistakes(split)})
    part = _split_part(name, split, split.score, mistakes, lambda r: score_steps(r, split))
    return replace(part, room=room)


def decrease_part(name: str, split: CountedSplit, first: Mistakes = _NONE) -> Number:
    """The part that asks how far a split lowers the impurity."""
    mistakes = Later(lambda: {**first, **decrease_mistakes(split)})
    return _split_part(name, split, split.decrease, mistakes, lambda r: decrease_steps(r, split))


def split_lines(split: CountedSplit) -> list[Number]:
    """A two-way split's decrease, line by line. Each line has only the mistakes made in it."""
    (left, right), scale = split.children, split.scale
    unit = ratio(scale, split.parent.n)
    weighted = Number(
        "weighted",
        split.score,
        Later(lambda: as_mistakes(wrong_weights(split))),
        split.measure.places,
        follows={("left", "right"): lambda a, b: (left.n * a + right.n * b) * unit},
    )
    decrease = Number(
        "decrease",
        split.decrease,
        Later(lambda: {name: decrease_mistakes(split).get(name) for name in IN_THE_SUBTRACTION}),
        split.measure.places,
        follows={("parent", "weighted"): lambda before, after: before * scale - after},
    )
    nodes = {"parent": split.parent, "left": left, "right": right}
    return [*(node_part(name, node) for name, node in nodes.items()), weighted, decrease]


def _split_part(
    name: str, split: CountedSplit, answer: Exact, mistakes: Mistakes, working: Working
) -> Number:
    high = split.scale * largest(split.parent)
    low = ratio(split.scale, 200)
    return Number(name, answer, mistakes, split.measure.places, low=low, high=high, working=working)
