from fractions import Fraction

from tests.oracles.basics import lowest, partitions, x_and_y
from tests.oracles.impurities import score_of_labels
from tests.oracles.scales import new_values


def answers(givens):
    x, y = x_and_y(givens["sample"])
    found = partitions(new_values(givens, x) if "transform" in givens else x, y)
    criterion = givens.get("criterion", "gini")
    scores = {t: score_of_labels(givens, criterion, groups) for t, groups in found.items()}
    return {
        "score": scores.get(Fraction(givens.get("threshold", 0))),
        "best-threshold": lowest(scores),
        "best-score": min(scores.values()),
    }
