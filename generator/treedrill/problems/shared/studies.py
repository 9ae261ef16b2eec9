"""A classification tree grown on hidden rows, with the class counts of a validation set."""

from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Rational

from treedrill.authoring import Column, Data, Stream, require
from treedrill.authoring.samples import column
from treedrill.authoring.scenarios import Scenario
from treedrill.bank.conventions import Conventions
from treedrill.problems.shared.given_trees import below
from treedrill.problems.shared.hidden import Fit, Rows, draw_hidden, grow, misclassified
from treedrill.trees.exact import ratio
from treedrill.trees.rules import Relation, Rule
from treedrill.trees.tree import Node, Path, branch, leaf

_DEPTH = 4
_MIN_LEAF = 5
# Enough that the last splits often fit noise.
_NOISE = 1.6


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

    tree: Node
    counts: dict[Path, tuple[int, int]]

    def errors(self, leaves: Iterable[Path], relabeled: bool = False) -> int:
        """The validation errors at these nodes, or their fewest if each may change its class."""
        if relabeled:
            return sum(min(self.counts[path]) for path in leaves)
        return sum(self.counts[path][1 - self.tree.at(path).prediction] for path in leaves)

    def under(self, path: Path) -> list[Path]:
        """The leaves of the whole tree at or below a node."""
        return [each for each in self.tree.leaves() if each[: len(path)] == path]


def validated(study: Study) -> Validated:
    nodes: list[tuple[Path, Held]] = [((), study.root)]
    for path, held in nodes:
        nodes.extend(((*path, k), child) for k, child in enumerate(held.children))
    built: dict[Path, Node] = {}
    counts: dict[Path, tuple[int, int]] = {}
    for number, (path, held) in reversed(list(enumerate(nodes, 1))):
        first, second = held.training
        require(first != second, "a larger class in every node")
        fields = {"name": str(number), "counts": held.training, "prediction": int(second > first)}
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
    rng: Stream, training: int, validation: int, leaves: int, conventions: Conventions, idle: int
) -> tuple[Study, Scenario]:
    """A greedy tree by entropy, in which at most `idle` last splits change no prediction."""
    rows = training + validation
    data = draw_hidden(rng, rows, rng.integer(rows * 38 // 100, rows * 55 // 100), noise=_NOISE)
    grown = data.rows(range(training))
    root = grow(data, grown, leaves=leaves, depth=_DEPTH, min_leaf=_MIN_LEAF, deviance=True)
    splits = [fit for fit in root.walk() if fit.children]
    require(len(splits) == leaves - 1, "a tree of the size asked for")
    last = [fit for fit in splits if not any(child.children for child in fit.children)]
    idlers = sum(fit.errors == sum(child.errors for child in fit.children) for fit in last)
    require(idlers <= idle, "splits that change predictions")

    def held(fit: Fit, reaching: Rows) -> Held:
        counts = fit.total, fit.n - fit.total
        if not fit.children:
            n, events = data.tally(reaching)
            require(n, "validation rows in every leaf")
            return Held(counts, (events, n - events))
        sides = reaching & fit.below, reaching & ~fit.below
        variable = data.variables[fit.predictor]
        threshold = variable.low + ratio(round(2 * fit.threshold), 2) * variable.step
        children = tuple(map(held, fit.children, sides))
        return Held(counts, (0, 0), variable.name, below(conventions), threshold, children)

    s, used = data.scenario, sorted({fit.predictor for fit in splits})
    units = tuple(column(data.variables[j], ()) for j in used)
    classes = s.outcome.levels[0], s.outcome.levels[1]
    wrong = misclassified(data, root, data.everything ^ grown, _DEPTH)
    require(3 * wrong < validation, "a tree that is of some use on new rows")
    return Study(held(root, data.everything ^ grown), classes, units, s.story, s.noun, s.nouns), s
