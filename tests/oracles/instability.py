from fractions import Fraction

from tests.oracles.basics import cells, lowest
from tests.oracles.impurities import score_of_labels


def scores(givens, y):
    found = {}
    for letter, cut in zip("PQRSTU", givens["cuts"], strict=False):
        x = cells(givens["sample"]["predictors"][cut["predictor"]])
        sides = [value <= Fraction(cut["threshold"]) for value in x]
        groups = [[b for a, b in zip(sides, y, strict=True) if a == side] for side in (True, False)]
        found[letter] = score_of_labels(givens, givens.get("criterion", "gini"), groups)
    return found


def answers(givens):
    y = list(givens["sample"]["response"]["labels"])
    before = scores(givens, y)
    y[givens["row"]] = givens["label"]
    after = scores(givens, y)
    (old,), (new,) = lowest(before), lowest(after)
    return {"before": before[old], "after": after[new], "roots": old + new}
