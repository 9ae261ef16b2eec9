"""Out-of-bag predictions and error from listed bootstrap samples, and the share left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import fsum
from typing import Any

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Builders,
    Choice,
    Givens,
    Later,
    Mistakes,
    Number,
    Rounding,
    Settings,
    Solution,
    Stream,
    carried,
    clear_of_rounding,
    pick_scenario,
    require,
    retried,
)
from treedrill.problems.shared.hidden import Points, grow
from treedrill.problems.shared.left_out import left_out
from treedrill.problems.shared.subsets import subset_options
from treedrill.trees.ensembles import out_of_bag_trees
from treedrill.trees.exact import Exact, mean, ratio, total

# For each row, the predictions of some of the trees.
Table = Sequence[Sequence[Exact]]
_SPREAD = 10
_TRIES = 100


class Level(BaseLevel, frozen=True):
    """`sizes` and `ensembles` are for the case `left-out`.

    Classification adds one of the `extra_rows`. With only one, most error rates are the same.
    """

    rows: int
    trees: int
    sizes: tuple[int, int]
    ensembles: tuple[int, ...]
    full_samples: bool = False
    extra_rows: tuple[int, ...] = (2,)


class Given(Givens, frozen=True):
    """`samples[tree]` holds row numbers from 0, and `predictions[row]` a value for each tree.

    With `classes`, 1 codes the first class and 0 the second. With no `y`, only the sizes are
    given: each of the `trees` makes `draws` draws from the `rows`. `added` is what one more
    tree predicts for `row`.
    """

    story: str
    noun: str
    nouns: str
    rows: int
    trees: int
    ask: str
    draws: int = 0
    response: str = ""
    unit: str = ""
    classes: tuple[str, ...] = ()
    y: tuple[Rational, ...] = ()
    samples: tuple[tuple[int, ...], ...] = ()
    predictions: tuple[tuple[Rational, ...], ...] = ()
    row: int = 0
    risk: Rational = Rational(0)
    added: Rational = Rational(0)


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, (scenario, _) = settings.level, pick_scenario(rng)
    words = scenario.story, scenario.noun, scenario.nouns
    ask = settings.ask()
    if settings.case == "left-out":
        rows = rng.integer(*level.sizes)
        draws = rows if level.full_samples else rng.integer(rows // 2 + 1, rows)
        risk = ratio(rng.choice([1, 2, 5, 10, 20, 50]) if ask == "enough" else 0, 100)
        given = Given(*words, rows, rng.choice(level.ensembles), ask, draws, risk=risk)
        numbers = [part for part in solve(given).parts if isinstance(part, Number)]
        require(all(clear_of_rounding(p.answer, p.places) for p in numbers), "safe rounding")
        return given

    labelled, variable = settings.case == "classification", scenario.response
    extra = settings.steady("rows").choice(level.extra_rows) if labelled else 0
    rows, trees = level.rows + extra, level.trees
    # An odd number of votes cannot tie.
    counts = rng.shuffled((([3, 1, 3, 1, 1] if labelled else [3, 1, 2, 2, 1]) * rows)[:rows])

    def leaving_out() -> tuple[list[list[int]], list[list[int]]]:
        unseen = [rng.sample(range(trees), count) for count in counts]
        seen = [[row for row in range(rows) if tree not in unseen[row]] for tree in range(trees)]
        require(all(rows <= 2 * len(s) < 2 * rows for s in seen), "samples that leave a few out")
        return unseen, seen

    unseen, seen = retried(leaving_out, _TRIES)
    samples = [tuple(sorted([*s, *(rng.choice(s) for _ in range(rows - len(s)))])) for s in seen]
    # Two hidden predictors, each a noisy measure of the response, which is held as a place.
    low, spread = (0, 2) if labelled else (rng.integer(0, variable.size - _SPREAD), _SPREAD)
    y = [low + rng.integer(0, spread - 1) for _ in range(rows)]
    x = [[value + (2.5 if labelled else 7) * rng.random() for value in y] for _ in range(2)]
    require(all(len({y[k] for k in s}) > 1 for s in samples), "samples whose responses vary")
    data, leaves = Points(x, y), 2 if labelled else 3
    fits = [grow(data.resampled(sample), leaves=leaves, min_leaf=1) for sample in samples]
    table = [[round(fit.leaf(x, row).mean) for fit in fits] for row in range(rows)]
    votes = [[table[row][tree] for tree in out] for row, out in enumerate(unseen)]
    if labelled:
        missed = [k for k, each in enumerate(votes) if 2 * each.count(y[k]) < len(each)]
        require(
            (3 if ask == "flattered" else 1) <= len(missed) <= rows / 2, "a few wrong predictions"
        )
        require(sum(set(table[k]) != {y[k]} for k in range(rows)) > 3, "several rows in doubt")
    else:
        require(all(sum(each) % 3 == 0 for each in votes if len(each) == 3), "means that end")
    asked = [k for k, each in enumerate(votes) if len(each if labelled else set(each)) > 1]
    if ask == "prediction":
        asked = [k for k in asked if mean(votes[k]) != mean(table[k])]
    row, added = rng.choice(require(asked, "trees that differ")), 0
    if ask == "added":
        old = votes[row]
        able = [p for p in y[:row] + y[row + 1 :] if 2 * (sum(old) + p) % (len(old) + 1) == 0]
        added = rng.choice(require([p for p in able if p != mean(old)], "a new mean that ends"))
    value = Rational if labelled else variable.value
    given = Given(
        *words,
        rows,
        trees,
        ask,
        response="" if labelled else variable.name,
        unit="" if labelled else variable.unit,
        classes=scenario.outcome.levels[:2] if labelled else (),
        y=tuple(map(value, y)),
        samples=tuple(samples),
        predictions=tuple(tuple(map(value, each)) for each in table),
        row=row,
        added=value(added) if ask == "added" else Rational(0),
    )
    if labelled and isinstance(listed := solve(given).single, Choice):
        require(sum(bool(each.mistake) for each in listed.options) >= 4, "four rival lists")
        length = settings.steady("length").choice((1, 2) if ask == "flattered" else (2, 3, 3))
        require(len(listed.options[0].value) == length, "a list of no particular length")
    return given


def solve(given: Given) -> Solution:
    if not given.y:
        draws = given.draws or given.rows
        return Solution.posed(
            given, *left_out(given.rows, draws, given.trees, given.ask, given.risk)
        )
    shape = (len(given.y), len(given.predictions), len(given.samples))
    require(shape == (given.rows, given.rows, given.trees), "a full table")
    require(all(len(row) == given.trees for row in given.predictions), "a full table")
    require(0 <= given.row < given.rows, "a row that is in the table")
    out = [out_of_bag_trees(given.samples, row) for row in range(given.rows)]
    require(all(out), "an out-of-bag tree for every row")
    table = list(zip(given.predictions, out, strict=True))
    used = [[row[tree] for tree in trees] for row, trees in table]
    inside = [[p for k, p in enumerate(row) if k not in trees] or row for row, trees in table]
    others: dict[str, Table] = {"all-trees": given.predictions, "in-bag-trees": inside}
    others["one-tree"] = [each[:1] for each in used]
    values = {"out": out, "used": used, "voters": len(used[given.row])}
    solution = (_classes if given.classes else _numbers)(given, used, others, values)
    return replace(solution, work={"rows": given.rows, "trees": given.trees})


def _most(facts: list[bool]) -> bool:
    return 2 * sum(facts) > len(facts)


def _numbers(
    given: Given, used: Table, others: Mapping[str, Table], values: dict[str, Any]
) -> Solution:
    fitted, rows, y = list(map(mean, used)), given.rows, given.y
    errors = [value - fit for value, fit in zip(y, fitted, strict=True)]
    squares, own = total(error**2 for error in errors), errors[given.row]
    require(2 * errors.count(0) < rows, "predictions that are mostly off")
    row, table = given.row, given.predictions
    wrong: dict[str, Any] = {name: mean(each[row]) for name, each in others.items()}
    drawn = [table[row][t] for t, sample in enumerate(given.samples) if row in sample]
    wrong["tree-too-many"] = [mean([*used[row], extra]) for extra in drawn]
    wrong["divided-by-all"] = total(used[row]) / given.trees
    wrong["response-averaged"] = mean([*used[row], y[row]])

    def misses(rows: Iterable[int]) -> dict[str, Exact]:
        """The sum of these rows' squared errors, under each mistake."""
        found: dict[str, Exact] = defaultdict(int)
        for k in rows:
            for name, each in others.items():
                found[name] += (y[k] - mean(each[k])) ** 2
            found["errors-before-averaging"] += mean((y[k] - p) ** 2 for p in used[k])
            found["not-squared"] += abs(errors[k])
        return found

    def mses() -> Mistakes:
        found = {name: value / rows for name, value in misses(range(rows)).items()}
        return found | {"tree-too-many": list(map(after, wrong["tree-too-many"])), **divided}

    def working(r: Rounding) -> float:
        return fsum(r((float(y[k]) - r(fit)) ** 2) for k, fit in enumerate(fitted)) / rows

    def after(prediction: Exact) -> Exact:
        return (squares - own**2 + (y[row] - prediction) ** 2) / rows

    divisors = {"divided-by-trees": given.trees, "one-row-fewer": rows - 1 or 1, "not-divided": 1}
    divided = {name: squares / divisor for name, divisor in divisors.items()}
    fit = Number("prediction", fitted[row], wrong, high=max(map(max, table)))
    answer, rule = squares / rows, {fit.name: after}
    mse = Number("mse", answer, Later(mses), weight=2, room=6, working=working, follows=rule)
    values |= {"fitted": fitted, "errors": errors, "square": own**2, "rest": squares - own**2}

    def added() -> Number:
        values["moved"] = moved = mean([*used[row], given.added])
        square = (y[row] - moved) ** 2
        predictions = {
            "new-tree-as-half": (fitted[row] + given.added) / 2,
            "new-tree-only": given.added,
            "new-tree-ignored": fitted[row],
            "all-trees-for-row": mean([*table[row], given.added]),
        }
        slips = carried(predictions, after) | {
            "new-error-appended": (squares + (y[row] - given.added) ** 2) / (rows + 1),
            "old-error-kept": (squares + square) / rows,
            "one-row-only": square,
            "divided-by-trees": after(moved) * rows / (given.trees + 1),
        }
        shifted = {"mse": lambda found: found + after(moved) - answer}
        return Number("added", after(moved), slips, weight=2, room=5, follows=shifted)

    def colleague() -> list[Number]:
        mine = {name: value for name, value in misses([row]).items() if name not in others}
        adding = {("square", "rest"): lambda first, second: (first + second) / rows}
        return [
            fit,
            Number("square", own**2, mine, follows={fit.name: lambda p: (y[row] - p) ** 2}),
            Number("rest", squares - own**2, misses(k for k in range(rows) if k != row)),
            Number("mse", answer, divided, follows=adding),
        ]

    parts: Builders = {"prediction": fit, "mse": mse, "added": added}
    return Solution.posed(given, parts, values, usual=["prediction", "mse"], lines=colleague)


