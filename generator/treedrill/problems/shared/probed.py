"""A small fitted regression tree, with a few rows on which to probe it by changing a predictor."""

from collections.abc import Sequence

from sympy import Rational

from treedrill.authoring import Data, Sample, Stream, require
from treedrill.authoring.samples import column
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import Fork, as_tree, below
from treedrill.problems.shared.hidden import TOP, Fit, draw_hidden, grow
from treedrill.trees.exact import Exact, ratio
from treedrill.trees.table import Row

_TRAINING_ROWS = 100
_DEPTH = 3


class Probed(Data, frozen=True):
    """`predictor` is the one that is changed. The tree was not fitted to `sample`."""

    fork: Fork
    sample: Sample
    predictor: str

    @property
    def x(self) -> tuple[Rational, ...]:
        return next(c.values for c in self.sample.predictors if c.name == self.predictor)

    @property
    def rows(self) -> list[Row]:
        columns = self.sample.predictors
        return [{c.name: c.values[k] for c in columns} for k in range(self.sample.rows)]

    @property
    def thresholds(self) -> list[Rational]:
        """Where the tree splits on the predictor, in rising order."""
        rules = (node.rules[0] for node in as_tree(self.fork).branches().values())
        return sorted({rule.value for rule in rules if rule.predictor == self.predictor})

    def predictions(self, x: Sequence[Exact]) -> list[Rational]:
        """Each row's prediction, once its value of the predictor is the one in `x`."""
        tree = as_tree(self.fork)
        return [
            tree.predict({**row, self.predictor: v}) for row, v in zip(self.rows, x, strict=True)
        ]


def draw_probed(rng: Stream, leaves: int, rows: int, conventions: Conventions) -> Probed:
    """A greedy tree on hidden data, with its predictions rounded, and rows held out from it."""
    data = draw_hidden(rng, _TRAINING_ROWS + rows, noise=0.8)
    root = grow(data, data.rows(range(_TRAINING_ROWS)), leaves=leaves, depth=_DEPTH)
    s, top = data.scenario, data.scenario.response.size - 1

    def fork(fit: Fit) -> Fork:
        if not fit.children:
            return Fork(value=s.response.value(round(fit.total / fit.n * top / TOP)))
        variable, (yes, no) = data.variables[fit.predictor], map(fork, fit.children)
        threshold = variable.low + ratio(round(2 * fit.threshold), 2) * variable.step
        return Fork(variable.name, below(conventions), threshold, yes=yes, no=no)

    tree = fork(root)
    predictions = {leaf.prediction for leaf in as_tree(tree).leaves().values()}
    require(len(predictions) == leaves, "leaves whose predictions differ")
    used = sorted({fit.predictor for fit in root.walk() if fit.children})
    require(len(used) > 1, "a tree on several predictors")
    columns = tuple(column(data.variables[j], data.x[j][_TRAINING_ROWS:]) for j in used)
    response = column(s.response, [round(y * top / TOP) for y in data.y[_TRAINING_ROWS:]])
    return Probed(
        tree, Sample(columns, response, s.story, s.noun, s.nouns), rng.choice(columns).name
    )
