"""Reads the trees and tables that givens hold."""

import operator
from fractions import Fraction

from tests.oracles.basics import cells

TESTS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


def rows_of(columns):
    names = [column["name"] for column in columns]
    return [dict(zip(names, row, strict=True)) for row in zip(*map(cells, columns), strict=True)]


def reached(node, row):
    """The leaf that the row reaches, and the way there as a string of y and n."""
    way = ""
    while "yes" in node:
        value = row[node["predictor"]]
        if "levels" in node:
            yes = (value in node["levels"]) == (node["relation"] == "in")
        else:
            yes = TESTS[node.get("relation", "<=")](value, Fraction(node.get("threshold", 0)))
        node, way = (node["yes"], way + "y") if yes else (node["no"], way + "n")
    return node, way


def predicted(tree, row):
    leaf, _ = reached(tree, row)
    return leaf.get("label") or Fraction(leaf.get("value", 0))


def nodes(tree):
    return [tree, *nodes(tree["yes"]), *nodes(tree["no"])] if "yes" in tree else [tree]


def edges_misread(node):
    """The tree of one who sends a value that equals a threshold the other way."""
    if "yes" not in node:
        return node
    other = {"<=": "<", "<": "<=", ">=": ">", ">": ">="}
    relation = node.get("relation", "<=")
    sides = {side: edges_misread(node[side]) for side in ("yes", "no")}
    return node | sides | {"relation": other.get(relation, relation)}


def swapped(node, depths, depth=0):
    """The tree with the two branches exchanged at those depths."""
    if "yes" not in node:
        return node
    yes, no = (swapped(node[side], depths, depth + 1) for side in ("yes", "no"))
    return node | ({"yes": no, "no": yes} if depth in depths else {"yes": yes, "no": no})


def misreadings(tree, row):
    turns = [predicted(swapped(tree, [d]), row) for d in range(len(reached(tree, row)[1]))]
    return {
        "threshold-side": [predicted(edges_misread(tree), row)],
        "sides-swapped": [predicted(swapped(tree, range(20)), row)],
        "last-turn": turns[-1:],
        "wrong-turn": turns[:-1],
    }
