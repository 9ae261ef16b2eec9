"""A split's weighted impurity and its decrease, and what that number cannot show."""

from dataclasses import replace
from typing import Literal

from treedrill.authoring import (
    BaseLevel,
    Explain,
    Givens,
    Part,
    Settings,
    Solution,
    Stream,
    named,
    require,
    wrong_line,
)
from treedrill.problems.shared.impurities import (
    Impurity,
    Task,
    draw_criterion,
    draw_task,
    measure,
    pooled,
    tidy,
)
from treedrill.problems.shared.impurity_mistakes import decrease_part, score_part, split_lines
from treedrill.trees.criteria import weighted_fraction

Ask = Literal["weighted", "decrease", "wrong-line"]
Question = Literal["limits", "weights", "purity", "cause"]
# What the calculation cannot show is the main lesson, so it is asked most often.
_QUESTIONS: tuple[Question, ...] = ("limits", "limits", "limits", "weights", "purity", "cause")


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int
    asks: tuple[Ask, ...] = ("weighted", "decrease")


class Given(Givens, frozen=True):
    """`left` and `right` are class counts. `explain` names the written part."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    criterion: Impurity = "gini"
    task: Task = Task()
    predictor: str = ""
    explain: Question = "limits"
    ask: Ask = "weighted"


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, pure = settings.level, settings.case == "pure-child"
    steady = settings.steady("questions")
    criterion: Impurity = "entropy" if settings.case == "entropy" else "gini"
    if pure:
        criterion = draw_criterion(steady)
    # Most counts are untidy, and trying again here is cheaper than a whole new draw.
    tries = (_children(rng, level, pure) for _ in range(40))
    children = next((found for found in tries if _suits(found, criterion)), None)
    require(children, "tidy counts and a clear decrease")
    assert children
    left, right = rng.shuffled(children)
    split = measure(criterion, settings.conventions).split([left, right])
    split.require_steps(decrease=True)
    task, predictor = draw_task(rng, level.classes)
    explain = steady.choice(_QUESTIONS)
    ask = steady.choice(level.asks)
    return Given(left, right, criterion, task, predictor, explain, ask)


def _children(rng: Stream, level: Level, pure: bool) -> list[tuple[int, ...]]:
    rows, classes = rng.choice(level.rows), level.classes
    size = rng.integer(max(2, rows // 5), rows - max(3, rows // 5))
    if pure:
        only = rng.integer(0, classes - 1)
        first = tuple(size * (k == only) for k in range(classes))
    else:
        first = tuple(rng.composition(size, classes))
    return [first, tuple(rng.composition(rows - size, classes))]


def _suits(children: list[tuple[int, ...]], criterion: Impurity) -> bool:
    """Unequal children of unlike impurity, so that the weights matter, and a clear decrease."""
    top, bottom = weighted_fraction("gini", children)
    if criterion == "gini" and not tidy(top, bottom):
        return False
    before, under = weighted_fraction("gini", [pooled(children)])
    drop = before * bottom - top * under, under * bottom
    if criterion == "gini" and not (tidy(before, under) and tidy(*drop)):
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
    parts: list[Part] = [
        score_part("weighted", split),
        replace(
            decrease_part("decrease", split),
            follows={"weighted": lambda score: split.parent.impurity * split.scale - score},
        ),
        Explain(given.explain),
    ]
    return Solution(
        parts,
        named([*parts, wrong_line(given, split_lines(split))], given.ask),
        {"split": split, "m": split.measure},
        conventions=split.measure.conventions,
        work={"rows": split.parent.n, "classes": len(given.left)},
    )
