from decimal import ROUND_HALF_UP, Decimal

from tests.oracles import searches
from tests.oracles.basics import lowest, partitions, sse_scores, x_and_y
from tests.oracles.scales import ends, lists, mapped, new_values, unmapped


def undone(givens, x, old, new):
    """The x whose transform is `new`, to the places asked, in the gap around `old`."""
    low, high = ends(x, old)
    exact = Decimal(f"{unmapped(givens, new, low, high):.9f}")
    return float(exact.quantize(Decimal("0.01" if high - low >= 1 else "0.0001"), ROUND_HALF_UP))


def answers(givens):
    x, y = x_and_y(givens["sample"])
    z = new_values(givens, x)
    old, new = sse_scores(givens, x, y), sse_scores(givens, z, y)
    return {
        "old-threshold": lowest(old),
        "old-score": min(old.values()),
        "new-threshold": lowest(new),
        "best-score": min(new.values()),
        "score": list(new.values())[givens.get("gap", 0)],
        "winners": lists(sorted(lowest(new))),
        "old-from-new": lowest(old),
        "rewritten": undone(givens, x, min(lowest(old)), min(lowest(new))),
        "range": lists(ends(z, min(lowest(new)))),
    }


def mistakes(givens):
    x, y = x_and_y(givens["sample"])
    z, splits, scores = new_values(givens, x), partitions(x, y), sse_scores(givens, x, y)
    on_z = dict(zip(splits, partitions(z, y), strict=True))
    winners, misled = searches.winners(splits), searches.wrong_winners(x, y)
    losers, best = [t for t in splits if t not in winners], winners[0]
    place, per = givens.get("gap", 0), searches.divisor(givens, len(y))
    named = list(splits)[place]
    on_x = [[b for a, b in zip(x, y, strict=True) if (a > on_z[named]) == side] for side in (0, 1)]
    low, high = ends(x, best)
    back = {t: undone(givens, x, t, on_z[t]) for t in splits}
    best_score = searches.best_score_mistakes(givens, splits) | {
        "score-transformed": mapped(givens, scores[best]),
        "cut-inside-tie": searches.cut_anywhere(searches.in_order(x, y)[1]) / per,
    }
    return {
        "old-threshold": misled,
        "old-score": best_score,
        "best-score": best_score,
        "new-threshold": {name: on_z[t] for name, t in misled.items()}
        | {
            "midpoint-mapped": new_values(givens, winners),
            "old-threshold-kept": winners,
            "not-the-best": [on_z[t] for t in losers],
            "observed-value": ends(z, on_z[best]),
            "wrong-split-mapped": new_values(givens, losers),
        },
        "score": searches.score_mistakes(givens, splits[named])
        | {
            "threshold-on-x": searches.error(filter(None, on_x)) / per,
            "score-transformed": mapped(givens, scores[named]),
            "row-on-wrong-side": list(scores.values())[max(place - 1, 0) : place + 2],
        },
        "old-from-new": {
            "threshold-inverted": back[best],
            "new-threshold-kept": on_z[best],
            "wrong-gap": losers,
            "wrong-gap-inverted": [back[t] for t in losers],
            "observed-value": [low, high],
        },
        "rewritten": {
            "midpoint-assumed": best,
            "runner-up": back[misled["runner-up"]],
            "wrong-split-midpoint": losers,
            "not-the-best": [back[t] for t in losers],
            "new-threshold-kept": on_z[best],
        },
    }
