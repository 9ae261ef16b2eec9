from fractions import Fraction
from statistics import mean

from tests.oracles.basics import cells, convention
from tests.oracles.given_trees import predicted, rows_of

OTHER_EDGE = {"<=": "<", "<": "<="}
# Each takes the starting value, the shrinkage and the leaves reached.
COMBINED = {
    "shrinkage-dropped": lambda start, rate, leaves: start + sum(leaves),
    "first-unshrunk": lambda start, rate, leaves: start + leaves[0] + rate * sum(leaves[1:]),
    "trees-averaged": lambda start, rate, leaves: start + mean(leaves),
    "averaged-and-shrunk": lambda start, rate, leaves: start + rate * mean(leaves),
    "start-shrunk": lambda start, rate, leaves: rate * sum([start, *leaves]),
    "last-tree-only": lambda start, rate, leaves: start + rate * leaves[-1],
    "start-forgotten": lambda start, rate, leaves: rate * sum(leaves),
}


def boosted(start, rate, leaves):
    return start + sum(rate * leaf for leaf in leaves)


def read(givens):
    (row,), rate = rows_of(givens["row"]), Fraction(givens["shrinkage"])
    start = Fraction(givens["mean"]) if convention(givens, "boosting_start") == "mean" else 0
    changed = rows_of([givens["changed"]])[0] if "changed" in givens else {}
    return row, row | changed, start, rate


def results(givens, trees, combine=boosted):
    (row, other, start, rate), (y,) = read(givens), cells(givens["response"])
    leaves = [predicted(tree, row) for tree in trees]
    fit = combine(start, rate, leaves)
    printed = boosted(start, rate, [predicted(tree, row) for tree in givens["trees"]])
    # The prediction is linear in the shrinkage, wherever that is asked for.
    none, full = combine(start, 0, leaves), combine(start, 1, leaves)
    return {
        "first": leaves[0],
        "later": sum(leaves[1:]),
        "staged": combine(start, rate, leaves[: givens["stage"]]),
        "prediction": fit,
        "residual": y - fit,
        "shrinkage": (printed - none) / (full - none) if full != none else 1,
        "change": combine(start, rate, [predicted(tree, other) for tree in trees]) - fit,
    }


def answers(givens):
    return results(givens, givens["trees"])


def rebuilt(node, change):
    if "yes" not in node:
        return node
    return change(node | {side: rebuilt(node[side], change) for side in ("yes", "no")})


def swapped(node):
    return node | {"yes": node["no"], "no": node["yes"]}


def one_swapped(node):
    """The tree with the sides of each split swapped in turn."""
    if "yes" in node:
        yield swapped(node)
        for side in ("yes", "no"):
            yield from (node | {side: below} for below in one_swapped(node[side]))


def mistakes(givens):
    def edge(node):
        return node | {"relation": OTHER_EDGE[node.get("relation", "<=")]}

    trees, right = givens["trees"], answers(givens)
    ways = {name: [results(givens, trees, combine)] for name, combine in COMBINED.items()}
    for name, change in {"edge-misread": edge, "sides-swapped": swapped}.items():
        ways[name] = [results(givens, [rebuilt(tree, change) for tree in trees])]
    turned = [
        [*trees[:k], other, *trees[k + 1 :]]
        for k, tree in enumerate(trees)
        for other in one_swapped(tree)
    ]
    ways["wrong-leaf"] = [results(givens, each) for each in turned]
    ways["unshrunk-wrong-leaf"] = [
        results(givens, t, COMBINED["shrinkage-dropped"]) for t in turned
    ]
    ways["last-tree-missed"] = [results(givens, [*trees[:-1], {"value": 0}])]
    found = {part: {name: [r[part] for r in way] for name, way in ways.items()} for part in right}
    row, other, _, rate = read(givens)
    found["residual"]["sign-reversed"] = -right["residual"]
    found["change"]["change-reversed"] = -right["change"]
    found["change"]["one-tree-moved"] = [
        rate * (predicted(t, other) - predicted(t, row)) for t in trees
    ]
    moves = found["change"]["one-tree-moved"]
    found["change"]["unshrunk-one-tree"] = [predicted(t, other) - predicted(t, row) for t in trees]
    found["change"]["one-move-reversed"] = [
        sum([*moves[:k], -move, *moves[k + 1 :]]) for k, move in enumerate(moves)
    ]
    return found
