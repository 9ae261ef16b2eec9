from fractions import Fraction
from itertools import pairwise, product

from tests.oracles.given_trees import predicted, reached


def holds(formula, inputs):
    a, b, c = (
        bool(inputs[k]) != bool(flag)
        for k, flag in zip(formula["order"], formula["negated"], strict=True)
    )
    inner = {"and": a and b, "or": a or b, "xor": a + b == 1}[formula["inner"]]
    return (inner and c) if formula["outer"] == "and" else (inner or c)


def nodes(node, way=""):
    yield way, node
    if "yes" in node:
        yield from nodes(node["yes"], way + "y")
        yield from nodes(node["no"], way + "n")


def answers(givens):
    """An option's id is a truth table, an input, a point in a box, or 1 for each red interval."""
    if formula := givens.get("formula"):
        table = "".join(str(int(holds(formula, v))) for v in product((1, 0), repeat=3))

        def refutes(choice):
            inputs = [int(digit) for digit in choice["option"]]
            return holds(formula, inputs) != holds(givens["rival"], inputs)

        return {"tree-for-formula": table, "formula-for-tree": table, "counterexample": refutes}
    tree = givens["tree"]
    leaf = [way for way, node in nodes(tree) if "yes" not in node][givens.get("leaf", 0)]

    def in_leaf(choice):
        point = dict(zip(("x1", "x2"), map(Fraction, choice["option"].split(",")), strict=True))
        return reached(tree, point)[1] == leaf

    cuts = {Fraction(n["threshold"]) for _, n in nodes(tree) if n.get("predictor") == "x1"}
    inside = [(a + b) / 2 for a, b in pairwise([-100, *sorted(cuts), 100])]
    reds = [predicted(tree, {"x1": x1, "x2": Fraction(givens["x2"])}) == "red" for x1 in inside]
    return {"leaf-rule": in_leaf, "range": "".join(str(int(red)) for red in reds)}
