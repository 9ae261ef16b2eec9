"""Follow-through: whether an answer is right, given the student's own earlier wrong ones."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product

from msgspec.structs import replace

from treedrill import record
from treedrill.marking.rule import around, in_percent, mark
from treedrill.marking.typed import Unreadable, read_expression, read_number

Marked = record.ChoicePart | record.NumberPart
# A part, and what the student typed for it.
Given = tuple[Marked, str]


def followed(part: Marked, typed: str, earlier: Mapping[str, Given]) -> list[Marked]:
    """The wrongly answered parts, among those named in `earlier`, from which `typed` follows."""
    for follow in part.follows:
        given = [earlier[name] for name in follow.after if name in earlier]
        verdicts = [mark(*each).verdict for each in given]
        if len(given) < len(follow.after) or not {"wrong"} <= set(verdicts) <= {"wrong", "right"}:
            continue
        keys = (
            _by_formula(part, follow, given) if follow.formula else _by_table(part, follow, given)
        )
        if any(mark(key, typed).verdict == "right" for key in keys):
            return [
                each for (each, _), said in zip(given, verdicts, strict=True) if said == "wrong"
            ]
    return []


def _by_table(part: Marked, follow: record.Follow, given: Sequence[Given]) -> Iterator[Marked]:
    source, typed = given[0]
    for case in follow.cases:
        if mark(_keyed(source, case.earlier), typed).verdict == "right":
            yield _keyed(part, case.answer)


def _keyed(part: Marked, answer: record.Number | str) -> Marked:
    """The part with another key. The record has no working for it, so rounding may cost a unit."""
    if isinstance(part, record.ChoicePart):
        return replace(part, answer=answer)
    assert isinstance(answer, record.Number)
    rounded = around(answer, replace(part, tolerance=0))
    drift = float(rounded.high - rounded.low)
    return replace(part, accepted=[answer], mistakes=[], tolerance=max(part.tolerance, drift))


def _by_formula(part: Marked, follow: record.Follow, given: Sequence[Given]) -> Iterator[Marked]:
    assert isinstance(part, record.NumberPart)
    for readings in product(*(_spans(*each) for each in given)):
        try:
            values = [_value(follow, corner) for corner in product(*readings)]
        except Unreadable:
            continue
        middle, spread = (max(values) + min(values)) / 2, (max(values) - min(values)) / 2
        rounding = max(part.tolerance, 0.5 * 10.0**-part.places if part.places else 0)
        number = record.Number(str(middle), float(middle))
        yield replace(part, accepted=[number], mistakes=[], tolerance=float(spread) + rounding)


def _spans(part: Marked, typed: str) -> list[tuple[Fraction, ...]]:
    """For each reading of an earlier answer, the ends of what may have been rounded to it."""
    assert isinstance(part, record.NumberPart)
    if mark(part, typed).verdict == "right":
        bounds = (around(number, part) for number in part.accepted)
        return [(interval.low, interval.high) for interval in bounds]
    half = Fraction(1, 2 * 10**part.places) if part.places else Fraction(0)
    # After a 0 there is no work left to do, and so none to reward.
    return [(v - half, v + half) for v in read_number(typed, in_percent(part)) if v]


def _value(follow: record.Follow, values: Sequence[Fraction]) -> Fraction:
    """The formula is read as a typed answer is, by a parser that knows only arithmetic."""
    text = follow.formula
    for name, value in zip(follow.after, values, strict=True):
        text = text.replace(f"{{{name}}}", f"({value})")
    return read_expression(text)
