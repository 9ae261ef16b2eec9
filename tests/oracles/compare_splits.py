import re
from itertools import product

from tests.oracles.basics import convention, lowest
from tests.oracles.impurities import score, split_mistakes

CRITERIA = ("gini", "entropy", "error")


def bills(children, miss, alarm):
    """The cost of every way to predict the first class, or not, in each child."""
    return {
        flags: sum(
            alarm * c[1] if flag else miss * c[0] for c, flag in zip(children, flags, strict=True)
        )
        for flags in product((True, False), repeat=2)
    }


def cheapest(givens, miss, alarm):
    return [min(bills(givens[name], miss, alarm).values()) for name in "ab"]


def answers(givens):
    scores = {c: {name: score(givens, c, givens[name.lower()]) for name in "AB"} for c in CRITERIA}
    winners = [lowest(each) for each in scores.values()]

    def does_both(choice):
        left = [int(count) for count in re.findall(r"(\d+) “", choice["text"])]
        children = [left, [a + b - c for a, b, c in zip(*givens["a"], left, strict=True)]]
        tied = score(givens, "error", children) == scores["error"]["A"]
        return tied and score(givens, "gini", children) < scores["gini"]["A"]

    return {
        **{c: min(each.values()) for c, each in scores.items()},
        **{f"{c}-{name.lower()}": scores[c][name] for c in CRITERIA for name in "AB"},
        "verdict": "".join("=" if len(names) == 2 else min(names) for names in winners),
        "cost": min(cheapest(givens, givens.get("cost", 1), 1)),
        "third": does_both,
    }


def mistakes(givens):
    found, right, cost = {}, answers(givens), givens.get("cost", 1)
    for c in CRITERIA:
        found |= {f"{c}-{name}": split_mistakes(givens, c, givens[name])[0] for name in "ab"}
        better, worse = sorted((f"{c}-a", f"{c}-b"), key=right.get)
        found[c] = found[better] | {"largest-impurity": right[worse]}
        found[c]["other-split-unweighted"] = found[worse]["unweighted-mean"]
    both = [givens["a"], givens["b"]]
    per = 1 if convention(givens, "weights") == "counts" else sum(map(sum, givens["a"]))
    found["error"]["one-child-errors"] = [(sum(c) - max(c)) / per for s in both for c in s]
    chosen = [min(bills(each, cost, 1), key=bills(each, cost, 1).get) for each in both]
    found["cost"] = {
        "majority-predicted": [bills(s, cost, 1)[tuple(c[0] >= c[1] for c in s)] for s in both],
        "dearer-split": max(cheapest(givens, cost, 1)),
        "costs-ignored": min(cheapest(givens, 1, 1)),
        "costs-swapped": min(cheapest(givens, 1, cost)),
        "errors-counted": [bills(s, 1, 1)[flags] for s, flags in zip(both, chosen, strict=True)],
        "one-child-costed": [min(cost * c[0], c[1]) for s in both for c in s],
    }
    return found
