"""Drawing a table with a transform that folds its predictor, such as x² on values of both signs."""

from msgspec.structs import replace
from sympy import Rational

from treedrill.authoring import BaseLevel, Sample, Settings, Stream, draw_sample, require
from treedrill.authoring.samples import Screen
from treedrill.expressions.transforms import order_effect
from treedrill.problems.shared.scales import plus, transformed
from treedrill.trees.exact import mean, ranks, rounded

_DIVISORS_OF_60 = frozenset(k for k in range(1, 61) if 60 % k == 0)


def draw_folded(rng: Stream, settings: Settings[BaseLevel], rows: int) -> tuple[Sample, str]:
    """A regression table and a transform that is likely to give this case of `non-monotone`."""
    case, merged = settings.case, settings.case == "merged-values"
    if settings.data:
        # Real values may all have one sign, so the fold is put where the case needs it.
        sample = draw_sample(rng, settings, rows)
        x = sample.x
        at = {
            "decreasing": x[-1],
            "monotone-on-data": x[0],
            "merged-values": mean(rng.sample(x, 2)),
        }
        return sample, f"abs(x{plus(-at.get(case, rng.choice(x[1:-1])))})"
    if case == "decreasing" and settings.steady("reciprocal").chance(0.5):
        sample = draw_sample(
            rng, settings, rows, suits="reciprocal", allow=lambda value: value.p in _DIVISORS_OF_60
        )
        return sample, "60/x"
    monotone = case in ("decreasing", "monotone-on-data")
    sizes = sorted(rng.sample(range(monotone, 9), rows - merged))
    if monotone:
        # Only the value nearest zero is on the other side, so the signs alone do not tell.
        sign = -1 if case == "decreasing" else 1
        values = {-sign * sizes[0], *(sign * size for size in sizes[1:])}
    else:
        values = {rng.choice([-size, size]) for size in sizes}
        if merged:
            values.add(-rng.choice(sorted(values - {0})))
    sample = draw_sample(rng, settings, rows, suits="abs", allow=lambda value: value.p in values)
    # One response anywhere between the others spreads out the scores, which few rows make alike.
    y = list(sample.response.values)
    y[rng.integer(0, rows - 1)] = Rational(rng.integer(min(y).floor(), max(y).floor()))
    sample = replace(sample, response=replace(sample.response, values=tuple(y)))
    transform = rng.choice(["x^2", "x^2", "abs(x)"])
    if case == "better" or (merged and rng.chance(0.5)):
        sample = _stepping_along(sample, transform)
    return sample, transform


def draw_folded_classes(
    rng: Stream, settings: Settings[BaseLevel], rows: int, cut: int, screen: Screen
) -> tuple[Sample, str]:
    """A labeled table and a transform that breaks the order of its predictor.

    `screen` sees made-up classes in the order that the transform will give them.
    """
    # One sign for each size but one, or the fold would merge most of the values.
    signs = [rng.choice([-1, 1]) for _ in range(10)]
    signs[rng.integer(1, 9)] = 0

    def allow(value: Rational) -> bool:
        return bool(value.p * signs[abs(value.p) % 10] >= 0)

    early = None if settings.data else screen
    sample = draw_sample(
        rng, settings, rows, labelled=True, suits="abs", allow=allow, cut=cut, screen=early
    )
    shift = plus(-rounded(sample.x[rows // 2], 0)) if settings.data else ""
    transform = rng.choice([f"abs(x{shift})", f"(x{shift})^2"])
    effect = order_effect(sample.x, transformed(transform, sample.x)[1])
    require(effect == "breaks", "a transform that breaks the order")
    return sample if settings.data else _stepping_along(sample, transform), transform


def _stepping_along(sample: Sample, transform: str) -> Sample:
    """Moves responses that were drawn to step along x, so that they step along its transform."""
    places = ranks(transformed(transform, sample.x)[1])
    order = ranks([place * sample.rows + row for row, place in enumerate(places)])
    return replace(sample, response=sample.response.take(order))
