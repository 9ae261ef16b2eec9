"""One best answer to a question on ideas, with every choice explained."""

from treedrill.authoring import (
    BaseLevel,
    Choice,
    Givens,
    Option,
    Settings,
    Solution,
    Stream,
    require,
)
from treedrill.authoring.written import Concept, in_turn


class Given(Givens, frozen=True):
    """It holds the question's whole text, so that a record outlives the bank."""

    concept: Concept

    def marks(self) -> frozenset[str]:
        return frozenset({self.concept.mark()})


def draw(rng: Stream, settings: Settings[BaseLevel]) -> Given:
    fresh = in_turn(Concept, settings)
    require(fresh, "more questions than the bank has on this topic")
    return Given(fresh[0])


def solve(given: Given) -> Solution:
    concept = given.concept
    options = [Option("answer", {"text": concept.answer}, right=True)] + [
        Option(f"wrong-{number}", wrong, mistake=wrong.mistake)
        for number, wrong in enumerate(concept.wrong, 1)
    ]
    part = Choice("best", options)
    return Solution([part], part)
