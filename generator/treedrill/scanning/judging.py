"""From marks to answers. Whatever is not plainly one answer, or plainly none, is a doubt."""

import re
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

import numpy as np

from treedrill.scanning import layout
from treedrill.scanning.layout import Bubble, Form
from treedrill.scanning.locating import SCALE
from treedrill.scanning.marks import Inked, Mark, Marked, find_marks
from treedrill.scanning.measuring import Measured

# What an eraser leaves is passed over if it has less than this share of the new mark's ink.
_ERASED = 0.17
# A ring with less than this share of the usual ring's ink is hidden.
_HIDDEN = 0.3
# The share of a box that is dark, if something is written in it.
_WRITTEN = 0.04
# Square points of loose ink that are more than dust, and that may be a ring round a bubble.
_DUST, _CIRCLE = 2.5, 7
# A letter with this multiple of the ink of its row's usual one has been written on.
_WRITTEN_OVER = 1.55
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(/(?=[0.]*[1-9])(\d+\.?\d*|\.\d+))?")

UNSEEN = "Part of it is hidden, torn or blurred."
MAYBE_BLANK = "It looks blank, but this scan would not show light pencil."


class Reading(NamedTuple):
    """With a `doubt`, which is a sentence for the reviewer, `value` is only the likeliest."""

    value: str
    doubt: str = ""


def judge(fields: Sequence[Measured], pale: float) -> list[Reading]:
    """A reading for each field of one page, on which the pale squares have this much ink."""
    if not fields:
        return []
    usual_ring = float(np.median(np.concatenate([one.ring for one in fields])))
    readings = []
    for found in find_marks(fields):
        ring = found.measured.ring
        if not ring.min() > _HIDDEN * usual_ring > 0.02:
            readings.append(Reading("", UNSEEN))
            continue
        value, doubt = _reading(found.measured, found.marks)
        # Glare and blur fade a mark as they fade the rings around it.
        contrast = min(float(np.median(ring)) / usual_ring, 1)
        faintest = min(pale, layout.PALE) * contrast - layout.PALE / 2
        readings.append(Reading(value, doubt or _overlooked(found, faintest)))
    return readings


def _overlooked(found: Marked, faintest: float) -> str:
    """The doubt, if any, where a mark too light to count would change the answer.

    `faintest` is what this scan would show of a mark half as dark as the pale squares.
    """
    form = found.measured.field.form
    if found.marks and form.kind != "several":
        return ""
    if faintest < layout.PALE / 5:
        # No id or points are taken for granted anyway, and a hand marks all of a row alike.
        return "" if found.marks or form.kind in ("id", "points") else MAYBE_BLANK
    traces = found.traces()
    # The darkest of many bubbles is noisier than the darkest of a few.
    grain = float(np.median(traces)) if form.cells else 0
    return "A bubble may hold a very light mark." if np.any(traces > faintest + grain) else ""


def _reading(measured: Measured, marks: list[Inked]) -> Reading:
    form = measured.field.form
    clear = [one for one in marks if one.clear]
    instead = {one.bubble.column: one.ink for one in clear}
    marks = [
        one
        for one in marks
        if one.mark is not Mark.SMUDGE or one.ink > _ERASED * instead.get(one.bubble.column, 0)
    ]
    # The darkest mark of each column comes last, and so stays.
    darkest = {one.bubble.column: one.bubble for one in sorted(marks, key=lambda one: one.ink)}
    chosen = [darkest[column] for column in sorted(darkest)]
    value = _value(form, chosen)
    if len({one.bubble.column for one in clear}) < len(clear):
        return Reading(value, "Two bubbles are marked where one should be.")
    if len(clear) < len(marks):
        return Reading(value, "A mark is faint, partial or half erased.")
    if any(one.crossed for one in marks):
        return Reading(value, "A mark may have been crossed out.")
    if any(share > _WRITTEN and n not in darkest for n, share in enumerate(measured.written)):
        return Reading(value, "Something is written in a box with no bubble filled under it.")
    if _marked_beside(measured, [one.n for one in marks]):
        return Reading(value, "There is ink beside a bubble that is not marked.")
    return Reading(value, _nonsense(form, chosen, value) if chosen else "")


def _marked_beside(measured: Measured, marked: list[int]) -> bool:
    if marked:
        return measured.is_circled(marked, _CIRCLE)
    if measured.field.form.kind in ("choice", "several"):
        letters = measured.letters()
        if max(letters) > _WRITTEN_OVER * median_low(letters) or measured.on_rings() > _DUST:
            return True
    return len(measured.loose) > _DUST * SCALE**2


def _value(form: Form, chosen: list[Bubble]) -> str:
    if form.kind == "points" and chosen:
        return layout.shown_points(sum(float(bubble.value) for bubble in chosen))
    return "".join(bubble.value for bubble in chosen)


def _nonsense(form: Form, chosen: list[Bubble], value: str) -> str:
    if form.cells and chosen[-1].column - chosen[0].column >= len(chosen):
        # A minus sign has only the first column, wherever the digits begin.
        digits = chosen[1:] if value.startswith("-") else chosen
        if digits[-1].column - digits[0].column >= len(digits):
            return "A column between two marks is empty."
    if form.kind == "number" and not _NUMBER.fullmatch(value):
        return "The marks make no number."
    if form.kind == "points" and float(value) > float(layout.shown_points(form.points)):
        return "The marks add up to more than the part is worth."
    return ""
