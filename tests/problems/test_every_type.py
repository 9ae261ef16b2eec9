"""What every problem type gets for free. `TREEDRILL_DRAWS` sets the number of draws of each."""

import os
import re

import pytest

from tests.checking.steps import read_arithmetic
from tests.problems.oracle import disagreements, unconfirmed_mistakes
from treedrill.bank.bundled import TEMPLATES
from treedrill.bank.catalogue import describe, type_files
from treedrill.checking.explanations import explanations
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper

DRAWS = int(os.environ.get("TREEDRILL_DRAWS", "30"))
SLOW_DRAWS = 120
WITHOUT_ARITHMETIC = ("leakage", "read-tree", "tree-rules")


def printed(problem):
    return " ".join(map(str, [problem.stem, *explanations(problem)]))


def samples():
    """However few the draws, each case comes at each difficulty, in both styles."""
    for type_id in type_files():
        yield pytest.param((type_id, DRAWS), id=type_id)
        yield pytest.param((type_id, SLOW_DRAWS), id=f"{type_id}-more", marks=pytest.mark.slow)


@pytest.fixture(scope="module", params=samples())
def drawn(request):
    return [(plan, draw_paper(plan.deal())) for plan in plans(*request.param, "tests")]


def test_answers_agree_with_the_oracle_and_printed_arithmetic_is_true(drawn):
    steps = 0
    for plan, paper in drawn:
        (problem,) = paper.worded().problems
        assert problem.stored.case == plan.case
        assert not disagreements(problem.stored), plan.command()
        checked, false = read_arithmetic(printed(problem))
        assert not false, plan.command()
        steps += checked
    assert steps or describe(plan.type).choice_only or plan.type in WITHOUT_ARITHMETIC


def test_every_numeric_mistake_agrees_with_the_oracle(drawn):
    faults = {}
    for _, paper in drawn:
        faults.update(unconfirmed_mistakes(paper.stored.problems[0], paper.scripts[0]))
    assert not faults, "\n".join(f"{part}, {name}: {why}" for (part, name), why in faults.items())


@pytest.mark.parametrize(
    "path", sorted(TEMPLATES.glob("problems/**/*.html")), ids=lambda path: path.stem
)
def test_feedback_does_not_tell_the_reader_what_they_did(path):
    """A solution shows it to every student, and a colleague's working borrows it."""
    assert not re.findall(r"\bYou \w+ \w+", path.read_text(encoding="utf-8"))
