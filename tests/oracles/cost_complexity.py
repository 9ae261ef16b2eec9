from fractions import Fraction

from tests.oracles.basics import lowest
from tests.oracles.prunings import Tree


def priced(givens):
    tree, alpha = Tree(givens), Fraction(givens["alpha"])
    costs = {leaves: tree.total(leaves) + alpha * len(leaves) for leaves in tree.prunings}
    (best,) = lowest(costs)
    return tree, alpha, costs, best, tree.cut(givens.get("node", 1), tree.whole)


def answers(givens):
    tree, alpha, costs, best, cut = priced(givens)
    return {
        "whole-risk": tree.total(tree.whole),
        "whole-cost": costs[tree.whole],
        "cut-risk": tree.total(cut),
        "cut-cost": costs[cut],
        "subtree": ",".join(map(str, sorted(best))),
        "best-cost": costs[best],
        "next-alpha": min((a for a, _ in tree.envelope() if a > alpha), default=None),
    }


def mistakes(givens):
    tree, alpha, costs, best, cut = priced(givens)
    whole, node = tree.whole, givens.get("node", 1)

    def miscounted(leaves):
        charged = {
            "splits-counted": len(tree.splits(leaves)),
            "nodes-counted": len(tree.splits(leaves)) + len(leaves),
            "leaves-not-updated": len(whole),
            "penalty-left-out": 0,
            "penalty-once": 1,
        }
        return {name: tree.total(leaves) + alpha * count for name, count in charged.items()}

    early, late = frozenset({1}), whole
    for k in tree.splits(whole):
        if k in early and tree.gain(k) > alpha:
            early = early - {k} | set(tree.children[k])
    for k in reversed(tree.splits(whole)):
        if len(tree.below(k, late)) == 2 and tree.gain(k) < alpha:
            late = tree.cut(k, late)
    risks = {
        "own-split-only": tree.total(whole) + tree.gain(node),
        "branch-dropped": tree.total(cut - {node}),
        "leaves-kept": tree.total(whole | {node}),
    }
    found = {
        "whole-risk": {
            "inner-nodes-added": tree.total(tree.risk),
            "leaf-left-out": tree.total(sorted(whole)[:-1]),
        },
        "whole-cost": miscounted(whole),
        "cut-risk": risks,
        "cut-cost": miscounted(cut) | {name: r + alpha * len(cut) for name, r in risks.items()},
        "best-cost": miscounted(best)
        | {
            "stopped-early": costs[early],
            "last-splits-only": costs[late],
            "not-pruned": costs[whole],
            "loss-not-updated": tree.total(whole) + alpha * len(best),
        },
    }
    if splits := tree.splits(best):
        links = sorted(tree.link(k, best) for k in splits)
        found["next-alpha"] = {
            "gains-compared": min(map(tree.gain, splits)),
            "divided-by-leaves": min(
                tree.saved(k, best) / len(tree.below(k, best)) for k in splits
            ),
            "old-branch": min(tree.link(k, whole) for k in splits),
            "wrong-link": links[1:],
            "increase-only": links[0] - alpha,
            "alpha-added": links[0] + alpha,
        }
    return found
