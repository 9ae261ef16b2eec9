"""A split's weighted impurity and its decrease, and what that number cannot show."""

from dataclasses import replace
from math import gcd
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Number,
    Part,
    Rounding,
    Settings,
    Solution,
    Stream,
    named,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.impurities import (
    PLACES,
    CountedSplit,
    Impurity,
    Task,
    added,
    draw_criterion,
    draw_task,
    measure,
    pooled,
    require_steps,
    tidy,
    tidy_gini,
)
from treedrill.problems.shared.impurity_mistakes import (
    decrease_part,
    node_steps,
    score_part,
    split_lines,
)
from treedrill.trees.criteria import weighted_fraction
from treedrill.trees.exact import Exact, ratio, total

Ask = Literal["weighted", "decrease", "moved", "other-child", "wrong-line"]
Question = Literal["limits", "weights", "purity", "cause"]
# What the calculation cannot show is the main lesson, so it is asked most often.
_QUESTIONS: tuple[Question, ...] = ("limits", "limits", "limits", "weights", "purity", "cause")
# Up to this many rows, a tidy answer would be the simplest of the five choices.
_SMALL_NODE = 16


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int
    asks: tuple[Ask, ...] = ("weighted", "decrease")


class Given(Givens, frozen=True):
    """`left` and `right` are class counts. `explain` names the written part. A row of the class
    `moved` may turn out to belong on the right."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    criterion: Impurity = "gini"
    task: Task = Task()
    predictor: str = ""
    explain: Question = "limits"
    ask: Ask = "weighted"
    moved: int = 0


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, pure = settings.level, settings.case == "pure-child"
    ask, steady = draw_ask(settings), settings.steady("ask").fork("work")
    criterion: Impurity = "entropy" if settings.case == "entropy" else "gini"
    if pure:
        criterion = draw_criterion(steady)
    # Most counts are untidy, and trying again here is cheaper than a whole new draw.
    tries = (_children(rng, level, pure) for _ in range(40))
    children = next((found for found in tries if _suits(found, criterion)), None)
    require(children, "tidy counts and a clear decrease")
    assert children
    # A pure child is never the one to be found.
    left, right = children if ask == "other-child" else rng.shuffled(children)
    split = measure(criterion, settings.conventions).split([left, right])
    split.require_steps(decrease=True)
    task, predictor = draw_task(rng, level.classes)
    moved = 0
    if ask == "moved":
        moves = {k: [added(left, k, -1), added(right, k, 1)] for k, n in enumerate(left) if n}
        fit = [k for k, after in moves.items() if criterion != "gini" or tidy_gini(after)]
        require(fit, "tidy counts after the move")
        moved = rng.choice(fit)
        split.measure.split(moves[moved]).require_steps()
    elif ask == "other-child" and criterion == "gini":
        require(tidy_gini([right]), "a right child with tidy counts")
    elif ask == "other-child":
        require_steps(_undone(split), split.children[1].impurity)
    return Given(left, right, criterion, task, predictor, steady.choice(_QUESTIONS), ask, moved)


def _children(rng: Stream, level: Level, pure: bool) -> list[tuple[int, ...]]:
    rows, classes = rng.choice(level.rows), level.classes
    size = rng.integer(max(2, rows // 5), rows - max(3, rows // 5))
    if pure:
        only = rng.integer(0, classes - 1)
        first = tuple(size * (k == only) for k in range(classes))
    else:
        first = tuple(rng.composition(size, classes))
    return [first, tuple(rng.composition(rows - size, classes))]


def _ordinary(top: int, bottom: int) -> bool:
    """Whether a fraction is about as simple as those that mistakes give in a small node."""
    bottom //= gcd(top, bottom)
    return 14 <= bottom <= 100 and 1000 % bottom > 0


def _suits(children: list[tuple[int, ...]], criterion: Impurity) -> bool:
    """Unequal children of unlike impurity, so that the weights matter, and a clear decrease."""
    top, bottom = weighted_fraction("gini", children)
    before, under = weighted_fraction("gini", [pooled(children)])
    drop = before * bottom - top * under, under * bottom
    if criterion == "gini":
        small = sum(map(sum, children)) <= _SMALL_NODE
        fits = _ordinary if small else tidy
        if not (fits(top, bottom) and fits(*drop) and (small or tidy(before, under))):
            return False
    (a, b), (c, d) = (weighted_fraction("gini", [child]) for child in children)
    unequal = sum(children[0]) != sum(children[1]) and abs(a / b - c / d) > 0.03
    return unequal and drop[0] > 0.03 * drop[1]


def solve(given: Given) -> Solution:
    children = [given.left, given.right]
    require(all(len(c) == len(given.task.classes) for c in children), "a count for each class")
    require(all(min(c) >= 0 < sum(c) for c in children), "rows in both children")
    split = measure(given.criterion, given.conventions).split(children)
    require(not split.parent.pure, "a parent with more than one class")
    values: dict[str, object] = {"split": split, "m": split.measure}
    follows = {"weighted": lambda score: split.parent.impurity * split.scale - score}
    parts: list[Part] = [
        score_part("weighted", split),
        replace(decrease_part("decrease", split), follows=follows),
    ]
    if given.ask == "moved":
        k = given.moved
        require(
            0 <= k < len(given.left) and 0 < given.left[k] <= sum(given.left) > 1, "a row to move"
        )
        values["after"] = after = split.measure.split(
            [added(given.left, k, -1), added(given.right, k, 1)]
        )
        parts.append(_moved(split, after))
    elif given.ask == "other-child":
        parts = [_other_child(split)]
    parts.append(Explain(given.explain))
    lines = [wrong_line(given, split_lines(split))] if given.ask == "wrong-line" else []
    return Solution(
        parts,
        named([*parts, *lines], given.ask),
        values,
        conventions=split.measure.conventions,
        work={"rows": split.parent.n, "classes": len(given.left)},
    )


def _moved(before: CountedSplit, after: CountedSplit) -> Number:
    def weighed(sizes: CountedSplit, mixes: CountedSplit) -> Exact:
        pairs = zip(sizes.weights, mixes.children, strict=True)
        return total(weight * child.impurity for weight, child in pairs)

    mistakes = {
        "old-weights": weighed(before, after),
        "old-impurities": weighed(after, before),
        "row-dropped": after.measure.split([after.counts[0], before.counts[1]]).score,
        "move-ignored": before.score,
    }
    return score_part("moved", after, mistakes)


def _undone(split: CountedSplit) -> Exact:
    """The right child's impurity, as the printed steps reach it."""
    left, right = split.weights
    return (split.carried - left * split.children[0].carried) / right


def _other_child(split: CountedSplit) -> Number:
    (left, right), (a, b) = split.children, split.weights
    score = split.score
    mistakes = {
        "weight-not-undone": b * right.impurity,
        "unweighted-mean": 2 * score / split.scale - left.impurity,
        "weights-swapped": (score - b * left.impurity) / a,
        "decrease-ignored": right.impurity + split.decrease / b,
        "decrease-added": right.impurity + 2 * split.decrease / b,
        "weighted-for-child": score / split.scale,
        "left-ignored": score / b,
        "left-unweighted": (score - split.scale * left.impurity) / b,
    }

    def working(r: Rounding) -> float:
        remaining = r(split.scale * r(split.parent.impurity)) - r(split.decrease)
        return (remaining - r(r(a) * node_steps(r, left))) / r(b)

    return Number(
        "other-child",
        right.impurity,
        mistakes,
        PLACES,
        low=ratio(1, 100),
        high=split.measure.node([1] * len(left.counts)).impurity,
        weight=2,
        room=5,
        working=working,
    )
