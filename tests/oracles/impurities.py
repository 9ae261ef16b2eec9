"""A split's score from its children's labels or counts, for the oracles on classification."""

import math
from fractions import Fraction

from tests.oracles.basics import class_counts, convention, impurity


def node(givens, criterion, counts):
    return impurity(criterion, counts, convention(givens, "log"))


def score(givens, criterion, children):
    rows = 1 if convention(givens, "weights") == "counts" else sum(map(sum, children))
    return sum(Fraction(sum(child), rows) * node(givens, criterion, child) for child in children)


def score_of_labels(givens, criterion, groups):
    return score(givens, criterion, [class_counts(labels) for labels in groups])


def node_mistakes(givens, criterion, counts):
    """What each feedback sentence describes, done to one node."""
    shares = sorted(Fraction(count, sum(counts)) for count in counts if count)
    most, classes = shares[-1], len(counts)
    base, other = (2, math.e) if convention(givens, "log") == "2" else (math.e, 2)

    def entropy(shares, base):
        return -sum(p * math.log(p, base) for p in shares)

    def formula(weights):
        whole = sum(weights)
        shares = [weight / whole for weight in weights if weight]
        return entropy(shares, base) if criterion == "entropy" else 1 - sum(p**2 for p in shares)

    odds = shares[0] / most
    recounted = {"odds-for-share": formula([odds, 1 - odds])}
    recounted["smallest-rows-dropped"] = formula(shares[1:] or shares)
    if criterion == "gini":
        return {
            **recounted,
            "half-gini": most * (1 - most),
            "half-gini-of-odds": odds * (1 - odds),
            "doubled-error": 2 * (1 - most),
            "accuracy-for-gini": most,
            "classes-lumped": 2 * most * (1 - most),
            "sum-of-squares": sum(p**2 for p in shares),
            "error-for-gini": 1 - most,
            "smallest-left-out": 1 - sum(p**2 for p in shares[1:]),
            "largest-only": 1 - most**2,
            "entropy-for-gini": entropy(shares, base),
            "equal-shares": impurity("gini", [1] * classes),
        }
    if criterion == "entropy":
        return {
            **recounted,
            "wrong-base": entropy(shares, other),
            "base-ten": entropy(shares, 10),
            "smallest-left-out": entropy(shares[1:], base),
            "logs-unweighted": -sum(math.log(p, base) for p in shares),
            "gini-for-entropy": impurity("gini", counts),
            "logs-averaged": -sum(math.log(p, base) for p in shares) / len(shares),
            "complements-as-weights": -sum((1 - p) * math.log(p, base) for p in shares),
            "equal-shares": entropy([1 / classes] * classes, base),
        }
    return {
        "accuracy-for-error": most,
        "smallest-class-only": Fraction(min(counts), sum(counts)),
        "gini-for-error": impurity("gini", counts),
        "wrong-over-right": (1 - most) / most,
        "smallest-class-predicted": 1 - shares[0],
        "runner-up-only": Fraction(sorted(counts)[-2], sum(counts)),
        "first-class-predicted": Fraction(sum(counts[1:]), sum(counts)),
    }


def split_mistakes(givens, criterion, children):
    """The mistakes of a split's weighted impurity, and those of its decrease."""
    pooled = [sum(counts) for counts in zip(*children, strict=True)]
    rows, by_counts = sum(pooled), convention(givens, "weights") == "counts"
    whole = rows if by_counts else 1
    weights = [Fraction(sum(child) * whole, rows) for child in children]
    values = [node(givens, criterion, child) for child in children]

    def weigh(weights, values):
        return sum(weight * value for weight, value in zip(weights, values, strict=True))

    parent, left = score(givens, criterion, [pooled]), weigh(weights, values)
    largest = weights.index(max(weights))
    misweighted = {
        "unweighted-mean": whole * sum(values) / len(values),
        "unweighted-sum": sum(values),
        "weights-swapped": weigh(weights[::-1], values),
        "largest-child-only": weights[largest] * values[largest],
    }
    above, *below = (node_mistakes(givens, criterion, each) for each in (pooled, *children))
    formulas = {name: weigh(weights, [child[name] for child in below]) for name in above}
    scores = {
        **formulas,
        **misweighted,
        "decrease-for-remainder": parent - left,
        "children-pooled": parent,
        "worst-child": whole * max(values),
        "best-child": whole * min(values),
        "unweighted-decrease": parent - misweighted["unweighted-mean"],
        "shares-for-counts": left / rows,
        "counts-for-shares": left * rows,
    }
    decreases = {
        **{name: abs(whole * above[name] - value) for name, value in formulas.items()},
        **{name: parent - value for name, value in misweighted.items()},
        "remainder-for-decrease": left,
        "purest-child-subtracted": parent - whole * min(values),
        "unweighted-remainder": misweighted["unweighted-mean"],
        "parent-taken-as-even": whole * node(givens, criterion, [1] * len(pooled)) - left,
        "parent-for-decrease": parent,
        "relative-decrease": (parent - left) / parent,
        "shares-for-counts": (parent - left) / rows,
        "counts-for-shares": (parent - left) * rows,
    }
    if len(children) == len(pooled):
        # Either class may go with either child.
        shares = [Fraction(count * whole, rows) for count in pooled]
        scores["classes-as-weights"] = [weigh(each, values) for each in (shares, shares[::-1])]
        decreases["classes-as-weights"] = [parent - v for v in scores["classes-as-weights"]]
    return scores, decreases
