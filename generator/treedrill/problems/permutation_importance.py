"""Permutation importance: how far the held-out error rises once one predictor is shuffled."""

from collections.abc import Sequence
from typing import Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.given_trees import as_tree
from treedrill.problems.shared.posing import Builders, posed
from treedrill.problems.shared.probed import Probed, draw_probed
from treedrill.trees.exact import mean, total

Ask = Literal["shuffled", "importance", "percent", "expected", "wrong-line"]


class Level(BaseLevel, frozen=True):
    leaves: int
    rows: int
    asks: tuple[Ask, ...]


class Given(Givens, frozen=True):
    """`shuffled` is the predictor's column in its new order. `row` is the place of one row."""

    model: Probed
    shuffled: tuple[Rational, ...]
    row: int = 0
    ask: Ask = "importance"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, draw_ask(settings)
    model = draw_probed(rng, level.leaves, level.rows, settings.conventions)
    y, own = model.sample.response.values, model.predictions(model.x)
    shuffled = tuple(rng.shuffled(model.x))
    new = model.predictions(shuffled)
    changed = [k for k in range(level.rows) if own[k] != new[k]]
    require(2 <= len(changed) < level.rows, "a shuffle that changes some of the predictions")
    before, after = _squares(y, own), _squares(y, new)
    require(level.rows < total(before) < total(after) < 6 * total(before), "a moderate rise")
    percent = 100 * total(after) / total(before)
    require(ask != "percent" or 10 % percent.q, "a percentage that has to be rounded")
    return Given(model, shuffled, rng.choice(changed), ask)


def _squares(y: Sequence[Rational], predictions: Sequence[Rational]) -> list[Rational]:
    return [(a - b) ** 2 for a, b in zip(y, predictions, strict=True)]


def solve(given: Given) -> Solution:
    model, y, n = given.model, given.model.sample.response.values, given.model.sample.rows
    require(sorted(given.shuffled) == sorted(model.x), "a shuffle of the predictor's own values")
    own, new = model.predictions(model.x), model.predictions(given.shuffled)
    old_squares, new_squares = _squares(y, own), _squares(y, new)
    before, after = mean(old_squares), mean(new_squares)
    changed = [k for k in range(n) if own[k] != new[k]]
    require(before and changed, "a tree with some error, and a shuffle that changes it")
    rise, drift = after - before, mean(_squares(own, new))
    old_gap, new_gap = (mean(abs(a - b) for a, b in zip(y, p, strict=True)) for p in (own, new))

    def error(name: str, value: Rational, gap: Rational, **more: Rational) -> Number:
        usual = {"absolute": gap, "one-fewer": value * n / (n - 1), "not-averaged": value * n}
        return Number(name, value, {k.replace("_", "-"): v for k, v in more.items()} | usual)

    shuffled = error(
        "shuffled",
        after,
        new_gap,
        against_predictions=drift,
        not_shuffled=before,
        changed_only=mean(new_squares[k] for k in changed),
        others_dropped=total(new_squares[k] for k in changed) / n,
    )
    rises = {
        "no-baseline": after,
        "against-predictions": drift,
        "absolute": new_gap - old_gap,
        "changed-only": rise * n / len(changed),
        "one-fewer": rise * n / (n - 1),
        "ratio": after / before,
        "not-averaged": rise * n,
    }
    percents = {
        "over-shuffled": 100 * rise / after,
        "ratio": 100 * after / before,
        "absolute": 100 * (new_gap - old_gap) / old_gap,
        "against-predictions": 100 * drift / before,
    }
    lines = [
        error("baseline", before, old_gap),
        shuffled,
        Number(
            "rise",
            rise,
            {"ratio": after / before, "backward": -rise},
            low=None,
            follows={("baseline", "shuffled"): lambda start, end: end - start},
        ),
        Number(
            "relative",
            rise / before,
            {"over-shuffled": rise / after},
            follows={("rise", "baseline"): lambda more, start: more / start},
        ),
    ]
    # A shuffle gives a row each of the column's values equally often.
    target, possible = y[given.row], [model.predictions([x] * n)[given.row] for x in model.x]
    losses = _squares([target] * n, possible)
    expectations = {
        "mean-prediction": (target - mean(possible)) ** 2,
        "leaves-alike": mean((target - p) ** 2 for p in set(possible)),
        "own-left-out": (total(losses) - old_squares[given.row]) / (n - 1),
        "against-predictions": mean(_squares([own[given.row]] * n, possible)),
        "absolute": mean(abs(target - p) for p in possible),
        "worst-case": max(losses),
    }
    builders: Builders = {
        "shuffled": lambda: shuffled,
        "importance": lambda: Number(
            "importance",
            rise,
            rises,
            low=min(0, 2 * rise),
            follows={"shuffled": lambda e: e - before},
        ),
        "percent": lambda: Number(
            "percent",
            100 * rise / before,
            percents,
            1,
            percent=True,
            follows={"importance": lambda more: 100 * more / before},
        ),
        "expected": lambda: Number("expected", mean(losses), expectations),
        "wrong-line": lambda: wrong_line(given, lines),
    }
    parts, single = posed(builders, ["shuffled", "importance"], given.ask)
    values = {"tree": as_tree(model.fork), "own": own, "new": new, "possible": possible}
    values |= {"old_squares": old_squares, "new_squares": new_squares, "losses": losses}
    values |= {"before": before, "after": after, "rise": rise, "relative": rise / before}
    values |= {"percent": 100 * rise / before, "expected": mean(losses)}
    return Solution([*parts, Explain("meaning")], single, values, work={"rows": n})
