"""The error rate as a number: a split's gain, a stump's accuracy, and a tree's test error."""

from dataclasses import replace

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Data,
    Explain,
    Givens,
    Number,
    Settings,
    Solution,
    Stream,
    pick_scenario,
    require,
    wrong_line,
)
from treedrill.problems.shared.asking import draw_ask
from treedrill.problems.shared.held_out import HeldOut, draw_held_out, error_on_rows, labeled_tree
from treedrill.problems.shared.impurities import Measure, Task, draw_task
from treedrill.problems.shared.impurity_mistakes import decrease_part, node_part, split_lines
from treedrill.problems.shared.posing import Builders, is_friendly, posed
from treedrill.trees.exact import mean, ratio

_ASKS = {
    "gain": ("gain", "wrong-line"),
    "stump": ("accuracy", "hidden-count"),
    "test": ("test-error",),
}


class Level(BaseLevel, frozen=True):
    classes: int
    stumps: int
    leaves: int
    asks: tuple[str, ...]


class Condition(Data, frozen=True):
    """How many rows of each class have the predictor above the threshold."""

    predictor: str
    threshold: Rational
    counts: tuple[int, int]
    unit: str = ""


class Given(Givens, frozen=True):
    """The class counts of a split's `children`; `conditions` with the class `totals`; or `held`."""

    ask: str
    task: Task = Task()
    children: tuple[tuple[int, ...], ...] = ()
    totals: tuple[int, ...] = ()
    conditions: tuple[Condition, ...] = ()
    held: HeldOut | None = None


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level = settings.level
    ask = draw_ask(settings, [a for a in level.asks if a not in _ASKS[settings.case]])
    if settings.case == "test":
        rows = settings.steady("ask").fork("rows").integer(11, 14)
        held = draw_held_out(rng, level.leaves, rows, settings.conventions)
        missed = error_on_rows(ask, held)[0].answer * rows
        require(2 < missed < rows / 2, "a tree that makes several errors, yet beats a coin")
        training = ratio(sum(map(min, held.counts)), sum(map(sum, held.counts)))
        require(settings.style == "choice" or is_friendly(training), "a friendly training error")
        return Given(ask, held=held)
    if settings.case == "gain":
        children = tuple(
            tuple(rng.composition(rng.integer(12, 40), level.classes)) for _ in range(2)
        )
        split = Measure("error").split(children)
        require(
            all(sorted(n.counts)[-2] < max(n.counts) for n in split.children), "clear majorities"
        )
        require(
            is_friendly(split.decrease) and is_friendly(split.parent.impurity), "a friendly gain"
        )
        require(20 * split.decrease > 1, "a clear gain")
        return Given(ask, draw_task(rng, level.classes)[0], children)
    rows = (
        rng.choice([100, 200])
        if ask == "hidden-count"
        else 10 * rng.choice([6, 7, 9, 11, 12, 14, 15])
    )
    events = rng.integer(rows * 3 // 10, rows * 6 // 10)
    scenario, variables = pick_scenario(
        rng, 1 if ask == "hidden-count" else level.stumps, rows=rows
    )
    conditions = []
    for v in variables:
        more, fewer = rng.integer(50, 90), rng.integer(10, 45)
        first, second = (more, fewer) if v.trend > 0 else (fewer, more)
        counts = events * first // 100, (rows - events) * second // 100
        conditions.append(
            Condition(v.name, v.value(rng.integer(v.size // 3, 2 * v.size // 3)), counts, v.unit)
        )
    task = Task(scenario.outcome.levels[:2], scenario.outcome.name, scenario.nouns, scenario.story)
    given = Given(ask, task, (), (events, rows - events), tuple(conditions))
    if ask == "accuracy":
        rates = solve(given).values
        require(is_friendly(rates["best"]) and is_friendly(rates["baseline"]), "friendly rates")
    return given


def solve(given: Given) -> Solution:
    if given.held:
        part, reached = error_on_rows("test-error", given.held)
        tree = labeled_tree(given.held)
        training = Number("training-error", part.mistakes["training-error"], places=3, high=1)
        values = {
            "tree": tree,
            "reached": reached,
            "error": part.answer,
            "training": training.answer,
        }
        return Solution([training, part], part, values | {"missed": part.answer * len(reached)})
    return _stumps(given) if given.conditions else _gain(given)


def _gain(given: Given) -> Solution:
    require(
        [len(c) for c in given.children] == [len(given.task.classes)] * 2, "two children's counts"
    )
    require(all(min(c) >= 0 < sum(c) for c in given.children), "rows in both children")
    split = Measure("error").split(given.children)
    require(not split.parent.pure, "a parent with more than one class")
    after = {"parent": lambda parent: parent - split.score}
    builders: Builders = {
        "parent": lambda: node_part("parent", split.parent),
        "gain": lambda: replace(decrease_part("gain", split), follows=after),
        "wrong-line": lambda: wrong_line(given, split_lines(split)),
    }
    parts, single = posed(builders, ["parent", "gain"], given.ask)
    before, left = split.parent.impurity * split.parent.n, split.score * split.parent.n
    return Solution(
        [*parts, Explain("blind")],
        single,
        {"split": split, "before": before, "left": left},
        ["error"],
    )


def _stumps(given: Given) -> Solution:
    require(len(given.totals) == 2, "two class totals")
    (events, others), n = given.totals, sum(given.totals)
    sides = [(c.counts, (events - c.counts[0], others - c.counts[1])) for c in given.conditions]
    require(all(min(s) >= 0 and s[0] != s[1] for pair in sides for s in pair), "clear majorities")
    right = [max(above) + max(rest) for above, rest in sides]
    require(right.count(max(right)) == 1 and max(right) > max(events, others), "one best stump")
    above, rest = sides[right.index(max(right))]
    best, baseline = ratio(max(right), n), ratio(max(events, others), n)
    shares = [ratio(max(side), sum(side)) for side in (above, rest)]
    accuracies = {
        "one-side-only": shares,
        "other-stump": [ratio(count, n) for count in right],
        "sides-averaged": mean(shares),
        "one-class-only": [
            ratio(max(side), given.totals[side.index(max(side))]) for side in (above, rest)
        ],
        "no-split": baseline,
        "error-for-accuracy": 1 - best,
    }
    # In the first stump, the class of the hidden count is the one that is predicted above.
    k = sides[0][0].index(max(sides[0][0]))
    hidden, shown = sides[0][0][k], sides[0][0][1 - k]
    counts = {
        "wrong-side-subtracted": right[0] - shown,
        "all-correct": right[0],
        "rest-of-class": given.totals[k] - hidden,
        "whole-class-subtracted": right[0] - given.totals[1 - k],
        "whole-side": hidden + shown,
        "other-side-correct": right[0] - hidden,
    }
    builders: Builders = {
        "baseline": lambda: Number(
            "baseline", baseline, {"error-for-accuracy": 1 - baseline}, 3, high=1, room=2
        ),
        "accuracy": lambda: Number("accuracy", best, accuracies, 3, high=1, room=5),
        "hidden-count": lambda: Number(
            "hidden-count", hidden, counts, 0, low=1, high=given.totals[k]
        ),
    }
    require(given.ask != "hidden-count" or len(sides) == 1, "a single condition")
    parts, single = posed(builders, ["baseline"], given.ask)
    values = {"sides": sides, "right": right, "best": best, "baseline": baseline, "n": n, "k": k}
    return Solution(parts, single, values)
