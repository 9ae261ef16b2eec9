"""Reduced-error pruning gives the smallest of the prunings with the fewest validation errors."""

from tests.oracles.studies import (
    errors,
    held,
    label,
    leaves,
    miscounts,
    numbered,
    prunings,
    relabelled_errors,
    training_errors,
)


def best(candidates, loss=errors, size=len):
    return min(candidates, key=lambda pruning: (loss(pruning), size(pruning)))


def leaf_sets(givens):
    root = givens["study"]["root"]
    node = numbered(root)[givens["node"] - 1]
    cut = [node, *(leaf for leaf in leaves(root) if leaf not in leaves(node))]
    return {"errors": leaves(root), "branch": leaves(node), "alone": [node], "collapsed": cut}


def answers(givens):
    found = {name: errors(nodes) for name, nodes in leaf_sets(givens).items()}
    kept = best(prunings(givens["study"]["root"]))
    return {
        **found,
        "after": found["collapsed"],
        "leaves": len(kept),
        "pruned-errors": errors(kept),
    }


def top_down(node, collapses):
    if "children" not in node or collapses(node):
        return [node]
    return [leaf for child in node["children"] for leaf in top_down(child, collapses)]


def mistakes(givens):
    root, right = givens["study"]["root"], answers(givens)
    whole, branch, alone, size = (right[name] for name in ("errors", "branch", "alone", "leaves"))
    found = {
        name: {
            "relabeled": relabelled_errors(nodes),
            **miscounts(nodes),
            "right-counted": sum(held(n)[label(n)] for n in nodes),
            "not-pruned": whole,
            "node-only": alone,
            "branch-kept": whole + alone,
            "backward": whole + branch - alone,
        }
        for name, nodes in (leaf_sets(givens) | {"kept": best(prunings(root))}).items()
    }

    new, *rest = leaf_sets(givens)["collapsed"]
    found["collapsed"]["node-training"] = training_errors([new]) + errors(rest)

    def no_worse(node):
        return errors([node]) <= errors(leaves(node))

    others = {
        "ties-kept": best(prunings(root), size=lambda pruning: -len(pruning)),
        "unpruned-branch": top_down(root, no_worse),
        "one-pass": top_down(root, lambda node: len(leaves(node)) == 2 and no_worse(node)),
        "relabeled": best(prunings(root), relabelled_errors),
        "not-pruned": leaves(root),
    }
    kept, splits = best(prunings(root)), [n for n in numbered(root) if "children" in n]
    several = {
        "one-collapse": [top_down(root, lambda node, at=at: node is at) for at in splits],
        "overpruned": [top_down(root, lambda n, at=at: n is at or n in kept) for at in splits],
    }
    return {
        **found,
        "after": {"branch-kept": whole + alone, "backward": whole + branch - alone},
        "leaves": {
            **{name: len(pruning) for name, pruning in others.items()},
            **{name: list(map(len, each)) for name, each in several.items()},
            "splits-counted": size - 1,
            "leaves-removed": len(leaves(root)) - size,
        },
        "pruned-errors": {
            **found["kept"],
            **{name: list(map(errors, each)) for name, each in several.items()},
            **{name: errors(pruning) for name, pruning in others.items()},
            "relabeled": relabelled_errors(others["relabeled"]),
        },
    }
