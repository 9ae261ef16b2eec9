"""Follows the lower envelope of every pruning's cost line, and never looks for a link."""

from tests.oracles.prunings import Tree
from tests.problems.oracle import listed


def answers(givens):
    tree, node = Tree(givens), givens.get("node", 1)
    steps = tree.envelope()
    alpha, leaves = steps[givens.get("steps", 2)]
    # The node's risk at which cutting it costs nothing at the first step's α.
    cut = tree.cut(node, tree.whole)
    risk = tree.total(tree.whole) - tree.total(cut - {node})
    risk += steps[1][0] * (len(tree.whole) - len(cut))
    return {
        "link": tree.link(node, tree.whole),
        "first-alpha": steps[1][0],
        "later-alpha": alpha,
        "leaves": len(leaves),
        "budget-alpha": min(a for a, t in steps if len(t) <= givens.get("budget", 1)),
        "needed-loss": risk * tree.scale,
    }


def mistakes(givens):
    tree, node, k = Tree(givens), givens.get("node", 1), givens.get("steps", 2)
    whole, (alphas, trees) = tree.whole, zip(*tree.envelope(), strict=True)

    def misworked(node, leaves):
        saved, size = tree.saved(node, leaves), len(tree.below(node, leaves))
        ends = [tree.risk[n] for n in tree.below(node, leaves)]
        inner = [n for n in tree.splits(leaves) if tree.below(n, leaves) < tree.below(node, leaves)]
        return {
            "leaves-loss": sum(ends) / (size - 1),
            "leaf-left-out": [(tree.risk[node] - (sum(ends) - e)) / (size - 1) for e in ends],
            "inner-nodes-added": (tree.risk[node] - sum(ends) - tree.total(inner)) / (size - 1),
            "divided-by-leaves": saved / size,
            "not-divided": saved,
            "own-split-only": tree.gain(node),
            "divided-by-nodes": saved / (2 * size - 1),
            "not-scaled": saved / (size - 1) * tree.scale,
        }

    def links(leaves):
        return sorted({tree.link(n, leaves) for n in tree.splits(leaves)})

    def step(leaves):
        weakest = [n for n in tree.splits(leaves) if tree.link(n, leaves) == links(leaves)[0]]
        each = [misworked(n, leaves) | {"old-branch": tree.link(n, whole)} for n in weakest]
        rivals = {"wrong-link": links(leaves)[1:], "strongest-link": links(leaves)[-1]}
        rivals["wrong-link-by-leaves"] = [
            misworked(n, leaves)["divided-by-leaves"]
            for n in tree.splits(leaves)
            if n not in weakest
        ]
        rivals["leaves-ranked"] = [tree.risk[leaf] for leaf in whole]
        return {name: [v for one in each for v in listed(one[name])] for name in each[0]} | rivals

    def later(k):
        return step(trees[k - 1]) | {
            "not-recomputed": links(whole)[:k][-1],
            "step-early": alphas[k - 1],
            "step-late": alphas[k + 1 : k + 2],
            "alphas-added": sum(alphas[: k + 1]),
            "alphas-subtracted": alphas[k] - alphas[k - 1],
        }

    size = len(tree.below(node, whole))
    own, leaves, children, penalty = (
        value * tree.scale
        for value in (
            tree.risk[node],
            tree.total(tree.below(node, whole)),
            tree.total(tree.children[node]),
            alphas[1],
        )
    )
    return {
        "link": misworked(node, whole)
        | {
            "children-divided": tree.gain(node) / (size - 1),
            "first-step": alphas[1],
        },
        "first-alpha": step(whole),
        "later-alpha": later(k),
        "budget-alpha": later(alphas.index(answers(givens)["budget-alpha"])),
        "leaves": {
            "one-leaf-a-step": len(whole) - k,
            "splits-counted": len(tree.splits(trees[k])),
            "step-early": len(trees[k - 1]),
        },
        "needed-loss": {
            "one-penalty": leaves + penalty,
            "penalty-per-leaf": leaves + size * penalty,
            "children-for-leaves": [children + penalty, children + (size - 1) * penalty],
            "no-saving": leaves,
            "penalty-subtracted": [own - penalty, own - (size - 1) * penalty],
            "fall-only": own - answers(givens)["needed-loss"],
        },
    }
