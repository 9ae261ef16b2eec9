from fractions import Fraction
from math import comb

from tests.oracles.basics import fractions


def answers(givens):
    n, trees = givens["rows"], givens["trees"]
    if "y" not in givens:
        # The distribution of the number of different rows, built up draw by draw.
        different = [1.0] + [0.0] * n
        for _ in range(givens.get("draws", n)):
            different = [0.0] + [
                different[k] * k / n + different[k - 1] * (n - k + 1) / n for k in range(1, n + 1)
            ]
        distinct = sum(k * chance for k, chance in enumerate(different))
        out = 1 - distinct / n
        some = sum(comb(trees, k) * out**k * (1 - out) ** (trees - k) for k in range(1, trees + 1))
        return {"chance": out, "distinct": distinct, "trees": trees * out, "covered": some}
    y, row, means = fractions(givens["y"]), givens.get("row", 0), []
    for index, predictions in enumerate(givens["predictions"]):
        pairs = zip(fractions(predictions), givens["samples"], strict=True)
        kept = [prediction for prediction, sample in pairs if index not in sample]
        means.append(sum(kept) / len(kept))
    missed = [str(i + 1) for i in range(n) if round(means[i]) != y[i]]
    return {
        "prediction": means[row],
        "mse": sum((y[i] - means[i]) ** 2 for i in range(n)) / n,
        "vote": str(round(means[row])),
        "missed": ",".join(missed),
        "error-rate": Fraction(len(missed), n),
    }
