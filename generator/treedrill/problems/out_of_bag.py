"""Out-of-bag predictions and error from listed bootstrap samples, and the share left out."""

from collections.abc import Sequence
from itertools import product

from sympy import Rational, exp

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Number,
    Option,
    Rounding,
    Settings,
    Solution,
    Stream,
    clear_of_rounding,
    named,
    pick_scenario,
    require,
)
from treedrill.trees.ensembles import out_of_bag_chance, out_of_bag_trees
from treedrill.trees.exact import Exact, mean, ratio, total

Trees = Sequence[Sequence[int]]
_SPREAD = 13


class Level(BaseLevel, frozen=True):
    """`sizes`, `ensembles` and `asks` are for the case `left-out`, which has no table."""

    rows: int
    trees: int
    sizes: tuple[int, int]
    ensembles: tuple[int, ...]
    asks: tuple[str, ...]
    full_samples: bool = False


class Given(Givens, frozen=True):
    """`samples[tree]` holds row numbers from 0, and `predictions[row]` a value for each tree.

    With `classes`, 1 codes the first class and 0 the second. With no `y`, only the sizes are
    given: each of the `trees` makes `draws` draws from the `rows`.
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


def draw(rng: Stream, settings: Settings[Level]) -> Given:
    level, (scenario, _) = settings.level, pick_scenario(rng)
    words = scenario.story, scenario.noun, scenario.nouns
    if settings.case == "left-out":
        rows, ask = rng.integer(*level.sizes), settings.steady("ask").choice(level.asks)
        draws = rows if level.full_samples else rng.integer(rows // 2 + 1, rows)
        given = Given(*words, rows, rng.choice(level.ensembles), ask, draws)
        numbers = [part for part in _left_out(given).parts if isinstance(part, Number)]
        require(all(clear_of_rounding(p.answer, p.places) for p in numbers), "safe rounding")
        return given

    labelled = settings.case == "classification"
    rows, trees = level.rows + 2 * labelled, level.trees
    counts = rng.shuffled(([3, 1, 2, 1, 2] * rows)[:rows])
    unseen = [rng.sample(range(trees), count) for count in counts]
    samples = []
    for tree in range(trees):
        seen = [row for row in range(rows) if tree not in unseen[row]]
        require(rows <= 2 * len(seen) < 2 * rows, "samples that leave a few rows out")
        samples.append(tuple(sorted(seen + [rng.choice(seen) for _ in range(rows - len(seen))])))
    variable = scenario.response
    y, predictions = [], []
    for truth, *guesses in (
        [_codes(rng, trees, out) for out in unseen]
        if labelled
        else _places(rng, samples, unseen, variable.size)
    ):
        value = Rational if labelled else variable.value
        y.append(value(truth))
        predictions.append(tuple(map(value, guesses)))
    given = Given(
        *words,
        rows,
        trees,
        "missed" if labelled else "mse",
        response="" if labelled else variable.name,
        unit="" if labelled else variable.unit,
        classes=scenario.outcome.levels[:2] if labelled else (),
        y=tuple(y),
        samples=tuple(samples),
        predictions=tuple(predictions),
        row=counts.index(3) if labelled else rng.choice([r for r in range(rows) if counts[r] > 1]),
    )
    if labelled:
        require(2 <= sum(y) <= rows - 2, "rows of both classes")
        require(all(len({y[row] for row in s}) == 2 for s in samples), "both classes in a sample")
        require(1 <= len(_missed(given, _unseen(given))) <= rows / 2, "a few wrong predictions")
    return given


def _codes(rng: Stream, trees: int, out: Sequence[int]) -> list[int]:
    """A row's class, then each tree's prediction. Two out-of-bag trees never split their vote."""
    truth = rng.integer(0, 1)
    wrong = [rng.chance(0.4 if tree in out else 0.2) for tree in range(trees)]
    if len(out) == 2:
        wrong[out[0]] = wrong[out[1]]
    return [truth, *(truth ^ slip for slip in wrong)]


def _places(rng: Stream, samples: Trees, unseen: Trees, size: int) -> list[list[int]]:
    """Each row's response, then each tree's prediction: the mean of one of that tree's leaves."""
    low = rng.integer(0, max(0, size - _SPREAD))
    truths = [rng.integer(low, min(low + _SPREAD, size) - 1) for _ in unseen]
    fitted = [_leaf_means(rng, sample, truths) for sample in samples]
    table = []
    for row, (truth, out) in enumerate(zip(truths, unseen, strict=True)):
        # A row that a tree has not seen falls in a leaf of rows much like it.
        near = [sorted(set(fitted[t].values()), key=lambda m: (abs(m - truth), m))[:2] for t in out]
        tidy = [means for means in product(*near) if len(out) < 3 or sum(means) % 3 == 0]
        require(tidy, "whole means")
        guesses = dict(zip(out, rng.choice(tidy), strict=True))
        predicted = [guesses[t] if t in out else fit[row] for t, fit in enumerate(fitted)]
        table.append([truth, *predicted])
    return table


