import math
from fractions import Fraction
from itertools import pairwise

from tests.oracles.basics import cells, x_and_y
from tests.oracles.scales import left_rows, lists, new_values


def allowed(values, least=1, most=None):
    """The thresholds with from `least` to `most` rows on their left."""
    most = len(values) - least if most is None else most
    return [t for t, left in left_rows(values).items() if least <= len(left) <= most]


def scales(givens):
    x, _ = x_and_y(givens["sample"])
    return x, new_values(givens, x) if "transform" in givens else x, givens.get("min_leaf", 1)


def binned(givens, x):
    return [math.floor(value / givens["width"]) * givens["width"] for value in x]


def joined(givens, x):
    """Tries every value that could have the new threshold as its midpoint with some row."""
    t = Fraction(givens["new_threshold"])
    (value,) = {2 * t - other for other in x if t in allowed([*x, 2 * t - other])}
    return value


def answers(givens):
    x, z, least = scales(givens)
    old, new = allowed(x, least), allowed(z, least)
    found = {"count": len(new), "lowest": min(old), "highest": max(new)}
    found["thresholds"] = lists(new, 2 if "transform" in givens else 4)
    found["both"] = sum(len(allowed(cells(c), least)) for c in givens["sample"]["predictors"])
    if "width" in givens:
        found["binned"] = len(allowed(binned(givens, x), least))
    if "new_threshold" in givens:
        found["added-row"] = joined(givens, x)
    return found


def wrong_lists(values, least):
    rows, every = sorted(values), allowed(values)
    between_rows = [(a + b) / 2 for a, b in pairwise(rows)]
    return {
        "cut-inside-tie": between_rows[least - 1 : len(rows) - least],
        "min-leaf-ignored": every,
        "left-child-only": allowed(values, least, len(rows)),
        "minimum-exceeded": allowed(values, least + 1),
        "values-for-rows": allowed(sorted(set(values)), least),
        "tied-rows-dropped": allowed([value for value in values if values.count(value) == 1]),
        "single-rows-refused": allowed(values, 2),
        "last-gap-missed": every[:-1],
    }


def miscounts(values, least):
    return {name: len(found) for name, found in wrong_lists(values, least).items()} | {
        "one-for-each-gap-of-rows": len(values) - 1,
        "one-for-each-value": len(set(values)),
        "empty-children": len(allowed(values)) + 2,
        "one-for-each-row": len(values),
        "sides-counted": len([(t, side) for t in allowed(values, least) for side in "<>"]),
    }


def mistakes(givens):
    x, z, least = scales(givens)
    old, new = allowed(x, least), allowed(z, least)
    mapped = new_values(givens, old) if "transform" in givens else old
    found = {
        "count": miscounts(x, least),
        "lowest": {name: min(found) for name, found in wrong_lists(x, least).items() if found}
        | {"observed-value": max(value for value in x if value < old[0])},
        "highest": {name: max(found) for name, found in wrong_lists(z, least).items() if found}
        | {
            "observed-value": max(value for value in z if value < new[-1]),
            "midpoint-mapped": mapped[-1],
            "old-threshold-kept": old[-1],
        },
    }
    columns = [cells(column) for column in givens["sample"]["predictors"]]
    counts = [len(allowed(column, least)) for column in columns]
    found["both"] = {
        **{name: sum(miscounts(c, least)[name] for c in columns) for name in found["count"]},
        "counts-multiplied": math.prod(counts),
        "one-predictor": counts,
        "first-doubled": counts[0] * len(columns),
    }
    if "width" in givens:
        bins = binned(givens, x)
        found["binned"] = {
            "order-assumed-kept": len(old),
            **miscounts(bins, least),
            "empty-bins-counted": len(range(min(bins), max(bins), givens["width"])),
            "lost-for-left": len(old) - len(allowed(bins, least)),
            "rounded-to-nearest": len(
                allowed(binned(givens, [v + Fraction(givens["width"], 2) for v in x]), least)
            ),
        }
    if "new_threshold" in givens:
        t, value = Fraction(givens["new_threshold"]), joined(givens, x)
        ends = max(v for v in x if v < t), min(v for v in x if v > t)
        found["added-row"] = {
            "wrong-neighbor": [2 * t - end for end in ends],
            "threshold-for-value": t,
            "old-midpoint": sum(ends) / 2,
            "midpoint-for-value": [(t + end) / 2 for end in ends],
            "other-new-threshold": set(allowed([*x, value])) - {*old, t},
        }
    return found
