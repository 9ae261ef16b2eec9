"""Computed statements on bagging, forests and boosting."""

from fractions import Fraction
from math import comb

from treedrill.authoring import Stream
from treedrill.problems.shared.computed.forms import (
    ONE_STEP,
    SEVERAL_STEPS,
    Form,
    Worked,
    added,
    decimal,
    listed,
)


def bagged_prediction(rng: Stream) -> Worked:
    y = rng.sample(range(4, 40), 4)
    ordered = sorted(y)
    return Worked(
        f"Four bagged regression trees predict {listed(y)} for a case. The bagged prediction is",
        f"It is their average: ({added(y)})/4 =",
        Fraction(sum(y), 4),
        [Fraction(ordered[1] + ordered[2], 2), Fraction(ordered[0] + ordered[3], 2)],
    )


def out_of_bag_count(rng: Stream) -> Worked:
    n = rng.integer(6, 9)
    draws = [rng.integer(1, n) for _ in range(n)]
    drawn = len(set(draws))
    return Worked(
        f"From observations numbered 1 to {n}, a tree’s bootstrap sample is {listed(draws)}. The "
        "number of observations that are out of bag for this tree is",
        f"The sample holds {drawn} of the {n} observations, and {n} − {drawn} =",
        n - drawn,
        [sum(draws.count(row) == 1 for row in draws), abs(n - drawn - 1), n - drawn + 1],
    )


def chance_in_sample(rng: Stream) -> Worked:
    n = rng.integer(4, 20)
    draws = rng.integer(3, min(n, 6))
    missed = Fraction(n - 1, n) ** draws
    return Worked(
        f"A sample is made by {draws} draws with replacement from {n} observations. To three "
        "decimal places, the chance that it includes a given observation is",
        f"Each draw misses it with probability {n - 1}/{n}. One minus that to the power {draws} is",
        1 - missed,
        [missed, Fraction(draws, n), draws * Fraction(1, n) * Fraction(n - 1, n) ** (draws - 1)],
        places=3,
    )


def out_of_bag_prediction(rng: Stream) -> Worked:
    y = rng.sample(range(4, 40), 5)
    saw = sorted(rng.sample(range(1, 6), 3))
    unseen = [value for tree, value in enumerate(y, 1) if tree not in saw]
    return Worked(
        f"Five bagged trees, in order, predict {listed(y)} for a training observation. It is in "
        f"the samples of trees {listed(saw)} alone. To one decimal place, its out-of-bag "
        "prediction is",
        f"The two trees that did not see it are averaged: ({added(unseen)})/2 =",
        Fraction(sum(unseen), 2),
        [Fraction(sum(y), 5), Fraction(sum(y) - sum(unseen), 3)],
        places=1,
    )


def chance_not_offered(rng: Stream) -> Worked:
    p = rng.choice([10, 16, 20, 25, 40, 50])
    m = rng.integer(2, 8)
    return Worked(
        f"A random forest offers {m} of its {p} predictors at each split. The chance that a "
        "given predictor is left out at a given split is",
        f"Of the {p} predictors, {p - m} are left out, and {p - m}/{p} =",
        Fraction(p - m, p),
        [Fraction(m, p), Fraction(p - 1, p), Fraction(m - 1, m)],
    )


