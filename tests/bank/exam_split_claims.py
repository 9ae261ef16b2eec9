"""The exam part's statements on single splits, small counts and error rates, by brute force."""

from fractions import Fraction
from itertools import combinations, permutations, product
from math import exp, isclose, log

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from tests.bank.claims import (
    NODES,
    RESPONSES,
    SIGNED,
    SQUARES,
    best,
    claim,
    entropy,
    error,
    gini,
    least,
    mapped,
    mean,
    midpoints,
    partitions,
    rising,
    scores,
    sse,
    weighted,
)

ROWS = (1, 2, 3, 4)
CUTS = [(y, y[:k], y[k:]) for y in RESPONSES for k in (1, 2, 3)]
CLASS_CUTS = [(parent, split) for parent, splits in NODES.items() for split in splits]
PAIRS = [counts for counts in product(range(7), repeat=2) if sum(counts)]
TRIPLES = [counts for counts in product(range(6), repeat=3) if sum(counts)]


def same_cuts(x, z):
    return set(partitions(x)) == set(partitions(z))


def gain(parent, split):
    return entropy(parent) - weighted(entropy, split)


def shares(counts):
    return [Fraction(count, sum(counts)) for count in counts]


def left_out(rows, draws):
    return (1 - 1 / rows) ** draws


@claim
def gini_label_swap():
    return gini((3, 9)) == gini((9, 3))


@claim
def constant_node_sse():
    return least(ROWS, [7] * 4) == sse([7] * 4)


@claim
def left_is_lower():
    return all(mean(left) <= mean(right) for _, left, right in CUTS)


@claim
def gini_scale_free():
    return all(isclose(entropy(c), entropy([2 * n for n in c])) for c in TRIPLES)


@claim
def parent_mean_between():
    means = [(mean(y), *sorted([mean(left), mean(right)])) for y, left, right in CUTS]
    return all(low < parent < high for parent, low, high in means if low != high)


@claim
def gini_as_mismatch():
    labels = "aaabbc"
    return gini((3, 2, 1)) == mean([a != b for a, b in product(labels, repeat=2)])


@claim
def two_class_same_order():
    return all(entropy(a) < entropy(b) for a, b in product(PAIRS, repeat=2) if gini(a) < gini(b))


@claim
def strongest_correlation_root():
    def agrees(y, z):
        x_wins = abs(np.corrcoef(ROWS, y)[0, 1]) > abs(np.corrcoef(z, y)[0, 1]) + 1e-9
        return not x_wins or least(ROWS, y) <= least(z, y)

    return all(agrees(y, (1, 100, 2, 3)) for y in RESPONSES if len(set(y)) > 1)


@claim
def majority_over_half():
    return all(2 * max(counts) > sum(counts) for counts in TRIPLES)


@claim
def sse_ignores_size():
    return all(sse(y) == sse(y + y) for y in RESPONSES)


@claim
def error_gain_needs_flip():
    def share_a_class(left, right):
        return any(a == max(left) and b == max(right) for a, b in zip(left, right, strict=True))

    return not any(share_a_class(*s) for p, s in CLASS_CUTS if weighted(error, s) < error(p))


@claim
def gini_at_least_error():
    return all(gini(counts) >= error(counts) for counts in TRIPLES)


@claim
def zero_gain_same_shares():
    return all(shares(s[0]) == shares(p) for p, s in CLASS_CUTS if abs(gain(p, s)) < 1e-12)


@claim
def gain_at_most_one_bit():
    return all(gain(parent, split) <= 1 + 1e-12 for parent, split in CLASS_CUTS)


@claim
def widest_means_win():
    def agrees(y):
        cuts = [(abs(mean(y[:k]) - mean(y[k:])), sse(y[:k]) + sse(y[k:])) for k in (1, 2, 3)]
        return all(a[1] < b[1] for a, b in permutations(cuts, 2) if a[0] > b[0])

    return all(map(agrees, RESPONSES))


@claim
def child_sse_can_exceed():
    return any(max(sse(left), sse(right)) > sse(y) for y, left, right in CUTS)


@claim
def one_against_rest_enough():
    alone = weighted(gini, [(5, 0), (5, 10)])
    return alone <= weighted(gini, [(10, 0), (0, 10)])


@claim
def cube_keeps_signed_order():
    return rising([x**3 for x in (-4, -1, 2, 3)])


@claim
def abs_keeps_order():
    return rising([abs(x) for x in (-5, -2, 1, 4)])


@claim
def negative_predictors_fine():
    return len(partitions(SQUARES)) == len(partitions([x - mean(SQUARES) for x in SQUARES]))


@claim
def flag_keeps_all_cuts():
    return same_cuts((30, 50, 70, 80), (0, 0, 1, 1))


@claim
def birth_year_for_age():
    return same_cuts(SQUARES, [2020 - age for age in SQUARES])


@claim
def cap_keeps_lower_cuts():
    x = (10, 40, 90, 150, 300)
    return partitions([min(value, 100) for value in x])[:2] == partitions(x)[:2]


@claim
def square_on_negatives():
    return all(least((-4, -3, -2, -1), y) == least((16, 9, 4, 1), y) for y in RESPONSES)


@claim
def log_copy_adds_nothing():
    return same_cuts(SQUARES, mapped(log, SQUARES))


@claim
def category_codes_harmless():
    return all(same_cuts(ROWS, codes) for codes in permutations(ROWS))


