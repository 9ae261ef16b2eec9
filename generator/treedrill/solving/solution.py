"""The tree that a data set and the settings give, with its pruning."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from treedrill.bank.conventions import Conventions
from treedrill.datasets import limits
from treedrill.datasets.dataset import Dataset, Shape
from treedrill.datasets.new_rows import read_new_rows
from treedrill.errors import InputError
from treedrill.reading import Reading
from treedrill.solving.predicting import Prediction, predict
from treedrill.solving.scans import Digest, digest
from treedrill.trees.categories import MAX_SUBSET_LEVELS, Categorical, TooManyLevelsError
from treedrill.trees.criteria import Criterion
from treedrill.trees.exact import Exact, exact, ratio
from treedrill.trees.growing import grow
from treedrill.trees.pruning import Step, weakest_link_sequence
from treedrill.trees.splits import Scan
from treedrill.trees.tree import Path, Tree


@dataclass(frozen=True)
class Settings:
    """`depth` and `leaves` may be None, for no limit. `by_gain_ratio` goes with entropy."""

    criterion: Criterion = "sse"
    by_gain_ratio: bool = False
    depth: int | None = 1
    leaves: int | None = None
    min_leaf: int = 1
    min_split: int = 2
    categorical: Categorical = "binary"
    prune: bool = False
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def log(self) -> str:
        return self.conventions.log

    @property
    def prune_cost(self) -> str:
        return self.conventions.pruning_cost

    def score_scale(self, rows: int) -> Exact:
        """What the conventions multiply the scores of a node by. It changes no winner."""
        if self.criterion == "sse":
            return ratio(1, rows if self.conventions.score == "mse" else 1)
        return exact(rows if self.conventions.weights == "counts" else 1)


@dataclass(frozen=True)
class Solution:
    """`pruning` is on the scale that the conventions give α."""

    data: Dataset
    settings: Settings
    tree: Tree
    scans: Mapping[Path, Digest]
    pruning: tuple[Step, ...]
    predictions: tuple[Prediction, ...]


def solve(
    data: Dataset,
    settings: Settings,
    pack: Callable[[Scan, Settings], list[bytes]] | None = None,
    *,
    curves: bool = True,
) -> Solution:
    """With `pack`, each scan keeps all its candidates in that form. Only plots need `curves`."""
    scans: dict[Path, Digest] = {}

    def keep(path: Path, scan: Scan) -> None:
        packed = pack(scan, settings) if pack else ()
        scans[path] = digest(scan, packed, leaders_only=settings.by_gain_ratio, curve=curves)

    try:
        tree = grow(
            data.table,
            settings.criterion,
            depth=settings.depth or limits.DEPTH + 1,
            leaves=settings.leaves,
            min_leaf=settings.min_leaf,
            min_split=settings.min_split,
            log=settings.log,
            categorical=settings.categorical,
            on_threshold=settings.conventions.on_threshold,
            by_gain_ratio=settings.by_gain_ratio,
            hand_over=keep,
        )
    except TooManyLevelsError as error:
        raise InputError(
            f"{data.source}: {error}. Use --categorical multiway, or leave it out of --predictors."
        ) from error
    if tree.depth > limits.DEPTH or tree.size > limits.LEAVES:
        raise InputError(
            f"{data.source}: the tree passes the limit of depth {limits.DEPTH} or "
            f"{limits.LEAVES:,} leaves. Stop it sooner with --depth, --leaves or --min-leaf."
        )
    steps = _pruning(tree, settings) if settings.prune else []
    predictions = tuple(predict(tree, row) for row in data.asked)
    return Solution(data, settings, tree, scans, tuple(steps), predictions)


def predicting(solution: Solution, path: str, reading: Reading) -> Solution:
    """The solution with the predictions for the rows of a second file."""
    data, tree = solution.data, solution.tree
    used = {node.rules[0].predictor for node in tree.branches().values()}
    rows, notes = read_new_rows(
        path,
        reading,
        data.table,
        needed=[name for name in data.table.predictors if name in used],
        response=data.response,
        transforms=data.transforms,
        multiples=data.multiples,
    )
    return replace(
        solution,
        data=replace(data, reader_notes=(*data.reader_notes, *notes)),
        predictions=(*solution.predictions, *(predict(tree, row) for row in rows)),
    )


def _pruning(tree: Tree, settings: Settings) -> list[Step]:
    regression, penalty = settings.criterion == "sse", settings.conventions.penalty
    steps = weakest_link_sequence(tree, "sse" if regression else settings.conventions.pruning_cost)
    # The cost of a classification tree is a share of its rows already.
    unit = {"total": 1, "per-row": tree.n if regression else 1, "cp": steps[-1].risk}[penalty] or 1
    return [replace(step, alpha=step.alpha / unit, risk=step.risk / unit) for step in steps]


def refuse_too_much(settings: Settings, most: int, shape: Shape) -> None:
    """Refuses a tree that could pass the limits, or take more than `most` candidate splits."""
    depth = settings.depth or limits.DEPTH
    leaves = max(1, min(settings.leaves or 2**depth, 2**depth, shape.rows // settings.min_leaf))
    if leaves > limits.LEAVES:
        raise InputError(
            f"{shape.source}: at depth {depth}, {shape.rows:,} rows could make {leaves:,} leaves, "
            f"and the limit is {limits.LEAVES:,}. Add --leaves, or lower --depth."
        )
    # Few trees are much deeper than a balanced one, so their depth is reckoned at twice that.
    levels = min(depth, leaves - 1, 2 * leaves.bit_length())
    at_root = [count - 1 for count in shape.values]
    candidates = sum(min(shape.rows * levels, gaps * (leaves - 1)) for gaps in at_root)
    if settings.categorical == "binary":
        groupings = [2 ** (min(count, MAX_SUBSET_LEVELS) - 1) for count in shape.levels]
        candidates += sum(groupings) * min(leaves - 1, 100)
        at_root += groupings
    # Each candidate keeps a count of every class.
    weight = max(5, shape.classes)
    for what, count, limit in (
        ("this tree could take", candidates, most * 5 // weight),
        ("its root alone has", sum(at_root), limits.VALUES * 5 // weight),
    ):
        if count > limit:
            raise InputError(
                f"{shape.source}: {what} {count:,} candidate splits, and the limit is {limit:,}. "
                "Name fewer --predictors, or lower --depth or --leaves."
            )