def _leaf_means(rng: Stream, sample: Sequence[int], truths: Sequence[int]) -> dict[int, int]:
    """Each sampled row's prediction. Like rows may share a leaf, if its mean is whole."""
    rows = sorted(set(sample), key=lambda row: (truths[row], row))
    means: dict[int, int] = {}
    while rows:
        pair = [truths[row] for row in sample if row in rows[:2]]
        shared = len(set(sample)) > 2 and sum(pair) % len(pair) == 0 and rng.chance(0.8)
        leaf, rows = rows[: 1 + shared], rows[1 + shared :]
        means |= dict.fromkeys(leaf, sum(pair) // len(pair) if shared else truths[leaf[0]])
    return means


def solve(given: Given) -> Solution:
    if not given.y:
        return _left_out(given)
    shape = (len(given.y), len(given.predictions), len(given.samples))
    require(shape == (given.rows, given.rows, given.trees), "a full table")
    require(all(len(row) == given.trees for row in given.predictions), "a full table")
    require(0 <= given.row < given.rows, "a row that is in the table")
    out = _unseen(given)
    require(all(out), "an out-of-bag tree for every row")
    every = [list(range(given.trees))] * given.rows
    inside = [[tree for tree in every[0] if tree not in trees] or every[0] for trees in out]
    others = {"all-trees": every, "in-bag-trees": inside, "one-tree": [t[:1] for t in out]}
    used = [[given.predictions[row][tree] for tree in trees] for row, trees in enumerate(out)]
    parts, values = (_classes if given.classes else _numbers)(given, used, others)
    values["gaps"] = [given.rows - len(set(sample)) for sample in given.samples]
    work = {"rows": given.rows, "trees": given.trees}
    # Listing the rows that are missed would give the error rate away.
    free = [part for part in parts if part.name != "missed"]
    return Solution(free, named(parts, given.ask), values | {"out": out, "used": used}, work=work)


Parts = tuple[list[Number | Choice], dict[str, object]]


def _unseen(given: Given) -> list[list[int]]:
    return [out_of_bag_trees(given.samples, row) for row in range(given.rows)]


def _means(given: Given, trees: Trees) -> list[Exact]:
    """Each row's mean prediction over the trees listed for it."""
    return [mean(row[t] for t in some) for row, some in zip(given.predictions, trees, strict=True)]


def _missed(given: Given, trees: Trees) -> tuple[int, ...]:
    """The rows, from 1, on which most of the trees listed are wrong."""
    return tuple(
        row + 1
        for row, some in enumerate(trees)
        if 2 * sum(given.predictions[row][t] != given.y[row] for t in some) > len(some)
    )


def _numbers(given: Given, used: list[list[Exact]], others: dict[str, list[list[int]]]) -> Parts:
    fitted, rows = [mean(values) for values in used], given.rows
    errors = [y - fit for y, fit in zip(given.y, fitted, strict=True)]
    squares = total(error**2 for error in errors)
    require(2 * errors.count(0) < rows, "predictions that are mostly off")
    wrong = {name: _means(given, trees) for name, trees in others.items()}
    apart = [(y - p) ** 2 for y, values in zip(given.y, used, strict=True) for p in values]
    prediction = {name: fits[given.row] for name, fits in wrong.items()}
    mse = {
        name: mean((y - fit) ** 2 for y, fit in zip(given.y, fits, strict=True))
        for name, fits in wrong.items()
    }
    mse |= {
        "errors-before-averaging": mean(apart),
        "not-divided": squares,
        "not-squared": mean(map(abs, errors)),
        "divided-by-trees": squares / given.trees,
        "one-row-fewer": squares / max(rows - 1, 1),
    }

    def working(r: Rounding) -> float:
        return (
            sum(r((float(y) - r(fit)) ** 2) for y, fit in zip(given.y, fitted, strict=True)) / rows
        )

    parts: list[Number | Choice] = [
        Number("prediction", fitted[given.row], prediction),
        Number("mse", squares / rows, mse, weight=2, room=6, working=working),
    ]
    return parts, {"fitted": fitted, "errors": errors, "mse": squares / rows}


def _classes(given: Given, used: list[list[Exact]], others: dict[str, list[list[int]]]) -> Parts:
    require(all(2 * sum(votes) != len(votes) for votes in used), "no tied vote")
    fitted = [int(bool(2 * sum(votes) > len(votes))) for votes in used]
    rows, missed = given.rows, _missed(given, _unseen(given))
    slips = [[vote != y for vote in votes] for y, votes in zip(given.y, used, strict=True)]
    wrong = {name: _missed(given, trees) for name, trees in others.items()}
    wrong["any-tree-wrong"] = tuple(row + 1 for row in range(rows) if any(slips[row]))
    wrong["every-tree-wrong"] = tuple(row + 1 for row in range(rows) if all(slips[row]))
    wrong["right-rows"] = tuple(row for row in range(1, rows + 1) if row not in missed)
    wrong["predicted-ones"] = tuple(row + 1 for row in range(rows) if fitted[row])
    sets: dict[tuple[int, ...], str | None] = {missed: None}
    for name, found in wrong.items():
        sets.setdefault(found or missed, name)
    for shift in range(1, rows):
        sets.setdefault(tuple(sorted((row + shift) % rows + 1 for row in missed)), None)
    rates = {name: ratio(len(found), rows) for name, found in wrong.items()}
    del rates["predicted-ones"]
    vote = [Option(str(code), code, code == fitted[given.row]) for code in (1, 0)]
    options = [Option(",".join(map(str, s)), s, s == missed, name) for s, name in sets.items()]
    parts: list[Number | Choice] = [
        Choice("vote", vote, fixed=True),
        Number("error-rate", ratio(len(missed), rows), rates, 3, high=1, weight=2, room=6),
        Choice("missed", options),
    ]
    return parts, {"fitted": fitted, "missed": missed, "rate": ratio(len(missed), rows)}


def _left_out(given: Given) -> Solution:
    n, draws, trees = given.rows, given.draws or given.rows, given.trees
    require(2 <= n <= 60 and 1 <= draws <= 60 and trees >= 1, "from 2 to 60 rows and draws")
    out = out_of_bag_chance(n, draws)
    wrong = {
        "in-for-out": 1 - out,
        "one-draw": 1 - ratio(1, n),
        "full-sample": out_of_bag_chance(n),
        "limit-used": exp(-1),
        "no-replacement": 1 - ratio(draws, n) if draws < n else None,
        "one-third": ratio(1, 3),
        "one-over-n": ratio(1, n),
    }
    chances = {name: chance for name, chance in wrong.items() if chance is not None}
    distinct = {name: n * (1 - chance) for name, chance in chances.items()}
    distinct["share-of-draws"] = draws * (1 - out)
    expected = {name: trees * chance for name, chance in chances.items()}

    def chance(r: Rounding) -> float:
        return r(r(1 - 1 / n, 4) ** draws, 4)

    parts = [
        Number("chance", out, chances, places=4, high=1, working=chance),
        Number(
            "distinct", n * (1 - out), distinct, high=draws, working=lambda r: n * (1 - chance(r))
        ),
        Number("trees", trees * out, expected, high=trees, working=lambda r: trees * chance(r)),
    ]
    if given.ask == "covered":
        require(trees <= 8 and n <= 15 and draws <= 15, "at most 8 trees and 15 rows")
        covered = {"never-for-some": (1 - out) ** trees, "out-of-all": out**trees}
        covered |= {"some-in-bag": 1 - out**trees, "one-sample": out}
        covered["chances-added"] = trees * out
        covered |= {name: 1 - (1 - chances[name]) ** trees for name in ("one-draw", "full-sample")}
        covered["exactly-one"] = trees * out * (1 - out) ** (trees - 1)
        parts[2] = Number(
            "covered",
            1 - (1 - out) ** trees,
            covered,
            places=4,
            high=1,
            working=lambda r: 1 - (1 - chance(r)) ** trees,
        )
    values = {"chance": out, "draws": draws, "answers": {part.name: part.answer for part in parts}}
    return Solution(parts, named(parts, given.ask), values | {"limit": exp(-ratio(draws, n))})