@claim
def log_response_back():
    return all(isclose(exp(np.mean(mapped(log, y))), mean(y)) for y in RESPONSES)


@claim
def bins_can_improve():
    return any(least((0, 0, 1, 2), y) < least(ROWS, y) for y in RESPONSES)


@claim
def exp_favors_top():
    return any(best(ROWS, y) != best(mapped(exp, ROWS), y) for y in RESPONSES)


@claim
def per_group_standardizing():
    return same_cuts((1, 3, 11, 13), (-1, 1, -1, 1))


@claim
def log_threshold_geometric():
    pairs = zip(midpoints(mapped(log, SQUARES)), midpoints(SQUARES), strict=True)
    return all(exp(logged) < raw for logged, raw in pairs)


@claim
def abs_and_square_agree():
    return same_cuts(mapped(abs, SIGNED), [x * x for x in SIGNED])


@claim
def binary_response_gini():
    return all(2 * sse([0] * a + [1] * b) == (a + b) * gini((a, b)) for a, b in PAIRS)


@claim
def r_squared_unit_free():
    def left(y):
        return {cut: score / sse(y) for cut, score in scores(ROWS, y).items()}

    varied = [y for y in RESPONSES if len(set(y)) > 1]
    return all(left(y) == left([Fraction(9, 5) * v + 32 for v in y]) for y in varied)


@claim
def rank_response_safe():
    return all(best(ROWS, y) & best(ROWS, mapped(sorted(y).index, y)) for y in RESPONSES)


@claim
def increasing_response_keeps_leaf_order():
    higher = [(left, right) for _, left, right in CUTS if mean(left) > mean(right)]
    return all(np.mean(np.log(left)) > np.mean(np.log(right)) for left, right in higher)


@claim
def affine_can_switch_new():
    pairs = zip(midpoints(SQUARES), midpoints([5 * x + 3 for x in SQUARES]), strict=True)
    news = [k / 4 for k in range(80)]
    return any((new <= t) != (5 * new + 3 <= u) for (t, u), new in product(pairs, news))


@claim
def ratio_adds_nothing():
    debt, income = ROWS, (1, 4, 5, 6)
    ratios = [a / b for a, b in zip(debt, income, strict=True)]
    return set(partitions(ratios)) <= {*partitions(debt), *partitions(income)}


@claim
def equal_width_bins_invariant():
    def cuts(x):
        return {int((x <= t).sum()) for t in np.linspace(x.min(), x.max(), 10)}

    x = np.array([1.0, 3, 10, 30, 100, 1000])
    return cuts(x) == cuts(np.log(x))


@claim
def middle_size_has_alpha():
    return any(90 + 2 * a <= min(100 + a, 40 + 3 * a) for a in np.arange(0, 200, 0.5))


@claim
def accuracy_between_rates():
    tables = product(range(1, 5), repeat=4)
    rates = [(a / (a + b), (a + c) / (a + b + c + d), c / (c + d)) for a, b, c, d in tables]
    return all(rising(three) or rising(three[::-1]) for three in rates)


@claim
def high_rates_high_precision():
    return all(0.9 * rare > 0.1 * (1 - rare) for rare in (0.5, 0.2, 0.01))


@claim
def auc_rank_only():
    p = np.array([0.1, 0.4, 0.4, 0.8, 0.9])
    labels = [y for y in product((0, 1), repeat=5) if 0 < sum(y) < 5]
    return all(roc_auc_score(y, p) == roc_auc_score(y, p**2) for y in labels[::5])


@claim
def auc_decides_every_cutoff():
    y, larger, smaller = [1, 1, 1, 0, 0, 0], [5, 4, 3, 6, 2, 1], [6, 2, 1, 5, 4, 3]
    assert roc_auc_score(y, larger) > roc_auc_score(y, smaller)

    def with_no_alarm(ranks):
        alarms, found, _ = roc_curve(y, ranks)
        return found[alarms == 0].max()

    return with_no_alarm(larger) >= with_no_alarm(smaller)


@claim
def costly_miss_raises_cutoff():
    def cutoff(miss):
        return min(p for p in np.linspace(0, 1, 101) if miss * p > 1 - p)

    return cutoff(9) > cutoff(2)


@claim
def expected_copies_one():
    return all(mean([s.count(0) for s in product(range(n), repeat=n)]) == 1 for n in (1, 2, 3, 4))


@claim
def left_out_rises_with_n():
    return all(left_out(n, n) < exp(-1) for n in range(1, 2000))


@claim
def few_trees_no_oob():
    return abs((1 - left_out(5000, 5000)) ** 5 - 0.1) < 0.01


@claim
def half_sample_fewer_oob():
    return left_out(100, 50) < left_out(100, 100)


@claim
def vote_can_hurt():
    trios = product(combinations(range(5), 2), repeat=3)
    return any(sum(sum(row in e for e in trio) >= 2 for row in range(5)) > 2 for trio in trios)


@claim
def worst_never_root():
    return all(max(offered) > 1 for offered in combinations(range(8), 3))


@claim
def stump_sum_few_values():
    return len({sum(terms) for terms in product((0, 1), (0, 2), (0, 4))}) <= 6


@claim
def additive_needs_many_leaves():
    return len({a + 2 * b + 4 * c for a, b, c in product((0, 1), repeat=3)}) >= 8


@claim
def zero_slope_no_split():
    flat = [y for y in RESPONSES if abs(np.cov(ROWS, y)[0, 1]) < 1e-9]
    return all(least(ROWS, y) == sse(y) for y in flat)
