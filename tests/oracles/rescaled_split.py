from tests.oracles.basics import lowest, sse_scores, x_and_y
from tests.oracles.scales import lists, new_values


def answers(givens):
    x, y = x_and_y(givens["sample"])
    old, new = sse_scores(givens, x, y), sse_scores(givens, new_values(givens, x), y)
    return {
        "old-threshold": lowest(old),
        "new-threshold": lowest(new),
        "best-score": min(new.values()),
        "score": list(new.values())[givens.get("gap", 0)],
        "winners": lists(sorted(lowest(new))),
    }
