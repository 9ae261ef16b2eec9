"""Writes a colleague's working: right up to one named mistake, and carried on soundly after it."""

from collections.abc import Sequence
from contextlib import suppress

from treedrill.authoring import Choice, Number, Redraw, Stream, require
from treedrill.authoring.colleague import number_line, right_line, sources
from treedrill.authoring.givens import Line
from treedrill.dealing.wrong import likelier_first, named_mistakes, within
from treedrill.trees.exact import approximate, exact

# In units of the last place. A smaller error could be put down to rounding.
_LEAST_ERROR = 5


def write_working(rng: Stream, lines: Sequence[Number | Choice], place: int) -> tuple[Line, ...]:
    """The mistake is in the line at `place`. Past the last line, there is none."""
    right = [right_line(line) for line in lines]
    for index, line in enumerate(lines):
        # Else a student who checks a sound line from those above it would find it wrong.
        carried = _carried(line, right[:index], right)
        require(carried == right[index], "lines that follow from each other as they are rounded")
    if place >= len(lines):
        return tuple(right)
    for mistaken in _mistaken(rng, lines[place]):
        with suppress(Redraw):
            working = [*right[:place], mistaken]
            for line in lines[place + 1 :]:
                working.append(_carried(line, working, right))
            return tuple(working)
    raise Redraw(f"a mistake in the line '{lines[place].name}' that can be carried on")


def any_working(rng: Stream, lines: Sequence[Number | Choice], places: int) -> tuple[Line, ...]:
    """For pinned givens, which cannot be drawn again: the mistake is wherever one can be made."""
    *most, last = rng.shuffled(range(places))
    for place in most:
        with suppress(Redraw):
            return write_working(rng, lines, place)
    return write_working(rng, lines, last)


def _mistaken(rng: Stream, part: Number | Choice) -> list[Line]:
    """In a random order, in which the likeliest mistakes tend to come first."""
    if isinstance(part, Choice):
        found = [
            Line(part.name, option=option.id, mistake=option.mistake)
            for option in part.options
            if option.mistake and not option.right
        ]
    else:
        margin = _LEAST_ERROR / 2 * 10.0**-part.places
        found = [
            number_line(part, wrong.value, wrong.mistake or "")
            for wrong in named_mistakes(part, margin, plausible=True)
        ]
    return likelier_first(rng, found)


def _carried(part: Number | Choice, above: Sequence[Line], right: Sequence[Line]) -> Line:
    """The line as it follows from those `above` it."""
    written = {line.name: line for line in above}
    names, rule = sources(part, list(written))
    inputs = [written[name].option or written[name].value for name in names]
    if callable(rule):
        found = rule(*inputs)
    elif all(written[name] in right for name in names):
        return right[len(above)]
    else:
        found = rule.get(inputs[0])
    require(found is not None, "a mistake from which the later lines can be worked")
    if isinstance(part, Choice):
        return Line(part.name, option=found)
    possible = exact(found).is_real and within(approximate(found), part)
    require(possible, "a mistake that leaves the later lines possible")
    return number_line(part, found)
