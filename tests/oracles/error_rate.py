from collections import defaultdict
from fractions import Fraction
from itertools import product
from statistics import mean

from tests.oracles.given_trees import reached, rows_of
from tests.oracles.impurities import node, node_mistakes, score, split_mistakes

# The stem weights children by their shares, whatever the quiz's conventions.
SHARES = {}


def ways(tree, way=""):
    if "yes" not in tree:
        return [way]
    return ways(tree["yes"], way + "y") + ways(tree["no"], way + "n")


def mirrored(tree):
    return (
        {**tree, "yes": mirrored(tree["no"]), "no": mirrored(tree["yes"])}
        if "yes" in tree
        else tree
    )


def outcomes(held, depth=None, mirror=False):
    """For each test row: its leaf, its class, and whether it is misclassified."""
    counts = dict(zip(ways(held["tree"]), held["counts"], strict=True))
    for row, label in zip(
        rows_of(held["test"]["predictors"]), held["test"]["response"]["labels"], strict=True
    ):
        way = reached(mirrored(held["tree"]) if mirror else held["tree"], row)[1][:depth]
        way = way.translate(str.maketrans("yn", "ny")) if mirror else way
        a, b = (sum(c[k] for at, c in counts.items() if at.startswith(way)) for k in (0, 1))
        yield way, label, label != held["classes"][0 if a >= b else 1]


def rate(found):
    return mean(Fraction(wrong) for *_, wrong in found)


def sides(givens, condition):
    return condition["counts"], [
        n - c for n, c in zip(givens["totals"], condition["counts"], strict=True)
    ]


def correct(givens, condition):
    """Tries all four ways to label the two sides."""
    above, rest = sides(givens, condition)
    return max(a + b for a in above for b in rest)


def nodes(givens):
    left, right = givens["children"]
    return {
        "left": left,
        "right": right,
        "parent": [a + b for a, b in zip(left, right, strict=True)],
    }


def least_error(counts):
    """Over every way to send whole classes left or right, among which is a best split."""
    ways = product((0, 1), repeat=len(counts))
    splits = (
        [[c * (s == k) for c, s in zip(counts, way, strict=True)] for k in (0, 1)] for way in ways
    )
    return min(score(SHARES, "error", split) for split in splits if all(map(any, split)))


def stump(held):
    counts = list(zip(ways(held["tree"]), held["counts"], strict=True))
    pooled = [[sum(c[k] for at, c in counts if at[0] == side) for k in (0, 1)] for side in "yn"]
    return held | {"tree": held["tree"] | {"yes": {}, "no": {}}, "counts": pooled}


def answers(givens):
    if held := givens.get("held"):
        training = 1 - Fraction(sum(map(max, held["counts"])), sum(map(sum, held["counts"])))
        pruned = rate(outcomes(held, depth=1))
        return {"test-error": rate(outcomes(held)), "training-error": training, "pruned": pruned}
    if conditions := givens.get("conditions"):
        n = sum(givens["totals"])
        return {
            "baseline": max(givens["totals"]) / n,
            "accuracy": max(correct(givens, c) for c in conditions) / n,
            "hidden-count": max(conditions[0]["counts"]),
        }
    found = {name: node(SHARES, "error", counts) for name, counts in nodes(givens).items()}
    weighted = score(SHARES, "error", givens["children"])
    return (
        found
        | {"weighted": weighted, "ceiling": found["parent"] - least_error(nodes(givens)["parent"])}
        | dict.fromkeys(("gain", "decrease"), found["parent"] - weighted)
    )


def held_out_mistakes(held, right):
    found, leaves = list(outcomes(held)), defaultdict(list)
    for outcome in found:
        leaves[outcome[0]].append(outcome)
    fewest = sum(
        min(sum(label == c for _, label, _ in rows) for c in held["classes"])
        for rows in leaves.values()
    )
    return {
        "training-error": right["training-error"],
        "test-majority": fewest / len(found),
        "first-split-only": rate(outcomes(held, depth=1)),
        "root-majority": rate(outcomes(held, depth=0)),
        "one-class-only": [
            mean(int(wrong and label == c) for _, label, wrong in found) for c in held["classes"]
        ],
        "accuracy-reported": 1 - rate(found),
        "branches-swapped": rate(outcomes(held, mirror=True)),
    }


def mistakes(givens):
    right = answers(givens)
    if held := givens.get("held"):
        pruned = held_out_mistakes(stump(held), answers({"held": stump(held)}))
        pruned["not-pruned"] = right["test-error"]
        return {"test-error": held_out_mistakes(held, right), "pruned": pruned}
    if "conditions" not in givens:
        weighted, decrease = split_mistakes(SHARES, "error", givens["children"])
        lines = {name: node_mistakes(SHARES, "error", c) for name, c in nodes(givens).items()}
        parent = nodes(givens)["parent"]
        ceiling = {
            "children-pure": right["parent"],
            "remainder-for-decrease": least_error(parent),
            "this-split": right["gain"],
            "largest-class-gained": 1 - right["parent"],
            "relative-decrease": right["ceiling"] / right["parent"],
            "parent-taken-as-even": 2 / 3 - least_error(parent),
        }
        return lines | {
            "weighted": weighted,
            "decrease": decrease,
            "gain": decrease,
            "ceiling": ceiling,
        }
    totals, conditions = givens["totals"], givens["conditions"]
    both = sides(givens, max(conditions, key=lambda c: correct(givens, c)))
    (above, rest), all_correct = sides(givens, conditions[0]), correct(givens, conditions[0])
    k = above.index(max(above))
    return {
        "baseline": {"error-for-accuracy": min(totals) / sum(totals)},
        "accuracy": {
            "one-side-only": [max(side) / sum(side) for side in both],
            "other-stump": [correct(givens, c) / sum(totals) for c in conditions],
            "sides-averaged": mean(max(side) / sum(side) for side in both),
            "one-class-only": [s[c] / totals[c] for s in both for c in (0, 1) if s[c] == max(s)],
            "no-split": right["baseline"],
            "error-for-accuracy": 1 - right["accuracy"],
        },
        "hidden-count": {
            "wrong-side-subtracted": all_correct - above[1 - k],
            "all-correct": all_correct,
            "rest-of-class": rest[k],
            "whole-class-subtracted": all_correct - totals[1 - k],
            "share-of-class": int(Fraction(all_correct * totals[k], sum(totals)) + Fraction(1, 2)),
            "errors-counted": min(above) + min(rest),
            "whole-side": sum(above),
            "other-side-correct": rest[1 - k],
        },
    }
