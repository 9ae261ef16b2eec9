from fractions import Fraction
from itertools import count
from math import perm, prod, sqrt


def variance(ensemble, trees):
    """From the covariance matrix: its diagonal, and the rest."""
    each, rho = Fraction(ensemble["variance"]), Fraction(ensemble["correlation"])
    return (trees * each + trees * (trees - 1) * rho * each) / trees**2


def target_of(givens):
    bagged = givens.get("bagged")
    return variance(bagged, bagged["trees"]) if bagged else Fraction(givens.get("target", 0))


def least(enough):
    return next(size for size in count(1) if enough(size))


def at_least(times, chance, splits):
    """From the chance of each number of offers, built up split by split."""
    offers = [1]
    for _ in range(splits):
        offers = [
            a * (1 - chance) + b * chance for a, b in zip([*offers, 0], [0, *offers], strict=True)
        ]
    return sum(offers[times:])


def hit(p, m, wanted):
    return 1 - prod(Fraction(p - wanted - drawn, p - drawn) for drawn in range(m))


def rule(p, labelled):
    return max(m for m in range(p) if (m * m if labelled else 3 * m) <= p)


def with_size(givens, m):
    p, splits, strong = (givens["subsets"].get(key, 1) for key in ("p", "splits", "strong"))
    return {
        "m": m,
        "roots": givens.get("trees", 0) * (1 - hit(p, m, 1)),
        "path": at_least(1, hit(p, m, 1), splits),
        "repeated": at_least(2, hit(p, m, 1), splits),
        "one": hit(p, m, 1),
        "any": hit(p, m, strong),
        "every": at_least(splits, hit(p, m, strong), splits),
        "least-m": least(lambda size: hit(p, size, strong) >= target_of(givens)),
    }


def answers(givens):
    if forest := givens.get("forest"):
        found = {"variance": variance(forest, forest["trees"]), "limit": variance(forest, 10**15)}
        if target := target_of(givens):
            found["needed"] = least(lambda trees: variance(forest, trees) <= target)
        # The variance is linear in the correlation, so its two ends place the one that is printed.
        low, high = (variance(forest | {"correlation": end}, forest["trees"]) for end in (0, 1))
        return found | {"correlation": (found["variance"] - low) / (high - low)}
    subsets = givens["subsets"]
    found = with_size(givens, subsets.get("m") or rule(subsets["p"], "classes" in givens))
    if subsets.get("opposite"):
        found[givens["ask"]] = 1 - found[givens["ask"]]
    return found


def variance_mistakes(givens, forest):
    each, rho, trees = (Fraction(forest[key]) for key in ("variance", "correlation", "trees"))
    formulas = {
        "factor-dropped": lambda r, b: r * each + each / b,
        "independent": lambda r, b: each / b,
        "limit-for-variance": lambda r, b: r * each,
        "terms-swapped": lambda r, b: (1 - r) * each + r * each / b,
        "first-term-dropped": lambda r, b: (1 - r) * each / b,
        "correlation-squared": lambda r, b: r * r * each + (1 - r * r) * each / b,
        "correlation-for-rest": lambda r, b: r * each + r * each / b,
    }
    printed, target = variance(forest, trees), target_of(givens)
    found = {
        "variance": {name: f(rho, trees) for name, f in formulas.items()},
        "limit": {name: f(rho, 10**15) for name, f in formulas.items()},
        "correlation": {
            name: (printed - f(0, trees)) / (f(1, trees) - f(0, trees))
            for name, f in formulas.items()
            if name != "independent"
        }
        | {"correlation-squared": sqrt(rho), "over-forest": 1 - each / trees / printed}
        | {"sign-slip": (printed - each / trees) / (each + each / trees)}
        | {"share-removed": (each - printed) / each},
    }
    if target:
        found["needed"] = {
            name: least(lambda b, name=name: formulas[name](rho, b) <= target)
            for name in formulas
            if formulas[name](rho, 10**15) < target
        } | {"rounded-down": answers(givens)["needed"] - 1}
        found["needed"]["rival-size"] = givens.get("bagged", {}).get("trees")
        if "bagged" in givens and (limit := variance(givens["bagged"], 10**15)) > rho * each + 1e-9:
            found["needed"]["rival-limit"] = least(lambda b: variance(forest, b) <= limit)
    return found


def mistakes(givens):
    if "forest" in givens:
        return variance_mistakes(givens, givens["forest"])
    if givens["subsets"].get("opposite"):
        plain = givens | {"subsets": givens["subsets"] | {"opposite": False}}
        found, ask = mistakes(plain), givens["ask"]
        found[ask] = {name: 1 - chance for name, chance in found[ask].items()}
        found[ask]["complement"] = answers(plain)[ask]
        return found
    right = answers(givens)
    p, splits, strong = (givens["subsets"].get(key, 1) for key in ("p", "splits", "strong"))
    m, one = right["m"], right["one"]
    sizes = {"other-rule": rule(p, "classes" not in givens), "rounded-up": m + 1, "one-over-p": 1}
    found = {
        part: {name: with_size(givens, k)[part] for name, k in sizes.items()} for part in right
    }
    c = (sqrt(p) if "classes" in givens else p / 3) / p
    found["roots"]["unrounded"] = givens.get("trees", 0) * (1 - c)
    found["path"]["unrounded"], found["repeated"]["unrounded"] = (
        at_least(k, c, splits) for k in (1, 2)
    )
    found["repeated"]["more-than-two"] = at_least(3, one, splits)
    found["path"]["exactly-once"] = right["path"] - right["repeated"]
    found["repeated"]["exactly-two"] = right["repeated"] - at_least(3, one, splits)
    found["repeated"]["orders-forgotten"] = right["path"] - one * (1 - one) ** (splits - 1)
    for part in ("path", "any"):
        found[part]["complement"] = 1 - right[part]
    found["roots"]["complement"] = givens.get("trees", 0) - right["roots"]
    found["roots"]["other-rule-offered"] = givens.get("trees", 0) - found["roots"]["other-rule"]
    found["path"] |= {"same-subset": one, "splits-added": splits * one}
    found["repeated"] |= {"once-is-enough": right["path"]}
    found["repeated"]["none-forgotten"] = right["repeated"] + (1 - one) ** splits
    found["every"] |= {"same-subset": right["any"]}
    found["every"]["some-for-every"] = at_least(1, right["any"], splits)
    found["least-m"]["just-short"] = right["least-m"] - 1
    for name, chance in {
        "strong-added": lambda k: strong * hit(p, k, 1),
        "drawn-with-replacement": lambda k: 1 - Fraction((p - strong) ** k, p**k),
        "strong-independent": lambda k: at_least(1, hit(p, k, 1), strong),
        "one-strong": lambda k: hit(p, k, 1),
        "factor-too-few": lambda k: hit(p, k, strong - 1),
        "factor-too-many": lambda k: hit(p, k, strong + 1),
        "denominator-kept": lambda k: 1 - perm(p - k, strong) / p**strong,
        "one-draw": lambda k: hit(p, 1, strong),
    }.items():
        found["any"][name], found["every"][name] = chance(m), chance(m) ** splits
        if name != "one-draw":
            found["least-m"][name] = least(lambda k, f=chance: f(k) >= target_of(givens))
    return found
