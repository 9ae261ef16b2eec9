from collections import Counter

from tests.oracles.impurities import node, node_mistakes, score, split_mistakes


def setting(givens):
    """The givens with the weights that the stem states, the criterion, and the rows."""
    shares = {**givens, "conventions": {**givens.get("conventions", {}), "weights": "share"}}
    rows = [
        (line["levels"], k)
        for line in givens["lines"]
        for k in (0, 1)
        for _ in range(line["counts"][k])
    ]
    return shares, givens.get("criterion", "gini"), rows


def counts(rows):
    return [sum(k == label for _, k in rows) for label in (0, 1)]


def parted(rows, at):
    return {v: [r for r in rows if r[0][at] == v] for v in sorted({r[0][at] for r in rows})}


def gain(givens, rows, at):
    shares, criterion, _ = setting(givens)
    children = [counts(child) for child in parted(rows, at).values()]
    return node(shares, criterion, counts(rows)) - score(shares, criterion, children)


def best(givens, rows):
    return max(range(3), key=lambda at: gain(givens, rows, at)) if min(counts(rows)) else None


def predicted(givens, rows, root, levels):
    rows = parted(rows, root)[levels[root]]
    if (at := best(givens, rows)) is not None:
        rows = parted(rows, at)[levels[at]]
    return Counter(k for _, k in rows).most_common(1)[0][0]


def focus(givens):
    rows = setting(givens)[2]
    root = best(givens, rows)
    child = parted(rows, root)[givens["lines"][givens["line"]]["levels"][root]]
    second = best(givens, child)
    return root, child, second, [counts(each) for each in parted(child, second).values()]


def answers(givens):
    shares, criterion, rows = setting(givens)
    root, child, second, below = focus(givens)
    classes = givens["task"]["classes"]
    found = {
        "root": str(root),
        "next-gain": gain(givens, child, second),
        "decrease": gain(givens, child, second),
        "weighted": score(shares, criterion, below),
        "parent": node(shares, criterion, counts(child)),
        "left": node(shares, criterion, below[0]),
        "right": node(shares, criterion, below[1]),
        "second-splits": ",".join(str(best(givens, c)) for c in parted(rows, root).values()),
        "new-rows": ",".join(classes[predicted(givens, rows, root, new)] for new in givens["new"]),
    }
    if givens.get("ask") == "forced-root":
        found["forced-root"] = "-".join(
            str(sum(predicted(givens, rows, at, levels) != k for levels, k in rows))
            for at in (root, givens["forced"])
        )
    return found


def mistakes(givens):
    shares, criterion, rows = setting(givens)
    root, child, second, below = focus(givens)
    weighted, decrease = split_mistakes(shares, criterion, below)
    own = {
        "all-rows-used": gain(givens, rows, second),
        "root-as-parent": abs(
            node(shares, criterion, counts(rows)) - score(shares, criterion, below)
        ),
        "other-predictor": gain(givens, child, 3 - root - second),
    }
    lines = {"parent": counts(child), "left": below[0], "right": below[1]}
    found = {name: node_mistakes(shares, criterion, each) for name, each in lines.items()}
    return found | {"weighted": weighted, "decrease": decrease, "next-gain": decrease | own}
