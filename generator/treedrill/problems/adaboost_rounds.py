"""AdaBoost past its first round: errors, coefficients and weights, and the weighted vote."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress, pairwise

from sympy import Rational, log

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Data,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Sample,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    draw_sample,
    require,
    retried,
)
from treedrill.problems.shared.impurities import is_friendly
from treedrill.problems.shared.rounds import (
    Missed,
    error_of,
    history,
    odds,
    raised,
    rounded_steps,
    say,
    wrong_says,
    wrong_weights,
)
from treedrill.problems.shared.weighted_votes import overturn_part, vote_part
from treedrill.trees.ensembles import adaboost_round
from treedrill.trees.exact import approximate, natural_log, ratio

_USUAL = ("error", "say", "weight", "vote")
_ON_TWO_ROUNDS = ("overturn", "wrong-line")
# A smaller wrong choice would print as nothing, or nearly.
_LEAST_WEIGHT = Rational(1, 200)


class Level(BaseLevel, frozen=True):
    rounds: int


class Stump(Data, frozen=True):
    """It predicts `above`, 1 or −1, above the threshold, and the other class below it."""

    predictor: int
    threshold: Rational
    above: int

    def predict(self, point: Sequence[Rational]) -> int:
        return self.above if point[self.predictor] > self.threshold else -self.above


class Given(Givens, frozen=True):
    """The class `positive` counts as 1. `row` counts from 0, and `new` is a point to classify."""

    sample: Sample
    positive: str
    stumps: tuple[Stump, ...]
    row: int
    new: tuple[Rational, ...]
    ask: str = "weight"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    ask = settings.ask(usual=_USUAL)
    rows = settings.steady("ask").fork("rows").integer(9, 12)
    sample = draw_sample(rng, settings, rows, labelled=True, predictors=2)
    positive = rng.choice(sample.response.classes)
    is_positive = [label == positive for label in sample.y]
    candidates = {}
    for at, column in enumerate(sample.predictors):
        places = [1000 * value.p // value.q for value in column.values]
        for low, high in pairwise(sorted(set(places))):
            wrong = {k for k, x in enumerate(places) if (x > low) != is_positive[k]}
            candidates[at, low + high, 1] = wrong
            candidates[at, low + high, -1] = set(range(rows)) - wrong
    # The weights are whole numbers, over their sum.
    stumps, ratios, weights = [], [], [1] * rows
    for _ in range(2 if ask in _ON_TWO_ROUNDS else settings.level.rounds):
        errors = {key: sum([weights[k] for k in wrong]) for key, wrong in candidates.items()}
        at, twice, above = best = min(errors, key=errors.__getitem__)
        error, whole, events = errors[best], sum(weights), sum(compress(weights, is_positive))
        require(0 < error < min(events, whole - events), "stumps that err, yet beat a single leaf")
        stumps.append(Stump(at, ratio(twice, 2000), above))
        ratios.append(ratio(whole - error, error))
        wrong = candidates[best]
        weights = [w * (whole - error if k in wrong else error) for k, w in enumerate(weights)]
    require(len({stump.predictor for stump in stumps}) == 2, "a stump on each predictor")
    asked = _USUAL if settings.style == "free" else (ask,)
    if "error" in asked and len(stumps) > 2:
        require(is_friendly(ratio(error, whole)), "a friendly fraction")
    shares = [ratio(weight, sum(weights)) for weight in weights]
    able = [k for k in range(rows) if "weight" not in asked or is_friendly(shares[k])]
    require(able, "a friendly fraction")

    def with_a_point() -> Given:
        new = tuple(rng.choice(column.values) for column in sample.predictors)
        require(new not in _points(sample), "a point that is new")
        votes = [stump.predict(new) for stump in stumps]
        lead = math.prod(each**vote for each, vote in zip(ratios, votes, strict=True))
        require(lead != 1, "a vote that is not tied")
        if "vote" in asked:
            require(len(set(votes)) == 2, "stumps that disagree")
            require(clear_of_rounding(natural_log(lead), 2), "a vote that rounds clearly")
        require(ask != "overturn" or is_friendly(1 / (1 + lead)), "a friendly fraction")
        return Given(sample, positive, tuple(stumps), rng.choice(able), new, ask)

    return retried(with_a_point, 8)


def _wrong_errors(rows: int, missed: Missed) -> Mistakes:
    """Of the last stump."""
    start, wrong = [1 / rows] * rows, missed[-1]
    *_, stale, before, _ = history(start, missed)
    error, factor = error_of(before, wrong), odds(error_of(stale, missed[-2]))
    found = {"rows-counted": len(wrong) / rows}
    found["not-rescaled"] = error_of(raised(stale, missed[-2], factor), wrong)
    for name in ("weights-ignored", "right-rows-raised"):
        found[name] = error_of(history(start, missed, name)[-2], wrong)
    found["earlier-error"] = error_of(stale, missed[-2])
    found |= {"wrong-over-right": 1 / odds(error), "stale-weights": error_of(stale, wrong)}
    return {**found, "accuracy": 1 - error, **_miscounted(before, wrong)}


def _miscounted(weights: Sequence[float], wrong: Collection[int]) -> dict[str, list[float]]:
    """A stump's error, with one of the rows misjudged."""
    error = error_of(weights, wrong)
    return {
        "miss-overlooked": [error - weights[row] for row in wrong if len(wrong) > 1],
        "miss-too-many": [error + weight for row, weight in enumerate(weights) if row not in wrong],
    }


