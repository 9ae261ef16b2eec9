import math
from functools import cache
from itertools import combinations, groupby, product

from tests.oracles.basics import x_and_y


def fewest(labels, errors):
    """Tries every first leaf, with either class."""

    @cache
    def leaves(start, spare):
        if start == len(labels):
            return 0
        costs = (
            (end, sum(label != guess for label in labels[start:end]))
            for end in range(start + 1, len(labels) + 1)
            for guess in set(labels)
        )
        return 1 + min(leaves(end, spare - cost) for end, cost in costs if cost <= spare)

    return leaves(0, errors)


def most(rows, leaf, depth):
    """Splits the leaves one at a time, shallowest first, while the rows can fill another."""
    depths = [0]
    while min(depths) < depth and (len(depths) + 1) * leaf <= rows:
        level = depths.pop(0) + 1
        depths += [level, level]
    return len(depths), max(depths)


def deepest(rows, leaf, split):
    depth = 0
    while rows >= max(split, 2 * leaf):
        rows, depth = rows - leaf, depth + 1
    return depth


def groupings(levels):
    sides = (
        frozenset(k for k in range(levels) if way[k]) for way in product((0, 1), repeat=levels)
    )
    return len({frozenset((s, frozenset(range(levels)) - s)) for s in sides if 0 < len(s) < levels})


def labels_of(givens):
    return [label for _, label in sorted(zip(*x_and_y(givens["sample"]), strict=True))]


def answers(givens):
    if "sample" in givens:
        leaves = fewest(labels_of(givens), 0)
        return {
            "fewest-leaves": leaves,
            "least-depth": math.ceil(math.log2(leaves)),
            "with-errors": fewest(labels_of(givens), givens.get("errors", 2)),
        }
    if "limits" in givens:
        rows, leaf, depth, split = givens["limits"]
        leaves, least = most(rows, leaf, depth)
        return {
            "most-leaves": leaves,
            "least-depth": least,
            "greatest-depth": deepest(rows, leaf, split),
        }
    levels, grades, values = givens["levels"]
    count = groupings(levels)
    return {"groupings": count, "candidates": count + grades - 1 + values - 1, "levels": levels}


def depth_mistakes(leaves):
    exact = math.log2(leaves)
    return {
        "rounded-down": math.floor(exact),
        "levels-counted": math.ceil(exact) + 1,
        "chain": leaves - 1,
    }


def mistakes(givens):
    right = answers(givens)
    if "sample" in givens:
        labels, errors = labels_of(givens), givens.get("errors", 2)
        leaves, fewer = right["fewest-leaves"], right["with-errors"]
        starts = [b for a, b in zip([None, *labels], labels, strict=False) if a != b]
        return {
            "fewest-leaves": {
                "splits-for-leaves": leaves - 1,
                "run-overlooked": [
                    fewest(labels[:k] + labels[k + 1 :], 0) for k in range(len(labels))
                ],
                "runs-for-splits": leaves + 1,
                "singles-ignored": len(
                    list(groupby(k for k, run in groupby(labels) if [*run][1:]))
                ),
                "full-tree": 2 ** right["least-depth"],
                "leaf-per-class": 2,
                "leaf-per-row": len(labels),
                "rarer-isolated": 2 * min(map(labels.count, labels)) + 1,
                "one-class-only": [starts.count(label) for label in set(labels)],
            },
            "least-depth": depth_mistakes(leaves),
            "with-errors": {
                "one-leaf-per-error": leaves - errors,
                "two-leaves-per-error": leaves - 2 * errors,
                "no-errors": leaves,
                "splits-for-leaves": fewer - 1,
                "runs-for-splits": fewer + 1,
                "leaves-saved": leaves - fewer,
            },
        }
    if "limits" in givens:
        rows, leaf, depth, split = givens["limits"]
        leaves, (filled, balanced) = right["most-leaves"], most(rows, leaf, rows)
        return {
            "most-leaves": {
                "depth-only": 2**depth,
                "size-only": filled,
                "rounded-up": min(2**depth, math.ceil(rows / leaf)),
                "splits-for-leaves": leaves - 1,
                "root-as-level": most(rows, leaf, depth - 1)[0],
                "two-per-level": 2 * depth,
                "leaf-exceeded": most(rows, leaf + 1, depth)[0],
            },
            "least-depth": depth_mistakes(leaves),
            "greatest-depth": {
                "split-limit-ignored": deepest(rows, leaf, 0),
                "last-split-missed": right["greatest-depth"] - 1,
                "two-leaves-per-split": len(range(rows, split - 1, -2 * leaf)),
                "leaves-for-depth": filled,
                "halved": next(d for d in range(rows) if rows / 2**d < split),
                "rows-over-limit": rows // split,
                "balanced": balanced,
                "split-limit-as-leaf": deepest(rows, split, 0),
            },
        }
    levels, grades, values = givens["levels"]
    count = right["groupings"]
    own = {
        "mirrors-counted": 2 * count,
        "empty-side": count + 1,
        "both-ends-dropped": 2**levels // 2 - 2,
        "every-subset": 2 * count + 2,
        "as-ordered": levels - 1,
        "one-against-rest": levels,
        "pairs": len(list(combinations(range(levels), 2))),
    }
    return {
        "groupings": own,
        "candidates": {name: value + right["candidates"] - count for name, value in own.items()}
        | {
            "order-ignored": count + groupings(grades) + values - 1,
            "empty-side-and-values": count + 1 + grades + values,
            "mirrors-and-order": 2 * (count + groupings(grades)) + values - 1,
            "numeric-once": right["candidates"] - (values - 1) + 1,
            "values-for-gaps": count + grades + values,
            "ordered-left-out": right["candidates"] - (grades - 1),
            "ordered-once": right["candidates"] - (grades - 1) + 1,
        },
        "levels": {
            "exponent-for-levels": math.log2(count + 1),
            "others-included": next(k for k in range(30) if 2**k / 2 - 1 >= right["candidates"]),
            "exponent-of-total": next(k for k in range(30) if 2**k > right["candidates"]),
            "as-ordered": count + 1,
            "one-against-rest": count,
            "one-subtracted": math.log2(count + 1) - 1,
        },
    }
