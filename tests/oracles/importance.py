from collections import Counter
from fractions import Fraction

from tests.oracles.basics import convention, impurity


def cost(givens, held):
    if len(held) == 1:
        return Fraction(held[0])
    rows = sum(givens["contents"][0][0]) if convention(givens, "weights") == "share" else 1
    return impurity("gini", held) * sum(held) / rows


def splits(givens):
    """Parents first: each split's tree, its fork, and the contents of its node and children."""
    found = []

    def visit(tree, node, contents):
        held = [next(contents)]
        if "yes" in node:
            found.append((tree, node, held))
            held += [visit(tree, node[side], contents) for side in ("yes", "no")]
        return held[0]

    for tree, (node, contents) in enumerate(zip(givens["trees"], givens["contents"], strict=True)):
        visit(tree, node, iter(contents))
    return found


def results(givens, measure=lambda costs, held: costs[0] - costs[1] - costs[2]):
    each = {name: [] for name in givens["predictors"]}
    for _, node, held in splits(givens):
        each[node["predictor"]].append(measure([cost(givens, h) for h in held], held))
    scores = {name: sum(values) / len(givens["trees"]) for name, values in each.items()}
    own, score = each[givens["target"]], scores[givens["target"]]
    return {
        "importance": score,
        "share": 100 * score / (sum(scores.values()) or 1),
        "top": max(scores, key=scores.get),
        "ranking": ">".join(sorted(scores, key=scores.get, reverse=True)),
        "first": own[0],
        "later": sum(own[1:]),
        "others": sum(scores.values()) - score,
        "own": own,
    }


def erased(givens):
    """The SSEs of the erased leaf's parent and sibling, and the decrease of the other splits."""
    own = [
        (node, held) for _, node, held in splits(givens) if node["predictor"] == givens["target"]
    ]
    held, side = [
        (held, side)
        for node, held in own
        for side in (1, 2)
        if "yes" not in node[("yes", "no")[side - 1]]
    ][-1]
    rest = sum(h[0][0] - h[1][0] - h[2][0] for _, h in own if h is not held)
    return held[0][0], held[3 - side][0], rest


def pruned(givens):
    """The givens once the last fork above another fork is a leaf, and that fork's contents."""
    forks = [(node, held) for _, node, held in splits(givens)]
    cut, held = [(n, h) for n, h in forks if "yes" in n["yes"] or "yes" in n["no"]][-1]
    contents, kept = iter(givens["contents"][0]), []

    def copy(node, keep=True):
        counts = next(contents)
        kept.extend([counts] if keep else [])
        if "yes" not in node:
            return node
        sides = {side: copy(node[side], keep and node is not cut) for side in ("yes", "no")}
        return {} if node is cut else node | sides

    return givens | {"trees": [copy(givens["trees"][0])], "contents": [kept], "ask": ""}, held


def answers(givens):
    found = results(givens)
    if givens.get("ask") == "pruned":
        found["pruned"] = results(pruned(givens)[0])["share"]
    if givens.get("ask") == "erased":
        parent, sibling, rest = erased(givens)
        found["erased"] = parent - sibling + rest - found["importance"] * len(givens["trees"])
    return found


def mistakes(givens):
    right, trees, rows = results(givens), len(givens["trees"]), sum(givens["contents"][0][0])
    measures = {
        "remainders-added": lambda costs, _: costs[1] + costs[2],
        "one-child-subtracted": lambda costs, _: costs[0] - costs[1],
        "parents-added": lambda costs, _: costs[0],
    }
    if "classes" in givens:
        per = rows if convention(givens, "weights") == "share" else 1

        def fall(held, left):
            parent, first, second = (impurity("gini", counts) for counts in held)
            return (parent - left * first - (1 - left) * second) / per

        measures["node-size-ignored"] = lambda _, h: rows * fall(h, sum(h[1]) / sum(h[0]))
        measures["children-averaged"] = lambda _, h: sum(h[0]) * fall(h, 0.5)
        measures["error-for-gini"] = lambda _, h: (min(h[0]) - min(h[1]) - min(h[2])) / per
    found = {
        part: {name: results(givens, f)[part] for name, f in measures.items()} for part in right
    }
    own = right["own"]
    users = {tree for tree, node, _ in splits(givens) if node["predictor"] == givens["target"]}
    every = [
        cost(givens, a) - cost(givens, b) - cost(givens, c) for *_, (a, b, c) in splits(givens)
    ]
    counted = {
        "one-split-only": own,
        "split-missed": [sum(own[:k] + own[k + 1 :]) for k in range(len(own))],
        "other-split-counted": [sum([*own, other]) for other in Counter(every) - Counter(own)],
    }
    found["importance"] |= {
        "trees-not-averaged": sum(own),
        "divided-by-users": sum(own) / len(users),
        "one-tree-only": [
            results(givens | {"trees": [tree], "contents": [held]})["importance"]
            for k, (tree, held) in enumerate(zip(givens["trees"], givens["contents"], strict=True))
            if k in users
        ],
        **{name: [each / trees for each in totals] for name, totals in counted.items()},
        "splits-averaged": sum(own) / len(own),
    }
    found["others"]["trees-not-averaged"] = right["others"] * trees
    roots = sum(cost(givens, contents[0]) for contents in givens["contents"])
    found["share"]["share-of-others"] = 100 * right["importance"] / right["others"]
    found["share"] |= {m: [100 * each / sum(every) for each in v] for m, v in counted.items()}
    found["share"]["share-of-root"] = 100 * sum(own) / roots
    found["share"]["share-of-splits"] = 100 * len(own) / len(splits(givens))
    if givens.get("ask") == "pruned":
        smaller, cut = pruned(givens)
        without = results(givens, lambda c, held: 0 if held == cut else c[0] - c[1] - c[2])
        found["pruned"] = mistakes(smaller)["share"] | {
            "splits-below-kept": without["share"],
            "old-total": 100 * results(smaller)["importance"] / sum(every),
            "old-share": right["share"],
        }
    if givens.get("ask") == "erased":
        parent, sibling, rest = erased(givens)
        found["erased"] = {
            "not-multiplied-back": parent - sibling - (right["importance"] - rest),
            "decrease-for-leaf": sum(own) - rest,
            "sibling-forgotten": parent - (sum(own) - rest),
            "other-splits-ignored": parent - sibling - sum(own),
            "split-missed": [parent - sibling - (sum(own) - (rest - each)) for each in own],
            "sibling-alike": sibling,
            "decrease-forgotten": parent - sibling,
        }
    return found
