"""The error rate as a number: a split's gain, a stump's accuracy, and a tree's test error."""

from dataclasses import replace
from operator import sub

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Data,
    Explain,
    Givens,
    Number,
    Part,
    Settings,
    Solution,
    Stream,
    pick_scenario,
    require,
    retried,
)
from treedrill.problems.shared.held_out import (
    HeldOut,
    cut_back,
    draw_held_out,
    error_on_rows,
    labeled_tree,
    training_error,
)
from treedrill.problems.shared.impurities import CountedSplit, Measure, Task, draw_task, is_friendly
from treedrill.problems.shared.impurity_mistakes import (
    decrease_part,
    node_part,
    split_lines,
    unweighted,
)
from treedrill.trees.exact import mean, ratio, rounded


class Level(BaseLevel, frozen=True):
    classes: int
    stumps: int
    leaves: int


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
    level, ask = settings.level, settings.ask(usual=["test-error"])
    if settings.case == "gain":
        children = retried(lambda: _draw_children(rng, level.classes))
        return Given(ask, draw_task(rng, level.classes)[0], children)
    if settings.case == "stump":
        return _draw_stumps(rng, ask, level.stumps)
    rows = settings.steady("ask").fork("rows").choice([12, 14, 15])
    held = draw_held_out(rng, level.leaves, rows, settings.conventions)
    require(
        settings.style == "choice" or is_friendly(training_error(held)), "a friendly error rate"
    )
    trees = [held, cut_back(held)] if ask == "pruned" else [held]
    missed = {error_on_rows(ask, each)[0].answer * rows for each in trees}
    require(len(missed) == len(trees), "a test error that pruning changes")
    require(all(1 < n < rows / 2 for n in missed), "several errors, yet fewer than a coin’s")
    return Given(ask, held=held)


def _draw_children(rng: Stream, classes: int) -> tuple[tuple[int, ...], ...]:
    children = tuple(tuple(rng.composition(rng.integer(12, 40), classes)) for _ in range(2))
    require(all(sorted(counts)[-2] < max(counts) for counts in children), "clear majorities")
    split = Measure("error").split(children)
    require(is_friendly(split.decrease) and is_friendly(split.parent.impurity), "a friendly gain")
    require(split.decrease_estimate > 0.05, "a clear gain")
    require(len(set(split.parent.counts)) == classes, "classes of different sizes")
    error = unweighted(split) - split.estimate
    require(0.005 < abs(error) < split.decrease_estimate - 0.01, "weights that matter")
    return children


