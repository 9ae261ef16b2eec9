from fractions import Fraction

from tests.oracles.basics import fractions


def answers(givens):
    shares, cutoff = fractions(givens["probabilities"]), Fraction(givens.get("cutoff", "1/2"))
    ayes, noes = sum(p > cutoff for p in shares), sum(p <= cutoff for p in shares)
    average = sum(shares) / len(shares)
    vote = "tied" if ayes == noes else "first" if ayes > noes else "second"
    side = "first" if average > cutoff else "second"
    return {"votes": ayes, "average": average, "verdicts": f"{vote}-{side}"}
