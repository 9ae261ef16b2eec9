"""A tree as R's `tree` package lists it, and numbers as R sets them in a column."""

from collections.abc import Iterator, Sequence
from math import floor, log10

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import Data, Stream, require
from treedrill.authoring.scenarios import Scenario
from treedrill.problems.shared.fitted import DEEPEST
from treedrill.problems.shared.hidden import (
    Fit,
    class_deviance,
    draw_hidden,
    grow,
    leaves_of,
    response_unit,
    sse,
)
from treedrill.trees.exact import approximate, ratio, rounded


class Line(Data, frozen=True):
    """Node k's children are 2k and 2k + 1. It has a `mean`, or else class `counts`."""

    number: int
    split: str
    rows: int
    deviance: Rational
    mean: Rational = Rational(0)
    counts: tuple[int, ...] = ()

    @property
    def errors(self) -> int:
        return min(self.counts)


def significant(value: Rational, digits: int) -> Rational:
    if not value:
        return value
    return rounded(value, digits - 1 - floor(log10(abs(approximate(value)))))


def r_column(values: Sequence[Rational], digits: int) -> list[str]:
    """With the fewest decimals that show each value to `digits` figures, and equally wide."""
    scale = [significant(value, digits).q for value in values]
    places = next(k for k in range(99) if all(10**k % q == 0 for q in scale))
    texts = [f"{approximate(value):.{places}f}" for value in values]
    return [text.rjust(max(map(len, texts))) for text in texts]


def draw_listing(rng: Stream, leaves: int, labelled: bool) -> tuple[tuple[Line, ...], Scenario]:
    """What `tree` prints for hidden data, with a `mindev` that stops it at so many leaves."""
    rows = rng.choice([100, 125, 200] if leaves < 5 else [200, 250])
    events = rng.integer(rows * 35 // 100, rows * 65 // 100) if labelled else None
    data = draw_hidden(rng, rows, events, effects=6, noise=1.6 if labelled else 1)
    fit, scenario = grow(data, leaves=leaves, depth=DEEPEST, deviance=labelled), data.scenario
    ends = leaves_of(fit)
    require(len(ends) == leaves, "a tree of the size asked for")
    splits = fit.splits()
    require(not any(node.tied for node in splits), "one best split at every node")
    require(all(map(data.follows_trend, splits)), "splits that suit the story")
    left = (grow(data, end.rows, leaves=2, deviance=labelled).gain for end in ends)
    least = min(node.gain for node in splits)
    require(all(gain < 0.99 * least for gain in left), "a tree at which some mindev stops")
    low, unit = approximate(scenario.response.low), response_unit(scenario)
    # The first class in R's order need not be the event.
    event_first = scenario.outcome.levels[0] < scenario.outcome.levels[1]

    def listed(node: Fit, number: int, split: str) -> Iterator[Line]:
        if labelled:
            require(2 * node.total != node.n, "a larger class in every node")
            counts = node.counts[:: 1 if event_first else -1]
            line = Line(number, split, node.n, _printed(class_deviance(node.n, node.total)))
            yield replace(line, counts=counts)
        else:
            mean = low + unit * node.total / node.n
            yield Line(number, split, node.n, _printed(unit**2 * sse(data, node)), _printed(mean))
        if node.children:
            (variable, threshold), (a, b) = data.cut(node), node.children
            at = approximate(threshold)
            yield from listed(a, 2 * number, f"{r_name(variable.name)} < {at:g}")
            yield from listed(b, 2 * number + 1, f"{r_name(variable.name)} > {at:g}")

    lines = tuple(listed(fit, 1, "root"))
    require(all(100 % line.deviance.q == 0 for line in lines), "deviances with two decimals")
    return lines, scenario


def _printed(value: float) -> Rational:
    return significant(ratio(round(value * 10**9), 10**9), 4)


def r_name(name: str) -> str:
    return "_".join(word for word in name.split() if word not in ("a", "the"))
