"""Transforms in floats, for the oracles of the types that rescale a variable."""

import ast
import math
import operator
import re
from itertools import pairwise

FUNCTIONS = {"sqrt": math.sqrt, "ln": math.log, "log2": math.log2, "abs": abs}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def value_of(node, x):
    match node:
        case ast.Constant(value):
            return value
        case ast.Name():
            return x
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, x)
        case ast.Call(ast.Name(name), [argument]):
            return FUNCTIONS[name](value_of(argument, x))
    return OPERATORS[type(node.op)](value_of(node.left, x), value_of(node.right, x))


def new_values(givens, values):
    tree = ast.parse(givens["transform"].replace("^", "**"), mode="eval").body
    return [float(f"{value_of(tree, float(value)):.13g}") for value in values]


def left_rows(values):
    """Each midpoint threshold, with the set of rows below it."""
    cuts = [(low + high) / 2 for low, high in pairwise(sorted(set(values)))]
    return {t: frozenset(row for row, v in enumerate(values) if v < t) for t in cuts}


def lists(expected, places=2):
    """Says whether the numbers printed in a choice are these, to `places` or more."""

    def is_right(choice):
        text = re.sub(r"(?<=\d),(?=\d{3})", "", choice["text"]).replace("−", "-")
        printed = re.findall(r"-?\d+(?:\.\d+)?", text)
        return len(printed) == len(expected) and all(
            abs(float(p) - e) <= 0.50001 * 10 ** -max(places, len(p.partition(".")[2]))
            for p, e in zip(printed, expected, strict=True)
        )

    return is_right


def mapped(givens, value):
    """The transform of one value, or None where it has none that a float can hold."""
    try:
        return new_values(givens, [value])[0]
    except (ValueError, ArithmeticError):
        return None


def unmapped(givens, z, low, high):
    """The x from `low` to `high` whose increasing transform is z, by bisection."""
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if mapped(givens, middle) < z else (low, middle)
    return float(low)


def ends(values, threshold):
    """The observed values on either side of a threshold."""
    return [max(v for v in values if v < threshold), min(v for v in values if v > threshold)]
