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