def _classes(
    given: Given, used: Table, others: Mapping[str, Table], values: dict[str, Any]
) -> Solution:
    require(all(2 * sum(votes) != len(votes) for votes in used), "no tied vote")
    fitted, rows = [int(bool(2 * sum(votes) > len(votes))) for votes in used], given.rows

    def failed(table: Table, rule: Callable[[list[bool]], bool] = _most) -> tuple[int, ...]:
        """The rows, from 1, on which the wrong votes are as many as the rule asks."""
        return tuple(k + 1 for k, y in enumerate(given.y) if rule([v != y for v in table[k]]))

    missed, wrong = failed(used), {name: failed(table) for name, table in others.items()}
    wrong |= {"any-tree-wrong": failed(used, any), "every-tree-wrong": failed(used, all)}
    rates = {name: ratio(len(found), rows) for name, found in wrong.items()}
    rates["right-rows"] = 1 - ratio(len(missed), rows)
    parts: list[Number | Choice] = [
        Choice.of("vote", (1, 0), fitted[given.row], fixed=True),
        Number("error-rate", ratio(len(missed), rows), rates, 3, high=1, weight=2, room=6),
    ]
    # The lists hold only rows on which some tree is wrong, since no other could be missed.
    doubtful = failed(given.predictions, any)
    key, trained = missed, wrong["all-trees"]
    if given.ask == "flattered":
        require(given.trees % 2, "no tied vote")
        key, wrong = tuple(row for row in missed if row not in trained), {"all-missed": missed}
        require(key and key != missed, "rows that the whole ensemble gets right, and others")
    likeliest = dict([(name, found) for name, found in wrong.items() if found not in ((), key)][:1])
    hub = set[int](*likeliest.values())

    def is_rival(listed: tuple[int, ...]) -> bool:
        """Whether it stands to the likeliest mistake as the key does, and so hides the key."""
        alike = (hub < {*listed}, hub > {*listed}) == (hub < {*key}, hub > {*key})
        return {*listed} == hub or (alike and 0 < 2 * len(listed) <= rows)

    every = subset_options(key, doubtful, likeliest)
    options = [each if is_rival(each.value) else replace(each, mistake=None) for each in every]
    listed = Choice(given.ask, options)
    values |= {"fitted": fitted, "missed": missed, "trained": trained, "listed": key}
    values["causes"] = {found: name for name, found in likeliest.items()}
    # Beside the error rate, a list of the rows that are missed would give it away.
    if given.ask == "flattered":
        parts.append(listed)
    return Solution.posed(given, parts, values, alone={"missed": lambda: listed})
