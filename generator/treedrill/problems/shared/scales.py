"""A predictor on two scales: drawing a transform that suits it, and labelling a gap on both."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import NamedTuple

from sympy import Rational

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Option,
    Redraw,
    Rounding,
    Sample,
    Settings,
    Stream,
    draw_sample,
    require,
)
from treedrill.authoring.samples import Screen, variable_of
from treedrill.expressions.transforms import (
    ExpressionError,
    Transform,
    order_effect,
    parse_transform,
)
from treedrill.problems.shared.screening import rough_scores
from treedrill.trees.exact import Exact, approximate, compare, mean, ordered, ratio

CURVED = ("sqrt", "square", "cube", "exponential", "log")
INCREASING = ("affine", *CURVED)
SQUARES = frozenset(k * k for k in range(1, 10))
POWERS_OF_TWO = frozenset(2**k for k in range(7))
# The label of a `Gap` that each mistake reports in place of the new midpoint.
LABELS = {"": "new", "midpoint-mapped": "mapped", "old-threshold-kept": "old"}


class _Form(NamedTuple):
    """A transform, with `{}` for its argument, and the arguments that keep it hand-sized."""

    pattern: str
    low: int
    high: int


_FORMS = {
    "affine": [_Form("2*{} + 5", -(10**9), 10**9), _Form("10*{} - 3", -(10**9), 10**9)],
    "sqrt": [_Form("sqrt({})", 1, 1000)],
    "square": [_Form("{}^2", 1, 30)],
    "cube": [_Form("{}^3", 1, 12)],
    "exponential": [_Form("2^{}", 0, 10), _Form("3^{}", 0, 7)],
    "log": [_Form("ln({})", 1, 10**9)],
}


class Rescaled(NamedTuple):
    """`meaning` says what the new variable is, if it is a change of units."""

    sample: Sample
    transform: str
    meaning: str = ""


@dataclass(frozen=True)
class Gap:
    """The gap between two values of x, and its three labels under the transform g."""

    below: Exact
    above: Exact
    g: Transform

    @cached_property
    def old(self) -> Exact:
        """The midpoint on the x scale."""
        return mean((self.below, self.above))

    @cached_property
    def ends(self) -> tuple[Exact, Exact]:
        """The gap on the z scale."""
        return self.g(self.below), self.g(self.above)

    @cached_property
    def new(self) -> Exact:
        """The midpoint on the z scale."""
        return mean(self.ends)

    @cached_property
    def mapped(self) -> Exact:
        """g of the midpoint on the x scale."""
        return self.g(self.old)

    @property
    def decimals(self) -> int:
        """Enough to tell two cuts of this gap apart on the x scale."""
        return 2 if self.above - self.below >= 1 else 4

    @cached_property
    def unmapped(self) -> Exact:
        """The x at which g reaches the midpoint on the z scale, rounded to `decimals`."""
        unit, target = 10**self.decimals, approximate(self.new)
        low, high = int(self.below * unit), int(self.above * unit)
        x0, z0, x1, z1 = map(approximate, (self.above, self.ends[1], self.old, self.mapped))
        # A bisection that cuts where the secant points, since each exact value of g is costly.
        while low < high:
            guess = x1 + (target - z1) * (x1 - x0) / ((z1 - z0) or 1)
            step = min(max(int(guess * unit), low), high - 1)
            z = self.g(ratio(2 * step + 1, 2 * unit))
            low, high = (step + 1, high) if compare(z, self.new) < 0 else (low, step)
            x0, z0, x1, z1 = x1, z1, (step + 0.5) / unit, approximate(z)
        return ratio(low, unit)

    def undone(self, z: Exact | float) -> float:
        """The x at which g reaches a value next to `new`. So near, g is as good as straight."""
        x, step = self.unmapped, ratio(1, 10**self.decimals)
        here, there = approximate(self.g(x)), approximate(self.g(x + step))
        return float(x) + float(step) * (float(z) - here) / (there - here)

    def new_working(self, r: Rounding) -> float:
        return (r(self.g(self.below)) + r(self.g(self.above))) / 2

    @property
    def cuts_differ(self) -> bool:
        """Whether marking can tell where on the x scale each of the two midpoints cuts."""
        return bool(abs(self.unmapped - self.old) > ratio(2, 10**self.decimals))

    @property
    def labels_differ(self) -> bool:
        """Whether marking can tell g(midpoint) from the midpoint of g."""
        return abs(approximate(self.new) - approximate(self.mapped)) > 3 * 10.0 ** -places(self.g)


def places(g: Transform) -> int:
    """Roots and logarithms squeeze the thresholds together, so they need a third decimal."""
    return 3 if g.formula.operation in ("sqrt", "cbrt", "ln", "log", "log2", "log10") else 2


def transformed(
    text: str, values: Sequence[Exact], symbol: str = "x"
) -> tuple[Transform, list[Exact]]:
    try:
        g = parse_transform(text, symbol)
        return g, [g(value) for value in values]
    except ExpressionError as error:
        raise Redraw(f"a transform that can be worked out ({error})") from None


def increasing(text: str, x: Sequence[Exact]) -> Transform:
    g, z = transformed(text, x)
    require(order_effect(x, z) == "keeps", "a transform that keeps the order of its values")
    return g


def draw_rescaled(
    rng: Stream,
    settings: Settings[BaseLevel],
    family: str,
    rows: int,
    *,
    whole: bool = False,
    tied: int = 0,
    cut: int | None = None,
    labelled: bool = False,
    screen: Screen | None = None,
) -> Rescaled:
    """A table and an increasing transform that suits it. With `whole`, made-up z are whole."""
    form = rng.choice(_FORMS[family])
    tidy = {"sqrt": SQUARES, "log": POWERS_OF_TWO}.get(family) if whole else None
    domain = tidy or range(form.low, form.high + 1)
    sample = draw_sample(
        rng,
        settings,
        rows,
        tied=tied,
        cut=cut,
        labelled=labelled,
        suits=family,
        allow=lambda value: value.q == 1 and value.p in domain,
        screen=screen,
    )
    if settings.data and family != "affine":
        return Rescaled(sample, _fitted(form, sample.x))
    variable = variable_of(sample)
    if family == "affine" and variable and variable.conversions:
        conversion = rng.choice(variable.conversions)
        return Rescaled(sample, conversion.expression, conversion.name)
    return Rescaled(sample, "log2(x)" if tidy is POWERS_OF_TWO else form.pattern.format("x"))


def best_gap(sample: Sample, transform: str) -> Gap:
    """The gap of a best split, found in floats."""
    scores = rough_scores(sample.x, sample.y)
    below, above = ordered(set(sample.x))[scores.index(min(scores)) :][:2]
    return Gap(below, above, transformed(transform, [])[0])


def _fitted(form: _Form, x: Sequence[Rational]) -> str:
    """Real values may be of any size or sign, so they are scaled and shifted to suit the form."""
    low, spread = min(x), max(x) - min(x)
    factor = Rational(1)
    while spread * factor < 2:
        factor *= 10
    units = (lead * 10**k for k in count() for lead in (1, 2, 5))
    factor /= next(unit for unit in units if spread * factor / unit < form.high - form.low - 1)
    argument = "x" if factor == 1 else f"{factor}*x" if factor.q == 1 else f"x/{1 / factor}"
    # Far from zero a curve is nearly straight, and there would be nothing to see.
    if low * factor < form.low or (low + spread) * factor > form.high or low > 2 * spread:
        argument += plus(form.low - (low * factor).floor())
    bare = argument == "x" or "({})" in form.pattern
    return form.pattern.format(argument if bare else f"({argument})")


def plus(value: Exact | int) -> str:
    """A last term of an expression: ` + 3`, ` - 2.5`, or nothing for 0."""
    size = Decimal(abs(value.numerator)) / value.denominator
    return f" {'+' if value > 0 else '-'} {size:f}" if value else ""


def listing(
    name: str,
    sets: Iterable[tuple[str, Sequence[Gap]]],
    labels: Mapping[str, str] = LABELS,
    crossed: Container[int] = (0, 1),
) -> Choice:
    """Lists of thresholds: sets of gaps, each named by its mistakes joined by "+".

    The right one comes first, named by "". The `crossed` sets also come under each wrong label,
    so that the key is not the center. Records hold ids made from a set's place: add new ones last.
    """
    options = []
    for index, (fault, gaps) in enumerate(sets):
        for slip, label in labels.items() if index in crossed else [("", labels[""])]:
            faults = [mistake for mistake in (*fault.split("+"), slip) if mistake]
            value = list(dict.fromkeys(getattr(gap, label) for gap in gaps)), faults
            options.append(Option(f"{label}-{index}", value, not faults, next(iter(faults), None)))
    return Choice(name, options, conventions=["midpoints"])


def believable(value: Callable[[], Exact], answer: Exact) -> Exact | None:
    """A mistake's value, unless it is undefined or so far off that no student would hand it in."""
    try:
        found = value()
    except ExpressionError:
        return None
    return found if 0 <= approximate(found) <= 40 * approximate(answer) + 100 else None
