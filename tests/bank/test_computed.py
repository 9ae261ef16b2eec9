"""Statements that are computed from drawn numbers."""

from collections import Counter
from fractions import Fraction

import pytest

from tests.oracles.computed_statements import is_true
from treedrill.authoring import Stream
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper
from treedrill.problems.shared.computed import FORMS
from treedrill.problems.shared.computed.forms import decimal
from treedrill.quizzes.quiz import Entry, Quiz

each_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)


def statements(form, true, practice):
    return [form.statement(Stream(seed), true, "medium", practice) for seed in range(40)]


def without_value(statement):
    return statement.text.rpartition(" ")[0]


@each_form
def test_the_oracle_agrees_and_only_the_last_number_depends_on_the_truth(form):
    true, false = statements(form, True, False), statements(form, False, False)
    for statement in true + false:
        assert is_true(statement.id, statement.text) == statement.true, statement.text
    assert list(map(without_value, true)) == list(map(without_value, false))


@each_form
def test_practice_and_exams_share_no_numbers(form):
    sheets, quizzes = ({*map(without_value, statements(form, True, p))} for p in (True, False))
    assert len(sheets) >= 8 <= len(quizzes)
    assert sheets.isdisjoint(quizzes)


def test_one_statement_of_three_is_computed_in_any_place_and_as_often_true_as_false():
    quiz, found = Quiz(problem=(Entry(type="statements", count=10),)), Counter()
    for version in range(1, 61):
        for script in draw_paper(Deal(quiz, "third", version)).scripts:
            numbered = enumerate(script.givens.statements)
            (kind,) = [(place, s.true) for place, s in numbered if s.id.startswith("computed-")]
            found[kind] += 1
    assert len(found) == 6 and min(found.values()) > 60


def test_no_statement_turns_on_how_a_half_is_rounded():
    assert decimal(Fraction(1, 16), 3) == ""
    assert decimal(Fraction(1, 16), 4) == "0.0625"
    assert decimal(Fraction(1, 15), 3) == "0.067"
