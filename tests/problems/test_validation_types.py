"""What the hard free response of the validation types adds, and how a plot's reading is marked."""

import pytest
from sympy import Rational

from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems import cv_size
from treedrill.quizzes.quiz import Entry, Quiz


@pytest.mark.parametrize(
    ("type_id", "case", "extra"),
    [("cv-size", "curve", "needed-se"), ("model-selection", "mislabelled-row", "pure-errors")],
)
def test_hard_free_response_adds_a_part(type_id, case, extra):
    def parts(difficulty, seed):
        quiz = Quiz(difficulty=difficulty, style="free", problem=(Entry(type=type_id, case=case),))
        return {part.name for part in draw_paper(Deal(quiz, seed, 1)).scripts[0].parts}

    for seed in "abc":
        assert parts("hard", seed) - parts("medium", seed) == {extra}


@pytest.mark.parametrize(("training", "tolerance"), [((5, 3, 2, 1), 0.3), ((), 0)])
def test_cv_size_allows_for_reading_a_plot_but_not_a_table(training, tolerance):
    # The highest bar reaches 9 + 1, and 3% of 10 is 0.3.
    given = cv_size.Given(
        sizes=(2, 4, 6, 8),
        errors=tuple(map(Rational, ("9", "6.5", "6", "7"))),
        spreads=(Rational(1),) * 4,
        training=tuple(map(Rational, training)),
        ask="needed-se",
        rival=2,
    )
    part = cv_size.solve(given).single
    assert (part.answer, part.tolerance) == (3, tolerance)
