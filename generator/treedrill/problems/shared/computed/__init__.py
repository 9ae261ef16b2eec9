"""Statements whose truth is computed from drawn numbers, so that it cannot be memorized."""

from treedrill.problems.shared.computed import ensembles, judging, single_trees
from treedrill.problems.shared.computed.forms import Form

FORMS: tuple[Form, ...] = (*single_trees.FORMS, *judging.FORMS, *ensembles.FORMS)
