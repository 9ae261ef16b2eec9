"""Sound working is right, and what lies beyond it is not. `TREEDRILL_DRAWS` sets the draws."""

import os
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sympy import Rational, sqrt

from tests.marking.rounding_student import Student
from treedrill import record
from treedrill.authoring import Number, Redraw
from treedrill.bank.catalogue import describe, type_files
from treedrill.checking.trial import plans
from treedrill.dealing.paper import draw_paper
from treedrill.dealing.problem import _offers
from treedrill.dealing.tolerance import tolerance
from treedrill.marking import mark
from treedrill.quizzes.quiz import Quiz
from treedrill.record import read_record

DRAWS = int(os.environ.get("TREEDRILL_DRAWS", "12"))
FREE = [type_id for type_id in type_files() if not describe(type_id).choice_only]


def refusals(type_id):
    refused = {}
    for plan in plans(type_id, DRAWS, "rounding"):
        (problem,) = draw_paper(replace(plan, style="free").deal()).worded().problems
        parts = [part for part in problem.stored.parts if isinstance(part, record.NumberPart)]
        solution = "".join(
            str(step.html) for step in problem.steps if "check" not in str(step.title).lower()
        )
        for part in problem.parts:
            if isinstance(part.stored, record.NumberPart) and "percentage points" in part.prompt:
                assert part.stored.percentage_points, part.stored.name
        for part in (part for part in parts if part.places):
            finest = max(earlier.places for earlier in parts[: parts.index(part) + 1])
            found = Student(finest).read(solution).answer(part.answer.value, part.places)
            if found and mark(part, f"{found[0]:.{part.places}f}").verdict != "right":
                refused[part.name] = (
                    found,
                    part.answer.value,
                    part.tolerance,
                    replace(plan, style="free").command(),
                )
    return refused


@pytest.mark.parametrize("type_id", FREE)
def test_a_student_who_rounds_each_step_is_right(type_id):
    assert not refusals(type_id), "declare the `working` of these parts"


def test_that_student_finds_a_working_that_was_not_declared(monkeypatch):
    monkeypatch.setattr("treedrill.dealing.tolerance._drift", lambda part, working: 0.0)
    assert refusals("weighted-impurity")


@pytest.mark.parametrize(
    ("part", "allowed"),
    [
        (Number("read-off", Rational(78, 10), places=1), 0),
        (Number("count", Rational(7), places=0), 0),
        (Number("mean", Rational(32, 3)), 0.005),
        (Number("tied", Rational(2), ties=[sqrt(2)]), 0.005),
        # 2.67 + 24.67 = 27.34, which is 1/150 above 82/3.
        (Number("sum", Rational(82, 3), working=lambda r: r(8 / 3) + r(74 / 3)), 0.0067),
        # 3 × 0.33 = 0.99, although the answer itself needs no rounding.
        (Number("whole", Rational(1), working=lambda r: 3 * r(1 / 3)), 0.01),
        (Number("exact-steps", Rational(3, 4), working=lambda r: r(0.5) + r(0.25)), 0),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_tolerance_is_what_the_working_needs(part, allowed):
    assert tolerance(part, None) == allowed
    assert tolerance(part, 0.0) == allowed
    assert tolerance(part, 0.2) == (0.2 if part.places else 0)


def test_a_draw_is_not_set_if_rounding_would_hide_a_mistake():
    def offers(mistake):
        # 30 × 0.33 = 9.9
        part = Number("n", Rational(10), {"slip": mistake}, working=lambda r: 30 * r(1 / 3))
        return _offers(None, SimpleNamespace(style="free", parts=[part]), None, Quiz(), strict=True)

    assert offers(Rational(9)) == {}
    with pytest.raises(Redraw):
        offers(Rational(995, 100))


def test_a_working_that_leads_elsewhere_is_refused():
    with pytest.raises(ValueError, match="the working of part 'sum' gives"):
        tolerance(Number("sum", Rational(1), working=lambda r: r(1 / 3)), None)


def test_an_entropy_decrease_carried_to_three_places(run, tmp_path):
    (tmp_path / "quiz.toml").write_text(
        """
        [[problem]]
        type = "weighted-impurity"
        case = "entropy"
        style = "free"
        givens = { left = [3, 2], right = [18, 1], criterion = "entropy" }
        """
    )
    run("quiz", "quiz.toml", "--seed", "1", "--format", "html", "--out", "quiz")
    decrease = read_record(tmp_path / "quiz/record.json").versions[0].problems[0].parts[1]
    # 0.544 − 0.437 = 0.107, where the key is 0.106.
    verdicts = [mark(decrease, typed).verdict for typed in ("0.106", "0.107", "0.11", "0.1")]
    assert verdicts == ["right", "right", "wrong", "wrong"]
