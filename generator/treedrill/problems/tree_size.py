"""Depth and size: the smallest consistent tree, the largest that limits allow, and split counts."""

from dataclasses import replace
from itertools import combinations, groupby
from math import comb
from typing import Any

from treedrill.authoring import (
    BaseLevel,
    Column,
    Explain,
    Givens,
    Mistakes,
    Number,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    pick_scenario,
    require,
)
from treedrill.authoring.samples import column, direction

# An unordered, an ordered and a numeric predictor.
_NAMES = (
    ("territory", "credit band", "vehicle value"),
    ("occupation", "education level", "income"),
    ("store", "customer tier", "order size"),
    ("ward", "pain grade", "blood glucose"),
)
_MOST_ROWS = 24


class Level(BaseLevel, frozen=True):
    rows: int


class Given(Givens, frozen=True):
    """A `sample` and the `errors` allowed on it; `limits`; or the `levels` of three predictors.

    `limits` are the rows, the smallest leaf, the greatest depth and the smallest node to split.
    """

    ask: str
    sample: Sample | None = None
    errors: int = 2
    limits: tuple[int, int, int, int] | None = None
    levels: tuple[int, int, int] | None = None
    names: tuple[str, str, str] = ("the factor", "the grade", "the measurement")


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    ask = settings.ask()
    if settings.case == "factor":
        # Working backward, the other splits are too many to ignore.
        unordered, values = ((6, 10), (100, 600)) if ask == "levels" else ((4, 5), (8, 45))
        levels = rng.integer(*unordered), rng.integer(4, 6), rng.integer(*values)
        return Given(ask, levels=levels, names=rng.choice(_NAMES))
    if settings.case == "limits":
        depth, leaf = rng.integer(4, 6), rng.integer(4, 15)
        # A power of 2 stands out, so the depth binds little more often than a guess would win.
        low, high = (110, 145) if settings.steady("binds").chance(0.25) else (60, 95)
        if settings.style == "free":
            # The least depth must not be the printed limit, so the limit is a level deeper.
            depth, low, high = depth + 1, 26, 48
        rows = 10 * (leaf * 2**depth * rng.integer(low, high) // 1000)
        require(rows // leaf > 8, "a tree too large to see at a glance")
        split = rng.integer(3 * leaf, min(7 * leaf, rows // 2))
        return Given(ask, limits=(rows, leaf, depth, split))
    scenario, (variable,) = pick_scenario(rng)
    rows = settings.level.rows
    require(variable.size >= rows, "enough values of a predictor")
    places = sorted(rng.sample(range(variable.size), rows))
    lengths, first = rng.composition(rows, rng.integer(rows // 2, rows - 2)), rng.integer(0, 1)
    errors = rng.integer(2, 3)
    if ask == "with-errors" and settings.steady("singles").chance(0.6):
        # With too few single rows to give up, "two leaves for each error" is no shortcut.
        lengths = rng.composition(rows - errors + 1, rng.integer(5, rows // 2 - 1), 2)
        lengths = rng.shuffled([*lengths, *[1] * (errors - 1)])
    events = [(first + run) % 2 for run, length in enumerate(lengths) for _ in range(length)]
    require(variable.trend * direction(places, events) > 0, "a trend that suits the story")
    labels = tuple(scenario.outcome.levels[1 - event] for event in events)
    response = Column(scenario.outcome.name, labels=labels)
    sample = scenario.sample([column(variable, places)], response)
    return Given(ask, sample, errors)


def solve(given: Given) -> Solution:
    if given.sample:
        return _consistent(given, given.sample.in_order())
    if given.limits:
        return _limited(given, *given.limits)
    levels = require(given.levels, "a sample, limits or levels")
    require(min(levels) > 1, "at least two levels each")
    return _factors(given, *levels)


def _count(name: str, answer: int, mistakes: Mistakes, reach: int, low: int = 1) -> Number:
    """Choices lie within `reach`, since a slip of one stands out beside values that are far off."""
    near = range(max(low, answer - reach), answer + reach + 1)
    return Number(name, answer, mistakes, 0, among=near, low=near[0], high=near[-1])


def _depths(leaves: int) -> dict[str, Any]:
    """The least depth for so many leaves, and the room at one less and at that depth."""
    depth = (leaves - 1).bit_length()
    return {"depth": depth, "rooms": (2**depth // 2, 2**depth)}


def _least_depth(leaves: int, after: str, most: int) -> Number:
    depth = (leaves - 1).bit_length()
    mistakes = {
        "rounded-down": leaves.bit_length() - 1,
        "levels-counted": depth + 1,
        "chain": leaves - 1,
    }
    follows = {after: {count: (count - 1).bit_length() for count in range(1, most + 1)}}
    return Number("least-depth", depth, mistakes, 0, room=2, follows=follows)


def _consistent(given: Given, sample: Sample) -> Solution:
    require(len(set(sample.x)) == sample.rows <= _MOST_ROWS, f"up to {_MOST_ROWS} distinct values")
    require(
        len(sample.response.classes) == 2 and 0 < given.errors <= 3,
        "two classes, and up to three errors",
    )
    runs = [list(rows) for _, rows in groupby(range(sample.rows), sample.y.__getitem__)]
    count, rarer = len(runs), min(map(sample.y.count, sample.y))

    def remaining(dropped: tuple[int, ...]) -> int:
        return len(list(groupby(k % 2 for k in range(count) if k not in dropped)))

    ways = (way for size in range(given.errors + 1) for way in combinations(range(count), size))
    dropped = min((w for w in ways if sum(len(runs[k]) for k in w) <= given.errors), key=remaining)
    fewer = remaining(dropped)
    exact = {
        "splits-for-leaves": count - 1,
        "run-overlooked": count - 2 if 1 in map(len, runs[1:-1]) else None,
        "runs-for-splits": count + 1,
        "singles-ignored": remaining(tuple(k for k, run in enumerate(runs) if len(run) == 1)),
        "full-tree": 2 ** (count - 1).bit_length(),
        "leaf-per-class": 2,
        "leaf-per-row": sample.rows,
        "rarer-isolated": 2 * rarer + 1,
        "one-class-only": [count // 2, (count + 1) // 2],
    }
    loose = {
        "one-leaf-per-error": count - given.errors,
        "two-leaves-per-error": count - 2 * given.errors,
        "no-errors": count,
        "splits-for-leaves": fewer - 1,
        "runs-for-splits": fewer + 1,
        "leaves-saved": count - fewer,
    }
    parts = [
        _count("fewest-leaves", count, exact, 4),
        _least_depth(count, "fewest-leaves", sample.rows),
        _count("with-errors", fewer, loose, 4),
    ]
    usual = ["fewest-leaves", "least-depth"]
    values = {"sample": sample, "runs": runs, "dropped": dropped, "fewer": fewer, "leaves": count}
    return Solution.posed(given, parts, values | _depths(count), usual=usual)


def _limited(given: Given, rows: int, leaf: int, depth: int, split: int) -> Solution:
    require(
        0 < 2 * leaf <= split <= rows <= 10_000 and 0 < depth <= 20, "limits that allow a split"
    )
    room, full, peeled = rows // leaf, 2**depth, (rows - split) // leaf
    most = min(room, full)
    leaves = {
        "depth-only": full,
        "size-only": room,
        "rounded-up": min(room + 1, full) if rows % leaf else None,
        "splits-for-leaves": most - 1,
        "root-as-level": min(room, full // 2),
        "two-per-level": 2 * depth,
        "leaf-exceeded": min(full, rows // (leaf + 1)),
    }
    depths = {
        "last-split-missed": peeled,
        "halved": (rows // split).bit_length(),
        "split-limit-ignored": room - 1,
        "two-leaves-per-split": (rows - split) // (2 * leaf) + 1,
        "leaves-for-depth": room,
        "balanced": (room - 1).bit_length(),
        "rows-over-limit": rows // split,
        "split-limit-as-leaf": rows // split - 1,
    }
    parts = [
        _count("most-leaves", most, leaves, most),
        _least_depth(most, "most-leaves", 2 * max(room, full)),
        _count("greatest-depth", peeled + 1, depths, peeled),
    ]
    values = {"room": room, "full": full, "leaves": most, "deepest": peeled + 1, **_depths(most)}
    values["left_over"] = rows % leaf
    values |= {"peeled": peeled, "last": (last := rows - peeled * leaf), "rest": last - leaf}
    return Solution.posed(given, parts, values, usual=["most-leaves", "least-depth"])


def _factors(given: Given, levels: int, grades: int, values: int) -> Solution:
    require(max(levels, grades) <= 20, "at most 20 levels")
    groupings, cuts = 2 ** (levels - 1) - 1, grades + values - 2
    formulas = {
        "empty-side": groupings + 1,
        "mirrors-counted": 2**levels - 2,
        "every-subset": 2**levels,
        "both-ends-dropped": groupings - 1,
        "as-ordered": levels - 1,
        "one-against-rest": levels,
        "pairs": comb(levels, 2),
    }
    totals = {name: count + cuts for name, count in formulas.items()} | {
        "order-ignored": groupings + 2 ** (grades - 1) - 1 + values - 1,
        "empty-side-and-values": groupings + cuts + 3,
        "mirrors-and-order": 2**levels - 2 + 2**grades - 2 + values - 1,
        "numeric-once": groupings + grades,
        "values-for-gaps": groupings + cuts + 2,
        "ordered-left-out": groupings + values - 1,
        "ordered-once": groupings + 1 + values - 1,
    }
    backward = {
        "exponent-for-levels": levels - 1,
        "others-included": (groupings + cuts).bit_length() + 1,
        "exponent-of-total": (groupings + cuts).bit_length(),
        "one-subtracted": levels - 2,
        "as-ordered": groupings + 1,
        "one-against-rest": groupings,
    }
    total = replace(
        _count("candidates", groupings + cuts, totals, cuts + 2 * groupings),
        follows={"groupings": lambda count: count + cuts},
    )
    parts: list[Part] = [
        _count("groupings", groupings, formulas, groupings),
        total,
        Explain("many-levels"),
    ]
    parts.append(_count("levels", levels, backward, 4, low=2))
    shown = {"groupings": groupings, "cuts": cuts, "total": total.answer, "power": groupings + 1}
    return Solution.posed(given, parts, shown, usual=[] if given.ask == "levels" else ["groupings"])
