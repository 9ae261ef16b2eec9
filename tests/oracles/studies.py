"""Reads a tree with training and validation counts. A pruning is the list of its leaves."""

from itertools import product


def numbered(root):
    """The nodes, level by level, each with its `number`."""
    level, nodes = [root], []
    while level:
        nodes += level
        level = [child for node in level for child in node.get("children", [])]
    for number, node in enumerate(nodes, 1):
        node["number"] = number
    return nodes


def leaves(node):
    return [leaf for child in node.get("children", []) for leaf in leaves(child)] or [node]


def prunings(node):
    below = product(*map(prunings, node["children"])) if "children" in node else []
    return [[node], *(left + right for left, right in below)]


def held(node):
    return [sum(leaf.get("validation", [0, 0])[k] for leaf in leaves(node)) for k in (0, 1)]


def label(node):
    return node["training"].index(max(node["training"]))


def errors(nodes):
    return sum(sum(held(node)) - held(node)[label(node)] for node in nodes)


def relabelled_errors(nodes):
    return sum(min(held(node)) for node in nodes)


def training_errors(nodes):
    return sum(min(node["training"]) for node in nodes)


def miscounts(nodes):
    return {
        "training": training_errors(nodes),
        "wrong-class": [errors(nodes) - errors([n]) + held(n)[label(n)] for n in nodes],
        "one-class": [sum(held(n)[k] for n in nodes if label(n) != k) for k in (0, 1)],
        "leaf-left-out": [errors([n for n in nodes if n is not out]) for out in nodes],
    }
