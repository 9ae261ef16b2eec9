from fractions import Fraction

from tests.oracles.basics import convention
from tests.oracles.impurities import node, node_mistakes, score, split_mistakes


def nodes(givens):
    left, right = givens["left"], givens["right"]
    parent = [a + b for a, b in zip(left, right, strict=True)]
    return {"left": left, "right": right, "parent": parent}


def moved(givens):
    left, right = list(givens["left"]), list(givens["right"])
    if givens.get("ask") == "moved":
        left[givens.get("moved", 0)] -= 1
        right[givens.get("moved", 0)] += 1
    return [left, right]


def answers(givens):
    criterion, children = givens.get("criterion", "gini"), [givens["left"], givens["right"]]
    weighted = score(givens, criterion, children)
    return {
        **{line: node(givens, criterion, counts) for line, counts in nodes(givens).items()},
        "weighted": weighted,
        "moved": score(givens, criterion, moved(givens)),
        "other-child": node(givens, criterion, givens["right"]),
        "decrease": score(givens, criterion, [nodes(givens)["parent"]]) - weighted,
    }


def mistakes(givens):
    criterion = givens.get("criterion", "gini")
    weighted, decrease = split_mistakes(givens, criterion, [givens["left"], givens["right"]])
    lines = {line: node_mistakes(givens, criterion, c) for line, c in nodes(givens).items()}
    old, new, found = [givens["left"], givens["right"]], moved(givens), answers(givens)
    rows = sum(nodes(givens)["parent"])
    per = 1 if convention(givens, "weights") == "counts" else rows

    def weighed(sizes, mixes):
        pairs = zip(sizes, mixes, strict=True)
        return sum(Fraction(sum(a), per) * node(givens, criterion, b) for a, b in pairs)

    def solved(target, a, b):
        """The x for which a × left + b × x = target."""
        return (target - a * found["left"]) / b

    a, b = (Fraction(sum(child), per) for child in old)
    before, after = (a + b) * found["parent"], found["weighted"]
    return lines | {
        "weighted": weighted,
        "decrease": decrease,
        "moved": {
            **split_mistakes(givens, criterion, new)[0],
            "old-weights": weighed(old, new),
            "old-impurities": weighed(new, old),
            "row-dropped": score(givens, criterion, [new[0], old[1]]),
            "move-ignored": after,
        },
        "other-child": {
            **{name: (after - a * wrong) / b for name, wrong in lines["left"].items()},
            "left-for-right": found["left"],
            "weight-not-undone": solved(after, a, 1),
            "unweighted-mean": solved(after, (a + b) / 2, (a + b) / 2),
            "weights-swapped": solved(after, b, a),
            "decrease-ignored": solved(before, a, b),
            "weighted-for-child": after / (a + b),
            "left-ignored": solved(after, 0, b),
        },
    }
