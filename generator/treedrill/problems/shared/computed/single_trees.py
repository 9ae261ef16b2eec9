"""Computed statements on splitting, transforms, pruning and linear models."""

from fractions import Fraction
from itertools import accumulate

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


def gini(rng: Stream) -> Worked:
    n = rng.choice([10, 20, 40, 50])
    a, b = rng.composition(n, 2, least=2)
    p, q = Fraction(a, n), Fraction(b, n)
    return Worked(
        f"A node holds {a} observations of one class and {b} of another. To three decimal "
        "places, its Gini impurity (one minus the sum of the squared class shares) is",
        f"The shares are {decimal(p)} and {decimal(q)}, and 1 − {decimal(p)}² − {decimal(q)}² is",
        2 * p * q,
        [p * q, p * p + q * q, min(p, q)],
        places=3,
    )


def node_sse(rng: Stream) -> Worked:
    mean, low, high = rng.integer(8, 20), rng.integer(1, 6), rng.integer(1, 6)
    y = sorted([mean - low, mean + high, mean + low - high])
    squares = [(value - mean) ** 2 for value in y]
    return Worked(
        f"A leaf of a regression tree holds the responses {listed(y)}. "
        "Its sum of squared errors is",
        f"The mean is {mean}, and the squared deviations add up to {added(squares)} =",
        sum(squares),
        [sum((v - y[1]) ** 2 for v in y), sum(squares) // 2, sum(abs(v - mean) for v in y)],
    )


def weighted_gini(rng: Stream) -> Worked:
    a, b = (5 * size for size in rng.composition(rng.choice([5, 10, 20]), 2))
    left, right = (Fraction(2 * k * (5 - k), 25) for k in rng.sample([0, 1, 2], 2))
    return Worked(
        f"A split makes a child of {a} observations with Gini impurity {decimal(left)}, and a "
        f"child of {b} with Gini impurity {decimal(right)}. With each child weighted by its share "
        "of the observations, the split’s impurity is",
        f"It is ({a} × {decimal(left)} + {b} × {decimal(right)})/{a + b} =",
        (a * left + b * right) / (a + b),
        [(left + right) / 2, (b * left + a * right) / (a + b)],
    )


def sse_removed(rng: Stream) -> Worked:
    a, b = rng.sample([2, 3, 4, 6, 8, 12], 2)
    low, gap = rng.integer(3, 15), rng.choice([4, 5, 6, 10])
    mean = low + Fraction(b * gap, a + b)
    return Worked(
        f"A split sends {a} observations with mean response {low} one way, and {b} with mean "
        f"response {low + gap} the other. It lowers the sum of squared errors by",
        "The fall is the product of the sizes over their sum, times the squared gap between the "
        f"means: ({a} × {b}/{a + b}) × {gap}² =",
        Fraction(a * b * gap**2, a + b),
        [Fraction((a + b) * gap**2, 4), b * (mean - low) ** 2 + a * (low + gap - mean) ** 2],
    )


def affine_threshold(rng: Stream) -> Worked:
    t, factor, shift = rng.integer(4, 30), rng.integer(2, 5), rng.integer(2, 20)
    return Worked(
        f"A tree with midpoint thresholds splits at x = {t}. Grown again on z = {factor}x + "
        f"{shift}, it makes the matching split at z =",
        f"An affine change maps midpoints to midpoints: {factor} × {t} + {shift} =",
        factor * t + shift,
        [factor * t, factor * (t + shift)],
    )


def cuts_after_squaring(rng: Stream) -> Worked:
    x = sorted(rng.sample(range(-6, 7), rng.integer(5, 7)))
    squares = sorted({value**2 for value in x})
    return Worked(
        f"A predictor x takes the values {listed(x)}. The number of ways to split these "
        "observations into two groups by a threshold on x² is",
        f"The distinct squares are {listed(squares)}, so the number of gaps between them is",
        len(squares) - 1,
        [len(x) - 1, len(squares), len(squares) - 2],
    )


def midpoint_of_squares(rng: Stream) -> Worked:
    a = rng.integer(2, 14)
    b = a + 2 * rng.integer(1, 4)
    return Worked(
        f"A split falls between the neighboring values x = {a} and x = {b} of a positive "
        "predictor. A tree grown on x², with midpoint thresholds, puts the matching threshold at",
        f"The midpoint is taken on the new scale: ({a * a} + {b * b})/2 =",
        (a * a + b * b) // 2,
        [((a + b) // 2) ** 2],
    )


def rescaled_response(rng: Stream) -> Worked:
    sse, factor, shift = rng.integer(6, 40), rng.integer(2, 5), rng.integer(2, 9)
    return Worked(
        f"A split has a sum of squared errors of {sse}. If each response y is replaced by "
        f"{shift} − {factor}y, that sum becomes",
        f"The shift and the sign have no effect, and the factor is squared: {factor}² × {sse} =",
        factor**2 * sse,
        [factor * sse, factor**2 * sse + shift, factor**2 * sse + shift**2],
    )


def cost_complexity(rng: Stream) -> Worked:
    splits, sse, alpha = rng.integer(2, 8), 5 * rng.integer(6, 30), rng.integer(2, 9)
    return Worked(
        f"A binary tree has {splits} splits and a sum of squared errors of {sse}. With a penalty "
        f"of α = {alpha} per leaf, its cost-complexity is",
        f"It has {splits + 1} leaves, so the cost is {sse} + {alpha} × {splits + 1} =",
        sse + alpha * (splits + 1),
        [sse + alpha * splits, sse + alpha, sse + alpha * (2 * splits + 1)],
    )


def merged_leaf(rng: Stream) -> Worked:
    a, b = rng.composition(rng.choice([10, 20]), 2, least=2)
    low = rng.integer(4, 30)
    high = low + rng.choice([5, 10, 20])
    return Worked(
        f"Pruning merges a leaf of {a} observations that predicts {low} with a leaf of {b} that "
        f"predicts {high}. The new leaf of this regression tree predicts",
        f"It predicts the mean of all its observations: ({a} × {low} + {b} × {high})/{a + b} =",
        Fraction(a * low + b * high, a + b),
        [Fraction(low + high, 2), Fraction(b * low + a * high, a + b)],
    )


def break_even_alpha(rng: Stream) -> Worked:
    leaves, below = rng.integer(3, 6), rng.integer(10, 60)
    rise = leaves * (leaves - 1) * rng.integer(1, 5)
    return Worked(
        f"Collapsing a branch with {leaves} leaves raises a tree’s sum of squared errors from "
        f"{below} to {below + rise}. The two trees have equal cost-complexity when the penalty "
        "per leaf is",
        f"The rise of {rise} saves {leaves - 1} leaves, so α = {rise}/{leaves - 1} =",
        rise // (leaves - 1),
        [rise // leaves, rise],
    )


def cheapest_subtree(rng: Stream) -> Worked:
    # The savings are even and the penalty odd, so that no two sizes tie.
    savings = sorted(2 * saving for saving in rng.sample(range(1, 16), 4))
    alpha = 2 * rng.integer(1, 14) + 1
    errors = list(accumulate(savings, initial=rng.integer(10, 40)))[::-1]
    costs = [error + alpha * leaves for leaves, error in enumerate(errors, 1)]
    best = costs.index(min(costs)) + 1
    return Worked(
        f"The best subtrees with one to five leaves have sums of squared errors of "
        f"{listed(errors)}. With a penalty of α = {alpha} per leaf, the number of leaves with the "
        "lowest cost-complexity is",
        f"The costs are {listed(costs)}, so the best number of leaves is",
        best,
        [size for size in (best - 1, best + 1) if 1 <= size <= len(costs)],
    )


def beyond_the_data(rng: Stream) -> Worked:
    slope, top = rng.integer(2, 9), rng.integer(3, 8)
    x, new = [top - 2, top - 1, top], top + rng.integer(2, 6)
    return Worked(
        f"The training points have x = {listed(x)}, and y = {listed(slope * v for v in x)}. A "
        f"regression tree gives each point its own leaf. At x = {new}, it predicts",
        "The new value falls in the last leaf, whose response is",
        slope * top,
        [slope * new, slope * (top - 1)],
    )


def leaves_for_grid(rng: Stream) -> Worked:
    a, b = rng.integer(3, 9), rng.integer(2, 7)
    return Worked(
        f"One predictor takes {a} values and another takes {b}. Each combination occurs, and has "
        "a different response. The fewest leaves with which a regression tree fits them all "
        "exactly is",
        f"A leaf predicts one value, so each combination needs its own: {a} × {b} =",
        a * b,
        [a + b, a * b - 1, a + b - 1],
    )


def indicator_coefficient(rng: Stream) -> Worked:
    first, second, third = sorted(rng.sample(range(5, 60), 3))
    return Worked(
        f"Leaves A, B and C of a regression tree predict {listed([first, second, third])}. A "
        "linear regression with an intercept and indicators for B and C is fitted to the same "
        "data. The coefficient of C is",
        f"The intercept is A’s mean, and the coefficient is C’s difference from it: {third} − "
        f"{first} =",
        third - first,
        [third, third - second],
    )


def stump_on_a_line(rng: Stream) -> Worked:
    start, step = rng.integer(1, 20), rng.integer(2, 9)
    y = [start + step * k for k in range(4)]
    half = decimal(Fraction(step, 2))
    return Worked(
        f"Four points at equally spaced values of x have the responses {listed(y)}, so a line "
        "fits them exactly. The best stump has a sum of squared errors of",
        f"The best cut is in the middle, and misses each point by {half}: 4 × {half}² =",
        step**2,
        [2 * step**2, 4 * step**2, 2 * step],
    )


FORMS = (
    Form(gini, "splitting", ONE_STEP, ("impurity-value", "impurity-range")),
    Form(node_sse, "splitting", ONE_STEP, ("split-score", "leaf-prediction")),
    Form(weighted_gini, "splitting", SEVERAL_STEPS, ("child-weights",)),
    Form(sse_removed, "splitting", SEVERAL_STEPS, ("sse-reduction",)),
    Form(
        affine_threshold,
        "transforms",
        ONE_STEP,
        ("affine-predictor", "threshold-label", "midpoint-map"),
        beyond_islr=True,
    ),
    Form(
        cuts_after_squaring,
        "transforms",
        ONE_STEP,
        ("candidate-count", "merged-values", "non-monotone"),
        beyond_islr=True,
    ),
    Form(midpoint_of_squares, "transforms", SEVERAL_STEPS, ("midpoint-map",), beyond_islr=True),
    Form(rescaled_response, "transforms", SEVERAL_STEPS, ("response-affine",), beyond_islr=True),
    Form(cost_complexity, "pruning", ONE_STEP, ("cost-value", "penalty-form", "leaf-count")),
    Form(merged_leaf, "pruning", ONE_STEP, ("collapsed-leaf", "leaf-prediction")),
    Form(
        break_even_alpha, "pruning", SEVERAL_STEPS, ("weakest-link", "cost-value", "penalty-form")
    ),
    Form(cheapest_subtree, "pruning", SEVERAL_STEPS, ("cost-value", "penalty-form")),
    Form(
        beyond_the_data,
        "linear-models",
        ONE_STEP,
        ("extrapolation", "prediction-range", "step-function"),
    ),
    Form(
        leaves_for_grid,
        "linear-models",
        ONE_STEP,
        ("additive-cost", "step-function", "stump-vs-line"),
    ),
    Form(indicator_coefficient, "linear-models", SEVERAL_STEPS, ("indicator-regression",)),
    Form(stump_on_a_line, "linear-models", SEVERAL_STEPS, ("stump-vs-line", "which-wins")),
)
