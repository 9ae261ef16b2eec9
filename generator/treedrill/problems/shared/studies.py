"""A classification tree grown on hidden rows, with the class counts of a validation set."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from sympy import Rational

from treedrill.authoring import Column, Data, Stream, require
from treedrill.authoring.samples import column
from treedrill.authoring.scenarios import Scenario
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import below
from treedrill.problems.shared.hidden import Fit, draw_hidden, grow, leaves_of, misclassified
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.tree import Path, Tree, branch, leaf

_DEPTH = 4
_SHIFT = 25
# Enough that the last splits often fit noise.
_NOISE = 2.4


class Held(Data, frozen=True):
    """Counts have the event first. Only a leaf has `validation`, and only a split has the rest."""

    training: tuple[int, int]
    validation: tuple[int, int] = (0, 0)
    predictor: str = ""
    relation: Relation = "<="
    threshold: Rational = Rational(0)
    children: tuple["Held", ...] = ()


class Study(Data, frozen=True):
    """`predictors` have no values: they give the units."""

    root: Held
    classes: tuple[str, str]
    predictors: tuple[Column, ...] = ()
    story: str = ""
    noun: str = "observation"
    nouns: str = "observations"


@dataclass(frozen=True)
class Validated:
    """Each node of `tree` has a number for its `name`, and predicts its class's place, 0 or 1."""

    tree: Tree
    counts: dict[Path, tuple[int, int]]

    @property
    def rows(self) -> int:
        return sum(self.counts[()])

    def errors(self, leaves: Iterable[Path], relabeled: bool = False) -> int:
        """The validation errors at these nodes, or their fewest if each may change its class."""
        if relabeled:
            return sum(min(self.counts[path]) for path in leaves)
        return sum(self.counts[path][1 - self.tree.at(path).prediction] for path in leaves)

    def miscounts(self, leaves: Collection[Path]) -> dict[str, Any]:
        """What slips in counting make of these leaves' errors."""
        each, nodes = {path: self.errors([path]) for path in leaves}, self.tree.at
        whole = sum(each.values())
        # A class is misread where its lead is narrow.
        doubtful = sorted(leaves, key=lambda path: nodes(path).errors / -nodes(path).n)
        return {
            "training": sum(nodes(path).errors for path in leaves),
            "wrong-class": [whole + sum(self.counts[p]) - 2 * each[p] for p in doubtful[:2]],
            "one-class": [sum(each[p] for p in each if nodes(p).prediction == k) for k in (0, 1)],
            "leaf-left-out": [whole - errors for errors in each.values()],
        }

    def under(self, path: Path) -> list[Path]:
        """The leaves of the whole tree at or below a node."""
        return [each for each in self.tree.leaves() if each[: len(path)] == path]


def validated(study: Study) -> Validated:
    nodes: list[tuple[Path, Held]] = [((), study.root)]
    for path, held in nodes:
        nodes.extend(((*path, k), child) for k, child in enumerate(held.children))
    built: dict[Path, Tree] = {}
    counts: dict[Path, tuple[int, int]] = {}
    for number, (path, held) in reversed(list(enumerate(nodes, 1))):
        first, second = held.training
        require(first != second, "a larger class in every node")
        fields = {"name": str(number), "counts": held.training, "n": first + second}
        fields["prediction"] = int(second > first)
        if not held.children:
            built[path], counts[path] = leaf(**fields), held.validation
            continue
        require(len(held.children) == 2, "two children at every split")
        yes, no = built[*path, 0], built[*path, 1]
        sums = tuple(a + b for a, b in zip(yes.counts, no.counts, strict=True))
        require(sums == held.training, "children whose counts add up to their parent's")
        built[path] = branch(Rule(held.predictor, held.relation, held.threshold), yes, no, **fields)
        (a, b), (c, d) = counts[*path, 0], counts[*path, 1]
        counts[path] = a + c, b + d
    return Validated(built[()], counts)


def draw_study(
    rng: Stream,
    training: int,
    validation: int,
    leaves: int,
    conventions: Conventions,
    idle: int,
    overgrown: bool = True,
) -> tuple[Study, Scenario]:
    """A greedy tree by entropy, in which at most `idle` last splits change no prediction.

    If `overgrown`, one of the last splits does no good on the validation set.
    """
    rows = training + validation
    events = rng.integer(rows * 38 // 100, rows * 55 // 100)
    data = draw_hidden(rng, rows, events, effects=10, noise=_NOISE)

    def wrong(fits: Iterable[Fit]) -> int:
        return sum(misclassified(data, [fit], fit.region ^ fit.rows) for fit in fits)

    def is_fair(root: Fit) -> bool:
        ends, nodes = leaves_of(root), list(root.walk())
        last = [fit for fit in nodes if fit.is_last_split]
        noise = [fit for fit in last if wrong([fit]) <= wrong(fit.children)]
        return (
            len(ends) == leaves
            and sum(f.errors == sum(child.errors for child in f.children) for f in last) <= idle
            and all(2 * fit.total != fit.n and fit.region != fit.rows for fit in nodes)
            and 3 * wrong(ends) < validation
            and (bool(noise) or not overgrown)
            # Only a split that validation rejects may go against the story.
            and all(data.follows_trend(f) for f in nodes if f.children and f not in noise)
        )

    # Dividing the same rows afresh is quicker than drawing others.
    shares = (data.block(start, start + training) for start in range(0, validation + 1, _SHIFT))
    roots = (grow(data, rows, leaves=leaves, depth=_DEPTH, deviance=True) for rows in shares)
    need = "a tree whose splits change predictions, and that is of use on new rows"
    root = require(next(filter(is_fair, roots), None), need)

    def held(fit: Fit) -> Held:
        if not fit.children:
            n, events = data.tally(fit.region ^ fit.rows)
            return Held(fit.counts, (events, n - events))
        (variable, threshold), children = data.cut(fit), tuple(map(held, fit.children))
        return Held(fit.counts, (0, 0), variable.name, below(conventions), threshold, children)

    s, used = data.scenario, sorted({fit.predictor for fit in root.splits()})
    units = tuple(column(data.variables[j], ()) for j in used)
    classes = s.outcome.levels[0], s.outcome.levels[1]
    return Study(held(root), classes, units, s.opening(True), s.noun, s.nouns), s
