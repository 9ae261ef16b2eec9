"""Wherever a statement can be computed, its label must agree with the computation."""

import pytest

from tests.bank import (  # noqa: F401
    ensemble_claims,
    exam_model_claims,
    exam_split_claims,
    split_claims,
    tree_claims,
)
from tests.bank.claims import CLAIMS
from treedrill.authoring.written import MIXED, Statement, stock


@pytest.mark.parametrize("name", CLAIMS)
def test_the_label_is_what_the_computation_finds(name):
    both = stock(Statement, MIXED, True) + stock(Statement, MIXED, False)
    (statement,) = [each for each in both if each.id == name]
    assert CLAIMS[name]() == statement.true, statement.text
