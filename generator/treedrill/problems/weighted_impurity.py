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

    m, gini = measure(criterion, settings.conventions), criterion == "gini"

    def attempt() -> tuple[CountedSplit, int]:
        children = _children(rng, level, pure)
        _require_instructive(children, gini)
        # A pure child is never the one to be found.
        split, moved = m.split(children if ask == "other-child" else rng.shuffled(children)), 0
        if gini:
            # Weights that are counts take a factor out of the denominators.
            answers = split.score, split.decrease
            require(all(needs_rounding_alike(a, 200) for a in answers), "tidy counts")
        else:
            require(not split.is_exact, "an entropy that needs a calculator")
        if ask == "moved":
            moves = {k: _move(split, k) for k, n in enumerate(split.counts[0]) if n}
            fit = [
                k
                for k, after in moves.items()
                if not gini or needs_rounding_alike(after.score, 200)
            ]
            moved = rng.choice(require(fit, "tidy counts after the move"))
            left, right = moves[moved].children
            require(abs(left.estimate - right.estimate) > 0.1, "new weights that matter")
            moves[moved].require_steps()
        elif ask == "other-child":
            (a, b), (known, sought) = split.weights, split.children
            require(not gini or needs_rounding_alike(sought.impurity, 450), "tidy counts")
            require_steps((split.carried - a * known.carried) / b, sought.estimate)
        split.require_steps(decrease=True)
        return split, moved

    split, moved = retried(attempt, 100)
    (left, right), (task, predictor) = split.counts, draw_task(rng, level.classes)
    return Given(left, right, criterion, task, predictor, steady.choice(_QUESTIONS), ask, moved)


def _children(rng: Stream, level: Level, pure: bool) -> list[tuple[int, ...]]:
    rows, classes = rng.choice(level.rows), level.classes
    smaller = rng.integer(max(3, rows // 5), rows * 7 // 16)
    size = rng.choice([smaller, rows - smaller])
    if pure:
        only = rng.integer(0, classes - 1)
        first = tuple(size * (k == only) for k in range(classes))
    else:
        first = tuple(rng.composition(size, classes))
    return [first, tuple(rng.composition(rows - size, classes))]


def _require_instructive(children: list[tuple[int, ...]], tidy: bool) -> None:
    """Children of unlike impurity, so that the weights matter, and a clear decrease."""
    (a, b), (c, d) = (weighted_fraction("gini", [child]) for child in children)
    require(abs(a / b - c / d) > 0.06, "children of unlike impurity")
    top, bottom = weighted_fraction("gini", children)
    before, under = weighted_fraction("gini", [pooled(children)])
    drop = before * bottom - top * under, under * bottom
    require(drop[0] > 0.04 * drop[1], "a clear decrease")
    require(not tidy or (is_ordinary(top, bottom) and is_ordinary(*drop)), "tidy counts")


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
        "weighted-for-child": score / scale,
        "left-ignored": score / b,
        "left-for-right": known,
        **{name: (score - a * wrong) / b for name, wrong in formulas.items()},
    }

    def working(r: Rounding) -> float:
        remaining = r(scale * r(split.parent.estimate)) - r(float(fall))
        return (remaining - r(r(float(a)) * node_steps(r, left))) / r(float(b))

    part = replace(node_part("other-child", right), mistakes=as_mistakes(mistakes), working=working)
    return replace(part, low=ratio(1, 100), weight=2, room=5)
