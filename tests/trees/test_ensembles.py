import statistics
from itertools import combinations, product

import pytest
from sympy import Rational as R

from treedrill.trees import ensembles
from treedrill.trees.exact import approximate
from treedrill.trees.validation import one_standard_error, standard_error


def test_chances_by_counting():
    samples = list(product(range(4), repeat=4))
    assert ensembles.out_of_bag_chance(4) == R(sum(0 not in s for s in samples), len(samples))
    offers = list(combinations(range(7), 3))
    for wanted in (1, 2, 5):
        hits = sum(min(offer) < wanted for offer in offers)
        assert ensembles.offered_chance(7, 3, wanted) == R(hits, len(offers))


def test_the_variance_of_an_average_is_the_mean_covariance():
    covariances = [9 if i == j else 9 * R(2, 5) for i in range(6) for j in range(6)]
    assert ensembles.average_variance(9, R(2, 5), 6) == sum(covariances) / 36


def test_standard_error():
    errors = [3, 8, 4, 9, 5]
    assert approximate(standard_error(errors)) == pytest.approx(statistics.stdev(errors) / 5**0.5)


def test_the_one_standard_error_rule_includes_its_edge():
    assert one_standard_error([20, 12, 11, 10, 11], [9, 1, 1, 2, 1]) == 1
    assert one_standard_error([20, 12, 11, 10, 11], [9, 9, 1, 1, 1]) == 2
