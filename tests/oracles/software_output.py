import math
from fractions import Fraction


def answers(givens):
    return cp_table(givens["table"]) if "table" in givens else listing(givens)


def listing(givens):
    def leaves(nodes):
        return [line for number, line in nodes.items() if 2 * number not in nodes]

    def deviance(nodes):
        return sum(Fraction(line["deviance"]) for line in leaves(nodes))

    nodes = {line["number"]: line for line in givens["lines"]}
    # In binary, a node's number spells its path from the root.
    cut = bin(givens.get("cut", 1))
    pruned = {k: line for k, line in nodes.items() if not bin(k // 2).startswith(cut)}
    rows, size = nodes[1]["rows"], len(leaves(nodes))
    return {
        "leaves": size,
        "mean-deviance": deviance(nodes) / (rows - size),
        "pruned-deviance": deviance(pruned),
        "error-rate": Fraction(sum(min(x.get("counts", [0])) for x in leaves(nodes)), rows),
    }


def cp_table(table):
    root, rows = table["errors"][0], table["rows"]
    fit = {k + 1: Fraction(e, root) for k, e in zip(table["splits"], table["errors"], strict=True)}
    crossed = dict(zip(fit, table["cv_errors"], strict=True))
    least = min(crossed.values())
    hidden = list(fit)[table["hidden"] - 1]
    return {
        "cp": max((fit[hidden] - fit[size]) / (size - hidden) for size in fit if size > hidden),
        "cv-rate": Fraction(table["cv_errors"][table["asked"] - 1], rows),
        "one-se": min(k for k in fit if crossed[k] <= least + math.sqrt(least - least**2 / rows)),
        "pruned": min(fit, key=lambda size: fit[size] + Fraction(table["cp"]) * size),
    }
