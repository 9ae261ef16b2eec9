"""A split's score from its children's labels or counts, for the oracles on classification."""

from fractions import Fraction

from tests.oracles.basics import class_counts, convention, impurity


def node(givens, criterion, counts):
    return impurity(criterion, counts, convention(givens, "log"))


def score(givens, criterion, children):
    rows = 1 if convention(givens, "weights") == "counts" else sum(map(sum, children))
    return sum(Fraction(sum(child), rows) * node(givens, criterion, child) for child in children)


def score_of_labels(givens, criterion, groups):
    return score(givens, criterion, [class_counts(labels) for labels in groups])
