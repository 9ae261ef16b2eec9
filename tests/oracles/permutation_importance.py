from itertools import permutations
from statistics import mean

from sklearn.metrics import mean_absolute_error, mean_squared_error

from tests.oracles.basics import cells, fractions
from tests.oracles.probed import misrouted, predictions, rows_of


def columns(givens):
    """The responses, and the predictions before and after the shuffle."""
    model = givens["model"]
    y, new = cells(model["sample"]["response"]), predictions(model, fractions(givens["shuffled"]))
    return [[float(value) for value in column] for column in (y, predictions(model), new)]


def every_prediction(givens):
    """The row's prediction under each possible shuffle, with whether it keeps its own entry."""
    model, row = givens["model"], givens.get("row", 0)
    x = [each[model["predictor"]] for each in rows_of(model)]
    by_entry = [predictions(model, [value] * len(x))[row] for value in x]
    return [(by_entry[order[row]], order[row] == row) for order in permutations(range(len(x)))]


def answers(givens):
    y, own, new = columns(givens)
    before, after = mean_squared_error(y, own), mean_squared_error(y, new)
    return {
        "baseline": before,
        "shuffled": after,
        "importance": after - before,
        "rise": after - before,
        "relative": after / before - 1,
        "percent": 100 * (after / before - 1),
        "expected": mean((y[givens.get("row", 0)] - p) ** 2 for p, _ in every_prediction(givens)),
    }


def errors(y, predicted):
    summed = mean_squared_error(y, predicted) * len(y)
    gap = mean_absolute_error(y, predicted)
    return {"absolute": gap, "one-fewer": summed / (len(y) - 1), "not-averaged": summed}


def mistakes(givens):
    (y, own, new), right, row = columns(givens), answers(givens), givens.get("row", 0)
    before, after, drift = right["baseline"], right["shuffled"], mean_squared_error(own, new)
    old_errors, new_errors = errors(y, own), errors(y, new)
    changed = [((t - p) ** 2, (t - q) ** 2) for t, p, q in zip(y, own, new, strict=True) if p != q]
    every = every_prediction(givens)
    possible = [p for p, _ in every]
    lost = misrouted(givens["model"], fractions(givens["shuffled"]))
    kept = [[*new[:k], own[k], *new[k + 1 :]] for k in range(len(y))]
    slips = {
        "others-dropped": [sum(q for _, q in changed) / len(y)],
        "move-missed": [mean_squared_error(y, each) for each in kept],
        "row-misrouted": [mean_squared_error(y, list(map(float, each))) for each in lost],
    }
    return {
        "baseline": old_errors,
        "shuffled": {
            **new_errors,
            "against-predictions": drift,
            "not-shuffled": before,
            "changed-only": mean(q for _, q in changed),
            **slips,
        },
        "importance": {
            **{name: new_errors[name] - old_errors[name] for name in new_errors},
            **{name: [each - before for each in values] for name, values in slips.items()},
            "no-baseline": after,
            "misrouted-no-baseline": slips["row-misrouted"],
            "against-predictions": drift,
            "changed-only": mean(q - p for p, q in changed),
            "ratio": after / before,
        },
        "percent": {
            **{name: [100 * (each / before - 1) for each in v] for name, v in slips.items()},
            "over-shuffled": 100 * (1 - before / after),
            "misrouted-over-shuffled": [
                100 * (e - before) / e for e in slips["row-misrouted"] if e
            ],
            "root-errors": 100 * (after**0.5 - before**0.5) / before**0.5,
            "absolute": 100 * (new_errors["absolute"] / old_errors["absolute"] - 1),
            "against-predictions": 100 * drift / before,
        },
        "rise": {"ratio": after / before, "backward": before - after},
        "relative": {"over-shuffled": 1 - before / after},
        "expected": {
            "mean-prediction": (y[row] - mean(possible)) ** 2,
            "leaves-alike": mean((y[row] - p) ** 2 for p in set(possible)),
            "own-left-out": mean((y[row] - p) ** 2 for p, kept in every if not kept),
            "against-predictions": mean((own[row] - p) ** 2 for p in possible),
            "absolute": mean(abs(y[row] - p) for p in possible),
            "own-as-zero": mean(0 if kept else (y[row] - p) ** 2 for p, kept in every),
            "other-response": [mean((other - p) ** 2 for p in possible) for other in y],
            "value-missed": [right["expected"] - (y[row] - p) ** 2 / len(y) for p in set(possible)],
            "worst-case": max((y[row] - p) ** 2 for p in possible),
        },
    }
