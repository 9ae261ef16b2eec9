"""Count and list a node's candidate thresholds, with ties, a minimum leaf size or a transform."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Explain,
    Givens,
    Later,
    Mistakes,
    Number,
    Part,
    Sample,
    Settings,
    Solution,
    Stream,
    draw_sample,
    require,
)
from treedrill.problems.shared import scales
from treedrill.problems.shared.scales import Gap
from treedrill.trees.exact import Exact, mean, ordered, sort_keys

Ask = Literal["count", "thresholds", "both", "binned", "added-row"]

# The transforms that suit a dozen different values.
_WIDE = ("affine", "sqrt", "square", "log")


class Level(BaseLevel, frozen=True):
    values: int
    tied: int
    min_leaf: int
    whole: bool
    in_order: bool


class Given(Givens, frozen=True):
    """`ask` names the five-choice part. "binned" rounds x down to a multiple of `width`, and
    "added-row" tells the student a `new_threshold` that one more row gives.

    No wrong list of thresholds is shorter if `lean` is 1, and only the likeliest is longer if -1.
    """

    sample: Sample
    min_leaf: int = 1
    transform: str = ""
    meaning: str = ""
    ask: Ask = "thresholds"
    width: int = 0
    new_threshold: Rational | None = None
    lean: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, data, limited = settings.level, settings.data, settings.case == "min-leaf"
    # Alone, a question on rounding would leave the transform unused.
    alone = ["binned"] if settings.style == "choice" else []
    by_case = {"transformed": ["both", "added-row", *alone], "min-leaf": ["added-row"]}
    # A file may have one predictor, or values that no whole width suits.
    unsuited = by_case.get(settings.case, []) + (["both", "binned"] if data else [])
    ask = settings.ask(unsuited, usual=["thresholds"])
    tied = level.tied + (not limited and rng.chance(0.5))
    # Counting is quick, and among a few small counts the key's size would tell its rank.
    counting = settings.style == "choice" and ask in ("count", "both", "binned")
    rows = level.values + (rng.integer(1 + limited, 4) if counting else limited) + tied
    labelled = bool(data and data.response.labels)
    transform = meaning = ""
    if settings.case == "transformed":
        family = settings.steady("family").choice(_WIDE if counting else scales.INCREASING)
        whole = level.whole and not counting
        sample, transform, meaning = scales.draw_rescaled(
            rng, settings, family, rows, whole=whole, tied=tied, labelled=labelled
        )
        *_, below, above = ordered(set(sample.x))
        top = Gap(below, above, scales.increasing(transform, sample.x))
        require(
            counting or family == "affine" or top.labels_differ,
            "two labels that marking can tell apart",
        )
    else:
        predictors = 2 if ask == "both" else 1
        sample = draw_sample(
            rng, settings, rows, tied=tied, labelled=labelled, predictors=predictors
        )
    x, min_leaf = sample.x, level.min_leaf if limited else 1
    require(_count(x, min_leaf) >= 3, "three or more candidates")
    require(not limited or _count(x, min_leaf) < _count(x), "a minimum leaf size that matters")
    width, new_threshold = 0, None
    if ask == "binned":
        left = {w: _count([v // w for v in x], min_leaf) for w in (2, 3, 4, 5, 10)}
        widths = [w for w, count in left.items() if 1 < count < _count(x, min_leaf)]
        require(widths, "rounding that closes some gaps, but not most")
        width = rng.choice(widths)
    elif ask == "added-row":
        step = min(b - a for a, b in pairwise(ordered(set(x))))
        joined = x[0] + step * rng.integer(1, int((x[-1] - x[0]) / step))
        require(joined not in x, "room for a new value")
        beside = max(v for v in x if v < joined), min(v for v in x if v > joined)
        new_threshold = mean((joined, rng.choice(beside)))
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    # Were there always longer and shorter lists, the key would be the one of middling length.
    # Under a minimum leaf size most wrong lists are longer already.
    leans = [-1, 0, 0, 1] if limited else [-1, 0, 0, 1, 1]
    lean = settings.steady("lean").choice(leans) if ask == "thresholds" else 0
    return Given(sample, min_leaf, transform, meaning, ask, width, new_threshold, lean)


def _count(x: Sequence[Exact], min_leaf: int = 1) -> int:
    keys = sorted(sort_keys(x))
    return sum(keys[k - 1] < keys[k] for k in range(min_leaf, len(keys) - min_leaf + 1))


def _counted(name: str, answer: int, mistakes: Mistakes) -> Number:
    return Number(name, answer, mistakes, places=0, among=range(1, answer + 6), low=1, weight=2)


def _wrong_gaps(x: Sequence[Exact], least: int) -> dict[str, list[tuple[Exact, Exact]]]:
    """The pairs of sorted values between which each mistake cuts. Records depend on the order."""
    rows, pairs = len(x), list(pairwise(x))
    every = {left: pair for left, pair in enumerate(pairs, 1) if pair[0] != pair[1]}

    def cuts(on_left: int, on_right: int) -> list[tuple[Exact, Exact]]:
        return [pair for left, pair in every.items() if on_left <= left <= rows - on_right]

    inside = {"cut-inside-tie": pairs[least - 1 : rows - least]}
    if least == 1:
        return inside | {
            "tied-rows-dropped": list(pairwise(value for value in x if x.count(value) == 1)),
            "single-rows-refused": cuts(2, 2),
            "last-gap-missed": cuts(1, 1)[:-1],
        }
    return inside | {
        "min-leaf-ignored": cuts(1, 1),
        "left-child-only": cuts(least, 1),
        "minimum-exceeded": cuts(least + 1, least + 1),
        "values-for-rows": cuts(1, 1)[least - 1 : len(every) + 1 - least],
    }


def _miscounts(x: Sequence[Exact], least: int) -> dict[str, int]:
    """How many splits each mistake finds in the sorted values."""
    formulas = {"one-for-each-gap-of-rows": len(x) - 1, "one-for-each-value": len(set(x))}
    listed = {name: len(pairs) for name, pairs in _wrong_gaps(x, least).items()}
    # A student who is told of a minimum more often misapplies it than passes it over.
    first = (
        listed | formulas if least > 1 else formulas | listed | {"empty-children": len(set(x)) + 1}
    )
    return first | {"one-for-each-row": len(x), "sides-counted": 2 * _count(x, least)}


def solve(given: Given) -> Solution:
    x, least = ordered(given.sample.x), given.min_leaf
    g = scales.increasing(given.transform or "x", x)
    rows, distinct = len(x), len(set(x))
    sizes = {Gap(a, b, g): (k, rows - k) for k, (a, b) in enumerate(pairwise(x), 1) if a != b}
    gaps = [gap for gap, size in sizes.items() if min(size) >= least]
    require(gaps, "a threshold that is allowed")
    wrong = {k: [Gap(*pair, g) for pair in pairs] for k, pairs in _wrong_gaps(x, least).items()}
    wrong = {name: found for name, found in wrong.items() if found and found != gaps}

    def end(name: str, at: int, label: str) -> Number:
        gap, new = gaps[at], label == "new"

        def mistakes() -> Mistakes:
            return {
                "midpoint-mapped": gap.mapped if new else None,
                "old-threshold-kept": gap.old if new else None,
                **{mistake: getattr(found[at], label) for mistake, found in wrong.items()},
                "observed-value": g(gap.below) if new else gap.below,
            }

        part = Number(name, getattr(gap, label), Later(mistakes), low=None, room=2)
        return replace(part, places=scales.places(g), working=gap.new_working) if new else part

    parts: list[Part] = [_counted("count", len(gaps), _miscounts(x, least))]
    parts += [end("lowest", 0, "old"), end("highest", -1, "new"), Explain("why", weight=2)]
    values = {"transform": g, "places": scales.places(g), "gaps": gaps, "sizes": sizes}
    values |= {"distinct": distinct, "repeated": [v for v in dict.fromkeys(x) if x.count(v) > 1]}
    if further := {"both": _both, "binned": _binned, "added-row": _added_row}.get(given.ask):
        part, values["working"] = further(given, x)
        parts.insert(-1, part)
    alone = {"thresholds": lambda: _thresholds(given, gaps, wrong)}
    work = {"rows": rows, "values": distinct}
    return Solution.posed(given, parts, values, ["midpoints"], work, alone=alone)


def _thresholds(given: Given, gaps: list[Gap], wrong: dict[str, list[Gap]]) -> Choice:
    """The list of thresholds, among lists with one mistake, or with cuts inside ties as well."""
    sets = dict(wrong)
    if given.min_leaf == 1:
        first, last, g = gaps[0].below, gaps[-1].above, gaps[0].g
        sets["empty-children"] = [Gap(first, first, g), *gaps, Gap(last, last, g)]
    inside = [gap for gap in wrong.get("cut-inside-tie", []) if gap.below == gap.above]
    for name in [name for name in sets if inside and name != "cut-inside-tie"]:
        sets[f"{name}+cut-inside-tie"] = sorted(sets[name] + inside, key=lambda gap: gap.old)
    kept = [
        (name, each) for name, each in sets.items() if given.lean * (len(each) - len(gaps)) >= 0
    ]
    # Two mistakes can give one list, which the first of them then names.
    causes = {tuple(each): name.split("+")[0] for name, each in reversed(kept) if each != gaps}
    require(not given.lean or len(set(causes.values())) > 1, "more wrong lists")
    if given.transform:
        return scales.listing("thresholds", [("", gaps), *kept], crossed=range(len(kept) + 1))
    # The likeliest list is offered whatever its length. A list's place gives its id.
    likeliest = "min-leaf-ignored" if given.min_leaf > 1 else "cut-inside-tie"
    kept += [(likeliest, wrong[likeliest])] if given.lean < 0 and likeliest in wrong else []
    labels = {"": "old", "observed-value": "below"}
    listed = scales.listing("thresholds", [("", gaps), *kept], labels)
    # Observed values print shorter than midpoints. Without a name they are offered last.
    short = {"below-0", "below-1"} if given.lean > 0 else set()
    options = [replace(o, mistake=None) if o.id in short else o for o in listed.options]
    return replace(listed, options=sorted(options, key=lambda o: o.mistake != likeliest))


def _both(given: Given, x: Sequence[Exact]) -> tuple[Number, object]:
    require(len(given.sample.predictors) == 2, "two predictors")
    other, least = ordered(given.sample.predictors[1].values), given.min_leaf
    first, second = _count(x, least), _count(other, least)
    each = _miscounts(x, least), _miscounts(other, least)
    mistakes: Mistakes = {
        **{name: each[0][name] + each[1][name] for name in each[0]},
        "one-predictor": [first, second],
        "first-doubled": 2 * first,
        "counts-multiplied": first * second,
    }
    return _counted("both", first + second, mistakes), (other, second)


def _binned(given: Given, x: Sequence[Exact]) -> tuple[Number, object]:
    require(given.width > 0, "a width to round to")
    width, least = given.width, given.min_leaf
    bins = [v - v % width for v in x]
    before, after = _count(x, least), _count(bins, least)
    require(1 < after < before, "rounding that closes some gaps, but not most")
    mistakes = {
        "order-assumed-kept": before,
        "rounded-to-nearest": _count([(2 * v + width) // (2 * width) for v in x], least),
        **_miscounts(bins, least),
        "empty-bins-counted": (bins[-1] - bins[0]) / width,
        "lost-for-left": before - after,
    }
    return _counted("binned", after, mistakes), bins


def _added_row(given: Given, x: Sequence[Exact]) -> tuple[Number, object]:
    t = x[0] if given.new_threshold is None else given.new_threshold
    require(x[0] < t < x[-1] and t not in x, "a new threshold inside a gap")
    below, above = max(v for v in x if v < t), min(v for v in x if v > t)
    require(2 * t != below + above, "a threshold that is new")
    near, far = (below, above) if 2 * t < below + above else (above, below)
    mistakes = {
        "wrong-neighbor": 2 * t - far,
        "threshold-for-value": t,
        "midpoint-for-value": [mean((t, near)), mean((t, far))],
        "other-new-threshold": mean((2 * t - near, far)),
        "old-midpoint": mean((below, above)),
    }
    low = 0 if x[0] >= 0 else None
    part = Number("added-row", 2 * t - near, mistakes, low=low)
    return part, (below, above, near, 2 * t - far)
