"""AdaBoost's weighted vote on a new point, and what it takes to overturn it."""

import math
from collections.abc import Iterable, Sequence

from sympy import exp

from treedrill.authoring import Later, Mistakes, Number, require
from treedrill.problems.shared.rounds import Missed, rounded_steps, say, wrong_says
from treedrill.trees.ensembles import Reweighting
from treedrill.trees.exact import approximate, ratio, total


def vote_part(rows: int, missed: Missed, done: Sequence[Reweighting], votes: list[int]) -> Number:
    """Σ α h(x), where `votes` holds each h(x)."""

    def summed(says: Iterable[float]) -> float:
        return math.fsum(alpha * vote for alpha, vote in zip(says, votes, strict=False))

    def mistakes() -> Mistakes:
        errors = [approximate(each.error) for each in done]
        says, wrong = list(map(say, errors)), list(map(wrong_says, errors))
        found = {
            "rows-counted": summed(say(len(each) / rows) for each in missed),
            "signs-dropped": math.fsum(says),
            "last-left-out": summed(says[:-1]),
            **{
                name: summed(each[name] for each in wrong)
                for name in wrong[0]
                if name != "logarithm-dropped"
            },
            "accuracy-as-say": summed(1 - error for error in errors),
            "signs-reversed": -summed(says),
        }
        misread = [summed(says) - 2 * vote * a for vote, a in zip(votes, says, strict=True)]
        return {**found, "stump-misread": misread}

    terms = [
        each.alpha if vote > 0 else -each.alpha for vote, each in zip(votes, done, strict=True)
    ]
    return Number(
        "vote",
        total(terms),
        Later(mistakes),
        low=None,
        working=lambda r: summed(r(say(e)) for e in rounded_steps(r, rows, missed)[0]),
        follows={"say": lambda alpha: total(terms[:-1]) + votes[-1] * alpha},
    )


def overturn_part(done: Sequence[Reweighting], votes: list[int]) -> Number:
    """The error at which a third stump's say equals the net vote of the first two."""
    small, large = sorted((1 - each.error) / each.error for each in done)
    require(small != large, "two stumps with different says")
    lead, other = large * small, large / small
    if votes[0] != votes[1]:
        lead, other = other, lead
    mistakes = {
        "strongest-only": 1 / (1 + large),
        "agreement-misread": 1 / (1 + other),
        "weakest-only": 1 / (1 + small),
        "odds-added": 1 / (1 + large + (small if votes[0] == votes[1] else -small)),
        "odds-for-error": 1 / lead,
        "errors-averaged": (done[0].error + done[1].error) / 2,
        "errors-combined": abs(votes[0] * done[0].error + votes[1] * done[1].error),
        "errors-multiplied": done[0].error * done[1].error,
    }
    gap, sign = math.log(lead), votes[0] if done[0].error < done[1].error else votes[1]
    return Number(
        "overturn",
        1 / (1 + lead),
        mistakes,
        3,
        high=ratio(1, 2),
        working=lambda r: 1 / (1 + r(math.exp(r(gap)))),
        follows={"vote": lambda vote: 1 / (1 + exp(sign * vote))},
        # A student may start from the vote, which has only two decimals.
        tolerance=0.0005 + 0.01 * float(lead / (1 + lead) ** 2),
    )
