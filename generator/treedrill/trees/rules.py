"""The rule on a branch, and the region that several rules leave."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from treedrill.trees.exact import Exact, compare, exact
from treedrill.trees.table import Row

Relation = Literal["<=", "<", ">=", ">", "in", "not in"]

_OPPOSITE: dict[Relation, Relation] = {
    "<=": ">",
    "<": ">=",
    ">=": "<",
    ">": "<=",
    "in": "not in",
    "not in": "in",
}
_SIGNS = {"<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,)}


@dataclass(frozen=True)
class Rule:
    """`Rule("age", "<=", 30)`, or with a tuple of levels, `Rule("car", "in", ("bus", "van"))`."""

    predictor: str
    relation: Relation
    value: Any

    def __post_init__(self) -> None:
        if self.relation not in _OPPOSITE or isinstance(self.value, str | float):
            raise ValueError(f"{self} needs a known relation, and an exact number or levels")
        value = tuple(self.value) if self.is_categorical else exact(self.value)
        object.__setattr__(self, "value", value)

    @property
    def is_categorical(self) -> bool:
        return self.relation not in _SIGNS

    def holds(self, row: Row) -> bool:
        if self.is_categorical:
            return (row[self.predictor] in self.value) == (self.relation == "in")
        return compare(row[self.predictor], self.value) in _SIGNS[self.relation]

    def opposite(self) -> "Rule":
        """The rule that holds exactly when this one does not."""
        return Rule(self.predictor, _OPPOSITE[self.relation], self.value)


@dataclass(frozen=True)
class Interval:
    """A range of a numeric predictor. None is no bound; a closed end belongs to the range."""

    low: Exact = None
    high: Exact = None
    low_closed: bool = False
    high_closed: bool = False

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        order = compare(self.low, self.high)
        return order > 0 or (order == 0 and not (self.low_closed and self.high_closed))


def interval(rules: Iterable[Rule], predictor: str) -> Interval:
    """The range that the rules leave to one numeric predictor."""
    span = Interval()
    for rule in simplified(rule for rule in rules if rule.predictor == predictor):
        closed = rule.relation in ("<=", ">=")
        if rule.relation in (">", ">="):
            span = replace(span, low=rule.value, low_closed=closed)
        else:
            span = replace(span, high=rule.value, high_closed=closed)
    return span


def simplified(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """The same region in the fewest rules: by predictor, a lower then an upper bound, or levels."""
    kept: dict[str, dict[bool, Rule]] = {}
    for rule in rules:
        sides = kept.setdefault(rule.predictor, {})
        upper = rule.relation in ("<", "<=")
        sides[upper] = _both(sides[upper], rule) if upper in sides else rule
    return tuple(sides[upper] for sides in kept.values() for upper in sorted(sides))


def _both(old: Rule, new: Rule) -> Rule:
    """One rule for two that bound a predictor on the same side, or that name its levels."""
    if not new.is_categorical:
        tied = compare(old.value, new.value) == 0
        tighter = new.relation in ("<", ">") if tied else old.holds({old.predictor: new.value})
        return new if tighter else old
    if old.relation == new.relation == "not in":
        return replace(old, value=tuple(dict.fromkeys(old.value + new.value)))
    listed, other = (old, new) if old.relation == "in" else (new, old)
    return replace(listed, value=[v for v in listed.value if other.holds({other.predictor: v})])