def _points(sample: Sample) -> list[tuple[Rational, ...]]:
    return list(zip(*(column.values for column in sample.predictors), strict=True))


def solve(given: Given) -> Solution:
    sample, row, n = given.sample, given.row, given.sample.rows
    points, signs = _points(sample), [1 if y == given.positive else -1 for y in sample.y]
    require(len(given.stumps) > 1 and row in range(n), "two stumps or more, and one of the rows")
    require(all(s.predictor in range(len(given.new)) for s in given.stumps), "known predictors")
    on_edge = (p[s.predictor] == s.threshold for s in given.stumps for p in (*points, given.new))
    require(not any(on_edge), "no value on a threshold")
    missed = [[k for k in range(n) if s.predict(points[k]) != signs[k]] for s in given.stumps]
    require(all(0 < len(wrong) < n for wrong in missed), "stumps that are sometimes wrong")
    done = [adaboost_round([ratio(1, n)] * n, missed[0])]
    for wrong in missed[1:]:
        done.append(adaboost_round(done[-1].weights, wrong))
    require(all(2 * each.error < 1 for each in done), "stumps that do better than chance")
    last, votes = done[-1], [stump.predict(given.new) for stump in given.stumps]
    held, hit, own = done[-2].weights[row], row in missed[-1], wrong_says(approximate(last.error))
    says = {"rows-counted": say(len(missed[-1]) / n), "earlier-say": approximate(done[-2].alpha)}
    near = _miscounted(list(map(approximate, done[-2].weights)), missed[-1])
    slips = {name: list(map(say, each)) for name, each in near.items()}
    weights = Later(lambda: {**wrong_weights([1 / n] * n, missed, row), "other-row": last.weights})

    def worked(r: Rounding) -> float:
        return rounded_steps(r, n, missed)[0][-1]

    errors, after = Later(lambda: _wrong_errors(n, missed)), {"error": lambda e: log((1 - e) / e)}
    error = Number("error", last.error, errors, 3, low=last.error / 4, high=1, working=worked)
    alpha = Number("say", last.alpha, says | own | slips, room=2, follows=after)
    weight = Number(
        "weight",
        last.weights[row],
        weights,
        3,
        low=min(last.weights[row], _LEAST_WEIGHT),
        high=1,
        working=lambda r: rounded_steps(r, n, missed, row)[1],
        follows={"error": lambda e: held / (2 * (e if hit else 1 - e))},
    )
    vote = vote_part(n, missed, done, votes)

    def colleague() -> list[Number]:
        first = done[0].error
        wrong = {"accuracy": 1 - first, "wrong-over-right": first / (1 - first)}
        again, fresh = len({*missed[1]} & {*missed[0]}), len({*missed[1]} - {*missed[0]})
        carried = {"first-error": lambda e: (again / e + fresh / (1 - e)) / (2 * n)}
        unscaled = {name: weights[name] for name in ("not-rescaled", "one-round-short")}
        return [
            Number("first-error", first, wrong, 4, high=1),
            replace(error, places=4, follows=carried),
            replace(alpha, mistakes=own),
            replace(weight, mistakes=unscaled),
        ]

    parts: Builders = {
        "error": error,
        "say": replace(alpha, working=lambda r: say(r(worked(r), 3))),
        "weight": weight,
        "vote": vote,
        "overturn": lambda: overturn_part(done, votes),
    }
    require(len(done) == 2 or given.ask not in _ON_TWO_ROUNDS, "exactly two stumps")
    ratios = [(1 - each.error) / each.error for each in done]
    product = math.prod(each**sign for each, sign in zip(ratios, votes, strict=True))
    values = {"signs": signs, "missed": missed, "done": done, "odds": ratios, "votes": votes}
    values["group"] = last.error if hit else 1 - last.error
    values |= {"before": [[ratio(1, n)] * n, *(each.weights for each in done)]}
    values |= {"score": vote.answer, "lead": max(product, 1 / product)}
    work = {"rows": n, "rounds": len(done)}
    return Solution.posed(given, parts, values, work=work, usual=_USUAL, lines=colleague)
