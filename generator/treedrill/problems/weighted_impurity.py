"""A split's weighted impurity and its decrease, and what that number cannot show."""

from dataclasses import replace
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
    require,
    retried,
)
from treedrill.problems.shared.impurities import (
    CountedSplit,
    Impurity,
    Task,
    added,
    draw_criterion,
    draw_task,
    is_ordinary,
    measure,
    needs_rounding_alike,
    pooled,
    require_steps,
)
from treedrill.problems.shared.impurity_mistakes import (
    CARRIED_ON,
    Worked,
    as_mistakes,
    decrease_part,
    node_part,
    node_steps,
    score_part,
    split_lines,
    value_of,
    worked,
    wrong_impurities,
)
from treedrill.trees.criteria import weighted_fraction
from treedrill.trees.exact import ratio

Ask = Literal["weighted", "decrease", "moved", "other-child", "wrong-line"]

Question = Literal["limits", "weights", "purity", "cause"]
# What the calculation cannot show is the main lesson, so it is asked most often.
_QUESTIONS: tuple[Question, ...] = ("limits", "limits", "limits", "weights", "purity", "cause")


class Level(BaseLevel, frozen=True):
    rows: tuple[int, ...]
    classes: int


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
    ask, steady = settings.ask(), settings.steady("ask").fork("work")
    criterion: Impurity = "entropy" if settings.case == "entropy" else "gini"
    if pure:
        criterion = draw_criterion(steady)

    def attempt() -> tuple[CountedSplit, int]:
        children = _children(rng, level, pure)
        _require_tidy(children, criterion)
        # A pure child is never the one to be found.
        left, right = children if ask == "other-child" else rng.shuffled(children)
        split, moved = measure(criterion, settings.conventions).split([left, right]), 0
        # Weights that are counts take a factor out of the denominators.
        answers = [split.score, split.decrease] if criterion == "gini" else []
        require(all(needs_rounding_alike(answer, 200) for answer in answers), "tidy counts")
        if ask == "moved":
            moves = {k: _move(split, k) for k, n in enumerate(left) if n}
            scores = {k: weighted_fraction("gini", after.counts) for k, after in moves.items()}
            fit = [k for k in moves if criterion != "gini" or is_ordinary(*scores[k])]
            require(fit, "tidy counts after the move")
            moved = rng.choice(fit)
            alike = criterion != "gini" or needs_rounding_alike(moves[moved].score, 200)
            require(alike, "tidy counts after the move")
            moves[moved].require_steps()
        elif ask == "other-child":
            fits = criterion != "gini" or is_ordinary(*weighted_fraction("gini", [right]), most=450)
            require(fits, "a right child with tidy counts")
            (a, b), (known, sought) = split.weights, split.children
            require_steps((split.carried - a * known.carried) / b, sought.estimate)
        require(criterion == "gini" or not split.is_exact, "an entropy that needs a calculator")
        split.require_steps(decrease=True)
        return split, moved

    split, moved = retried(attempt, 100)
    (left, right), (task, predictor) = split.counts, draw_task(rng, level.classes)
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


def _require_tidy(children: list[tuple[int, ...]], criterion: Impurity) -> None:
    """Unequal children of unlike impurity, so that the weights matter, and a clear decrease."""
    top, bottom = weighted_fraction("gini", children)
    require(criterion != "gini" or is_ordinary(top, bottom), "tidy counts")
    before, under = weighted_fraction("gini", [pooled(children)])
    drop = before * bottom - top * under, under * bottom
    require(criterion != "gini" or is_ordinary(*drop), "tidy counts")
    (a, b), (c, d) = (weighted_fraction("gini", [child]) for child in children)
    unequal = sum(children[0]) != sum(children[1]) and abs(a / b - c / d) > 0.03
    require(unequal and drop[0] > 0.03 * drop[1], "unlike children and a clear decrease")


def _move(split: CountedSplit, label: int) -> CountedSplit:
    left, right = split.counts
    return split.measure.split([added(left, label, -1), added(right, label, 1)])


def solve(given: Given) -> Solution:
    children = [given.left, given.right]
    given.task.require_counts(children)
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
        require(0 <= k < len(given.left) and given.left[k] and sum(given.left) > 1, "a row to move")
        values["after"] = after = _move(split, k)
        parts.append(_moved(split, after))
    elif given.ask == "other-child":
        parts = [_other_child(split)]
    parts.append(Explain(given.explain))
    work, lines = {"rows": split.parent.n, "classes": len(given.left)}, lambda: split_lines(split)
    return Solution.posed(given, parts, values, split.measure.conventions, work, lines=lines)


def _moved(before: CountedSplit, after: CountedSplit) -> Number:
    def weighed(sizes: CountedSplit, mixes: CountedSplit) -> Worked:
        pairs = zip(sizes.weights, mixes.children, strict=True)
        return sum(worked(weight) * value_of(child) for weight, child in pairs)

    dropped = after.measure.split([after.counts[0], before.counts[1]])
    mistakes = {
        "old-weights": weighed(before, after),
        "old-impurities": weighed(after, before),
        "row-dropped": weighed(dropped, dropped),
        "move-ignored": weighed(before, before),
    }
    return score_part("moved", after, as_mistakes(mistakes))


def _other_child(split: CountedSplit) -> Number:
    (left, right), (a, b) = split.children, map(worked, split.weights)
    known, sought, scale = value_of(left), value_of(right), split.scale
    score = a * known + b * sought
    fall = scale * value_of(split.parent) - score
    formulas = {name: wrong for name, wrong in wrong_impurities(left).items() if name in CARRIED_ON}
    mistakes = {
        "unweighted-mean": 2 * score / scale - known,
        "weight-not-undone": b * sought,
        "weights-swapped": (score - b * known) / a,
        "decrease-ignored": sought + fall / b,
        "decrease-added": sought + 2 * fall / b,
        "weighted-for-child": score / scale,
        "left-ignored": score / b,
        "left-unweighted": (score - scale * known) / b,
        "left-for-right": known,
        **{name: (score - a * wrong) / b for name, wrong in formulas.items()},
    }

    def working(r: Rounding) -> float:
        remaining = r(scale * r(split.parent.estimate)) - r(float(fall))
        return (remaining - r(r(float(a)) * node_steps(r, left))) / r(float(b))

    part = replace(node_part("other-child", right), mistakes=as_mistakes(mistakes), working=working)
    return replace(part, low=ratio(1, 100), weight=2, room=5)
