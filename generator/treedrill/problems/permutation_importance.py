"""Permutation importance: how far the held-out error rises once one predictor is shuffled."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any, Literal

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Explain,
    Givens,
    Mistakes,
    Number,
    Settings,
    Solution,
    Stream,
    carried,
    require,
)
from treedrill.problems.shared.probed import Probed, draw_probed
from treedrill.trees.exact import exact, mean, total

Ask = Literal["shuffled", "importance", "percent", "expected", "wrong-line"]


class Level(BaseLevel, frozen=True):
    leaves: int
    rows: int


class Given(Givens, frozen=True):
    """`shuffled` is the predictor's column in its new order. `row` is the place of one row."""

    model: Probed
    shuffled: tuple[Rational, ...]
    row: int = 0
    ask: Ask = "importance"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, ask = settings.level, settings.ask(usual=["percent"])

    def pose(model: Probed, _: object) -> Given:
        shuffled, y = tuple(rng.shuffled(model.x)), model.sample.response.values
        own, new = model.predictions(model.x), model.predictions(shuffled)
        changed = [k for k in range(level.rows) if own[k] != new[k]]
        require(2 <= len(changed) < level.rows, "a shuffle that changes some of the predictions")
        if settings.style == "free":
            paths = map(model.tree.route, model.rows(model.x) + model.rows(shuffled))
            passed = {path[:depth] for path in paths for depth in range(len(path) + 1)}
            require(passed >= {(0,), (1,), *model.tree.branches()}, "a row in every branch")
        before, after = total(_squares(y, own)), total(_squares(y, new))
        least, most = (130, 200) if ask == "percent" else (150, 500)
        require(level.rows < before and least < 100 * after / before < most, "a moderate rise")
        # With four rows, an odd sum would put the key in quarters and its chief mistake in halves.
        require(level.rows % 2 or before % 2 == 0, "errors that are equally tidy")
        require(ask != "percent" or 10 % (100 * after / before).q, "a percentage to round")
        if ask == "expected":
            changed = [k for k in changed if _is_biased(y[k], _possible(model, k))]
        return Given(model, shuffled, rng.choice(require(changed, "a row to ask about")), ask)

    return draw_probed(rng, level.leaves, level.rows, settings.conventions, pose)


def _squares(y: Sequence[Rational], predictions: Sequence[Rational]) -> list[Rational]:
    return [(a - b) ** 2 for a, b in zip(y, predictions, strict=True)]


def _possible(model: Probed, row: int) -> list[Rational]:
    """The row's predictions over all shuffles, which give it each value equally often."""
    own = model.rows(model.x)[row]
    return [model.tree.predict({**own, model.predictor: x}) for x in model.x]


def _is_biased(target: Rational, possible: Sequence[Rational]) -> bool:
    """Whether the error of the mean prediction is large enough to pass for the mean error."""
    return bool(3 * (target - mean(possible)) ** 2 > mean((target - p) ** 2 for p in possible))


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

    def errors(value: Rational, gap: Rational) -> dict[str, Rational]:
        return {"absolute": gap, "one-fewer": value * n / (n - 1), "not-averaged": value * n}

    # The MSE after a shuffle that is misread.
    misrouted = [mean(_squares(y, each)) for each in model.misrouted(given.shuffled)]
    slips = {
        "others-dropped": total(new_squares[k] for k in changed) / n,
        "move-missed": [after - (new_squares[k] - old_squares[k]) / n for k in changed],
        "row-misrouted": misrouted,
    }
    afters = {"against-predictions": drift, "not-shuffled": before} | errors(after, new_gap)
    afters["changed-only"] = mean(new_squares[k] for k in changed)
    rises = {
        "no-baseline": after,
        "against-predictions": drift,
        "ratio": after / before,
        **errors(rise, new_gap - old_gap),
        "changed-only": rise * n / len(changed),
        "misrouted-no-baseline": misrouted,
    }
    percents = {
        "over-shuffled": 100 * rise / after,
        "root-errors": 100 * (sqrt(after / before) - 1),
        "absolute": 100 * (new_gap - old_gap) / old_gap,
        "against-predictions": 100 * drift / before,
        "misrouted-over-shuffled": [100 - 100 * before / error for error in misrouted if error],
    }

    def part(name: str, rule: Callable[[Rational], Rational], own: Mistakes, **more: Any) -> Number:
        return Number(name, rule(after), {**own, **carried(slips, rule)}, ruled_out=[0], **more)

    def colleague() -> list[Number]:
        less = {("baseline", "shuffled"): lambda start, end: end - start}
        over = {("rise", "baseline"): lambda more, start: more / start}
        return [
            Number("baseline", before, errors(before, old_gap)),
            part("shuffled", exact, afters),
            Number(
                "rise", rise, {"ratio": after / before, "backward": -rise}, low=None, follows=less
            ),
            Number("relative", rise / before, {"over-shuffled": rise / after}, follows=over),
        ]

    def risen(error: Rational) -> Rational:
        return error - before

    target, possible = y[given.row], _possible(model, given.row)
    losses = _squares([target] * n, possible)
    expectations = {
        "mean-prediction": (target - mean(possible)) ** 2,
        "leaves-alike": mean((target - p) ** 2 for p in set(possible)),
        "own-left-out": (total(losses) - old_squares[given.row]) / (n - 1),
        "against-predictions": mean(_squares([own[given.row]] * n, possible)),
        "absolute": mean(abs(target - p) for p in possible),
        "own-as-zero": (total(losses) - old_squares[given.row]) / n,
        "other-response": [mean(_squares([other] * n, possible)) for other in y],
        "value-missed": [(total(losses) - loss) / n for loss in losses],
        "worst-case": max(losses),
    }
    parts: Builders = {
        "shuffled": lambda: part("shuffled", exact, afters),
        "importance": lambda: part(
            "importance", risen, rises, low=min(0, 2 * rise), follows={"shuffled": risen}
        ),
        "percent": lambda: part(
            "percent",
            lambda error: 100 * risen(error) / before,
            percents,
            places=1,
            percent=True,
            follows={"importance": lambda more: 100 * more / before},
        ),
        "expected": lambda: Number("expected", mean(losses), expectations, ruled_out=[0]),
        "meaning": Explain("meaning"),
    }
    values = {"own": own, "new": new, "possible": possible}
    values |= {"old_squares": old_squares, "new_squares": new_squares, "losses": losses}
    values |= {"before": before, "after": after, "rise": rise, "relative": rise / before}
    values |= {"percent": 100 * rise / before, "expected": mean(losses)}
    usual = ["shuffled", "importance"]
    return Solution.posed(given, parts, values, work={"rows": n}, usual=usual, lines=colleague)
