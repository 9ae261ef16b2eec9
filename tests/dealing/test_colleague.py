"""A colleague's working has one mistake, and every other line follows from those above it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Rational

from tests.oracles import weighted_impurity as oracle
from treedrill.authoring import Choice, Givens, Number, Option, Redraw, Stream, wrong_line
from treedrill.checking.trial import plans
from treedrill.dealing.colleague import write_working
from treedrill.dealing.deal import Deal
from treedrill.dealing.paper import draw_paper, restore_paper
from treedrill.document import to_text
from treedrill.quizzes.quiz import Entry, Quiz

LINES = [
    Number("total", 30, {"one-left-out": 24}),
    Number("mean", 6, {"wrong-divisor": Rational(15, 2)}, follows={"total": lambda t: t / 5}),
    Choice("side", [Option("left", right=True), Option("right", mistake="sides-swapped")]),
    Number("residual", 4, {"added": 16}, follows={"mean": lambda mean: 10 - mean}),
]


@pytest.mark.parametrize(
    ("place", "written", "key"),
    [
        (0, [24, Rational("4.8"), "left", Rational("5.2")], "total"),
        (1, [30, Rational("7.5"), "left", Rational("2.5")], "mean"),
        (2, [30, 6, "right", 4], "side"),
        (3, [30, 6, "left", 16], "residual"),
        (4, [30, 6, "left", 4], "none"),
    ],
)
def test_the_mistake_is_carried_on(place, written, key):
    working = write_working(Stream(1), LINES, place)
    assert [line.option or line.value for line in working] == written
    options = wrong_line(Givens(colleague=working), LINES).options
    assert len(options) == 5
    assert [option.id for option in options if option.right] == [key]


def test_a_sound_line_that_rounding_would_make_look_wrong_is_refused():
    third = Number("third", Rational(1, 3), {"half": Rational(1, 2)})
    whole = Number("whole", 10, {"more": 12}, follows={"third": lambda third: 30 * third})
    with pytest.raises(Redraw, match="rounded"):
        write_working(Stream(1), [third, whole, *LINES[:2]], 2)


def test_a_student_who_checks_each_printed_line_finds_exactly_one_wrong():
    keys = Counter()
    for plan in plans("weighted-impurity", 90, "colleague"):
        paper = draw_paper(replace(plan, difficulty="hard", conventions="ml").deal())
        givens, (part, *_) = paper.stored.problems[0].givens, paper.stored.problems[0].parts
        if part.name != "wrong-line":
            continue
        wrote = {line["name"]: Fraction(line["value"]) for line in givens["colleague"]}
        left, right = sum(givens["left"]), sum(givens["right"])
        due = oracle.answers(givens) | {
            "weighted": (left * wrote["left"] + right * wrote["right"]) / (left + right),
            "decrease": wrote["parent"] - wrote["weighted"],
        }
        (wrong,) = [n for n, name in enumerate(wrote) if abs(wrote[name] - due[name]) > 0.00051]
        assert part.answer == "ABCDE"[wrong]
        keys[wrong] += 1
        (problem,) = restore_paper(paper.stored, "record.json").worded().problems
        assert all(f"{float(value):.3f}" in to_text(problem.stem) for value in wrote.values())
        assert f"Line {wrong + 1} is the first" in to_text(problem.steps[-1].html)
    assert len(keys) >= 4


def test_pinned_givens_get_a_working_on_every_version():
    """Most mistakes in these lines would make the decrease negative."""
    givens = {"left": [6, 2], "right": [1, 7], "ask": "wrong-line"}
    quiz = Quiz(problem=(Entry(type="weighted-impurity", givens=givens),))
    papers = [draw_paper(Deal(quiz, "pinned", version)) for version in range(1, 31)]
    assert len({paper.stored.problems[0].parts[0].answer for paper in papers}) >= 3
