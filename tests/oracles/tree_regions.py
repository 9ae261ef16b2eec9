"""Reads each choice back from its printed description, and compares pictures square by square."""

import re
from fractions import Fraction
from functools import cache
from itertools import product

from tests.oracles.given_trees import predicted, reached

MIDDLES = [Fraction(2 * k + 1, 2) for k in range(10)]
POINTS = [{"x1": a, "x2": b} for a, b in product(MIDDLES, MIDDLES)]
BOX = re.compile(r"(\d+)–(\d+) by (\d+)–(\d+)(?: predicts (\d+))?")
RULE = re.compile(r"x([₁₂]) ([<≤>≥]) (\d+)")


def painted(text):
    """Each unit square's region: the smallest rectangle that covers it, with its label."""
    boxes = [(*map(int, found[:4]), found[4]) for found in BOX.findall(text)]
    boxes.sort(key=lambda box: (box[1] - box[0]) * (box[3] - box[2]))
    return {
        (i, j): next(box for box in boxes if box[0] <= i < box[1] and box[2] <= j < box[3])
        for i, j in product(range(10), range(10))
    }


def can_be_made(text):
    paint = painted(text)

    @cache
    def regions(a, b, c, d):
        return {paint[i, j] for i in range(a, b) for j in range(c, d)}

    @cache
    def possible(a, b, c, d):
        cuts = [((a, t, c, d), (t, b, c, d)) for t in range(a + 1, b)]
        cuts += [((a, b, c, t), (a, b, t, d)) for t in range(c + 1, d)]
        return len(regions(a, b, c, d)) == 1 or any(
            not regions(*p) & regions(*q) and possible(*p) and possible(*q) for p, q in cuts
        )

    return possible(0, 10, 0, 10)


def holds(text, point):
    return all(
        (point["x1" if axis == "₁" else "x2"] < int(at)) == (sign in "<≤")
        for axis, sign, at in RULE.findall(text)
    )


def followed(text, point):
    """The prediction of a tree in words, by replacing its innermost questions one at a time."""
    while found := re.search(r"\(if ([^()]*) then (\d+), else (\d+)\)", text):
        text = text.replace(found[0], found[2] if holds(found[1], point) else found[3])
    return int(text.split()[-1])


def leaf_values(node):
    return leaf_values(node["yes"]) + leaf_values(node["no"]) if "yes" in node else [node["value"]]


def box_of(truth, values):
    squares = [divmod(k, 10) for k, value in enumerate(truth) if value in values]
    xs, ys = zip(*squares, strict=True)
    return min(xs), max(xs) + 1, min(ys), max(ys) + 1


def below_line(truth, bound):
    """The predictions of the unit squares that have a point with x1 + x2 below the bound."""
    return {value for k, value in enumerate(truth) if sum(divmod(k, 10)) < bound}


def mistakes(givens):
    tree, bound = givens["tree"], givens["bound"]
    truth = [predicted(tree, point) for point in POINTS]
    depths = {value: len(reached(tree, p)[1]) for value, p in zip(truth, POINTS, strict=True)}
    high, share = [value for value in depths if value > bound], sum(v > bound for v in truth)
    boxes = [box_of(truth, [value]) for value in depths]
    beyond = {value for k, value in enumerate(truth) if sum(divmod(k, 10)) + 2 > bound}
    return {
        "area": {
            "leaves-counted": int(100 * len(high) / len(depths) + 0.5),
            "even-halves": int(sum(100 * 0.5 ** depths[value] for value in high) + 0.5),
            "region-left-out": [sum(v in high and v != out for v in truth) for out in high],
            "region-added": [share + truth.count(value) for value in depths if value <= bound],
            "other-side": sum(value < bound for value in truth),
        },
        "reach": {
            "whole-regions": len(set(truth) - beyond),
            "middles-tested": sum((a + b) / 2 + (c + d) / 2 < bound for a, b, c, d in boxes),
            "bounds-apart": len({v for k, v in enumerate(truth) if max(divmod(k, 10)) < bound}),
            "one-predictor": [sum(box[k] < bound for box in boxes) for k in (0, 2)],
            "half-each": len({v for k, v in enumerate(truth) if max(divmod(k, 10)) < bound / 2}),
            "above-the-line": len(beyond),
            "crossed-only": len(below_line(truth, bound) & beyond),
        },
    }


def answers(givens):
    if "plots" in givens:
        return {"which": lambda c: can_be_made(c["text"]) == (givens["ask"] == "possible")}
    truth = [predicted(givens["tree"], point) for point in POINTS]
    value = leaf_values(givens["tree"])[givens.get("leaf", 1) - 1]

    def inside(choice):
        return [holds(choice["text"], point) for point in POINTS]

    def merge(choice):
        """Whether the two regions, as one, leave rectangles that a tree can make."""
        pair = [int(number) for number in re.findall(r"\d+", choice["text"])]
        boxes = [box_of(truth, [each]) for each in set(truth) - set(pair)] + [box_of(truth, pair)]
        filled = sum((b - a) * (d - c) for a, b, c, d in boxes) == 100
        return filled and can_be_made("; ".join("{}–{} by {}–{}".format(*box) for box in boxes))

    bound = givens.get("bound", 0)
    return {
        "area": sum(each > bound for each in truth),
        "reach": len(below_line(truth, bound)),
        "twins": merge,
        "plot": lambda c: [int(box[4]) for box in painted(c["text"]).values()] == truth,
        "tree": lambda c: [followed(c["text"], point) for point in POINTS] == truth,
        "region": lambda c: inside(c) == [each == value for each in truth],
        # A root must keep each region on one side.
        "root": lambda c: len(set(zip(truth, inside(c), strict=True))) == len(set(truth)),
    }
