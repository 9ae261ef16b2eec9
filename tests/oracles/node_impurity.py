import math
import re
from fractions import Fraction
from itertools import product

from tests.oracles.impurities import node, node_mistakes


def value(givens, counts):
    return node(givens, givens["case"], counts)


def with_rows(givens, label):
    return [c + givens.get("joining", 0) * (k == label) for k, c in enumerate(givens["counts"])]


def nodes(givens):
    counts, joining = givens["counts"], givens.get("joining", 0)
    found = {"impurity": counts, "after": with_rows(givens, givens.get("joined", 0))}
    if givens.get("ask") == "ceiling":
        ways = [w for w in product(range(joining + 1), repeat=len(counts)) if sum(w) == joining]
        every = [[a + b for a, b in zip(counts, way, strict=True)] for way in ways]
        # The error rate ties often; the most even counts are among its best.
        found["ceiling"] = max(every, key=lambda c: (value(givens, c), node(givens, "gini", c)))
    return found


def answers(givens):
    found = {part: value(givens, counts) for part, counts in nodes(givens).items()}
    known, rest = givens["counts"][0], sum(givens["counts"][1:])
    found["missing"] = {
        k
        for k in range(rest // 2 + 1)
        if abs(value(givens, [known, k, rest - k]) - found["impurity"]) < 1e-9
    }

    def is_purer(choice):
        counts = [int(count) for count in re.findall(r"(\d+) “", choice["text"])]
        return value(givens, counts) < found["impurity"] - 1e-9

    return found | {"purer": is_purer}


def mistakes(givens):
    counts, joining = givens["counts"], givens.get("joining", 0)
    found = {part: node_mistakes(givens, givens["case"], c) for part, c in nodes(givens).items()}
    found["after"]["new-rows-ignored"] = before = value(givens, counts)
    joined = givens.get("joined", 0)
    others = [with_rows(givens, k) for k in range(len(counts)) if k != joined]
    found["after"]["wrong-class-joined"] = [value(givens, other) for other in others]
    found["after"]["count-replaced"] = value(
        givens, [*counts[:joined], joining, *counts[joined + 1 :]]
    )
    found.setdefault("ceiling", {}).update(
        {
            "new-rows-ignored": before,
            "all-to-smallest": value(givens, with_rows(givens, counts.index(min(counts)))),
            "all-to-largest": value(givens, with_rows(givens, counts.index(max(counts)))),
            "spread-evenly": value(givens, [c + Fraction(joining, len(counts)) for c in counts]),
            "equal-shares": value(givens, [1] * len(counts)),
        }
    )

    def rows(of):
        return math.floor(of * Fraction(math.floor(1000 * before + 0.5), 1000) + Fraction(1, 2))

    found["missing"] = {
        "gap-for-count": abs(counts[1] - counts[-1]),
        "read-as-error": sum(counts[1:]) - (sum(counts) - rows(sum(counts))),
        "read-as-share": rows(sum(counts)),
        "share-of-rest": rows(sum(counts[1:])),
        "rest-halved": sum(counts[1:]) // 2,
    }
    return found
