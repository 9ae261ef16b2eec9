"""All that a problem type is written with. `docs/own-types.md` is the tutorial."""

from treedrill.authoring.categories import draw_categories
from treedrill.authoring.colleague import wrong_line
from treedrill.authoring.columns import Column, Sample
from treedrill.authoring.givens import Data, Givens, Redraw, require, retried
from treedrill.authoring.parts import (
    Choice,
    Explain,
    Later,
    Mistakes,
    Number,
    Option,
    Part,
    Rounding,
    carried,
    clear_of_rounding,
)
from treedrill.authoring.samples import draw_sample, pick_scenario
from treedrill.authoring.settings import BaseLevel, Settings
from treedrill.authoring.solution import Builders, Solution, Sweep, named
from treedrill.authoring.stream import Stream

__all__ = [
    "BaseLevel",
    "Builders",
    "Choice",
    "Column",
    "Data",
    "Explain",
    "Givens",
    "Later",
    "Mistakes",
    "Number",
    "Option",
    "Part",
    "Redraw",
    "Rounding",
    "Sample",
    "Settings",
    "Solution",
    "Stream",
    "Sweep",
    "carried",
    "clear_of_rounding",
    "draw_categories",
    "draw_sample",
    "named",
    "pick_scenario",
    "require",
    "retried",
    "wrong_line",
]
