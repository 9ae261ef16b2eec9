from fractions import Fraction

from tests.oracles.basics import cells, convention
from tests.oracles.given_trees import predicted, rows_of


def answers(givens):
    (row,), (y,) = rows_of(givens["row"]), cells(givens["response"])
    fits = [Fraction(givens["mean"]) if convention(givens, "boosting_start") == "mean" else 0]
    for tree in givens["trees"]:
        fits.append(fits[-1] + Fraction(givens["shrinkage"]) * predicted(tree, row))
    return {"staged": fits[givens["stage"]], "prediction": fits[-1], "residual": y - fits[-1]}
