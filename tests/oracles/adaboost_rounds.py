import math
from fractions import Fraction

from tests.oracles.basics import cells


def predict(stump, point):
    above = Fraction(point[stump["predictor"]]) > Fraction(stump["threshold"])
    return stump["above"] if above else -stump["above"]


def table(givens):
    points = list(zip(*map(cells, givens["sample"]["predictors"]), strict=True))
    return points, [
        1 if y == givens["positive"] else -1 for y in cells(givens["sample"]["response"])
    ]


def margins(givens):
    """For each stump, y × h(x) of each row."""
    points, signs = table(givens)
    return [
        [y * predict(s, p) for p, y in zip(points, signs, strict=True)] for s in givens["stumps"]
    ]


def missed_weight(weights, margin):
    return sum(w for w, m in zip(weights, margin, strict=True) if m < 0)


def logit(error):
    return math.log((1 - error) / error)


def boost(stumps, scale=1, unweighted=False):
    """The other textbook form, w × exp(−α y h / 2): each error, and the weights from the start."""
    errors, history = [], [[1 / len(stumps[0])] * len(stumps[0])]
    for margin in stumps:
        errors.append(missed_weight(history[-1], margin))
        alpha = scale * logit(missed_weight(history[0], margin) if unweighted else errors[-1])
        moved = [w * math.exp(-alpha * m / 2) for w, m in zip(history[-1], margin, strict=True)]
        history.append([w / sum(moved) for w in moved])
    return errors, history


def vote(givens, says):
    return sum(a * predict(s, givens["new"]) for a, s in zip(says, givens["stumps"], strict=False))


def error_for(say):
    return 1 / (1 + math.exp(abs(say)))


def answers(givens):
    errors, history = boost(margins(givens))
    score = vote(givens, map(logit, errors))
    return {
        "first-error": errors[0],
        "error": errors[-1],
        "say": logit(errors[-1]),
        "weight": history[-1][givens["row"]],
        "vote": score,
        "overturn": error_for(score),
    }


def mistakes(givens):
    stumps, row = margins(givens), givens["row"]
    errors, history = boost(stumps)
    last, says = errors[-1], [logit(e) for e in errors]
    shares = [missed_weight(history[0], margin) for margin in stumps]
    variants = {
        "weights-ignored": boost(stumps, unweighted=True),
        "alpha-halved": boost(stumps, 0.5),
        "both-sides-moved": boost(stumps, 2),
        "right-rows-raised": boost(stumps, -1),
    }

    def raised(t):
        pairs = zip(history[t - 1], stumps[t], strict=True)
        return [w * math.exp(says[t]) if m < 0 else w for w, m in pairs]

    flipped = [[*stumps[-1][:k], -m, *stumps[-1][k + 1 :]] for k, m in enumerate(stumps[-1])]
    nearby = [missed_weight(history[-2], margin) for margin in flipped]
    misjudged = {
        "miss-overlooked": [e for e in nearby if e < last],
        "miss-too-many": [e for e in nearby if e > last],
    }
    by_say = [w * says[-1] ** (m < 0) for w, m in zip(history[-2], stumps[-1], strict=True)]
    odds, score = [math.exp(a) for a in says], vote(givens, says)
    return {
        "first-error": {"accuracy": 1 - errors[0], "wrong-over-right": errors[0] / (1 - errors[0])},
        "error": {
            "rows-counted": shares[-1],
            "not-rescaled": missed_weight(raised(-2), stumps[-1]),
            "wrong-over-right": last / (1 - last),
            "accuracy": 1 - last,
            **misjudged,
            "earlier-error": errors[-2],
            "stale-weights": missed_weight(history[-3], stumps[-1]),
            **{name: found[0][-1] for name, found in variants.items()},
        },
        "say": {
            "rows-counted": logit(shares[-1]),
            **{name: list(map(logit, filter(None, each))) for name, each in misjudged.items()},
            "earlier-say": says[-2],
            "numerator-dropped": math.log(1 / last),
            "common-logarithm": math.log10(odds[-1]),
            "logarithm-dropped": odds[-1],
            "alpha-halved": says[-1] / 2,
        },
        "weight": {
            "not-rescaled": raised(-1)[row],
            "times-alpha": by_say[row] / sum(by_say),
            "other-group": history[-2][row] * odds[-1] ** (stumps[-1][row] > 0) / sum(raised(-1)),
            "other-row": history[-1],
            "one-round-short": history[-2][row],
            "half-shared-equally": boost(stumps[-1:])[1][-1][row],
            **{name: found[1][-1][row] for name, found in variants.items()},
        },
        "vote": {
            "rows-counted": vote(givens, map(logit, shares)),
            "signs-dropped": sum(says),
            "stump-misread": [
                vote(givens, [*says[:k], -says[k], *says[k + 1 :]]) for k in range(len(says))
            ],
            "last-left-out": vote(givens, says[:-1]),
            "accuracy-as-say": vote(givens, [1 - e for e in errors]),
            "alpha-halved": score / 2,
            "common-logarithm": vote(givens, map(math.log10, odds)),
            "numerator-dropped": vote(givens, [-math.log(e) for e in errors]),
            "signs-reversed": -score,
        },
        "overturn": {
            "strongest-only": error_for(max(says)),
            "weakest-only": error_for(min(says)),
            "agreement-misread": error_for(vote(givens, [says[0], -says[1]])),
            "odds-added": 1 / (1 + abs(vote(givens, odds))),
            "odds-for-error": math.exp(-abs(score)),
            "errors-averaged": sum(errors) / 2,
            "errors-combined": abs(vote(givens, errors)),
            "errors-multiplied": errors[0] * errors[1],
        },
    }
