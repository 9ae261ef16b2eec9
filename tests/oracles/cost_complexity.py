from fractions import Fraction

from tests.oracles.basics import lowest
from tests.oracles.prunings import risks


def answers(givens):
    alpha = Fraction(givens["alpha"])
    costs = {leaves: risk + alpha * len(leaves) for leaves, risk in risks(givens).items()}
    (best,) = lowest(costs)
    return {
        "whole-cost": costs[max(costs, key=len)],
        "subtree": ",".join(map(str, sorted(best))),
        "best-cost": costs[best],
    }
