"""How mixed a node is: squared error for numbers; Gini, entropy and error rate for class counts."""

from collections.abc import Iterable, Sequence
from functools import cache, cmp_to_key, lru_cache
from typing import Literal

import sympy

from treedrill.trees.exact import Exact, as_sequence, over_common_denominator, ratio

Criterion = Literal["sse", "gini", "entropy", "error"]
Counts = Sequence[int]
_Nodes = tuple[tuple[int, ...], ...]

# The order in which sympy keeps the terms of a sum and the factors of a product.
_SYMPY_ORDER = cmp_to_key(sympy.Basic.compare)


def sse(values: Iterable[Exact | int]) -> Exact:
    """Σ (y − ȳ)², which is Σ y² − (Σ y)² / n."""
    values = as_sequence(values)
    n = len(values)
    if scaled := over_common_denominator(values):
        ys, unit = scaled
        return ratio(n * sum(y * y for y in ys) - sum(ys) ** 2, max(n, 1) * unit**2)
    return sympy.expand(sympy.Add(*(y**2 for y in values)) - sympy.Add(*values) ** 2 / n)


def gini(counts: Counts) -> Exact:
    """1 − Σ p²."""
    return weighted("gini", [counts])


def entropy(counts: Counts, log: str = "2") -> Exact:
    """−Σ p log p, to base "2" or "e". Equal entropies are the same expression."""
    return weighted("entropy", [counts], log)


def deviance(counts: Counts) -> Exact:
    """−2 Σ n ln p."""
    return _information(_canonical([counts]), 2, 1, "e")


def impurity(criterion: Criterion, counts: Counts, log: str = "2") -> Exact:
    """The Gini impurity, entropy or error rate of one node."""
    return weighted(criterion, [counts], log)


def weighted(criterion: Criterion, children_counts: Iterable[Counts], log: str = "2") -> Exact:
    """Σ (n_child / n) × impurity(child)."""
    children = _canonical(children_counts)
    if criterion == "entropy":
        return _information(children, 1, sum(map(sum, children)), log)
    return ratio(*weighted_fraction(criterion, children))


def decrease(criterion: Criterion, children_counts: Sequence[Counts], log: str = "2") -> Exact:
    """The impurity of the children's parent, less their weighted impurity."""
    parent = [sum(counts) for counts in zip(*children_counts, strict=True)]
    if criterion == "entropy":
        # sympy is slow to subtract one sum of logarithms from another.
        return _information(_canonical([parent]), 1, sum(parent), log, _canonical(children_counts))
    return impurity(criterion, parent) - weighted(criterion, children_counts)


def weighted_fraction(criterion: Criterion, children: Sequence[Counts]) -> tuple[int, int]:
    """Weighted Gini impurity or error rate, as an unreduced numerator and denominator."""
    n = sum(map(sum, children))
    if criterion == "error":
        return n - sum(map(max, children)), n
    if criterion != "gini":
        raise ValueError(f"'{criterion}' is not a criterion for class counts")
    top, bottom = n, 1
    for counts in children:
        size = sum(counts)
        top, bottom = top * size - bottom * sum(c * c for c in counts), bottom * size
    return top, bottom * n


def _canonical(children: Iterable[Counts]) -> _Nodes:
    """Counts as sorted ints without empty children: neither order nor those change a score."""
    return tuple(sorted(tuple(sorted(map(int, counts))) for counts in children if any(counts)))


@lru_cache(maxsize=8192)
def _information(children: _Nodes, top: int, bottom: int, log: str, less: _Nodes = ()) -> Exact:
    """(top / bottom) × Σ_children (n log n − Σ c log c), less the same for others, over primes."""
    if log not in ("2", "e"):
        raise ValueError(f"the base of the logarithm is '2' or 'e', not {log!r}")
    if not children:
        raise ZeroDivisionError("a node without rows has no entropy")
    weights = _prime_weights(children, less)
    constant = ratio(weights.pop(2, 0) * top, bottom) if log == "2" else 0
    terms = [
        _multiple(ratio(weight * top, bottom), _logarithm(prime, log))
        for prime, weight in weights.items()
    ]
    # Evaluating would give the same expression, several times more slowly.
    terms.sort(key=_SYMPY_ORDER)
    return sympy.Add(*([constant, *terms] if constant else terms), evaluate=False)


def weighted_entropy_text(children: Sequence[Counts], log: str) -> str:
    """The weighted entropy as text that sympy reads, without the cost of building it."""
    weights, n = _prime_weights(children), sum(map(sum, children))
    if not weights or (log == "2" and list(weights) == [2]):
        return str(ratio(weights.get(2, 0), n))
    terms = " + ".join([f"{weights[prime]}*log({prime})" for prime in sorted(weights)])
    return f"({terms.replace('+ -', '- ')})/" + (f"({n}*log(2))" if log == "2" else str(n))


def _prime_weights(children: Sequence[Counts], less: Sequence[Counts] = ()) -> dict[int, int]:
    """The w for which Σ_children (n log n − Σ c log c) − Σ_less (the same) = Σ w log prime.

    Logarithms of primes are independent over the rationals, so this form is unique.
    """
    weights: dict[int, int] = {}
    for sign, nodes in ((1, children), (-1, less)):
        for counts in nodes:
            for weight in (sum(counts), *[-count for count in counts if count]):
                for prime, power in _factors(abs(weight)):
                    weights[prime] = weights.get(prime, 0) + sign * weight * power
    return {prime: weight for prime, weight in weights.items() if weight}


def _multiple(coefficient: Exact, unit: Exact) -> Exact:
    if coefficient == 1:
        return unit
    return sympy.Mul(coefficient, *sympy.Mul.make_args(unit), evaluate=False)


@cache
def _factors(count: int) -> tuple[tuple[int, int], ...]:
    return tuple(sympy.factorint(count).items())


@cache
def _logarithm(prime: int, log: str) -> Exact:
    natural = sympy.log(prime, evaluate=False)
    if log == "e":
        return natural
    factors = [natural, sympy.Pow(_logarithm(2, "e"), -1, evaluate=False)]
    return sympy.Mul(*sorted(factors, key=_SYMPY_ORDER), evaluate=False)
