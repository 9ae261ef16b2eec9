import math
import operator
from fractions import Fraction
from itertools import pairwise
from statistics import mean

from tests.oracles.basics import cells, sse
from tests.oracles.scales import ends
from tests.oracles.searches import divisor, score_mistakes

TRANSFORMS = {
    "": lambda x: x,
    "x^2": lambda x: x * x,
    "sqrt(x)": math.sqrt,
    "log(x)": math.log,
    "2x + 5": lambda x: 2 * x + 5,
}


def sides(rows, axis, at):
    return [r for r in rows if r[axis] < at], [r for r in rows if r[axis] > at]


def responses(rows):
    return [row[2] for row in rows]


def error(groups):
    return sum(sse(responses(rows)) for rows in groups)


def ranked(rows):
    """Every split of these rows, the best first."""
    splits = [
        (axis, (low + high) / 2)
        for axis in (0, 1)
        for low, high in pairwise(sorted({row[axis] for row in rows}))
    ]
    return sorted(splits, key=lambda split: error(sides(rows, *split)))


def halves(rows):
    return sides(rows, *ranked(rows)[0])


def removed(rows):
    return error([rows]) - error(halves(rows))


def grown(children):
    return error(leaf for child in children for leaf in halves(child))


def one_split(children):
    """The error of each tree in which only one child is split."""
    left, right = children
    return [error([*halves(left), right]), error([left, *halves(right)])]


def table(givens, transform):
    first, second = map(cells, givens["sample"]["predictors"])
    y = cells(givens["sample"]["response"])
    return list(zip(map(TRANSFORMS[transform], first), second, y, strict=True))


def rescaled_split(rows):
    """The rows of the one node that splits on the first predictor, and its threshold."""
    (found,) = ((n, ranked(n)[0][1]) for n in (rows, *halves(rows)) if ranked(n)[0][0] == 0)
    return found


def forced(givens, rows):
    return sides(rows, givens["forced"][0] - 1, Fraction(givens["forced"][1]))


def follow(givens, rows, split):
    return sides(rows, *split)[Fraction(givens["new"][split[0]]) > split[1]]


def answers(givens):
    rows = table(givens, givens.get("transform", ""))
    per, children = divisor(givens, len(rows)), halves(rows)
    found = {
        "root-score": error(children) / per,
        "error": grown(children) / per,
        "three-leaves": min(one_split(children)) / per,
        "stopping": min(map(removed, (rows, *children))),
    }
    if "transform" in givens:
        found["threshold"] = rescaled_split(rows)[1]
    elif "forced" in givens:
        found["gain"] = abs(grown(children) - grown(forced(givens, rows))) / per
    elif "new" in givens:
        for _ in range(2):
            rows = follow(givens, rows, ranked(rows)[0])
        found["prediction"] = mean(responses(rows))
    return found


def mistakes(givens):
    rows = table(givens, "")
    per, children = divisor(givens, len(rows)), halves(rows)
    greedy, leaves = grown(children), [leaf for child in children for leaf in halves(child)]
    below = [error(halves(child)) for child in children]

    def over(totals):
        return {name: [value / per for value in values] for name, values in totals.items()}

    def poorer(pair):
        return [
            error(sides(child, *split)) + error(halves(other))
            for child, other in (pair, pair[::-1])
            for split in ranked(child)[1:]
        ]

    lesser = [error([c]) - error(sides(c, *split)) for c in children for split in ranked(c)[1:]]
    weakest = min((rows, *children), key=removed)
    found = {
        "root-score": score_mistakes(givens, list(map(responses, children))),
        "error": over(
            {
                "stopped-at-depth-one": [error(children)],
                "one-side-split": one_split(children),
                "poorer-child-split": poorer(children),
                "one-side-counted": below,
                "error-removed": [error([rows]) - greedy],
            }
        )
        | {
            "leaf-averages": sum(error([leaf]) / len(leaf) for leaf in leaves),
            "sum-for-mean": greedy,
            "divided-by-rows": greedy / len(rows),
        },
        "three-leaves": over(
            {
                "wrong-child": [max(one_split(children))],
                "poorer-child-split": [error(children) - fall for fall in lesser],
                "split-child-missed": [error([min(children, key=removed)])],
                "both-split": [greedy],
                "unsplit-child-missed": [error(halves(max(children, key=removed)))],
                "no-child-split": [error(children)],
                "error-removed": [
                    error(top) - min(one_split(children)) for top in ([rows], children)
                ],
            }
        ),
        "stopping": {
            "stronger-split": sorted(map(removed, (rows, *children)))[1:],
            "remainder-for-reduction": below,
            "poorer-child-split": lesser,
            "node-for-reduction": error([weakest]),
            "gap-squared": operator.sub(*(mean(responses(h)) for h in halves(weakest))) ** 2,
            "children-added": error(children) - greedy,
            "divided-by-rows": [removed(node) / len(node) for node in (rows, *children)],
        },
    }
    if "transform" in givens:
        g, (node, threshold) = TRANSFORMS[givens["transform"]], rescaled_split(rows)
        found["threshold"] = {
            "midpoint-mapped": g(threshold),
            "old-threshold-kept": threshold,
            "other-gap": [(g(a) + g(b)) / 2 for a, b in pairwise(sorted({r[0] for r in rows}))],
            "other-gap-mapped": [g((a + b) / 2) for a, b in pairwise(sorted({r[0] for r in rows}))],
            "observed-value": list(map(g, ends([row[0] for row in node], threshold))),
        }
    elif "forced" in givens:
        others = forced(givens, rows)
        found["gain"] = over(
            {
                "roots-compared": [error(others) - error(children)],
                "poorer-child-split": [
                    *(value - grown(others) for value in poorer(children)),
                    *(abs(greedy - value) for value in poorer(others)),
                ],
                "one-tree": [greedy, grown(others)],
                "greedy-stump": [error(children) - grown(others)],
                "forced-stump": [abs(error(others) - greedy)],
                "one-side-split": [abs(greedy - value) for value in one_split(others)],
                "one-side-counted": [greedy - error(halves(child)) for child in others],
            }
        )
    elif "new" in givens:
        child = follow(givens, rows, ranked(rows)[0])
        found["prediction"] = {
            "stopped-at-depth-one": mean(responses(child)),
            "poorer-child-split": [
                mean(responses(follow(givens, child, s))) for s in ranked(child)
            ],
            "wrong-leaf": [mean(responses(leaf)) for leaf in leaves],
            "node-mean": mean(responses(rows)),
            "one-row": responses(follow(givens, child, ranked(child)[0])),
        }
    return found
