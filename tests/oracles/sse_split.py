from fractions import Fraction
from statistics import mean

from tests.oracles import searches
from tests.oracles.basics import fractions, lowest, partitions, sse, sse_scores, x_and_y
from tests.oracles.searches import error, removed


def split_of(givens):
    """The table, its allowed splits, the best threshold, and the one that is named."""
    x, y = x_and_y(givens["sample"])
    splits = partitions(x, y, givens.get("min_leaf", 1))
    return x, y, splits, searches.winners(splits)[0], Fraction(givens["threshold"])


def answers(givens):
    x, y, splits, best, named = split_of(givens)
    scores = sse_scores(givens, x, y, givens.get("min_leaf", 1))
    found = {
        "node": sse(y) / searches.divisor(givens, len(y)),
        "score": scores[named],
        "best-threshold": lowest(scores),
        "best-score": min(scores.values()),
        "reduction": max(map(removed, splits.values())),
        "parent-sse": sse(y),
        "left-sse": sse(splits[named][0]),
        "right-sse": sse(splits[named][1]),
        "removed": removed(splits[named]),
    }
    if givens.get("ask") == "added-row":
        at, value = fractions(givens["row"])
        found["added-row"] = error(partitions([*x, at], [*y, value])[best]) - error(splits[best])
    elif givens.get("ask") == "no-gain":
        row = x.index(Fraction(givens["row"][0]))
        # What the split removes is a parabola in the one response. Three points give its vertex.
        low, middle, high = (
            removed(partitions(x, [*y[:row], Fraction(v), *y[row + 1 :]])[named])
            for v in (-1, 0, 1)
        )
        found["no-gain"] = true = (low - high) / (2 * (low - 2 * middle + high))
        assert removed(partitions(x, [*y[:row], true, *y[row + 1 :]])[named]) == 0
    return found


def mistakes(givens):
    x, y, splits, best, named = split_of(givens)
    least, per = givens.get("min_leaf", 1), searches.divisor(givens, len(y))
    every, size = partitions(x, y), len(splits[named][0])
    free, rising = searches.winners(every)[0], searches.in_order(x, y)[1]
    found = {
        "node": searches.node_mistakes(y, per),
        "score": searches.score_mistakes(givens, splits[named])
        | {
            "rows-unsorted": error([y[:size], y[size:]]) / per,
            "row-on-wrong-side": [
                error(groups) / per for groups in every.values() if abs(len(groups[0]) - size) == 1
            ],
        },
        "best-threshold": {**searches.wrong_winners(x, y, least), "min-leaf-ignored": free},
        "best-score": searches.best_score_mistakes(givens, splits)
        | {
            "min-leaf-ignored": error(every[free]) / per,
            "cut-inside-tie": searches.cut_anywhere(rising, least) / per,
            "rows-unsorted": searches.cut_anywhere(y, least) / per,
        },
        "reduction": {
            **searches.reduction_mistakes(splits),
            "min-leaf-ignored": removed(every[free]),
            "cut-inside-tie": sse(y) - searches.cut_anywhere(rising, least),
        },
        "parent-sse": searches.node_mistakes(y),
        "removed": searches.removal_mistakes(splits[named]),
    }
    for line, child in zip(("left-sse", "right-sse"), splits[named], strict=True):
        around_parent = sum((value - mean(y)) ** 2 for value in child)
        found[line] = {**searches.node_mistakes(child), "parent-mean": around_parent}
    if givens.get("ask") == "added-row":
        at, value = fractions(givens["row"])
        leaf, other = splits[best][at > best], splits[best][at < best]
        found["added-row"] = {
            "mean-not-updated": (value - mean(leaf)) ** 2,
            "new-row-only": (value - mean([*leaf, value])) ** 2,
            "total-for-rise": [
                error([[*leaf, value], other]),
                sum((v - mean(leaf)) ** 2 for v in [*leaf, value]) + sse(other),
            ],
            "wrong-leaf": sse([*other, value]) - sse(other),
            "leaf-for-rise": sse([*leaf, value]),
            "node-for-leaf": sse([*y, value]) - sse(y),
        }
    elif givens.get("ask") == "no-gain":
        at, value = fractions(givens["row"])
        rest, other = list(splits[named][at > named]), splits[named][at < named]
        rest.remove(value)
        true = answers(givens)["no-gain"]
        found["no-gain"] = {
            "other-mean": mean(other),
            "own-mean": mean(rest),
            "sums-matched": sum(other) - sum(rest),
            "old-node-mean": (len(rest) + 1) * mean(y) - sum(rest),
            "sum-for-response": sum(rest) + true,
            "change-for-response": abs(true - value),
        }
    return found
