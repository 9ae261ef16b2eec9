"""Exact real numbers: their order, their rounding and their means.

Values are sympy expressions. Arithmetic on them is slow and `<` cannot settle a tie of
logarithms, so rationals are worked as integers and the rest as floats or, if close, as intervals.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cmp_to_key, lru_cache, reduce
from itertools import pairwise
from operator import mul
from typing import Any, TypeAlias

import sympy
from mpmath import mpf
from mpmath.ctx_iv import MPIntervalContext

Exact: TypeAlias = sympy.Expr

# Floats from `approximate` that differ by less than this share prove nothing about order.
_CLOSE = 1e-9
# Nor do floats this near to zero, which have lost their digits.
_TINY = 1e-300
# Interval precisions in bits. The last is far beyond the digits that any input may have.
_PRECISIONS = (128, 8192)
_MOST_DENOMINATOR_BITS = 1024


class Power(sympy.Function):  # type: ignore[misc]
    """A positive base to any power, left as it is: sympy can take minutes over 12^0.3333333."""

    is_positive = True

    def _eval_evalf(self, precision: int) -> Exact:
        # The quick interval will do unless the base or the exponent loses digits.
        for bits in _PRECISIONS:
            interval = _enclose(self, bits + precision)
            if interval.delta * 2**precision < interval.a:
                break
        return sympy.Float(mpf(interval.a, prec=precision), precision=precision)

    def _sympystr(self, printer: Any) -> str:
        base, exponent = (printer.doprint(argument) for argument in self.args)
        return f"(({base})**({exponent}))"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        written = printer.doprint(sympy.Pow(*self.args, evaluate=False))
        return rf"\left({written}\right)^{{{exp}}}" if exp else str(written)


@dataclass(frozen=True)
class Scaled(Sequence[Exact]):
    """Rationals as integers over one denominator. A sympy number is made only when one is read."""

    numerators: list[int]
    denominator: int

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, at: Any) -> Exact:
        if isinstance(at, slice):
            return Scaled(self.numerators[at], self.denominator)
        return ratio(self.numerators[at], self.denominator)

    def __iter__(self) -> Iterator[Exact]:
        made = {top: ratio(top, self.denominator) for top in set(self.numerators)}
        return map(made.__getitem__, self.numerators)


@dataclass(frozen=True)
class Keyed(Sequence[Exact]):
    """Values that are ordered, and tied, as their integer keys are. Each is made when read."""

    keys: list[int]
    value: Callable[[int], Exact]

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, at: Any) -> Exact:
        if isinstance(at, slice):
            return Keyed(self.keys[at], self.value)
        return self.value(self.keys[at])


def as_sequence(values: Iterable[Any]) -> Sequence[Any]:
    return values if type(values) is Scaled else list(values)


def picked(values: Sequence[Any], rows: Iterable[int]) -> Sequence[Any]:
    """The values in those rows."""
    if type(values) is Scaled:
        return Scaled([values.numerators[row] for row in rows], values.denominator)
    if type(values) is Keyed:
        return Keyed([values.keys[row] for row in rows], values.value)
    return [values[row] for row in rows]


def exact(value: Exact | int) -> Exact:
    """The value as a sympy number."""
    return ratio(value, 1) if isinstance(value, int) else value


@lru_cache(maxsize=8192, typed=True)
def ratio(numerator: int, denominator: int) -> Exact:
    """The rational numerator / denominator; unlike sympy's, it raises on a zero denominator."""
    if denominator == 0:
        raise ZeroDivisionError(f"{numerator}/0")
    # sympy's own reduction is several times slower.
    common = math.gcd(numerator, denominator) * (1 if denominator > 0 else -1)
    return sympy.Rational.from_coprime_ints(int(numerator // common), int(denominator // common))


def over_common_denominator(values: Iterable[Exact | int]) -> tuple[list[int], int] | None:
    """The values' numerators over their least common denominator.

    None if one is irrational, or if that denominator is unwieldy, as for a long column of 1/x.
    """
    if type(values) is Scaled:
        return values.numerators, values.denominator
    tops, bottoms, common = [], [], 1
    for value in values:
        if isinstance(value, int):
            top, bottom = value, 1
        elif isinstance(value, sympy.Rational):
            top, bottom = value.p, value.q
        else:
            return None
        if common % bottom:
            common = math.lcm(common, bottom)
            if common.bit_length() > _MOST_DENOMINATOR_BITS:
                return None
        tops.append(top)
        bottoms.append(bottom)
    if common > 1:
        tops = [top * (common // bottom) for top, bottom in zip(tops, bottoms, strict=True)]
    return tops, common


def approximate(value: Exact | int) -> float:
    """The value as a float, to about twelve significant digits or better."""
    if isinstance(value, int):
        return float(value)
    near: float = value.p / value.q if value.is_Rational else _approximate_irrational(value)
    return near


@lru_cache(maxsize=16384)
def _approximate_irrational(value: Exact) -> float:
    parts = [approximate(argument) for argument in value.args]
    if value.is_Mul:
        return math.prod(parts)
    # Floats lose digits in a sum that nearly cancels, a huge power, and a logarithm near zero.
    if value.is_Add and abs(total := math.fsum(parts)) > 1e-3 * max(map(abs, parts)):
        return total
    if isinstance(value, sympy.Pow | Power) and parts[0] > 0 and abs(parts[1]) < 300:
        return math.pow(*parts)
    if isinstance(value, sympy.log) and parts[0] > 0 and abs(parts[0] - 1) > 1e-2:
        return math.log(parts[0])
    if isinstance(value, sympy.exp):
        return math.exp(parts[0])
    for bits in _PRECISIONS:
        interval = _enclose(value, bits)
        low, high = float(interval.a), float(interval.b)
        if math.isclose(low, high, rel_tol=1e-15):
            break
    return float(low + high) / 2 + 0.0


@cache
def _intervals(bits: int) -> Any:
    context = MPIntervalContext()
    context.prec = bits
    return context


def _enclose(value: Exact, bits: int) -> Any:
    """An interval that is sure to hold the value."""
    intervals = _intervals(bits)
    if value.is_Rational:
        return intervals.mpf(value.p) / value.q
    if value in (sympy.E, sympy.pi):
        return +(intervals.e if value is sympy.E else intervals.pi)
    parts = [_enclose(argument, bits) for argument in value.args]
    if value.is_Add:
        return sum(parts)
    if value.is_Mul:
        return reduce(mul, parts)
    if isinstance(value, sympy.Pow | Power):
        if value.args[1].is_Integer:
            return parts[0] ** int(value.args[1])
        # The base is positive, but a coarse interval around it may reach below zero.
        return intervals.exp(parts[1] * intervals.ln(abs(parts[0])))
    if isinstance(value, sympy.log):
        return intervals.ln(abs(parts[0]))
    if isinstance(value, sympy.exp):
        return intervals.exp(parts[0])
    if isinstance(value, sympy.Abs):
        return abs(parts[0])
    raise TypeError(f"{value!r} is not an exact real number")


def compare(a: Exact | int, b: Exact | int) -> int:
    """−1, 0 or 1 as a is below, equal to or above b.

    An order is always proved. Irrationals written in different forms, such as ln 6 and
    ln 2 + ln 3, are equal when they agree to more than 2,000 digits.
    """
    a, b = exact(a), exact(b)
    if a.is_Rational and b.is_Rational:
        difference: int = a.p * b.q - b.p * a.q
        return (difference > 0) - (difference < 0)
    if a == b:
        return 0
    first, second = approximate(a), approximate(b)
    if not math.isclose(first, second, rel_tol=_CLOSE, abs_tol=_TINY):
        return 1 if first > second else -1
    for bits in _PRECISIONS:
        gap = _enclose(a, bits) - _enclose(b, bits)
        if 0 not in gap:
            return 1 if gap.a > 0 else -1
    return 0


@lru_cache(maxsize=1024)
def natural_log(value: Exact) -> Exact:
    """Of a positive value, left as it is written: sympy would spend long on simplifying it."""
    if compare(value, 1) == 0:
        return sympy.S.Zero
    if value is sympy.E or isinstance(value, sympy.exp):
        return value.as_base_exp()[1]
    if value.is_Rational and value.p == 1:
        return -sympy.log(value.q, evaluate=False)
    return sympy.log(value, evaluate=False)


def rounded(value: Exact | int, places: int) -> Exact:
    """The rational nearest the value with that many decimals; a half goes away from zero."""
    return ratio(rounded_units(value, places) * 10 ** max(-places, 0), 10 ** max(places, 0))


def rounded_units(value: Exact | int, places: int) -> int:
    """The same, counted in units of its last place."""
    value = exact(value)
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    if value.is_Rational:
        top, bottom = value.p, value.q
    else:
        estimate = approximate(value)
        scaled = abs(estimate) * 10**places
        if abs(scaled % 1 - 0.5) <= _CLOSE * scaled:
            units = _nearest_units(value, up, down)
            return units if estimate > 0 else -units
        top, bottom = estimate.as_integer_ratio()
    units = int((2 * abs(top) * up + bottom * down) // (2 * bottom * down))
    return units if top > 0 else -units


def _nearest_units(value: Exact, up: int, down: int) -> int:
    """The whole number nearest |value| × up / down, where a float is too coarse to tell."""
    for bits in _PRECISIONS:
        shifted = abs(_enclose(value, bits)) * up / down + 0.5
        if shifted.delta < 1 and int(shifted.a) == int(shifted.b):
            break
    # The end farther from zero, so that a half in disguise also goes that way.
    return int(shifted.b)


def total(values: Iterable[Exact | int]) -> Exact:
    """Σ values."""
    values = as_sequence(values)
    if scaled := over_common_denominator(values):
        return ratio(sum(scaled[0]), scaled[1])
    return sympy.Add(*values)


def mean(values: Iterable[Exact | int]) -> Exact:
    """Σ values / n."""
    values = as_sequence(values)
    if scaled := over_common_denominator(values):
        return ratio(sum(scaled[0]), scaled[1] * len(values))
    return sympy.Add(*values) / len(values)


def ranks(values: Sequence[Exact | int]) -> list[int]:
    """Each value's place among the distinct values, from 0; equal values share a place."""
    values = values.keys if type(values) is Keyed else values
    if scaled := over_common_denominator(values):
        place = {value: k for k, value in enumerate(sorted(set(scaled[0])))}
        return [place[value] for value in scaled[0]]
    estimates = {value: approximate(value) for value in dict.fromkeys(values)}

    def order(a: Exact, b: Exact) -> int:
        if math.isclose(estimates[a], estimates[b], rel_tol=_CLOSE, abs_tol=_TINY):
            return compare(a, b)
        return 1 if estimates[a] > estimates[b] else -1

    # Floats do nearly all the sorting, so that the exact pass takes linear time.
    rising = sorted(sorted(estimates, key=estimates.__getitem__), key=cmp_to_key(order))
    place = {rising[0]: 0}
    for before, value in pairwise(rising):
        place[value] = place[before] + order(value, before)
    return [place[value] for value in values]


def sort_keys(values: Sequence[Exact | int]) -> list[int]:
    """Integers that are ordered, and tied, as the values are."""
    if type(values) is Keyed:
        return values.keys
    scaled = over_common_denominator(values)
    return scaled[0] if scaled else ranks(values)


def ordered(values: Iterable[Exact | int]) -> list[Exact]:
    """The values in rising order, repeats kept."""
    values = list(values)
    places = ranks(values)
    return [exact(values[i]) for i in sorted(range(len(values)), key=places.__getitem__)]


def lowest(values: Iterable[Exact | int]) -> list[int]:
    """The positions of the smallest value: several if it is tied."""
    return _extreme(list(values), min)


def highest(values: Iterable[Exact | int]) -> list[int]:
    """The positions of the largest value: several if it is tied."""
    return _extreme(list(values), max)


def _extreme(values: list[Exact | int], pick: Callable[..., Any]) -> list[int]:
    estimates = list(map(approximate, values))
    edge = pick(estimates, default=0)
    margin = _CLOSE * abs(edge) + _TINY
    close = [i for i, estimate in enumerate(estimates) if abs(estimate - edge) <= margin]
    if len(close) == 1:
        return close
    places = ranks([values[i] for i in close])
    winner = pick(places, default=0)
    return [i for i, place in zip(close, places, strict=True) if place == winner]
