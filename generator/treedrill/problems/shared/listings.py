"""A tree as R's `tree` package lists it, and numbers as R sets them in a column."""

from collections.abc import Sequence
from math import floor, log, log10

from sympy import Rational

from treedrill.authoring import Data, Stream, require
from treedrill.authoring.scenarios import Scenario
from treedrill.problems.shared.fitted import Fitted, draw_counts, draw_shape
from treedrill.trees.exact import approximate, exact, ratio, rounded
from treedrill.trees.tree import Path


class Line(Data, frozen=True):
    """Node k's children are 2k and 2k + 1. It has a `mean`, or else class `counts`."""

    number: int
    split: str
    rows: int
    deviance: Rational
    mean: Rational = Rational(0)
    counts: tuple[int, ...] = ()


def significant(value: Rational, digits: int) -> Rational:
    if not value:
        return value
    unit = exact(10) ** (floor(log10(abs(approximate(value)))) + 1 - digits)
    return rounded(value / unit, 0) * unit


def r_column(values: Sequence[Rational], digits: int) -> list[str]:
    """With the fewest decimals that show each value to `digits` figures, and equally wide."""
    scale = [significant(value, digits).q for value in values]
    places = next(k for k in range(99) if all(10**k % q == 0 for q in scale))
    texts = [f"{approximate(value):.{places}f}" for value in values]
    return [text.rjust(max(map(len, texts))) for text in texts]


def draw_listing(rng: Stream, scenario: Scenario, leaves: int, labelled: bool) -> tuple[Line, ...]:
    """Each node's figures follow from its leaves', and are rounded to four figures as R's are."""
    shape = draw_shape(rng, leaves)
    if labelled:
        rows = rng.choice([100, 125, 200] if leaves < 5 else [200, 250])
        first = rng.integer(rows * 35 // 100, rows * 65 // 100)
        nodes = _classes(draw_counts(rng, shape, (first, rows - first), tidy=False), ())
    else:
        pairs = rng.composition(5 * rng.integer(2 * leaves, 3 * leaves), leaves, 6)
        nodes = _responses(rng, scenario, shape, pairs)
    for path in shape:
        require(nodes[path].deviance >= 10, "deviances with at most two decimals")
        if shape[path] > 1:
            drop = nodes[path].deviance - nodes[*path, 0].deviance - nodes[*path, 1].deviance
            require(90 * drop > nodes[()].deviance, "splits that R's default mindev allows")
    # The first class in R's order need not be the event whose trend the scenario gives.
    event = sorted(scenario.outcome.levels[:2]).index(scenario.outcome.levels[0])

    def level(node: Line) -> float:
        return node.counts[event] / node.rows if labelled else approximate(node.mean)

    def listed(path: Path, number: int, split: str, spans: dict[str, range]) -> list[Line]:
        node = nodes[path]
        figures = significant(node.deviance, 4), significant(node.mean, 4), node.counts
        lines = [Line(number, split, node.rows, *figures)]
        require(not labelled or 2 * node.counts[0] != node.rows, "a larger class in every node")
        if shape[path] == 1:
            return lines
        variable = rng.choice(scenario.predictors)
        span = spans.get(variable.name, range(variable.size))
        require(len(span) > 2, "room for another threshold")
        cut = span[rng.integer(len(span) // 3, 2 * len(span) // 3)]
        threshold = approximate(variable.value(cut) - variable.step / 2)
        sides = ("<", range(span.start, cut)), (">", range(cut, span.stop))
        children = sorted([(*path, 0), (*path, 1)], key=lambda p: variable.trend * level(nodes[p]))
        for k, (child, (sign, part)) in enumerate(zip(children, sides, strict=True)):
            text = f"{r_name(variable.name)} {sign} {threshold:g}"
            lines += listed(child, 2 * number + k, text, spans | {variable.name: part})
        return lines

    return tuple(listed((), 1, "root", {}))


def r_name(name: str) -> str:
    return "_".join(word for word in name.split() if word not in ("a", "the"))


def _classes(node: Fitted, path: Path) -> dict[Path, Line]:
    rows = sum(node.counts)
    deviance = -2 * sum(count * log(count / rows) for count in node.counts)
    lines = {path: Line(0, "", rows, ratio(round(deviance * 10**6), 10**6), counts=node.counts)}
    for k, child in enumerate(node.children):
        lines |= _classes(child, (*path, k))
    return lines


def _responses(
    rng: Stream, scenario: Scenario, shape: dict[Path, int], pairs: list[int]
) -> dict[Path, Line]:
    """Leaves of twice `pairs` rows. A parent's deviance is its children's plus n₀n₁(ȳ₀ − ȳ₁)²/n."""
    low, high = int(10 * scenario.response.low), int(10 * scenario.response.high)
    width, lines = high - low, {}

    def build(path: Path, tenths: int) -> Line:
        if shape[path] == 1:
            rows = 2 * pairs.pop()
            inside = min(max(tenths, low + width // 10), high - width // 10)
            deviance = ratio(rows * width**2 * rng.integer(30, 80) // 100_000, 10)
            lines[path] = Line(0, "", rows, deviance, ratio(inside, 10))
        else:
            gap = width * rng.integer(10, 16) // (100 + 15 * len(path))
            a, b = build((*path, 0), tenths - gap), build((*path, 1), tenths + gap)
            rows = a.rows + b.rows
            between = (a.mean - b.mean) ** 2 * ratio(a.rows * b.rows, rows)
            mean = (a.rows * a.mean + b.rows * b.mean) / rows
            lines[path] = Line(0, "", rows, a.deviance + b.deviance + between, mean)
        return lines[path]

    build((), (low + high) // 2)
    return lines
