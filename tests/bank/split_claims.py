"""Statements on splitting and transforms, settled by brute force."""

from itertools import combinations, permutations, product
from math import e, exp, isclose, log, sqrt

from tests.bank.claims import (
    NODES,
    RESPONSES,
    SIGNED,
    SQUARES,
    best,
    claim,
    class_splits,
    entropy,
    error,
    gini,
    least,
    mapped,
    mean,
    midpoints,
    partitions,
    scores,
    sse,
    weighted,
)

SPLITS = [(parent, split) for parent, splits in NODES.items() for split in splits]
RIVALS = [pair for splits in NODES.values() for pair in permutations(splits, 2)]


def same_scores(x, z):
    return all(scores(x, y) == scores(z, y) for y in RESPONSES[::5])


@claim
def pure_node_gini():
    return gini((7, 0)) == gini((0, 0, 3)) == 0


@claim
def balanced_gini_one():
    return gini((5, 5)) == 1


@claim
def gini_three_classes():
    return all(3 * gini(counts) <= 2 for counts in product(range(7), repeat=3) if any(counts))


@claim
def split_never_raises_sse():
    return all(max(scores(SQUARES, y).values()) <= sse(y) for y in RESPONSES)


@claim
def sse_reduction_formula():
    level = [y for y in RESPONSES if mean(y[:2]) == mean(y[2:])]
    return bool(level) and all(sse(y[:2]) + sse(y[2:]) == sse(y) for y in level)


@claim
def same_class_children():
    return any(
        weighted(gini, split) < gini(parent) and all(child[0] > sum(child[1:]) for child in split)
        for parent, split in SPLITS
    )


@claim
def child_can_be_less_pure():
    return any(gini(split[0]) > gini(parent) for parent, split in SPLITS)


@claim
def weighted_entropy_can_rise():
    return any(weighted(entropy, split) > entropy(parent) + 1e-9 for parent, split in SPLITS)


@claim
def pure_child_wins():
    return all(
        weighted(gini, one) < weighted(gini, other)
        for one, other in RIVALS
        if not all(map(gini, one)) and all(map(gini, other))
    )


@claim
def error_more_sensitive():
    def noticed(impurity):
        return sum(weighted(impurity, split) < impurity(parent) for parent, split in SPLITS)

    return noticed(error) > noticed(gini)


@claim
def criteria_agree():
    return not any(
        weighted(gini, one) < weighted(gini, other)
        and weighted(entropy, one) > weighted(entropy, other) + 1e-9
        for one, other in RIVALS
    )


@claim
def log_base_changes_split():
    def gap(one, other, base):
        first, second = (weighted(lambda c: entropy(c, base), split) for split in (one, other))
        return first - second

    return any(gap(*pair, 2) * gap(*pair, e) < -1e-12 for pair in RIVALS)


@claim
def many_levels_favoured():
    by_row = weighted(entropy, [(1, 0)] * 4 + [(0, 1)] * 6)
    return all(by_row <= weighted(entropy, split) for split in class_splits((4, 6)))


@claim
def candidates_with_ties():
    return len(partitions([1, 1, 4, 6, 6])) == 2


@claim
def category_subsets():
    groups = [frozenset(group) for size in (1, 2, 3) for group in combinations("abcd", size)]
    return len({frozenset({group, frozenset("abcd") - group}) for group in groups}) == 7


@claim
def equal_children():
    return all(len(side) == 2 for y in RESPONSES for p in best(SQUARES, y) for side in p)


@claim
def early_split_unstable():
    return any(best(SQUARES, y).isdisjoint(best(SQUARES, (*y[:3], 5))) for y in RESPONSES)


@claim
def greedy_is_optimal():
    def three_leaves(y, cuts):
        return sse(y[: cuts[0]]) + sse(y[cuts[0] : cuts[1]]) + sse(y[cuts[1] :])

    for y in product((0, 2, 3, 5), repeat=4):
        firsts = {cut: sse(y[:cut]) + sse(y[cut:]) for cut in (1, 2, 3)}
        greedy = {cut for cut, score in firsts.items() if score == min(firsts.values())}
        trees = {cuts: three_leaves(y, cuts) for cuts in combinations(firsts, 2)}
        if min(score for cuts, score in trees.items() if greedy & set(cuts)) > min(trees.values()):
            return False
    return True


@claim
def units_keep_groups():
    return same_scores(SQUARES, [1.609 * x for x in SQUARES])


@claim
def doubling_doubles_sse():
    return all(least([2 * x for x in SQUARES], y) == 2 * least(SQUARES, y) for y in RESPONSES)


@claim
def any_transform_safe():
    return set(partitions(SIGNED)) == set(partitions([x * x for x in SIGNED]))


