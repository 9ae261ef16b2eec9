"""Finds the pruning sequence by trying every pruning at every price where two of them tie."""

from fractions import Fraction
from itertools import combinations

from tests.oracles.basics import convention, impurity
from tests.oracles.studies import (
    errors,
    held,
    leaves,
    miscounts,
    numbered,
    prunings,
    relabelled_errors,
    training_errors,
)


def sequence(root):
    """Each subtree that is ever the smallest best one, by the least price at which it is."""
    every = prunings(root)
    prices = {
        Fraction(training_errors(a) - training_errors(b), len(b) - len(a))
        for a, b in combinations(every, 2)
        if len(a) != len(b)
    }
    found = {}
    for price in sorted(p for p in {0, *prices} if p >= 0):
        best = min(every, key=lambda t: (training_errors(t) + price * len(t), len(t)))
        if best not in found.values():
            found[price] = best
    return found


def gain(root, criterion, log, weights=None):
    sizes = [sum(child["training"]) for child in root["children"]]
    weights = weights or [size / sum(sizes) for size in sizes]
    below = [impurity(criterion, child["training"], log) for child in root["children"]]
    after = sum(w * value for w, value in zip(weights, below, strict=True))
    return impurity(criterion, root["training"], log) - after


def acted_on(subtree, miss, alarm, counts=lambda node: node["training"]):
    cutoff = Fraction(alarm, alarm + miss)
    return [n for n in subtree if Fraction(counts(n)[0], sum(counts(n))) > cutoff]


def wrong_decisions(subtree, acted):
    misses = sum(held(node)[0] for node in subtree if node not in acted)
    return misses, sum(held(node)[1] for node in acted)


def cost(givens, subtree, acted):
    misses, alarms = wrong_decisions(subtree, acted)
    return givens["miss"] * misses + givens["alarm"] * alarms


def answers(givens):
    root = numbered(givens["study"]["root"])[0]
    subtrees = sequence(root)
    kept = min(subtrees.values(), key=errors)
    acted = acted_on(kept, givens["miss"], givens["alarm"])
    numbers = sorted(leaf["number"] for node in acted for leaf in leaves(node))
    return {
        "gain": gain(root, "entropy", convention(givens, "log")),
        "alpha": sorted(subtrees)[1],
        "size": len(kept),
        "validation": errors(kept),
        "recommend": "-".join(map(str, numbers)),
        "cost": cost(givens, kept, acted),
    }


def mistakes(givens):
    nodes, log, right = (
        numbered(givens["study"]["root"]),
        convention(givens, "log"),
        answers(givens),
    )
    root, miss, alarm = nodes[0], givens["miss"], givens["alarm"]
    subtrees = list(sequence(root).values())
    kept = min(subtrees, key=errors)
    acted = acted_on(kept, miss, alarm)
    misses, alarms = wrong_decisions(kept, acted)
    shares = [sum(child["training"]) / sum(root["training"]) for child in root["children"]]
    branches = [
        (Fraction(training_errors([node]) - training_errors(leaves(node))), leaves(node))
        for node in nodes
        if "children" in node
    ]
    smaller = [subtree for subtree in subtrees if len(subtree) < len(kept)]

    def share(node):
        return node["training"][0] / sum(node["training"])

    return {
        "gain": {
            "unweighted": gain(root, "entropy", log, [0.5, 0.5]),
            "remainder": impurity("entropy", root["training"], log) - right["gain"],
            "other-base": gain(root, "entropy", "e" if log == "2" else "2"),
            "weights-swapped": gain(root, "entropy", log, shares[::-1]),
            "gini-used": gain(root, "gini", log),
            "one-child": [gain(root, "entropy", log, w) for w in ([1, 0], [0, 1])],
        },
        "alpha": {
            "over-leaves": min(saved / len(below) for saved, below in branches),
            "other-link": [saved / (len(below) - 1) for saved, below in branches],
            "not-divided": [saved for saved, _ in branches],
            "own-split-only": min(
                training_errors([n]) - training_errors(n["children"])
                for n in nodes
                if "children" in n
            ),
            "node-errors": [
                saved + training_errors(below)
                for saved, below in branches
                if saved / (len(below) - 1) == right["alpha"]
            ],
            "smallest-leaf": min(training_errors([leaf]) for leaf in leaves(root)),
            "errors-left": [
                training_errors(below)
                for saved, below in branches
                if saved / (len(below) - 1) == right["alpha"]
            ],
        },
        "size": {"not-pruned": len(leaves(root)), "splits-counted": len(kept) - 1},
        "validation": {
            "other-subtree": [errors(subtree) for subtree in subtrees],
            "relabeled": min(map(relabelled_errors, subtrees)),
            **miscounts(kept),
        },
        "cost": {
            "majority": cost(givens, kept, acted_on(kept, 1, 1)),
            "costs-swapped": cost(givens, kept, acted_on(kept, alarm, miss)),
            "not-pruned": cost(givens, leaves(root), acted_on(leaves(root), miss, alarm)),
            "validation-shares": cost(givens, kept, acted_on(kept, miss, alarm, held)),
            "sides-swapped": cost(givens, kept, [node for node in kept if node not in acted]),
            "overpruned": [cost(givens, t, acted_on(t, miss, alarm)) for t in smaller],
            "any-risk": cost(
                givens, kept, acted_on(kept, *((10**6, 1) if miss > alarm else (1, 10**6)))
            ),
            "best-leaf-only": cost(givens, kept, [max(kept, key=share)]),
            "errors-counted": misses + alarms,
            "prices-swapped": alarm * misses + miss * alarms,
            "one-kind": [miss * misses, alarm * alarms],
        },
    }
