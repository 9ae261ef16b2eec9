"""Finds the pruning sequence by trying every pruning at every price where two of them tie."""

from fractions import Fraction
from itertools import combinations

from tests.oracles.basics import convention, impurity
from tests.oracles.impurities import split_mistakes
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


def gain(root, log):
    sizes = [sum(child["training"]) for child in root["children"]]
    weights = [size / sum(sizes) for size in sizes]
    below = [impurity("entropy", child["training"], log) for child in root["children"]]
    after = sum(w * value for w, value in zip(weights, below, strict=True))
    return impurity("entropy", root["training"], log) - after


def acted_on(subtree, miss, alarm, counts=lambda node: node["training"]):
    cutoff = Fraction(alarm, alarm + miss)
    return [n for n in subtree if Fraction(counts(n)[0], sum(counts(n))) > cutoff]


def wrong_decisions(subtree, acted):
    misses = sum(held(node)[0] for node in subtree if node not in acted)
    return misses, sum(held(node)[1] for node in acted)


def cost(givens, subtree, acted):
    misses, alarms = wrong_decisions(subtree, acted)
    return givens["miss"] * misses + givens["alarm"] * alarms


def turning_points(givens, subtree):
    """The costs of a miss, above the given one, at which a leaf's two decisions cost the same."""
    counts = [node["training"] for node in subtree]
    ties = [givens["alarm"] * Fraction(others, events) for events, others in counts if events]
    return sorted(tie for tie in ties if tie > givens["miss"]) or [0]


def answers(givens):
    root = numbered(givens["study"]["root"])[0]
    subtrees = sequence(root)
    kept = min(subtrees.values(), key=errors)
    acted = acted_on(kept, givens["miss"], givens["alarm"])
    numbers = sorted(leaf["number"] for node in acted for leaf in leaves(node))
    return {
        "gain": gain(root, convention(givens, "log")),
        "alpha": sorted(subtrees)[1],
        "size": len(kept),
        "validation": errors(kept),
        "recommend": "-".join(map(str, numbers)),
        "cost": cost(givens, kept, acted),
        "break-even": turning_points(givens, kept)[0],
    }


def mistakes(givens):
    nodes, right = numbered(givens["study"]["root"]), answers(givens)
    root, miss, alarm = nodes[0], givens["miss"], givens["alarm"]
    subtrees = list(sequence(root).values())
    kept = min(subtrees, key=errors)
    acted = acted_on(kept, miss, alarm)
    misses, alarms = wrong_decisions(kept, acted)
    children = [child["training"] for child in root["children"]]
    # A gain weights by shares, whatever the paper's other problems do.
    by_shares = {"conventions": {"log": convention(givens, "log")}}
    branches = [
        (Fraction(training_errors([node]) - training_errors(leaves(node))), leaves(node))
        for node in nodes
        if "children" in node
    ]
    smaller = [subtree for subtree in subtrees if len(subtree) < len(kept)]

    def share(node):
        return node["training"][0] / sum(node["training"])

    return {
        "gain": split_mistakes(by_shares, "entropy", children)[1],
        "alpha": {
            "over-leaves": min(saved / len(below) for saved, below in branches),
            "last-splits-only": min(saved for saved, below in branches if len(below) == 2),
            "other-link-over-leaves": [saved / len(below) for saved, below in branches],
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
        "break-even": {
            "counts-only": right["break-even"] / alarm,
            "later-leaf": turning_points(givens, kept)[1:],
            "rise-only": right["break-even"] - miss,
        },
        "size": {"not-pruned": len(leaves(root)), "splits-counted": len(kept) - 1},
        "validation": {
            "not-pruned": errors(leaves(root)),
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