@claim
def log_adds_candidates():
    tables = product((1, 2, 50), repeat=4)
    return any(len(partitions(mapped(log, x))) > len(partitions(x)) for x in tables)


@claim
def threshold_can_change():
    return midpoints(SQUARES) != midpoints(mapped(log, SQUARES))


@claim
def shift_moves_threshold():
    return midpoints([x + 10 for x in SIGNED]) == [t + 10 for t in midpoints(SIGNED)]


@claim
def affine_maps_midpoint():
    return midpoints([3 * x + 2 for x in SIGNED]) == [3 * t + 2 for t in midpoints(SIGNED)]


@claim
def sqrt_maps_midpoint():
    return all(map(isclose, midpoints(mapped(sqrt, SQUARES)), mapped(sqrt, midpoints(SQUARES))))


@claim
def decreasing_keeps_partitions():
    return same_scores(SIGNED, [exp(-x) for x in SIGNED])


@claim
def square_on_positives():
    return same_scores(SQUARES, [x * x for x in SQUARES])


@claim
def ranks_same_fit():
    x = (7, -3, 7, 100)
    return same_scores(x, [sum(other < value for other in x) for value in x])


@claim
def square_can_merge():
    tables = combinations(range(-2, 3), 3)
    return any(len(partitions([v * v for v in x])) < len(partitions(x)) for x in tables)


@claim
def transform_breaks_tie():
    cubes = [x**3 for x in SIGNED]
    return any(len(best(SIGNED, y)) > len(best(cubes, y)) for y in RESPONSES)


@claim
def response_shift():
    return all(scores(SQUARES, y) == scores(SQUARES, [v + 100 for v in y]) for y in RESPONSES)


@claim
def response_times_three():
    return all(least(SQUARES, [3 * v for v in y]) == 3 * least(SQUARES, y) for y in RESPONSES)


@claim
def negated_response_moves():
    return any(best(SQUARES, y) != best(SQUARES, [5 - 2 * v for v in y]) for y in RESPONSES)


@claim
def log_response_can_move():
    return any(best(SQUARES, y).isdisjoint(best(SQUARES, mapped(log, y))) for y in RESPONSES)


@claim
def new_point_can_switch():
    pairs = list(zip(midpoints(SQUARES), midpoints(mapped(sqrt, SQUARES)), strict=True))
    return any((n / 10 <= t) != (sqrt(n / 10) <= u) for t, u in pairs for n in range(160))


@claim
def mapped_threshold_exact():
    grid = [n / 4 for n in range(-20, 21)]
    return all((x <= t) == (x**3 <= t**3) for x, t in product(grid, repeat=2))


@claim
def non_monotone_can_improve():
    return any(least([x * x for x in SIGNED], y) < least(SIGNED, y) for y in RESPONSES)


@claim
def non_monotone_must_change():
    return all(best([x * x for x in SIGNED], y) != best(SIGNED, y) for y in RESPONSES)


@claim
def reciprocal_always_safe():
    return same_scores(SIGNED, [1 / x for x in SIGNED])


@claim
def rounding_is_safe():
    x = (1.1, 1.3, 2.2, 4.0)
    return set(partitions(x)) <= set(partitions(mapped(round, x)))


@claim
def rotation_is_safe():
    a, b = (0, 0, 1, 1), (0, 1, 0, 1)
    sums, differences = ([u + sign * v for u, v in zip(a, b, strict=True)] for sign in (1, -1))
    return {*partitions(a), *partitions(b)} == {*partitions(sums), *partitions(differences)}


@claim
def error_rate_value():
    return error((6, 2)) == 0.75


@claim
def weighted_gini_value():
    return weighted(gini, [(2, 0), (4, 4)]) == 0.25


@claim
def four_class_entropy():
    return all(entropy(counts) <= 1 + 1e-9 for counts in product((1, 9), repeat=4))


@claim
def order_categories_by_mean():
    def score(groups, left):
        sides = [[], []]
        for place, group in enumerate(groups):
            sides[place in left] += group
        return sse(sides[0]) + sse(sides[1])

    subsets = [left for size in (1, 2) for left in combinations(range(4), size)]
    tables = [sorted([y[:1], y[1:3], y[2:], (4, 7, 9)], key=mean) for y in RESPONSES[::3]]
    return all(
        min(score(groups, range(cut)) for cut in (1, 2, 3))
        == min(score(groups, left) for left in subsets)
        for groups in tables
    )


@claim
def shift_keeps_threshold():
    return midpoints([2 * x for x in (10, 20)]) == midpoints([10, 20])


@claim
def exponential_adds_cuts():
    return len(partitions(mapped(exp, (2, 2, 3, 6)))) == 3
