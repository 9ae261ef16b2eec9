from fractions import Fraction
from itertools import pairwise

from tests.oracles.basics import x_and_y


def answers(givens):
    return trials(givens["trials"]) if "trials" in givens else noisy(givens["noisy"])


def rated(t):
    """Each tree's training, validation and test rates; the best tree; the most flexible."""
    counts = zip(t["training"], t["validation"], t["test"], strict=True)
    rates = {
        value: [Fraction(100 * errors, rows) for errors, rows in zip(row, t["rows"], strict=True)]
        for value, row in zip(t["values"], counts, strict=True)
    }
    best = min(rates, key=lambda value: rates[value][1])
    return rates, best, max(rates) if t["setting"] == "depth" else min(rates)


def trials(t):
    rates, best, flexible = rated(t)
    return {
        "gap": rates[flexible][1] - rates[flexible][0],
        "setting": best,
        "report": rates[best][2],
        "peeking": rates[best][2] - min(row[2] for row in rates.values()),
    }


def mistakes(givens):
    return (
        trial_mistakes(givens["trials"]) if "trials" in givens else noisy_mistakes(givens["noisy"])
    )


def trial_mistakes(t):
    rates, best, flexible = rated(t)
    fit, held, test = ({value: row[k] for value, row in rates.items()} for k in range(3))
    counts = {v: [r * n / 100 for r, n in zip(rates[v], t["rows"], strict=True)] for v in rates}
    stiff, peeked = min(rates) + max(rates) - flexible, min(test, key=test.get)
    chosen = {
        "training-minimum": min(fit, key=fit.get),
        "test-minimum": peeked,
        "smallest-gap": min(rates, key=lambda value: held[value] - fit[value]),
        "errors-pooled": min(rates, key=lambda value: sum(counts[value])),
        "held-out-pooled": min(rates, key=lambda value: sum(counts[value][1:])),
        "first-rise": next((a for a, b in pairwise(rates) if held[b] > held[a]), best),
    }
    more, fewer = counts[flexible][1] - counts[flexible][0], counts[best][2] - counts[peeked][2]
    return {
        "gap": {
            "wrong-end": held[stiff] - fit[stiff],
            "counts-subtracted": more,
            "test-gap": test[flexible] - fit[flexible],
            "chosen-gap": held[best] - fit[best],
            "one-divisor": [100 * more / rows for rows in t["rows"][:2]],
            "next-tree": [held[v] - fit[v] for v in (sorted(rates)[1], sorted(rates)[-2])],
            "validation-alone": held[flexible],
        },
        "setting": chosen,
        "report": {name: test[value] for name, value in chosen.items()}
        | {
            "validation-reported": held[best],
            "training-reported": fit[best],
            "wrong-divisor": 100 * counts[best][2] / t["rows"][1],
            "test-averaged": sum(test.values()) / len(test),
            "sets-pooled": 100 * sum(counts[best][1:]) / sum(t["rows"][1:]),
        },
        "peeking": {
            "against-validation": abs(test[peeked] - held[best]),
            "validation-optimism": test[best] - held[best],
            "validation-compared": held[peeked] - held[best],
            "counts-subtracted": fewer,
            "own-validation": abs(held[peeked] - test[peeked]),
            "flexible-compared": test[flexible] - test[peeked],
            "wrong-divisor": 100 * fewer / t["rows"][1],
        },
    }


def noisy_mistakes(given):
    right, (x, y) = noisy(given), x_and_y(given["training"])
    held_out = list(zip(*x_and_y(given["validation"]), strict=True))
    (odd,) = (k for k in range(1, len(x) - 1) if y[k - 1] == y[k + 1] != y[k])

    threshold = Fraction(given["threshold"])

    def errors(*ends):
        """With the extra leaf stretched over all these points."""
        return sum(
            label != (y[odd] if min(ends) < at < max(ends) else y[0] if at < threshold else y[-1])
            for at, label in held_out
        )

    return {
        "small-errors": {
            "training-rows": 1,
            "right-counted": len(held_out) - right["small-errors"],
        },
        "pure-errors": {
            "island-missed": right["small-errors"],
            "pure-is-perfect": 0,
            "wide-island": errors(x[odd - 1], x[odd + 1]),
            "whole-side": errors(threshold, *((x[odd] + x[odd + k]) / 2 for k in (-1, 1))),
            "both-trees": right["pure-errors"] + right["small-errors"],
            "island-only": right["pure-errors"] - right["small-errors"],
            "right-counted": len(held_out) - right["pure-errors"],
        },
    }


def noisy(given):
    """On one predictor, a pure tree with midpoint thresholds is the nearest-neighbour rule."""
    training = dict(zip(*x_and_y(given["training"]), strict=True))
    threshold = Fraction(given["threshold"])

    def pure(x):
        return training[min(training, key=lambda seen: abs(seen - x))]

    def small(x):
        side = [y for seen, y in training.items() if (seen < threshold) == (x < threshold)]
        return max(side, key=side.count)

    def is_region(choice):
        low, high = map(Fraction, choice["option"].split(".."))
        marks = {low, high, threshold, *training}
        probes = [mark + Fraction(side, 1000) for mark in marks for side in (-1, 1)]
        return all((pure(x) != small(x)) == (low < x < high) for x in probes)

    held_out = list(zip(*x_and_y(given["validation"]), strict=True))
    return {
        "region": is_region,
        "small-errors": sum(small(x) != y for x, y in held_out),
        "pure-errors": sum(pure(x) != y for x, y in held_out),
    }
