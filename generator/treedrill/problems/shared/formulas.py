"""A Boolean formula in three inputs, its tree, and the formulas with which it is confused."""

import operator
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from msgspec.structs import replace

from treedrill.authoring import Data
from treedrill.trees.rules import Rule
from treedrill.trees.tree import Tree, branch, leaf

NAMES = "PQR"
INPUTS = list(product((1, 0), repeat=len(NAMES)))
Connective = Literal["and", "or", "xor"]
_CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_SWAPPED: dict[Connective, Connective] = {"and": "or", "or": "and"}


class Formula(Data, frozen=True):
    """(first `inner` second) `outer` third. `order` holds their places, and 1 marks a negation."""

    order: tuple[int, int, int]
    negated: tuple[int, int, int]
    inner: Connective
    outer: Literal["and", "or"]

    def value(self, inputs: Sequence[int]) -> int:
        a, b, c = (inputs[k] ^ flag for k, flag in zip(self.order, self.negated, strict=True))
        return int(_CONNECTIVES[self.outer](_CONNECTIVES[self.inner](a, b), c))

    @property
    def truth_table(self) -> str:
        return "".join(str(self.value(inputs)) for inputs in INPUTS)

    def differences(self, other: "Formula") -> list[tuple[int, ...]]:
        return [inputs for inputs in INPUTS if self.value(inputs) != other.value(inputs)]

    def tree(self, tests: Sequence[int]) -> Tree:
        """The tree that tests the inputs in this order, but for those that no longer matter."""

        def built(known: dict[int, int]) -> Tree:
            if len(known) == len(tests):
                return leaf("true" if self.value([known[k] for k in sorted(known)]) else "false")
            k = tests[len(known)]
            yes, no = built(known | {k: 1}), built(known | {k: 0})
            return yes if yes == no else branch(Rule(NAMES[k], "in", ("true",)), yes, no)

        return built({})

    def confusions(self) -> Iterator[tuple["Formula", str | None]]:
        """Itself and seven others, each with its mistake. All eight have the same seven others."""
        first, second, third = self.negated
        for inner, outer, negation in product((0, 1), repeat=3):
            other = replace(self, negated=(first, second, third ^ negation))
            if inner and self.inner == "xor":
                other = replace(other, negated=(1 - first, *other.negated[1:]))
            elif inner:
                other = replace(other, inner=_SWAPPED[self.inner])
            if outer:
                other = replace(other, outer=_SWAPPED[self.outer])
            names = ("negation" if negation else None, "outer", "inner", "both")
            name = names[2 * inner + outer]
            yield other, name and f"{name}-misread"
