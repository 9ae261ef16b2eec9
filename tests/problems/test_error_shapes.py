"""Printed errors have the shape that their problem teaches."""

from functools import partial

import pytest

from tests.oracles.ensemble_curves import FITS
from treedrill.authoring import Stream, retried
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems.shared.mislabelled import draw_noisy
from treedrill.problems.shared.validation_curves import falls_and_rises
from treedrill.quizzes.quiz import Entry, Quiz


@pytest.mark.parametrize(
    ("errors", "clear"),
    [
        ((50, 40, 41, 35, 38, 40), True),
        ((46, 42, 43, 45, 47, 48), False),
        ((60, 50, 40, 41, 42, 44), False),
        ((50, 40, 55, 41, 52, 46), False),
        ((60, 50, 45, 40, 35, 30), False),
    ],
)
def test_a_clear_fall_and_rise(errors, clear):
    assert falls_and_rises(errors, 200) == clear


@pytest.mark.parametrize("case", ["depth", "min-leaf"])
def test_model_selection_has_validation_errors_that_fall_and_rise(case):
    quiz = Quiz(problem=(Entry(type="model-selection", case=case),))
    for seed in range(20):
        trials = draw_paper(Deal(quiz, str(seed), 1)).stored.problems[0].givens["trials"]
        errors, rows = trials["validation"], trials["rows"][1]
        assert 40 * (min(errors[0], errors[-1]) - min(errors)) >= rows


def test_model_selection_has_few_wrong_validation_labels_and_sound_ones_on_each_side():
    rng = Stream("validation labels")
    for rows in (8, 9, 10) * 30:
        noisy = retried(partial(draw_noisy, rng, rows))
        held = zip(noisy.validation.x, noisy.validation.y, strict=True)
        sound = [y for x, y in held if y == noisy.training.y[0 if x < noisy.threshold else -1]]
        assert rows - len(sound) in (1, 2)
        assert all(sound.count(label) >= 2 for label in noisy.training.y)


def test_ensemble_curves_starts_each_curve_as_high_as_its_first_tree_is_restricted():
    assert all(fit["tree"][0] < fit["bagging"][0] < fit["forest"][0] for fit in FITS["fit"])
