from fractions import Fraction
from itertools import count, product
from math import prod


def variance(ensemble, trees):
    """From the covariance matrix: its diagonal, and the rest."""
    each, rho = Fraction(ensemble["variance"]), Fraction(ensemble["correlation"])
    return (trees * each + trees * (trees - 1) * rho * each) / trees**2


def answers(givens):
    if forest := givens.get("forest"):
        found = {"variance": variance(forest, forest["trees"]), "limit": variance(forest, 10**15)}
        bagged = givens.get("bagged")
        if target := variance(bagged, bagged["trees"]) if bagged else givens.get("target"):
            found["needed"] = next(b for b in count(1) if variance(forest, b) <= Fraction(target))
        return found
    subsets = givens["subsets"]
    p, splits = subsets["p"], subsets["splits"]
    fits = (lambda m: m * m <= p) if "classes" in givens else (lambda m: 3 * m <= p)
    m = subsets.get("m") or max(filter(fits, range(p)))

    def hit(wanted):
        return 1 - prod(Fraction(p - wanted - drawn, p - drawn) for drawn in range(m))

    def at_least(times, chance):
        ways = (way for way in product((0, 1), repeat=splits) if sum(way) >= times)
        return sum(prod(chance if offered else 1 - chance for offered in way) for way in ways)

    strong = hit(subsets.get("strong", 1))
    return {
        "m": m,
        "roots": givens["trees"] * (1 - hit(1)),
        "path": at_least(1, hit(1)),
        "repeated": at_least(2, hit(1)),
        "one": hit(1),
        "any": strong,
        "every": at_least(splits, strong),
    }
