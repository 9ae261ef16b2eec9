import math
from fractions import Fraction
from statistics import mean

from tests.oracles import searches
from tests.oracles.basics import lowest, partitions, sse_scores, x_and_y
from tests.oracles.scales import mapped, new_values, unmapped
from tests.problems.oracle import listed


def responses(givens):
    x, y = x_and_y(givens["sample"])
    w = new_values(givens, y)
    if any(abs(value - round(value, 8)) > 1e-12 for value in w):
        w = [round(value, 1) for value in w]
    return x, y, [Fraction(str(value)) for value in w]


def undone(givens, w):
    y = x_and_y(givens["sample"])[1]
    return unmapped(givens, w, min(y) / 2, max(y) * 2)


def answers(givens):
    x, y, w = responses(givens)
    old, new = sse_scores(givens, x, y), sse_scores(givens, x, w)
    found = {
        "old-score": min(old.values()),
        "new-threshold": lowest(new),
        "new-score": min(new.values()),
        "reduction": max(map(searches.removed, partitions(x, w).values())),
    }
    if "point" in givens:
        (best,) = lowest(new)
        predicted = mean(partitions(x, w)[best][Fraction(givens["point"]) > best])
        ask = givens["ask"]
        found[ask] = undone(givens, predicted) if ask == "back-transformed" else predicted
    return found


def mistakes(givens):
    x, y, w = responses(givens)
    before, after, per = partitions(x, y), partitions(x, w), searches.divisor(givens, len(y))
    (old,), (new,) = searches.winners(before), searches.winners(after)
    # These two mean something only where the transform is a straight line.
    slope = mapped(givens, max(y) + 1) - mapped(givens, max(y))
    shift = mapped(givens, max(y)) - slope * max(y)

    def rescaled(measure):
        in_y = measure(before[old])
        return {
            "factor-not-squared": abs(slope) * in_y,
            "factor-doubled": 2 * abs(slope) * in_y,
            "old-split-kept": measure(after[old]),
            "nothing-changes": in_y,
            "shift-counted": measure(after[new]) + shift**2,
            "score-transformed": mapped(givens, in_y),
        }

    found = {
        "old-score": searches.score_mistakes(givens, before[old]),
        "new-threshold": {**searches.wrong_winners(x, w), "old-split-kept": old},
        "new-score": searches.best_score_mistakes(givens, after)
        | rescaled(lambda groups: searches.error(groups) / per),
        "reduction": searches.reduction_mistakes(after) | rescaled(searches.removed),
    }
    if "point" in givens:
        point = Fraction(givens["point"])
        leaf, in_y = after[new][point > new], mean(before[new][point > new])
        others = {
            "old-split-kept": mean(after[old][point > old]),
            **searches.prediction_mistakes(x, w, point),
        }
        if givens["ask"] == "back-transformed":
            others = {k: [undone(givens, v) for v in listed(each)] for k, each in others.items()}
        ratio = searches.error(after[new]) / searches.error(before[old])
        found[givens["ask"]] = others | {
            "mean-of-y": in_y,
            "not-undone": mean(leaf),
            "mean-transformed": mapped(givens, in_y),
            "shift-missed": slope * in_y,
            "ratio-for-factor": math.copysign(ratio, slope) * in_y + shift,
        }
    return found