def _draw_stumps(rng: Stream, ask: str, stumps: int) -> Given:
    hiding = ask == "hidden-count"
    rows = rng.choice([100, 200] if hiding else [60, 70, 90, 110, 120, 140, 150])
    events = rng.integer(rows * 3 // 10, rows * 6 // 10)
    scenario, variables = pick_scenario(rng, 1 if hiding else stumps, rows=rows)
    conditions = []
    for v in variables:
        first, second = (rng.integer(50, 90), rng.integer(10, 45))[:: v.trend]
        counts = events * first // 100, (rows - events) * second // 100
        threshold = v.value(rng.integer(v.size // 3, 2 * v.size // 3))
        conditions.append(Condition(v.name, threshold, counts, v.unit))
    given = Given(ask, Task.of(scenario), (), (events, rows - events), tuple(conditions))
    rates = [ratio(max(_sides(given)[1]), rows), ratio(events, rows)]
    require(hiding or all(map(is_friendly, rates)), "friendly rates")
    return given


def _sides(given: Given) -> tuple[list[list[tuple[int, ...]]], list[int]]:
    """Each stump's counts where its condition holds and where not, and the rows it gets right."""
    sides = [[c.counts, tuple(map(sub, given.totals, c.counts))] for c in given.conditions]
    return sides, [sum(map(max, pair)) for pair in sides]


def solve(given: Given) -> Solution:
    if given.held:
        return _held_out(given, given.held)
    return _stumps(given) if given.conditions else _gain(given)


def _held_out(given: Given, held: HeldOut) -> Solution:
    def tested(name: str, held: HeldOut) -> Number:
        (part, reached), y = error_on_rows(name, held), held.test.y
        leaves = labeled_tree(held).leaves().values()
        rows = [(leaf, [k for k, at in enumerate(reached, 1) if at == leaf]) for leaf in leaves]
        missed = [k for k, leaf in enumerate(reached, 1) if leaf.prediction != y[k - 1]]
        routes[name] = rows, missed, part.answer
        return part

    routes: dict[str, object] = {}
    training = Number("training-error", training_error(held), places=3, high=1)
    parts = [training, whole := tested("test-error", held)]
    if given.ask == "pruned":
        part = tested("pruned", cut_back(held))
        parts.append(replace(part, mistakes={"not-pruned": whole.answer, **part.mistakes}))
    values = {"tree": labeled_tree(held), "routes": routes, "trained": sum(map(sum, held.counts))}
    return Solution.posed(given, parts, values, ask=parts[-1].name)


def _gain(given: Given) -> Solution:
    require(len(given.children) == 2, "two children's counts")
    given.task.require_counts(given.children)
    split = Measure("error").split(given.children)
    require(not split.parent.pure, "a parent with more than one class")
    after = {"parent": lambda parent: parent - split.score}
    gain = replace(decrease_part("gain", split), follows=after)
    parts: list[Part] = [node_part("parent", split.parent), gain, Explain("blind")]
    if given.ask == "ceiling":
        parts.insert(2, _ceiling(split, split.decrease))
    # Asked alone, the largest gain needs only the parent, so no split is shown.
    alone, lines = {"ceiling": lambda: _ceiling(split, None)}, lambda: split_lines(split)
    return Solution.posed(given, parts, {"split": split}, ["error"], alone=alone, lines=lines)


def _ceiling(split: CountedSplit, shown_gain: Rational | None) -> Number:
    """The largest gain of any two-way split. Two children can predict only two of the classes."""
    require(len(split.parent.counts) == 3, "three classes")
    n, (least, second, most) = split.parent.n, sorted(split.parent.counts)
    mistakes = {
        "children-pure": split.parent.impurity,
        "remainder-for-decrease": ratio(least, n),
        "this-split": shown_gain,
        "largest-class-gained": ratio(most, n),
        "relative-decrease": ratio(second, second + least),
        "parent-taken-as-even": ratio(2, 3) - ratio(least, n),
    }
    return Number("ceiling", ratio(second, n), mistakes, 3, low=ratio(1, n), high=ratio(2, 3))


def _stumps(given: Given) -> Solution:
    require(len(given.totals) == 2, "two class totals")
    (sides, right), n = _sides(given), sum(given.totals)
    require(all(min(s) >= 0 and s[0] != s[1] for pair in sides for s in pair), "clear majorities")
    require(right.count(max(right)) == 1 and max(right) > max(given.totals), "one best stump")
    above, rest = sides[right.index(max(right))]
    best, baseline = ratio(max(right), n), ratio(max(given.totals), n)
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
        "share-of-class": rounded(best * given.totals[k], 0),
        "wrong-side-subtracted": right[0] - shown,
        "all-correct": right[0],
        "rest-of-class": given.totals[k] - hidden,
        "whole-class-subtracted": right[0] - given.totals[1 - k],
        "errors-counted": n - right[0],
        "whole-side": hidden + shown,
        "other-side-correct": right[0] - hidden,
    }
    require(given.ask != "hidden-count" or len(sides) == 1, "a single condition")
    parts = [
        Number("baseline", baseline, {"error-for-accuracy": 1 - baseline}, 3, high=1, room=2),
        Number("hidden-count", hidden, counts, 0, low=1, high=given.totals[k], weight=2)
        if given.ask == "hidden-count"
        else Number("accuracy", best, accuracies, 3, high=1, weight=2, room=5),
    ]
    values = {"sides": sides, "right": right, "best": best, "n": n, "k": k}
    return Solution.posed(given, parts, values)
