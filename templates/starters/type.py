"""What does the left leaf of a split predict?"""

from treedrill import authoring as kit
from treedrill.trees.exact import mean


class Level(kit.BaseLevel, frozen=True):
    rows: int


class Given(kit.Givens, frozen=True):
    sample: kit.Sample  # sorted by x
    left: int  # how many rows go left


def draw(rng: kit.Stream, settings: kit.Settings[Level]) -> Given:
    rows = settings.level.rows
    return Given(kit.draw_sample(rng, settings, rows), rng.integer(3, rows - 2))


def solve(given: Given) -> kit.Solution:
    x, y, k = given.sample.x, given.sample.y, given.left
    mistakes = {
        "wrong-rows": [mean(y), mean(y[k:]), mean(y[: k - 1]), mean(y[: k + 1])],
        "wrong-divisor": [sum(y[:k]) / (k - 1), sum(y[:k]) / len(y)],
    }
    part = kit.Number("prediction", mean(y[:k]), mistakes)
    values = {"t": mean(x[k - 1 : k + 1]), "left": y[:k], "answer": part.answer}
    return kit.Solution([part], part, values, work={"rows": len(y)})
