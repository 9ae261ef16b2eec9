"""One mislabeled training row, which a tree that is grown until it is pure will memorize."""

from itertools import pairwise

from sympy import Rational

from treedrill.authoring import (
    Choice,
    Column,
    Data,
    Explain,
    Number,
    Option,
    Part,
    Sample,
    Stream,
    require,
)
from treedrill.authoring.samples import column
from treedrill.authoring.scenarios import scenarios


class Noisy(Data, frozen=True):
    """Both samples are sorted. The small tree's only split is at `threshold`."""

    training: Sample
    validation: Sample
    threshold: Rational


def draw_noisy(rng: Stream, rows: int) -> Noisy:
    scenario, variable = rng.choice(
        [(s, v) for s in scenarios() for v in s.predictors if v.size >= 4 * rows - 8]
    )
    # Training rows take even places; a validation row may not lie on a midpoint between two.
    places = sorted(rng.sample(range(0, variable.size, 2), rows))
    cut = rng.integer(3, rows - 3)
    odd = rng.choice([*range(1, cut - 2), *range(cut + 2, rows - 1)] or [0])
    require(odd, "a mislabeled row with sound rows on both sides")
    middles = {(a + b) / 2 for a, b in pairwise(places)}
    edge = (places[cut - 1] + places[cut]) / 2
    free = [place for place in range(variable.size) if place not in middles]
    low, high = (places[odd - 1] + places[odd]) / 2, (places[odd] + places[odd + 1]) / 2
    inside = [place for place in free if low < place < high]
    outside = [place for place in free if place not in inside]
    near = rng.sample(inside, rng.integer(1, min(3, len(inside))))
    far = rng.sample(outside, rows - len(near))
    # With no wrong label here, the small tree would make no errors. More would hide the pattern.
    unusual = far[: rng.integer(1, 2)]
    sound = [place > edge for place in near + far if place not in unusual]
    require(2 <= sum(sound) <= len(sound) - 2, "sound validation rows on both sides of the split")
    event, other = scenario.outcome.levels[:2]

    def sample(chosen: list[int], flipped: list[int]) -> Sample:
        rising = [
            ((place > edge) == (variable.trend > 0)) != (place in flipped) for place in chosen
        ]
        labels = tuple(event if up else other for up in rising)
        response = Column(scenario.outcome.name, labels=labels)
        return scenario.sample([column(variable, chosen)], response)

    threshold = (variable.value(places[cut - 1]) + variable.value(places[cut])) / 2
    return Noisy(sample(places, [places[odd]]), sample(sorted(near + far), unusual), threshold)


def solve_noisy(noisy: Noisy) -> tuple[list[Part], dict[str, object]]:
    x, y, threshold = noisy.training.x, noisy.training.y, noisy.threshold
    require(all(a < b for a, b in pairwise(x)), "training rows in rising order")
    stump = [y[0] if value < threshold else y[-1] for value in x]
    wrong = [row for row in range(len(x)) if y[row] != stump[row]]
    require(y[0] != y[-1] and len(wrong) == 1, "one training row that the small tree gets wrong")
    (odd,) = wrong
    require(stump[odd - 1] == stump[odd + 1], "sound rows on both sides of the mislabeled one")
    before, at, after = x[odd - 1 : odd + 2]
    low, high = (before + at) / 2, (at + after) / 2
    middles = [(a + b) / 2 for a, b in pairwise(x)]
    require(threshold in middles, "a threshold at a midpoint")
    require(not {low, high, threshold} & set(noisy.validation.x), "no row on a threshold")
    rows = []
    for value, label in zip(noisy.validation.x, noisy.validation.y, strict=True):
        small = y[0] if value < threshold else y[-1]
        rows.append((value, label, small, y[odd] if low < value < high else small))
    small_errors, pure_errors = (sum(row[1] != row[k] for row in rows) for k in (2, 3))
    require(pure_errors > small_errors, "a pure tree that does worse on the validation rows")
    # Each end is right, too wide or too narrow, so the key has no more in common than the rest.
    regions = {
        "whole-gap": [(before, after)],
        "wrong-row": [
            (a, b)
            for a, b in pairwise(middles)
            if (b == low or a == high) and threshold not in (a, b)
        ],
        "to-the-split": [
            tuple(sorted((threshold, end))) for end in (at, high if at < threshold else low)
        ],
        "one-side": [(before, at), (at, after)],
    }
    options = [Option(f"{low}..{high}", (low, high), right=True)] + [
        Option(f"{a}..{b}", (a, b), mistake=name) for name in regions for a, b in regions[name]
    ]
    pure_mistakes = {
        "island-missed": small_errors,
        "pure-is-perfect": 0,
        "wide-island": sum(
            row[1] != (y[odd] if before < row[0] < after else row[2]) for row in rows
        ),
        "both-trees": pure_errors + small_errors,
        "whole-side": sum(
            row[1] != (y[odd] if min(low, threshold) < row[0] < max(high, threshold) else row[2])
            for row in rows
        ),
        "island-only": pure_errors - small_errors,
        "right-counted": len(rows) - pure_errors,
    }
    small_mistakes = {"training-rows": 1, "right-counted": len(rows) - small_errors}
    parts: list[Part] = [
        Choice("region", options, room=2),
        Number("small-errors", small_errors, small_mistakes, places=0, high=len(rows), room=2),
        Number(
            "pure-errors",
            pure_errors,
            pure_mistakes,
            places=0,
            high=len(rows),
            room=2,
            follows={"small-errors": lambda small: small + pure_errors - small_errors},
        ),
        Explain("purity"),
    ]
    return parts, {"odd": odd, "low": low, "high": high, "predicted": rows}
