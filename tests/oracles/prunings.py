"""Every pruning of a given tree, with its risk under the givens' conventions."""

from fractions import Fraction

from tests.oracles.basics import convention, impurity


def numbered(givens):
    """Each node's number, from the top down and left to right, with the numbers of its children."""
    nodes, children = [givens["model"]["root"]], {}
    for number, node in enumerate(nodes, 1):
        children[number] = [len(nodes) + k + 1 for k in range(len(node.get("children", ())))]
        nodes += node.get("children", ())
    return dict(enumerate(nodes, 1)), children


def risks(givens):
    """R(T) for each pruning T, which is the set of its leaves' numbers."""
    nodes, children = numbered(givens)
    rows, penalty = givens["model"]["rows"], convention(givens, "penalty")

    def risk(node):
        if "counts" not in node:
            return Fraction(node.get("sse", 0)) / (rows if penalty == "per-row" else 1)
        criterion = "error" if convention(givens, "pruning_cost") == "error" else "gini"
        return Fraction(sum(node["counts"]), rows) * impurity(criterion, node["counts"])

    found = [frozenset({1})]
    for leaves in found:
        grown = {leaves - {leaf} | set(children[leaf]) for leaf in leaves if children[leaf]}
        found += grown - set(found)
    scale = risk(nodes[1]) if penalty == "cp" else 1
    return {leaves: sum(risk(nodes[leaf]) for leaf in leaves) / scale for leaves in found}