def relative_importance(rng: Stream) -> Worked:
    top = rng.choice([200, 400, 500])
    second, third = sorted((top * k // 20 for k in rng.sample(range(2, 19), 2)), reverse=True)
    return Worked(
        f"In a forest, splits on its three predictors lower the error by "
        f"{listed([top, second, third])} per tree. With the largest importance scaled to 100, the "
        "second predictor’s importance, to the nearest whole number, is",
        f"It is 100 × {second}/{top} =",
        100 * second // top,
        [Fraction(100 * second, top + second + third), Fraction(100 * third, top)],
        places=0,
    )


def either_offered(rng: Stream) -> Worked:
    p = rng.integer(6, 16)
    m = rng.integer(2, min(5, p // 2))
    neither, subsets = comb(p - 2, m), comb(p, m)
    return Worked(
        f"A random forest offers {m} of its {p} predictors at each split. To three decimal "
        "places, the chance that at least one of two given predictors is offered at a split is",
        f"Of the {subsets:,} subsets, {neither:,} hold neither. So the chance is 1 − "
        f"{neither:,}/{subsets:,}, or",
        1 - Fraction(neither, subsets),
        [Fraction(2 * m, p), 1 - Fraction(p - m, p) ** 2, Fraction(neither, subsets)],
        places=3,
    )


def variance_of_average(rng: Stream) -> Worked:
    trees, variance = rng.choice([4, 5, 10, 20]), 2 * rng.integer(2, 12)
    rho = Fraction(rng.integer(2, 7), 10)
    return Worked(
        f"Each of {trees} trees has variance {variance}, and each pair has correlation "
        f"{decimal(rho)}. To two decimal places, the variance of their average is",
        f"It is ρσ² + (1 − ρ)σ²/B = {decimal(rho)} × {variance} + {decimal(1 - rho)} × "
        f"{variance}/{trees} =",
        rho * variance + (1 - rho) * variance / trees,
        [
            rho * variance + Fraction(variance, trees),
            (1 - rho) * variance + rho * variance / trees,
            Fraction(variance, trees),
        ],
        places=2,
    )


def boosted_sum(rng: Stream) -> Worked:
    rate = Fraction(rng.choice([1, 2, 3, 5]), 10)
    y = sorted(rng.sample(range(4, 50), 3), reverse=True)
    return Worked(
        f"Boosting starts from 0 with a shrinkage of {decimal(rate)}. Before shrinkage, its three "
        f"trees predict {listed(y)} for a case. The model predicts",
        f"The shrunken trees are added: {decimal(rate)} × ({added(y)}) =",
        rate * sum(y),
        [rate * sum(y) / 3, y[0] + rate * (y[1] + y[2]), rate * y[2]],
    )


def next_residual(rng: Stream) -> Worked:
    rate = Fraction(rng.choice([1, 2, 3, 4]), 10)
    residual, fitted = rng.sample(range(4, 25), 2)
    return Worked(
        f"In boosting with a shrinkage of {decimal(rate)}, an observation has a residual of "
        f"{residual}, and the new tree predicts {fitted} for it before shrinkage. Its next "
        "residual is",
        f"The shrunken prediction is subtracted: {residual} − {decimal(rate)} × {fitted} =",
        residual - rate * fitted,
        [residual + rate * fitted, residual * (1 - rate), rate * (residual - fitted)],
    )


def two_exact_rounds(rng: Stream) -> Worked:
    rate, y = Fraction(rng.choice([1, 2, 3, 4]), 10), 10 * rng.integer(2, 20)
    first = rate * y
    return Worked(
        f"Boosting starts from 0 with a shrinkage of {decimal(rate)}. An observation with "
        f"response {y} is alone in its leaf in each tree. After two trees, its prediction is",
        f"The first tree adds {decimal(first)}, and leaves a residual of {decimal(y - first)}. "
        f"So the prediction is {decimal(first)} + {decimal(rate)} × {decimal(y - first)} =",
        first + rate * (y - first),
        [2 * first, y * (1 - rate) ** 2, first + rate * first],
    )


def adaboost_weight(rng: Stream) -> Worked:
    n = rng.integer(8, 25)
    missed = rng.integer(2, (n - 1) // 2)
    return Worked(
        f"AdaBoost starts with equal weights on {n} observations of two classes, and its first "
        f"stump misclassifies {missed}. Once the weights are updated and scaled to add up to one, "
        "each correctly classified observation has a weight, to three decimal places, of",
        f"The {n - missed} that were right share half of the weight, and 1/{2 * (n - missed)} is",
        Fraction(1, 2 * (n - missed)),
        [Fraction(1, 2 * missed), Fraction(1, n), Fraction(1, 2 * n)],
        places=3,
    )


FORMS = (
    Form(bagged_prediction, "bagging", ONE_STEP, ("bagging-combines", "bagging-smooths")),
    Form(
        out_of_bag_count,
        "bagging",
        ONE_STEP,
        ("with-replacement", "bootstrap-size", "oob-prediction"),
    ),
    Form(chance_in_sample, "bagging", SEVERAL_STEPS, ("oob-share", "with-replacement")),
    Form(out_of_bag_prediction, "bagging", SEVERAL_STEPS, ("oob-prediction", "bagging-combines")),
    Form(
        chance_not_offered,
        "forests",
        ONE_STEP,
        ("offer-chance", "forest-subset", "subset-per-split"),
    ),
    Form(relative_importance, "forests", ONE_STEP, ("importance-meaning",)),
    Form(
        either_offered,
        "forests",
        SEVERAL_STEPS,
        ("offer-chance", "forest-subset", "subset-per-split"),
    ),
    Form(
        variance_of_average, "forests", SEVERAL_STEPS, ("correlation-variance",), beyond_islr=True
    ),
    Form(boosted_sum, "boosting", ONE_STEP, ("boosting-combines", "shrinkage-role")),
    Form(
        next_residual,
        "boosting",
        ONE_STEP,
        ("residual-update", "boosting-residuals", "shrinkage-role"),
    ),
    Form(two_exact_rounds, "boosting", SEVERAL_STEPS, ("residual-update", "boosting-start")),
    Form(
        adaboost_weight,
        "boosting",
        SEVERAL_STEPS,
        ("adaboost-weights", "adaboost-half"),
        beyond_islr=True,
    ),
)
