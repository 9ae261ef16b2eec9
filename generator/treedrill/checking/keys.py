"""Checks one stored part: one right answer, choices that differ, and marks that go where due."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from treedrill import record
from treedrill.authoring import Choice, Number, Part
from treedrill.dealing.choices import MOST_OF_ONE_MISTAKE
from treedrill.marking import mark
from treedrill.trees.exact import approximate
from treedrill.wording.numbers import fixed, from_float


def key_faults(stored: record.Part, part: Part) -> Iterator[str]:
    if isinstance(stored, record.ChoicePart):
        yield from _choice_faults(stored, part)
    elif isinstance(stored, record.NumberPart):
        yield from _number_faults(stored)


def _choice_faults(stored: record.ChoicePart, part: Part) -> Iterator[str]:
    if len({" ".join(choice.text.split()) for choice in stored.choices}) < len(stored.choices):
        yield "two choices are the same as printed"
    marked = [c.label for c in stored.choices if mark(stored, c.label).verdict == "right"]
    if stored.select_all:
        marked = [stored.answer] if mark(stored, stored.answer).verdict == "right" else []
    if marked != [stored.answer]:
        yield "not exactly one choice is marked right"
    if any(choice.mistake and not choice.feedback for choice in stored.choices):
        yield "a named mistake has no feedback"
    shared = Counter(choice.mistake for choice in stored.choices if choice.mistake)
    # A fixed list leaves the choice stage nothing to choose.
    for mistake, count in shared.items() if not (isinstance(part, Choice) and part.fixed) else ():
        if count > MOST_OF_ONE_MISTAKE:
            yield f"{count} choices share the mistake {mistake}"
    if not isinstance(part, Number):
        return
    margin = 10.0**-part.places if part.places else 1e-9
    values = {choice.label: choice.number.value for choice in stored.choices if choice.number}
    if any(abs(a - b) <= margin for a, b in combinations(values.values(), 2)):
        yield "two choices are within the marking tolerance"
    answers = [approximate(answer) for answer in (part.answer, *part.ties)]
    right = [label for label, v in values.items() if any(abs(v - a) <= margin for a in answers)]
    if right != [stored.answer]:
        yield "not exactly one choice is right"
    for choice in stored.choices:
        shown = float(choice.text.replace("−", "-").replace(",", "").rstrip("%"))
        if abs(shown - values[choice.label]) > margin / 2 + 1e-9:
            yield f"choice {choice.label} is printed as another number"


def _number_faults(stored: record.NumberPart) -> Iterator[str]:
    def typed(number: record.Number) -> str:
        return fixed(from_float(number.value), stored.places).replace("{,}", "")

    for number in stored.accepted:
        if mark(stored, typed(number)).verdict != "right":
            yield f"the right answer {typed(number)} is not marked right"
    for mistake in stored.mistakes:
        if mark(stored, typed(mistake.number)).verdict != "wrong":
            yield f"the mistake {mistake.name} is not marked wrong"
