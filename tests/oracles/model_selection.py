from fractions import Fraction

from tests.oracles.basics import x_and_y


def answers(givens):
    return trials(givens["trials"]) if "trials" in givens else noisy(givens["noisy"])


def trials(t):
    counts = zip(t["training"], t["validation"], t["test"], strict=True)
    rates = {
        value: [Fraction(100 * errors, rows) for errors, rows in zip(row, t["rows"], strict=True)]
        for value, row in zip(t["values"], counts, strict=True)
    }
    best = min(rates, key=lambda value: rates[value][1])
    training, validation, _ = rates[max(rates) if t["setting"] == "depth" else min(rates)]
    return {"gap": validation - training, "setting": best, "report": rates[best][2]}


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
