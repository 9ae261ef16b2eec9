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


class Tree:
    """`risk[k]` is what node k adds to R(T) as a leaf. A pruning is the set of its leaves."""

    def __init__(self, givens):
        nodes, self.children = numbered(givens)
        rows, penalty = givens["model"]["rows"], convention(givens, "penalty")

        def loss(node):
            if "counts" not in node:
                return Fraction(node.get("sse", 0))
            criterion = "error" if convention(givens, "pruning_cost") == "error" else "gini"
            value = sum(node["counts"]) * impurity(criterion, node["counts"])
            tenths = Fraction(int(10 * value + Fraction(1, 2)), 10)
            return tenths if givens["model"].get("rounded") else value

        self.scale = rows if "counts" in nodes[1] or penalty == "per-row" else 1
        self.scale = loss(nodes[1]) if penalty == "cp" else self.scale
        self.risk = {number: loss(node) / self.scale for number, node in nodes.items()}
        self.prunings = found = [frozenset({1})]
        for leaves in found:
            grown = {leaves - {k} | set(self.children[k]) for k in leaves if self.children[k]}
            found += grown - set(found)
        self.whole = max(found, key=len)

    def total(self, nodes):
        return sum(self.risk[node] for node in nodes)

    def below(self, node, leaves):
        """The leaves of a pruning that are at or below the node."""
        if node in leaves:
            return {node}
        return {leaf for child in self.children[node] for leaf in self.below(child, leaves)}

    def cut(self, node, leaves):
        return leaves - self.below(node, leaves) | {node}

    def splits(self, leaves):
        return [node for node in self.risk if len(self.below(node, leaves)) > 1]

    def gain(self, node):
        return self.risk[node] - self.total(self.children[node])

    def saved(self, node, leaves):
        return self.risk[node] - self.total(self.below(node, leaves))

    def crossing(self, large, small):
        """The α at which two prunings cost the same."""
        return (self.total(small) - self.total(large)) / (len(large) - len(small))

    def link(self, node, leaves):
        return self.crossing(leaves, self.cut(node, leaves))

    def envelope(self):
        """Each α at which the cheapest of all prunings changes, with the new one."""
        steps = [(0, self.whole)]
        while len(tree := steps[-1][1]) > 1:
            smaller = [other for other in self.prunings if len(other) < len(tree)]
            alpha, _, tree = min((self.crossing(tree, t), len(t), t) for t in smaller)
            steps.append((alpha, tree))
        return steps
