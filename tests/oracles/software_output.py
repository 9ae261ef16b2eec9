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
        "flagged": sum(line["rows"] for line in leaves(nodes) if is_flagged(line, givens)),
        "hidden-mean": hidden_mean(nodes, givens.get("cut", 1)),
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


def events(line, givens):
    decision = givens.get("decision")
    return line["counts"][givens["classes"].index(decision["event"])] if decision else 0


def is_flagged(line, givens):
    return events(line, givens) / line["rows"] > 0.5


def hidden_mean(nodes, parent):
    totals = [nodes[k]["rows"] * Fraction(nodes[k].get("mean", 0)) for k in (parent, 2 * parent)]
    return (totals[0] - totals[1]) / nodes[2 * parent + 1]["rows"]


def mistakes(givens):
    return table_mistakes(givens["table"]) if "table" in givens else listing_mistakes(givens)


def listing_mistakes(givens):
    lines, cut, right = givens["lines"], givens.get("cut", 1), listing(givens)
    n = {x["number"]: x["rows"] for x in lines}
    dev = {x["number"]: Fraction(x["deviance"]) for x in lines}
    mean = {x["number"]: Fraction(x.get("mean", 0)) for x in lines}
    counts = {x["number"]: x.get("counts", [0, 0]) for x in lines}
    leaves = [k for k in n if 2 * k not in n]
    below = [k for k in n if bin(k // 2).startswith(bin(cut))]

    def added(nodes):
        return sum(dev[k] for k in nodes)

    whole, free, outside = added(leaves), n[1] - len(leaves), added(set(leaves) - set(below))
    wrong, (a, b) = [min(counts[k]) for k in leaves], (2 * cut, 2 * cut + 1)
    real = {x["number"]: events(x, givens) for x in lines}
    acted = {x["number"] for x in lines if is_flagged(x, givens)}
    return {
        "flagged": {
            "events-only": sum(real[k] for k in leaves if k in acted),
            "all-events": sum(real[k] for k in leaves),
            "inner-nodes-counted": sum(n[k] for k in acted),
            "other-class": sum(n[k] for k in leaves if k not in acted),
            "largest-leaf": max((n[k] for k in leaves if k in acted), default=0),
            "missed-added": sum(n[k] if k in acted else real[k] for k in leaves),
        },
        "leaves": {
            "all-nodes": len(n),
            "splits-counted": len(n) - len(leaves),
            "last-number": max(n),
        },
        "mean-deviance": {
            "divided-by-rows": whole / n[1],
            "divided-by-rows-less-one": whole / (n[1] - 1),
            "nodes-subtracted": whole / (n[1] - len(n)),
            "splits-subtracted": whole / (n[1] - len(n) + len(leaves)),
            "one-more-subtracted": whole / (free - 1),
            "leaves-added": whole / (n[1] + len(leaves)),
            "root-deviance": dev[1] / free,
            "deviance-removed": (dev[1] - whole) / free,
            "inner-nodes-added": added(n) / free,
            "leaf-left-out": added(leaves[:-1]) / free,
            "leaf-averages": sum(dev[k] / n[k] for k in leaves) / len(leaves),
        },
        "pruned-deviance": {
            "leaves-kept": added([*leaves, cut]),
            "branch-dropped": outside,
            "not-pruned": whole,
            "increase-only": right["pruned-deviance"] - whole,
            "node-only": dev[cut],
            "own-split-only": whole + dev[cut] - dev[a] - dev[b],
            "root-deviance": dev[1],
            "first-leaf-only": added({*leaves, cut} - {next(k for k in leaves if k in below)}),
            "inner-nodes-added": added(set(n) - set(below)),
        },
        "error-rate": {
            "unweighted-leaves": sum(min(counts[k]) / n[k] for k in leaves) / len(leaves),
            "root-error": min(counts[1]) / n[1],
            "first-split-only": (min(counts[2]) + min(counts[3])) / n[1],
            "inner-nodes-counted": sum(min(counts[k]) for k in n if k > 1) / n[1],
            "worst-leaf": max(wrong) / n[1],
            "accuracy": sum(max(counts[k]) for k in leaves) / n[1],
            "degrees-of-freedom": sum(wrong) / free,
            "one-class": [
                sum(counts[k][c] for k in leaves if counts[k][c] < counts[k][1 - c]) / n[1]
                for c in (0, 1)
            ],
            "leaf-left-out": sum(wrong[:-1]) / n[1],
        },
        "hidden-mean": {
            "equal-children": mean[cut] + (mean[cut] - mean[a]),
            "sizes-swapped": (n[cut] * mean[cut] - n[b] * mean[a]) / n[a],
            "divided-by-parent": right["hidden-mean"] * n[b] / n[cut],
            "divided-by-sibling": right["hidden-mean"] * n[b] / n[a],
            "parent-kept": mean[cut],
            "weighted-with-parent": sum(n[k] * mean[k] for k in (cut, a)) / (n[cut] + n[a]),
            "means-subtracted": abs(mean[a] - mean[cut]),
            "deviance-per-row": dev[b] / n[b],
        },
    }


def table_mistakes(table):
    root, rows, splits = table["errors"][0], table["rows"], table["splits"]
    rel, x = ([e / root for e in table[column]] for column in ("errors", "cv_errors"))
    std = [math.sqrt(e - e * e / rows) / root for e in table["cv_errors"]]
    h, a, least, right = table["hidden"] - 1, table["asked"] - 1, x.index(min(x)), cp_table(table)
    chosen, kept = (splits.index(right[name] - 1) for name in ("one-se", "pruned"))
    within = [k + 1 for k, error in zip(splits, x, strict=True) if error <= x[least] + std[least]]
    return {
        "cp": {
            "jump-ignored": rel[h] - rel[h + 1],
            "xerror-used": abs(x[h] - x[h + 1]) / (splits[h + 1] - splits[h]),
            "all-splits": (rel[h] - rel[h + 1]) / splits[h + 1],
            "root-rate": right["cp"] * root / rows,
            "from-root": (rel[0] - rel[h + 1]) / splits[h + 1],
            "previous-drop": rel[h - 1] - rel[h],
        },
        "cv-rate": {
            "relative-error": x[a],
            "training-rate": table["errors"][a] / rows,
            "row-number": table["cv_errors"][a - 1] / rows,
            "other-row": [e / rows for e in table["cv_errors"][a + 1 : a + 2]],
            "lowest-row": min(table["cv_errors"]) / rows,
            "xstd-added": (x[a] + std[a]) * root / rows,
            "complement": (root - table["cv_errors"][a]) / rows,
        },
        "one-se": {
            "lowest-xerror": splits[least] + 1,
            "splits-for-leaves": splits[chosen],
            "lowest-xerror-splits": splits[least],
            "lowest-rel-error": splits[rel.index(min(rel))] + 1,
            "largest-within": max(within),
            "first-outside": splits[chosen - 1] + 1,
            "row-label": chosen + 1,
        },
        "pruned": {
            "splits-for-leaves": splits[kept],
            "cp-above": splits[kept - 1] + 1,
            "cp-above-splits": splits[kept - 1],
            "row-below": [k + 1 for k in splits[kept + 1 : kept + 2]],
            "row-label": kept + 1,
            "not-pruned": splits[-1] + 1,
            "nodes-counted": 2 * splits[kept] + 1,
            "lowest-xerror": splits[least] + 1,
        },
    }
