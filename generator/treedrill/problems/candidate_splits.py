"""Count and list a node's candidate thresholds, with ties, a minimum leaf size or a transform."""

from itertools import pairwise

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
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
from treedrill.trees.exact import ordered
from treedrill.trees.splits import scan


class Level(BaseLevel, frozen=True):
    values: int
    tied: int
    min_leaf: int
    whole: bool
    in_order: bool


class Given(Givens, frozen=True):
    """`ask` names the five-choice part: "count" or "thresholds"."""

    sample: Sample
    min_leaf: int = 1
    transform: str = ""
    meaning: str = ""
    ask: str = "thresholds"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, limited = settings.level, settings.case == "min-leaf"
    tied = level.tied + (not limited and rng.chance(0.5))
    rows = level.values + rng.integer(0, 1) + limited + tied
    labelled = bool(settings.data and settings.data.response.labels)
    transform = meaning = ""
    if settings.case == "transformed":
        family = settings.steady("family").choice(scales.INCREASING)
        sample, transform, meaning = scales.draw_rescaled(
            rng, settings, family, rows, whole=level.whole, tied=tied, labelled=labelled
        )
        *_, below, above = ordered(set(sample.x))
        top = Gap(below, above, scales.increasing(transform, sample.x))
        require(family == "affine" or top.labels_differ, "two labels that marking can tell apart")
    else:
        sample = draw_sample(rng, settings, rows, tied=tied, labelled=labelled)
    min_leaf = level.min_leaf if limited else 1
    allowed = len(scan(sample.x, range(rows), min_leaf=min_leaf))
    require(allowed >= 3, "three or more candidates")
    require(not limited or allowed < rows - tied - 1, "a minimum leaf size that matters")
    if not level.in_order:
        sample = sample.take(rng.shuffled(range(rows)))
    ask = settings.steady("ask").choice(["count", "thresholds"])
    return Given(sample, min_leaf, transform, meaning, ask)


def solve(given: Given) -> Solution:
    x, least = ordered(given.sample.x), given.min_leaf
    g = scales.increasing(given.transform or "x", x)
    rows, distinct = len(x), len(set(x))
    # The responses play no part, so any will do.
    sizes = {Gap(s.below, s.above, g): s.sizes for s in scan(x, range(rows))}
    gaps = [gap for gap, size in sizes.items() if min(size) >= least]
    require(gaps, "a threshold that is allowed")
    neighbours = [Gap(a, b, g) for a, b in pairwise(x)]
    every = list(sizes)
    wrong = {"cut-inside-tie": neighbours[least - 1 : rows - least]}
    if least > 1:
        wrong |= {
            "min-leaf-ignored": every,
            "left-child-only": [gap for gap, size in sizes.items() if size[0] >= least],
            "minimum-exceeded": [gap for gap, size in sizes.items() if min(size) > least],
            "values-for-rows": every[least - 1 : distinct - least],
        }
    else:
        alone = [value for value in x if x.count(value) == 1]
        wrong |= {
            "tied-rows-dropped": [Gap(a, b, g) for a, b in pairwise(alone)],
            "single-rows-refused": [gap for gap, size in sizes.items() if min(size) > 1],
            "last-gap-missed": every[:-1],
        }
    wrong = {name: found for name, found in wrong.items() if found and found != gaps}

    def end(name: str, at: int, label: str) -> Number:
        gap, new = gaps[at], label == "new"
        mistakes: Mistakes = {
            "midpoint-mapped": gap.mapped if new else None,
            "old-threshold-kept": gap.old if new else None,
            **{mistake: getattr(found[at], label) for mistake, found in wrong.items()},
            "observed-value": g(gap.below) if new else gap.below,
        }
        places = scales.places(g) if new else 2
        working = gap.new_working if new else None
        return Number(
            name, getattr(gap, label), mistakes, places, low=None, room=2, working=working
        )

    counts: Mistakes = {
        **{name: len(found) for name, found in wrong.items()},
        "one-for-each-gap-of-rows": rows - 1,
        "one-for-each-value": distinct,
        "one-for-each-row": rows,
        "empty-children": distinct + 1 if least == 1 else None,
        "ties-counted": rows - distinct,
    }
    count = Number("count", len(gaps), counts, places=0, among=range(1, rows + 2), low=1, weight=2)
    parts: list[Part] = [
        count,
        end("lowest", 0, "old"),
        end("highest", -1, "new"),
        Explain("why", weight=2),
    ]
    sets = [("", gaps), *wrong.items()]
    labels = scales.LABELS if given.transform else {"": "old", "observed-value": "below"}
    return Solution(
        parts,
        count if given.ask == "count" else scales.listing("thresholds", sets, labels),
        {"transform": g, "places": scales.places(g), "gaps": gaps, "sizes": sizes}
        | {"distinct": distinct, "repeated": [v for v in dict.fromkeys(x) if x.count(v) > 1]},
        conventions=["midpoints"],
        work={"rows": rows, "values": distinct},
    )
