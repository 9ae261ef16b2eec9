import math
from fractions import Fraction
from itertools import compress
from statistics import mean

from tests.oracles.basics import convention, fractions, partitions, sse, x_and_y


def ranked_stumps(givens):
    """From the lowest weighted error up: each threshold, and whether each row is missed."""
    (x, y), weights = x_and_y(givens["sample"]), fractions(givens["weights"])
    stumps = [
        (t, [(value < t) != (label == left) for value, label in zip(x, y, strict=True)])
        for t in partitions(x, y)
        for left in set(y)
    ]
    return sorted(stumps, key=lambda stump: sum(compress(weights, stump[1])))


def best_stump(givens):
    return fractions(givens["weights"]), ranked_stumps(givens)[0][1]


def adaboost(givens, error=None, say=math.log, factors=lambda alpha: (1, math.exp(alpha))):
    """`factors` multiply the weights of the right rows and of the wrong ones."""
    weights, wrong = best_stump(givens)
    error = error or sum(w * miss for w, miss in zip(weights, wrong, strict=True))
    alpha = say((1 - error) / error)
    raised = [w * factors(alpha)[miss] for w, miss in zip(weights, wrong, strict=True)]
    weight = raised[givens["row"]] / sum(raised)
    return {"error": error, "alpha": alpha, "total": sum(raised), "weight": weight}


def adaboost_mistakes(givens):
    (weights, wrong), row, right = best_stump(givens), givens["row"], adaboost(givens)
    ways = {
        "weights-ignored": adaboost(givens, mean(map(Fraction, wrong))),
        "accuracy": adaboost(givens, 1 - right["error"]),
        "alpha-halved": adaboost(givens, say=lambda odds: math.log(odds) / 2),
        "logarithm-dropped": adaboost(givens, say=float),
        "common-logarithm": adaboost(givens, say=math.log10),
        "miss-overlooked": adaboost(givens, sum([*compress(weights, wrong)][:-1])),
        "numerator-dropped": adaboost(givens, say=lambda _: -math.log(right["error"])),
        "right-rows-raised": adaboost(givens, factors=lambda alpha: (math.exp(alpha), 1)),
        "times-alpha": adaboost(givens, factors=lambda alpha: (1, alpha)),
        "both-sides-moved": adaboost(givens, factors=lambda a: (math.exp(-a), math.exp(a))),
    }
    found = {part: {name: way[part] for name, way in ways.items()} for part in right}
    fewest = min(sum(misses) for _, misses in ranked_stumps(givens))
    found["threshold"] = {
        "fewest-misses": [t for t, m in ranked_stumps(givens) if sum(m) == fewest]
    }
    found["weight"] |= {
        "not-rescaled": right["weight"] * right["total"],
        "other-group": weights[row] * math.exp(right["alpha"] * (not wrong[row])) / right["total"],
        "one-round-short": weights[row],
        "half-shared-equally": 0.5 / wrong.count(wrong[row]),
    }
    return found


def regression(
    givens,
    *,
    update=None,
    pick=min,
    on_y=False,
    value=None,
    other_start=False,
    summary=mean,
    loss=lambda r: r * r,
):
    """`value` takes a row's residual, and the means of its own leaf and of the other."""
    (x, y), rate = x_and_y(givens["sample"]), Fraction(givens.get("shrinkage", 1))
    start = mean(y) if (convention(givens, "boosting_start") == "mean") != other_start else 0
    old = fractions(givens.get("fitted", [start] * len(y)))
    residuals = [a - b for a, b in zip(y, old, strict=True)]
    splits = partitions(x, y if on_y else residuals)
    threshold = pick(splits, key=lambda t: sum(map(sse, splits[t])))
    steps, new = [], []
    for k, right in enumerate(each > threshold for each in x):
        own, far = (summary(splits[threshold][side]) for side in (right, not right))
        steps.append(value(residuals[k], own, far) if value else own)
        new.append(update(old[k], rate, steps[k]) if update else old[k] + rate * steps[k])
    row, other = givens["row"], givens.get("other", 0)
    return {
        "threshold": threshold,
        "leaf": steps[row],
        "prediction": new[row],
        "left-over": y[row] - new[row],
        "residual": y[other] - new[other],
        "error-after": sum(loss(a - b) for a, b in zip(y, new, strict=True)),
    }


def answers(givens):
    if "weights" in givens:
        return adaboost(givens) | {"threshold": ranked_stumps(givens)[0][0]}
    return regression(givens)


def mistakes(givens):
    if "weights" in givens:
        return adaboost_mistakes(givens)
    changes = {
        "shrinkage-dropped": {"update": lambda old, rate, step: old + step},
        "old-fit-dropped": {"update": lambda old, rate, step: rate * step},
        "complement-of-shrinkage": {"update": lambda old, rate, step: old + step - rate * step},
        "step-subtracted": {"update": lambda old, rate, step: old - rate * step},
        "fitted-to-responses": {"on_y": True},
        "own-residual": {"value": lambda residual, own, far: residual},
        "other-leaf": {"value": lambda residual, own, far: far},
        "second-split": {"pick": lambda splits, key: sorted(splits, key=key)[1]},
        "leaf-summed": {"summary": sum},
        "old-residual": {"update": lambda old, rate, step: old},
        "not-squared": {"loss": abs},
        "worst-split": {"pick": max},
        "largest-score": {"pick": max},
        "wrong-start": {"other_start": True},
    }
    ways, right = (
        {name: regression(givens, **how) for name, how in changes.items()},
        answers(givens),
    )
    rows = [
        answers(givens | {"row": k, "other": k}) for k in range(len(x_and_y(givens["sample"])[0]))
    ]
    return {
        part: {name: way[part] for name, way in ways.items()}
        | {"sign-reversed": -right[part], "other-row": [each[part] for each in rows]}
        for part in right
    }
