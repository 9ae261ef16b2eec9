"""What every problem type gets for free. `TREEDRILL_DRAWS` sets the number of draws of each."""

import os

import pytest

from tests.problems.arithmetic import read_arithmetic
from tests.problems.oracle import disagreements
from treedrill.bank.catalogue import describe, type_files
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper

DRAWS = int(os.environ.get("TREEDRILL_DRAWS", "120"))


def printed(problem):
    pieces = [problem.stem, *(step.html for step in problem.steps)]
    for part in problem.parts:
        pieces += [part.answer, *part.rubric, *(m.feedback for m in part.mistakes)]
        pieces += [choice.feedback for choice in part.choices]
    return "".join(map(str, pieces))


@pytest.mark.parametrize("type_id", type_files())
def test_answers_agree_with_the_oracle_and_printed_arithmetic_is_true(type_id):
    steps = 0
    for plan in plans(type_id, DRAWS, "tests"):
        (problem,) = draw_paper(plan.deal()).worded().problems
        assert problem.stored.case == plan.case
        assert not disagreements(problem.stored), plan.command()
        checked, false = read_arithmetic(printed(problem))
        assert not false, plan.command()
        steps += checked
    assert steps or describe(type_id).choice_only or type_id in ("leakage", "read-tree")
