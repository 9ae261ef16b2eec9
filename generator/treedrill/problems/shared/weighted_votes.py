"""AdaBoost's weighted vote on a new point, and what it takes to overturn it."""

import math
from collections.abc import Sequence
from fractions import Fraction

from treedrill.authoring import Number, require
from treedrill.problems.shared.impurity_mistakes import as_mistakes, worked
from treedrill.problems.shared.rounds import Missed, Weight, rounded_steps, say
from treedrill.trees.ensembles import Reweighting
from treedrill.trees.exact import ratio, total


def vote_part(rows: int, missed: Missed, done: Sequence[Reweighting], votes: list[int]) -> Number:
    """Σ α h(x), where `votes` holds each h(x)."""

    def summed(says: Sequence[Weight]) -> Weight:
        return sum(alpha * vote for alpha, vote in zip(says, votes, strict=False))

    errors = [worked(each.error) for each in done]
    says = list(map(say, errors))
    wrong = {
        "rows-counted": summed([say(Fraction(len(wrong), rows)) for wrong in missed]),
        "signs-dropped": sum(says),
        "last-left-out": summed(says[:-1]),
        "logarithm-dropped": summed([(1 - e) / e for e in errors]),
        "accuracy-as-say": summed([1 - e for e in errors]),
        "base-two": summed(says) / math.log(2),
        "say-halved": summed(says) / 2,
        "signs-reversed": -summed(says),
    }
    score = total(vote * each.alpha for vote, each in zip(votes, done, strict=True))
    misread = [score - 2 * vote * each.alpha for vote, each in zip(votes, done, strict=True)]
    earlier = score - votes[-1] * done[-1].alpha
    return Number(
        "vote",
        score,
        {**as_mistakes(wrong), "stump-misread": misread},
        low=None,
        working=lambda r: float(summed([r(say(e)) for e in rounded_steps(r, rows, missed)[0]])),
        follows={"say": lambda alpha: earlier + votes[-1] * alpha},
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
        "errors-multiplied": done[0].error * done[1].error,
    }
    gap = math.log(lead)
    return Number(
        "overturn",
        1 / (1 + lead),
        mistakes,
        3,
        high=ratio(1, 2),
        working=lambda r: 1 / (1 + r(math.exp(r(gap)))),
    )
