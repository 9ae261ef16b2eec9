"""A small fitted regression tree, with a few rows on which to probe it by changing a predictor."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from sympy import Rational

from treedrill.authoring import Data, Sample, Stream, require, retried
from treedrill.authoring.samples import column
from treedrill.authoring.scenarios import Variable
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import Fork, as_tree, below, wrong_turns
from treedrill.problems.shared.hidden import TOP, draw_hidden, grow, leaves_of
from treedrill.problems.shared.hidden_ensembles import printed
from treedrill.trees.exact import Exact, ratio
from treedrill.trees.table import Row
from treedrill.trees.tree import Tree

T = TypeVar("T")
TRAINING_ROWS = 100
_HELD_OUT = 15
_DEPTH = 3


class Probed(Data, frozen=True, dict=True):
    """`predictor` is the one that is changed. The tree was not fitted to `sample`."""

    fork: Fork
    sample: Sample
    predictor: str

    @cached_property
    def tree(self) -> Tree:
        return as_tree(self.fork)

    @property
    def x(self) -> tuple[Rational, ...]:
        return next(c.values for c in self.sample.predictors if c.name == self.predictor)

    def rows(self, x: Sequence[Exact]) -> list[Row]:
        """The rows, once their values of the predictor are those in `x`."""
        columns = {c.name: c.values for c in self.sample.predictors} | {self.predictor: x}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def predictions(self, x: Sequence[Exact]) -> list[Rational]:
        return list(map(self.tree.predict, self.rows(x)))

    def misrouted(self, x: Sequence[Exact]) -> list[list[Rational]]:
        """The predictions if one row, each in turn, goes the wrong way at its last split."""
        right, wrong = self.predictions(x), (wrong_turns(self.tree, row)[0] for row in self.rows(x))
        return [[*right[:k], leaf, *right[k + 1 :]] for k, leaf in enumerate(wrong)]


def draw_probed(
    rng: Stream,
    leaves: int,
    rows: int,
    conventions: Conventions,
    pose: Callable[[Probed, Variable], T],
    grid: int = 1,
) -> T:
    """What `pose` makes of a greedy tree with rounded leaves, rows held out, and a predictor.

    The leaves are rounded to the response's step over `grid`.
    """
    data = draw_hidden(rng, TRAINING_ROWS + _HELD_OUT, noise=0.8)
    root = grow(data, data.block(0, TRAINING_ROWS), leaves=leaves, depth=_DEPTH)
    s, scale = data.scenario, (data.scenario.response.size - 1) / TOP
    places = {fit: ratio(round(grid * scale * fit.mean), grid) for fit in leaves_of(root)}
    require(len({*places.values()}) == leaves, "leaves whose predictions differ")
    used = sorted({fit.predictor for fit in root.splits()})
    require(len(used) > 1, "a tree on several predictors")
    low, step = s.response.low, s.response.step
    fork = printed(data, root, below(conventions), lambda fit: low + step * places[fit])

    def attempt() -> T:
        held = rng.sample(range(TRAINING_ROWS, len(data.y)), rows)
        columns = tuple(column(data.variables[j], [data.x[j][k] for k in held]) for j in used)
        response = column(s.response, [round(scale * data.y[k]) for k in held])
        sample, changed = s.sample(columns, response), data.variables[rng.choice(used)]
        return pose(Probed(fork, sample, changed.name), changed)

    return retried(attempt, 8)
